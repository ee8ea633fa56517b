//! A heuristic search, for positions too large to prove. Nothing that it returns is reported as a fact.

use super::Limit;
use super::bits::Bits;
use super::chain;
use super::graph::Graph;
use super::moves::{self, Ranker};
use super::state::{Prospects, State};
use crate::solver::Budget;

/// How much each mark on a line multiplies its weight, in ordering moves and in judging a position.
pub const GROWTH: u64 = 6;
const WORTH_GROWTH: i64 = 3;
/// The opponent's prospects count for more than ours. Wins are the proof search's job, and it finds more
/// of them the longer we stay out of trouble.
const OWN_WEIGHT: i64 = 2;
const OPPONENT_WEIGHT: i64 = 5;
const ROOT_WIDTH: usize = 16;
const WIDTH: usize = 8;
const DEEPEST: i32 = 16;
const WON: i64 = 1 << 60;

/// Every move on a live line, best first, as far as alpha-beta can tell in the time.
pub fn rank<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
    budget: &Budget,
    rng: &mut fastrand::Rng,
) -> Vec<usize> {
    let state = graph.start;
    if let Some(win) = graph.threats(&state.mover, state.free).first() {
        return vec![win];
    }
    let mut search = Search { graph, budget, ranker: Ranker::new(graph.squares.len()) };
    let candidates = moves::defences(graph, &state, Limit::Unlimited).unwrap_or(state.free);
    // Equal moves are taken in a random order, for variety.
    let mut weighed = search.ranker.rank(graph, &state, candidates, GROWTH).to_vec();
    rng.shuffle(&mut weighed);
    weighed.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
    let mut order: Vec<_> = weighed.into_iter().map(|(_, square)| square).collect();

    for depth in 1..DEEPEST {
        let mut best = -2 * WON;
        for place in 0..order.len().min(ROOT_WIDTH) {
            let next = graph.play(&state, order[place]);
            let Some(score) = search.score(&next, depth, -2 * WON, -best) else { return order };
            if -score > best {
                best = -score;
                order[..=place].rotate_right(1);
            }
        }
        if best.abs() > WON / 2 {
            break;
        }
    }
    order
}

struct Search<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    budget: &'a Budget,
    ranker: Ranker,
}

impl<const S: usize, const L: usize> Search<'_, S, L> {
    /// The mover's prospects, or `None` once time is up.
    fn score(&mut self, state: &State<S, L>, depth: i32, mut alpha: i64, beta: i64) -> Option<i64> {
        let graph = self.graph;
        if !state.mover.needing(1).is_empty() || chain::find(graph, state, Limit::Unlimited).is_some() {
            return Some(WON + i64::from(depth));
        }
        let must_block = !state.opponent.needing(1).is_empty();
        let defences =
            if depth >= 0 || must_block { moves::defences(graph, state, Limit::Unlimited) } else { None };
        // A threat on the horizon is answered before the position is judged.
        if depth <= 0 && defences.is_none() || state.live_lines().is_empty() {
            return Some(self.judge(state));
        }
        self.budget.spend(1);
        if self.budget.is_spent() {
            return None;
        }
        let mut candidates = defences.unwrap_or_else(|| self.near_marks(state));
        if depth <= 0 {
            // There, a threat of our own would only put the answer off.
            let quiet = candidates - graph.squares_on(state.mover.needing(2), state.free);
            if !quiet.is_empty() {
                candidates = quiet;
            }
        }
        let ranked = self.ranker.rank(graph, state, candidates, GROWTH);
        let chosen: Vec<_> = ranked.iter().take(WIDTH).map(|&(_, square)| square).collect();
        // A forced block is no choice, so it numbers no depth.
        let depth = if must_block { depth } else { depth - 1 };
        for square in chosen {
            alpha = alpha.max(-self.score(&graph.play(state, square), depth, -beta, -alpha)?);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    /// The squares of the lines that someone has begun, or of all live lines if there are none.
    fn near_marks(&self, state: &State<S, L>) -> Bits<S> {
        let begun = state.mover.live ^ state.opponent.live;
        self.graph.squares_on(if begun.is_empty() { state.live_lines() } else { begun }, state.free)
    }

    fn judge(&self, state: &State<S, L>) -> i64 {
        let is_our_move = (self.graph.start.free - state.free).len().is_multiple_of(2);
        let (mover, opponent) =
            if is_our_move { (OWN_WEIGHT, OPPONENT_WEIGHT) } else { (OPPONENT_WEIGHT, OWN_WEIGHT) };
        // Having the move is worth about a half more.
        3 * mover * self.prospects(&state.mover) - 2 * opponent * self.prospects(&state.opponent)
    }

    fn prospects(&self, side: &Prospects<S, L>) -> i64 {
        (1..self.graph.k).fold(0, |total, need| total * WORTH_GROWTH + i64::from(side.needing(need).len()))
    }
}
