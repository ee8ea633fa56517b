//! The top row: tabs that take clicks, and a note.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{StatefulWidget, Tabs, Widget};
use unicode_width::UnicodeWidthStr;

use crate::engine::{Name, clip};
use crate::tui::clicks::Clicks;
use crate::tui::input::Input;
use crate::tui::theme::{FAINT, SELECTED, STRONG};

/// Tabs are cut no shorter than this.
const SHORTEST_TAB: usize = 3;

pub struct Header<'a> {
    pub tabs: &'a [&'a str],
    pub selected: usize,
    /// From the longest form down. The first that fits is shown.
    pub notes: &'a [&'a str],
}

impl StatefulWidget for Header<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let width = |longest| self.tabs.iter().map(|name| clip(name, longest).width() + 2).sum::<usize>();
        let fits = |longest, note: &str| width(longest) + 1 + note.width() <= area.width.into();
        let note =
            self.notes.iter().find(|note| fits(Name::MAX_WIDTH, note)).or(self.notes.last()).unwrap_or(&"");
        let longest =
            (SHORTEST_TAB..=Name::MAX_WIDTH).rfind(|&longest| fits(longest, note)).unwrap_or(SHORTEST_TAB);

        let (mut titles, mut rest) = (Vec::new(), area);
        for (index, name) in self.tabs.iter().enumerate() {
            let name = clip(name, longest);
            // The brackets show the selection where there is no reverse video.
            let title = if index == self.selected { format!("[{name}]") } else { format!(" {name} ") };
            let tab = Rect { width: rest.width.min(title.width() as u16), ..rest };
            clicks.add(tab, Input::Tab(index));
            rest = Rect { x: tab.right(), width: rest.width - tab.width, ..rest };
            titles.push(title);
        }
        let tabs = Tabs::new(titles).select(self.selected).highlight_style(SELECTED.patch(STRONG));
        tabs.padding("", "").divider("").render(area, buffer);
        Span::styled(format!(" {note}"), FAINT).render(rest, buffer);
    }
}
