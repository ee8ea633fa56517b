//! A node's first visit: decide it by a shortcut, or list the moves that need searching.

use super::bits::Bits;
use super::chain;
use super::graph::Graph;
use super::moves::{self, Ranker};
use super::node::{Node, ProofNumbers, Settled};
use super::pairing::Matcher;
use super::state::State;
use crate::solver::proof::goal::{Goal, Limit, Role};

/// How much each mark on a line multiplies its weight in the order of moves.
const GROWTH: u64 = 2;

/// The proof numbers of a move that has not been looked at, and what each better move adds to its
/// disproof number. They were tuned by the total time for the openings in `benches/solver`.
#[derive(Clone, Copy)]
struct FirstGuess {
    numbers: ProofNumbers,
    per_rank: u32,
}

const ATTACK: FirstGuess = FirstGuess { numbers: ProofNumbers { proof: 10, disproof: 10 }, per_rank: 2 };
/// An easy win mostly follows the order of moves, so a search trusts that more for its first few nodes.
const BOLD_ATTACK: FirstGuess = FirstGuess { per_rank: 30, ..ATTACK };
const BOLD_NODES: u32 = 600;
/// The defender's first choice is usually right, so their later choices look much dearer.
const FORCED_DEFENCE: FirstGuess =
    FirstGuess { numbers: ProofNumbers { proof: 8, disproof: 3 }, per_rank: 30 };
const FREE_DEFENCE: FirstGuess = FirstGuess { per_rank: 70, ..FORCED_DEFENCE };

impl FirstGuess {
    fn at_rank(&self, rank: u32) -> ProofNumbers {
        ProofNumbers { disproof: self.numbers.disproof + self.per_rank * rank, ..self.numbers }
    }
}

pub struct Expander<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    matcher: Matcher<S>,
    ranker: Ranker,
    attack_guess: FirstGuess,
}

impl<'a, const S: usize, const L: usize> Expander<'a, S, L> {
    pub fn new(graph: &'a Graph<S, L>) -> Self {
        Expander {
            graph,
            matcher: Matcher::new(),
            ranker: Ranker::new(graph.squares.len()),
            attack_guess: BOLD_ATTACK,
        }
    }

    /// Takes the nodes that the whole search has had so far.
    pub fn adapt(&mut self, work: u32) {
        self.attack_guess = if work < BOLD_NODES { BOLD_ATTACK } else { ATTACK };
    }

    /// The results that are quicker to see than to look up.
    pub fn obvious(&self, state: &State<S, L>, goal: Goal) -> Option<Settled<S>> {
        if let Some(square) = self.graph.threats(&state.mover, state.free).first() {
            Some(Settled::proven(Some(square)))
        } else if attacker_lines(state, goal).is_empty() {
            Some(held(goal, Bits::EMPTY))
        } else if self.graph.threats(&state.opponent, state.free).has_several() {
            Some(Settled::DISPROVEN)
        } else {
            chain::find(self.graph, state, goal.mover_limit()).map(|chain| Settled::proven(Some(chain.first)))
        }
    }

    /// Decides a node that is not [obvious](Self::obvious), or else gives it children.
    pub fn expand(
        &mut self,
        node: &mut Node<S>,
        state: &State<S, L>,
        live_squares: Bits<S>,
        goal: Goal,
    ) -> Option<Settled<S>> {
        let graph = self.graph;
        // A win in two moves is a fork, which `obvious` finds.
        let has_time_for_more = goal.limit.allows(3);
        if goal.mover == Role::Attacker {
            if !has_time_for_more {
                return Some(held(goal, Bits::FULL));
            }
            if let Some(pairs) = self.matcher.find(graph, state.mover.live, state.free) {
                return Some(held(goal, pairs));
            }
        }
        let defences = moves::defences(graph, state, goal.opponent_limit());
        if defences.is_none() && !has_time_for_more {
            return Some(held(goal, Bits::FULL));
        }
        let candidates = defences.unwrap_or(Bits::FULL) & live_squares;

        // An attacker with more squares might ignore the defender's threat, or spoil a symmetry.
        let keeps_zone = defences.is_none() && goal.limit == Limit::Unlimited;
        node.zone = if keeps_zone { Bits::EMPTY } else { Bits::FULL };
        let mut undominated = candidates;
        for square in candidates {
            if let Some(better) = moves::dominator(graph, state.live_lines(), candidates, square) {
                undominated = undominated.without(square);
                node.zone.insert(better);
            }
        }
        let distinct = moves::up_to_symmetry(graph, state, undominated);
        if distinct != undominated {
            node.zone = Bits::FULL;
        }

        let guess = match (goal.mover, defences) {
            (Role::Attacker, _) => self.attack_guess,
            (Role::Defender, Some(_)) => FORCED_DEFENCE,
            (Role::Defender, None) => FREE_DEFENCE,
        };
        let ranked = (0..).zip(self.ranker.rank(graph, state, distinct, GROWTH));
        node.children = ranked.map(|(rank, &(_, square))| Node::new(square, guess.at_rank(rank))).collect();
        node.children.is_empty().then_some(Settled::DISPROVEN)
    }
}

fn attacker_lines<const S: usize, const L: usize>(state: &State<S, L>, goal: Goal) -> Bits<L> {
    match goal.mover {
        Role::Attacker => state.mover.live,
        Role::Defender => state.opponent.live,
    }
}

/// The defender holds. A zone is only kept where no limit had a part in that.
fn held<const S: usize>(goal: Goal, zone: Bits<S>) -> Settled<S> {
    Settled {
        is_proven: goal.mover == Role::Defender,
        best: None,
        zone: if goal.limit == Limit::Unlimited { zone } else { Bits::FULL },
    }
}
