//! A position given by where the marks are, and not by how they got there.

use std::sync::Arc;

use super::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};

/// Why no game could have left these marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("there are {x} X and {o} O, but players take turns, so neither can be more than one ahead")]
    Counts { x: usize, o: usize },
    #[error("X and O both have a line, but the game ends at the first")]
    BothWon,
    #[error("{0} has won twice: no one move made all of their lines, and the game ends at the first")]
    WonTwice(Mark),
    #[error("{0} has a line, but by the count of marks {other} moved after it", other = .0.other())]
    PlayedOn(Mark),
    #[error(transparent)]
    Move(#[from] MoveError),
}

impl Position {
    /// A game that leaves these marks, in an order that is legal but made up.
    ///
    /// Whoever has more marks opened, or else the board's own opener. A tie ends the game as soon as nobody
    /// can finish a line, so a drawn position may come back without its last few marks.
    pub fn from_marks(board: Board, marks: &ByMark<Vec<Square>>) -> Result<Position, SetupError> {
        let (x, o) = (marks.x.len(), marks.o.len());
        let (opener, last_mover) = match x {
            _ if x == o => (board.opener(), board.opener().other()),
            _ if x == o + 1 => (Mark::X, Mark::X),
            _ if x + 1 == o => (Mark::O, Mark::O),
            _ => return Err(SetupError::Counts { x, o }),
        };
        let lines = ByMark::from_fn(|mark| {
            let is_complete = |line: &&[Square]| line.iter().all(|square| marks[mark].contains(square));
            board.lines().filter(is_complete).collect::<Vec<_>>()
        });
        if !lines.x.is_empty() && !lines.o.is_empty() {
            return Err(SetupError::BothWon);
        }
        let mut order = marks.clone();
        if let Some(winner) = Mark::BOTH.into_iter().find(|&mark| !lines[mark].is_empty()) {
            let is_on_all = |square: &Square| lines[winner].iter().all(|line| line.contains(square));
            let place = order[winner].iter().position(is_on_all).ok_or(SetupError::WonTwice(winner))?;
            if winner != last_mover {
                return Err(SetupError::PlayedOn(winner));
            }
            order[winner][place..].rotate_left(1);
        }
        let mut position = Position::new(Arc::new(board.opened_by(opener)));
        for ply in 0..x + o {
            if position.outcome() == Some(Outcome::Tied) {
                break;
            }
            position.play(order[position.to_move()][ply / 2])?;
        }
        Ok(position)
    }
}
