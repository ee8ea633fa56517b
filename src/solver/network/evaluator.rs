//! Runs the network on a grid: who seems to be winning, and which moves are likely.

use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, dispatch};

use super::weights::{self, Activations, CEILING, FEATURES, HALF, POOLING, SLANTS, Weights};
use crate::engine::Mark;
use crate::solver::grid::{Grid, Pattern, SIDE, SPOTS, Spot, SpotSet, Star};

/// One, in the features and the logits, which are integers for speed.
const ONE: f32 = 128.0;
/// One, in the weights that turn features into a logit.
const TASTE_ONE: i32 = 1024;

/// The features as X sees them, and then as O does.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Features([i16; FEATURES]);

/// [`Weights`], laid out for play.
pub struct Network {
    weights: Weights,
    embeddings: [Box<[Features; Pattern::COUNT]>; SLANTS],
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
        let integer = |weight: f32| (weight * ONE).round() as i16;
        let embeddings = std::array::from_fn(|slant| {
            let mut table = Box::new([Features([0; FEATURES]); Pattern::COUNT]);
            for pattern in Pattern::all() {
                let halves = table[pattern.index()].0.as_chunks_mut::<HALF>().0;
                for (half, mark) in halves.iter_mut().zip(Mark::BOTH) {
                    *half = weights.embeddings[weights::embedding_row(slant, pattern, mark)].map(integer);
                }
            }
            table
        });
        // On the widest boards this takes opposite edges for neighbours, which only nudges the move order.
        let origin = Spot::from_index(SIDE / 2);
        let kind = |difference| weights::nearness(origin, Spot::from_index(origin.index() + difference));
        let nearness = weights.nearness.map(|bonuses| {
            std::array::from_fn(|difference| integer(bonuses[kind(difference.min(SPOTS / 2))]))
        });
        Network { weights, embeddings, nearness, simd: Level::new() }
    }

    #[inline(always)]
    fn features(&self, star: Star) -> [i16; FEATURES] {
        let [straight, diagonal] = &self.embeddings;
        let [row, column, falling, rising] = star.patterns();
        let (a, b) = (&straight[row.index()].0, &straight[column.index()].0);
        let (c, d) = (&diagonal[falling.index()].0, &diagonal[rising.index()].0);
        let mut features = [0; FEATURES];
        for i in 0..FEATURES {
            features[i] = (a[i] + b[i] + c[i] + d[i]).clamp(0, (CEILING * ONE) as i16);
        }
        features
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

/// The features summed over the board, and the hash of the position that they belong to.
#[derive(Clone, Copy)]
struct Pool {
    hash: u64,
    sums: [i32; FEATURES],
}

/// Follows one grid, and does only the work that the moves since its last call have made necessary.
#[derive(Clone)]
pub struct Evaluator {
    network: Arc<Network>,
    first_ply: usize,
    /// One for each ply from `first_ply` on.
    pools: Vec<Pool>,
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Evaluator {
        Evaluator { network, first_ply: 0, pools: Vec::new() }
    }

    pub fn judge(&mut self, grid: &Grid) -> Judgement {
        dispatch!(self.network.simd, _ => {
            let sums = self.catch_up(grid);
            let (mover, opponent) = (grid.to_move() as usize, grid.to_move().other() as usize);
            let mut pooled = [0.0; FEATURES];
            for i in 0..HALF {
                pooled[i] = sums[HALF * mover + i] as f32 * (POOLING / ONE);
                pooled[HALF + i] = sums[HALF * opponent + i] as f32 * (POOLING / ONE);
            }
            Judgement(self.network.weights.forward(&pooled))
        })
    }

    /// Appends a rating of each of `moves`, in reading order. The judgement must be of this position.
    pub fn rate(&self, grid: &Grid, judgement: &Judgement, moves: &SpotSet, rated: &mut Vec<Rated>) {
        let network = &*self.network;
        dispatch!(network.simd, _ => {
            let weights = network.weights.policy.apply(&judgement.0.hidden);
            let (mover, opponent) = (grid.to_move() as usize, grid.to_move().other() as usize);
            let mut taste = [0i16; FEATURES];
            for i in 0..HALF {
                taste[HALF * mover + i] = to_taste(weights[i]);
                taste[HALF * opponent + i] = to_taste(weights[HALF + i]);
            }
            let recent = [grid.recent_move(0), grid.recent_move(1)];
            for spot in moves.iter() {
                let features = network.features(grid.input(spot));
                let mut liking = 0;
                for i in 0..FEATURES {
                    liking += i32::from(features[i]) * i32::from(taste[i]);
                }
                let mut logit = liking >> TASTE_ONE.ilog2();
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

    /// Drops the pools of moves that were taken back, and adds those of the moves made since.
    #[inline(always)]
    fn catch_up(&mut self, grid: &Grid) -> [i32; FEATURES] {
        self.pools.truncate((grid.plies() + 1).saturating_sub(self.first_ply));
        while let Some(pool) = self.pools.last()
            && pool.hash != grid.hash_at(self.first_ply + self.pools.len() - 1)
        {
            self.pools.pop();
        }
        let mut sums = match self.pools.last() {
            Some(pool) => pool.sums,
            None => self.start_afresh(grid),
        };
        for ply in self.first_ply + self.pools.len() - 1..grid.plies() {
            let mut gains = [0i16; FEATURES];
            for change in grid.changes_at(ply) {
                let (before, after) = change.inputs();
                let (before, after) = (self.network.features(before), self.network.features(after));
                for i in 0..FEATURES {
                    gains[i] = gains[i].wrapping_add(after[i] - before[i]);
                }
            }
            for i in 0..FEATURES {
                sums[i] += i32::from(gains[i]);
            }
            self.pools.push(Pool { hash: grid.hash_at(ply + 1), sums });
        }
        sums
    }

    #[cold]
    fn start_afresh(&mut self, grid: &Grid) -> [i32; FEATURES] {
        let mut sums = [0; FEATURES];
        for spot in grid.active().iter() {
            for (sum, feature) in sums.iter_mut().zip(self.network.features(grid.input(spot))) {
                *sum += i32::from(feature);
            }
        }
        self.first_ply = grid.plies();
        self.pools.push(Pool { hash: grid.hash(), sums });
        sums
    }
}

/// Rounds by way of a float's own bits, since a saturating cast is not done in vectors.
#[inline(always)]
fn to_taste(weight: f32) -> i16 {
    const PUSHES_OUT_THE_FRACTION: f32 = (3 << 22) as f32;
    const LIMIT: f32 = i16::MAX as f32;
    ((weight * TASTE_ONE as f32).clamp(-LIMIT, LIMIT) + PUSHES_OUT_THE_FRACTION).to_bits() as i16
}
