//! A small neural network that guesses who is winning and which moves are likely. It proves nothing.
//!
//! `weights` gives its shape, which `examples/train` fits to games against itself. In play, `embeddings` and
//! `pool` keep its sums up to date in integers, and `evaluator` turns them into opinions.

mod embeddings;
mod evaluator;
mod pool;
pub mod tracks;
pub mod weights;

pub use evaluator::{Evaluator, Judgement, Network, Rated};
