//! Asking for one name.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::Frame;

use super::{Effect, Page, Screen, Typing};
use crate::engine::Board;
use crate::play::{Command, Person, Player};
use crate::store::{Filing, Session};
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::Field;

/// Says what to do with the text. The prompt stays open until an effect closes it.
type Accept = Box<dyn Fn(&str, &Session) -> anyhow::Result<Vec<Effect>>>;

pub struct Prompt {
    title: String,
    advice: &'static str,
    field: Field,
    accept: Accept,
}

impl Prompt {
    pub fn new(
        title: impl Into<String>,
        advice: &'static str,
        suggestion: &str,
        accept: impl Fn(&str, &Session) -> anyhow::Result<Vec<Effect>> + 'static,
    ) -> Prompt {
        Prompt { title: title.into(), advice, field: Field::suggesting(suggestion), accept: Box::new(accept) }
    }

    pub fn for_renaming(player: &Player) -> Effect {
        player.person().map_or(Effect::refuse("only a person can be renamed"), |person| {
            Effect::open(Prompt::rename(person.clone()))
        })
    }

    /// A name that someone else has is an offer to merge the two.
    pub fn rename(person: Person) -> Prompt {
        let (title, old) = (format!("Rename {}", person.name), person.name.clone());
        Prompt::new(title, "Every past game follows the new name.", old.as_str(), move |text, session| {
            let (person, name) = (person.clone(), Person::read_name(text)?);
            let Some(into) = session.person_called(&name).filter(|other| other.id != person.id) else {
                return Ok(vec![Effect::Do(Command::Rename(person, name)), Effect::Close]);
            };
            session.allows_merger(&person, &into)?;
            let question = format!("Merge {} into {}, for good? (y/n)", person.name, into.name);
            Ok(vec![Effect::ask(question, [Effect::Do(Command::Merge { person, into }), Effect::Close])])
        })
    }

    pub fn save_board(board: &Board, suggestion: &str) -> Prompt {
        let (shape, k) = (board.shape().clone(), board.k());
        Prompt::new("Save the board", "Type a name for the board.", suggestion, move |text, session| {
            let name = session.store().name_for_board(text)?;
            let is_taken = session.store().has_saved_board(&name);
            let question = format!("Overwrite {name}? (y/n)");
            let save = vec![
                Effect::Close,
                Effect::File(Filing::Save(Arc::new(Board::new(name, shape.clone(), k)?))),
            ];
            Ok(if is_taken { vec![Effect::ask(question, save)] } else { save })
        })
    }

    pub fn rename_board(file: PathBuf, old: &str) -> Prompt {
        Prompt::new(format!("Rename {old}"), "Its games follow the new name.", old, move |text, session| {
            let name = session.store().new_name_for_board(&file, text)?;
            Ok(vec![Effect::Close, Effect::File(Filing::Rename { file: file.clone(), name })])
        })
    }
}

impl Screen for Prompt {
    fn context(&self) -> Context {
        Context::Prompt
    }

    fn typing(&self) -> Typing {
        Typing::Everything
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back) => vec![Effect::Close],
            Input::Action(Action::Select) => {
                (self.accept)(self.field.text(), session).unwrap_or_else(|error| vec![Effect::refuse(error)])
            }
            _ => {
                self.field.handle(&input);
                Vec::new()
            }
        }
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Session) {
        page.title(frame, &self.title);
        let inside = page.pane(frame, centred(page.body, 40, 3), "Name");
        page.field(frame, inside, &self.field, true);
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(self.advice)
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back]
    }
}
