//! The full-screen game. [`App`] holds the state; `run` feeds it messages and draws it.
//!
//! Imports point one way: `run`, `app`, `screens`, `widgets`, and then the modules that stand alone.

mod app;
mod geometry;
pub mod input;
pub mod jobs;
pub mod keyboard;
pub mod keys;
mod run;
pub mod screens;
mod terminal;
pub mod theme;
pub mod widgets;

pub use app::{App, Exit, FirstScreen, Message, Options};
pub use jobs::Update;
pub use run::run;
pub use terminal::has_size;
pub use theme::{Palette, Theme};
