use std::sync::Arc;

use super::Player;
use crate::engine::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};
use crate::solver::Level;

/// One game between two players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub position: Position,
    pub players: ByMark<Player>,
    pub resigned: Option<Mark>,
    /// Whether a hint, the analysis overlay or undo was used.
    pub assisted: bool,
}

/// Why a command changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("it is not your turn yet")]
    OutOfTurn,
    #[error("there is no move to undo")]
    NothingToUndo,
    #[error("a finished game is final")]
    Final,
    #[error("no undo or hints in a tournament game")]
    NoHelp,
    #[error("not while a tournament is being played on this board")]
    InTournament,
    #[error("there is no finished tournament to play again")]
    NoRematch,
}

impl Game {
    pub fn new(board: Arc<Board>, [opener, second]: [Player; 2]) -> Game {
        let players =
            ByMark::from_fn(|mark| if mark == board.opener() { opener.clone() } else { second.clone() });
        Game { position: Position::new(board), players, resigned: None, assisted: false }
    }

    pub fn board(&self) -> &Arc<Board> {
        self.position.board()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|mark| Outcome::Won(mark.other())).or(self.position.outcome())
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    /// Whose turn it is, until the game is over.
    pub fn mover(&self) -> Option<&Player> {
        (!self.is_over()).then(|| &self.players[self.position.to_move()])
    }

    pub fn computer_to_move(&self) -> Option<Level> {
        match self.mover()? {
            Player::Computer(level) => Some(*level),
            Player::Human(_) => None,
        }
    }

    pub fn humans(&self) -> usize {
        Mark::BOTH.into_iter().filter(|&mark| self.players[mark].is_human()).count()
    }

    /// Whether a person has moved in this game and has yet to finish it.
    pub fn is_under_way(&self) -> bool {
        !self.is_over() && self.last_human_ply().is_some()
    }

    pub(super) fn place(&mut self, square: Square, by_human: bool) -> Result<(), Refusal> {
        if self.mover().ok_or(MoveError::GameOver)?.is_human() != by_human {
            return Err(Refusal::OutOfTurn);
        }
        Ok(self.position.play(square)?)
    }

    /// Goes back to before the last move that a person made.
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::Final);
        }
        self.position = self.position.rewound(self.last_human_ply().ok_or(Refusal::NothingToUndo)?);
        self.assisted = true;
        Ok(())
    }

    /// Who would lose by leaving now: the person to move, or else the person waiting.
    pub fn resigner(&self) -> Option<Mark> {
        let mover = self.position.to_move();
        [mover, mover.other()].into_iter().find(|&mark| !self.is_over() && self.players[mark].is_human())
    }

    fn last_human_ply(&self) -> Option<usize> {
        (0..self.position.moves().len()).rfind(|&ply| self.players[self.position.mover_at(ply)].is_human())
    }
}
