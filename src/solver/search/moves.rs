//! A node's moves in order: the best from last time, then the shortlist, and only if need be the rest.

use super::shortlist::{Likely, Shortlist};
use crate::solver::grid::Spot;

pub(super) struct Moves {
    /// The shortlist, and the best move from last time even if it is not on that.
    listed: [Likely; Shortlist::CAPACITY + 1],
    len: usize,
    taken: usize,
    /// No move beyond the shortlist has a smaller gap. `None` if there are no such moves.
    least_gap_beyond: Option<f32>,
    /// Likeliest last.
    rest: Option<Vec<Likely>>,
}

pub(super) enum Next {
    Move(Likely),
    NoneAffordable,
    NoneLeft,
}

impl Moves {
    /// `bonus` is what a move's logit gains.
    pub fn new(shortlist: &Shortlist, best: Option<Spot>, bonus: impl Fn(Spot) -> f32) -> Moves {
        let mut listed = [Likely { spot: best.unwrap_or_default(), gap: 0.0 }; Shortlist::CAPACITY + 1];
        let first = usize::from(best.is_some());
        let mut len = first;
        for Likely { spot, gap } in shortlist.iter().filter(|likely| Some(likely.spot) != best) {
            listed[len] = Likely { spot, gap: gap - bonus(spot) };
            len += 1;
        }
        listed[first..len].sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        let least = listed[0].gap.min(listed[first].gap);
        for likely in &mut listed[first..len] {
            likely.gap -= least;
        }
        let least_gap_beyond = shortlist.iter().nth(Shortlist::CAPACITY - 1).map(|last| last.gap);
        Moves { listed, len, taken: 0, least_gap_beyond, rest: None }
    }

    /// The first `count` moves, or as many of them as were listed at the start.
    pub fn first(&self, count: usize) -> impl ExactSizeIterator<Item = Spot> {
        self.listed[..count.min(self.len)].iter().map(|likely| likely.spot)
    }

    /// `is_affordable` takes a move's gap. `all` rates every move, likeliest last.
    pub fn next(&mut self, is_affordable: impl Fn(f32) -> bool, all: impl FnOnce() -> Vec<Likely>) -> Next {
        let next = match self.least_gap_beyond {
            _ if self.taken < self.len => Some(self.listed[self.taken]),
            None => None,
            Some(gap) if !is_affordable(gap) => return Next::NoneAffordable,
            Some(_) => self.next_beyond(all),
        };
        self.taken += 1;
        match next {
            Some(likely) if is_affordable(likely.gap) => Next::Move(likely),
            Some(_) => Next::NoneAffordable,
            None => Next::NoneLeft,
        }
    }

    fn next_beyond(&mut self, all: impl FnOnce() -> Vec<Likely>) -> Option<Likely> {
        let rest = self.rest.get_or_insert_with(all);
        let is_listed = |spot| self.listed[..self.len].iter().any(|listed| listed.spot == spot);
        std::iter::from_fn(|| rest.pop()).find(|likely| !is_listed(likely.spot))
    }
}
