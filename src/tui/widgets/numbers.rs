//! The numbers of a board's rows and columns, and arrows where it goes on out of view.

use super::pen::Pen;
use crate::engine::{Shape, Square};
use crate::tui::geometry::Geometry;
use crate::tui::theme::{FAINT, STRONG};

pub fn draw(pen: &mut Pen, shape: &Shape, geometry: &Geometry, cursor: Option<Square>) {
    let Geometry { rows, cols, area, scale, .. } = geometry;
    let style = |is_current: bool| if is_current { STRONG } else { FAINT };
    let [up, down, left, right] = pen.theme.glyph(['↑', '↓', '←', '→'], ['^', 'v', '<', '>']);
    for row in rows.clone() {
        let inside = geometry.inside(Square::new(row, cols.start));
        let y = inside.y + (inside.height - 1) / 2;
        pen.write(area.x, y, &format!("{:>2}", row + 1), style(cursor.is_some_and(|at| at.row == row)));
        if row == rows.start && row > 0 {
            pen.put(area.x + 2, y, up, STRONG);
        } else if row + 1 == rows.end && rows.end < shape.rows() {
            pen.put(area.x + 2, y, down, STRONG);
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
            pen.write(x, area.y, &number, style(cursor.is_some_and(|at| at.col == col)));
        }
    }
    if cols.start > 0 {
        pen.put(area.x, area.y, left, STRONG);
    }
    if cols.end < shape.cols() {
        pen.put(area.x + 1, area.y, right, STRONG);
    }
}
