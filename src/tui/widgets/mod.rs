//! The pieces that screens are made of. Each borrows what it shows. Those that take clicks have the map
//! of [`Clicks`](super::input::Clicks) as their state.

mod board;
mod chrome;
mod field;
mod graph;
mod list;
mod painter;
mod pane;
pub mod scoreboard;
mod steppers;

pub use board::{BoardView, Notes};
pub use chrome::{Footer, Header, Notice, StatusLine, Tone, TooSmall};
pub use field::{Field, FieldView};
pub use graph::Graph;
pub use list::{Rows, Selection, TableView};
pub use pane::{beside_pane, beside_small_pane, pane, spread_clusters, wrapped};
pub use scoreboard::scoreboard;
pub use steppers::{Stepper, Steppers};
