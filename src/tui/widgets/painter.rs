//! Draws one character at a time. ratatui has no widget for a board's walls and marks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use crate::tui::geometry::centred;
use crate::tui::theme::Theme;

pub struct Painter<'a> {
    pub buffer: &'a mut Buffer,
    /// Nothing is drawn outside this.
    pub area: Rect,
    pub theme: Theme,
}

impl Painter<'_> {
    pub fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)).filter(|_| self.area.contains(Position::new(x, y))) {
            cell.reset();
            cell.set_char(symbol).set_style(style);
        }
    }

    /// Writes characters that are each one column wide.
    pub fn write(&mut self, x: u16, y: u16, symbols: &str, style: Style) {
        (x..).zip(symbols.chars()).for_each(|(x, symbol)| self.put(x, y, symbol, style));
    }

    pub fn write_centred(&mut self, area: Rect, symbols: &str, style: Style) {
        let middle = centred(area, symbols.chars().count() as u16, 1);
        self.write(middle.x, middle.y, symbols, style);
    }

    /// Fills an area with pixels, two to a character. `is_inked` counts them from its top left corner.
    /// ASCII has no blocks, and uses `letter`.
    pub fn paint(&mut self, area: Rect, letter: char, style: Style, is_inked: impl Fn(u16, u16) -> bool) {
        for at in area.positions() {
            let (x, y) = (at.x - area.x, 2 * (at.y - area.y));
            let symbol = match (is_inked(x, y), is_inked(x, y + 1)) {
                (true, true) => self.theme.glyph('█', letter),
                (true, false) => self.theme.glyph('▀', '"'),
                (false, true) => self.theme.glyph('▄', letter.to_ascii_lowercase()),
                (false, false) => ' ',
            };
            self.put(at.x, at.y, symbol, style);
        }
    }

    pub fn restyle(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area.intersection(self.area), style);
    }
}
