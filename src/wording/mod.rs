//! The sentences and tables that the screen and the commands have in common.

mod coach;
pub mod tables;
mod text_table;
pub mod tournament;

pub use coach::*;
pub use text_table::{Column, TextTable, fit, shorten};

use crate::engine::{Board, ByMark, Mark, Numbering, Outcome, Position, clean};
use crate::play::{GameKind, Player};

/// A reason or an error as a sentence of its own.
pub fn sentence(reason: impl ToString) -> String {
    let reason = clean(&reason.to_string());
    let mut letters = reason.chars();
    let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{capital}{}.", letters.as_str())
}

/// `1 move`, `2 moves`.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b or c`.
pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// What it takes to win.
pub fn aim(board: &Board) -> String {
    match board.numbering() {
        Numbering::Magic => "3 that make 15".to_owned(),
        Numbering::Reading => format!("{} in a row", board.k()),
    }
}

/// How a past game ended, in a few words.
pub fn past_result(players: &ByMark<Player>, kind: GameKind, outcome: Outcome) -> String {
    match outcome {
        Outcome::Won(mark) => format!("{} won", side(players, kind, mark)),
        Outcome::Tied => "Tied".to_owned(),
    }
}

/// Who to credit with a side's moves. In practice they may have come from a list, so it is only the mark.
pub fn side(players: &ByMark<Player>, kind: GameKind, mark: Mark) -> String {
    if kind == GameKind::Practice { mark.to_string() } else { players[mark].to_string() }
}

/// In fifteen, the numbers that a player has taken, in order, if there are any.
pub fn numbers_taken(position: &Position, mark: Mark) -> Option<String> {
    let board = position.board();
    let taken = position.moves().iter().filter(|&&square| position.mark_at(square) == Some(mark));
    let numbers: Vec<_> = taken.map(|&square| board.label(square)).collect();
    (board.numbering() == Numbering::Magic && !numbers.is_empty()).then(|| numbers.join(" "))
}

/// In fifteen, the win as a sum: `8 + 5 + 2 = 15`.
pub fn winning_sum(position: &Position) -> Option<String> {
    let board = position.board();
    let line =
        position.winning_lines().into_iter().next().filter(|_| board.numbering() == Numbering::Magic)?;
    let digits: Vec<_> = line.iter().filter_map(|&square| board.digit(square)).collect();
    let terms: Vec<_> = digits.iter().map(u8::to_string).collect();
    Some(format!("{} = {}", terms.join(" + "), digits.iter().sum::<u8>()))
}
