//! Proves who wins, and builds the computer's play and the coach on those proofs.
//!
//! From the bottom up: a [`Budget`] limits every search; `proof` answers yes-or-no questions; [`Solver`]
//! turns those answers into values and distances; the levels and `coach` build on it.

mod analysis;
mod best;
mod budget;
mod coach;
pub mod grid;
mod level;
mod line;
pub mod network;
mod proof;
pub mod search;
mod solve;

pub use analysis::Analysis;
pub use budget::Budget;
pub use coach::*;
pub use level::{Computer, Level};
pub use solve::{Score, Solution, Solver, Value};
