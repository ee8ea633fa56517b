//! Setting a tournament up, following it, and putting its mishaps right.

mod entries;
mod form;
pub mod remedies;
mod standings;

pub use form::Form;
pub use standings::Standings;
