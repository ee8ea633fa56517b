//! Colours and characters. Nothing sets a background, so the terminal's own shows through.

use ratatui::style::{Color, Modifier, Style};

use crate::engine::Mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// No colours at all: even a colour reset would cancel reverse video.
    None,
    Eight,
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
        Theme::from_variables(ascii, cfg!(windows), |name| std::env::var(name).unwrap_or_default())
    }

    pub fn from_variables(ascii: bool, is_windows: bool, variable: impl Fn(&str) -> String) -> Theme {
        let term = variable("TERM");
        let is_one_of = |families: &[&str]| families.iter().any(|family| term.starts_with(family));
        // Hardware terminals have no colours, and the consoles of kernels have few glyphs.
        let is_hardware = is_one_of(&["vt52", "vt1", "vt2", "vt3", "vt4", "vt5"]);
        let is_console = is_one_of(&["linux", "cons25", "ansi", "sun", "wsvt", "screen.linux"]);
        let is_monochrome = is_hardware || term.ends_with("-m") || term.ends_with("-mono");
        let has_many =
            term.contains("256color") || term.contains("direct") || !variable("COLORTERM").is_empty();
        // The terminals of Windows set neither variable, and all have the full palette.
        let palette = match (has_many || is_windows && term.is_empty()) && !is_console {
            _ if is_monochrome || !variable("NO_COLOR").is_empty() => Palette::None,
            true => Palette::Full,
            false => Palette::Eight,
        };

        // With no locale at all, as in most containers, the terminal is still almost surely a modern one.
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().map(&variable).find(|locale| !locale.is_empty());
        // A locale that names no character set, such as en_IN, is nearly always UTF-8.
        let lacks_unicode = locale.is_some_and(|locale| match locale.split_once('.') {
            Some((_, charset)) => !charset.to_lowercase().replace('-', "").starts_with("utf8"),
            None => locale == "C" || locale == "POSIX",
        });
        Theme { palette, ascii: ascii || is_hardware || is_console || lacks_unicode }
    }

    pub fn glyph<T>(self, unicode: T, ascii: T) -> T {
        if self.ascii { ascii } else { unicode }
    }

    pub fn mark(self, mark: Mark) -> Style {
        match mark {
            Mark::X => self.colour(Color::Red, 167),
            // Plain blue is too dark on black, and plain cyan the better of the two on both backgrounds.
            Mark::O => self.colour(Color::Cyan, 32),
        }
    }

    pub fn accent(self) -> Style {
        self.colour(Color::Magenta, 29)
    }

    /// The cursor, the keys, and good news.
    pub fn highlight(self) -> Style {
        self.accent().patch(STRONG)
    }

    /// The champion's trophy.
    pub fn gold(self) -> Style {
        self.colour(Color::Yellow, 172)
    }

    pub fn warning(self) -> Style {
        self.colour(Color::Red, 166)
    }

    fn colour(self, basic: Color, indexed: u8) -> Style {
        match self.palette {
            Palette::None => Style::new(),
            Palette::Eight => Style::new().fg(basic),
            Palette::Full => Style::new().fg(Color::Indexed(indexed)),
        }
    }
}
