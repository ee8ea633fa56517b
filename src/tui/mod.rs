//! The full-screen game. [`App`] holds the state; `run` feeds it messages and draws it.
//!
//! Imports point one way: `run`, `app`, `screens`, `widgets`, and then the modules that stand alone.

mod app;
mod geometry;
mod input;
mod jobs;
mod keyboard;
mod keys;
mod run;
mod screens;
mod terminal;
mod theme;
mod widgets;

pub use app::{App, Exit, FirstScreen, Message, Options};
pub use jobs::Update;
pub use run::run;
pub use terminal::has_size;
pub use theme::{Palette, Theme};
