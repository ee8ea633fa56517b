//! Designing a board, with the solver's verdict following each change.

use std::sync::Arc;

use ratatui::layout::{Constraint, Layout};
use ratatui::text::{Span, Text};

use super::prompt::Prompt;
use super::{Effect, Page, Screen};
use crate::engine::{Board, BoardError, K_RANGE, Mark, Name, Position, Shape, Square};
use crate::play::Command;
use crate::solver::Verdict;
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::jobs::{Query, Request, Update};
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::tui::widgets::{BoardView, Buttons, Notice, beside_small_pane};
use crate::wording::{self, count};

const UNNAMED: &str = "my board";
/// The pane has a border, three steppers, a blank row and two figures.
const PANE_HEIGHT: u16 = 8;

#[derive(Clone, PartialEq, Eq)]
struct Draft {
    shape: Shape,
    k: u8,
}

pub struct BoardEditor {
    draft: Draft,
    /// The drafts before each change, for undo.
    earlier: Vec<Draft>,
    /// The board as it was opened or last saved.
    kept: Arc<Board>,
    /// What the board is called, once it has a file.
    name: Option<Name>,
    cursor: Square,
    /// Whether the last input was a click on the board or part of a drag from one.
    is_painting: bool,
    /// `None` if no line fits.
    verdict: Option<Query<Verdict>>,
}

impl BoardEditor {
    pub fn new(board: Arc<Board>, session: &Session) -> BoardEditor {
        BoardEditor {
            draft: Draft { shape: board.shape().clone(), k: board.k() },
            earlier: Vec::new(),
            name: session.store().has_saved_board(board.name()).then(|| board.name().clone()),
            cursor: board.shape().centre().unwrap_or_default(),
            verdict: Some(Query::verdict(Position::new(board.clone()))),
            is_painting: false,
            kept: board,
        }
    }

    /// The draft as a board. Unchanged, it is the very board that was opened, with its games and score.
    fn board(&self) -> Result<Arc<Board>, BoardError> {
        if !self.has_unsaved_work() {
            return Ok(self.kept.clone());
        }
        let name = self.name.clone().unwrap_or_else(|| Name::shortened(UNNAMED));
        let opener = if self.name.is_some() { self.kept.opener() } else { Mark::X };
        Ok(Arc::new(Board::new(name, self.draft.shape.clone(), self.draft.k)?.opened_by(opener)))
    }

    fn change(&mut self, draft: Draft) -> Vec<Effect> {
        self.earlier.push(self.draft.clone());
        self.show(draft);
        Vec::new()
    }

    fn show(&mut self, draft: Draft) {
        self.cursor = Square::new(
            self.cursor.row.min(draft.shape.rows() - 1),
            self.cursor.col.min(draft.shape.cols() - 1),
        );
        self.draft = draft;
        self.verdict = self.board().ok().map(Position::new).map(Query::verdict);
    }

    fn toggle(&mut self, cell: Square) -> Vec<Effect> {
        let mut draft = self.draft.clone();
        draft.shape.toggle(cell);
        self.cursor = cell;
        self.change(draft)
    }

    /// Makes every cell from the cursor to `to` what the cursor's cell is: a square, or a hole. A quick drag
    /// is reported only every few cells. The click that began it has already added the step to undo.
    fn paint(&mut self, to: Square) {
        let (from, mut draft) = (self.cursor, self.draft.clone());
        let steps = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col));
        for step in 1..=steps {
            let share = f32::from(step) / f32::from(steps);
            let between =
                |from: u8, to: u8| (f32::from(from) + share * (f32::from(to) - f32::from(from))).round();
            let cell = Square::new(between(from.row, to.row) as u8, between(from.col, to.col) as u8);
            if draft.shape.has(cell) != draft.shape.has(from) {
                draft.shape.toggle(cell);
            }
        }
        self.cursor = to;
        if draft != self.draft {
            self.show(draft);
        }
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        let Draft { shape, k } = self.draft.clone();
        let refuse = |reason: &dyn ToString| vec![Effect::refuse(reason.to_string())];
        match action {
            Action::Move(direction) => {
                self.cursor = self.cursor.step(direction).filter(|&to| shape.spans(to)).unwrap_or(self.cursor)
            }
            Action::Select => return self.toggle(self.cursor),
            Action::Resize(rows, cols) => {
                let resized = shape.resized(
                    shape.rows().saturating_add_signed(rows).into(),
                    shape.cols().saturating_add_signed(cols).into(),
                );
                return resized.map_or_else(|error| refuse(&error), |shape| self.change(Draft { shape, k }));
            }
            Action::LineLength(step) => match k.saturating_add_signed(step) {
                k if K_RANGE.contains(&k) => return self.change(Draft { shape, k }),
                _ => return refuse(&BoardError::BadK),
            },
            Action::Undo => match self.earlier.pop() {
                Some(draft) => self.show(draft),
                None => return refuse(&"there is nothing to undo"),
            },
            Action::Save => {
                return vec![self.board().map_or_else(Effect::refuse, |board| {
                    Effect::open(Prompt::save_board(&board, self.name.as_ref().map_or(UNNAMED, Name::as_str)))
                })];
            }
            Action::Play => {
                return self.board().map_or_else(|error| refuse(&error), |board| self.play(board));
            }
            Action::Back if self.has_unsaved_work() => {
                return vec![Effect::ask("Discard your edits?", [Effect::Close])];
            }
            Action::Back => return vec![Effect::Close],
            _ => {}
        }
        Vec::new()
    }

    fn play(&self, board: Arc<Board>) -> Vec<Effect> {
        let reminder =
            self.has_unsaved_work().then(|| Effect::tell("To keep this board, press e and then s."));
        [Effect::Do(Command::Open(board)), Effect::CloseAll].into_iter().chain(reminder).collect()
    }
}

impl Screen for BoardEditor {
    fn keymap(&self) -> Keymap {
        Keymap::Editor
    }

    fn aim(&self, _: &Session) -> String {
        format!("{} in a row", self.draft.k)
    }

    fn has_unsaved_work(&self) -> bool {
        (&self.draft.shape, self.draft.k) != (self.kept.shape(), self.kept.k())
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        self.is_painting &= matches!(input, Input::Drag(_));
        match input {
            Input::Action(action) => return self.act(action),
            Input::Click(Some(cell)) => {
                self.is_painting = true;
                return self.toggle(cell);
            }
            Input::Drag(cell) if self.is_painting => self.paint(cell),
            _ => {}
        }
        Vec::new()
    }

    fn board_saved(&mut self, board: Arc<Board>) -> Option<Notice> {
        (self.name, self.kept) = (Some(board.name().clone()), board);
        self.show(self.draft.clone());
        Some(Notice::result(format!("Saved as {}. g plays it.", self.kept.name())))
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        let Draft { shape, k } = &self.draft;
        let state = if self.has_unsaved_work() { " (edited)" } else { "" };
        page.title(&format!("Board editor: {}{state}", self.kept.name()));
        let [board, pane] = beside_small_pane(shape, page.body);
        page.board(board, BoardView { cursor: Some(self.cursor), ..BoardView::of_shape(shape, page.theme) });

        let steppers = [
            (["Rows     ", "Rows"], shape.rows(), [Action::Resize(-1, 0), Action::Resize(1, 0)]),
            (["Columns  ", " Cols"], shape.cols(), [Action::Resize(0, -1), Action::Resize(0, 1)]),
            (["In a row ", " k"], *k, [Action::LineLength(-1), Action::LineLength(1)]),
        ];
        if pane.height == 1 {
            let mut row = Buttons::default();
            for ([_, name], value, actions) in steppers {
                add_stepper(&mut row, name, value, actions, page.theme);
            }
            let area = centred(pane, row.width(), 1);
            return page.draw_clickable(row, area);
        }
        let inside = page.pane(centred(pane, pane.width, PANE_HEIGHT), "Design");
        let [top, bottom] = Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]).areas(inside);
        for (([name, _], value, actions), area) in steppers.into_iter().zip(top.rows()) {
            let mut row = Buttons::default();
            add_stepper(&mut row, name, value, actions, page.theme);
            page.draw_clickable(row, area);
        }
        let lines = self.verdict.as_ref().map_or(0, |verdict| verdict.position().board().lines().len());
        let figures = [count(shape.square_count() as u64, "square"), count(lines as u64, "line")];
        page.draw(Text::from_iter(figures).style(FAINT), bottom);
    }

    fn status(&self, _: &Session) -> Notice {
        match &self.verdict {
            Some(query) => {
                Notice::result(wording::fairness(query.position().to_move(), &query.report, query.is_done))
            }
            None => Notice::warning("No line fits"),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Save, Action::Play, Action::Select, Action::Undo, Action::Help, Action::Back]
    }

    fn request(&self, _: &Session) -> Option<Request> {
        self.verdict.as_ref()?.request()
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        self.verdict.iter_mut().for_each(|verdict| verdict.receive(&update));
        Vec::new()
    }
}

/// A number between the keys that turn it down and up.
fn add_stepper(row: &mut Buttons, name: &'static str, value: u8, [down, up]: [Action; 2], theme: Theme) {
    let key = |action| {
        let label = Keymap::Editor.binding(action).map_or("", |binding| binding.label);
        Span::styled(format!(" {label} "), theme.highlight())
    };
    row.text(name);
    row.button(key(down), down);
    row.text(Span::styled(format!("{value:>2}"), STRONG));
    row.button(key(up), up);
}
