//! What screens draw on. It clips everything, and notes what can be clicked as it goes.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Widget};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::geometry::Geometry;
use super::screens::Input;
use super::theme::{FAINT, STRONG, Theme};
use crate::engine::{Square, clip};

/// Where things were drawn in one frame.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    buttons: Vec<(Rect, Input)>,
    board: Option<Geometry>,
}

impl Layout {
    pub(super) fn input_at(&self, point: Position) -> Option<Input> {
        let button =
            self.buttons.iter().rev().find(|(area, _)| area.contains(point)).map(|&(_, input)| input);
        button.or_else(|| self.board.as_ref()?.place_at(point).map(Input::Square))
    }

    pub(super) fn scroll(&self) -> Square {
        self.board.as_ref().map(Geometry::scroll).unwrap_or_default()
    }
}

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub theme: Theme,
    /// Where the board's view began in the last frame.
    pub scroll: Square,
    layout: Layout,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme, previous: &Layout) -> Canvas<'a> {
        Canvas { buffer, theme, scroll: previous.scroll(), layout: Layout::default() }
    }

    pub fn finish(self) -> Layout {
        self.layout
    }

    pub fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_char(symbol).set_style(style);
        }
    }

    /// Writes characters that are each one column wide.
    pub fn put_all(&mut self, x: u16, y: u16, symbols: &str, style: Style) {
        (x..).zip(symbols.chars()).for_each(|(x, symbol)| self.put(x, y, symbol, style));
    }

    /// Writes on the first row of `area`.
    pub fn line<'b>(&mut self, area: Rect, line: impl Into<Line<'b>>) {
        let row = Rect { height: area.height.min(1), ..area }.intersection(self.buffer.area);
        line.into().render(row, self.buffer);
        row.positions().for_each(|at| self.spread_cluster(at));
    }

    /// ratatui keeps a whole syllable of a script such as Devanagari in one cell, but terminals give each
    /// of its letters a column, and would keep those that a later frame did not know to write over.
    fn spread_cluster(&mut self, at: Position) {
        let cluster = self.buffer[at].symbol();
        let width = |letter: char| letter.width().unwrap_or(0);
        let first_width = cluster.chars().next().map_or(0, width);
        let Some((cut, _)) = cluster.char_indices().skip(1).find(|&(_, letter)| width(letter) > 0) else {
            return;
        };
        // A joined emoji is narrower than its parts, and stays whole.
        if cluster.width() == cluster.chars().map(width).sum::<usize>() {
            let (cluster, style) = (cluster.to_owned(), self.buffer[at].style());
            self.buffer[at].set_symbol(&cluster[..cut]);
            if let Some(next) = self.buffer.cell_mut((at.x + first_width as u16, at.y)) {
                next.set_symbol(&cluster[cut..]).set_style(style);
            }
        }
    }

    /// Writes on the top row of `area`, and takes that row off it. Returns the row.
    pub fn next_line<'b>(&mut self, area: &mut Rect, line: impl Into<Line<'b>>) -> Rect {
        let row = take_top(area, 1);
        self.line(row, line);
        row
    }

    /// Writes at the left of `row`, and takes that much off it. Returns where the text went.
    pub fn next_span(&mut self, row: &mut Rect, span: Span) -> Rect {
        let used = Rect { width: row.width.min(span.width() as u16), ..*row };
        self.line(used, span);
        *row = Rect { x: used.right(), width: row.width - used.width, ..*row };
        used
    }

    pub fn paragraph(&mut self, area: &mut Rect, text: &str, style: Style) {
        for line in wrap(text, area.width) {
            self.next_line(area, Span::styled(line, style));
        }
    }

    pub fn restyle(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    /// Draws a box with a title, and returns the room inside it.
    pub fn pane(&mut self, area: Rect, title: &str) -> Rect {
        const ASCII: border::Set = border::Set {
            top_left: "+",
            top_right: "+",
            bottom_left: "+",
            bottom_right: "+",
            vertical_left: "|",
            vertical_right: "|",
            horizontal_top: "-",
            horizontal_bottom: "-",
        };
        let block = Block::bordered()
            .border_set(self.theme.glyph(border::ROUNDED, ASCII))
            .border_style(FAINT)
            .padding(Padding::horizontal((area.width > 24).into()))
            .title(Span::styled(format!(" {title} "), STRONG.remove_modifier(FAINT.add_modifier)));
        let inside = block.inner(area);
        block.render(area.intersection(self.buffer.area), self.buffer);
        inside
    }

    /// Makes an area clickable. Where two overlap, the later one wins.
    pub fn button(&mut self, area: Rect, input: impl Into<Input>) {
        self.layout.buttons.push((area, input.into()));
    }

    pub fn clickable_board(&mut self, geometry: Geometry) {
        self.layout.board = Some(geometry);
    }

    /// Makes everything drawn so far ignore clicks.
    pub fn disable_clicks(&mut self) {
        self.layout.buttons.push((self.buffer.area, Input::Nothing));
    }
}

/// Splits rows off the top of an area.
pub fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    *area = Rect { y: top.bottom(), height: area.height - top.height, ..*area };
    top
}

/// Splits rows off the bottom of an area.
pub fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    area.height -= rows;
    Rect { y: area.bottom(), height: rows, ..*area }
}

/// Splits columns off the right of an area.
pub fn take_right(area: &mut Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    area.width -= columns;
    Rect { x: area.right(), width: columns, ..*area }
}

/// A box of this size in the middle of an area, or as much of it as fits.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Breaks text into lines at spaces. Layouts need the count of lines, which ratatui's wrapping keeps to itself.
pub fn wrap(text: &str, width: u16) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    while rest.width() > width.into() {
        let fitting = clip(rest, width.into()).len();
        let end = if rest[fitting..].starts_with(' ') {
            fitting
        } else {
            rest[..fitting].rfind(' ').unwrap_or(fitting)
        };
        if end == 0 {
            break;
        }
        lines.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    lines.push(rest);
    lines
}
