//! Explains positions and games, on top of the solver. Whatever is not proven is marked as an estimate.

mod analysis;
mod explain;
mod hint;
mod puzzle;
mod review;
mod verdict;

pub use analysis::{Analysis, MoveLabel, analyse};
pub use explain::{Line, Lines, Reason, explain};
pub use hint::{Hint, hint};
pub use puzzle::{Flaw, NoPuzzle, Puzzle, Ruling, judge, winning_move};
pub use review::{Assessment, GameReview, Mistake, MistakeKind, review};
pub use verdict::{Verdict, verdict};
