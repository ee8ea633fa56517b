//! The real binary on a pty, beside a bare ratatui program, and with long records of games.

#[cfg(unix)]
#[path = "../../tests/suite/pty.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod pty;

#[cfg(unix)]
#[path = "../../tests/suite/text.rs"]
mod text;

#[cfg(unix)]
mod measure;

use crossterm::event::{self, Event};
use ratatui::widgets::{Block, Paragraph};

fn main() {
    if std::env::args().any(|argument| argument == "baseline") {
        return baseline();
    }
    #[cfg(unix)]
    measure::everything();
}

/// The least that a full-screen program can do: a box, and a count of the keys pressed.
fn baseline() {
    let mut terminal = ratatui::init();
    for keys in 0u64.. {
        let text = Paragraph::new(format!("{keys} keys; q quit")).block(Block::bordered());
        terminal.draw(|frame| frame.render_widget(text, frame.area())).unwrap();
        while !matches!(event::read().unwrap(), Event::Key(_)) {}
    }
}
