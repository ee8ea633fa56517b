//! A score in large figures, each over the name of whoever has it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::contenders::{Contender, short_name};
use super::painter::Painter;
use crate::tui::geometry::centred;
use crate::tui::theme::{FAINT, STRONG, Theme};

/// Each figure is three pixels wide and five high: an octal digit for each row, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DASH: u16 = 0o00700;
/// A figure and the gap after it.
const PITCH: u16 = 4;

/// The figures have no colour, because a 0 in the colour of a mark looks like an O.
pub struct BigScore<'a> {
    pub sides: &'a [Contender<'a>; 2],
    pub theme: Theme,
}

impl BigScore<'_> {
    /// Three rows of figures, and one of names.
    pub const HEIGHT: u16 = 4;

    /// ASCII has no blocks to draw it with.
    pub fn fits(&self, room: Size) -> bool {
        let digits =
            self.sides.iter().map(|side| side.tally.wins.to_string().len() as u16).max().unwrap_or(1);
        !self.theme.ascii && room.height >= BigScore::HEIGHT && PITCH * (2 * digits + 1) <= room.width
    }
}

impl Widget for BigScore<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if area.height < BigScore::HEIGHT {
            return;
        }
        let width = area.width.saturating_sub(PITCH) / 2;
        let halves = [area.x, area.right() - width].map(|x| Rect { x, width, ..area });
        let mut painter = Painter { buffer, area, theme: self.theme };
        let mut draw = |figures: &[u16], room: Rect, style| {
            let left = centred(room, PITCH * figures.len() as u16 - 1, 1).x;
            for (figure, x) in figures.iter().zip((left..).step_by(PITCH.into())) {
                let is_inked = |x: u16, y: u16| y < 5 && figure >> (14 - 3 * y - x) & 1 == 1;
                painter.paint(Rect::new(x, area.y, 3, 3), '#', style, is_inked);
            }
        };
        draw(&[DASH], area, FAINT);
        for (side, half) in self.sides.iter().zip(halves) {
            let figures: Vec<_> =
                side.tally.wins.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect();
            draw(&figures, half, STRONG);
        }
        for (side, half) in self.sides.iter().zip(halves) {
            let name = Line::styled(short_name(side.player, width.into(), self.sides), FAINT);
            name.centered().render(Rect { y: area.y + 3, height: 1, ..half }, buffer);
        }
    }
}
