//! Edmonds's blossom algorithm, kept up to date as pairs are taken away.
//!
//! Pairing from the top of the table can leave the bottom with only repeats. A maximum matching says
//! whether it would, with no backtracking.

use std::collections::VecDeque;

/// A maximum matching of the vertices that are left, of at most 64.
#[derive(Clone)]
pub struct Matching<'a> {
    /// For each vertex, a bit for each that it may be paired with.
    edges: &'a [u64],
    left: u64,
    mate: [Option<u8>; 64],
}

impl<'a> Matching<'a> {
    pub fn new(edges: &'a [u64]) -> Matching<'a> {
        let left = (0..edges.len()).fold(0, |all, vertex| all | 1 << vertex);
        let mut matching = Matching { edges, left, mate: [None; 64] };
        for vertex in 0..edges.len() {
            if matching.mate(vertex).is_none() {
                matching.augment(vertex);
            }
        }
        matching
    }

    pub fn is_left(&self, vertex: usize) -> bool {
        self.left >> vertex & 1 == 1
    }

    /// Takes two vertices away as a pair, if some maximum matching pairs them.
    pub fn take(&mut self, a: usize, b: usize) -> bool {
        if (self.edges[a] & self.left) >> b & 1 == 0 {
            return false;
        }
        let mut rest = Matching { left: self.left & !(1 << a | 1 << b), ..self.clone() };
        let (mate_of_a, mate_of_b) = (self.mate(a), self.mate(b));
        for abandoned in [mate_of_a, mate_of_b].into_iter().flatten() {
            rest.mate[abandoned] = None;
        }
        let is_as_large = match (mate_of_a, mate_of_b) {
            // Two pairs are broken to make one, so one must be won back.
            (Some(first), Some(second)) if first != b => rest.augment(first) || rest.augment(second),
            _ => true,
        };
        if is_as_large {
            *self = rest;
        }
        is_as_large
    }

    fn mate(&self, vertex: usize) -> Option<usize> {
        self.mate[vertex].map(usize::from)
    }

    /// Looks for an alternating path from an unmatched vertex to another, and switches the pairs along it.
    fn augment(&mut self, root: usize) -> bool {
        let mut tree = Tree::new(root);
        while let Some(from) = tree.queue.pop_front() {
            for to in members(self.edges[from] & self.left) {
                if tree.base[from] == tree.base[to] || self.mate(from) == Some(to) {
                    continue;
                }
                if tree.is_outer(to) {
                    tree.contract(self, from, to);
                } else if tree.parent[to].is_none() {
                    tree.parent[to] = Some(from);
                    match self.mate(to) {
                        Some(mate) => tree.add_outer(mate),
                        None => {
                            self.switch_path(&tree, to);
                            return true;
                        }
                    }
                }
            }
        }
        false
    }

    fn switch_path(&mut self, tree: &Tree, end: usize) {
        let mut next = Some(end);
        while let Some(vertex) = next
            && let Some(parent) = tree.parent[vertex]
        {
            next = self.mate(parent);
            self.mate[vertex] = Some(parent as u8);
            self.mate[parent] = Some(vertex as u8);
        }
    }
}

/// The alternating tree of one search. Outer vertices are an even number of steps from the root.
struct Tree {
    parent: [Option<usize>; 64],
    /// The base of the blossom that each vertex has been contracted into.
    base: [usize; 64],
    outer: u64,
    queue: VecDeque<usize>,
}

impl Tree {
    fn new(root: usize) -> Tree {
        let base = std::array::from_fn(|vertex| vertex);
        Tree { parent: [None; 64], base, outer: 1 << root, queue: [root].into() }
    }

    fn is_outer(&self, vertex: usize) -> bool {
        self.outer >> vertex & 1 == 1
    }

    fn add_outer(&mut self, vertex: usize) {
        if !self.is_outer(vertex) {
            self.outer |= 1 << vertex;
            self.queue.push_back(vertex);
        }
    }

    /// An edge between two outer vertices closes an odd cycle, which from then on acts as one vertex.
    fn contract(&mut self, matching: &Matching, a: usize, b: usize) {
        let bases_above = |vertex: usize| {
            let step = |&base: &usize| Some(self.base[self.parent[matching.mate(base)?]?]);
            std::iter::successors(Some(self.base[vertex]), step)
        };
        let above_a = bases_above(a).fold(0u64, |all, base| all | 1 << base);
        let Some(top) = bases_above(b).find(|base| above_a >> base & 1 == 1) else { return };

        let mut blossom = 0u64;
        for (mut vertex, mut across) in [(a, b), (b, a)] {
            while self.base[vertex] != top
                && let Some(mate) = matching.mate(vertex)
            {
                blossom |= 1 << self.base[vertex] | 1 << self.base[mate];
                self.parent[vertex] = Some(across);
                (vertex, across) = (self.parent[mate].unwrap_or(top), mate);
            }
        }
        for vertex in members(matching.left) {
            if blossom >> self.base[vertex] & 1 == 1 {
                self.base[vertex] = top;
                self.add_outer(vertex);
            }
        }
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
