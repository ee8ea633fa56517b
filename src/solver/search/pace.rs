//! When a move has had enough thought. Time saved on plain moves is time that nobody has to wait.

use super::Candidate;
use crate::solver::Budget;

/// No new iteration starts once this share of the budget has gone, if the best move has taken half of the
/// nodes and nothing else is unsettled.
const USUAL_SHARE: f32 = 0.28;
/// How much that share grows as other moves take the nodes, as the best move changes, and as the score falls.
const RIVALRY_WEIGHT: f32 = 1.8;
const CHANGE_WEIGHT: f32 = 0.6;
const FALL_WEIGHT: f32 = 0.004;
/// How much it shrinks for a game that is all but decided.
const LOPSIDED_WEIGHT: f32 = 1.7;
/// The most that one iteration's change of score can count for.
const GREATEST_FALL: i32 = 200;

pub(super) struct Pace<'a> {
    budget: &'a Budget,
    seconds: f32,
    nodes: f32,
    previous: Option<Candidate>,
    /// Sums over the iterations, in which each counts half as much as the next.
    changes: f32,
    fall: f32,
}

impl<'a> Pace<'a> {
    pub fn new(budget: &'a Budget) -> Pace<'a> {
        let (seconds, nodes) = (budget.time_left().as_secs_f32(), budget.nodes_left() as f32);
        Pace { budget, seconds, nodes, previous: None, changes: 0.0, fall: 0.0 }
    }

    /// Takes the result of each iteration, and the share of all nodes that went on that move.
    pub fn is_enough(&mut self, best: Candidate, effort: f32) -> bool {
        if let Some(previous) = self.previous.replace(best) {
            let fall = (previous.estimate.0 - best.estimate.0).clamp(-GREATEST_FALL, GREATEST_FALL);
            self.changes = self.changes / 2.0 + f32::from(previous.square != best.square);
            self.fall = self.fall / 2.0 + fall as f32;
        }
        let lopsidedness = (2.0 * best.estimate.chance() - 1.0).powi(2);
        let unrest = RIVALRY_WEIGHT * (0.5 - effort) + CHANGE_WEIGHT * self.changes + FALL_WEIGHT * self.fall
            - LOPSIDED_WEIGHT * lopsidedness;
        let time_left = self.budget.time_left().as_secs_f32() / self.seconds;
        let nodes_left = self.budget.nodes_left() as f32 / self.nodes;
        1.0 - time_left.min(nodes_left) >= USUAL_SHARE * unrest.exp()
    }
}
