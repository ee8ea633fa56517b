//! What a tournament is asked to be, checked before anything is started.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::engine::{Name, NameError, clean, clip};
use crate::play::{Person, Player};

pub const ENTRANTS: RangeInclusive<usize> = 2..=64;
/// Even numbers only, because the opener has the advantage.
pub const GAMES_A_PAIRING: RangeInclusive<usize> = 2..=20;
/// Eight entrants already play 56 games.
const LARGEST_ROUND_ROBIN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    RoundRobin,
    Swiss { rounds: usize },
}

impl System {
    /// A round-robin for a small field. Otherwise Swiss, with enough rounds to leave one entrant unbeaten.
    pub fn usual_for(entrants: usize) -> System {
        if entrants <= LARGEST_ROUND_ROBIN {
            return System::RoundRobin;
        }
        System::Swiss { rounds: entrants.next_power_of_two().ilog2() as usize }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TournamentError {
    #[error("a tournament needs {} to {} entrants", ENTRANTS.start(), ENTRANTS.end())]
    Entrants,
    #[error("each pair plays an even number of games, from 2 to {}", GAMES_A_PAIRING.end())]
    Games,
    #[error("the rounds must be at least 1, and with {entrants} entrants at most {}: one for each opponent", entrants - 1)]
    Rounds { entrants: usize },
    #[error("{0} is entered twice")]
    Duplicate(String),
    #[error("{}", NameError::Empty)]
    NoName,
    #[error("'{0}...' is too long; the limit is {limit} columns", limit = Name::MAX_WIDTH)]
    LongName(String),
    #[error("nobody of that name has entered")]
    NoSuchEntrant,
    #[error("{0} has withdrawn already")]
    AlreadyWithdrawn(String),
    #[error("no pairing is waiting behind the next one")]
    NothingElse,
    #[error("that game has a result already")]
    HasResult,
    #[error("there is no result to reopen")]
    NoResult,
    #[error("there is no game left to play there")]
    NoOpenGame,
    #[error("no round is complete yet, so there is nothing to end on")]
    NoCompleteRound,
    #[error("the tournament has moved on in another window; here it is as it stands")]
    Changed,
    #[error("the tournament is over")]
    Over,
}

impl FromStr for Player {
    type Err = TournamentError;

    /// Reads a name on a list of entrants. `Computer (easy)` and its like stand for the computer. Anyone else is
    /// a new person, whom the record takes for whoever has that name.
    fn from_str(text: &str) -> Result<Player, TournamentError> {
        let bad_name = |error| match error {
            NameError::Empty => TournamentError::NoName,
            NameError::TooLong => TournamentError::LongName(clip(&clean(text), Name::MAX_WIDTH).to_owned()),
        };
        let name = text.parse().map_err(bad_name)?;
        Ok(Player::level_named(&name).map_or(Player::Human(Person::new(name)), Player::Computer))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(super) players: Vec<Player>,
    pub(super) games_a_pairing: usize,
    pub(super) system: System,
}

impl Plan {
    /// Without a `system`, the size of the field chooses one.
    pub fn new(
        players: Vec<Player>,
        games_a_pairing: usize,
        system: Option<System>,
    ) -> Result<Plan, TournamentError> {
        let entrants = players.len();
        if !ENTRANTS.contains(&entrants) {
            return Err(TournamentError::Entrants);
        }
        if !GAMES_A_PAIRING.contains(&games_a_pairing) || !games_a_pairing.is_multiple_of(2) {
            return Err(TournamentError::Games);
        }
        let folded: Vec<_> = players.iter().map(Player::key).collect();
        if let Some(repeat) = (0..entrants).find(|&at| folded[..at].contains(&folded[at])) {
            return Err(TournamentError::Duplicate(players[repeat].to_string()));
        }
        let system = system.unwrap_or(System::usual_for(entrants));
        if matches!(system, System::Swiss { rounds } if !(1..entrants).contains(&rounds)) {
            return Err(TournamentError::Rounds { entrants });
        }
        Ok(Plan { players, games_a_pairing, system })
    }

    /// A Swiss pairs equals in the order of entry, so for a Swiss that order is drawn by lot.
    pub fn drawn(mut self, seed: u64) -> Plan {
        if self.system != System::RoundRobin {
            fastrand::Rng::with_seed(seed).shuffle(&mut self.players);
        }
        self
    }

    pub fn system(&self) -> System {
        self.system
    }

    pub fn game_count(&self) -> usize {
        let entrants = self.players.len();
        let pairings = match self.system {
            System::RoundRobin => entrants * (entrants - 1) / 2,
            System::Swiss { rounds } => entrants / 2 * rounds,
        };
        pairings * self.games_a_pairing
    }
}
