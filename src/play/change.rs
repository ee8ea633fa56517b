//! What a command has done that should outlast the program.

use std::sync::Arc;

use super::{Id, Person, Record, Seats, Setup, Tournament};
use crate::engine::{Board, Name};

/// Each names only what it touches, so that it cannot undo the work of another copy of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// It applies only if the kept game is still as it was `before`.
    Game {
        before: Box<Record>,
        after: Box<Record>,
    },
    /// It applies only if the kept tournament is still at the revision that this one `replaces`.
    Tournament {
        replaces: Option<Id>,
        after: Box<Tournament>,
    },
    Opened(Arc<Board>),
    Setup(Arc<Board>, Setup),
    Bookmarks(Arc<Board>, Bookmarks),
    Seats(Seats),
    Renamed {
        person: Person,
        name: Name,
    },
    Merged {
        person: Person,
        into: Person,
    },
    BoardRenamed {
        from: Name,
        to: Name,
    },
    /// The running scores start again from here.
    FreshStart,
    /// The advice with this key has been given.
    Advised(String),
    PuzzleTried {
        solved: bool,
    },
}

/// What to come back to on one board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bookmarks {
    pub casual: Option<Id>,
    pub practice: Option<Id>,
    pub tournament: Option<Id>,
    /// Casual games that other players have displaced, oldest first.
    pub waiting: Vec<Id>,
}
