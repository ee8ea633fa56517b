//! What is known about each move of a position, reported as it grows.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::{Position, Square};
use crate::solver::search::Candidate;
use crate::solver::{Budget, Score, Solver, Value};

/// How many moves are ranked where nothing better is known.
const RANKED: usize = 5;
/// The proofs and the search take turns, each twice as long as its last. This first turn is enough to prove
/// all of a small board, which then never shows an estimate.
const FIRST_TURN: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// Each move's score for the side that makes it.
    pub proven: BTreeMap<Square, Score>,
    /// The few that seem best among the other moves, best first. There are none once a win is proven.
    pub estimated: Vec<Square>,
    /// Whether this is the last report.
    pub has_stopped: bool,
}

/// Reports each time that there is something new, and once more when it stops.
pub fn survey(position: &Position, budget: &Budget, report: impl FnMut(&Survey)) -> Survey {
    let solver = Solver::new(position, budget);
    let mut findings = Findings { survey: Survey::default(), ranking: Vec::new(), report };
    let moves = position.legal_moves().count();
    let mut turn = FIRST_TURN;
    while !budget.is_spent() {
        let next_turn = || budget.within(turn).at_most(budget.nodes_left().div_ceil(2));
        if turn == FIRST_TURN && !solver.expects_proof() {
            let ranking = solver.rank(&next_turn(), RANKED, |ranking| findings.rank(ranking));
            findings.rank(&ranking);
        }
        solver.score_moves(&next_turn(), |square, score| findings.prove(square, score));
        let proven = &findings.survey.proven;
        if proven.len() == moves && proven.values().all(|score| score.is_complete()) {
            break;
        }
        if proven.len() < moves && !findings.has_a_win() {
            // The shallow iterations of a later search are no news.
            let ranking = solver.rank(&next_turn(), RANKED, |_| {});
            if findings.ranking.is_empty() || !budget.is_spent() {
                findings.rank(&ranking);
            }
        }
        turn = turn.saturating_mul(2);
    }
    findings.survey.has_stopped = true;
    (findings.report)(&findings.survey);
    findings.survey
}

struct Findings<Report> {
    survey: Survey,
    ranking: Vec<Candidate>,
    report: Report,
}

impl<Report: FnMut(&Survey)> Findings<Report> {
    fn prove(&mut self, square: Square, score: Score) {
        let known = self.survey.proven.get(&square);
        if known.is_none_or(|known| !known.is_complete() && score.is_complete()) {
            self.survey.proven.insert(square, score);
            self.survey.estimated = self.estimated();
            (self.report)(&self.survey);
        }
    }

    fn rank(&mut self, ranking: &[Candidate]) {
        self.ranking = ranking.to_vec();
        let estimated = self.estimated();
        if estimated != self.survey.estimated {
            self.survey.estimated = estimated;
            (self.report)(&self.survey);
        }
    }

    /// A move that seems to lose is not worth pointing at, unless none seems better.
    fn estimated(&self) -> Vec<Square> {
        let is_worth_showing = |&(place, candidate): &(usize, &Candidate)| {
            (place == 0 || !candidate.estimate.seems_lost())
                && !self.survey.proven.contains_key(&candidate.square)
        };
        let shown = self.ranking.iter().enumerate().filter(is_worth_showing);
        if self.has_a_win() { Vec::new() } else { shown.map(|(_, candidate)| candidate.square).collect() }
    }

    fn has_a_win(&self) -> bool {
        self.survey.proven.values().any(|score| score.value == Value::Win)
    }
}
