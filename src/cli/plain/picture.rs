//! A position in text.

use crate::engine::{Mark, Position, Shape, Square, text};

/// The most rows or columns that need no numbers.
const COUNTABLE: u8 = 4;

/// A position as text. `note` may give a character to show on a free square.
pub fn draw(position: &Position, note: impl Fn(Square) -> Option<char>) -> String {
    let board = position.board();
    let content = |square| position.mark_at(square).map(Mark::letter).or_else(|| note(square));
    if board.shape().rows().max(board.shape().cols()) > COUNTABLE {
        return numbered(board.shape(), |square| content(square).unwrap_or('.'));
    }
    if !board.has_digits() {
        return text::draw(board.shape(), |square| content(square).unwrap_or(' '));
    }
    let cell = |square| match content(square) {
        _ if !board.shape().has(square) => "#".to_owned(),
        Some(symbol) => symbol.to_string(),
        None => board.label(square),
    };
    let row = |row| format!(" {}\n", [0, 1, 2].map(|col| cell(Square::new(row, col))).join(" | "));
    [0, 1, 2].map(row).join("-----------\n")
}

/// With no walls, which a screen reader would read out. As in a board file, `#` is a hole.
fn numbered(shape: &Shape, content: impl Fn(Square) -> char) -> String {
    let numbers: String = (1..=shape.cols()).map(|col| format!("{col:>3}")).collect();
    let symbol = |cell| format!("{:>3}", if shape.has(cell) { content(cell) } else { '#' });
    let row = |row| {
        format!(
            "{:>2}{}\n",
            row + 1,
            (0..shape.cols()).map(|col| symbol(Square::new(row, col))).collect::<String>()
        )
    };
    format!("  {numbers}\n") + &(0..shape.rows()).map(row).collect::<String>()
}
