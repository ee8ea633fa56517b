//! Squares as small numbers, and sets of them.

use std::ops::{BitAndAssign, BitOrAssign};

use crate::engine::{MAX_SIDE, Shape, Square};

/// The rows, and the columns, of the largest board.
pub const SIDE: usize = MAX_SIDE as usize;
pub const SQUARES: usize = SIDE * SIDE;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareSet([u64; SQUARES / 64]);

impl SquareSet {
    pub const EMPTY: SquareSet = SquareSet([0; SQUARES / 64]);

    pub fn contains(&self, square: SquareIndex) -> bool {
        self.0[square.index() / 64] >> (square.index() % 64) & 1 == 1
    }

    pub fn insert(&mut self, square: SquareIndex) {
        self.0[square.index() / 64] |= 1 << (square.index() % 64);
    }

    pub fn is_empty(&self) -> bool {
        *self == SquareSet::EMPTY
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members in reading order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = SquareIndex> {
        // Going straight to the words that hold something saves a mispredicted branch on each other one.
        let mut words_left = 0u32;
        for (number, &word) in self.0.iter().enumerate() {
            words_left |= u32::from(word != 0) << number;
        }
        let (mut number, mut bits) = (0, 0u64);
        std::iter::from_fn(move || {
            if bits == 0 {
                number = words_left.trailing_zeros() as usize;
                bits = *self.0.get(number)?;
                words_left &= words_left - 1;
            }
            let square = SquareIndex::from_index(64 * number + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(square)
        })
    }

    /// Takes a condition, in place of a branch that the processor could not predict.
    pub(super) fn toggle_if(&mut self, square: SquareIndex, condition: bool) {
        self.0[square.index() / 64] ^= u64::from(condition) << (square.index() % 64);
    }
}

impl BitAndAssign<&SquareSet> for SquareSet {
    fn bitand_assign(&mut self, other: &SquareSet) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word &= other;
        }
    }
}

impl BitOrAssign<&SquareSet> for SquareSet {
    fn bitor_assign(&mut self, other: &SquareSet) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

impl FromIterator<SquareIndex> for SquareSet {
    fn from_iter<I: IntoIterator<Item = SquareIndex>>(squares: I) -> SquareSet {
        let mut set = SquareSet::EMPTY;
        for square in squares {
            set.insert(square);
        }
        set
    }
}
