//! Colours and characters. Nothing sets a background, so the terminal's own shows through.

use ratatui::style::{Color, Modifier, Style};

use crate::engine::Mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// No colours at all: even a colour reset would cancel reverse video.
    None,
    Sixteen,
    /// Middle tones, which read on light and dark alike.
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub palette: Palette,
    pub ascii: bool,
}

pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);
pub const SELECTED: Style = Style::new().add_modifier(Modifier::REVERSED);

impl Theme {
    pub fn from_environment(ascii: bool) -> Theme {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let palette = if !variable("NO_COLOR").is_empty() {
            Palette::None
        } else if variable("TERM").contains("256color") || !variable("COLORTERM").is_empty() {
            Palette::Full
        } else {
            Palette::Sixteen
        };
        Theme { palette, ascii }
    }

    pub fn glyph<T>(self, unicode: T, ascii: T) -> T {
        if self.ascii { ascii } else { unicode }
    }

    pub fn mark(self, mark: Mark) -> Style {
        match mark {
            Mark::X => self.colour(Color::Red, 167),
            Mark::O => self.colour(Color::LightBlue, 32),
        }
    }

    pub fn accent(self) -> Style {
        self.colour(Color::Magenta, 29)
    }

    /// The cursor, the keys, and good news.
    pub fn highlight(self) -> Style {
        self.accent().patch(STRONG)
    }

    pub fn warning(self) -> Style {
        self.colour(Color::Red, 166)
    }

    fn colour(self, basic: Color, indexed: u8) -> Style {
        match self.palette {
            Palette::None => Style::new(),
            Palette::Sixteen => Style::new().fg(basic),
            Palette::Full => Style::new().fg(Color::Indexed(indexed)),
        }
    }
}
