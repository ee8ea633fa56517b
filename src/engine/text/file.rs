//! Tells a file's title, `k` line and picture apart.

use std::fmt;
use std::str::FromStr;

use super::{Cause, Line, ParseError, drawing, quick};
use crate::engine::{K_RANGE, Shape, clean};

pub const MAX_FILE_BYTES: u64 = 64 * 1024;

/// What a board file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    pub title: Option<String>,
    pub k: Option<u8>,
    pub shape: Shape,
}

impl FromStr for BoardFile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<BoardFile, ParseError> {
        let text = text.replace("\r\n", "\n");
        let mut k = None;
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.split(['\n', '\r'])) {
            let line = Line { number, text: text.trim_end() };
            match read_k(&line) {
                Some(_) if k.is_some() => return Err(line.error(line.indent(), Cause::RepeatedK)),
                Some(value) => k = Some(value?),
                None if line.text.is_empty() => {}
                None => lines.push(line),
            }
        }

        let (title, picture) = match lines.as_slice() {
            [first, rest @ ..] if is_title(first, rest.first()) => (Some(clean(first.text)), rest),
            all => (None, all),
        };
        // Walls outvote dots, so that one wrong character is reported against the form that was meant.
        let count =
            |symbols: &str| picture.iter().flat_map(Line::ink).filter(|&(_, c)| symbols.contains(c)).count();
        let shape = if count("+-|") > count(".#") { drawing::parse(picture) } else { quick::parse(picture) };
        let shape = shape.map_err(|error| match error.cause {
            Cause::Stray { found, .. } if found.is_alphanumeric() && error.line == lines[0].number => {
                ParseError { cause: Cause::RowOrTitle(found), ..error }
            }
            _ => error,
        })?;
        if let Some(pair) = picture.windows(2).find(|pair| pair[1].number != pair[0].number + 1) {
            return Err(ParseError { line: pair[0].number + 1, column: 1, cause: Cause::SplitPicture });
        }
        Ok(BoardFile { title, k, shape })
    }
}

impl fmt::Display for BoardFile {
    /// Writes the quick form. A title that would be read back as something else is left out.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let k = self.k.map(|k| format!("k = {k}\n")).unwrap_or_default();
        let body = format!("{k}\n{}\n", quick::rows(&self.shape).join("\n"));
        let titled = self.title.as_ref().map(|title| format!("{title}\n{body}"));
        f.write_str(&titled.filter(|text| text.parse().as_ref() == Ok(self)).unwrap_or(body))
    }
}

/// The value of a line such as `k = 4`, `K: 4` or `k 4`. `None` means that it is not a `k` line.
fn read_k(line: &Line) -> Option<Result<u8, ParseError>> {
    let rest = line.text.trim_start().strip_prefix(['k', 'K'])?.trim_start();
    let bare_number = (!rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit())).then_some(rest);
    let value = rest.strip_prefix(['=', ':']).or(bare_number)?.trim_start();
    let offset = line.text.chars().count() - value.chars().count();
    Some(value.parse().ok().filter(|k| K_RANGE.contains(k)).ok_or_else(|| line.error(offset, Cause::BadK)))
}

/// Whether the first line is words rather than a row, mistyped or not. Taking a row for a title would
/// silently change the board, so a doubtful line counts as a row and gets an error.
fn is_title(first: &Line, next: Option<&Line>) -> bool {
    let ink: Vec<char> = first.ink().map(|(_, c)| c).collect();
    let picture_symbols = ink.iter().filter(|&&c| ".#+-|…".contains(c)).count();
    if 2 * picture_symbols > ink.len() {
        return false;
    }
    let Some(row) = next.filter(|next| next.number == first.number + 1) else {
        return true;
    };
    let has_words = ink.iter().any(|&c| c.is_alphanumeric() && !"xXoO0".contains(c));
    let one_symbol = ink.iter().all(|&c| c == ink[0]);
    let row_sized = ink.len().abs_diff(row.ink().count()) <= 1;
    has_words && !(row_sized && (picture_symbols > 0 || one_symbol))
}
