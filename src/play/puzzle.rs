//! A run of puzzles, which get longer as the player succeeds. The screen and plain mode both send it
//! [`PuzzleCommand`]s, and show its [`Attempt`].

use std::sync::Arc;

use super::PuzzleTally;
use crate::engine::{Board, MoveError, Position, Square};
use crate::solver::{self, Budget, Flaw, Lines, NoPuzzle, Puzzle, Reason, Ruling};

/// The length of the first puzzles, in the player's own moves.
const FIRST_LENGTH: u16 = 2;
/// Longer ones take too long to find.
const LONGEST: u16 = 6;
/// How many must be solved with no wrong move and no hint before they get longer.
const SOLVED_PER_LENGTH: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleCommand {
    /// Starts another puzzle, whether or not this one is solved.
    Next,
    Place(Square),
    /// The first hint in a position says what kind of move to look for, and the second gives the move.
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PuzzleError {
    #[error(transparent)]
    NoPuzzle(#[from] NoPuzzle),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("that could not be worked out in time; try again")]
    OutOfTime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleRun {
    board: Arc<Board>,
    length: u16,
    /// Whether the player chose the length, which then stays as it is.
    is_fixed: bool,
    /// How many have been solved with no wrong move and no hint since the length changed.
    clean: u32,
    seed: u64,
    /// The puzzles that have been set, which are not set again while the board has another.
    seen: Vec<Arc<Puzzle>>,
    /// The lengths at which no puzzle is left.
    exhausted: Vec<u16>,
    attempt: Option<Attempt>,
}

/// One puzzle, as far as the player has got with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub puzzle: Arc<Puzzle>,
    pub position: Position,
    /// The answer to the last command, unless that was a right move.
    pub feedback: Option<Feedback>,
    /// Whether the first hint has been given in this position.
    is_nudged: bool,
    had_hint: bool,
    /// Whether a wrong move or the second hint has ended the player's streak.
    has_failed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feedback {
    /// A wrong move and the defender's answer to it. Neither is played in the attempt's position.
    Wrong {
        square: Square,
        reply: Option<Square>,
        flaw: Flaw,
    },
    /// What the right move does, without its square.
    Nudge(Reason),
    Answer(Square, Reason),
}

impl PuzzleRun {
    /// Without a `length`, it goes on from where the player's streak had got to. It has no puzzle until
    /// the first [`PuzzleCommand::Next`].
    pub fn new(board: Arc<Board>, length: Option<u16>, tally: PuzzleTally, seed: u64) -> PuzzleRun {
        let earned = (u32::from(FIRST_LENGTH) + tally.run / SOLVED_PER_LENGTH).min(LONGEST.into()) as u16;
        // A later run on the same seed, such as a second visit to the screen, does not repeat this one.
        let seed = if length.is_some() { seed } else { seed.wrapping_add(tally.solved.into()) };
        PuzzleRun {
            board,
            length: length.unwrap_or(earned),
            is_fixed: length.is_some(),
            clean: 0,
            seed,
            seen: Vec::new(),
            exhausted: Vec::new(),
            attempt: None,
        }
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    pub fn attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref()
    }

    /// Returns what there is for the tally: true for a puzzle solved with no hint, and false for the end of
    /// a streak.
    pub fn apply(&mut self, command: PuzzleCommand, budget: &Budget) -> Result<Option<bool>, PuzzleError> {
        let Some(attempt) = self.attempt.as_mut().filter(|_| command != PuzzleCommand::Next) else {
            self.next_puzzle(budget)?;
            return Ok(None);
        };
        let had_failed = attempt.has_failed;
        match command {
            PuzzleCommand::Place(square) => attempt.place(square, budget)?,
            _ => attempt.hint(budget)?,
        }
        let (result, is_clean) = match attempt {
            _ if attempt.has_failed && !had_failed => (false, false),
            _ if attempt.is_solved() && !attempt.had_hint => (true, !attempt.has_failed),
            _ => return Ok(None),
        };
        self.clean += u32::from(is_clean);
        if !self.is_fixed && !result {
            (self.length, self.clean) = ((self.length - 1).max(1), 0);
        } else if !self.is_fixed && self.clean == SOLVED_PER_LENGTH {
            (self.length, self.clean) = ((self.length + 1).min(LONGEST), 0);
        }
        Ok(Some(result))
    }

    /// Takes a wrong move and its answer off the board.
    pub fn dismiss_feedback(&mut self) {
        if let Some(attempt) = &mut self.attempt {
            attempt.feedback = None;
        }
    }

    /// Starts the next puzzle, and returns it.
    pub fn next_puzzle(&mut self, budget: &Budget) -> Result<Arc<Puzzle>, NoPuzzle> {
        let mut found = self.compose(budget);
        if found.is_err() && !budget.is_spent() && !self.seen.is_empty() {
            // The board has no other puzzle, so they all come round again.
            self.seen.clear();
            self.exhausted.clear();
            found = self.compose(budget);
        }
        self.seed = fastrand::Rng::with_seed(self.seed).u64(..);
        let puzzle = Arc::new(found?);
        self.length = puzzle.wins_in;
        self.seen.push(Arc::clone(&puzzle));
        self.attempt = Some(Attempt {
            puzzle: Arc::clone(&puzzle),
            position: puzzle.position.clone(),
            feedback: None,
            is_nudged: false,
            had_hint: false,
            has_failed: false,
        });
        Ok(puzzle)
    }

    /// A puzzle that has not been seen. Unless the length is fixed, a shorter one will do, or else a longer.
    fn compose(&mut self, budget: &Budget) -> Result<Puzzle, NoPuzzle> {
        let mut lengths = vec![self.length];
        if !self.is_fixed {
            lengths.extend((1..self.length).rev().chain(self.length + 1..=LONGEST));
        }
        lengths.retain(|length| !self.exhausted.contains(length));
        let mut first_failure = None;
        for length in lengths {
            let seen = self.seen.iter().map(|puzzle| &puzzle.position);
            match Puzzle::compose_unlike(seen, &self.board, length, self.seed, budget) {
                Ok(puzzle) => return Ok(puzzle),
                Err(failure) if budget.is_spent() => return Err(failure),
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
            self.exhausted.push(length);
        }
        Err(first_failure.unwrap_or(NoPuzzle::NotFound(self.length)))
    }
}

impl Attempt {
    pub fn is_solved(&self) -> bool {
        self.position.outcome().is_some()
    }

    /// Whether a right move has been played.
    pub fn is_under_way(&self) -> bool {
        self.position != self.puzzle.position
    }

    pub fn is_refuted(&self) -> bool {
        matches!(self.feedback, Some(Feedback::Wrong { .. }))
    }

    /// The player's moves that are left, counting the next.
    pub fn wins_in(&self) -> u16 {
        let played = self.position.moves().len() - self.puzzle.position.moves().len();
        self.puzzle.wins_in - (played / 2) as u16
    }

    /// The position to draw, which includes a wrong move and its answer, and the lines to mark on it.
    pub fn shown(&self) -> (Position, Lines) {
        let (mut position, mut lines) = (self.position.clone(), Lines::default());
        match self.feedback {
            Some(Feedback::Wrong { square, reply, .. }) => {
                position = position.after(square).unwrap_or(position);
                if let Some(reply) = reply {
                    lines = solver::explain(&position, reply).1;
                    position = position.after(reply).unwrap_or(position);
                }
            }
            Some(Feedback::Answer(square, _)) => lines = solver::explain(&position, square).1,
            Some(Feedback::Nudge(_)) | None => {}
        }
        (position, lines)
    }

    fn place(&mut self, square: Square, budget: &Budget) -> Result<(), PuzzleError> {
        self.position.check(square)?;
        match solver::judge(&self.position, self.wins_in(), square, budget).ok_or(PuzzleError::OutOfTime)? {
            Ruling::Wrong { reply, flaw } => {
                (self.feedback, self.has_failed) = (Some(Feedback::Wrong { square, reply, flaw }), true);
                return Ok(());
            }
            Ruling::Right { reply } => self.position = self.position.after(square)?.after(reply)?,
            Ruling::Solved => self.position.play(square)?,
        }
        (self.feedback, self.is_nudged) = (None, false);
        Ok(())
    }

    fn hint(&mut self, budget: &Budget) -> Result<(), PuzzleError> {
        let square = match self.is_under_way() {
            _ if self.is_solved() => return Err(MoveError::GameOver.into()),
            true => {
                solver::winning_move(&self.position, self.wins_in(), budget).ok_or(PuzzleError::OutOfTime)?
            }
            false => self.puzzle.answer,
        };
        let (reason, _) = solver::explain(&self.position, square);
        self.feedback =
            Some(if self.is_nudged { Feedback::Answer(square, reason) } else { Feedback::Nudge(reason) });
        self.has_failed |= self.is_nudged;
        (self.is_nudged, self.had_hint) = (true, true);
        Ok(())
    }
}
