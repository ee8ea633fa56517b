//! A position in text.

use crate::engine::{Mark, Position, Square, text};

/// A position as text. `note` may give a character to show on a free square.
pub fn draw(position: &Position, note: impl Fn(Square) -> Option<char>) -> String {
    let board = position.board();
    let content = |square| position.mark_at(square).map(Mark::letter).or_else(|| note(square));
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
