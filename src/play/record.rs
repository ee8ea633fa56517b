use std::sync::Arc;

use jiff::Timestamp;

use super::{Finish, Game, GameKind, Id, Player};
use crate::engine::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};

/// A game as it is kept, finished or not. It holds no [`Position`], so that many of them stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: Id,
    pub kind: GameKind,
    /// When it last changed.
    pub time: Timestamp,
    pub board: Arc<Board>,
    pub players: ByMark<Player>,
    pub moves: Box<[Square]>,
    pub outcome: Option<Outcome>,
    pub resigned: Option<Mark>,
    pub assisted: bool,
}

impl Record {
    pub fn new(game: &Game, time: Timestamp) -> Record {
        Record {
            id: game.id,
            kind: game.kind,
            time,
            board: game.board().clone(),
            players: game.players.clone(),
            moves: game.position.moves().into(),
            outcome: game.outcome(),
            resigned: game.resigned,
            assisted: game.assisted,
        }
    }

    pub fn replay(&self) -> Result<Game, MoveError> {
        Ok(Game {
            id: self.id,
            kind: self.kind,
            position: Position::replay(self.board.clone(), &self.moves)?,
            players: self.players.clone(),
            resigned: self.resigned,
            assisted: self.assisted,
        })
    }

    /// Whether there is anything to keep.
    pub fn has_begun(&self) -> bool {
        !self.moves.is_empty() || self.resigned.is_some()
    }

    /// What the scores take from this game, if it is over and counts.
    pub fn finish(&self) -> Option<Finish> {
        let outcome = self.outcome.filter(|_| self.kind != GameKind::Practice)?;
        Some(Finish { players: ByMark::from_fn(|mark| self.players[mark].id()), outcome })
    }
}
