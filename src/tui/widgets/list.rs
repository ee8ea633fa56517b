//! A list or a table with one row selected. It scrolls a page at a time, and is given only the rows in view, so that
//! a million games cost no more than a few.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::symbols::scrollbar;
use ratatui::text::{Line, Span};
use ratatui::widgets::{
    HighlightSpacing, List, ListState, Row, Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget,
    Table, TableState,
};

use crate::engine::Direction;
use crate::tui::geometry::below_top_row;
use crate::tui::input::{Clicks, Input};
use crate::tui::keys::Action;
use crate::tui::theme::{FAINT, SELECTED, Theme};
use crate::wording::TextTable;

/// One row of a list of some length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    pub row: usize,
    pub length: usize,
}

impl Selection {
    /// The columns before each row's text, where the pointer goes.
    pub const INDENT: u16 = 2;
    const PAGE: usize = 10;

    pub fn new(row: usize, length: usize) -> Selection {
        Selection { row: row.min(length.saturating_sub(1)), length }
    }

    /// The row that an input moves the selection to, if it is one that does.
    pub fn after(self, input: &Input) -> Option<usize> {
        let wanted = match *input {
            Input::Action(Action::Move(Direction::UP)) => self.row.saturating_sub(1),
            Input::Action(Action::Move(Direction::DOWN)) => self.row + 1,
            Input::Action(Action::PageUp) => self.row.saturating_sub(Selection::PAGE),
            Input::Action(Action::PageDown) => self.row + Selection::PAGE,
            Input::Action(Action::First) => 0,
            Input::Action(Action::Last) => self.length,
            Input::Row(row) => row,
            _ => return None,
        };
        Some(Selection::new(wanted, self.length).row)
    }

    /// The rows that show in an area.
    pub fn visible(self, area: Rect) -> Range<usize> {
        let height = usize::from(area.height).max(1);
        let start = (self.row / height * height).min(self.length.saturating_sub(height));
        start..self.length.min(start + usize::from(area.height))
    }

    /// Each row that shows, with the room for its text.
    pub fn areas(self, area: Rect) -> impl Iterator<Item = (usize, Rect)> {
        self.visible(area).zip(self.text_area(area).rows())
    }

    /// What is left beside the pointer and any scrollbar.
    pub fn text_area(self, area: Rect) -> Rect {
        let scrollbar = if self.length > area.height.into() { 2 } else { 0 };
        let width = area.width.saturating_sub(Selection::INDENT + scrollbar);
        Rect { x: area.x + Selection::INDENT.min(area.width), width, ..area }
    }

    /// Makes the rows clickable, and adds a scrollbar if there are more than show.
    pub(super) fn finish(self, area: Rect, theme: Theme, buffer: &mut Buffer, clicks: &mut Clicks) {
        for (row, line) in self.visible(area).zip(area.rows()) {
            clicks.add(line, Input::Row(row));
        }
        if self.length <= area.height.into() || area.is_empty() {
            return;
        }
        let ascii = scrollbar::Set { track: "|", thumb: "#", begin: "^", end: "v" };
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .symbols(theme.glyph(scrollbar::VERTICAL, ascii));
        let mut state = ScrollbarState::new(self.length).position(self.row);
        bar.style(FAINT).render(area, buffer, &mut state);
        let column = Rect { x: area.right() - 1, width: 1, ..area };
        clicks.add(column, Action::PageDown);
        clicks.add(Rect { height: area.height / 2, ..column }, Action::PageUp);
    }
}

pub struct Rows<'a> {
    pub selection: Selection,
    /// Those in view.
    pub lines: Vec<Line<'a>>,
    pub theme: Theme,
}

impl StatefulWidget for Rows<'_> {
    type State = Clicks;

    fn render(mut self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        if area.width < Selection::INDENT {
            return;
        }
        let selected = self.selection.row - self.selection.visible(area).start;
        // Only the text is reversed, and all in one colour.
        for span in self.lines.get_mut(selected).into_iter().flat_map(|line| &mut line.spans) {
            span.style = SELECTED;
        }
        let pointer = Span::styled("> ", self.theme.highlight());
        let list =
            List::new(self.lines).highlight_symbol(pointer).highlight_spacing(HighlightSpacing::Always);
        let width = (Selection::INDENT + self.selection.text_area(area).width).min(area.width);
        let mut state = ListState::default().with_selected(Some(selected));
        list.render(Rect { width, ..area }, buffer, &mut state);
        self.selection.finish(area, self.theme, buffer, clicks);
    }
}

pub struct TableView {
    /// It holds only the rows in view, and the room for any others.
    pub table: TextTable,
    pub selection: Selection,
    pub theme: Theme,
}

impl StatefulWidget for TableView {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let rows_area = below_top_row(area);
        let table = self.table.fitted(self.selection.text_area(rows_area).width.into());
        // Padding costs as much to draw as text, so it is left to ratatui's table.
        let row = |cells: Option<&[String]>| {
            Row::new(table.columns.iter().map(|column| {
                let text = Line::from(table.text(cells, column));
                if column.is_number { text.right_aligned() } else { text }
            }))
        };
        let widths = table.columns.iter().map(|column| Constraint::Length(column.width as u16));
        let widget = Table::new(table.rows.iter().map(|cells| row(Some(cells))), widths)
            .header(row(None).style(FAINT))
            .column_spacing(table.gap as u16)
            .highlight_symbol("> ")
            .highlight_spacing(HighlightSpacing::Always)
            .row_highlight_style(SELECTED);
        let selected = self.selection.row - self.selection.visible(rows_area).start;
        let width = area.width.min(Selection::INDENT + table.width() as u16);
        widget.render(Rect { width, ..area }, buffer, &mut TableState::new().with_selected(selected));
        self.selection.finish(rows_area, self.theme, buffer, clicks);
    }
}
