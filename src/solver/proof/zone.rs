//! The relevance zone of a win: the squares on which extra marks for the defender might spoil it.
//!
//! A defence that was never searched is an extra mark of this kind. So where a proof leaves defences out,
//! its zone must allow for one more extra mark than its parent's. The zone of order `n` holds the squares
//! that the proof plays on, and those where a defender's line could do harm with `n` extra marks. The win
//! survives any extra marks of which, for every `n`, fewer than `n` are in the zone of order `n`: none in
//! that of order 1, at most one in that of order 2, and so on.

use super::threats::{PROVEN, ThreatEdge, ThreatNode, ThreatTable, key};
use crate::engine::Mark;
use crate::solver::grid::{Grid, SquareIndex, SquareSet, Threat};

/// The most fours that are played in looking for a win by fours alone, at each new position.
pub const FOURS_TRIED: u32 = 24;

/// The move with which the search has proven a win for the side to move. Forced blocks and wins by fours
/// are not in the table, so they are found again.
pub fn winning_move(grid: &mut Grid, table: &ThreatTable) -> Option<SquareIndex> {
    let attacker = grid.to_move();
    let proven = |node: ThreatNode| node.edges.iter().find(|edge| edge.cost == PROVEN)?.square;
    let mut tries = 4 * FOURS_TRIED;
    grid.quick_win()
        .map(|win| win.first)
        .or_else(|| grid.find(attacker.other(), Threat::Five))
        .or_else(|| table.get(key(grid, attacker)).and_then(proven))
        .or_else(|| grid.win_by_fours(&mut tries).map(|win| win.first))
}

/// The zone of order 1 of a proven win, with the attacker to move. `None` stands for the whole board, and
/// is also the result if the proof takes more than `steps` to follow.
pub fn of_win(grid: &mut Grid, table: &ThreatTable, steps: &mut u32) -> Option<SquareSet> {
    let mut walk = ZoneWalk { attacker: grid.to_move(), grid, table, steps, zone: SquareSet::EMPTY };
    walk.attack(1)?;
    Some(walk.zone)
}

/// Follows a proof through every defence that it searched, and gathers the zone.
struct ZoneWalk<'a> {
    grid: &'a mut Grid,
    table: &'a ThreatTable,
    attacker: Mark,
    steps: &'a mut u32,
    zone: SquareSet,
}

impl ZoneWalk<'_> {
    fn attack(&mut self, order: usize) -> Option<()> {
        *self.steps = self.steps.checked_sub(1)?;
        let square = winning_move(self.grid, self.table)?;
        self.zone.insert(square);
        if self.grid.threat(self.attacker, square) == Threat::Five {
            return Some(());
        }
        self.grid.play(square);
        let result = self.defend(order);
        self.grid.undo();
        result
    }

    fn defend(&mut self, order: usize) -> Option<()> {
        let (attacker, defender) = (self.attacker, self.attacker.other());
        if self.grid.can_make(defender, Threat::Five) {
            return None;
        }
        if let Some(block) = self.grid.find(attacker, Threat::Five) {
            self.zone |= self.grid.nearly_lines(defender, order)?;
            self.zone |= self.making(Threat::Five);
            return if self.grid.count(attacker, Threat::Five) > 1 {
                Some(())
            } else {
                self.after(Some(block), order)
            };
        }
        if let Some(defences) = self.grid.defences() {
            // Every other defence is refuted by an open four.
            self.zone |= self.grid.nearly_lines(defender, order + 1)?;
            for square in self.making(Threat::OpenFour).iter() {
                self.zone.insert(square);
                self.zone |= self.grid.completions(attacker, square);
            }
            return defences.iter().try_for_each(|square| self.after(Some(square), order));
        }
        // The pass is among the edges, and brings in the defender's lines.
        let node = self.table.get(key(self.grid, attacker))?;
        if node.state.cost != PROVEN || !node.state.has_zone {
            return None;
        }
        for ThreatEdge { square, refutes_others, .. } in node.edges {
            self.after(square, order + usize::from(refutes_others))?;
        }
        Some(())
    }

    fn after(&mut self, defence: Option<SquareIndex>, order: usize) -> Option<()> {
        self.grid.play_or_pass(defence);
        let result = self.attack(order);
        self.grid.undo();
        result
    }

    fn making(&self, threat: Threat) -> SquareSet {
        let fours = self.grid.fours(self.attacker);
        fours.iter().filter(|&square| self.grid.threat(self.attacker, square) == threat).collect()
    }
}
