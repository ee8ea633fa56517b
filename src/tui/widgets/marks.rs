//! Large marks, drawn in half blocks so that their pixels are square.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::Pen;
use crate::engine::Mark;
use crate::tui::geometry::centred;

/// `square` is at least two rows high.
pub fn draw(pen: &mut Pen, square: Rect, mark: Mark, style: Style) {
    let margin = match square.height {
        ..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    // The margin is in pixels: a column across, and half a row down.
    let side = 2 * (square.height - margin);
    let is_inked = |x, y: u16| y.checked_sub(margin).is_some_and(|y| y < side && inked(mark, side, x, y));
    pen.paint(centred(square, side, square.height), mark.letter(), style, is_inked);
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
