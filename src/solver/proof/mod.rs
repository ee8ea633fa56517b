//! Answers one kind of question, and never by a guess: can the attacker force a line?
//!
//! [`Prover`] picks among three methods. `exhaustive` can answer either way, `threats` finds wins on boards
//! too large for that, and `tiling` shows that very long lines can always be stopped.

mod exhaustive;
mod goal;
#[cfg(test)]
mod oracle;
mod prover;
mod threats;
mod tiling;

pub use goal::{Answer, Limit};
pub use prover::Prover;
