//! Tunes the guesses of the exhaustive search by SPSA, for the least time on random openings. SPSA moves all the
//! weights at random, times that and the opposite move, and steps towards the faster.
//!
//! `cargo run --release --example tune -- maker-breaker 30` tunes that kind of game for half an hour; the others are
//! `unlimited` and `limited`. It starts from the weights in `src/solver/proof/heuristic.rs`, and prints new ones to
//! put in their place. `cargo bench --bench solver` then says whether they are better.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use fastrand::Rng;
use tictactoe::engine::{Board, Name, Position, Shape};
use tictactoe::solver::Budget;
use tictactoe::solver::proof::Limit;
use tictactoe::solver::proof::exhaustive::{self, Ruleset};
use tictactoe::solver::proof::heuristic::{self, FEATURES, Tuning};
use tictactoe::solver::proof::hypergraph::LiveLine;

/// Rows, columns and `k`.
type Size = (usize, usize, u8);
const DRAWN_BOARDS: &[Size] =
    &[(7, 8, 5), (8, 8, 5), (8, 8, 5), (7, 9, 5), (6, 9, 5), (6, 10, 5), (5, 11, 5), (5, 12, 5), (10, 10, 6)];
const SHORT_LINE_BOARDS: &[Size] =
    &[(4, 7, 4), (4, 8, 4), (4, 10, 4), (4, 12, 4), (5, 5, 4), (5, 6, 4), (6, 6, 4)];

/// A position is kept if the first weights settle it with this much work.
const FEWEST_NODES: u64 = 3_000;
const MOST_NODES: u64 = 150_000;
const POSITIONS: usize = 400;
const MEMORY: usize = 256 << 20;

/// How far each weight is moved to measure a gradient, and how far it then follows that at the start.
const PERTURBATION: f32 = 0.12;
const FIRST_STEP: f32 = 0.02;
/// The usual value and spread of each feature. A weight is moved so as to leave the usual position's guess alone.
const USUAL_FEATURES: [(f32, f32); FEATURES] = [
    (0.0, 0.5),  // The constant term.
    (1.8, 0.3),  // The attacker's potential.
    (0.0, 0.5),  // The defender's, of which the Maker-Breaker game has none.
    (0.5, 1.0),  // The attacker's threes.
    (0.0, 1.0),  // The defender's.
    (0.0, 0.5),  // Whether the mover is threatened.
    (40.0, 5.0), // The squares that matter.
    (3.0, 3.0),  // The pairing's spare squares.
    (19.0, 3.0), // Its groups.
    (2.0, 1.5),  // Its missing squares.
];

struct Case {
    position: Position,
    rules: Ruleset,
    attacker_moves: bool,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [kind, minutes] = &arguments[..] else { bail!("give a kind of game and a number of minutes") };
    let (rules, sizes) = match kind.as_str() {
        "maker-breaker" => (Ruleset::MakerBreaker, DRAWN_BOARDS),
        "unlimited" => (Ruleset::Real(Limit::Unlimited), SHORT_LINE_BOARDS),
        "limited" => (Ruleset::Real(Limit::Moves(7)), SHORT_LINE_BOARDS),
        _ => bail!("the kinds of game are maker-breaker, unlimited and limited"),
    };
    let length = Duration::from_secs(60 * minutes.parse::<u64>()?);
    let (mut rng, mut tunings) = (Rng::new(), *heuristic::tunings(rules));

    let mut cases = Vec::new();
    while cases.len() < POSITIONS {
        let case = Case { position: random_opening(sizes, &mut rng)?, rules, attacker_moves: rng.bool() };
        let budget = Budget::unlimited().on_one_thread().at_most(MOST_NODES);
        // That Maker wins is of no use, so that game is tuned on Breaker's holds.
        let is_useful = |attacker_wins: bool| rules != Ruleset::MakerBreaker || !attacker_wins;
        if case.solve(tunings, &budget).is_some_and(is_useful) && budget.nodes() >= FEWEST_NODES {
            cases.push(case);
        }
    }

    let started = Instant::now();
    for case in cases.iter().cycle().take_while(|_| started.elapsed() < length) {
        let direction = rng.u64(..);
        let [ahead, behind] =
            [1.0, -1.0].map(|sign| case.time(moved(tunings, direction, sign * PERTURBATION)));
        let gain = behind.div_duration_f32(ahead).ln().clamp(-1.0, 1.0);
        let step = FIRST_STEP * (1.0 - started.elapsed().div_duration_f32(length));
        tunings = moved(tunings, direction, step * gain);
    }
    println!("{tunings:.3?}");
    Ok(())
}

/// Up to eight marks, with no line nearly complete.
fn random_opening(sizes: &[Size], rng: &mut Rng) -> Result<Position> {
    let (rows, cols, k) = sizes[rng.usize(..sizes.len())];
    let mut position =
        Position::new(Arc::new(Board::new(Name::shortened("tune"), Shape::rectangle(rows, cols)?, k)?));
    for _ in 0..rng.usize(..=8) {
        let moves: Vec<_> = position.legal_moves().collect();
        position.play(moves[rng.usize(..moves.len())])?;
        if position.threats(position.to_move().other()).next().is_some() {
            position.undo();
        }
    }
    Ok(position)
}

impl Case {
    /// Whether the attacker wins.
    fn solve(&self, tunings: [Tuning; 2], budget: &Budget) -> Option<bool> {
        let (lines, symmetries) = (LiveLine::all(&self.position), Vec::from_iter(self.position.symmetries()));
        let mut prover = exhaustive::new(&lines, &symmetries, MEMORY);
        prover.try_tunings(tunings);
        prover.search(&[], self.attacker_moves, self.rules, budget).map(|answer| answer.attacker_wins)
    }

    fn time(&self, tunings: [Tuning; 2]) -> Duration {
        let started = Instant::now();
        self.solve(tunings, &Budget::unlimited().on_one_thread().at_most(4 * MOST_NODES));
        started.elapsed()
    }
}

/// Moves every weight up or down by `distance`, as the seed `direction` has it.
fn moved(mut tunings: [Tuning; 2], direction: u64, distance: f32) -> [Tuning; 2] {
    let mut signs = Rng::with_seed(direction);
    let mut shift = || if signs.bool() { distance } else { -distance };
    for tuning in &mut tunings {
        for weights in [&mut tuning.proof, &mut tuning.disproof] {
            for (feature, (usual, spread)) in USUAL_FEATURES.into_iter().enumerate() {
                let change = shift() / spread;
                weights[feature] += change;
                weights[0] -= change * usual;
            }
        }
        tuning.first_cost += 2.0 * shift();
        tuning.failure_cost += 2.0 * shift();
        let factors = tuning.line_factors.as_flattened_mut().iter_mut();
        for factor in factors.chain([&mut tuning.cost_per_rank, &mut tuning.penalty_per_weight]) {
            *factor *= shift().exp();
        }
        for ratio in &mut tuning.switch_ratios {
            *ratio = ratio.powf((2.0 * shift()).exp());
        }
    }
    tunings
}
