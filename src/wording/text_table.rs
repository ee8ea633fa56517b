//! Text in columns that line up in any script.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::engine;
use crate::engine::clip;

/// Text is cut no shorter than this while there is still a column that can be left out.
const READABLE: usize = 12;

/// Text padded or cut to exactly `width` columns.
pub fn fit(text: &str, width: usize) -> String {
    pad(&shorten(text, width, []), width)
}

fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(engine::width(text)))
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
    heading: String,
    /// Numbers keep to the right and are never cut.
    is_number: bool,
    /// Whether it may be left out for lack of room.
    is_extra: bool,
}

impl Column {
    pub fn text(heading: impl ToString) -> Column {
        Column { heading: heading.to_string(), is_number: false, is_extra: false }
    }

    pub fn number(heading: impl ToString) -> Column {
        Column { is_number: true, ..Column::text(heading) }
    }

    pub fn extra(self) -> Column {
        Column { is_extra: true, ..self }
    }
}

pub struct TextTable {
    columns: Vec<Column>,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The width of the widest cell in each column.
    widths: Vec<usize>,
}

/// The columns of a table that show in some width.
pub struct FittedColumns {
    pub columns: Vec<FittedColumn>,
    pub gap: usize,
}

#[derive(Clone, Copy)]
pub struct FittedColumn {
    pub column: usize,
    pub width: usize,
    pub is_number: bool,
}

impl TextTable {
    pub fn new(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> TextTable {
        let columns: Vec<_> = columns.into_iter().collect();
        let headings: Vec<_> = columns.iter().map(|column| column.heading.clone()).collect();
        let widths = headings.iter().map(|heading| engine::width(heading)).collect();
        let mut table = TextTable { columns, headings, rows: Vec::new(), widths };
        table.extend(rows);
        table
    }

    pub fn extend(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        for row in rows {
            self.make_room_for(&row);
            self.rows.push(row);
        }
    }

    /// Widens the columns for a row that is not kept.
    pub fn make_room_for(&mut self, row: &[String]) {
        for (width, cell) in self.widths.iter_mut().zip(row) {
            *width = engine::width(cell).max(*width);
        }
    }

    /// Only some of its rows, with the columns as wide as for all of them.
    pub fn slice(mut self, rows: Range<usize>) -> TextTable {
        self.rows = self.rows.drain(rows).collect();
        self
    }

    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The headings, then each row.
    pub fn lines(&self, room: usize) -> Vec<String> {
        let fit = self.fit(room);
        let cells = |row: &Vec<String>| {
            let mut cells = row.clone();
            fit.columns
                .iter()
                .for_each(|fitted| cells[fitted.column] = self.cut(&row[fitted.column], fitted));
            cells
        };
        [&self.headings].into_iter().chain(&self.rows).map(|row| fit.line(&cells(row))).collect()
    }

    /// A cell in no more than the width of its fitted.
    pub fn cut(&self, cell: &str, fitted: &FittedColumn) -> String {
        shorten(cell, fitted.width, self.rows.iter().map(|row| row[fitted.column].as_str()))
    }

    /// To fit `room`, gaps close up, text is cut, and extra columns go.
    pub fn fit(&self, room: usize) -> FittedColumns {
        let fitted = |(column, &width): (usize, _)| FittedColumn {
            column,
            width,
            is_number: self.columns[column].is_number,
        };
        let mut columns: Vec<_> = self.widths.iter().enumerate().map(fitted).collect();
        let total = |columns: &[FittedColumn], gap: usize, cap: usize| {
            columns.iter().map(|fitted| fitted.capped(cap).width).sum::<usize>()
                + gap * columns.len().saturating_sub(1)
        };
        while total(&columns, 1, READABLE) > room
            && let Some(extra) = columns.iter().rposition(|fitted| self.columns[fitted.column].is_extra)
        {
            columns.remove(extra);
        }
        let gap = if total(&columns, 2, usize::MAX) <= room { 2 } else { 1 };
        let longest = columns.iter().map(|fitted| fitted.width).max().unwrap_or(0);
        let cap = (1..=longest).rfind(|&cap| total(&columns, gap, cap) <= room).unwrap_or(1);
        FittedColumns { columns: columns.into_iter().map(|fitted| fitted.capped(cap)).collect(), gap }
    }
}

impl FittedColumn {
    fn capped(self, cap: usize) -> FittedColumn {
        FittedColumn { width: if self.is_number { self.width } else { self.width.min(cap) }, ..self }
    }
}

impl FittedColumns {
    pub fn width(&self) -> usize {
        self.columns.iter().map(|fitted| fitted.width + self.gap).sum::<usize>().saturating_sub(self.gap)
    }

    /// The cells of a row that show, each exactly as wide as its fitted.
    fn cells(&self, row: &[String]) -> impl Iterator<Item = String> {
        self.columns.iter().map(|&FittedColumn { column, width, is_number }| {
            let cell = &row[column];
            if is_number {
                " ".repeat(width.saturating_sub(engine::width(cell))) + cell
            } else {
                pad(cell, width)
            }
        })
    }

    pub fn line(&self, row: &[String]) -> String {
        self.cells(row).collect::<Vec<_>>().join(&" ".repeat(self.gap)).trim_end().to_owned()
    }
}
