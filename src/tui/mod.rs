//! The full-screen game. [`App`] holds the state; `run` feeds it messages and draws it.

mod app;
mod canvas;
mod cursor;
mod geometry;
mod jobs;
mod keyboard;
mod keys;
mod run;
mod screens;
mod terminal;
mod theme;
mod widgets;

pub use app::{App, Exit, Message, Options};
pub use canvas::Layout;
pub use jobs::Answer;
pub use run::run;
pub use theme::{Palette, Theme};
