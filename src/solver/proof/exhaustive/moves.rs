//! Which moves need trying, and in what order.

use std::cmp::Reverse;

use super::bits::Bits;
use super::chain;
use super::graph::Graph;
use super::state::State;
use crate::solver::proof::goal::Limit;

/// The only moves that do not lose by force, or `None` if the opponent threatens nothing.
///
/// A threat must be blocked. If the opponent would have a winning chain within `limit` after a
/// pass, any move outside that chain's zone loses to the same chain. The mover must have no win in one.
pub fn defences<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
    state: &State<S, L>,
    limit: Limit,
) -> Option<Bits<S>> {
    let threats = graph.threats(&state.opponent, state.free);
    if threats.is_empty() {
        chain::find(graph, &state.passed(), limit).map(|chain| chain.zone)
    } else {
        Some(threats)
    }
}

/// Another of the `candidates` that is at least as good a move as `square`.
///
/// If it lies on every live line through `square`, of either player, then swapping the two turns any
/// strategy that starts with `square` into one that is as good and as quick. Of twins, the first is kept.
pub fn dominator<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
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
    graph: &Graph<S, L>,
    state: &State<S, L>,
    candidates: Bits<S>,
) -> Bits<S> {
    let keeps =
        |image: &[usize], marks: Bits<S>| marks.into_iter().all(|square| marks.contains(image[square]));
    let mut kept = candidates;
    for image in &graph.symmetries {
        if keeps(image, state.mover.marks) && keeps(image, state.opponent.marks) {
            let has_earlier_twin =
                |square: usize| image[square] < square && candidates.contains(image[square]);
            kept = kept.into_iter().filter(|&square| !has_earlier_twin(square)).collect();
        }
    }
    kept
}

/// Orders moves by weight. It is a struct only so that its buffers last from one call to the next.
pub struct Ranker {
    weights: Vec<u64>,
    /// Each move as its weight and its square, heaviest first.
    ranked: Vec<(u64, usize)>,
}

impl Ranker {
    pub fn new(squares: usize) -> Ranker {
        Ranker { weights: vec![0; squares], ranked: Vec::new() }
    }

    /// A square weighs as much as the live lines through it, of both players. Each mark on a line
    /// multiplies its weight by `growth`.
    pub fn rank<const S: usize, const L: usize>(
        &mut self,
        graph: &Graph<S, L>,
        state: &State<S, L>,
        candidates: Bits<S>,
        growth: u64,
    ) -> &[(u64, usize)] {
        let mut relevant = Bits::EMPTY;
        for square in candidates {
            self.weights[square] = 0;
            relevant |= graph.lines_through[square];
        }
        let mut add = |lines: Bits<L>, weight: u64| {
            for line in lines & relevant {
                for square in graph.line_squares[line] & candidates {
                    self.weights[square] += weight;
                }
            }
        };
        // An empty line counts once for each player.
        add(state.mover.needing(graph.k) | state.opponent.needing(graph.k), 2);
        let mut weight = 1;
        for need in (1..graph.k).rev() {
            weight *= growth;
            add(state.mover.needing(need) | state.opponent.needing(need), weight);
        }
        self.ranked.clear();
        self.ranked.extend(candidates.into_iter().map(|square| (self.weights[square], square)));
        self.ranked.sort_unstable_by_key(|&(weight, square)| Reverse((weight, square)));
        &self.ranked
    }
}
