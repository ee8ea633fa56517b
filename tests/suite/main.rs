//! The tests of behaviour, in one binary so that they link once.

mod engine;
mod levels;
mod solver;
mod support;
