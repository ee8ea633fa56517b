//! The weights as they are trained.

use fastrand::Rng;
use tictactoe::engine::Mark;
use tictactoe::solver::grid::{Class, Pattern};
use tictactoe::solver::network::weights::{
    EmbeddingRow, HALF, HIDDEN, POOLED, SECOND, SLANTS, Weights, add_scaled, embedding_row,
};

const PAIRS: usize = Class::COUNT * Class::COUNT;

/// Each embedding is the sum of a row of its own and three that it shares, so that rare patterns borrow
/// from common ones: a row for the pattern on any slant, and a row for each of its two classes.
#[derive(Clone)]
pub struct Model {
    pub weights: Weights,
    shared_rows: Vec<EmbeddingRow>,
}

/// The kinds of weight, which learn in different ways.
#[derive(Clone, Copy)]
pub enum Part {
    Embeddings,
    Matrix { columns: usize },
    Vector,
}

impl Part {
    /// In the order of [`Model::parts`].
    pub const ALL: [Part; 11] = [
        Part::Embeddings,
        Part::Embeddings,
        Part::Matrix { columns: HIDDEN },
        Part::Vector,
        Part::Matrix { columns: SECOND },
        Part::Vector,
        Part::Vector,
        Part::Vector,
        Part::Matrix { columns: POOLED },
        Part::Vector,
        Part::Vector,
    ];
}

impl Model {
    pub fn zero() -> Model {
        Model {
            weights: Weights::zero(),
            shared_rows: vec![EmbeddingRow::default(); PAIRS + 2 * Class::COUNT],
        }
    }

    /// Small random numbers, and one feature that likes longer lines, which is enough for the first games.
    pub fn new(rng: &mut Rng) -> Model {
        let mut model = Model::zero();
        let class_rows = model.shared_rows[PAIRS..].as_flattened_mut();
        for weight in model.weights.parts().into_iter().skip(1).chain([class_rows]).flatten() {
            *weight = 0.2 * (rng.f32() - 0.5);
        }
        for class in 0..Class::COUNT {
            model.shared_rows[PAIRS + class][0] = (class as f32 / 20.0).powi(3);
        }
        for (feature, value) in [(0, 1.0), (HALF, -0.8)] {
            model.weights.value_of_pooled[feature] = value;
            model.weights.policy.bias[feature] = 3.0;
        }
        model
    }

    /// Every number, with the two kinds of embedding first.
    pub fn parts(&mut self) -> impl Iterator<Item = &mut [f32]> {
        [self.shared_rows.as_flattened_mut()].into_iter().chain(self.weights.parts())
    }

    pub fn composed(&self) -> Weights {
        let mut weights = self.weights.clone();
        for (own, shared) in rows() {
            for row in shared {
                add_scaled(&mut weights.embeddings[own], 1.0, &self.shared_rows[row]);
            }
        }
        weights
    }

    /// A gradient for the model, from one for its composed weights.
    pub fn decomposed(gradient: Weights) -> Model {
        let mut model = Model { weights: gradient, ..Model::zero() };
        for (own, shared) in rows() {
            for row in shared {
                add_scaled(&mut model.shared_rows[row], 1.0, &model.weights.embeddings[own]);
            }
        }
        model
    }
}

/// Each slant and pattern that has an embedding. Two dead lines have none.
pub fn embedded() -> impl Iterator<Item = (usize, Pattern)> {
    (0..SLANTS).flat_map(|slant| {
        Pattern::all().filter(|&pattern| pattern != Pattern::default()).map(move |pattern| (slant, pattern))
    })
}

/// Each embedding's own row, and its shared rows.
fn rows() -> impl Iterator<Item = (usize, [usize; 3])> {
    embedded().map(|(slant, pattern)| {
        let [mine, yours] = Mark::BOTH.map(|mark| pattern.class(mark).index());
        let shared = [embedding_row(0, pattern, Mark::X), PAIRS + mine, PAIRS + Class::COUNT + yours];
        (embedding_row(slant, pattern, Mark::X), shared)
    })
}
