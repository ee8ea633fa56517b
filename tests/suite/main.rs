//! The tests of behaviour, in one binary so that they link once.

mod board_files;
mod class_lists;
mod coach;
mod commands;
mod copies;
mod driver;
mod engine;
mod grid;
mod input;
mod jobs;
mod keyboards;
mod large_proofs;
mod levels;
mod minimax;
mod monkey;
mod names;
mod plain;
mod playing;
mod proofs;
#[cfg(unix)]
mod pty;
mod puzzles;
mod saving;
mod screen_coach;
mod screen_play;
mod screen_tools;
mod screen_tournament;
mod search;
mod session;
mod solver;
mod support;
mod swiss;
#[cfg(unix)]
mod terminal;
mod text;
mod tournaments;
mod widgets;
