//! The network in floats, forwards and backwards.

use std::fmt;
use std::ops::AddAssign;

use fearless_simd::{Level, dispatch};
use tictactoe::engine::Mark;
use tictactoe::solver::grid::Pattern;
use tictactoe::solver::network::tracks::Tracks;
use tictactoe::solver::network::weights::{
    Activations, BLOCKS, FEATURE_BLOCKS, FEATURE_POOLING, GATE, HALF, LANES, LEAK, Layer, MESSAGE, POOLED,
    PRODUCT_POOLING, PRODUCT_SCALE, PRODUCTS, SLANTS, Weights, add_scaled, dot, embedding_row,
};

use crate::block::Block;
use crate::model::embedded;
use crate::sample::Sample;

/// How much the value's loss counts beside the policy's.
pub const VALUE_WEIGHT: f32 = 10.0;
/// Keeps numbers clear of the subnormal range, in which arithmetic is many times slower.
pub const TINY: f32 = 1e-15;

/// Sums of cross-entropies.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    samples: u32,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Loss) {
        self.value += other.value;
        self.policy += other.policy;
        self.samples += other.samples;
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let samples = f64::from(self.samples);
        write!(f, "value loss {:.4}, policy loss {:.4}", self.value / samples, self.policy / samples)
    }
}

/// The sums over the board, a taste, or the slopes of either.
type Pooled = [Block; PRODUCTS + 1];

/// What the forward pass works out for one square.
#[derive(Clone, Copy, Default)]
struct Workings {
    features: [Block; FEATURE_BLOCKS],
    said: [Block; 4],
    heard: [Block; 4],
    /// Scaled, with what it says in each lane times what it hears in the other lane of that pair.
    crossed_products: Block,
    logit_slope: f32,
}

/// Works out gradients, and keeps its tables from one to the next.
#[derive(Clone)]
pub struct Learner {
    /// Both sides' embeddings of each slant and pattern, side by side.
    embeddings: Vec<[Block; BLOCKS]>,
    embedding_slopes: Vec<[Block; BLOCKS]>,
    /// For each square of the sample in hand.
    workings: Vec<Workings>,
    /// Messages on the way forwards, and slopes of what was heard on the way back. Zero between samples.
    tracks: Tracks<Block>,
}

impl Learner {
    pub fn new() -> Learner {
        let table = vec![[Block::ZERO; BLOCKS]; SLANTS * Pattern::COUNT];
        Learner {
            embeddings: table.clone(),
            embedding_slopes: table,
            workings: Vec::new(),
            tracks: Tracks::default(),
        }
    }

    /// The loss on the samples, and its slope for each weight.
    pub fn gradient(&mut self, weights: &Weights, samples: &[Sample]) -> (Loss, Weights) {
        let (mut loss, mut slopes) = (Loss::default(), Weights::zero());
        dispatch!(Level::new(), _ => {
            for (slant, pattern) in embedded() {
                self.embeddings[place(slant, pattern)] = weights.embedding(slant, pattern).map(Block);
            }
            for sample in samples {
                loss += self.learn(weights, sample, &mut slopes);
            }
            for (slant, pattern) in embedded() {
                let blocks = std::mem::take(&mut self.embedding_slopes[place(slant, pattern)]);
                for mark in Mark::BOTH {
                    let row = slopes.embeddings[embedding_row(slant, pattern, mark)].as_chunks_mut::<HALF>().0;
                    for (half, block) in row.iter_mut().zip(&blocks) {
                        add_scaled(half, 1.0, &block.0.as_chunks().0[mark as usize]);
                    }
                }
            }
        });
        (loss, slopes)
    }

    #[inline(always)]
    fn learn(&mut self, weights: &Weights, sample: &Sample, slopes: &mut Weights) -> Loss {
        let pooled = flattened(self.pool(sample));
        let layers = weights.forward(&pooled);
        let chance = (1.0 / (1.0 + (-layers.log_odds).exp())).clamp(1e-6, 1.0 - 1e-6);
        let value = -(sample.chance * chance.ln() + (1.0 - sample.chance) * (1.0 - chance).ln());
        let taste = in_blocks(weights.policy.apply(&layers.hidden));
        let (policy, taste_slopes) = self.learn_policy(weights, sample, &taste, slopes);

        let error = VALUE_WEIGHT * (chance - sample.chance);
        let pooled_slopes = learn_layers(weights, &pooled, &layers, error, &flattened(taste_slopes), slopes);
        self.learn_embeddings(sample, &in_blocks(pooled_slopes), &taste);
        Loss { value: value.into(), policy: policy.into(), samples: 1 }
    }

    /// Does each square's workings, and returns their scaled sums.
    #[inline(always)]
    fn pool(&mut self, sample: &Sample) -> Pooled {
        let mut pooled = Pooled::default();
        self.workings.resize(self.workings.len().max(sample.squares.len()), Workings::default());
        for (square, workings) in sample.squares.iter().zip(&mut self.workings) {
            let [row, column, falling, rising] = square.star.patterns();
            let (a, b) = (&self.embeddings[place(0, row)], &self.embeddings[place(0, column)]);
            let (c, d) = (&self.embeddings[place(1, falling)], &self.embeddings[place(1, rising)]);
            for block in 0..FEATURE_BLOCKS {
                workings.features[block] = (a[block] + b[block] + c[block] + d[block]).clamped();
                pooled[block] += workings.features[block] * FEATURE_POOLING;
            }
            let ungated = a[MESSAGE] + b[MESSAGE] + c[MESSAGE] + d[MESSAGE];
            for (axis, embedding) in [a, b, c, d].into_iter().enumerate() {
                workings.said[axis] = (ungated + embedding[GATE]).clamped();
                self.tracks.set(square.spot, axis, workings.said[axis]);
            }
        }
        for (square, workings) in sample.squares.iter().zip(&mut self.workings) {
            let (mut products, mut crossed) = (Block::ZERO, Block::ZERO);
            for axis in 0..4 {
                let heard = Block::sum(self.tracks.around(square.spot, axis));
                products += workings.said[axis] * heard;
                crossed += workings.said[axis] * heard.crossed();
                workings.heard[axis] = heard;
            }
            // Each pair of squares comes up twice.
            pooled[PRODUCTS] += products * (PRODUCT_POOLING / 2.0);
            workings.crossed_products = crossed * PRODUCT_SCALE;
            workings.logit_slope = 0.0;
        }
        pooled
    }

    /// Sets the slope of each square's logit, and returns the loss and the slopes of the taste.
    #[inline(always)]
    fn learn_policy(
        &mut self,
        weights: &Weights,
        sample: &Sample,
        taste: &Pooled,
        slopes: &mut Weights,
    ) -> (f32, Pooled) {
        let mut taste_slopes = Pooled::default();
        let Some(best) = sample.best else { return (0.0, taste_slopes) };
        let candidates = || sample.squares.iter().enumerate().filter(|(_, square)| square.is_candidate);
        let mut total = 0.0;
        for (number, square) in candidates() {
            let workings = &mut self.workings[number];
            let mut liking = workings.crossed_products * taste[PRODUCTS];
            for (&features, &taste) in workings.features.iter().zip(taste) {
                liking += features * taste;
            }
            let [last, before] = square.nearness.map(usize::from);
            let logit = liking.total() + weights.nearness[0][last] + weights.nearness[1][before];
            workings.logit_slope = logit.clamp(-30.0, 50.0).exp();
            total += workings.logit_slope;
        }
        let loss = -(self.workings[best].logit_slope / total + TINY).ln();
        for (number, square) in candidates() {
            let workings = &mut self.workings[number];
            let slope = workings.logit_slope / total + TINY - f32::from(number == best);
            workings.logit_slope = slope;
            for (slopes, &features) in taste_slopes.iter_mut().zip(&workings.features) {
                *slopes += features * slope;
            }
            taste_slopes[PRODUCTS] += workings.crossed_products * slope;
            for (slopes, kind) in slopes.nearness.iter_mut().zip(square.nearness) {
                slopes[usize::from(kind)] += slope;
            }
        }
        (loss, taste_slopes)
    }

    #[inline(always)]
    fn learn_embeddings(&mut self, sample: &Sample, pooled_slopes: &Pooled, taste: &Pooled) {
        let squares = || sample.squares.iter().zip(&self.workings);
        let for_products = taste[PRODUCTS] * PRODUCT_SCALE;
        for (square, workings) in squares() {
            for axis in 0..4 {
                let heard_slopes = (workings.said[axis] * for_products * workings.logit_slope).crossed();
                self.tracks.set(square.spot, axis, heard_slopes);
            }
        }
        for (square, workings) in squares() {
            let mut slopes = [Block::ZERO; GATE];
            for block in 0..FEATURE_BLOCKS {
                let by_both = pooled_slopes[block] * FEATURE_POOLING + taste[block] * workings.logit_slope;
                slopes[block] = by_both.unless_clamped(workings.features[block]);
            }
            let mut gate_slopes = [Block::ZERO; 4];
            for (axis, gate_slopes) in gate_slopes.iter_mut().enumerate() {
                let by_value = workings.heard[axis] * pooled_slopes[PRODUCTS] * PRODUCT_POOLING;
                let by_own_logit = workings.heard[axis].crossed() * for_products * workings.logit_slope;
                let by_other_logits = Block::sum(self.tracks.around(square.spot, axis));
                *gate_slopes =
                    (by_value + by_own_logit + by_other_logits).unless_clamped(workings.said[axis]);
                slopes[MESSAGE] += *gate_slopes;
            }
            for (axis, pattern) in square.star.patterns().into_iter().enumerate() {
                let embedding = &mut self.embedding_slopes[place(axis / 2, pattern)];
                for (sum, &slopes) in embedding.iter_mut().zip(&slopes) {
                    *sum += slopes;
                }
                embedding[GATE] += gate_slopes[axis];
            }
        }
        for square in &sample.squares {
            for axis in 0..4 {
                self.tracks.set(square.spot, axis, Block::ZERO);
            }
        }
    }
}

fn place(slant: usize, pattern: Pattern) -> usize {
    slant * Pattern::COUNT + pattern.index()
}

#[inline(always)]
fn flattened(blocks: Pooled) -> [f32; POOLED] {
    std::array::from_fn(|i| blocks[i / LANES].0[i % LANES])
}

#[inline(always)]
fn in_blocks(numbers: [f32; POOLED]) -> Pooled {
    std::array::from_fn(|block| Block(numbers.as_chunks().0[block]))
}

/// Takes the slopes of the log-odds and the taste back through the layers, to the sums over the board.
#[inline(always)]
fn learn_layers(
    weights: &Weights,
    pooled: &[f32; POOLED],
    layers: &Activations,
    error: f32,
    taste_slopes: &[f32; POOLED],
    slopes: &mut Weights,
) -> [f32; POOLED] {
    add_scaled(&mut slopes.value_of_second, error, &layers.second);
    add_scaled(&mut slopes.value_of_pooled, error, pooled);
    let second_slopes = unrectified(&layers.second, weights.value_of_second.map(|weight| error * weight));
    let mut hidden_slopes = backward(&weights.second, &mut slopes.second, &layers.hidden, &second_slopes);
    let by_policy = backward(&weights.policy, &mut slopes.policy, &layers.hidden, taste_slopes);
    add_scaled(&mut hidden_slopes, 1.0, &by_policy);
    let hidden_slopes = unrectified(&layers.hidden, hidden_slopes);
    let mut pooled_slopes = backward(&weights.hidden, &mut slopes.hidden, pooled, &hidden_slopes);
    add_scaled(&mut pooled_slopes, error, &weights.value_of_pooled);
    pooled_slopes
}

/// Adds to a layer's slopes, and returns the slopes of its inputs.
#[inline(always)]
fn backward<const IN: usize, const OUT: usize>(
    layer: &Layer<IN, OUT>,
    slopes: &mut Layer<IN, OUT>,
    inputs: &[f32; IN],
    output_slopes: &[f32; OUT],
) -> [f32; IN] {
    add_scaled(&mut slopes.bias, 1.0, output_slopes);
    let mut input_slopes = [0.0; IN];
    for i in 0..IN {
        add_scaled(&mut slopes.rows[i], inputs[i], output_slopes);
        input_slopes[i] = dot(&layer.rows[i], output_slopes);
    }
    input_slopes
}

/// The slopes before a rectifier, from those after it.
#[inline(always)]
fn unrectified<const N: usize>(outputs: &[f32; N], slopes: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| if outputs[i] > 0.0 { slopes[i] } else { LEAK * slopes[i] })
}
