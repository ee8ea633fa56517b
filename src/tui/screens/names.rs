//! Choosing who sits down.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::Line;

use super::{Effect, Page, Screen, Typing};
use crate::engine::Name;
use crate::play::{Command, Names, Seats};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::{Field, Selection};

pub struct NamesPrompt {
    fields: [Field; 2],
    selected: usize,
}

impl NamesPrompt {
    pub fn new(seats: &Seats) -> NamesPrompt {
        NamesPrompt { fields: seats.each_ref().map(|person| Field::suggesting(&person.name)), selected: 0 }
    }

    fn accept(&mut self) -> Vec<Effect> {
        if let Err(error) = self.fields[self.selected].text().parse::<Name>() {
            return vec![Effect::refuse(error)];
        }
        if self.selected == 0 {
            self.selected = 1;
            return Vec::new();
        }
        match Names::pair(self.fields[0].text(), self.fields[1].text()) {
            Ok(names) => vec![Effect::Do(Command::Seat(names)), Effect::Close],
            Err(error) => vec![Effect::refuse(error)],
        }
    }
}

impl Screen for NamesPrompt {
    fn context(&self) -> Context {
        Context::Prompt
    }

    fn typing(&self) -> Typing {
        Typing::Everything
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.accept(),
            _ if self.fields[self.selected].handle(&input) => {}
            _ => {
                self.selected =
                    Selection::new(self.selected, self.fields.len()).after(&input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Session) {
        page.title(frame, "Players' names");
        let inside = page.pane(frame, centred(page.body, 40, 4), "Names");
        let selection = Selection::new(self.selected, self.fields.len());
        page.rows(frame, inside, selection, |_| Line::default());
        for (seat, row) in selection.areas(inside) {
            let [label, field] = Layout::horizontal([Constraint::Length(8), Constraint::Fill(1)]).areas(row);
            frame.render_widget(["First", "Second"][seat], label);
            page.field(frame, field, &self.fields[seat], seat == self.selected);
        }
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain("Who is playing? To fix a name, use s.")
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back]
    }
}
