//! Board files: an optional title, an optional `k` line, and a picture in one of two forms.

mod drawing;
mod file;
mod quick;

pub use drawing::draw;
pub use file::{BoardFile, MAX_FILE_BYTES};
pub use quick::{from_rows, rows};

use super::{BoardError, SizeError};

/// A mistake in a board file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("there is no picture of a board; draw one with '.' for a square and '#' for a hole")]
    NoPicture,
    #[error("stray character {found:?}; expected {expected}")]
    Stray { found: char, expected: &'static str },
    #[error("stray character {0:?}; if this line is a title, leave a blank line under it")]
    RowOrTitle(char),
    #[error("this row is {found} long, but the first row is {expected} long")]
    RowLength { found: usize, expected: usize },
    #[error("this row's indentation differs from the first row's; use '#' for a hole")]
    Indentation,
    #[error("this wall belongs to no square; a square needs walls on all four sides")]
    LooseWall,
    #[error("a blank line splits the picture; use a row of '#' for a gap")]
    SplitPicture,
    #[error("k is given twice")]
    RepeatedK,
    #[error("{}", BoardError::BadK)]
    BadK,
    #[error(transparent)]
    TooLarge(#[from] SizeError),
}

/// A line of a file, without its trailing spaces.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    /// Each character but the spaces, with its offset.
    fn ink(&self) -> impl Iterator<Item = (usize, char)> {
        self.text.chars().enumerate().filter(|(_, c)| !c.is_whitespace())
    }

    fn indent(&self) -> usize {
        self.ink().next().map_or(0, |(offset, _)| offset)
    }

    fn error(&self, offset: usize, cause: impl Into<Cause>) -> ParseError {
        ParseError { line: self.number, column: offset + 1, cause: cause.into() }
    }
}
