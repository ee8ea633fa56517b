//! Runs the network on a grid: who seems to be winning, and which moves are likely.

use std::sync::{Arc, LazyLock};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, i32x8, u32x8};

use super::embeddings::{Embeddings, ONE, rounded};
use super::pool::Pool;
use super::weights::{
    self, Activations, FEATURE_BLOCKS, FEATURE_POOLING, HALF, LANES, POOLED, PRODUCT_POOLING, PRODUCT_SCALE,
    PRODUCTS, Weights,
};
use crate::engine::Mark;
use crate::solver::grid::{Grid, SIDE, SPOTS, Spot, SpotSet};

/// One, in the taste.
const TASTE_ONE: i32 = 1024;

/// [`Weights`], laid out for play.
pub struct Network {
    weights: Weights,
    embeddings: Embeddings,
    /// The bonus for nearness to each of the last two moves, by the difference of the squares' numbers.
    nearness: [[i16; SPOTS]; 2],
    simd: Level,
}

impl Network {
    /// The one that the game ships with, unpacked when it is first needed.
    pub fn trained() -> Arc<Network> {
        static TRAINED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(Network::new(Weights::from_bytes(include_bytes!("../../../assets/weights.bin"))))
        });
        Arc::clone(&TRAINED)
    }

    pub fn new(weights: Weights) -> Network {
        // On the widest boards this takes opposite edges for neighbours, which only nudges the move order.
        let origin = Spot::from_index(SIDE / 2);
        let kind = |difference| weights::nearness(origin, Spot::from_index(origin.index() + difference));
        let nearness = weights.nearness.map(|bonuses| {
            std::array::from_fn(|difference| rounded(bonuses[kind(difference.min(SPOTS / 2))] * ONE))
        });
        Network { embeddings: Embeddings::new(&weights), weights, nearness, simd: Level::new() }
    }
}

/// What the network makes of a position.
#[derive(Clone, Copy)]
pub struct Judgement(Activations);

impl Judgement {
    /// Of a win for the side to move, where a draw counts as half. It knows nothing of wins by fours.
    pub fn log_odds(&self) -> f32 {
        self.0.log_odds
    }
}

/// A move and its logit in one number, so that likelier moves compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rated(pub(in crate::solver) i32);

impl Rated {
    pub fn spot(self) -> Spot {
        Spot::from_index(self.0 as usize)
    }

    /// The logarithm of the move's probability, plus a number that is the same for all moves.
    pub fn logit(self) -> f32 {
        (self.0 >> SPOTS.ilog2()) as f32 / ONE
    }
}

/// Follows one grid, and does only the work that the moves since its last call have made necessary.
#[derive(Clone)]
pub struct Evaluator {
    network: Arc<Network>,
    pool: Pool,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Evaluator {
        Evaluator { network, pool: Pool::default() }
    }

    pub fn judge(&mut self, grid: &Grid) -> Judgement {
        let network = &*self.network;
        dispatch!(network.simd, simd => {
            let sums = self.pool.follow(simd, &network.embeddings, grid);
            let mut pooled = [0.0; POOLED];
            for (number, block) in pooled.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let scale = if number == PRODUCTS { PRODUCT_POOLING / (ONE * ONE) } else { FEATURE_POOLING / ONE };
                for (pooled, sum) in block.iter_mut().zip(turned(&sums[number], grid.to_move())) {
                    *pooled = sum as f32 * scale;
                }
            }
            Judgement(network.weights.forward(&pooled))
        })
    }

    /// Appends a rating of each of `moves`, in reading order. The judgement must be the last that was made,
    /// and of this position.
    pub fn rate(&self, grid: &Grid, judgement: &Judgement, moves: &SpotSet, rated: &mut Vec<Rated>) {
        let network = &*self.network;
        dispatch!(network.simd, simd => {
            let taste = Taste::new(simd, &network.weights.policy.apply(&judgement.0.hidden), grid.to_move());
            let recent = [grid.recent_move(0), grid.recent_move(1)];
            for spot in moves.iter() {
                let features = network.embeddings.features(simd, grid.input(spot));
                let mut logit = taste.logit(features, crossed_products(simd, &self.pool, spot));
                for (bonuses, other) in network.nearness.iter().zip(recent) {
                    logit += i32::from(bonuses[other.map_or(0, |other| other.index().abs_diff(spot.index()))]);
                }
                rated.push(Rated(logit * SPOTS as i32 + spot.index() as i32));
            }
        });
    }

    /// The moves, likeliest first.
    pub fn order(&mut self, grid: &Grid, moves: &SpotSet) -> Vec<Rated> {
        let judgement = self.judge(grid);
        let mut rated = Vec::new();
        self.rate(grid, &judgement, moves, &mut rated);
        rated.sort_unstable_by(|a, b| b.cmp(a));
        rated
    }
}

/// What makes a good move in one position.
struct Taste<S: Simd> {
    for_features: [i16x16<S>; FEATURE_BLOCKS],
    /// For the even lanes, and for the odd.
    for_products: (i32x8<S>, i32x8<S>),
}

impl<S: Simd> Taste<S> {
    #[inline(always)]
    fn new(simd: S, weights: &[f32; POOLED], mover: Mark) -> Taste<S> {
        let mut blocks = [i16x16::splat(simd, 0); PRODUCTS + 1];
        for (number, weights) in weights.as_chunks().0.iter().enumerate() {
            let scale = TASTE_ONE as f32 * if number == PRODUCTS { PRODUCT_SCALE } else { 1.0 };
            for (lane, weight) in blocks[number].as_mut_array().iter_mut().zip(turned(weights, mover)) {
                *lane = rounded(weight * scale);
            }
        }
        let [for_features @ .., for_products] = blocks;
        let (low, high) = for_products.widen();
        Taste { for_features, for_products: low.deinterleave(high) }
    }

    #[inline(always)]
    fn logit(&self, features: [i16x16<S>; FEATURE_BLOCKS], (even, odd): (i32x8<S>, i32x8<S>)) -> i32 {
        let fraction = (ONE as i32).ilog2();
        let mut liking = (even >> fraction) * self.for_products.0 + (odd >> fraction) * self.for_products.1;
        for (features, taste) in features.into_iter().zip(self.for_features) {
            liking += features.pairwise_dot_product(taste);
        }
        liking.reduce_sum() >> TASTE_ONE.ilog2()
    }
}

/// What a square says in each lane, times what it hears in the other lane of that pair, over all four axes.
/// Crossing the lanes lets a square look for something other than its own kind. The even lanes come first.
#[inline(always)]
fn crossed_products<S: Simd>(simd: S, pool: &Pool, spot: Spot) -> (i32x8<S>, i32x8<S>) {
    let (mut even, mut odd) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
    for axis in 0..4 {
        let (said, heard) = (pool.said(simd, spot, axis).bitcast::<u32x8<S>>(), pool.heard(simd, spot, axis));
        even += heard.pairwise_dot_product((said << 16).bitcast::<i16x16<S>>());
        odd += heard.pairwise_dot_product((said >> 16).bitcast::<i16x16<S>>());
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
