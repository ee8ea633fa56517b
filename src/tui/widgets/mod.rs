//! The pieces that screens are made of. Each borrows what it shows. Those that take clicks have the map
//! of [`Clicks`](super::input::Clicks) as their state.

mod bars;
mod board;
mod buttons;
mod field;
mod graph;
mod list;
mod painter;
mod pane;
mod scoreboard;

pub use bars::{Footer, Header, Notice, Tone};
pub use board::{Annotations, BoardView};
pub use buttons::Buttons;
pub use field::Field;
pub use graph::Graph;
pub use list::{Rows, Selection, TableView};
pub use pane::{beside_pane, beside_small_pane, pane, spread_clusters, wrapped};
pub use scoreboard::Scoreboard;
