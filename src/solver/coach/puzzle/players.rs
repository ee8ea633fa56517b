//! Two careless players, whose games throw up puzzles.

use fastrand::Rng;

use crate::engine::{Board, ByMark, Position, Square};

/// How much each mark on a line multiplies its pull.
const GROWTH: f64 = 4.0;
/// How much harder a line pulls on a player if it runs through their focus.
const FOCUS_PULL: f64 = 30.0;

/// The habits of both players in one game. They were chosen for the variety of the puzzles, and for the
/// time that one takes in `benches/solver`.
pub struct Players {
    /// Each builds lines that cross here, and leaves the square itself for a fork.
    focus: ByMark<Square>,
    /// How much the opponent's lines count beside their own.
    wariness: f64,
    /// They do not add to a line that needs fewer marks than this, which would only use it up.
    least_need: u8,
}

impl Players {
    pub fn new(board: &Board, wins_in: u16, rng: &mut Rng) -> Players {
        // The middle of a random line is on the board, and favours the squares that have most lines.
        let mut random_square = || board.line(rng.usize(..board.lines().len()))[usize::from(board.k()) / 2];
        let first = random_square();
        let distance = |other: &Square| other.row.abs_diff(first.row).max(other.col.abs_diff(first.col));
        let near =
            (0..board.shape().square_count() / usize::from(board.k()).pow(2) + 1).map(|_| random_square());
        let second = near.min_by_key(distance).unwrap_or(first);
        Players {
            focus: ByMark::from_fn(|mark| if mark == board.opener() { first } else { second }),
            // Long lines only grow in games where the players leave each other alone.
            wariness: rng.f64().powi(i32::from(board.k()) - 2),
            least_need: rng.u8(2..=if wins_in == 1 { 2 } else { 3 }),
        }
    }

    /// A random move, likelier the more it adds to the mover's lines and takes from the opponent's.
    /// A player who has been `warned` thinks only of the opponent's.
    pub fn pick(&self, position: &Position, warned: bool, rng: &mut Rng) -> Option<Square> {
        let (board, mover) = (position.board(), position.to_move());
        let focus = self.focus[mover];
        let mut pulls = vec![0.0; board.shape().area()];
        for (line, squares) in board.lines().enumerate() {
            let weight = |need: u8| GROWTH.powi(i32::from(board.k() - need));
            let own = match position.needs(mover, line) {
                Some(need) if need < self.least_need || warned => 0.0,
                Some(need) if squares.contains(&focus) => FOCUS_PULL * weight(need),
                // An empty line has no pull, so that play stays together on a large board.
                Some(need) => weight(need) - 1.0,
                None => 0.0,
            };
            let theirs = position.needs(mover.other(), line).map_or(0.0, |need| weight(need) - 1.0);
            let pull = own + if warned { theirs } else { self.wariness * theirs };
            if pull > 0.0 {
                squares.iter().for_each(|&square| pulls[board.shape().index(square)] += pull);
            }
        }
        if !warned {
            pulls[board.shape().index(focus)] = 0.0;
        }

        // The least of these lots falls to each square in proportion to its weight.
        let mut draw_lot = |square| -rng.f64().ln() / (pulls[board.shape().index(square)].powi(2) + 1.0);
        let lots = position.legal_moves().map(|square| (draw_lot(square), square));
        lots.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, square)| square)
    }
}
