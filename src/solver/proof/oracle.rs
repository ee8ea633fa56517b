//! Random positions, and a slow, obvious search to test the parts of the proof search against.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;

use super::Limit;
use super::bits::Bits;
use super::exhaustive::{BitGraph, LiveParts};
use crate::engine::{Board, Mark, Name, Position, Shape, Square};

/// How many cases a seeded test runs. `CASES` raises it for a long run by hand.
pub fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    (0..std::env::var("CASES").map_or(usual, |cases| cases.parse().unwrap())).map(Rng::with_seed)
}

/// A game on a board with a few holes and no more than 64 places, played until about `free` squares are
/// left, in which neither side can win at once.
pub fn quiet_position(rng: &mut Rng, longest_side: usize, free: usize) -> Position {
    loop {
        let (rows, cols) = (rng.usize(3..=longest_side), rng.usize(4..=longest_side));
        let shape = Shape::from_fn(rows, cols, |_| rng.u8(..12) > 0).unwrap();
        let Ok(board) = Board::new(Name::shortened("random"), shape, rng.u8(3..=5)) else { continue };
        let mut position = Position::new(Arc::new(board));
        let is_quiet =
            |position: &Position| Mark::BOTH.iter().all(|&mark| position.threats(mark).next().is_none());
        for _ in 0..rows * cols * 2 {
            let moves: Vec<_> = position.legal_moves().collect();
            if moves.len() <= free {
                break;
            }
            position.play(rng.choice(moves).unwrap()).unwrap();
            if !is_quiet(&position) {
                position.undo();
            }
        }
        if (1..=free).contains(&position.legal_moves().count()) {
            return position;
        }
    }
}

pub fn graph(position: &Position) -> BitGraph<1, 2> {
    BitGraph::new(position, LiveParts::of(position))
}

/// The free squares that are not in the zone.
pub fn outside(position: &Position, graph: &BitGraph<1, 2>, zone: Bits<1>) -> Vec<Square> {
    let is_outside = |square: &Square| graph.number(*square).is_none_or(|number| !zone.contains(number));
    position.legal_moves().filter(is_outside).collect()
}

/// Any marks on a board, whether or not play could reach them, as bits in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Marks {
    attacker: u64,
    defender: u64,
    free: u64,
}

pub struct Oracle {
    shape: Shape,
    lines: Vec<u64>,
    marks: Marks,
    /// In the Maker-Breaker game, a line of the defender's counts for nothing.
    defender_can_win: bool,
    known: HashMap<(Marks, bool, u16), bool>,
}

impl Oracle {
    pub fn new(position: &Position, attacker: Mark) -> Oracle {
        let shape = position.board().shape();
        let bit = |square: Square| 1u64 << shape.index(square);
        let holding =
            |mark| shape.squares().filter(|&square| position.mark_at(square) == mark).map(bit).sum();
        Oracle {
            shape: shape.clone(),
            lines: position.board().lines().map(|line| line.iter().copied().map(bit).sum()).collect(),
            marks: Marks {
                attacker: holding(Some(attacker)),
                defender: holding(Some(attacker.other())),
                free: holding(None),
            },
            defender_can_win: true,
            known: HashMap::new(),
        }
    }

    pub fn maker_breaker(position: &Position, maker: Mark) -> Oracle {
        Oracle { defender_can_win: false, ..Oracle::new(position, maker) }
    }

    /// Whether the attacker, moving first, wins once each side has been given these further squares.
    pub fn attack_wins(&mut self, attacker: &[Square], defender: &[Square], limit: Limit) -> bool {
        self.search(self.given(attacker, defender), true, moves_in(limit))
    }

    /// The same, with the defender moving first.
    pub fn defence_fails(&mut self, attacker: &[Square], defender: &[Square], limit: Limit) -> bool {
        self.search(self.given(attacker, defender), false, moves_in(limit))
    }

    fn given(&self, attacker: &[Square], defender: &[Square]) -> Marks {
        let bits =
            |squares: &[Square]| squares.iter().map(|&square| 1 << self.shape.index(square)).sum::<u64>();
        let (attacker, defender) = (bits(attacker), bits(defender));
        Marks {
            attacker: self.marks.attacker | attacker,
            defender: self.marks.defender | defender,
            free: self.marks.free & !attacker & !defender,
        }
    }

    fn search(&mut self, marks: Marks, attacker_moves: bool, moves: u16) -> bool {
        let has_line = |held: u64| self.lines.iter().any(|line| line & !held == 0);
        if has_line(marks.attacker) {
            return true;
        }
        if self.defender_can_win && has_line(marks.defender) || marks.free == 0 || moves == 0 {
            return false;
        }
        if let Some(&known) = self.known.get(&(marks, attacker_moves, moves)) {
            return known;
        }
        let mut squares = (0..64).map(|place| 1 << place).filter(|bit| marks.free & bit != 0);
        let wins = if attacker_moves {
            squares.any(|bit| {
                self.search(
                    Marks { attacker: marks.attacker | bit, free: marks.free ^ bit, ..marks },
                    false,
                    moves - 1,
                )
            })
        } else {
            squares.all(|bit| {
                self.search(
                    Marks { defender: marks.defender | bit, free: marks.free ^ bit, ..marks },
                    true,
                    moves,
                )
            })
        };
        self.known.insert((marks, attacker_moves, moves), wins);
        wins
    }
}

fn moves_in(limit: Limit) -> u16 {
    match limit {
        Limit::Unlimited => u16::MAX,
        Limit::Moves(moves) => moves,
    }
}
