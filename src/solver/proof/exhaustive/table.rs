//! Settled positions, shared by all threads. It starts empty and grows as it is used.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bits::Bits;
use super::node::Settled;
use super::state::State;
use crate::solver::proof::goal::{Goal, Limit};

/// Many small maps, so that threads seldom meet and growing one is a short pause.
const SHARDS: usize = 64;

/// A 128-bit hash of a question. Only the live lines and their free squares go into it, so positions
/// that differ in marks that no longer matter are one entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key([u64; 2]);

impl Key {
    pub fn new<const S: usize, const L: usize>(
        state: &State<S, L>,
        live_squares: Bits<S>,
        goal: Goal,
    ) -> Key {
        let limit = match goal.limit {
            Limit::Unlimited => 0,
            Limit::Moves(moves) => 1 + u64::from(moves),
        };
        let question = 2 * limit + goal.mover as u64;
        let hash = |odd: u64| {
            let mix = |hash: u64, word: u64| {
                let product = u128::from(hash ^ word) * u128::from(odd);
                product as u64 ^ (product >> 64) as u64
            };
            let sets = [&live_squares.0[..], &state.mover.live.0, &state.opponent.live.0];
            sets.into_iter().flatten().copied().fold(mix(odd, question), mix)
        };
        Key([hash(0x9e37_79b9_7f4a_7c15), hash(0xbf58_476d_1ce4_e5b9)])
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0[0]);
    }
}

/// A key is a hash already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }
}

/// Each result, with the binary length of the work that it took.
type Shard<const S: usize> = HashMap<Key, (Settled<S>, u8), BuildHasherDefault<Unchanged>>;

pub struct Table<const S: usize> {
    shards: [Mutex<Shard<S>>; SHARDS],
    shard_capacity: usize,
}

impl<const S: usize> Table<S> {
    pub fn new(bytes: usize) -> Self {
        // A map has a power of two of slots, and grows when seven in eight are full.
        let slots = 1 << (bytes / SHARDS / size_of::<(Key, (Settled<S>, u8))>()).max(16).ilog2();
        Table { shards: std::array::from_fn(|_| Mutex::default()), shard_capacity: slots / 8 * 7 }
    }

    pub fn get(&self, key: Key) -> Option<Settled<S>> {
        self.shard(key).get(&key).map(|&(settled, _)| settled)
    }

    pub fn insert(&self, key: Key, settled: Settled<S>, work: u32) {
        let mut shard = self.shard(key);
        if shard.len() >= self.shard_capacity {
            // Keep the half that would cost most to find again. Refilling leaves no dead slots behind.
            let mut entries: Vec<_> = shard.drain().collect();
            let half = entries.len() / 2;
            entries.select_nth_unstable_by_key(half, |&(_, (_, cost))| cost);
            shard.extend(entries.drain(half..));
        }
        shard.insert(key, (settled, work.max(1).ilog2() as u8));
    }

    fn shard(&self, key: Key) -> MutexGuard<'_, Shard<S>> {
        self.shards[key.0[1] as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
