//! A score in figures that can be read across a room.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::painter::Painter;
use crate::engine::Mark;
use crate::tui::geometry::centred;
use crate::tui::theme::Theme;

/// Each figure is three pixels wide and five high: an octal digit for each row, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const COLON: u16 = 0o02020;

pub struct BigScore {
    /// Each side's wins, in the colour of their mark.
    pub sides: [(u32, Mark); 2],
    pub theme: Theme,
}

impl BigScore {
    /// The rows that it takes at the largest size that fits, if any does.
    pub fn height_in(&self, room: Size) -> Option<u16> {
        self.scale_in(room).map(|scale| self.size(scale).height)
    }

    /// A pixel is `scale` columns wide and as many half rows high. ASCII has no half rows.
    fn scale_in(&self, room: Size) -> Option<u16> {
        let fits =
            |&scale: &u16| self.size(scale).width <= room.width && self.size(scale).height <= room.height;
        (self.theme.glyph(1, 2)..=2).rfind(fits)
    }

    fn size(&self, scale: u16) -> Size {
        Size::new((4 * self.figures().len() as u16 - 1) * scale, (5 * scale).div_ceil(2))
    }

    fn figures(&self) -> Vec<(u16, Style)> {
        let [left, right] = self.sides.map(|(wins, mark)| {
            let digits = wins.to_string().into_bytes().into_iter();
            digits.map(move |digit| (DIGITS[usize::from(digit - b'0')], self.theme.mark(mark)))
        });
        left.chain([(COLON, Style::new())]).chain(right).collect()
    }
}

impl Widget for BigScore {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Some(scale) = self.scale_in(area.as_size()) else { return };
        let size = self.size(scale);
        // With a row to spare, it starts half a row down, clear of whatever is above.
        let drop = u16::from(area.height > size.height && !self.theme.ascii);
        let area = centred(area, size.width, size.height + drop);
        let mut painter = Painter { buffer, area, theme: self.theme };
        for (index, (figure, style)) in (0..).zip(self.figures()) {
            let left = area.x + 4 * scale * index;
            let is_inked = |x: u16, y: u16| {
                let row = y.checked_sub(drop).map(|y| y / scale).filter(|&row| row < 5);
                row.is_some_and(|row| figure >> (14 - 3 * row - x / scale) & 1 == 1)
            };
            painter.paint(Rect { x: left, width: 3 * scale, ..area }, '#', style, is_inked);
        }
    }
}
