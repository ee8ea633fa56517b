//! A position as the exhaustive search sees it: not where the marks are, but what each line still needs. The
//! squares and lines that matter are renumbered, so that they fit in as few machine words as possible.

use super::Limit;
use crate::engine::{Position, Square, Symmetry};
use crate::solver::bits::Bits;
use crate::solver::grid::{SquareIndex, SquareSet};

/// A line that someone can still complete.
pub struct LiveLine {
    /// Its free squares, of which there is at least one.
    pub gaps: Vec<Square>,
    pub is_movers: bool,
    pub is_opponents: bool,
}

impl LiveLine {
    /// Lines that overlap along a row, column or diagonal are neighbours in the list.
    pub fn all(position: &Position) -> Vec<LiveLine> {
        let mover = position.to_move();
        let live = |(number, squares): (usize, &[Square])| {
            let [movers, opponents] = [mover, mover.other()].map(|mark| position.needs(mark, number));
            movers.or(opponents).filter(|&need| need > 0)?;
            let gaps = squares.iter().copied().filter(|&square| position.mark_at(square).is_none()).collect();
            Some(LiveLine { gaps, is_movers: movers.is_some(), is_opponents: opponents.is_some() })
        };
        position.board().lines().enumerate().filter_map(live).collect()
    }

    /// The squares that still matter.
    pub fn squares(lines: &[LiveLine]) -> SquareSet {
        lines.iter().flat_map(|line| &line.gaps).map(|&square| square.into()).collect()
    }
}

/// Which squares lie on which lines, with `S` words for a set of squares and `L` for a set of lines.
pub struct Hypergraph<const S: usize, const L: usize> {
    /// The board's square for each number, in reading order.
    pub squares: Vec<Square>,
    pub line_squares: Vec<Bits<S>>,
    pub lines_through: Vec<Bits<L>>,
    /// Each symmetry of the starting position, as the image of every square.
    pub symmetries: Vec<Vec<usize>>,
    pub start: BitPosition<S, L>,
}

impl<const S: usize, const L: usize> Hypergraph<S, L> {
    /// The lines and their squares must fit in the sets.
    pub fn new(lines: &[LiveLine], symmetries: &[Symmetry]) -> Self {
        let squares: Vec<_> = LiveLine::squares(lines).iter().map(SquareIndex::to_square).collect();
        let number = |square: &Square| squares.binary_search(square).ok();
        let mut line_squares = vec![Bits::EMPTY; lines.len()];
        let mut lines_through = vec![Bits::EMPTY; squares.len()];
        let (mut mover, mut opponent) = (Side::NEW, Side::NEW);
        for (line, LiveLine { gaps, is_movers, is_opponents }) in lines.iter().enumerate() {
            for square in gaps.iter().filter_map(number) {
                line_squares[line].insert(square);
                lines_through[square].insert(line);
            }
            for (side, is_live) in [(&mut mover, is_movers), (&mut opponent, is_opponents)] {
                side.live.toggle_if(line, *is_live);
                for (digit, plane) in side.planes.iter_mut().enumerate() {
                    plane.toggle_if(line, (gaps.len() - 1) >> digit & 1 == 1);
                }
            }
        }
        let images = |symmetry: &Symmetry| squares.iter().map(|&at| number(&symmetry.apply(at))).collect();
        Hypergraph {
            symmetries: symmetries.iter().filter_map(images).collect(),
            start: BitPosition { free: (0..squares.len()).collect(), mover, opponent, attacker_moves: true },
            squares,
            line_squares,
            lines_through,
        }
    }

    /// The squares of `among` that lie on any of `lines`.
    pub fn squares_on(&self, lines: Bits<L>, among: Bits<S>) -> Bits<S> {
        lines.iter().fold(Bits::EMPTY, |all, line| all | self.line_squares[line]) & among
    }

    /// The squares on which a side would complete a line.
    pub fn threats(&self, side: &Side<S, L>, free: Bits<S>) -> Bits<S> {
        self.squares_on(side.needing(1), free)
    }

    /// The position after some further moves, none of which may win.
    pub fn position_after(&self, moves: &[Square]) -> BitPosition<S, L> {
        moves.iter().fold(self.start, |position, square| match self.squares.binary_search(square) {
            Ok(number) => self.play(&position, number),
            // A move on no live line is as good as a pass.
            Err(_) => position.passed(),
        })
    }

    /// The move must not complete a line.
    pub fn play(&self, position: &BitPosition<S, L>, square: usize) -> BitPosition<S, L> {
        let lines = self.lines_through[square];
        debug_assert!(position.free.contains(square) && !position.mover.needing(1).meets(lines));
        let mut next = BitPosition { free: position.free.without(square), ..position.passed() };
        let (waiting, moved) = (&mut next.mover, &mut next.opponent);
        waiting.live = waiting.live - lines;
        moved.marks.insert(square);
        moved.limit = moved.limit.less_one();
        // Binary subtraction of one, on all of these lines at once.
        let mut borrow = lines;
        for plane in &mut moved.planes {
            (*plane, borrow) = (*plane ^ borrow, borrow - *plane);
        }
        next
    }

    /// Drops from `side.live` each line whose gaps include all of its neighbour's: the neighbour is finished first,
    /// and to block it blocks both. Lists the gaps of each line that is left, and returns them all in one set.
    pub fn prune_lines(&self, side: &mut Side<S, L>, free: Bits<S>, list: &mut Vec<Bits<S>>) -> Bits<S> {
        list.clear();
        let mut previous = 0;
        for line in side.live.iter() {
            let gaps = self.line_squares[line] & free;
            if list.last().is_some_and(|last| last.is_subset(gaps)) {
                side.live.toggle_if(line, true);
                continue;
            }
            side.live.toggle_if(previous, list.pop_if(|last| gaps.is_subset(*last)).is_some());
            list.push(gaps);
            previous = line;
        }
        list.iter().fold(Bits::EMPTY, |all, &gaps| all | gaps)
    }

    /// Another of the `candidates` that is at least as good a move as `square`.
    ///
    /// If it lies on every live line through `square`, of either side, then swapping the two turns any
    /// strategy that starts with `square` into one that is as good and as quick. Of twins, the first is kept.
    pub fn dominator(
        &self,
        position: &BitPosition<S, L>,
        candidates: Bits<S>,
        square: usize,
    ) -> Option<usize> {
        let live = position.mover.live | position.opponent.live;
        let lines = self.lines_through[square] & live;
        // The first and last lines mostly run different ways, which rules out every rival at once.
        let shared = self.line_squares[lines.first()?] & self.line_squares[lines.last()?];
        (candidates.without(square) & shared).iter().find(|&rival| {
            let rival_lines = self.lines_through[rival] & live;
            lines.is_subset(rival_lines) && (rival < square || rival_lines != lines)
        })
    }
}

/// Enough binary digits for needs from 1 to 16.
const PLANES: usize = 4;

/// What each line still needs from one player.
#[derive(Clone, Copy, Debug)]
pub struct Side<const S: usize, const L: usize> {
    /// The lines that the other side has not blocked.
    pub live: Bits<L>,
    /// The squares taken since the start.
    pub marks: Bits<S>,
    /// The moves left. The defender's are always unlimited.
    pub limit: Limit,
    /// Each line's need, less one, in binary: one digit of every line in each plane.
    planes: [Bits<L>; PLANES],
}

impl<const S: usize, const L: usize> Side<S, L> {
    const NEW: Self = Side {
        live: Bits::EMPTY,
        marks: Bits::EMPTY,
        limit: Limit::Unlimited,
        planes: [Bits::EMPTY; PLANES],
    };

    /// The live lines that lack exactly `need` marks, from 1 to 16.
    pub fn needing(&self, need: u8) -> Bits<L> {
        let mut lines = self.live;
        for (digit, &plane) in self.planes.iter().enumerate() {
            lines = if (need - 1) >> digit & 1 == 1 { lines & plane } else { lines - plane };
        }
        lines
    }

    /// Gives up the lines that cannot be completed in `moves` moves.
    fn keep_within(&mut self, moves: u16) {
        if moves < 1 << PLANES {
            self.live = (1..=moves as u8).fold(Bits::EMPTY, |lines, need| lines | self.needing(need));
        }
    }
}

/// A position, and a question about it. The attacker wants a line, and the defender only wants to deny them one.
#[derive(Clone, Copy, Debug)]
pub struct BitPosition<const S: usize, const L: usize> {
    pub free: Bits<S>,
    pub mover: Side<S, L>,
    pub opponent: Side<S, L>,
    pub attacker_moves: bool,
}

impl<const S: usize, const L: usize> BitPosition<S, L> {
    /// The position if the mover could pass. A mark never hurts its owner, so passing is the worst move.
    pub fn passed(&self) -> Self {
        let attacker_moves = !self.attacker_moves;
        BitPosition { free: self.free, mover: self.opponent, opponent: self.mover, attacker_moves }
    }

    pub fn attacker(&self) -> &Side<S, L> {
        if self.attacker_moves { &self.mover } else { &self.opponent }
    }

    pub fn defender(&self) -> &Side<S, L> {
        if self.attacker_moves { &self.opponent } else { &self.mover }
    }

    /// Gives up the lines that cannot be completed before the attacker's moves run out.
    pub fn trim(&mut self) {
        if let Limit::Moves(moves) = self.attacker().limit {
            self.mover.keep_within(moves);
            self.opponent.keep_within(moves.saturating_sub(self.attacker_moves.into()));
        }
    }

    /// A 128-bit hash of the live lines and their free squares, so positions that differ in marks that no longer
    /// matter have one key.
    pub fn key(&self, live_squares: Bits<S>) -> u128 {
        let limit = match self.attacker().limit {
            Limit::Unlimited => 0,
            Limit::Moves(moves) => 1 + u64::from(moves),
        };
        let half = |multiplier: u64| {
            let mix = |hash: u64, word: &u64| {
                let product = u128::from(hash ^ word) * u128::from(multiplier);
                product as u64 ^ (product >> 64) as u64
            };
            let question = mix(multiplier, &(2 * limit + u64::from(self.attacker_moves)));
            let sets = [live_squares.words(), self.mover.live.words(), self.opponent.live.words()];
            u128::from(sets.into_iter().flatten().fold(question, mix))
        };
        half(0x9e37_79b9_7f4a_7c15) << 64 | half(0xbf58_476d_1ce4_e5b9)
    }
}
