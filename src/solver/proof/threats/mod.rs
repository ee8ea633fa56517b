//! Proves wins on large boards, over the incremental grid and in the network's order of moves.
//!
//! The attacker tries only a few likely moves, so a failure proves nothing. The defender is allowed every
//! move: each is either searched, or lies outside the `zone` of a refutation that has been. So a win is real.

mod costs;
mod moves;
mod search;
mod table;
mod zone;

pub use costs::Cost;
use costs::{FAILED, PROVEN};
use search::Search;
use table::{Table, key};

use crate::engine::{Mark, Position, Square};
use crate::solver::Budget;
use crate::solver::grid::{Grid, SquareIndex};
use crate::solver::network::{Evaluator, Network};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// The move is the attacker's way to win, or the defence that was hardest to refute.
    Proven(Option<Square>),
    /// The budget ran out, with about this much left to do.
    Open(Cost),
    /// The attacker has nothing left to try.
    Failed,
}

/// Serves any positions on one board, and carries on from where it stopped.
pub struct ThreatProver {
    grid: Grid,
    evaluator: Evaluator,
    table: Table,
}

impl ThreatProver {
    pub fn new(position: &Position, memory: usize) -> ThreatProver {
        let evaluator = Evaluator::new(Network::trained());
        ThreatProver { grid: Grid::new(position), evaluator, table: Table::new(memory) }
    }

    /// Nobody may have won the position yet.
    pub fn prove(&mut self, position: &Position, attacker: Mark, budget: &Budget) -> Progress {
        self.grid.follow(position);
        loop {
            if self.table.is_full() {
                self.table.thin();
            }
            let cost =
                Search::new(&mut self.grid, &mut self.evaluator, &mut self.table, attacker, budget).run();
            if cost == PROVEN {
                return Progress::Proven(self.best_move(attacker).map(SquareIndex::to_square));
            } else if cost == FAILED {
                return Progress::Failed;
            } else if budget.is_spent() {
                return Progress::Open(cost);
            }
        }
    }

    fn best_move(&mut self, attacker: Mark) -> Option<SquareIndex> {
        if self.grid.to_move() == attacker {
            return zone::winning_move(&mut self.grid, &self.table);
        }
        let node = self.table.find(key(&self.grid, attacker))?;
        let defences = self.table.edges(node).iter().filter_map(|edge| edge.square);
        let work_after = |&square: &SquareIndex| {
            self.grid.play(square);
            let next = self.table.find(key(&self.grid, attacker));
            self.grid.undo();
            next.map_or(0, |next| self.table.node(next).work)
        };
        // Of equals, the last is taken, and that should be the likeliest.
        defences.rev().max_by_key(work_after)
    }
}

#[cfg(test)]
mod tests;
