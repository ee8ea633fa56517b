//! What is known about each move of a position, reported as it grows.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::{Position, Square};
use crate::solver::search::Candidate;
use crate::solver::{Budget, Score, Solution, Solver, Value};

/// How many moves are ranked where nothing better is known.
const RANKED: usize = 5;
/// The proofs and the search take turns, each twice as long as its last. This first turn is enough to prove
/// all of a small board, which then never shows an estimate.
const FIRST_TURN: Duration = Duration::from_millis(100);
/// A side that is ahead gets this share of the budget to prove a win, before any other move is looked at.
const WIN_FIRST_SHARE: f64 = 0.2;
/// More labels of one kind than this would bury the marks on the board.
const MOST_LABELS: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// Each move's score for the side that makes it.
    pub proven: BTreeMap<Square, Score>,
    /// How many legal moves are not proven.
    pub unproven: usize,
    /// The few that seem best among those, best first. There are none once a win is proven.
    pub estimated: Vec<Square>,
}

/// What the analysis has to say on a free square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveLabel {
    Proven(Score),
    /// Its place among the estimates, from 1.
    Ranked(usize),
    /// It is one of the few moves that are not known to lose.
    Unproven,
}

impl Analysis {
    pub fn count(&self, value: Value) -> usize {
        self.proven.values().filter(|score| score.value == value).count()
    }

    /// Whether so many moves lose that they go without labels.
    pub fn hides_losses(&self) -> bool {
        let losses = self.count(Value::Loss);
        losses > MOST_LABELS || 2 * losses > self.proven.len() + self.unproven
    }

    /// Whether every square without a label is a loss.
    pub fn rest_lose(&self) -> bool {
        self.unproven <= MOST_LABELS && self.hides_losses()
    }

    /// The squares that get a label.
    pub fn labels(&self, position: &Position) -> BTreeMap<Square, MoveLabel> {
        let (hides_losses, rest_lose) = (self.hides_losses(), self.rest_lose());
        let label =
            |square| match (self.proven.get(&square), self.estimated.iter().position(|&at| at == square)) {
                (Some(score), _) if score.value == Value::Loss && hides_losses => None,
                (Some(&score), _) => Some(MoveLabel::Proven(score)),
                (None, Some(place)) => Some(MoveLabel::Ranked(place + 1)),
                (None, None) => rest_lose.then_some(MoveLabel::Unproven),
            };
        position.legal_moves().filter_map(|square| Some((square, label(square)?))).collect()
    }
}

/// Reports each time that there is something new.
pub fn analyse(position: &Position, budget: &Budget, report: &mut dyn FnMut(&Analysis)) -> Analysis {
    let solver = Solver::new(position, budget);
    let analysis = Analysis { unproven: position.legal_moves().count(), ..Analysis::default() };
    let mut progress = AnalysisProgress { analysis, ranking: Vec::new(), report };
    let mut turn = FIRST_TURN;
    let next_turn = |turn| budget.within(turn).at_most(budget.nodes_left().div_ceil(2));
    if !solver.expects_proof() {
        let ranking = solver.rank(&next_turn(turn), RANKED, &mut |ranking| progress.rank(ranking));
        progress.rank(&ranking);
        if ranking.first().is_some_and(|best| best.estimate.chance() > 0.5)
            && let Some(Solution { score, best: Some(square) }) =
                solver.solve(&budget.share(WIN_FIRST_SHARE)).proven()
        {
            progress.prove(square, score);
        }
    }
    while !budget.is_spent() {
        solver.score_moves(&next_turn(turn), &mut |square, score| progress.prove(square, score));
        let Analysis { proven, unproven, .. } = &progress.analysis;
        if *unproven == 0 && proven.values().all(|score| score.is_complete()) {
            break;
        }
        if *unproven > 0 && progress.analysis.count(Value::Win) == 0 {
            // The shallow iterations of a later search are no news.
            let ranking = solver.rank(&next_turn(turn), RANKED, &mut |_| {});
            if progress.ranking.is_empty() || !budget.is_spent() {
                progress.rank(&ranking);
            }
        }
        turn = turn.saturating_mul(2);
    }
    progress.analysis
}

struct AnalysisProgress<'a> {
    analysis: Analysis,
    ranking: Vec<Candidate>,
    report: &'a mut dyn FnMut(&Analysis),
}

impl AnalysisProgress<'_> {
    fn prove(&mut self, square: Square, score: Score) {
        let known = self.analysis.proven.get(&square);
        if known.is_none_or(|known| !known.is_complete() && score.is_complete()) {
            self.analysis.unproven -= usize::from(known.is_none());
            self.analysis.proven.insert(square, score);
            self.analysis.estimated = self.estimated();
            (self.report)(&self.analysis);
        }
    }

    fn rank(&mut self, ranking: &[Candidate]) {
        self.ranking = ranking.to_vec();
        let estimated = self.estimated();
        if estimated != self.analysis.estimated {
            self.analysis.estimated = estimated;
            (self.report)(&self.analysis);
        }
    }

    /// A move that seems to lose is not worth pointing at, unless none seems better.
    fn estimated(&self) -> Vec<Square> {
        if self.analysis.count(Value::Win) > 0 {
            return Vec::new();
        }
        let is_worth_showing = |&(place, candidate): &(usize, &Candidate)| {
            (place == 0 || !candidate.estimate.seems_lost())
                && !self.analysis.proven.contains_key(&candidate.square)
        };
        self.ranking
            .iter()
            .enumerate()
            .filter(is_worth_showing)
            .map(|(_, candidate)| candidate.square)
            .collect()
    }
}
