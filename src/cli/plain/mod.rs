//! The game line by line, for pipes and screen readers. It sends the same commands as the screen.

mod console;
mod puzzles;
mod tournament;

use std::io;
use std::time::Duration;

use anyhow::Result;

pub use console::draw;

use super::warn;
use crate::engine::{Mark, Outcome, Position, Square};
use crate::play::{Command, Player, Refusal};
use crate::solver::{self, Budget, Computer, Level};
use crate::store::Session;
use crate::wording;
use console::{Console, TypedLine};

/// A review here shows nothing until it ends, so it gets only this share of the time that it has on the screen.
const REVIEW_SHARE: f64 = 0.4;

pub struct Plain<'a> {
    session: &'a mut Session,
    think: Duration,
    computer: Computer,
    console: Console,
    /// The position of the puzzle that is on show in place of the game, if there is one.
    puzzle: Option<Position>,
}

/// How a turn, or a game's worth of them, came to an end.
enum TurnEnd {
    Taken,
    /// Another game is on the board.
    Displaced,
    Quit,
}

impl Plain<'_> {
    pub fn new(session: &mut Session, think: Duration) -> Plain<'_> {
        Plain { session, think, computer: Computer::default(), console: Console::new(), puzzle: None }
    }

    pub fn run(&mut self) -> Result<()> {
        self.print_warnings();
        self.welcome()?;
        loop {
            match self.play_game()? {
                TurnEnd::Quit => return Ok(()),
                TurnEnd::Displaced => {}
                TurnEnd::Taken => {
                    self.announce()?;
                    if !self.agrees("Play again? ")? {
                        return Ok(());
                    }
                    self.session.apply(Command::NewGame)?;
                }
            }
        }
    }

    /// Asks until the reply is not one of the words that every prompt takes. `None` at the end of the input.
    fn ask(&mut self, prompt: &str) -> io::Result<Option<TypedLine>> {
        while let Some(reply) = self.console.ask(prompt)? {
            let answer = match reply.word.as_str() {
                "review" => self.review().unwrap_or_else(wording::sentence),
                "marks" => wording::marks(self.puzzle.as_ref().unwrap_or(&self.session.view().game.position)),
                _ => return Ok(Some(reply)),
            };
            self.console.say(answer)?;
        }
        Ok(None)
    }

    /// The end of the input is a no.
    fn agrees(&mut self, question: &str) -> io::Result<bool> {
        while let Some(reply) = self.ask(question)? {
            match reply.word.as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" | "q" | "quit" => break,
                _ => self.console.say("Please answer y or n.")?,
            }
        }
        Ok(false)
    }

    fn print_warnings(&mut self) {
        self.session.take_warnings().iter().for_each(|warning| warn(warning));
    }

    fn is_in_tournament(&self) -> bool {
        self.session.view().tournament_in_play().is_some()
    }

    /// Whether the game speaks to one person, as their opponent.
    fn is_solo(&self) -> bool {
        self.session.view().game.humans() == 1 && !self.is_in_tournament()
    }

    fn welcome(&mut self) -> io::Result<()> {
        let game = &self.session.view().game;
        self.console.say(format!("Welcome to the {} Tic-Tac-Toe game:", game.board().name()))?;
        if let Some(mark) = game.human_mark().filter(|_| self.is_solo()) {
            let aim = wording::aim(game.board());
            self.console.say(format!("Get {aim} to win. You are {mark}. Type help for help."))?;
        }
        Ok(())
    }

    fn play_game(&mut self) -> Result<TurnEnd> {
        let id = self.session.view().game.id;
        while let Some(player) = self.session.view().turn() {
            let turn = match player.level() {
                Some(level) => self.computers_turn(level)?,
                None => self.persons_turn()?,
            };
            self.print_warnings();
            match turn {
                TurnEnd::Taken if self.session.view().game.id == id => {}
                TurnEnd::Quit => return Ok(TurnEnd::Quit),
                _ => return Ok(TurnEnd::Displaced),
            }
        }
        let game = &self.session.view().game;
        if game.id != id || !game.is_over() {
            return Ok(TurnEnd::Displaced);
        }
        self.show_board()?;
        Ok(TurnEnd::Taken)
    }

    fn computers_turn(&mut self, level: Level) -> Result<TurnEnd> {
        let (view, budget) = (self.session.view(), Budget::new(self.think));
        let Some(square) = self.computer.choose(level, &view.game.position, &budget, view.seed) else {
            return Ok(TurnEnd::Quit);
        };
        let who = if self.is_solo() { "I".to_owned() } else { Player::Computer(level).to_string() };
        let choice = format!("{who} chose square {}.", view.board().label(square));
        let applied = self.session.apply(Command::ComputerMove(square));
        self.console.say(applied.map_or_else(wording::sentence, |()| choice))?;
        Ok(TurnEnd::Taken)
    }

    /// Asks until the game changes.
    fn persons_turn(&mut self) -> Result<TurnEnd> {
        self.show_board()?;
        let before = self.session.view().game.clone();
        let prompt = match before.mover() {
            Some(player) if !self.is_solo() => format!("{player}:  "),
            _ => "Your move? ".to_owned(),
        };
        while let Some(reply) = self.ask(&prompt)?.filter(|reply| reply.word != "quit") {
            match self.obey(&reply) {
                Ok(answer) => answer.into_iter().try_for_each(|answer| self.console.say(answer))?,
                Err(refusal) => self.console.say(wording::sentence(refusal))?,
            }
            let (view, game) = (self.session.view(), &self.session.view().game);
            if game.id != before.id || game.position != before.position || view.turn().is_none() {
                return Ok(TurnEnd::Taken);
            }
        }
        Ok(TurnEnd::Quit)
    }

    /// Carries a line out, and returns whatever there is to say about it.
    fn obey(&mut self, reply: &TypedLine) -> Result<Option<String>, Refusal> {
        if let Some(answer) = self.organise(reply) {
            return Ok(Some(answer));
        }
        match reply.word.as_str() {
            "help" | "?" => return Ok(Some(self.help())),
            "hint" => return self.hint(),
            "board" => return Ok(Some(self.picture())),
            "moves" => {
                let moves = self.session.view().game.position.moves();
                return Ok(Some(if moves.is_empty() {
                    "No moves yet.".to_owned()
                } else {
                    Square::list(moves)
                }));
            }
            "score" => {
                self.session.refresh();
                return Ok(Some(self.score()));
            }
            "new" => {
                self.session.view().allows_set_up()?;
                self.session.apply(Command::NewGame)?;
            }
            "undo" if self.is_in_tournament() => {
                self.session.view().game.check_undo()?;
                if self.agrees("Do both agree to take it back? ").unwrap_or(false) {
                    self.session.apply(Command::TakeBack)?;
                }
            }
            "undo" => self.session.apply(Command::Undo)?,
            "resign" => self.session.apply(Command::Resign(self.resigner(&reply.rest)?))?,
            _ => return Ok(self.place(&reply.line).err()),
        }
        Ok(None)
    }

    fn place(&mut self, text: &str) -> Result<(), String> {
        let board = self.session.view().board().clone();
        match board.read_square(text).map(|square| self.session.apply(Command::Place(square))) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(Refusal::MovedOn)) => Err(wording::sentence(Refusal::MovedOn)),
            _ if board.has_digits() && self.is_solo() => {
                Err("Please enter one of the digits shown on the board.".to_owned())
            }
            Ok(Err(refusal)) => Err(wording::sentence(refusal)),
            Err(unreadable) => Err(wording::sentence(unreadable)),
        }
    }

    /// The player with this name, or without one the player to move.
    fn resigner(&self, name: &str) -> Result<Mark, Refusal> {
        let (game, tournament) = (&self.session.view().game, self.session.view().tournament_in_play());
        if name.is_empty() {
            return Ok(game.position.to_move());
        }
        let entrant =
            tournament.and_then(|open| Some(open.player(tournament::entrant_called(open, name).ok()?)));
        let key = entrant.cloned().or_else(|| name.parse().ok()).map(|player| player.key());
        Mark::BOTH.into_iter().find(|&mark| Some(game.players[mark].key()) == key).ok_or(Refusal::NotPlaying)
    }

    fn help(&self) -> String {
        let view = self.session.view();
        let square = if view.board().has_digits() {
            "a digit from the board"
        } else {
            "a row and a column, such as 2,3"
        };
        let words = if self.is_in_tournament() { tournament::WORDS } else { "hint, score, new" };
        format!(
            "Get {} to win. Type {square}, or board, marks, moves, {words}, review, undo, resign or quit.",
            wording::aim(view.board())
        )
    }

    fn hint(&mut self) -> Result<Option<String>, Refusal> {
        self.session.apply(Command::MarkAssisted)?;
        let position = &self.session.view().game.position;
        Ok(solver::hint(position, &Budget::new(self.think))
            .map(|hint| wording::hint(position.board(), &hint)))
    }

    fn review(&mut self) -> Result<String, Refusal> {
        let game = self.session.game_to_review()?;
        if !game.is_over() {
            self.session.apply(Command::MarkAssisted)?;
        }
        let review =
            solver::review(&game.position, &Budget::new(Budget::COACH_TIME).share(REVIEW_SHARE), &mut |_| {});
        Ok(wording::review(&game.position, game.resigned, &review))
    }

    fn show_board(&mut self) -> io::Result<()> {
        self.console.say(self.picture())
    }

    fn picture(&self) -> String {
        let game = &self.session.view().game;
        let mut text = draw(&game.position, |_| None);
        for mark in game.board().marks() {
            if let Some(numbers) = wording::numbers_taken(&game.position, mark) {
                text += &format!("{} ({mark}): {numbers}\n", game.players[mark]);
            }
        }
        text
    }

    fn announce(&mut self) -> io::Result<()> {
        let game = &self.session.view().game;
        if let Some(sum) = wording::winning_sum(&game.position) {
            self.console.say(sum)?;
        }
        let winner = game.outcome().and_then(Outcome::winner).map(|mark| &game.players[mark]);
        self.console.say(match (winner, self.is_solo()) {
            (Some(Player::Human(_)), true) => "Congratulations. You won.".to_owned(),
            (Some(Player::Computer(_)), true) => "I won. Let's play again soon.".to_owned(),
            (None, true) => "The game ended with no winner.".to_owned(),
            (Some(winner), false) => format!("{} WINS!", winner.to_string().to_uppercase()),
            (None, false) => "GAME TIED".to_owned(),
        })?;
        if !self.is_in_tournament() {
            self.console.say(self.score())?;
        }
        Ok(())
    }

    fn score(&self) -> String {
        let view = self.session.view();
        let ([first, second], tally) = (view.rivals(), view.running_score.tally(0));
        format!("Score: {first} {}, {second} {}, ties {}", tally.wins, tally.losses, tally.ties)
    }
}
