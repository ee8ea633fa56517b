//! The screens. Each owns its state, reads the session, and changes the record only through effects.

mod adviser;
pub mod cursor;
mod editor;
mod explanation;
mod help;
mod levels;
mod menu;
mod page;
mod picker;
pub mod play;
mod prompt;
mod puzzles;
mod review;
mod round;
mod scores;
mod tournament_form;

use std::path::PathBuf;
use std::sync::Arc;

use super::input::{Input, Typing};
use super::jobs::{Request, Update};
use super::keys::{Action, Keymap};
use super::widgets::Notice;
use crate::engine::{Board, Position};
use crate::play::{Command, PlayOptions, Setup, View};
use crate::store::Session;
use crate::wording::{self, sentence};

pub use help::HelpScreen;
pub use page::Page;
pub use play::PlayScreen;
pub use puzzles::PuzzleScreen;
pub use round::RoundScreen;

pub trait Screen {
    fn keymap(&self) -> Keymap;

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect>;

    fn render(&mut self, page: &mut Page, session: &Session);

    fn status(&self, session: &Session) -> Notice;

    /// The keys that matter now, most needed first. The last two show however narrow the window is.
    fn footer(&self, session: &Session) -> Vec<Action>;

    fn typing(&self) -> Typing {
        Typing::Nothing
    }

    /// The search that the screen is waiting for. When this changes, the old one is cancelled.
    fn request(&self, _session: &Session) -> Option<Request> {
        None
    }

    /// Takes an update on the current request.
    fn receive(&mut self, _update: Update, _session: &Session) -> Vec<Effect> {
        Vec::new()
    }

    /// Reads what the screen shows of the record, so that drawing never has to. It is called when the screen comes
    /// on show, after each command and when another window has changed the record. Returns whether anything differs.
    fn refresh(&mut self, _session: &Session) -> bool {
        false
    }

    /// Hears that a board has been saved, and may say so.
    fn board_saved(&mut self, _board: Arc<Board>) -> Option<Notice> {
        None
    }

    /// What it takes to win on the board that the screen is about.
    fn aim(&self, session: &Session) -> String {
        wording::aim(session.view().board())
    }

    fn has_unsaved_work(&self) -> bool {
        false
    }
}

pub enum Effect {
    Do(Command),
    SaveBoard(Arc<Board>),
    DeleteBoard(PathBuf),
    Say(Notice),
    /// A yes-or-no question, with what a yes does.
    Ask(String, Vec<Effect>),
    Open(Box<dyn Screen>),
    Close,
    /// Back to the game.
    CloseAll,
    /// Gives an input to whichever screen is then on show.
    Forward(Input),
    Quit,
}

impl Effect {
    pub fn open(screen: impl Screen + 'static) -> Effect {
        Effect::Open(Box::new(screen))
    }

    pub fn ask(question: impl Into<String>, then: impl Into<Vec<Effect>>) -> Effect {
        Effect::Ask(question.into(), then.into())
    }

    pub fn tell(text: impl Into<String>) -> Effect {
        Effect::Say(Notice::plain(text))
    }

    /// Goes to the board for a command that starts a practice game.
    pub fn practise(command: Command) -> Vec<Effect> {
        vec![Effect::Do(command), Effect::CloseAll, Effect::tell("Practice: not scored. n leaves it.")]
    }

    pub fn practise_position(position: Position) -> Vec<Effect> {
        Effect::practise(Command::PractisePosition(Box::new(position), PlayOptions::default()))
    }

    /// Changes who plays on this board, and says from when that applies.
    pub fn set_up(setup: Setup, view: &View) -> Vec<Effect> {
        let [opener, replier] = setup.players(&view.seats);
        let notice = match view.game.is_under_way() {
            true => format!("Next game: {opener} v {replier}. Press n to start it now."),
            false => format!("{opener} v {replier}."),
        };
        vec![Effect::Do(Command::SetUp(setup)), Effect::tell(notice)]
    }

    pub fn refuse(reason: impl std::fmt::Display) -> Effect {
        Effect::Say(Notice::warning(sentence(format!("{reason:#}"))))
    }
}
