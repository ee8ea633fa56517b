//! Puzzles, line by line.

use std::time::Duration;

use anyhow::Result;

use super::{Plain, draw};
use crate::engine::Square;
use crate::play::{Attempt, Command, PuzzleRun};
use crate::solver::{self, Budget, Ruling};
use crate::wording;

const PATIENCE: Duration = Duration::from_secs(10);

/// How a puzzle was left.
enum Ending {
    Solved,
    Skipped,
    Quit,
}

impl Plain<'_> {
    pub fn run_puzzles(&mut self, mut run: PuzzleRun) -> Result<()> {
        loop {
            let mut attempt = run.begin(run.compose(&Budget::new(PATIENCE))?);
            match self.try_puzzle(&mut run, &mut attempt)? {
                Ending::Quit => return Ok(()),
                Ending::Skipped => {}
                Ending::Solved => {
                    self.console.say(draw(attempt.position(), |_| None))?;
                    self.console
                        .say(format!("Solved! {}", wording::puzzle_tally(self.session.view().puzzles())))?;
                    if !self.console.agrees("Another? ")? {
                        return Ok(());
                    }
                }
            }
            run.pass_on();
        }
    }

    fn try_puzzle(&mut self, run: &mut PuzzleRun, attempt: &mut Attempt) -> Result<Ending> {
        let mut shown = None;
        while !attempt.is_solved() {
            let (position, board) = (attempt.position().clone(), run.board().clone());
            if shown.replace(attempt.wins_in()) != Some(attempt.wins_in()) {
                self.console.say(format!(
                    "{}\n{}",
                    draw(&position, |_| None),
                    wording::puzzle_state(attempt)
                ))?;
            }
            let Some(reply) = self.console.ask("Your move? ")? else { return Ok(Ending::Quit) };
            let mut result = None;
            match reply.word.as_str() {
                "quit" => return Ok(Ending::Quit),
                "new" => return Ok(Ending::Skipped),
                "board" => shown = None,
                "moves" => self.console.say(Square::list(position.moves()))?,
                "score" => self.console.say(wording::puzzle_tally(self.session.view().puzzles()))?,
                "help" | "?" => {
                    self.console.say("Type a square, or hint, board, moves, score, new or quit.")?
                }
                "hint" => {
                    let later = || solver::hint(&position, &Budget::new(self.think)).map(|hint| hint.square);
                    if let Some(square) = attempt.first_answer().or_else(later) {
                        self.console.say(wording::puzzle_hint(
                            &board,
                            square,
                            solver::explain(&position, square).0,
                        ))?;
                        result = run.give_away(attempt);
                    }
                }
                _ => match board.read_square(&reply.line).map(|square| (square, position.check(square))) {
                    Ok((square, Ok(()))) => result = self.try_move(run, attempt, square)?,
                    Ok((_, Err(illegal))) => self.console.say(wording::sentence(illegal))?,
                    Err(unreadable) => self.console.say(wording::sentence(unreadable))?,
                },
            }
            if let Some(solved) = result {
                self.session.apply(Command::TryPuzzle { solved })?;
                self.pass_news_on();
            }
        }
        Ok(Ending::Solved)
    }

    /// Returns what there is for the tally.
    fn try_move(
        &mut self,
        run: &mut PuzzleRun,
        attempt: &mut Attempt,
        square: Square,
    ) -> Result<Option<bool>> {
        let Some(ruling) =
            solver::judge(attempt.position(), attempt.wins_in(), square, &Budget::new(PATIENCE))
        else {
            self.console.say("That could not be worked out in time. Try another move.")?;
            return Ok(None);
        };
        if let Ruling::Wrong { reply, flaw } = ruling {
            let mut refuted = attempt.position().clone();
            [square].into_iter().chain(reply).try_for_each(|square| refuted.play(square))?;
            let why = wording::flaw(run.board(), square, reply, flaw);
            self.console
                .say(format!("{}\n{why} Try again, from before that move.", draw(&refuted, |_| None)))?;
        }
        Ok(run.take(attempt, square, ruling))
    }
}
