//! Where a game was decided.

use super::hint::can_fork;
use crate::engine::{Mark, Position, Square};
use crate::solver::proof::Limit;
use crate::solver::{Budget, Solver, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Mistake(Mistake),
    /// The game was drawn with best play at every move.
    NoMistake,
    /// This player never had a chance against best play.
    LostFromStart(Mark),
    /// Nothing changed after this many moves, but the position before them is too hard to prove.
    /// `loser` is whoever was lost by then.
    Unproven {
        plies: usize,
        loser: Option<Mark>,
    },
}

/// The last move that changed the result of best play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// How many moves came before it.
    pub ply: usize,
    pub played: Square,
    pub slip: Slip,
    /// What the player had before the move.
    pub had: Value,
    /// Moves that are proven to keep that. There is at least one.
    pub better: Vec<Square>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    MissedBlock,
    AllowedFork,
    AllowedForcedWin,
    /// It turned a win into a draw.
    LetWinGo,
}

/// Walks back from the end, where proofs are quickest, to the last change of value.
pub fn review(game: &Position, budget: &Budget) -> Finding {
    let mut position = game.clone();
    let Some(end) = Solver::new(game, budget).value(budget) else {
        return Finding::Unproven { plies: game.moves().len(), loser: None };
    };
    let loser = match end.score.value {
        Value::Win => Some(game.to_move().other()),
        Value::Draw => None,
        Value::Loss => Some(game.to_move()),
    };
    // What each move turned out to be worth to the player who made it.
    let mut got = -end.score.value;
    while let Some(played) = position.undo() {
        // A move that leaves its player winning cannot have been a mistake.
        if got != Value::Win {
            let solver = Solver::new(&position, budget);
            let Some(before) = solver.value(budget) else {
                return Finding::Unproven { plies: position.moves().len() + 1, loser };
            };
            let had = before.score.value;
            if had != got {
                let keeps = |&square: &Square| {
                    before.best == Some(square) || keeps_value(&solver, square, had, budget)
                };
                let better = position.legal_moves().filter(keeps).collect();
                let ply = position.moves().len();
                return Finding::Mistake(Mistake {
                    ply,
                    played,
                    slip: slip(&game.rewound(ply + 1), got),
                    had,
                    better,
                });
            }
        }
        got = -got;
    }
    loser.map_or(Finding::NoMistake, Finding::LostFromStart)
}

fn keeps_value(solver: &Solver, square: Square, value: Value, budget: &Budget) -> bool {
    let position = solver.position;
    // The list of better moves is not worth a long wait.
    let wins = |attacker| solver.wins(&[square], attacker, Limit::Unlimited, &budget.at_most(20_000));
    match value {
        Value::Win => position.wins_at(position.to_move(), square) || wins(position.to_move()) == Some(true),
        _ => wins(position.to_move().other()) == Some(false),
    }
}

fn slip(after: &Position, got: Value) -> Slip {
    match got {
        Value::Loss if after.threats(after.to_move()).next().is_some() => Slip::MissedBlock,
        Value::Loss if can_fork(after, after.to_move()) => Slip::AllowedFork,
        Value::Loss => Slip::AllowedForcedWin,
        _ => Slip::LetWinGo,
    }
}
