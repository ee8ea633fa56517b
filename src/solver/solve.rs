//! Values and distances, built from the proof search's yes-or-no answers.

use std::ops::Neg;

use super::Budget;
use super::proof::{Answer, Goal, Limit, Prover, Role};
use crate::engine::{Mark, Outcome, Position, Square};

/// `solve` looks for the distance with this many nodes, and this part of what the value took.
const DISTANCE_NODES: u64 = 1_500;
const DISTANCE_SHARE: u64 = 16;
/// Nodes are slower on a large board, so it gets fewer: half as many with this many lines, and so on.
const SLOW_LINES: u64 = 256;

/// The result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Loss,
    Draw,
    Win,
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Draw => Value::Draw,
            Value::Win => Value::Loss,
        }
    }
}

/// A proven value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub value: Value,
    /// The exact number of moves, by both sides, to the end. `None` for a draw, or where it is not proven.
    pub plies: Option<u16>,
}

impl Score {
    /// The distance in the mover's own moves.
    pub fn own_moves(self) -> Option<u16> {
        self.plies.map(|plies| plies.div_ceil(2))
    }

    /// Whether there is nothing more to find out.
    pub fn is_complete(self) -> bool {
        self.value == Value::Draw || self.plies.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub score: Score,
    /// A move that gets the score. `None` once the game is over.
    pub best: Option<Square>,
}

/// Answers questions about one position, and remembers what it has proven from one to the next.
/// Every method returns `None` if the budget runs out first; none of them guesses.
pub struct Solver<'a> {
    pub(super) position: &'a Position,
    pub(super) prover: Prover<'a>,
}

impl<'a> Solver<'a> {
    /// Its proofs may grow to a third of the budget's memory.
    pub fn new(position: &'a Position, budget: &Budget) -> Solver<'a> {
        Solver { position, prover: Prover::new(position, budget.memory() / 3) }
    }

    /// Proves the value, and the distance too where that adds little to the time.
    pub fn solve(&self, budget: &Budget) -> Option<Solution> {
        let nodes_before = budget.nodes();
        let solution = self.value(budget)?;
        let nodes = DISTANCE_NODES + (budget.nodes() - nodes_before) / DISTANCE_SHARE;
        let slowness = 1 + self.position.board().lines().len() as u64 / SLOW_LINES;
        Some(self.with_distance(solution, &budget.at_most(nodes / slowness)))
    }

    pub fn value(&self, budget: &Budget) -> Option<Solution> {
        match self.position.outcome() {
            Some(Outcome::Won(_)) => {
                Some(Solution { score: Score { value: Value::Loss, plies: Some(0) }, best: None })
            }
            Some(Outcome::Tied) => {
                Some(Solution { score: Score { value: Value::Draw, plies: None }, best: None })
            }
            None => {
                let (value, best) = self.value_after(&[], budget)?;
                Some(Solution {
                    score: Score { value, plies: None },
                    best: best.or_else(|| self.prover.resistance(&[])),
                })
            }
        }
    }

    /// Adds the exact distance, and a move that gets it, if there is time.
    pub fn with_distance(&self, solution: Solution, budget: &Budget) -> Solution {
        let Score { value, .. } = solution.score;
        let found = if solution.score.is_complete() { None } else { self.distance_after(&[], value, budget) };
        found.map_or(solution, |(plies, best)| Solution {
            score: Score { value, plies: Some(plies) },
            best: best.or(solution.best),
        })
    }

    /// The value of a legal move, with its distance only if it wins at once.
    pub fn move_value(&self, square: Square, budget: &Budget) -> Option<Score> {
        if self.position.wins_at(self.position.to_move(), square) {
            return Some(Score { value: Value::Win, plies: Some(1) });
        }
        self.value_after(&[square], budget).map(|(value, _)| Score { value, plies: None })
    }

    /// The value for this position's mover after further moves, and the move that then gets it.
    fn value_after(&self, after: &[Square], budget: &Budget) -> Option<(Value, Option<Square>)> {
        let mover = self.position.to_move();
        let [attack, defence] = if self.position.moves().is_empty() && after.is_empty() {
            // The opener cannot lose, or they would steal the winning strategy. So the second question can wait.
            let attack = self.ask(after, mover, Limit::Unlimited, budget)?;
            let defence = if attack.attacker_wins {
                None
            } else {
                self.ask(after, mover.other(), Limit::Unlimited, budget)
            };
            [Some(attack), defence]
        } else {
            let goals = [mover, mover.other()].map(|attacker| self.goal(after, attacker, Limit::Unlimited));
            self.prover.prove(after, goals, budget)
        };
        match (attack, defence) {
            (Some(Answer { attacker_wins: true, best }), _) => Some((Value::Win, best)),
            (_, Some(Answer { attacker_wins: true, .. })) => Some((Value::Loss, None)),
            (Some(_), Some(Answer { best, .. })) => Some((Value::Draw, best)),
            _ => None,
        }
    }

    /// The plies from this position to the end, and the best move after `after`, for a proven win or
    /// loss. It allows the winner one more move at a time until that is enough.
    pub(super) fn distance_after(
        &self,
        after: &[Square],
        value: Value,
        budget: &Budget,
    ) -> Option<(u16, Option<Square>)> {
        let mover = self.position.to_move();
        let winner = if value == Value::Win { mover } else { mover.other() };
        let mut longest_defence = None;
        for moves in 1..u16::MAX {
            let answer = self.ask(after, winner, Limit::Moves(moves), budget)?;
            if answer.attacker_wins {
                let plies = after.len() as u16 + 2 * moves - u16::from(self.mover_after(after) == winner);
                return Some((plies, answer.best.or(longest_defence)));
            }
            longest_defence = answer.best;
        }
        None
    }

    /// Whether `attacker` can force a line within the limit, after `after`.
    pub(super) fn wins(
        &self,
        after: &[Square],
        attacker: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<bool> {
        self.ask(after, attacker, limit, budget).map(|answer| answer.attacker_wins)
    }

    pub(super) fn ask(
        &self,
        after: &[Square],
        attacker: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<Answer<Square>> {
        let [answer] = self.prover.prove(after, [self.goal(after, attacker, limit)], budget);
        answer
    }

    /// Whether so few squares matter that a full proof is a fair hope.
    pub(super) fn is_small(&self) -> bool {
        self.prover.is_small()
    }

    /// The moves that could matter, the most promising at a glance first.
    pub(super) fn likely_moves(&self) -> Vec<Square> {
        self.prover.likely_moves()
    }

    fn goal(&self, after: &[Square], attacker: Mark, limit: Limit) -> Goal {
        Goal {
            mover: if self.mover_after(after) == attacker { Role::Attacker } else { Role::Defender },
            limit,
        }
    }

    fn mover_after(&self, after: &[Square]) -> Mark {
        self.position.mover_at(self.position.moves().len() + after.len())
    }
}
