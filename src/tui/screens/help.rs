//! Every key of the screen underneath. Choosing a row does what it says, so the mouse can reach it all.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{Effect, Input, Notice, Screen};
use crate::store::Ledger;
use crate::tui::canvas::{Canvas, centred};
use crate::tui::keys::{Action, Binding, Context};
use crate::tui::widgets::list::{self, List};
use crate::tui::widgets::tabs;
use crate::wording;

pub struct Help {
    bindings: Vec<&'static Binding>,
    selected: usize,
}

impl Help {
    pub fn new(context: Context) -> Help {
        Help {
            bindings: context.listed().filter(|binding| binding.action != Action::Help).collect(),
            selected: 0,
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
                    list::moved(self.selected, self.bindings.len(), input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn draw(&mut self, canvas: &mut Canvas, header: Rect, body: Rect, _: &Ledger) {
        tabs::title(canvas, header, "Help");
        let width = self.bindings.iter().map(|binding| binding.label.len()).max().unwrap_or(0);
        let key_style = canvas.theme.highlight();
        let line = |binding: &&Binding| {
            Line::from(vec![
                Span::styled(format!("{:width$} ", binding.label), key_style),
                binding.help.into(),
            ])
        };
        let list =
            List::new(centred(body, 52, self.bindings.len() as u16), self.bindings.len(), self.selected);
        list.draw(canvas, self.bindings[list.visible()].iter().map(line));
    }

    fn status(&self, ledger: &Ledger) -> Notice {
        Notice::plain(format!("The first to get {} wins.", wording::aim(ledger.session().game().board())))
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        vec![Action::Select, Action::Back, Action::Quit]
    }
}
