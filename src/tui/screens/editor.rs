//! Designing a board, with the solver's verdict following each change.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::Span;

use super::verdict::Verdict;
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, BoardError, K_RANGE, Name, Shape, Square};
use crate::play::Command;
use crate::store::Ledger;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{BoardView, Field, Viewport, beside_pane, wrapped};
use crate::wording::count;

const UNNAMED: &str = "my board";

#[derive(Clone, PartialEq, Eq)]
struct Draft {
    shape: Shape,
    k: u8,
}

pub struct Editor {
    draft: Draft,
    /// The drafts before each change, for undo.
    earlier: Vec<Draft>,
    /// The board as it was opened or last saved.
    kept: Arc<Board>,
    /// What the board is called, once it has a file.
    name: Option<Name>,
    cursor: Square,
    viewport: Viewport,
    /// `None` if no line fits.
    verdict: Option<Verdict>,
    /// The name being typed, while saving.
    naming: Option<Field>,
}

impl Editor {
    pub fn new(board: Arc<Board>, ledger: &Ledger) -> Editor {
        Editor {
            draft: Draft { shape: board.shape().clone(), k: board.k() },
            earlier: Vec::new(),
            name: ledger.store().has_saved_board(board.name()).then(|| board.name().clone()),
            cursor: board.shape().centre().unwrap_or_default(),
            verdict: Some(Verdict::new(board.clone())),
            naming: None,
            viewport: Viewport::default(),
            kept: board,
        }
    }

    fn build(&self, name: Name) -> Result<Arc<Board>, BoardError> {
        Board::new(name, self.draft.shape.clone(), self.draft.k).map(Arc::new)
    }

    /// The draft as a board. Unchanged, it is the very board that was opened, with its games and score.
    fn board(&self) -> Result<Arc<Board>, BoardError> {
        match self.has_unsaved_work() {
            true => self.build(self.name.clone().unwrap_or_else(|| Name::shortened(UNNAMED))),
            false => Ok(self.kept.clone()),
        }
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
        self.verdict = self.board().ok().map(Verdict::new);
    }

    fn toggle(&mut self, place: Square) -> Vec<Effect> {
        let mut draft = self.draft.clone();
        draft.shape.toggle(place);
        self.cursor = place;
        self.change(draft)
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
            Action::Save => match self.board() {
                Ok(_) => {
                    self.naming = Some(Field::suggesting(self.name.as_ref().map_or(UNNAMED, Name::as_str)))
                }
                Err(error) => return refuse(&error),
            },
            Action::Play => {
                return self.board().map_or_else(|error| refuse(&error), |board| self.play(board));
            }
            Action::Back if self.has_unsaved_work() => {
                return vec![Effect::ask("Discard your edits? (y/n)", [Effect::Close])];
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

    fn save(&mut self, name: &str, may_overwrite: bool, ledger: &Ledger) -> anyhow::Result<Effect> {
        let board = self.build(name.parse()?)?;
        if !may_overwrite && ledger.store().has_saved_board(board.name()) {
            return Ok(Effect::ask(
                format!("Overwrite {}? (y/n)", board.name()),
                [Effect::Forward(Action::Save.into())],
            ));
        }
        ledger.store().save_board(&board)?;
        (self.name, self.naming, self.kept) = (Some(board.name().clone()), None, board);
        self.show(self.draft.clone());
        Ok(Effect::Say(Notice::result(format!("Saved as {}. p plays it.", self.kept.name()))))
    }
}

impl Screen for Editor {
    fn context(&self) -> Context {
        if self.naming.is_some() { Context::Prompt } else { Context::Editor }
    }

    fn typing(&self) -> Typing {
        if self.naming.is_some() { Typing::Everything } else { Typing::Nothing }
    }

    fn has_unsaved_work(&self) -> bool {
        (&self.draft.shape, self.draft.k) != (self.kept.shape(), self.kept.k())
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        match (&mut self.naming, input) {
            // No key gives `Save` while a name is being typed: it is the yes to overwriting.
            (Some(field), Input::Action(action @ (Action::Select | Action::Save))) => {
                let name = field.text().to_owned();
                return vec![
                    self.save(&name, action == Action::Save, ledger)
                        .unwrap_or_else(|error| Effect::refuse(format!("{error:#}"))),
                ];
            }
            (Some(_), Input::Action(Action::Back)) => self.naming = None,
            (Some(field), input) => _ = field.handle(&input),
            (None, Input::Action(action)) => return self.act(action),
            (None, Input::Point(point)) => {
                return self.viewport.cell_at(point).map(|cell| self.toggle(cell)).unwrap_or_default();
            }
            (None, _) => {}
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Ledger) {
        let Draft { shape, k } = &self.draft;
        let state = if self.has_unsaved_work() { " (edited)" } else { "" };
        page.title(frame, &format!("Board editor: {}{state}", self.kept.name()));
        let [board, pane] = beside_pane(shape, page.body);
        frame.render_stateful_widget(
            BoardView::of_shape(shape, page.theme).cursor(Some(self.cursor)),
            board,
            &mut self.viewport,
        );

        let inside = page.pane(frame, pane, "Design");
        let lines = self.verdict.as_ref().map_or(0, |verdict| verdict.position().board().lines().len());
        let summary =
            format!("{}, {}", count(shape.square_count() as u64, "square"), count(lines as u64, "line"));
        let (summary, rows) = wrapped(Span::styled(summary, FAINT), inside.width);
        let [dials_area, summary_area, label, field] =
            Layout::vertical([3, rows + 1, 1, 1].map(Constraint::Length)).areas(inside);
        let dials = [
            ("Rows", shape.rows(), [-1, 1].map(|step| Action::Resize(step, 0))),
            ("Columns", shape.cols(), [-1, 1].map(|step| Action::Resize(0, step))),
            ("In a row", *k, [-1, 1].map(Action::LineLength)),
        ];
        for ((name, value, actions), row) in dials.into_iter().zip(dials_area.rows()) {
            let [label, less, number, more] =
                Layout::horizontal([9, 3, 2, 3].map(Constraint::Length)).areas(row);
            frame.render_widget(name, label);
            frame.render_widget(Span::styled(format!("{value:>2}"), STRONG), number);
            for (action, button) in actions.into_iter().zip([less, more]) {
                let key = Context::Editor.binding(action).map_or("", |binding| binding.label);
                frame.render_widget(Span::styled(format!(" {key} "), page.theme.highlight()), button);
                page.clicks.add(button, action);
            }
        }
        frame.render_widget(summary, summary_area);
        if let Some(naming) = &self.naming {
            frame.render_widget(Span::styled("Save as", STRONG), label);
            page.field(frame, field, naming, true);
        }
    }

    fn status(&self, _: &Ledger) -> Notice {
        match &self.verdict {
            _ if self.naming.is_some() => Notice::plain("Type a name for the board."),
            Some(verdict) => Notice::result(verdict.text()),
            None => Notice::warning("No line fits"),
        }
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        match self.naming {
            Some(_) => vec![Action::Select, Action::Back],
            None => {
                vec![Action::Save, Action::Play, Action::Select, Action::Undo, Action::Help, Action::Back]
            }
        }
    }

    fn request(&self, _: &Ledger) -> Option<Request> {
        self.verdict.as_ref()?.request()
    }

    fn receive(&mut self, update: Update, _: &Ledger) -> Vec<Effect> {
        self.verdict.iter_mut().for_each(|verdict| verdict.receive(&update));
        Vec::new()
    }
}
