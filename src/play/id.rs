use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::num::ParseIntError;
use std::str::FromStr;

/// Tells games, people and tournaments apart, whichever window made them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

impl Id {
    pub fn random() -> Id {
        // Keyed by the operating system, so `--seed` cannot make two ids alike.
        Id(RandomState::new().hash_one(()))
    }

    /// An id that depends on this one and some numbers alone, so that every window comes to the same one.
    pub fn derive(self, numbers: impl IntoIterator<Item = usize>) -> Id {
        let scramble = |bits: u64| fastrand::Rng::with_seed(bits).u64(..);
        Id(numbers.into_iter().fold(scramble(self.0), |bits, number| scramble(bits ^ number as u64)))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Id, ParseIntError> {
        u64::from_str_radix(text, 16).map(Id)
    }
}
