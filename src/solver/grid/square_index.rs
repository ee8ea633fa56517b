//! Squares as small numbers, and sets of them.

use crate::engine::{MAX_SIDE, Shape, Square};
use crate::solver::bits::Bits;

/// The rows, and the columns, of the largest board.
pub const SIDE: usize = MAX_SIDE as usize;
pub const SQUARES: usize = SIDE * SIDE;

pub type SquareSet = Bits<{ SQUARES / 64 }, SquareIndex>;

/// A square's number on the largest board, in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SquareIndex(u16);

impl SquareIndex {
    /// Numbers wrap round, so that a step off the board still indexes a table.
    pub const fn from_index(index: usize) -> SquareIndex {
        SquareIndex((index % SQUARES) as u16)
    }

    /// Below 1,024. The remainder tells the compiler so, which saves the checks of bounds.
    pub const fn index(self) -> usize {
        self.0 as usize % SQUARES
    }

    pub fn to_square(self) -> Square {
        Square::new(self.row() as u8, self.col() as u8)
    }

    pub const fn row(self) -> usize {
        self.index() / SIDE
    }

    pub const fn col(self) -> usize {
        self.index() % SIDE
    }

    /// Which whole row, column or diagonal of an axis holds the square, and its place along that track.
    #[inline(always)]
    pub const fn track(self, axis: usize) -> (usize, usize) {
        let (row, col) = (self.row(), self.col());
        match axis {
            0 => (row, col),
            1 => (col, row),
            2 => (SIDE + col - row, row),
            _ => (row + col, row),
        }
    }
}

impl From<usize> for SquareIndex {
    fn from(index: usize) -> SquareIndex {
        SquareIndex::from_index(index)
    }
}

impl From<SquareIndex> for usize {
    fn from(square: SquareIndex) -> usize {
        square.index()
    }
}

impl From<Square> for SquareIndex {
    fn from(square: Square) -> SquareIndex {
        SquareIndex::from_index(usize::from(square.row) * SIDE + usize::from(square.col))
    }
}

/// The square of the distance from the middle of the board, in half steps.
pub fn off_centre(shape: &Shape, square: Square) -> u16 {
    let offset = |at: u8, side: u8| u16::from((2 * at + 1).abs_diff(side)).pow(2);
    offset(square.row, shape.rows()) + offset(square.col, shape.cols())
}
