//! A good move, and why.

use fastrand::Rng;

use crate::engine::{Mark, Position, Square};
use crate::solver::best::best_move;
use crate::solver::{Budget, Score, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    pub square: Square,
    pub reason: Reason,
    /// The position's score. `None` means that the move is an estimate.
    pub score: Option<Score>,
}

/// Each reason but the last is a fact about the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Wins,
    Blocks,
    /// It makes two threats at once.
    Forks,
    /// The opponent has a fork ready. This move stops it, and some other move would not.
    StopsFork,
    LeadsToWin,
    HoldsDraw,
    /// Every move loses.
    Delays,
    LooksBest,
}

/// `None` once the game is over.
pub fn hint(position: &Position, budget: &Budget) -> Option<Hint> {
    let mark = position.to_move();
    if let Some(square) = position.threats(mark).next() {
        return Some(Hint {
            square,
            reason: Reason::Wins,
            score: Some(Score { value: Value::Win, plies: Some(1) }),
        });
    }
    // A fixed seed, so that asking twice gives the same hint.
    let (square, score) = best_move(position, budget, &mut Rng::with_seed(0))?;
    let allows_fork = |square| position.after(square).is_ok_and(|next| can_fork(&next, mark.other()));
    let stops_fork = || {
        can_fork(position, mark.other()) && !allows_fork(square) && position.legal_moves().any(allows_fork)
    };
    let reason = match score.map(|score| score.value) {
        _ if position.wins_at(mark.other(), square) => Reason::Blocks,
        _ if forks_at(position, mark, square) => Reason::Forks,
        Some(Value::Win) => Reason::LeadsToWin,
        Some(Value::Loss) => Reason::Delays,
        _ if stops_fork() => Reason::StopsFork,
        Some(Value::Draw) => Reason::HoldsDraw,
        None => Reason::LooksBest,
    };
    Some(Hint { square, reason, score })
}

/// Whether `mark`, given the move, has a fork that the other side could not answer by winning.
pub(super) fn can_fork(position: &Position, mark: Mark) -> bool {
    let must_block: Vec<_> = position.threats(mark.other()).collect();
    position
        .legal_moves()
        .any(|square| must_block.iter().all(|&threat| threat == square) && forks_at(position, mark, square))
}

/// Whether `mark` on this free square would make two different squares winning ones.
fn forks_at(position: &Position, mark: Mark, square: Square) -> bool {
    let board = position.board();
    let nearly_done = board.lines_through(square).filter(|&line| position.needs(mark, line) == Some(2));
    let mut threats = nearly_done
        .flat_map(|line| board.line(line))
        .filter(|&&other| other != square && position.mark_at(other).is_none());
    threats.next().is_some_and(|first| threats.any(|other| other != first))
}
