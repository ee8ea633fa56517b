//! A game written as a list of moves.

use std::sync::Arc;

use super::{Board, Position};

/// The move of a list that could not be read or played. Moves count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({text}): {reason}")]
pub struct ListError {
    pub number: usize,
    pub text: String,
    pub reason: String,
}

impl Position {
    /// Plays a list such as `2,2 1,1` on an empty board.
    pub fn from_list(board: Arc<Board>, list: &str) -> Result<Position, ListError> {
        let mut position = Position::new(board);
        // A space after a comma, as in `(2, 3)`, does not start another move.
        let list = list.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        for (number, text) in (1..).zip(list.split_whitespace()) {
            let wrong = |reason: String| ListError { number, text: text.to_owned(), reason };
            let square = position.board().read_square(text).map_err(|error| wrong(error.to_string()))?;
            position.play(square).map_err(|error| wrong(error.to_string()))?;
        }
        Ok(position)
    }
}
