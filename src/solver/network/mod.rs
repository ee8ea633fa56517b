//! A small neural network that guesses who is winning and which moves are likely. It proves nothing.
//!
//! `examples/train` makes its weights from games against itself.

mod embeddings;
mod evaluator;
mod pool;
pub mod tracks;
pub mod weights;

pub use evaluator::{Evaluator, Judgement, Network, Rated};
