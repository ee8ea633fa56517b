//! Finds boards (built in, by size, in the data folder or in any file), and writes the files of saved ones.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Store, create_folder};
use crate::engine::board_file::{self, BoardFile, MAX_FILE_BYTES};
use crate::engine::{
    Board, BoardError, DEFAULT_K, Name, Position, Shape, SizeError, ascii_text, builtin, clean, fold,
};

const BOARDS: &str = "boards";

/// A board that has a name.
pub struct ListedBoard {
    /// What to ask for it by.
    pub name: String,
    pub about: String,
    /// The empty board, unless its file has marks in it. A file may also have a mistake.
    pub start: Result<Position>,
    /// Where it is, if it is a saved board.
    pub file: Option<PathBuf>,
}

impl ListedBoard {
    pub fn is(&self, board: &Board) -> bool {
        self.board().is_some_and(|listed| **listed == *board)
    }

    /// The board, if it can be read and is not a position.
    pub fn board(&self) -> Option<&Arc<Board>> {
        self.start.as_ref().ok().filter(|start| start.moves().is_empty()).map(Position::board)
    }
}

/// The board that was asked for is at fault, rather than a file.
#[derive(Debug, thiserror::Error)]
pub enum WrongBoard {
    #[error("there is no board called '{asked}'; give a size such as 5x7, a file, or one of: {known}")]
    Unknown { asked: String, known: String },
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Lines(#[from] BoardError),
}

/// A rectangle, if the text is a size such as `5x7`.
pub fn board_of_size(text: &str, k: Option<u8>) -> Option<Result<Board, WrongBoard>> {
    let build = |shape: Shape| {
        let k = k.unwrap_or(DEFAULT_K);
        match builtin::find(&shape.size()) {
            Some(builtin) => builtin.board().with_k(k),
            None => Board::new(Name::shortened(&shape.size()), shape, k),
        }
    };
    Shape::from_size(text).map(|shape| Ok(build(shape?)?))
}

impl Store {
    /// [`Store::find_position`], for a caller that needs an empty board. A file with marks in it is an error.
    pub fn find_board(&self, asked: &Path, k: Option<u8>) -> Result<Board> {
        let start = self.find_position(asked, k)?;
        ensure!(start.moves().is_empty(), "{}: this is a position, not an empty board", asked.display());
        Ok(Board::clone(start.board()))
    }

    /// The empty board, or the position in a file that has marks. `k` overrides the board's own.
    pub fn find_position(&self, asked: &Path, k: Option<u8>) -> Result<Position> {
        let text = asked.to_string_lossy();
        if let Some(board) = builtin::find(&ascii_text(&text)).map(builtin::Builtin::board) {
            let board = k.map_or(Ok(board.clone()), |k| board.with_k(k)).map_err(WrongBoard::from)?;
            return Ok(Position::new(Arc::new(board)));
        }
        if let Some(board) = board_of_size(&ascii_text(&text), k) {
            return Ok(Position::new(Arc::new(board?)));
        }
        let is_file_here = asked.extension().is_some_and(|ending| ending == "txt") && asked.exists();
        if let Some((name, path)) = self.saved_board(&text).filter(|_| !is_file_here) {
            return read_board(&path, Some(&name), k);
        }
        if asked.exists() || text.contains(['.', '/', '\\']) {
            return read_board(asked, None, k);
        }
        let builtins = builtin::ALL.iter().map(|builtin| builtin.name.to_owned());
        let known: Vec<_> = builtins.chain(self.saved_boards().into_iter().map(|(name, _)| name)).collect();
        bail!(WrongBoard::Unknown { asked: text.into_owned(), known: known.join(", ") })
    }

    /// The built-in boards, then the saved ones.
    pub fn boards(&self) -> Vec<ListedBoard> {
        let builtins = builtin::ALL.iter().map(|builtin| ListedBoard {
            name: builtin.name.to_owned(),
            about: builtin.about.to_owned(),
            start: Ok(Position::new(Arc::new(builtin.board()))),
            file: None,
        });
        let saved = self.saved_boards().into_iter().map(|(name, path)| ListedBoard {
            start: read_board(&path, Some(&name), None),
            about: "Your own board".to_owned(),
            name,
            file: Some(path),
        });
        builtins.chain(saved).collect()
    }

    pub fn has_saved_board(&self, name: &Name) -> bool {
        self.saved_board(name.as_str()).is_some()
    }

    /// The name to save a board under. That of a saved board keeps its spelling, and so its games.
    pub fn name_for_board(&self, text: &str) -> Result<Name> {
        let name = self.check_name(text)?;
        Ok(self.saved_board(name.as_str()).map_or(name, |(saved, _)| Name::shortened(&saved)))
    }

    /// Renames a saved board's file. Returns the board's old name and its new one, for its games to follow.
    pub fn rename_board(&self, file: &Path, text: &str) -> Result<[Name; 2]> {
        let name = self.check_name(text)?;
        let other = self.saved_board(name.as_str()).filter(|(_, other)| other != file);
        ensure!(other.is_none(), "there is a board called {name} already");
        let renamed = fs::rename(file, file.with_file_name(format!("{name}.txt")));
        renamed.with_context(|| format!("cannot rename {}", file.display()))?;
        Ok([Name::shortened(&self.saved_name(file)), name])
    }

    pub fn delete_board(&self, file: &Path) -> Result<()> {
        fs::remove_file(file).with_context(|| format!("cannot delete {}", file.display()))
    }

    /// Writes an ordinary board file, in place of any of the same name.
    pub fn save_board(&self, board: &Board) -> Result<()> {
        let name = self.check_name(board.name().as_str())?;
        let path = match self.saved_board(name.as_str()) {
            Some((_, path)) => path,
            None => self.folder()?.join(BOARDS).join(format!("{name}.txt")),
        };
        write_whole(&path, &board_file::text(board))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn saved_board(&self, name: &str) -> Option<(String, PathBuf)> {
        let alike = self.saved_boards().into_iter().filter(|(saved, _)| fold(saved) == fold(name));
        alike.min_by_key(|(saved, _)| saved != name)
    }

    fn saved_boards(&self) -> Vec<(String, PathBuf)> {
        let entries = self.folder().ok().and_then(|folder| fs::read_dir(folder.join(BOARDS)).ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let is_board =
            |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let mut boards: Vec<_> = paths.filter(is_board).map(|path| (self.saved_name(&path), path)).collect();
        boards.retain(|(name, _)| !name.is_empty() && !name.starts_with('.'));
        boards.sort();
        boards
    }

    /// A saved board whose name would mean something else goes by the whole name of its file.
    fn saved_name(&self, path: &Path) -> String {
        let name = stem(path);
        if self.is_reserved(&name) { name + ".txt" } else { name }
    }

    /// Whether asking for a board of this name would get something else.
    fn is_reserved(&self, name: &str) -> bool {
        let name = &ascii_text(name);
        let is_command = self.reserved.iter().any(|command| command.eq_ignore_ascii_case(name));
        is_command || builtin::find(name).is_some() || Shape::from_size(name).is_some()
    }

    fn check_name(&self, text: &str) -> Result<Name> {
        let name: Name = text.parse()?;
        let text = name.as_str();
        ensure!(!self.is_reserved(text), "{name} is the name of a built-in board or a command");
        ensure!(!is_device(text), "Windows keeps the name {name} for a device");
        ensure!(!text.starts_with(['.', '-']), "a board's name cannot start with . or -");
        ensure!(!text.to_ascii_lowercase().ends_with(".txt"), "leave the .txt out; it is added for you");
        if let Some(symbol) = text.chars().find(|&letter| r#"/\:*?"<>|"#.contains(letter)) {
            bail!("a board's name cannot have {symbol} in it");
        }
        Ok(name)
    }
}

fn stem(path: &Path) -> String {
    clean(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Without a `name`, the board is called by its title or else by its file.
fn read_board(path: &Path, name: Option<&str>, k: Option<u8>) -> Result<Position> {
    let read = || {
        let file: BoardFile = read_text(path)?.parse()?;
        let name = Name::shortened(name.or(file.title.as_deref()).unwrap_or(&stem(path)));
        match Board::new(name, file.shape, k.or(file.k).unwrap_or(DEFAULT_K)) {
            Err(error) if k.is_some() => bail!(WrongBoard::from(error)),
            board => Ok(Position::from_marks(board?.opened_by(file.opener), &file.marks)?),
        }
    };
    read().with_context(|| path.display().to_string())
}

fn read_text(path: &Path) -> Result<String> {
    let kind = fs::metadata(path).context("cannot open it")?.file_type();
    ensure!(!kind.is_dir(), "this is a folder, not a board file");
    // A pipe or a device might never end.
    ensure!(kind.is_file(), "this is a pipe or a device, not a board file");
    let mut bytes = Vec::new();
    File::open(path).context("cannot open it")?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "too large; a board file is at most {} KiB",
        MAX_FILE_BYTES / 1024
    );
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Whether Windows takes a file of this name for a device. Boards move between systems, so none may have one.
fn is_device(name: &str) -> bool {
    let start = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = start.strip_prefix("com").or(start.strip_prefix("lpt"));
    let is_port =
        port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric));
    is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&start.as_str())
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
