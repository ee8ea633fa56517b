//! The lines that a move makes, threatens or stops. These are facts about the board, found with no search.

use std::cmp::Reverse;

use crate::engine::{ByMark, Mark, Position, Square};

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
pub(super) fn threatened(position: &Position, mark: Mark, square: Square) -> Vec<(Square, Line)> {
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

pub(super) fn heading(line: &Line) -> (bool, std::cmp::Ordering) {
    (line[0].row == line[1].row, line[0].col.cmp(&line[1].col))
}

/// Of the lines through a square that `mark` has begun and can still finish, the one nearest its end.
pub(super) fn most_advanced(position: &Position, mark: Mark, square: Square) -> Option<Line> {
    let board = position.board();
    let live = board.lines_through(square).filter_map(|line| Some((position.needs(mark, line)?, line)));
    let (_, line) = live.filter(|&(need, _)| need < board.k()).max_by_key(|&(need, _)| Reverse(need))?;
    Some(board.line(line).to_vec())
}
