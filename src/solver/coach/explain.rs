//! What a move does, and the lines that show it. These are facts that a child can check on the board, and
//! they are found with no search.

use std::cmp::{Ordering, Reverse};

use crate::engine::{ByMark, Mark, Position, Square};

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
            return (reason, lines_of(mark, needing(position, mark, square, 1)));
        }
    }
    if let Some(fork) = Fork::at(position, me, square) {
        return (Reason::Forks, lines_of(me, fork.lines));
    }
    let threat = threatened(position, me, square).pop();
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
    open.sort_by_key(|fork| heading(&fork.lines[0]));
    open.dedup_by_key(|fork| heading(&fork.lines[0]));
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
    let lines: Lines = ByMark::from_fn(|mark| most_advanced(position, mark, square).into_iter().collect());
    match (lines[me].is_empty(), lines[me.other()].is_empty()) {
        (false, false) => (Reason::BuildsAndSpoils, lines),
        (false, true) => (Reason::Builds, lines),
        (true, false) => (Reason::Spoils, lines),
        (true, true) => (Reason::Starts(needing(position, me, square, position.board().k()).len()), lines),
    }
}

/// A winning line, from end to end, with its marks and its gaps.
pub type Line = Vec<Square>;

/// Lines to show on the board, under the mark whose lines they are.
pub type Lines = ByMark<Vec<Line>>;

pub(super) fn lines_of(mark: Mark, lines: Vec<Line>) -> Lines {
    let mut all = Lines::default();
    all[mark] = lines;
    all
}

/// The lines through a square on which `mark` needs exactly this many more.
pub(super) fn needing(position: &Position, mark: Mark, square: Square, need: u8) -> Vec<Line> {
    let board = position.board();
    let lines = board.lines_through(square).filter(|&line| position.needs(mark, line) == Some(need));
    lines.map(|line| board.line(line).to_vec()).collect()
}

/// The lines that `mark` could finish next after playing on this free square, one for each winning square.
fn threatened(position: &Position, mark: Mark, square: Square) -> Vec<(Square, Line)> {
    let gap = |line: &Line| line.iter().copied().find(|&at| at != square && position.mark_at(at).is_none());
    let lines = needing(position, mark, square, 2).into_iter();
    let mut threats: Vec<_> = lines.filter_map(|line| Some((gap(&line)?, line))).collect();
    threats.sort();
    threats.dedup_by_key(|(gap, _)| *gap);
    threats
}

/// A move that makes two different squares winning ones.
pub(super) struct Fork {
    pub square: Square,
    pub lines: Vec<Line>,
}

impl Fork {
    pub fn at(position: &Position, mark: Mark, square: Square) -> Option<Fork> {
        let lines: Vec<_> = threatened(position, mark, square).into_iter().map(|(_, line)| line).collect();
        (lines.len() > 1).then_some(Fork { square, lines })
    }

    /// The forks that `mark`, given the move, could make and the other side could not answer by winning.
    pub fn all(position: &Position, mark: Mark) -> impl Iterator<Item = Fork> {
        let must_block: Vec<_> = position.threats(mark.other()).collect();
        let moves = position.legal_moves().filter(move |&square| must_block.iter().all(|&at| at == square));
        moves.filter_map(move |square| Fork::at(position, mark, square))
    }

    /// Whether it is one run that is open at both ends, rather than two that cross.
    pub fn is_open_line(&self) -> bool {
        self.lines.iter().all(|line| heading(line) == heading(&self.lines[0]))
    }
}

/// What is the same for all the lines that run the same way.
fn heading(line: &Line) -> (bool, Ordering) {
    (line[0].row == line[1].row, line[0].col.cmp(&line[1].col))
}

/// Of the lines through a square that `mark` has begun and can still finish, the one nearest its end.
fn most_advanced(position: &Position, mark: Mark, square: Square) -> Option<Line> {
    let board = position.board();
    let live = board.lines_through(square).filter_map(|line| Some((position.needs(mark, line)?, line)));
    let (_, line) = live.filter(|&(need, _)| need < board.k()).max_by_key(|&(need, _)| Reverse(need))?;
    Some(board.line(line).to_vec())
}
