//! One game between two players.

use std::sync::Arc;

use jiff::Timestamp;

use super::{GameResult, Id, Player, PlayerId, Refusal};
use crate::engine::{Board, ByMark, Mark, MoveError, Outcome, Position, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub id: Id,
    pub kind: GameKind,
    pub position: Position,
    pub players: ByMark<Player>,
    pub resigned: Option<Mark>,
    /// Whether the coach or undo was used.
    pub assisted: bool,
    /// When it was last played in. It is only shown: the clock can be wrong, so nothing is ordered by it.
    pub time: Timestamp,
    /// Its place in the order in which games were finished, once the record has given it one.
    pub finish_number: Option<i64>,
}

/// What a game counts towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// The running score and the all-time records.
    Casual,
    /// Those, and this tournament.
    Tournament(Id),
    /// Nothing any more: the organiser of this tournament has reopened its result.
    Reopened(Id),
    /// Nothing.
    Practice,
}

impl GameKind {
    pub fn tournament(self) -> Option<Id> {
        match self {
            GameKind::Tournament(id) | GameKind::Reopened(id) => Some(id),
            GameKind::Casual | GameKind::Practice => None,
        }
    }
}

impl Game {
    pub fn new(board: Arc<Board>, [opener, replier]: [Player; 2], kind: GameKind) -> Game {
        let players =
            ByMark::from_fn(|mark| if mark == board.opener() { opener.clone() } else { replier.clone() });
        Game {
            id: Id::random(),
            kind,
            position: Position::new(board),
            players,
            resigned: None,
            assisted: false,
            time: Timestamp::now(),
            finish_number: None,
        }
    }

    pub fn board(&self) -> &Arc<Board> {
        self.position.board()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|mark| Outcome::Won(mark.other())).or(self.position.outcome())
    }

    pub fn result(&self) -> Option<GameResult> {
        Some(GameResult {
            players: ByMark::from_fn(|mark| self.players[mark].id()),
            outcome: self.outcome()?,
        })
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

    /// Whether it is neither under way nor over.
    pub fn is_untouched(&self) -> bool {
        !self.is_under_way() && !self.is_over()
    }

    /// Whether it is over, and is part of the scores.
    pub fn counts(&self) -> bool {
        self.is_over() && matches!(self.kind, GameKind::Casual | GameKind::Tournament(_))
    }

    /// Whether this is the same game as another, and has got exactly as far.
    pub fn has_same_moves(&self, other: &Game) -> bool {
        self.id == other.id
            && self.position.moves() == other.position.moves()
            && self.resigned == other.resigned
    }

    /// An unscored copy.
    pub fn to_practice(&self, id: Id) -> Game {
        Game { id, kind: GameKind::Practice, finish_number: None, time: Timestamp::now(), ..self.clone() }
    }

    pub fn place(&mut self, square: Square, by_human: bool) -> Result<(), Refusal> {
        if self.mover().ok_or(MoveError::GameOver)?.is_human() != by_human {
            return Err(Refusal::OutOfTurn);
        }
        self.position.play(square)?;
        self.time = Timestamp::now();
        Ok(())
    }

    pub fn resign(&mut self, mark: Mark) -> Result<(), Refusal> {
        if !self.players[mark].is_human() {
            return Err(Refusal::NobodyToResign);
        }
        self.resigned = Some(mark);
        self.time = Timestamp::now();
        Ok(())
    }

    /// How many moves an undo would leave.
    pub fn check_undo(&self) -> Result<usize, Refusal> {
        if self.is_over() {
            return Err(Refusal::Final);
        }
        self.last_human_ply().ok_or(Refusal::NothingToUndo)
    }

    /// Goes back to before the last move that a person made.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        self.position = self.position.rewound(self.check_undo()?);
        self.assisted = true;
        Ok(())
    }

    fn last_human_ply(&self) -> Option<usize> {
        (0..self.position.moves().len()).rfind(|&ply| self.players[self.position.mover_at(ply)].is_human())
    }
}
