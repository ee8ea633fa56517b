//! Pairing: if disjoint pairs of free squares lie on all of the attacker's lines, the defender answers
//! each mark with its partner, and the attacker never completes a line. It says nothing more than that.
//!
//! Lines that overlap can share a pair, so they are gathered in bundles. Giving each bundle two squares
//! of its own is then a bipartite matching. Where the squares run short, a bundle is split in two, so
//! that its halves can reach the less crowded squares at their ends.

use super::bits::Bits;
use super::graph::Graph;

/// The most splits that one search tries, which bounds its time on the largest boards.
const SPLITS: u32 = 24;

/// From this k up, a bundle keeps a third of a line in common. Long lines could share a mere pair in great
/// numbers, but that leaves no room to move aside.
const LONG_LINE: u8 = 9;

/// The lines `start..end`, which one pair is to cover.
#[derive(Clone, Copy)]
struct Bundle<const S: usize> {
    start: usize,
    end: usize,
    /// The free squares that lie on all of them.
    shared: Bits<S>,
    /// The pair, or as much of it as has been found.
    held: Bits<S>,
}

/// Finds pairings. It is a struct only so that its buffers last from one search to the next.
pub struct Matcher<const S: usize> {
    /// The free squares of each line.
    lines: Vec<Bits<S>>,
    bundles: Vec<Bundle<S>>,
    before_split: Vec<Bundle<S>>,
    /// For each taken square, the bundle that holds it.
    holder: Vec<u16>,
    taken: Bits<S>,
    visited: Bits<S>,
    splits_left: u32,
}

impl<const S: usize> Matcher<S> {
    pub fn new() -> Self {
        Matcher {
            lines: Vec::new(),
            bundles: Vec::new(),
            before_split: Vec::new(),
            holder: vec![0; Bits::<S>::CAPACITY],
            taken: Bits::EMPTY,
            visited: Bits::EMPTY,
            splits_left: 0,
        }
    }

    /// The squares of a pairing that covers `lines`, if one is found.
    pub fn find<const L: usize>(
        &mut self,
        graph: &Graph<S, L>,
        lines: Bits<L>,
        free: Bits<S>,
    ) -> Option<Bits<S>> {
        self.lines.clear();
        self.bundles.clear();
        let mut usable = Bits::EMPTY;
        let has_room = |shared: Bits<S>| {
            if graph.k < LONG_LINE { shared.has_several() } else { shared.len() >= u32::from(graph.k / 3) }
        };
        for (start, line) in lines.into_iter().enumerate() {
            let shared = graph.line_squares[line] & free;
            usable |= shared;
            self.lines.push(shared);
            match self.bundles.last_mut() {
                Some(last) if has_room(last.shared & shared) => {
                    (last.shared, last.end) = (last.shared & shared, start + 1)
                }
                _ => self.bundles.push(Bundle { start, end: start + 1, shared, held: Bits::EMPTY }),
            }
        }
        let spare = (usable.len() as usize).checked_sub(2 * self.bundles.len())?;
        let most_bundles = self.bundles.len() + spare / 2;

        (self.taken, self.splits_left) = (Bits::EMPTY, SPLITS);
        for bundle in 0..self.bundles.len() {
            while !self.bundles[bundle].held.has_several() {
                if !self.augment(bundle) && (self.bundles.len() == most_bundles || !self.make_room(bundle)) {
                    return None;
                }
            }
        }
        Some(self.taken)
    }

    /// Gets a bundle one more square, moving other bundles aside if it must.
    fn augment(&mut self, bundle: usize) -> bool {
        self.visited = Bits::EMPTY;
        self.claim(bundle)
    }

    fn claim(&mut self, bundle: usize) -> bool {
        let options = self.bundles[bundle].shared - self.bundles[bundle].held;
        let untaken = (options - self.taken).first();
        let Some(square) = untaken.or_else(|| self.vacate_one_of(options)) else { return false };
        self.taken.insert(square);
        self.holder[square] = bundle as u16;
        self.bundles[bundle].held.insert(square);
        true
    }

    /// Frees one of these taken squares, by finding its holder another: an augmenting path.
    fn vacate_one_of(&mut self, squares: Bits<S>) -> Option<usize> {
        let unvisited = squares - self.visited;
        self.visited |= unvisited;
        let square = unvisited.into_iter().find(|&square| self.claim(self.holder[square].into()))?;
        let holder = &mut self.bundles[usize::from(self.holder[square])];
        holder.held = holder.held.without(square);
        Some(square)
    }

    /// After `augment` has failed, splits one of the bundles that were in its way.
    fn make_room(&mut self, needy: usize) -> bool {
        let crowded = self.visited | self.bundles[needy].held;
        for bundle in 0..self.bundles.len() {
            let Bundle { start, end, held, .. } = self.bundles[bundle];
            if bundle != needy && !held.meets(crowded) {
                continue;
            }
            for cut in start + 1..end {
                let halves = [self.bundle(start, cut), self.bundle(cut, end)];
                // The halves take four squares, and must take fewer crowded ones than the whole did.
                let helps = ((halves[0].shared | halves[1].shared) - crowded).len() >= 3;
                if helps && self.splits_left > 0 && self.try_split(bundle, halves, needy) {
                    return true;
                }
            }
        }
        false
    }

    fn bundle(&self, start: usize, end: usize) -> Bundle<S> {
        let shared = self.lines[start..end].iter().fold(Bits::FULL, |shared, &line| shared & line);
        Bundle { start, end, shared, held: Bits::EMPTY }
    }

    fn try_split(&mut self, bundle: usize, [first, second]: [Bundle<S>; 2], needy: usize) -> bool {
        self.splits_left -= 1;
        self.before_split.clone_from(&self.bundles);
        let (taken, added) = (self.taken, self.bundles.len());
        self.taken = taken - self.bundles[bundle].held;
        self.bundles[bundle] = first;
        self.bundles.push(second);
        let paired = [bundle, bundle, added, added].into_iter().all(|half| self.augment(half));
        if paired && (bundle == needy || self.augment(needy)) {
            return true;
        }
        std::mem::swap(&mut self.bundles, &mut self.before_split);
        self.taken = taken;
        for (holder, bundle) in (0..).zip(&self.bundles) {
            bundle.held.into_iter().for_each(|square| self.holder[square] = holder);
        }
        false
    }
}
