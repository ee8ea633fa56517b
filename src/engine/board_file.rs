//! Board files: an optional title, an optional `k` line, and a picture in one of two forms.
//!
//! ```
//! use tictactoe::engine::Mark;
//! use tictactoe::engine::board_file::BoardFile;
//!
//! let file: BoardFile = "O starts\nk = 4\n....\n.##.\n....\n".parse()?;
//! assert_eq!((file.k, file.opener, file.shape.square_count()), (Some(4), Mark::O, 10));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::str::FromStr;

use ParseErrorKind::*;

use super::{
    Board, BoardError, ByMark, DEFAULT_K, K_RANGE, MAX_SIDE, Mark, Shape, SizeError, Square, ascii_form,
    ascii_text, clean,
};

pub const MAX_FILE_BYTES: u64 = 64 * 1024;

/// What a board file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    pub title: Option<String>,
    pub k: Option<u8>,
    /// X, unless the title says otherwise.
    pub opener: Mark,
    pub shape: Shape,
    /// If there are any, the file is a position: see [`crate::engine::Position::from_marks`].
    pub marks: ByMark<Vec<Square>>,
}

impl FromStr for BoardFile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<BoardFile, ParseError> {
        let text = text.replace("\r\n", "\n");
        let mut stated_k = None;
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.split(['\n', '\r'])) {
            let line = FileLine { number, text: text.trim_end() };
            match k_line(&line) {
                Some(_) if stated_k.is_some() => return Err(line.error(line.indent(), RepeatedK)),
                Some(value) => stated_k = Some((number, value?)),
                None if line.text.is_empty() => {}
                None => lines.push(line),
            }
        }

        let gap = |above: &FileLine, below: &FileLine| match stated_k {
            Some((number, _)) if (above.number..below.number).contains(&number) => Gap::KLine,
            _ if below.number > above.number + 1 => Gap::Blank,
            _ => Gap::None,
        };
        let (title, rows) = match lines.as_slice() {
            [first, row, ..] if is_title(first, gap(first, row), row)? => (Some(first), &lines[1..]),
            // Words alone are a title with no picture.
            [only] if only.visible().all(|(_, c)| c.is_alphanumeric()) && parse_quick(&lines).is_err() => {
                (Some(only), &[][..])
            }
            all => (None, all),
        };
        let Picture { shape, marks } = read_picture(rows).map_err(|error| match error.kind {
            Stray { found, .. } if found.is_alphabetic() && error.line == lines[0].number => {
                ParseError { kind: RowOrTitle(found), ..error }
            }
            _ => error,
        })?;
        let opener = title.map_or(Ok(Mark::X), |title| opener_in_title(title, &marks))?;
        let k = match (stated_k, title) {
            (Some((_, k)), _) => Some(k),
            (None, Some(title)) => k_in_title(title)?,
            (None, None) => None,
        };
        Ok(BoardFile { title: title.map(|title| clean(title.text)), k, opener, shape, marks })
    }
}

fn read_picture(rows: &[FileLine]) -> Result<Picture, ParseError> {
    // Walls outvote dots, so that one wrong character is reported against the form that was meant.
    let count =
        |symbols: &str| rows.iter().flat_map(FileLine::visible).filter(|&(_, c)| symbols.contains(c)).count();
    let picture = if count("+-|") > count(".#XxOo") { parse_drawing(rows) } else { parse_quick(rows) }?;
    match rows.windows(2).find(|pair| pair[1].number != pair[0].number + 1) {
        Some(pair) => Err(ParseError { line: pair[0].number + 1, column: 1, kind: SplitPicture }),
        None => Ok(picture),
    }
}

/// A mistake in a board file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {kind}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub kind: ParseErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseErrorKind {
    #[error("there is no picture of a board; draw one with '.' for a square and '#' for a hole")]
    NoPicture,
    #[error("stray character {found:?}; expected {expected}")]
    Stray { found: char, expected: &'static str },
    #[error("stray character {0:?}; if this line is a title, leave a blank line under it")]
    RowOrTitle(char),
    #[error("this could be a row or a title; take away the blank line under a row, or put a title in quotes")]
    MarksOrTitle,
    #[error("this looks like a row with words beside it; a row or a title needs a line to itself")]
    RowWithWords,
    #[error("this title may be giving k; say it on a line of its own, such as 'k = 4'")]
    UnclearK,
    #[error("the title gives {0} the move, but {0} already has more marks than the other side")]
    WrongTurn(Mark),
    #[error("the title has both X and O moving first; name only one of them")]
    UnclearOpener,
    #[error("this row is {found} long, but the first row is {expected} long")]
    RowLength { found: usize, expected: usize },
    #[error("this row's indentation differs from the first row's; use '#' for a hole")]
    Indentation,
    #[error("this wall belongs to no square; a square needs walls on all four sides")]
    LooseWall,
    #[error("this mark is on no square; a square needs walls on all four sides")]
    LooseMark,
    #[error("a blank line splits the picture; use a row of '#' for a gap")]
    SplitPicture,
    #[error("k is given twice")]
    RepeatedK,
    #[error("{}", BoardError::BadK)]
    BadK,
    #[error(transparent)]
    TooLarge(#[from] SizeError),
}

struct Picture {
    shape: Shape,
    marks: ByMark<Vec<Square>>,
}

impl Picture {
    /// `symbol` gives `#` for a hole, a mark's letter, or anything else for a free square.
    fn from_fn(
        rows: usize,
        cols: usize,
        symbol: impl Fn(usize, usize) -> char,
    ) -> Result<Picture, SizeError> {
        let symbol = |place: Square| symbol(place.row.into(), place.col.into());
        let shape = Shape::from_fn(rows, cols, |place| symbol(place) != '#')?;
        let marks =
            ByMark::from_fn(|mark| shape.squares().filter(|&at| mark_of(symbol(at)) == Some(mark)).collect());
        Ok(Picture { shape, marks })
    }
}

fn mark_of(symbol: char) -> Option<Mark> {
    Mark::BOTH.into_iter().find(|mark| mark.letter().eq_ignore_ascii_case(&symbol))
}

/// A line of a file, without its trailing spaces.
#[derive(Clone, Copy)]
struct FileLine<'a> {
    number: usize,
    text: &'a str,
}

impl FileLine<'_> {
    fn chars(&self) -> impl Iterator<Item = char> {
        self.text.chars().map(ascii_form)
    }

    /// Each character but the spaces, with its offset.
    fn visible(&self) -> impl Iterator<Item = (usize, char)> {
        self.chars().enumerate().filter(|(_, c)| !c.is_whitespace())
    }

    fn indent(&self) -> usize {
        self.visible().next().map_or(0, |(offset, _)| offset)
    }

    fn error(&self, offset: usize, kind: impl Into<ParseErrorKind>) -> ParseError {
        ParseError { line: self.number, column: offset + 1, kind: kind.into() }
    }
}

/// What lies between a file's first line and the picture below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    Blank,
    KLine,
}

/// Taking a row for a title would silently change the board, so a doubtful line counts as a row and gets an
/// error.
fn is_title(first: &FileLine, gap: Gap, row: &FileLine) -> Result<bool, ParseError> {
    let visible: Vec<char> = first.visible().map(|(_, c)| c).collect();
    let width = row.visible().count();
    let picture_symbols = visible.iter().filter(|&&c| ".#+-|…".contains(c)).count();
    if 2 * picture_symbols > visible.len() {
        return Ok(false);
    }
    let is_row_sized = visible.len().abs_diff(width) <= 1;
    let has_words = visible.iter().any(|&c| c.is_alphanumeric() && mark_of(c).is_none() && c != '0');
    let is_all_row_symbols = visible.iter().all(|&c| is_row_symbol(c));
    let error = |kind| Err(first.error(first.indent(), kind));
    match gap {
        Gap::KLine if is_all_row_symbols => Ok(true),
        _ if is_all_row_symbols && picture_symbols > 0 => Ok(false),
        Gap::Blank if is_all_row_symbols && visible.len() == width => error(MarksOrTitle),
        Gap::None if !has_words => Ok(false),
        Gap::None if is_row_sized && (picture_symbols > 0 || visible.iter().all(|&c| c == visible[0])) => {
            Ok(false)
        }
        _ if !is_all_row_symbols && holds_a_row(first, gap, width) => error(RowWithWords),
        _ => Ok(true),
    }
}

/// Who opened, by a title such as `O starts` or `O to move`, or X if it does not say. Where one side has
/// more marks, that side opened whatever this returns, and a title that gives it the move is an error.
fn opener_in_title(title: &FileLine, marks: &ByMark<Vec<Square>>) -> Result<Mark, ParseError> {
    let words = words(&ascii_text(title.text));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let error = |kind| Err(title.error(title.indent(), kind));
    let mut opener = None;
    for (mark, claim) in (0..words.len()).filter_map(|start| turn_claim(&words[start..])) {
        if claim == TurnClaim::IsToMove && marks[mark].len() > marks[mark.other()].len() {
            return error(WrongTurn(mark));
        }
        if marks.x.len() == marks.o.len() && opener.replace(mark) == Some(mark.other()) {
            return error(UnclearOpener);
        }
    }
    Ok(opener.unwrap_or(Mark::X))
}

/// What a title can say about a side's turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TurnClaim {
    Starts,
    IsToMove,
}

/// What the first few of these words say about whose turn it is.
fn turn_claim(words: &[&str]) -> Option<(Mark, TurnClaim)> {
    let side = |word: &str| match word {
        "x" | "cross" | "crosses" => Some(Mark::X),
        "o" | "nought" | "noughts" => Some(Mark::O),
        _ => None,
    };
    let (mark, rest) = match *words {
        ["first", "player" | "move", who, ..] | ["opener" | "start" | "first", who, ..]
            if words.last() == Some(&who) =>
        {
            return Some((side(who)?, TurnClaim::Starts));
        }
        ["turn" | "next", who, ..] | ["to", "move" | "play", who] => {
            return Some((side(who)?, TurnClaim::IsToMove));
        }
        [who, ref rest @ ..] => (side(who)?, rest),
        [] => return None,
    };
    match *rest {
        ["second", ..] | [_, "second", ..] => Some((mark.other(), TurnClaim::Starts)),
        ["first" | "starts" | "start" | "started" | "opens" | "opened" | "begins" | "begin", ..]
        | ["to" | "always", "start" | "starts" | "open" | "opens" | "begin" | "begins", ..]
        | [_, "first", ..]
        | ["always" | "to", _, "first", ..] => Some((mark, TurnClaim::Starts)),
        ["to", "move" | "play" | "go", ..]
        | ["moves" | "plays" | "next", ..]
        | ["s", "turn" | "move" | "go", ..] => Some((mark, TurnClaim::IsToMove)),
        _ => None,
    }
}

fn is_row_symbol(c: char) -> bool {
    c == '.' || c == '#' || mark_of(c).is_some()
}

/// Whether there is something like a row among a line's words, as in `....  top row`.
fn holds_a_row(line: &FileLine, gap: Gap, width: usize) -> bool {
    let text: Vec<char> = line.chars().collect();
    let mut runs = vec![String::new()];
    let mut after_word = false;
    for piece in text.chunk_by(|&a, &b| a == b || a.is_alphanumeric() && b.is_alphanumeric()) {
        let is_ellipsis = after_word && piece == ['.'; 3];
        let is_part_of_a_row = piece.iter().all(|&c| is_row_symbol(c)) && !is_ellipsis;
        match runs.last_mut() {
            Some(run) if is_part_of_a_row => run.extend(piece),
            _ if piece[0].is_whitespace() => {}
            _ => runs.push(String::new()),
        }
        after_word = piece[0].is_alphanumeric() && !is_part_of_a_row;
    }
    runs.iter().any(|run| match run.contains(['.', '#']) {
        true => run.len() == width.max(2) || run.len() >= 3 && run.len().abs_diff(width) == 1,
        false => run.len() == width.max(2) && gap == Gap::None,
    })
}

const NUMBER_WORDS: [&str; 17] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen",
];
/// Words that suggest that a number beside them is meant as k.
const ABOUT_LINES: [&str; 12] =
    ["k", "row", "line", "lines", "length", "win", "wins", "winning", "connect", "need", "needs", "gomoku"];

/// The value of a line that says nothing but k, such as `k = 4`, `K: 4`, `k4` or `k is four`.
fn k_line(line: &FileLine) -> Option<Result<u8, ParseError>> {
    let text = ascii_text(line.text);
    let rest = text.trim_start().strip_prefix(['k', 'K'])?.trim_start();
    let after_sign = rest.strip_prefix(['=', ':']).map(str::trim_start);
    let offset = text.chars().count() - after_sign.unwrap_or(rest).chars().count();
    let bad_k = || line.error(offset, BadK);
    if after_sign.is_some_and(|value| !value.starts_with(char::is_alphanumeric)) {
        return Some(Err(bad_k()));
    }
    let words = words(rest);
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match words[..] {
        [value] | ["is" | "equals", value] if number(value).is_some() => {
            Some(valid_k(value).ok_or_else(bad_k))
        }
        [value, ..] if after_sign.is_some() && number(value).is_none() => Some(Err(bad_k())),
        _ => None,
    }
}

/// The k that a title states, as `Big one, k = 4` and `Four in a row` do. One that may only be hinting at a
/// k is an error, since to pass over it could change who wins.
fn k_in_title(title: &FileLine) -> Result<Option<u8>, ParseError> {
    let words = words(&ascii_text(title.text));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let error = |kind| title.error(title.indent(), kind);
    let mut stated = Vec::new();
    for start in 0..words.len() {
        match words[start..] {
            ["k", "is" | "equals", value, ..] | ["k", value, ..] | [value, "in", "a", "row" | "line", ..]
                if number(value).is_some() =>
            {
                stated.push(valid_k(value).ok_or_else(|| error(BadK))?);
            }
            _ => {}
        }
    }
    stated.dedup();
    // A number may be run into the word before it, as in `Connect4`.
    let parts = words.iter().map(|word| word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0)));
    let parts: Vec<_> = parts.flat_map(<[&str; 2]>::from).filter(|part| !part.is_empty()).collect();
    let has_other_k = parts.iter().any(|part| valid_k(part).is_some_and(|k| k != DEFAULT_K));
    let is_about_lines = parts.iter().any(|part| ABOUT_LINES.contains(part))
        || parts.iter().all(|part| number(part).is_some());
    match stated[..] {
        [k] => Ok(Some(k)),
        [] if !(has_other_k && is_about_lines) => Ok(None),
        _ => Err(error(UnclearK)),
    }
}

/// The runs of letters and digits, in lower case. A decimal such as `4.5` stays whole.
fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.to_lowercase().chars().collect();
    let is_digit = |place: usize| chars.get(place).is_some_and(char::is_ascii_digit);
    let spaced = chars.iter().enumerate().map(|(place, &c)| {
        let is_point = c == '.' && is_digit(place.wrapping_sub(1)) && is_digit(place + 1);
        if c.is_alphanumeric() || is_point { c } else { ' ' }
    });
    spaced.collect::<String>().split_whitespace().map(str::to_owned).collect()
}

fn number(word: &str) -> Option<f64> {
    let in_words = NUMBER_WORDS.iter().position(|&name| name == word).map(|number| number as f64);
    in_words.or_else(|| word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit())))
}

fn valid_k(word: &str) -> Option<u8> {
    K_RANGE.into_iter().find(|&k| number(word) == Some(k.into()))
}

/// A board's file, in the quick form. A name that would be read back as something else is left out of the title.
pub fn text(board: &Board) -> String {
    let (name, opener) = (board.name(), board.opener());
    let body = format!("k = {}\n\n{}\n", board.k(), rows(board.shape()).join("\n"));
    let title = if opener == Mark::X { name.to_string() } else { format!("{name} ({opener} starts)") };
    let titled = format!("{title}\n{body}");
    let is_faithful = |file: BoardFile| {
        (file.title, file.k, file.opener, &file.shape)
            == (Some(title), Some(board.k()), opener, board.shape())
    };
    if titled.parse().is_ok_and(is_faithful) { titled } else { format!("{opener} starts\n{body}") }
}

/// A shape's rows in the quick form.
pub fn rows(shape: &Shape) -> Vec<String> {
    let symbol = |row, col| if shape.has(Square::new(row, col)) { '.' } else { '#' };
    (0..shape.rows()).map(|row| (0..shape.cols()).map(|col| symbol(row, col)).collect()).collect()
}

/// The inverse of [`rows`].
pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Shape, ParseError> {
    let lines: Vec<_> =
        (1..).zip(rows).map(|(number, row)| FileLine { number, text: row.as_ref() }).collect();
    Ok(parse_quick(&lines)?.shape)
}

/// Reads the quick form, which has `.` for a square, `#` for a hole, and `X` or `O` for a mark.
fn parse_quick(lines: &[FileLine]) -> Result<Picture, ParseError> {
    let first = lines.first().ok_or(ParseError { line: 1, column: 1, kind: NoPicture })?;
    let width = first.visible().count();
    let mut grid = Vec::new();
    for line in lines {
        let row = read_row(line)?;
        if grid.len() == usize::from(MAX_SIDE) {
            return Err(line.error(line.indent(), SizeError));
        }
        if line.indent() != first.indent() {
            return Err(line.error(line.indent(), Indentation));
        }
        if row.len() != width {
            let offset = line.visible().nth(width).map_or(line.text.chars().count(), |(offset, _)| offset);
            return Err(line.error(offset, RowLength { found: row.len(), expected: width }));
        }
        grid.push(row);
    }
    Picture::from_fn(grid.len(), width, |row, col| grid[row][col]).map_err(|error| first.error(0, error))
}

fn read_row(line: &FileLine) -> Result<Vec<char>, ParseError> {
    let mut row = Vec::new();
    for (offset, found) in line.visible() {
        if !matches!(found, '.' | '#') && mark_of(found).is_none() {
            let expected = "'.' for a square, '#' for a hole, X or O";
            return Err(line.error(offset, Stray { found, expected }));
        }
        if row.len() == usize::from(MAX_SIDE) {
            return Err(line.error(offset, SizeError));
        }
        row.push(found);
    }
    Ok(row)
}

/// Draws a shape with `content` in each square. Every line ends in a newline.
pub fn draw(shape: &Shape, content: impl Fn(Square) -> char) -> String {
    let (rows, cols) = (i32::from(shape.rows()), i32::from(shape.cols()));
    // A row or column with no squares would vanish, so its holes get walls of their own.
    let walled = |row: i32, col: i32| {
        let bare = || !(0..cols).any(|c| shape.has_at(row, c)) || !(0..rows).any(|r| shape.has_at(r, col));
        shape.has_at(row, col) || (0..rows).contains(&row) && (0..cols).contains(&col) && bare()
    };
    let symbol = |y: i32, x: i32| {
        let (row, col) = (y / 2, x / 2);
        let beside = |steps: &[(i32, i32)]| steps.iter().any(|(up, left)| walled(row - up, col - left));
        let surrounded = || [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().all(|&step| beside(&[step]));
        match (y % 2, x % 2) {
            (0, 0) if beside(&[(0, 0), (0, 1), (1, 0), (1, 1)]) => '+',
            (0, 1) if beside(&[(0, 0), (1, 0)]) => '-',
            (1, 0) if beside(&[(0, 0), (0, 1)]) => '|',
            (1, 1) if shape.has_at(row, col) => content(Square::new(row as u8, col as u8)),
            (1, 1) if walled(row, col) || surrounded() => '#',
            _ => ' ',
        }
    };
    let line = |y| (0..=2 * cols).map(|x| symbol(y, x)).collect::<String>().trim_end().to_owned() + "\n";
    (0..=2 * rows).map(line).collect()
}

/// Reads the drawn form, in which a square is a space with walls on all four sides. Counted from the top left
/// corner, walls lie on even lines and columns, and spaces on odd ones.
fn parse_drawing(lines: &[FileLine]) -> Result<Picture, ParseError> {
    const EXTENT: usize = 2 * MAX_SIDE as usize + 1;
    let margin = lines.iter().map(FileLine::indent).min().unwrap_or(0);
    let visible = || {
        let numbered = lines.iter().enumerate();
        numbered.flat_map(|(y, line)| line.visible().map(move |(offset, found)| (y, offset - margin, found)))
    };
    let error = |y: usize, x: usize, kind: ParseErrorKind| lines[y].error(x + margin, kind);

    // One spare line and column, so that a space on the last of each can look for its walls.
    let mut grid = [[' '; EXTENT + 2]; EXTENT + 2];
    let mut width = 0;
    for (y, x, found) in visible() {
        let (wanted, expected) = match (y % 2, x % 2) {
            (0, 0) => ('+', "'+' or a space"),
            (0, _) => ('-', "'-' or a space"),
            (_, 0) => ('|', "'|' or a space"),
            _ if mark_of(found).is_some() => (found, ""),
            _ => ('#', "a space, '#' for a hole, X or O"),
        };
        if found != wanted {
            return Err(error(y, x, Stray { found, expected }));
        }
        if y >= EXTENT || x >= EXTENT {
            return Err(error(y, x, SizeError.into()));
        }
        grid[y][x] = found;
        width = width.max(x + 1);
    }

    let enclosed = |y: usize, x: usize| {
        y % 2 == 1
            && x % 2 == 1
            && [grid[y - 1][x], grid[y + 1][x], grid[y][x - 1], grid[y][x + 1]] == ['-', '-', '|', '|']
    };
    let is_loose = |&(y, x, found): &(usize, usize, char)| match found {
        '-' => !enclosed(y + 1, x) && !enclosed(y.saturating_sub(1), x),
        '|' => !enclosed(y, x + 1) && !enclosed(y, x.saturating_sub(1)),
        _ => false,
    };
    if let Some((y, x, _)) = visible().find(is_loose) {
        return Err(error(y, x, LooseWall));
    }
    if let Some((y, x, _)) = visible().find(|&(y, x, found)| mark_of(found).is_some() && !enclosed(y, x)) {
        return Err(error(y, x, LooseMark));
    }
    let symbol = |row: usize, col: usize| {
        let (y, x) = (2 * row + 1, 2 * col + 1);
        if enclosed(y, x) { grid[y][x] } else { '#' }
    };
    Picture::from_fn(lines.len() / 2, width / 2, symbol).map_err(|_| error(0, 0, NoPicture))
}
