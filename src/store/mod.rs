//! What lasts from one run to the next: the database of games, and saved boards.
//!
//! Both front ends play through a [`Session`], which keeps a session and the [`Database`] in step.

mod boards;
mod database;
mod filing;
mod import;
mod saver;
mod session;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};

pub use boards::{Listed, WrongBoard, board_of_size};
pub use database::{Database, Recent};
pub use filing::{COMMANDS, Filing};
pub use session::{Scope, Session};

/// The data folder. Nothing is created in it until there is something to save.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Option<PathBuf>,
}

impl Store {
    pub fn at(folder: impl Into<PathBuf>) -> Store {
        Store { folder: Some(folder.into()) }
    }

    pub fn for_user() -> Store {
        // The XDG specification says to ignore a relative path.
        let named = env::var_os(Store::VARIABLE).map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = if cfg!(windows) { "AppData/Roaming" } else { ".local/share" };
        let base = named.or_else(|| Some(env::home_dir()?.join(usual)));
        Store { folder: base.map(|base| base.join("tictactoe")) }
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
