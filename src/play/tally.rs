use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::engine::{Mark, Outcome};

/// A win is one point and a tie is a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points {
    halves: u32,
}

impl Points {
    pub const WIN: Points = Points { halves: 2 };
    pub const TIE: Points = Points { halves: 1 };
    pub const LOSS: Points = Points { halves: 0 };

    pub fn earned(outcome: Outcome, mark: Mark) -> Points {
        match outcome {
            Outcome::Won(winner) if winner == mark => Points::WIN,
            Outcome::Won(_) => Points::LOSS,
            Outcome::Tied => Points::TIE,
        }
    }

    /// What each side gets from this many games that end level.
    pub fn level(games: usize) -> Points {
        Points { halves: games as u32 }
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.halves) / 2.0
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Points) {
        self.halves += other.halves;
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        Points { halves: points.map(|points| points.halves).sum() }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

/// One player's results over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
    pub points: Points,
    /// Wins in a row, up to the latest game.
    pub streak: u32,
    pub best_streak: u32,
}

impl Tally {
    pub fn games(&self) -> u32 {
        self.wins + self.losses + self.ties
    }

    pub(super) fn add(&mut self, earned: Points) {
        match earned {
            Points::WIN => self.wins += 1,
            Points::TIE => self.ties += 1,
            _ => self.losses += 1,
        }
        self.points += earned;
        self.streak = if earned == Points::WIN { self.streak + 1 } else { 0 };
        self.best_streak = self.best_streak.max(self.streak);
    }
}

/// How the puzzles have gone. They are no part of the scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleTally {
    pub solved: u32,
    /// Puzzles solved since the last wrong move.
    pub run: u32,
    pub best_run: u32,
}

impl PuzzleTally {
    pub fn add(&mut self, solved: bool) {
        self.solved += u32::from(solved);
        self.run = if solved { self.run + 1 } else { 0 };
        self.best_run = self.best_run.max(self.run);
    }
}
