//! Tells a title from a first row. Taking a row for a title would silently change the board, so a doubtful
//! line counts as a row and gets an error.

use super::length::words;
use super::{Cause, Line, ParseError, mark_of};
use crate::engine::typed::plain_text;
use crate::engine::{ByMark, Mark, Square};

/// What lies between a file's first line and the picture below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Blank,
    KLine,
}

pub(super) fn is_title(first: &Line, gap: Gap, row: &Line) -> Result<bool, ParseError> {
    let ink: Vec<char> = first.ink().map(|(_, c)| c).collect();
    let width = row.ink().count();
    let picture_symbols = ink.iter().filter(|&&c| ".#+-|…".contains(c)).count();
    if 2 * picture_symbols > ink.len() {
        return Ok(false);
    }
    let is_row_sized = ink.len().abs_diff(width) <= 1;
    let has_words = ink.iter().any(|&c| c.is_alphanumeric() && mark_of(c).is_none() && c != '0');
    let is_all_row_symbols = ink.iter().all(|&c| is_row_symbol(c));
    let error = |cause| Err(first.error(first.indent(), cause));
    match gap {
        Gap::KLine if is_all_row_symbols => Ok(true),
        _ if is_all_row_symbols && picture_symbols > 0 => Ok(false),
        Gap::Blank if is_all_row_symbols && ink.len() == width => error(Cause::MarksOrTitle),
        Gap::None if !has_words => Ok(false),
        Gap::None if is_row_sized && (picture_symbols > 0 || ink.iter().all(|&c| c == ink[0])) => Ok(false),
        _ if !is_all_row_symbols && holds_a_row(first, gap, width) => error(Cause::RowWithWords),
        _ => Ok(true),
    }
}

/// Refuses a title such as `O to move` over marks that give the turn to the other side.
pub(super) fn check_turn(title: &Line, marks: &ByMark<Vec<Square>>) -> Result<(), ParseError> {
    let waiting = if marks.x.len() > marks.o.len() { Mark::X } else { Mark::O };
    let (words, letter) = (words(&plain_text(title.text)), waiting.to_string().to_lowercase());
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let gives_turn = |start: usize| match words[start..] {
        [who, "to", "move" | "play" | "go", ..]
        | [who, "moves" | "plays", ..]
        | [who, "s", "turn" | "move" | "go", ..]
        | ["turn", who, ..] => who == letter,
        _ => false,
    };
    let is_position = !marks.x.is_empty() || !marks.o.is_empty();
    if is_position && (0..words.len()).any(gives_turn) {
        return Err(title.error(title.indent(), Cause::WrongTurn(waiting)));
    }
    Ok(())
}

fn is_row_symbol(c: char) -> bool {
    c == '.' || c == '#' || mark_of(c).is_some()
}

/// Whether there is something like a row among a line's words, as in `....  top row`.
fn holds_a_row(line: &Line, gap: Gap, width: usize) -> bool {
    let text: Vec<char> = line.chars().collect();
    let mut runs = vec![String::new()];
    let mut after_word = false;
    for piece in text.chunk_by(|&a, &b| a == b || a.is_alphanumeric() && b.is_alphanumeric()) {
        let is_ellipsis = after_word && piece == ['.'; 3];
        let is_part_of_a_row = piece.iter().all(|&c| is_row_symbol(c)) && !is_ellipsis;
        match runs.last_mut() {
            Some(run) if is_part_of_a_row => run.extend(piece),
            _ if piece[0].is_whitespace() => {}
            _ => runs.push(String::new()),
        }
        after_word = piece[0].is_alphanumeric() && !is_part_of_a_row;
    }
    runs.iter().any(|run| match run.contains(['.', '#']) {
        true => run.len() == width.max(2) || run.len() >= 3 && run.len().abs_diff(width) == 1,
        false => run.len() == width.max(2) && gap == Gap::None,
    })
}
