//! Drives the app without a terminal.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use tempfile::TempDir;
use tictactoe::cli::COMMANDS;
use tictactoe::engine::{Board, Square, width};
use tictactoe::play::{Command, Game};
use tictactoe::store::{Scope, Session, Store};
use tictactoe::tui::{App, Exit, FirstScreen, Message, Options, Palette, Theme};

use crate::text::squeezed;

pub const COLOURED: Theme = Theme { palette: Palette::Full, ascii: false };
const PATIENT: Options = Options { think: Duration::from_secs(30), pause: Duration::ZERO, theme: COLOURED };

pub struct Driver {
    pub app: App,
    pub inbox: Receiver<Message>,
    pub terminal: Terminal<TestBackend>,
    /// The last frame.
    pub buffer: Buffer,
    pub data: Arc<TempDir>,
    pub exit: Option<Exit>,
}

impl Driver {
    pub fn new(board: Arc<Board>, width: u16, height: u16) -> Driver {
        Driver::with(board, width, height, PATIENT)
    }

    pub fn with(board: Arc<Board>, width: u16, height: u16, options: Options) -> Driver {
        let data = Arc::new(tempfile::tempdir().unwrap());
        let mut session = Session::open(&Store::at(data.path()).reserving(&COMMANDS), Scope::Everything, 1);
        session.apply(Command::Open(board)).unwrap();
        Driver::on(session, data, Rect::new(0, 0, width, height), options)
    }

    /// One that keeps its record in memory, for a test that makes very many moves.
    pub fn unsaved(board: Arc<Board>, width: u16, height: u16) -> Driver {
        let data = Arc::new(tempfile::tempdir().unwrap());
        let mut session = Session::open(&Store::at(data.path()), Scope::Nothing, 1);
        session.apply(Command::Open(board)).unwrap();
        Driver::on(session, data, Rect::new(0, 0, width, height), PATIENT)
    }

    /// Another window on the same data folder.
    pub fn second_window(&self) -> Driver {
        let session = Session::open(&Store::at(self.data.path()), Scope::Everything, 1);
        Driver::on(session, self.data.clone(), self.buffer.area, PATIENT)
    }

    /// Does what the render loop does once a second.
    pub fn refresh(&mut self) -> &mut Driver {
        self.app.refresh();
        self.settle();
        self
    }

    fn on(
        session: Session,
        data: Arc<TempDir>,
        Rect { width, height, .. }: Rect,
        options: Options,
    ) -> Driver {
        let (sender, inbox) = mpsc::channel();
        let app = App::new(session, options, FirstScreen::Game, sender);
        let terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let mut driver = Driver {
            app,
            inbox,
            terminal,
            buffer: Buffer::empty(Rect::new(0, 0, width, height)),
            data,
            exit: None,
        };
        driver.settle();
        driver
    }

    pub fn game(&self) -> &Game {
        &self.app.view().game
    }

    pub fn moves(&self) -> String {
        Square::list(self.game().position.moves())
    }

    /// Handles one message as the render loop would, without waiting for any search.
    pub fn send(&mut self, message: Message) {
        self.exit = self.app.handle(message);
        self.draw();
    }

    pub fn draw(&mut self) {
        self.app.start_search();
        let Rect { width, height, .. } = self.buffer.area;
        self.terminal.backend_mut().resize(width, height);
        self.buffer.clone_from(self.terminal.draw(|frame| self.app.render(frame)).unwrap().buffer);
    }

    pub fn settle(&mut self) {
        self.draw();
        while self.app.is_waiting() {
            self.hear();
        }
    }

    /// Waits for one message from another thread.
    pub fn hear(&mut self) {
        self.send(self.inbox.recv_timeout(Duration::from_secs(60)).expect("a search never answered"));
    }

    /// Each character is a key, and searches finish between them. Arrows stand for themselves.
    pub fn keys(&mut self, keys: &str) -> &mut Driver {
        for key in keys.chars() {
            self.press(key);
            self.settle();
        }
        self
    }

    pub fn press(&mut self, key: char) {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\x1b' => KeyCode::Esc,
            '\x08' => KeyCode::Backspace,
            '\x7f' => KeyCode::Delete,
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '⇟' => KeyCode::End,
            '\t' => KeyCode::Tab,
            '\x01'..='\x1a' => {
                let letter = KeyCode::Char((key as u8 + b'a' - 1).into());
                return self
                    .send(Message::Terminal(Event::Key(KeyEvent::new(letter, KeyModifiers::CONTROL))));
            }
            other => KeyCode::Char(other),
        };
        self.send(Message::Terminal(Event::Key(code.into())));
    }

    pub fn paste(&mut self, text: &str) -> &mut Driver {
        self.send(Message::Terminal(Event::Paste(text.to_owned())));
        self.settle();
        self
    }

    /// Types each `row,col` and Enter.
    pub fn squares(&mut self, squares: &str) -> &mut Driver {
        self.keys(&(squares.replace(' ', "\n") + "\n"))
    }

    pub fn click_at(&mut self, column: u16, row: u16) {
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
    }

    pub fn drag_to(&mut self, column: u16, row: u16) {
        self.mouse(MouseEventKind::Drag(MouseButton::Left), column, row);
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.send(Message::Terminal(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })));
    }

    /// Clicks on the last place where some text is shown.
    pub fn click(&mut self, text: &str) -> &mut Driver {
        let (column, row) = self.find(text).unwrap_or_else(|| panic!("no {text:?} in\n{}", self.text()));
        self.click_at(column, row);
        self.settle();
        self
    }

    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        (0..)
            .zip(self.text().lines())
            .filter_map(|(row, line)| Some((width(&line[..line.rfind(text)?]) as u16, row)))
            .last()
    }

    pub fn text(&self) -> String {
        let line = |y| {
            let (mut line, mut x) = (String::new(), 0);
            while let Some(cell) = self.buffer.cell((x, y)) {
                line += cell.symbol();
                x += cell.cell_width().max(1);
            }
            line.trim_end().to_owned() + "\n"
        };
        (0..self.buffer.area.height).map(line).collect()
    }

    /// Any run of spaces or line breaks counts as one space.
    pub fn has(&self, text: &str) -> bool {
        squeezed(&self.text()).contains(&squeezed(text))
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Driver {
        assert!(self.has(text), "no {text:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Driver {
        assert!(!self.has(text), "{text:?} is in\n{}", self.text());
        self
    }

    /// The text that is in reverse video, below the header.
    pub fn reversed(&self) -> String {
        let cells = self.buffer.content.iter().skip(self.buffer.area.width.into());
        cells.filter(|cell| cell.modifier.contains(Modifier::REVERSED)).map(|cell| cell.symbol()).collect()
    }
}
