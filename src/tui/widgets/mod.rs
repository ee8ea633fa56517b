//! The pieces that screens are made of. Each borrows what it shows. Those that take clicks have the map
//! of [`Clicks`](super::clicks::Clicks) as their state.

mod big_score;
mod board;
mod chrome;
mod contenders;
mod field;
mod graph;
mod grid;
mod header;
mod painter;
mod pane;
mod rows;
mod scoreboard;
mod steppers;
#[cfg(test)]
mod tests;
mod text;

pub use board::{BoardView, Notes, Viewport};
pub use chrome::{Footer, StatusLine, TooSmall};
pub use contenders::Contender;
pub use field::{Field, FieldView};
pub use graph::Graph;
pub use grid::GridView;
pub use header::Header;
pub use pane::{beside_pane, beside_small_pane, pane};
pub use rows::{Rows, Selection};
pub use scoreboard::{PastGame, Scoreboard};
pub use steppers::{Stepper, Steppers};
pub use text::{spread_clusters, wrapped};
