//! Tells a file's title, `k` line and picture apart.

use std::fmt;
use std::str::FromStr;

use super::length::{k_in_title, k_line};
use super::title::{Gap, check_turn, is_title};
use super::{Cause, Line, ParseError, Picture, drawing, quick};
use crate::engine::{Board, ByMark, Shape, Square, clean};

pub const MAX_FILE_BYTES: u64 = 64 * 1024;

/// What a board file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardFile {
    pub title: Option<String>,
    pub k: Option<u8>,
    pub shape: Shape,
    /// If there are any, the file is a position: see [`crate::engine::Position::from_marks`].
    pub marks: ByMark<Vec<Square>>,
}

impl From<&Board> for BoardFile {
    fn from(board: &Board) -> BoardFile {
        BoardFile {
            title: Some(board.name().to_string()),
            k: Some(board.k()),
            shape: board.shape().clone(),
            marks: ByMark::default(),
        }
    }
}

impl FromStr for BoardFile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<BoardFile, ParseError> {
        let text = text.replace("\r\n", "\n");
        let mut stated_k = None;
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.split(['\n', '\r'])) {
            let line = Line { number, text: text.trim_end() };
            match k_line(&line) {
                Some(_) if stated_k.is_some() => return Err(line.error(line.indent(), Cause::RepeatedK)),
                Some(value) => stated_k = Some((number, value?)),
                None if line.text.is_empty() => {}
                None => lines.push(line),
            }
        }

        let gap = |above: &Line, below: &Line| match stated_k {
            Some((number, _)) if (above.number..below.number).contains(&number) => Gap::KLine,
            _ if below.number > above.number + 1 => Gap::Blank,
            _ => Gap::None,
        };
        let (title, rows) = match lines.as_slice() {
            [first, row, ..] if is_title(first, gap(first, row), row)? => (Some(first), &lines[1..]),
            // Words alone are a title with no picture.
            [only] if only.ink().all(|(_, c)| c.is_alphanumeric()) && quick::parse(&lines).is_err() => {
                (Some(only), &[][..])
            }
            all => (None, all),
        };
        let Picture { shape, marks } = read_picture(rows).map_err(|error| match error.cause {
            Cause::Stray { found, .. } if found.is_alphabetic() && error.line == lines[0].number => {
                ParseError { cause: Cause::RowOrTitle(found), ..error }
            }
            _ => error,
        })?;
        title.map_or(Ok(()), |title| check_turn(title, &marks))?;
        let k = match (stated_k, title) {
            (Some((_, k)), _) => Some(k),
            (None, Some(title)) => k_in_title(title)?,
            (None, None) => None,
        };
        Ok(BoardFile { title: title.map(|title| clean(title.text)), k, shape, marks })
    }
}

fn read_picture(rows: &[Line]) -> Result<Picture, ParseError> {
    // Walls outvote dots, so that one wrong character is reported against the form that was meant.
    let count = |symbols: &str| rows.iter().flat_map(Line::ink).filter(|&(_, c)| symbols.contains(c)).count();
    let picture = if count("+-|") > count(".#XxOo") { drawing::parse(rows) } else { quick::parse(rows) }?;
    match rows.windows(2).find(|pair| pair[1].number != pair[0].number + 1) {
        Some(pair) => Err(ParseError { line: pair[0].number + 1, column: 1, cause: Cause::SplitPicture }),
        None => Ok(picture),
    }
}

impl fmt::Display for BoardFile {
    /// Writes the quick form. A title that would be read back as something else is left out.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let k = self.k.map(|k| format!("k = {k}\n")).unwrap_or_default();
        let body = format!("{k}\n{}\n", quick::marked_rows(&self.shape, &self.marks).join("\n"));
        let titled = self.title.as_ref().map(|title| format!("{title}\n{body}"));
        f.write_str(&titled.filter(|text| text.parse().as_ref() == Ok(self)).unwrap_or(body))
    }
}
