//! The board, at whatever size there is room for.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::{marks, walls};
use crate::engine::{Direction, Mark, Numbering, Position, Shape, Square};
use crate::solver::{Score, Value};
use crate::tui::canvas::{Canvas, centred, take_right};
use crate::tui::geometry::Geometry;
use crate::tui::screens::Overlay;
use crate::tui::theme::{FAINT, SELECTED, STRONG};

pub struct BoardView<'a> {
    shape: &'a Shape,
    position: Option<&'a Position>,
    cursor: Option<Square>,
    overlay: Option<&'a Overlay>,
}

/// Why a mark stands out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Emphasis {
    None,
    LastMove,
    WinningLine,
}

/// Shares an area between a board and a pane beside it, and centres the two. The pane is as wide as it
/// can be without making the board much smaller.
pub fn beside_pane(shape: &Shape, area: Rect) -> (Rect, Rect) {
    const PANES: [u16; 4] = [38, 32, 26, 20];
    let room = |pane: u16| Rect { width: area.width.saturating_sub(pane), ..area };
    // Marks that are three rows high are large enough.
    let quality = |pane| {
        Geometry::scale_for(shape, room(pane).as_size()).map(|scale| (scale.height.min(3), scale.walls))
    };
    let best = PANES.map(quality).into_iter().max().flatten();
    let fair = |&pane: &u16| quality(pane) == best && (best.is_some() || pane <= area.width / 3);
    let pane = PANES.into_iter().find(fair).unwrap_or(20);
    let board = Geometry::new(shape, room(pane), Square::default(), Square::default()).area;
    let mut both = centred(area, board.width + 4 + pane, area.height);
    let pane = take_right(&mut both, pane);
    (both, centred(pane, pane.width, board.height.max(19)))
}

impl<'a> BoardView<'a> {
    pub fn of_shape(shape: &'a Shape) -> BoardView<'a> {
        BoardView { shape, position: None, cursor: None, overlay: None }
    }

    pub fn of(position: &'a Position) -> BoardView<'a> {
        BoardView { position: Some(position), ..BoardView::of_shape(position.board().shape()) }
    }

    pub fn cursor(self, cursor: Option<Square>) -> BoardView<'a> {
        BoardView { cursor, ..self }
    }

    pub fn overlay(self, overlay: Option<&'a Overlay>) -> BoardView<'a> {
        BoardView { overlay, ..self }
    }

    pub fn draw(&self, canvas: &mut Canvas, room: Rect) {
        let last_move = self.position.and_then(|position| position.moves().last().copied());
        let focus = self.cursor.or(last_move).unwrap_or_default();
        let geometry = Geometry::new(self.shape, room, focus, canvas.scroll);
        let winning = self.position.map(Position::winning_lines).unwrap_or_default().concat();

        if geometry.scale.walls {
            walls::draw(canvas, self.shape, &geometry);
        }
        for place in geometry.places() {
            let inside = geometry.inside(place);
            let emphasis = match place {
                _ if winning.contains(&place) => Emphasis::WinningLine,
                _ if Some(place) == last_move => Emphasis::LastMove,
                _ => Emphasis::None,
            };
            match self.position.and_then(|position| position.mark_at(place)) {
                Some(mark) => self.draw_mark(canvas, inside, place, mark, emphasis),
                None if self.shape.has(place) => self.draw_free(canvas, inside, place, geometry.scale.walls),
                None if geometry.scale.walls => self.draw_hole(canvas, inside, place),
                None => {}
            }
            if Some(place) == self.cursor && inside.height == 1 {
                self.draw_small_cursor(canvas, inside, place);
            }
        }
        if let Some(cursor) = self.cursor.filter(|_| geometry.scale.walls) {
            walls::outline(canvas, geometry.inside(cursor));
        }
        if geometry.numbered {
            self.draw_numbers(canvas, &geometry);
        }
        canvas.clickable_board(geometry);
    }

    fn draw_mark(&self, canvas: &mut Canvas, inside: Rect, square: Square, mark: Mark, emphasis: Emphasis) {
        let style = canvas.theme.mark(mark);
        if inside.height == 1 {
            // The cursor may cover the brackets of the last move, but not its underline.
            let (before, after, style) = match emphasis {
                Emphasis::None => (' ', ' ', style),
                Emphasis::LastMove => ('(', ')', style.underlined()),
                Emphasis::WinningLine => ('*', '*', style),
            };
            canvas.put_all(inside.x, inside.y, &format!("{before}{mark}{after}"), style.patch(STRONG));
        } else {
            marks::draw(canvas, inside, mark, style);
            let badge = match emphasis {
                Emphasis::None => ' ',
                Emphasis::LastMove => canvas.theme.glyph('•', '+'),
                Emphasis::WinningLine => '*',
            };
            canvas.put(inside.right() - 1, inside.y, badge, style.patch(STRONG));
            if let Some(number) = self.digit(square).filter(|_| self.is_magic()) {
                canvas.put_all(inside.x, inside.y, &number, Style::new());
            }
        }
        if emphasis == Emphasis::WinningLine {
            canvas.restyle(inside, style.patch(SELECTED));
        }
    }

    fn draw_free(&self, canvas: &mut Canvas, inside: Rect, square: Square, has_walls: bool) {
        let middle = centred(inside, inside.width, 1);
        let digit_style = if self.is_magic() { STRONG } else { FAINT };
        // Without walls, a field of question marks would drown the marks.
        if let Some(score) =
            self.overlay.map(|overlay| overlay.score(square)).filter(|score| has_walls || score.is_some())
        {
            let style = match score.map(|score| score.value) {
                Some(Value::Win) => canvas.theme.highlight(),
                Some(Value::Loss) => canvas.theme.warning(),
                Some(Value::Draw) => Style::new(),
                None => FAINT,
            };
            canvas.line(middle, Line::styled(score_label(score, inside.width), style).centered());
            if let Some(digit) = self.digit(square).filter(|_| inside.height > 2) {
                canvas.put_all(inside.x, inside.y, &digit, digit_style);
            }
        } else if let Some(digit) = self.digit(square) {
            canvas.line(middle, Line::styled(digit, digit_style).centered());
        } else if !has_walls {
            canvas.put(inside.x + 1, inside.y, canvas.theme.glyph('·', '.'), Style::new());
        }
    }

    /// Shades a hole that has squares all round it, whose walls could make it look like one of them.
    fn draw_hole(&self, canvas: &mut Canvas, inside: Rect, place: Square) {
        let meets_square =
            |way| place.ray(way).take_while(|&at| self.shape.spans(at)).any(|at| self.shape.has(at));
        if Direction::ARROWS.into_iter().all(meets_square) {
            inside.positions().for_each(|at| canvas.put(at.x, at.y, canvas.theme.glyph('░', ':'), FAINT));
        }
    }

    fn draw_small_cursor(&self, canvas: &mut Canvas, inside: Rect, place: Square) {
        let mark = self.position.and_then(|position| position.mark_at(place));
        // A score fills the square.
        if mark.is_some() || self.overlay.is_none_or(|overlay| overlay.score(place).is_none()) {
            canvas.put(inside.x, inside.y, '[', STRONG);
            canvas.put(inside.right() - 1, inside.y, ']', STRONG);
        }
        let colour = mark.map_or(canvas.theme.accent(), |mark| canvas.theme.mark(mark));
        canvas.restyle(inside, colour.patch(SELECTED).remove_modifier(FAINT.add_modifier));
    }

    fn draw_numbers(&self, canvas: &mut Canvas, geometry: &Geometry) {
        let Geometry { rows, cols, area, .. } = geometry;
        let style = |is_current: bool| if is_current { STRONG } else { FAINT };
        let [up, down, left, right] = canvas.theme.glyph(['↑', '↓', '←', '→'], ['^', 'v', '<', '>']);
        for row in rows.clone() {
            let inside = geometry.inside(Square::new(row, cols.start));
            let y = inside.y + (inside.height - 1) / 2;
            canvas.put_all(
                area.x,
                y,
                &format!("{:>2}", row + 1),
                style(self.cursor.is_some_and(|at| at.row == row)),
            );
            if row == rows.start && row > 0 || row + 1 == rows.end && rows.end < self.shape.rows() {
                canvas.put(area.x + 2, y, if row == rows.start { up } else { down }, STRONG);
            }
        }
        for col in cols.clone() {
            let (inside, number) = (geometry.inside(Square::new(rows.start, col)), (col + 1).to_string());
            let x = inside.x + (inside.width - number.len() as u16) / 2;
            canvas.put_all(x, area.y, &number, style(self.cursor.is_some_and(|at| at.col == col)));
        }
        if cols.start > 0 {
            canvas.put(area.x + 1, area.y, left, STRONG);
        }
        if cols.end < self.shape.cols() {
            canvas.put(area.right() - 1, area.y, right, STRONG);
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
