//! Choosing a square: with the cursor, by typing it, or by a click.

use std::collections::HashMap;
use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::Rect;
use tui_input::InputRequest;

use super::Typing;
use crate::engine::{Board, Position, Square};
use crate::tui::cursor;
use crate::tui::input::Input;
use crate::tui::keys::Action;
use crate::tui::widgets::{BoardView, Field, Viewport};

/// Room for `32, 32`.
const LONGEST_TYPED: usize = 6;

#[derive(Default)]
pub struct Pointer {
    cursors: HashMap<Arc<Board>, Square>,
    /// The part of a `row,col` typed so far.
    typed: Field,
    viewport: Viewport,
    /// The last move that has been drawn, and how many there were.
    seen: Option<(Square, usize)>,
}

/// What an input came to.
pub enum Pointed {
    Square(Square),
    Unreadable(String),
    /// It moved the cursor or typed, or was a click on nothing.
    Nothing,
    /// It was not about squares.
    Other(Input),
}

impl Pointer {
    pub fn typing(&self) -> Typing {
        match self.typed.text() {
            "" => Typing::Only(|letter| letter.is_ascii_digit()),
            _ => Typing::Only(|letter| letter.is_ascii_digit() || matches!(letter, ',' | ';' | ' ')),
        }
    }

    /// The square that is being typed, if one is.
    pub fn prompt(&self) -> Option<String> {
        Some(self.typed.text())
            .filter(|typed| !typed.is_empty())
            .map(|typed| format!("Square (row,col): {typed}_"))
    }

    pub fn point_at(&mut self, board: &Arc<Board>, square: Square) {
        if board.shape().has(square) {
            self.cursors.insert(board.clone(), square);
        }
    }

    pub fn handle(&mut self, input: Input, board: &Arc<Board>) -> Pointed {
        // Any key but those of the square being typed drops it.
        let mut typed = std::mem::take(&mut self.typed);
        let chosen = match input {
            Input::Edit(InputRequest::InsertChar(digit)) if board.has_digits() => board
                .read_square(&digit.to_string())
                .map_err(|_| "the squares are numbered 1 to 9".to_owned()),
            Input::Edit(edit) => {
                if typed.text().len() < LONGEST_TYPED || !matches!(edit, InputRequest::InsertChar(_)) {
                    typed.handle(&input);
                }
                self.typed = typed;
                return Pointed::Nothing;
            }
            Input::Action(Action::Select) if typed.text().is_empty() => Ok(self.cursor(board)),
            Input::Action(Action::Select) => {
                board.read_square(typed.text()).map_err(|error| error.to_string())
            }
            Input::Action(Action::Back) if !typed.text().is_empty() => return Pointed::Nothing,
            Input::Action(Action::Move(direction)) => {
                self.point_at(board, cursor::step(board.shape(), self.cursor(board), direction));
                return Pointed::Nothing;
            }
            Input::Point(point) => match self.viewport.cell_at(point) {
                Some(square) => Ok(square),
                None => return Pointed::Nothing,
            },
            other => return Pointed::Other(other),
        };
        chosen
            .inspect(|&square| self.point_at(board, square))
            .map_or_else(Pointed::Unreadable, Pointed::Square)
    }

    /// Draws a view of a position, with the cursor on it if there is a square to choose.
    pub fn render(
        &mut self,
        frame: &mut Frame,
        room: Rect,
        position: &Position,
        view: BoardView,
        has_cursor: bool,
    ) {
        let board = position.board();
        // A new move is always brought into view. If the cursor cannot stay in view too, it comes along.
        if let Some(&last) = position.moves().last()
            && self.seen.replace((last, position.moves().len())) != self.seen
            && !self.viewport.next(board.shape(), room, &[last, self.cursor(board)]).shows(last)
        {
            self.point_at(board, last);
        }
        frame.render_stateful_widget(
            view.cursor(has_cursor.then(|| self.cursor(board))),
            room,
            &mut self.viewport,
        );
    }

    fn cursor(&self, board: &Arc<Board>) -> Square {
        self.cursors.get(board).copied().or_else(|| board.shape().centre()).unwrap_or_default()
    }
}
