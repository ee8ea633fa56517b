//! Two things about text that ratatui leaves to its users.

use ratatui::buffer::Buffer;
use ratatui::text::Text;
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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
