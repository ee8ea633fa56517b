//! Text in columns that line up in any script.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::engine;
use crate::engine::clip;

/// Text is cut no shorter than this while there is still a column that can be left out.
const READABLE: usize = 12;

/// Text padded or cut to exactly `width` columns. A cut keeps both ends, since names often start alike.
pub fn fit(text: &str, width: usize) -> String {
    let mut shown = text.to_owned();
    if engine::width(text) > width {
        let mut ends = text.grapheme_indices(true).map(|(start, _)| &text[start..]);
        let end = ends.find(|end| engine::width(end) <= width / 3).unwrap_or("");
        shown = clip(&format!("{}~{end}", clip(text, width.saturating_sub(engine::width(end) + 1))), width)
            .to_owned();
    }
    let padding = width.saturating_sub(engine::width(&shown));
    shown + &" ".repeat(padding)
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

pub struct Grid {
    columns: Vec<Column>,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    /// The width of the widest cell in each column.
    widths: Vec<usize>,
}

/// The columns of a grid that show in some width.
pub struct Fit {
    pub slots: Vec<Slot>,
    pub gap: usize,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub column: usize,
    pub width: usize,
    pub is_number: bool,
}

impl Grid {
    pub fn new(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Grid {
        let columns: Vec<_> = columns.into_iter().collect();
        let headings: Vec<_> = columns.iter().map(|column| column.heading.clone()).collect();
        let widths = headings.iter().map(|heading| engine::width(heading)).collect();
        let mut grid = Grid { columns, headings, rows: Vec::new(), widths };
        grid.extend(rows);
        grid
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
    pub fn slice(mut self, rows: Range<usize>) -> Grid {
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
        [&self.headings].into_iter().chain(&self.rows).map(|row| fit.line(row)).collect()
    }

    /// To fit `room`, gaps close up, text is cut, and extra columns go.
    pub fn fit(&self, room: usize) -> Fit {
        let slot =
            |(column, &width): (usize, _)| Slot { column, width, is_number: self.columns[column].is_number };
        let mut slots: Vec<_> = self.widths.iter().enumerate().map(slot).collect();
        let total = |slots: &[Slot], gap: usize, cap: usize| {
            slots.iter().map(|slot| slot.capped(cap).width).sum::<usize>()
                + gap * slots.len().saturating_sub(1)
        };
        while total(&slots, 1, READABLE) > room
            && let Some(extra) = slots.iter().rposition(|slot| self.columns[slot.column].is_extra)
        {
            slots.remove(extra);
        }
        let gap = if total(&slots, 2, usize::MAX) <= room { 2 } else { 1 };
        let longest = slots.iter().map(|slot| slot.width).max().unwrap_or(0);
        let cap = (1..=longest).rfind(|&cap| total(&slots, gap, cap) <= room).unwrap_or(1);
        Fit { slots: slots.into_iter().map(|slot| slot.capped(cap)).collect(), gap }
    }
}

impl Slot {
    fn capped(self, cap: usize) -> Slot {
        Slot { width: if self.is_number { self.width } else { self.width.min(cap) }, ..self }
    }
}

impl Fit {
    pub fn width(&self) -> usize {
        self.slots.iter().map(|slot| slot.width + self.gap).sum::<usize>().saturating_sub(self.gap)
    }

    /// The cells of a row that show, each exactly as wide as its slot.
    fn cells(&self, row: &[String]) -> impl Iterator<Item = String> {
        self.slots.iter().map(|&Slot { column, width, is_number }| {
            let cell = &row[column];
            if is_number {
                " ".repeat(width.saturating_sub(engine::width(cell))) + cell
            } else {
                fit(cell, width)
            }
        })
    }

    pub fn line(&self, row: &[String]) -> String {
        self.cells(row).collect::<Vec<_>>().join(&" ".repeat(self.gap)).trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cut_text_shows_the_cut_and_is_exactly_as_wide_as_asked() {
        assert_eq!(fit("Grandma Wilhelmina-Rose", 15), "Grandma W~-Rose");
        for width in 0..12 {
            assert_eq!(engine::width(&fit("山田太郎ab", width)), width);
        }
    }

    #[test]
    fn extra_columns_go_before_names_become_unreadable() {
        let columns = [Column::text("Name"), Column::number("Pts"), Column::number("Streak").extra()];
        let grid = Grid::new(columns, [["Ada Lovelace", "1.5", "2"].map(String::from).to_vec()]);
        let line = |room| grid.fit(room).line(&grid.rows()[0]);
        assert_eq!(
            [80, 20, 12].map(line),
            ["Ada Lovelace  1.5       2", "Ada Lovelace  1.5", "Ada L~ce 1.5"]
        );
    }
}
