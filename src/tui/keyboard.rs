//! Turns what terminals really send into the keys that were meant.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::InputRequest;

use super::input::{Input, Typing};
use super::keys::Keymap;
use crate::engine::ascii_form;

/// Keys that come closer together than this were not typed by hand.
const MACHINE_SPEED: Duration = Duration::from_millis(50);
/// What the C key types on Russian, Bulgarian, Greek, Hebrew, Arabic, Persian, Thai and Korean layouts. Windows
/// reports Ctrl-C with this letter in place of the C.
const C_KEYS: [char; 10] = ['с', 'С', 'ъ', 'ψ', 'Ψ', 'ב', 'ؤ', 'ز', 'แ', 'ㅊ'];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum PreviousKey {
    #[default]
    Other,
    Escape,
    /// Part of an escape sequence that arrived in pieces.
    Sequence,
    Return,
}

#[derive(Default)]
pub struct Keyboard {
    previous: PreviousKey,
    previous_time: Option<Instant>,
    /// On Windows, which reports releases: whether the last event was a press, and the last keys pressed.
    is_key_down: bool,
    pressed: [Option<KeyCode>; 2],
}

impl Keyboard {
    /// The key that an event stands for, if any.
    pub fn read(&mut self, event: KeyEvent, now: Instant) -> Option<KeyEvent> {
        let is_release = event.kind == KeyEventKind::Release;
        let follows_press = std::mem::replace(&mut self.is_key_down, !is_release);
        if is_release {
            // A character that is typed as an Alt code comes as a release alone.
            let is_alone = !follows_press && !self.pressed.contains(&Some(event.code));
            let letter = event.code.as_char().filter(|letter| is_alone && !letter.is_ascii());
            return letter.map(|letter| KeyCode::Char(letter).into());
        }
        self.pressed = [Some(event.code), self.pressed[0]];
        let is_recent = self.previous_time.replace(now).is_some_and(|then| now - then < MACHINE_SPEED);
        let previous = if is_recent { self.previous } else { PreviousKey::Other };
        let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        let key;
        (self.previous, key) = match (previous, event.code, held) {
            // The digits of a broken mouse report must not play moves.
            (PreviousKey::Escape, KeyCode::Char('[' | 'O'), _)
            | (PreviousKey::Sequence, KeyCode::Char(' '..='?'), _) => (PreviousKey::Sequence, None),
            (PreviousKey::Sequence, KeyCode::Char('@'..='~'), KeyModifiers::NONE)
            | (PreviousKey::Return, KeyCode::Char('j'), KeyModifiers::CONTROL) => (PreviousKey::Other, None),
            (_, KeyCode::Char('j'), KeyModifiers::CONTROL) => {
                (PreviousKey::Other, Some(KeyCode::Enter.into()))
            }
            // With Caps Lock on, Windows reports the capital.
            (_, KeyCode::Char(letter), KeyModifiers::CONTROL | KeyModifiers::ALT) => {
                (PreviousKey::Other, Some(KeyEvent::new(KeyCode::Char(letter.to_ascii_lowercase()), held)))
            }
            // AltGr is reported as both.
            (_, code @ KeyCode::Char(_), _) => (PreviousKey::Other, Some(code.into())),
            (_, KeyCode::Esc, _) => (PreviousKey::Escape, Some(KeyCode::Esc.into())),
            (_, KeyCode::Enter, _) => (PreviousKey::Return, Some(KeyEvent::new(KeyCode::Enter, held))),
            (_, code, _) => (PreviousKey::Other, Some(KeyEvent::new(code, held))),
        };
        key
    }
}

/// What a key comes to on one screen.
pub enum KeyMeaning {
    Input(Input),
    Quit,
    Suspend,
    /// Esc with another key hard on its heels, which looks like Alt and that key.
    EscapeThen(KeyCode),
    Unbound,
    /// A letter of another alphabet, so that no key of the game can work.
    OtherLayout,
    /// It is no key of a field, and must not run a command of the game from inside one.
    Ignored,
}

pub fn meaning(mut key: KeyEvent, typing: Typing, keymap: Keymap) -> KeyMeaning {
    use KeyCode::{BackTab, Char, Down, Enter, Esc, F, PageDown, PageUp, Tab, Up};
    let is_in_field = matches!(typing, Typing::Everything);
    // A name keeps the letters that it is typed in.
    if let (Char(letter), false) = (key.code, is_in_field) {
        key.code = Char(ascii_form(letter));
    }
    let leaves_field = matches!(key.code, Enter | Esc | Tab | BackTab | Up | Down | PageUp | PageDown | F(_));
    match (key.code, key.modifiers, edit_for(key)) {
        (Char('c'), KeyModifiers::CONTROL, _) => KeyMeaning::Quit,
        // Outside a field no other Ctrl key is in use, so there this also serves the layouts that are not listed.
        (Char(letter), KeyModifiers::CONTROL, _)
            if C_KEYS.contains(&letter) || !letter.is_ascii() && !is_in_field =>
        {
            KeyMeaning::Quit
        }
        (Char('z'), KeyModifiers::CONTROL, _) => KeyMeaning::Suspend,
        (.., Some(edit)) if typing.takes(edit) => KeyMeaning::Input(Input::Edit(edit)),
        (code, ..) if is_in_field => {
            let action = keymap.action(code).filter(|_| leaves_field);
            action.map_or(KeyMeaning::Ignored, |action| KeyMeaning::Input(action.into()))
        }
        (code @ (Char(_) | Enter), KeyModifiers::ALT, _) => KeyMeaning::EscapeThen(code),
        (Char(_), KeyModifiers::CONTROL, _) => KeyMeaning::Unbound,
        // The Latin letters, accented ones included, end where the Greek ones begin.
        (Char(letter @ '\u{370}'..), ..) if letter.is_alphabetic() => KeyMeaning::OtherLayout,
        (code, ..) => {
            keymap.action(code).map_or(KeyMeaning::Unbound, |action| KeyMeaning::Input(action.into()))
        }
    }
}

/// What a key does to a line of text.
fn edit_for(mut key: KeyEvent) -> Option<InputRequest> {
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

/// Nobody types this many keys in the moment that it takes to read them, even with one held down.
const SHORTEST_PASTE: usize = 3;
/// The keys of a paste follow each other more closely than this, and the repeats of a held key do not.
const LONGEST_GAP: Duration = Duration::from_millis(25);

/// Reads the next event and, if that is text, all that follows hard on it. Windows sends a paste as keys, all at
/// once, and played as keys it could end a game or quit.
pub fn read_burst() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    let mut last_letter = letter_of(&events[0]).map(|_| Instant::now());
    while let Some(time_left) = last_letter.and_then(|time| LONGEST_GAP.checked_sub(time.elapsed()))
        && event::poll(time_left)?
    {
        let event = event::read()?;
        last_letter = letter_of(&event).map(|_| Instant::now()).or(last_letter);
        events.push(event);
    }
    Ok(gather(events))
}

/// Events that arrived together, with their keys as one paste if those are all text.
pub fn gather(mut events: Vec<Event>) -> Vec<Event> {
    let (mut text, mut pressed) = (String::new(), Vec::new());
    for event in events.iter().filter(|event| event.is_key()) {
        let is_release = event.as_key_event().is_some_and(|key| key.kind == KeyEventKind::Release);
        match letter_of(event) {
            Some(letter) if !is_release => {
                text.push(letter);
                pressed.push(letter);
            }
            // A character that the keyboard lacks is sent as an Alt code, which comes as a release alone.
            Some(letter) => match pressed.iter().position(|&down| down == letter) {
                Some(at) => _ = pressed.remove(at),
                None => text.extend(Some(letter).filter(|letter| !letter.is_ascii())),
            },
            None if is_release => {}
            None => return events,
        }
    }
    let is_varied = text.chars().any(|letter| !text.starts_with(letter));
    if text.chars().count() >= SHORTEST_PASTE && is_varied {
        events.retain(|event| !event.is_key());
        events.push(Event::Paste(text));
    }
    events
}

fn letter_of(event: &Event) -> Option<char> {
    // AltGr, which types many letters, is reported as Ctrl and Alt together.
    let held = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let key = event.as_key_event()?;
    let is_command = key.modifiers.intersects(held) && !key.modifiers.contains(held);
    if is_command && key.kind != KeyEventKind::Release {
        return None;
    }
    match key.code {
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        code => code.as_char(),
    }
}
