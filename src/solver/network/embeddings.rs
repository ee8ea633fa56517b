//! The embeddings in integers, which are quick and add up to the same in any order.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

use super::weights::{BLOCKS, CEILING, FEATURE_BLOCKS, GATE, LANES, MESSAGE, SLANTS, Weights};
use crate::solver::grid::{Pattern, Star};

/// One, in features, messages and logits.
pub(super) const ONE: f32 = 128.0;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Embedding([[i16; LANES]; BLOCKS]);

pub(super) struct Embeddings([Box<[Embedding; Pattern::COUNT]>; SLANTS]);

impl Embeddings {
    pub fn new(weights: &Weights) -> Embeddings {
        Embeddings(std::array::from_fn(|slant| {
            let mut table = Box::new([Embedding::default(); Pattern::COUNT]);
            for pattern in Pattern::all() {
                let integers = table[pattern.index()].0.as_flattened_mut();
                for (integer, weight) in
                    integers.iter_mut().zip(weights.embedding(slant, pattern).as_flattened())
                {
                    *integer = rounded(weight * ONE);
                }
            }
            table
        }))
    }

    #[inline(always)]
    pub fn features<S: Simd>(&self, simd: S, star: Star) -> [i16x16<S>; FEATURE_BLOCKS] {
        let mut features = [i16x16::splat(simd, 0); FEATURE_BLOCKS];
        for (block, features) in features.iter_mut().enumerate() {
            let [a, b, c, d] = self.on_each_axis(simd, star, block);
            *features = clamped(a + b + c + d);
        }
        features
    }

    /// One for each axis.
    #[inline(always)]
    pub fn messages<S: Simd>(&self, simd: S, star: Star) -> [i16x16<S>; 4] {
        let [a, b, c, d] = self.on_each_axis(simd, star, MESSAGE);
        let mut messages = self.on_each_axis(simd, star, GATE);
        for message in &mut messages {
            *message = clamped(a + b + c + d + *message);
        }
        messages
    }

    #[inline(always)]
    fn on_each_axis<S: Simd>(&self, simd: S, star: Star, block: usize) -> [i16x16<S>; 4] {
        let mut blocks = [i16x16::splat(simd, 0); 4];
        for (axis, pattern) in star.patterns().into_iter().enumerate() {
            blocks[axis] = i16x16::load_array_ref(simd, &self.0[axis / 2][pattern.index()].0[block]);
        }
        blocks
    }
}

#[inline(always)]
fn clamped<S: Simd>(block: i16x16<S>) -> i16x16<S> {
    block.max(0).min((CEILING * ONE) as i16)
}

/// Rounds by way of a float's own bits, since a saturating cast is not done in vectors.
#[inline(always)]
pub(super) fn rounded(number: f32) -> i16 {
    const PUSHES_OUT_THE_FRACTION: f32 = (3 << 22) as f32;
    const LIMIT: f32 = i16::MAX as f32;
    (number.clamp(-LIMIT, LIMIT) + PUSHES_OUT_THE_FRACTION).to_bits() as i16
}
