//! The pieces that screens are made of. Each borrows what it shows. Those that take clicks have the map
//! of [`Clicks`](super::clicks::Clicks) as their state.

mod board;
mod chrome;
mod field;
mod grid;
mod header;
mod marks;
mod pane;
mod pen;
mod rows;
mod scoreboard;
mod text;
mod walls;

pub use board::{BoardView, Viewport};
pub use chrome::{Footer, StatusLine, TooSmall};
pub use field::{Field, FieldView};
pub use grid::GridView;
pub use header::Header;
pub use pane::{beside_pane, pane};
pub use rows::{Rows, Selection};
pub use scoreboard::{Contender, Scoreboard};
pub use text::{spread_clusters, wrapped};
