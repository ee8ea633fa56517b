//! The rules of play above a single position: people, turns, undo, tournaments and scores.
//!
//! Everything here is a plain value. The store loads the values that a [`Command`] is about, applies these
//! rules to them and writes them back.

mod advice;
mod class_list;
mod command;
mod game;
mod id;
mod person;
mod puzzle;
mod scores;
mod setup;
mod tournament;
mod view;

pub use advice::Advice;
pub use class_list::{ClassListError, read_class_list};
pub use command::{Command, Refusal, TournamentChange};
pub use game::{Game, GameKind};
pub use id::Id;
pub use person::{Names, NamesError, Person, Player, PlayerId, Seats};
pub use puzzle::{Attempt, Feedback, PuzzleCommand, PuzzleError, PuzzleRun};
pub use scores::{GameResult, Points, PuzzleTally, RunningScore, Scores, Tally};
pub use setup::{BoardState, Opponent, PlayOptions, Setup};
pub use tournament::{
    Bye, Decision, ENTRANTS, Entrant, Fixture, GAMES_A_PAIRING, Meeting, Pairing, Plan, Standing, System,
    Tournament, TournamentError, swiss,
};
pub use view::View;
