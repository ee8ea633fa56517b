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
    let area = centred(square, side, square.height);
    for (y, x) in (0..area.height).flat_map(|y| (0..area.width).map(move |x| (y, x))) {
        let is_inked = |half: u16| {
            (2 * y + half).checked_sub(margin).is_some_and(|y| y < side && inked(mark, side, x, y))
        };
        let symbol = match (is_inked(0), is_inked(1)) {
            (true, true) => pen.theme.glyph('█', mark.letter()),
            (true, false) => pen.theme.glyph('▀', '"'),
            (false, true) => pen.theme.glyph('▄', mark.letter().to_ascii_lowercase()),
            (false, false) => ' ',
        };
        pen.put(area.x + x, area.y + y, symbol, style);
    }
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
