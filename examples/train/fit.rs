//! Fits the model to games, with each batch shared among the cores.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use tictactoe::solver::grid::Grid;
use tictactoe::solver::network::weights::Weights;

use crate::gradient::{Backpropagator, Loss};
use crate::model::Model;
use crate::optimiser::Optimiser;
use crate::sample::{self, Sample};
use crate::selfplay::Game;

const BATCH: usize = 1024;
/// More would spend longer on their tables than on their samples.
const MOST_WORKERS: usize = 4;
/// The rate rises to this over the first steps, and then falls in a straight line to nothing.
const RATE: f32 = 0.005;
const WARM_UP_STEPS: f32 = 50.0;
/// Samples take a hundred times the memory of games, so only this many games are shuffled together.
const GAMES_AT_ONCE: usize = 8_000;

/// Returns the loss during the last epoch.
pub fn fit(model: &mut Model, games: &[Game], epochs: usize, rng: &mut Rng) -> Loss {
    let samples_per_epoch: usize = games.iter().map(|game| game.results.iter().flatten().count()).sum();
    let mut optimiser = Optimiser::new();
    let mut workers = vec![Backpropagator::new(); rayon::current_num_threads().min(MOST_WORKERS)];
    let mut games: Vec<_> = games.iter().collect();
    let (mut seen, mut loss) = (0, Loss::default());
    for _ in 0..epochs {
        loss = Loss::default();
        rng.shuffle(&mut games);
        for games in games.chunks(GAMES_AT_ONCE) {
            let mut samples = samples_of(games);
            rng.shuffle(&mut samples);
            for batch in samples.chunks(BATCH) {
                let warm_up = (seen as f32 / BATCH as f32 / WARM_UP_STEPS).min(1.0);
                let rate = RATE * warm_up * (1.0 - seen as f32 / (epochs * samples_per_epoch) as f32);
                let gradient = gradient(model, batch, &mut workers, &mut loss);
                optimiser.step(model, gradient, rate);
                seen += batch.len();
            }
        }
    }
    loss
}

fn samples_of(games: &[&Game]) -> Vec<Sample> {
    let extract = |grids: &mut HashMap<_, _>, game: &&Game| {
        let board = Arc::clone(game.position.board());
        sample::extract(game, grids.entry(board).or_insert_with(|| Grid::new(&game.position)))
    };
    games.par_iter().with_min_len(GAMES_AT_ONCE / 8).map_init(HashMap::new, extract).flatten_iter().collect()
}

fn gradient(model: &Model, batch: &[Sample], workers: &mut [Backpropagator], loss: &mut Loss) -> Model {
    let weights = model.composed();
    let shares = batch.par_chunks(BATCH.div_ceil(workers.len())).zip(workers);
    let gradients: Vec<_> = shares.map(|(samples, worker)| worker.gradient(&weights, samples)).collect();
    let mut total = Weights::zero();
    for (share_of_loss, mut gradients) in gradients {
        *loss += share_of_loss;
        for (sums, gradients) in total.parts().into_iter().zip(gradients.parts()) {
            sums.iter_mut().zip(gradients).for_each(|(sum, gradient)| *sum += *gradient);
        }
    }
    Model::decomposed(total)
}
