//! Depth-first proof-number search over every move, so it can show that there is no win as well as find one.
//!
//! A node is *proven* when its mover gets what they want: a line for the attacker, or for the defender, to deny
//! one. The open part of the tree is kept in memory, and what is settled goes to the table. `position` holds a
//! position in bit sets, and `moves` says which moves need trying.

pub mod moves;
mod position;

pub use moves::resistance;
pub use position::{BitGraph, BitPosition, Goal, LineNeeds, LiveParts, Role};

use super::bits::Bits;
use super::maker_breaker::potential;
use super::pairing::PairingStrategy;
use super::table::ProofTable;
use super::{Answer, Limit};
use crate::engine::Square;
use crate::solver::Budget;

const INFINITE: u32 = u32::MAX / 2;

/// How a side's moves are judged. Only the order of the search depends on it. The figures were tuned together, for
/// the fewest nodes on won and drawn positions of up to 7x7.
struct MoveCosts {
    /// The disproof number of a move that has not been looked at, and what each better move adds to it.
    first: u32,
    per_rank: u32,
    /// What each better move adds to the factor by which this one's cost is multiplied for good.
    penalty_per_rank: f32,
    /// The 1 + ε trick: the search stays with a move until it costs this many times the next best.
    switch_ratio: f64,
}

const ATTACKS: MoveCosts = MoveCosts { first: 10, per_rank: 2, penalty_per_rank: 0.3, switch_ratio: 2.25 };
const DEFENCES: MoveCosts = MoveCosts { first: 3, per_rank: 30, penalty_per_rank: 0.07, switch_ratio: 1.06 };
/// A penalty is stored in units of one over this.
const PENALTY_UNITS: u64 = 16;
/// The proof number of a move that has not been looked at.
const FIRST_PROOF: u32 = 8;
/// That of an attack with no limit starts from this, and doubles with each point of a sum with these weights.
const ATTACK_PROOF: f32 = 7.0;
const PER_POTENTIAL: f32 = 3.0;
const PER_SPARE_SQUARE: f32 = -0.15;

/// The most splits for a pairing. One is looked for at every node of the attacker's, so it has to stay cheap.
const SPLITS: u32 = 6;
/// Memory is only reclaimed between descents from the root, so one may use no more than this part of it.
const DESCENTS_IN_MEMORY: usize = 8;
/// The line that is being followed cannot be evicted, so a tree may stay over its memory by this many nodes.
const LONGEST_LINE_NODES: usize = 10_000;
/// Freeing more nodes than this takes milliseconds.
const SLOW_TO_FREE: u32 = 100_000;

/// Estimates of the work needed to prove a node, and to disprove it.
#[derive(Clone, Copy, Debug, Default)]
struct ProofNumbers {
    proof: u32,
    disproof: u32,
}

impl ProofNumbers {
    const INFINITE: ProofNumbers = ProofNumbers { proof: INFINITE, disproof: INFINITE };

    fn are_under(self, thresholds: ProofNumbers) -> bool {
        self.proof < thresholds.proof && self.disproof < thresholds.disproof
    }
}

/// What is known of a node once it is decided.
#[derive(Clone, Copy, Debug)]
pub struct Settled {
    is_proven: bool,
    /// The move that proves it. `None` if any does, or none.
    best: Option<u16>,
}

impl Settled {
    const DISPROVEN: Settled = Settled { is_proven: false, best: None };

    fn won_by(square: usize) -> Settled {
        Settled { is_proven: true, best: Some(square as u16) }
    }

    /// The defender holds, whoever is to move.
    fn held(goal: Goal) -> Settled {
        Settled { is_proven: goal.mover == Role::Defender, best: None }
    }
}

#[derive(Default)]
struct ProofNode {
    /// The move that leads here.
    square: u16,
    /// What its disproof number is multiplied by, for coming late in the order of moves.
    penalty: u16,
    numbers: ProofNumbers,
    /// The nodes visited here and below so far.
    work: u32,
    /// The room for nodes that is held in memory below this one.
    size: u32,
    /// The undecided moves, with the one being followed first. Empty until the node is expanded.
    children: Vec<ProofNode>,
}

impl ProofNode {
    /// The work that the parent expects this move to need.
    fn cost(&self) -> u32 {
        let cost = u64::from(self.numbers.disproof) * u64::from(self.penalty) / PENALTY_UNITS;
        cost.min(u64::from(INFINITE - 1)) as u32
    }

    /// One good move proves a node, but to disprove it every move must fail.
    fn update(&mut self) {
        let (mut proof, mut disproof, mut size) = (INFINITE, 0, self.children.capacity() as u32);
        for child in &self.children {
            proof = proof.min(child.cost());
            disproof += u64::from(child.numbers.proof);
            size += child.size;
        }
        self.numbers = ProofNumbers { proof, disproof: disproof.min(u64::from(INFINITE - 1)) as u32 };
        self.size = size;
    }

    /// How far the first child's numbers may rise before this node passes `thresholds`, or should try another move.
    fn child_thresholds(&self, thresholds: ProofNumbers, goal: Goal) -> ProofNumbers {
        let (child, others) = (&self.children[0], &self.children[1..]);
        let rival = others.iter().map(ProofNode::cost).min().unwrap_or(INFINITE);
        let switch_ratio =
            if goal.mover == Role::Attacker { ATTACKS.switch_ratio } else { DEFENCES.switch_ratio };
        let disproof = match thresholds.proof.min((f64::from(rival) * switch_ratio + 1.0) as u32) {
            INFINITE => INFINITE,
            cost => (u64::from(cost) * PENALTY_UNITS).div_ceil(child.penalty.into()) as u32,
        };
        let proof = (thresholds.disproof + child.numbers.proof).saturating_sub(self.numbers.disproof);
        ProofNumbers { proof: proof.min(INFINITE), disproof }
    }

    /// Puts the move to follow first, and returns its thresholds. This node's numbers must be under `thresholds`.
    fn select(&mut self, thresholds: ProofNumbers, goal: Goal) -> ProofNumbers {
        let current = self.child_thresholds(thresholds, goal);
        if self.children[0].numbers.are_under(current) {
            return current;
        }
        let cheapest = self.children.iter().position(|child| child.cost() == self.numbers.proof);
        self.children.swap(0, cheapest.unwrap_or(0));
        self.child_thresholds(thresholds, goal)
    }

    /// Takes in the first child's result, and returns this node's own if that decides it.
    fn absorb(&mut self, result: Settled) -> Option<Settled> {
        self.children[0].collapse();
        let square = self.children.swap_remove(0).square;
        if !result.is_proven {
            return Some(Settled::won_by(square.into()));
        }
        self.children.is_empty().then_some(Settled::DISPROVEN)
    }

    /// Frees about `excess` nodes, from the moves that are not being followed. They keep their numbers, and
    /// what they have settled is in the table.
    fn evict(&mut self, mut excess: usize) {
        if excess == 0 || self.children.is_empty() {
            return;
        }
        for child in self.children[1..].iter_mut().rev() {
            if excess > 0 {
                excess = excess.saturating_sub(child.size as usize);
                child.collapse();
            }
        }
        self.children[0].evict(excess);
        self.update();
    }

    /// Forgets the tree below. Freeing a large one would miss a deadline, so another thread does that.
    fn collapse(&mut self) {
        let children = std::mem::take(&mut self.children);
        if std::mem::take(&mut self.size) > SLOW_TO_FREE {
            // If no thread can be had, the closure is dropped here, which frees the tree all the same.
            let _ = std::thread::Builder::new().spawn(move || drop(children));
        }
    }
}

/// The search for one goal, which can be stopped and carried on.
pub struct ExhaustiveSearch<'a, const S: usize, const L: usize> {
    graph: &'a BitGraph<S, L>,
    table: &'a ProofTable<Settled>,
    start: BitPosition<S, L>,
    goal: Goal,
    root: ProofNode,
    most_nodes: usize,
    /// The visits of the present descent from the root, and how many it may make.
    visits: u32,
    most_visits: u32,
}

impl<'a, const S: usize, const L: usize> ExhaustiveSearch<'a, S, L> {
    /// Visits between looks at the budget. Wider boards have slower nodes.
    const STRIDE: u32 = (64 / L as u32).next_power_of_two();

    /// `memory` is for the tree.
    pub fn new(
        graph: &'a BitGraph<S, L>,
        table: &'a ProofTable<Settled>,
        start: BitPosition<S, L>,
        goal: Goal,
        memory: usize,
    ) -> Self {
        let (root, most_nodes) = (ProofNode::default(), memory / size_of::<ProofNode>());
        ExhaustiveSearch { graph, table, start, goal, root, most_nodes, visits: 0, most_visits: 0 }
    }

    /// `None` if the budget runs out.
    pub fn run(&mut self, budget: &Budget) -> Option<Answer<Square>> {
        let Settled { is_proven, best, .. } = self.settle(budget)?;
        Some(Answer {
            attacker_wins: is_proven == (self.goal.mover == Role::Attacker),
            best: best.map(|number| self.graph.squares[usize::from(number)]),
        })
    }

    fn settle(&mut self, budget: &Budget) -> Option<Settled> {
        let mut root = std::mem::take(&mut self.root);
        let mut result = None;
        while result.is_none() && !budget.is_spent() {
            // A descent must be able to reach the end of the longest line, or it would never get anywhere.
            let squares = self.graph.squares.len() + 1;
            self.most_visits = (self.most_nodes / DESCENTS_IN_MEMORY / squares).max(2 * squares) as u32;
            self.visits = 0;
            result = self.visit(&mut root, self.start, self.goal, ProofNumbers::INFINITE, budget);
            budget.spend(self.visits % Self::STRIDE);
            root.evict((root.size as usize).saturating_sub(self.most_nodes));
            if root.size as usize > self.most_nodes + LONGEST_LINE_NODES {
                root.collapse();
            }
        }
        self.root = root;
        result
    }

    /// Searches until the node is decided, its numbers reach `thresholds`, or the descent must end.
    fn visit(
        &mut self,
        node: &mut ProofNode,
        position: BitPosition<S, L>,
        goal: Goal,
        thresholds: ProofNumbers,
        budget: &Budget,
    ) -> Option<Settled> {
        let first_visit = self.visits;
        self.count_visit(budget);
        let position = position.trimmed(goal);
        let is_new = node.children.is_empty();
        if is_new && let Some(result) = self.obvious(&position, goal) {
            return Some(result);
        }
        let live_squares = self.graph.squares_on(position.live_lines(), position.free);
        let key = position.key(live_squares, goal);
        if let Some(result) = self.table.get(key) {
            return Some(result);
        }

        let mut result = if is_new { self.expand(node, &position, live_squares, goal) } else { None };
        while result.is_none() {
            node.update();
            if !node.numbers.are_under(thresholds) || self.visits >= self.most_visits {
                break;
            }
            let child_thresholds = node.select(thresholds, goal);
            let child = &mut node.children[0];
            let next = self.graph.play(&position, child.square.into());
            let child_result = self.visit(child, next, goal.next(), child_thresholds, budget);
            result = child_result.and_then(|child_result| node.absorb(child_result));
        }
        node.work = node.work.saturating_add(self.visits - first_visit);
        if let Some(result) = result {
            self.table.insert(key, result, node.work.into());
        }
        result
    }

    /// The results that are quicker to see than to look up.
    fn obvious(&self, position: &BitPosition<S, L>, goal: Goal) -> Option<Settled> {
        if let Some(square) = self.graph.threats(&position.mover, position.free).first() {
            Some(Settled::won_by(square))
        } else if position.attacker_lines(goal).is_empty() {
            Some(Settled::held(goal))
        } else if self.graph.threats(&position.opponent, position.free).has_several() {
            Some(Settled::DISPROVEN)
        } else {
            moves::find_chain(self.graph, position, goal.mover_limit())
                .map(|chain| Settled::won_by(chain.first))
        }
    }

    /// Decides a node by a shortcut, or else gives it a child for each move that needs searching.
    fn expand(
        &self,
        node: &mut ProofNode,
        position: &BitPosition<S, L>,
        live_squares: Bits<S>,
        goal: Goal,
    ) -> Option<Settled> {
        let graph = self.graph;
        // A win in two moves is a fork, which `obvious` finds.
        let has_time_for_more = goal.limit.allows(3);
        let mut proof = FIRST_PROOF;
        if goal.mover == Role::Attacker {
            if !has_time_for_more {
                return Some(Settled::held(goal));
            }
            let lines = graph.attacker_lines(position, goal);
            let mut pairing = PairingStrategy::new(&lines, Bits::EMPTY);
            // Against a limit the defender has only to last, which the potential says little about.
            if goal.limit == Limit::Unlimited {
                let doublings = PER_POTENTIAL * potential(&lines) + PER_SPARE_SQUARE * pairing.spare() as f32;
                proof = (ATTACK_PROOF * libm::exp2f(doublings.min(10.0))).max(1.0) as u32;
            }
            if pairing.complete(SPLITS) {
                return Some(Settled::held(goal));
            }
        }
        let defences = moves::defences(graph, position, goal.opponent_limit());
        if defences.is_none() && !has_time_for_more {
            return Some(Settled::held(goal));
        }
        let candidates = defences.unwrap_or(Bits::FULL) & live_squares;
        let is_undominated =
            |&square: &usize| moves::dominator(graph, position.live_lines(), candidates, square).is_none();
        let distinct =
            moves::up_to_symmetry(graph, position, candidates.into_iter().filter(is_undominated).collect());
        let costs = if goal.mover == Role::Attacker { ATTACKS } else { DEFENCES };
        // The order says little about which answer to a threat will also attack best.
        let is_forced_attack = goal.mover == Role::Attacker && defences.is_some();
        let penalty_per_rank = if is_forced_attack { 0.0 } else { costs.penalty_per_rank };
        let child = |(rank, square): (usize, usize)| ProofNode {
            square: square as u16,
            penalty: (PENALTY_UNITS as f32 * (1.0 + penalty_per_rank * rank as f32)) as u16,
            numbers: ProofNumbers { proof, disproof: costs.first + costs.per_rank * rank as u32 },
            ..ProofNode::default()
        };
        node.children = moves::ranked(graph, position, distinct, goal.mover).enumerate().map(child).collect();
        node.children.is_empty().then_some(Settled::DISPROVEN)
    }

    fn count_visit(&mut self, budget: &Budget) {
        self.visits += 1;
        if self.visits.is_multiple_of(Self::STRIDE) {
            budget.spend(Self::STRIDE);
            if budget.is_spent() {
                self.most_visits = 0;
            }
        }
    }
}

impl<const S: usize, const L: usize> Drop for ExhaustiveSearch<'_, S, L> {
    fn drop(&mut self) {
        self.root.collapse();
    }
}
