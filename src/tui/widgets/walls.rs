//! The lines of a board: a wall wherever there is a square on either side, and the junctions between.

use ratatui::style::Style;

use super::pen::Pen;
use crate::engine::{Shape, Square};
use crate::tui::geometry::Geometry;
use crate::tui::theme::FAINT;

/// The characters of one weight of wall, indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
type Strokes = [char; 16];

const LIGHT: Strokes = [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
const HEAVY: Strokes = [' ', '┃', '┃', '┃', '━', '┛', '┓', '┫', '━', '┗', '┏', '┣', '━', '┻', '┳', '╋'];
const LIGHT_ASCII: Strokes = [' ', '+', '+', '|', '+', '+', '+', '+', '+', '+', '+', '+', '-', '+', '+', '+'];
const HEAVY_ASCII: Strokes = [' ', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '=', '#', '#', '#'];
const DOUBLE: Strokes = [' ', '║', '║', '║', '═', '╝', '╗', '╣', '═', '╚', '╔', '╠', '═', '╩', '╦', '╬'];
const DOUBLE_ASCII: Strokes = ['*'; 16];
const UP_AND_DOWN: usize = 3;
const LEFT_AND_RIGHT: usize = 12;

/// The walls of every square. A board that has walls is always wholly in view.
pub fn draw(pen: &mut Pen, shape: &Shape, geometry: &Geometry) {
    trace(pen, shape, geometry, pen.theme.glyph(LIGHT, LIGHT_ASCII), FAINT);
}

/// The two kinds of frame differ in shape, so that they can be told apart without colour.
#[derive(Clone, Copy)]
pub enum Weight {
    /// For the cursor and the winning line.
    Heavy,
    /// For the lines that the coach speaks of.
    Double,
}

pub fn frame(pen: &mut Pen, squares: &[Square], geometry: &Geometry, weight: Weight, style: Style) {
    let Ok(mut framed) = Shape::from_fn(geometry.rows.len(), geometry.cols.len(), |_| false) else { return };
    for &square in squares {
        // Two lines may share a square.
        if !framed.has(square) {
            framed.toggle(square);
        }
    }
    let strokes = match weight {
        Weight::Heavy => pen.theme.glyph(HEAVY, HEAVY_ASCII),
        Weight::Double => pen.theme.glyph(DOUBLE, DOUBLE_ASCII),
    };
    trace(pen, &framed, geometry, strokes, style);
}

fn trace(pen: &mut Pen, shape: &Shape, geometry: &Geometry, strokes: Strokes, style: Style) {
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
            pen.put(corner.x, corner.y, strokes[junction], style);
            for x in (1..=geometry.scale.width).filter(|_| right) {
                pen.put(corner.x + x, corner.y, strokes[LEFT_AND_RIGHT], style);
            }
            for y in (1..=geometry.scale.height).filter(|_| down) {
                pen.put(corner.x, corner.y + y, strokes[UP_AND_DOWN], style);
            }
        }
    }
}
