//! A good move, and why.

use fastrand::Rng;

use super::lines::Lines;
use super::reason::{Reason, explain};
use crate::engine::{Position, Square};
use crate::solver::best::{Choice, best_move};
use crate::solver::search::{Candidate, Search};
use crate::solver::{Budget, Score, Solution, Solver, Value};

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
    // A fixed seed and a fresh search, so that asking twice gives the same hint.
    let choice = match best_move(&solver, &mut Search::default(), &for_choice, &mut Rng::with_seed(0))? {
        Choice::Estimated(candidate) => try_to_prove(&solver, candidate, &for_choice),
        proven => proven,
    };
    let (square, score) = match choice {
        Choice::Proven(square, score) => (square, Some(score)),
        Choice::Estimated(candidate) => (candidate.square, None),
    };
    let (reason, lines) = explain(position, square);
    let forced_line = score.map(|score| solver.line(Solution { score, best: Some(square) }, budget));
    Some(Hint { square, reason, score, lines, forced_line: forced_line.unwrap_or_default() })
}

/// In play a good move is enough, but a hint is worth more if it can say who wins.
fn try_to_prove(solver: &Solver, candidate: Candidate, budget: &Budget) -> Choice {
    let proof_budget =
        budget.share(if candidate.estimate.is_lopsided() { HOPEFUL_SHARE } else { HOPELESS_SHARE });
    // The search's win is usually shorter than the first that a proof comes upon.
    let solution = if candidate.estimate.seems_won() {
        let score =
            solver.move_value(candidate.square, &proof_budget).filter(|score| score.value == Value::Win);
        score.map(|score| Solution { score, best: Some(candidate.square) })
    } else {
        solver.value(&proof_budget)
    };
    match solution.map(|solution| solver.with_distance(solution, &budget.share(DISTANCE_SHARE))) {
        Some(Solution { score: score @ Score { value: Value::Loss, plies: None }, .. }) => {
            Choice::Proven(candidate.square, score)
        }
        Some(Solution { score, best: Some(square) }) => Choice::Proven(square, score),
        _ => Choice::Estimated(candidate),
    }
}
