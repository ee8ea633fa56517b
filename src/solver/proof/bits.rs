//! Bit sets of a width that is fixed at compile time.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub};

/// A set of small numbers in `N` words. It holds squares or lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Bits([0; N]);
    pub const FULL: Self = Bits([u64::MAX; N]);
    pub const CAPACITY: usize = 64 * N;

    pub fn single(member: usize) -> Self {
        let mut bits = Self::EMPTY;
        bits.insert(member);
        bits
    }

    /// The `% N`, here and below, spares a bounds check.
    pub fn insert(&mut self, member: usize) {
        debug_assert!(member < Self::CAPACITY);
        self.0[member / 64 % N] |= 1 << (member % 64);
    }

    pub fn without(self, member: usize) -> Self {
        self - Self::single(member)
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64 % N] >> (member % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// `len() >= 2`, without the population count that baseline x86-64 lacks.
    pub fn has_several(self) -> bool {
        let (mut seen_one, mut several) = (false, false);
        for word in self.0 {
            several |= (word & word.wrapping_sub(1) != 0) | (seen_one & (word != 0));
            seen_one |= word != 0;
        }
        several
    }

    /// `len().min(2)`, also without a population count.
    pub fn len_up_to_two(self) -> u32 {
        u32::from(!self.is_empty()) + u32::from(self.has_several())
    }

    /// The set of each member's image.
    pub fn mapped(self, images: &[usize]) -> Self {
        self.into_iter().map(|member| images[member]).collect()
    }

    pub fn first(self) -> Option<usize> {
        self.into_iter().next()
    }

    pub fn last(self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * word + self.0[word].ilog2() as usize)
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..N {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const N: usize> BitXor for Bits<N> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl<const N: usize> Sub for Bits<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl<const N: usize> BitAndAssign for Bits<N> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut bits = Self::EMPTY;
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }
}

impl<const N: usize> IntoIterator for Bits<N> {
    type Item = usize;
    type IntoIter = Members<N>;

    fn into_iter(self) -> Members<N> {
        Members { words: self.0, word: 0, rest: self.0[0] }
    }
}

/// The members of a set, in rising order.
pub struct Members<const N: usize> {
    words: [u64; N],
    word: usize,
    rest: u64,
}

impl<const N: usize> Iterator for Members<N> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            if N == 1 || self.word + 1 >= N {
                return None;
            }
            self.word += 1;
            self.rest = self.words[self.word];
        }
        let member = 64 * self.word + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(member)
    }
}
