//! Where each square of a board is on the screen. One value serves drawing and clicks.

use std::ops::Range;

use ratatui::layout::{Position, Rect, Size};

use crate::engine::{Shape, Square};

/// The room that the numbers of the rows and of the columns take.
const NUMBERS: Size = Size::new(3, 1);

/// The inside of one square, and whether walls are drawn around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub width: u16,
    pub height: u16,
    pub walls: bool,
}

impl Scale {
    const SMALLEST_WALLED: Scale = Scale { width: 3, height: 1, walls: true };
    pub const BARE: Scale = Scale { width: 3, height: 1, walls: false };
    const TIGHT: Scale = Scale { width: 2, height: 1, walls: false };

    /// From the largest down. A character is about twice as high as it is wide.
    fn all() -> impl Iterator<Item = Scale> {
        let drawn = (2..=9).rev().map(|height| Scale { width: 2 * height + 2, height, walls: true });
        drawn.chain([Scale::SMALLEST_WALLED, Scale::BARE])
    }

    /// Whether every column of a shape shows in a width.
    pub fn spans(self, shape: &Shape, width: u16) -> bool {
        self.size(shape.rows(), shape.cols(), true).width <= width
    }

    fn wall(self) -> u16 {
        self.walls.into()
    }

    fn pitch(self) -> Size {
        Size::new(self.width + self.wall(), self.height + self.wall())
    }

    fn size(self, rows: u8, cols: u8, numbered: bool) -> Size {
        let (numbers, pitch) = (if numbered { NUMBERS } else { Size::ZERO }, self.pitch());
        Size::new(
            numbers.width + u16::from(cols) * pitch.width + self.wall(),
            numbers.height + u16::from(rows) * pitch.height + self.wall(),
        )
    }

    fn fits(self, shape: &Shape, numbered: bool, room: Size) -> bool {
        let size = self.size(shape.rows(), shape.cols(), numbered);
        size.width <= room.width && size.height <= room.height
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub scale: Scale,
    /// The rows and columns in view.
    pub rows: Range<u8>,
    pub cols: Range<u8>,
    /// Everything that is drawn, numbers included.
    pub area: Rect,
    /// Whether rows and columns have numbers.
    pub numbered: bool,
}

impl Geometry {
    /// The largest scale at which the whole shape fits. The numbers go before the walls do.
    pub fn scale_for(shape: &Shape, room: Size) -> Option<Scale> {
        let needs_numbers = |scale| !shape.has_digits() && scale != Scale::SMALLEST_WALLED;
        Scale::all().find(|&scale| scale.fits(shape, needs_numbers(scale), room))
    }

    /// Centres a shape in `room`. If it cannot fit, the view moves from `scroll` just far enough to show each
    /// of `focus` in turn.
    pub fn new(shape: &Shape, room: Rect, focus: &[Square], scroll: Square) -> Geometry {
        let scrolling = if Scale::BARE.spans(shape, room.width) { Scale::BARE } else { Scale::TIGHT };
        let scale = Geometry::scale_for(shape, room.as_size()).unwrap_or(scrolling);
        // Squares that have digits need no numbers.
        let numbered = !shape.has_digits() && (!scale.walls || scale.fits(shape, true, room.as_size()));
        let (frame, pitch) = (scale.size(0, 0, numbered), scale.pitch());
        let down = room.height.saturating_sub(frame.height) / pitch.height;
        let across = room.width.saturating_sub(frame.width) / pitch.width;
        let rows = window(shape.rows(), down, focus.iter().map(|square| square.row), scroll.row);
        let cols = window(shape.cols(), across, focus.iter().map(|square| square.col), scroll.col);
        let size = scale.size(rows.len() as u8, cols.len() as u8, numbered);
        Geometry { scale, rows, cols, area: centred(room, size.width, size.height), numbered }
    }

    pub fn scroll(&self) -> Square {
        Square::new(self.rows.start, self.cols.start)
    }

    pub fn shows(&self, cell: Square) -> bool {
        self.rows.contains(&cell.row) && self.cols.contains(&cell.col)
    }

    /// Every square and hole in view.
    pub fn cells(&self) -> impl Iterator<Item = Square> {
        self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| Square::new(row, col)))
    }

    /// The top left corner, wall included, of a cell that is in view or one past it.
    pub fn corner(&self, cell: Square) -> Position {
        let (numbers, pitch) = (if self.numbered { NUMBERS } else { Size::ZERO }, self.scale.pitch());
        let (down, across) = (u16::from(cell.row - self.rows.start), u16::from(cell.col - self.cols.start));
        Position::new(
            self.area.x + numbers.width + across * pitch.width,
            self.area.y + numbers.height + down * pitch.height,
        )
    }

    /// The inside of a cell that is in view.
    pub fn inside(&self, cell: Square) -> Rect {
        let (corner, wall) = (self.corner(cell), self.scale.wall());
        Rect::new(corner.x + wall, corner.y + wall, self.scale.width, self.scale.height)
    }

    /// A click on a wall is between squares, and counts for neither.
    pub fn cell_at(&self, point: Position) -> Option<Square> {
        self.cells().find(|&cell| self.inside(cell).contains(point))
    }
}

fn window(length: u8, room: u16, focus: impl Iterator<Item = u8>, start: u8) -> Range<u8> {
    let shown = room.min(length.into()) as u8;
    let start = focus.fold(start, |start, focus| start.min(focus).max((focus + 1).saturating_sub(shown)));
    let start = start.min(length - shown);
    start..start + shown
}

/// A box of this size in the middle of an area, or as much of it as fits. It needs no constraint solver,
/// which matters for something done to every square.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

pub fn below_top_row(area: Rect) -> Rect {
    Rect { y: area.y + area.height.min(1), height: area.height.saturating_sub(1), ..area }
}
