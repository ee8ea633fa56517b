//! Proves wins on boards of any size, by a depth-first proof-number search in the network's order of moves. It
//! keeps proof numbers alone, since only a win is of use.
//!
//! The attacker tries only a few likely moves, so a failure proves nothing. The defender is allowed every
//! move: each is either searched, or lies outside the `zone` of a refutation that has been. So a win is real.

mod costs;
mod table;
pub mod zone;

pub use costs::PROVEN;
use costs::{Cost, FAILED, MovePrior};
pub use table::ThreatTable;
use table::{Edge, NodeId, key};
use zone::FOURS_TRIED;

use super::{Answer, LONG_SHOT, Resolved};
use crate::engine::{ByMark, Mark, Position};
use crate::solver::Budget;
use crate::solver::grid::{Grid, SquareIndex, SquareSet, Threat};
use crate::solver::network::RatedMove;
use crate::solver::search::{Search, SearchState};

/// Visits between looks at the clock.
const STRIDE: u32 = 32;
/// A move is followed until its cost has grown at least this much, whatever rounding does to a threshold.
const LEAST_GROWTH: f32 = 1.01;

/// The alpha-beta search looks for a win in a position once that has taken this many nodes, and again each time
/// that they have grown by this factor.
const NODES_BEFORE_GUIDANCE: u32 = 16_000;
const GUIDANCE_GROWTH: u32 = 4;
/// Once it has seen one, the costs of the other attacks are multiplied by this.
const UNGUIDED_PENALTY: f32 = 100.0;
/// The most steps for finding the zone of a refuted pass. Without one, every square is a defence.
const PASS_STEPS: u32 = 1_000;
/// Later positions are so seldom symmetric that it is not worth a look.
const SYMMETRIC_PLIES: usize = 5;

/// Finds wins in any positions on one board, and carries on from where it stopped.
pub struct ThreatProver {
    memory: usize,
    /// It is made when it is first needed, which on most small boards is never.
    table: Option<ThreatTable>,
    /// The last estimate of the work that each attacker's win still needs.
    costs: ByMark<Cost>,
}

impl ThreatProver {
    pub fn new(memory: usize) -> ThreatProver {
        ThreatProver { memory, table: None, costs: ByMark::default() }
    }

    /// Makes ready for another position.
    pub fn forget_costs(&mut self) {
        self.costs = ByMark::default();
    }

    /// Gives this many nodes to the attacker who seems nearer to a win, and fewer to the other. It returns a
    /// winner, with their way to win or the defence that was hardest to refute. Nobody may have won already.
    pub fn take_turn(
        &mut self,
        search: &mut Search,
        position: &Position,
        attackers: &[Mark],
        nodes: u64,
        budget: &Budget,
    ) -> Option<Resolved> {
        let mut hopeful: Vec<_> =
            attackers.iter().copied().filter(|&mark| self.costs[mark] != FAILED).collect();
        hopeful.sort_by(|&one, &other| self.costs[one].total_cmp(&self.costs[other]));
        for (attacker, nodes) in hopeful.into_iter().zip([nodes, nodes / LONG_SHOT]) {
            let (budget, state) = (budget.at_most(nodes), search.state_for(position));
            let table = self.table.get_or_insert_with(|| ThreatTable::new(self.memory));
            while self.costs[attacker] != FAILED && !budget.is_spent() {
                if table.is_full() {
                    table.thin();
                }
                self.costs[attacker] = ThreatSearch::new(state, table, attacker, &budget).run();
                if self.costs[attacker] == PROVEN {
                    let best = best_move(&mut state.grid, table, attacker).map(SquareIndex::to_square);
                    return Some((attacker, Answer { attacker_wins: true, best }));
                }
            }
        }
        None
    }
}

fn best_move(grid: &mut Grid, table: &ThreatTable, attacker: Mark) -> Option<SquareIndex> {
    if grid.to_move() == attacker {
        return zone::winning_move(grid, table);
    }
    let node = table.find(key(grid, attacker))?;
    let defences = table.edges(node).iter().filter_map(|edge| edge.square);
    let work_after = |&square: &SquareIndex| {
        grid.play(square);
        let next = table.find(key(grid, attacker));
        grid.undo();
        next.map_or(0, |next| table.node(next).work)
    };
    // Of equals, the last is taken, and that should be the likeliest.
    defences.rev().max_by_key(work_after)
}

/// One descent from the root, which ends when the root is settled, the budget is spent or the table is full.
pub struct ThreatSearch<'a> {
    /// The alpha-beta search's grid and network, and what it has seen.
    state: &'a mut SearchState,
    table: &'a mut ThreatTable,
    attacker: Mark,
    /// A buffer for the network's ratings.
    rated: Vec<RatedMove>,
    budget: &'a Budget,
    visits: u32,
    /// The visits that the budget has been told of.
    reported: u32,
    must_stop: bool,
}

impl<'a> ThreatSearch<'a> {
    pub fn new(
        state: &'a mut SearchState,
        table: &'a mut ThreatTable,
        attacker: Mark,
        budget: &'a Budget,
    ) -> Self {
        ThreatSearch {
            state,
            table,
            attacker,
            rated: Vec::new(),
            budget,
            visits: 0,
            reported: 0,
            must_stop: false,
        }
    }

    pub fn run(mut self) -> Cost {
        let cost = self.visit(FAILED);
        self.report();
        cost
    }

    /// Searches until the position is settled or its cost reaches the threshold, and returns that cost.
    fn visit(&mut self, threshold: Cost) -> Cost {
        let first_visit = self.visits;
        self.count(1);
        let mover = self.state.grid.to_move();
        let (if_mover_wins, if_mover_loses) =
            if mover == self.attacker { (PROVEN, FAILED) } else { (FAILED, PROVEN) };
        if self.state.grid.quick_win().is_some() {
            return if_mover_wins;
        }
        if self.state.grid.count(mover.other(), Threat::Five) > 1 {
            return if_mover_loses;
        }
        if let Some(block) = self.state.grid.find(mover.other(), Threat::Five) {
            return self.visit_after(Some(block), threshold);
        }
        let key = key(&self.state.grid, self.attacker);
        let node = match self.table.find(key) {
            Some(node) => node,
            None if self.wins_by_fours() => return if_mover_wins,
            None => self.add_node(key),
        };

        let cost =
            if mover == self.attacker { self.attack(node, threshold) } else { self.defend(node, threshold) };
        let node = self.table.node_mut(node);
        node.cost = cost;
        node.work = node.work.saturating_add(self.visits.wrapping_sub(first_visit));
        cost
    }

    fn visit_after(&mut self, square: Option<SquareIndex>, threshold: Cost) -> Cost {
        self.state.grid.play_or_pass(square);
        let cost = self.visit(threshold);
        self.state.grid.undo();
        cost
    }

    /// The attacker's moves are not listed yet, since most such positions are never looked at again.
    fn add_node(&mut self, key: u64) -> NodeId {
        if self.state.grid.to_move() == self.attacker {
            let log_odds = self.state.evaluator.evaluate(&self.state.grid).log_odds();
            return self.table.insert(key, costs::of_position(log_odds));
        }
        let node = self.table.insert(key, FAILED);
        self.list_defences(node);
        node
    }

    /// One attack is enough, so the cost is that of the cheapest.
    fn attack(&mut self, node: NodeId, threshold: Cost) -> Cost {
        let known = self.table.node(node).cost;
        if self.should_leave(known, threshold) {
            return known;
        }
        if self.table.edges(node).is_empty() {
            self.list_attacks(node);
        }
        let (first_visit, earlier_work) = (self.visits, self.table.node(node).work);
        loop {
            let work = earlier_work.saturating_add(self.visits.wrapping_sub(first_visit));
            let (place, cheapest, rival) = two_cheapest(self.table.edges(node));
            let work_cost = costs::COST_PER_NODE * work as f32;
            let cost = if cheapest == PROVEN { PROVEN } else { cheapest + work_cost };
            if self.should_leave(cost, threshold) {
                return cost;
            }
            if self.take_guidance(node, work) {
                continue;
            }
            let edge = self.table.edges(node)[place];
            self.follow(node, place, (threshold - work_cost).min(rival * costs::SWITCH_RATIO) / edge.penalty);
        }
    }

    /// Puts first the move with which the alpha-beta search sees a win, and returns whether that is news. Where a
    /// position has taken much work, that search is given a fraction of that to look for one.
    fn take_guidance(&mut self, node: NodeId, work: u32) -> bool {
        let Some(searched) = self.table.node(node).work_at_last_search else { return false };
        if work >= NODES_BEFORE_GUIDANCE.max(searched.saturating_mul(GUIDANCE_GROWTH)) {
            self.table.node_mut(node).work_at_last_search = Some(work);
            self.state.look_for_win(&self.budget.at_most((work / GUIDANCE_GROWTH).into()));
            self.must_stop |= self.budget.is_spent();
        }
        let Some(win) = self.state.known_win() else { return false };
        let others = self.table.edges(node).iter().filter(|edge| edge.square != Some(win));
        let mut edges: Vec<_> =
            others.map(|&edge| Edge { penalty: edge.penalty * UNGUIDED_PENALTY, ..edge }).collect();
        edges.push(Edge::new(Some(win), 1.0));
        self.table.set_edges(node, edges);
        self.table.node_mut(node).work_at_last_search = None;
        true
    }

    /// Every defence must be refuted, so their costs add up. The dearest goes first, as the likeliest to hold.
    fn defend(&mut self, node: NodeId, threshold: Cost) -> Cost {
        loop {
            let edges = self.table.edges(node);
            let is_list_open = edges.iter().any(|edge| edge.is_pass() && edge.cost != PROVEN);
            let (factor, extra) =
                if is_list_open { (costs::UNKNOWN_FACTOR, costs::UNKNOWN_EXTRA) } else { (1.0, 0.0) };
            let cost = edges.iter().fold(PROVEN, |sum, edge| sum + edge.cost) * factor + extra;
            if self.should_leave(cost, threshold) {
                return cost;
            }
            let place = dearest(edges);
            let edge = edges[place];
            if self.follow(node, place, edge.cost + (threshold - cost) / factor) == PROVEN && edge.is_pass() {
                self.list_defences_in_zone(node);
            }
        }
    }

    fn follow(&mut self, node: NodeId, place: usize, threshold: Cost) -> Cost {
        let edge = self.table.edges(node)[place];
        let cost = self.visit_after(edge.square, threshold.max(edge.cost * LEAST_GROWTH));
        self.table.edges_mut(node)[place].cost = cost;
        cost
    }

    fn should_leave(&self, cost: Cost, threshold: Cost) -> bool {
        cost == PROVEN || cost >= threshold || self.must_stop
    }

    fn list_attacks(&mut self, node: NodeId) {
        let grid = &self.state.grid;
        let moves =
            grid.defences().unwrap_or_else(|| grid.active().iter().chain(grid.fresh_starts()).collect());
        let priors = self.priors(&self.up_to_symmetry(moves), costs::ATTACKS);
        let attacks = priors.into_iter().map(|(square, prior)| {
            let is_quiet = self.state.grid.threat(self.attacker, square) < Threat::Three;
            Edge { penalty: prior.penalty(), ..Edge::new(Some(square), prior.of_attack(is_quiet)) }
        });
        self.table.set_edges(node, attacks);
    }

    /// An open three has few answers. Otherwise the defender first passes, and the way that loses shows
    /// which moves could do better.
    fn list_defences(&mut self, node: NodeId) {
        if let Some(answers) = self.state.grid.defences() {
            let defences = self.defences(&answers, usize::MAX);
            return self.table.set_edges(node, defences);
        }
        self.state.grid.pass();
        let loses_to_fours = self.wins_by_fours();
        self.state.grid.undo();
        if loses_to_fours {
            return self.list_defences_in_zone(node);
        }
        // If one of the likeliest defences holds, there is no need to refute the pass.
        let active = *self.state.grid.active();
        let mut defences = self.defences(&active, costs::EARLY_DEFENCES);
        defences.push(Edge::new(None, costs::PASS));
        self.table.set_edges(node, defences);
    }

    /// The refutation of the pass also refutes every defence outside its zone.
    fn list_defences_in_zone(&mut self, node: NodeId) {
        let mut steps = PASS_STEPS;
        self.state.grid.pass();
        let zone = zone::of_win(&mut self.state.grid, self.table, &mut steps);
        self.state.grid.undo();
        self.count(PASS_STEPS - steps);
        let moves = zone.unwrap_or_else(|| {
            let squares = self.state.grid.board().shape().squares().map(SquareIndex::from);
            self.up_to_symmetry(squares.filter(|&square| self.state.grid.is_free(square)).collect())
        });
        // An extra mark would spoil a symmetry.
        self.table.node_mut(node).has_zone = zone.is_some();
        debug_assert!(moves.iter().all(|square| self.state.grid.is_free(square)));
        let mut defences = self.defences(&moves, usize::MAX);
        for defence in &mut defences {
            if let Some(early) = self.table.edges(node).iter().find(|early| early.square == defence.square) {
                *defence = *early;
            }
        }
        defences.push(Edge::new(None, PROVEN));
        self.table.set_edges(node, defences);
    }

    /// The first of each set of moves that a symmetry of the position makes alike.
    fn up_to_symmetry(&self, mut moves: SquareSet) -> SquareSet {
        let grid = &self.state.grid;
        if grid.plies() > SYMMETRIC_PLIES {
            return moves;
        }
        // Each mark, with the side that made it.
        let mark = |back: usize| Some((grid.recent_move(back)?.to_square(), back % 2));
        let marks: Vec<_> = (0..grid.plies()).filter_map(mark).collect();
        for turn in grid.board().shape().symmetries() {
            if marks.iter().all(|&(square, side)| marks.contains(&(turn.apply(square), side))) {
                let twin = |square: SquareIndex| SquareIndex::from(turn.apply(square.to_square()));
                moves = moves.iter().filter(|&at| twin(at) >= at || !moves.contains(twin(at))).collect();
            }
        }
        moves
    }

    fn defences(&mut self, moves: &SquareSet, most: usize) -> Vec<Edge> {
        let priors = self.priors(moves, most);
        priors.into_iter().map(|(square, prior)| Edge::new(Some(square), prior.of_defence())).collect()
    }

    /// The `most` likeliest of the moves, likeliest first.
    fn priors(&mut self, moves: &SquareSet, most: usize) -> Vec<(SquareIndex, MovePrior)> {
        let output = self.state.evaluator.evaluate(&self.state.grid);
        let rated = &mut self.rated;
        rated.clear();
        self.state.evaluator.rate(&self.state.grid, &output, moves, rated);
        if rated.len() > most {
            rated.select_nth_unstable_by(most, |one, other| other.cmp(one));
            rated.truncate(most);
        }
        rated.sort_unstable_by(|one, other| other.cmp(one));

        // The probabilities are the softmax of the logits.
        let top = rated.first().map_or(0.0, |rated| rated.logit());
        let least_surprisal = libm::logf(rated.iter().map(|rated| libm::expf(rated.logit() - top)).sum());
        let prior = |logit: f32| MovePrior {
            log_odds: output.log_odds(),
            surprisal: least_surprisal + top - logit,
            least_surprisal,
        };
        rated.iter().map(|rated| (rated.square(), prior(rated.logit()))).collect()
    }

    fn wins_by_fours(&mut self) -> bool {
        let mut tries = FOURS_TRIED;
        let win = self.state.grid.win_by_fours(&mut tries);
        self.count(FOURS_TRIED - tries);
        win.is_some()
    }

    fn count(&mut self, visits: u32) {
        self.visits = self.visits.wrapping_add(visits);
        if self.visits.wrapping_sub(self.reported) >= STRIDE {
            self.report();
            self.must_stop = self.budget.is_spent() || self.table.is_full();
        }
    }

    fn report(&mut self) {
        self.budget.spend(self.visits.wrapping_sub(self.reported));
        self.reported = self.visits;
    }
}

/// The place of the cheapest attack, its cost and that of the next, each with its penalty.
fn two_cheapest(attacks: &[Edge]) -> (usize, Cost, Cost) {
    let (mut best, mut cheapest, mut rival) = (0, FAILED, FAILED);
    for (place, edge) in attacks.iter().enumerate() {
        let cost = edge.cost * edge.penalty;
        if cost < cheapest {
            (best, cheapest, rival) = (place, cost, cheapest);
        } else {
            rival = rival.min(cost);
        }
    }
    (best, cheapest, rival)
}

/// The first of the dearest defences. There must be one.
fn dearest(defences: &[Edge]) -> usize {
    let mut dearest = 0;
    for (place, edge) in defences.iter().enumerate() {
        if edge.cost > defences[dearest].cost {
            dearest = place;
        }
    }
    dearest
}
