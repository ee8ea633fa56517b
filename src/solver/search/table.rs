//! The transposition table. It keeps what the network sent too, so a second visit does not run it.

use super::ordering::Shortlist;
use super::score::{self, Bounds};
use crate::solver::Budget;
use crate::solver::grid::SquareIndex;

/// What the score of an entry says about the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bound {
    /// It says nothing, and there is only the network's evaluation.
    #[default]
    Unsearched,
    /// It says nothing, but a search for a win by fours has failed.
    Quiet,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct TableEntry {
    check: u32,
    age: u8,
    pub bound: Bound,
    /// The depth that was searched, in sixteenths.
    depth: i16,
    /// The network's evaluation.
    static_eval: i16,
    /// A win's distance counts from this position.
    score: i16,
    /// The last move to have raised alpha, or else the likeliest. Set along with the shortlist.
    pub best: SquareIndex,
    pub shortlist: Shortlist,
}

impl TableEntry {
    pub fn new(static_eval: i32) -> TableEntry {
        TableEntry { static_eval: static_eval as i16, ..TableEntry::default() }
    }

    /// As seen from a root that is `ply` moves earlier.
    pub fn score(&self, ply: i32) -> i32 {
        score::delayed(self.score.into(), ply)
    }

    pub fn set_score(&mut self, score: i32, ply: i32) {
        self.score = score::delayed(score, -ply) as i16;
    }

    /// The network's evaluation, or a bound from an earlier search where that contradicts it.
    pub fn corrected_eval(&self, ply: i32) -> i32 {
        let (static_eval, score) = (self.static_eval.into(), self.score(ply));
        let is_sharper = if score > static_eval { self.is_lower_bound() } else { self.is_upper_bound() };
        if is_sharper { score } else { static_eval }
    }

    pub fn depth(&self) -> f32 {
        f32::from(self.depth) / 16.0
    }

    /// Takes the result of a search.
    pub fn record(&mut self, score: i32, ply: i32, depth: f32, bounds: Bounds) {
        self.set_score(score, ply);
        // Rounded up, so that the same search again finds the entry deep enough.
        self.depth = (depth * 16.0) as i16 + 1;
        self.bound = match score {
            _ if score >= bounds.beta => Bound::Lower,
            _ if score <= bounds.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
    }

    /// The best move, if a search has had anything to say for it.
    pub fn hash_move(&self) -> Option<SquareIndex> {
        let likeliest = self.shortlist.iter().next()?;
        (self.is_lower_bound() || self.best != likeliest.square).then_some(self.best)
    }

    pub fn is_lower_bound(&self) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact)
    }

    pub fn is_upper_bound(&self) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact)
    }
}

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([TableEntry; 2]);

pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    age: u8,
}

impl TranspositionTable {
    const FEWEST_BUCKETS: usize = 256;
    /// The computer's table, the coach's and a proof must fit in the memory of one game together.
    const MOST_BYTES: usize = 24 << 20;
    /// About what a search fills. A larger table than that only costs time, in page faults and cache misses.
    const BUCKETS_PER_SECOND: f64 = 500_000.0;
    const BUCKETS_BETWEEN_CHECKS: usize = 1 << 14;
    /// The depth that an entry is worth less for each search since it was stored.
    const AGEING: f32 = 4.0;

    pub fn new() -> TranspositionTable {
        TranspositionTable { buckets: vec![Bucket::default(); TranspositionTable::FEWEST_BUCKETS], age: 0 }
    }

    /// Ages the entries, and grows the table if this budget needs a much larger one.
    pub fn prepare(&mut self, budget: &Budget) {
        self.age = self.age.wrapping_add(1);
        let for_time = (budget.time_left().as_secs_f64() * TranspositionTable::BUCKETS_PER_SECOND) as u64;
        let most = TranspositionTable::MOST_BYTES.min(budget.memory() / 4) / size_of::<Bucket>();
        let wanted = for_time.min(budget.nodes_left()).min(most as u64) as usize;
        let copies = wanted / self.buckets.len();
        let mut grown = Vec::new();
        if copies < 2 || grown.try_reserve_exact(copies * self.buckets.len()).is_err() {
            return;
        }
        // A hash's bucket is at the same fraction of any table, so copies of each bucket keep every entry.
        for &bucket in &self.buckets {
            grown.resize(grown.len() + copies, bucket);
            // Filling it all may take longer than a search may take to stop.
            if grown.len() % Self::BUCKETS_BETWEEN_CHECKS < copies && budget.is_spent() {
                return;
            }
        }
        self.buckets = grown;
    }

    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<&TableEntry> {
        self.buckets[self.place(hash)].0.iter().find(|entry| entry.check == check(hash))
    }

    /// Starts an entry on its way from memory, so that several can travel at once.
    pub fn prefetch(&self, hash: u64) {
        std::hint::black_box(self.buckets[self.place(hash)].0[0].check);
    }

    /// Replaces the same position's entry, or else the one that took less work or is staler.
    pub fn put(&mut self, hash: u64, entry: TableEntry) {
        let (place, age) = (self.place(hash), self.age);
        let worth = |old: &TableEntry| match old.check {
            same if same == check(hash) => f32::MIN,
            0 => f32::MIN / 2.0,
            _ => old.depth() - TranspositionTable::AGEING * f32::from(age.wrapping_sub(old.age)),
        };
        let entries = &mut self.buckets[place].0;
        let victim = usize::from(worth(&entries[1]) < worth(&entries[0]));
        entries[victim] = TableEntry { check: check(hash), age, ..entry };
    }

    fn place(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }
}

/// Never zero, which marks an unused entry.
fn check(hash: u64) -> u32 {
    hash as u32 | 1
}
