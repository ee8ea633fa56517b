//! The open part of the proof tree, and the arithmetic of proof numbers.

use super::Goal;
use super::bits::Bits;

const INFINITE: u32 = u32::MAX / 2;

/// Estimates of the work needed to show that a node's mover succeeds, and that they fail.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub success: u32,
    pub failure: u32,
}

impl Costs {
    pub const NO_LIMIT: Costs = Costs { success: INFINITE, failure: INFINITE };

    pub fn are_under(self, limits: Costs) -> bool {
        self.success < limits.success && self.failure < limits.failure
    }
}

/// What is known of a node once it is decided.
#[derive(Clone, Copy, Debug)]
pub struct Settled<const S: usize> {
    pub succeeds: bool,
    /// The move that succeeds. `None` if any does, or none.
    pub best: Option<u16>,
    /// Where the defender holds: they still would if the attacker had every square outside this zone.
    pub zone: Bits<S>,
}

impl<const S: usize> Settled<S> {
    pub fn success(best: Option<usize>) -> Self {
        Settled { succeeds: true, best: best.map(|square| square as u16), zone: Bits::FULL }
    }

    pub const FAILURE: Self = Settled { succeeds: false, best: None, zone: Bits::FULL };
}

pub struct Node<const S: usize> {
    /// The move that leads here.
    pub square: u16,
    /// How many threads are at work on this node or below it.
    pub jobs: u16,
    pub costs: Costs,
    /// The nodes visited here and below so far.
    pub work: u32,
    /// The nodes held in memory below this one.
    pub size: u32,
    /// The union of the zones of the attacking moves that have failed.
    pub zone: Bits<S>,
    /// The undecided moves, with the one being followed first. Empty until the node is expanded.
    pub children: Vec<Node<S>>,
}

impl<const S: usize> Node<S> {
    pub fn new(square: usize, costs: Costs) -> Self {
        Node {
            square: square as u16,
            jobs: 0,
            costs,
            work: 0,
            size: 0,
            zone: Bits::EMPTY,
            children: Vec::new(),
        }
    }

    /// One good move makes a success, but a failure needs every move to fail.
    pub fn update(&mut self) {
        let (mut success, mut failure, mut size) = (INFINITE, 0, 0);
        for child in &self.children {
            success = success.min(child.costs.failure);
            failure += u64::from(child.costs.success);
            size += 1 + child.size;
        }
        self.costs = Costs { success, failure: failure.min(u64::from(INFINITE - 1)) as u32 };
        self.size = size;
    }

    /// How far a child's costs may rise before this node passes `limits`, or should try another move.
    pub fn limits_for(&self, child: usize, limits: Costs, goal: Goal) -> Costs {
        let (before, rest) = self.children.split_at(child);
        let rival =
            before.iter().chain(&rest[1..]).map(|other| other.costs.failure).min().unwrap_or(INFINITE);
        // In a draw every attack must be answered anyway, so the attacker changes moves reluctantly.
        let patience = if goal.attacker_to_move { rival.saturating_mul(7) } else { rival + rival / 4 };
        Costs {
            success: (limits.failure + rest[0].costs.success)
                .saturating_sub(self.costs.failure)
                .min(INFINITE),
            failure: limits.success.min(patience.saturating_add(1)),
        }
    }

    /// Puts the move to follow first, and returns its limits. This node's costs must be under `limits`.
    pub fn select(&mut self, limits: Costs, goal: Goal) -> Costs {
        let current = self.limits_for(0, limits, goal);
        if self.children[0].costs.are_under(current) {
            return current;
        }
        let cheapest = self.children.iter().position(|child| child.costs.failure == self.costs.success);
        self.children.swap(0, cheapest.unwrap_or(0));
        self.limits_for(0, limits, goal)
    }

    /// Takes in a child's result, and returns this node's own if that decides it.
    pub fn absorb(&mut self, child: usize, result: Settled<S>, goal: Goal) -> Option<Settled<S>> {
        self.children[child].collapse();
        let square = self.children.swap_remove(child).square;
        if !result.succeeds {
            let zone = result.zone | Bits::single(square.into());
            return Some(Settled { succeeds: true, best: Some(square), zone });
        }
        if goal.attacker_to_move {
            // The defence that has just held also holds against every move outside its zone.
            self.zone |= result.zone;
            self.children.retain(|other| result.zone.contains(other.square.into()));
        }
        let zone = if goal.attacker_to_move { self.zone } else { Bits::FULL };
        self.children.is_empty().then_some(Settled { zone, ..Settled::FAILURE })
    }

    /// Forgets the tree below. Freeing a large one would miss a deadline, so another thread does that.
    pub fn collapse(&mut self) {
        let children = std::mem::take(&mut self.children);
        if std::mem::take(&mut self.size) > 100_000 {
            // If no thread can be had, the closure is dropped here, which frees the tree all the same.
            let _ = std::thread::Builder::new().spawn(move || drop(children));
        }
    }
}
