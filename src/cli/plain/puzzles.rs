//! Puzzles, line by line.

use anyhow::Result;

use super::{Plain, draw};
use crate::engine::Square;
use crate::play::{Attempt, Command, Feedback, PuzzleCommand, PuzzleError, PuzzleRun};
use crate::solver::Budget;
use crate::wording;

impl Plain<'_> {
    pub fn run_puzzles(&mut self, mut run: PuzzleRun) -> Result<()> {
        let mut next = Some(PuzzleCommand::Next);
        while let Some(command) = next {
            let result = run.apply(command, &Budget::new(Budget::COACH_TIME));
            if let Ok(Some(solved)) = result {
                self.session.apply(Command::TryPuzzle { solved })?;
                self.print_warnings();
            }
            match (result, run.attempt()) {
                (Err(PuzzleError::NoPuzzle(error)), _) => return Err(error.into()),
                (Err(error), _) => self.console.say(wording::sentence(error))?,
                (Ok(_), Some(attempt)) => self.console.say(self.puzzle_state(attempt))?,
                (Ok(_), None) => {}
            }
            next = run.attempt().map_or(Ok(None), |attempt| self.ask_about_puzzle(attempt))?;
        }
        Ok(())
    }

    fn puzzle_state(&self, attempt: &Attempt) -> String {
        let (picture, text) = (draw(&attempt.shown().0, |_| None), wording::puzzle_state(attempt));
        match attempt.feedback {
            Some(Feedback::Wrong { .. }) => format!("{picture}\n{text} Try again, from before that move."),
            Some(_) => text,
            None if attempt.is_solved() => format!("{picture}\n{text} {}", self.puzzle_tally()),
            None => format!("{picture}\n{text}"),
        }
    }

    fn puzzle_tally(&self) -> String {
        wording::puzzle_tally(self.session.view().puzzles)
    }

    /// Asks until there is a command for the run. `None` means that the player has stopped.
    fn ask_about_puzzle(&mut self, attempt: &Attempt) -> Result<Option<PuzzleCommand>> {
        self.puzzle = Some(attempt.position.clone());
        if attempt.is_solved() {
            return Ok(self.agrees("Another? ")?.then_some(PuzzleCommand::Next));
        }
        let position = &attempt.position;
        while let Some(reply) = self.ask("Your move? ")? {
            let answer = match reply.word.as_str() {
                "quit" => break,
                "new" => return Ok(Some(PuzzleCommand::Next)),
                "hint" => return Ok(Some(PuzzleCommand::Hint)),
                "board" => format!("{}\n{}", draw(position, |_| None), wording::puzzle_task(attempt)),
                "moves" => Square::list(position.moves()),
                "score" => self.puzzle_tally(),
                "help" | "?" => "Type a square, or hint, board, marks, moves, score, new or quit.".to_owned(),
                _ => match position.board().read_square(&reply.line) {
                    Ok(square) => return Ok(Some(PuzzleCommand::Place(square))),
                    Err(unreadable) => wording::sentence(unreadable),
                },
            };
            self.console.say(answer)?;
        }
        Ok(None)
    }
}
