//! A node's moves in order: the best from last time, then the shortlist, and only if need be the rest.

use super::shortlist::{Likely, Shortlist};
use super::table::Entry;
use crate::solver::grid::Spot;

pub(super) struct Moves {
    first: Spot,
    shortlist: Shortlist,
    /// How many have been taken, counting the first and its second coming in the shortlist.
    taken: usize,
    last_gap: f32,
    /// Likeliest last.
    rest: Option<Vec<Likely>>,
}

pub(super) enum Next {
    Move(Likely),
    NoneAffordable,
    NoneLeft,
}

impl Moves {
    pub fn new(entry: &Entry) -> Moves {
        Moves { first: entry.best, shortlist: entry.shortlist, taken: 0, last_gap: 0.0, rest: None }
    }

    /// `is_affordable` takes a move's gap. `beyond` lists the moves that the shortlist left out.
    pub fn next(
        &mut self,
        is_affordable: impl Fn(f32) -> bool,
        mut beyond: impl FnMut(&Shortlist) -> Vec<Likely>,
    ) -> Next {
        loop {
            let next = match self.taken {
                0 if self.shortlist.is_empty() => None,
                0 => Some(Likely { spot: self.first, gap: 0.0 }),
                1..=Shortlist::CAPACITY => self.shortlist.get(self.taken - 1),
                _ if !is_affordable(self.last_gap) => return Next::NoneAffordable,
                _ => self.rest.get_or_insert_with(|| beyond(&self.shortlist)).pop(),
            };
            let Some(likely) = next else { return Next::NoneLeft };
            self.taken += 1;
            self.last_gap = likely.gap;
            if self.taken == 1 || likely.spot != self.first {
                return if is_affordable(likely.gap) { Next::Move(likely) } else { Next::NoneAffordable };
            }
        }
    }
}
