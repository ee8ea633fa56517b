//! A position for searching large boards, in which a move costs the same however large the board is.
//!
//! `pattern` and `threat` say what a mark on a free square would make, [`Grid`] keeps that up to date for
//! every square, and `tactics` says what it forces. All of it is exact, so proofs may rest on it.

mod incremental;
mod pattern;
mod spot;
mod tactics;
mod threat;

pub use incremental::Grid;
pub use pattern::{Class, Pattern, Star};
pub use spot::{SIDE, SPOTS, Spot, SpotSet};
pub use tactics::Win;
pub use threat::Threat;
