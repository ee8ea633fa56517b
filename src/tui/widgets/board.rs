//! The board, at whatever size there is room for.

use ratatui::buffer::Buffer;
use ratatui::layout::{self, Rect};
use ratatui::style::Style;
use ratatui::widgets::StatefulWidget;

use super::pen::Pen;
use super::walls::{self, Weight};
use super::{labels, marks, numbers};
use crate::engine::{Direction, Mark, Numbering, Outcome, Position, Shape, Square};
use crate::solver::{Lines, Survey};
use crate::tui::geometry::Geometry;
use crate::tui::theme::{FAINT, SELECTED, STRONG, Theme};

pub struct BoardView<'a> {
    shape: &'a Shape,
    position: Option<&'a Position>,
    cursor: Option<Square>,
    survey: Option<&'a Survey>,
    notes: Option<&'a Notes>,
    theme: Theme,
}

/// What the coach points out.
#[derive(Default)]
pub struct Notes {
    pub better: Vec<Square>,
    pub lines: Lines,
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
        BoardView { shape, position: None, cursor: None, survey: None, notes: None, theme }
    }

    pub fn of(position: &'a Position, theme: Theme) -> BoardView<'a> {
        BoardView { position: Some(position), ..BoardView::of_shape(position.board().shape(), theme) }
    }

    pub fn cursor(self, cursor: Option<Square>) -> BoardView<'a> {
        BoardView { cursor, ..self }
    }

    pub fn survey(self, survey: Option<&'a Survey>) -> BoardView<'a> {
        BoardView { survey, ..self }
    }

    pub fn notes(self, notes: Option<&'a Notes>) -> BoardView<'a> {
        BoardView { notes, ..self }
    }
}

impl StatefulWidget for BoardView<'_> {
    type State = Viewport;

    fn render(self, room: Rect, buffer: &mut Buffer, viewport: &mut Viewport) {
        let pen = &mut Pen { buffer, area: room, theme: self.theme };
        let last_move = self.position.and_then(|position| position.moves().last().copied());
        let better = self.notes.and_then(|notes| notes.better.first().copied());
        let geometry = viewport.next(
            self.shape,
            room,
            &Vec::from_iter([better, last_move, self.cursor].into_iter().flatten()),
        );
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
        self.notes.into_iter().for_each(|notes| self.draw_notes(pen, &geometry, notes));
        if let Some(Outcome::Won(mark)) = self.position.and_then(Position::outcome).filter(|_| has_walls) {
            walls::frame(pen, &winning, &geometry, Weight::Heavy, self.theme.mark(mark));
        }
        match self.cursor.filter(|&cursor| geometry.shows(cursor)) {
            Some(cursor) if has_walls => {
                walls::frame(pen, &[cursor], &geometry, Weight::Heavy, self.theme.highlight())
            }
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
        if let Some((label, style)) =
            self.survey.and_then(|survey| labels::of(survey, square, inside.width, self.theme))
        {
            pen.write_centred(inside, &label, style);
            if let Some(digit) = self.digit(square).filter(|_| inside.height > 2) {
                pen.write(inside.x, inside.y, &digit, digit_style);
            }
        } else if let Some(digit) = self.digit(square) {
            pen.write_centred(inside, &digit, digit_style);
        } else if !has_walls {
            pen.put(inside.x + 1, inside.y, pen.theme.glyph('·', '.'), FAINT);
        }
    }

    /// Lines get a frame, or brackets where there are no walls, and a better square gets a star.
    fn draw_notes(&self, pen: &mut Pen, geometry: &Geometry, notes: &Notes) {
        for mark in Mark::BOTH {
            let (squares, style) = (notes.lines[mark].concat(), self.theme.mark(mark));
            if geometry.scale.walls {
                walls::frame(pen, &squares, geometry, Weight::Double, style);
                continue;
            }
            for inside in squares
                .into_iter()
                .filter(|&square| geometry.shows(square))
                .map(|square| geometry.inside(square))
            {
                if inside.width > 2 {
                    pen.put(inside.x, inside.y, '<', style);
                    pen.put(inside.x + 2, inside.y, '>', style);
                } else {
                    pen.put(inside.x, inside.y, '-', style);
                }
            }
        }
        for &square in notes.better.iter().filter(|&&square| geometry.shows(square)) {
            let inside = geometry.inside(square);
            match self.digit(square) {
                Some(digit) => pen.write_centred(inside, &format!("*{digit}*"), self.theme.highlight()),
                None => pen.put(
                    inside.x + inside.width / 2,
                    inside.y + (inside.height - 1) / 2,
                    '*',
                    self.theme.highlight(),
                ),
            }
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
