//! A position for searching large boards, in which a move costs the same however large the board is.
//!
//! `pattern` says what a mark on a free square would make, [`Grid`] keeps that up to date for every square,
//! and `tactics` says what it forces. All of it is exact, so proofs may rest on it.

mod pattern;
mod square_index;
mod tactics;

use std::hint::select_unpredictable;
use std::sync::Arc;

pub use pattern::{AxisPatterns, Class, Pattern, Threat};
use pattern::{Classifier, ThreatCounts, ThreatSum, Window};
pub use square_index::{SIDE, SQUARES, SquareIndex, SquareSet, off_centre};
pub use tactics::Win;

use crate::engine::{Board, Mark, Position};

/// The distance between neighbours on each axis, in the order of [`crate::engine::Direction::OF_LINES`].
const STEPS: [usize; 4] = [1, SIDE, SIDE + 1, SIDE - 1];
/// Both bits of a square in a track.
const FREE: u64 = 0b11;
/// A move changes its own square and at most 15 in each of eight directions.
const MOST_CHANGES: usize = 128;

/// Unlike [`Position`], it checks nothing: a move must be on a free square, and must not follow a win.
#[derive(Clone)]
pub struct Grid {
    board: Arc<Board>,
    k: usize,
    /// Each whole row, column and diagonal, with the two bits a square that a [`Window`] has.
    tracks: [[u64; 2 * SIDE]; 4],
    cells: Box<[Cell; SQUARES]>,
    classifier: Classifier,
    threat_sums: Box<[ThreatSum; Pattern::COUNT]>,
    now: PlyState,
    earlier: Vec<PlyState>,
    changes: Vec<CellChange>,
    /// Kept only so that a move need not clear it.
    pending: [PendingPattern; MOST_CHANGES],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cell {
    axes: AxisPatterns,
    /// None once the square is taken.
    threat_sum: ThreatSum,
}

impl Cell {
    fn is_idle(self) -> bool {
        self.threat_sum == ThreatSum::NONE
    }

    fn input(self) -> AxisPatterns {
        select_unpredictable(self.is_idle(), AxisPatterns::default(), self.axes)
    }
}

/// A new pattern that a square has yet to be given.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct PendingPattern {
    square: SquareIndex,
    axis: u8,
    pattern: Pattern,
}

/// What a move did to one square.
#[derive(Clone, Copy)]
struct CellChange {
    square: SquareIndex,
    before: Cell,
    after: Cell,
}

/// What is cheaper to copy at each move than to work out again when the move is taken back.
#[derive(Clone, Copy)]
struct PlyState {
    last_move: Option<SquareIndex>,
    to_move: Mark,
    /// How many changes the moves so far have made.
    changes: usize,
    hash: u64,
    counts: [ThreatCounts; 2],
    active: SquareSet,
    fours: [SquareSet; 2],
}

impl PlyState {
    #[inline(always)]
    fn count_threats(&mut self, change: &CellChange) {
        let (old, new) = (change.before.threat_sum, change.after.threat_sum);
        for mark in Mark::BOTH {
            self.counts[mark as usize].replace(old.threat(mark), new.threat(mark));
            self.fours[mark as usize].toggle_if(change.square, old.makes_four(mark) != new.makes_four(mark));
        }
    }
}

impl Grid {
    pub fn new(position: &Position) -> Grid {
        let board = position.board();
        let k = usize::from(board.k());
        let mut grid = Grid {
            board: Arc::clone(board),
            k,
            tracks: [[0; 2 * SIDE]; 4],
            cells: Box::new([Cell::default(); SQUARES]),
            classifier: Classifier::new(k),
            threat_sums: Box::new([ThreatSum::NONE; Pattern::COUNT]),
            now: PlyState {
                last_move: None,
                to_move: board.opener(),
                changes: 0,
                hash: 0,
                counts: Default::default(),
                active: SquareSet::EMPTY,
                fours: [SquareSet::EMPTY; 2],
            },
            earlier: Vec::new(),
            changes: Vec::new(),
            pending: [PendingPattern::default(); MOST_CHANGES],
        };
        for pattern in Pattern::all() {
            grid.threat_sums[pattern.index()] = ThreatSum::of(pattern, k);
        }
        for square in board.shape().squares() {
            grid.flip(square.into(), FREE);
        }
        for square in board.shape().squares().map(SquareIndex::from) {
            for axis in 0..4 {
                let pattern = grid.classifier.pattern(grid.window(square, axis), k);
                let change = grid.set_pattern(square, axis, pattern);
                grid.now.count_threats(&change);
            }
        }
        grid.follow(position);
        grid
    }

    /// Goes to another position on the same board, by way of the moves that the two share.
    pub fn follow(&mut self, position: &Position) {
        debug_assert_eq!(position.board(), &self.board);
        let is_shared = |&ply: &usize| self.state_at(ply + 1).last_move == Some(position.moves()[ply].into());
        let shared = (0..self.plies().min(position.moves().len())).take_while(is_shared).count();
        while self.plies() > shared {
            self.undo();
        }
        for &square in &position.moves()[shared..] {
            self.play(square.into());
        }
    }

    pub fn play(&mut self, square: SquareIndex) {
        debug_assert!(self.is_free(square));
        self.flip(square, barred_by(self.to_move()));
        self.begin_turn(Some(square));
        let first_change = self.changes.len();
        let taken = Cell { threat_sum: ThreatSum::NONE, ..self.cells[square.index()] };
        let change = self.set_cell(square, taken);
        self.changes.push(change);
        // Five in a row gets code of its own, with the loops unrolled.
        match self.k {
            5 => self.update_neighbours(square, 5),
            k => self.update_neighbours(square, k),
        }
        self.count_threats(first_change);
        self.now.changes = self.changes.len();
    }

    /// Gives the turn away, to see what the other side threatens. [`Grid::undo`] takes it back.
    pub fn pass(&mut self) {
        self.begin_turn(None);
    }

    pub fn play_or_pass(&mut self, square: Option<SquareIndex>) {
        match square {
            Some(square) => self.play(square),
            None => self.pass(),
        }
    }

    pub fn undo(&mut self) {
        let Some(before) = self.earlier.pop() else { return };
        if let Some(square) = self.now.last_move {
            self.flip(square, barred_by(before.to_move));
        }
        for change in self.changes.drain(before.changes..) {
            self.cells[change.square.index()] = change.before;
        }
        self.now = before;
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// The moves and passes since the board was empty.
    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    pub fn to_move(&self) -> Mark {
        self.now.to_move
    }

    /// The move made `back` plies before the last one.
    pub fn recent_move(&self, back: usize) -> Option<SquareIndex> {
        self.state_at(self.plies().saturating_sub(back)).last_move
    }

    /// A Zobrist hash of the marks and the turn. It does not tell one board from another.
    pub fn hash(&self) -> u64 {
        self.now.hash
    }

    pub fn hash_after(&self, square: SquareIndex) -> u64 {
        self.now.hash ^ TURN_KEY ^ zobrist_key(2 * square.index() + self.to_move() as usize)
    }

    /// A hash of a move by the side to move, and of its square's patterns, but not of the rest of the board.
    pub fn hash_of_move(&self, square: SquareIndex) -> u64 {
        let patterns = self.cells[square.index()].axes.bits();
        scrambled(patterns.wrapping_mul(GOLDEN) ^ (2 * square.index() + self.to_move() as usize) as u64)
    }

    pub fn is_free(&self, square: SquareIndex) -> bool {
        self.tracks[0][square.row()] >> (2 * square.col()) & FREE == FREE
    }

    /// What `mark` would make by playing here. `None` for a square that is not free.
    pub fn threat(&self, mark: Mark, square: SquareIndex) -> Threat {
        self.cells[square.index()].threat_sum.threat(mark)
    }

    /// What `mark` would make of each axis by playing on this free square.
    pub fn classes(&self, mark: Mark, square: SquareIndex) -> [Class; 4] {
        self.cells[square.index()].axes.patterns().map(|pattern| pattern.class(mark))
    }

    /// How many squares make exactly this threat, which must be `DoubleThree` or more.
    pub fn count(&self, mark: Mark, threat: Threat) -> usize {
        self.now.counts[mark as usize].count(threat)
    }

    /// Whether any square makes this threat, which must be `DoubleThree` or more, or a greater one.
    pub fn can_make(&self, mark: Mark, threat: Threat) -> bool {
        self.now.counts[mark as usize].has_at_least(threat)
    }

    /// The squares on which `mark` makes a four or more.
    pub fn fours(&self, mark: Mark) -> &SquareSet {
        &self.now.fours[mark as usize]
    }

    /// The squares on which either side has any [`Threat`].
    pub fn active(&self) -> &SquareSet {
        &self.now.active
    }

    /// What the network sees of a square: nothing unless it is active, so that empty space counts for nothing.
    pub fn input(&self, square: SquareIndex) -> AxisPatterns {
        self.cells[square.index()].input()
    }

    fn window(&self, centre: SquareIndex, axis: usize) -> Window {
        let (track, place) = centre.track(axis);
        Window((u128::from(self.tracks[axis][track]) << (2 * (self.k - 1)) >> (2 * place)) as u64)
    }

    pub(super) fn hash_at(&self, ply: usize) -> u64 {
        self.state_at(ply).hash
    }

    /// Each square that the move after `ply` others changed, with its [`Grid::input`] before and after.
    pub(super) fn changes_at(
        &self,
        ply: usize,
    ) -> impl Iterator<Item = (SquareIndex, AxisPatterns, AxisPatterns)> {
        let changes = &self.changes[self.state_at(ply).changes..self.state_at(ply + 1).changes];
        changes.iter().map(|change| (change.square, change.before.input(), change.after.input()))
    }

    fn state_at(&self, ply: usize) -> &PlyState {
        self.earlier.get(ply).unwrap_or(&self.now)
    }

    fn begin_turn(&mut self, square: Option<SquareIndex>) {
        self.earlier.push(self.now);
        self.now.hash = square.map_or(self.now.hash ^ TURN_KEY, |square| self.hash_after(square));
        self.now.to_move = self.now.to_move.other();
        self.now.last_move = square;
    }

    fn flip(&mut self, square: SquareIndex, bits: u64) {
        for axis in 0..4 {
            let (track, place) = square.track(axis);
            self.tracks[axis][track] ^= bits << (2 * place);
        }
    }

    /// Listing the patterns that change before changing any keeps unpredictable branches out of both loops.
    #[inline(always)]
    fn update_neighbours(&mut self, square: SquareIndex, k: usize) {
        let reach = k - 1;
        let mut count = 0;
        for (axis, step) in STEPS.into_iter().enumerate() {
            let (track, place) = square.track(axis);
            let bits = u128::from(self.tracks[axis][track]) << (4 * reach) >> (2 * place);
            let first = square.index().wrapping_sub(reach * step);
            for number in 0..2 * reach {
                let offset = number + usize::from(number >= reach);
                let neighbour = SquareIndex::from_index(first.wrapping_add(offset * step));
                let window = Window((bits >> (2 * offset)) as u64);
                let pattern = self.classifier.pattern(window, k);
                let is_free = window.0 >> (2 * reach) & FREE == FREE;
                self.pending[count % MOST_CHANGES] =
                    PendingPattern { square: neighbour, axis: axis as u8, pattern };
                count += usize::from(is_free & (self.cells[neighbour.index()].axes.on(axis) != pattern));
            }
        }
        for number in 0..count {
            let PendingPattern { square, axis, pattern } = self.pending[number % MOST_CHANGES];
            let change = self.set_pattern(square, axis.into(), pattern);
            self.changes.push(change);
        }
    }

    #[inline(always)]
    fn set_pattern(&mut self, square: SquareIndex, axis: usize, pattern: Pattern) -> CellChange {
        let Cell { axes, threat_sum } = self.cells[square.index()];
        let (old, new) = (self.threat_sums[axes.on(axis).index()], self.threat_sums[pattern.index()]);
        self.set_cell(
            square,
            Cell { axes: axes.with(axis, pattern), threat_sum: threat_sum.replacing(old, new) },
        )
    }

    #[inline(always)]
    fn set_cell(&mut self, square: SquareIndex, after: Cell) -> CellChange {
        let before = std::mem::replace(&mut self.cells[square.index()], after);
        self.now.active.toggle_if(square, before.is_idle() != after.is_idle());
        CellChange { square, before, after }
    }

    /// Brings the counts and the fours up to date with one move's changes, few of which touch them.
    fn count_threats(&mut self, first_change: usize) {
        let changes = &self.changes[first_change..];
        let mut serious = [0u8; MOST_CHANGES];
        let mut count = 0;
        for (number, change) in changes.iter().enumerate() {
            serious[count % MOST_CHANGES] = number as u8;
            count +=
                usize::from(change.before.threat_sum.is_serious() | change.after.threat_sum.is_serious());
        }
        for &number in &serious[..count] {
            self.now.count_threats(&changes[usize::from(number)]);
        }
    }
}

/// The bit that a mark clears in its square: the other side's.
fn barred_by(mark: Mark) -> u64 {
    1 << mark.other() as usize
}

const TURN_KEY: u64 = zobrist_key(2 * SQUARES);

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

const fn zobrist_key(number: usize) -> u64 {
    scrambled((number as u64 + 1).wrapping_mul(GOLDEN))
}

/// The output function of SplitMix64.
const fn scrambled(key: u64) -> u64 {
    let key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
