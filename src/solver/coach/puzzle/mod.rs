//! Puzzles: positions with one quickest way to begin a forced win.

mod compose;
mod judge;
mod players;

pub use compose::{NoPuzzle, Puzzle};
pub use judge::{Flaw, Ruling, judge, winning_move};
