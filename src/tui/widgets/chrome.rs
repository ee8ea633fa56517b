//! What every screen has beneath it, and what shows in place of a screen that has no room.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use super::wrapped;
use crate::tui::clicks::Clicks;
use crate::tui::geometry::centred;
use crate::tui::keys::Binding;
use crate::tui::notice::{Notice, Tone};
use crate::tui::theme::{STRONG, Theme};

pub struct TooSmall {
    pub quit_key: &'static str,
}

impl TooSmall {
    const LEAST: Size = Size::new(40, 12);

    pub fn applies_to(area: Size) -> bool {
        area.width < TooSmall::LEAST.width || area.height < TooSmall::LEAST.height
    }
}

impl Widget for TooSmall {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let text =
            format!("Please make the window larger: at least {}. {} quits.", TooSmall::LEAST, self.quit_key);
        let (paragraph, rows) = wrapped(text, area.width);
        paragraph.centered().render(centred(area, area.width, rows), buffer);
    }
}

pub struct StatusLine<'a> {
    pub notice: &'a Notice,
    pub theme: Theme,
}

impl StatusLine<'_> {
    pub fn height(&self, width: u16) -> u16 {
        self.paragraph(width).1
    }

    fn paragraph(&self, width: u16) -> (Paragraph<'_>, u16) {
        let style = match self.notice.tone {
            Tone::Plain => Style::new(),
            Tone::Result => self.theme.highlight(),
            Tone::Beaten(mark) => self.theme.mark(mark).patch(STRONG),
            Tone::Warning => self.theme.warning().patch(STRONG),
        };
        let aside = self.notice.aside.iter().map(|aside| Span::raw(format!(" {aside}")));
        wrapped(Line::from_iter([Span::styled(&self.notice.text, style)].into_iter().chain(aside)), width)
    }
}

impl Widget for StatusLine<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        self.paragraph(area.width).0.centered().render(area, buffer);
    }
}

/// A row of keys. The last two always show; the others give way, from the right, as room runs out.
pub struct Footer {
    pub bindings: Vec<&'static Binding>,
    pub theme: Theme,
}

impl StatefulWidget for Footer {
    type State = Clicks;

    fn render(mut self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        const GAP: u16 = 2;
        let width = |binding: &Binding| (binding.label.len() + 1 + binding.word.len()) as u16;
        let total =
            |shown: &[&Binding]| shown.iter().map(|each| width(each) + GAP).sum::<u16>().saturating_sub(GAP);
        while total(&self.bindings) > area.width && self.bindings.len() > 2 {
            self.bindings.remove(self.bindings.len() - 3);
        }
        let mut x = centred(area, total(&self.bindings), 1).x;
        for binding in self.bindings {
            let button = Rect::new(x, area.y, width(binding), 1).intersection(area);
            let key = Span::styled(binding.label, self.theme.highlight());
            Line::from_iter([key, " ".into(), binding.word.into()]).render(button, buffer);
            clicks.add(button, binding.action);
            x += width(binding) + GAP;
        }
    }
}
