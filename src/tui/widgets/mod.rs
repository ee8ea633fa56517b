//! The pieces that screens are made of. Each borrows what it shows and changes nothing by drawing.

pub mod board;
pub mod chrome;
pub mod field;
pub mod list;
mod marks;
pub mod scoreboard;
pub mod tabs;
mod walls;
