//! The review of a game: how it stood after each move, and every mistake in it.

use super::explain::{self, Fork, Lines, explain, lines_of};
use crate::engine::{Mark, Outcome, Position, Square};
use crate::solver::proof::Limit;
use crate::solver::search::Search;
use crate::solver::{Budget, Evaluation, Score, Solution, Solver, Value};

/// Each pass goes through the game from its end, with more nodes than the last.
const PASSES: [ReviewPass; 5] = [
    ReviewPass { proof_nodes: 4_000, estimate_nodes: 1_000 },
    ReviewPass { proof_nodes: 60_000, estimate_nodes: 8_000 },
    ReviewPass { proof_nodes: 600_000, estimate_nodes: 0 },
    ReviewPass { proof_nodes: 0, estimate_nodes: 80_000 },
    ReviewPass { proof_nodes: u64::MAX, estimate_nodes: 0 },
];
/// With more free squares than this, a mistake is given one better move and not all of them.
const MOST_MOVES_COMPARED: usize = 64;
/// The nodes for each of those moves, and for the shortest way to win after a mistake.
const BETTER_MOVE_NODES: u64 = 5_000;
const DISTANCE_NODES: u64 = 5_000;
/// A fall in the estimated chance of winning counts as a mistake from this size up.
const LARGE_FALL: f32 = 0.25;
/// If there is none so large, the greatest counts, unless it is within the search's own error.
const SEARCH_ERROR: f32 = 0.08;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameReview {
    /// How the game stood at its start, and after each move.
    pub assessments: Vec<Assessment>,
    /// In the order of the game.
    pub mistakes: Vec<Mistake>,
    /// The move that gets the result of the last position, if that is proven and the game is not over.
    pub best_next: Option<Square>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assessment {
    /// The result of best play.
    Proven(Outcome),
    /// The share of the points that X can expect, in percent.
    Estimated(u8),
    /// The budget ran out before the position was looked at.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many moves came before it.
    pub ply: usize,
    pub kind: MistakeKind,
    /// Whether it is proven to change the result, or misses a win in one. Otherwise the estimate fell there.
    pub is_proven: bool,
    /// What the player had before the move, if that is proven.
    pub had: Option<Value>,
    /// Moves that are proven to keep that, or else the one that seems best. There is at least one.
    pub better: Vec<Square>,
    /// The lines with which the opponent goes on to win, or else those that the better move was about.
    pub lines: Lines,
    /// Both sides' moves after the mistake, to the end of the opponent's proven win. Otherwise empty.
    pub forced_line: Vec<Square>,
}

/// Each is a fact about the move, even where it is only an estimate that another move was better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MistakeKind {
    /// The player could have finished a line.
    MissedWin,
    MissedBlock,
    /// The opponent can make a fork on this square.
    AllowedFork(Square),
    /// The same, where the fork is one run that is open at both ends.
    LeftLineOpen(Square),
    AllowedForcedWin,
    /// It turned a win into a draw.
    LetWinGo,
    /// Nothing is certain to be wrong with it.
    Unclear,
}

impl GameReview {
    /// The side whose win is proven at the end, and the number of moves from which it is proven throughout.
    pub fn forced_win(&self) -> Option<(Mark, usize)> {
        let last = *self.assessments.last()?;
        let Assessment::Proven(Outcome::Won(winner)) = last else { return None };
        let before = self.assessments.iter().rposition(|&assessment| assessment != last);
        Some((winner, before.map_or(0, |ply| ply + 1)))
    }

    /// Whether the last position is proven lost for this side.
    pub fn is_lost_for(&self, mark: Mark) -> bool {
        self.assessments.last() == Some(&Assessment::Proven(Outcome::Won(mark.other())))
    }

    /// The mistake that was the last of this many moves.
    pub fn mistake_at(&self, moves: usize) -> Option<&Mistake> {
        self.mistakes.iter().find(|mistake| mistake.ply + 1 == moves)
    }
}

/// Reviews a game that is finished or still going on. It reports a first review quickly, and then better ones.
pub fn review(game: &Position, budget: &Budget, report: &mut dyn FnMut(&GameReview)) -> GameReview {
    let evaluations = vec![None; game.moves().len() + 1];
    let mut reviewer = Reviewer { game, budget, evaluations, search: Search::default() };
    let mut review = GameReview::default();
    for pass in PASSES {
        reviewer.evaluate(pass);
        review = reviewer.review(&review);
        report(&review);
        // These take further proofs, for which the graph should not wait.
        for mistake in &mut review.mistakes {
            reviewer.add_better_moves(mistake);
            reviewer.add_forced_line(mistake, pass.proof_nodes);
        }
        report(&review);
        if budget.is_spent()
            || review.assessments.iter().all(|assessment| matches!(assessment, Assessment::Proven(_)))
        {
            break;
        }
    }
    review
}

#[derive(Clone, Copy)]
struct ReviewPass {
    /// Proofs get harder towards the start of a game, so each position gets this many nodes only until one
    /// is left unproven.
    proof_nodes: u64,
    /// The positions before that one get this many.
    estimate_nodes: u64,
}

struct Reviewer<'a> {
    game: &'a Position,
    budget: &'a Budget,
    /// What is known of the position after each number of moves.
    evaluations: Vec<Option<Evaluation>>,
    /// One search serves every position, so that its table carries hindsight back through the game.
    search: Search,
}

impl Reviewer<'_> {
    fn evaluate(&mut self, pass: ReviewPass) {
        let mut position = self.game.clone();
        let mut is_proving = pass.proof_nodes > 0;
        for ply in (0..self.evaluations.len()).rev() {
            if self.value(ply + 1) == Some(Value::Loss) && self.value(ply).is_none() {
                // The move that was played leaves the opponent lost, which proves this position won.
                let (score, best) = (Score { value: Value::Win, plies: None }, Some(self.game.moves()[ply]));
                self.evaluations[ply] = Some(Evaluation::Proven(Solution { score, best }));
            }
            if self.value(ply).is_none() && is_proving {
                self.solve(&position, &self.budget.at_most(pass.proof_nodes));
                is_proving = self.value(ply).is_some();
            } else if self.value(ply).is_none() && pass.estimate_nodes > 0 {
                self.solve(&position, &self.budget.at_most(pass.estimate_nodes).stopping_early());
            }
            position.undo();
        }
    }

    fn solve(&mut self, position: &Position, budget: &Budget) {
        if self.budget.is_spent() {
            return;
        }
        let solver = Solver::new(position, budget).with_search(std::mem::take(&mut self.search));
        let evaluation = solver.solve(budget);
        self.search = solver.into_search();
        // An estimate that was cut short may be worse than the one from an earlier pass.
        if evaluation.proven().is_some() || !self.budget.is_spent() {
            self.evaluations[position.moves().len()] = Some(evaluation);
        }
    }

    /// The proven value for the side to move after this many moves.
    fn value(&self, ply: usize) -> Option<Value> {
        Some((*self.evaluations.get(ply)?)?.proven()?.score.value)
    }

    /// The chance of the side to move in each position.
    fn chances(&self) -> Vec<Option<f32>> {
        let mut chances: Vec<_> =
            self.evaluations.iter().map(|known| known.map(Evaluation::chance)).collect();
        for ply in (0..self.game.moves().len()).rev().filter(|&ply| self.value(ply).is_none()) {
            // A position is at least as good as the move that was played in it turned out to be.
            if let (Some(before), Some(after)) = (chances[ply], chances[ply + 1]) {
                chances[ply] = Some(before.max(1.0 - after));
            }
        }
        chances
    }

    /// The review as things stand. A mistake keeps the detail that it had in the `earlier` one.
    fn review(&self, earlier: &GameReview) -> GameReview {
        let chances = self.chances();
        let assessment = |(ply, chance): (usize, &Option<f32>)| {
            let mover = self.game.mover_at(ply);
            match (self.value(ply), *chance) {
                (Some(value), _) => Assessment::Proven(match value {
                    Value::Win => Outcome::Won(mover),
                    Value::Draw => Outcome::Tied,
                    Value::Loss => Outcome::Won(mover.other()),
                }),
                (None, Some(chance)) => Assessment::Estimated(
                    (100.0 * if mover == Mark::X { chance } else { 1.0 - chance }).round() as u8,
                ),
                (None, None) => Assessment::Unknown,
            }
        };
        let fall = |ply: usize| {
            let is_other_move = self.evaluations[ply]?.best() != Some(self.game.moves()[ply]);
            is_other_move.then_some(chances[ply]? - (1.0 - chances[ply + 1]?))
        };
        let plies = 0..self.game.moves().len();
        let least_fall = plies.clone().filter_map(fall).fold(SEARCH_ERROR, f32::max).min(LARGE_FALL);
        let mut mistakes = Vec::new();
        let mut before = self.game.rewound(0);
        for (ply, &played) in plies.zip(self.game.moves()) {
            let seems_bad = fall(ply).is_some_and(|fall| fall >= least_fall);
            if let Some(found) = self.mistake(&before, played, seems_bad) {
                let is_same = |old: &&Mistake| {
                    (old.kind, old.had) == (found.kind, found.had) && old.better.contains(&found.better[0])
                };
                mistakes.push(earlier.mistake_at(ply + 1).filter(is_same).cloned().unwrap_or(found));
            }
            before = before.after(played).unwrap_or(before);
        }
        let last = self.evaluations.last().copied().flatten().and_then(Evaluation::proven);
        GameReview {
            assessments: chances.iter().enumerate().map(assessment).collect(),
            mistakes,
            best_next: last.and_then(|solution| solution.best),
        }
    }

    /// What can be said against a move with no further search, if it is a mistake or seems to be one.
    fn mistake(&self, before: &Position, played: Square, seems_bad: bool) -> Option<Mistake> {
        let (ply, mover, opponent) = (before.moves().len(), before.to_move(), before.to_move().other());
        let wins: Vec<_> = before.threats(mover).collect();
        let misses_win = !wins.is_empty() && !wins.contains(&played);
        let had = if misses_win { Some(Value::Win) } else { self.value(ply) };
        let got = self.value(ply + 1).map(|value| -value);
        let is_proven = misses_win || had.zip(got).is_some_and(|(had, got)| got < had);
        if !is_proven && !seems_bad {
            return None;
        }
        let after = before.after(played).ok()?;
        let better = if misses_win { wins } else { vec![self.evaluations[ply]?.best()?] };
        let (kind, lines) = if misses_win {
            (MistakeKind::MissedWin, explain(before, better[0]).1)
        } else if let Some(threat) = after.threats(opponent).next() {
            (MistakeKind::MissedBlock, lines_of(opponent, explain::needing(&after, opponent, threat, 1)))
        } else if let Some(fork) = Fork::all(&after, opponent).next() {
            let kind = if fork.is_open_line() { MistakeKind::LeftLineOpen } else { MistakeKind::AllowedFork };
            (kind(fork.square), lines_of(opponent, fork.lines))
        } else if got == Some(Value::Loss) {
            (MistakeKind::AllowedForcedWin, Lines::default())
        } else {
            (
                if is_proven { MistakeKind::LetWinGo } else { MistakeKind::Unclear },
                explain(before, better[0]).1,
            )
        };
        Some(Mistake { ply, kind, is_proven, had, better, lines, forced_line: Vec::new() })
    }

    fn add_better_moves(&self, mistake: &mut Mistake) {
        let before = self.game.rewound(mistake.ply);
        let is_listed = mistake.kind == MistakeKind::MissedWin || mistake.better.len() > 1;
        if is_listed || !mistake.is_proven || before.legal_moves().count() > MOST_MOVES_COMPARED {
            return;
        }
        let (solver, mover) = (Solver::new(&before, self.budget), before.to_move());
        let keeps_value = |&square: &Square| {
            let wins = |side| {
                solver.wins(&[square], side, Limit::Unlimited, &self.budget.at_most(BETTER_MOVE_NODES))
            };
            match mistake.had {
                _ if mistake.better.contains(&square) => true,
                Some(Value::Win) => wins(mover) == Some(true),
                _ => wins(mover.other()) == Some(false),
            }
        };
        mistake.better = before.legal_moves().filter(keeps_value).collect();
    }

    fn add_forced_line(&self, mistake: &mut Mistake, nodes: u64) {
        if !mistake.forced_line.is_empty() || self.value(mistake.ply + 1) != Some(Value::Win) {
            return;
        }
        let (after, budget) = (self.game.rewound(mistake.ply + 1), self.budget.at_most(nodes));
        let solver = Solver::new(&after, &budget);
        let Some(mut win) = solver.solve(&budget).proven() else { return };
        win = solver.with_distance(win, &self.budget.at_most(DISTANCE_NODES));
        if let MistakeKind::AllowedFork(square) | MistakeKind::LeftLineOpen(square) = mistake.kind {
            // The line should begin with the fork that is shown, of which there may be several.
            win.best = Some(square);
        }
        mistake.forced_line = solver.line(win, &self.budget.at_most(nodes));
        if mistake.kind == MistakeKind::AllowedForcedWin {
            mistake.lines = winning_lines(after, &mistake.forced_line).unwrap_or_default();
        }
    }
}

/// The winner's lines to show for a forced line: the fork that ends it if that comes with their second move,
/// and otherwise the first that they build. A later fork would lie on squares that are still empty.
fn winning_lines(mut position: Position, forced_line: &[Square]) -> Option<Lines> {
    let winner = position.to_move();
    for (ply, &square) in forced_line.iter().enumerate() {
        let comes_before_fork = ply == 0 && forced_line.len() == 5;
        if position.to_move() == winner && !comes_before_fork {
            let fork = Fork::at(&position, winner, square);
            let lines = fork.map_or_else(|| explain(&position, square).1[winner].clone(), |fork| fork.lines);
            if !lines.is_empty() {
                return Some(lines_of(winner, lines));
            }
        }
        position.play(square).ok()?;
    }
    None
}
