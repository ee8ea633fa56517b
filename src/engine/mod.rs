//! The rules: what a board is, which moves are legal, and when a game is over.

mod board;
pub mod builtin;
mod list;
mod mark;
mod name;
mod position;
mod shape;
mod square;
pub mod text;

pub use board::{Board, BoardError, DEFAULT_K, K_RANGE, Numbering};
pub use list::ListError;
pub use mark::{ByMark, Mark};
pub use name::{Name, NameError, clean, clip, fold};
pub use position::{MoveError, Outcome, Position};
pub use shape::{MAX_SIDE, Shape, SizeError, Symmetry};
pub use square::{Direction, Square, SquareError};
