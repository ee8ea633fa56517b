//! How promising each square looks with no search and no network, which holds for any length of line.

use fastrand::Rng;

use crate::engine::{Mark, Position, Square};

/// How much each mark on a line multiplies its weight.
const GROWTH: u64 = 6;

/// A square weighs as much as the lines through it that either side can still finish.
pub fn weight(position: &Position, square: Square) -> u64 {
    let board = position.board();
    let needs =
        board.lines_through(square).flat_map(|line| Mark::BOTH.map(|mark| position.needs(mark, line)));
    needs.flatten().map(|need| GROWTH.pow((board.k() - need).into())).sum()
}

/// The legal moves, heaviest first. Of equals, those near the middle come first, give or take a step or two.
pub fn promising(position: &Position, rng: &mut Rng) -> Vec<Square> {
    let centre = position.board().shape().centre().unwrap_or_default();
    let mut moves: Vec<_> = position.legal_moves().collect();
    moves.sort_by_cached_key(|&square| {
        let steps = square.row.abs_diff(centre.row).max(square.col.abs_diff(centre.col));
        (std::cmp::Reverse(weight(position, square)), steps.max(1), rng.u32(..))
    });
    moves
}
