//! Text that people supply. It is cleaned on the way in, so it is safe to print anywhere.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The name of a player or a board: one clean line, at most [`Name::MAX_WIDTH`] columns wide.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Arc<str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("a name cannot be empty")]
    Empty,
    #[error("that name is too long; the limit is {} columns", Name::MAX_WIDTH)]
    TooLong,
}

impl Name {
    pub const MAX_WIDTH: usize = 24;
    /// Accents take no columns, so width alone would not bound a name.
    const MAX_BYTES: usize = 512;

    /// As much of some text as makes a name, for titles and file names, which may be any length.
    pub fn shortened(text: &str) -> Name {
        clip(&clean(text), Name::MAX_WIDTH).parse().unwrap_or_else(|_| Name("untitled".into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether people would take the two for the same name.
    pub fn resembles(&self, other: &str) -> bool {
        self.key() == fold(other)
    }

    /// What is the same for all the names that [resemble](Name::resembles) this one.
    pub fn key(&self) -> String {
        fold(&self.0)
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Name, NameError> {
        let text = clean(text);
        match width(&text) {
            0 => Err(NameError::Empty),
            width if width > Name::MAX_WIDTH || text.len() > Name::MAX_BYTES => Err(NameError::TooLong),
            _ => Ok(Name(text.into())),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One line with single spaces, and nothing that a terminal would obey or that would reorder the screen.
pub fn clean(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let words = text.split_whitespace().map(|word| word.replace(steers, ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Text without its differences of case or Unicode form (the standard's compatibility caseless match), of the
/// shape of an apostrophe or a hyphen, or of characters that cannot be seen.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let as_typed = |letter| match letter {
        '‘' | '’' | 'ʼ' | '´' | '′' => Some('\''),
        '‐' | '‑' | '–' => Some('-'),
        '\u{34f}' | '\u{180b}'..='\u{180f}' | '\u{200c}' | '\u{200d}' | '\u{2060}'..='\u{206f}' => None,
        '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}' => None,
        _ => Some(letter),
    };
    let text = clean(&text.chars().filter_map(as_typed).collect::<String>());
    text.nfd().default_case_fold().nfkd().default_case_fold().nfkd().collect()
}

/// The columns that text takes in a terminal, which gives a half-width kana's sound mark a column of its own.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    text.graphemes(true).map(UnicodeWidthStr::width).sum::<usize>()
        + text.matches(['\u{ff9e}', '\u{ff9f}']).count()
}

/// The longest start of `text` that fits in `room` columns without splitting a character.
pub fn clip(text: &str, room: usize) -> &str {
    let mut used = 0;
    let overflow = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += width(grapheme);
        used > room
    });
    overflow.map_or(text, |(end, _)| &text[..end])
}

/// The ASCII form of a full-width letter, digit or sign, as East Asian keyboards type them.
/// Any other character is left as it is.
pub fn ascii_form(typed: char) -> char {
    match typed {
        '！'..='～' => char::from(b'!' + (typed as u32 - '！' as u32) as u8),
        '\u{3000}' => ' ',
        '、' => ',',
        '。' => '.',
        _ => typed,
    }
}

pub fn ascii_text(typed: &str) -> String {
    typed.chars().map(ascii_form).collect()
}
