//! A slow, obvious solver to check the fast one against, on boards of up to 64 places.

use std::collections::HashMap;

use tictactoe::engine::{Mark, Outcome, Position, Shape, Square};
use tictactoe::solver::proof::Limit;
use tictactoe::solver::{Score, Value};

/// Values and distances, with a memo for one board.
#[derive(Default)]
pub struct Minimax(Option<Oracle>);

impl Minimax {
    pub fn score(&mut self, position: &Position) -> Score {
        if let Some(Outcome::Won(_)) = position.outcome() {
            return Score { value: Value::Loss, plies: Some(0) };
        }
        let mover = position.to_move();
        let oracle = self.0.get_or_insert_with(|| Oracle::new(position, mover));
        for (attacker, value) in [(mover, Value::Win), (mover.other(), Value::Loss)] {
            let mut wins_in = |moves| oracle.search(Marks::of(position, attacker), attacker == mover, moves);
            if wins_in(u16::MAX) {
                let moves = (1..u16::MAX).find(|&moves| wins_in(moves)).unwrap();
                return Score { value, plies: Some(2 * moves - u16::from(attacker == mover)) };
            }
        }
        Score { value: Value::Draw, plies: None }
    }

    pub fn of_move(&mut self, position: &Position, square: Square) -> Score {
        let reply = self.score(&position.after(square).unwrap());
        Score { value: -reply.value, plies: reply.plies.map(|plies| plies + 1) }
    }
}

/// Any marks on a board, whether or not play could reach them, as bits in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Marks {
    attacker: u64,
    defender: u64,
    free: u64,
}

impl Marks {
    fn of(position: &Position, attacker: Mark) -> Marks {
        let shape = position.board().shape();
        let holding = |mark| {
            let squares = shape.squares().filter(|&square| position.mark_at(square) == mark);
            squares.map(|square| 1 << shape.index(square)).sum()
        };
        Marks {
            attacker: holding(Some(attacker)),
            defender: holding(Some(attacker.other())),
            free: holding(None),
        }
    }
}

/// Whether one side can force a line.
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
        Oracle {
            shape: shape.clone(),
            lines: position.board().lines().map(|line| line.iter().copied().map(bit).sum()).collect(),
            marks: Marks::of(position, attacker),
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
        let moves = moves.min(marks.free.count_ones().div_ceil(2) as u16);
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
