//! The pieces that screens are made of. Each borrows what it shows. Those that take clicks have the map
//! of [`Clicks`](super::clicks::Clicks) as their state.

mod big_score;
mod board;
mod chrome;
mod contenders;
mod dials;
mod field;
mod grid;
mod header;
mod labels;
mod marks;
mod numbers;
mod pane;
mod pen;
mod rows;
mod scoreboard;
#[cfg(test)]
mod tests;
mod text;
mod walls;

pub use board::{BoardView, Notes, Viewport};
pub use chrome::{Footer, StatusLine, TooSmall};
pub use contenders::Contender;
pub use dials::{Dial, Dials};
pub use field::{Field, FieldView};
pub use grid::GridView;
pub use header::Header;
pub use pane::{beside_pane, beside_small_pane, pane};
pub use rows::{Rows, Selection};
pub use scoreboard::{PastGame, Scoreboard};
pub use text::{spread_clusters, wrapped};
