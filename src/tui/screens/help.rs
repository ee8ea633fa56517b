//! Every key of the screen underneath. Choosing a row does what it says, so the mouse can reach it all.

use ratatui::Frame;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::text::{Line, Span};

use super::{Effect, Page, Screen};
use crate::engine::Direction;
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Binding, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::SELECTED;
use crate::tui::widgets::Selection;

/// A list no longer than this stays in one column.
const SHORT_LIST: usize = 14;

pub struct Help {
    bindings: Vec<&'static Binding>,
    selected: usize,
    /// The rows of each column, as last drawn.
    column_length: usize,
    aim: String,
}

impl Help {
    pub fn new(context: Context, aim: String) -> Help {
        Help {
            bindings: context.listed().filter(|binding| binding.action != Action::Help).collect(),
            selected: 0,
            column_length: 0,
            aim,
        }
    }

    fn choose(&self, row: usize) -> Vec<Effect> {
        match self.bindings.get(row).map(|binding| binding.action) {
            None | Some(Action::Back | Action::Move(_)) => vec![Effect::Close],
            Some(action) => vec![Effect::Close, Effect::Forward(action.into())],
        }
    }
}

impl Screen for Help {
    fn context(&self) -> Context {
        Context::Help
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back | Action::Help) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.choose(self.selected),
            Input::Action(Action::Move(Direction::LEFT)) => {
                self.selected = self.selected.checked_sub(self.column_length).unwrap_or(self.selected)
            }
            Input::Action(Action::Move(Direction::RIGHT))
                if self.selected + self.column_length < self.bindings.len() =>
            {
                self.selected += self.column_length;
            }
            Input::Row(row) => return self.choose(row),
            _ => {
                self.selected =
                    Selection::new(self.selected, self.bindings.len()).after(&input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Session) {
        page.title(frame, "Help");
        let label_width = self.bindings.iter().map(|binding| binding.label.len()).max().unwrap_or(0);
        let line = |binding: &Binding| {
            Line::from_iter([
                Span::styled(format!("{:label_width$} ", binding.label), page.theme.highlight()),
                binding.help.into(),
            ])
        };
        let lines: Vec<_> = self.bindings.iter().map(|binding| line(binding)).collect();
        let width = Selection::INDENT + lines.iter().map(Line::width).max().unwrap_or(0) as u16;
        // Two columns show a long list at a glance.
        let is_split = lines.len() > SHORT_LIST
            && 2 * width <= page.body.width
            && lines.len() <= 2 * usize::from(page.body.height);
        self.column_length = if is_split { lines.len().div_ceil(2) } else { lines.len() };
        if !is_split {
            let area = centred(page.body, width + 2, lines.len() as u16);
            return page
                .rows(frame, area, Selection::new(self.selected, lines.len()), |row| lines[row].clone());
        }
        let both = centred(page.body, 2 * width + 2, self.column_length as u16);
        let columns = Layout::horizontal([width; 2]).flex(Flex::SpaceBetween).areas::<2>(both);
        for (row, (line, area)) in lines.into_iter().zip(columns.into_iter().flat_map(Rect::rows)).enumerate()
        {
            let [pointer, text] =
                Layout::horizontal([Constraint::Length(Selection::INDENT), Constraint::Fill(1)]).areas(area);
            if row == self.selected {
                frame.render_widget(Span::styled(">", page.theme.highlight()), pointer);
                frame.render_widget(Span::styled(line.to_string(), SELECTED), text);
            } else {
                frame.render_widget(line, text);
            }
            page.clicks.add(area, Input::Row(row));
        }
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(format!("The first to get {} wins.", self.aim))
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back, Action::Quit]
    }
}
