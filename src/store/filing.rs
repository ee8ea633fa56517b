//! Writes, renames and deletes the files of saved boards.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::boards::BOARDS;
use super::{Store, create_folder};
use crate::engine::text::BoardFile;
use crate::engine::{Board, Name, Shape, builtin, plain_text};

/// The words that the command line takes for commands, where a board's name would go.
pub const COMMANDS: [&str; 7] = ["tournament", "puzzle", "solve", "scores", "boards", "completions", "help"];

#[derive(Clone, Debug)]
pub enum Filing {
    /// Writes an ordinary board file, in place of any of the same name.
    Save(Arc<Board>),
    Rename {
        file: PathBuf,
        name: Name,
    },
    Delete(PathBuf),
}

/// Whether asking for a board of this name would get something else.
pub(super) fn is_reserved(name: &str) -> bool {
    let name = &plain_text(name);
    let is_command = COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(name));
    is_command || builtin::find(name).is_some() || Shape::from_size(name).is_some()
}

/// Whether Windows takes a file of this name for a device. Boards move between systems, so none may have one.
fn is_device(name: &str) -> bool {
    let start = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = start.strip_prefix("com").or(start.strip_prefix("lpt"));
    let is_port =
        port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&start.as_str())
}

fn check_name(text: &str) -> Result<Name> {
    let name: Name = text.parse()?;
    let text = name.as_str();
    ensure!(!is_reserved(text), "{name} is the name of a built-in board or a command");
    ensure!(!is_device(text), "Windows keeps the name {name} for a device");
    ensure!(!text.starts_with(['.', '-']), "a board's name cannot start with . or -");
    ensure!(!text.to_ascii_lowercase().ends_with(".txt"), "leave the .txt out; it is added for you");
    if let Some(symbol) = text.chars().find(|&letter| r#"/\:*?"<>|"#.contains(letter)) {
        bail!("a board's name cannot have {symbol} in it");
    }
    Ok(name)
}

impl Store {
    /// The name to save a board under. That of a saved board keeps its spelling, and so its games.
    pub fn name_for_board(&self, text: &str) -> Result<Name> {
        let name = check_name(text)?;
        Ok(self.saved_board(name.as_str()).map_or(name, |(saved, _)| Name::shortened(&saved)))
    }

    /// The name to rename a saved board to.
    pub fn new_name_for_board(&self, file: &Path, text: &str) -> Result<Name> {
        let name = check_name(text)?;
        let other = self.saved_board(name.as_str()).filter(|(_, other)| other != file);
        ensure!(other.is_none(), "there is a board called {name} already");
        Ok(name)
    }

    pub fn file(&self, filing: &Filing) -> Result<()> {
        match filing {
            Filing::Save(board) => self.save_board(board),
            Filing::Rename { file, name } => {
                let name = self.new_name_for_board(file, name.as_str())?;
                let renamed = fs::rename(file, file.with_file_name(format!("{name}.txt")));
                renamed.with_context(|| format!("cannot rename {}", file.display()))
            }
            Filing::Delete(file) => {
                fs::remove_file(file).with_context(|| format!("cannot delete {}", file.display()))
            }
        }
    }

    pub fn save_board(&self, board: &Board) -> Result<()> {
        let name = check_name(board.name().as_str())?;
        let path = match self.saved_board(name.as_str()) {
            Some((_, path)) => path,
            None => self.folder()?.join(BOARDS).join(format!("{name}.txt")),
        };
        let file = BoardFile::from(board);
        write_whole(&path, &file.to_string()).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Writes beside a file and then takes its place, so that a full disk or a kill cannot leave half a board.
/// A link to the file and its permissions are kept.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    target.parent().map_or(Ok(()), create_folder)?;
    let draft = target.with_extension("new");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        fs::metadata(&target).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()
    };
    // The draft is closed first, because Windows cannot rename an open file.
    write().and_then(|()| fs::rename(&draft, &target)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
