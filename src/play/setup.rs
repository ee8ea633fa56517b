//! The settings of a board, which say who plays the next casual game on it.

use serde::{Deserialize, Serialize};

use super::{Id, Names, Player, Seats};
use crate::engine::{Board, builtin};
use crate::solver::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    Computer,
    Human,
}

impl Opponent {
    pub fn other(self) -> Opponent {
        match self {
            Opponent::Computer => Opponent::Human,
            Opponent::Human => Opponent::Computer,
        }
    }
}

/// The settings of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub opponent: Opponent,
    pub level: Level,
    pub computer_opens: bool,
    /// What two people chose. They take turns from there.
    pub second_seat_opens: bool,
    /// Whether it is the other one's turn to open.
    pub swapped: bool,
}

impl Setup {
    pub fn default_for(board: &Board) -> Setup {
        let is_solo =
            builtin::ALL.iter().any(|known| known.against_computer && known.name == board.name().as_str());
        Setup {
            opponent: if is_solo { Opponent::Computer } else { Opponent::Human },
            level: Level::Hard,
            computer_opens: false,
            second_seat_opens: false,
            swapped: false,
        }
    }

    /// Whether the person in the first seat moves second.
    pub fn second(&self) -> bool {
        match self.opponent {
            Opponent::Computer => self.computer_opens,
            Opponent::Human => self.second_seat_opens != self.swapped,
        }
    }

    pub fn with_second(self, second: bool) -> Setup {
        match self.opponent {
            Opponent::Computer => Setup { computer_opens: second, ..self },
            Opponent::Human => Setup { second_seat_opens: second, swapped: false, ..self },
        }
    }

    /// The opener, then the other.
    pub fn players(&self, seats: &Seats) -> [Player; 2] {
        let [first, second] = match self.opponent {
            Opponent::Computer => [Player::Human(seats.solo().clone()), Player::Computer(self.level)],
            Opponent::Human => seats.people.clone().map(Player::Human),
        };
        if self.second() { [second, first] } else { [first, second] }
    }
}

/// A board's settings, and the games to come back to on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardState {
    pub setup: Setup,
    pub casual: Option<Id>,
    pub practice: Option<Id>,
    /// Casual games that other players have displaced, oldest first.
    pub waiting: Vec<Id>,
}

impl BoardState {
    /// How many games are kept waiting. Older ones are still among the past games.
    pub const MOST_WAITING: usize = 8;

    pub fn default_for(board: &Board) -> BoardState {
        BoardState { setup: Setup::default_for(board), casual: None, practice: None, waiting: Vec::new() }
    }
}

/// The options of a command line that say who plays. Whatever is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayOptions {
    pub names: Option<Names>,
    pub opponent: Option<Opponent>,
    pub level: Option<Level>,
    pub second: bool,
}

impl PlayOptions {
    /// A level asks for the computer, unless the opponent is given too.
    pub fn opponent(&self) -> Option<Opponent> {
        self.opponent.or(self.level.and(Some(Opponent::Computer)))
    }
}
