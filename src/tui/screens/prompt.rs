//! Asking for a name, or for two.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::Line;

use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, Mark};
use crate::play::{Command, Names, Person, Player, Refusal, Seats};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::widgets::{Field, Notice, Selection};

const WIDTH: u16 = 40;
const LABEL_WIDTH: u16 = 7;

/// Says what to do with the text of the fields. The prompt stays open until an effect closes it.
type Accept = Box<dyn Fn(&[&str], &Session) -> Result<Vec<Effect>>>;

pub struct Prompt {
    title: String,
    advice: &'static str,
    /// Each with its label.
    fields: Vec<(&'static str, Field)>,
    selected: usize,
    accept: Accept,
}

impl Prompt {
    /// A prompt for one name.
    pub fn new(
        title: impl Into<String>,
        advice: &'static str,
        suggestion: &str,
        accept: impl Fn(&str, &Session) -> Result<Vec<Effect>> + 'static,
    ) -> Prompt {
        Prompt {
            title: title.into(),
            advice,
            fields: vec![("Name", Field::suggesting(suggestion))],
            selected: 0,
            accept: Box::new(move |texts, session| accept(texts[0], session)),
        }
    }

    pub fn seats(seats: &Seats) -> Prompt {
        let fields = seats.people.iter().map(|person| Field::suggesting(&person.name));
        Prompt {
            title: "Players' names".to_owned(),
            advice: "Who is playing? To fix a name, use s.",
            fields: ["First", "Second"].into_iter().zip(fields).collect(),
            selected: 0,
            accept: Box::new(|texts, _| {
                Ok(vec![Effect::Do(Command::Seat(Names::pair(texts[0], texts[1])?)), Effect::Close])
            }),
        }
    }

    /// A name that someone else has is an offer to merge the two.
    pub fn rename(player: &Player) -> Effect {
        let Some(person) = player.person().cloned() else {
            return Effect::refuse("only a person can be renamed");
        };
        let accept = move |text: &str, session: &Session| {
            let (person, name) = (person.clone(), Person::read_name(text)?);
            let namesake = session.read(|database| database.person_called(&name))?;
            let Some(into) = namesake.filter(|other| other.id != person.id) else {
                return Ok(vec![Effect::Do(Command::Rename(person, name)), Effect::Close]);
            };
            if session.read(|database| database.have_met(person.id, into.id))? {
                return Err(Refusal::TwoPeople(person.name, into.name).into());
            }
            let question = format!("Merge {} into {}, for good?", person.name, into.name);
            Ok(vec![Effect::ask(question, [Effect::Do(Command::Merge { person, into }), Effect::Close])])
        };
        let advice = "Every past game follows the new name.";
        Effect::open(Prompt::new(format!("Rename {player}"), advice, &player.to_string(), accept))
    }

    pub fn save_board(board: &Board, suggestion: &str) -> Prompt {
        let (shape, k, opener) = (board.shape().clone(), board.k(), board.opener());
        Prompt::new("Save the board", "Type a name for the board.", suggestion, move |text, session| {
            let name = session.store().name_for_board(text)?;
            let is_taken = session.store().has_saved_board(&name);
            let question = format!("Overwrite {name}?");
            // A board that is saved over keeps its opener, and so its score. A new one is opened by X.
            let board =
                Board::new(name, shape.clone(), k)?.opened_by(if is_taken { opener } else { Mark::X });
            let save = vec![Effect::Close, Effect::SaveBoard(Arc::new(board))];
            Ok(if is_taken { vec![Effect::ask(question, save)] } else { save })
        })
    }

    pub fn rename_board(file: PathBuf, old: &str) -> Prompt {
        Prompt::new(format!("Rename {old}"), "Its games follow the new name.", old, move |text, session| {
            let [from, to] = session.store().rename_board(&file, text)?;
            Ok(vec![Effect::Close, Effect::Do(Command::RenameBoard { from, to })])
        })
    }

    /// Goes on to the next field, or from the last one accepts them all.
    fn enter(&mut self, session: &Session) -> Result<Vec<Effect>> {
        let texts: Vec<_> = self.fields.iter().map(|(_, field)| field.text()).collect();
        if self.selected + 1 == texts.len() {
            return (self.accept)(&texts, session);
        }
        Person::read_name(texts[self.selected])?;
        self.selected += 1;
        Ok(Vec::new())
    }

    fn selection(&self) -> Selection {
        Selection::new(self.selected, self.fields.len())
    }
}

impl Screen for Prompt {
    fn keymap(&self) -> Keymap {
        Keymap::Prompt
    }

    fn typing(&self) -> Typing {
        Typing::Everything
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) => {
                return self.enter(session).unwrap_or_else(|error| vec![Effect::refuse(error)]);
            }
            _ if self.fields[self.selected].1.handle(&input) => {}
            _ => self.selected = self.selection().after(&input).unwrap_or(self.selected),
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.title(&self.title);
        let title = if self.fields.len() == 1 { "Name" } else { "Names" };
        let inside = page.pane(centred(page.body, WIDTH, self.fields.len() as u16 + 2), title);
        page.rows(inside, self.selection(), |_| Line::default());
        for (index, row) in self.selection().areas(inside) {
            let [label_area, field_area] =
                Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(row);
            let (label, field) = &self.fields[index];
            page.draw(*label, label_area);
            page.field(field_area, field, index == self.selected);
        }
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(self.advice)
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back]
    }
}
