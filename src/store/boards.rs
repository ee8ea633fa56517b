//! Finds boards: built in, by size, saved in the data folder, or in any file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Store;
use super::filing::is_reserved;
use crate::engine::text::{BoardFile, MAX_FILE_BYTES};
use crate::engine::{
    Board, BoardError, DEFAULT_K, Name, Position, Shape, SizeError, builtin, clean, fold, plain_text,
};

pub(super) const BOARDS: &str = "boards";

/// A board that has a name.
pub struct Listed {
    /// What to ask for it by.
    pub name: String,
    pub about: String,
    /// The empty board, unless its file has marks in it. A file may also have a mistake.
    pub start: Result<Position>,
    /// Where it is, if it is a saved board.
    pub file: Option<PathBuf>,
}

impl Listed {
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
    /// For where a position will not do.
    pub fn find_board(&self, asked: &Path, k: Option<u8>) -> Result<Board> {
        let start = self.find_position(asked, k)?;
        ensure!(start.moves().is_empty(), "{}: this is a position, not an empty board", asked.display());
        Ok(Board::clone(start.board()))
    }

    /// The empty board, or the position in a file that has marks. `k` overrides the board's own.
    pub fn find_position(&self, asked: &Path, k: Option<u8>) -> Result<Position> {
        let text = asked.to_string_lossy();
        if let Some(board) = builtin::find(&plain_text(&text)).map(builtin::Builtin::board) {
            let board = k.map_or(Ok(board.clone()), |k| board.with_k(k)).map_err(WrongBoard::from)?;
            return Ok(Position::new(Arc::new(board)));
        }
        if let Some(board) = board_of_size(&plain_text(&text), k) {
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
    pub fn boards(&self) -> Vec<Listed> {
        let builtins = builtin::ALL.iter().map(|builtin| Listed {
            name: builtin.name.to_owned(),
            about: builtin.about.to_owned(),
            start: Ok(Position::new(Arc::new(builtin.board()))),
            file: None,
        });
        let saved = self.saved_boards().into_iter().map(|(name, path)| Listed {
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

    pub(super) fn saved_board(&self, name: &str) -> Option<(String, PathBuf)> {
        let alike = self.saved_boards().into_iter().filter(|(saved, _)| fold(saved) == fold(name));
        alike.min_by_key(|(saved, _)| saved != name)
    }

    fn saved_boards(&self) -> Vec<(String, PathBuf)> {
        let entries = self.folder().ok().and_then(|folder| fs::read_dir(folder.join(BOARDS)).ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let is_board =
            |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let mut boards: Vec<_> = paths.filter(is_board).map(|path| (saved_name(&path), path)).collect();
        boards.retain(|(name, _)| !name.is_empty() && !name.starts_with('.'));
        boards.sort();
        boards
    }
}

/// A saved board whose name would mean something else goes by the whole name of its file.
pub(super) fn saved_name(path: &Path) -> String {
    let name = stem(path);
    if is_reserved(&name) { name + ".txt" } else { name }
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
