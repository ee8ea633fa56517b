//! Text in columns that line up in any script.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::engine::{self, clip};

/// Text is cut no shorter than this while there is still a column that can be left out.
const READABLE: usize = 12;

/// Text padded or cut to exactly `width` columns.
pub fn fit(text: &str, width: usize) -> String {
    let text = shorten(text, width, []);
    let padding = " ".repeat(width.saturating_sub(engine::width(&text)));
    text + &padding
}

/// A name in at most `width` columns, with `~` for what is cut. It keeps its start. Only if some of the `others`
/// would then look the same does it give up some of that, for the part that tells it from them.
pub fn shorten<'a>(name: &str, width: usize, others: impl IntoIterator<Item = &'a str>) -> String {
    if engine::width(name) <= width {
        return name.to_owned();
    }
    let start = clip(name, width.saturating_sub(1));
    let difference = |other: &str| {
        let mut letters = other.graphemes(true);
        name.grapheme_indices(true).find(|&(_, letter)| letters.next() != Some(letter))
    };
    let lookalikes =
        others.into_iter().filter(|other| engine::width(other) > width && other.starts_with(start));
    let differences: Vec<_> = lookalikes.filter_map(difference).collect();
    let telling_part = match (differences.iter().min(), differences.iter().max()) {
        (Some(&(first, _)), Some(&(last, letter))) => {
            // The whole of the rest is clearer than one letter of it, where there is room.
            let has_room = engine::width(&name[first..]) <= width / 2;
            clip(
                if has_room { &name[first..] } else { &name[first..last + letter.len()] },
                width.saturating_sub(2),
            )
        }
        _ => "",
    };
    let start = clip(start, width.saturating_sub(1 + engine::width(telling_part)));
    clip(&format!("{}~{telling_part}", start.trim_end()), width).to_owned()
}

#[derive(Clone, Debug)]
pub struct Column {
    pub heading: String,
    /// Which cell of a row it shows.
    pub cell: usize,
    pub width: usize,
    /// Numbers keep to the right and are never cut.
    pub is_number: bool,
    /// Whether it may be left out for lack of room.
    is_extra: bool,
}

impl Column {
    pub fn text(heading: impl ToString) -> Column {
        let heading = heading.to_string();
        Column { width: engine::width(&heading), heading, cell: 0, is_number: false, is_extra: false }
    }

    pub fn number(heading: impl ToString) -> Column {
        Column { is_number: true, ..Column::text(heading) }
    }

    pub fn extra(self) -> Column {
        Column { is_extra: true, ..self }
    }

    fn width_within(&self, cap: usize) -> usize {
        if self.is_number { self.width } else { self.width.min(cap) }
    }
}

pub struct TextTable {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// The spaces between two columns.
    pub gap: usize,
}

impl TextTable {
    pub fn new(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> TextTable {
        let columns =
            columns.into_iter().enumerate().map(|(cell, column)| Column { cell, ..column }).collect();
        let mut table = TextTable { columns, rows: Vec::new(), gap: 2 };
        rows.into_iter().for_each(|row| table.push(row));
        table
    }

    pub fn push(&mut self, row: Vec<String>) {
        self.make_room_for(&row);
        self.rows.push(row);
    }

    /// Widens the columns for a row that is not kept.
    pub fn make_room_for(&mut self, row: &[String]) {
        for column in &mut self.columns {
            column.width = engine::width(&row[column.cell]).max(column.width);
        }
    }

    /// Only some of its rows, with the columns as wide as for all of them.
    pub fn slice(mut self, rows: Range<usize>) -> TextTable {
        self.rows = self.rows.drain(rows).collect();
        self
    }

    pub fn width(&self) -> usize {
        self.width_with(self.gap, usize::MAX)
    }

    pub fn loses_columns_in(&self, room: usize) -> bool {
        self.width_with(1, READABLE) > room && self.columns.iter().any(|column| column.is_extra)
    }

    /// To fit `room`, gaps close up, text is cut, and extra columns go.
    pub fn fitted(mut self, room: usize) -> TextTable {
        while self.loses_columns_in(room)
            && let Some(extra) = self.columns.iter().rposition(|column| column.is_extra)
        {
            self.columns.remove(extra);
        }
        self.gap = if self.width() <= room { 2 } else { 1 };
        let longest = self.columns.iter().map(|column| column.width).max().unwrap_or(0);
        let cap = (1..=longest).rfind(|&cap| self.width_with(self.gap, cap) <= room).unwrap_or(1);
        self.columns.iter_mut().for_each(|column| column.width = column.width_within(cap));
        self
    }

    /// What a row shows in a column, or with `None` the heading. It is no wider than the column.
    pub fn text(&self, row: Option<&[String]>, column: &Column) -> String {
        let others = self.rows.iter().map(|other| other[column.cell].as_str());
        shorten(row.map_or(&column.heading, |row| &row[column.cell]), column.width, others)
    }

    /// A row, or with `None` the headings.
    pub fn line(&self, row: Option<&[String]>) -> String {
        let cell = |column: &Column| {
            let text = self.text(row, column);
            let padding = " ".repeat(column.width.saturating_sub(engine::width(&text)));
            if column.is_number { padding + &text } else { text + &padding }
        };
        self.columns.iter().map(cell).collect::<Vec<_>>().join(&" ".repeat(self.gap)).trim_end().to_owned()
    }

    /// The headings, then each row.
    pub fn lines(&self) -> Vec<String> {
        [self.line(None)].into_iter().chain(self.rows.iter().map(|row| self.line(Some(row)))).collect()
    }

    fn width_with(&self, gap: usize, cap: usize) -> usize {
        self.columns.iter().map(|column| column.width_within(cap) + gap).sum::<usize>().saturating_sub(gap)
    }
}
