//! The header row: tabs that take clicks, or a title.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Name, clip};
use crate::tui::canvas::Canvas;
use crate::tui::screens::Input;
use crate::tui::theme::{FAINT, SELECTED, STRONG};

/// Whether the tabs and a note after them fit whole.
pub fn fit(row: Rect, names: &[&str], note: &str) -> bool {
    names.iter().map(|name| name.width() + 2).sum::<usize>() + 1 + note.width() <= row.width.into()
}

/// Draws the tabs with a note after them. Names are cut as far as it takes to fit.
pub fn draw(canvas: &mut Canvas, mut row: Rect, names: &[&str], selected: usize, note: &str) {
    let cut = |longest| names.iter().map(|name| clip(name, longest)).collect::<Vec<_>>();
    let names =
        (3..=Name::MAX_WIDTH).rev().map(cut).find(|names| fit(row, names, note)).unwrap_or_else(|| cut(3));
    for (place, name) in names.iter().enumerate() {
        let tab = match place == selected {
            true => Span::styled(format!("[{name}]"), SELECTED.patch(STRONG)),
            false => Span::styled(format!(" {name} "), Style::new()),
        };
        let area = canvas.next_span(&mut row, tab);
        canvas.button(area, Input::Tab(place));
    }
    canvas.line(row, Span::styled(format!(" {note}"), FAINT));
}

pub fn title(canvas: &mut Canvas, row: Rect, title: &str) {
    canvas.line(row, Span::styled(format!(" {title}"), STRONG));
}
