//! Fits the model to games by AdamW.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use tictactoe::solver::grid::Grid;

use crate::gradient::{Batch, Loss, TINY};
use crate::model::Model;
use crate::sample;
use crate::selfplay::Game;

const BATCH: usize = 256;
/// The rate rises to this over the first steps, and then falls in a straight line to nothing.
const RATE: f32 = 0.005;
const WARM_UP_STEPS: f32 = 200.0;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// Many embeddings are rarely seen, so they are decayed and damped more.
const EMBEDDINGS: Restraint = Restraint { decay: 0.05, damping: 1.0 };
const LAYERS: Restraint = Restraint { decay: 0.01, damping: 0.01 };
/// Samples take a hundred times the memory of games, so only this many games are shuffled together.
const GAMES_AT_ONCE: usize = 4_000;

struct Restraint {
    decay: f32,
    damping: f32,
}

/// Returns the loss during the last epoch.
pub fn fit(model: &mut Model, games: &[Game], epochs: usize, rng: &mut Rng) -> Loss {
    let samples_per_epoch: usize = games.iter().map(|game| game.verdicts.iter().flatten().count()).sum();
    let mut adam = Adam { means: Model::zero(), variances: Model::zero() };
    let mut batch = Batch::new();
    let mut grids = HashMap::new();
    let mut games: Vec<_> = games.iter().collect();
    let (mut seen, mut loss) = (0, Loss::default());
    for _ in 0..epochs {
        loss = Loss::default();
        rng.shuffle(&mut games);
        for chunk in games.chunks(GAMES_AT_ONCE) {
            let mut samples = Vec::new();
            for game in chunk {
                let grid = grids
                    .entry(Arc::clone(game.position.board()))
                    .or_insert_with(|| Grid::new(&game.position));
                sample::extract(game, grid, &mut samples);
            }
            rng.shuffle(&mut samples);
            for samples in samples.chunks(BATCH) {
                let warmth = (seen as f32 / BATCH as f32 / WARM_UP_STEPS).min(1.0);
                let rate = RATE * warmth * (1.0 - seen as f32 / (epochs * samples_per_epoch) as f32);
                dispatch!(Level::new(), _ => {
                    let gradient = batch.gradient(model.composed(), samples, &mut loss);
                    adam.step(model, Model::decomposed(gradient), rate);
                });
                seen += samples.len();
            }
        }
    }
    loss
}

struct Adam {
    means: Model,
    variances: Model,
}

impl Adam {
    #[inline(always)]
    fn step(&mut self, model: &mut Model, mut gradient: Model, rate: f32) {
        let moments = self.means.parts().zip(self.variances.parts());
        let parts = model.parts().zip(gradient.parts()).zip(moments);
        for (number, ((weights, slopes), (means, variances))) in parts.enumerate() {
            let Restraint { decay, damping } = if number < 2 { EMBEDDINGS } else { LAYERS };
            for i in 0..weights.len() {
                means[i] = MOMENTUM * means[i] + (1.0 - MOMENTUM) * slopes[i] + TINY;
                variances[i] =
                    VARIANCE_MEMORY * variances[i] + (1.0 - VARIANCE_MEMORY) * slopes[i].powi(2) + TINY;
                weights[i] -= rate * (means[i] / (variances[i].sqrt() + damping) + decay * weights[i]);
            }
        }
    }
}
