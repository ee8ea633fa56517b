//! What a move does, in terms that a child can check on the board.

use super::lines::{self, Fork, Lines, lines_of};
use crate::engine::{ByMark, Position, Square};

/// Each is a fact about the move, whether or not the move is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Wins,
    Blocks,
    /// It makes two threats at once.
    Forks,
    /// The opponent has a fork ready. This move stops it, and some other move would not.
    StopsFork,
    /// The same, where the fork would be one run that is open at both ends.
    ClosesOpenLine,
    /// It threatens to win on this square.
    Threatens(Square),
    /// It makes this many runs, each of which could next become a fork by being open at both ends.
    OpensLines(usize),
    /// It makes a fork on this square possible.
    PreparesFork(Square),
    /// It adds to a line of the mover's, or spoils one of the opponent's, or both.
    Builds,
    Spoils,
    BuildsAndSpoils,
    /// It is on this many lines that the mover could still finish, none of them begun.
    Starts(usize),
}

/// The most telling thing that a legal move does, and the lines that show it.
pub fn explain(position: &Position, square: Square) -> (Reason, Lines) {
    let (me, you) = (position.to_move(), position.to_move().other());
    for (mark, reason) in [(me, Reason::Wins), (you, Reason::Blocks)] {
        if position.wins_at(mark, square) {
            return (reason, lines_of(mark, lines::needing(position, mark, square, 1)));
        }
    }
    if let Some(fork) = Fork::at(position, me, square) {
        return (Reason::Forks, lines_of(me, fork.lines));
    }
    let threat = lines::threatened(position, me, square).pop();
    if let Some(fork) = stopped_fork(position, square) {
        let reason = if fork.is_open_line() { Reason::ClosesOpenLine } else { Reason::StopsFork };
        let mut lines = lines_of(you, fork.lines);
        lines[me].extend(threat.map(|(_, line)| line));
        return (reason, lines);
    }
    if let Some((at, line)) = threat {
        return (Reason::Threatens(at), lines_of(me, vec![line]));
    }
    prepared_forks(position, square).unwrap_or_else(|| quiet_move(position, square))
}

/// A fork of the opponent's that this move is in the way of, if it leaves them none and some other move would.
fn stopped_fork(position: &Position, square: Square) -> Option<Fork> {
    let you = position.to_move().other();
    let allows_fork =
        |square| position.after(square).is_ok_and(|next| Fork::all(&next, you).next().is_some());
    let is_in_the_way = |fork: &Fork| fork.lines.iter().flatten().any(|&at| at == square);
    let fork = Fork::all(position, you).find(is_in_the_way)?;
    if position.threats(you).next().is_some() {
        return None;
    }
    (!allows_fork(square) && position.legal_moves().any(allows_fork)).then_some(fork)
}

fn prepared_forks(position: &Position, square: Square) -> Option<(Reason, Lines)> {
    let (me, next) = (position.to_move(), position.after(square).ok()?);
    let is_new = |fork: &Fork| Fork::at(position, me, fork.square).is_none();
    let (mut open, crossing): (Vec<_>, Vec<_>) =
        Fork::all(&next, me).filter(is_new).partition(Fork::is_open_line);
    open.sort_by_key(|fork| lines::heading(&fork.lines[0]));
    open.dedup_by_key(|fork| lines::heading(&fork.lines[0]));
    if open.is_empty() {
        let fork = crossing.into_iter().next()?;
        return Some((Reason::PreparesFork(fork.square), lines_of(me, fork.lines)));
    }
    Some((
        Reason::OpensLines(open.len()),
        lines_of(me, open.into_iter().flat_map(|fork| fork.lines).collect()),
    ))
}

fn quiet_move(position: &Position, square: Square) -> (Reason, Lines) {
    let me = position.to_move();
    let lines: Lines =
        ByMark::from_fn(|mark| lines::most_advanced(position, mark, square).into_iter().collect());
    match (lines[me].is_empty(), lines[me.other()].is_empty()) {
        (false, false) => (Reason::BuildsAndSpoils, lines),
        (false, true) => (Reason::Builds, lines),
        (true, false) => (Reason::Spoils, lines),
        (true, true) => {
            (Reason::Starts(lines::needing(position, me, square, position.board().k()).len()), lines)
        }
    }
}
