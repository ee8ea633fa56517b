//! Designing a board, with the solver's verdict following each change.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::verdict::Verdict;
use super::{Effect, Input, Notice, Screen};
use crate::engine::{Board, BoardError, K_RANGE, Name, Shape, Square};
use crate::play::Command;
use crate::store::Ledger;
use crate::tui::canvas::{Canvas, take_top};
use crate::tui::jobs::{Answer, Request};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::board::{BoardView, beside_pane};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::tabs;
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

    fn takes_text(&self, _: char) -> bool {
        self.naming.is_some()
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
            (Some(field), input) => _ = field.handle(input),
            (None, Input::Action(action)) => return self.act(action),
            (None, Input::Square(place)) => return self.toggle(place),
            (None, _) => {}
        }
        Vec::new()
    }

    fn draw(&mut self, canvas: &mut Canvas, header: Rect, body: Rect, _: &Ledger) {
        let Draft { shape, k } = &self.draft;
        let state = if self.has_unsaved_work() { " (edited)" } else { "" };
        tabs::title(canvas, header, &format!("Board editor: {}{state}", self.kept.name()));
        let (board, pane) = beside_pane(shape, body);
        BoardView::of_shape(shape).cursor(Some(self.cursor)).draw(canvas, board);

        let mut inside = canvas.pane(pane, "Design");
        let dials = [
            ("Rows", shape.rows(), [-1, 1].map(|step| Action::Resize(step, 0))),
            ("Columns", shape.cols(), [-1, 1].map(|step| Action::Resize(0, step))),
            ("In a row", *k, [-1, 1].map(Action::LineLength)),
        ];
        for (label, value, [less, more]) in dials {
            let mut row = take_top(&mut inside, 1);
            canvas.next_span(&mut row, Span::raw(format!("{label:9}")));
            dial_button(canvas, &mut row, less);
            canvas.next_span(&mut row, Span::styled(format!("{value:>2}"), STRONG));
            dial_button(canvas, &mut row, more);
        }
        let lines = self.verdict.as_ref().map_or(0, |verdict| verdict.position().board().lines().len());
        let summary =
            format!("{}, {}", count(shape.square_count() as u64, "square"), count(lines as u64, "line"));
        canvas.paragraph(&mut inside, &summary, FAINT);
        take_top(&mut inside, 1);
        if let Some(field) = &self.naming {
            canvas.next_line(&mut inside, Span::styled("Save as", STRONG));
            field.draw(canvas, take_top(&mut inside, 1), true);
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

    fn receive(&mut self, answer: Answer, _: &Ledger) -> Vec<Effect> {
        self.verdict.iter_mut().for_each(|verdict| verdict.receive(&answer));
        Vec::new()
    }
}

/// A button that shows its own key.
fn dial_button(canvas: &mut Canvas, row: &mut Rect, action: Action) {
    let key = Context::Editor.binding(action).map_or("", |binding| binding.label);
    let area = canvas.next_span(row, Span::styled(format!(" {key} "), canvas.theme.highlight()));
    canvas.button(area, action);
}
