//! Picks the method for each question.

use super::goal::{Answer, Goal, Limit, Role};
use super::searcher::{self, Searcher};
use super::tiling;
use crate::engine::{Position, Square};
use crate::solver::Budget;

/// Answers questions about one position and those that follow it, and remembers what it has proven.
/// `after` is always a list of further moves, none of which may win.
pub struct Prover<'a> {
    position: &'a Position,
    pub(in crate::solver) searcher: Box<dyn Searcher>,
}

impl<'a> Prover<'a> {
    pub fn new(position: &'a Position, memory: usize) -> Prover<'a> {
        Prover { position, searcher: searcher::new(position, memory) }
    }

    /// Works on the goals side by side, until one is won, all are lost, or the budget is spent.
    pub fn prove<const N: usize>(
        &self,
        after: &[Square],
        goals: [Goal; N],
        budget: &Budget,
    ) -> [Option<Answer<Square>>; N] {
        let mut answers = goals.map(|goal| self.by_tiling(after, goal));
        let open: Vec<_> = (0..N).filter(|&place| answers[place].is_none()).collect();
        if !open.is_empty() {
            let goals: Vec<_> = open.iter().map(|&place| goals[place]).collect();
            for (place, answer) in open.into_iter().zip(self.searcher.prove(after, &goals, budget)) {
                answers[place] = answer;
            }
        }
        answers
    }

    /// A move that makes the winner work, for when the value does not depend on the move.
    pub fn resistance(&self, after: &[Square]) -> Option<Square> {
        self.searcher.resistance(after)
    }

    fn by_tiling(&self, after: &[Square], goal: Goal) -> Option<Answer<Square>> {
        if goal.limit != Limit::Unlimited || !tiling::suits(self.position.board()) {
            return None;
        }
        let mut position = self.position.clone();
        after.iter().try_for_each(|&square| position.play(square)).ok()?;
        let attacker = match goal.mover {
            Role::Attacker => position.to_move(),
            Role::Defender => position.to_move().other(),
        };
        tiling::holds(&position, attacker)
    }
}
