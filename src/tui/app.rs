//! The state of the whole game on screen, and how each message changes it.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;

use super::geometry::{Geometry, centred};
use super::input::{Clicks, Input, Typing};
use super::jobs::{Jobs, Request, Update};
use super::keyboard::{self, KeyMeaning, Keyboard};
use super::keys::{Action, Keymap};
use super::screens::{Effect, HelpScreen, Page, PlayScreen, PuzzleScreen, RoundScreen, Screen};
use super::theme::{SELECTED, Theme};
use super::widgets::{Footer, Notice, spread_clusters, wrapped};
use crate::engine::{Direction, Square};
use crate::play::{PuzzleRun, View};
use crate::store::Session;
use crate::wording::sentence;

const SMALLEST: Size = Size::new(40, 12);
/// A window this high has a row to spare for the status.
const TALL: u16 = 28;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub think: Duration,
    /// How long a result is on show before Enter or a click starts the next game.
    pub pause: Duration,
    pub theme: Theme,
}

impl Options {
    pub fn new(think: Duration, theme: Theme) -> Options {
        // Longer than a keyboard waits before a held key begins to repeat.
        Options { think, pause: Duration::from_millis(700), theme }
    }
}

/// What a launch opens on.
pub enum FirstScreen {
    Game,
    /// The current round of the session's tournament.
    Round,
    Puzzles(Box<PuzzleRun>),
}

#[derive(Debug)]
pub enum Message {
    Terminal(Event),
    /// From the job with this id.
    Update(u64, Update),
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
    session: Session,
    play: PlayScreen,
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
    /// The buttons of the frame that is on show.
    clicks: Clicks,
    /// Each screen's [`Page::scroll`].
    scrolls: HashMap<Keymap, Square>,
    /// Whether the window is too small to show what an input would do.
    is_too_small: bool,
    theme: Theme,
}

impl App {
    pub fn new(session: Session, options: Options, first: FirstScreen, sender: Sender<Message>) -> App {
        let mut app = App {
            session,
            play: PlayScreen::new(options.pause),
            screens: Vec::new(),
            question: None,
            notice: None,
            alert: None,
            jobs: Jobs::new(options.think, move |id, update| drop(sender.send(Message::Update(id, update)))),
            keyboard: Keyboard::default(),
            clicks: Clicks::default(),
            scrolls: HashMap::new(),
            is_too_small: false,
            theme: options.theme,
        };
        let effect = match first {
            FirstScreen::Game => None,
            FirstScreen::Round => Some(Effect::open(RoundScreen::default())),
            FirstScreen::Puzzles(run) => Some(PuzzleScreen::open(*run, app.view())),
        };
        app.apply(Vec::from_iter(effect));
        app.take_warnings();
        app
    }

    pub fn view(&self) -> &View {
        self.session.view()
    }

    pub fn into_session(self) -> Session {
        self.session
    }

    /// Whether a search has more to say.
    pub fn is_waiting(&self) -> bool {
        self.request().is_some()
    }

    /// Takes in what other windows have done. Returns whether there is anything new to draw.
    pub fn refresh(&mut self) -> bool {
        // The game stands still while a question waits, so that a yes applies to what was asked about.
        if self.question.is_some() {
            return false;
        }
        let (before, was_saving) = (self.view().clone(), self.session.is_saving());
        if !self.session.refresh() {
            return false;
        }
        let (screen, session) = self.screen_mut();
        let has_changed =
            screen.refresh(session) || *self.view() != before || was_saving != self.session.is_saving();
        if self.view().game != before.game {
            self.notice = None;
        }
        self.settle_after_change();
        self.take_warnings() || has_changed
    }

    pub fn handle(&mut self, message: Message) -> Option<Exit> {
        let exit = match message {
            Message::Terminal(event) => self.terminal_event(event),
            Message::Update(id, update) if self.jobs.is_current(id) => {
                let (screen, session) = self.screen_mut();
                let effects = screen.receive(update, session);
                self.apply(effects)
            }
            Message::Exit(exit) => Some(exit),
            Message::Update(..) | Message::Resumed => None,
        };
        self.settle_after_change();
        self.take_warnings();
        exit
    }

    fn settle_after_change(&mut self) {
        if self.screens.is_empty() {
            let effects = self.play.observe(&self.session);
            self.apply(effects);
        }
        // A search that the screen no longer asks for is cancelled, and its late updates are ignored.
        self.jobs.keep_only(self.request().as_ref());
    }

    /// Starts the search that the screen needs, if it is not running.
    pub fn start_search(&mut self) {
        if let Some(request) = self.request() {
            self.jobs.start(request);
        }
    }

    pub fn render(&mut self, frame: &mut Frame) {
        let (area, theme) = (frame.area(), self.theme);
        self.clicks = Clicks::default();
        self.is_too_small = is_too_small(area.as_size());
        if self.is_too_small {
            let key = if self.has_unsaved_work() { "Ctrl-C" } else { "q" };
            let text = format!("Please make the window larger: at least {SMALLEST}. {key} quits.");
            let (text, rows) = wrapped(text, area.width);
            return frame.render_widget(text.centered(), centred(area, area.width, rows));
        }
        // The same whatever the status says, so that the board never jumps.
        let rows_below = Constraint::Length(if area.height >= TALL { 3 } else { 2 });
        let [header, body, below] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), rows_below]).areas(area);
        let (buffer, scroll) =
            (frame.buffer_mut(), self.scrolls.get(&self.screen().keymap()).copied().unwrap_or_default());
        let mut page = Page { buffer, header, body, theme, clicks: Clicks::default(), scroll, caret: None };
        let (screen, session) = self.screen_mut();
        screen.render(&mut page, session);
        let Page { clicks, caret, .. } = page;
        self.scrolls.insert(self.screen().keymap(), clicks.board.as_ref().map_or(scroll, Geometry::scroll));
        if self.question.is_none() {
            self.clicks = clicks;
        }
        if let Some(caret) = caret {
            frame.set_cursor_position(caret);
        }
        if !self.session.is_saving() {
            let badge = Span::styled(" not saving ", theme.warning().patch(SELECTED));
            frame.render_widget(Line::from(badge).right_aligned(), header);
        }

        // A long status takes the footer's row, and then rows of the screen, rather than lose its end.
        let (notice, actions) = self.status();
        let (status, rows) = notice.paragraph(area.width, theme);
        let [_, mut below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(rows.max(below.height))]).areas(area);
        frame.render_widget(Clear, below);
        frame.render_widget(status, below);
        if rows < below.height {
            (below.y, below.height) = (below.bottom() - 1, 1);
            let bindings = actions.into_iter().filter_map(|action| self.keymap().binding(action)).collect();
            frame.render_stateful_widget(Footer { bindings, theme }, below, &mut self.clicks);
        }
        spread_clusters(frame.buffer_mut());
    }

    /// The status line, and the keys of the footer.
    fn status(&self) -> (Notice, Vec<Action>) {
        if let Some((question, _)) = &self.question {
            return (Notice::warning(format!("{question} (y/n)")), vec![Action::Select, Action::Back]);
        }
        let notice = self.alert.clone().map(Notice::warning).or_else(|| self.notice.clone());
        (notice.unwrap_or_else(|| self.screen().status(&self.session)), self.screen().footer(&self.session))
    }

    /// A new alert joins any that is still on show. Returns whether there was one.
    fn take_warnings(&mut self) -> bool {
        let warnings = self.session.take_warnings();
        let has_warnings = !warnings.is_empty();
        let alerts = self.alert.take().into_iter().chain(warnings.into_iter().map(sentence));
        self.alert = alerts.reduce(|all, next| format!("{all} {next}"));
        has_warnings
    }

    fn screen(&self) -> &dyn Screen {
        self.screens.last().map_or(&self.play, Box::as_ref)
    }

    fn screen_mut(&mut self) -> (&mut dyn Screen, &Session) {
        (self.screens.last_mut().map_or(&mut self.play as &mut dyn Screen, Box::as_mut), &self.session)
    }

    fn keymap(&self) -> Keymap {
        if self.question.is_some() { Keymap::Question } else { self.screen().keymap() }
    }

    /// The game stands still while a question waits, so that a yes applies to what was asked about.
    fn request(&self) -> Option<Request> {
        self.screen().request(&self.session).filter(|_| self.question.is_none())
    }

    fn terminal_event(&mut self, event: Event) -> Option<Exit> {
        match event {
            Event::Resize(columns, rows) => {
                self.is_too_small = is_too_small(Size::new(columns, rows));
                None
            }
            Event::Key(event) => self.keyboard.read(event, Instant::now()).and_then(|key| self.key(key)),
            _ if self.is_too_small => None,
            Event::Mouse(event) => self.mouse(event).and_then(|input| self.input(input)),
            Event::Paste(text) => self.input(Input::Paste(text)),
            _ => None,
        }
    }

    fn key(&mut self, key: KeyEvent) -> Option<Exit> {
        let typing = if self.question.is_some() || self.is_too_small {
            Typing::Nothing
        } else {
            self.screen().typing()
        };
        let input = match keyboard::meaning(key, typing, self.keymap()) {
            KeyMeaning::Quit => return Some(Exit::Quit),
            KeyMeaning::Suspend => return Some(Exit::Suspend),
            // Edits are not given up without the question, which there is no room to ask.
            KeyMeaning::Input(Input::Action(Action::Quit))
                if self.is_too_small && !self.has_unsaved_work() =>
            {
                return Some(Exit::Quit);
            }
            _ if self.is_too_small => return None,
            KeyMeaning::EscapeThen(code) => {
                return self.key(KeyCode::Esc.into()).or_else(|| self.key(code.into()));
            }
            KeyMeaning::Input(input) => input,
            KeyMeaning::OtherLayout => {
                self.notice =
                    Some(Notice::warning("The keyboard is on another layout. Switch it to Latin letters."));
                return None;
            }
            KeyMeaning::Unbound if self.question.is_none() => {
                self.notice = Some(Notice::plain("That key does nothing. ? lists the keys."));
                return None;
            }
            KeyMeaning::Unbound | KeyMeaning::Ignored => return None,
        };
        self.input(input)
    }

    fn has_unsaved_work(&self) -> bool {
        self.screens.iter().any(|screen| screen.has_unsaved_work())
    }

    fn mouse(&self, event: MouseEvent) -> Option<Input> {
        let direction = match event.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                return Some(self.clicks.at(Position::new(event.column, event.row)));
            }
            MouseEventKind::Drag(MouseButton::Left) if self.keymap() == Keymap::Editor => {
                return self.clicks.cell_at(Position::new(event.column, event.row)).map(Input::Drag);
            }
            MouseEventKind::ScrollUp => Direction::UP,
            MouseEventKind::ScrollDown => Direction::DOWN,
            MouseEventKind::ScrollLeft => Direction::LEFT,
            MouseEventKind::ScrollRight => Direction::RIGHT,
            _ => return None,
        };
        Some(Action::Move(direction).into())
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
            (None, Input::Action(Action::Help)) if self.keymap() != Keymap::Help => {
                vec![Effect::open(HelpScreen::new(self.keymap(), self.screen().aim(&self.session)))]
            }
            (None, Input::Action(Action::Quit)) if self.has_unsaved_work() => {
                vec![Effect::ask("Quit and discard your edits?", [Effect::Quit])]
            }
            (None, Input::Action(Action::Quit)) => vec![Effect::Quit],
            (None, input) => {
                let (screen, session) = self.screen_mut();
                screen.handle(input, session)
            }
        };
        self.apply(effects)
    }

    /// Carries effects out in order, and stops at one that fails.
    fn apply(&mut self, effects: Vec<Effect>) -> Option<Exit> {
        let mut needs_refresh = false;
        for effect in effects {
            needs_refresh |= !matches!(effect, Effect::Say(_) | Effect::Ask(..));
            let mut outcome = Ok(());
            match effect {
                Effect::Do(command) => {
                    self.notice = None;
                    outcome = self.session.apply(command).map_err(anyhow::Error::from);
                }
                Effect::SaveBoard(board) => {
                    outcome = self.session.store().save_board(&board);
                    if outcome.is_ok() {
                        self.notice = self.screen_mut().0.board_saved(board);
                    }
                }
                Effect::DeleteBoard(file) => outcome = self.session.store().delete_board(&file),
                Effect::Say(notice) => self.notice = Some(notice),
                Effect::Ask(question, effects) => self.question = Some((question, effects)),
                Effect::Open(screen) => self.screens.push(screen),
                Effect::Close => drop(self.screens.pop()),
                Effect::CloseAll => self.screens.clear(),
                Effect::Forward(input) => return self.input(input),
                Effect::Quit => return Some(Exit::Quit),
            }
            if let Err(error) = outcome {
                self.notice = Some(Notice::warning(sentence(format!("{error:#}"))));
                break;
            }
        }
        if needs_refresh {
            let (screen, session) = self.screen_mut();
            screen.refresh(session);
        }
        None
    }
}

fn is_too_small(window: Size) -> bool {
    window.width < SMALLEST.width || window.height < SMALLEST.height
}
