//! Text in columns that line up in any script.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::engine::clip;

/// Text is cut no shorter than this while there is still a column that can be left out.
const READABLE: usize = 12;

/// Text padded or cut to exactly `width` columns. A cut keeps both ends, since names often start alike.
pub fn fit(text: &str, width: usize) -> String {
    let mut shown = text.to_owned();
    if text.width() > width {
        let mut ends = text.grapheme_indices(true).map(|(start, _)| &text[start..]);
        let end = ends.find(|end| end.width() <= width / 3).unwrap_or("");
        shown =
            clip(&format!("{}~{end}", clip(text, width.saturating_sub(end.width() + 1))), width).to_owned();
    }
    let padding = width.saturating_sub(shown.width());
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
    /// The headings, then the rows.
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Grid {
        let columns: Vec<_> = columns.into_iter().collect();
        let headings = columns.iter().map(|column| column.heading.clone()).collect();
        Grid { rows: [headings].into_iter().chain(rows).collect(), columns }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    /// The headings, then each row. To fit `room`, gaps close up, text is cut, and extra columns go.
    pub fn lines(&self, room: usize) -> Vec<String> {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let mut shown: Vec<_> = (0..self.columns.len()).map(|column| (column, widest(column))).collect();
        let total = |shown: &[(usize, usize)], gap: usize, cap: usize| {
            let width = |&(column, width): &(usize, usize)| {
                if self.columns[column].is_number { width } else { width.min(cap) }
            };
            shown.iter().map(width).sum::<usize>() + gap * (shown.len() - 1)
        };
        while total(&shown, 1, READABLE) > room
            && let Some(extra) = shown.iter().rposition(|&(column, _)| self.columns[column].is_extra)
        {
            shown.remove(extra);
        }
        let gap = if total(&shown, 2, usize::MAX) <= room { 2 } else { 1 };
        let longest = shown.iter().map(|&(_, width)| width).max().unwrap_or(0);
        let cap = (1..=longest).rfind(|&cap| total(&shown, gap, cap) <= room).unwrap_or(1);

        let cell = |row: &[String], &(column, width): &(usize, usize)| match self.columns[column].is_number {
            true => format!("{:>width$}", row[column]),
            false => fit(&row[column], width.min(cap)),
        };
        let line = |row: &Vec<String>| {
            shown.iter().map(|column| cell(row, column)).collect::<Vec<_>>().join(&" ".repeat(gap))
        };
        self.rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cut_text_shows_the_cut_and_is_exactly_as_wide_as_asked() {
        assert_eq!(fit("Grandma Wilhelmina-Rose", 15), "Grandma W~-Rose");
        for width in 0..12 {
            assert_eq!(fit("山田太郎ab", width).width(), width);
        }
    }

    #[test]
    fn extra_columns_go_before_names_become_unreadable() {
        let columns = [Column::text("Name"), Column::number("Pts"), Column::number("Streak").extra()];
        let grid = Grid::new(columns, [["Ada Lovelace", "1.5", "2"].map(String::from).to_vec()]);
        assert_eq!(grid.lines(80)[1], "Ada Lovelace  1.5       2");
        assert_eq!(grid.lines(20)[1], "Ada Lovelace  1.5");
        assert_eq!(grid.lines(12)[1], "Ada L~ce 1.5");
    }
}
