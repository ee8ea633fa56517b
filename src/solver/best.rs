//! The strongest move: what `hard` plays and what a hint suggests.

use fastrand::Rng;

use super::analysis::alike_moves;
use super::proof::Limit;
use super::search::{Candidate, Search};
use super::{Budget, Score, Solution, Solver, Value};
use crate::engine::{Position, Square};

/// The share of the budget that a proof gets before the search starts: where few squares are left, and
/// where lines are so short that even a large board is often won by force.
const SMALL_BOARD_SHARE: f64 = 0.6;
const SHORT_LINE_SHARE: f64 = 0.3;
const LONGEST_SHORT_LINE: u8 = 4;
/// The share of what the search left that goes on proving a win that it expects.
const EXPECTED_WIN_SHARE: f64 = 0.1;
/// With short lines, the share of what that proof left for the search, and then for each check of a move.
const VETTED_SEARCH_SHARE: f64 = 0.6;
const VETTING_SHARE: f64 = 0.4;
/// Any move that holds a draw is perfect, so the search for traps gets only this share.
const TRAP_SHARE: f64 = 0.4;
/// The work given to each question of whether a reply walks into a trap.
const TRAP_NODES: u64 = 400;

#[derive(Clone, Copy)]
pub enum Choice {
    /// A move that gets the position's score.
    Proven(Square, Score),
    Estimated(Candidate),
}

impl Choice {
    pub fn square(self) -> Square {
        match self {
            Choice::Proven(square, _) | Choice::Estimated(Candidate { square, .. }) => square,
        }
    }
}

/// `None` once the game is over.
pub fn best_move(solver: &Solver, search: &mut Search, budget: &Budget, rng: &mut Rng) -> Option<Choice> {
    let position = solver.position;
    if let Some(win) = position.threats(position.to_move()).next() {
        return Some(Choice::Proven(win, Score { value: Value::Win, plies: Some(1) }));
    }
    position.legal_moves().next()?;
    let solution = match position.board().k() {
        _ if solver.is_small() => solver.value(&budget.share(SMALL_BOARD_SHARE)),
        ..=LONGEST_SHORT_LINE => solver.value(&budget.share(SHORT_LINE_SHARE)),
        _ => None,
    };
    match solution {
        Some(solution) => perfect_move(solver, solution, budget, rng),
        None if position.board().k() <= LONGEST_SHORT_LINE => vetted_move(solver, search, budget, rng),
        None => {
            let candidate = search.choose(position, budget, rng.u64(..))?;
            Some(expected_win(solver, candidate, budget).unwrap_or(Choice::Estimated(candidate)))
        }
    }
}

/// The search's move unless it can be shown to lose, and otherwise the most promising that cannot.
/// With short lines such proofs are quick, and the network, which learned five in a row, is less sure.
fn vetted_move(solver: &Solver, search: &mut Search, budget: &Budget, rng: &mut Rng) -> Option<Choice> {
    let position = solver.position;
    let candidate = search.choose(position, &budget.share(VETTED_SEARCH_SHARE), rng.u64(..))?;
    let holds = |&square: &Square| {
        solver.wins(&[square], position.to_move().other(), Limit::Unlimited, &budget.share(VETTING_SHARE))
            != Some(true)
    };
    if candidate.estimate.seems_won() || candidate.estimate.seems_lost() || holds(&candidate.square) {
        return Some(Choice::Estimated(candidate));
    }
    let other = solver.likely_moves().into_iter().take_while(|_| !budget.is_spent()).find(holds);
    Some(Choice::Estimated(Candidate { square: other.unwrap_or(candidate.square), ..candidate }))
}

/// A proof of a win that the search expects but has not found. Trying proofs any more often than this, for
/// either side, made it play worse in the same time.
fn expected_win(solver: &Solver, Candidate { estimate, .. }: Candidate, budget: &Budget) -> Option<Choice> {
    if !estimate.is_lopsided() || estimate.chance() < 0.5 || estimate.seems_won() {
        return None;
    }
    let answer =
        solver.ask(&[], solver.position.to_move(), Limit::Unlimited, &budget.share(EXPECTED_WIN_SHARE))?;
    let square = answer.best.filter(|_| answer.attacker_wins)?;
    Some(Choice::Proven(square, Score { value: Value::Win, plies: None }))
}

fn perfect_move(solver: &Solver, solution: Solution, budget: &Budget, rng: &mut Rng) -> Option<Choice> {
    let (equals, score) = match solution.score.value {
        Value::Draw => (best_traps(solver, &budget.share(TRAP_SHARE)), solution.score),
        Value::Win => quickest_wins(solver, solution, budget),
        Value::Loss => longest_defences(solver, solution, budget),
    };
    Some(Choice::Proven(rng.choice(equals).or(solution.best)?, score))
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

/// The legal moves that pass a test, which is run once for each set of symmetric moves.
fn moves_where(position: &Position, test: impl Fn(Square) -> bool) -> impl Iterator<Item = Square> {
    alike_moves(position).into_iter().filter(move |class| test(class[0])).flatten()
}
