//! Explains positions and games, on top of the searches.

mod hint;
mod lines;
mod puzzle;
mod reason;
mod review;
mod survey;

pub use hint::{Hint, hint};
pub use lines::{Line, Lines};
pub use puzzle::{Flaw, NoPuzzle, Puzzle, Ruling, judge, winning_move};
pub use reason::{Reason, explain};
pub use review::{Finding, Mistake, Slip, review};
pub use survey::{Survey, survey};
