//! The score of every legal move.

use super::{Budget, Score, Solution, Solver, Value};
use crate::engine::{Position, Square};

/// The parts of the time left that go to the position's own value and distance, before its moves.
const VALUE_SHARE: f64 = 0.5;
const DISTANCE_SHARE: f64 = 0.25;
/// The nodes for each move in the first round, and how much more each round allows than the last.
const FIRST_ALLOWANCE: u64 = 500;
const ALLOWANCE_GROWTH: u64 = 4;
/// A value is worth more than a distance, so while one is missing a distance gets this part of a turn.
const DISTANCES_PER_TURN: u64 = 8;

#[derive(Clone, Debug)]
pub struct Analysis {
    pub solution: Option<Solution>,
    /// Each legal move in reading order, with `None` for one that is still unknown.
    pub moves: Vec<(Square, Option<Score>)>,
}

impl Solver<'_> {
    /// Solves the position and then each move, distances included, as far as the budget goes.
    pub fn analyse(&self, budget: &Budget) -> Analysis {
        let solution = self
            .value(&budget.share(VALUE_SHARE))
            .map(|solution| self.with_distance(solution, &budget.share(DISTANCE_SHARE)));
        let moves = self.score_moves(budget, |_, _| {});
        // The moves may have settled what the first attempt could not.
        let solution =
            solution.or_else(|| solution_among(&moves)).map(|solution| self.with_distance(solution, budget));
        Analysis { solution, moves }
    }

    /// Reports each move's value as soon as it is proven, and again with its distance.
    pub fn score_moves(
        &self,
        budget: &Budget,
        mut report: impl FnMut(Square, Score),
    ) -> Vec<(Square, Option<Score>)> {
        let mut classes: Vec<_> =
            alike_moves(self.position).into_iter().map(|squares| (squares, None)).collect();
        let is_open = |score: &Option<Score>| !score.is_some_and(Score::is_complete);
        // Each round allows more work, so that one hard move cannot hold up the easy ones.
        let mut allowance = FIRST_ALLOWANCE;
        while classes.iter().any(|(_, score)| is_open(score)) && !budget.is_spent() {
            let for_distance = if classes.iter().all(|(_, score)| score.is_some()) {
                allowance
            } else {
                allowance / DISTANCES_PER_TURN
            };
            for (squares, known) in
                classes.iter_mut().filter(|(_, score)| is_open(score) && !budget.is_spent())
            {
                let found = match *known {
                    None => self.move_value(squares[0], &budget.at_most(allowance)),
                    Some(score) => self
                        .distance_after(&squares[..1], score.value, &budget.at_most(for_distance))
                        .map(|(plies, _)| Score { plies: Some(plies), ..score }),
                };
                if let Some(score) = found {
                    *known = Some(score);
                    squares.iter().for_each(|&square| report(square, score));
                }
            }
            allowance = allowance.saturating_mul(ALLOWANCE_GROWTH);
        }
        let mut scores: Vec<_> =
            classes.iter().flat_map(|(squares, score)| squares.iter().map(|&at| (at, *score))).collect();
        scores.sort_by_key(|&(square, _)| square);
        scores
    }
}

/// One winning move settles a position. Anything less takes every move.
fn solution_among(moves: &[(Square, Option<Score>)]) -> Option<Solution> {
    let (value, best) = moves.iter().filter_map(|&(square, score)| Some((score?.value, square))).max()?;
    let is_settled = value == Value::Win || moves.iter().all(|(_, score)| score.is_some());
    is_settled.then_some(Solution { score: Score { value, plies: None }, best: Some(best) })
}

/// The legal moves, in sets that a symmetry of the position makes alike.
pub(super) fn alike_moves(position: &Position) -> Vec<Vec<Square>> {
    let symmetries: Vec<_> = position.symmetries().collect();
    let class_led_by = |square: Square| {
        let mut class: Vec<_> =
            symmetries.iter().map(|symmetry| symmetry.apply(square)).chain([square]).collect();
        class.sort();
        class.dedup();
        (class[0] == square).then_some(class)
    };
    position.legal_moves().filter_map(class_led_by).collect()
}
