//! Places on the grid, and the ways in which people write them.

use std::fmt;
use std::str::FromStr;

use super::ascii_text;

/// A place on the grid, counted from 0 at the top left. It is written and read from 1, as `row,col`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub row: u8,
    pub col: u8,
}

/// One step across the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    pub down: i8,
    pub right: i8,
}

impl Direction {
    pub const UP: Direction = Direction { down: -1, right: 0 };
    pub const DOWN: Direction = Direction { down: 1, right: 0 };
    pub const LEFT: Direction = Direction { down: 0, right: -1 };
    pub const RIGHT: Direction = Direction { down: 0, right: 1 };
    pub const ARROWS: [Direction; 4] = [Self::UP, Self::DOWN, Self::LEFT, Self::RIGHT];
    /// The four ways that a line can run.
    pub const OF_LINES: [Direction; 4] =
        [Self::RIGHT, Self::DOWN, Direction { down: 1, right: 1 }, Direction { down: 1, right: -1 }];

    pub fn reversed(self) -> Direction {
        Direction { down: -self.down, right: -self.right }
    }
}

impl Square {
    pub const fn new(row: u8, col: u8) -> Square {
        Square { row, col }
    }

    pub fn step(self, direction: Direction) -> Option<Square> {
        let row = self.row.checked_add_signed(direction.down)?;
        Some(Square { row, col: self.col.checked_add_signed(direction.right)? })
    }

    /// Squares with spaces between them: `2,2 1,1`.
    pub fn list(squares: &[Square]) -> String {
        squares.iter().map(Square::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The column's letter and then the row: `h8`.
    pub fn in_letters(self) -> String {
        let prefix = if self.col < 26 { "" } else { "a" };
        format!("{prefix}{}{}", char::from(b'a' + self.col % 26), u16::from(self.row) + 1)
    }

    /// This square, then each one beyond it in a direction.
    pub fn ray(self, direction: Direction) -> impl Iterator<Item = Square> {
        std::iter::successors(Some(self), move |square| square.step(direction))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", u16::from(self.row) + 1, u16::from(self.col) + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SquareError {
    #[error("a square is a row and a column, such as 2,3")]
    Unreadable,
    #[error("that square is off the board; rows and columns count from 1")]
    OutOfRange,
}

impl FromStr for Square {
    type Err = SquareError;

    /// Takes `2,3`, `2 3`, `(2, 3)` and `2;3` alike, and `c2` or `C2`: the column's letter and then the row.
    fn from_str(text: &str) -> Result<Square, SquareError> {
        let text = ascii_text(text);
        let text = text.trim();
        let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text).trim();
        let digits = bare.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        if digits != bare {
            let letters = &bare[..bare.len() - digits.len()];
            return Ok(Square { row: coordinate(digits.trim_start())?, col: column(letters)? });
        }
        let (row, col) = bare
            .split_once([',', ';'])
            .or_else(|| bare.split_once(char::is_whitespace))
            .ok_or(SquareError::Unreadable)?;
        Ok(Square { row: coordinate(row.trim())?, col: coordinate(col.trim())? })
    }
}

/// Columns after `z` are `aa`, `ab` and so on, as in a spreadsheet.
fn column(letters: &str) -> Result<u8, SquareError> {
    match *letters.to_ascii_lowercase().as_bytes() {
        [letter] => Ok(letter - b'a'),
        [b'a', letter] => Ok(26 + letter - b'a'),
        _ => Err(SquareError::Unreadable),
    }
}

fn coordinate(digits: &str) -> Result<u8, SquareError> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(SquareError::Unreadable);
    }
    digits.parse::<u8>().ok().and_then(|number| number.checked_sub(1)).ok_or(SquareError::OutOfRange)
}
