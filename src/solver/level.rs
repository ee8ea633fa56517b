//! How the computer plays.

use std::fmt;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Budget;
use super::best::best_move;
use super::proof::searcher;
use crate::engine::{Position, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Takes a win, but often misses a threat.
    Easy,
    /// Takes a win and blocks a threat, but looks no further.
    Medium,
    /// Perfect wherever the search finishes.
    Hard,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];
    /// How often `easy` sees a threat.
    const EASY_ATTENTION: f64 = 0.1;

    pub fn name(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
        }
    }

    /// The next level up, and after the hardest the easiest.
    pub fn next(self) -> Level {
        Level::ALL[(self as usize + 1) % Level::ALL.len()]
    }

    /// A move, however small the budget. `None` once the game is over.
    pub fn choose(self, position: &Position, budget: &Budget, seed: u64) -> Option<Square> {
        let mut rng = Rng::with_seed(seed);
        let mark = position.to_move();
        let mut urgent: Vec<_> = position.threats(mark).collect();
        if urgent.is_empty() && (self != Level::Easy || rng.f64() < Level::EASY_ATTENTION) {
            urgent.extend(position.threats(mark.other()));
        }
        rng.choice(urgent).or_else(|| match self {
            Level::Easy => near_the_play(position, &mut rng),
            Level::Medium => good_looking(position, budget, &mut rng),
            // The rest of the time is for winding the search down.
            Level::Hard => best_move(position, &budget.share(0.95), &mut rng).map(|(square, _)| square),
        })
    }
}

/// The computer as a player. One is kept from move to move.
#[derive(Default)]
pub struct Computer {}

impl Computer {
    /// A move, however small the budget. `None` once the game is over.
    pub fn choose(
        &mut self,
        level: Level,
        position: &Position,
        budget: &Budget,
        seed: u64,
    ) -> Option<Square> {
        level.choose(position, budget, seed)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// Any square within two steps of the last move, so that on a large board it still seems to be playing.
fn near_the_play(position: &Position, rng: &mut Rng) -> Option<Square> {
    let focus = position.moves().last().copied().or(position.board().shape().centre())?;
    let distance =
        |square: &Square| square.row.abs_diff(focus.row).max(square.col.abs_diff(focus.col)).max(2);
    let nearest = position.legal_moves().map(|square| distance(&square)).min()?;
    rng.choice(position.legal_moves().filter(|square| distance(square) == nearest).collect::<Vec<_>>())
}

/// The heaviest square, with each weight misjudged by up to a factor of three.
fn good_looking(position: &Position, budget: &Budget, rng: &mut Rng) -> Option<Square> {
    let weights = searcher::new(position, budget.memory()).weigh();
    weights
        .into_iter()
        .map(|(weight, square)| (weight * rng.u64(100..300), square))
        .max()
        .map(|(_, square)| square)
}
