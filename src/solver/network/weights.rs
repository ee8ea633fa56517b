//! The network's shape and numbers, as they are trained and stored.
//!
//! A square's four patterns each have an embedding. Their sum gives the square its *features*, and with a gate
//! from one axis's pattern, the *message* that it sends along that axis. Two squares near each other on an axis
//! multiply their messages, which is how the network sees that one threat can lead to another.
//!
//! The features and those products, each summed over the board, go through two hidden layers to the value. The
//! first of those also gives the *policy weights*, which turn a square's own features and products into the
//! logit of a move there, so that what makes a good move depends on the whole position.

use crate::engine::Mark;
use crate::solver::grid::{Class, Pattern, SquareIndex};

/// Numbers come in blocks, which fit one vector: this many as one side sees things, and then as the other does.
pub const HALF: usize = 8;
pub const LANES: usize = 2 * HALF;
/// An embedding is this many blocks for the features, and then one for the messages and one for the gate.
pub const FEATURE_BLOCKS: usize = 2;
pub const MESSAGE: usize = FEATURE_BLOCKS;
pub const GATE: usize = MESSAGE + 1;
pub const BLOCKS: usize = GATE + 1;
/// The sums over the board, and the policy weights, are the blocks of features and then one of products.
pub const PRODUCTS: usize = FEATURE_BLOCKS;
pub const POOLED: usize = (PRODUCTS + 1) * LANES;
pub const HIDDEN: usize = 64;
pub const SECOND: usize = 16;
/// Features and messages are clamped to `0..=CEILING`.
pub const CEILING: f32 = 4.0;
/// What the sums over the board of a feature, and of a product, are multiplied by.
pub const FEATURE_POOLING: f32 = 1.0 / 8.0;
pub const PRODUCT_POOLING: f32 = 1.0 / 128.0;
/// What one square's products are multiplied by, before the policy weights.
pub const PRODUCT_SCALE: f32 = 0.25;
/// The slope of the hidden layers below zero. With none, half of their units die in training.
pub const LEAK: f32 = 0.125;
/// The kinds of [`nearness`].
pub const NEARNESSES: usize = 16;
/// Rows and columns share embeddings, and so do the two diagonals.
pub const SLANTS: usize = 2;
const EMBEDDING_ROWS: usize = SLANTS * Class::COUNT * Class::COUNT;
/// A weight is stored as a 16-bit multiple of this.
const STORED_UNIT: f32 = 1.0 / 2048.0;

/// One side's half of each block of an embedding.
pub type EmbeddingRow = [f32; HALF * BLOCKS];

#[derive(Clone)]
pub struct Weights {
    /// Indexed by [`embedding_row`]. Those of two dead lines stay zero.
    pub embeddings: Vec<EmbeddingRow>,
    pub hidden: Layer<POOLED, HIDDEN>,
    pub second: Layer<HIDDEN, SECOND>,
    /// The value is a weighted sum of the second layer and the sums over the board.
    pub value_of_second: [f32; SECOND],
    pub value_of_pooled: [f32; POOLED],
    pub policy: Layer<HIDDEN, POOLED>,
    /// What a logit gains by its [`nearness`] to the last move, and to the one before.
    pub nearness: [[f32; NEARNESSES]; 2],
}

impl Weights {
    /// The length of a file of weights, at two bytes each.
    pub const BYTES: usize = 2
        * (EMBEDDING_ROWS * HALF * BLOCKS
            + (POOLED + 1) * HIDDEN
            + (HIDDEN + 1) * SECOND
            + (SECOND + POOLED)
            + (HIDDEN + 1) * POOLED
            + 2 * NEARNESSES);

    pub fn zero() -> Weights {
        Weights {
            embeddings: vec![[0.0; HALF * BLOCKS]; EMBEDDING_ROWS],
            hidden: Layer::ZERO,
            second: Layer::ZERO,
            value_of_second: [0.0; SECOND],
            value_of_pooled: [0.0; POOLED],
            policy: Layer::ZERO,
            nearness: [[0.0; NEARNESSES]; 2],
        }
    }

    /// Reads what [`Weights::into_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8; Weights::BYTES]) -> Weights {
        let mut weights = Weights::zero();
        let mut stored = bytes.as_chunks().0.iter();
        for part in weights.parts() {
            for (weight, &pair) in part.iter_mut().zip(&mut stored) {
                *weight = f32::from(i16::from_le_bytes(pair)) * STORED_UNIT;
            }
        }
        weights
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        let weights = self.parts().into_iter().flatten();
        weights.flat_map(|weight| ((*weight / STORED_UNIT).round() as i16).to_le_bytes()).collect()
    }

    /// Every number, with the embeddings first.
    pub fn parts(&mut self) -> [&mut [f32]; 10] {
        [
            self.embeddings.as_flattened_mut(),
            self.hidden.rows.as_flattened_mut(),
            &mut self.hidden.bias,
            self.second.rows.as_flattened_mut(),
            &mut self.second.bias,
            &mut self.value_of_second,
            &mut self.value_of_pooled,
            self.policy.rows.as_flattened_mut(),
            &mut self.policy.bias,
            self.nearness.as_flattened_mut(),
        ]
    }

    /// As X sees the pattern in the first half of each block, and as O does in the second.
    #[inline(always)]
    pub fn embedding(&self, slant: usize, pattern: Pattern) -> [[f32; LANES]; BLOCKS] {
        let mut blocks = [[0.0; LANES]; BLOCKS];
        for mark in Mark::BOTH {
            let halves = self.embeddings[embedding_row(slant, pattern, mark)].as_chunks::<HALF>().0;
            for (block, half) in blocks.iter_mut().zip(halves) {
                block.as_chunks_mut().0[mark as usize] = *half;
            }
        }
        blocks
    }

    /// Runs the layers on the sums over the board, with the mover's half of each block first.
    #[inline(always)]
    pub fn forward(&self, pooled: &[f32; POOLED]) -> Activations {
        let hidden = rectified(self.hidden.apply(pooled));
        let second = rectified(self.second.apply(&hidden));
        let log_odds = dot(&second, &self.value_of_second) + dot(pooled, &self.value_of_pooled);
        Activations { hidden, second, log_odds }
    }
}

#[derive(Clone, Copy)]
pub struct Activations {
    pub hidden: [f32; HIDDEN],
    pub second: [f32; SECOND],
    /// The log-odds of a win for the side to move.
    pub log_odds: f32,
}

/// A fully connected layer.
#[derive(Clone)]
#[repr(align(32))]
pub struct Layer<const IN: usize, const OUT: usize> {
    pub rows: [[f32; OUT]; IN],
    pub bias: [f32; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    const ZERO: Self = Layer { rows: [[0.0; OUT]; IN], bias: [0.0; OUT] };

    #[inline(always)]
    pub fn apply(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = self.bias;
        for (&input, row) in inputs.iter().zip(&self.rows) {
            add_scaled(&mut outputs, input, row);
        }
        outputs
    }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for i in 0..N {
        sums[i] += factor * terms[i];
    }
}

/// Eight running sums let the compiler use vectors, since it may not reorder one.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(8)) };
    let mut sums = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for i in 0..8 {
            sums[i] += left[i] * right[i];
        }
    }
    sums.iter().sum()
}

#[inline(always)]
fn rectified<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        *value = if *value > 0.0 { *value } else { LEAK * *value };
    }
    values
}

/// The embedding of a pattern as `mark` sees it. The slant is 0 for a row or column and 1 for a diagonal.
pub fn embedding_row(slant: usize, pattern: Pattern, mark: Mark) -> usize {
    (slant * Class::COUNT + pattern.class(mark).index()) * Class::COUNT + pattern.class(mark.other()).index()
}

/// Numbers the ways in which two squares can lie within four steps of each other, from 1. Otherwise 0.
pub fn nearness(one: SquareIndex, other: SquareIndex) -> usize {
    let (down, across) = (one.row().abs_diff(other.row()), one.col().abs_diff(other.col()));
    let (long, short) = (down.max(across), down.min(across));
    if long <= 4 { long * (long + 1) / 2 + short } else { 0 }
}
