//! The rules: what a board is, which moves are legal, and when a game is over.
//!
//! ```
//! use std::sync::Arc;
//! use tictactoe::engine::{Board, Mark, Name, Outcome, Position, Shape};
//!
//! let board = Board::new(Name::shortened("strip"), Shape::rectangle(2, 5)?, 3)?;
//! let mut position = Position::from_list(Arc::new(board), "b1 a2 c1")?;
//! assert_eq!(position.to_move(), Mark::O);
//! assert_eq!(position.threats(Mark::X).count(), 2);
//!
//! position.play("1,1".parse()?)?;
//! position.play("1,4".parse()?)?;
//! assert_eq!(position.outcome(), Some(Outcome::Won(Mark::X)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
pub mod board_file;
pub mod builtin;
mod list;
mod mark;
mod name;
mod position;
mod shape;
mod square;

pub use board::{Board, BoardError, DEFAULT_K, K_RANGE, Numbering};
pub use list::ListError;
pub use mark::{ByMark, Mark};
pub use name::{Name, NameError, ascii_form, ascii_text, clean, clip, fold, width};
pub use position::{MoveError, Outcome, Position, SetupError};
pub use shape::{MAX_SIDE, Shape, SizeError, Symmetry};
pub use square::{Direction, Square, SquareError};
