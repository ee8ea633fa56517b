//! Proves draws on boards of any size, where lines are long, by cutting the plane into square tiles.
//!
//! Each line of `k` is held to need only its longest piece within one tile. The defender answers every move in
//! the tile where it was made, so if Breaker holds on one tile, the attacker can never complete a line. Such a
//! tile is known to exist from eight in a row up (Zetters, 1980), and is found by search when first needed.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::Answer;
use super::bits::Bits;
use super::maker_breaker::{Hypergraph, MakerBreaker};
use crate::engine::{Direction, K_RANGE, Mark, Position, Square};
use crate::solver::Budget;

pub const LEAST_K: u8 = 8;
/// The largest tile whose squares fit in one word.
const LONGEST_SIDE: i32 = 8;
const TABLE_BYTES: usize = 1 << 20;

/// A row and a column, which may lie off the board.
type Point = (i32, i32);

pub struct Tile {
    pub side: i32,
    /// The pieces of lines, over squares that are numbered in reading order.
    pub pieces: Vec<Bits<1>>,
    /// It keeps the proof for the empty tile, which has the answers to the first moves.
    prover: MakerBreaker<1>,
}

impl Tile {
    /// The smallest tile on which Breaker holds.
    pub fn for_lines_of(k: u8) -> Option<&'static Tile> {
        const KS: usize = *K_RANGE.end() as usize + 1;
        static TILES: [OnceLock<Option<Tile>>; KS] = [const { OnceLock::new() }; KS];
        let holds = |tile: &Tile| {
            let (game, budget) = (Hypergraph::new(tile.pieces.clone()), Budget::unlimited().on_one_thread());
            tile.prover.solve(&game, false, &budget).is_some_and(|answer| !answer.attacker_wins)
        };
        let find = || (1..=LONGEST_SIDE).map(|side| Tile::new(side, k)).find(holds);
        if k < LEAST_K { None } else { TILES[usize::from(k)].get_or_init(find).as_ref() }
    }

    fn new(side: i32, k: u8) -> Tile {
        let number = |(row, col): Point| (row.rem_euclid(side) * side + col.rem_euclid(side)) as usize;
        let tile_of = |(row, col): Point| (row.div_euclid(side), col.div_euclid(side));
        let mut pieces = Vec::new();
        for direction in Direction::OF_LINES {
            let (down, right) = (i32::from(direction.down), i32::from(direction.right));
            // The pieces of the line that starts on each square, longest first.
            let cut_up = |(row, col): Point| {
                let line: Vec<_> =
                    (0..k.into()).map(|step: i32| (row + step * down, col + step * right)).collect();
                let runs = line.chunk_by(|&one, &other| tile_of(one) == tile_of(other));
                let mut runs: Vec<Bits<1>> =
                    runs.map(|run| run.iter().copied().map(number).collect()).collect();
                runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
                runs
            };
            // The lines with the least choice go first, since their pieces may serve for the others too.
            let mut lines: Vec<_> = points(side).map(cut_up).collect();
            lines.sort_by_key(|runs| {
                (runs[0].len(), runs.iter().filter(|run| run.len() == runs[0].len()).count())
            });
            let mut chosen: Vec<Bits<1>> = Vec::new();
            for runs in lines {
                if !runs.iter().any(|&run| chosen.iter().any(|&piece| (piece - run).is_empty())) {
                    chosen.push(runs[0]);
                }
            }
            // A hypergraph's lines must be in order along each row, column and diagonal.
            let track = |square: i32| square / side * right - square % side * down;
            chosen.sort_by_key(|piece| (piece.first().map(|square| track(square as i32)), piece.0));
            pieces.extend(chosen);
        }
        Tile { side, pieces, prover: MakerBreaker::new(Vec::new(), TABLE_BYTES) }
    }

    /// Lays the tiles in each way until Breaker holds on all that have marks of the attacker's. As with
    /// [`MakerBreaker::solve`], a win for the attacker proves nothing, and `None` means that the budget ran out.
    pub fn solve(&self, position: &Position, attacker: Mark, budget: &Budget) -> Option<Answer<Square>> {
        let marks = position.moves().iter().filter(|&&at| position.mark_at(at) == Some(attacker));
        // A defender who has the move answers in the tile where the attacker has just played.
        let unanswered = position.moves().last().filter(|_| position.to_move() != attacker);
        'shifts: for (down, right) in points(self.side) {
            let start = |at: u8, shift: i32| i32::from(at) - (i32::from(at) + shift) % self.side;
            let corner_of = |at: &Square| (start(at.row, down), start(at.col, right));
            let mut best = None;
            for corner in marks.clone().map(corner_of).collect::<BTreeSet<_>>() {
                let breaker_moves = unanswered.map(corner_of) == Some(corner);
                let answer =
                    self.prover.solve(&self.game(position, attacker, corner), breaker_moves, budget)?;
                if answer.attacker_wins {
                    continue 'shifts;
                }
                best = best.or(answer.best.and_then(|reply| self.square(position, corner, reply)));
            }
            return Some(Answer { attacker_wins: false, best });
        }
        Some(Answer { attacker_wins: true, best: None })
    }

    /// What is left of the game on the tile that has this top left corner.
    fn game(&self, position: &Position, attacker: Mark, corner: Point) -> Hypergraph<1> {
        let holding = |mark: Option<Mark>| -> Bits<1> {
            let holds = |&number: &usize| {
                self.square(position, corner, number).is_some_and(|at| position.mark_at(at) == mark)
            };
            (0..(self.side * self.side) as usize).filter(holds).collect()
        };
        let (free, taken) = (holding(None), holding(Some(attacker)));
        Hypergraph::new(
            self.pieces.iter().map(|&piece| piece - taken).filter(|&rest| (rest - free).is_empty()),
        )
    }

    /// `None` for a hole, or a place off the board.
    fn square(&self, position: &Position, (top, left): Point, number: usize) -> Option<Square> {
        let (row, col) = (top + number as i32 / self.side, left + number as i32 % self.side);
        position.board().shape().has_at(row, col).then(|| Square::new(row as u8, col as u8))
    }
}

pub fn points(side: i32) -> impl Iterator<Item = Point> {
    (0..side).flat_map(move |row| (0..side).map(move |col| (row, col)))
}
