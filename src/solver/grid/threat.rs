//! What a mark on a free square would make of all four axes together.

use super::pattern::{Class, Pattern};
use crate::engine::Mark;

/// The names are those of five in a row, whatever k is. From `Three` up, each is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    /// It adds to a line that has been begun.
    Builds,
    /// It makes an open three: one more mark on that axis would make an open four.
    Three,
    /// Open threes on two axes.
    DoubleThree,
    /// Exactly one square would then win.
    Four,
    /// A four, and an open three on another axis.
    FourThree,
    /// Two or more squares would then win, on one axis or on several.
    OpenFour,
    /// It wins.
    Five,
}

// What an axis adds to a square's potential. Each is more than four axes of the kind before could add,
// except that an open four is as good as two fours.
const BUILDS: u32 = 1;
const THREE: u32 = 5;
const FOUR: u32 = 25;
const FIVE: u32 = 225;

static THREATS: [Threat; 1024] = {
    let mut threats = [Threat::None; 1024];
    let mut potential = 0;
    while potential < 1024 {
        threats[potential as usize] = match potential {
            FIVE.. => Threat::Five,
            _ if potential >= 2 * FOUR => Threat::OpenFour,
            _ if potential >= FOUR + THREE => Threat::FourThree,
            FOUR.. => Threat::Four,
            _ if potential >= 2 * THREE => Threat::DoubleThree,
            THREE.. => Threat::Three,
            BUILDS.. => Threat::Builds,
            0 => Threat::None,
        };
        potential += 1;
    }
    threats
};

/// A sum over a square's axes from which its threats can be read, with sixteen bits for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Potential(u32);

impl Potential {
    pub const NONE: Potential = Potential(0);

    pub fn of(pattern: Pattern, k: usize) -> Potential {
        let worth = |class: Class| match class {
            Class::FIVE => FIVE,
            Class::OPEN_FOUR => 2 * FOUR,
            Class::FOUR => FOUR,
            _ if class >= Class::OPEN_THREE => THREE,
            _ if class.is_begun(k) => BUILDS,
            _ => 0,
        };
        Potential(worth(pattern.class(Mark::X)) | worth(pattern.class(Mark::O)) << 16)
    }

    /// The sum after one axis has changed.
    pub fn replacing(self, old: Potential, new: Potential) -> Potential {
        Potential(self.0 - old.0 + new.0)
    }

    pub fn threat(self, mark: Mark) -> Threat {
        THREATS[self.share(mark)]
    }

    /// Whether either side makes a double three or more.
    pub fn is_serious(self) -> bool {
        const BOTH_SIDES: u32 = 0x0001_0001;
        (self.0 + BOTH_SIDES * (0x8000 - 2 * THREE)) & (BOTH_SIDES * 0x8000) != 0
    }

    pub fn makes_four(self, mark: Mark) -> bool {
        self.share(mark) >= FOUR as usize
    }

    fn share(self, mark: Mark) -> usize {
        (self.0 >> (16 * mark as usize)) as usize % THREATS.len()
    }
}

/// How many squares make each threat from `DoubleThree` up for one side, in twelve bits a count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(u64);

impl Tally {
    const UNITS: [u64; 8] = [0, 0, 0, 1, 1 << 12, 1 << 24, 1 << 36, 1 << 48];

    pub fn replace(&mut self, old: Threat, new: Threat) {
        self.0 = self.0 - Tally::UNITS[old as usize] + Tally::UNITS[new as usize];
    }

    pub fn count(self, threat: Threat) -> usize {
        debug_assert!(threat >= Threat::DoubleThree);
        (self.0 / Tally::UNITS[threat as usize] % 4096) as usize
    }

    pub fn has_at_least(self, threat: Threat) -> bool {
        debug_assert!(threat >= Threat::DoubleThree);
        self.0 >= Tally::UNITS[threat as usize]
    }
}
