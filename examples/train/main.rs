//! Trains the network from nothing, on its own games.
//!
//! Each round plays games with the weights so far, and then fits the weights to the newer games.

mod block;
mod fit;
mod gradient;
mod model;
mod optimiser;
mod sample;
mod selfplay;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use fastrand::Rng;
use tictactoe::solver::network::Network;

use model::Model;

/// Early weights improve quickly, so early rounds are short. Each has this many games more than the last,
/// and allows a move this many nodes more, of which the search takes about half.
const GAMES_PER_ROUND: usize = 500;
const NODES_PER_ROUND: u64 = 250;
const FEWEST_NODES: u64 = 600;
/// The newest share of all games that is fitted. The rest were played by much weaker weights.
const WINDOW: f64 = 0.7;
/// Passes over the window in each round, and in the last.
const EPOCHS: usize = 2;
const FINAL_EPOCHS: usize = 8;

#[derive(Parser)]
#[command(about = "Trains the network from nothing, on its own games")]
struct Options {
    /// Where the weights are written, after each round
    #[arg(default_value = "assets/weights.bin")]
    file: PathBuf,
    #[arg(long, default_value_t = 20)]
    rounds: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let start = Instant::now();
    let mut rng = Rng::with_seed(options.seed);
    let boards = selfplay::boards(&mut rng)?;
    let mut model = Model::new(&mut rng);
    let mut games = Vec::new();
    for round in 1..=options.rounds {
        let network = Arc::new(Network::new(model.composed()));
        let nodes = FEWEST_NODES + round as u64 * NODES_PER_ROUND;
        games.extend(selfplay::play(&boards, &network, round * GAMES_PER_ROUND, nodes, &mut rng)?);
        let window = &games[((1.0 - WINDOW) * games.len() as f64) as usize..];
        let epochs = if round == options.rounds { FINAL_EPOCHS } else { EPOCHS };
        let loss = fit::fit(&mut model, window, epochs, &mut rng);
        std::fs::write(&options.file, model.composed().into_bytes())
            .with_context(|| format!("cannot write {}", options.file.display()))?;
        println!("round {round}: {} games, {} s, {loss}", games.len(), start.elapsed().as_secs());
    }
    Ok(())
}
