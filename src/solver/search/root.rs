//! Iterative deepening over the moves of one position.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use super::history::History;
use super::pace::Pace;
use super::score::{Bounds, CERTAIN, DECIDED, Estimate, WIN};
use super::table::Table;
use super::tree::{Memory, Tree};
use super::{depth, glance};
use crate::engine::{Position, Square};
use crate::solver::Budget;
use crate::solver::grid::{Grid, Spot, Threat};
use crate::solver::network::{Evaluator, Network, Rated};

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
const FOURS_AT_ROOT: u32 = 400;
/// How many moves away from the play are tried with short lines, and the gap in logit that they are given.
const FRESH_STARTS: usize = 4;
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
    memory: Option<Memory>,
}

#[derive(Clone, Copy)]
struct RootMove {
    spot: Spot,
    gap: f32,
    /// From the last iteration in which it was among the best.
    score: i32,
    is_lost: bool,
    nodes: u64,
}

impl RootMove {
    fn new(spot: Spot, gap: f32) -> RootMove {
        RootMove { spot, gap, score: 0, is_lost: false, nodes: 0 }
    }
}

/// What an iteration found.
struct Progress<'a> {
    best: &'a [Candidate],
    /// The share of all nodes that went on the best move.
    effort: f32,
    /// Whether every other move has been seen to lose.
    is_only_move: bool,
}

impl Search {
    pub fn new(network: Arc<Network>) -> Search {
        Search { network: Some(network), memory: None }
    }

    /// A move to play, found in as little of the budget as the position needs. `None` once the game is over.
    pub fn choose(&mut self, position: &Position, budget: &Budget, seed: u64) -> Option<Candidate> {
        let mut pace = Pace::new(budget);
        let is_enough =
            |progress: Progress| progress.is_only_move || pace.is_enough(progress.best[0], progress.effort);
        self.deepen(position, budget, seed, 1, is_enough).first().copied()
    }

    /// The best `count` moves, best first, which are also reported each time that the search gets deeper.
    /// There are fewer if the others plainly lose or lead nowhere, and none once the game is over.
    pub fn rank(
        &mut self,
        position: &Position,
        budget: &Budget,
        count: usize,
        mut report: impl FnMut(&[Candidate]),
    ) -> Vec<Candidate> {
        self.deepen(position, budget, 0, count.max(1), |progress| {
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
        mut is_enough: impl FnMut(Progress) -> bool,
    ) -> Vec<Candidate> {
        if position.outcome().is_some() {
            return Vec::new();
        }
        let mut rng = Rng::with_seed(seed);
        let memory = self.recall(position);
        if let Some(win) = memory.grid.win_by_fours(&mut { FOURS_AT_ROOT }) {
            return vec![Candidate {
                square: win.first.square(),
                estimate: Estimate(WIN - i32::from(win.plies)),
            }];
        }
        let mut moves = root_moves(&memory.grid, &mut memory.evaluator, &mut rng);
        if moves.is_empty() {
            let squares = if count == 1 {
                Vec::from_iter(glance::any_promising(position, &mut rng))
            } else {
                glance::promising(position)
            };
            return squares
                .into_iter()
                .take(count)
                .map(|square| Candidate { square, estimate: Estimate::EVEN })
                .collect();
        }
        add_fresh_starts(position, &memory.grid, &mut moves);
        memory.table.prepare(budget);
        let mut tree = Tree::new(memory, budget);
        let mut best = candidates(&moves[..1]);
        let mut decided_iterations = 0;
        for iteration in 1..=MOST_ITERATIONS {
            let searched =
                search_root(&mut tree, &mut moves, count, (f32::from(iteration) - 0.5) * DEPTH_STEP);
            // With one move wanted, even part of an iteration is an improvement.
            if !tree.is_stopped() || count == 1 && searched > 0 {
                best = candidates(&moves[..count.min(moves.len())]);
            }
            if tree.is_stopped() {
                break;
            }
            let progress = Progress {
                best: &best,
                effort: moves[0].nodes as f32 / tree.nodes() as f32,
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

    fn recall(&mut self, position: &Position) -> &mut Memory {
        self.memory.take_if(|memory| memory.grid.board() != position.board());
        let memory = self.memory.get_or_insert_with(|| Memory {
            grid: Grid::new(position),
            evaluator: Evaluator::new(self.network.clone().unwrap_or_else(Network::trained)),
            table: Table::new(),
            history: History::new(),
        });
        memory.grid.follow(position);
        memory
    }
}

/// The moves worth a search, likeliest first. There are none until a line has been begun.
fn root_moves(grid: &Grid, evaluator: &mut Evaluator, rng: &mut Rng) -> Vec<RootMove> {
    let opponent = grid.to_move().other();
    let spots = match grid.find(opponent, Threat::Five) {
        Some(block) => [block].into_iter().collect(),
        // If nothing stops every open four, the opponent may yet miss the one that is left.
        None => Some(grid.candidates()).filter(|spots| !spots.is_empty()).unwrap_or(*grid.fours(opponent)),
    };
    let rated = evaluator.order(grid, &spots);
    let root_move =
        |other: &Rated| RootMove::new(other.spot(), rated[0].logit() - other.logit() + JITTER * rng.f32());
    let mut moves: Vec<_> = rated.iter().map(root_move).collect();
    moves.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    moves
}

/// With short lines one mark in open space can win, though no begun line leads there.
fn add_fresh_starts(position: &Position, grid: &Grid, moves: &mut Vec<RootMove>) {
    if position.board().k() > 4 || grid.can_make(grid.to_move().other(), Threat::OpenFour) {
        return;
    }
    let fresh =
        glance::promising(position).into_iter().map(Spot::from).filter(|&spot| !grid.active().contains(spot));
    moves.splice(1..1, fresh.take(FRESH_STARTS).map(|spot| RootMove::new(spot, FRESH_START_GAP)));
}

/// One iteration, which brings the best `count` moves to the front. Returns how many moves it finished.
fn search_root(tree: &mut Tree, moves: &mut [RootMove], count: usize, depth: f32) -> usize {
    for place in 0..moves.len() {
        let RootMove { spot, gap, .. } = moves[place];
        let nodes_before = tree.nodes();
        let alpha = if place < count { -WIN } else { moves[count - 1].score };
        let reduction = ROOT_REDUCTION * depth::reduction(place, gap);
        let score = match place < count {
            true => score_leader(tree, moves[place], depth),
            false => tree.scout(spot, depth, reduction, Bounds { alpha, beta: WIN }),
        };
        if tree.is_stopped() {
            return place;
        }
        moves[place].nodes += tree.nodes() - nodes_before;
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
fn score_leader(tree: &mut Tree, leader: RootMove, depth: f32) -> i32 {
    let beyond =
        |score: i32, by: i32| if (score + by).abs() < CERTAIN { score + by } else { WIN * by.signum() };
    let mut width = ASPIRATION;
    let mut bounds = Bounds { alpha: beyond(leader.score, -width), beta: beyond(leader.score, width) };
    loop {
        let score = tree.score_move(leader.spot, depth, bounds);
        width = (width * WIDENING).min(WIN);
        match score {
            _ if tree.is_stopped() => return score,
            _ if score <= bounds.alpha => bounds.alpha = beyond(score, -width),
            _ if score >= bounds.beta => bounds.beta = beyond(score, width),
            _ => return score,
        }
    }
}

fn candidates(moves: &[RootMove]) -> Vec<Candidate> {
    moves
        .iter()
        .map(|root| Candidate { square: root.spot.square(), estimate: Estimate(root.score) })
        .collect()
}
