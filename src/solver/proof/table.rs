//! The transposition table of the proof-number searches. It holds their whole state, open nodes included, so a
//! search can stop at any time and carry on later. It starts empty, and threads can share it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Many small maps, so that threads seldom meet and growing one is a short pause.
const SHARDS: usize = 64;
/// A table of this size takes a millisecond or two to free.
const LARGE_BYTES: usize = 4 << 20;

/// A position that has been searched.
#[derive(Clone)]
pub struct Node<State, Edge> {
    pub state: State,
    pub edges: Vec<Edge>,
    /// The positions visited here and below so far.
    pub work: u32,
}

impl<State, Edge> Node<State, Edge> {
    pub fn add_work(&mut self, visits: u64) {
        self.work = self.work.saturating_add(visits.try_into().unwrap_or(u32::MAX));
    }

    /// A map that has just grown has two slots for each entry.
    fn bytes(&self) -> usize {
        2 * size_of::<(u128, Self)>() + self.edges.capacity() * size_of::<Edge>()
    }
}

struct Shard<State, Edge> {
    nodes: HashMap<u128, Node<State, Edge>, foldhash::fast::FixedState>,
    bytes: usize,
}

pub struct ProofTable<State: Send + 'static, Edge: Send + 'static> {
    shards: [Mutex<Shard<State, Edge>>; SHARDS],
    shard_bytes: usize,
}

impl<State: Clone + Send, Edge: Clone + Send> ProofTable<State, Edge> {
    pub fn new(bytes: usize) -> Self {
        let shard = |_| Mutex::new(Shard { nodes: HashMap::default(), bytes: 0 });
        ProofTable { shards: std::array::from_fn(shard), shard_bytes: bytes / SHARDS }
    }

    /// A search works on a copy of a node, and inserts that when it leaves.
    pub fn get(&self, key: u128) -> Option<Node<State, Edge>> {
        self.shard(key).nodes.get(&key).cloned()
    }

    pub fn insert(&self, key: u128, node: Node<State, Edge>) {
        let shard = &mut *self.shard(key);
        if shard.bytes > self.shard_bytes {
            // Keep the half that would cost most to find again. Refilling leaves no dead slots behind.
            let mut entries: Vec<_> = shard.nodes.drain().collect();
            let half = entries.len() / 2;
            entries.select_nth_unstable_by_key(half, |(_, node)| node.work);
            shard.nodes.extend(entries.drain(half..));
            shard.bytes = shard.nodes.values().map(Node::bytes).sum();
        }
        shard.bytes += node.bytes();
        shard.bytes -= shard.nodes.insert(key, node).map_or(0, |old| old.bytes());
    }

    fn shard(&self, key: u128) -> MutexGuard<'_, Shard<State, Edge>> {
        locked(&self.shards[key as usize % SHARDS])
    }
}

/// A large table is freed on a thread of its own, so that neither the answer nor the next search waits for that.
impl<State: Send, Edge: Send> Drop for ProofTable<State, Edge> {
    fn drop(&mut self) {
        if self.shards.iter().map(|shard| locked(shard).bytes).sum::<usize>() > LARGE_BYTES {
            let maps = self.shards.each_ref().map(|shard| std::mem::take(&mut locked(shard).nodes));
            // If there is no thread to be had, they are freed here.
            let _ = std::thread::Builder::new().spawn(move || drop(maps));
        }
    }
}

/// A thread that panics ends the whole search, so nothing will rely on what it left half done.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A move is followed until its cost has grown at least this much, whatever rounding does to a threshold.
pub const LEAST_GROWTH: f32 = 1.01;

/// The place of the least of some costs, that cost, and the next least.
pub fn two_cheapest(costs: impl Iterator<Item = f32>) -> (usize, f32, f32) {
    let (mut best, mut cheapest, mut rival) = (0, f32::INFINITY, f32::INFINITY);
    for (place, cost) in costs.enumerate() {
        if cost < cheapest {
            (best, cheapest, rival) = (place, cost, cheapest);
        } else if cost < rival {
            rival = cost;
        }
    }
    (best, cheapest, rival)
}
