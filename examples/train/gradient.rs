//! Backpropagation.

use std::fmt;

use tictactoe::engine::Mark;
use tictactoe::solver::grid::Pattern;
use tictactoe::solver::network::weights::{
    CEILING, FEATURES, HALF, Layer, POOLING, SLANTS, Weights, add_scaled, dot, embedding_row,
};

use crate::model::embedded;
use crate::sample::Sample;

/// How much the value's loss counts beside the policy's.
const VALUE_WEIGHT: f32 = 6.0;

/// Sums of cross-entropies.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    value: f64,
    policy: f64,
    samples: u32,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let samples = f64::from(self.samples);
        write!(f, "value loss {:.4}, policy loss {:.4}", self.value / samples, self.policy / samples)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Features([f32; FEATURES]);

/// Sums the gradient of the loss over a batch of samples.
pub struct Batch {
    weights: Weights,
    slopes: Weights,
    /// Both sides' embeddings of each slant and pattern, side by side.
    embeddings: Vec<Features>,
    embedding_slopes: Vec<Features>,
    /// For each square of the sample in hand.
    features: Vec<Features>,
    logit_slopes: Vec<f32>,
}

impl Batch {
    pub fn new() -> Batch {
        let table = vec![Features([0.0; FEATURES]); SLANTS * Pattern::COUNT];
        Batch {
            weights: Weights::zero(),
            slopes: Weights::zero(),
            embeddings: table.clone(),
            embedding_slopes: table,
            features: Vec::new(),
            logit_slopes: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn gradient(&mut self, weights: Weights, samples: &[Sample], loss: &mut Loss) -> Weights {
        for (slant, pattern) in embedded() {
            let halves = self.embeddings[place(slant, pattern)].0.as_chunks_mut::<HALF>().0;
            for (half, mark) in halves.iter_mut().zip(Mark::BOTH) {
                *half = weights.embeddings[embedding_row(slant, pattern, mark)];
            }
        }
        self.weights = weights;
        for sample in samples {
            self.learn(sample, loss);
        }
        let mut slopes = std::mem::replace(&mut self.slopes, Weights::zero());
        for (slant, pattern) in embedded() {
            let halves = self.embedding_slopes[place(slant, pattern)].0.as_chunks::<HALF>().0;
            for (half, mark) in halves.iter().zip(Mark::BOTH) {
                add_scaled(&mut slopes.embeddings[embedding_row(slant, pattern, mark)], 1.0, half);
            }
        }
        self.embedding_slopes.fill(Features([0.0; FEATURES]));
        slopes
    }

    #[inline(always)]
    fn learn(&mut self, sample: &Sample, loss: &mut Loss) {
        let pooled = self.pool(sample);
        let layers = self.weights.forward(&pooled);
        let chance = (1.0 / (1.0 + (-layers.log_odds).exp())).clamp(1e-6, 1.0 - 1e-6);
        loss.value -= f64::from(sample.chance * chance.ln() + (1.0 - sample.chance) * (1.0 - chance).ln());
        loss.samples += 1;
        let taste = self.weights.policy.apply(&layers.hidden);
        let taste_slopes = self.learn_policy(sample, &taste, loss);

        let (weights, slopes) = (&self.weights, &mut self.slopes);
        let error = VALUE_WEIGHT * (chance - sample.chance);
        add_scaled(&mut slopes.value_of_second, error, &layers.second);
        add_scaled(&mut slopes.value_of_pooled, error, &pooled);
        let second_slopes =
            where_positive(&layers.second, weights.value_of_second.map(|weight| error * weight));
        let mut hidden_slopes = backward(&weights.second, &mut slopes.second, &layers.hidden, &second_slopes);
        let by_policy = backward(&weights.policy, &mut slopes.policy, &layers.hidden, &taste_slopes);
        add_scaled(&mut hidden_slopes, 1.0, &by_policy);
        let hidden_slopes = where_positive(&layers.hidden, hidden_slopes);
        let mut pooled_slopes = backward(&weights.hidden, &mut slopes.hidden, &pooled, &hidden_slopes);
        add_scaled(&mut pooled_slopes, error, &weights.value_of_pooled);

        let by_pooling = pooled_slopes.map(|slope| POOLING * slope);
        for ((square, features), logit_slope) in
            sample.squares.iter().zip(&self.features).zip(&self.logit_slopes)
        {
            let mut feature_slopes = [0.0; FEATURES];
            for i in 0..FEATURES {
                let slope = by_pooling[i] + logit_slope * taste[i];
                feature_slopes[i] =
                    if (features.0[i] > 0.0) & (features.0[i] < CEILING) { slope } else { 0.0 };
            }
            for (axis, pattern) in square.star.patterns().into_iter().enumerate() {
                add_scaled(&mut self.embedding_slopes[place(axis / 2, pattern)].0, 1.0, &feature_slopes);
            }
        }
    }

    /// Works out each square's features, and returns their scaled sum.
    #[inline(always)]
    fn pool(&mut self, sample: &Sample) -> [f32; FEATURES] {
        let mut pooled = [0.0; FEATURES];
        self.features.resize(self.features.len().max(sample.squares.len()), Features([0.0; FEATURES]));
        for (square, features) in sample.squares.iter().zip(&mut self.features) {
            let [row, column, falling, rising] = square.star.patterns();
            let (a, b) = (&self.embeddings[place(0, row)].0, &self.embeddings[place(0, column)].0);
            let (c, d) = (&self.embeddings[place(1, falling)].0, &self.embeddings[place(1, rising)].0);
            let mut sums = [0.0; FEATURES];
            for i in 0..FEATURES {
                sums[i] = (a[i] + b[i] + c[i] + d[i]).clamp(0.0, CEILING);
            }
            add_scaled(&mut pooled, POOLING, &sums);
            features.0 = sums;
        }
        pooled
    }

    /// Sets the slope of each square's logit, and returns those of the weights that gave the logits.
    #[inline(always)]
    fn learn_policy(&mut self, sample: &Sample, taste: &[f32; FEATURES], loss: &mut Loss) -> [f32; FEATURES] {
        let mut taste_slopes = [0.0; FEATURES];
        self.logit_slopes.clear();
        self.logit_slopes.resize(sample.squares.len(), 0.0);
        let Some(best) = sample.best else { return taste_slopes };
        let mut total = 0.0;
        for (number, square) in sample.squares.iter().enumerate().filter(|(_, square)| square.is_candidate) {
            let [last, before] = square.nearness.map(usize::from);
            let bonus = self.weights.nearness[0][last] + self.weights.nearness[1][before];
            let logit = dot(&self.features[number].0, taste) + bonus;
            self.logit_slopes[number] = logit.clamp(-30.0, 50.0).exp();
            total += self.logit_slopes[number];
        }
        loss.policy -= f64::from(self.logit_slopes[best] / total + TINY).ln();
        for (number, square) in sample.squares.iter().enumerate().filter(|(_, square)| square.is_candidate) {
            let slope = self.logit_slopes[number] / total + TINY - f32::from(number == best);
            self.logit_slopes[number] = slope;
            add_scaled(&mut taste_slopes, slope, &self.features[number].0);
            for (slopes, kind) in self.slopes.nearness.iter_mut().zip(square.nearness) {
                slopes[usize::from(kind)] += slope;
            }
        }
        taste_slopes
    }
}

/// Keeps numbers clear of the subnormal range, in which arithmetic is many times slower.
pub const TINY: f32 = 1e-15;

fn place(slant: usize, pattern: Pattern) -> usize {
    slant * Pattern::COUNT + pattern.index()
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
fn where_positive<const N: usize>(outputs: &[f32; N], slopes: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| if outputs[i] > 0.0 { slopes[i] } else { 0.0 })
}
