//! The strongest move: what `hard` plays and what a hint suggests.

use fastrand::Rng;

use super::analysis::alike_moves;
use super::proof::Limit;
use super::{Budget, Score, Solution, Solver, Value};
use crate::engine::{Position, Square};

/// The work given to each question of whether a reply walks into a trap.
const TRAP_NODES: u64 = 400;

/// A move, with the position's score if that was proven. `None` once the game is over.
pub fn best_move(position: &Position, budget: &Budget, rng: &mut Rng) -> Option<(Square, Option<Score>)> {
    position.legal_moves().next()?;
    let solver = Solver::new(position, budget);
    let Some(solution) = prove(&solver, budget) else {
        return Some((guess(&solver, budget, rng)?, None));
    };
    let (equals, score) = match solution.score.value {
        Value::Draw => (best_traps(&solver, budget), solution.score),
        Value::Win => quickest_wins(&solver, solution, budget),
        Value::Loss => longest_defences(&solver, solution, budget),
    };
    Some((rng.choice(equals).or(solution.best)?, Some(score)))
}

fn prove(solver: &Solver, budget: &Budget) -> Option<Solution> {
    solver.value(&budget.share(if solver.is_small() { 0.6 } else { 0.3 }))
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
    let mut classes = alike_moves(solver.position);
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

/// Without a proof: the move that the heuristic search likes best, unless it can be shown to lose.
fn guess(solver: &Solver, budget: &Budget, rng: &mut Rng) -> Option<Square> {
    let ranked = solver.prover.searcher.estimate(&budget.share(0.65), rng);
    let loses = |square: Square| {
        let (position, budget) = (solver.position, budget.share(0.5));
        if position.wins_at(position.to_move(), square) {
            false
        } else {
            solver.wins(&[square], solver.position.to_move().other(), Limit::Unlimited, &budget) == Some(true)
        }
    };
    // If they all lose, the one whose refutation was hardest to find is the likeliest to get away with it.
    let mut hardest = (0, *ranked.first()?);
    for square in ranked {
        let nodes_before = budget.nodes();
        if !loses(square) {
            return Some(square);
        }
        hardest = hardest.max((budget.nodes() - nodes_before, square));
    }
    Some(hardest.1)
}

/// The legal moves that pass a test, which is run once for each set of symmetric moves.
fn moves_where(position: &Position, test: impl Fn(Square) -> bool) -> impl Iterator<Item = Square> {
    alike_moves(position).into_iter().filter(move |class| test(class[0])).flatten()
}
