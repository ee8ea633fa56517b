//! Turns what terminals really send into the keys that were meant.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::InputRequest;

/// Keys that come closer together than this were not typed by hand.
const MACHINE_SPEED: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Previous {
    #[default]
    Other,
    Escape,
    /// Part of an escape sequence that arrived in pieces.
    Sequence,
    Return,
}

#[derive(Default)]
pub struct Keyboard {
    previous: Previous,
    previous_time: Option<Instant>,
}

impl Keyboard {
    /// The key that an event stands for, if any.
    pub fn read(&mut self, event: KeyEvent, now: Instant) -> Option<KeyEvent> {
        if event.kind == KeyEventKind::Release {
            return None;
        }
        let is_recent = self.previous_time.replace(now).is_some_and(|then| now - then < MACHINE_SPEED);
        let previous = if is_recent { self.previous } else { Previous::Other };
        let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        let key;
        (self.previous, key) = match (previous, event.code, held) {
            // The digits of a broken mouse report must not play moves.
            (Previous::Escape, KeyCode::Char('[' | 'O'), _)
            | (Previous::Sequence, KeyCode::Char(' '..='?'), _) => (Previous::Sequence, None),
            (Previous::Sequence, KeyCode::Char('@'..='~'), KeyModifiers::NONE)
            | (Previous::Return, KeyCode::Char('j'), KeyModifiers::CONTROL) => (Previous::Other, None),
            (_, KeyCode::Char('j'), KeyModifiers::CONTROL) => (Previous::Other, Some(KeyCode::Enter.into())),
            (_, KeyCode::Esc, _) => (Previous::Escape, Some(KeyCode::Esc.into())),
            (_, KeyCode::Enter, _) => (Previous::Return, Some(KeyEvent::new(KeyCode::Enter, held))),
            (_, code, _) => (Previous::Other, Some(KeyEvent::new(code, held))),
        };
        key
    }
}

/// What a key does to a line of text.
pub fn edit_for(mut key: KeyEvent) -> Option<InputRequest> {
    match (key.code, key.modifiers) {
        // tui-input lacks the first of these, and deletes backwards for the second.
        (KeyCode::Char('d'), KeyModifiers::CONTROL) => return Some(InputRequest::DeleteNextChar),
        (KeyCode::Char('d'), KeyModifiers::ALT) => return Some(InputRequest::DeleteNextWord),
        // It calls Meta what terminals report as Alt.
        (KeyCode::Char(_), KeyModifiers::ALT) => key.modifiers = KeyModifiers::META,
        (KeyCode::Left | KeyCode::Right, KeyModifiers::ALT) => key.modifiers = KeyModifiers::CONTROL,
        _ => {}
    }
    tui_input::backend::crossterm::to_input_request(&Event::Key(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Types one character every `gap` milliseconds.
    fn typed(text: &str, gap: u64) -> Vec<KeyCode> {
        let (mut keyboard, start) = (Keyboard::default(), Instant::now());
        let event = |c| match c {
            '\x1b' => KeyEvent::from(KeyCode::Esc),
            '\r' => KeyEvent::from(KeyCode::Enter),
            '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
            c => KeyEvent::from(KeyCode::Char(c)),
        };
        (0..)
            .zip(text.chars())
            .flat_map(|(n, c)| keyboard.read(event(c), start + Duration::from_millis(n * gap)))
            .map(|key| key.code)
            .collect()
    }

    #[test]
    fn a_broken_sequence_is_dropped_but_the_same_keys_typed_are_not() {
        assert_eq!(typed("\x1b[<0;5;7M3", 1), [KeyCode::Esc, KeyCode::Char('3')]);
        assert_eq!(typed("\x1bOA3", 1), [KeyCode::Esc, KeyCode::Char('3')]);
        assert_eq!(typed("\x1b[5", 200), [KeyCode::Esc, KeyCode::Char('['), KeyCode::Char('5')]);
    }

    #[test]
    fn every_kind_of_enter_counts_once() {
        assert_eq!(typed("\r\n\n\r", 1), [KeyCode::Enter, KeyCode::Enter, KeyCode::Enter]);
    }

    #[test]
    fn a_release_is_not_a_key() {
        let release = KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, KeyEventKind::Release);
        assert_eq!(Keyboard::default().read(release, Instant::now()), None);
    }
}
