//! What the status line says.

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug)]
pub enum Tone {
    Plain,
    Result,
    Warning,
}

impl Notice {
    pub fn new(text: impl Into<String>, tone: Tone) -> Notice {
        Notice { text: text.into(), tone }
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
