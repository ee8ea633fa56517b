//! Which moves the exhaustive search needs to try, and in what order.

use super::position::{BitGraph, BitPosition, Role};
use crate::solver::proof::Limit;
use crate::solver::proof::bits::Bits;

/// The most threats that one search for a chain tries. It runs at every node, so it has to stay cheap.
const CHAIN_THREATS: u32 = 32;

/// What a line adds to the weight of its squares before it has any marks, and the same for the attacker's own.
const LINE_WEIGHT: u32 = 4;
const ATTACKING_LINE_WEIGHT: u32 = 7;

/// A win by a chain of threats: each move leaves one mark to go, so each reply is forced, until a fork.
#[derive(Clone, Copy, Debug)]
pub struct Chain<const S: usize> {
    pub first: usize,
    /// Where one extra mark for the opponent might break the chain. Anywhere else it neither takes a
    /// square that the chain uses, nor joins the forced replies in making a threat.
    pub zone: Bits<S>,
}

/// Looks for a chain that wins for the mover within the limit. The mover must have no win in one.
/// Every immediate fork is found, but not every longer chain.
pub fn find_chain<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    position: &BitPosition<S, L>,
    limit: Limit,
) -> Option<Chain<S>> {
    debug_assert!(position.mover.needing(1).is_empty());
    if !limit.allows(2) || position.mover.needing(2).is_empty() {
        return None;
    }
    ChainSearch { graph, threats_left: CHAIN_THREATS }.extend(position, limit, Bits::FULL)
}

struct ChainSearch<'a, const S: usize, const L: usize> {
    graph: &'a BitGraph<S, L>,
    threats_left: u32,
}

impl<const S: usize, const L: usize> ChainSearch<'_, S, L> {
    /// Only threats on `fresh` lines are followed, so unrelated threats are not tried in every order.
    fn extend(&mut self, position: &BitPosition<S, L>, limit: Limit, fresh: Bits<L>) -> Option<Chain<S>> {
        let graph = self.graph;
        let must_block = graph.threats(&position.opponent, position.free);
        if must_block.has_several() {
            return None;
        }
        let twos = position.mover.needing(2);
        let (mut threatening, mut doubly) = (Bits::EMPTY, Bits::EMPTY);
        for line in twos {
            let squares = graph.line_squares[line] & position.free;
            doubly |= threatening & squares;
            threatening |= squares;
        }
        let replies_to = |square: usize| {
            graph.squares_on(twos & graph.lines_through[square], position.free).without(square)
        };
        let zone_of = |square: usize| {
            let counters = position.opponent.needing(2) - graph.lines_through[square];
            graph.squares_on(counters, position.free) | Bits::single(square)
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
        let threes = position.mover.needing(3);
        let followed = if must_block.is_empty() {
            graph.squares_on(twos & fresh, position.free)
        } else {
            must_block & threatening
        };
        for first in followed {
            let through = graph.lines_through[first];
            if must_block.is_empty() && !through.meets(threes) {
                continue;
            }
            if self.threats_left == 0 {
                return None;
            }
            self.threats_left -= 1;
            let reply = replies_to(first).first()?;
            let next = graph.play(&graph.play(position, first), reply);
            let fresh = if must_block.is_empty() { through } else { through | fresh };
            if let Some(rest) = self.extend(&next, limit.less_one(), fresh) {
                return Some(Chain { first, zone: rest.zone | zone_of(first) | Bits::single(reply) });
            }
        }
        None
    }
}

/// The only moves that do not lose by force, or `None` if the opponent threatens nothing.
///
/// A threat must be blocked. If the opponent would have a winning chain within `limit` after a
/// pass, any move outside that chain's zone loses to the same chain. The mover must have no win in one.
pub fn defences<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    position: &BitPosition<S, L>,
    limit: Limit,
) -> Option<Bits<S>> {
    let threats = graph.threats(&position.opponent, position.free);
    if threats.is_empty() {
        find_chain(graph, &position.passed(), limit).map(|chain| chain.zone)
    } else {
        Some(threats)
    }
}

/// Another of the `candidates` that is at least as good a move as `square`.
///
/// If it lies on every live line through `square`, of either player, then swapping the two turns any
/// strategy that starts with `square` into one that is as good and as quick. Of twins, the first is kept.
pub fn dominator<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    live: Bits<L>,
    candidates: Bits<S>,
    square: usize,
) -> Option<usize> {
    let lines = graph.lines_through[square] & live;
    // The first and last lines mostly run different ways, which rules out every rival at once.
    let rivals =
        candidates.without(square) & graph.line_squares[lines.first()?] & graph.line_squares[lines.last()?];
    rivals.into_iter().find(|&rival| {
        let rival_lines = graph.lines_through[rival] & live;
        (lines - rival_lines).is_empty() && (rival < square || rival_lines != lines)
    })
}

/// One of each set of `candidates` that a symmetry of the position makes alike.
pub fn up_to_symmetry<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    position: &BitPosition<S, L>,
    candidates: Bits<S>,
) -> Bits<S> {
    let keeps =
        |image: &[usize], marks: Bits<S>| marks.into_iter().all(|square| marks.contains(image[square]));
    let mut kept = candidates;
    for image in &graph.symmetries {
        if keeps(image, position.mover.marks) && keeps(image, position.opponent.marks) {
            let has_earlier_twin =
                |square: usize| image[square] < square && candidates.contains(image[square]);
            kept = kept.into_iter().filter(|&square| !has_earlier_twin(square)).collect();
        }
    }
    kept
}

/// A move that wins, or else the likeliest that might stop what the opponent threatens.
pub fn resistance<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    position: &BitPosition<S, L>,
) -> Option<usize> {
    graph.threats(&position.mover, position.free).first().or_else(|| {
        let candidates = defences(graph, position, Limit::Unlimited).unwrap_or(position.free);
        ranked(graph, position, candidates, Role::Defender).next()
    })
}

/// The candidates, heaviest first. A square weighs as much as the live lines through it, of both players, and each
/// mark on a line doubles its weight.
pub fn ranked<const S: usize, const L: usize>(
    graph: &BitGraph<S, L>,
    position: &BitPosition<S, L>,
    candidates: Bits<S>,
    mover: Role,
) -> impl Iterator<Item = usize> + use<S, L> {
    let mut weights = [[0u32; 64]; S];
    let weights = weights.as_flattened_mut();
    let relevant =
        candidates.into_iter().fold(Bits::EMPTY, |lines, square| lines | graph.lines_through[square]);
    let mut add = |lines: Bits<L>, weight: u32| {
        for line in lines & relevant {
            (graph.line_squares[line] & candidates).into_iter().for_each(|square| weights[square] += weight);
        }
    };
    let own_weight = if mover == Role::Attacker { ATTACKING_LINE_WEIGHT } else { LINE_WEIGHT };
    // An empty line is live for both players.
    add(position.mover.needing(graph.k), own_weight + LINE_WEIGHT);
    for need in 1..graph.k {
        add(position.mover.needing(need), own_weight << (graph.k - need));
        add(position.opponent.needing(need), LINE_WEIGHT << (graph.k - need));
    }
    if mover == Role::Attacker {
        // A square on several lines that lack three marks prepares a fork.
        let (mut once, mut twice, mut thrice) = (Bits::<S>::EMPTY, Bits::EMPTY, Bits::EMPTY);
        for squares in position.mover.needing(3).into_iter().map(|line| graph.line_squares[line] & candidates)
        {
            (once, twice, thrice) = (once | squares, twice | once & squares, thrice | twice & squares);
        }
        twice.into_iter().chain(thrice).for_each(|square| weights[square] += LINE_WEIGHT);
    }
    // One number sorts much faster than a tuple.
    let packed = |square: usize| {
        u64::from(weights[square]) << 32 | u64::from(graph.centrality[square]) << 16 | square as u64
    };
    let mut ranked = Vec::with_capacity(candidates.len() as usize);
    ranked.extend(candidates.into_iter().map(packed));
    ranked.sort_unstable();
    ranked.into_iter().rev().map(|packed| usize::from(packed as u16))
}
