//! Where each square of a board is on the screen. One value serves drawing and clicks.

use std::ops::Range;

use ratatui::layout::{Position, Rect, Size};

use crate::engine::{Shape, Square};

/// The columns that row numbers take.
const MARGIN: u16 = 3;

/// The inside of one square, and whether walls are drawn around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub width: u16,
    pub height: u16,
    pub walls: bool,
}

impl Scale {
    const BARE: Scale = Scale { width: 3, height: 1, walls: false };

    /// From the largest down. A character is about twice as high as it is wide.
    fn all() -> impl Iterator<Item = Scale> {
        let drawn = (2..=9).rev().map(|height| Scale { width: 2 * height + 2, height, walls: true });
        drawn.chain([Scale { walls: true, ..Scale::BARE }, Scale::BARE])
    }

    fn wall(self) -> u16 {
        self.walls.into()
    }

    fn pitch(self) -> Size {
        Size::new(self.width + self.wall(), self.height + self.wall())
    }

    /// The least room for some rows and columns. Where there are walls, column numbers can go in the top one.
    fn size(self, rows: u8, cols: u8, numbered: bool) -> Size {
        let margin = if numbered { MARGIN } else { 0 };
        let header = u16::from(numbered && !self.walls);
        let Size { width, height } = self.pitch();
        Size::new(
            margin + u16::from(cols) * width + self.wall(),
            header + u16::from(rows) * height + self.wall(),
        )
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
    /// Whether rows and columns have numbers. Squares that have digits need none.
    pub numbered: bool,
    /// The top left corner of the first square in view, wall included.
    origin: Position,
}

impl Geometry {
    /// The largest scale at which the whole shape fits.
    pub fn scale_for(shape: &Shape, room: Size) -> Option<Scale> {
        Scale::all().find(|scale| {
            let size = scale.size(shape.rows(), shape.cols(), !shape.has_digits());
            size.width <= room.width && size.height <= room.height
        })
    }

    /// Centres a shape in `room`. If it cannot fit, the view moves from `scroll` just far enough to show `focus`.
    pub fn new(shape: &Shape, room: Rect, focus: Square, scroll: Square) -> Geometry {
        let numbered = !shape.has_digits();
        let scale = Geometry::scale_for(shape, room.as_size()).unwrap_or(Scale::BARE);
        let (frame, pitch) = (scale.size(0, 0, numbered), scale.pitch());
        let rows = window(
            shape.rows(),
            room.height.saturating_sub(frame.height) / pitch.height,
            focus.row,
            scroll.row,
        );
        let cols =
            window(shape.cols(), room.width.saturating_sub(frame.width) / pitch.width, focus.col, scroll.col);

        let Size { width, height } = scale.size(rows.len() as u8, cols.len() as u8, numbered);
        let own_header = numbered && (!scale.walls || height < room.height);
        let height = height + u16::from(own_header && scale.walls);
        let corner = Position::new(
            room.x + room.width.saturating_sub(width) / 2,
            room.y + room.height.saturating_sub(height) / 2,
        );
        let origin = Position::new(corner.x + frame.width - scale.wall(), corner.y + u16::from(own_header));
        Geometry { scale, rows, cols, area: Rect::from((corner, Size::new(width, height))), numbered, origin }
    }

    pub fn scroll(&self) -> Square {
        Square::new(self.rows.start, self.cols.start)
    }

    /// Every square and hole in view.
    pub fn cells(&self) -> impl Iterator<Item = Square> {
        self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| Square::new(row, col)))
    }

    /// The top left corner of a cell that is in view, or one past it.
    pub fn corner(&self, cell: Square) -> Position {
        let pitch = self.scale.pitch();
        let (down, across) = (u16::from(cell.row - self.rows.start), u16::from(cell.col - self.cols.start));
        Position::new(self.origin.x + across * pitch.width, self.origin.y + down * pitch.height)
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

fn window(length: u8, room: u16, focus: u8, start: u8) -> Range<u8> {
    let shown = room.min(length.into()) as u8;
    let start = start.min(focus).max((focus + 1).saturating_sub(shown)).min(length - shown);
    start..start + shown
}

/// A box of this size in the middle of an area, or as much of it as fits. It needs no constraint solver,
/// which matters for something done to every square.
pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}
