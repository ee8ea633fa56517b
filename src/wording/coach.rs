//! What the solver has found, in words that a child can follow.

use super::{count, list};
use crate::engine::{Board, Mark, Position, Square};
use crate::play::{Attempt, Feedback, PuzzleTally};
use crate::solver::{Finding, Flaw, Hint, Mistake, Reason, Score, Slip, Value};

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
        (_, Some((Value::Draw, _))) => ", and keeps you safe".to_owned(),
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
        Reason::Forks => "makes two ways to win at once".to_owned(),
        Reason::StopsFork => "stops them getting two ways to win".to_owned(),
        Reason::ClosesOpenLine => "stops their open line".to_owned(),
        Reason::Threatens(square) => format!("threatens to win at {}", board.label(square)),
        Reason::OpensLines(1) => "makes a line with both ends open".to_owned(),
        Reason::OpensLines(lines) => format!("makes {lines} lines with open ends"),
        Reason::PreparesFork(square) => {
            format!("gets ready to make two ways to win at {}", board.label(square))
        }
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

/// Where each side's marks are, in words for a screen reader.
pub fn marks(position: &Position) -> String {
    let board = position.board();
    let marks_of = |mark: Mark| {
        let squares: Vec<_> =
            board.shape().squares().filter(|&at| position.mark_at(at) == Some(mark)).collect();
        if squares.is_empty() {
            return format!("{mark} has no marks.");
        }
        if board.has_digits() {
            return format!("{mark} has {}.", list(labels(board, &squares), "and"));
        }
        let in_row = |row: &[Square]| {
            let columns = if row.len() == 1 { "column" } else { "columns" };
            format!("row {}, {columns} {}", row[0].row + 1, list(row.iter().map(|at| at.col + 1), "and"))
        };
        let rows: Vec<_> = squares.chunk_by(|one, other| one.row == other.row).map(in_row).collect();
        format!("{mark} has {}.", rows.join("; "))
    };
    [board.opener(), board.opener().other()].map(marks_of).join("\n")
}

/// What players call these squares. Digits are put in order, since a board may number its squares otherwise.
fn labels(board: &Board, squares: &[Square]) -> Vec<String> {
    let mut labels: Vec<_> = squares.iter().map(|&square| board.label(square)).collect();
    if board.has_digits() {
        labels.sort();
    }
    labels
}

/// What the player of a puzzle has to do now.
pub fn puzzle_task(attempt: &Attempt) -> String {
    let (position, moves) = (&attempt.position, count(attempt.wins_in(), "move"));
    match position.moves().last() {
        _ if attempt.is_solved() => "Solved!".to_owned(),
        Some(&reply) if attempt.is_under_way() => {
            format!("Right. I chose {}. Win in {moves}.", position.board().label(reply))
        }
        _ => format!("{} to move and win in {moves}.", position.to_move()),
    }
}

/// The answer to the player's last command in a puzzle.
pub fn puzzle_state(attempt: &Attempt) -> String {
    let board = attempt.position.board();
    match attempt.feedback {
        None => puzzle_task(attempt),
        Some(Feedback::Wrong { square, reply, flaw }) => wrong_move(board, square, reply, flaw),
        Some(Feedback::Nudge(why)) => format!("Hint: {}. Ask again for the move.", nudge(why)),
        Some(Feedback::Answer(square, why)) => {
            format!("Hint: {} {}.", board.label(square), reason(board, why))
        }
    }
}

pub fn puzzle_tally(tally: PuzzleTally) -> String {
    format!("So far: {} with no hint, {} in a row, best run {}.", tally.solved, tally.run, tally.best_run)
}

/// What kind of move to look for. It names no square.
fn nudge(reason: Reason) -> &'static str {
    match reason {
        Reason::Wins => "you can finish a line right now",
        Reason::Blocks => "I am about to win, so stop me first",
        Reason::Forks => "look for two ways to win at once",
        Reason::StopsFork | Reason::ClosesOpenLine => "the move gets in my way as well",
        Reason::Threatens(_) => "make a line that I have to block",
        Reason::OpensLines(_) => "make a line with both ends open",
        _ => "get ready now, and attack next time",
    }
}

fn wrong_move(board: &Board, square: Square, reply: Option<Square>, flaw: Flaw) -> String {
    let (square, reply) = (board.label(square), reply.map(|reply| board.label(reply)));
    match (flaw, reply) {
        (Flaw::MissedWin, _) => format!("{square} does not finish a line."),
        (Flaw::TooSlow, _) => format!("{square} still wins, but too slowly."),
        (_, None) => format!("{square} ends the game in a tie."),
        (Flaw::Loses, Some(reply)) => format!("{square} lets me win at {reply}."),
        (Flaw::Blocked, Some(reply)) => {
            format!("{square} makes only one way to win, and I block it at {reply}.")
        }
        (Flaw::Countered, Some(reply)) => format!("After {square} I play {reply}, and you have to block me."),
        (Flaw::TooQuiet, Some(reply)) => format!("{square} gives me time to get in your way at {reply}."),
    }
}
