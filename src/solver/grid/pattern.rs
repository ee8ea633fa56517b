//! What a mark on a free square would make: of one row, column or diagonal through it (a [`Class`]), and of
//! all four together (a [`Threat`]).
//!
//! The names are those of five in a row, whatever k is: a five is a finished line, a four lacks one mark,
//! and a three lacks two.

use crate::engine::Mark;

/// The squares within `k - 1` steps of a centre, along one axis, at two bits each: the low bit is set if X
/// can use the square, and the high bit if O can. So both are set if it is free, and neither for a hole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window(pub u64);

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

impl Window {
    /// For each line of `k` through the centre that `mark` can still finish, the other free squares on it.
    /// Square `n` of the window is bit `2 * n`.
    #[inline(always)]
    pub fn gaps(self, mark: Mark, k: usize) -> impl Iterator<Item = u64> {
        let centre = 1 << (2 * (k - 1));
        let usable = self.0 >> mark as usize | centre;
        let free = self.0 & self.0 >> 1 & !centre;
        let first_line = LOW_BITS >> (64 - 2 * k);
        let lines = (0..k).map(move |start| first_line << (2 * start));
        lines.filter(move |&line| usable & line == line).map(move |line| free & line)
    }
}

/// How good one axis would be for one side after its mark on the centre. Higher is better.
///
/// Between `DISTANT` and `FOUR` come the lines that would lack four, three and two marks, each closed and
/// then open, and each of those in four grades of room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(u8);

impl Class {
    pub const COUNT: usize = 28;
    /// No line can be finished here.
    pub const DEAD: Class = Class(0);
    /// A line that lacks more than four marks, or four and has no room to spare.
    pub const DISTANT: Class = Class(1);
    pub const CLOSED_TWO: Class = Class(9);
    pub const CLOSED_THREE: Class = Class(17);
    /// One more mark would make an open four.
    pub const OPEN_THREE: Class = Class(21);
    pub const FOUR: Class = Class(25);
    /// Two different squares would each finish a line.
    pub const OPEN_FOUR: Class = Class(26);
    pub const FIVE: Class = Class(27);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Whether the line holds a mark already, and is near enough to its end to be worth a move.
    pub(super) fn is_begun(self, k: usize) -> bool {
        match self {
            Class::DEAD | Class::DISTANT => false,
            _ if self >= Class::FOUR => true,
            _ => 4 - (self.index() - 1) / 8 < k - 1,
        }
    }

    fn of(window: Window, mark: Mark, k: usize) -> Class {
        let Some(lacking) = window.gaps(mark, k).map(u64::count_ones).min() else { return Class::DEAD };
        // Two lines that share all but one of their gaps become an open four when the shared ones are filled.
        let (mut is_open, mut all_gaps, mut shared_gaps) = (false, 0, 0);
        let mut previous = None;
        for gaps in window.gaps(mark, k).filter(|gaps| gaps.count_ones() == lacking) {
            if let Some(shared) = previous.map(|previous: u64| previous & gaps)
                && shared.count_ones() + 1 == lacking
            {
                is_open = true;
                shared_gaps |= shared;
            }
            all_gaps |= gaps;
            previous = Some(gaps);
        }
        match lacking {
            0 => Class::FIVE,
            1 if is_open => Class::OPEN_FOUR,
            1 => Class::FOUR,
            2..=4 => {
                let useful = if is_open { shared_gaps.count_ones() + 1 } else { all_gaps.count_ones() };
                let room = (useful - lacking).min(3);
                Class((1 + 8 * (4 - lacking) + 4 * u32::from(is_open) + room) as u8)
            }
            _ => Class::DISTANT,
        }
    }
}

/// The classes of both sides on one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern(u16);

impl Pattern {
    /// The length of a table indexed by [`Pattern::index`].
    pub const COUNT: usize = 32 * 32;

    pub fn new(x: Class, o: Class) -> Pattern {
        Pattern(u16::from(x.0) | u16::from(o.0) << 5)
    }

    pub fn all() -> impl Iterator<Item = Pattern> {
        let classes = || (0..Class::COUNT as u8).map(Class);
        classes().flat_map(move |x| classes().map(move |o| Pattern::new(x, o)))
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % Pattern::COUNT
    }

    pub fn class(self, mark: Mark) -> Class {
        Class((self.0 >> (5 * mark as usize) & 31) as u8)
    }

    /// The same line with X and O exchanged.
    pub fn swapped(self) -> Pattern {
        Pattern::new(self.class(Mark::O), self.class(Mark::X))
    }
}

/// A square's patterns on the four axes. They share a word because a move writes one and then reads all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AxisPatterns(u64);

impl AxisPatterns {
    pub fn patterns(self) -> [Pattern; 4] {
        [self.on(0), self.on(1), self.on(2), self.on(3)]
    }

    /// The same square with X and O exchanged.
    pub fn swapped(self) -> AxisPatterns {
        (0..4).fold(self, |axes, axis| axes.with(axis, self.on(axis).swapped()))
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    pub(super) fn on(self, axis: usize) -> Pattern {
        Pattern((self.0 >> (16 * axis)) as u16)
    }

    pub(super) fn with(self, axis: usize, pattern: Pattern) -> AxisPatterns {
        AxisPatterns(self.0 & !(0xffff << (16 * axis)) | u64::from(pattern.0) << (16 * axis))
    }
}

/// Finds a window's pattern, and remembers it where k is small enough to give every window a slot.
#[derive(Clone)]
pub(super) struct Classifier {
    /// Zero until a window is first seen, so that there is no table to build at the start.
    known: Vec<u16>,
}

impl Classifier {
    /// Its table takes 2 MiB, and the next would take 32.
    const LARGEST_REMEMBERED_K: usize = 6;
    const KNOWN: u16 = 1 << 15;

    pub fn new(k: usize) -> Classifier {
        let slots = if k <= Classifier::LARGEST_REMEMBERED_K { 1 << (4 * (k - 1)) } else { 0 };
        Classifier { known: vec![0; slots] }
    }

    /// Bits beyond the window, and those of its centre, make no difference. `k` must be the one that
    /// it was made with, and is passed again so that it can be a constant.
    #[inline(always)]
    pub fn pattern(&mut self, window: Window, k: usize) -> Pattern {
        let half = 2 * (k - 1);
        let before_centre = (1 << half) - 1;
        let slot = (window.0 & before_centre | window.0 >> 2 & before_centre << half) as usize;
        match self.known.get(slot) {
            Some(&known) if known != 0 => Pattern(known ^ Classifier::KNOWN),
            _ => self.learn(window, k, slot),
        }
    }

    #[cold]
    fn learn(&mut self, window: Window, k: usize, slot: usize) -> Pattern {
        let pattern = Pattern::new(Class::of(window, Mark::X, k), Class::of(window, Mark::O, k));
        if let Some(known) = self.known.get_mut(slot) {
            *known = pattern.0 | Classifier::KNOWN;
        }
        pattern
    }
}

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

// What an axis adds to a square's [`ThreatSum`]. Each is more than four axes of the kind before could add,
// except that an open four is as good as two fours.
const BUILDS: u32 = 1;
const THREE: u32 = 5;
const FOUR: u32 = 25;
const FIVE: u32 = 225;

static THREATS: [Threat; 1024] = {
    let mut threats = [Threat::None; 1024];
    let mut threat_sum = 0;
    while threat_sum < 1024 {
        threats[threat_sum as usize] = match threat_sum {
            FIVE.. => Threat::Five,
            _ if threat_sum >= 2 * FOUR => Threat::OpenFour,
            _ if threat_sum >= FOUR + THREE => Threat::FourThree,
            FOUR.. => Threat::Four,
            _ if threat_sum >= 2 * THREE => Threat::DoubleThree,
            THREE.. => Threat::Three,
            BUILDS.. => Threat::Builds,
            0 => Threat::None,
        };
        threat_sum += 1;
    }
    threats
};

/// A sum over a square's axes from which its threats can be read, with sixteen bits for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ThreatSum(u32);

impl ThreatSum {
    pub const NONE: ThreatSum = ThreatSum(0);

    pub fn of(pattern: Pattern, k: usize) -> ThreatSum {
        let worth = |class: Class| match class {
            Class::FIVE => FIVE,
            Class::OPEN_FOUR => 2 * FOUR,
            Class::FOUR => FOUR,
            _ if class >= Class::OPEN_THREE => THREE,
            _ if class.is_begun(k) => BUILDS,
            _ => 0,
        };
        ThreatSum(worth(pattern.class(Mark::X)) | worth(pattern.class(Mark::O)) << 16)
    }

    /// The sum after one axis has changed.
    pub fn replacing(self, old: ThreatSum, new: ThreatSum) -> ThreatSum {
        ThreatSum(self.0 - old.0 + new.0)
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
pub(super) struct ThreatCounts(u64);

impl ThreatCounts {
    const UNITS: [u64; 8] = [0, 0, 0, 1, 1 << 12, 1 << 24, 1 << 36, 1 << 48];

    pub fn replace(&mut self, old: Threat, new: Threat) {
        self.0 = self.0 - ThreatCounts::UNITS[old as usize] + ThreatCounts::UNITS[new as usize];
    }

    pub fn count(self, threat: Threat) -> usize {
        debug_assert!(threat >= Threat::DoubleThree);
        (self.0 / ThreatCounts::UNITS[threat as usize] % 4096) as usize
    }

    pub fn has_at_least(self, threat: Threat) -> bool {
        debug_assert!(threat >= Threat::DoubleThree);
        self.0 >= ThreatCounts::UNITS[threat as usize]
    }
}
