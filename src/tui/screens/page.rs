//! The part of a frame that a screen fills.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::tui::clicks::Clicks;
use crate::tui::theme::{STRONG, Theme};
use crate::tui::widgets::{Field, FieldView, Rows, Selection, pane};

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
