//! Bit sets of a width that is fixed at compile time.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub};

/// What a set can hold: anything that is a small number.
pub trait Member: Copy + From<usize> + Into<usize> {}

impl<T: Copy + From<usize> + Into<usize>> Member for T {}

/// A set of squares or of lines, in `N` words. `N` is below 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize, T = usize>([u64; N], PhantomData<T>);

impl<const N: usize, T: Member> Bits<N, T> {
    pub const EMPTY: Self = Bits([0; N], PhantomData);
    pub const FULL: Self = Bits([u64::MAX; N], PhantomData);
    pub const CAPACITY: usize = 64 * N;

    pub fn single(member: T) -> Self {
        let mut bits = Self::EMPTY;
        bits.insert(member);
        bits
    }

    pub fn insert(&mut self, member: T) {
        let (word, bit) = Self::place(member);
        self.0[word] |= 1 << bit;
    }

    /// Takes a condition, in place of a branch that the processor could not predict.
    pub fn toggle_if(&mut self, member: T, condition: bool) {
        let (word, bit) = Self::place(member);
        self.0[word] ^= u64::from(condition) << bit;
    }

    pub fn without(self, member: T) -> Self {
        self - Self::single(member)
    }

    pub fn contains(&self, member: T) -> bool {
        let (word, bit) = Self::place(member);
        self.0[word] >> bit & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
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

    pub fn first(self) -> Option<T> {
        self.iter().next()
    }

    pub fn last(self) -> Option<T> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(T::from(64 * word + self.0[word].ilog2() as usize))
    }

    /// The members in rising order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = T> {
        // Going straight to the words that hold something saves a mispredicted branch on each other one.
        let mut words_left = (1..N).fold(0, |left, word| left | u64::from(self.0[word] != 0) << word);
        let (mut word, mut rest) = (0, self.0[0]);
        std::iter::from_fn(move || {
            if rest == 0 {
                word = words_left.trailing_zeros() as usize;
                rest = *self.0.get(word)?;
                words_left &= words_left - 1;
            }
            let member = 64 * word + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(T::from(member))
        })
    }

    /// `image` is one symmetry of the board. If it maps each side's marks onto themselves, this leaves out each move
    /// whose image is an earlier move of the set.
    pub fn up_to_symmetry(self, marks: [Self; 2], image: impl Fn(T) -> T) -> Self {
        if marks.iter().any(|marks| marks.iter().any(|mark| !marks.contains(image(mark)))) {
            return self;
        }
        self.iter()
            .filter(|&square| image(square).into() >= square.into() || !self.contains(image(square)))
            .collect()
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// A member's word and its bit there. The `% N` spares a bounds check.
    fn place(member: T) -> (usize, usize) {
        let number = member.into();
        debug_assert!(number < Self::CAPACITY);
        (number / 64 % N, number % 64)
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..N {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

impl<const N: usize, T: Member> BitAnd for Bits<N, T> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const N: usize, T: Member> BitOr for Bits<N, T> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const N: usize, T: Member> BitXor for Bits<N, T> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl<const N: usize, T: Member> Sub for Bits<N, T> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl<const N: usize, T: Member> BitAndAssign for Bits<N, T> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize, T: Member> BitOrAssign for Bits<N, T> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize, T: Member> FromIterator<T> for Bits<N, T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        let mut bits = Self::EMPTY;
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }
}
