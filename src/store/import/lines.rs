//! The two files of version 1, which hold one JSON object on each line.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::Deserialize;

use crate::engine::{ByMark, Mark, Name, Numbering};
use crate::play::Opponent;
use crate::solver::Level;
use crate::store::database::Untouchable;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Game {
        id: String,
        time: Timestamp,
        board: OldBoard,
        #[serde(flatten)]
        game: OldGame,
    },
    FreshStart {
        id: String,
    },
    Names([OldName; 2]),
    Table {
        board: OldBoard,
        setup: OldSetup,
        casual: OldGame,
        tournament: Option<Box<OldGame>>,
        practice: Option<Box<OldGame>>,
    },
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
pub struct OldBoard {
    pub name: OldName,
    pub k: u8,
    pub opens: Mark,
    pub numbering: Numbering,
    pub rows: Vec<String>,
}

/// Version 1 measured some scripts as narrower, so a name may now need cutting.
#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
#[serde(from = "String")]
pub struct OldName(pub Name);

impl From<String> for OldName {
    fn from(text: String) -> OldName {
        OldName(Name::shortened(&text))
    }
}

#[derive(Deserialize)]
pub struct OldSetup {
    pub opponent: Opponent,
    pub level: Level,
    pub computer_opens: bool,
    pub player_two_opens: bool,
}

#[derive(Deserialize)]
pub struct OldGame {
    pub players: ByMark<OldPlayer>,
    pub moves: String,
    pub assisted: bool,
    pub resigned: Option<Mark>,
    pub fixture: Option<OldFixture>,
}

#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum OldPlayer {
    Human(OldName),
    Computer(Level),
}

#[derive(Deserialize)]
pub struct OldFixture {
    pub tournament: OldTournament,
    /// From 1.
    pub number: usize,
}

#[derive(Deserialize)]
pub struct OldTournament {
    pub id: String,
    pub entrants: Vec<OldPlayer>,
    pub games_a_pairing: usize,
}

#[derive(Deserialize)]
struct Line {
    version: u64,
    #[serde(flatten)]
    item: Item,
}

/// The one thing that a line of any version has.
#[derive(Deserialize)]
struct AnyLine {
    version: u64,
}

/// Gives each item to `take` with its line's number, and returns the numbers of the lines that are
/// damaged or that `take` found no sense in. A missing file reads as an empty one.
pub fn read(path: &Path, mut take: impl FnMut(usize, Item) -> Result<bool>) -> Result<Vec<usize>> {
    let context = || format!("cannot read {}", path.display());
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        file => file.with_context(context)?,
    };
    let mut damaged = Vec::new();
    for (number, bytes) in (1..).zip(BufReader::new(file).split(b'\n')) {
        let bytes = bytes.with_context(context)?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let is_sound = match serde_json::from_slice::<Line>(text) {
            Ok(Line { version: 1, item }) => take(number, item)?,
            _ if serde_json::from_slice::<AnyLine>(text).is_ok_and(|line| line.version > 1) => {
                bail!(Untouchable::Newer(path.to_owned()))
            }
            _ => text.is_empty(),
        };
        if !is_sound {
            damaged.push(number);
        }
    }
    Ok(damaged)
}
