//! Depth-first proof-number search over every move, so it can show that there is no win as well as find one.
//!
//! A node is *proven* when its mover gets what they want: a line for the attacker, or for the defender,
//! to deny one. The open part of the tree is kept in memory, and what is settled goes to the table.
//!
//! From the bottom up: `bits`, `state` and `graph` hold a position; `chain`, `pairing` and `moves` are the
//! shortcuts; `node`, `table`, `expand` and `worker` are one thread's search, and `parallel` shares it out.

mod bits;
mod chain;
mod expand;
mod graph;
mod moves;
mod node;
mod pairing;
mod parallel;
mod searcher;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub use graph::Remains;
pub use searcher::{Searcher, searcher};
