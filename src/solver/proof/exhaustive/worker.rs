//! One thread's depth-first search of one subtree.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::expand::Expander;
use super::graph::Graph;
use super::node::{Node, ProofNumbers, Settled};
use super::state::State;
use super::table::{Key, Table};
use crate::solver::Budget;
use crate::solver::proof::goal::Goal;

pub struct Worker<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    table: &'a Table<S>,
    budget: &'a Budget,
    /// Set when another thread has found the answer.
    finished: &'a AtomicBool,
    pub expander: Expander<'a, S, L>,
    visits: u32,
    last_visit: u32,
}

impl<'a, const S: usize, const L: usize> Worker<'a, S, L> {
    /// Visits between looks at the clock. Wider boards have slower nodes.
    const STRIDE: u32 = (128 / L as u32).next_power_of_two();

    pub fn new(
        graph: &'a Graph<S, L>,
        table: &'a Table<S>,
        budget: &'a Budget,
        finished: &'a AtomicBool,
    ) -> Self {
        Worker { graph, table, budget, finished, expander: Expander::new(graph), visits: 0, last_visit: 0 }
    }

    /// Searches until the node is decided, its numbers reach `thresholds`, or about `visits` nodes are visited.
    pub fn run(
        &mut self,
        node: &mut Node<S>,
        state: State<S, L>,
        goal: Goal,
        thresholds: ProofNumbers,
        visits: u32,
    ) -> Option<Settled<S>> {
        (self.visits, self.last_visit) = (0, visits);
        let result = self.visit(node, state, goal, thresholds);
        self.budget.spend(self.visits % Self::STRIDE);
        result
    }

    fn visit(
        &mut self,
        node: &mut Node<S>,
        state: State<S, L>,
        goal: Goal,
        thresholds: ProofNumbers,
    ) -> Option<Settled<S>> {
        let first_visit = self.visits;
        self.count_visit();
        let state = state.trimmed(goal);
        let is_new = node.children.is_empty();
        if is_new && let Some(result) = self.expander.obvious(&state, goal) {
            return Some(result);
        }
        let live_squares = self.graph.squares_on(state.live_lines(), state.free);
        let key = Key::new(&state, live_squares, goal);
        if let Some(result) = self.table.get(key) {
            return Some(result);
        }

        let mut result = if is_new { self.expander.expand(node, &state, live_squares, goal) } else { None };
        while result.is_none() {
            node.update();
            if !node.numbers.are_under(thresholds) || self.visits >= self.last_visit {
                break;
            }
            let child_thresholds = node.select(thresholds, goal);
            let child = &mut node.children[0];
            let next = self.graph.play(&state, child.square.into());
            result = self
                .visit(child, next, goal.next(), child_thresholds)
                .and_then(|child| node.absorb(0, child, goal));
        }
        node.work = node.work.saturating_add(self.visits - first_visit);
        if let Some(result) = result {
            self.table.insert(key, result, node.work);
        }
        result
    }

    fn count_visit(&mut self) {
        self.visits += 1;
        if self.visits.is_multiple_of(Self::STRIDE) {
            self.budget.spend(Self::STRIDE);
            if self.budget.is_spent() || self.finished.load(Relaxed) {
                self.last_visit = 0;
            }
        }
    }
}
