//! Proves who wins, and builds the computer's play and the coach on those proofs.
//!
//! From the bottom up: `bits`, `state` and `graph` hold a position; `chain`, `pairing` and `moves` are
//! the shortcuts; `proof` is the search; [`Solver`] turns its yes-or-no answers into values and distances.

mod analysis;
mod best;
mod bits;
mod budget;
mod chain;
mod estimate;
mod graph;
mod hint;
mod level;
mod moves;
mod pairing;
mod proof;
mod review;
mod searcher;
mod solve;
mod state;

pub use analysis::Analysis;
pub use budget::Budget;
pub use hint::{Hint, Reason, hint};
pub use level::{Computer, Level};
pub use review::{Finding, Mistake, Slip, review};
pub use solve::{Score, Solution, Solver, Value};
