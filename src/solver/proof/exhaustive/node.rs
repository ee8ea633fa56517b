//! The open part of the proof tree, and the arithmetic of proof numbers.

use super::bits::Bits;
use crate::solver::proof::goal::{Goal, Role};

const INFINITE: u32 = u32::MAX / 2;

/// A search stays with a move until it looks this many times as hard as the next best. In a draw every
/// attack must be answered anyway, so the attacker changes moves reluctantly. Both figures were tuned by the
/// total time for the openings in `benches/solver`.
const ATTACKER_PATIENCE: f64 = 7.0;
const DEFENDER_PATIENCE: f64 = 1.25;

/// Freeing more nodes than this takes milliseconds.
const SLOW_TO_FREE: u32 = 100_000;

/// Estimates of the work needed to prove a node, and to disprove it.
#[derive(Clone, Copy, Debug)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
}

impl ProofNumbers {
    pub const INFINITE: ProofNumbers = ProofNumbers { proof: INFINITE, disproof: INFINITE };

    pub fn are_under(self, thresholds: ProofNumbers) -> bool {
        self.proof < thresholds.proof && self.disproof < thresholds.disproof
    }
}

/// What is known of a node once it is decided.
#[derive(Clone, Copy, Debug)]
pub struct Settled<const S: usize> {
    pub is_proven: bool,
    /// The move that proves it. `None` if any does, or none.
    pub best: Option<u16>,
    /// Where the defender holds: they still would if the attacker had every square outside this zone.
    pub zone: Bits<S>,
}

impl<const S: usize> Settled<S> {
    pub fn proven(best: Option<usize>) -> Self {
        Settled { is_proven: true, best: best.map(|square| square as u16), zone: Bits::FULL }
    }

    pub const DISPROVEN: Self = Settled { is_proven: false, best: None, zone: Bits::FULL };
}

pub struct Node<const S: usize> {
    /// The move that leads here.
    pub square: u16,
    /// How many threads are at work on this node or below it.
    pub jobs: u16,
    pub numbers: ProofNumbers,
    /// The nodes visited here and below so far.
    pub work: u32,
    /// The room for nodes that is held in memory below this one.
    pub size: u32,
    /// The union of the zones of the attacking moves that have failed.
    pub zone: Bits<S>,
    /// The undecided moves, with the one being followed first. Empty until the node is expanded.
    pub children: Vec<Node<S>>,
}

impl<const S: usize> Node<S> {
    pub fn new(square: usize, numbers: ProofNumbers) -> Self {
        Node {
            square: square as u16,
            jobs: 0,
            numbers,
            work: 0,
            size: 0,
            zone: Bits::EMPTY,
            children: Vec::new(),
        }
    }

    /// One good move proves a node, but to disprove it every move must fail.
    pub fn update(&mut self) {
        let (mut proof, mut disproof, mut size) = (INFINITE, 0, self.children.capacity() as u32);
        for child in &self.children {
            proof = proof.min(child.numbers.disproof);
            disproof += u64::from(child.numbers.proof);
            size += child.size;
        }
        self.numbers = ProofNumbers { proof, disproof: disproof.min(u64::from(INFINITE - 1)) as u32 };
        self.size = size;
    }

    /// How far a child's numbers may rise before this node passes `thresholds`, or should try another move.
    pub fn thresholds_for(&self, child: usize, thresholds: ProofNumbers, goal: Goal) -> ProofNumbers {
        let (before, rest) = self.children.split_at(child);
        let rival =
            before.iter().chain(&rest[1..]).map(|other| other.numbers.disproof).min().unwrap_or(INFINITE);
        let patience = match goal.mover {
            Role::Attacker => ATTACKER_PATIENCE,
            Role::Defender => DEFENDER_PATIENCE,
        };
        let time_to_change = (f64::from(rival) * patience) as u32;
        ProofNumbers {
            proof: (thresholds.disproof + rest[0].numbers.proof)
                .saturating_sub(self.numbers.disproof)
                .min(INFINITE),
            disproof: thresholds.proof.min(time_to_change.saturating_add(1)),
        }
    }

    /// Puts the move to follow first, and returns its thresholds. This node's numbers must be under `thresholds`.
    pub fn select(&mut self, thresholds: ProofNumbers, goal: Goal) -> ProofNumbers {
        debug_assert!(self.numbers.are_under(thresholds));
        let current = self.thresholds_for(0, thresholds, goal);
        if self.children[0].numbers.are_under(current) {
            return current;
        }
        let cheapest = self.children.iter().position(|child| child.numbers.disproof == self.numbers.proof);
        self.children.swap(0, cheapest.unwrap_or(0));
        self.thresholds_for(0, thresholds, goal)
    }

    /// Takes in a child's result, and returns this node's own if that decides it.
    pub fn absorb(&mut self, child: usize, result: Settled<S>, goal: Goal) -> Option<Settled<S>> {
        self.children[child].collapse();
        let square = self.children.swap_remove(child).square;
        if !result.is_proven {
            let zone = result.zone | Bits::single(square.into());
            return Some(Settled { is_proven: true, best: Some(square), zone });
        }
        if goal.mover == Role::Attacker {
            // The defence that has just held also holds against every move outside its zone.
            self.zone |= result.zone;
            self.children.retain(|other| result.zone.contains(other.square.into()));
        }
        let zone = if goal.mover == Role::Attacker { self.zone } else { Bits::FULL };
        self.children.is_empty().then_some(Settled { zone, ..Settled::DISPROVEN })
    }

    /// Forgets the tree below. Freeing a large one would miss a deadline, so another thread does that.
    pub fn collapse(&mut self) {
        let children = std::mem::take(&mut self.children);
        if std::mem::take(&mut self.size) > SLOW_TO_FREE {
            // If no thread can be had, the closure is dropped here, which frees the tree all the same.
            let _ = std::thread::Builder::new().spawn(move || drop(children));
        }
    }
}
