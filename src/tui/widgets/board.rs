//! The board, at whatever size there is room for.

use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{self, Rect};
use ratatui::style::Style;
use ratatui::widgets::StatefulWidget;

use super::pen::Pen;
use super::{marks, numbers, walls};
use crate::engine::{Direction, Mark, Numbering, Outcome, Position, Shape, Square};
use crate::solver::{Score, Value};
use crate::tui::geometry::Geometry;
use crate::tui::theme::{FAINT, SELECTED, STRONG, Theme};

pub struct BoardView<'a> {
    shape: &'a Shape,
    position: Option<&'a Position>,
    cursor: Option<Square>,
    /// The scores that are known, while the analysis is on.
    overlay: Option<&'a HashMap<Square, Score>>,
    theme: Theme,
}

/// Why a mark stands out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Emphasis {
    None,
    LastMove,
    WinningLine,
    /// It is not bold, so that the winning line stands out.
    Bystander,
}

/// Where the board was last drawn. It keeps the view still, and says which square a click is on.
#[derive(Default)]
pub struct Viewport {
    geometry: Option<Geometry>,
}

impl Viewport {
    pub fn cell_at(&self, point: layout::Position) -> Option<Square> {
        self.geometry.as_ref()?.cell_at(point)
    }

    /// Where a board would be drawn next. The later squares of `focus` are the surer to be in view.
    pub fn next(&self, shape: &Shape, room: Rect, focus: &[Square]) -> Geometry {
        Geometry::new(shape, room, focus, self.geometry.as_ref().map(Geometry::scroll).unwrap_or_default())
    }
}

impl<'a> BoardView<'a> {
    pub fn of_shape(shape: &'a Shape, theme: Theme) -> BoardView<'a> {
        BoardView { shape, position: None, cursor: None, overlay: None, theme }
    }

    pub fn of(position: &'a Position, theme: Theme) -> BoardView<'a> {
        BoardView { position: Some(position), ..BoardView::of_shape(position.board().shape(), theme) }
    }

    pub fn cursor(self, cursor: Option<Square>) -> BoardView<'a> {
        BoardView { cursor, ..self }
    }

    pub fn overlay(self, overlay: Option<&'a HashMap<Square, Score>>) -> BoardView<'a> {
        BoardView { overlay, ..self }
    }
}

impl StatefulWidget for BoardView<'_> {
    type State = Viewport;

    fn render(self, room: Rect, buffer: &mut Buffer, viewport: &mut Viewport) {
        let pen = &mut Pen { buffer, area: room, theme: self.theme };
        let last_move = self.position.and_then(|position| position.moves().last().copied());
        let geometry =
            viewport.next(self.shape, room, &Vec::from_iter(last_move.into_iter().chain(self.cursor)));
        let winning = self.position.map(Position::winning_lines).unwrap_or_default().concat();
        let has_walls = geometry.scale.walls;

        if has_walls {
            walls::draw(pen, self.shape, &geometry);
        }
        for cell in geometry.cells() {
            let inside = geometry.inside(cell);
            let emphasis = match cell {
                _ if winning.contains(&cell) => Emphasis::WinningLine,
                _ if !winning.is_empty() => Emphasis::Bystander,
                _ if Some(cell) == last_move => Emphasis::LastMove,
                _ => Emphasis::None,
            };
            match self.position.and_then(|position| position.mark_at(cell)) {
                Some(mark) => self.draw_mark(pen, &geometry, cell, mark, emphasis),
                None if self.shape.has(cell) => self.draw_free(pen, inside, cell, has_walls),
                None if has_walls => self.draw_hole(pen, inside, cell),
                None => {}
            }
        }
        if let Some(Outcome::Won(mark)) = self.position.and_then(Position::outcome).filter(|_| has_walls) {
            walls::frame(pen, &winning, &geometry, self.theme.mark(mark));
        }
        match self.cursor.filter(|&cursor| geometry.shows(cursor)) {
            Some(cursor) if has_walls => walls::frame(pen, &[cursor], &geometry, self.theme.highlight()),
            Some(cursor) => pen.restyle(geometry.inside(cursor), SELECTED.not_dim()),
            None => {}
        }
        if geometry.numbered {
            numbers::draw(pen, self.shape, &geometry, self.cursor);
        }
        viewport.geometry = Some(geometry);
    }
}

impl BoardView<'_> {
    fn draw_mark(&self, pen: &mut Pen, geometry: &Geometry, square: Square, mark: Mark, emphasis: Emphasis) {
        let (inside, has_walls) = (geometry.inside(square), geometry.scale.walls);
        let colour = self.theme.mark(mark);
        let style = if emphasis == Emphasis::Bystander { colour } else { colour.patch(STRONG) };
        let dot = self.theme.glyph('•', '+');
        if inside.height == 1 {
            let text = match (emphasis, inside.width) {
                (Emphasis::LastMove, 2) => format!("{dot}{mark}"),
                (Emphasis::LastMove, _) => format!("({mark})"),
                (Emphasis::WinningLine, 2) => format!("*{mark}"),
                (Emphasis::WinningLine, _) if !has_walls => format!("[{mark}]"),
                _ => format!(" {mark}"),
            };
            // The whole square is coloured, so that the cursor is all one colour on it.
            pen.restyle(inside, style);
            return pen.write(inside.x, inside.y, &text, style);
        }
        marks::draw(pen, inside, mark, style.not_bold());
        if emphasis == Emphasis::LastMove {
            pen.put(inside.right() - 1, inside.y, dot, style);
        }
        if let Some(number) = self.digit(square).filter(|_| self.is_magic()) {
            pen.write(inside.x, inside.y, &number, Style::new());
        }
    }

    fn draw_free(&self, pen: &mut Pen, inside: Rect, square: Square, has_walls: bool) {
        let digit_style = if self.is_magic() { STRONG } else { FAINT };
        // Without walls, a field of question marks would drown the marks.
        if let Some(score) = self
            .overlay
            .map(|overlay| overlay.get(&square).copied())
            .filter(|score| has_walls || score.is_some())
        {
            let style = match score.map(|score| score.value) {
                Some(Value::Win) => pen.theme.highlight(),
                Some(Value::Loss) => pen.theme.warning(),
                Some(Value::Draw) => Style::new(),
                None => FAINT,
            };
            pen.write_centred(inside, &score_label(score, inside.width), style);
            if let Some(digit) = self.digit(square).filter(|_| inside.height > 2) {
                pen.write(inside.x, inside.y, &digit, digit_style);
            }
        } else if let Some(digit) = self.digit(square) {
            pen.write_centred(inside, &digit, digit_style);
        } else if !has_walls {
            pen.put(inside.x + 1, inside.y, pen.theme.glyph('·', '.'), FAINT);
        }
    }

    /// Shades a hole that has squares all round it, whose walls could make it look like one of them.
    fn draw_hole(&self, pen: &mut Pen, inside: Rect, cell: Square) {
        let meets_square =
            |way| cell.ray(way).take_while(|&at| self.shape.spans(at)).any(|at| self.shape.has(at));
        if Direction::ARROWS.into_iter().all(meets_square) {
            inside.positions().for_each(|at| pen.put(at.x, at.y, pen.theme.glyph('░', ':'), FAINT));
        }
    }

    fn digit(&self, square: Square) -> Option<String> {
        self.position?.board().digit(square).map(|digit| digit.to_string())
    }

    fn is_magic(&self) -> bool {
        self.position.is_some_and(|position| position.board().numbering() == Numbering::Magic)
    }
}

/// A move's score in the player's own moves, as long as the square allows.
fn score_label(score: Option<Score>, width: u16) -> String {
    let Some(score) = score else { return "?".to_owned() };
    let (letter, word) = match score.value {
        Value::Win => ("W", "win"),
        Value::Draw => ("=", "draw"),
        Value::Loss => ("L", "loss"),
    };
    let labels = match score.own_moves() {
        Some(moves) => [format!("{word} in {moves}"), format!("{word} {moves}"), format!("{letter}{moves}")],
        None => [word, word, letter].map(String::from),
    };
    // Every square of one size uses the same form.
    let [long, medium, short] = labels;
    match width {
        10.. => long,
        8.. => medium,
        _ if short.len() <= width.into() => short,
        _ => letter.to_owned(),
    }
}
