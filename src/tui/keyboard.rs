//! Turns what terminals really send into the keys that were meant.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Keys that come closer together than this were not typed by hand.
const MACHINE_SPEED: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Plain(KeyCode),
    Control(char),
}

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
    /// The keys that an event stands for: none, one, or Esc and another.
    pub fn read(&mut self, event: KeyEvent, now: Instant) -> Vec<Key> {
        if event.kind == KeyEventKind::Release {
            return Vec::new();
        }
        let is_recent = self.previous_time.replace(now).is_some_and(|then| now - then < MACHINE_SPEED);
        let previous = if is_recent { self.previous } else { Previous::Other };
        let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        let plain = |code| vec![Key::Plain(code)];
        let keys;
        (self.previous, keys) = match (previous, event.code, held) {
            // The digits of a broken mouse report must not play moves.
            (Previous::Escape, KeyCode::Char('[' | 'O'), _)
            | (Previous::Sequence, KeyCode::Char(' '..='?'), _) => (Previous::Sequence, Vec::new()),
            (Previous::Sequence, KeyCode::Char('@'..='~'), KeyModifiers::NONE)
            | (Previous::Return, KeyCode::Char('j'), KeyModifiers::CONTROL) => (Previous::Other, Vec::new()),
            (_, KeyCode::Char('j'), KeyModifiers::CONTROL) => (Previous::Other, plain(KeyCode::Enter)),
            (_, KeyCode::Char('h'), KeyModifiers::CONTROL) => (Previous::Other, plain(KeyCode::Backspace)),
            (_, KeyCode::Char(letter), KeyModifiers::CONTROL) => {
                (Previous::Other, vec![Key::Control(letter)])
            }
            // Esc with another key hard on its heels.
            (_, code @ (KeyCode::Char(_) | KeyCode::Enter), KeyModifiers::ALT) => {
                (Previous::Other, vec![Key::Plain(KeyCode::Esc), Key::Plain(code)])
            }
            (_, KeyCode::Esc, _) => (Previous::Escape, plain(KeyCode::Esc)),
            (_, KeyCode::Enter, _) => (Previous::Return, plain(KeyCode::Enter)),
            (_, code, _) => (Previous::Other, plain(code)),
        };
        keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Types one character every `gap` milliseconds.
    fn typed(text: &str, gap: u64) -> Vec<Key> {
        let (mut keyboard, start) = (Keyboard::default(), Instant::now());
        let event = |c| match c {
            '\x1b' => KeyEvent::from(KeyCode::Esc),
            '\r' => KeyEvent::from(KeyCode::Enter),
            '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
            '\x08' => KeyEvent::new(KeyCode::Char('h'), KeyModifiers::CONTROL),
            c => KeyEvent::from(KeyCode::Char(c)),
        };
        (0..)
            .zip(text.chars())
            .flat_map(|(n, c)| keyboard.read(event(c), start + Duration::from_millis(n * gap)))
            .collect()
    }

    #[test]
    fn a_broken_sequence_is_dropped_but_the_same_keys_typed_are_not() {
        assert_eq!(typed("\x1b[<0;5;7M3", 1), [KeyCode::Esc, KeyCode::Char('3')].map(Key::Plain));
        assert_eq!(typed("\x1bOA3", 1), [KeyCode::Esc, KeyCode::Char('3')].map(Key::Plain));
        assert_eq!(
            typed("\x1b[5", 200),
            [KeyCode::Esc, KeyCode::Char('['), KeyCode::Char('5')].map(Key::Plain)
        );
    }

    #[test]
    fn every_kind_of_enter_and_backspace_counts_once() {
        assert_eq!(
            typed("\r\n\n\r\x08", 1),
            [KeyCode::Enter, KeyCode::Enter, KeyCode::Enter, KeyCode::Backspace].map(Key::Plain)
        );
    }

    #[test]
    fn a_release_is_not_a_key() {
        let release = KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, KeyEventKind::Release);
        assert_eq!(Keyboard::default().read(release, Instant::now()), []);
    }
}
