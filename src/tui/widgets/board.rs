//! The board, at whatever size there is room for.

use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{self, Rect};
use ratatui::style::Style;
use ratatui::widgets::StatefulWidget;

use super::pen::Pen;
use super::{marks, walls};
use crate::engine::{Direction, Mark, Numbering, Position, Shape, Square};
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
        let focus = self.cursor.or(last_move).unwrap_or_default();
        let geometry = Geometry::new(
            self.shape,
            room,
            focus,
            viewport.geometry.as_ref().map(Geometry::scroll).unwrap_or_default(),
        );
        let winning = self.position.map(Position::winning_lines).unwrap_or_default().concat();

        if geometry.scale.walls {
            walls::draw(pen, self.shape, &geometry);
        }
        for cell in geometry.cells() {
            let inside = geometry.inside(cell);
            let emphasis = match cell {
                _ if winning.contains(&cell) => Emphasis::WinningLine,
                _ if Some(cell) == last_move => Emphasis::LastMove,
                _ => Emphasis::None,
            };
            match self.position.and_then(|position| position.mark_at(cell)) {
                Some(mark) => self.draw_mark(pen, inside, cell, mark, emphasis),
                None if self.shape.has(cell) => self.draw_free(pen, inside, cell, geometry.scale.walls),
                None if geometry.scale.walls => self.draw_hole(pen, inside, cell),
                None => {}
            }
            if Some(cell) == self.cursor && inside.height == 1 {
                self.draw_small_cursor(pen, inside, cell);
            }
        }
        if let Some(cursor) = self.cursor.filter(|_| geometry.scale.walls) {
            walls::outline(pen, geometry.inside(cursor));
        }
        if geometry.numbered {
            self.draw_numbers(pen, &geometry);
        }
        viewport.geometry = Some(geometry);
    }
}

impl BoardView<'_> {
    fn draw_mark(&self, pen: &mut Pen, inside: Rect, square: Square, mark: Mark, emphasis: Emphasis) {
        let style = pen.theme.mark(mark);
        if inside.height == 1 {
            // The cursor may cover the brackets of the last move, but not its underline.
            let (before, after, style) = match emphasis {
                Emphasis::None => (' ', ' ', style),
                Emphasis::LastMove => ('(', ')', style.underlined()),
                Emphasis::WinningLine => ('*', '*', style),
            };
            pen.write(inside.x, inside.y, &format!("{before}{mark}{after}"), style.patch(STRONG));
        } else {
            marks::draw(pen, inside, mark, style);
            let badge = match emphasis {
                Emphasis::None => ' ',
                Emphasis::LastMove => pen.theme.glyph('•', '+'),
                Emphasis::WinningLine => '*',
            };
            pen.put(inside.right() - 1, inside.y, badge, style.patch(STRONG));
            if let Some(number) = self.digit(square).filter(|_| self.is_magic()) {
                pen.write(inside.x, inside.y, &number, Style::new());
            }
        }
        if emphasis == Emphasis::WinningLine {
            pen.restyle(inside, style.patch(SELECTED));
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
            pen.put(inside.x + 1, inside.y, pen.theme.glyph('·', '.'), Style::new());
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

    fn draw_small_cursor(&self, pen: &mut Pen, inside: Rect, cell: Square) {
        let mark = self.position.and_then(|position| position.mark_at(cell));
        // A score fills the square.
        if mark.is_some() || self.overlay.is_none_or(|overlay| !overlay.contains_key(&cell)) {
            pen.put(inside.x, inside.y, '[', STRONG);
            pen.put(inside.right() - 1, inside.y, ']', STRONG);
        }
        let colour = mark.map_or(pen.theme.accent(), |mark| pen.theme.mark(mark));
        pen.restyle(inside, colour.patch(SELECTED).remove_modifier(FAINT.add_modifier));
    }

    fn draw_numbers(&self, pen: &mut Pen, geometry: &Geometry) {
        let Geometry { rows, cols, area, .. } = geometry;
        let style = |is_current: bool| if is_current { STRONG } else { FAINT };
        let [up, down, left, right] = pen.theme.glyph(['↑', '↓', '←', '→'], ['^', 'v', '<', '>']);
        for row in rows.clone() {
            let inside = geometry.inside(Square::new(row, cols.start));
            let y = inside.y + (inside.height - 1) / 2;
            pen.write(
                area.x,
                y,
                &format!("{:>2}", row + 1),
                style(self.cursor.is_some_and(|at| at.row == row)),
            );
            if row == rows.start && row > 0 || row + 1 == rows.end && rows.end < self.shape.rows() {
                pen.put(area.x + 2, y, if row == rows.start { up } else { down }, STRONG);
            }
        }
        for col in cols.clone() {
            let (inside, number) = (geometry.inside(Square::new(rows.start, col)), (col + 1).to_string());
            let x = inside.x + (inside.width - number.len() as u16) / 2;
            pen.write(x, area.y, &number, style(self.cursor.is_some_and(|at| at.col == col)));
        }
        if cols.start > 0 {
            pen.put(area.x + 1, area.y, left, STRONG);
        }
        if cols.end < self.shape.cols() {
            pen.put(area.right() - 1, area.y, right, STRONG);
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
        _ => short,
    }
}
