//! What lasts from one run to the next: the record of games, and saved boards.
//!
//! The record is the only truth. A [`Session`] opens it for each command, applies a rule from `play`, commits, and
//! only then has a new view to draw.
//!
//! | File | Job |
//! |---|---|
//! | `session` | One window's way to the record, and playing on while the file cannot be used |
//! | `execute` | What each command loads and writes |
//! | `database`, `columns`, `schema.sql` | Rows to values, and values to rows |
//! | `file`, `version_1`, `version_2.sql` | Opening the file, upgrading it and saving what can be saved of a damaged one |
//! | `claims` | Which tournament games other windows are playing |
//! | `boards` | Board files |

mod boards;
mod claims;
mod columns;
mod database;
mod execute;
mod file;
mod session;
mod version_1;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};

pub use boards::{ListedBoard, WrongBoard, board_of_size};
pub use database::{Database, RecentBoard};
pub use file::RecordFile;
pub use session::{Backlog, Scope, Session};

/// The data folder. Nothing is created in it until there is something to save.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Option<PathBuf>,
    /// The words that mean something else where a board's name would go, so that no saved board can have them.
    reserved: &'static [&'static str],
}

impl Store {
    pub fn at(folder: impl Into<PathBuf>) -> Store {
        Store { folder: Some(folder.into()), reserved: &[] }
    }

    pub fn reserving(self, reserved: &'static [&'static str]) -> Store {
        Store { reserved, ..self }
    }

    pub fn for_user() -> Store {
        // The XDG specification says to ignore a relative path.
        let named = env::var_os(Store::VARIABLE).map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = if cfg!(windows) { "AppData/Roaming" } else { ".local/share" };
        let base = named.or_else(|| Some(env::home_dir()?.join(usual)));
        Store { folder: base.map(|base| base.join("tictactoe")), reserved: &[] }
    }

    /// The environment variable that says where programs keep their data.
    pub const VARIABLE: &str = if cfg!(windows) { "APPDATA" } else { "XDG_DATA_HOME" };

    fn folder(&self) -> Result<&Path> {
        self.folder.as_deref().with_context(|| format!("there is no data folder; set {}", Store::VARIABLE))
    }
}

/// Makes a folder that only its owner can enter, as the XDG specification asks.
fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
