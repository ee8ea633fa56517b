//! The drawn form of a picture, in which a square is a space with walls on all four sides.
//!
//! Counted from the top left corner, walls lie on even lines and columns and spaces on odd ones.

use super::{Cause, Line, ParseError, Picture, mark_of};
use crate::engine::{MAX_SIDE, Shape, SizeError, Square};

/// Draws a shape with `content` in each square. Every line ends in a newline.
pub fn draw(shape: &Shape, content: impl Fn(Square) -> char) -> String {
    let (rows, cols) = (i32::from(shape.rows()), i32::from(shape.cols()));
    // A row or column with no squares would vanish, so its holes get walls of their own.
    let walled = |row: i32, col: i32| {
        let bare = || !(0..cols).any(|c| shape.has_at(row, c)) || !(0..rows).any(|r| shape.has_at(r, col));
        shape.has_at(row, col) || (0..rows).contains(&row) && (0..cols).contains(&col) && bare()
    };
    let symbol = |y: i32, x: i32| {
        let (row, col) = (y / 2, x / 2);
        let beside = |steps: &[(i32, i32)]| steps.iter().any(|(up, left)| walled(row - up, col - left));
        let surrounded = || [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().all(|&step| beside(&[step]));
        match (y % 2, x % 2) {
            (0, 0) if beside(&[(0, 0), (0, 1), (1, 0), (1, 1)]) => '+',
            (0, 1) if beside(&[(0, 0), (1, 0)]) => '-',
            (1, 0) if beside(&[(0, 0), (0, 1)]) => '|',
            (1, 1) if shape.has_at(row, col) => content(Square::new(row as u8, col as u8)),
            (1, 1) if walled(row, col) || surrounded() => '#',
            _ => ' ',
        }
    };
    let line = |y| (0..=2 * cols).map(|x| symbol(y, x)).collect::<String>().trim_end().to_owned() + "\n";
    (0..=2 * rows).map(line).collect()
}

pub(super) fn parse(lines: &[Line]) -> Result<Picture, ParseError> {
    const EXTENT: usize = 2 * MAX_SIDE as usize + 1;
    let margin = lines.iter().map(Line::indent).min().unwrap_or(0);
    let ink = || {
        let numbered = lines.iter().enumerate();
        numbered.flat_map(|(y, line)| line.ink().map(move |(offset, found)| (y, offset - margin, found)))
    };
    let error = |y: usize, x: usize, cause: Cause| lines[y].error(x + margin, cause);

    // One spare line and column, so that a space on the last of each can look for its walls.
    let mut grid = [[' '; EXTENT + 2]; EXTENT + 2];
    let mut width = 0;
    for (y, x, found) in ink() {
        let (wanted, expected) = match (y % 2, x % 2) {
            (0, 0) => ('+', "'+' or a space"),
            (0, _) => ('-', "'-' or a space"),
            (_, 0) => ('|', "'|' or a space"),
            _ if mark_of(found).is_some() => (found, ""),
            _ => ('#', "a space, '#' for a hole, X or O"),
        };
        if found != wanted {
            return Err(error(y, x, Cause::Stray { found, expected }));
        }
        if y >= EXTENT || x >= EXTENT {
            return Err(error(y, x, SizeError.into()));
        }
        grid[y][x] = found;
        width = width.max(x + 1);
    }

    let enclosed = |y: usize, x: usize| {
        y % 2 == 1
            && x % 2 == 1
            && [grid[y - 1][x], grid[y + 1][x], grid[y][x - 1], grid[y][x + 1]] == ['-', '-', '|', '|']
    };
    let is_loose = |&(y, x, found): &(usize, usize, char)| match found {
        '-' => !enclosed(y + 1, x) && !enclosed(y.saturating_sub(1), x),
        '|' => !enclosed(y, x + 1) && !enclosed(y, x.saturating_sub(1)),
        _ => false,
    };
    if let Some((y, x, _)) = ink().find(is_loose) {
        return Err(error(y, x, Cause::LooseWall));
    }
    if let Some((y, x, _)) = ink().find(|&(y, x, found)| mark_of(found).is_some() && !enclosed(y, x)) {
        return Err(error(y, x, Cause::LooseMark));
    }
    let symbol = |row: usize, col: usize| {
        let (y, x) = (2 * row + 1, 2 * col + 1);
        if enclosed(y, x) { grid[y][x] } else { '#' }
    };
    Picture::from_fn(lines.len() / 2, width / 2, symbol).map_err(|_| error(0, 0, Cause::NoPicture))
}
