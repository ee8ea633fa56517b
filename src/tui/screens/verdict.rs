//! Who wins on a board, as the picker and the editor show it.

use std::sync::Arc;

use crate::engine::{Board, Position};
use crate::solver::{Score, Value};
use crate::tui::jobs::{Request, Task, Update};
use crate::wording;

pub struct Verdict {
    start: Position,
    score: Option<Score>,
    is_done: bool,
}

impl Verdict {
    pub fn new(board: Arc<Board>) -> Verdict {
        Verdict::of(Position::new(board))
    }

    pub fn of(start: Position) -> Verdict {
        Verdict { start, score: None, is_done: false }
    }

    pub fn position(&self) -> &Position {
        &self.start
    }

    /// For the side to move, once it is proven.
    pub fn value(&self) -> Option<Value> {
        self.score.map(|score| score.value)
    }

    pub fn request(&self) -> Option<Request> {
        (!self.is_done).then(|| Request { position: self.start.clone(), task: Task::Verdict })
    }

    pub fn receive(&mut self, update: &Update) {
        match *update {
            Update::Verdict(score) => self.score = Some(score),
            _ => self.is_done = true,
        }
    }

    pub fn text(&self) -> String {
        match self.score {
            Some(score) => wording::verdict(self.start.to_move(), score),
            None if self.is_done => "Not solved yet: too hard to prove here".to_owned(),
            None => "Not solved yet...".to_owned(),
        }
    }
}
