//! Turns gradients into steps: Muon for the layers' matrices, and AdamW for everything else.

use fearless_simd::{Level, dispatch};

use crate::gradient::TINY;
use crate::model::{Model, Part};

const ADAM_MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
const MUON_MOMENTUM: f32 = 0.95;
/// Makes a step of Muon about as large as one of Adam.
const MUON_SCALE: f32 = 0.2;
const MUON_DECAY: f32 = 0.05;

/// Many embeddings are rarely seen, so they are decayed and damped more.
const EMBEDDINGS: AdamSettings = AdamSettings { rate_factor: 2.0, decay: 0.05, damping: 1.0 };
const VECTORS: AdamSettings = AdamSettings { rate_factor: 1.0, decay: 0.01, damping: 0.01 };

#[derive(Clone, Copy)]
struct AdamSettings {
    rate_factor: f32,
    decay: f32,
    damping: f32,
}

pub struct Optimiser {
    means: Model,
    variances: Model,
}

impl Optimiser {
    pub fn new() -> Optimiser {
        Optimiser { means: Model::zero(), variances: Model::zero() }
    }

    pub fn step(&mut self, model: &mut Model, mut gradient: Model, rate: f32) {
        let moments = self.means.parts().zip(self.variances.parts());
        let parts = Part::ALL.into_iter().zip(model.parts().zip(gradient.parts()).zip(moments));
        dispatch!(Level::new(), _ => for (part, ((weights, gradients), (means, variances))) in parts {
            match part {
                Part::Embeddings => adam(weights, gradients, means, variances, rate, EMBEDDINGS),
                Part::Vector => adam(weights, gradients, means, variances, rate, VECTORS),
                Part::Matrix { columns } => muon(weights, gradients, means, rate, columns),
            }
        });
    }
}

#[inline(always)]
fn adam(
    weights: &mut [f32],
    gradients: &[f32],
    means: &mut [f32],
    variances: &mut [f32],
    rate: f32,
    settings: AdamSettings,
) {
    let AdamSettings { rate_factor, decay, damping } = settings;
    for i in 0..weights.len() {
        means[i] = ADAM_MOMENTUM * means[i] + (1.0 - ADAM_MOMENTUM) * gradients[i] + TINY;
        variances[i] = VARIANCE_MEMORY * variances[i] + (1.0 - VARIANCE_MEMORY) * gradients[i].powi(2) + TINY;
        weights[i] -= rate * rate_factor * (means[i] / (variances[i].sqrt() + damping) + decay * weights[i]);
    }
}

/// The sums over a board rise and fall together, so one direction would swamp a plain step. This one goes
/// equally far in all of them.
#[inline(always)]
fn muon(weights: &mut [f32], gradients: &mut [f32], means: &mut [f32], rate: f32, columns: usize) {
    for (mean, gradient) in means.iter_mut().zip(&mut *gradients) {
        *mean = MUON_MOMENTUM * *mean + *gradient;
        *gradient += MUON_MOMENTUM * *mean;
    }
    let scale = MUON_SCALE * (columns.max(weights.len() / columns) as f32).sqrt();
    for (weight, step) in weights.iter_mut().zip(orthogonalised(gradients, columns)) {
        *weight -= rate * (scale * step + MUON_DECAY * *weight);
    }
}

/// Brings a matrix's singular values near to one, by Newton-Schulz iteration with Muon's coefficients.
#[inline(always)]
fn orthogonalised(matrix: &[f32], columns: usize) -> Vec<f32> {
    const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    let rows = matrix.len() / columns;
    let norm = matrix.iter().map(|number| number * number).sum::<f32>().sqrt() + TINY;
    let mut matrix: Vec<_> = matrix.iter().map(|number| number / norm).collect();
    for _ in 0..5 {
        let transposed: Vec<_> = (0..matrix.len()).map(|i| matrix[i % rows * columns + i / rows]).collect();
        let gram = product(&transposed, &matrix, columns);
        let cubic = product(&matrix, &gram, columns);
        let quintic = product(&cubic, &gram, columns);
        for i in 0..matrix.len() {
            matrix[i] =
                COEFFICIENTS[0] * matrix[i] + COEFFICIENTS[1] * cubic[i] + COEFFICIENTS[2] * quintic[i];
        }
    }
    matrix
}

/// `columns` is that of the right matrix, and of the result.
#[inline(always)]
fn product(left: &[f32], right: &[f32], columns: usize) -> Vec<f32> {
    let shared = right.len() / columns;
    let mut product = vec![0.0; left.len() / shared * columns];
    for (sums, factors) in product.chunks_mut(columns).zip(left.chunks(shared)) {
        for (factor, terms) in factors.iter().zip(right.chunks(columns)) {
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += factor * term;
            }
        }
    }
    product
}
