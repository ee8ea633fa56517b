//! The flow of play: people, turns, undo, tournaments and scores.
//!
//! A [`Command`] goes into a [`View`], and the [`Change`]s that are worth saving come out.

mod advice;
mod change;
mod game;
mod id;
mod person;
mod puzzle;
mod record;
mod refusal;
mod scores;
mod session;
mod setup;
mod tally;
mod tournament;
mod venue;

pub use advice::Advice;
pub use change::{Bookmarks, Change};
pub use game::{Game, GameKind};
pub use id::Id;
pub use person::{Names, NamesError, Person, Player, PlayerId, Seats};
pub use puzzle::{Attempt, Feedback, PuzzleCommand, PuzzleError, PuzzleRun};
pub use record::Record;
pub use refusal::Refusal;
pub use scores::{BoardTag, Finish, Scores, Series};
pub use session::{Act, Command, Memory, SavedVenue, View};
pub use setup::{Choices, Opponent, Setup};
pub use tally::{Points, PuzzleTally, Tally};
pub use tournament::{
    Bye, ENTRANTS, Entrant, Entry, Fixture, GAMES_A_PAIRING, Meeting, Plan, Standing, System, Tournament,
    TournamentError, pasted_names, split_names, swiss,
};
pub use venue::{Contest, Mode, Venue};
