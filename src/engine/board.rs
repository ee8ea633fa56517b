//! A variant of the game, with the table of its winning lines.

use std::ops::RangeInclusive;
use std::slice::Chunks;

use serde::{Deserialize, Serialize};

use super::{Direction, Mark, Name, Shape, Square, SquareError, ascii_text};

pub const DEFAULT_K: u8 = 3;
pub const K_RANGE: RangeInclusive<u8> = 3..=16;

/// Everything that makes a variant: a shape, the length of a winning line, who opens, and labels.
#[derive(Clone, Debug)]
pub struct Board {
    name: Name,
    shape: Shape,
    k: u8,
    opener: Mark,
    numbering: Numbering,
    /// The squares of every winning line, `k` at a time.
    line_squares: Vec<Square>,
    /// For each place, the numbers of the lines through it.
    lines_through: Vec<Vec<u16>>,
}

/// How the squares of a 3x3 board are numbered. Other boards have no numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    #[default]
    Reading,
    /// A magic square: every line sums to 15.
    Magic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("k must be from {} to {}", K_RANGE.start(), K_RANGE.end())]
    BadK,
    #[error("no line of {0} fits on this board")]
    NoLineFits(u8),
}

impl Board {
    /// A board on which X opens.
    pub fn new(name: Name, shape: Shape, k: u8) -> Result<Board, BoardError> {
        if !K_RANGE.contains(&k) {
            return Err(BoardError::BadK);
        }
        let line_squares = find_lines(&shape, k.into());
        if line_squares.is_empty() {
            return Err(BoardError::NoLineFits(k));
        }
        let mut lines_through = vec![Vec::new(); shape.area()];
        for (number, line) in (0..).zip(line_squares.chunks(k.into())) {
            for &square in line {
                lines_through[shape.index(square)].push(number);
            }
        }
        Ok(Board {
            name,
            shape,
            k,
            opener: Mark::X,
            numbering: Numbering::Reading,
            line_squares,
            lines_through,
        })
    }

    pub fn opened_by(self, opener: Mark) -> Board {
        Board { opener, ..self }
    }

    pub fn numbered(self, numbering: Numbering) -> Board {
        Board { numbering, ..self }
    }

    pub fn with_name(&self, name: Name) -> Board {
        Board { name, ..self.clone() }
    }

    /// The same board with another length of line.
    pub fn with_k(&self, k: u8) -> Result<Board, BoardError> {
        Ok(Board::new(self.name.clone(), self.shape.clone(), k)?
            .opened_by(self.opener)
            .numbered(self.numbering))
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn k(&self) -> u8 {
        self.k
    }

    pub fn opener(&self) -> Mark {
        self.opener
    }

    /// The opener's mark, then the other.
    pub fn marks(&self) -> [Mark; 2] {
        [self.opener, self.opener.other()]
    }

    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// Every winning line. Lines that overlap along a row, column or diagonal are neighbours.
    pub fn lines(&self) -> Chunks<'_, Square> {
        self.line_squares.chunks(self.k.into())
    }

    /// The places in [`Board::lines`] of the lines through a square.
    pub fn lines_through(&self, square: Square) -> impl Iterator<Item = usize> {
        self.lines_through[self.shape.index(square)].iter().map(|&line| line.into())
    }

    /// The line at a place in [`Board::lines`].
    pub fn line(&self, line: usize) -> &[Square] {
        &self.line_squares[line * usize::from(self.k)..][..self.k.into()]
    }

    pub fn has_digits(&self) -> bool {
        self.shape.has_digits()
    }

    pub fn digit(&self, square: Square) -> Option<u8> {
        let digits = match self.numbering {
            Numbering::Reading => [1, 2, 3, 4, 5, 6, 7, 8, 9],
            Numbering::Magic => [8, 3, 4, 1, 5, 9, 6, 7, 2],
        };
        (self.has_digits() && self.shape.spans(square)).then(|| digits[self.shape.index(square)])
    }

    /// What players call a square: its digit, or else `row,col`.
    pub fn label(&self, square: Square) -> String {
        self.digit(square).map_or_else(|| square.to_string(), |digit| digit.to_string())
    }

    /// Reads a typed square: `row,col` or `h8` anywhere, or a digit where the board has them.
    pub fn read_square(&self, text: &str) -> Result<Square, SquareError> {
        match ascii_text(text).trim().parse::<u8>() {
            Ok(digit) if self.has_digits() => self
                .shape
                .places()
                .find(|&place| self.digit(place) == Some(digit))
                .ok_or(SquareError::OutOfRange),
            _ => text.parse(),
        }
    }

    fn identity(&self) -> (&Name, u8, Mark, Numbering, &Shape) {
        (&self.name, self.k, self.opener, self.numbering, &self.shape)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Board {}

impl std::hash::Hash for Board {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// Slides a window of `k` squares along each unbroken run.
fn find_lines(shape: &Shape, k: usize) -> Vec<Square> {
    let mut lines = Vec::new();
    let mut run = Vec::new();
    for direction in Direction::OF_LINES {
        let starts_run =
            |square: &Square| !square.step(direction.reversed()).is_some_and(|back| shape.has(back));
        for start in shape.squares().filter(starts_run) {
            run.clear();
            run.extend(start.ray(direction).take_while(|&square| shape.has(square)));
            lines.extend(run.windows(k).flatten());
        }
    }
    lines
}
