//! Short ways to play through a session, with or without a store behind it.

use std::path::Path;

use tempfile::{TempDir, tempdir};
use tictactoe::play::{Command, Game, Names, Plan, Scores, System, Tournament, TournamentChange, View};
use tictactoe::store::{Database, RecordFile, Scope, Session, Store};

use crate::support::board;

pub trait Playing {
    fn view(&self) -> &View;

    /// Carries out a command that must be accepted.
    fn run(&mut self, command: Command) -> &mut Self;

    /// Makes moves for whoever is to move.
    fn play(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            let square = self.view().board().read_square(text).unwrap();
            let is_reply = self.view().computer_to_move().is_some();
            self.run(if is_reply { Command::ComputerMove(square) } else { Command::Place(square) });
        }
        self
    }

    /// Puts the first game of the tournament that is free to play on the board.
    fn next_fixture(&mut self) -> &mut Self {
        let id = self.view().free_fixtures().next().unwrap().id;
        self.run(Command::PlayFixture { id, is_forced: false })
    }

    fn organise(&mut self, change: TournamentChange) -> &mut Self {
        self.run(Command::Organise(change))
    }

    fn tournament(&self) -> &Tournament {
        self.view().tournament.as_ref().unwrap()
    }

    /// The opener and the other, as `Ada v Ben`.
    fn players(&self) -> String {
        format!("{} v {}", self.view().game.opener(), self.view().game.replier())
    }

    fn plies(&self) -> usize {
        self.view().game.position.moves().len()
    }
}

impl Playing for Session {
    fn view(&self) -> &View {
        self.view()
    }

    fn run(&mut self, command: Command) -> &mut Session {
        self.apply(command).unwrap();
        assert_eq!(self.take_warnings(), [""; 0]);
        self
    }
}

/// A session that saves nothing.
pub fn new_session(board_name: &str) -> Session {
    let mut session = Session::open(&Store::at(""), Scope::Nothing, 1);
    session.run(Command::Open(board(board_name)));
    session
}

/// As a launch of the screen would have it.
pub fn launch(store: &Store) -> Session {
    let mut session = Session::open(store, Scope::Everything, 1);
    assert_eq!(session.take_warnings(), [""; 0]);
    session
}

pub fn scores(session: &Session) -> Scores {
    session.read(Database::scores).unwrap()
}

pub fn names(text: &str) -> Names {
    text.parse().unwrap()
}

/// Two games a pairing, among entrants with spaces between them.
pub fn plan(entrants: &str, rounds: Option<usize>) -> Plan {
    Plan::new(
        entrants.split(' ').map(|name| name.parse().unwrap()).collect(),
        2,
        rounds.map(|rounds| System::Swiss { rounds }),
    )
    .unwrap()
}

/// The store of a program that is run with this as its data folder.
pub fn store_in(data: &Path) -> Store {
    Store::at(data.join("tictactoe"))
}

/// Every game, in the order in which they were begun.
pub fn stored_games(store: &Store) -> Vec<Game> {
    let games = RecordFile::new(store).snapshot().unwrap().games(0..usize::MAX).unwrap();
    games.into_iter().flatten().rev().collect()
}

/// A copy of a sample of saved data, since opening one can change it.
pub fn sample(name: &str) -> TempDir {
    let (copy, sample) =
        (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name));
    for folder in ["tictactoe", "tictactoe/boards"] {
        std::fs::create_dir(copy.path().join(folder)).unwrap();
        for file in
            std::fs::read_dir(sample.join(folder)).unwrap().flatten().filter(|entry| entry.path().is_file())
        {
            std::fs::copy(file.path(), copy.path().join(folder).join(file.file_name())).unwrap();
        }
    }
    copy
}
