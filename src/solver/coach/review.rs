//! Where a game was decided.

use std::time::Duration;

use super::lines::{self, Fork, Lines, lines_of};
use super::reason::explain;
use crate::engine::{Mark, Outcome, Position, Square};
use crate::solver::proof::Limit;
use crate::solver::search::Search;
use crate::solver::{Budget, Solver, Value};

/// The share of the budget for proofs. The rest is for estimates, should the proofs not reach a mistake.
const PROOF_SHARE: f64 = 0.6;
/// A large position that takes longer than this to prove seldom gives way in ten times as long.
const LARGE_PROOF_TIME: Duration = Duration::from_millis(700);
/// Neither the list of better moves nor the forced line is worth a long wait.
const BETTER_MOVE_NODES: u64 = 20_000;
const EXTRAS_TIME: Duration = Duration::from_millis(500);
/// Enough for the search to see what a strong player would.
const ESTIMATE_NODES: u64 = 25_000;
/// A fall in the chance of winning that is smaller than this is within the search's own error.
const SMALLEST_FALL: f32 = 0.08;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The last move that changed the result of best play.
    Mistake(Mistake),
    /// No mistake could be proven, but this is the move at which the estimate fell most.
    Doubt(Mistake),
    /// This player gave up a game that was not lost, and if it was their turn, `better` would have kept `had`.
    NeedlessResignation { mark: Mark, had: Value, better: Option<Square> },
    /// The game was drawn with best play at every move.
    NoMistake,
    /// This player never had a chance against best play.
    LostFromStart(Mark),
    /// Nothing changed after this many moves, but the position before them is too hard to prove, and no
    /// move stands out. `loser` is whoever was lost by then.
    Unproven { plies: usize, loser: Option<Mark> },
}

impl Finding {
    /// The move that it names, whether that is proven or estimated.
    pub fn mistake(&self) -> Option<&Mistake> {
        match self {
            Finding::Mistake(mistake) | Finding::Doubt(mistake) => Some(mistake),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many moves came before it.
    pub ply: usize,
    pub played: Square,
    pub slip: Slip,
    /// What the player had before the move. `None` for a doubt.
    pub had: Option<Value>,
    /// Moves that are proven to keep that, or for a doubt the one that seems best. There is at least one.
    pub better: Vec<Square>,
    /// The line that was not blocked, the lines of the fork, or those that the better move was about.
    pub lines: Lines,
    /// Both sides' moves after `played`, to the end of the opponent's proven win. Otherwise empty.
    pub forced_line: Vec<Square>,
}

/// Each is a fact, even in a doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    MissedBlock,
    AllowedFork,
    /// The fork that it allowed is one run that is open at both ends.
    LeftLineOpen,
    AllowedForcedWin,
    /// It turned a win into a draw.
    LetWinGo,
    /// Nothing is certain to be wrong with it.
    Unclear,
}

/// Reviews a game that is finished, resigned or still going on.
pub fn review(game: &Position, resigned: Option<Mark>, budget: &Budget) -> Finding {
    let for_proofs = budget.share(PROOF_SHARE);
    let resignation = resigned.and_then(|mark| needless_resignation(game, mark, &for_proofs));
    match resignation.unwrap_or_else(|| last_change_of_value(game, &for_proofs)) {
        unproven @ Finding::Unproven { plies, .. } => {
            greatest_fall(&game.rewound(plies), budget).unwrap_or(unproven)
        }
        proven => proven,
    }
}

fn needless_resignation(game: &Position, mark: Mark, budget: &Budget) -> Option<Finding> {
    let solver = Solver::new(game, budget);
    let solution = solver.solve(&patience(&solver, budget)).proven()?;
    let is_to_move = game.to_move() == mark;
    let had = if is_to_move { solution.score.value } else { -solution.score.value };
    let better = solution.best.filter(|_| is_to_move);
    (had != Value::Loss).then_some(Finding::NeedlessResignation { mark, had, better })
}

fn patience(solver: &Solver, budget: &Budget) -> Budget {
    if solver.expects_proof() { budget.clone() } else { budget.within(LARGE_PROOF_TIME) }
}

/// Walks back from the end, where proofs are quickest.
fn last_change_of_value(game: &Position, budget: &Budget) -> Finding {
    let solver = Solver::new(game, budget);
    let Some(end) = solver.solve(&patience(&solver, budget)).proven() else {
        return Finding::Unproven { plies: game.moves().len(), loser: None };
    };
    drop(solver);
    let loser = match end.score.value {
        Value::Win => Some(game.to_move().other()),
        Value::Draw => None,
        Value::Loss => Some(game.to_move()),
    };
    let mut position = game.clone();
    // What each move turned out to be worth to the player who made it.
    let mut got = -end.score.value;
    while position.undo().is_some() {
        let ply = position.moves().len();
        // A move that leaves its player winning cannot have been a mistake.
        if got != Value::Win {
            let solver = Solver::new(&position, budget);
            let Some(before) = solver.solve(&patience(&solver, budget)).proven() else {
                return Finding::Unproven { plies: ply + 1, loser };
            };
            let had = before.score.value;
            if had != got {
                let for_extras = budget.within(EXTRAS_TIME);
                let keeps = |&square: &Square| {
                    before.best == Some(square) || keeps_value(&solver, square, had, &for_extras)
                };
                let better = position.legal_moves().filter(keeps).collect();
                drop(solver);
                return Finding::Mistake(proven_mistake(game, ply, had, got, better, budget));
            }
        }
        got = -got;
    }
    loser.map_or(Finding::NoMistake, Finding::LostFromStart)
}

fn keeps_value(solver: &Solver, square: Square, value: Value, budget: &Budget) -> bool {
    let (position, mover) = (solver.position, solver.position.to_move());
    let wins =
        |attacker| solver.wins(&[square], attacker, Limit::Unlimited, &budget.at_most(BETTER_MOVE_NODES));
    match value {
        Value::Win => position.wins_at(mover, square) || wins(mover) == Some(true),
        _ => wins(mover.other()) == Some(false),
    }
}

fn proven_mistake(
    game: &Position,
    ply: usize,
    had: Value,
    got: Value,
    better: Vec<Square>,
    budget: &Budget,
) -> Mistake {
    let mistake = Mistake { had: Some(had), ..doubt(game, ply, better) };
    if got != Value::Loss {
        return Mistake { slip: Slip::LetWinGo, ..mistake };
    }
    let (after, budget) = (game.rewound(ply + 1), budget.within(EXTRAS_TIME));
    let solver = Solver::new(&after, &budget);
    let win = solver.solve(&budget).proven().map(|win| solver.with_quick_distance(win, &budget));
    Mistake {
        slip: if mistake.slip == Slip::Unclear { Slip::AllowedForcedWin } else { mistake.slip },
        forced_line: win.map(|win| solver.line(win, &budget)).unwrap_or_default(),
        ..mistake
    }
}

/// What can be said of a move with no proof.
fn doubt(game: &Position, ply: usize, better: Vec<Square>) -> Mistake {
    let after = game.rewound(ply + 1);
    let opponent = after.to_move();
    let (slip, lines) = if let Some(threat) = after.threats(opponent).next() {
        (Slip::MissedBlock, lines_of(opponent, lines::needing(&after, opponent, threat, 1)))
    } else if let Some(fork) = Fork::all(&after, opponent).next() {
        (
            if fork.is_open_line() { Slip::LeftLineOpen } else { Slip::AllowedFork },
            lines_of(opponent, fork.lines),
        )
    } else {
        (
            Slip::Unclear,
            better.first().map(|&square| explain(&game.rewound(ply), square).1).unwrap_or_default(),
        )
    };
    Mistake { ply, played: game.moves()[ply], slip, had: None, better, lines, forced_line: Vec::new() }
}

/// Searches each position from the last to the first, so that the table carries hindsight back.
fn greatest_fall(game: &Position, budget: &Budget) -> Option<Finding> {
    let mut search = Search::default();
    let mut best_in = |position: &Position| {
        let share = budget.share(1.0 / (position.moves().len() + 1) as f64).at_most(ESTIMATE_NODES);
        search.rank(position, &share, 1, |_| {}).first().copied()
    };
    let mut position = game.clone();
    // The chance of the side to move.
    let mut chance = match game.outcome() {
        Some(Outcome::Won(_)) => 0.0,
        Some(Outcome::Tied) => 0.5,
        None => best_in(game)?.estimate.chance(),
    };
    let mut worst = None;
    let mut greatest = SMALLEST_FALL;
    while let Some(played) = position.undo().filter(|_| !budget.is_spent()) {
        let best = best_in(&position)?;
        let fall = best.estimate.chance() - (1.0 - chance);
        if best.square != played && fall > greatest {
            (greatest, worst) = (fall, Some((position.moves().len(), best.square)));
        }
        chance = best.estimate.chance();
    }
    worst.map(|(ply, better)| Finding::Doubt(doubt(game, ply, vec![better])))
}
