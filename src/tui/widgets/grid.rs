//! A grid of figures as a table, with one row selected.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::{HighlightSpacing, Row, StatefulWidget, Table, TableState};

use super::Selection;
use crate::engine;
use crate::tui::clicks::Clicks;
use crate::tui::geometry::below_top_row;
use crate::tui::theme::{FAINT, SELECTED, Theme};
use crate::wording::{Fit, Grid};

pub struct GridView<'a> {
    /// It holds only the rows in view, and the room for any others.
    pub grid: &'a Grid,
    pub selection: Selection,
    pub theme: Theme,
}

impl GridView<'_> {
    /// What is left under the headings.
    pub fn rows_area(area: Rect) -> Rect {
        below_top_row(area)
    }

    /// Whether some columns have no room.
    pub fn is_cut(&self, area: Rect) -> bool {
        self.fit(area).slots.len() < self.grid.headings().len()
    }

    fn fit(&self, area: Rect) -> Fit {
        self.grid.fit(self.selection.text_area(GridView::rows_area(area)).width.into())
    }
}

impl StatefulWidget for GridView<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let (fit, rows_area) = (self.fit(area), GridView::rows_area(area));
        let widths = fit.slots.iter().map(|slot| Constraint::Length(slot.width as u16));
        let table = Table::new(self.grid.rows().iter().map(|row| table_row(self.grid, &fit, row)), widths)
            .header(table_row(self.grid, &fit, self.grid.headings()).style(FAINT))
            .column_spacing(fit.gap as u16)
            .highlight_symbol("> ")
            .highlight_spacing(HighlightSpacing::Always)
            .row_highlight_style(SELECTED);
        let selected = self.selection.row - self.selection.visible(rows_area).start;
        let width = area.width.min(Selection::INDENT + fit.width() as u16);
        table.render(Rect { width, ..area }, buffer, &mut TableState::new().with_selected(selected));
        self.selection.finish(rows_area, self.theme, buffer, clicks);
    }
}

/// Padding costs as much to draw as text, so it is left to the table.
fn table_row<'a>(grid: &Grid, fit: &Fit, row: &'a [String]) -> Row<'a> {
    Row::new(fit.slots.iter().map(|slot| match &row[slot.column] {
        number if slot.is_number => Line::from(number.as_str()).right_aligned(),
        text if engine::width(text) <= slot.width => Line::from(text.as_str()),
        text => Line::from(grid.cut(text, slot)),
    }))
}
