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

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use fastrand::Rng;
use tempfile::NamedTempFile;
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
    /// The file that the weights replace once the last round is complete
    #[arg(default_value = "assets/weights.bin")]
    file: PathBuf,
    #[arg(long, default_value = "20")]
    rounds: NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    train(&Options::parse())
}

fn train(options: &Options) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", options.file.display());
    // A folder that cannot be written to should be found out now, and not after an hour.
    file_beside(&options.file).with_context(cannot_write)?;
    let start = Instant::now();
    let mut rng = Rng::with_seed(options.seed);
    let boards = selfplay::boards(&mut rng)?;
    let mut model = Model::new(&mut rng);
    let mut games = Vec::new();
    for round in 1..=options.rounds.get() {
        let network = Arc::new(Network::new(model.composed()));
        let nodes = FEWEST_NODES + round as u64 * NODES_PER_ROUND;
        games.extend(selfplay::play(&boards, &network, round * GAMES_PER_ROUND, nodes, &mut rng)?);
        let window = &games[((1.0 - WINDOW) * games.len() as f64) as usize..];
        let epochs = if round == options.rounds.get() { FINAL_EPOCHS } else { EPOCHS };
        let loss = fit::fit(&mut model, window, epochs, &mut rng);
        println!("round {round}: {} games, {} s, {loss}", games.len(), start.elapsed().as_secs());
    }
    replace(&options.file, &model.composed().into_bytes()).with_context(cannot_write)
}

/// A new file in the same folder, from which a rename can replace `path` in one step.
fn file_beside(path: &Path) -> std::io::Result<NamedTempFile> {
    NamedTempFile::new_in(path.parent().unwrap_or(path))
}

/// Leaves the old file whole unless all of the new one has been written.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = file_beside(path)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
