//! Windows sends a paste as keys, all at once. Played as keys, it could end a game or quit.

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

/// Nobody types this many keys in the moment that it takes to read them, even with one held down.
const SHORTEST_PASTE: usize = 3;

/// Events that arrived together, as one paste if they are all text.
pub fn gather(events: Vec<Event>) -> Vec<Event> {
    let presses =
        events.iter().filter(|event| !matches!(event, Event::Key(key) if key.kind == KeyEventKind::Release));
    let text: Option<String> = presses.map(letter_of).collect();
    let is_paste = |text: &String| {
        let first = text.chars().next();
        text.chars().count() >= SHORTEST_PASTE && text.chars().any(|letter| Some(letter) != first)
    };
    text.filter(is_paste).map_or(events, |text| vec![Event::Paste(text)])
}

fn letter_of(event: &Event) -> Option<char> {
    // AltGr, which types many letters, is reported as Ctrl and Alt together.
    let held = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let key =
        event.as_key_event().filter(|key| key.modifiers.contains(held) || !key.modifiers.intersects(held))?;
    match key.code {
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        code => code.as_char(),
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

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
    fn text_that_comes_at_once_is_a_paste_but_a_few_keys_or_a_held_one_are_not() {
        assert_eq!(gather(keys("Quinn\nAda")), [Event::Paste("Quinn\nAda".to_owned())]);
        for typed in
            [keys("n"), keys("5\n"), keys("jjjjj"), [keys("abc"), vec![Event::Resize(1, 1)]].concat()]
        {
            assert_eq!(gather(typed.clone()), typed);
        }
    }
}
