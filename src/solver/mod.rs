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
//! let solution = solver.solve(&budget).ok_or("time ran out")?;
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
//! | `coach`, `level`, `best` | Hints, reviews, puzzles, and the computer's play |
//! | `solve`, `analysis`, `line` | [`Solver`]: values, distances and forced lines, from yes-or-no answers |
//! | `proof`, [`search`] | Those answers, which are facts; and estimates, which are not |
//! | [`grid`], [`network`], `budget` | What both share: a fast board, an order of moves, and a [`Budget`] |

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
pub use level::{Computer, Level, LevelError};
pub use solve::{Score, Solution, Solver, Value};
