//! What the solver has found, in words that a child can follow.

use super::{count, list};
use crate::engine::{Board, Mark};
use crate::play::Game;
use crate::solver::{Finding, Hint, Mistake, Reason, Score, Slip, Value};

/// Who wins with best play. Distances are in the winner's own moves.
pub fn verdict(to_move: Mark, score: Score) -> String {
    let winner = match score.value {
        Value::Draw => return "Draw with best play".to_owned(),
        Value::Win => to_move,
        Value::Loss => to_move.other(),
    };
    match score.own_moves() {
        Some(0) => format!("{winner} has won"),
        Some(moves) => format!("{winner} wins in {}", count(moves, "move")),
        None => format!("{winner} wins with best play"),
    }
}

pub fn hint(board: &Board, hint: Hint) -> String {
    let reason = match (hint.reason, hint.score.and_then(Score::own_moves)) {
        (Reason::Wins, _) => "wins the game".to_owned(),
        (Reason::Blocks, _) => "blocks their line".to_owned(),
        (Reason::Forks, _) => "makes a fork: two ways to win".to_owned(),
        (Reason::StopsFork, _) if hint.score.is_none() => {
            "stops a fork (an estimate, not proven best)".to_owned()
        }
        (Reason::StopsFork, _) => "stops a fork".to_owned(),
        (Reason::LeadsToWin, Some(moves)) => format!("wins in {}", count(moves, "move")),
        (Reason::LeadsToWin, None) => "leads to a win".to_owned(),
        (Reason::HoldsDraw, _) => "holds the draw".to_owned(),
        (Reason::Delays, Some(_)) => "holds out longest; every move loses".to_owned(),
        (Reason::Delays, None) => "fights on, but every move loses".to_owned(),
        (Reason::LooksBest, _) => "looks best (an estimate)".to_owned(),
    };
    format!("Hint: {} {reason}.", board.label(hint.square))
}

pub fn finding(game: &Game, finding: &Finding) -> String {
    match *finding {
        Finding::Mistake(ref found) => mistake(game.board(), found),
        Finding::NoMistake => "No mistakes: the game was a draw at every move.".to_owned(),
        Finding::LostFromStart(loser) => {
            format!(
                "This board was lost from the start for {loser}: {} wins it with best play.",
                loser.other()
            )
        }
        Finding::Unproven { plies, loser: Some(loser) } => {
            format!("{loser} was lost after move {plies}. Earlier moves are not solved.")
        }
        Finding::Unproven { plies, .. } if plies == game.position.moves().len() => {
            "This game is not solved.".to_owned()
        }
        Finding::Unproven { plies, .. } => {
            format!("No mistakes after move {plies}. Earlier moves are not solved.")
        }
    }
}

fn mistake(board: &Board, mistake: &Mistake) -> String {
    const MOST_LISTED: usize = 6;
    let slip = match mistake.slip {
        Slip::MissedBlock => "missed a block",
        Slip::AllowedFork => "allowed a fork",
        Slip::AllowedForcedWin => "allowed a forced win",
        Slip::LetWinGo => "let a win slip",
    };
    let mut better: Vec<_> = mistake.better.iter().map(|&square| board.label(square)).collect();
    if board.has_digits() {
        better.sort();
    }
    if better.len() > MOST_LISTED {
        let others = better.split_off(MOST_LISTED - 1).len();
        better.push(format!("{others} others"));
    }
    let result = if mistake.had == Value::Win { "won" } else { "drawn" };
    format!("{} {slip}; {} would have {result}.", board.label(mistake.played), list(better, "or"))
}
