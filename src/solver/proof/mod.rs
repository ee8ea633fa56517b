//! Depth-first proof-number search. It answers one kind of question: can the attacker force a line?
//!
//! A node is *proven* when its mover gets what they want: a line for the attacker, or for the defender,
//! to deny one. The open part of the tree is kept in memory, and what is settled goes to the table.

mod bits;
mod chain;
mod expand;
mod goal;
mod graph;
mod moves;
mod node;
#[cfg(test)]
mod oracle;
mod pairing;
mod parallel;
mod prover;
pub mod searcher;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod tiling;
mod worker;

pub use goal::{Answer, Goal, Limit, Role};
pub use prover::Prover;
