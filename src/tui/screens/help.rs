//! Every key of the screen underneath. Choosing a row does what it says, so the mouse can reach it all.

use ratatui::Frame;
use ratatui::text::{Line, Span};

use super::{Effect, Page, Screen};
use crate::store::Ledger;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Binding, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::Selection;

pub struct Help {
    bindings: Vec<&'static Binding>,
    selected: usize,
    aim: String,
}

impl Help {
    pub fn new(context: Context, aim: String) -> Help {
        Help {
            bindings: context.listed().filter(|binding| binding.action != Action::Help).collect(),
            selected: 0,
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

    fn handle(&mut self, input: Input, _: &Ledger) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back | Action::Help) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.choose(self.selected),
            Input::Row(row) => return self.choose(row),
            _ => {
                self.selected =
                    Selection::new(self.selected, self.bindings.len()).after(&input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Ledger) {
        page.title(frame, "Help");
        let width = self.bindings.iter().map(|binding| binding.label.len()).max().unwrap_or(0);
        let (area, key_style) = (centred(page.body, 52, self.bindings.len() as u16), page.theme.highlight());
        page.rows(frame, area, Selection::new(self.selected, self.bindings.len()), |row| {
            let Binding { label, help, .. } = self.bindings[row];
            Line::from_iter([Span::styled(format!("{label:width$} "), key_style), Span::raw(*help)])
        });
    }

    fn status(&self, _: &Ledger) -> Notice {
        Notice::plain(format!("The first to get {} wins.", self.aim))
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        vec![Action::Select, Action::Back, Action::Quit]
    }
}
