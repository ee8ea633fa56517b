//! The flow of play: seats, turns, undo, tournaments and scores. Commands go in and events come out.

mod game;
mod player;
mod record;
mod schedule;
mod scores;
mod session;
mod standings;
mod table;
mod tally;
mod tournament;

pub use game::{Game, Refusal};
pub use player::{Names, NamesError, Player};
pub use record::{Entry, Id, Record};
pub use scores::Scores;
pub use session::{Command, Event, Session, Snapshot};
pub use standings::{Results, Standing};
pub use table::{Opponent, Setup, Table};
pub use tally::{Points, Tally};
pub use tournament::{ENTRANTS, Fixture, GAMES_A_PAIRING, Tournament, TournamentError};
