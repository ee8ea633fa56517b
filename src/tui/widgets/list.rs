//! A list with one row selected. It scrolls a page at a time, so only the rows in view are ever built.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::engine::Direction;
use crate::tui::canvas::Canvas;
use crate::tui::keys::Action;
use crate::tui::screens::Input;
use crate::tui::theme::SELECTED;

/// The columns before each row's text, where the pointer goes.
pub const INDENT: u16 = 2;
const PAGE: usize = 10;

/// The row that an input moves the selection to, if it is one that does.
pub fn moved(selected: usize, length: usize, input: Input) -> Option<usize> {
    let wanted = match input {
        Input::Action(Action::Move(Direction::UP)) => selected.saturating_sub(1),
        Input::Action(Action::Move(Direction::DOWN)) => selected + 1,
        Input::Action(Action::PageUp) => selected.saturating_sub(PAGE),
        Input::Action(Action::PageDown) => selected + PAGE,
        Input::Action(Action::First) => 0,
        Input::Action(Action::Last) => length,
        Input::Row(row) => row,
        _ => return None,
    };
    Some(wanted.min(length.saturating_sub(1)))
}

pub struct List {
    area: Rect,
    length: usize,
    selected: usize,
}

impl List {
    pub fn new(area: Rect, length: usize, selected: usize) -> List {
        List { area, length, selected }
    }

    pub fn visible(&self) -> Range<usize> {
        let height = usize::from(self.area.height).max(1);
        let start = (self.selected / height * height).min(self.length.saturating_sub(height));
        start..self.length.min(start + height)
    }

    /// Draws the pointer and makes the rows clickable. Returns each row in view with the room for its text.
    pub fn rows(&self, canvas: &mut Canvas) -> Vec<(usize, Rect)> {
        let visible = self.visible();
        let mut area = self.area;
        let row = |place: usize| {
            let (pointer, target) = match place {
                _ if place == self.selected => ('>', place),
                _ if place == visible.start && place > 0 => (canvas.theme.glyph('↑', '^'), place - 1),
                _ if place + 1 == visible.end && visible.end < self.length => {
                    (canvas.theme.glyph('↓', 'v'), place + 1)
                }
                _ => (' ', place),
            };
            let row =
                canvas.next_line(&mut area, Span::styled(pointer.to_string(), canvas.theme.highlight()));
            canvas.button(row, Input::Row(place));
            canvas.button(Rect { width: INDENT, ..row }, Input::Row(target));
            (place, Rect { x: row.x + INDENT, width: row.width.saturating_sub(INDENT), ..row })
        };
        visible.clone().map(row).collect()
    }

    /// `lines` are those of the rows in view.
    pub fn draw<'a>(&self, canvas: &mut Canvas, lines: impl IntoIterator<Item = impl Into<Line<'a>>>) {
        for ((place, row), line) in self.rows(canvas).into_iter().zip(lines) {
            let mut line = line.into();
            if place == self.selected {
                line.spans.iter_mut().for_each(|span| span.style = Style::new());
                line.style = SELECTED;
            }
            canvas.line(row, line);
        }
    }
}
