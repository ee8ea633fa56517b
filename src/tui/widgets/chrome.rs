//! What every screen has round it: the header, the status line and the footer, and what shows in place of a screen
//! that has no room.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, StatefulWidget, Tabs, Widget};

use super::wrapped;
use crate::engine;
use crate::engine::{Mark, Name, clip};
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

        let widths = [Constraint::Length(engine::width(&title) as u16), Constraint::Fill(1)];
        let [title_area, tabs_area] = Layout::horizontal(widths).areas(area);
        Span::styled(title, self.theme.highlight()).render(title_area, buffer);
        Line::from(Span::styled(note, FAINT)).right_aligned().render(tabs_area, buffer);

        let (mut titles, mut x) = (Vec::new(), tabs_area.x);
        for (index, name) in self.tabs.iter().enumerate() {
            let name = clip(name, longest.unwrap_or(SHORTEST_TAB));
            // The brackets show the selection where there is no reverse video.
            let title = if index == self.selected { format!("[{name}]") } else { format!(" {name} ") };
            clicks.add(
                Rect { x, width: engine::width(&title) as u16, ..area }.intersection(area),
                Input::Tab(index),
            );
            x += engine::width(&title) as u16;
            titles.push(title);
        }
        let tabs = Tabs::new(titles).select(self.selected).highlight_style(SELECTED.patch(STRONG));
        tabs.padding("", "").divider("").render(tabs_area, buffer);
    }
}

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
