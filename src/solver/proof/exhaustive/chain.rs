//! Wins by a chain of threats: each move leaves one mark to go, so each reply is forced, until a fork.
//!
//! A chain that is found is a real win. Every immediate fork is found, but not every longer chain:
//! the proof search gets the rest.

use super::bits::Bits;
use super::graph::Graph;
use super::state::State;
use crate::solver::proof::goal::Limit;

/// The most threats that one search tries. It runs at every node, so it has to stay cheap.
const EFFORT: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Chain<const S: usize> {
    pub first: usize,
    /// Where one extra mark for the opponent might break the chain. Anywhere else it neither takes a
    /// square that the chain uses, nor joins the forced replies in making a threat.
    pub zone: Bits<S>,
}

/// Looks for a chain that wins for the mover within the limit. The mover must have no win in one.
pub fn find<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
    state: &State<S, L>,
    limit: Limit,
) -> Option<Chain<S>> {
    debug_assert!(state.mover.needing(1).is_empty());
    if !limit.allows(2) || state.mover.needing(2).is_empty() {
        return None;
    }
    Search { graph, effort_left: EFFORT }.extend(state, limit, Bits::FULL)
}

struct Search<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    effort_left: u32,
}

impl<const S: usize, const L: usize> Search<'_, S, L> {
    /// Only threats on `fresh` lines are followed, so unrelated threats are not tried in every order.
    fn extend(&mut self, state: &State<S, L>, limit: Limit, fresh: Bits<L>) -> Option<Chain<S>> {
        let graph = self.graph;
        let must_block = graph.threats(&state.opponent, state.free);
        if must_block.has_several() {
            return None;
        }
        let twos = state.mover.needing(2);
        let (mut threatening, mut doubly) = (Bits::EMPTY, Bits::EMPTY);
        for line in twos {
            let squares = graph.line_squares[line] & state.free;
            doubly |= threatening & squares;
            threatening |= squares;
        }
        let replies_to =
            |square: usize| graph.squares_on(twos & graph.lines_through[square], state.free).without(square);
        let zone_of = |square: usize| {
            let counters = state.opponent.needing(2) - graph.lines_through[square];
            graph.squares_on(counters, state.free) | Bits::single(square)
        };

        let allowed = if must_block.is_empty() { Bits::FULL } else { must_block };
        for first in doubly & allowed {
            let replies = replies_to(first);
            if replies.has_several() {
                // One extra mark and one reply cannot cover three threats.
                let blocks = if replies.len() == 2 { replies } else { Bits::EMPTY };
                return Some(Chain { first, zone: zone_of(first) | blocks });
            }
        }

        if !limit.allows(3) {
            return None;
        }
        let threes = state.mover.needing(3);
        let followed = if must_block.is_empty() {
            graph.squares_on(twos & fresh, state.free)
        } else {
            must_block & threatening
        };
        for first in followed {
            let through = graph.lines_through[first];
            if must_block.is_empty() && !through.meets(threes) {
                continue;
            }
            if self.effort_left == 0 {
                return None;
            }
            self.effort_left -= 1;
            let reply = replies_to(first).first()?;
            let next = graph.play(&graph.play(state, first), reply);
            let fresh = if must_block.is_empty() { through } else { through | fresh };
            if let Some(rest) = self.extend(&next, limit.less_one(), fresh) {
                return Some(Chain { first, zone: rest.zone | zone_of(first) | Bits::single(reply) });
            }
        }
        None
    }
}
