//! The alpha-beta search, for positions too large to prove.
//!
//! This file deepens it and decides when to stop, and `pvs` searches each node. What they return is an
//! [`Estimate`], and is never reported as a fact.
//!
//! It runs on one thread, and its arithmetic is the same on every machine. So a new [`Search`] with the same
//! seed and limit of nodes always gives the same move, as long as the deadline is far off.
//!
//! ```
//! use std::sync::Arc;
//! use tictactoe::engine::{Board, Name, Position, Shape, Square};
//! use tictactoe::solver::{Budget, search::Search};
//!
//! let board = Board::new(Name::shortened("large"), Shape::rectangle(15, 15)?, 5)?;
//! let moves = [(7, 6), (0, 0), (7, 7), (0, 14), (7, 8)].map(|(row, col)| Square::new(row, col));
//! let position = Position::replay(Arc::new(board), &moves)?;
//!
//! let reply = Search::default().choose(&position, &Budget::unlimited().at_most(10_000), 0).unwrap();
//! assert!([Square::new(7, 5), Square::new(7, 9)].contains(&reply.square), "it closes the open three");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ordering;
mod pvs;
mod score;
mod table;

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;
use ordering::{History, any_promising};
pub(super) use ordering::{by_static_weight, static_weight};
use pvs::Pvs;
pub use pvs::SearchState;
pub use score::Estimate;
use score::{Bounds, CERTAIN, DECIDED, WIN};
use table::TranspositionTable;

use super::Budget;
use super::grid::{Grid, SquareIndex, Threat};
use super::network::{Evaluator, Network, RatedMove};
use crate::engine::{Position, Square};

/// How much deeper each iteration goes.
const DEPTH_STEP: f32 = 1.45;
/// Moves at the root are reduced by this share of what they would be elsewhere.
const ROOT_REDUCTION: f32 = 0.88;
/// A leading move is first searched within this of its last score, and then this many times as widely.
const ASPIRATION: i32 = 50;
const WIDENING: i32 = 3;

const MOST_ITERATIONS: u16 = 80;
/// Logits at the root are jittered by up to this, so that games vary.
const JITTER: f32 = 0.2;
/// The most fours that are played in looking for a win by them before the search starts.
const FOURS_AT_ROOT: u32 = 400;
/// The gap in logit that is given to a move on no begun line.
const FRESH_START_GAP: f32 = 1.0;

/// A move, and how good it seems for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub square: Square,
    pub estimate: Estimate,
}

/// A search that remembers what it has seen from one position to the next, as long as the board is the same.
#[derive(Default)]
pub struct Search {
    /// `None` stands for the trained one, which a small board never needs to unpack.
    network: Option<Arc<Network>>,
    /// Nothing is allocated until the first position comes.
    state: Option<SearchState>,
}

#[derive(Clone, Copy)]
struct RootMove {
    square: SquareIndex,
    gap: f32,
    /// From the last iteration in which it was among the best.
    score: i32,
    is_lost: bool,
    nodes: u64,
}

impl RootMove {
    fn new(square: SquareIndex, gap: f32) -> RootMove {
        RootMove { square, gap, score: 0, is_lost: false, nodes: 0 }
    }
}

/// What an iteration found.
struct Iteration<'a> {
    best: &'a [Candidate],
    /// The share of all nodes that went on the best move.
    effort: f32,
    /// Whether every other move has been seen to lose.
    is_only_move: bool,
}

impl Search {
    pub fn new(network: Arc<Network>) -> Search {
        Search { network: Some(network), state: None }
    }

    /// A move to play, found in as little of the budget as the position needs. `None` once the game is over.
    pub fn choose(&mut self, position: &Position, budget: &Budget, seed: u64) -> Option<Candidate> {
        let mut time_manager = TimeManager::new(budget);
        let mut is_enough = |progress: Iteration| {
            progress.is_only_move || time_manager.is_enough(progress.best[0], progress.effort)
        };
        self.deepen(position, budget, seed, 1, &mut is_enough).first().copied()
    }

    /// The best `count` moves, best first, which are also reported each time that the search gets deeper.
    /// There are fewer if the others plainly lose or lead nowhere, and none once the game is over.
    pub fn rank(
        &mut self,
        position: &Position,
        budget: &Budget,
        count: usize,
        report: &mut dyn FnMut(&[Candidate]),
    ) -> Vec<Candidate> {
        self.deepen(position, budget, 0, count.max(1), &mut |progress| {
            report(progress.best);
            false
        })
    }

    fn deepen(
        &mut self,
        position: &Position,
        budget: &Budget,
        seed: u64,
        count: usize,
        is_enough: &mut dyn FnMut(Iteration) -> bool,
    ) -> Vec<Candidate> {
        if position.outcome().is_some() {
            return Vec::new();
        }
        let mut rng = Rng::with_seed(seed);
        let state = self.state_for(position);
        if let Some(win) = state.grid.win_by_fours(&mut { FOURS_AT_ROOT }) {
            return vec![Candidate {
                square: win.first.to_square(),
                estimate: Estimate(WIN - i32::from(win.plies)),
            }];
        }
        let mut moves = root_moves(&state.grid, &mut state.evaluator, &mut rng);
        if moves.is_empty() {
            let squares = if count == 1 {
                Vec::from_iter(any_promising(position, &mut rng))
            } else {
                by_static_weight(position)
            };
            return squares
                .into_iter()
                .take(count)
                .map(|square| Candidate { square, estimate: Estimate::EVEN })
                .collect();
        }
        if !state.grid.can_make(position.to_move().other(), Threat::OpenFour) {
            let fresh = state.grid.fresh_starts().into_iter();
            moves.splice(1..1, fresh.map(|square| RootMove::new(square, FRESH_START_GAP)));
        }
        state.table.prepare(budget);
        let mut pvs = Pvs::new(state, budget);
        let mut best = candidates(&moves[..1]);
        let mut decided_iterations = 0;
        for iteration in 1..=MOST_ITERATIONS {
            let searched =
                search_root(&mut pvs, &mut moves, count, (f32::from(iteration) - 0.5) * DEPTH_STEP);
            // With one move wanted, even part of an iteration is an improvement.
            if !pvs.counter.must_stop || count == 1 && searched > 0 {
                best = candidates(&moves[..count.min(moves.len())]);
            }
            if pvs.counter.must_stop {
                break;
            }
            let progress = Iteration {
                best: &best,
                effort: moves[0].nodes as f32 / pvs.counter.nodes as f32,
                is_only_move: moves[1..].iter().all(|other| other.is_lost) && !moves[0].is_lost,
            };
            // One more look may find a quicker win or a longer defence.
            let is_decided = best.iter().all(|candidate| candidate.estimate.0.abs() > DECIDED);
            decided_iterations = if is_decided { decided_iterations + 1 } else { 0 };
            if is_enough(progress) || decided_iterations > 1 {
                break;
            }
        }
        best
    }

    pub fn state_for(&mut self, position: &Position) -> &mut SearchState {
        self.state.take_if(|state| state.grid.board() != position.board());
        let state = self.state.get_or_insert_with(|| SearchState {
            grid: Grid::new(position),
            evaluator: Evaluator::new(self.network.clone().unwrap_or_else(Network::trained)),
            table: TranspositionTable::new(),
            history: History::new(),
        });
        state.grid.follow(position);
        state
    }
}

/// The moves worth a search, likeliest first. There are none until a line has been begun.
fn root_moves(grid: &Grid, evaluator: &mut Evaluator, rng: &mut Rng) -> Vec<RootMove> {
    let opponent = grid.to_move().other();
    let squares = match grid.find(opponent, Threat::Five) {
        Some(block) => [block].into_iter().collect(),
        // If nothing stops every open four, the opponent may yet miss the one that is left.
        None => {
            Some(grid.candidates()).filter(|squares| !squares.is_empty()).unwrap_or(*grid.fours(opponent))
        }
    };
    let rated = evaluator.order(grid, &squares);
    let root_move = |other: &RatedMove| {
        RootMove::new(other.square(), rated[0].logit() - other.logit() + JITTER * rng.f32())
    };
    let mut moves: Vec<_> = rated.iter().map(root_move).collect();
    moves.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    moves
}

/// One iteration, which brings the best `count` moves to the front. Returns how many moves it finished.
fn search_root(pvs: &mut Pvs, moves: &mut [RootMove], count: usize, depth: f32) -> usize {
    for place in 0..moves.len() {
        let RootMove { square, gap, .. } = moves[place];
        let nodes_before = pvs.counter.nodes;
        let alpha = if place < count { -WIN } else { moves[count - 1].score };
        let reduction = ROOT_REDUCTION * pvs::reduction(place, gap);
        let score = match place < count {
            true => score_leader(pvs, moves[place], depth),
            false => pvs.scout(square, depth, reduction, Bounds { alpha, beta: WIN }),
        };
        if pvs.counter.must_stop {
            return place;
        }
        moves[place].nodes += pvs.counter.nodes - nodes_before;
        moves[place].is_lost = score < -DECIDED;
        if score > alpha {
            moves[place].score = score;
            let leaders = place.min(count);
            moves[leaders..=place].rotate_right(1);
            moves[..=leaders].sort_by_key(|leader| Reverse(leader.score));
        }
    }
    moves.len()
}

/// A move's exact score, which is quicker to find between bounds that are close to it.
fn score_leader(pvs: &mut Pvs, leader: RootMove, depth: f32) -> i32 {
    let beyond =
        |score: i32, by: i32| if (score + by).abs() < CERTAIN { score + by } else { WIN * by.signum() };
    let mut width = ASPIRATION;
    let mut bounds = Bounds { alpha: beyond(leader.score, -width), beta: beyond(leader.score, width) };
    loop {
        let score = pvs.score_move(leader.square, depth, bounds);
        width = (width * WIDENING).min(WIN);
        match score {
            _ if pvs.counter.must_stop => return score,
            _ if score <= bounds.alpha => bounds.alpha = beyond(score, -width),
            _ if score >= bounds.beta => bounds.beta = beyond(score, width),
            _ => return score,
        }
    }
}

fn candidates(moves: &[RootMove]) -> Vec<Candidate> {
    moves
        .iter()
        .map(|root| Candidate { square: root.square.to_square(), estimate: Estimate(root.score) })
        .collect()
}

/// No new iteration starts once this share of the budget has gone, if the best move has taken half of the
/// nodes and nothing else is unsettled.
const USUAL_SHARE: f32 = 0.28;
/// How much that share grows as other moves take the nodes, as the best move changes, and as the score falls.
const RIVALRY_WEIGHT: f32 = 1.8;
const CHANGE_WEIGHT: f32 = 0.6;
const FALL_WEIGHT: f32 = 0.004;
/// How much it shrinks for a game that is all but decided.
const LOPSIDED_WEIGHT: f32 = 1.7;
/// The most that one iteration's change of score can count for.
const GREATEST_FALL: i32 = 200;

/// Decides when a move has had enough thought. Time saved on plain moves is time that nobody has to wait.
struct TimeManager<'a> {
    budget: &'a Budget,
    seconds: f32,
    nodes: f32,
    previous: Option<Candidate>,
    /// Sums over the iterations, in which each counts half as much as the next.
    changes: f32,
    fall: f32,
}

impl<'a> TimeManager<'a> {
    fn new(budget: &'a Budget) -> TimeManager<'a> {
        let (seconds, nodes) = (budget.time_left().as_secs_f32(), budget.nodes_left() as f32);
        TimeManager { budget, seconds, nodes, previous: None, changes: 0.0, fall: 0.0 }
    }

    /// Takes the result of each iteration, and the share of all nodes that went on that move.
    fn is_enough(&mut self, best: Candidate, effort: f32) -> bool {
        if let Some(previous) = self.previous.replace(best) {
            let fall = (previous.estimate.0 - best.estimate.0).clamp(-GREATEST_FALL, GREATEST_FALL);
            self.changes = self.changes / 2.0 + f32::from(previous.square != best.square);
            self.fall = self.fall / 2.0 + fall as f32;
        }
        let lead = 2.0 * best.estimate.chance() - 1.0;
        let lopsidedness = lead * lead;
        let instability =
            RIVALRY_WEIGHT * (0.5 - effort) + CHANGE_WEIGHT * self.changes + FALL_WEIGHT * self.fall
                - LOPSIDED_WEIGHT * lopsidedness;
        let time_left = self.budget.time_left().as_secs_f32() / self.seconds;
        let nodes_left = self.budget.nodes_left() as f32 / self.nodes;
        1.0 - time_left.min(nodes_left) >= USUAL_SHARE * libm::expf(instability)
    }
}
