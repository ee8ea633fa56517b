//! Proves who wins, and builds the computer's play and the coach on those proofs.
//!
//! ```
//! use std::sync::Arc;
//! use std::time::Duration;
//! use tictactoe::engine::{Position, builtin};
//! use tictactoe::solver::{Budget, Solver, Value};
//!
//! // An edge is the wrong answer to the centre.
//! let position = Position::from_list(Arc::new(builtin::CLASSIC.board()), "2,2 1,2")?;
//! let budget = Budget::new(Duration::from_secs(10));
//! let solver = Solver::new(&position, &budget);
//!
//! let solution = solver.solve(&budget).proven().ok_or("time ran out")?;
//! let solution = solver.with_distance(solution, &budget);
//! assert_eq!(solution.score.value, Value::Win);
//! assert_eq!(solution.score.own_moves(), Some(3));
//! assert_eq!(solver.line(solution, &budget).len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! From the top down, with `docs/solver.md` for the method and the words:
//!
//! | Modules | Job |
//! |---|---|
//! | `coach`, `level` | Hints, reviews, puzzles, and the computer's play |
//! | `solve`, `choose` | [`Solver`]: the one way to ask for a value, a move, a distance or a forced line |
//! | [`proof`], [`search`] | Proofs, which are facts, and estimates, which are not |
//! | [`grid`], [`network`], [`bits`], `budget` | What both share: a fast board, an order of moves, bit sets, and a [`Budget`] |

pub mod bits;
mod budget;
mod choose;
mod coach;
pub mod grid;
mod level;
pub mod network;
pub mod proof;
pub mod search;
mod solve;

pub use budget::Budget;
pub use coach::*;
pub use level::{Computer, Level, LevelError};
pub use solve::{Evaluation, Score, Solution, Solver, Value};
