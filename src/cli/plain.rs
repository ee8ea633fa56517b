//! The game line by line, for pipes and screen readers. It sends the same commands as the screen.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use anyhow::Result;

use super::warn;
use crate::engine::{Mark, Outcome, Position, Square, clean, text};
use crate::play::{Command, Player, Refusal};
use crate::solver::{self, Budget, Computer};
use crate::store::Ledger;
use crate::wording;

/// The rest of a longer line is skipped, so that input without newlines cannot fill the memory.
const LONGEST_LINE: u64 = 1024;

pub struct Plain<'a, R, W> {
    pub ledger: &'a mut Ledger,
    pub think: Duration,
    pub computer: Computer,
    pub input: R,
    pub out: W,
    /// Whether to repeat the input, as a terminal would have, so that the output reads as a dialogue.
    pub echo: bool,
}

impl<R: BufRead, W: Write> Plain<'_, R, W> {
    pub fn run(mut self) -> Result<()> {
        self.ledger.count();
        self.ledger.catch_up().iter().for_each(|news| warn(news));
        self.welcome()?;
        while self.play_game()? {
            self.ledger.settle().iter().for_each(|news| warn(news));
            self.announce()?;
            if !self.wants_another()? {
                break;
            }
            self.ledger.apply(Command::NewGame)?;
        }
        Ok(())
    }

    fn is_solo(&self) -> bool {
        self.ledger.session().game().humans() == 1
    }

    fn welcome(&mut self) -> io::Result<()> {
        let game = self.ledger.session().game();
        writeln!(self.out, "Welcome to the {} Tic-Tac-Toe game:", game.board().name())?;
        if let Some(mark) = game.human_mark().filter(|_| self.is_solo()) {
            writeln!(
                self.out,
                "Get {} to win. You are {mark}. Type help for help.",
                wording::aim(game.board())
            )?;
        }
        Ok(())
    }

    /// Returns false if the player leaves before the end.
    fn play_game(&mut self) -> Result<bool> {
        while !self.ledger.session().game().is_over() {
            if let Some(level) = self.ledger.session().computer_to_move() {
                let (session, budget) = (self.ledger.session(), Budget::new(self.think));
                let Some(square) =
                    self.computer.choose(level, &session.game().position, &budget, session.seed())
                else {
                    return Ok(false);
                };
                writeln!(self.out, "I chose square {}.", session.board().label(square))?;
                self.ledger.apply(Command::Reply(square))?;
            } else {
                self.ledger.catch_up().iter().for_each(|news| warn(news));
                self.show_board()?;
                if !self.take_turn()? {
                    return Ok(false);
                }
            }
        }
        self.show_board()?;
        Ok(true)
    }

    /// Asks until something changes. Returns false if the player leaves.
    fn take_turn(&mut self) -> Result<bool> {
        let game = self.ledger.session().game();
        let board = game.board().clone();
        let prompt = match game.mover() {
            Some(player) if !self.is_solo() => format!("{player}:  "),
            _ => "Your move? ".to_owned(),
        };
        while let Some(line) = self.ask(&prompt)? {
            let answer = match line.to_lowercase().as_str() {
                "quit" => break,
                "help" | "?" => Err(self.help()),
                "hint" => Err(self.hint()?),
                "undo" => self.ledger.apply(Command::Undo).map_err(wording::sentence),
                _ => match board.read_square(&line).map(|square| self.ledger.apply(Command::Place(square))) {
                    Ok(Ok(())) => Ok(()),
                    _ if board.has_digits() && self.is_solo() => {
                        Err("Please enter one of the digits shown on the board.".to_owned())
                    }
                    Ok(Err(refusal)) => Err(wording::sentence(refusal)),
                    Err(unreadable) => Err(wording::sentence(unreadable)),
                },
            };
            match answer {
                Ok(()) => return Ok(true),
                Err(message) => writeln!(self.out, "{message}")?,
            }
        }
        Ok(false)
    }

    fn help(&self) -> String {
        let board = self.ledger.session().game().board();
        let square =
            if board.has_digits() { "a digit from the board" } else { "a row and a column, such as 2,3" };
        format!("Get {} to win. Type {square}, or hint, undo or quit.", wording::aim(board))
    }

    fn hint(&mut self) -> Result<String, Refusal> {
        self.ledger.apply(Command::Assist)?;
        let position = &self.ledger.session().game().position;
        let hint = solver::hint(position, &Budget::new(self.think));
        Ok(hint.map(|hint| wording::hint(position.board(), hint)).unwrap_or_default())
    }

    fn show_board(&mut self) -> io::Result<()> {
        let game = self.ledger.session().game();
        write!(self.out, "{}", draw(&game.position, |_| None))?;
        for mark in [game.board().opener(), game.board().opener().other()] {
            if let Some(numbers) =
                wording::numbers_taken(&game.position, mark).filter(|numbers| !numbers.is_empty())
            {
                writeln!(self.out, "{} ({mark}): {numbers}", game.players[mark])?;
            }
        }
        writeln!(self.out)
    }

    fn announce(&mut self) -> io::Result<()> {
        let game = self.ledger.session().game();
        if let Some(sum) = wording::winning_sum(&game.position) {
            writeln!(self.out, "{sum}")?;
        }
        let winner = game.outcome().and_then(Outcome::winner).map(|mark| &game.players[mark]);
        let result = match (winner, self.is_solo()) {
            (Some(Player::Human(_)), true) => "Congratulations. You won.".to_owned(),
            (Some(Player::Computer(_)), true) => "I won. Let's play again soon.".to_owned(),
            (None, true) => "The game ended with no winner.".to_owned(),
            (Some(winner), false) => format!("{} WINS!", winner.to_string().to_uppercase()),
            (None, false) => "GAME TIED".to_owned(),
        };
        let [first, second] = self.ledger.session().rivals();
        let tally = self.ledger.session().series().tallies[0];
        writeln!(
            self.out,
            "{result}\nScore: {first} {}, {second} {}, ties {}",
            tally.wins, tally.losses, tally.ties
        )
    }

    fn wants_another(&mut self) -> io::Result<bool> {
        while let Some(answer) = self.ask("Play again? ")? {
            match answer.to_lowercase().as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" | "q" | "quit" => break,
                _ => writeln!(self.out, "Please answer y or n.")?,
            }
        }
        Ok(false)
    }

    /// `None` at the end of the input.
    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        write!(self.out, "{prompt}")?;
        self.out.flush()?;
        let mut bytes = Vec::new();
        let length = self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        let mut line = clean(&String::from_utf8_lossy(&bytes));
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            self.input.skip_until(b'\n')?;
            line.push_str("...");
        }
        if self.echo || length == 0 {
            writeln!(self.out, "{line}")?;
        }
        Ok((length > 0).then_some(line))
    }
}

/// A position as text. `note` may give a character to show on a free square.
pub fn draw(position: &Position, note: impl Fn(Square) -> Option<char>) -> String {
    let board = position.board();
    let content = |square| position.mark_at(square).map(Mark::letter).or_else(|| note(square));
    if !board.has_digits() {
        return text::draw(board.shape(), |square| content(square).unwrap_or(' '));
    }
    let cell = |square| match content(square) {
        _ if !board.shape().has(square) => "#".to_owned(),
        Some(symbol) => symbol.to_string(),
        None => board.label(square),
    };
    let row = |row| format!(" {}\n", [0, 1, 2].map(|col| cell(Square::new(row, col))).join(" | "));
    [0, 1, 2].map(row).join("-----------\n")
}
