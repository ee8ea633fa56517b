//! The score of every free square, as the updates come in.

use std::collections::HashMap;

use crate::engine::{Position, Square};
use crate::solver::Score;
use crate::tui::jobs::{Request, Task, Update};

#[derive(Default)]
pub struct Overlay {
    pub scores: HashMap<Square, Score>,
    is_done: bool,
}

/// Keeps an overlay for one position, so that an old one is never shown on a new position.
#[derive(Default)]
pub struct Analyst {
    pub is_on: bool,
    known: Option<(Position, Overlay)>,
    blank: Overlay,
}

impl Analyst {
    pub fn legend(position: &Position) -> String {
        format!("{} to move: Win or Loss in n, = draw", position.to_move())
    }

    pub fn overlay(&self, position: &Position) -> Option<&Overlay> {
        let known = self.known.as_ref().filter(|(analysed, _)| analysed == position);
        (self.is_on && position.outcome().is_none())
            .then(|| known.map_or(&self.blank, |(_, overlay)| overlay))
    }

    pub fn request(&self, position: &Position) -> Option<Request> {
        (!self.overlay(position)?.is_done)
            .then(|| Request { position: position.clone(), task: Task::Analysis })
    }

    pub fn receive(&mut self, position: &Position, update: &Update) {
        self.known.take_if(|(analysed, _)| analysed != position);
        let (_, overlay) = self.known.get_or_insert_with(|| (position.clone(), Overlay::default()));
        match *update {
            Update::MoveScore(square, score) => _ = overlay.scores.insert(square, score),
            _ => overlay.is_done = true,
        }
    }
}
