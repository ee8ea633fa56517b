//! What the analysis writes in a free square. Every square of one size uses the same form.

use ratatui::style::Style;

use crate::engine::Square;
use crate::solver::{Score, Survey, Value};
use crate::tui::theme::{STRONG, Theme};

/// `None` for a square of which nothing is known.
pub fn of(survey: &Survey, square: Square, width: u16, theme: Theme) -> Option<(String, Style)> {
    let Some(&score) = survey.proven.get(&square) else {
        let rank = survey.estimated.iter().position(|&other| other == square)? + 1;
        return Some((format!("{rank}?"), if rank == 1 { STRONG } else { Style::new() }));
    };
    let style = match score.value {
        Value::Win => theme.highlight(),
        Value::Draw => Style::new(),
        Value::Loss => theme.warning(),
    };
    Some((proven(score, width), style))
}

/// A move's score in the player's own moves, as long as the square allows.
fn proven(score: Score, width: u16) -> String {
    let (letter, word) = match score.value {
        Value::Win => ("W", "win"),
        Value::Draw => ("=", "= draw"),
        Value::Loss => ("L", "loss"),
    };
    match (score.own_moves(), width) {
        (Some(moves), 10..) => format!("{word} in {moves}"),
        (Some(moves), 8..) => format!("{word} {moves}"),
        (None, 8..) => word.to_owned(),
        (Some(moves), _) if moves < 10 || width > 2 => format!("{letter}{moves}"),
        _ => letter.to_owned(),
    }
}
