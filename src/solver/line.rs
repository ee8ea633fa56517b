//! The forced line of a won or lost position.

use super::proof::Limit;
use super::{Budget, Solution, Solver, Value};
use crate::engine::{Mark, Square};

impl Solver<'_> {
    /// Both sides' moves from this position to the winning one, starting with the solution's own. If the
    /// solution has a distance, the line is that long. It is empty for a draw, or if the budget runs out.
    pub fn line(&self, solution: Solution, budget: &Budget) -> Vec<Square> {
        self.play_out(solution, budget).unwrap_or_default()
    }

    fn play_out(&self, solution: Solution, budget: &Budget) -> Option<Vec<Square>> {
        let winner = match solution.score.value {
            Value::Win => self.position.to_move(),
            Value::Loss => self.position.to_move().other(),
            Value::Draw => return None,
        };
        let mut limit = solution.score.own_moves().map_or(Limit::Unlimited, Limit::Moves);
        let mut position = self.position.clone();
        let mut line = Vec::new();
        let mut square = solution.best?;
        loop {
            if position.to_move() == winner {
                limit = limit.less_one();
            }
            position.play(square).ok()?;
            line.push(square);
            if position.outcome().is_some() {
                return Some(line);
            }
            // The winner takes this square, and the loser blocks it.
            let urgent = position.threats(winner).next();
            square = match urgent {
                Some(square) => square,
                None if position.to_move() == winner => self.ask(&line, winner, limit, budget)?.best?,
                None => self.best_defence(&line, winner, limit, budget)?,
            };
        }
    }

    /// The loser's move after `after`. If the winner needs all of `limit`, they still will.
    pub(super) fn best_defence(
        &self,
        after: &[Square],
        winner: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<Square> {
        let longest = self.ask(after, winner, limit.less_one(), budget)?.best;
        longest.or_else(|| self.prover.resistance(after))
    }
}
