//! Lines in and out.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, StdinLock, StdoutLock, Write};

use crate::engine::{clean, fold};

/// The rest of a longer line is skipped, so that input without newlines cannot fill the memory.
const LONGEST_LINE: u64 = 1024;

pub struct Console {
    input: StdinLock<'static>,
    out: StdoutLock<'static>,
    /// Whether to repeat the input, as a terminal would have, so that the output reads as a dialogue.
    echo: bool,
}

/// A line that was typed.
pub struct Reply {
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
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<Reply>> {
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
        Ok((length > 0).then(|| Reply { word: fold(word), rest: rest.to_owned(), line: line.clone() }))
    }
}
