//! The quick form of a picture: `.` for a square and `#` for a hole.

use super::{Cause, Line, ParseError};
use crate::engine::{MAX_SIDE, Shape, SizeError, Square};

/// A shape's rows in the quick form.
pub fn rows(shape: &Shape) -> Vec<String> {
    let symbol = |row, col| if shape.has(Square::new(row, col)) { '.' } else { '#' };
    (0..shape.rows()).map(|row| (0..shape.cols()).map(|col| symbol(row, col)).collect()).collect()
}

/// The inverse of [`rows`].
pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Shape, ParseError> {
    let lines: Vec<_> = (1..).zip(rows).map(|(number, row)| Line { number, text: row.as_ref() }).collect();
    parse(&lines)
}

pub(super) fn parse(lines: &[Line]) -> Result<Shape, ParseError> {
    let first = lines.first().ok_or(ParseError { line: 1, column: 1, cause: Cause::NoPicture })?;
    let width = first.ink().count();
    let mut grid = Vec::new();
    for line in lines {
        let row = read_row(line)?;
        if grid.len() == usize::from(MAX_SIDE) {
            return Err(line.error(line.indent(), SizeError));
        }
        if line.indent() != first.indent() {
            return Err(line.error(line.indent(), Cause::Indentation));
        }
        if row.len() != width {
            let offset = line.ink().nth(width).map_or(line.text.chars().count(), |(offset, _)| offset);
            return Err(line.error(offset, Cause::RowLength { found: row.len(), expected: width }));
        }
        grid.push(row);
    }
    Shape::from_fn(grid.len(), width, |place| grid[usize::from(place.row)][usize::from(place.col)])
        .map_err(|error| first.error(0, error))
}

fn read_row(line: &Line) -> Result<Vec<bool>, ParseError> {
    let read = |(col, (offset, found))| match found {
        '.' | '#' if col == usize::from(MAX_SIDE) => Err(line.error(offset, SizeError)),
        '.' | '#' => Ok(found == '.'),
        _ => Err(line.error(offset, Cause::Stray { found, expected: "'.' for a square or '#' for a hole" })),
    };
    line.ink().enumerate().map(read).collect()
}
