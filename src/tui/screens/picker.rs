//! Choosing a board, with a preview and the solver's verdict on it.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use tui_input::InputRequest;

use super::editor::BoardEditor;
use super::prompt::Prompt;
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, BoardError, Position, Square, ascii_text, builtin, clean};
use crate::play::Command;
use crate::solver::Verdict;
use crate::store::{ListedBoard, RecentBoard, Session, board_of_size};
use crate::tui::geometry::{Geometry, centred};
use crate::tui::input::Input;
use crate::tui::jobs::{Query, Request, Update};
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::FAINT;
use crate::tui::widgets::{BoardView, Field, Notice, Selection, wrapped};
use crate::wording::{self, sentence, tables};

/// How many of the boards opened last are looked at.
const RECENT: u32 = 24;
const SIZE_HELP: &str = "type rows x columns, then k: 6x7 4";

pub struct BoardPicker {
    boards: Vec<ListedBoard>,
    recent: Vec<RecentBoard>,
    /// The row after the boards takes a size.
    selected: usize,
    size: Field,
    /// The selected board, or why there is none.
    preview: Result<Query<Verdict>, String>,
}

fn recent_boards(session: &Session) -> Vec<RecentBoard> {
    session.read(|database| database.recent_boards(RECENT)).unwrap_or_default()
}

/// The boards that have names, then any others that are open.
pub fn choices(session: &Session) -> Vec<ListedBoard> {
    let (mut boards, recent) = (session.store().boards(), recent_boards(session));
    for board in session.view().variants.iter().chain(recent.iter().map(|recent| &recent.board)) {
        // A board that has been saved over lives on in its games, but not in this list.
        let replaces_it = |listed: &ListedBoard| {
            let is_namesake = listed.file.is_some() && board.name().resembles(&listed.name);
            is_namesake && listed.board().is_some_and(|saved| saved.shape() != board.shape())
        };
        if !boards.iter().any(|listed| listed.is(board) || replaces_it(listed)) {
            boards.push(ListedBoard {
                name: tables::board_name(board),
                about: "Opened lately".to_owned(),
                start: Ok(Position::new(board.clone())),
                file: None,
            });
        }
    }
    boards
}

impl BoardPicker {
    pub fn new(session: &Session) -> BoardPicker {
        let (boards, board) = (choices(session), session.view().board());
        let namesake = || boards.iter().position(|listed| board.name().resembles(&listed.name));
        let selected = boards.iter().position(|listed| listed.is(board)).or_else(namesake).unwrap_or(0);
        let (recent, preview) = (recent_boards(session), Err(String::new()));
        let mut picker = BoardPicker { boards, recent, selected, size: Field::default(), preview };
        picker.preview_selected();
        picker
    }

    fn is_on_size(&self) -> bool {
        self.selected == self.boards.len()
    }

    fn preview_selected(&mut self) {
        let start = match self.boards.get(self.selected) {
            Some(listed) => listed.start.as_ref().cloned().map_err(|error| format!("{error:#}")),
            None => read_size(self.size.text()).map(Arc::new).map(Position::new),
        };
        self.preview = start.map(Query::verdict);
    }

    /// The name and the file of the selected board, if it is a saved one.
    fn saved(&self) -> Option<(&str, PathBuf)> {
        let listed = self.boards.get(self.selected)?;
        Some((&listed.name, listed.file.clone()?))
    }

    /// Whether the selected board is a saved one or one that was opened lately, and not a built-in one.
    fn is_removable(&self) -> bool {
        (builtin::ALL.len()..self.boards.len()).contains(&self.selected)
    }

    /// Deletes the selected board's file, if it has one, and takes the board off the list in all its versions.
    fn remove(&self, session: &Session) -> Effect {
        let Some(listed) = self.boards.get(self.selected).filter(|_| self.is_removable()) else {
            return Effect::refuse("only your own boards can be deleted");
        };
        let is_meant =
            |board: &Board| listed.is(board) || listed.file.is_some() && board.name().resembles(&listed.name);
        let boards =
            self.recent.iter().map(|recent| recent.board.clone()).filter(|board| is_meant(board)).collect();
        let view = session.view();
        let leave = is_meant(view.board()).then(|| Effect::Do(Command::Open(view.variants[0].clone())));
        let delete = listed.file.clone().map(Effect::DeleteBoard);
        let effects = delete.into_iter().chain(leave).chain([Effect::Do(Command::ForgetBoards(boards))]);
        Effect::ask(format!("Delete {}? Its games are kept.", listed.name), Vec::from_iter(effects))
    }

    fn with_start(&self, effects: impl FnOnce(&Position) -> Vec<Effect>) -> Vec<Effect> {
        match &self.preview {
            Ok(verdict) => effects(verdict.position()),
            Err(reason) => vec![Effect::refuse(reason)],
        }
    }
}

/// Reads `6x7`, `6x7 4`, `6x7 k=4` and the like.
fn read_size(text: &str) -> Result<Board, String> {
    let text = ascii_text(text);
    let numbers: Vec<_> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let (rows, cols, k) = match numbers[..] {
        [rows, cols] => (rows, cols, None),
        [rows, cols, k] => (rows, cols, Some(k.parse().map_err(|_| BoardError::BadK.to_string())?)),
        _ => return Err(SIZE_HELP.to_owned()),
    };
    board_of_size(&format!("{rows}x{cols}"), k).ok_or(SIZE_HELP)?.map_err(|error| error.to_string())
}

impl Screen for BoardPicker {
    fn keymap(&self) -> Keymap {
        Keymap::Picker
    }

    fn typing(&self) -> Typing {
        if self.is_on_size() { Typing::Everything } else { Typing::Only(|letter| letter.is_ascii_digit()) }
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let play = |start: &Position| match start.moves() {
            [] => vec![Effect::Do(Command::Open(start.board().clone())), Effect::CloseAll],
            _ => Effect::practise_position(start.clone()),
        };
        let before = (self.selected, self.size.text().to_owned());
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) | Input::Click(Some(_)) => return self.with_start(play),
            Input::Row(row) if row == self.selected => return self.with_start(play),
            Input::Action(Action::Edit) => {
                return self.with_start(|start| {
                    vec![Effect::Close, Effect::open(BoardEditor::new(start.board().clone(), session))]
                });
            }
            Input::Action(Action::Rename) => {
                return vec![match self.saved() {
                    Some((name, file)) => Effect::open(Prompt::rename_board(file, name)),
                    None => Effect::refuse("only your own saved boards can be renamed"),
                }];
            }
            Input::Action(Action::Remove) => return vec![self.remove(session)],
            Input::Edit(InputRequest::InsertChar(_)) if !self.is_on_size() => {
                (self.selected, self.size) = (self.boards.len(), Field::default());
                self.size.handle(&input);
            }
            _ => match Selection::new(self.selected, self.boards.len() + 1).after(&input) {
                Some(row) => self.selected = row,
                None => _ = self.is_on_size() && self.size.handle(&input),
            },
        }
        if before != (self.selected, self.size.text().to_owned()) {
            self.preview_selected();
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.title("Boards");
        let both = page.content(page.body.height);
        let [names, preview] =
            Layout::horizontal([Constraint::Length((both.width / 3).clamp(17, 26)), Constraint::Fill(1)])
                .areas(both);
        let selection = Selection::new(self.selected, self.boards.len() + 1);
        let inside = page.pane(centred(names, names.width, selection.length as u16 + 2), "Choose");
        page.rows(inside, selection, |row| {
            let Some(listed) = self.boards.get(row) else { return Line::default() };
            let is_in_use = self.recent.iter().any(|recent| recent.is_in_use && listed.is(&recent.board));
            Line::from(format!("{}{}", listed.name, if is_in_use { " (playing)" } else { "" }))
        });
        if let Some((_, row)) = selection.areas(inside).find(|&(row, _)| row == self.boards.len()) {
            let [label, field] = Layout::horizontal([Constraint::Length(5), Constraint::Fill(1)]).areas(row);
            page.draw("Size", label);
            page.field(field, &self.size, self.is_on_size());
        }

        match &self.preview {
            Ok(verdict) => {
                let board = verdict.position().board();
                let mut lines =
                    vec![Line::from(format!("{}, {}", board.shape().size(), wording::aim(board)))];
                let listed = self.boards.get(self.selected).filter(|_| preview.height > 13);
                let about = listed.map(|listed| listed.about.clone());
                let file = self.saved().map(|(_, file)| clean(&file.to_string_lossy()));
                lines.extend(file.or(about).map(|text| Line::styled(text, FAINT)));
                let (text, rows) = wrapped(lines, preview.width);
                // The words sit just above the board, however much of the room that takes.
                let room = Rect { height: preview.height.saturating_sub(rows), ..preview };
                let height = Geometry::new(board.shape(), room, &[], Square::default()).area.height;
                let [top, picture] = Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)])
                    .areas(centred(preview, preview.width, rows + height));
                page.draw(text.centered(), top);
                page.board(picture, BoardView::of(verdict.position(), page.theme));
            }
            Err(reason) => {
                let width = preview.width.saturating_sub(2);
                let (text, rows) = wrapped(Span::styled(sentence(reason), FAINT), width);
                page.draw(text.centered(), centred(preview, width, rows));
            }
        }
    }

    fn status(&self, _: &Session) -> Notice {
        let Ok(query) = &self.preview else { return Notice::plain("") };
        Notice::result(wording::fairness(query.position().to_move(), &query.report, query.is_done))
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        if self.is_on_size() {
            return vec![Action::Select, Action::Back];
        }
        let own = [self.saved().map(|_| Action::Rename), self.is_removable().then_some(Action::Remove)];
        [Action::Select, Action::Edit]
            .into_iter()
            .chain(own.into_iter().flatten())
            .chain([Action::Help, Action::Back])
            .collect()
    }

    fn aim(&self, session: &Session) -> String {
        wording::aim(
            self.preview.as_ref().map_or(session.view().board(), |verdict| verdict.position().board()),
        )
    }

    fn refresh(&mut self, session: &Session) -> bool {
        let key = |listed: &ListedBoard| (listed.name.clone(), listed.file.clone());
        let before: Vec<_> = self.boards.iter().map(key).collect();
        let boards = choices(session);
        self.recent = recent_boards(session);
        if boards.iter().map(key).eq(before.iter().cloned()) {
            return false;
        }
        // A board that has just been renamed is selected under its new name.
        let is_selected = |key| Some(&key) == before.get(self.selected) || !before.contains(&key);
        self.selected = boards.iter().map(key).position(is_selected).unwrap_or(0);
        self.boards = boards;
        self.preview_selected();
        true
    }

    fn request(&self, _: &Session) -> Option<Request> {
        self.preview.as_ref().ok()?.request()
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        self.preview.iter_mut().for_each(|verdict| verdict.receive(&update));
        Vec::new()
    }
}
