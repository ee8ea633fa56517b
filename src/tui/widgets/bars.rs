//! What every screen has round it: the header, the status line and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use super::{Buttons, wrapped};
use crate::engine::{self, Mark, Name, clip};
use crate::tui::geometry::centred;
use crate::tui::input::{Clicks, Input};
use crate::tui::keys::Binding;
use crate::tui::theme::{FAINT, SELECTED, STRONG, Theme};

/// What the status line says.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// Follows the text, quietly.
    pub aside: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Result,
    /// The computer has won with this mark.
    Beaten(Mark),
    Warning,
}

impl Notice {
    pub fn new(text: impl Into<String>, tone: Tone) -> Notice {
        Notice { text: text.into(), tone, aside: None }
    }

    pub fn plain(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Plain)
    }

    pub fn result(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Result)
    }

    pub fn warning(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Warning)
    }

    /// The status line, and the rows that it takes at a width.
    pub fn paragraph(&self, width: u16, theme: Theme) -> (Paragraph<'_>, u16) {
        let style = match self.tone {
            Tone::Plain => Style::new(),
            Tone::Result => theme.highlight(),
            Tone::Beaten(mark) => theme.mark(mark).patch(STRONG),
            Tone::Warning => theme.warning().patch(STRONG),
        };
        let mut line = Line::from(Span::styled(&self.text, style));
        line.extend(self.aside.iter().map(|aside| Span::raw(format!(" {aside}"))));
        wrapped(line.centered(), width)
    }
}

/// Tabs are cut no shorter than this.
const SHORTEST_TAB: usize = 3;

/// The top row: a title, tabs that take clicks, and a note at the far end.
/// As room runs out the note gets shorter, then the title goes, and then the tabs are cut.
pub struct Header<'a> {
    pub title: &'a str,
    pub tabs: &'a [&'a str],
    pub selected: usize,
    /// From the longest form down.
    pub notes: &'a [&'a str],
    pub theme: Theme,
}

impl StatefulWidget for Header<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let tabs_width =
            |longest| self.tabs.iter().map(|name| engine::width(clip(name, longest)) + 2).sum::<usize>();
        let fits = |title: &str, longest, note: &str| {
            engine::width(title) + tabs_width(longest) + engine::width(note) <= area.width.into()
        };
        let mut title = format!(" {}  ", self.title);
        let notes: Vec<_> = self.notes.iter().map(|note| format!(" {note} ")).collect();
        let shortest = notes.last().map_or("", String::as_str);
        if !fits(&title, Name::MAX_WIDTH, shortest) {
            title.clear();
        }
        let note =
            notes.iter().find(|note| fits(&title, Name::MAX_WIDTH, note)).map_or(shortest, String::as_str);
        let longest = (SHORTEST_TAB..=Name::MAX_WIDTH).rfind(|&longest| fits(&title, longest, note));

        Line::from(Span::styled(note, FAINT)).right_aligned().render(area, buffer);
        let mut row = Buttons::default();
        row.text(Span::styled(title, self.theme.highlight()));
        for (index, name) in self.tabs.iter().enumerate() {
            let name = clip(name, longest.unwrap_or(SHORTEST_TAB));
            // The brackets show the selection where there is no reverse video.
            let tab = match index == self.selected {
                true => Span::styled(format!("[{name}]"), SELECTED.patch(STRONG)),
                false => Span::raw(format!(" {name} ")),
            };
            row.button(tab, Input::Tab(index));
        }
        row.render(area, buffer, clicks);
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
        let mut row = self.buttons();
        while row.width() > area.width && self.bindings.len() > 2 {
            self.bindings.remove(self.bindings.len() - 3);
            row = self.buttons();
        }
        let area = centred(area, row.width(), 1);
        row.render(area, buffer, clicks);
    }
}

impl Footer {
    fn buttons(&self) -> Buttons<'static> {
        let mut row = Buttons::default();
        for (index, binding) in self.bindings.iter().enumerate() {
            row.text(if index == 0 { "" } else { "  " });
            row.button(Span::styled(binding.label, self.theme.highlight()), binding.action);
            row.button(format!(" {}", binding.word), binding.action);
        }
        row
    }
}
