//! The positions that the threat search has seen, and their moves.

use std::ops::Range;

use super::costs::{Cost, FAILED};
use crate::engine::Mark;
use crate::solver::grid::{Grid, SquareIndex};

/// The end of a chain of nodes.
const NO_NODE: u32 = 0;
/// The memory for each slot of the index, which is about what a few nodes take with their edges.
const BYTES_PER_SLOT: usize = 256;
const MOST_SLOTS: usize = 1 << 22;
/// Allocators map a block this large by itself, so its pages cost nothing until they are used, and go
/// straight back to the system when it is freed.
const LEAST_RESERVED: usize = 33 << 20;
/// What is kept when the table is full, as a part of its memory.
const KEPT_PART: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// `None` is the defender's pass.
    pub square: Option<SquareIndex>,
    /// The cost of the position after the move, as last seen, or a guess until it has been visited.
    pub cost: Cost,
    /// For an attack, what its cost is multiplied by for being unlikely.
    pub penalty: f32,
}

impl Edge {
    pub fn new(square: Option<SquareIndex>, cost: Cost) -> Edge {
        Edge { square, cost, penalty: 1.0 }
    }

    pub fn is_pass(&self) -> bool {
        self.square.is_none()
    }
}

/// One table serves both attackers.
pub fn key(grid: &Grid, attacker: Mark) -> u64 {
    match attacker {
        Mark::X => grid.hash(),
        Mark::O => !grid.hash(),
    }
}

#[derive(Clone, Debug)]
pub struct ThreatNode {
    hash: u64,
    /// The next node in the same slot of the index.
    next: u32,
    pub cost: Cost,
    /// The positions visited here and below so far.
    pub work: u32,
    /// False once it is known that an extra mark anywhere might spoil this node's proof.
    pub has_zone: bool,
    /// What `work` was when the alpha-beta search last looked here. `None` once it has seen a win.
    pub work_at_last_search: Option<u32>,
    edges: Range<u32>,
}

impl ThreatNode {
    fn new(hash: u64, next: u32, cost: Cost) -> ThreatNode {
        ThreatNode { hash, next, cost, work: 0, has_zone: true, work_at_last_search: Some(0), edges: 0..0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct NodeId(u32);

/// Nodes and edges are only ever appended, to vectors that never move, so the search does not pause for
/// them to grow, and dropping the table returns its memory at once.
pub struct ThreatTable {
    bytes: usize,
    slots: Vec<u32>,
    nodes: Vec<ThreatNode>,
    edges: Vec<Edge>,
}

impl ThreatTable {
    /// It uses memory only as it fills, and no more than `bytes` even while it is thinned.
    pub fn new(bytes: usize) -> ThreatTable {
        let reserved = bytes.max(LEAST_RESERVED);
        let (mut nodes, mut edges) = (Vec::new(), Vec::new());
        // If the room cannot be had at once, the vectors grow as they are used.
        let _ = nodes.try_reserve_exact(reserved / size_of::<ThreatNode>());
        let _ = edges.try_reserve_exact(reserved / size_of::<Edge>());
        nodes.push(ThreatNode::new(0, NO_NODE, FAILED));
        let slots = vec![NO_NODE; 1 << (bytes / BYTES_PER_SLOT).clamp(1, MOST_SLOTS).ilog2()];
        ThreatTable { bytes, slots, nodes, edges }
    }

    pub fn find(&self, hash: u64) -> Option<NodeId> {
        let mut id = self.slots[self.slot(hash)];
        while id != NO_NODE && self.nodes[id as usize].hash != hash {
            id = self.nodes[id as usize].next;
        }
        (id != NO_NODE).then_some(NodeId(id))
    }

    pub fn insert(&mut self, hash: u64, cost: Cost) -> NodeId {
        debug_assert!(self.find(hash).is_none());
        let (slot, id) = (self.slot(hash), self.nodes.len() as u32);
        self.nodes.push(ThreatNode::new(hash, self.slots[slot], cost));
        self.slots[slot] = id;
        NodeId(id)
    }

    pub fn node(&self, id: NodeId) -> &ThreatNode {
        &self.nodes[id.0 as usize]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut ThreatNode {
        &mut self.nodes[id.0 as usize]
    }

    pub fn edges(&self, id: NodeId) -> &[Edge] {
        let Range { start, end } = self.node(id).edges;
        &self.edges[start as usize..end as usize]
    }

    pub fn edges_mut(&mut self, id: NodeId) -> &mut [Edge] {
        let Range { start, end } = self.node(id).edges;
        &mut self.edges[start as usize..end as usize]
    }

    pub fn set_edges(&mut self, id: NodeId, edges: impl IntoIterator<Item = Edge>) {
        let start = self.edges.len() as u32;
        self.edges.extend(edges);
        self.node_mut(id).edges = start..self.edges.len() as u32;
    }

    pub fn is_full(&self) -> bool {
        let used =
            size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..]) + 2 * size_of_val(&self.slots[..]);
        used > self.bytes - self.bytes / KEPT_PART
    }

    /// Keeps the nodes that took most work. It makes every [`NodeId`] stale.
    pub fn thin(&mut self) {
        let grade = |node: &ThreatNode| node.work.checked_ilog2().map_or(0, |log| log as usize + 1);
        let mut bytes_by_grade = [0; u32::BITS as usize + 1];
        for node in &self.nodes {
            bytes_by_grade[grade(node)] += size_of::<ThreatNode>() + node.edges.len() * size_of::<Edge>();
        }
        let fits = |least: &usize| bytes_by_grade[*least..].iter().sum::<usize>() <= self.bytes / KEPT_PART;
        let least_grade = (1..bytes_by_grade.len()).find(fits).unwrap_or(usize::MAX);

        let old = std::mem::replace(self, ThreatTable::new(self.bytes));
        for (id, node) in (0..).zip(&old.nodes).filter(|(_, node)| grade(node) >= least_grade) {
            let copy = self.insert(node.hash, node.cost);
            *self.node_mut(copy) = ThreatNode { next: self.node(copy).next, ..node.clone() };
            self.set_edges(copy, old.edges(NodeId(id)).iter().copied());
        }
    }

    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }
}
