//! Choosing who sits down.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::{Effect, Input, Notice, Screen};
use crate::engine::Name;
use crate::play::{Command, Names, Seats};
use crate::store::Ledger;
use crate::tui::canvas::{Canvas, centred};
use crate::tui::keys::{Action, Context};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::list::{self, List};
use crate::tui::widgets::tabs;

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

    fn takes_text(&self, _: char) -> bool {
        true
    }

    fn handle(&mut self, input: Input, _: &Ledger) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.accept(),
            _ if self.fields[self.selected].handle(input) => {}
            _ => {
                self.selected = list::moved(self.selected, self.fields.len(), input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn draw(&mut self, canvas: &mut Canvas, header: Rect, body: Rect, _: &Ledger) {
        tabs::title(canvas, header, "Players' names");
        let inside = canvas.pane(centred(body, 40, 4), "Names");
        for (place, mut row) in List::new(inside, self.fields.len(), self.selected).rows(canvas) {
            canvas.next_span(&mut row, Span::raw(["First   ", "Second  "][place]));
            self.fields[place].draw(canvas, row, place == self.selected);
        }
    }

    fn status(&self, _: &Ledger) -> Notice {
        Notice::plain("Who is playing? To fix a name, use s.")
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        vec![Action::Select, Action::Back]
    }
}
