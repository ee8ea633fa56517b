//! Picks the strongest of the moves that keep a proven value: the quickest win, the longest defence, or the
//! draw that leaves the opponent the most ways to go wrong.

use super::proof::Limit;
use super::solve::symmetry_classes;
use super::{Budget, Evaluation, Score, Solution, Solver, Value};
use crate::engine::{Position, Square};

/// Any move that holds a draw is perfect, so the search for traps gets only this share of the budget.
const TRAP_SHARE: f64 = 0.4;
/// The work given to each question of whether a reply walks into a trap.
const TRAP_NODES: u64 = 400;

impl Solver<'_> {
    /// [`Solver::solve`], for a move that is to be played or suggested. Where several moves keep a proven
    /// value, it spends more of the budget on picking the strongest.
    pub fn choose(&self, budget: &Budget) -> Evaluation {
        let evaluation = self.solve(budget);
        // On a large board the distances are out of reach.
        let Some(solution) = evaluation.proven().filter(|found| found.best.is_some() && self.expects_proof())
        else {
            return evaluation;
        };
        let (equals, score) = match solution.score.value {
            Value::Draw => (best_traps(self, &budget.share(TRAP_SHARE)), solution.score),
            Value::Win => quickest_wins(self, solution, budget),
            Value::Loss => longest_defences(self, solution, budget),
        };
        Evaluation::Proven(Solution { score, best: self.rng.borrow_mut().choice(equals).or(solution.best) })
    }
}

fn quickest_wins(solver: &Solver, solution: Solution, budget: &Budget) -> (Vec<Square>, Score) {
    let Solution { score, best } = solver.with_distance(solution, &budget.share(0.5));
    let Some(moves) = score.own_moves() else { return (Vec::from_iter(best), score) };
    let position = solver.position;
    let is_as_quick = |square| {
        position.wins_at(position.to_move(), square)
            || solver.wins(&[square], solver.position.to_move(), Limit::Moves(moves - 1), budget)
                == Some(true)
    };
    (moves_where(position, is_as_quick).chain(best).collect(), score)
}

/// Allows the opponent one more move at a time, and keeps the last defences to survive.
fn longest_defences(solver: &Solver, solution: Solution, budget: &Budget) -> (Vec<Square>, Score) {
    let position = solver.position;
    let mut survivors: Vec<_> = position.threats(position.to_move().other()).collect();
    if survivors.is_empty() {
        survivors = solver.likely_moves();
    }
    let mut plies = None;
    for moves in 1..u16::MAX {
        let mut left = survivors.clone();
        left.retain(|&square| {
            solver.wins(&[square], solver.position.to_move().other(), Limit::Moves(moves), budget)
                != Some(true)
        });
        if left.is_empty() {
            plies = Some(2 * moves);
            break;
        }
        survivors = left;
        if budget.is_spent() {
            break;
        }
    }
    // They are in order of weight, and a heavy move gives a fallible opponent the most to do.
    survivors.truncate(3);
    (survivors, Score { plies, ..solution.score })
}

/// In a drawn position: the moves that hold the draw and leave the opponent the most ways to go wrong.
fn best_traps(solver: &Solver, budget: &Budget) -> Vec<Square> {
    let likely = solver.likely_moves();
    let mut classes = symmetry_classes(solver.position);
    classes.sort_by_cached_key(|class| {
        likely.iter().position(|&square| square == class[0]).unwrap_or(usize::MAX)
    });
    let (mut most, mut best) = (0, Vec::new());
    for class in classes {
        let square = class[0];
        if solver.wins(&[square], solver.position.to_move().other(), Limit::Unlimited, &budget.share(0.5))
            != Some(false)
        {
            continue;
        }
        let Ok(next) = solver.position.after(square) else { continue };
        // No reply wins at once, since the move holds.
        let loses = |reply| {
            solver.wins(
                &[square, reply],
                solver.position.to_move(),
                Limit::Unlimited,
                &budget.at_most(TRAP_NODES),
            ) == Some(true)
        };
        let traps = moves_where(&next, loses).count();
        if budget.is_spent() {
            break;
        }
        if traps > most {
            (most, best) = (traps, Vec::new());
        }
        if traps == most {
            best.extend(class);
        }
    }
    best
}

/// The legal moves that pass a test, which is run once for each set of symmetric moves.
fn moves_where(position: &Position, test: impl Fn(Square) -> bool) -> impl Iterator<Item = Square> {
    symmetry_classes(position).into_iter().filter(move |class| test(class[0])).flatten()
}
