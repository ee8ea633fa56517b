//! The part of a frame that a screen fills.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::tui::clicks::Clicks;
use crate::tui::geometry::centred;
use crate::tui::theme::{STRONG, Theme};
use crate::tui::widgets::{Field, FieldView, Rows, Selection, pane};

/// No screen's content is wider than this, so that all of them share their margins in a wide window.
const CONTENT_WIDTH: u16 = 96;
/// With fewer rows than this for the content, a table has no box round it.
const ROWS_FOR_BOX: u16 = 14;

pub struct Page {
    pub header: Rect,
    pub body: Rect,
    pub theme: Theme,
    pub clicks: Clicks,
}

impl Page {
    pub fn title(&self, frame: &mut Frame, title: &str) {
        frame.render_widget(Span::styled(format!(" {title}"), STRONG), self.header);
    }

    /// Draws a box, and returns the room inside it.
    pub fn pane(&self, frame: &mut Frame, area: Rect, title: &str) -> Rect {
        let block = pane(title, area, self.theme);
        frame.render_widget(&block, area);
        block.inner(area)
    }

    /// The same, except that in a low window the box is left out.
    pub fn pane_if_room(&self, frame: &mut Frame, area: Rect, title: &str) -> Rect {
        if self.body.height < ROWS_FOR_BOX { area } else { self.pane(frame, area, title) }
    }

    /// The place for content that wants so many rows.
    pub fn content(&self, rows: u16) -> Rect {
        centred(self.body, CONTENT_WIDTH, rows)
    }

    /// `line` is asked only for the rows in view.
    pub fn rows<'a>(
        &mut self,
        frame: &mut Frame,
        area: Rect,
        selection: Selection,
        line: impl FnMut(usize) -> Line<'a>,
    ) {
        let rows = Rows { selection, lines: selection.visible(area).map(line).collect(), theme: self.theme };
        frame.render_stateful_widget(rows, area, &mut self.clicks);
    }

    pub fn field(&self, frame: &mut Frame, area: Rect, field: &Field, has_focus: bool) {
        let view = FieldView { field, has_focus };
        if has_focus {
            frame.set_cursor_position(view.caret(area));
        }
        frame.render_widget(view, area);
    }
}
