//! Every square's messages, and the sums over the board, kept up to date with a grid from move to move.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::embeddings::Embeddings;
use super::tracks::Tracks;
use super::weights::{FEATURE_BLOCKS, HALF, LANES, PRODUCTS};
use crate::solver::grid::{Grid, Spot, Star};

/// The blocks of features and then the block of products, each with X's half first.
pub(super) type Sums = [[i32; LANES]; PRODUCTS + 1];

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Message([i16; LANES]);

#[derive(Clone, Default)]
pub(super) struct Pool {
    messages: Tracks<Message>,
    first_ply: usize,
    /// One for each ply from `first_ply` on.
    steps: Vec<Step>,
    /// Each square's input before it was changed, oldest first.
    replaced: Vec<(Spot, Star)>,
}

/// The way from one position to the next. The first step starts from a board on which nothing is active.
#[derive(Clone, Copy)]
struct Step {
    replaced_before: usize,
    hash_after: u64,
    sums_after: Sums,
}

impl Pool {
    /// Takes back the steps that the grid has, and adds those that it has made since.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, embeddings: &Embeddings, grid: &Grid) -> Sums {
        while let Some(step) = self.steps.last() {
            let ply = self.first_ply + self.steps.len() - 1;
            if ply <= grid.plies() && step.hash_after == grid.hash_at(ply) {
                break;
            }
            self.take_back_to(simd, embeddings, step.replaced_before);
            self.steps.pop();
        }
        if self.steps.is_empty() {
            self.first_ply = grid.plies();
            let mut sums = Sums::default();
            for spot in grid.active().iter() {
                self.change(simd, embeddings, [(spot, Star::default(), grid.input(spot))], &mut sums);
            }
            self.steps.push(Step { replaced_before: 0, hash_after: grid.hash(), sums_after: sums });
        }
        let mut sums = self.steps[self.steps.len() - 1].sums_after;
        for ply in self.first_ply + self.steps.len() - 1..grid.plies() {
            let replaced_before = self.replaced.len();
            self.change(
                simd,
                embeddings,
                grid.changes_at(ply).iter().map(|change| change.inputs()),
                &mut sums,
            );
            self.steps.push(Step { replaced_before, hash_after: grid.hash_at(ply + 1), sums_after: sums });
        }
        sums
    }

    /// A square's message along an axis.
    #[inline(always)]
    pub fn said<S: Simd>(&self, simd: S, spot: Spot, axis: usize) -> i16x16<S> {
        i16x16::load_array_ref(simd, &self.messages.get(spot, axis).0)
    }

    /// The sum of the messages that reach a square along an axis.
    #[inline(always)]
    pub fn heard<S: Simd>(&self, simd: S, spot: Spot, axis: usize) -> i16x16<S> {
        let mut sum = i16x16::splat(simd, 0);
        for message in self.messages.around(spot, axis) {
            sum += i16x16::load_array_ref(simd, &message.0);
        }
        sum
    }

    /// Takes squares with their inputs before and after: no more than one move's, or the gains could overflow.
    #[inline(always)]
    fn change<S: Simd>(
        &mut self,
        simd: S,
        embeddings: &Embeddings,
        changes: impl IntoIterator<Item = (Spot, Star, Star)>,
        sums: &mut Sums,
    ) {
        let mut feature_gains = [i16x16::splat(simd, 0); FEATURE_BLOCKS];
        let (mut even_gains, mut odd_gains) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
        let even_lanes = i32x8::splat(simd, 0xffff).bitcast::<i16x16<S>>();
        for (spot, before, after) in changes {
            let (old, new) = (embeddings.features(simd, before), embeddings.features(simd, after));
            for block in 0..FEATURE_BLOCKS {
                feature_gains[block] += new[block] - old[block];
            }
            for (axis, message) in embeddings.messages(simd, after).into_iter().enumerate() {
                let (gain, heard) = (message - self.said(simd, spot, axis), self.heard(simd, spot, axis));
                even_gains += heard.pairwise_dot_product(gain & even_lanes);
                odd_gains += heard.pairwise_dot_product(gain & !even_lanes);
                self.messages.set(spot, axis, Message(message.to_array()));
            }
            self.replaced.push((spot, before));
        }
        for (sums, gains) in sums.iter_mut().zip(feature_gains) {
            add(sums, gains.widen());
        }
        add(&mut sums[PRODUCTS], even_gains.interleave(odd_gains));
    }

    #[inline(always)]
    fn take_back_to<S: Simd>(&mut self, simd: S, embeddings: &Embeddings, length: usize) {
        for &(spot, before) in self.replaced[length..].iter().rev() {
            for (axis, message) in embeddings.messages(simd, before).into_iter().enumerate() {
                self.messages.set(spot, axis, Message(message.to_array()));
            }
        }
        self.replaced.truncate(length);
    }
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [i32; LANES], (for_x, for_o): (i32x8<S>, i32x8<S>)) {
    for (half, gains) in sums.as_chunks_mut::<HALF>().0.iter_mut().zip([for_x, for_o]) {
        *half = (gains + i32x8::load_array_ref(gains.simd, half)).to_array();
    }
}
