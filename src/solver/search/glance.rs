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

/// The legal moves, heaviest first, and of equals those nearest the middle.
pub fn promising(position: &Position) -> Vec<Square> {
    let centre = position.board().shape().centre().unwrap_or_default();
    let squared = |one: u8, other: u8| u16::from(one.abs_diff(other)).pow(2);
    let mut moves: Vec<_> = position.legal_moves().collect();
    moves.sort_by_cached_key(|&square| {
        let distance = squared(square.row, centre.row) + squared(square.col, centre.col);
        (std::cmp::Reverse(weight(position, square)), distance)
    });
    moves
}

/// One of the heaviest moves. On an empty board that is the middle square or one beside it.
pub fn any_promising(position: &Position, rng: &mut Rng) -> Option<Square> {
    let mut moves = promising(position);
    let heaviest = weight(position, *moves.first()?);
    moves.truncate(9);
    moves.retain(|&square| weight(position, square) == heaviest);
    rng.choice(moves)
}
