//! What the status line says.

use crate::engine::Mark;

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// Follows the text, quietly.
    pub aside: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Result,
    /// The computer has won with this mark.
    Beaten(Mark),
    Warning,
}

impl Notice {
    pub fn new(text: impl Into<String>, tone: Tone) -> Notice {
        Notice { text: text.into(), tone, aside: None }
    }

    pub fn plain(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Plain)
    }

    pub fn result(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Result)
    }

    pub fn warning(text: impl Into<String>) -> Notice {
        Notice::new(text, Tone::Warning)
    }
}
