//! The screens. Each owns its state, reads the session, and changes it only through effects.

mod editor;
mod form;
mod help;
mod names;
mod overlay;
mod picker;
mod play;
mod prompt;
mod review;
mod scores;
mod standings;
mod verdict;

pub use help::Help;
pub use overlay::Overlay;
pub use play::Play;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::jobs::{Answer, Request};
use super::keys::{Action, Context};
use crate::engine::Square;
use crate::play::Command;
use crate::store::Ledger;
use crate::wording::sentence;

pub trait Screen {
    fn context(&self) -> Context;

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect>;

    fn draw(&mut self, canvas: &mut Canvas, header: Rect, body: Rect, ledger: &Ledger);

    fn status(&self, ledger: &Ledger) -> Notice;

    /// The keys that matter now, most needed first. The last two show however narrow the window is.
    fn footer(&self, ledger: &Ledger) -> Vec<Action>;

    /// Whether this character is text here, rather than a command.
    fn takes_text(&self, _letter: char) -> bool {
        false
    }

    /// The search that the screen is waiting for. When this changes, the old one is cancelled.
    fn request(&self, _env: &Ledger) -> Option<Request> {
        None
    }

    /// Takes an answer to the current request.
    fn receive(&mut self, _answer: Answer, _env: &Ledger) -> Vec<Effect> {
        Vec::new()
    }

    fn has_unsaved_work(&self) -> bool {
        false
    }
}

/// What a key or a click means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Action(Action),
    Type(char),
    Backspace,
    Square(Square),
    Tab(usize),
    Row(usize),
    /// A button within a row of a list.
    OnRow(usize, Action),
    Nothing,
}

impl From<Action> for Input {
    fn from(action: Action) -> Input {
        Input::Action(action)
    }
}

pub enum Effect {
    Do(Command),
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

    pub fn refuse(reason: impl ToString) -> Effect {
        Effect::Say(Notice::warning(sentence(reason)))
    }
}

/// What the status line says.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Result,
    Warning,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Notice {
        Notice { text: text.into(), tone: Tone::Plain }
    }

    pub fn result(text: impl Into<String>) -> Notice {
        Notice { text: text.into(), tone: Tone::Result }
    }

    pub fn warning(text: impl Into<String>) -> Notice {
        Notice { text: text.into(), tone: Tone::Warning }
    }
}
