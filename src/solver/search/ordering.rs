//! Move ordering: the network's likeliest moves, corrected by a history heuristic, and a static evaluation
//! for where the network has nothing to go on.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::engine::{Mark, Position, Square};
use crate::solver::grid::{Grid, SQUARES, SquareIndex, off_centre};
use crate::solver::network::RatedMove;

/// A node's moves in order: the best from last time, then the shortlist, and only if need be the rest.
pub(super) struct MovePicker {
    /// The shortlist, and the best move from last time even if it is not on that.
    listed: [OrderedMove; Shortlist::CAPACITY + 1],
    len: usize,
    taken: usize,
    /// No move beyond the shortlist has a smaller gap. `None` if there are no such moves.
    least_gap_beyond: Option<f32>,
    /// The moves beyond the shortlist, likeliest last.
    rest: Option<Vec<OrderedMove>>,
}

pub(super) enum NextMove {
    Move(OrderedMove),
    NoneAffordable,
    NoneLeft,
}

impl MovePicker {
    /// `bonus` is what a move's logit gains.
    pub fn new(
        shortlist: &Shortlist,
        best: Option<SquareIndex>,
        bonus: impl Fn(SquareIndex) -> f32,
    ) -> MovePicker {
        let mut listed =
            [OrderedMove { square: best.unwrap_or_default(), gap: 0.0 }; Shortlist::CAPACITY + 1];
        let first = usize::from(best.is_some());
        let mut len = first;
        for OrderedMove { square, gap } in shortlist.iter().filter(|likely| Some(likely.square) != best) {
            listed[len] = OrderedMove { square, gap: gap - bonus(square) };
            len += 1;
        }
        listed[first..len].sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        let least = listed[0].gap.min(listed[first].gap);
        for likely in &mut listed[first..len] {
            likely.gap -= least;
        }
        let least_gap_beyond = shortlist.iter().nth(Shortlist::CAPACITY - 1).map(|last| last.gap);
        MovePicker { listed, len, taken: 0, least_gap_beyond, rest: None }
    }

    /// The first `count` moves, or as many of them as were listed at the start.
    pub fn first(&self, count: usize) -> impl ExactSizeIterator<Item = SquareIndex> {
        self.listed[..count.min(self.len)].iter().map(|likely| likely.square)
    }

    /// `is_affordable` takes a move's gap. `all` rates every move, likeliest last.
    pub fn next(
        &mut self,
        is_affordable: impl Fn(f32) -> bool,
        all: impl FnOnce() -> Vec<OrderedMove>,
    ) -> NextMove {
        let next = match self.least_gap_beyond {
            _ if self.taken < self.len => Some(self.listed[self.taken]),
            None => None,
            Some(gap) if !is_affordable(gap) => return NextMove::NoneAffordable,
            Some(_) => self.next_beyond(all),
        };
        self.taken += 1;
        match next {
            Some(likely) if is_affordable(likely.gap) => NextMove::Move(likely),
            Some(_) => NextMove::NoneAffordable,
            None => NextMove::NoneLeft,
        }
    }

    fn next_beyond(&mut self, all: impl FnOnce() -> Vec<OrderedMove>) -> Option<OrderedMove> {
        let rest = self.rest.get_or_insert_with(all);
        let is_listed = |square| self.listed[..self.len].iter().any(|listed| listed.square == square);
        std::iter::from_fn(|| rest.pop()).find(|likely| !is_listed(likely.square))
    }
}

/// A move, and how far its logit is below the highest.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrderedMove {
    pub square: SquareIndex,
    pub gap: f32,
}

/// A position's likeliest moves, small enough to keep in the transposition table.
#[derive(Clone, Copy, Default)]
pub(super) struct Shortlist {
    /// Each is a square's number, plus `SQUARES` for each eighth of its gap.
    moves: [u16; Shortlist::CAPACITY],
    len: u8,
    /// The likeliest move's negative log-probability, in thirty-seconds.
    surprisal: u8,
}

impl Shortlist {
    pub const CAPACITY: usize = 8;

    #[inline(always)]
    pub fn of(rated: &[RatedMove]) -> Shortlist {
        let mut list = Shortlist { len: rated.len().min(Shortlist::CAPACITY) as u8, ..Shortlist::default() };
        let top = best_below(rated, RatedMove(i32::MAX));
        let mut next = top;
        for packed in &mut list.moves[..list.len.into()] {
            let eighths = ((8.0 * (top.logit() - next.logit())) as usize).min(63);
            *packed = (eighths * SQUARES + next.square().index()) as u16;
            next = best_below(rated, next);
        }
        // The likeliest move has a weight of one, so the total is the reciprocal of its probability.
        let total: u32 = rated.iter().map(|other| rough_exp(top.logit() - other.logit())).sum();
        list.surprisal = (32.0 * libm::logf(total as f32 / rough_exp(0.0) as f32)) as u8;
        list
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Minus the logarithm of the likeliest move's probability.
    pub fn surprisal(&self) -> f32 {
        f32::from(self.surprisal) / 32.0
    }

    /// Likeliest first.
    pub fn iter(&self) -> impl Iterator<Item = OrderedMove> {
        let unpack = |packed| OrderedMove {
            square: SquareIndex::from_index(packed),
            gap: (packed / SQUARES) as f32 / 8.0,
        };
        self.moves[..self.len.into()].iter().map(move |&packed| unpack(usize::from(packed)))
    }
}

/// A pass with no branches is quicker than keeping a heap, for so few moves.
#[inline(always)]
fn best_below(rated: &[RatedMove], ceiling: RatedMove) -> RatedMove {
    let mut best = i32::MIN;
    for other in rated {
        best = best.max(if other.0 < ceiling.0 { other.0 } else { i32::MIN });
    }
    RatedMove(best)
}

/// Roughly `65536 * exp(-gap)`, by straight lines between powers of two.
#[inline(always)]
fn rough_exp(gap: f32) -> u32 {
    const PUSHES_OUT_THE_FRACTION: f32 = (1 << 23) as f32;
    let sixteenths =
        (gap.min(20.0) * (16.0 * std::f32::consts::LOG2_E) + PUSHES_OUT_THE_FRACTION).to_bits() & 511;
    ((32 - sixteenths % 16) << 11) >> (sixteenths / 16)
}

/// How much a record changes a move's logit, at most.
const HISTORY_WEIGHT: f32 = 2.7;
/// How far one result moves a record, for each unit of depth behind it.
const HISTORY_RATE: f32 = 0.07;
const GREATEST_HISTORY_RATE: f32 = 0.5;
const HISTORY_SLOTS: usize = 1 << 14;

/// A record from -1 to 1 for each move. A move counts as the same for as long as its square has the same
/// patterns, so what is learned outlives the play elsewhere on the board.
pub(super) struct History(Vec<f32>);

impl History {
    pub fn new() -> History {
        History(vec![0.0; HISTORY_SLOTS])
    }

    /// What the move's logit should gain.
    pub fn bonus(&self, grid: &Grid, square: SquareIndex) -> f32 {
        HISTORY_WEIGHT * self.0[slot(grid, square)]
    }

    /// Records that a move was better than those that were tried before it.
    pub fn learn(
        &mut self,
        grid: &Grid,
        best: SquareIndex,
        beaten: impl ExactSizeIterator<Item = SquareIndex>,
        depth: f32,
    ) {
        if beaten.len() == 0 {
            return;
        }
        let reward = (HISTORY_RATE * (1.0 + depth.max(0.0))).min(GREATEST_HISTORY_RATE);
        let penalty = reward / (beaten.len() as f32).sqrt();
        self.nudge(grid, best, reward);
        for square in beaten {
            self.nudge(grid, square, -penalty);
        }
    }

    fn nudge(&mut self, grid: &Grid, square: SquareIndex, change: f32) {
        let record = &mut self.0[slot(grid, square)];
        *record += change - *record * change.abs();
    }
}

fn slot(grid: &Grid, square: SquareIndex) -> usize {
    grid.hash_of_move(square) as usize % HISTORY_SLOTS
}

/// How much each mark on a line multiplies its weight.
const WEIGHT_PER_MARK: u64 = 6;

/// A square weighs as much as the lines through it that either side can still finish.
pub fn static_weight(position: &Position, square: Square) -> u64 {
    let board = position.board();
    let needs =
        board.lines_through(square).flat_map(|line| Mark::BOTH.map(|mark| position.needs(mark, line)));
    needs.flatten().map(|need| WEIGHT_PER_MARK.pow((board.k() - need).into())).sum()
}

/// The legal moves, heaviest first, and of equals those nearest the middle.
pub fn by_static_weight(position: &Position) -> Vec<Square> {
    let mut moves: Vec<_> = position.legal_moves().collect();
    let shape = position.board().shape();
    moves.sort_by_cached_key(|&square| (Reverse(static_weight(position, square)), off_centre(shape, square)));
    moves
}

/// One of the heaviest moves. On an empty board that is the middle square or one beside it.
pub(super) fn any_promising(position: &Position, rng: &mut Rng) -> Option<Square> {
    let mut moves = by_static_weight(position);
    let heaviest = static_weight(position, *moves.first()?);
    moves.truncate(9);
    moves.retain(|&square| static_weight(position, square) == heaviest);
    rng.choice(moves)
}
