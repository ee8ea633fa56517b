//! [`Solver`]: the one way to ask about a position.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Neg;
use std::time::Duration;

use fastrand::Rng;

use super::Budget;
use super::proof::exhaustive::Ruleset;
use super::proof::{Answer, Limit, Prover};
use super::search::{Candidate, Search, by_static_weight};
use crate::engine::{Mark, Outcome, Position, Square};

/// The proofs leave this share of a budget, up to a limit, for the estimate.
const ESTIMATE_SHARE: f64 = 0.1;
const LONGEST_ESTIMATE: Duration = Duration::from_secs(1);
/// In a budget that stops early, the proofs get this share before the search: where few squares are left,
/// and where lines are so short that even a large board is often won by force. Elsewhere the time is better
/// spent on the search.
const SMALL_BOARD_SHARE: f64 = 0.6;
const SHORT_LINE_SHARE: f64 = 0.3;
const LONGEST_SHORT_LINE: u8 = 4;
/// The share of what the search left that goes on proving a win that it expects.
const EXPECTED_WIN_SHARE: f64 = 0.1;
/// With short lines, the share of the estimate's budget for the search, and then for each check of a move.
const CHECKED_SEARCH_SHARE: f64 = 0.6;
const CHECK_SHARE: f64 = 0.4;

/// A quick look for the distance takes this many nodes, and one for every so many that the value took.
const QUICK_DISTANCE_NODES: u64 = 1_500;
const VALUE_NODES_PER_DISTANCE_NODE: u64 = 16;
/// Nodes are slower on a large board, so it gets fewer: half as many with this many lines, and so on.
const SLOW_LINES: u64 = 256;

/// The nodes for each move in the first round of `score_moves`, and how much more each round allows.
const FIRST_MOVE_NODES: u64 = 500;
const MOVE_NODES_GROWTH: u64 = 4;
/// A value is worth more than a distance, so while one is missing a distance gets this part of a turn.
const DISTANCES_PER_TURN: u64 = 8;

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

/// What the solver makes of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Proven(Solution),
    /// Nothing was proven within the budget. This is the search's move, and how good it seems.
    Estimated(Candidate),
}

impl Evaluation {
    pub fn proven(self) -> Option<Solution> {
        match self {
            Evaluation::Proven(solution) => Some(solution),
            Evaluation::Estimated(_) => None,
        }
    }

    /// The move to play. `None` once the game is over.
    pub fn best(self) -> Option<Square> {
        match self {
            Evaluation::Proven(solution) => solution.best,
            Evaluation::Estimated(candidate) => Some(candidate.square),
        }
    }

    /// The share of the points that the side to move can expect: 1 for a win, 0.5 for a draw, 0 for a loss.
    pub fn chance(self) -> f32 {
        match self {
            Evaluation::Proven(solution) => match solution.score.value {
                Value::Win => 1.0,
                Value::Draw => 0.5,
                Value::Loss => 0.0,
            },
            Evaluation::Estimated(candidate) => candidate.estimate.chance(),
        }
    }
}

/// Answers questions about one position, and remembers what it has found from one to the next.
///
/// Start with [`Solver::solve`]. The other methods add detail to what that has proven.
pub struct Solver<'a> {
    pub(super) position: &'a Position,
    pub(super) rng: RefCell<Rng>,
    pub(super) prover: Prover<'a>,
    search: RefCell<Search>,
}

impl<'a> Solver<'a> {
    /// Its proofs may grow to a third of the budget's memory.
    pub fn new(position: &'a Position, budget: &Budget) -> Solver<'a> {
        Solver {
            position,
            prover: Prover::new(position, budget.memory() / 3),
            rng: RefCell::new(Rng::with_seed(0)),
            search: RefCell::default(),
        }
    }

    /// The seed picks among moves that are equally good.
    pub fn with_seed(self, seed: u64) -> Solver<'a> {
        self.rng.replace(Rng::with_seed(seed));
        self
    }

    /// Carries on with the search from an earlier position, which [`Solver::into_search`] gave back.
    pub fn with_search(self, search: Search) -> Solver<'a> {
        self.search.replace(search);
        self
    }

    pub fn into_search(self) -> Search {
        self.search.into_inner()
    }

    /// The position's value and a move that gets it, or else an estimate. It answers however small the
    /// budget is, and returns as soon as it has a proof.
    pub fn solve(&self, budget: &Budget) -> Evaluation {
        if let Some(solution) = self.budget_for_proof(budget).and_then(|budget| self.prove(&budget)) {
            return Evaluation::Proven(solution);
        }
        let Some(candidate) = self.estimate(budget) else {
            return Evaluation::Proven(self.result());
        };
        self.prove_expected_win(candidate, budget)
            .map_or(Evaluation::Estimated(candidate), Evaluation::Proven)
    }

    /// The search's best `count` moves, as [`Search::rank`] gives them. Later proofs gain from what it sees.
    pub fn rank(
        &self,
        budget: &Budget,
        count: usize,
        report: &mut dyn FnMut(&[Candidate]),
    ) -> Vec<Candidate> {
        self.search.borrow_mut().rank(self.position, budget, count, report)
    }

    /// Adds the exact distance, and a move that gets it, if the budget is enough.
    pub fn with_distance(&self, solution: Solution, budget: &Budget) -> Solution {
        let Score { value, .. } = solution.score;
        let found = if solution.score.is_complete() { None } else { self.distance_after(&[], value, budget) };
        found.map_or(solution, |(plies, best)| Solution {
            score: Score { value, plies: Some(plies) },
            best: best.or(solution.best),
        })
    }

    /// Adds the distance only where that takes little work beside what the budget has been used for.
    pub fn with_quick_distance(&self, solution: Solution, budget: &Budget) -> Solution {
        let nodes = QUICK_DISTANCE_NODES + budget.nodes() / VALUE_NODES_PER_DISTANCE_NODE;
        let slowness = 1 + self.position.board().lines().len() as u64 / SLOW_LINES;
        self.with_distance(solution, &budget.at_most(nodes / slowness))
    }

    /// Both sides' moves from this position to the winning one, starting with the solution's own. If the
    /// solution has a distance, the line is that long. It is empty for a draw, or if the budget runs out.
    pub fn line(&self, solution: Solution, budget: &Budget) -> Vec<Square> {
        self.play_out(solution, budget).unwrap_or_default()
    }

    /// The proven value of a legal move, with its distance only if it wins at once.
    pub fn score_move(&self, square: Square, budget: &Budget) -> Option<Score> {
        if self.position.wins_at(self.position.to_move(), square) {
            return Some(Score { value: Value::Win, plies: Some(1) });
        }
        self.value_after(&[square], budget).map(|(value, _)| Score { value, plies: None })
    }

    /// Each legal move in reading order, with `None` for one that is still unknown when the budget ends.
    /// It reports a move's value as soon as that is proven, and again with its distance.
    pub fn score_moves(
        &self,
        budget: &Budget,
        report: &mut dyn FnMut(Square, Score),
    ) -> Vec<(Square, Option<Score>)> {
        let classes = symmetry_classes(self.position);
        let mut scores: BTreeMap<_, Option<Score>> =
            self.position.legal_moves().map(|square| (square, None)).collect();
        let mut record = |scores: &mut BTreeMap<_, _>, class: &[Square], score| {
            for &square in class {
                scores.insert(square, Some(score));
                report(square, score);
            }
        };
        let mut solution = None;
        // Each round allows more work, so that one hard move cannot hold up the easy ones.
        let mut nodes = FIRST_MOVE_NODES;
        while !scores.values().all(|score| score.is_some_and(Score::is_complete)) && !budget.is_spent() {
            // The position itself gets as much as all of its moves, since it finds a win far sooner.
            let for_position = budget.share(0.5).at_most(nodes.saturating_mul(classes.len() as u64));
            solution = solution.or_else(|| self.prove(&for_position));
            if let Some(Solution { score: Score { value, .. }, best: Some(best) }) = solution {
                // Its best move gets the value, and in a lost position so does every move.
                for class in classes.iter().filter(|class| value == Value::Loss || class.contains(&best)) {
                    if scores[&class[0]].is_none() {
                        record(&mut scores, class, Score { value, plies: None });
                    }
                }
            }
            let has_every_value = scores.values().all(Option::is_some);
            let distance_nodes = if has_every_value { nodes } else { nodes / DISTANCES_PER_TURN };
            for class in classes.iter().take_while(|_| !budget.is_spent()) {
                let found = match scores[&class[0]] {
                    None => self.score_move(class[0], &budget.at_most(nodes)),
                    Some(score) if score.is_complete() => None,
                    Some(score) => self.with_move_distance(class[0], score, &budget.at_most(distance_nodes)),
                };
                found.into_iter().for_each(|score| record(&mut scores, class, score));
            }
            nodes = nodes.saturating_mul(MOVE_NODES_GROWTH);
        }
        scores.into_iter().collect()
    }

    /// Whether `attacker` can force a line within the limit, after further moves, none of which may win.
    /// `None` if the budget runs out.
    pub(super) fn ask(
        &self,
        after: &[Square],
        attacker: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<Answer> {
        match limit {
            Limit::Unlimited => {
                self.prover.prove(after, &[attacker], &mut self.search.borrow_mut(), budget)[attacker]
            }
            Limit::Moves(_) => self.prover.search(after, attacker, Ruleset::Real(limit), budget),
        }
    }

    /// [`Solver::ask`], without the move.
    pub(super) fn wins(
        &self,
        after: &[Square],
        attacker: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<bool> {
        self.ask(after, attacker, limit, budget).map(|answer| answer.attacker_wins)
    }

    /// The loser's move after `after`. If the winner needs all of `limit`, they still will.
    pub(super) fn best_defence(
        &self,
        after: &[Square],
        winner: Mark,
        limit: Limit,
        budget: &Budget,
    ) -> Option<Square> {
        let longest = self.ask(after, winner, limit.less_one(), budget)?.best;
        longest.or_else(|| self.prover.resistance(after))
    }

    /// Whether a proof of any result is a fair hope, and not only of a win that the search expects.
    pub(super) fn expects_proof(&self) -> bool {
        self.prover.is_small() || self.has_short_lines()
    }

    fn has_short_lines(&self) -> bool {
        self.position.board().k() <= LONGEST_SHORT_LINE
    }

    fn budget_for_proof(&self, budget: &Budget) -> Option<Budget> {
        if !budget.stops_early() {
            return Some(budget.leaving(ESTIMATE_SHARE, LONGEST_ESTIMATE));
        }
        let share = if self.prover.is_small() { SMALL_BOARD_SHARE } else { SHORT_LINE_SHARE };
        let has_win_in_one = self.position.threats(self.position.to_move()).next().is_some();
        (self.expects_proof() || has_win_in_one).then(|| budget.share(share))
    }

    /// The solution of a game that is over.
    fn result(&self) -> Solution {
        let score = match self.position.outcome() {
            Some(Outcome::Won(_)) => Score { value: Value::Loss, plies: Some(0) },
            _ => Score { value: Value::Draw, plies: None },
        };
        Solution { score, best: None }
    }

    fn prove(&self, budget: &Budget) -> Option<Solution> {
        if self.position.outcome().is_some() {
            return Some(self.result());
        }
        if let Some(win) = self.position.threats(self.position.to_move()).next() {
            return Some(Solution { score: Score { value: Value::Win, plies: Some(1) }, best: Some(win) });
        }
        let (value, best) = self.value_after(&[], budget)?;
        Some(Solution {
            score: Score { value, plies: None },
            best: best.or_else(|| self.prover.resistance(&[])),
        })
    }

    /// The search's move, or `None` once the game is over. With short lines the network is less sure and
    /// proofs are quick, so a move that is proven to lose gives way to the likeliest that is not.
    fn estimate(&self, budget: &Budget) -> Option<Candidate> {
        let seed = self.rng.borrow_mut().u64(..);
        if !self.has_short_lines() {
            return self.search.borrow_mut().choose(self.position, budget, seed);
        }
        let candidate =
            self.search.borrow_mut().choose(self.position, &budget.share(CHECKED_SEARCH_SHARE), seed)?;
        let opponent = self.position.to_move().other();
        let holds = |&square: &Square| {
            self.wins(&[square], opponent, Limit::Unlimited, &budget.share(CHECK_SHARE)) != Some(true)
        };
        if candidate.estimate.seems_won() || candidate.estimate.seems_lost() || holds(&candidate.square) {
            return Some(candidate);
        }
        let other =
            by_static_weight(self.position).into_iter().take_while(|_| !budget.is_spent()).find(holds);
        Some(Candidate { square: other.unwrap_or(candidate.square), ..candidate })
    }

    /// A player needs no proof of a win that the search has followed to its end, but one that it only
    /// expects may lie beyond its depth.
    fn prove_expected_win(&self, Candidate { estimate, .. }: Candidate, budget: &Budget) -> Option<Solution> {
        let is_expected = estimate.is_lopsided() && estimate.chance() > 0.5;
        if !is_expected || estimate.seems_won() && budget.stops_early() {
            return None;
        }
        let budget = budget.share(if budget.stops_early() { EXPECTED_WIN_SHARE } else { 1.0 });
        let answer = self.ask(&[], self.position.to_move(), Limit::Unlimited, &budget)?;
        let best = answer.best.filter(|_| answer.attacker_wins)?;
        Some(Solution { score: Score { value: Value::Win, plies: None }, best: Some(best) })
    }

    /// The value for this position's mover after further moves, and the move that then gets it.
    fn value_after(&self, after: &[Square], budget: &Budget) -> Option<(Value, Option<Square>)> {
        let mover = self.position.to_move();
        if self.position.moves().is_empty() && after.is_empty() {
            // No first move loses, or the opener could steal the winning strategy.
            let Answer { attacker_wins, best } = self.ask(after, mover, Limit::Unlimited, budget)?;
            return Some((if attacker_wins { Value::Win } else { Value::Draw }, best));
        }
        let answers =
            self.prover.prove(after, &[mover, mover.other()], &mut self.search.borrow_mut(), budget);
        match (answers[mover], answers[mover.other()]) {
            (Some(Answer { attacker_wins: true, best }), _) => Some((Value::Win, best)),
            (_, Some(Answer { attacker_wins: true, .. })) => Some((Value::Loss, None)),
            (Some(_), Some(Answer { best, .. })) => Some((Value::Draw, best)),
            _ => None,
        }
    }

    fn with_move_distance(&self, square: Square, score: Score, budget: &Budget) -> Option<Score> {
        let plies = if self.position.wins_at(self.position.to_move(), square) {
            1
        } else {
            self.distance_after(&[square], score.value, budget)?.0
        };
        Some(Score { plies: Some(plies), ..score })
    }

    /// The plies from this position to the end, and the best move after `after`, for a proven win or
    /// loss. It allows the winner one more move at a time until that is enough.
    fn distance_after(
        &self,
        after: &[Square],
        value: Value,
        budget: &Budget,
    ) -> Option<(u16, Option<Square>)> {
        let mover = self.position.to_move();
        let winner = if value == Value::Win { mover } else { mover.other() };
        let winner_moves_next = self.position.mover_at(self.position.moves().len() + after.len()) == winner;
        let mut longest_defence = None;
        for moves in 1..u16::MAX {
            let answer = self.ask(after, winner, Limit::Moves(moves), budget)?;
            if answer.attacker_wins {
                let plies = after.len() as u16 + 2 * moves - u16::from(winner_moves_next);
                return Some((plies, answer.best.or(longest_defence)));
            }
            longest_defence = answer.best;
        }
        None
    }

    fn play_out(&self, solution: Solution, budget: &Budget) -> Option<Vec<Square>> {
        let winner = match solution.score.value {
            Value::Win => self.position.to_move(),
            Value::Loss => self.position.to_move().other(),
            Value::Draw => return None,
        };
        let mut limit = solution.score.own_moves().map_or(Limit::Unlimited, Limit::Moves);
        let mut position = self.position.clone();
        let mut line = Vec::new();
        let mut square = solution.best?;
        loop {
            if position.to_move() == winner {
                limit = limit.less_one();
            }
            position.play(square).ok()?;
            line.push(square);
            if position.outcome().is_some() {
                return Some(line);
            }
            // The winner takes this square, and the loser blocks it.
            let urgent = position.threats(winner).next();
            square = match urgent {
                Some(square) => square,
                None if position.to_move() == winner => self.ask(&line, winner, limit, budget)?.best?,
                None => self.best_defence(&line, winner, limit, budget)?,
            };
        }
    }
}

/// The legal moves, in sets that a symmetry of the position makes alike.
pub(super) fn symmetry_classes(position: &Position) -> Vec<Vec<Square>> {
    let symmetries: Vec<_> = position.symmetries().collect();
    let class_led_by = |square: Square| {
        let mut class: Vec<_> =
            symmetries.iter().map(|symmetry| symmetry.apply(square)).chain([square]).collect();
        class.sort();
        class.dedup();
        (class[0] == square).then_some(class)
    };
    position.legal_moves().filter_map(class_led_by).collect()
}
