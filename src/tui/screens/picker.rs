//! Choosing a board, with a preview and the solver's verdict on it.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::editor::Editor;
use super::verdict::Verdict;
use super::{Effect, Input, Notice, Screen};
use crate::engine::{Board, BoardError};
use crate::play::{Command, Venue};
use crate::store::{Ledger, Listed, board_of_size};
use crate::tui::canvas::{Canvas, centred, take_right, take_top};
use crate::tui::jobs::{Answer, Request};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{FAINT, SELECTED};
use crate::tui::widgets::board::BoardView;
use crate::tui::widgets::field::Field;
use crate::tui::widgets::list::{self, List};
use crate::tui::widgets::tabs;
use crate::wording::{self, sentence, tables};

/// How many of the boards opened last are looked at.
const RECENT: usize = 24;
const SIZE_HELP: &str = "type rows x columns, then k: 6x7 4";

pub struct Picker {
    boards: Vec<Listed>,
    /// The boards on which a game or a tournament is waiting to be finished.
    in_use: Vec<Arc<Board>>,
    /// The row after the boards takes a size.
    selected: usize,
    size: Field,
    /// The selected board, or why there is none.
    preview: Result<Verdict, String>,
}

/// The boards that have names, then any others that are open.
pub fn choices(ledger: &Ledger) -> Vec<Listed> {
    let mut boards = ledger.store().boards();
    let recent = ledger.read(|database| database.recent(RECENT)).unwrap_or_default();
    for board in ledger.session().variants().iter().chain(recent.iter().map(|recent| &recent.board)) {
        if !boards.iter().any(|listed| listed.is(board)) {
            boards.push(Listed {
                name: tables::board_name(board),
                about: "Opened lately".to_owned(),
                board: Ok(board.clone()),
            });
        }
    }
    boards
}

impl Picker {
    pub fn new(ledger: &Ledger) -> Picker {
        let boards = choices(ledger);
        let selected =
            boards.iter().position(|listed| listed.is(ledger.session().game().board())).unwrap_or(0);
        let recent = ledger.read(|database| database.recent(RECENT)).unwrap_or_default();
        let in_use =
            recent.into_iter().filter(|recent| recent.is_in_use).map(|recent| recent.board).collect();
        let mut picker =
            Picker { boards, in_use, selected, size: Field::default(), preview: Err(String::new()) };
        picker.refresh();
        picker
    }

    fn is_on_size(&self) -> bool {
        self.selected == self.boards.len()
    }

    fn refresh(&mut self) {
        let board = match self.boards.get(self.selected) {
            Some(listed) => listed.board.as_ref().cloned().map_err(|error| format!("{error:#}")),
            None => read_size(self.size.text()).map(Arc::new),
        };
        self.preview = board.map(Verdict::new);
    }

    fn with_board(&self, effects: impl FnOnce(Arc<Board>) -> Vec<Effect>) -> Vec<Effect> {
        match &self.preview {
            Ok(verdict) => effects(verdict.position().board().clone()),
            Err(reason) => vec![Effect::refuse(reason)],
        }
    }
}

/// Reads `6x7`, `6x7 4`, `6x7 k=4` and the like.
fn read_size(text: &str) -> Result<Board, String> {
    let numbers: Vec<_> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let (rows, cols, k) = match numbers[..] {
        [rows, cols] => (rows, cols, None),
        [rows, cols, k] => (rows, cols, Some(k.parse().map_err(|_| BoardError::BadK.to_string())?)),
        _ => return Err(SIZE_HELP.to_owned()),
    };
    board_of_size(&format!("{rows}x{cols}"), k).ok_or(SIZE_HELP)?.map_err(|error| error.to_string())
}

impl Screen for Picker {
    fn context(&self) -> Context {
        Context::Picker
    }

    fn takes_text(&self, letter: char) -> bool {
        letter.is_ascii_digit()
            || self.is_on_size() && !self.size.text().is_empty() && "xX×kK =,:-".contains(letter)
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        let play = |board| vec![Effect::Do(Command::Open(board)), Effect::CloseAll];
        let before = (self.selected, self.size.text().to_owned());
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) | Input::Square(_) => return self.with_board(play),
            Input::Row(row) if row == self.selected => return self.with_board(play),
            Input::Action(Action::Edit) => {
                return self
                    .with_board(|board| vec![Effect::Close, Effect::open(Editor::new(board, ledger))]);
            }
            Input::Type(_) if !self.is_on_size() => {
                (self.selected, self.size) = (self.boards.len(), Field::default());
                self.size.handle(input);
            }
            _ => match list::moved(self.selected, self.boards.len() + 1, input) {
                Some(row) => self.selected = row,
                None => _ = self.is_on_size() && self.size.handle(input),
            },
        }
        if before != (self.selected, self.size.text().to_owned()) {
            self.refresh();
        }
        Vec::new()
    }

    fn draw(&mut self, canvas: &mut Canvas, header: Rect, body: Rect, ledger: &Ledger) {
        tabs::title(canvas, header, "Boards");
        let mut names = centred(body, 120, 40);
        let preview_width = names.width - (names.width / 3).clamp(17, 30);
        let mut preview = take_right(&mut names, preview_width);
        let inside = canvas.pane(names, "Choose");
        for (place, mut row) in List::new(inside, self.boards.len() + 1, self.selected).rows(canvas) {
            match self.boards.get(place) {
                Some(listed) => {
                    let is_in_use = listed.board.as_ref().is_ok_and(|board| {
                        ledger
                            .session()
                            .venue_on(board)
                            .map_or_else(|| self.in_use.contains(board), Venue::is_in_use)
                    });
                    let note = if is_in_use { " playing" } else { "" };
                    let line = Line::from(vec![listed.name.as_str().into(), Span::styled(note, FAINT)]);
                    canvas.line(row, if place == self.selected { line.style(SELECTED) } else { line });
                }
                None => {
                    canvas.next_span(&mut row, Span::raw("Size "));
                    self.size.draw(canvas, row, self.is_on_size());
                }
            }
        }

        match &self.preview {
            Ok(verdict) => {
                let board = verdict.position().board();
                canvas.next_line(
                    &mut preview,
                    Line::from(format!("{}, {}", board.shape().size(), wording::aim(board))).centered(),
                );
                if let Some(listed) = self.boards.get(self.selected).filter(|_| preview.height > 12) {
                    canvas.next_line(&mut preview, Line::styled(listed.about.as_str(), FAINT).centered());
                }
                BoardView::of(verdict.position()).draw(canvas, preview);
            }
            Err(reason) => {
                take_top(&mut preview, 1);
                canvas.paragraph(
                    &mut centred(preview, preview.width - 2, preview.height),
                    &sentence(reason),
                    FAINT,
                );
            }
        }
    }

    fn status(&self, _: &Ledger) -> Notice {
        Notice::result(self.preview.as_ref().map(Verdict::text).unwrap_or_default())
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        vec![Action::Select, Action::Edit, Action::Help, Action::Back]
    }

    fn request(&self, _: &Ledger) -> Option<Request> {
        self.preview.as_ref().ok()?.request()
    }

    fn receive(&mut self, answer: Answer, _: &Ledger) -> Vec<Effect> {
        self.preview.iter_mut().for_each(|verdict| verdict.receive(&answer));
        Vec::new()
    }
}
