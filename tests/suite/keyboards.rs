//! Keys, scripts and window sizes that are not the usual ones.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::CellWidth;
use ratatui::layout::Rect;
use tictactoe::engine;
use tictactoe::tui::{Exit, Message};
use unicode_segmentation::UnicodeSegmentation;

use crate::driver::Driver;
use crate::support::{OPENER_WINS, board};

fn alt(driver: &mut Driver, letter: char) -> &mut Driver {
    driver.send(Message::Terminal(Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::ALT))));
    driver
}

/// The keys that open each field, with no text in it.
const FIELDS: [&str; 5] = ["p\x15", "es\x15", "b1\x15", "t\x15", "sp\x15"];

#[test]
fn every_field_takes_the_usual_editing_keys_and_runs_no_command() {
    for opening in FIELDS {
        let mut driver = Driver::new(board("4x4"), 80, 24);
        driver.squares(OPENER_WINS).keys(opening).keys("quiet bev lee");
        alt(alt(alt(&mut driver, 'b'), 'b'), 'n').keys("\x7fn\x05\x17x\x01\x04Q").shows("Quiet nev x");
        alt(&mut driver, 'd').keys("\x06\x0b?").shows("Qn?").hides("nev");
        // The terminal's own cursor is at the caret, where an input method composes.
        let (x, y) = driver.find("Qn?").unwrap();
        driver.terminal.backend_mut().assert_cursor_position((x + 3, y));
        assert_eq!(
            (driver.keys("\x15").hides("Qn?").exit, driver.moves()),
            (None, OPENER_WINS.to_owned()),
            "{opening:?}"
        );
    }
}

#[test]
fn full_width_forms_read_as_plain_ones_but_not_in_a_name() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    assert_eq!(driver.keys("ｃ５").moves(), "2,2");
    assert_eq!(driver.keys("ｖ２、３\n４　１\n").moves(), "2,3 4,1");
    driver.keys("ｂ５ｘ６　４\n").shows("[5x6] 4 in a row").keys("ｐＡｄａ\n\n").shows("Ａｄａ");
}

#[test]
fn a_key_with_no_action_points_to_the_help() {
    for (screen, key) in [("", "é"), ("", "\x07"), ("s", "y"), ("e", "ü"), ("b", "z")] {
        Driver::new(board("classic"), 80, 24).keys(screen).keys(key).shows("? lists the keys");
    }
}

#[test]
fn names_are_measured_as_ratatui_measures_them() {
    for name in ["ｶﾞｸ", "ﾊﾟﾋﾟﾌﾟ", "山田", "Zoe\u{301}", "प्रिया", "👩‍👩‍👧", "لا", "Ada"]
    {
        assert_eq!(
            engine::width(name),
            name.graphemes(true).map(|cluster| usize::from(cluster.cell_width())).sum::<usize>(),
            "{name}"
        );
    }
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver
        .keys("pｶﾞｸｶﾞ\n\n")
        .squares(OPENER_WINS)
        .shows("X ｶﾞｸｶﾞ 1 0 0 1 │")
        .shows("ｶﾞｸｶﾞ beat Player 2")
        .shows("ｶﾞｸｶﾞ wins!");
    let [ours, theirs] = ["1  0  0", "0  1  0"].map(|figures| driver.find(figures).unwrap().0);
    assert_eq!(ours, theirs);
    driver.keys("s").shows("ｶﾞｸｶﾞ 1 0 0");
}

#[test]
fn in_a_window_too_small_to_draw_only_quit_acts() {
    let mut driver = Driver::new(board("classic"), 39, 12);
    driver.keys("5\nvt").paste("1,1").click("larger");
    driver.buffer.resize(Rect::new(0, 0, 80, 24));
    driver.draw();
    assert_eq!(driver.keys("↑").shows("[classic]").moves(), "");
    assert_eq!(Driver::new(board("classic"), 5, 2).keys("q").exit, Some(Exit::Quit));
}

#[test]
fn under_another_layout_the_notice_says_so_and_ctrl_c_still_quits() {
    for (keys, c_key) in [("т", 'с'), ("νp", 'ψ'), ("ա", 'գ')] {
        let mut driver = Driver::new(board("classic"), 80, 24);
        driver.keys(&keys[..2]).shows("on another layout").keys(&keys[2..]);
        let ctrl_c = KeyEvent::new(KeyCode::Char(c_key), KeyModifiers::CONTROL);
        driver.send(Message::Terminal(Event::Key(ctrl_c)));
        assert_eq!(driver.exit, Some(Exit::Quit), "{c_key}");
    }
}
