//! What is said about puzzles.

use super::{count, reason};
use crate::engine::{Board, Square};
use crate::play::{Attempt, PuzzleTally};
use crate::solver::{Flaw, Puzzle, Reason};

pub fn puzzle_task(puzzle: &Puzzle) -> String {
    format!("{} to move and win in {}.", puzzle.position.to_move(), count(puzzle.wins_in, "move"))
}

/// The task, or once it is under way the defence and what is left to do.
pub fn puzzle_state(attempt: &Attempt) -> String {
    let position = attempt.position();
    match position.moves().last().filter(|_| attempt.first_answer().is_none()) {
        Some(&reply) => {
            format!(
                "Right. I chose {}. Win in {}.",
                position.board().label(reply),
                count(attempt.wins_in(), "move")
            )
        }
        None => puzzle_task(attempt.puzzle()),
    }
}

pub fn puzzle_hint(board: &Board, square: Square, why: Reason) -> String {
    format!("Hint: {} {}.", board.label(square), reason(board, why))
}

pub fn puzzle_tally(tally: PuzzleTally) -> String {
    format!("So far: {} with no hint, {} in a row, best run {}.", tally.solved, tally.run, tally.best_run)
}

/// Why a move fails.
pub fn flaw(board: &Board, square: Square, reply: Option<Square>, flaw: Flaw) -> String {
    let (square, reply) = (board.label(square), reply.map(|reply| board.label(reply)));
    match (flaw, reply) {
        (Flaw::MissedWin, _) => format!("{square} does not finish a line."),
        (Flaw::TooSlow, _) => format!("{square} still wins, but too slowly."),
        (_, None) => format!("{square} ends the game in a tie."),
        (Flaw::Loses, Some(reply)) => format!("{square} lets me win at {reply}."),
        (Flaw::Blocked, Some(reply)) => format!("{square} is one threat; I block at {reply}."),
        (Flaw::Countered, Some(reply)) => format!("After {square}, my {reply} makes you block."),
        (Flaw::TooQuiet, Some(reply)) => format!("{square} gives me time for {reply}."),
    }
}
