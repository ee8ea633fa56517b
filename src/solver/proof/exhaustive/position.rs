//! A position as the exhaustive search sees it: not where the marks are, but what each line still needs. The
//! squares and lines that matter are renumbered, so that they fit in as few machine words as possible.

use crate::engine::{Mark, Position, Square};
use crate::solver::grid::off_centre;
use crate::solver::proof::Limit;
use crate::solver::proof::bits::Bits;
use crate::solver::proof::table::HashKey;

/// The attacker wants a line. The defender only wants to deny them one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

/// Can the attacker force a line within the limit?
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub mover: Role,
    pub limit: Limit,
}

impl Goal {
    /// The same question, one move later.
    pub fn next(self) -> Goal {
        match self.mover {
            Role::Attacker => Goal { mover: Role::Defender, limit: self.limit.less_one() },
            Role::Defender => Goal { mover: Role::Attacker, limit: self.limit },
        }
    }

    /// Only the attacker is in a hurry.
    pub fn mover_limit(self) -> Limit {
        match self.mover {
            Role::Attacker => self.limit,
            Role::Defender => Limit::Unlimited,
        }
    }

    pub fn opponent_limit(self) -> Limit {
        match self.mover {
            Role::Attacker => Limit::Unlimited,
            Role::Defender => self.limit,
        }
    }
}

/// The lines that someone can still complete, and the free squares on them.
pub struct LiveParts {
    pub squares: Vec<Square>,
    pub lines: Vec<usize>,
}

impl LiveParts {
    pub fn of(position: &Position) -> LiveParts {
        let board = position.board();
        let is_live = |line: &usize| Mark::BOTH.iter().any(|&mark| position.needs(mark, *line).is_some());
        let matters = |square: &Square| board.lines_through(*square).any(|line| is_live(&line));
        LiveParts {
            squares: position.legal_moves().filter(matters).collect(),
            lines: (0..board.lines().len()).filter(is_live).collect(),
        }
    }
}

/// Which squares lie on which lines, with `S` words for a set of squares and `L` for a set of lines.
pub struct BitGraph<const S: usize, const L: usize> {
    pub k: u8,
    /// The board's square for each number.
    pub squares: Vec<Square>,
    /// How near each square is to the middle of the board, which breaks ties in the order of moves.
    pub centrality: Vec<u16>,
    pub line_squares: Vec<Bits<S>>,
    pub lines_through: Vec<Bits<L>>,
    /// Each symmetry of the starting position, as the image of every square.
    pub symmetries: Vec<Vec<usize>>,
    pub start: BitPosition<S, L>,
}

impl<const S: usize, const L: usize> BitGraph<S, L> {
    pub fn holds(parts: &LiveParts) -> bool {
        parts.squares.len() <= Bits::<S>::CAPACITY && parts.lines.len() <= Bits::<L>::CAPACITY
    }

    /// `parts` must be this position's, and the graph must hold it.
    pub fn new(position: &Position, parts: LiveParts) -> Self {
        debug_assert!(Self::holds(&parts));
        let LiveParts { squares, lines } = parts;
        let board = position.board();
        let mut line_squares = vec![Bits::EMPTY; lines.len()];
        let mut lines_through = vec![Bits::EMPTY; squares.len()];
        for (number, &square) in squares.iter().enumerate() {
            for line in board.lines_through(square).filter_map(|line| lines.binary_search(&line).ok()) {
                line_squares[line].insert(number);
                lines_through[number].insert(line);
            }
        }

        let symmetries = position
            .symmetries()
            .filter_map(|turn| {
                squares.iter().map(|&at| squares.binary_search(&turn.apply(at)).ok()).collect()
            })
            .collect();

        let needs_of = |mark| LineNeeds::new(lines.iter().map(|&line| position.needs(mark, line)));
        let mover = position.to_move();
        let start = BitPosition {
            free: (0..squares.len()).collect(),
            mover: needs_of(mover),
            opponent: needs_of(mover.other()),
        };
        let centrality = squares.iter().map(|&square| u16::MAX - off_centre(board.shape(), square)).collect();
        BitGraph { k: board.k(), squares, centrality, line_squares, lines_through, symmetries, start }
    }

    /// The number of a square, unless it lies on no line that can still be completed.
    pub fn number(&self, square: Square) -> Option<usize> {
        self.squares.binary_search(&square).ok()
    }

    /// The squares of `among` that lie on any of `lines`.
    pub fn squares_on(&self, lines: Bits<L>, among: Bits<S>) -> Bits<S> {
        lines.into_iter().fold(Bits::EMPTY, |all, line| all | self.line_squares[line]) & among
    }

    /// The squares on which `player` would complete a line.
    pub fn threats(&self, player: &LineNeeds<S, L>, free: Bits<S>) -> Bits<S> {
        self.squares_on(player.needing(1), free)
    }

    /// The free squares of each line that the attacker can still complete.
    pub fn attacker_lines(&self, position: &BitPosition<S, L>, goal: Goal) -> Vec<Bits<S>> {
        let lines = position.attacker_lines(goal);
        let mut squares = Vec::with_capacity(lines.len() as usize);
        squares.extend(lines.into_iter().map(|line| self.line_squares[line] & position.free));
        squares
    }

    /// The position after some further moves, none of which may win.
    pub fn position_after(&self, moves: &[Square]) -> BitPosition<S, L> {
        moves.iter().fold(self.start, |position, &square| match self.number(square) {
            Some(number) => self.play(&position, number),
            // A move on no live line is as good as a pass.
            None => position.passed(),
        })
    }

    pub fn play(&self, position: &BitPosition<S, L>, square: usize) -> BitPosition<S, L> {
        debug_assert!(position.free.contains(square));
        let lines = self.lines_through[square];
        BitPosition {
            free: position.free.without(square),
            mover: position.opponent.blocked(lines),
            opponent: position.mover.advanced(square, lines),
        }
    }
}

/// Enough binary digits for needs from 1 to 16.
const PLANES: usize = 4;

/// What each line still needs from one player.
#[derive(Clone, Copy, Debug)]
pub struct LineNeeds<const S: usize, const L: usize> {
    /// The lines that the opponent has not blocked.
    pub live: Bits<L>,
    /// The squares taken since the search began.
    pub marks: Bits<S>,
    /// Each line's need, less one, in binary: one digit of every line in each plane. A move then
    /// updates all of its lines at once.
    planes: [Bits<L>; PLANES],
}

impl<const S: usize, const L: usize> LineNeeds<S, L> {
    /// Takes the marks that each line needs, or `None` for a blocked line.
    pub fn new(needs: impl Iterator<Item = Option<u8>>) -> Self {
        let mut lines = LineNeeds { live: Bits::EMPTY, marks: Bits::EMPTY, planes: [Bits::EMPTY; PLANES] };
        for (line, need) in needs.enumerate() {
            let Some(spare) = need.and_then(|need| need.checked_sub(1)) else { continue };
            lines.live.insert(line);
            for (digit, plane) in lines.planes.iter_mut().enumerate() {
                if spare >> digit & 1 == 1 {
                    plane.insert(line);
                }
            }
        }
        lines
    }

    /// The live lines that lack exactly `need` marks.
    pub fn needing(&self, need: u8) -> Bits<L> {
        debug_assert!((1..=1 << PLANES).contains(&need));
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

    /// After this player takes a square, on these lines. It must not complete one.
    pub fn advanced(mut self, square: usize, lines: Bits<L>) -> Self {
        debug_assert!(!self.needing(1).meets(lines), "the search stops a move before a win");
        self.marks.insert(square);
        // Binary subtraction of one, on all of these lines at once.
        let mut borrow = lines;
        for plane in &mut self.planes {
            (*plane, borrow) = (*plane ^ borrow, borrow - *plane);
        }
        self
    }

    /// After the opponent takes a square on these lines.
    pub fn blocked(self, lines: Bits<L>) -> Self {
        LineNeeds { live: self.live - lines, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BitPosition<const S: usize, const L: usize> {
    pub free: Bits<S>,
    pub mover: LineNeeds<S, L>,
    pub opponent: LineNeeds<S, L>,
}

impl<const S: usize, const L: usize> BitPosition<S, L> {
    /// The position if the mover could pass. A mark never hurts its owner, so passing is the worst move.
    pub fn passed(&self) -> Self {
        BitPosition { free: self.free, mover: self.opponent, opponent: self.mover }
    }

    /// Without the lines that cannot be completed before the attacker's moves run out.
    pub fn trimmed(mut self, goal: Goal) -> Self {
        if let Limit::Moves(moves) = goal.limit {
            self.mover.keep_within(moves);
            self.opponent.keep_within(moves.saturating_sub(u16::from(goal.mover == Role::Attacker)));
        }
        self
    }

    /// Only the live lines and their free squares go into it, so positions that differ in marks that no longer
    /// matter have one key.
    pub fn key(&self, live_squares: Bits<S>, goal: Goal) -> HashKey {
        let limit = match goal.limit {
            Limit::Unlimited => 0,
            Limit::Moves(moves) => 1 + u64::from(moves),
        };
        let question = [2 * limit + goal.mover as u64];
        HashKey::of([&question, &live_squares.0, &self.mover.live.0, &self.opponent.live.0])
    }

    pub fn attacker_lines(&self, goal: Goal) -> Bits<L> {
        match goal.mover {
            Role::Attacker => self.mover.live,
            Role::Defender => self.opponent.live,
        }
    }

    pub fn live_lines(&self) -> Bits<L> {
        self.mover.live | self.opponent.live
    }
}
