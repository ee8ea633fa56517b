//! How the computer plays.

use std::fmt;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::best::{Choice, best_move};
use super::grid::{Class, Grid, Spot};
use super::search::{Search, glance};
use super::{Budget, Solver};
use crate::engine::{Mark, Position, Square};

/// How often `easy` sees a threat.
const EASY_ATTENTION: f64 = 0.1;
/// `medium` misjudges each square's weight by a factor from this range.
const MISJUDGEMENT: std::ops::Range<u64> = 100..300;
/// The share of its budget that `hard` plans to use. The rest is for winding the search down.
const HARD_SHARE: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Takes a win, but often misses a threat.
    Easy,
    /// Takes a win, blocks a threat and closes an open line, but does not see a fork coming.
    Medium,
    /// Perfect wherever the search finishes.
    Hard,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];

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

    /// [`Computer::choose`], for one move alone.
    pub fn choose(self, position: &Position, budget: &Budget, seed: u64) -> Option<Square> {
        Computer::default().choose(self, position, budget, seed)
    }
}

/// A player that keeps what its search has learned from one move to the next.
#[derive(Default)]
pub struct Computer {
    search: Search,
}

impl Computer {
    /// A move, however small the budget. `None` once the game is over.
    pub fn choose(
        &mut self,
        level: Level,
        position: &Position,
        budget: &Budget,
        seed: u64,
    ) -> Option<Square> {
        if position.outcome().is_some() {
            return None;
        }
        let mut rng = Rng::with_seed(seed);
        let mark = position.to_move();
        let mut urgent: Vec<_> = position.threats(mark).collect();
        if urgent.is_empty() && (level != Level::Easy || rng.f64() < EASY_ATTENTION) {
            urgent.extend(position.threats(mark.other()));
        }
        rng.choice(urgent).or_else(|| match level {
            Level::Easy => near_the_play(position, &mut rng),
            Level::Medium => good_looking(position, &mut rng),
            Level::Hard => {
                let solver = Solver::new(position, budget);
                best_move(&solver, &mut self.search, &budget.share(HARD_SHARE), &mut rng).map(Choice::square)
            }
        })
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

/// The heaviest square, or the heaviest that an open line calls for, with each weight misjudged.
fn good_looking(position: &Position, rng: &mut Rng) -> Option<Square> {
    let mut moves = open_line_moves(position);
    if moves.is_empty() {
        moves.extend(position.legal_moves());
    }
    moves.into_iter().max_by_key(|&square| glance::weight(position, square) * rng.u64(MISJUDGEMENT))
}

/// The moves that make a run with a win at each end, or else those that stop the opponent's.
/// With three in a row such a run is the simplest fork, which `medium` is meant to miss.
fn open_line_moves(position: &Position) -> Vec<Square> {
    if position.board().k() == 3 {
        return Vec::new();
    }
    let (grid, me) = (Grid::new(position), position.to_move());
    let open_fours = |mark: Mark| {
        let is_open = |spot: &Spot| grid.classes(mark, *spot).contains(&Class::OPEN_FOUR);
        grid.fours(mark).iter().filter(is_open).map(Spot::square).collect::<Vec<_>>()
    };
    let own = open_fours(me);
    if own.is_empty() { open_fours(me.other()) } else { own }
}
