//! A position as the search sees it: not where the marks are, but what each line still needs.

use super::bits::Bits;
use crate::solver::proof::goal::{Goal, Limit, Role};

/// Enough binary digits for needs from 1 to 16.
const PLANES: usize = 4;

/// One player's prospects.
#[derive(Clone, Copy, Debug)]
pub struct Prospects<const S: usize, const L: usize> {
    /// The lines that the opponent has not blocked.
    pub live: Bits<L>,
    /// The squares taken since the search began.
    pub marks: Bits<S>,
    /// Each line's need, less one, in binary: one digit of every line in each plane. A move then
    /// updates all of its lines at once.
    planes: [Bits<L>; PLANES],
}

impl<const S: usize, const L: usize> Prospects<S, L> {
    /// Takes the marks that each line needs, or `None` for a blocked line.
    pub fn new(needs: impl Iterator<Item = Option<u8>>) -> Self {
        let mut prospects =
            Prospects { live: Bits::EMPTY, marks: Bits::EMPTY, planes: [Bits::EMPTY; PLANES] };
        for (line, need) in needs.enumerate() {
            let Some(spare) = need.and_then(|need| need.checked_sub(1)) else { continue };
            prospects.live.insert(line);
            for (digit, plane) in prospects.planes.iter_mut().enumerate() {
                if spare >> digit & 1 == 1 {
                    plane.insert(line);
                }
            }
        }
        prospects
    }

    /// The live lines that lack exactly `need` marks.
    pub fn needing(&self, need: u8) -> Bits<L> {
        debug_assert!((1..=1 << PLANES).contains(&need));
        let mut lines = self.live;
        for (digit, &plane) in self.planes.iter().enumerate() {
            lines = if (need - 1) >> digit & 1 == 1 { lines & plane } else { lines - plane };
        }
        lines
    }

    /// Gives up the lines that cannot be completed in `moves` moves.
    fn keep_within(&mut self, moves: u16) {
        if moves < 1 << PLANES {
            self.live = (1..=moves as u8).fold(Bits::EMPTY, |lines, need| lines | self.needing(need));
        }
    }

    /// After this player takes a square, on these lines. It must not complete one.
    pub fn advanced(mut self, square: usize, lines: Bits<L>) -> Self {
        debug_assert!(!self.needing(1).meets(lines), "the search stops a move before a win");
        self.marks.insert(square);
        // Binary subtraction of one, on all of these lines at once.
        let mut borrow = lines;
        for plane in &mut self.planes {
            (*plane, borrow) = (*plane ^ borrow, borrow - *plane);
        }
        self
    }

    /// After the opponent takes a square on these lines.
    pub fn blocked(self, lines: Bits<L>) -> Self {
        Prospects { live: self.live - lines, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct State<const S: usize, const L: usize> {
    pub free: Bits<S>,
    pub mover: Prospects<S, L>,
    pub opponent: Prospects<S, L>,
}

impl<const S: usize, const L: usize> State<S, L> {
    /// The position if the mover could pass. A mark never hurts its owner, so passing is the worst move.
    pub fn passed(&self) -> Self {
        State { free: self.free, mover: self.opponent, opponent: self.mover }
    }

    /// Without the lines that cannot be completed before the attacker's moves run out.
    pub fn trimmed(mut self, goal: Goal) -> Self {
        if let Limit::Moves(moves) = goal.limit {
            self.mover.keep_within(moves);
            self.opponent.keep_within(moves.saturating_sub(u16::from(goal.mover == Role::Attacker)));
        }
        self
    }

    pub fn live_lines(&self) -> Bits<L> {
        self.mover.live | self.opponent.live
    }
}
