//! The quick form of a picture: `.` for a square, `#` for a hole, and `X` or `O` for a mark.

use super::{Cause, Line, ParseError, Picture, mark_of};
use crate::engine::{ByMark, MAX_SIDE, Mark, Shape, SizeError, Square};

/// A shape's rows in the quick form.
pub fn rows(shape: &Shape) -> Vec<String> {
    marked_rows(shape, &ByMark::default())
}

pub(super) fn marked_rows(shape: &Shape, marks: &ByMark<Vec<Square>>) -> Vec<String> {
    let symbol = |place| match Mark::BOTH.into_iter().find(|&mark| marks[mark].contains(&place)) {
        Some(mark) => mark.letter(),
        None if shape.has(place) => '.',
        None => '#',
    };
    (0..shape.rows())
        .map(|row| (0..shape.cols()).map(|col| symbol(Square::new(row, col))).collect())
        .collect()
}

/// The inverse of [`rows`].
pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Shape, ParseError> {
    let lines: Vec<_> = (1..).zip(rows).map(|(number, row)| Line { number, text: row.as_ref() }).collect();
    Ok(parse(&lines)?.shape)
}

pub(super) fn parse(lines: &[Line]) -> Result<Picture, ParseError> {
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
    Picture::from_fn(grid.len(), width, |row, col| grid[row][col]).map_err(|error| first.error(0, error))
}

fn read_row(line: &Line) -> Result<Vec<char>, ParseError> {
    let mut row = Vec::new();
    for (offset, found) in line.ink() {
        if !matches!(found, '.' | '#') && mark_of(found).is_none() {
            let expected = "'.' for a square, '#' for a hole, X or O";
            return Err(line.error(offset, Cause::Stray { found, expected }));
        }
        if row.len() == usize::from(MAX_SIDE) {
            return Err(line.error(offset, SizeError));
        }
        row.push(found);
    }
    Ok(row)
}
