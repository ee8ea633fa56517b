//! The network in floats, forwards and backwards.

use std::fmt;
use std::ops::AddAssign;

use fearless_simd::{Level, dispatch};
use tictactoe::engine::Mark;
use tictactoe::solver::grid::Pattern;
use tictactoe::solver::network::Tracks;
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

/// The sums over the board, the policy weights, or the gradients of either.
type Pooled = [Block; PRODUCTS + 1];

/// What the forward pass works out for one square.
#[derive(Clone, Copy, Default)]
struct SquareActivations {
    features: [Block; FEATURE_BLOCKS],
    sent: [Block; 4],
    received: [Block; 4],
    /// Scaled, with what it sends in each lane times what it receives in the other lane of that pair.
    crossed_products: Block,
    logit_gradient: f32,
}

/// Works out gradients, and keeps its tables from one to the next.
#[derive(Clone)]
pub struct Backpropagator {
    /// Both sides' embeddings of each slant and pattern, side by side.
    embeddings: Vec<[Block; BLOCKS]>,
    embedding_gradients: Vec<[Block; BLOCKS]>,
    /// For each square of the sample in hand.
    activations: Vec<SquareActivations>,
    /// Messages on the way forwards, and gradients of what was received on the way back. Zero between samples.
    tracks: Tracks<Block>,
}

impl Backpropagator {
    pub fn new() -> Backpropagator {
        let table = vec![[Block::ZERO; BLOCKS]; SLANTS * Pattern::COUNT];
        Backpropagator {
            embeddings: table.clone(),
            embedding_gradients: table,
            activations: Vec::new(),
            tracks: Tracks::default(),
        }
    }

    /// The loss on the samples, and its gradient for each weight.
    pub fn gradient(&mut self, weights: &Weights, samples: &[Sample]) -> (Loss, Weights) {
        let (mut loss, mut gradients) = (Loss::default(), Weights::zero());
        dispatch!(Level::new(), _ => {
            for (slant, pattern) in embedded() {
                self.embeddings[place(slant, pattern)] = weights.embedding(slant, pattern).map(Block);
            }
            for sample in samples {
                loss += self.learn(weights, sample, &mut gradients);
            }
            for (slant, pattern) in embedded() {
                let blocks = std::mem::take(&mut self.embedding_gradients[place(slant, pattern)]);
                for mark in Mark::BOTH {
                    let row = gradients.embeddings[embedding_row(slant, pattern, mark)].as_chunks_mut::<HALF>().0;
                    for (half, block) in row.iter_mut().zip(&blocks) {
                        add_scaled(half, 1.0, &block.0.as_chunks().0[mark as usize]);
                    }
                }
            }
        });
        (loss, gradients)
    }

    #[inline(always)]
    fn learn(&mut self, weights: &Weights, sample: &Sample, gradients: &mut Weights) -> Loss {
        let pooled = flattened(self.pool(sample));
        let layers = weights.forward(&pooled);
        let chance = (1.0 / (1.0 + (-layers.log_odds).exp())).clamp(1e-6, 1.0 - 1e-6);
        let value = -(sample.chance * chance.ln() + (1.0 - sample.chance) * (1.0 - chance).ln());
        let policy_weights = in_blocks(weights.policy.apply(&layers.hidden));
        let (policy, policy_gradients) = self.learn_policy(weights, sample, &policy_weights, gradients);

        let error = VALUE_WEIGHT * (chance - sample.chance);
        let pooled_gradients =
            learn_layers(weights, &pooled, &layers, error, &flattened(policy_gradients), gradients);
        self.learn_embeddings(sample, &in_blocks(pooled_gradients), &policy_weights);
        Loss { value: value.into(), policy: policy.into(), samples: 1 }
    }

    /// Does each square's activations, and returns their scaled sums.
    #[inline(always)]
    fn pool(&mut self, sample: &Sample) -> Pooled {
        let mut pooled = Pooled::default();
        self.activations
            .resize(self.activations.len().max(sample.squares.len()), SquareActivations::default());
        for (square, activations) in sample.squares.iter().zip(&mut self.activations) {
            let [row, column, falling, rising] = square.axes.patterns();
            let (a, b) = (&self.embeddings[place(0, row)], &self.embeddings[place(0, column)]);
            let (c, d) = (&self.embeddings[place(1, falling)], &self.embeddings[place(1, rising)]);
            for block in 0..FEATURE_BLOCKS {
                activations.features[block] = (a[block] + b[block] + c[block] + d[block]).clamped();
                pooled[block] += activations.features[block] * FEATURE_POOLING;
            }
            let ungated = a[MESSAGE] + b[MESSAGE] + c[MESSAGE] + d[MESSAGE];
            for (axis, embedding) in [a, b, c, d].into_iter().enumerate() {
                activations.sent[axis] = (ungated + embedding[GATE]).clamped();
                self.tracks.set(square.index, axis, activations.sent[axis]);
            }
        }
        for (square, activations) in sample.squares.iter().zip(&mut self.activations) {
            let (mut products, mut crossed) = (Block::ZERO, Block::ZERO);
            for axis in 0..4 {
                let received = Block::sum(self.tracks.around(square.index, axis));
                products += activations.sent[axis] * received;
                crossed += activations.sent[axis] * received.crossed();
                activations.received[axis] = received;
            }
            // Each pair of squares comes up twice.
            pooled[PRODUCTS] += products * (PRODUCT_POOLING / 2.0);
            activations.crossed_products = crossed * PRODUCT_SCALE;
            activations.logit_gradient = 0.0;
        }
        pooled
    }

    /// Sets the gradient of each square's logit, and returns the loss and the gradients of the policy weights.
    #[inline(always)]
    fn learn_policy(
        &mut self,
        weights: &Weights,
        sample: &Sample,
        policy_weights: &Pooled,
        gradients: &mut Weights,
    ) -> (f32, Pooled) {
        let mut policy_gradients = Pooled::default();
        let Some(best) = sample.best else { return (0.0, policy_gradients) };
        let candidates = || sample.squares.iter().enumerate().filter(|(_, square)| square.is_candidate);
        let mut total = 0.0;
        for (number, square) in candidates() {
            let activations = &mut self.activations[number];
            let mut logit_terms = activations.crossed_products * policy_weights[PRODUCTS];
            for (&features, &policy_weights) in activations.features.iter().zip(policy_weights) {
                logit_terms += features * policy_weights;
            }
            let [last, before] = square.nearness.map(usize::from);
            let logit = logit_terms.total() + weights.nearness[0][last] + weights.nearness[1][before];
            activations.logit_gradient = logit.clamp(-30.0, 50.0).exp();
            total += activations.logit_gradient;
        }
        let loss = -(self.activations[best].logit_gradient / total + TINY).ln();
        for (number, square) in candidates() {
            let activations = &mut self.activations[number];
            let gradient = activations.logit_gradient / total + TINY - f32::from(number == best);
            activations.logit_gradient = gradient;
            for (gradients, &features) in policy_gradients.iter_mut().zip(&activations.features) {
                *gradients += features * gradient;
            }
            policy_gradients[PRODUCTS] += activations.crossed_products * gradient;
            for (gradients, kind) in gradients.nearness.iter_mut().zip(square.nearness) {
                gradients[usize::from(kind)] += gradient;
            }
        }
        (loss, policy_gradients)
    }

    #[inline(always)]
    fn learn_embeddings(&mut self, sample: &Sample, pooled_gradients: &Pooled, policy_weights: &Pooled) {
        let squares = || sample.squares.iter().zip(&self.activations);
        let for_products = policy_weights[PRODUCTS] * PRODUCT_SCALE;
        for (square, activations) in squares() {
            for axis in 0..4 {
                let received_gradients =
                    (activations.sent[axis] * for_products * activations.logit_gradient).crossed();
                self.tracks.set(square.index, axis, received_gradients);
            }
        }
        for (square, activations) in squares() {
            let mut gradients = [Block::ZERO; GATE];
            for block in 0..FEATURE_BLOCKS {
                let by_both = pooled_gradients[block] * FEATURE_POOLING
                    + policy_weights[block] * activations.logit_gradient;
                gradients[block] = by_both.unless_clamped(activations.features[block]);
            }
            let mut gate_gradients = [Block::ZERO; 4];
            for (axis, gate_gradients) in gate_gradients.iter_mut().enumerate() {
                let by_value = activations.received[axis] * pooled_gradients[PRODUCTS] * PRODUCT_POOLING;
                let by_own_logit =
                    activations.received[axis].crossed() * for_products * activations.logit_gradient;
                let by_other_logits = Block::sum(self.tracks.around(square.index, axis));
                *gate_gradients =
                    (by_value + by_own_logit + by_other_logits).unless_clamped(activations.sent[axis]);
                gradients[MESSAGE] += *gate_gradients;
            }
            for (axis, pattern) in square.axes.patterns().into_iter().enumerate() {
                let embedding = &mut self.embedding_gradients[place(axis / 2, pattern)];
                for (sum, &gradients) in embedding.iter_mut().zip(&gradients) {
                    *sum += gradients;
                }
                embedding[GATE] += gate_gradients[axis];
            }
        }
        for square in &sample.squares {
            for axis in 0..4 {
                self.tracks.set(square.index, axis, Block::ZERO);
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

/// Takes the gradients of the log-odds and the policy weights back through the layers, to the sums over the board.
#[inline(always)]
fn learn_layers(
    weights: &Weights,
    pooled: &[f32; POOLED],
    layers: &Activations,
    error: f32,
    policy_gradients: &[f32; POOLED],
    gradients: &mut Weights,
) -> [f32; POOLED] {
    add_scaled(&mut gradients.value_of_second, error, &layers.second);
    add_scaled(&mut gradients.value_of_pooled, error, pooled);
    let second_gradients = unrectified(&layers.second, weights.value_of_second.map(|weight| error * weight));
    let mut hidden_gradients =
        backward(&weights.second, &mut gradients.second, &layers.hidden, &second_gradients);
    let by_policy = backward(&weights.policy, &mut gradients.policy, &layers.hidden, policy_gradients);
    add_scaled(&mut hidden_gradients, 1.0, &by_policy);
    let hidden_gradients = unrectified(&layers.hidden, hidden_gradients);
    let mut pooled_gradients = backward(&weights.hidden, &mut gradients.hidden, pooled, &hidden_gradients);
    add_scaled(&mut pooled_gradients, error, &weights.value_of_pooled);
    pooled_gradients
}

/// Adds to a layer's gradients, and returns the gradients of its inputs.
#[inline(always)]
fn backward<const IN: usize, const OUT: usize>(
    layer: &Layer<IN, OUT>,
    gradients: &mut Layer<IN, OUT>,
    inputs: &[f32; IN],
    output_gradients: &[f32; OUT],
) -> [f32; IN] {
    add_scaled(&mut gradients.bias, 1.0, output_gradients);
    let mut input_gradients = [0.0; IN];
    for i in 0..IN {
        add_scaled(&mut gradients.rows[i], inputs[i], output_gradients);
        input_gradients[i] = dot(&layer.rows[i], output_gradients);
    }
    input_gradients
}

/// The gradients before a rectifier, from those after it.
#[inline(always)]
fn unrectified<const N: usize>(outputs: &[f32; N], gradients: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| if outputs[i] > 0.0 { gradients[i] } else { LEAK * gradients[i] })
}
