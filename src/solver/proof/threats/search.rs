//! A depth-first proof-number search that keeps proof numbers alone, since only a win is of use.

use super::costs::{self, Cost, FAILED, PROVEN};
use super::table::{Edge, NodeId, Table, key};
use super::zone::FOURS_TRIED;
use crate::engine::Mark;
use crate::solver::Budget;
use crate::solver::grid::{Grid, SquareIndex, Threat};
use crate::solver::network::{Evaluator, RatedMove};

/// Visits between looks at the clock.
const STRIDE: u32 = 32;
/// A move is followed until its cost has grown at least this much, whatever rounding does to a threshold.
const LEAST_GROWTH: f32 = 1.01;

/// One descent from the root, which ends when the root is settled, the budget is spent or the table is full.
pub struct Search<'a> {
    pub(super) grid: &'a mut Grid,
    pub(super) evaluator: &'a mut Evaluator,
    pub(super) table: &'a mut Table,
    pub(super) attacker: Mark,
    /// A buffer for the network's ratings.
    pub(super) rated: Vec<RatedMove>,
    budget: &'a Budget,
    visits: u32,
    /// The visits that the budget has been told of.
    reported: u32,
    must_stop: bool,
}

impl<'a> Search<'a> {
    pub fn new(
        grid: &'a mut Grid,
        evaluator: &'a mut Evaluator,
        table: &'a mut Table,
        attacker: Mark,
        budget: &'a Budget,
    ) -> Self {
        Search {
            grid,
            evaluator,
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
        let mover = self.grid.to_move();
        let (if_mover_wins, if_mover_loses) =
            if mover == self.attacker { (PROVEN, FAILED) } else { (FAILED, PROVEN) };
        if self.grid.quick_win().is_some() {
            return if_mover_wins;
        }
        if self.grid.count(mover.other(), Threat::Five) > 1 {
            return if_mover_loses;
        }
        if let Some(block) = self.grid.find(mover.other(), Threat::Five) {
            return self.visit_after(Some(block), threshold);
        }
        let key = key(self.grid, self.attacker);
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
        self.grid.play_or_pass(square);
        let cost = self.visit(threshold);
        self.grid.undo();
        cost
    }

    /// The attacker's moves are not listed yet, since most such positions are never looked at again.
    fn add_node(&mut self, key: u64) -> NodeId {
        if self.grid.to_move() == self.attacker {
            return self.table.insert(key, costs::of_position(self.evaluator.evaluate(self.grid).log_odds()));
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
            let (place, cheapest, rival) = two_cheapest(self.table.edges(node));
            let fatigue =
                costs::FATIGUE * (earlier_work as f32 + self.visits.wrapping_sub(first_visit) as f32);
            let cost = if cheapest == PROVEN { PROVEN } else { cheapest + fatigue };
            if self.should_leave(cost, threshold) {
                return cost;
            }
            let edge = self.table.edges(node)[place];
            self.follow(node, place, (threshold - fatigue).min(rival * costs::PATIENCE) / edge.doubt);
        }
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
            if self.follow(node, place, edge.cost + (threshold - cost) / factor) == PROVEN {
                self.use_refutation(node, place);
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

    pub(super) fn wins_by_fours(&mut self) -> bool {
        let mut tries = FOURS_TRIED;
        let win = self.grid.win_by_fours(&mut tries);
        self.count(FOURS_TRIED - tries);
        win.is_some()
    }

    pub(super) fn count(&mut self, visits: u32) {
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

/// The place of the cheapest attack, its cost and that of the next, each with its doubt.
fn two_cheapest(attacks: &[Edge]) -> (usize, Cost, Cost) {
    let (mut best, mut cheapest, mut rival) = (0, FAILED, FAILED);
    for (place, edge) in attacks.iter().enumerate() {
        let cost = edge.cost * edge.doubt;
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
