//! What the search has learned about moves in this game, which corrects the network's order.

use crate::solver::grid::{Grid, Spot};

/// How much a record changes a move's logit, at most.
const WEIGHT: f32 = 2.7;
/// How far one result moves a record, for each unit of depth behind it.
const RATE: f32 = 0.07;
const GREATEST_RATE: f32 = 0.5;
const SLOTS: usize = 1 << 14;

/// A record from -1 to 1 for each move. A move counts as the same for as long as its square has the same
/// patterns, so what is learned outlives the play elsewhere on the board.
pub(super) struct History(Vec<f32>);

impl History {
    pub fn new() -> History {
        History(vec![0.0; SLOTS])
    }

    /// What the move's logit should gain.
    pub fn bonus(&self, grid: &Grid, spot: Spot) -> f32 {
        WEIGHT * self.0[slot(grid, spot)]
    }

    /// Records that a move was better than those that were tried before it.
    pub fn learn(
        &mut self,
        grid: &Grid,
        best: Spot,
        beaten: impl ExactSizeIterator<Item = Spot>,
        depth: f32,
    ) {
        if beaten.len() == 0 {
            return;
        }
        let reward = (RATE * (1.0 + depth.max(0.0))).min(GREATEST_RATE);
        let penalty = reward / (beaten.len() as f32).sqrt();
        self.nudge(grid, best, reward);
        for spot in beaten {
            self.nudge(grid, spot, -penalty);
        }
    }

    fn nudge(&mut self, grid: &Grid, spot: Spot, change: f32) {
        let record = &mut self.0[slot(grid, spot)];
        *record += change - *record * change.abs();
    }
}

fn slot(grid: &Grid, spot: Spot) -> usize {
    grid.hash_of_move(spot) as usize % SLOTS
}
