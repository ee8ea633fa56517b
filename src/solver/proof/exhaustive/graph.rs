//! What is left of a board, renumbered so that it fits in as few machine words as possible.

use super::bits::Bits;
use super::state::{Prospects, State};
use crate::engine::{Mark, Position, Square};

/// The lines that someone can still complete, and the free squares on them.
pub struct Remains {
    pub squares: Vec<Square>,
    pub lines: Vec<usize>,
}

impl Remains {
    pub fn of(position: &Position) -> Remains {
        let board = position.board();
        let is_live = |line: &usize| Mark::BOTH.iter().any(|&mark| position.needs(mark, *line).is_some());
        let matters = |square: &Square| board.lines_through(*square).any(|line| is_live(&line));
        Remains {
            squares: position.legal_moves().filter(matters).collect(),
            lines: (0..board.lines().len()).filter(is_live).collect(),
        }
    }
}

/// Which squares lie on which lines, with `S` words for a set of squares and `L` for a set of lines.
pub struct Graph<const S: usize, const L: usize> {
    pub k: u8,
    /// The board's square for each number.
    pub squares: Vec<Square>,
    pub line_squares: Vec<Bits<S>>,
    pub lines_through: Vec<Bits<L>>,
    /// Each symmetry of the starting position, as the image of every square.
    pub symmetries: Vec<Vec<usize>>,
    pub start: State<S, L>,
}

impl<const S: usize, const L: usize> Graph<S, L> {
    pub fn holds(remains: &Remains) -> bool {
        remains.squares.len() <= Bits::<S>::CAPACITY && remains.lines.len() <= Bits::<L>::CAPACITY
    }

    /// `remains` must be this position's, and the graph must hold it.
    pub fn new(position: &Position, remains: Remains) -> Self {
        debug_assert!(Self::holds(&remains));
        let Remains { squares, lines } = remains;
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

        let prospects = |mark| Prospects::new(lines.iter().map(|&line| position.needs(mark, line)));
        let mover = position.to_move();
        let start = State {
            free: (0..squares.len()).collect(),
            mover: prospects(mover),
            opponent: prospects(mover.other()),
        };
        Graph { k: board.k(), squares, line_squares, lines_through, symmetries, start }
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
    pub fn threats(&self, player: &Prospects<S, L>, free: Bits<S>) -> Bits<S> {
        self.squares_on(player.needing(1), free)
    }

    pub fn play(&self, state: &State<S, L>, square: usize) -> State<S, L> {
        debug_assert!(state.free.contains(square));
        let lines = self.lines_through[square];
        State {
            free: state.free.without(square),
            mover: state.opponent.blocked(lines),
            opponent: state.mover.advanced(square, lines),
        }
    }
}
