//! The squares and holes of a board, and its symmetries.

use super::Square;

/// The most rows, and the most columns, that a board can have.
pub const MAX_SIDE: u8 = 32;

/// Which places of a rectangle are squares. The others are holes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    rows: u8,
    cols: u8,
    /// One bit for each column.
    row_bits: [u32; MAX_SIDE as usize],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board has 1 to {MAX_SIDE} rows and 1 to {MAX_SIDE} columns")]
pub struct SizeError;

impl Shape {
    pub fn rectangle(rows: usize, cols: usize) -> Result<Shape, SizeError> {
        Shape::from_fn(rows, cols, |_| true)
    }

    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut has: impl FnMut(Square) -> bool,
    ) -> Result<Shape, SizeError> {
        let side = |n: usize| u8::try_from(n).ok().filter(|n| (1..=MAX_SIDE).contains(n)).ok_or(SizeError);
        let mut shape = Shape { rows: side(rows)?, cols: side(cols)?, row_bits: Default::default() };
        for square in shape.places().filter(|&square| has(square)) {
            shape.toggle(square);
        }
        Ok(shape)
    }

    /// Reads a size such as `5x7`. `None` means that the text is not a size at all.
    pub fn from_size(text: &str) -> Option<Result<Shape, SizeError>> {
        let side = |digits: &str| {
            let digits = digits.trim();
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (rows, cols) = text.split_once(['x', 'X', '×'])?;
        Some(Shape::rectangle(side(rows)?, side(cols)?))
    }

    pub fn rows(&self) -> u8 {
        self.rows
    }

    pub fn cols(&self) -> u8 {
        self.cols
    }

    /// The size as people write it: `5x7`.
    pub fn size(&self) -> String {
        format!("{}x{}", self.rows, self.cols)
    }

    /// Whether its squares can be called by single digits, as they are on 3x3.
    pub fn has_digits(&self) -> bool {
        (self.rows, self.cols) == (3, 3)
    }

    /// Whether this place is inside the rectangle, as a square or a hole.
    pub fn spans(&self, place: Square) -> bool {
        place.row < self.rows && place.col < self.cols
    }

    pub fn has(&self, square: Square) -> bool {
        self.spans(square) && self.row_bits[usize::from(square.row)] >> square.col & 1 == 1
    }

    /// [`Shape::has`] for drawing code, which looks one step past each edge.
    pub fn has_at(&self, row: i32, col: i32) -> bool {
        matches!((u8::try_from(row), u8::try_from(col)), (Ok(row), Ok(col)) if self.has(Square::new(row, col)))
    }

    /// Turns a square into a hole, or a hole into a square.
    pub fn toggle(&mut self, place: Square) {
        if self.spans(place) {
            self.row_bits[usize::from(place.row)] ^= 1 << place.col;
        }
    }

    /// The same shape in another rectangle. New places are squares.
    pub fn resized(&self, rows: usize, cols: usize) -> Result<Shape, SizeError> {
        Shape::from_fn(rows, cols, |place| self.has(place) || !self.spans(place))
    }

    /// Every square and hole, in reading order.
    pub fn places(&self) -> impl Iterator<Item = Square> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Square::new(row, col)))
    }

    /// In reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        SquaresInOrder { row_bits: &self.row_bits[..self.rows.into()], row: 0, rest: self.row_bits[0] }
    }

    pub fn square_count(&self) -> usize {
        self.row_bits.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// The length of a table indexed by [`Shape::index`].
    pub fn area(&self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// A place's number in reading order.
    pub fn index(&self, place: Square) -> usize {
        usize::from(place.row) * usize::from(self.cols) + usize::from(place.col)
    }

    /// The square nearest to the middle.
    pub fn centre(&self) -> Option<Square> {
        let offset = |at: u8, side: u8| (2 * i32::from(at) + 1 - i32::from(side)).pow(2);
        self.squares().min_by_key(|square| offset(square.row, self.rows) + offset(square.col, self.cols))
    }

    /// The turns and reflections that take squares to squares, other than the identity.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let count = if self.rows == self.cols { 8 } else { 4 };
        (1..count)
            .map(|code| Symmetry {
                last: Square::new(self.rows - 1, self.cols - 1),
                flip_rows: code & 1 != 0,
                flip_cols: code & 2 != 0,
                transpose: code & 4 != 0,
            })
            .filter(|symmetry| self.squares().all(|square| self.has(symmetry.apply(square))))
    }
}

/// Much of the game loops over squares. Written out, that runs and compiles faster than a chain of adapters.
struct SquaresInOrder<'a> {
    row_bits: &'a [u32],
    row: u8,
    /// The columns of that row that are still to come.
    rest: u32,
}

impl Iterator for SquaresInOrder<'_> {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        while self.rest == 0 {
            self.rest = *self.row_bits.get(usize::from(self.row) + 1)?;
            self.row += 1;
        }
        let col = self.rest.trailing_zeros() as u8;
        self.rest &= self.rest - 1;
        Some(Square::new(self.row, col))
    }
}

/// A turn or reflection of one shape.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    last: Square,
    flip_rows: bool,
    flip_cols: bool,
    transpose: bool,
}

impl Symmetry {
    pub fn apply(self, square: Square) -> Square {
        let row = if self.flip_rows { self.last.row - square.row } else { square.row };
        let col = if self.flip_cols { self.last.col - square.col } else { square.col };
        if self.transpose { Square::new(col, row) } else { Square::new(row, col) }
    }
}
