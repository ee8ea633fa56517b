//! The top row: a title, tabs that take clicks, and a note at the far end.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{StatefulWidget, Tabs, Widget};

use crate::engine;
use crate::engine::{Name, clip};
use crate::tui::clicks::Clicks;
use crate::tui::input::Input;
use crate::tui::theme::{FAINT, SELECTED, STRONG, Theme};

/// Tabs are cut no shorter than this.
const SHORTEST_TAB: usize = 3;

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
