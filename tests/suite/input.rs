//! From what a terminal sends to what the player meant.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers, MouseEvent, MouseEventKind};
use tictactoe::engine::{Direction, Shape, Square, board_file};
use tictactoe::play::Id;
use tictactoe::tui::keyboard::{Keyboard, gather};
use tictactoe::tui::keys::Keymap::{self, *};
use tictactoe::tui::keys::{Action, HELP_WIDTH};
use tictactoe::tui::screens::cursor::step;
use tictactoe::tui::screens::play::Pause;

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
fn windows_has_its_own_ways_with_caps_lock_and_alt_codes() {
    let mut keyboard = Keyboard::default();
    let mut read = |letter, modifiers, kind| {
        keyboard.read(KeyEvent::new_with_kind(KeyCode::Char(letter), modifiers, kind), Instant::now())
    };
    let (none, control) = (KeyModifiers::NONE, KeyModifiers::CONTROL);
    assert_eq!(read('C', control, KeyEventKind::Press), Some(KeyEvent::new(KeyCode::Char('c'), control)));
    assert_eq!(read('C', control, KeyEventKind::Release), None);
    assert_eq!(read('é', none, KeyEventKind::Release), Some(KeyCode::Char('é').into()));
    // Two keys that overlap are typed once each.
    assert!(['ж', 'й'].iter().all(|&letter| read(letter, none, KeyEventKind::Press).is_some()));
    assert!(['ж', 'й'].iter().all(|&letter| read(letter, none, KeyEventKind::Release).is_none()));
}

#[test]
fn a_release_is_not_a_key() {
    let release = KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, KeyEventKind::Release);
    assert_eq!(Keyboard::default().read(release, Instant::now()), None);
}

fn keys(text: &str) -> Vec<Event> {
    let code = |letter| if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) };
    let event = |letter, kind| Event::Key(KeyEvent::new_with_kind(code(letter), KeyModifiers::NONE, kind));
    text.chars()
        .flat_map(|letter| [KeyEventKind::Press, KeyEventKind::Release].map(|kind| event(letter, kind)))
        .collect()
}

#[test]
fn neither_the_mouse_nor_an_alt_code_breaks_a_paste_up() {
    let mouse = MouseEvent { kind: MouseEventKind::Moved, column: 0, row: 0, modifiers: KeyModifiers::NONE };
    let alt_code = KeyEvent::new_with_kind(KeyCode::Char('’'), KeyModifiers::ALT, KeyEventKind::Release);
    let events =
        [keys("Zoë O"), vec![Event::Key(alt_code)], keys("Br"), vec![Event::Mouse(mouse)], keys("ien")];
    assert_eq!(gather(events.concat()), [Event::Mouse(mouse), Event::Paste("Zoë O’Brien".to_owned())]);
}

#[test]
fn text_that_comes_at_once_is_a_paste_but_a_few_keys_or_a_held_one_are_not() {
    assert_eq!(gather(keys("Quinn\nAda")), [Event::Paste("Quinn\nAda".to_owned())]);
    for typed in
        [keys("n"), keys("5\n"), keys("jjjjj"), [keys("abc"), vec![Event::Key(KeyCode::Up.into())]].concat()]
    {
        assert_eq!(gather(typed.clone()), typed);
    }
}

const SCREENS: [Keymap; 11] =
    [Play, Picker, Form, Prompt, Menu, Levels, Round, Scores, Review, Puzzles, Editor];

#[test]
fn a_letter_keeps_its_meaning_from_screen_to_screen() {
    let meaning = |action| match action {
        Action::Names => Action::Rename,
        Action::EndTournament => Action::Remove,
        // These two keep their usual letters: s saves in the editor, and z asks for one more puzzle.
        Action::Save => Action::Scores,
        Action::Puzzles => Action::NewGame,
        action => action,
    };
    for letter in ('a'..='z').map(Char) {
        let meanings: Vec<_> =
            SCREENS.iter().filter_map(|screen| screen.action(letter)).map(meaning).collect();
        assert!(meanings.iter().all(|&each| each == meanings[0]), "{letter}: {meanings:?}");
    }
}

#[test]
fn the_help_fits_the_smallest_window() {
    for keymap in SCREENS {
        let label = keymap
            .bindings()
            .filter(|binding| !binding.help.is_empty())
            .map(|binding| binding.label.len())
            .max()
            .unwrap();
        for binding in keymap.bindings() {
            assert!(label + binding.help.len() <= HELP_WIDTH.into(), "{}", binding.help);
        }
    }
}

#[test]
fn it_skips_holes_and_stops_at_edges() {
    let shape = board_file::from_rows(&["..#.", "..##", "...."]).unwrap();
    assert_eq!(step(&shape, Square::new(0, 1), Direction::RIGHT), Square::new(0, 3));
    assert_eq!(step(&shape, Square::new(0, 3), Direction::DOWN), Square::new(2, 3));
    assert_eq!(step(&shape, Square::new(1, 1), Direction::RIGHT), Square::new(1, 1));
    assert_eq!(step(&shape, Square::new(2, 2), Direction::UP), Square::new(2, 2));
}

#[test]
fn it_reaches_every_square_of_every_shape_from_anywhere() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1_000 {
        let density = rng.f64().powi(2);
        let shape = Shape::from_fn(rng.usize(1..=10), rng.usize(1..=10), |_| rng.f64() < density).unwrap();
        let squares: BTreeSet<_> = shape.squares().collect();
        let mut waiting = Vec::from_iter(rng.choice(&squares).copied());
        let mut reached = BTreeSet::new();
        while let Some(square) = waiting.pop() {
            if reached.insert(square) {
                waiting.extend(Direction::ARROWS.map(|arrow| step(&shape, square, arrow)));
            }
        }
        assert_eq!(reached, squares, "{:?}", board_file::rows(&shape));
    }
}

#[test]
fn a_held_key_never_gets_through_but_a_fresh_press_does() {
    let (mut pause, start) = (Pause::new(Duration::from_millis(800)), Instant::now());
    pause.begin(Id(1), start);
    let mut press = |millis| pause.lets_through(Id(1), start + Duration::from_millis(millis));
    assert!(!(660..3_000).step_by(40).any(&mut press));
    assert!(press(3_300));
}
