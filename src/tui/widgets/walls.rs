//! The lines of a board: a wall wherever there is a square on either side, and the junctions between.

use ratatui::layout::Rect;

use super::pen::Pen;
use crate::engine::{Shape, Square};
use crate::tui::geometry::Geometry;
use crate::tui::theme::FAINT;

/// Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
const JUNCTIONS: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

pub fn draw(pen: &mut Pen, shape: &Shape, geometry: &Geometry) {
    let theme = pen.theme;
    for row in 0..=shape.rows() {
        for col in 0..=shape.cols() {
            let has = |up: i32, left: i32| shape.has_at(i32::from(row) - up, i32::from(col) - left);
            let [up, down] = [1, 0].map(|above| has(above, 0) || has(above, 1));
            let [left, right] = [1, 0].map(|before| has(0, before) || has(1, before));
            let corner = geometry.corner(Square::new(row, col));
            let junction =
                usize::from(up) | usize::from(down) << 1 | usize::from(left) << 2 | usize::from(right) << 3;
            if junction != 0 {
                pen.put(corner.x, corner.y, theme.glyph(JUNCTIONS[junction], '+'), FAINT);
            }
            for x in (1..=geometry.scale.width).filter(|_| right) {
                pen.put(corner.x + x, corner.y, theme.glyph('─', '-'), FAINT);
            }
            for y in (1..=geometry.scale.height).filter(|_| down) {
                pen.put(corner.x, corner.y + y, theme.glyph('│', '|'), FAINT);
            }
        }
    }
}

/// Heavy walls around one square.
pub fn outline(pen: &mut Pen, inside: Rect) {
    let style = pen.theme.highlight();
    let [top_left, top_right, bottom_left, bottom_right, across, down] =
        pen.theme.glyph(['┏', '┓', '┗', '┛', '━', '┃'], ['#', '#', '#', '#', '=', '#']);
    let (left, right, top, bottom) = (inside.x - 1, inside.right(), inside.y - 1, inside.bottom());
    for x in inside.x..right {
        pen.put(x, top, across, style);
        pen.put(x, bottom, across, style);
    }
    for y in inside.y..bottom {
        pen.put(left, y, down, style);
        pen.put(right, y, down, style);
    }
    for (x, y, corner) in [
        (left, top, top_left),
        (right, top, top_right),
        (left, bottom, bottom_left),
        (right, bottom, bottom_right),
    ] {
        pen.put(x, y, corner, style);
    }
}
