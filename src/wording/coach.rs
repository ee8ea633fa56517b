//! What the solver has found, in words that a child can follow.

use super::{count, list};
use crate::engine::{Board, Mark, Outcome, Position, Square};
use crate::play::{Attempt, Feedback, PuzzleTally};
use crate::solver::{
    Analysis, Assessment, Flaw, GameReview, Hint, Level, Mistake, MistakeKind, MoveLabel, Reason, Score,
    Value, Verdict,
};

/// A mistake names at most this many better moves.
const MOST_LISTED: usize = 6;

/// How a level plays, in a line that fits the smallest window.
pub fn level(level: Level) -> &'static str {
    match level {
        Level::Easy => "Hardly ever blocks you.",
        Level::Two => "Often blocks you.",
        Level::Three => "Always blocks you, and builds lines.",
        Level::Medium => "Two ways to win at once will beat it.",
        Level::Five => "Looks ahead now and then.",
        Level::Six => "Looks ahead about half of the time.",
        Level::Seven => "Usually looks ahead.",
        Level::Eight => "Always looks a little way ahead.",
        Level::Nine => "Looks a long way ahead.",
        Level::Hard => "Plays as well as it can.",
    }
}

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

/// The proven verdict, or else the score of the quick games.
pub fn fairness(to_move: Mark, &Verdict { score, games, wins }: &Verdict, is_done: bool) -> String {
    let (other, more) = (to_move.other(), if is_done { "" } else { "..." });
    match score {
        Some(score) => verdict(to_move, score),
        None if games > 0 => {
            let games = count(games, "game");
            format!("Estimate: {to_move} won {} of {games}, {other} {}{more}", wins[to_move], wins[other])
        }
        None if is_done => "Not solved yet: too hard to prove here".to_owned(),
        None => "Not solved yet...".to_owned(),
    }
}

/// Explains the labels that are on the board, and the squares that have none.
pub fn analysis(position: &Position, analysis: &Analysis, is_done: bool) -> String {
    let (mover, losses) = (position.to_move(), analysis.count(Value::Loss));
    if losses > 0 && losses == analysis.proven.len() + analysis.unproven {
        return format!("For {mover}: every move loses.");
    }
    let mut words = Vec::from_iter((analysis.count(Value::Win) > 0).then_some("Win"));
    words.extend((losses > 0 && !analysis.hides_losses()).then_some("Loss"));
    let has_distance = analysis
        .labels(position)
        .into_values()
        .any(|label| matches!(label, MoveLabel::Proven(Score { plies: Some(_), .. })));
    let decisive = words.join(" or ") + if has_distance { " in n moves" } else { "" };
    let keys = [
        (!words.is_empty(), decisive.as_str()),
        (analysis.count(Value::Draw) > 0, "= draw"),
        (!analysis.estimated.is_empty(), "1? is the best estimate"),
        (analysis.rest_lose() && analysis.unproven > analysis.estimated.len(), "? unknown"),
    ];
    let keys: Vec<_> = keys.into_iter().filter_map(|(is_shown, key)| is_shown.then_some(key)).collect();
    let mut text =
        if keys.is_empty() { format!("For {mover}.") } else { format!("For {mover}: {}.", keys.join(", ")) };
    if analysis.rest_lose() {
        text += " The rest lose.";
    } else if analysis.hides_losses() {
        text += &format!(" {losses} of the rest lose.");
    }
    if analysis.unproven > 0 {
        text += if is_done { " Search stopped." } else { " Searching..." };
    }
    text
}

pub fn hint(board: &Board, hint: &Hint) -> String {
    let assessment = match (hint.reason, hint.score.map(|score| (score.value, score.own_moves()))) {
        // These speak for themselves.
        (Reason::Wins | Reason::Forks, _) => String::new(),
        (_, Some((Value::Win, Some(moves)))) => format!(", and wins in {}", count(moves, "move")),
        (_, Some((Value::Win, None))) => ", and leads to a win".to_owned(),
        (Reason::Blocks, _) => String::new(),
        (_, Some((Value::Draw, _))) => ", and keeps you safe".to_owned(),
        (_, Some((Value::Loss, _))) => ", but every move loses".to_owned(),
        (_, None) => " (an estimate)".to_owned(),
    };
    format!("Hint: {} {}{assessment}.", board.label(hint.square), reason(board, hint.reason))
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

/// A line for each mistake, and then the summary.
pub fn review(game: &Position, resigned: Option<Mark>, review: &GameReview) -> String {
    let line = |found: &Mistake| {
        format!("Move {} ({}): {}\n", found.ply + 1, game.mover_at(found.ply), mistake(game, found))
    };
    review.mistakes.iter().map(line).collect::<String>() + &review_summary(game, resigned, review)
}

/// How many mistakes there were, and from where the game was decided.
pub fn review_summary(game: &Position, resigned: Option<Mark>, review: &GameReview) -> String {
    let proven = review.mistakes.iter().filter(|mistake| mistake.is_proven).count() as u64;
    let is_all_proven =
        review.assessments.iter().all(|assessment| matches!(assessment, Assessment::Proven(_)));
    let is_drawn = review.assessments.last() == Some(&Assessment::Proven(Outcome::Tied));
    let mistakes = match (proven, review.mistakes.len() as u64 - proven) {
        (0, 0) if !is_all_proven => "No move stands out as a mistake (an estimate).".to_owned(),
        (0, 0) if is_drawn && game.outcome().is_some() => {
            "No mistakes: the game was a draw at every move.".to_owned()
        }
        (0, 0) if is_drawn => "No mistakes so far: it is still a draw.".to_owned(),
        (0, 0) => "No mistakes.".to_owned(),
        (_, 0) => format!("{}.", count(proven, "mistake")),
        (0, likely) => format!("{}.", count(likely, "likely mistake")),
        (_, likely) => format!("{}, and {likely} more likely.", count(proven, "mistake")),
    };
    let decision = review.forced_win().map(|(winner, ply)| match ply {
        0 => format!("This board was lost from the start for {}.", winner.other()),
        _ if ply == game.moves().len() => format!("{winner} can now win, whatever {} does.", winner.other()),
        _ => format!("{winner}'s win was forced from move {}.", ply + 1),
    });
    let resignation = resigned.map(|mark| resignation(game, mark, review));
    // Resigning may have been a mistake itself, so a resigned game is never said to have none.
    let mistakes = (resigned.is_none() || !review.mistakes.is_empty() || !is_all_proven).then_some(mistakes);
    [resignation, mistakes, decision].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn resignation(game: &Position, mark: Mark, review: &GameReview) -> String {
    let result = match review.assessments.last() {
        Some(Assessment::Proven(Outcome::Tied)) => "drawn",
        Some(&Assessment::Proven(Outcome::Won(winner))) if winner == mark => "won",
        _ => return format!("{mark} resigned."),
    };
    let better = review.best_next.filter(|_| game.to_move() == mark).map(|square| game.board().label(square));
    format!("{mark} resigned too soon; {} would have {result}.", better.as_deref().unwrap_or("best play"))
}

/// What the move let the opponent do, and what would have been better.
pub fn mistake(game: &Position, mistake: &Mistake) -> String {
    let board = game.board();
    let (played, opponent) = (board.label(game.moves()[mistake.ply]), game.mover_at(mistake.ply + 1));
    let harm = match (mistake.kind, mistake.forced_line.first()) {
        (MistakeKind::MissedWin, _) => format!("{played} missed a line that was ready to finish"),
        (MistakeKind::MissedBlock, _) => format!("{played} did not block {opponent}'s line"),
        (MistakeKind::AllowedFork(square), _) => {
            format!("{played} let {opponent} make two ways to win at {}", board.label(square))
        }
        (MistakeKind::LeftLineOpen(_), _) => format!("{played} left {opponent}'s line open at both ends"),
        (MistakeKind::AllowedForcedWin, Some(&square)) => {
            format!("After {played}, {opponent} can play {} and cannot be stopped", board.label(square))
        }
        (MistakeKind::AllowedForcedWin, None) => format!("After {played}, {opponent} cannot be stopped"),
        (MistakeKind::LetWinGo, _) => format!("{played} let a win get away"),
        (MistakeKind::Unclear, _) => format!("{played} seems to help {opponent}"),
    };
    let mut better = labels(board, &mistake.better);
    if better.len() > MOST_LISTED {
        let others = better.split_off(MOST_LISTED - 1).len();
        better.push(format!("{others} others"));
    }
    let benefit = match mistake.had {
        Some(Value::Win) => "would have won",
        Some(Value::Draw) => "was safe",
        _ => "looks better (an estimate)",
    };
    format!("{harm}. {} {benefit}.", list(better, "or"))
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
    board.marks().map(marks_of).join("\n")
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
