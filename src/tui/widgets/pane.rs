//! Boxes with titles, the text that goes in them, and how they share the screen with a board.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::symbols::border;
use ratatui::text::{Span, Text};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::engine::{Shape, Square};
use crate::tui::geometry::{Geometry, Scale, centred};
use crate::tui::theme::{FAINT, STRONG, Theme};

/// From the widest down.
const WIDTHS: [u16; 4] = [38, 32, 26, 20];
const LEAST_HEIGHT: u16 = 19;
/// Between the board and the pane, and round the board.
const MARGINS: u16 = 4;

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

/// The box for an area. A narrow one has no padding.
pub fn pane(title: &str, area: Rect, theme: Theme) -> Block<'static> {
    Block::bordered()
        .border_set(theme.glyph(border::ROUNDED, ASCII))
        .border_style(FAINT)
        .padding(Padding::horizontal((area.width > 24).into()))
        .title(Span::styled(format!(" {title} "), STRONG.not_dim()))
}

/// Shares an area between a board and a pane beside it, and centres the two. The pane is as wide as it
/// can be without making the board much smaller. Where any pane would hide some of the board's columns,
/// it is folded to one row above the board.
pub fn beside_pane(shape: &Shape, area: Rect) -> [Rect; 2] {
    share(shape, area, &WIDTHS)
}

/// The same for a pane that holds only a few figures, and has no use for more width.
pub fn beside_small_pane(shape: &Shape, area: Rect) -> [Rect; 2] {
    share(shape, area, &WIDTHS[2..])
}

fn share(shape: &Shape, area: Rect, widths: &[u16]) -> [Rect; 2] {
    if !Scale::BARE.spans(shape, area.width.saturating_sub(WIDTHS[3])) {
        let [strip, board] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        return [board, strip];
    }
    let room = |pane: u16| Rect { width: area.width.saturating_sub(pane), ..area };
    // Marks that are three rows high are large enough.
    let quality = |pane| {
        Geometry::scale_for(shape, room(pane).as_size()).map(|scale| (scale.height.min(3), scale.walls))
    };
    let best = widths.iter().copied().map(quality).max().flatten();
    let is_fair = |&pane: &u16| quality(pane) == best && Scale::BARE.spans(shape, room(pane).width);
    let width = widths.iter().copied().find(is_fair).unwrap_or(WIDTHS[3]);

    let drawn = Geometry::new(shape, room(width), &[], Square::default()).area;
    let both = centred(area, drawn.width + MARGINS + width, area.height);
    let [board, pane] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(both);
    [board, centred(pane, width, drawn.height.max(LEAST_HEIGHT))]
}

/// A paragraph that wraps, and the rows that it takes at a width.
pub fn wrapped<'a>(text: impl Into<Text<'a>>, width: u16) -> (Paragraph<'a>, u16) {
    let paragraph = Paragraph::new(text).wrap(Wrap { trim: true });
    let rows = paragraph.line_count(width) as u16;
    (paragraph, rows)
}

/// ratatui keeps a whole syllable of a script such as Devanagari in one cell, but terminals give each
/// of its letters a column, and would keep those that a later frame did not know to write over.
pub fn spread_clusters(buffer: &mut Buffer) {
    let width = |letter: char| letter.width().unwrap_or(0);
    for index in 0..buffer.content.len() {
        let cluster = buffer.content[index].symbol();
        // No single letter is longer, and this passes over nearly every cell.
        if cluster.len() <= 4 {
            continue;
        }
        let Some((cut, _)) = cluster.char_indices().skip(1).find(|&(_, letter)| width(letter) > 0) else {
            continue;
        };
        // A joined emoji is narrower than its parts, and stays whole.
        if cluster.width() == cluster.chars().map(width).sum::<usize>() {
            let (cluster, style) = (cluster.to_owned(), buffer.content[index].style());
            buffer.content[index].set_symbol(&cluster[..cut]);
            if let Some(next) = buffer.content.get_mut(index + cluster[..cut].width()) {
                next.set_symbol(&cluster[cut..]).set_style(style);
            }
        }
    }
}
