//! Explains positions and games, on top of the searches.

mod hint;
mod review;

pub use hint::{Hint, Reason, hint};
pub use review::{Finding, Mistake, Slip, review};
