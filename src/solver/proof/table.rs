//! A transposition table of proven results, shared by all threads. It starts empty and grows as it is used.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bits::Bits;

/// Many small maps, so that threads seldom meet and growing one is a short pause.
const SHARDS: usize = 64;
const MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9];

/// A 128-bit hash of a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HashKey([u64; 2]);

impl HashKey {
    pub fn of<const N: usize>(parts: [&[u64]; N]) -> HashKey {
        let mut hashes = MULTIPLIERS;
        for part in parts {
            for word in part {
                hashes = [0, 1].map(|half| folded_product(hashes[half] ^ word, MULTIPLIERS[half]));
            }
        }
        HashKey(hashes)
    }

    /// The order of the sets makes no difference.
    pub fn of_unordered<const S: usize>(sets: impl Iterator<Item = Bits<S>>) -> HashKey {
        let mut sums = [0u64; 2];
        for set in sets {
            // A product is nearly linear, so sums of products alone would often collide.
            let HashKey([one, other]) = HashKey::of([&set.0]);
            sums[0] = sums[0].wrapping_add(folded_product(one, other));
            sums[1] = sums[1].wrapping_add(folded_product(one.rotate_left(32), !other));
        }
        HashKey(sums)
    }
}

fn folded_product(one: u64, other: u64) -> u64 {
    let product = u128::from(one) * u128::from(other);
    product as u64 ^ (product >> 64) as u64
}

/// Each result, with the binary logarithm of the nodes that it took.
type Shard<T> = HashMap<HashKey, (T, u8), foldhash::fast::FixedState>;

pub struct ProofTable<T> {
    shards: [Mutex<Shard<T>>; SHARDS],
    shard_capacity: usize,
}

impl<T: Copy> ProofTable<T> {
    pub fn new(bytes: usize) -> Self {
        // A map has a power of two of slots, and grows when seven in eight are full.
        let slots = 1 << (bytes / SHARDS / size_of::<(HashKey, (T, u8))>()).max(16).ilog2();
        ProofTable { shards: std::array::from_fn(|_| Mutex::default()), shard_capacity: slots / 8 * 7 }
    }

    pub fn get(&self, key: HashKey) -> Option<T> {
        self.shard(key).get(&key).map(|&(result, _)| result)
    }

    pub fn insert(&self, key: HashKey, result: T, nodes: u64) {
        let mut shard = self.shard(key);
        if shard.len() >= self.shard_capacity {
            // Keep the half that would cost most to find again. Refilling leaves no dead slots behind.
            let mut entries: Vec<_> = shard.drain().collect();
            let half = entries.len() / 2;
            entries.select_nth_unstable_by_key(half, |&(_, (_, cost))| cost);
            shard.extend(entries.drain(half..));
        }
        shard.insert(key, (result, nodes.max(1).ilog2() as u8));
    }

    fn shard(&self, key: HashKey) -> MutexGuard<'_, Shard<T>> {
        self.shards[key.0[1] as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
