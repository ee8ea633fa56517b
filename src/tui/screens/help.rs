//! Every key of the screen underneath, in groups. Choosing a row does what it says, so the mouse can reach it all.

use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::{Effect, Page, Screen};
use crate::engine::Direction;
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Binding, HELP_WIDTH, Keymap};
use crate::tui::theme::{SELECTED, STRONG};
use crate::tui::widgets::{Notice, Selection};

/// A list no longer than this stays in one column.
const SHORT_LIST: usize = 16;
/// The columns that a pane's border and padding take.
const FRAME: u16 = 4;

pub struct HelpScreen {
    /// Each group's heading, and then its keys.
    rows: Vec<HelpRow>,
    selected: usize,
    aim: String,
}

#[derive(Clone, Copy)]
enum HelpRow {
    Heading(&'static str),
    Key(&'static Binding),
}

impl HelpScreen {
    pub fn new(keymap: Keymap, aim: String) -> HelpScreen {
        let mut rows = Vec::new();
        for (heading, bindings) in keymap.groups() {
            rows.push(HelpRow::Heading(heading));
            rows.extend(bindings.iter().filter(|binding| !binding.help.is_empty()).map(HelpRow::Key));
        }
        HelpScreen { rows, selected: 1, aim }
    }

    fn selection(&self) -> Selection {
        Selection::new(self.selected, self.rows.len())
    }

    fn is_heading(&self, row: usize) -> bool {
        matches!(self.rows[row], HelpRow::Heading(_))
    }

    /// The heading nearest to the middle, at which a second column starts.
    fn middle(&self) -> usize {
        let headings = (0..self.rows.len()).filter(|&row| self.is_heading(row));
        headings.min_by_key(|row| row.abs_diff(self.rows.len() / 2)).unwrap_or(0)
    }

    /// Selects a row, or the key beyond it if it is a heading.
    fn select(&mut self, row: usize) {
        let row = row.clamp(1, self.rows.len() - 1);
        self.selected = match self.is_heading(row) {
            true if row < self.selected => row - 1,
            true => row + 1,
            false => row,
        };
    }

    fn choose(&self, row: usize) -> Vec<Effect> {
        match self.rows.get(row) {
            Some(HelpRow::Key(Binding { action: Action::Back | Action::Move(_), .. })) => vec![Effect::Close],
            Some(HelpRow::Key(binding)) => vec![Effect::Close, Effect::Forward(binding.action.into())],
            _ => Vec::new(),
        }
    }
}

impl Screen for HelpScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Help
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back | Action::Help) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.choose(self.selected),
            Input::Row(row) => return self.choose(row),
            Input::Action(Action::Move(Direction::LEFT)) if self.selected > self.middle() => {
                self.select(self.selected - self.middle());
            }
            Input::Action(Action::Move(Direction::RIGHT)) if self.selected < self.middle() => {
                self.select(self.selected + self.middle());
            }
            _ => self.select(self.selection().after(&input).unwrap_or(self.selected)),
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.title("Help");
        let label_width =
            |row: &HelpRow| if let HelpRow::Key(binding) = row { binding.label.len() } else { 0 };
        let (label_width, theme) = (self.rows.iter().map(label_width).max().unwrap_or(0), page.theme);
        let line = |row: usize| match self.rows[row] {
            HelpRow::Heading(heading) => Line::from(Span::styled(heading, STRONG).underlined()),
            HelpRow::Key(binding) => {
                let label = Span::styled(format!("{:label_width$} ", binding.label), theme.highlight());
                Line::from_iter([label, binding.help.into()])
            }
        };

        let (width, columns) =
            (Selection::INDENT + HELP_WIDTH + 1, [0..self.middle(), self.middle()..self.rows.len()]);
        let height = columns.iter().map(|column| column.len() as u16).max().unwrap_or(0) + 2;
        if self.rows.len() <= SHORT_LIST || 2 * width + FRAME > page.body.width || height > page.body.height {
            let area = centred(page.body, width + FRAME + 2, self.rows.len() as u16 + 2);
            let has_room = page.body.width >= width + FRAME + 2;
            let inside = if has_room { page.pane_if_room(area, "Keys") } else { area };
            return page.rows(inside, self.selection(), line);
        }
        let inside = page.pane(page.content(height), "Keys");
        for (rows, column) in
            columns.into_iter().zip(Layout::horizontal([Constraint::Fill(1); 2]).areas::<2>(inside))
        {
            for (row, area) in rows.zip(column.rows()) {
                let text = match row == self.selected {
                    true => vec![
                        Span::styled("> ", theme.highlight()),
                        Span::styled(line(row).to_string(), SELECTED),
                    ],
                    false => [vec!["  ".into()], line(row).spans].concat(),
                };
                page.draw(Line::from(text), area);
                page.clicks.add(area, Input::Row(row));
            }
        }
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(format!("The first to get {} wins.", self.aim))
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back, Action::Quit]
    }
}
