use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::{Name, NameError};
use crate::solver::Level;

/// Someone who has a score. Each level of the computer has its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    Human(Name),
    Computer(Level),
}

impl Player {
    pub fn is_human(&self) -> bool {
        matches!(self, Player::Human(_))
    }

    /// Whether this is the unnamed person who plays the computer, and so takes "win" and not "wins".
    pub fn is_you(&self) -> bool {
        matches!(self, Player::Human(name) if name.as_str() == YOU)
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Player::Human(name) => name.fmt(f),
            Player::Computer(level) => write!(f, "Computer ({level})"),
        }
    }
}

const YOU: &str = "You";
const UNNAMED: [&str; 2] = ["Player 1", "Player 2"];

/// The two people at the keyboard. The first is the one who plays the computer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[String; 2]")]
pub struct Names([Name; 2]);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NamesError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("two players cannot both be called {0}")]
    Duplicate(String),
    #[error("give one name, or two with a comma between them")]
    TooMany,
}

impl Names {
    pub fn new(first: &str, second: &str) -> Result<Names, NamesError> {
        let (first, second): (Name, Name) = (first.parse()?, second.parse()?);
        if first.resembles(second.as_str()) {
            return Err(NamesError::Duplicate(second.to_string()));
        }
        Ok(Names([first, second]))
    }

    pub fn both(&self) -> &[Name; 2] {
        &self.0
    }

    /// Whoever plays the computer: `You`, until they give a name.
    pub fn solo(&self) -> Name {
        if self.0[0].as_str() == UNNAMED[0] { Name::shortened(YOU) } else { self.0[0].clone() }
    }
}

impl Default for Names {
    fn default() -> Names {
        Names(UNNAMED.map(Name::shortened))
    }
}

impl TryFrom<[String; 2]> for Names {
    type Error = NamesError;

    fn try_from([first, second]: [String; 2]) -> Result<Names, NamesError> {
        Names::new(&first, &second)
    }
}

impl FromStr for Names {
    type Err = NamesError;

    fn from_str(text: &str) -> Result<Names, NamesError> {
        match *text.split(',').collect::<Vec<_>>() {
            [first] => Names::new(first, UNNAMED[1]),
            [first, second] => Names::new(first, second),
            _ => Err(NamesError::TooMany),
        }
    }
}
