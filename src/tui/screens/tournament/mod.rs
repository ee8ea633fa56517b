//! Setting a tournament up, and running it round by round.

mod entries;
mod form;
mod round;

pub use form::Form;
pub use round::RoundScreen;
