//! The network's first layer, kept up to date with a grid from move to move, as in an NNUE.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::weights::{
    BLOCKS, CEILING, FEATURE_BLOCKS, GATE, HALF, LANES, MESSAGE, PRODUCTS, SLANTS, Weights,
};
use crate::solver::grid::{AxisPatterns, Grid, Pattern, SIDE, SQUARES, SquareIndex};

/// The blocks of features and then the block of products, each with X's half first.
pub(super) type Sums = [[i32; LANES]; PRODUCTS + 1];

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct AxisMessage([i16; LANES]);

/// Every square's messages, and the sums over the board.
#[derive(Clone, Default)]
pub(super) struct Accumulator {
    messages: Tracks<AxisMessage>,
    first_ply: usize,
    /// One for each ply from `first_ply` on.
    steps: Vec<AccumulatorStep>,
    /// Each square's input before it was changed, oldest first.
    replaced: Vec<(SquareIndex, AxisPatterns)>,
}

/// The way from one position to the next. The first step starts from a board on which nothing is active.
#[derive(Clone, Copy)]
struct AccumulatorStep {
    replaced_before: usize,
    /// Those of the position that it leads to.
    hash: u64,
    sums: Sums,
}

impl Accumulator {
    /// Takes back the steps that the grid has, and adds those that it has made since.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, embeddings: &Embeddings, grid: &Grid) -> Sums {
        while let Some(step) = self.steps.last() {
            let ply = self.first_ply + self.steps.len() - 1;
            if ply <= grid.plies() && step.hash == grid.hash_at(ply) {
                break;
            }
            self.take_back_to(simd, embeddings, step.replaced_before);
            self.steps.pop();
        }
        if self.steps.is_empty() {
            self.first_ply = grid.plies();
            let mut sums = Sums::default();
            for square in grid.active().iter() {
                let from_idle = (square, AxisPatterns::default(), grid.input(square));
                self.change(simd, embeddings, [from_idle], &mut sums);
            }
            self.steps.push(AccumulatorStep { replaced_before: 0, hash: grid.hash(), sums });
        }
        let mut sums = self.steps[self.steps.len() - 1].sums;
        for ply in self.first_ply + self.steps.len() - 1..grid.plies() {
            let replaced_before = self.replaced.len();
            self.change(simd, embeddings, grid.changes_at(ply), &mut sums);
            self.steps.push(AccumulatorStep { replaced_before, hash: grid.hash_at(ply + 1), sums });
        }
        sums
    }

    /// A square's message along an axis.
    #[inline(always)]
    pub fn sent<S: Simd>(&self, simd: S, square: SquareIndex, axis: usize) -> i16x16<S> {
        i16x16::load_array_ref(simd, &self.messages.get(square, axis).0)
    }

    /// The sum of the messages that reach a square along an axis.
    #[inline(always)]
    pub fn received<S: Simd>(&self, simd: S, square: SquareIndex, axis: usize) -> i16x16<S> {
        let mut sum = i16x16::splat(simd, 0);
        for message in self.messages.around(square, axis) {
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
        changes: impl IntoIterator<Item = (SquareIndex, AxisPatterns, AxisPatterns)>,
        sums: &mut Sums,
    ) {
        let mut feature_gains = [i16x16::splat(simd, 0); FEATURE_BLOCKS];
        let (mut even_gains, mut odd_gains) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
        let even_lanes = i32x8::splat(simd, 0xffff).bitcast::<i16x16<S>>();
        for (square, before, after) in changes {
            let (old, new) = (embeddings.features(simd, before), embeddings.features(simd, after));
            for block in 0..FEATURE_BLOCKS {
                feature_gains[block] += new[block] - old[block];
            }
            for (axis, message) in embeddings.messages(simd, after).into_iter().enumerate() {
                let (gain, received) =
                    (message - self.sent(simd, square, axis), self.received(simd, square, axis));
                even_gains += received.pairwise_dot_product(gain & even_lanes);
                odd_gains += received.pairwise_dot_product(gain & !even_lanes);
                self.messages.set(square, axis, AxisMessage(message.to_array()));
            }
            self.replaced.push((square, before));
        }
        for (sums, gains) in sums.iter_mut().zip(feature_gains) {
            add(sums, gains.widen());
        }
        add(&mut sums[PRODUCTS], even_gains.interleave(odd_gains));
    }

    #[inline(always)]
    fn take_back_to<S: Simd>(&mut self, simd: S, embeddings: &Embeddings, length: usize) {
        for &(square, before) in self.replaced[length..].iter().rev() {
            for (axis, message) in embeddings.messages(simd, before).into_iter().enumerate() {
                self.messages.set(square, axis, AxisMessage(message.to_array()));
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

/// Features, messages and logits are fixed-point numbers, in which this stands for 1.
pub(super) const ONE: f32 = 128.0;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Embedding([[i16; LANES]; BLOCKS]);

/// The embeddings in integers, which are quick and add up to the same in any order.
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
    pub fn features<S: Simd>(&self, simd: S, axes: AxisPatterns) -> [i16x16<S>; FEATURE_BLOCKS] {
        let mut features = [i16x16::splat(simd, 0); FEATURE_BLOCKS];
        for (block, features) in features.iter_mut().enumerate() {
            let [a, b, c, d] = self.on_each_axis(simd, axes, block);
            *features = clamped(a + b + c + d);
        }
        features
    }

    /// One for each axis.
    #[inline(always)]
    pub fn messages<S: Simd>(&self, simd: S, axes: AxisPatterns) -> [i16x16<S>; 4] {
        let [a, b, c, d] = self.on_each_axis(simd, axes, MESSAGE);
        let mut messages = self.on_each_axis(simd, axes, GATE);
        for message in &mut messages {
            *message = clamped(a + b + c + d + *message);
        }
        messages
    }

    #[inline(always)]
    fn on_each_axis<S: Simd>(&self, simd: S, axes: AxisPatterns, block: usize) -> [i16x16<S>; 4] {
        let mut blocks = [i16x16::splat(simd, 0); 4];
        for (axis, pattern) in axes.patterns().into_iter().enumerate() {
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

/// How many squares away, along a row, column or diagonal, a message reaches.
pub const REACH: usize = 3;
/// The spare places keep one track's ends out of reach of the next.
const TRACK: usize = SIDE + REACH;
/// Rows and columns have one track each for each step along a side, and the diagonals have two.
const FIRST_TRACKS: [usize; 4] = [0, SIDE, 2 * SIDE, 4 * SIDE];
/// A power of two, so that a remainder can stand in for the checks of bounds.
const STARTS: usize = (6 * SIDE * TRACK).next_power_of_two();
const WINDOW: usize = 2 * REACH + 1;

/// For each square and axis, the place of the first square within reach.
static WINDOW_STARTS: [[u16; 4]; SQUARES] = {
    let mut starts = [[0; 4]; SQUARES];
    let mut number = 0;
    while number < 4 * SQUARES {
        let (index, axis) = (number / 4, number % 4);
        let (track, place) = SquareIndex::from_index(index).track(axis);
        starts[index][axis] = ((FIRST_TRACKS[axis] + track) * TRACK + place) as u16;
        number += 1;
    }
    starts
};

/// A value for each square and axis, laid out so that a square's neighbours on an axis lie beside it.
#[derive(Clone)]
pub struct Tracks<T>(Box<[T; STARTS + WINDOW]>);

impl<T: Copy + Default> Default for Tracks<T> {
    fn default() -> Self {
        // By way of a vector, since the array is too large for a thread's stack.
        let places = vec![T::default(); STARTS + WINDOW].try_into();
        Tracks(places.unwrap_or_else(|_| unreachable!("the lengths are the same")))
    }
}

impl<T> Tracks<T> {
    #[inline(always)]
    pub fn get(&self, square: SquareIndex, axis: usize) -> &T {
        &self.0[window_start(square, axis) + REACH]
    }

    #[inline(always)]
    pub fn set(&mut self, square: SquareIndex, axis: usize, value: T) {
        self.0[window_start(square, axis) + REACH] = value;
    }

    /// Those within reach on both sides, without the square's own.
    #[inline(always)]
    pub fn around(&self, square: SquareIndex, axis: usize) -> [&T; 2 * REACH] {
        let window = &self.0[window_start(square, axis)..][..WINDOW];
        std::array::from_fn(|i| &window[i + usize::from(i >= REACH)])
    }
}

#[inline(always)]
fn window_start(square: SquareIndex, axis: usize) -> usize {
    usize::from(WINDOW_STARTS[square.index()][axis]) % STARTS
}
