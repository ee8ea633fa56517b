//! What the solver has found, in words that a child can follow.

use super::{count, list};
use crate::engine::{Board, Mark, Position, Square};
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

pub fn hint(board: &Board, hint: &Hint) -> String {
    let outlook = match (hint.reason, hint.score.map(|score| (score.value, score.own_moves()))) {
        // These speak for themselves.
        (Reason::Wins | Reason::Forks, _) => String::new(),
        (_, Some((Value::Win, Some(moves)))) => format!(", and wins in {}", count(moves, "move")),
        (_, Some((Value::Win, None))) => ", and leads to a win".to_owned(),
        (Reason::Blocks, _) => String::new(),
        (_, Some((Value::Draw, _))) => ", and holds the draw".to_owned(),
        (_, Some((Value::Loss, _))) => ", but every move loses".to_owned(),
        (_, None) => " (an estimate)".to_owned(),
    };
    format!("Hint: {} {}{outlook}.", board.label(hint.square), reason(board, hint.reason))
}

/// What a move does, to follow its square.
pub fn reason(board: &Board, reason: Reason) -> String {
    match reason {
        Reason::Wins => "wins the game".to_owned(),
        Reason::Blocks => "blocks their line".to_owned(),
        Reason::Forks => "makes a fork: two ways to win".to_owned(),
        Reason::StopsFork => "stops a fork".to_owned(),
        Reason::ClosesOpenLine => "stops their open line".to_owned(),
        Reason::Threatens(square) => format!("threatens to win at {}", board.label(square)),
        Reason::OpensLines(1) => "makes a line with both ends open".to_owned(),
        Reason::OpensLines(lines) => format!("makes {lines} lines with open ends"),
        Reason::PreparesFork(square) => format!("gets a fork ready at {}", board.label(square)),
        Reason::Builds => "adds to your line".to_owned(),
        Reason::Spoils => "gets in the way of their line".to_owned(),
        Reason::BuildsAndSpoils => "adds to your line and spoils theirs".to_owned(),
        Reason::Starts(0) => "gives nothing away".to_owned(),
        Reason::Starts(lines) => format!("starts {}", count(lines as u64, "line")),
    }
}

pub fn review(game: &Position, resigned: Option<Mark>, finding: &Finding) -> String {
    let board = game.board();
    let found = match *finding {
        Finding::NeedlessResignation { mark, had, better } => return resignation(board, mark, had, better),
        Finding::Mistake(ref found) | Finding::Doubt(ref found) => mistake(board, found),
        Finding::NoMistake if game.outcome().is_none() => {
            "No mistakes so far: it is still a draw.".to_owned()
        }
        Finding::NoMistake => "No mistakes: the game was a draw at every move.".to_owned(),
        Finding::LostFromStart(loser) => {
            format!(
                "This board was lost from the start for {loser}: {} wins it with best play.",
                loser.other()
            )
        }
        Finding::Unproven { plies, loser: Some(loser) } => {
            format!("{loser} was lost after move {plies}. No earlier move stands out.")
        }
        Finding::Unproven { .. } => "No move stands out as a mistake (an estimate).".to_owned(),
    };
    match resigned {
        Some(mark) if finding.mistake().is_none() => format!("{mark} resigned. {found}"),
        _ => found,
    }
}

fn resignation(board: &Board, mark: Mark, had: Value, better: Option<Square>) -> String {
    match better {
        Some(square) => {
            format!("{mark} resigned too soon; {} would have {}.", board.label(square), result(had))
        }
        None => format!("{mark} resigned too soon; best play would have {}.", result(had)),
    }
}

fn mistake(board: &Board, mistake: &Mistake) -> String {
    const MOST_LISTED: usize = 6;
    let slip = match mistake.slip {
        Slip::MissedBlock => "missed a block",
        Slip::AllowedFork => "allowed a fork",
        Slip::LeftLineOpen => "left their line open",
        Slip::AllowedForcedWin => "allowed a forced win",
        Slip::LetWinGo => "let a win slip",
        Slip::Unclear => "seems to have cost the most",
    };
    let mut better: Vec<_> = mistake.better.iter().map(|&square| board.label(square)).collect();
    if board.has_digits() {
        better.sort();
    }
    if better.len() > MOST_LISTED {
        let others = better.split_off(MOST_LISTED - 1).len();
        better.push(format!("{others} others"));
    }
    let (played, better) = (board.label(mistake.played), list(better, "or"));
    match mistake.had {
        Some(had) => format!("{played} {slip}; {better} would have {}.", result(had)),
        None => format!("{played} {slip}; {better} looks better (an estimate)."),
    }
}

fn result(had: Value) -> &'static str {
    if had == Value::Win { "won" } else { "drawn" }
}
