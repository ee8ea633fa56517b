//! What is kept of finished games. Every score is derived from these entries.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::Arc;

use jiff::Timestamp;

use super::{Fixture, Game, Player, Points};
use crate::engine::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};

/// Tells entries, and tournaments, apart, whichever copy of the program made them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    pub fn random() -> Id {
        // Keyed by the operating system, so `--seed` cannot make two ids alike.
        Id(RandomState::new().hash_one(()))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Id, ParseIntError> {
        u64::from_str_radix(text, 16).map(Id)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Game(Record),
    /// The running scores start again from here.
    FreshStart {
        id: Id,
        time: Timestamp,
    },
}

impl Entry {
    pub fn id(&self) -> Id {
        match self {
            Entry::Game(record) => record.id,
            Entry::FreshStart { id, .. } => *id,
        }
    }
}

/// A finished game. It holds no [`Position`], so that a long history stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: Id,
    pub time: Timestamp,
    pub board: Arc<Board>,
    pub players: ByMark<Player>,
    pub moves: Box<[Square]>,
    pub outcome: Outcome,
    pub resigned: Option<Mark>,
    pub assisted: bool,
    pub fixture: Option<Fixture>,
}

impl Record {
    /// `None` unless the game is over.
    pub fn new(id: Id, time: Timestamp, game: &Game, fixture: Option<Fixture>) -> Option<Record> {
        Some(Record {
            id,
            time,
            outcome: game.outcome()?,
            board: game.board().clone(),
            players: game.players.clone(),
            moves: game.position.moves().into(),
            resigned: game.resigned,
            assisted: game.assisted,
            fixture,
        })
    }

    pub fn replay(&self) -> Result<Game, MoveError> {
        let position = Position::replay(self.board.clone(), &self.moves)?;
        Ok(Game { position, players: self.players.clone(), resigned: self.resigned, assisted: self.assisted })
    }

    /// Each player, with what the game earned them.
    pub fn earnings(&self) -> [(&Player, Points); 2] {
        Mark::BOTH.map(|mark| (&self.players[mark], Points::earned(self.outcome, mark)))
    }
}
