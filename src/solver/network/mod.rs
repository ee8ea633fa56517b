//! A small neural network that estimates who is winning and which moves are likely. It proves nothing.
//!
//! `weights` gives its shape, which `examples/train` fits to games against itself. In play, `accumulator`
//! keeps its first layer up to date in integers, and [`Evaluator`] runs the rest.

mod accumulator;
pub mod weights;

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use accumulator::{Accumulator, Embeddings, ONE, rounded};
pub use accumulator::{REACH, Tracks};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x16, i32x8, u32x8};
use weights::{
    Activations, FEATURE_BLOCKS, FEATURE_POOLING, HALF, LANES, POOLED, PRODUCT_POOLING, PRODUCT_SCALE,
    PRODUCTS, Weights,
};

use super::grid::{Grid, SIDE, SQUARES, SquareIndex, SquareSet};
use crate::engine::Mark;

/// The policy weights are fixed-point numbers, in which this stands for 1.
const POLICY_ONE: i32 = 1024;

/// [`Weights`], laid out for play.
pub struct Network {
    weights: Weights,
    embeddings: Embeddings,
    /// The bonus for nearness to each of the last two moves, by the difference of the squares' numbers.
    nearness: [[i16; SQUARES]; 2],
    simd: fearless_simd::Level,
}

impl Network {
    /// The one that the game ships with, unpacked when it is first needed.
    pub fn trained() -> Arc<Network> {
        static TRAINED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            // The type makes a file of the wrong length an error at compile time.
            let bytes: &[u8; Weights::BYTES] = include_bytes!("../../../assets/weights.bin");
            Arc::new(Network::new(Weights::from_bytes(bytes)))
        });
        Arc::clone(&TRAINED)
    }

    pub fn new(weights: Weights) -> Network {
        // On the widest boards this takes opposite edges for neighbours, which only nudges the move order.
        let origin = SquareIndex::from_index(SIDE / 2);
        let kind =
            |difference| weights::nearness(origin, SquareIndex::from_index(origin.index() + difference));
        let nearness = weights.nearness.map(|bonuses| {
            std::array::from_fn(|difference| rounded(bonuses[kind(difference.min(SQUARES / 2))] * ONE))
        });
        Network {
            embeddings: Embeddings::new(&weights),
            weights,
            nearness,
            simd: fearless_simd::Level::new(),
        }
    }
}

/// What the network makes of a position.
#[derive(Clone, Copy)]
pub struct NetworkOutput(Activations);

impl NetworkOutput {
    /// The log-odds of a win for the side to move, where a draw counts as half. It knows nothing of wins by fours.
    pub fn log_odds(&self) -> f32 {
        self.0.log_odds
    }
}

/// A move and its logit in one number, so that likelier moves compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RatedMove(pub(super) i32);

impl RatedMove {
    pub fn square(self) -> SquareIndex {
        SquareIndex::from_index(self.0 as usize)
    }

    /// The logarithm of the move's probability, plus a number that is the same for all moves.
    pub fn logit(self) -> f32 {
        (self.0 >> SQUARES.ilog2()) as f32 / ONE
    }
}

/// Follows one grid, and does only the work that the moves since its last call have made necessary.
#[derive(Clone)]
pub struct Evaluator {
    network: Arc<Network>,
    accumulator: Accumulator,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Evaluator {
        Evaluator { network, accumulator: Accumulator::default() }
    }

    pub fn evaluate(&mut self, grid: &Grid) -> NetworkOutput {
        let network = &*self.network;
        dispatch!(network.simd, simd => {
            let sums = self.accumulator.follow(simd, &network.embeddings, grid);
            let mut pooled = [0.0; POOLED];
            for (number, block) in pooled.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let scale = if number == PRODUCTS { PRODUCT_POOLING / (ONE * ONE) } else { FEATURE_POOLING / ONE };
                for (pooled, sum) in block.iter_mut().zip(turned(&sums[number], grid.to_move())) {
                    *pooled = sum as f32 * scale;
                }
            }
            NetworkOutput(network.weights.forward(&pooled))
        })
    }

    /// Appends a rating of each of `moves`, in reading order. The output must be the last that was made,
    /// and of this position.
    pub fn rate(&self, grid: &Grid, output: &NetworkOutput, moves: &SquareSet, rated: &mut Vec<RatedMove>) {
        let network = &*self.network;
        dispatch!(network.simd, simd => {
            let policy = PolicyWeights::new(simd, &network.weights.policy.apply(&output.0.hidden), grid.to_move());
            let recent = [grid.recent_move(0), grid.recent_move(1)];
            for square in moves.iter() {
                let features = network.embeddings.features(simd, grid.input(square));
                let mut logit = policy.logit(features, crossed_products(simd, &self.accumulator, square));
                for (bonuses, other) in network.nearness.iter().zip(recent) {
                    logit += i32::from(bonuses[other.map_or(0, |other| other.index().abs_diff(square.index()))]);
                }
                rated.push(RatedMove(logit * SQUARES as i32 + square.index() as i32));
            }
        });
    }

    /// The position's output, and the `most` likeliest of the moves, likeliest first.
    pub fn likeliest(
        &mut self,
        grid: &Grid,
        moves: &SquareSet,
        most: usize,
    ) -> (NetworkOutput, Vec<RatedMove>) {
        let (output, mut rated) = (self.evaluate(grid), Vec::with_capacity(moves.len() as usize));
        self.rate(grid, &output, moves, &mut rated);
        if rated.len() > most {
            rated.select_nth_unstable_by_key(most, |&rated| Reverse(rated));
            rated.truncate(most);
        }
        rated.sort_unstable_by_key(|&rated| Reverse(rated));
        (output, rated)
    }

    /// The moves, likeliest first.
    pub fn order(&mut self, grid: &Grid, moves: &SquareSet) -> Vec<RatedMove> {
        self.likeliest(grid, moves, usize::MAX).1
    }
}

/// The weights that turn a square's features and products into its logit, in one position.
struct PolicyWeights<S: Simd> {
    for_features: [i16x16<S>; FEATURE_BLOCKS],
    /// For the even lanes, and for the odd.
    for_products: (i32x8<S>, i32x8<S>),
}

impl<S: Simd> PolicyWeights<S> {
    #[inline(always)]
    fn new(simd: S, weights: &[f32; POOLED], mover: Mark) -> PolicyWeights<S> {
        let mut blocks = [i16x16::splat(simd, 0); PRODUCTS + 1];
        for (number, weights) in weights.as_chunks().0.iter().enumerate() {
            let scale = POLICY_ONE as f32 * if number == PRODUCTS { PRODUCT_SCALE } else { 1.0 };
            for (lane, weight) in blocks[number].as_mut_array().iter_mut().zip(turned(weights, mover)) {
                *lane = rounded(weight * scale);
            }
        }
        let [for_features @ .., for_products] = blocks;
        let (low, high) = for_products.widen();
        PolicyWeights { for_features, for_products: low.deinterleave(high) }
    }

    #[inline(always)]
    fn logit(&self, features: [i16x16<S>; FEATURE_BLOCKS], (even, odd): (i32x8<S>, i32x8<S>)) -> i32 {
        let fraction = (ONE as i32).ilog2();
        let mut logit_terms =
            (even >> fraction) * self.for_products.0 + (odd >> fraction) * self.for_products.1;
        for (features, policy) in features.into_iter().zip(self.for_features) {
            logit_terms += features.pairwise_dot_product(policy);
        }
        logit_terms.reduce_sum() >> POLICY_ONE.ilog2()
    }
}

/// What a square sends in each lane, times what it receives in the other lane of that pair, over all four axes.
/// Crossing the lanes lets a square look for something other than its own kind. The even lanes come first.
#[inline(always)]
fn crossed_products<S: Simd>(
    simd: S,
    accumulator: &Accumulator,
    square: SquareIndex,
) -> (i32x8<S>, i32x8<S>) {
    let (mut even, mut odd) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
    for axis in 0..4 {
        let (sent, received) = (
            accumulator.sent(simd, square, axis).bitcast::<u32x8<S>>(),
            accumulator.received(simd, square, axis),
        );
        even += received.pairwise_dot_product((sent << 16).bitcast::<i16x16<S>>());
        odd += received.pairwise_dot_product((sent >> 16).bitcast::<i16x16<S>>());
    }
    (even, odd)
}

/// Puts the mover's half of a block first in place of X's, or the other way round.
#[inline(always)]
fn turned<T: Copy>(block: &[T; LANES], mover: Mark) -> [T; LANES] {
    let mut turned = *block;
    if mover == Mark::O {
        turned[..HALF].copy_from_slice(&block[HALF..]);
        turned[HALF..].copy_from_slice(&block[..HALF]);
    }
    turned
}
