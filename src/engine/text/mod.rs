//! Board files: an optional title, an optional `k` line, and a picture in one of two forms.

mod drawing;
mod file;
mod length;
mod quick;
mod title;

pub use drawing::draw;
pub use file::{BoardFile, MAX_FILE_BYTES};
pub use quick::{from_rows, rows};

use super::typed::plain;
use super::{BoardError, ByMark, Mark, Shape, SizeError, Square};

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
    #[error("this could be a row or a title; take away the blank line under a row, or put a title in quotes")]
    MarksOrTitle,
    #[error("this looks like a row with words beside it; a row or a title needs a line to itself")]
    RowWithWords,
    #[error("this title may be giving k; say it on a line of its own, such as 'k = 4'")]
    UnclearK,
    #[error("the title gives {0} the move, but the marks do not; X opens, unless O has a mark more")]
    WrongTurn(Mark),
    #[error("this row is {found} long, but the first row is {expected} long")]
    RowLength { found: usize, expected: usize },
    #[error("this row's indentation differs from the first row's; use '#' for a hole")]
    Indentation,
    #[error("this wall belongs to no square; a square needs walls on all four sides")]
    LooseWall,
    #[error("this mark is on no square; a square needs walls on all four sides")]
    LooseMark,
    #[error("a blank line splits the picture; use a row of '#' for a gap")]
    SplitPicture,
    #[error("k is given twice")]
    RepeatedK,
    #[error("{}", BoardError::BadK)]
    BadK,
    #[error(transparent)]
    TooLarge(#[from] SizeError),
}

struct Picture {
    shape: Shape,
    marks: ByMark<Vec<Square>>,
}

impl Picture {
    /// `symbol` gives `#` for a hole, a mark's letter, or anything else for a free square.
    fn from_fn(
        rows: usize,
        cols: usize,
        symbol: impl Fn(usize, usize) -> char,
    ) -> Result<Picture, SizeError> {
        let symbol = |place: Square| symbol(place.row.into(), place.col.into());
        let shape = Shape::from_fn(rows, cols, |place| symbol(place) != '#')?;
        let marks =
            ByMark::from_fn(|mark| shape.squares().filter(|&at| mark_of(symbol(at)) == Some(mark)).collect());
        Ok(Picture { shape, marks })
    }
}

fn mark_of(symbol: char) -> Option<Mark> {
    Mark::BOTH.into_iter().find(|mark| mark.letter().eq_ignore_ascii_case(&symbol))
}

/// A line of a file, without its trailing spaces.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn chars(&self) -> impl Iterator<Item = char> {
        self.text.chars().map(plain)
    }

    /// Each character but the spaces, with its offset.
    fn ink(&self) -> impl Iterator<Item = (usize, char)> {
        self.chars().enumerate().filter(|(_, c)| !c.is_whitespace())
    }

    fn indent(&self) -> usize {
        self.ink().next().map_or(0, |(offset, _)| offset)
    }

    fn error(&self, offset: usize, cause: impl Into<Cause>) -> ParseError {
        ParseError { line: self.number, column: offset + 1, cause: cause.into() }
    }
}
