//! A game written as a list of moves.

use std::sync::Arc;

use super::{Board, Position, ascii_text, clean, clip};

/// The move of a list that could not be read or played. Moves count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({text}): {reason}")]
pub struct ListError {
    pub number: usize,
    pub text: String,
    pub reason: String,
}

/// What may stand between two moves.
const SEPARATORS: [char; 6] = [' ', ',', ';', '-', '/', '"'];
/// The words of a result, and the names that it may give the sides.
const RESULTS: [&str; 20] = [
    "1-0",
    "0-1",
    "1/2-1/2",
    "1/2",
    "½-½",
    "0.5-0.5",
    "*",
    "b+r",
    "w+r",
    "resign",
    "resigns",
    "resigned",
    "resignation",
    "win",
    "wins",
    "won",
    "draw",
    "drawn",
    "tie",
    "tied",
];
const SIDES: [&str; 4] = ["x", "o", "black", "white"];
/// The most columns of a wrong move that an error repeats.
const QUOTED_WIDTH: usize = 20;

impl Position {
    /// Plays a list on an empty board. Each move is a square as [`Board::read_square`] takes it, and may have
    /// a move number before it. Moves in letters need nothing between them: `2,2 1,1`, `1. h8 i9`, `H8I9`.
    /// A result at the end, such as `1-0`, is passed over.
    pub fn from_list(board: Arc<Board>, list: &str) -> Result<Position, ListError> {
        Position::new(board).play_list(list)
    }

    /// [`Position::from_list`], going on from this position. The list's moves count from 1.
    pub fn play_list(mut self, list: &str) -> Result<Position, ListError> {
        let board = Arc::clone(self.board());
        let lines: Vec<_> = list.split(['\n', '\r']).map(|line| ascii_text(&clean(line))).collect();
        let list = lines.join("\n");
        let list = without_result(&list);
        let list = regrouped(list, &board).unwrap_or_else(|| list.replace('\n', " "));
        let moves = split_moves(&list, &board);
        let has_digit_moves = board.has_digits() && moves.iter().any(|text| is_number(text));
        for (number, text) in (1..).zip(moves) {
            let wrong =
                |reason: String| ListError { number, text: clip(text, QUOTED_WIDTH).to_owned(), reason };
            if has_digit_moves && text.contains(' ') && !text.starts_with('(') {
                return Err(wrong(
                    "this could be one square or two; write a square with no space, as 2,3".into(),
                ));
            }
            let square = board.read_square(text).map_err(|error| wrong(error.to_string()))?;
            self.play(square).map_err(|error| wrong(error.to_string()))?;
        }
        Ok(self)
    }
}

/// A list without the words at its end that say how the game ended, such as `1-0` or `O resigns`.
fn without_result(list: &str) -> &str {
    let mut moves = list.trim_end();
    loop {
        let (before, last) = moves.rsplit_once([' ', '\n']).unwrap_or(("", moves));
        let word = last.trim_matches(['(', ')', '[', ']', '{', '}', '.', ',', '!', '"']).to_lowercase();
        let word = word.replace([':', '–'], "-");
        // A side's name is part of a result only if more of the result follows it.
        let is_side = SIDES.contains(&word.as_str()) && moves != list.trim_end();
        if !is_side && !RESULTS.contains(&word.as_str()) {
            return moves;
        }
        moves = before.trim_end();
    }
}

/// Rewrites a list of bare numbers in which commas or line breaks part the moves, as in `2 2, 1 1` or
/// `5, 1, 9`. Elsewhere a comma joins a row to its column, and these would be misread.
fn regrouped(list: &str, board: &Board) -> Option<String> {
    let groups =
        list.trim_matches(['"', '.']).split([',', ';', '\n']).filter(|group| !group.trim().is_empty());
    let groups: Vec<Vec<_>> = groups.map(|group| group.split_whitespace().collect()).collect();
    let (numbers, (last, others)) = (groups.concat(), groups.split_last()?);
    if !numbers.iter().all(|number| is_number(number)) {
        return None;
    }
    // On 3x3 a number can be a square by itself. Two squares take four numbers up to 3, of which one must
    // repeat, so no list is a legal game both ways.
    let could_be_pairs = numbers.len().is_multiple_of(2)
        && (!board.has_digits() || numbers.iter().all(|number| ["1", "2", "3"].contains(number)));
    let are_all_pairs = groups.iter().all(|group| group.len() == 2);
    if could_be_pairs && are_all_pairs && (groups.len() > 1 || !board.has_digits()) {
        return Some(groups.iter().map(|group| group.join(",")).collect::<Vec<_>>().join(" "));
    }
    let are_even = others.iter().all(|group| group.len() == groups[0].len()) && last.len() <= groups[0].len();
    let has_tight_pair = list.contains([' ', '\n'])
        && list.split_whitespace().any(|word| word.trim_matches(',').contains(','));
    let are_digits =
        board.has_digits() && !could_be_pairs && numbers.len() > 2 && are_even && !has_tight_pair;
    are_digits.then(|| numbers.join(" "))
}

/// The text of each move, without the move numbers.
fn split_moves<'a>(list: &'a str, board: &Board) -> Vec<&'a str> {
    let mut moves = Vec::new();
    let mut rest = list.trim_start_matches(SEPARATORS);
    // No game is longer than this, so the rest of a huge paste need not be read.
    while !rest.is_empty() && moves.len() <= board.shape().area() {
        let (text, after) = split_move(skip_move_number(rest, moves.len() + 1, board));
        moves.push(text);
        rest = after.trim_start_matches(SEPARATORS);
    }
    moves
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && split_digits(text).1.is_empty()
}

/// A number counts as one only if it is that of the next move or pair of moves, and a move follows it.
/// Anything else is left to be read as a square, so that no square is ever dropped as a number.
fn skip_move_number<'a>(text: &'a str, due: usize, board: &Board) -> &'a str {
    let (digits, after_digits) = split_digits(text);
    let after_dots = after_digits.trim_start_matches(['.', ')', ':']);
    let next = after_dots.trim_start();
    let is_due = digits.parse().is_ok_and(|number: usize| number == due || number == due.div_ceil(2));
    let is_set_off = match next.chars().next() {
        None => false,
        Some(first) if after_dots == after_digits => first.is_ascii_alphabetic() && !board.has_digits(),
        // `1.2` might be meant as a row and a column.
        Some(first) => !first.is_ascii_digit() || next != after_dots || split_digits(next).1.starts_with(','),
    };
    if is_due && is_set_off { next } else { text }
}

/// The first move and what follows it. If the text does not start with one, its first word.
fn split_move(text: &str) -> (&str, &str) {
    let after = match text.chars().next() {
        Some('(') => text.split_once(')').map(|(_, after)| after),
        Some(first) if first.is_ascii_alphabetic() => {
            let (row, after) = split_digits(text.trim_start_matches(|c: char| c.is_ascii_alphabetic()));
            (!row.is_empty()).then_some(after)
        }
        Some(first) if first.is_ascii_digit() => after_numbers(text),
        _ => None,
    };
    match after {
        // A full stop may end the list.
        Some(".") => (&text[..text.len() - 1], ""),
        Some(after) => text.split_at(text.len() - after.len()),
        None => text.split_once(' ').unwrap_or((text, "")),
    }
}

/// What follows `5` or `2,3`. `None` if it runs on, as `2,3,4` and `2.3` do.
fn after_numbers(text: &str) -> Option<&str> {
    let (_, mut after) = split_digits(text);
    for comma in [',', ';'] {
        let (col, after_col) =
            split_digits(after.trim_start().strip_prefix(comma).unwrap_or("").trim_start());
        if !col.is_empty() {
            if after_col.strip_prefix(comma).is_some_and(|more| !split_digits(more).0.is_empty()) {
                return None;
            }
            after = after_col;
            break;
        }
    }
    (matches!(after, "" | ".") || after.starts_with([' ', ',', ';', '"'])).then_some(after)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}
