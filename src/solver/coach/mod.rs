//! Explains positions and games, on top of the searches.

mod hint;
mod puzzle;
mod review;

pub use hint::{Hint, Reason, hint};
pub use puzzle::{Flaw, NoPuzzle, Puzzle, Ruling, judge};
pub use review::{Finding, Mistake, Slip, review};
