//! Points, and the scores that are totalled from finished games.

use std::cmp::Reverse;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Player, PlayerId};
use crate::engine::{Board, ByMark, Mark, Outcome};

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

    /// What each side gets from this many tied games.
    pub fn for_ties(games: usize) -> Points {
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

    pub fn add(&mut self, earned: Points) {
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

/// All that the scores need of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub players: ByMark<PlayerId>,
    pub outcome: Outcome,
}

impl GameResult {
    pub fn winner(&self) -> Option<PlayerId> {
        self.outcome.winner().map(|mark| self.players[mark])
    }
}

/// The running score of two players on one board, since the last fresh start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunningScore {
    pub wins: [u32; 2],
    pub ties: u32,
    /// The last few games, newest first.
    pub latest: Vec<GameResult>,
}

impl RunningScore {
    /// How many games [`RunningScore::latest`] holds.
    pub const LATEST: u32 = 12;

    /// The results of the first player or the second, without their streaks.
    pub fn tally(&self, side: usize) -> Tally {
        let (wins, losses, ties) = (self.wins[side], self.wins[1 - side], self.ties);
        Tally { wins, losses, ties, points: Points { halves: 2 * wins + ties }, ..Tally::default() }
    }
}

/// The all-time records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// How many games have been counted.
    pub games: usize,
    pub by_player: Vec<(Player, Tally)>,
    pub by_board: Vec<(Arc<Board>, Player, Tally)>,
}

impl Scores {
    /// Puts the boards in the order of their names, and the best players first.
    pub fn sort(&mut self) {
        let rank = |player: &Player, tally: &Tally| {
            (Reverse(tally.points), player.level(), player.person().map(|person| person.name.clone()))
        };
        self.by_player.sort_by_cached_key(|(player, tally)| rank(player, tally));
        self.by_board.sort_by_cached_key(|(board, player, tally)| {
            (board.name().clone(), board.k(), board.shape().clone(), rank(player, tally))
        });
    }
}
