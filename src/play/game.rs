use std::sync::Arc;

use super::{Id, Person, Player, PlayerId, Refusal};
use crate::engine::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};

/// One game between two players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub id: Id,
    pub kind: GameKind,
    pub position: Position,
    pub players: ByMark<Player>,
    pub resigned: Option<Mark>,
    /// Whether the coach or undo was used.
    pub assisted: bool,
}

/// What a game counts towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// The running score and the all-time records.
    Casual,
    /// Those, and this tournament.
    Tournament(Id),
    /// Nothing.
    Practice,
}

impl GameKind {
    pub fn tournament(self) -> Option<Id> {
        match self {
            GameKind::Tournament(id) => Some(id),
            GameKind::Casual | GameKind::Practice => None,
        }
    }
}

impl Game {
    pub fn new(board: Arc<Board>, [opener, replier]: [Player; 2], kind: GameKind) -> Game {
        let players =
            ByMark::from_fn(|mark| if mark == board.opener() { opener.clone() } else { replier.clone() });
        let position = Position::new(board);
        Game { id: Id::random(), kind, position, players, resigned: None, assisted: false }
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

    pub fn opener(&self) -> &Player {
        &self.players[self.board().opener()]
    }

    pub fn replier(&self) -> &Player {
        &self.players[self.board().opener().other()]
    }

    pub fn mark_of(&self, player: PlayerId) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.players[mark].id() == player)
    }

    pub fn humans(&self) -> usize {
        Mark::BOTH.into_iter().filter(|&mark| self.players[mark].is_human()).count()
    }

    /// The mark of the person to move, or else of the person waiting.
    pub fn human_mark(&self) -> Option<Mark> {
        let mover = self.position.to_move();
        [mover, mover.other()].into_iter().find(|&mark| self.players[mark].is_human())
    }

    /// Whether there is anything to keep.
    pub fn has_begun(&self) -> bool {
        !self.position.moves().is_empty() || self.resigned.is_some()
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

    pub(super) fn check_undo(&self) -> Result<usize, Refusal> {
        if self.is_over() {
            return Err(Refusal::Final);
        }
        self.last_human_ply().ok_or(Refusal::NothingToUndo)
    }

    /// Goes back to before the last move that a person made.
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        self.position = self.position.rewound(self.check_undo()?);
        self.assisted = true;
        Ok(())
    }

    pub(super) fn follow(&mut self, old: Id, new: &Person) {
        for mark in Mark::BOTH {
            self.players[mark].follow(old, new);
        }
    }

    /// Carries the game over to a board that differs only in its name.
    pub(super) fn move_to(&mut self, board: &Arc<Board>) {
        if let Ok(position) = Position::replay(board.clone(), self.position.moves()) {
            self.position = position;
        }
    }

    fn last_human_ply(&self) -> Option<usize> {
        (0..self.position.moves().len()).rfind(|&ply| self.players[self.position.mover_at(ply)].is_human())
    }
}
