//! Windows sends a paste as keys, all at once. Played as keys, it could end a game or quit.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};

/// Nobody types this many keys in the moment that it takes to read them, even with one held down.
const SHORTEST_PASTE: usize = 3;
/// The keys of a paste follow each other more closely than this, and the repeats of a held key do not.
const LONGEST_GAP: Duration = Duration::from_millis(25);

/// Reads the next event and, if that is text, all that follows hard on it.
pub fn read() -> io::Result<Vec<Event>> {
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
fn gather(mut events: Vec<Event>) -> Vec<Event> {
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

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyEvent, MouseEvent, MouseEventKind};

    use super::*;

    fn keys(text: &str) -> Vec<Event> {
        let code = |letter| if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) };
        let event =
            |letter, kind| Event::Key(KeyEvent::new_with_kind(code(letter), KeyModifiers::NONE, kind));
        text.chars()
            .flat_map(|letter| [KeyEventKind::Press, KeyEventKind::Release].map(|kind| event(letter, kind)))
            .collect()
    }

    #[test]
    fn neither_the_mouse_nor_an_alt_code_breaks_a_paste_up() {
        let mouse =
            MouseEvent { kind: MouseEventKind::Moved, column: 0, row: 0, modifiers: KeyModifiers::NONE };
        let alt_code = KeyEvent::new_with_kind(KeyCode::Char('’'), KeyModifiers::ALT, KeyEventKind::Release);
        let events =
            [keys("Zoë O"), vec![Event::Key(alt_code)], keys("Br"), vec![Event::Mouse(mouse)], keys("ien")];
        assert_eq!(gather(events.concat()), [Event::Mouse(mouse), Event::Paste("Zoë O’Brien".to_owned())]);
    }

    #[test]
    fn text_that_comes_at_once_is_a_paste_but_a_few_keys_or_a_held_one_are_not() {
        assert_eq!(gather(keys("Quinn\nAda")), [Event::Paste("Quinn\nAda".to_owned())]);
        for typed in [
            keys("n"),
            keys("5\n"),
            keys("jjjjj"),
            [keys("abc"), vec![Event::Key(KeyCode::Up.into())]].concat(),
        ] {
            assert_eq!(gather(typed.clone()), typed);
        }
    }
}
