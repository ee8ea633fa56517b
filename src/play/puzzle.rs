//! A run of puzzles, which get longer as the player succeeds.

use std::sync::Arc;

use super::PuzzleTally;
use crate::engine::{Board, Position, Square};
use crate::solver::{Budget, NoPuzzle, Puzzle, Ruling};

/// In the player's own moves.
const FIRST_LENGTH: u16 = 2;
/// Longer ones take too long to find.
const LONGEST: u16 = 6;
/// How many must be solved with no slip before they get longer.
const SOLVED_A_STEP: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleRun {
    board: Arc<Board>,
    length: u16,
    /// Whether the player chose the length, which then stays as it is.
    is_fixed: bool,
    /// The longest that this board is not known to lack.
    longest: u16,
    /// Those solved with no slip since the length changed.
    clean: u32,
    seed: u64,
}

/// One puzzle, as far as the player has got with it.
#[derive(Clone, Debug)]
pub struct Attempt {
    puzzle: Puzzle,
    position: Position,
    has_slipped: bool,
    was_given_away: bool,
}

impl PuzzleRun {
    /// Without a `length`, it goes on from where the player's run had got to.
    pub fn new(board: Arc<Board>, length: Option<u16>, tally: PuzzleTally, seed: u64) -> PuzzleRun {
        let earned = (u32::from(FIRST_LENGTH) + tally.run / SOLVED_A_STEP).min(LONGEST.into()) as u16;
        // A later run on the same seed, such as a second visit to the screen, does not repeat this one.
        let seed = if length.is_some() { seed } else { seed.wrapping_add(tally.solved.into()) };
        PuzzleRun {
            board,
            length: length.unwrap_or(earned),
            is_fixed: length.is_some(),
            longest: LONGEST,
            clean: 0,
            seed,
        }
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// The next puzzle. Unless the length is fixed, it is shorter if the board has none so long.
    pub fn compose(&self, budget: &Budget) -> Result<Puzzle, NoPuzzle> {
        let mut length = self.length;
        loop {
            match Puzzle::compose(&self.board, length, self.seed, budget) {
                Err(_) if !self.is_fixed && length > 1 => length -= 1,
                outcome => return outcome,
            }
        }
    }

    pub fn begin(&mut self, puzzle: Puzzle) -> Attempt {
        if puzzle.wins_in < self.length {
            (self.length, self.longest) = (puzzle.wins_in, puzzle.wins_in);
        }
        Attempt { position: puzzle.position.clone(), puzzle, has_slipped: false, was_given_away: false }
    }

    /// Makes the next puzzle another one.
    pub fn pass_on(&mut self) {
        self.seed = fastrand::Rng::with_seed(self.seed).u64(..);
    }

    /// Takes the ruling on a move. Returns what there is for the tally: true for a puzzle solved, and false
    /// for the end of a run.
    pub fn take(&mut self, attempt: &mut Attempt, square: Square, ruling: Ruling) -> Option<bool> {
        let reply = match ruling {
            Ruling::Wrong { .. } => return self.slip(attempt),
            Ruling::Right { reply } => Some(reply),
            Ruling::Solved => None,
        };
        [square].into_iter().chain(reply).try_for_each(|square| attempt.position.play(square)).ok()?;
        if !attempt.is_solved() || attempt.was_given_away {
            return None;
        }
        self.clean += u32::from(!attempt.has_slipped);
        if self.clean == SOLVED_A_STEP && !self.is_fixed {
            (self.length, self.clean) = (self.longest.min(self.length + 1), 0);
        }
        Some(true)
    }

    /// A puzzle that the player is shown a move of ends the run, and does not count as solved.
    pub fn give_away(&mut self, attempt: &mut Attempt) -> Option<bool> {
        attempt.was_given_away = true;
        self.slip(attempt)
    }

    fn slip(&mut self, attempt: &mut Attempt) -> Option<bool> {
        if std::mem::replace(&mut attempt.has_slipped, true) {
            return None;
        }
        if !self.is_fixed {
            (self.length, self.clean) = ((self.length - 1).max(1), 0);
        }
        Some(false)
    }
}

impl Attempt {
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn is_solved(&self) -> bool {
        self.position.outcome().is_some()
    }

    /// The player's moves that are left, counting the next.
    pub fn wins_in(&self) -> u16 {
        let played = self.position.moves().len() - self.puzzle.position.moves().len();
        self.puzzle.wins_in - (played / 2) as u16
    }

    /// The one right move, until it has been played.
    pub fn first_answer(&self) -> Option<Square> {
        (self.position == self.puzzle.position).then_some(self.puzzle.answer)
    }
}
