//! Draws on long lines, by a pairing that repeats across the plane (Hales and Jewett, 1963).
//!
//! A tile of 8 by 8 squares, wrapped round at its edges, has 32 rings: 8 in each of the four directions.
//! If its 64 squares are cut into 32 dominoes, one along each ring, then any 9 squares in a row hold a whole
//! domino. The defender answers each mark with the other half. Matching rarely finds so tight a pairing.

use std::sync::LazyLock;

use super::goal::Answer;
use crate::engine::{Board, Direction, Mark, Position, Square};

const SIDE: u8 = 8;

/// The squares of the tile, one bit each.
type Squares = u64;

/// For each square of the tile, the squares of its domino.
static DOMINOES: LazyLock<[Squares; 64]> = LazyLock::new(|| {
    let mut dominoes = [0; 64];
    let is_covered = cover(&all_dominoes(), &mut dominoes);
    debug_assert!(is_covered);
    dominoes
});

/// Whether every line is long enough to hold a domino.
pub fn suits(board: &Board) -> bool {
    board.k() > SIDE
}

/// Shows that `attacker` can never complete a line, if some shift of the tiling pairs all of their lines.
/// A defender who has the move may block what it leaves over.
pub fn holds(position: &Position, attacker: Mark) -> Option<Answer<Square>> {
    let board = position.board();
    debug_assert!(suits(board));
    // A line with no mark on it has all its dominoes whole.
    let is_begun = |line: &usize| position.needs(attacker, *line).is_some_and(|need| need < board.k());
    let begun: Vec<_> = (0..board.lines().len()).filter(is_begun).map(|line| board.line(line)).collect();
    let is_free = |square: &Square| position.mark_at(*square).is_none();

    tile().find_map(|shift| {
        let place = |square: Square| bit(square.row + shift.row, square.col + shift.col);
        let is_free_domino = |pair: &[Square]| {
            let (first, second) = (place(pair[0]), place(pair[1]));
            DOMINOES[first.ilog2() as usize] == first | second && pair.iter().all(is_free)
        };
        let mut unpaired = begun.iter().filter(|line| !line.windows(2).any(is_free_domino));
        let Some(first) = unpaired.next() else { return Some(Answer { attacker_wins: false, best: None }) };
        if position.to_move() == attacker {
            return None;
        }
        let mut blocks: Vec<_> = first.iter().copied().filter(is_free).collect();
        for line in unpaired {
            blocks.retain(|square| line.contains(square));
            if blocks.is_empty() {
                return None;
            }
        }
        Some(Answer { attacker_wins: false, best: Some(*blocks.first()?) })
    })
}

fn tile() -> impl Iterator<Item = Square> {
    (0..SIDE).flat_map(|row| (0..SIDE).map(move |col| Square::new(row, col)))
}

fn bit(row: u8, col: u8) -> Squares {
    1 << (row % SIDE * SIDE + col % SIDE)
}

#[derive(Clone, Copy)]
struct Domino {
    squares: Squares,
    ring: usize,
}

fn all_dominoes() -> Vec<Domino> {
    let mut dominoes = Vec::new();
    for (way, Direction { down, right }) in Direction::OF_LINES.into_iter().enumerate() {
        for Square { row, col } in tile() {
            let next = bit(row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            // This stays the same along a ring.
            let offset = (row as i8 * right - col as i8 * down).rem_euclid(SIDE as i8);
            dominoes.push(Domino {
                squares: bit(row, col) | next,
                ring: way * usize::from(SIDE) + offset as usize,
            });
        }
    }
    dominoes
}

/// Exact cover by backtracking: fills in `laid` from the dominoes that still fit, the scarcest first.
fn cover(fitting: &[Domino], laid: &mut [Squares; 64]) -> bool {
    let covers = |domino: &Domino, square: usize| domino.squares >> square & 1 == 1;
    let choices_at = |square: usize| fitting.iter().filter(move |domino| covers(domino, square));
    let bare = (0..laid.len()).filter(|&square| laid[square] == 0);
    let Some(square) = bare.min_by_key(|&square| choices_at(square).count()) else { return true };
    for domino in choices_at(square) {
        let ends = [domino.squares.trailing_zeros(), domino.squares.ilog2()].map(|end| end as usize);
        let fits = |other: &Domino| other.ring != domino.ring && other.squares & domino.squares == 0;
        let rest: Vec<_> = fitting.iter().copied().filter(fits).collect();
        ends.iter().for_each(|&end| laid[end] = domino.squares);
        if cover(&rest, laid) {
            return true;
        }
        ends.iter().for_each(|&end| laid[end] = 0);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dominoes_do_not_overlap_and_any_nine_squares_in_a_row_hold_one() {
        for (square, &domino) in DOMINOES.iter().enumerate() {
            let holders = (0..64).filter(|&other| DOMINOES[other] >> square & 1 == 1);
            assert_eq!(holders.map(|other| DOMINOES[other]).collect::<Vec<_>>(), [domino, domino]);
        }
        for direction in Direction::OF_LINES {
            for start in tile() {
                let line = Square::new(start.row, start.col + SIDE).ray(direction).take(9);
                let places: Vec<_> = line.map(|square| bit(square.row, square.col)).collect();
                assert!(places.windows(2).any(|pair| DOMINOES.contains(&(pair[0] | pair[1]))));
            }
        }
    }
}
