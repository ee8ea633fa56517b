//! A node's first visit: decide it by a shortcut, or list the moves that need searching.

use super::Goal;
use super::bits::Bits;
use super::chain;
use super::graph::Graph;
use super::moves::{self, Ranker};
use super::node::{Costs, Node, Settled};
use super::pairing::Matcher;
use super::state::State;

pub struct Expander<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    matcher: Matcher<S>,
    ranker: Ranker,
}

impl<'a, const S: usize, const L: usize> Expander<'a, S, L> {
    pub fn new(graph: &'a Graph<S, L>) -> Self {
        Expander { graph, matcher: Matcher::new(), ranker: Ranker::new(graph.squares.len()) }
    }

    /// The results that are quicker to see than to look up.
    pub fn obvious(&self, state: &State<S, L>, goal: Goal) -> Option<Settled<S>> {
        if let Some(square) = self.graph.threats(&state.mover, state.free).first() {
            Some(Settled::success(Some(square)))
        } else if attacker_lines(state, goal).is_empty() {
            Some(held(goal, Bits::EMPTY))
        } else if self.graph.threats(&state.waiter, state.free).has_several() {
            Some(Settled::FAILURE)
        } else {
            chain::find(self.graph, state, goal.chain_moves().0)
                .map(|chain| Settled::success(Some(chain.first)))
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
        if goal.attacker_to_move {
            // A win in two moves is a fork, which `obvious` would have found.
            if goal.moves <= 2 {
                return Some(held(goal, Bits::FULL));
            }
            if !goal.threats_only
                && let Some(pairs) = self.matcher.find(graph, state.mover.live, state.free)
            {
                return Some(held(goal, pairs));
            }
        }
        let defences = moves::defences(graph, state, goal.chain_moves().1);
        let candidates = match defences {
            Some(defences) => defences & live_squares,
            None if !goal.attacker_to_move && (goal.threats_only || goal.moves <= 2) => {
                return Some(held(goal, Bits::FULL));
            }
            None if goal.threats_only => {
                graph.squares_on(state.mover.needing(2) | state.mover.needing(3), state.free)
            }
            None => live_squares,
        };

        // An attacker with more squares might ignore the defender's threat, or spoil a symmetry.
        node.zone = if defences.is_some() || !goal.is_open() { Bits::FULL } else { Bits::EMPTY };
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

        let ranked = (0..).zip(self.ranker.rank(graph, state, distinct, 2));
        node.children = ranked
            .map(|(rank, &(_, square))| Node::new(square, first_guess(rank, goal, defences.is_some())))
            .collect();
        node.children.is_empty().then_some(Settled::FAILURE)
    }
}

fn attacker_lines<const S: usize, const L: usize>(state: &State<S, L>, goal: Goal) -> Bits<L> {
    if goal.attacker_to_move { state.mover.live } else { state.waiter.live }
}

/// The defender holds. A zone is only kept where no limit had a part in that.
fn held<const S: usize>(goal: Goal, zone: Bits<S>) -> Settled<S> {
    Settled {
        succeeds: !goal.attacker_to_move,
        best: None,
        zone: if goal.is_open() { zone } else { Bits::FULL },
    }
}

/// The costs of a move that has not been looked at. The defender's first choice is usually right, and
/// more so when nothing is threatened, so their later choices are made to look much dearer.
fn first_guess(rank: u32, goal: Goal, threatened: bool) -> Costs {
    match (goal.attacker_to_move, threatened) {
        (true, _) => Costs { success: 10, failure: 10 + 2 * rank },
        (false, true) => Costs { success: 8, failure: 3 + 30 * rank },
        (false, false) => Costs { success: 8, failure: 3 + 70 * rank },
    }
}
