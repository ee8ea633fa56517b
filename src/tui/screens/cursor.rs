//! The cursor: choosing a square with the arrow keys, by typing it, or by a click.

use std::collections::HashMap;
use std::sync::Arc;

use ratatui::layout::Rect;
use tui_input::InputRequest;

use super::{Page, Typing};
use crate::engine::{Board, Direction, Position, Shape, Square};
use crate::tui::geometry::Geometry;
use crate::tui::input::Input;
use crate::tui::keys::Action;
use crate::tui::widgets::{BoardView, Field};

/// Room for `32, 32`.
const LONGEST_TYPED: usize = 6;

#[derive(Default)]
pub struct Cursor {
    /// Each board keeps its own place.
    squares: HashMap<Arc<Board>, Square>,
    /// The part of a `row,col` typed so far.
    typed: Field,
    /// The last move that has been drawn, and how many there were.
    seen: Option<(Square, usize)>,
}

/// What an input came to.
pub enum SquareInput {
    Square(Square),
    Unreadable(String),
    /// It moved the cursor, or typed.
    Nothing,
    /// It was not about squares.
    Other(Input),
}

impl Cursor {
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
            self.squares.insert(board.clone(), square);
        }
    }

    pub fn handle(&mut self, input: Input, board: &Arc<Board>) -> SquareInput {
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
                return SquareInput::Nothing;
            }
            Input::Action(Action::Select) if typed.text().is_empty() => Ok(self.square(board)),
            Input::Action(Action::Select) => {
                board.read_square(typed.text()).map_err(|error| error.to_string())
            }
            Input::Action(Action::Back) if !typed.text().is_empty() => return SquareInput::Nothing,
            Input::Action(Action::Move(direction)) => {
                self.point_at(board, step(board.shape(), self.square(board), direction));
                return SquareInput::Nothing;
            }
            Input::Click(Some(square)) => Ok(square),
            other => return SquareInput::Other(other),
        };
        chosen
            .inspect(|&square| self.point_at(board, square))
            .map_or_else(SquareInput::Unreadable, SquareInput::Square)
    }

    /// Draws a view of a position, with the cursor on it if there is a square to choose.
    pub fn render(
        &mut self,
        page: &mut Page,
        room: Rect,
        position: &Position,
        view: BoardView,
        has_cursor: bool,
    ) {
        let board = position.board();
        // A new move is always brought into view. If the cursor cannot stay in view too, it comes along.
        if let Some(&last) = position.moves().last()
            && self.seen.replace((last, position.moves().len())) != self.seen
            && !Geometry::new(board.shape(), room, &[last, self.square(board)], page.scroll).shows(last)
        {
            self.point_at(board, last);
        }
        page.board(room, BoardView { cursor: has_cursor.then(|| self.square(board)), ..view });
    }

    fn square(&self, board: &Arc<Board>) -> Square {
        self.squares.get(board).copied().or_else(|| board.shape().centre()).unwrap_or_default()
    }
}

/// The next square in a direction, over any holes, or `from` at the edge.
///
/// Some shapes have islands that share no row or column with the rest. On those, a vertical step lands on
/// the nearest square of the next row that has any, so that every square can still be reached.
pub fn step(shape: &Shape, from: Square, direction: Direction) -> Square {
    let may_veer = direction.down != 0 && has_islands(shape, from);
    let nearest_in_row = |place: Square| {
        shape
            .squares()
            .filter(|square| square.row == place.row)
            .min_by_key(|square| square.col.abs_diff(place.col))
    };
    let landing =
        |place: Square| if may_veer { nearest_in_row(place) } else { shape.has(place).then_some(place) };
    from.ray(direction).skip(1).take_while(|&place| shape.spans(place)).find_map(landing).unwrap_or(from)
}

/// Whether there is a square that straight steps from `start` never reach.
fn has_islands(shape: &Shape, start: Square) -> bool {
    let (mut rows, mut cols) = (1u32 << start.row, 0u32);
    loop {
        let before = (rows, cols);
        for square in shape.squares() {
            if rows >> square.row & 1 == 1 || cols >> square.col & 1 == 1 {
                (rows, cols) = (rows | 1 << square.row, cols | 1 << square.col);
            }
        }
        if (rows, cols) == before {
            return shape.squares().any(|square| rows >> square.row & 1 == 0);
        }
    }
}
