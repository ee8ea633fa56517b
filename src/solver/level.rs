//! The ten levels, and how the computer plays at each.
//!
//! A level below `hard` is a lookahead, counted in steps:
//!
//! | Steps | The computer sees |
//! |---|---|
//! | 0 | A win in one. Otherwise it plays near the last move |
//! | 1 | The opponent's win in one as well |
//! | 2 | Open lines, and which squares lie on the most promising lines |
//! | 3 and up | What the solver finds in a number of nodes, which grows with each step |
//!
//! A fraction is the chance of looking one step further on a move. So a level errs by overlooking a threat
//! that is deeper than it looked, and plays the same on every machine.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::grid::{Class, Grid, SquareIndex};
use super::search::{Search, static_weight};
use super::{Budget, Solver};
use crate::engine::{ByMark, Mark, Position, Square, fold};

/// A player without a search misjudges each square's weight by a factor from this range.
const MISJUDGEMENT: std::ops::Range<u64> = 100..300;
/// The share of its budget that `hard` plans to use. The rest is for winding the search down.
const HARD_SHARE: f64 = 0.95;
/// The nodes of the shallowest search, and how many times as many each further step of lookahead gets.
const FEWEST_NODES: u64 = 256;
const NODE_GROWTH: u64 = 8;

/// A rung of the ladder, from 1 to 10. Three of them also have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Level {
    /// Takes a win, but usually misses a threat.
    Easy = 1,
    Two,
    Three,
    /// Takes a win, blocks a threat and closes an open line, but does not see a fork coming.
    Medium,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
    /// Perfect wherever the search finishes.
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is a number from 1 to 10, or one of easy, medium, hard")]
pub struct LevelError;

impl Level {
    pub const ALL: [Level; 10] = {
        use Level::*;
        [Easy, Two, Three, Medium, Five, Six, Seven, Eight, Nine, Hard]
    };

    pub fn number(self) -> u8 {
        self as u8
    }

    /// Its name if it has one, and otherwise its number.
    pub fn name(self) -> &'static str {
        ["easy", "2", "3", "medium", "5", "6", "7", "8", "9", "hard"][usize::from(self.number() - 1)]
    }

    /// The level for someone who keeps beating this one.
    pub fn harder(self) -> Option<Level> {
        Level::ALL.into_iter().find(|&other| other > self)
    }

    /// The level for someone who keeps losing to this one. They will have met `hard` because it is the
    /// default and not because they have climbed to it, so from there the step down is a long one.
    pub fn easier(self) -> Option<Level> {
        match self {
            Level::Hard => Some(Level::Medium),
            _ => Level::ALL.into_iter().rfind(|&other| other < self),
        }
    }

    /// [`Computer::choose`], for one move alone.
    pub fn choose(self, position: &Position, budget: &Budget, seed: u64) -> Option<Square> {
        Computer::default().choose(self, position, budget, seed)
    }

    /// Its lookahead in its worst game and in its best. `hard` has no limit but its time.
    ///
    /// A small edge on every move decides nearly every long game, so levels of fixed strength would each
    /// beat the one below almost always. They overlap, as people's good and bad days do.
    fn lookahead(self) -> Option<(f64, f64)> {
        match self {
            Level::Easy => Some((0.1, 0.1)),
            Level::Two => Some((0.1, 1.9)),
            Level::Three => Some((1.2, 2.15)),
            Level::Medium => Some((2.0, 2.0)),
            Level::Five => Some((2.1, 2.5)),
            Level::Six => Some((2.25, 2.9)),
            Level::Seven => Some((2.5, 3.4)),
            Level::Eight => Some((3.0, 4.5)),
            Level::Nine => Some((4.2, 5.0)),
            Level::Hard => None,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    /// Takes a level's number or its name.
    fn from_str(text: &str) -> Result<Level, LevelError> {
        let text = fold(text.trim());
        let is_meant = |level: &Level| text == level.name() || text == level.number().to_string();
        Level::ALL.into_iter().find(is_meant).ok_or(LevelError)
    }
}

impl From<Level> for &'static str {
    fn from(level: Level) -> &'static str {
        level.name()
    }
}

impl TryFrom<String> for Level {
    type Error = LevelError;

    fn try_from(text: String) -> Result<Level, LevelError> {
        text.parse()
    }
}

/// A player that keeps what its search has learned from one move to the next.
#[derive(Default)]
pub struct Computer {
    search: Search,
    /// How well each side is playing in this game, from 0 for its level's worst to 1 for its best.
    form: ByMark<Option<f64>>,
}

impl Computer {
    /// A move, however small the budget. Only `hard` heeds its time. `None` once the game is over.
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
        let steps = level.lookahead().map(|(worst, best)| {
            let lookahead =
                if worst < best { worst + (best - worst) * self.form(position, &mut rng) } else { worst };
            let looks_further = lookahead.fract() > 0.0 && rng.f64() < lookahead.fract();
            lookahead as u32 + u32::from(looks_further)
        });
        let mut urgent: Vec<_> = position.threats(mark).collect();
        if urgent.is_empty() && steps != Some(0) {
            urgent.extend(position.threats(mark.other()));
        }
        if !urgent.is_empty() {
            return rng.choice(urgent);
        }
        let budget = match steps {
            Some(0 | 1) => return near_the_play(position, &mut rng),
            Some(2) => return good_looking(position, &mut rng),
            Some(steps) => {
                let nodes = FEWEST_NODES * NODE_GROWTH.pow(steps - 3);
                budget.at_most(nodes).with_time(Duration::MAX).on_one_thread()
            }
            None => budget.share(HARD_SHARE),
        };
        let search = std::mem::take(&mut self.search);
        let solver = Solver::new(position, &budget).with_seed(rng.u64(..)).with_search(search);
        let evaluation = solver.choose(&budget.stopping_early());
        self.search = solver.into_search();
        evaluation.best()
    }

    /// A side's form is drawn at its first move, and lasts through the game.
    fn form(&mut self, position: &Position, rng: &mut Rng) -> f64 {
        let form = &mut self.form[position.to_move()];
        form.take_if(|_| position.moves().len() < 2);
        *form.get_or_insert_with(|| rng.f64())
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
    moves.into_iter().max_by_key(|&square| static_weight(position, square) * rng.u64(MISJUDGEMENT))
}

/// The moves that make a run with a win at each end, or else those that stop the opponent's.
/// With three in a row such a run is the simplest fork, which `medium` is meant to miss.
fn open_line_moves(position: &Position) -> Vec<Square> {
    if position.board().k() == 3 {
        return Vec::new();
    }
    let (grid, me) = (Grid::new(position), position.to_move());
    let open_fours = |mark: Mark| {
        let is_open = |spot: &SquareIndex| grid.classes(mark, *spot).contains(&Class::OPEN_FOUR);
        grid.fours(mark).iter().filter(is_open).map(SquareIndex::to_square).collect::<Vec<_>>()
    };
    let own = open_fours(me);
    if own.is_empty() { open_fours(me.other()) } else { own }
}
