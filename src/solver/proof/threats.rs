//! Proves wins on boards of any size, by a depth-first proof-number search in the network's order of moves. It
//! keeps proof numbers alone, since only a win is of use.
//!
//! The attacker tries only a few likely moves, so a failure proves nothing. The defender is allowed every
//! move: each is either searched, or lies outside the `zone` of the proof that a pass loses. So a win is real.

use super::table::{LEAST_GROWTH, Node, ProofTable, two_cheapest};
use super::zone::{self, FOURS_TRIED};
use crate::engine::Mark;
use crate::solver::budget::{Budget, NodeCounter};
use crate::solver::grid::{Grid, SquareIndex, SquareSet, Threat};
use crate::solver::search::SearchState;

/// An estimate of the work that a proof still needs: a proof number that need not be whole.
pub type Cost = f32;
pub const PROVEN: Cost = 0.0;
/// Every move that the attacker was allowed has failed. That says nothing about the game.
pub const FAILED: Cost = Cost::INFINITY;

// The constants that follow turn the network's outputs into costs. They steer the search and never decide a result.
// They were tuned together, for the fewest nodes on won and lost positions at five in a row.

/// The cost of a position that looks even, and how steeply it falls with the attacker's log-odds.
const EVEN: f32 = 24.0;
const STEEPNESS: f32 = 0.35;
/// Surprisals and log-odds are cut to this, so that a guess stays far from `FAILED`.
const LARGEST_LOG: f32 = 12.0;

/// How many of the attacker's likeliest moves are tried.
const ATTACKS: usize = 32;
/// Added to the guess for an attack that makes neither a three nor a four.
const QUIET_ATTACK: f32 = 5.0;
/// How much an attack's surprisal counts until it is visited, and how much it counts for good.
const FIRST_SURPRISAL: f32 = 0.2;
const LASTING_SURPRISAL: f32 = 0.14;
/// Penalises all of a position's attacks where even the likeliest has a low probability.
const UNCERTAINTY: f32 = 0.07;
/// The search stays with an attack until it costs this many times the next best.
const SWITCH_RATIO: f32 = 1.65;
/// Added for each node already spent on a position, so that one which only looks easy is left in the end.
const COST_PER_NODE: f32 = 0.01;

/// The least guess for a defence.
const LEAST_DEFENCE: f32 = 0.6;
/// After a quiet attack, this many of the likeliest defences are searched beside the pass.
const EARLY_DEFENCES: usize = 2;
const PASS: Cost = 1.0;
/// Until the pass is refuted the other defences are unknown. They are reckoned at this many times the
/// known ones, and this much more.
const UNKNOWN_FACTOR: f32 = 2.7;
const UNKNOWN_EXTRA: f32 = 40.0;

/// Visits between looks at the clock.
const STRIDE: u64 = 32;

/// The alpha-beta search looks for a win in a position once that has taken this many nodes, and again each time
/// that they have grown by this factor.
const NODES_BEFORE_GUIDANCE: u32 = 16_000;
const GUIDANCE_GROWTH: u32 = 4;
/// Once it has seen one, the costs of the other attacks are multiplied by this.
const UNGUIDED_PENALTY: f32 = 100.0;
/// The most steps for finding the zone of a refuted pass. Without one, every square is a defence.
const PASS_STEPS: u32 = 1_000;
/// The zone of any other refutation is worth only this many steps, and only while this many defences are open.
const DEFENCE_STEPS: u32 = 160;
const MANY_DEFENCES: usize = 14;
/// To leave defences out widens the position's own zone, so it is not done for fewer than this.
const WORTH_LEAVING_OUT: usize = 2;
/// Later positions are so seldom symmetric that it is not worth a look.
const SYMMETRIC_PLIES: usize = 5;

pub type ThreatTable = ProofTable<ThreatState, ThreatEdge>;
pub type ThreatNode = Node<ThreatState, ThreatEdge>;

#[derive(Clone, Copy)]
pub struct ThreatState {
    pub cost: Cost,
    /// False once it is known that an extra mark anywhere might spoil this node's proof.
    pub has_zone: bool,
    /// The node's work when the alpha-beta search last looked here. `None` once that has seen a win.
    work_at_last_search: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct ThreatEdge {
    /// `None` is the defender's pass.
    pub square: Option<SquareIndex>,
    /// The cost of the position after the move, as last seen, or a guess until it has been visited.
    pub cost: Cost,
    /// For an attack, what its cost is multiplied by for being unlikely.
    penalty: f32,
    /// For a defence, whether its refutation has been taken to refute others too. The pass's always is.
    pub refutes_others: bool,
}

impl ThreatEdge {
    fn new(square: Option<SquareIndex>, cost: Cost) -> ThreatEdge {
        ThreatEdge { square, cost, penalty: 1.0, refutes_others: square.is_none() }
    }
}

/// One table serves both attackers.
pub fn key(grid: &Grid, attacker: Mark) -> u128 {
    (attacker as u128) << 64 | u128::from(grid.hash())
}

/// One attacker's search of the position on a grid, in which nobody may have won already.
pub struct ThreatSearch<'a> {
    /// The alpha-beta search's grid and network, and what it has seen.
    state: &'a mut SearchState,
    table: &'a ThreatTable,
    attacker: Mark,
    counter: NodeCounter<'a>,
}

impl<'a> ThreatSearch<'a> {
    pub fn new(
        state: &'a mut SearchState,
        table: &'a ThreatTable,
        attacker: Mark,
        budget: &'a Budget,
    ) -> Self {
        ThreatSearch { state, table, attacker, counter: NodeCounter::new(budget, STRIDE) }
    }

    /// Carries on until the position is settled or the budget is spent, and returns its cost.
    pub fn run(&mut self) -> Cost {
        self.visit(FAILED)
    }

    /// Once the win is proven: the attacker's way to it, or the defence that was hardest to refute.
    pub fn best_move(&mut self) -> Option<SquareIndex> {
        let grid = &mut self.state.grid;
        if grid.to_move() == self.attacker {
            return zone::winning_move(grid, self.table);
        }
        let defences = self.table.get(key(grid, self.attacker))?.edges;
        let work_after = |&square: &SquareIndex| {
            grid.play(square);
            let next = self.table.get(key(grid, self.attacker));
            grid.undo();
            next.map_or(0, |next| next.work)
        };
        // Of equals, the last is taken, and that should be the likeliest.
        defences.iter().filter_map(|edge| edge.square).rev().max_by_key(work_after)
    }

    /// Searches until the position is settled or its cost reaches the threshold, and returns that cost.
    fn visit(&mut self, threshold: Cost) -> Cost {
        let nodes_before = self.counter.nodes;
        self.counter.count(1);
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
        let mut node = match self.table.get(key) {
            Some(node) => node,
            None if self.wins_by_fours() => return if_mover_wins,
            None => self.new_node(),
        };

        let cost = if mover == self.attacker {
            self.attack(&mut node, threshold)
        } else {
            self.defend(&mut node, threshold)
        };
        node.state.cost = cost;
        node.add_work(self.counter.nodes - nodes_before);
        self.table.insert(key, node);
        cost
    }

    fn visit_after(&mut self, square: Option<SquareIndex>, threshold: Cost) -> Cost {
        self.state.grid.play_or_pass(square);
        let cost = self.visit(threshold);
        self.state.grid.undo();
        cost
    }

    /// The attacker's moves are not listed yet, since most such positions are never looked at again.
    fn new_node(&mut self) -> ThreatNode {
        let state = ThreatState { cost: FAILED, has_zone: true, work_at_last_search: Some(0) };
        let mut node = Node { state, edges: Vec::new(), work: 0 };
        if self.state.grid.to_move() == self.attacker {
            node.state.cost = cost_of_position(self.state.evaluator.evaluate(&self.state.grid).log_odds());
        } else {
            self.list_defences(&mut node);
        }
        node
    }

    /// One attack is enough, so the cost is that of the cheapest.
    fn attack(&mut self, node: &mut ThreatNode, threshold: Cost) -> Cost {
        if self.should_leave(node.state.cost, threshold) {
            return node.state.cost;
        }
        if node.edges.is_empty() {
            node.edges = self.attacks();
        }
        let nodes_before = self.counter.nodes;
        loop {
            let work = node.work.saturating_add((self.counter.nodes - nodes_before) as u32);
            let (place, cheapest, rival) =
                two_cheapest(node.edges.iter().map(|edge| edge.cost * edge.penalty));
            let work_cost = COST_PER_NODE * work as f32;
            let cost = if cheapest == PROVEN { PROVEN } else { cheapest + work_cost };
            if self.should_leave(cost, threshold) {
                return cost;
            }
            if !self.take_guidance(node, work) {
                let edge = &mut node.edges[place];
                self.follow(edge, (threshold - work_cost).min(rival * SWITCH_RATIO) / edge.penalty);
            }
        }
    }

    /// Puts first the move with which the alpha-beta search sees a win, and returns whether that is news. Where a
    /// position has taken much work, that search is given a fraction of that to look for one.
    fn take_guidance(&mut self, node: &mut ThreatNode, work: u32) -> bool {
        let Some(searched) = node.state.work_at_last_search else { return false };
        if work >= NODES_BEFORE_GUIDANCE.max(searched.saturating_mul(GUIDANCE_GROWTH)) {
            node.state.work_at_last_search = Some(work);
            self.state.look_for_win(&self.counter.budget.at_most((work / GUIDANCE_GROWTH).into()));
        }
        let Some(win) = self.state.known_win() else { return false };
        node.edges.retain(|edge| edge.square != Some(win));
        node.edges.iter_mut().for_each(|edge| edge.penalty *= UNGUIDED_PENALTY);
        node.edges.push(ThreatEdge::new(Some(win), 1.0));
        node.state.work_at_last_search = None;
        true
    }

    /// Every defence must be refuted, so their costs add up. The dearest goes first, as the likeliest to hold.
    fn defend(&mut self, node: &mut ThreatNode, threshold: Cost) -> Cost {
        loop {
            let is_list_open = node.edges.iter().any(|edge| edge.square.is_none() && edge.cost != PROVEN);
            let (factor, extra) = if is_list_open { (UNKNOWN_FACTOR, UNKNOWN_EXTRA) } else { (1.0, 0.0) };
            let cost = node.edges.iter().fold(PROVEN, |sum, edge| sum + edge.cost) * factor + extra;
            if self.should_leave(cost, threshold) {
                return cost;
            }
            let (dearest, ..) = two_cheapest(node.edges.iter().map(|edge| -edge.cost));
            let edge = &mut node.edges[dearest];
            self.follow(edge, edge.cost + (threshold - cost) / factor);
            match (edge.cost == PROVEN, edge.square) {
                (true, None) => self.list_defences_in_zone(node),
                (true, Some(_)) => self.drop_defences_outside_zone(&mut node.edges, dearest),
                _ => {}
            }
        }
    }

    fn follow(&mut self, edge: &mut ThreatEdge, threshold: Cost) {
        edge.cost = self.visit_after(edge.square, threshold.max(edge.cost * LEAST_GROWTH));
    }

    fn should_leave(&self, cost: Cost, threshold: Cost) -> bool {
        cost == PROVEN || cost >= threshold || self.counter.must_stop
    }

    fn attacks(&mut self) -> Vec<ThreatEdge> {
        let grid = &self.state.grid;
        let moves =
            grid.defences().unwrap_or_else(|| *grid.active() | grid.fresh_starts().into_iter().collect());
        let (log_odds, moves) = self.likeliest(&self.up_to_symmetry(moves), ATTACKS);
        let least = moves.first().map_or(0.0, |&(_, surprisal)| surprisal);
        let attack = |(square, surprisal): (SquareIndex, f32)| {
            let is_quiet = self.state.grid.threat(self.attacker, square) < Threat::Three;
            let cost = cost_of_position(log_odds) + if is_quiet { QUIET_ATTACK } else { 0.0 };
            ThreatEdge {
                square: Some(square),
                cost: cost * exp(FIRST_SURPRISAL * (surprisal - least)),
                penalty: exp(LASTING_SURPRISAL * (surprisal - least) + UNCERTAINTY * least),
                refutes_others: false,
            }
        };
        moves.into_iter().map(attack).collect()
    }

    /// An open three has few answers. Otherwise the defender first passes, and the way that loses shows
    /// which moves could do better.
    fn list_defences(&mut self, node: &mut ThreatNode) {
        if let Some(answers) = self.state.grid.defences() {
            node.edges = self.defences(&answers, usize::MAX);
            return;
        }
        self.state.grid.pass();
        let loses_to_fours = self.wins_by_fours();
        self.state.grid.undo();
        if loses_to_fours {
            return self.list_defences_in_zone(node);
        }
        // If one of the likeliest defences holds, there is no need to refute the pass.
        let active = *self.state.grid.active();
        node.edges = self.defences(&active, EARLY_DEFENCES);
        node.edges.push(ThreatEdge::new(None, PASS));
    }

    /// The refutation of the pass also refutes every defence outside its zone.
    fn list_defences_in_zone(&mut self, node: &mut ThreatNode) {
        let zone = self.zone_after(None, PASS_STEPS);
        let moves = zone.unwrap_or_else(|| {
            let squares = self.state.grid.board().shape().squares().map(SquareIndex::from);
            self.up_to_symmetry(squares.filter(|&square| self.state.grid.is_free(square)).collect())
        });
        // An extra mark would spoil a symmetry.
        node.state.has_zone = zone.is_some();
        debug_assert!(moves.iter().all(|square| self.state.grid.is_free(square)));
        let mut defences = self.defences(&moves, usize::MAX);
        for defence in &mut defences {
            if let Some(early) = node.edges.iter().find(|early| early.square == defence.square) {
                *defence = *early;
            }
        }
        defences.push(ThreatEdge::new(None, PROVEN));
        node.edges = defences;
    }

    /// The refutation of any other defence does the same.
    fn drop_defences_outside_zone(&mut self, defences: &mut Vec<ThreatEdge>, refuted: usize) {
        // Without a refuted pass the list is still open, or else it has the few answers to an open three.
        let follows_pass = defences.iter().any(|edge| edge.square.is_none() && edge.cost == PROVEN);
        if !follows_pass || defences.iter().filter(|edge| edge.cost != PROVEN).count() < MANY_DEFENCES {
            return;
        }
        let Some(zone) = self.zone_after(defences[refuted].square, DEFENCE_STEPS) else { return };
        let is_needed =
            |edge: &ThreatEdge| edge.cost == PROVEN || edge.square.is_none_or(|at| zone.contains(at));
        if defences.iter().filter(|edge| !is_needed(edge)).count() >= WORTH_LEAVING_OUT {
            defences[refuted].refutes_others = true;
            defences.retain(is_needed);
        }
    }

    /// The zone of the win that follows a refuted defence.
    fn zone_after(&mut self, defence: Option<SquareIndex>, most_steps: u32) -> Option<SquareSet> {
        let mut steps = most_steps;
        self.state.grid.play_or_pass(defence);
        let zone = zone::of_win(&mut self.state.grid, self.table, &mut steps);
        self.state.grid.undo();
        self.counter.count(most_steps - steps);
        zone
    }

    fn up_to_symmetry(&self, moves: SquareSet) -> SquareSet {
        let grid = &self.state.grid;
        if grid.plies() > SYMMETRIC_PLIES {
            return moves;
        }
        let marks = [0, 1]
            .map(|last| (last..grid.plies()).step_by(2).filter_map(|back| grid.recent_move(back)).collect());
        grid.board().shape().symmetries().fold(moves, |moves, symmetry| {
            moves.up_to_symmetry(marks, |square| symmetry.apply(square.to_square()).into())
        })
    }

    fn defences(&mut self, moves: &SquareSet, most: usize) -> Vec<ThreatEdge> {
        let (log_odds, moves) = self.likeliest(moves, most);
        let cost = |surprisal: f32| LEAST_DEFENCE + cost_of_position(-log_odds) * exp(-surprisal);
        moves.into_iter().map(|(square, surprisal)| ThreatEdge::new(Some(square), cost(surprisal))).collect()
    }

    /// The mover's log-odds, and the `most` likeliest of the moves, likeliest first. Each has its surprisal, which
    /// is minus the logarithm of its probability.
    fn likeliest(&mut self, moves: &SquareSet, most: usize) -> (f32, Vec<(SquareIndex, f32)>) {
        let (output, rated) = self.state.evaluator.likeliest(&self.state.grid, moves, most);
        // The probabilities are the softmax of the logits.
        let top = rated.first().map_or(0.0, |rated| rated.logit());
        let total = top + libm::logf(rated.iter().map(|rated| libm::expf(rated.logit() - top)).sum());
        (output.log_odds(), rated.iter().map(|rated| (rated.square(), total - rated.logit())).collect())
    }

    fn wins_by_fours(&mut self) -> bool {
        let mut tries = FOURS_TRIED;
        let win = self.state.grid.win_by_fours(&mut tries);
        self.counter.count(FOURS_TRIED - tries);
        win.is_some()
    }
}

/// The guess for a position with these log-odds for the attacker.
fn cost_of_position(log_odds: f32) -> Cost {
    1.0 + EVEN * exp(-STEEPNESS * log_odds)
}

fn exp(power: f32) -> f32 {
    libm::expf(power.clamp(-LARGEST_LOG, LARGEST_LOG))
}
