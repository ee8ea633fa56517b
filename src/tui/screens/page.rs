//! The part of a frame that a screen fills. It gives every screen the same margins, panes and lists.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{StatefulWidget, Widget};

use crate::engine::Square;
use crate::tui::geometry::{below_top_row, centred};
use crate::tui::input::Clicks;
use crate::tui::theme::{STRONG, Theme};
use crate::tui::widgets::{BoardView, Field, Header, Rows, Selection, TableView, pane};
use crate::wording::TextTable;

/// No screen's content is wider than this, so that all of them share their margins in a wide window.
const CONTENT_WIDTH: u16 = 96;
/// With fewer rows than this for the content, a table has no box round it.
const ROWS_FOR_BOX: u16 = 14;

pub struct Page<'a> {
    pub buffer: &'a mut Buffer,
    pub header: Rect,
    pub body: Rect,
    pub theme: Theme,
    pub clicks: Clicks,
    /// The top left square of the board that this screen drew last. A board that scrolls stays near it.
    pub scroll: Square,
    /// Where the terminal's own cursor goes, if it is to show.
    pub caret: Option<Position>,
}

impl Page<'_> {
    pub fn draw(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area, self.buffer);
    }

    pub fn draw_clickable(&mut self, widget: impl StatefulWidget<State = Clicks>, area: Rect) {
        widget.render(area, self.buffer, &mut self.clicks);
    }

    pub fn title(&mut self, title: &str) {
        self.draw(Span::styled(format!(" {title}"), STRONG), self.header);
    }

    /// A title with tabs. `notes` are the forms of a note at the far end, from the longest down.
    pub fn tabs(&mut self, title: &str, tabs: &[&str], selected: usize, notes: &[&str]) {
        self.draw_clickable(Header { title, tabs, selected, notes, theme: self.theme }, self.header);
    }

    /// The place for content that wants so many rows.
    pub fn content(&self, rows: u16) -> Rect {
        centred(self.body, CONTENT_WIDTH, rows)
    }

    /// Draws a box, and returns the room inside it.
    pub fn pane(&mut self, area: Rect, title: &str) -> Rect {
        let block = pane(title, area, self.theme);
        self.draw(&block, area);
        block.inner(area)
    }

    /// The same, except that in a low window the box is left out.
    pub fn pane_if_room(&mut self, area: Rect, title: &str) -> Rect {
        if self.body.height < ROWS_FOR_BOX { area } else { self.pane(area, title) }
    }

    pub fn board(&mut self, area: Rect, board: BoardView) {
        self.draw_clickable(BoardView { scroll: self.scroll, ..board }, area);
    }

    /// `line` is asked only for the rows in view.
    pub fn rows<'a>(&mut self, area: Rect, selection: Selection, line: impl FnMut(usize) -> Line<'a>) {
        let lines = selection.visible(area).map(line).collect();
        self.draw_clickable(Rows { selection, lines, theme: self.theme }, area);
    }

    /// A table in a pane. `table` is asked only for the rows in view, and is told the width for them.
    pub fn table(
        &mut self,
        area: Rect,
        title: &str,
        selection: Selection,
        table: impl FnOnce(Range<usize>, usize) -> TextTable,
    ) {
        let inside = self.pane_if_room(area, title);
        let rows = below_top_row(inside);
        let table = table(selection.visible(rows), selection.text_area(rows).width.into());
        self.draw_clickable(TableView { table, selection, theme: self.theme }, inside);
    }

    pub fn field(&mut self, area: Rect, field: &Field, has_focus: bool) {
        let (text, caret) = field.paragraph(area.width, has_focus);
        if has_focus {
            self.caret = Some(Position::new(area.x + caret, area.y));
        }
        self.draw(text, area);
    }
}
