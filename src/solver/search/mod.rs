//! The heuristic search, for positions too large to prove.
//!
//! `tree` is an alpha-beta search that the network guides, `depth` prices its moves, `root` deepens it, and
//! `pace` says when to stop. What they return is an [`Estimate`], and is never reported as a fact.
//!
//! ```
//! use std::sync::Arc;
//! use tictactoe::engine::{Board, Name, Position, Shape, Square};
//! use tictactoe::solver::{Budget, search::Search};
//!
//! let board = Board::new(Name::shortened("large"), Shape::rectangle(15, 15)?, 5)?;
//! let moves = [(7, 6), (0, 0), (7, 7), (0, 14), (7, 8)].map(|(row, col)| Square::new(row, col));
//! let position = Position::replay(Arc::new(board), &moves)?;
//!
//! let reply = Search::default().choose(&position, &Budget::unlimited().at_most(10_000), 0).unwrap();
//! assert!([Square::new(7, 5), Square::new(7, 9)].contains(&reply.square), "it closes the open three");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod depth;
pub(super) mod glance;
mod history;
mod moves;
mod pace;
mod root;
mod score;
mod shortlist;
mod table;
mod tree;

pub use root::{Candidate, Search};
pub use score::Estimate;
