//! Wins by a chain of threats, in the exhaustive search's positions: each move leaves one mark to go, so each
//! reply is forced, until a fork.

use super::hypergraph::{BitPosition, Hypergraph};
use crate::solver::bits::Bits;

/// The most threats that one search for a chain tries. It runs at every node, so it has to stay cheap.
const CHAIN_THREATS: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Chain<const S: usize> {
    pub first: usize,
    /// Where one extra mark for the opponent might break the chain. Anywhere else it neither takes a
    /// square that the chain uses, nor joins the forced replies in making a threat. Against an opponent
    /// with no lines, the chain survives any number of such marks.
    pub zone: Bits<S>,
}

/// Looks for a chain that wins for the mover within their limit. The mover must have no win in one.
/// Every immediate fork is found, but not every longer chain.
pub fn find_chain<const S: usize, const L: usize>(
    graph: &Hypergraph<S, L>,
    position: &BitPosition<S, L>,
) -> Option<Chain<S>> {
    debug_assert!(position.mover.needing(1).is_empty());
    if !position.mover.limit.allows(2) || position.mover.needing(2).is_empty() {
        return None;
    }
    ChainSearch { graph, threats_left: CHAIN_THREATS }.extend(position, Bits::FULL)
}

struct ChainSearch<'a, const S: usize, const L: usize> {
    graph: &'a Hypergraph<S, L>,
    threats_left: u32,
}

impl<const S: usize, const L: usize> ChainSearch<'_, S, L> {
    /// `fresh` has the lines through the last unforced move, and through the forced ones since. Only threats on those
    /// are followed, so that unrelated threats are not tried in every order.
    fn extend(&mut self, position: &BitPosition<S, L>, fresh: Bits<L>) -> Option<Chain<S>> {
        let graph = self.graph;
        let must_block = graph.threats(&position.opponent, position.free);
        if must_block.has_several() {
            return None;
        }
        let lacking_two = position.mover.needing(2);
        let (mut threatening, mut doubly) = (Bits::EMPTY, Bits::EMPTY);
        for line in lacking_two.iter() {
            let squares = graph.line_squares[line] & position.free;
            doubly |= threatening & squares;
            threatening |= squares;
        }
        let replies_to = |square: usize| {
            graph.squares_on(lacking_two & graph.lines_through[square], position.free).without(square)
        };
        let zone_of = |square: usize| {
            let counters = position.opponent.needing(2) - graph.lines_through[square];
            graph.squares_on(counters, position.free) | Bits::single(square)
        };

        let allowed = if must_block.is_empty() { Bits::FULL } else { must_block };
        for first in (doubly & allowed).iter() {
            let replies = replies_to(first);
            if replies.has_several() {
                // One extra mark and one reply cannot cover three threats.
                let blocks = if replies.len() == 2 || position.opponent.live.is_empty() {
                    replies
                } else {
                    Bits::EMPTY
                };
                return Some(Chain { first, zone: zone_of(first) | blocks });
            }
        }

        if !position.mover.limit.allows(3) {
            return None;
        }
        let lacking_three = position.mover.needing(3);
        let followed = if must_block.is_empty() {
            graph.squares_on(lacking_two & fresh, position.free)
        } else {
            must_block & threatening
        };
        for first in followed.iter() {
            let through = graph.lines_through[first];
            if must_block.is_empty() && !through.meets(lacking_three) {
                continue;
            }
            if self.threats_left == 0 {
                return None;
            }
            self.threats_left -= 1;
            let reply = replies_to(first).first()?;
            let next = graph.play(&graph.play(position, first), reply);
            let fresh = if must_block.is_empty() { through } else { through | fresh };
            if let Some(rest) = self.extend(&next, fresh) {
                return Some(Chain { first, zone: rest.zone | zone_of(first) | Bits::single(reply) });
            }
        }
        None
    }
}
