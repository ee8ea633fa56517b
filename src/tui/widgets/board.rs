//! The board widget: walls, marks, the cursor and the coach's notes, at whatever size there is room for.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::StatefulWidget;

use super::painter::Painter;
use crate::engine::{Direction, Mark, Numbering, Outcome, Position, Shape, Square};
use crate::solver::{Analysis, Lines, MoveLabel, Value};
use crate::tui::geometry::{Geometry, centred};
use crate::tui::input::Clicks;
use crate::tui::theme::{FAINT, SELECTED, STRONG, Theme};

pub struct BoardView<'a> {
    pub shape: &'a Shape,
    pub position: Option<&'a Position>,
    pub cursor: Option<Square>,
    pub analysis: Option<&'a Analysis>,
    pub notes: Option<&'a Annotations>,
    /// If the board cannot fit, the view moves from this top left square no further than it must.
    pub scroll: Square,
    pub theme: Theme,
}

/// What the coach points out.
#[derive(Default)]
pub struct Annotations {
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

impl<'a> BoardView<'a> {
    /// A shape that is being edited. Every hole shows, since it can be made a square again.
    pub fn of_shape(shape: &'a Shape, theme: Theme) -> BoardView<'a> {
        BoardView {
            shape,
            position: None,
            cursor: None,
            analysis: None,
            notes: None,
            scroll: Square::default(),
            theme,
        }
    }

    pub fn of(position: &'a Position, theme: Theme) -> BoardView<'a> {
        BoardView { position: Some(position), ..BoardView::of_shape(position.board().shape(), theme) }
    }
}

impl StatefulWidget for BoardView<'_> {
    type State = Clicks;

    fn render(self, room: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let painter = &mut Painter { buffer, area: room, theme: self.theme };
        let last_move = self.position.and_then(|position| position.moves().last().copied());
        let better = self.notes.and_then(|notes| notes.better.first().copied());
        // The later of these are the surer to be in view.
        let focus = Vec::from_iter([better, last_move, self.cursor].into_iter().flatten());
        let geometry = Geometry::new(self.shape, room, &focus, self.scroll);
        let labels = self.analysis.zip(self.position).map(|(analysis, position)| analysis.labels(position));
        let labels = labels.unwrap_or_default();
        let winning = self.position.map(Position::winning_lines).unwrap_or_default().concat();
        let has_walls = geometry.scale.walls;

        if has_walls {
            draw_walls(painter, |cell| self.shape.has(cell), &geometry, LIGHT, FAINT);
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
                Some(mark) => self.draw_mark(painter, &geometry, cell, mark, emphasis),
                None if self.shape.has(cell) => self.draw_free(painter, &geometry, cell, labels.get(&cell)),
                None => self.draw_hole(painter, inside, cell, has_walls),
            }
        }
        self.notes.into_iter().for_each(|notes| self.draw_notes(painter, &geometry, notes));
        if let Some(Outcome::Won(mark)) = self.position.and_then(Position::outcome).filter(|_| has_walls) {
            draw_walls(painter, |cell| winning.contains(&cell), &geometry, HEAVY, self.theme.mark(mark));
        }
        match self.cursor.filter(|&cursor| geometry.shows(cursor)) {
            Some(cursor) if has_walls => {
                draw_walls(painter, |cell| cell == cursor, &geometry, HEAVY, self.theme.highlight())
            }
            Some(cursor) => painter.restyle(geometry.inside(cursor), SELECTED.not_dim()),
            None => {}
        }
        if geometry.numbered {
            draw_numbers(painter, self.shape, &geometry, self.cursor);
        }
        clicks.board = Some(geometry);
    }
}

impl BoardView<'_> {
    fn draw_mark(
        &self,
        painter: &mut Painter,
        geometry: &Geometry,
        square: Square,
        mark: Mark,
        emphasis: Emphasis,
    ) {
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
            painter.restyle(inside, style);
            return painter.write(inside.x, inside.y, &text, style);
        }
        draw_large_mark(painter, inside, mark, style.not_bold());
        if emphasis == Emphasis::LastMove {
            painter.put(inside.right() - 1, inside.y, dot, style);
        }
        if let Some(number) = self.digit(square).filter(|_| self.is_magic()) {
            painter.write(inside.x, inside.y, &number, Style::new());
        }
    }

    fn draw_free(
        &self,
        painter: &mut Painter,
        geometry: &Geometry,
        square: Square,
        label: Option<&MoveLabel>,
    ) {
        let inside = geometry.inside(square);
        let digit_style = if self.is_magic() { STRONG } else { FAINT };
        if let Some(&label) = label {
            let (label, style) = analysis_label(label, inside.width, self.theme);
            painter.write_centred(inside, &label, style);
            if let Some(digit) = self.digit(square).filter(|_| inside.height > 2) {
                painter.write(inside.x, inside.y, &digit, digit_style);
            }
        } else if let Some(digit) = self.digit(square) {
            painter.write_centred(inside, &digit, digit_style);
        } else if !geometry.scale.walls {
            painter.put(inside.x + 1, inside.y, painter.theme.glyph('·', '.'), FAINT);
        }
    }

    /// Lines get a frame, or brackets where there are no walls, and a better square gets a star.
    fn draw_notes(&self, painter: &mut Painter, geometry: &Geometry, notes: &Annotations) {
        for mark in Mark::BOTH {
            let (squares, style) = (notes.lines[mark].concat(), self.theme.mark(mark));
            if geometry.scale.walls {
                draw_walls(painter, |cell| squares.contains(&cell), geometry, DOUBLE, style);
                continue;
            }
            for &square in squares.iter().filter(|&&square| geometry.shows(square)) {
                let inside = geometry.inside(square);
                if inside.width > 2 {
                    painter.put(inside.x, inside.y, '<', style);
                    painter.put(inside.x + 2, inside.y, '>', style);
                } else {
                    painter.put(inside.x, inside.y, '-', style);
                }
            }
        }
        for &square in notes.better.iter().filter(|&&square| geometry.shows(square)) {
            let inside = geometry.inside(square);
            let (x, y) = (inside.x + inside.width / 2, inside.y + (inside.height - 1) / 2);
            match self.digit(square) {
                Some(digit) => painter.write_centred(inside, &format!("*{digit}*"), self.theme.highlight()),
                None => painter.put(x, y, '*', self.theme.highlight()),
            }
        }
    }

    /// In a game, a hole is shaded only if there are squares all round it, whose walls could make it look
    /// like one of them.
    fn draw_hole(&self, painter: &mut Painter, inside: Rect, cell: Square, has_walls: bool) {
        let meets_square =
            |way| cell.ray(way).take_while(|&at| self.shape.spans(at)).any(|at| self.shape.has(at));
        if self.position.is_none() || has_walls && Direction::ARROWS.into_iter().all(meets_square) {
            inside.positions().for_each(|at| painter.put(at.x, at.y, painter.theme.glyph('░', ':'), FAINT));
        }
    }

    fn digit(&self, square: Square) -> Option<String> {
        self.position?.board().digit(square).map(|digit| digit.to_string())
    }

    fn is_magic(&self) -> bool {
        self.position.is_some_and(|position| position.board().numbering() == Numbering::Magic)
    }
}

/// What the analysis writes in a free square. A distance is in the player's own moves.
fn analysis_label(label: MoveLabel, width: u16, theme: Theme) -> (String, Style) {
    let score = match label {
        MoveLabel::Proven(score) => score,
        MoveLabel::Ranked(1) => return ("1?".to_owned(), STRONG),
        MoveLabel::Ranked(rank) => return (format!("{rank}?"), Style::new()),
        MoveLabel::Unproven => return ("?".to_owned(), Style::new()),
    };
    let (letter, word, style) = match score.value {
        Value::Win => ("W", "win", theme.highlight()),
        Value::Draw => ("=", "= draw", Style::new()),
        Value::Loss => ("L", "loss", theme.warning()),
    };
    let text = match (score.own_moves(), width) {
        (Some(moves), 10..) => format!("{word} in {moves}"),
        (Some(moves), 8..) => format!("{word} {moves}"),
        (None, 8..) => word.to_owned(),
        (Some(moves), _) if moves < 10 || width > 2 => format!("{letter}{moves}"),
        _ => letter.to_owned(),
    };
    (text, style)
}

/// Draws a mark in half blocks, whose pixels are square. `square` is at least two rows high.
fn draw_large_mark(painter: &mut Painter, square: Rect, mark: Mark, style: Style) {
    let margin = match square.height {
        ..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    // The margin is in pixels: a column across, and half a row down.
    let side = 2 * (square.height - margin);
    let is_inked = |x, y: u16| y.checked_sub(margin).is_some_and(|y| y < side && inked(mark, side, x, y));
    painter.paint(centred(square, side, square.height), mark.letter(), style, is_inked);
}

/// Whether a pixel is part of a mark that is `side` pixels square.
fn inked(mark: Mark, side: u16, x: u16, y: u16) -> bool {
    let radius = f32::from(side) / 2.0;
    let [across, down] = [x, y].map(|at| (f32::from(at) + 0.5 - radius).abs());
    let is_large = side >= 8;
    match mark {
        Mark::X => (across - down).abs() <= if is_large { 1.0 } else { 0.0 },
        Mark::O => (radius - if is_large { 1.7 } else { 1.0 }..radius).contains(&across.hypot(down)),
    }
}

/// Draws the numbers of the rows and columns, and arrows where the board goes on out of view.
fn draw_numbers(painter: &mut Painter, shape: &Shape, geometry: &Geometry, cursor: Option<Square>) {
    let Geometry { rows, cols, area, scale, .. } = geometry;
    let style = |is_current: bool| if is_current { STRONG } else { FAINT };
    let [up, down, left, right] = painter.theme.glyph(['↑', '↓', '←', '→'], ['^', 'v', '<', '>']);
    for row in rows.clone() {
        let inside = geometry.inside(Square::new(row, cols.start));
        let y = inside.y + (inside.height - 1) / 2;
        painter.write(area.x, y, &format!("{:>2}", row + 1), style(cursor.is_some_and(|at| at.row == row)));
        if row == rows.start && row > 0 {
            painter.put(area.x + 2, y, up, STRONG);
        } else if row + 1 == rows.end && rows.end < shape.rows() {
            painter.put(area.x + 2, y, down, STRONG);
        }
    }

    // Where numbers of two digits would run together, every other one is left out, but never the cursor's.
    let kept_parity = cursor.map_or(0, |at| if at.col >= 9 { at.col % 2 } else { 0 });
    for col in cols.clone().filter(|&col| scale.width > 2 || col < 9 || col % 2 == kept_parity) {
        let (inside, number) = (geometry.inside(Square::new(rows.start, col)), (col + 1).to_string());
        let spare = inside.width - number.len() as u16;
        let x = inside.x + if scale.width == 2 { spare } else { spare / 2 };
        // The 9 would run into the 10.
        if !(scale.width == 2 && col == 8 && kept_parity == 1) {
            painter.write(x, area.y, &number, style(cursor.is_some_and(|at| at.col == col)));
        }
    }
    if cols.start > 0 {
        painter.put(area.x, area.y, left, STRONG);
    }
    if cols.end < shape.cols() {
        painter.put(area.x + 1, area.y, right, STRONG);
    }
}

/// The characters of one weight of wall, in Unicode and in ASCII. They are indexed by the walls that meet: 1 up,
/// 2 down, 4 left, 8 right. The weights differ in shape, so that they can be told apart without colour.
type Strokes = [[char; 16]; 2];

const LIGHT: Strokes = [
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'],
    [' ', '+', '+', '|', '+', '+', '+', '+', '+', '+', '+', '+', '-', '+', '+', '+'],
];
/// For the cursor and the winning line.
const HEAVY: Strokes = [
    [' ', '┃', '┃', '┃', '━', '┛', '┓', '┫', '━', '┗', '┏', '┣', '━', '┻', '┳', '╋'],
    [' ', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '=', '#', '#', '#'],
];
/// For the lines that the coach speaks of.
const DOUBLE: Strokes =
    [[' ', '║', '║', '║', '═', '╝', '╗', '╣', '═', '╚', '╔', '╠', '═', '╩', '╦', '╬'], ['*'; 16]];
const UP_AND_DOWN: usize = 3;
const LEFT_AND_RIGHT: usize = 12;

/// Draws the four walls of each cell that passes a test. A board that has walls is always wholly in view.
fn draw_walls(
    painter: &mut Painter,
    is_walled: impl FnMut(Square) -> bool,
    geometry: &Geometry,
    [unicode, ascii]: Strokes,
    style: Style,
) {
    let Ok(shape) = Shape::from_fn(geometry.rows.len(), geometry.cols.len(), is_walled) else { return };
    let strokes = painter.theme.glyph(unicode, ascii);
    for row in 0..=shape.rows() {
        for col in 0..=shape.cols() {
            let has = |up: i32, left: i32| shape.has_at(i32::from(row) - up, i32::from(col) - left);
            let [up, down] = [1, 0].map(|above| has(above, 0) || has(above, 1));
            let [left, right] = [1, 0].map(|before| has(0, before) || has(1, before));
            let junction =
                usize::from(up) | usize::from(down) << 1 | usize::from(left) << 2 | usize::from(right) << 3;
            if junction == 0 {
                continue;
            }
            let corner = geometry.corner(Square::new(row, col));
            painter.put(corner.x, corner.y, strokes[junction], style);
            for x in (1..=geometry.scale.width).filter(|_| right) {
                painter.put(corner.x + x, corner.y, strokes[LEFT_AND_RIGHT], style);
            }
            for y in (1..=geometry.scale.height).filter(|_| down) {
                painter.put(corner.x, corner.y + y, strokes[UP_AND_DOWN], style);
            }
        }
    }
}
