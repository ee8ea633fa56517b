//! Lines in and out, and a position as lines of text.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, StdinLock, StdoutLock, Write};

use crate::engine::{Mark, Position, Shape, Square, board_file, clean, fold};

/// The rest of a longer line is skipped, so that input without newlines cannot fill the memory.
const LONGEST_LINE: u64 = 1024;

pub struct Console {
    input: StdinLock<'static>,
    out: StdoutLock<'static>,
    /// Whether to repeat the input, as a terminal would have, so that the output reads as a dialogue.
    echo: bool,
}

/// A line that was typed.
pub struct TypedLine {
    pub line: String,
    /// Its first word, without case or width.
    pub word: String,
    pub rest: String,
}

impl Console {
    pub fn new() -> Console {
        Console { input: io::stdin().lock(), out: io::stdout().lock(), echo: !io::stdin().is_terminal() }
    }

    /// Whether a person is typing, and not a script.
    pub fn is_interactive(&self) -> bool {
        !self.echo
    }

    pub fn say(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.out, "{text}")
    }

    /// `None` at the end of the input.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<TypedLine>> {
        write!(self.out, "{prompt}")?;
        self.out.flush()?;
        let mut bytes = Vec::new();
        let length = self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        let mut line = clean(&String::from_utf8_lossy(&bytes));
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            self.input.skip_until(b'\n')?;
            line.push_str("...");
        }
        if self.echo || length == 0 {
            self.say(&line)?;
        }
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        Ok((length > 0).then(|| TypedLine { word: fold(word), rest: rest.to_owned(), line: line.clone() }))
    }
}

/// The most rows or columns that need no numbers.
const COUNTABLE: u8 = 4;

/// A position as text. `note` may give a character to show on a free square.
pub fn draw(position: &Position, note: impl Fn(Square) -> Option<char>) -> String {
    let board = position.board();
    let content = |square| position.mark_at(square).map(Mark::letter).or_else(|| note(square));
    if board.shape().rows().max(board.shape().cols()) > COUNTABLE {
        return numbered(board.shape(), |square| content(square).unwrap_or('.'));
    }
    if !board.has_digits() {
        return board_file::draw(board.shape(), |square| content(square).unwrap_or(' '));
    }
    let cell = |square| match content(square) {
        _ if !board.shape().has(square) => "#".to_owned(),
        Some(symbol) => symbol.to_string(),
        None => board.label(square),
    };
    let row = |row| format!(" {}\n", [0, 1, 2].map(|col| cell(Square::new(row, col))).join(" | "));
    [0, 1, 2].map(row).join("-----------\n")
}

/// With no walls, which a screen reader would read out. As in a board file, `#` is a hole.
fn numbered(shape: &Shape, content: impl Fn(Square) -> char) -> String {
    let numbers: String = (1..=shape.cols()).map(|col| format!("{col:>3}")).collect();
    let symbol = |cell| format!("{:>3}", if shape.has(cell) { content(cell) } else { '#' });
    let row = |row| {
        format!(
            "{:>2}{}\n",
            row + 1,
            (0..shape.cols()).map(|col| symbol(Square::new(row, col))).collect::<String>()
        )
    };
    format!("  {numbers}\n") + &(0..shape.rows()).map(row).collect::<String>()
}
