//! A good move, and why.

use super::explain::{Lines, Reason, explain};
use crate::engine::{Position, Square};
use crate::solver::search::Candidate;
use crate::solver::{Budget, Evaluation, Score, Solution, Solver, Value};

/// The share of the budget for finding a move. The rest is for the forced line.
const CHOICE_SHARE: f64 = 0.85;
/// The share of what the search left that goes on a proof, if the game seems decided and if it does not.
const HOPEFUL_SHARE: f64 = 0.7;
const HOPELESS_SHARE: f64 = 0.1;
/// The share of what is left then that goes on how long the win takes, which is often out of reach.
const DISTANCE_SHARE: f64 = 0.4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub square: Square,
    pub reason: Reason,
    /// The position's score. `None` means that the move is an estimate.
    pub score: Option<Score>,
    /// The lines that the reason speaks of.
    pub lines: Lines,
    /// Both sides' moves, from `square` to the end of a proven win or loss. Otherwise empty.
    pub forced_line: Vec<Square>,
}

/// `None` once the game is over.
pub fn hint(position: &Position, budget: &Budget) -> Option<Hint> {
    let solver = Solver::new(position, budget);
    let for_choice = budget.share(CHOICE_SHARE);
    let evaluation = match solver.choose(&for_choice.clone().stopping_early()) {
        Evaluation::Estimated(candidate) => try_to_prove(&solver, candidate, &for_choice),
        proven => proven,
    };
    let (square, solution) = (evaluation.best()?, evaluation.proven());
    let (reason, lines) = explain(position, square);
    let forced_line = solution.map(|solution| solver.line(solution, budget)).unwrap_or_default();
    Some(Hint { square, reason, score: solution.map(|solution| solution.score), lines, forced_line })
}

/// In play a good move is enough, but a hint is worth more if it can say who wins.
fn try_to_prove(solver: &Solver, candidate: Candidate, budget: &Budget) -> Evaluation {
    let share = if candidate.estimate.is_lopsided() { HOPEFUL_SHARE } else { HOPELESS_SHARE };
    let Some(solution) = solver.solve(&budget.share(share)).proven() else {
        return Evaluation::Estimated(candidate);
    };
    Evaluation::Proven(match solver.with_distance(solution, &budget.share(DISTANCE_SHARE)) {
        // With no distance to go by, the search knows best which defence holds out longest.
        Solution { score: score @ Score { value: Value::Loss, plies: None }, .. } => {
            Solution { score, best: Some(candidate.square) }
        }
        solution => solution,
    })
}
