//! Picks the strongest of the moves that keep a proven value: the quickest win, the longest defence, or the
//! draw that leaves the opponent the most ways to go wrong.

use std::cmp::Reverse;

use super::proof::Limit;
use super::search::{by_static_weight, static_weight};
use super::solve::symmetry_classes;
use super::{Budget, Evaluation, Score, Solution, Solver, Value};
use crate::engine::{Position, Square};

/// Any move that holds a draw is perfect, so the search for traps gets only this share of the budget.
const TRAP_SHARE: f64 = 0.4;
/// The work given to each question of whether a reply walks into a trap.
const TRAP_NODES: u64 = 400;

impl Solver<'_> {
    /// [`Solver::solve`], for a move that is to be played or suggested. Where several moves keep a proven
    /// value, it spends more of the budget on picking the strongest.
    pub fn choose(&self, budget: &Budget) -> Evaluation {
        let evaluation = self.solve(budget);
        // On a large board the distances are out of reach.
        let Some(solution) = evaluation.proven().filter(|found| found.best.is_some() && self.expects_proof())
        else {
            return evaluation;
        };
        let (equals, score) = match solution.score.value {
            Value::Draw => (self.best_traps(&budget.share(TRAP_SHARE)), solution.score),
            Value::Win => self.quickest_wins(solution, budget),
            Value::Loss => self.longest_defences(budget),
        };
        Evaluation::Proven(Solution { score, best: self.rng.borrow_mut().choice(equals).or(solution.best) })
    }

    fn quickest_wins(&self, solution: Solution, budget: &Budget) -> (Vec<Square>, Score) {
        let Solution { score, best } = self.with_distance(solution, &budget.share(0.5));
        let Some(moves) = score.own_moves() else { return (Vec::from_iter(best), score) };
        let (me, rest) = (self.position.to_move(), Limit::Moves(moves - 1));
        let is_as_quick = |square| {
            self.position.wins_at(me, square) || self.wins(&[square], me, rest, budget) == Some(true)
        };
        (moves_where(self.position, is_as_quick).chain(best).collect(), score)
    }

    /// Allows the opponent one more move at a time, and keeps the last defences to survive.
    fn longest_defences(&self, budget: &Budget) -> (Vec<Square>, Score) {
        let opponent = self.position.to_move().other();
        let mut survivors: Vec<_> = self.position.threats(opponent).collect();
        if survivors.is_empty() {
            survivors = by_static_weight(self.position);
        }
        let mut plies = None;
        for moves in (1..u16::MAX).take_while(|_| !budget.is_spent()) {
            let mut left = survivors.clone();
            left.retain(|&square| self.wins(&[square], opponent, Limit::Moves(moves), budget) != Some(true));
            if left.is_empty() {
                plies = Some(2 * moves);
                break;
            }
            survivors = left;
        }
        // They are in order of weight, and a heavy move gives a fallible opponent the most to do.
        survivors.truncate(3);
        (survivors, Score { value: Value::Loss, plies })
    }

    /// In a drawn position: the moves that hold the draw and leave the opponent the most ways to go wrong.
    fn best_traps(&self, budget: &Budget) -> Vec<Square> {
        let me = self.position.to_move();
        let mut classes = symmetry_classes(self.position);
        classes.sort_by_cached_key(|class| Reverse(static_weight(self.position, class[0])));
        let (mut most, mut best) = (0, Vec::new());
        for class in classes {
            let square = class[0];
            let holds = self.wins(&[square], me.other(), Limit::Unlimited, &budget.share(0.5)) == Some(false);
            let Some(next) = self.position.after(square).ok().filter(|_| holds) else { continue };
            // No reply wins at once, since the move holds.
            let wins_after =
                |reply| self.wins(&[square, reply], me, Limit::Unlimited, &budget.at_most(TRAP_NODES));
            let traps = moves_where(&next, |reply| wins_after(reply) == Some(true)).count();
            if budget.is_spent() {
                break;
            }
            if traps > most {
                (most, best) = (traps, Vec::new());
            }
            if traps == most {
                best.extend(class);
            }
        }
        best
    }
}

/// The legal moves that pass a test, which is run once for each set of symmetric moves.
fn moves_where(position: &Position, test: impl Fn(Square) -> bool) -> impl Iterator<Item = Square> {
    symmetry_classes(position).into_iter().filter(move |class| test(class[0])).flatten()
}
