//! A game written as a list of moves.

use std::sync::Arc;

use super::typed::plain_text;
use super::{Board, Position, clean, clip};

/// The move of a list that could not be read or played. Moves count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({text}): {reason}")]
pub struct ListError {
    pub number: usize,
    pub text: String,
    pub reason: String,
}

/// What may stand between two moves.
const SEPARATORS: [char; 6] = [' ', ',', ';', '-', '/', '"'];
/// The most columns of a wrong move that an error repeats.
const QUOTED_WIDTH: usize = 20;

impl Position {
    /// Plays a list on an empty board. Each move is a square as [`Board::read_square`] takes it, and may have
    /// a move number before it. Moves in letters need nothing between them: `2,2 1,1`, `1. h8 i9`, `H8I9`.
    pub fn from_list(board: Arc<Board>, list: &str) -> Result<Position, ListError> {
        Position::new(board).play_list(list)
    }

    /// [`Position::from_list`], going on from this position. The list's moves count from 1.
    pub fn play_list(mut self, list: &str) -> Result<Position, ListError> {
        let list = plain_text(&clean(list));
        let mut rest = list.trim_start_matches(SEPARATORS);
        let mut number = 0;
        while !rest.is_empty() {
            number += 1;
            let (text, after) = split_move(skip_move_number(rest, number, self.board()));
            let wrong =
                |reason: String| ListError { number, text: clip(text, QUOTED_WIDTH).to_owned(), reason };
            let square = self.board().read_square(text).map_err(|error| wrong(error.to_string()))?;
            self.play(square).map_err(|error| wrong(error.to_string()))?;
            rest = after.trim_start_matches(SEPARATORS);
        }
        Ok(self)
    }
}

/// A number counts as one only if it is that of the next move or pair of moves, and a move follows it.
/// Anything else is left to be read as a square, so that no square is ever dropped as a number.
fn skip_move_number<'a>(text: &'a str, due: usize, board: &Board) -> &'a str {
    let (digits, after_digits) = split_digits(text);
    let after_dots = after_digits.trim_start_matches(['.', ')', ':']);
    let next = after_dots.trim_start();
    let is_due = digits.parse().is_ok_and(|number: usize| number == due || number == due.div_ceil(2));
    let is_set_off = match next.chars().next() {
        None => false,
        Some(first) if after_dots == after_digits => first.is_ascii_alphabetic() && !board.has_digits(),
        // `1.2` might be meant as a row and a column.
        Some(first) => !first.is_ascii_digit() || next != after_dots || split_digits(next).1.starts_with(','),
    };
    if is_due && is_set_off { next } else { text }
}

/// The first move and what follows it. If the text does not start with one, its first word.
fn split_move(text: &str) -> (&str, &str) {
    let after = match text.chars().next() {
        Some('(') => text.split_once(')').map(|(_, after)| after),
        Some(first) if first.is_ascii_alphabetic() => {
            let (row, after) = split_digits(text.trim_start_matches(|c: char| c.is_ascii_alphabetic()));
            (!row.is_empty()).then_some(after)
        }
        Some(first) if first.is_ascii_digit() => after_numbers(text),
        _ => None,
    };
    match after {
        // A full stop may end the list.
        Some(".") => (&text[..text.len() - 1], ""),
        Some(after) => text.split_at(text.len() - after.len()),
        None => text.split_once(' ').unwrap_or((text, "")),
    }
}

/// What follows `5` or `2,3`. `None` if it runs on, as `2,3,4` and `2.3` do.
fn after_numbers(text: &str) -> Option<&str> {
    let (_, mut after) = split_digits(text);
    for comma in [',', ';'] {
        let (col, after_col) =
            split_digits(after.trim_start().strip_prefix(comma).unwrap_or("").trim_start());
        if !col.is_empty() {
            if after_col.strip_prefix(comma).is_some_and(|more| !split_digits(more).0.is_empty()) {
                return None;
            }
            after = after_col;
            break;
        }
    }
    (matches!(after, "" | ".") || after.starts_with([' ', ',', ';', '"'])).then_some(after)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}
