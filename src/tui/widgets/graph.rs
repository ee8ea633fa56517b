//! The course of a game: X's chances above a line and O's below it, move by move. Proven stretches are
//! solid, and estimates are dotted.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::StatefulWidget;

use super::painter::Painter;
use crate::engine::{Mark, Outcome};
use crate::solver::{Assessment, GameReview};
use crate::tui::input::{Clicks, Input};
use crate::tui::theme::{FAINT, STRONG, Theme};

/// The columns for the letter of each side.
const MARGIN: u16 = 2;
/// A cell of an estimate's bar, from one quarter full to four, growing up and growing down.
const DOTS_UP: [char; 4] = ['⣀', '⣤', '⣶', '⣿'];
const DOTS_DOWN: [char; 4] = ['⠉', '⠛', '⠿', '⣿'];
const ASCII_UP: [char; 4] = ['.', '.', ':', ':'];
const ASCII_DOWN: [char; 4] = ['\'', '\'', ':', ':'];

/// It needs an odd number of rows, three or more. A click on it is a click on the row of that move.
pub struct Graph<'a> {
    pub review: &'a GameReview,
    /// How many moves the position on show has.
    pub current: usize,
    pub theme: Theme,
}

impl Graph<'_> {
    /// What the two kinds of bar mean.
    pub fn legend(theme: Theme) -> &'static str {
        theme.glyph("█ proven  ⣿ estimate", "# proven  : estimate")
    }

    fn draw_bar(&self, painter: &mut Painter, x: u16, axis: u16, assessment: Assessment) {
        let rows = painter.area.height / 2;
        let (leader, lead) = match assessment {
            Assessment::Proven(Outcome::Won(mark)) => (mark, 50),
            Assessment::Estimated(percent) => {
                (if percent > 50 { Mark::X } else { Mark::O }, percent.abs_diff(50))
            }
            Assessment::Proven(Outcome::Tied) | Assessment::Unknown => return,
        };
        let quarters = (4 * rows * u16::from(lead) + 25) / 50;
        for row in 0..quarters.div_ceil(4) {
            let (y, dots) = match leader {
                Mark::X => (axis - 1 - row, self.theme.glyph(DOTS_UP, ASCII_UP)),
                Mark::O => (axis + 1 + row, self.theme.glyph(DOTS_DOWN, ASCII_DOWN)),
            };
            let symbol = match assessment {
                Assessment::Proven(_) => self.theme.glyph('█', '#'),
                _ => dots[usize::from(quarters - 4 * row).min(4) - 1],
            };
            painter.put(x, y, symbol, self.theme.mark(leader));
        }
    }
}

impl StatefulWidget for Graph<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let (assessments, theme) = (&self.review.assessments, self.theme);
        if assessments.is_empty() || area.height < 3 {
            return;
        }
        let painter = &mut Painter { buffer, area, theme };
        let axis = area.y + area.height / 2;
        painter.put(area.x, area.y, 'X', theme.mark(Mark::X).patch(STRONG));
        painter.put(area.x, area.bottom() - 1, 'O', theme.mark(Mark::O).patch(STRONG));

        // In a short game a position takes several columns, and in a long one several share a column.
        let columns = usize::from(area.width.saturating_sub(MARGIN));
        let first_ply = |column: usize| column * assessments.len() / columns;
        for (x, column) in (area.x + MARGIN..).zip(0..columns) {
            let plies = first_ply(column)..first_ply(column + 1).max(first_ply(column) + 1);
            let is_first_column = column == 0 || first_ply(column - 1) != plies.start;
            let mistake = plies.clone().find_map(|ply| self.review.mistake_at(ply));
            let ply = mistake.map_or(plies.end - 1, |mistake| mistake.ply + 1);
            self.draw_bar(painter, x, axis, assessments[ply]);
            let (symbol, style) = match mistake {
                _ if is_first_column && plies.contains(&self.current) => {
                    (theme.glyph('◆', '@'), theme.highlight())
                }
                Some(mistake) if is_first_column => {
                    (if mistake.is_proven { '!' } else { '?' }, theme.warning())
                }
                _ if assessments[ply] == Assessment::Proven(Outcome::Tied) => {
                    (theme.glyph('━', '='), Style::new())
                }
                _ => (theme.glyph('─', '-'), FAINT),
            };
            painter.put(x, axis, symbol, style);
            clicks.add(Rect { x, width: 1, ..area }, Input::Row(ply));
        }
    }
}
