//! The state of the whole game on screen, and how each message changes it.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use crossterm::event::{Event as TerminalEvent, KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::canvas::{Canvas, Layout};
use super::jobs::{Answer, Jobs, Request};
use super::keyboard::{Key, Keyboard};
use super::keys::{Action, Context};
use super::screens::{Effect, Help, Input, Notice, Play, Screen};
use super::theme::Theme;
use super::widgets::chrome::{self, Chrome};
use crate::engine::Direction;
use crate::play::Session;
use crate::store::Ledger;
use crate::wording::sentence;

/// No field takes more than this, so the rest of a paste need not be looked at.
const LONGEST_PASTE: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub think: Duration,
    pub theme: Theme,
}

#[derive(Debug)]
pub enum Message {
    Terminal(TerminalEvent),
    /// From the job with this id.
    Answer(u64, Answer),
    /// The ledger has something to catch up on.
    Ledger,
    Resumed,
    Exit(Exit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Suspend,
    Signal(i32),
}

pub struct App {
    ledger: Ledger,
    play: Play,
    /// The screens that are open over the game. The last one is on show.
    screens: Vec<Box<dyn Screen>>,
    /// A yes-or-no question, with what a yes does.
    question: Option<(String, Vec<Effect>)>,
    /// Takes the place of the screen's status until the next input or move.
    notice: Option<Notice>,
    /// Trouble with the saved data. It shows until the next input, whatever the computer does.
    alert: Option<String>,
    jobs: Jobs,
    keyboard: Keyboard,
    layout: Layout,
    theme: Theme,
}

impl App {
    pub fn new(ledger: Ledger, options: Options, sender: Sender<Message>) -> App {
        let waker = sender.clone();
        ledger.set_waker(move || drop(waker.send(Message::Ledger)));
        App {
            ledger,
            play: Play::default(),
            screens: Vec::new(),
            question: None,
            notice: None,
            alert: None,
            jobs: Jobs::new(sender, options.think),
            keyboard: Keyboard::default(),
            layout: Layout::default(),
            theme: options.theme,
        }
    }

    pub fn session(&self) -> &Session {
        self.ledger.session()
    }

    pub fn into_ledger(self) -> Ledger {
        self.ledger
    }

    /// Has the scores worked out in the background. It comes after the first frame, which a long record
    /// must not delay.
    pub fn read_record(&mut self) {
        self.ledger.count();
        self.catch_up();
    }

    /// Whether the record is being read or saved, or a search has more to say.
    pub fn is_waiting(&self) -> bool {
        !self.ledger.has_scores() || self.ledger.is_busy() || self.request().is_some()
    }

    pub fn handle(&mut self, message: Message) -> Option<Exit> {
        let exit = match message {
            Message::Terminal(event) => self.terminal_event(event),
            Message::Answer(id, answer) if self.jobs.is_current(id) => {
                let (screen, ledger) = self.screen_mut();
                let effects = screen.receive(answer, ledger);
                self.apply(effects)
            }
            Message::Ledger => {
                self.catch_up();
                None
            }
            Message::Exit(exit) => Some(exit),
            Message::Answer(..) | Message::Resumed => None,
        };
        // Whatever has changed, an answer to an older question must now go unheard.
        self.jobs.keep_only(self.request().as_ref());
        exit
    }

    /// Starts the search that the screen needs, if it is not running.
    pub fn start_search(&mut self) {
        if let Some(request) = self.request() {
            self.jobs.start(request);
        }
    }

    /// Returns where things were drawn, for [`App::set_layout`].
    pub fn draw(&mut self, buffer: &mut Buffer) -> Layout {
        let area = buffer.area;
        let mut canvas = Canvas::new(buffer, self.theme, &self.layout);
        if !chrome::has_room(&mut canvas, area) {
            return canvas.finish();
        }
        let screen = self.screen();
        let (status, footer) = match &self.question {
            Some((question, _)) => (Notice::warning(question.clone()), vec![Action::Select, Action::Back]),
            None => {
                let notice = self.alert.clone().map(Notice::warning).or_else(|| self.notice.clone());
                (notice.unwrap_or_else(|| screen.status(&self.ledger)), screen.footer(&self.ledger))
            }
        };
        let chrome = Chrome::new(area, status);
        let (screen, ledger) = self.screen_mut();
        screen.draw(&mut canvas, chrome.header, chrome.body, ledger);
        if self.question.is_some() {
            canvas.disable_clicks();
        }
        chrome.draw(&mut canvas, self.context(), &footer, self.ledger.is_saving());
        canvas.finish()
    }

    /// Says what is on the screen now, so that clicks can be read against it.
    pub fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
    }

    /// A new alert joins any that is still on show.
    fn catch_up(&mut self) {
        let news = self.ledger.catch_up().into_iter().map(sentence);
        self.alert = self.alert.take().into_iter().chain(news).reduce(|all, next| format!("{all} {next}"));
    }

    fn screen(&self) -> &dyn Screen {
        self.screens.last().map_or(&self.play, Box::as_ref)
    }

    fn screen_mut(&mut self) -> (&mut dyn Screen, &Ledger) {
        (self.screens.last_mut().map_or(&mut self.play as &mut dyn Screen, Box::as_mut), &self.ledger)
    }

    fn context(&self) -> Context {
        if self.question.is_some() { Context::Question } else { self.screen().context() }
    }

    /// The game stands still while a question waits, so that a yes applies to what was asked about.
    fn request(&self) -> Option<Request> {
        self.screen().request(&self.ledger).filter(|_| self.question.is_none())
    }

    fn takes_text(&self, letter: char) -> bool {
        self.question.is_none() && self.screen().takes_text(letter)
    }

    fn terminal_event(&mut self, event: TerminalEvent) -> Option<Exit> {
        match event {
            TerminalEvent::Key(event) => {
                self.keyboard.read(event, Instant::now()).into_iter().find_map(|key| self.key(key))
            }
            TerminalEvent::Mouse(event) => self.mouse(event).and_then(|input| self.input(input)),
            // Pasted text goes into a field, and never plays a move.
            TerminalEvent::Paste(text) if self.context() != Context::Play => {
                let mut letters = text.chars().take(LONGEST_PASTE);
                letters.find_map(|letter| self.takes_text(letter).then(|| self.input(Input::Type(letter)))?)
            }
            _ => None,
        }
    }

    fn key(&mut self, key: Key) -> Option<Exit> {
        let input = match key {
            Key::Control('c') => return Some(Exit::Quit),
            Key::Control('z') => return Some(Exit::Suspend),
            Key::Control(_) => return None,
            Key::Plain(KeyCode::Char(letter)) if self.takes_text(letter) => Input::Type(letter),
            Key::Plain(KeyCode::Backspace) => Input::Backspace,
            Key::Plain(code) => self.context().action(code)?.into(),
        };
        self.input(input)
    }

    fn mouse(&self, event: MouseEvent) -> Option<Input> {
        let scrolls = !matches!(self.context(), Context::Prompt | Context::Question);
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                self.layout.input_at(Position::new(event.column, event.row))
            }
            MouseEventKind::ScrollUp if scrolls => Some(Action::Move(Direction::UP).into()),
            MouseEventKind::ScrollDown if scrolls => Some(Action::Move(Direction::DOWN).into()),
            MouseEventKind::ScrollLeft if scrolls => Some(Action::Move(Direction::LEFT).into()),
            MouseEventKind::ScrollRight if scrolls => Some(Action::Move(Direction::RIGHT).into()),
            _ => None,
        }
    }

    fn input(&mut self, input: Input) -> Option<Exit> {
        (self.notice, self.alert) = (None, None);
        let effects = match (self.question.take(), input) {
            (Some((_, effects)), Input::Action(Action::Select)) => effects,
            (Some(_), Input::Action(Action::Back)) => Vec::new(),
            (Some(_), Input::Action(Action::Quit)) => vec![Effect::Quit],
            (Some(question), _) => {
                self.question = Some(question);
                Vec::new()
            }
            (None, Input::Action(Action::Help)) if self.context() != Context::Help => {
                vec![Effect::open(Help::new(self.context()))]
            }
            (None, Input::Action(Action::Quit))
                if self.screens.iter().any(|screen| screen.has_unsaved_work()) =>
            {
                vec![Effect::ask("Quit and discard your edits?", [Effect::Quit])]
            }
            (None, Input::Action(Action::Quit)) => vec![Effect::Quit],
            (None, input) => {
                let (screen, ledger) = self.screen_mut();
                screen.handle(input, ledger)
            }
        };
        self.apply(effects)
    }

    /// Carries effects out in order, and stops at a command that is refused.
    fn apply(&mut self, effects: Vec<Effect>) -> Option<Exit> {
        for effect in effects {
            match effect {
                Effect::Do(command) => match self.ledger.apply(command) {
                    Ok(()) => self.notice = None,
                    Err(refusal) => {
                        self.notice = Some(Notice::warning(sentence(refusal)));
                        break;
                    }
                },
                Effect::Say(notice) => self.notice = Some(notice),
                Effect::Ask(question, effects) => self.question = Some((question, effects)),
                Effect::Open(screen) => self.screens.push(screen),
                Effect::Close => drop(self.screens.pop()),
                Effect::CloseAll => self.screens.clear(),
                Effect::Forward(input) => return self.input(input),
                Effect::Quit => return Some(Exit::Quit),
            }
        }
        None
    }
}
