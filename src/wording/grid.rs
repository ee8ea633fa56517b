//! Text in columns that line up in any script.

use unicode_width::UnicodeWidthStr;

use crate::engine::clip;

const GAP: &str = "  ";

/// Text padded or cut to exactly `width` columns.
pub fn fit(text: &str, width: usize) -> String {
    let text = clip(text, width);
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

pub struct Grid {
    /// The heading, then the rows.
    rows: Vec<Vec<String>>,
    /// Numbers keep to the right and are never cut.
    is_number: Vec<bool>,
}

impl Grid {
    /// A heading that starts with `>` is over a column of numbers.
    pub fn new(
        headings: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Grid {
        let read = |heading: &str| (heading.trim_start_matches('>').to_owned(), heading.starts_with('>'));
        let (heading, is_number): (Vec<_>, _) =
            headings.into_iter().map(|heading| read(heading.as_ref())).unzip();
        Grid { rows: [heading].into_iter().chain(rows).collect(), is_number }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    /// The heading, then each row. To fit `room`, gaps close up and then the widest text is cut.
    pub fn lines(&self, room: usize) -> Vec<String> {
        let columns = 0..self.is_number.len();
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let mut widths: Vec<_> = columns.clone().map(widest).collect();
        let total =
            |widths: &[usize], gap: &str| widths.iter().sum::<usize>() + gap.len() * (widths.len() - 1);
        let gap = if total(&widths, GAP) > room { " " } else { GAP };
        for _ in room..total(&widths, gap) {
            let text_columns =
                columns.clone().filter(|&column| !self.is_number[column] && widths[column] > 4);
            let Some(column) = text_columns.max_by_key(|&column| widths[column]) else { break };
            widths[column] -= 1;
        }
        let cell = |row: &[String], column: usize| match (&row[column], widths[column]) {
            (number, width) if self.is_number[column] => format!("{number:>width$}"),
            (text, width) => fit(text, width),
        };
        let line =
            |row: &Vec<String>| columns.clone().map(|column| cell(row, column)).collect::<Vec<_>>().join(gap);
        self.rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
    }
}
