//! Who plays. A person is an id, so a name can change and the games follow it.

use std::fmt;
use std::str::FromStr;

use super::Id;
use crate::engine::{Name, NameError, fold};
use crate::solver::Level;

const YOU: &str = "You";
const UNNAMED: [&str; 2] = ["Player 1", "Player 2"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub id: Id,
    pub name: Name,
}

impl Person {
    pub fn new(name: Name) -> Person {
        Person { id: Id::random(), name }
    }

    /// Reads a person's name. The computer's names are refused, since nobody could tell the two apart.
    pub fn read_name(text: &str) -> Result<Name, NamesError> {
        let name: Name = text.parse()?;
        if Player::level_named(&name).is_some() { Err(NamesError::Computers(name)) } else { Ok(name) }
    }

    /// What people are called until they give a name: in the first seat, in the second, and against the computer.
    pub fn placeholder_names() -> [Name; 3] {
        [UNNAMED[0], UNNAMED[1], YOU].map(Name::shortened)
    }

    /// The seat of someone who has yet to give a name.
    pub(super) fn unnamed_seat(&self) -> Option<usize> {
        if self.is_you() { Some(0) } else { UNNAMED.iter().position(|&name| self.name.as_str() == name) }
    }

    pub(super) fn is_you(&self) -> bool {
        self.name.as_str() == YOU
    }
}

/// Someone who has a score. Each level of the computer has its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Player {
    Human(Person),
    Computer(Level),
}

/// A player, whatever they are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PlayerId {
    Human(Id),
    Computer(Level),
}

impl Player {
    /// The level at which the computer goes by this name, or by one that people would take for it.
    pub(super) fn level_named(name: &Name) -> Option<Level> {
        name.key().strip_prefix("computer (")?.strip_suffix(')')?.parse().ok()
    }

    pub fn id(&self) -> PlayerId {
        match self {
            Player::Human(person) => PlayerId::Human(person.id),
            Player::Computer(level) => PlayerId::Computer(*level),
        }
    }

    /// What is the same for all the players whose names people would take for this one's.
    pub fn key(&self) -> String {
        fold(&self.to_string())
    }

    pub fn person(&self) -> Option<&Person> {
        match self {
            Player::Human(person) => Some(person),
            Player::Computer(_) => None,
        }
    }

    pub fn level(&self) -> Option<Level> {
        match self {
            Player::Human(_) => None,
            Player::Computer(level) => Some(*level),
        }
    }

    pub fn is_human(&self) -> bool {
        self.person().is_some()
    }

    /// Whether this is the unnamed person who plays the computer, and so takes "win" and not "wins".
    pub fn is_you(&self) -> bool {
        self.person().is_some_and(Person::is_you)
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Player::Human(person) => person.name.fmt(f),
            Player::Computer(level) => write!(f, "Computer ({level})"),
        }
    }
}

/// The people at the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seats {
    pub people: [Person; 2],
    /// Plays the computer until the first seat has a name.
    pub you: Person,
}

impl Default for Seats {
    fn default() -> Seats {
        let [first, second, you] = Person::placeholder_names().map(Person::new);
        Seats { people: [first, second], you }
    }
}

impl Seats {
    /// Whoever plays the computer.
    pub fn solo(&self) -> &Person {
        if self.people[0].unnamed_seat() == Some(0) { &self.you } else { &self.people[0] }
    }

    /// Without a `second`, that seat stays as it is, unless the two are changing places.
    pub fn seat(&mut self, first: Person, second: Option<Person>) {
        let [was_first, was_second] = self.people.clone();
        let are_swapping = was_second == first && was_first.unnamed_seat().is_none();
        self.people = [first, second.unwrap_or(if are_swapping { was_first } else { was_second })];
    }

    /// Puts the seats right after people have been renamed or merged. `person_called` gives whoever has a name.
    pub fn repair<E>(&mut self, person_called: impl Fn(&Name) -> Result<Person, E>) -> Result<(), E> {
        let [first_name, second_name, you_name] = Person::placeholder_names();
        if !self.you.is_you() {
            // Whoever was "You" has a name now, and goes on playing the computer under it.
            if self.people[0].unnamed_seat() == Some(0) {
                self.people[0] = self.you.clone();
            }
            self.you = person_called(&you_name)?;
        }
        for name in [second_name, first_name] {
            if self.people[0].id == self.people[1].id {
                self.people[1] = person_called(&name)?;
            }
        }
        Ok(())
    }
}

/// Who is to sit down. Without a second name, that seat stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    first: Name,
    second: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NamesError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("two players cannot both be called {0}")]
    Duplicate(Name),
    #[error("give one name, or two with a comma between them; for more, use the tournament command")]
    TooMany,
    #[error("{0} is the computer's name")]
    Computers(Name),
}

impl Names {
    pub fn pair(first: &str, second: &str) -> Result<Names, NamesError> {
        let (first, second) = (Person::read_name(first)?, Person::read_name(second)?);
        if first.resembles(second.as_str()) {
            return Err(NamesError::Duplicate(second));
        }
        Ok(Names { first, second: Some(second) })
    }

    pub fn first(&self) -> &Name {
        &self.first
    }

    pub fn second(&self) -> Option<&Name> {
        self.second.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Name> {
        [&self.first].into_iter().chain(&self.second)
    }
}

impl FromStr for Names {
    type Err = NamesError;

    fn from_str(text: &str) -> Result<Names, NamesError> {
        match *text.split([',', '，']).collect::<Vec<_>>() {
            [first] => Ok(Names { first: Person::read_name(first)?, second: None }),
            [first, second] => Names::pair(first, second),
            _ => Err(NamesError::TooMany),
        }
    }
}
