//! Tic-tac-toe on boards of any shape, with a solver that proves who wins.
//!
//! The modules are layers. Each imports only from those below it:
//!
//! | Layer | Job |
//! |---|---|
//! | [`cli`] | Arguments, the commands, and plain mode |
//! | [`tui`] | The full-screen game |
//! | [`wording`] | Sentences and tables that both of those show |
//! | [`store`] | Saved games, scores and boards |
//! | [`play`] | Turns, tournaments and scores |
//! | [`solver`] | Proofs, the computer's levels, and the coach |
//! | [`engine`] | The rules |

pub mod cli;
pub mod engine;
pub mod play;
pub mod solver;
pub mod store;
pub mod tui;
pub mod wording;
