//! What lasts from one run to the next: the record of games, the games in progress, and saved boards.

mod boards;
mod files;
mod format;
mod lines;
mod saver;
mod state;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

pub use boards::{Listed, WrongBoard, board_of_size};
pub use saver::Saver;

use crate::play::{Entry, Scores, Snapshot};
use format::Item;
use state::State;

const GAMES: &str = "games.jsonl";
const STATE: &str = "state.jsonl";
const DAMAGED: &str = "damaged.txt";
const LOCK: &str = "lock";
const NEWER: &str = "the saved data is from a newer version of tictactoe";

/// The data folder. Nothing is created in it until there is something to save.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Option<PathBuf>,
    saw_newer_version: Arc<AtomicBool>,
}

/// Whatever could be read, and a sentence about anything that could not.
#[derive(Debug)]
pub struct Loaded<T> {
    pub value: T,
    pub problems: Vec<String>,
}

impl Store {
    pub fn at(folder: impl Into<PathBuf>) -> Store {
        Store { folder: Some(folder.into()), saw_newer_version: Arc::default() }
    }

    pub fn for_user() -> Store {
        let folder = etcetera::choose_base_strategy().ok().map(|base| base.data_dir().join("tictactoe"));
        Store { folder, saw_newer_version: Arc::default() }
    }

    /// The names, settings and games in progress.
    pub fn snapshot(&self) -> Loaded<Snapshot> {
        let mut state = State::default();
        let problems = self.read(STATE, |item| state.add(item));
        Loaded { value: state.snapshot, problems }
    }

    /// The scores of every game on record.
    pub fn history(&self) -> Loaded<Scores> {
        // A game passes through the state on its way to the record, so reading in that order misses none.
        let mut state = State::default();
        let mut problems = self.read(STATE, |item| state.add(item));
        let mut scores = Scores::default();
        problems.extend(self.read(GAMES, |item| {
            if let Item::Entry(entry) = item {
                scores.add(entry);
            }
        }));
        state.unrecorded.into_iter().for_each(|entry| scores.add(entry));
        Loaded { value: scores, problems }
    }

    /// Adds entries to the record, and saves what has changed between two snapshots.
    ///
    /// The entries are first written into the state, in one step with the move that ended the game. A kill
    /// therefore leaves the game either unfinished and uncounted, or finished and counted.
    pub fn save(&self, change: Option<[&Snapshot; 2]>, entries: &[Entry]) -> Result<()> {
        ensure!(!self.saw_newer_version.load(Relaxed), NEWER);
        let _lock = files::lock(&self.path(LOCK)?)?;
        let mut state = State::default();
        let unread = lines::read(&self.path(STATE)?, |item| state.add(item))?;
        ensure!(!unread.newer, NEWER);
        if !unread.damaged.is_empty() {
            files::append(&self.path(DAMAGED)?, &unread.damaged_text)?;
        }

        if let Some([before, after]) = change {
            state.merge(before, after);
        }
        entries.iter().for_each(|entry| state.add(Item::Entry(entry.clone())));
        files::replace(&self.path(STATE)?, &lines::write(state.items())?)?;
        if !state.unrecorded.is_empty() {
            files::append(&self.path(GAMES)?, &lines::write(state.unrecorded.drain(..).map(Item::Entry))?)?;
            files::replace(&self.path(STATE)?, &lines::write(state.items())?)?;
        }
        Ok(())
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder.as_ref().context("there is no data folder; set XDG_DATA_HOME")?.join(name))
    }

    fn read(&self, name: &str, take: impl FnMut(Item)) -> Vec<String> {
        let unread = match self.path(name).and_then(|path| lines::read(&path, take)) {
            Ok(unread) => unread,
            Err(error) => return vec![format!("{error:#}")],
        };
        self.saw_newer_version.fetch_or(unread.newer, Relaxed);
        let damage = match unread.damaged[..] {
            [] => None,
            [line] => Some(format!("line {line} of {name} is damaged; it is kept, but not used")),
            [line, ..] => Some(format!(
                "{} lines of {name} are damaged, from line {line}; they are kept, but not used",
                unread.damaged.len()
            )),
        };
        let newer = unread.newer.then(|| format!("not saving: {name} is from a newer version of tictactoe"));
        newer.into_iter().chain(damage).collect()
    }
}
