//! What every screen has around it: a header row, a status line and a footer of keys.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::tui::canvas::{Canvas, centred, take_bottom, take_top, wrap};
use crate::tui::keys::{Action, Binding, Context};
use crate::tui::screens::{Notice, Tone};
use crate::tui::theme::{FAINT, SELECTED, STRONG};

const LEAST_WIDTH: u16 = 40;
const LEAST_HEIGHT: u16 = 12;
const GAP: &str = "  ";

/// Asks for more room if there is too little to play.
pub fn has_room(canvas: &mut Canvas, area: Rect) -> bool {
    let has_room = area.width >= LEAST_WIDTH && area.height >= LEAST_HEIGHT;
    if !has_room {
        let text = format!("Please make the window larger: at least {LEAST_WIDTH}x{LEAST_HEIGHT}. q quits.");
        let lines = wrap(&text, area.width);
        let mut rows = centred(area, area.width, lines.len() as u16);
        lines.into_iter().for_each(|line| _ = canvas.next_line(&mut rows, Line::from(line).centered()));
    }
    has_room
}

pub struct Chrome {
    pub header: Rect,
    pub body: Rect,
    /// The status line and the footer.
    bottom: Rect,
    status: Notice,
}

impl Chrome {
    pub fn new(mut body: Rect, status: Notice) -> Chrome {
        let header = take_top(&mut body, 1);
        // The same whatever the status says, so that the board never jumps.
        let rows = if body.height > 26 { 3 } else { 2 };
        let bottom = take_bottom(&mut body, rows);
        Chrome { header, body, bottom, status }
    }

    pub fn draw(&self, canvas: &mut Canvas, context: Context, actions: &[Action], is_saving: bool) {
        let style = match self.status.tone {
            Tone::Plain => Style::new(),
            Tone::Result => canvas.theme.highlight(),
            Tone::Warning => canvas.theme.warning().patch(STRONG),
        };
        // A long status takes the footer's row, rather than cover the board or lose its end.
        let mut rows = self.bottom;
        for line in wrap(&self.status.text, rows.width) {
            canvas.next_line(&mut rows, Line::from(Span::styled(line, style)).centered());
        }
        footer(canvas, take_bottom(&mut rows, 1), context, actions);

        if !is_saving {
            canvas.line(
                self.header,
                Line::from(Span::styled(" not saving ", canvas.theme.warning().patch(SELECTED)))
                    .right_aligned(),
            );
        }
    }
}

/// The last two actions always show. The others give way, from the right, as room runs out.
fn footer(canvas: &mut Canvas, row: Rect, context: Context, actions: &[Action]) {
    let mut shown: Vec<_> = actions.iter().filter_map(|&action| context.binding(action)).collect();
    let width = |shown: &[&Binding]| {
        let each = shown.iter().map(|binding| binding.label.len() + 1 + binding.word.len() + GAP.len());
        each.sum::<usize>().saturating_sub(GAP.len()) as u16
    };
    while width(&shown) > row.width && shown.len() > 2 {
        shown.remove(shown.len() - 3);
    }
    let mut row = centred(row, width(&shown), 1);
    for binding in shown {
        let key = canvas.next_span(&mut row, Span::styled(binding.label, canvas.theme.highlight()));
        let word = canvas.next_span(&mut row, Span::raw(format!(" {}", binding.word)));
        canvas.button(key.union(word), binding.action);
        canvas.next_span(&mut row, Span::styled(GAP, FAINT));
    }
}
