//! The main screen.

use std::collections::BTreeSet;
use std::time::Duration;

use crossterm::event::Event;
use insta::assert_snapshot;
use ratatui::style::Color;
use tictactoe::engine::{Mark, board_file};
use tictactoe::tui::{Message, Options, Palette, Theme};

use crate::driver::{COLOURED, Driver};
use crate::support::{OPENER_WINS, board, custom, rectangle};

#[test]
fn snapshots() {
    assert_snapshot!("first_launch", Driver::new(board("classic"), 80, 24).text());
    assert_snapshot!("classic_won", Driver::new(board("classic"), 80, 24).keys("c14253").text());
    assert_snapshot!("classic_tied_smallest", Driver::new(board("classic"), 40, 12).keys("c51932846").text());
    assert_snapshot!(
        "4x4_smallest",
        Driver::new(board("4x4"), 40, 12).squares(OPENER_WINS).keys("n").squares("2,2 3,3").keys("↑").text()
    );
    assert_snapshot!("shaped", Driver::new(board("shaped"), 80, 24).squares("1,1 10,8").keys("↑").text());
    assert_snapshot!(
        "gomoku",
        Driver::new(board("gomoku"), 80, 24).keys("c").squares("8,8 15,15").keys("←").text()
    );
    assert_snapshot!("fifteen", Driver::new(board("fifteen"), 80, 24).keys("c83542").text());
    assert_snapshot!(
        "32x32_scrolled",
        Driver::new(rectangle(32, 32, 5), 80, 24).squares("30,30 22,20").keys("←").text()
    );
    assert_snapshot!("too_small", Driver::new(board("classic"), 39, 12).text());
    assert_snapshot!("help", Driver::new(board("classic"), 80, 24).keys("?").text());
}

/// Clicks on every character of the screen's board side, and checks that any mark appears right there.
#[test]
fn every_visible_square_takes_its_own_clicks_at_every_size() {
    let holed = custom(board_file::from_rows(&["..#..", ".#.#.", "....."]).unwrap(), 3);
    let cases = [
        (board("classic"), 9),
        (board("4x4"), 16),
        (holed, 12),
        (board("shaped"), 59),
        (rectangle(32, 32, 5), 1024),
    ];
    for ((board, squares), (width, height)) in cases
        .into_iter()
        .flat_map(|case| [(40, 12), (56, 16), (80, 24), (150, 42)].map(|size| (case.clone(), size)))
    {
        let mut driver = Driver::unsaved(board.clone(), width, height);
        driver.keys(if driver.game().humans() == 1 { "c" } else { "" });
        let (pane, top) = driver.find("╭").map_or((width, 2), |(left, _)| (left, 1));
        let (scale, mut hit) = (1 + height / 20, BTreeSet::new());
        for (x, y) in (top..height - 2).flat_map(|y| (0..pane).step_by(scale.into()).map(move |x| (x, y))) {
            driver.click_at(x, y);
            let Some(&square) = driver.game().position.moves().first() else { continue };
            let is_mark = |x: u16, y: u16| {
                driver.buffer.cell((x, y)).is_some_and(|cell| matches!(cell.fg, Color::Indexed(167 | 32)))
            };
            // Only the margins of a large square are left uncoloured.
            assert!(
                (x.saturating_sub(3)..(x + 4).min(pane)).any(|near| is_mark(near, y)),
                "{square} from {x},{y}:\n{}",
                driver.text()
            );
            hit.insert(square);
            driver.press('u');
        }
        let fits = squares <= 16 || squares == 59 && height >= 24 || height > 40;
        assert!(
            if fits { hit.len() == squares } else { hit.len() >= 25 },
            "{} on {width}x{height}: {}",
            board.name(),
            hit.len()
        );
    }
}

#[test]
fn a_board_that_cannot_fit_scrolls_with_the_cursor() {
    let mut driver = Driver::new(rectangle(32, 32, 5), 40, 12);
    assert_eq!(driver.keys(&"↓→".repeat(40)).shows("32 · ·").reversed(), " ·");
    driver.keys("\n").keys(&"kh".repeat(40)).hides("32").keys(" ");
    assert_eq!(driver.moves(), "32,32 1,1");
}

#[test]
fn a_scrolled_board_stays_put_while_another_screen_shows_one() {
    let mut driver = Driver::new(rectangle(32, 32, 9), 50, 14);
    let before = driver.keys(&"↓".repeat(40)).keys("↑↑↑").text();
    assert_eq!(driver.keys("b").click("wheel").keys("\x1b").text(), before);
}

#[test]
fn a_refused_move_says_why() {
    let mut driver = Driver::new(board("shaped"), 80, 24);
    driver.squares("1,1 1,1").shows("already taken by X");
    driver
        .squares("2,5")
        .shows("a hole")
        .squares("11,1")
        .shows("off the board")
        .squares("7")
        .shows("such as 2,3");
    driver.keys("9,9\x1b").shows("Player 2 to move").keys("2 9\x081").shows("2 1_").keys("\n");
    assert_eq!(driver.moves(), "1,1 2,1");
    driver.squares("1,2 2,2 1,3 3,3").shows("Player 1 wins").keys("u").shows("final");
}

#[test]
fn each_variant_keeps_its_game_and_score() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver
        .squares(OPENER_WINS)
        .keys("n")
        .squares("4,4")
        .keys("v")
        .shows("[shaped]")
        .keys("V")
        .shows("[classic]");
    driver.click("4x4").shows("O Player 1           1  0  0   1");
    assert_eq!(driver.moves(), "4,4");
}

#[test]
fn a_late_answer_never_lands_in_another_game() {
    for interruption in ['n', 'u', 'v'] {
        let mut driver = Driver::new(board("classic"), 80, 24);
        driver.press('1');
        let late = driver.inbox.iter().find(|message| matches!(message, Message::Update(..))).unwrap();
        driver.press(interruption);
        driver.press(if interruption == 'v' { '\n' } else { '9' });
        driver.send(late);
        assert_eq!(driver.game().position.moves().len(), 1, "after {interruption}");
    }
}

#[test]
fn asking_for_a_hint_while_the_computer_thinks_does_not_count_as_help() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    ['1', 'i'].into_iter().for_each(|key| driver.press(key));
    assert!(!driver.shows("not your turn").game().assisted);
}

#[test]
fn settings_apply_at_once_before_a_move_and_from_the_next_game_after_one() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("d1\n").shows("X Computer (easy)").keys("f").shows("O Computer (easy)").shows("I chose");
    driver.keys("f5c").shows("computer, next human");
    assert_eq!(driver.game().position.moves().len(), 2);
    driver.keys("n↑").shows("Player 1 to move (O)");
}

#[test]
fn a_paste_fills_a_field() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("p").send(Message::Terminal(Event::Paste("A\x1bda\u{202e}\n".to_owned())));
    driver.keys("\n\n").shows("O Ada ");
}

#[test]
fn names_in_any_script_line_up_and_bad_ones_are_refused() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("p\x08\n").shows("cannot be empty").keys(&"q".repeat(25)).keys("\n").shows("too long");
    driver.keys("\x1bp山田\n山田\n").shows("both be called").keys("\x08\x08Zoe\u{301}\n");
    driver.shows("X 山田               0  0  0   0 │").shows("O Zoe\u{301}                0  0  0   0 │");
}

#[test]
fn every_theme_shows_the_cursor_the_last_move_and_the_winning_line() {
    let themes = [Palette::None, Palette::Eight, Palette::Full]
        .into_iter()
        .flat_map(|palette| [false, true].map(|ascii| Theme { palette, ascii }));
    for (theme, (width, height)) in themes.flat_map(|theme| [(40, 12), (80, 24)].map(|size| (theme, size))) {
        let mut driver = Driver::with(board("4x4"), width, height, Options::new(Duration::ZERO, theme));
        let before = driver.squares("1,1 2,1 1,2 2,2").text();
        assert_ne!(driver.keys("↓").text(), before);
        driver.shows(if height == 12 {
            "(O)"
        } else if theme.ascii {
            "+|"
        } else {
            "•"
        });
        assert!(
            driver.squares("1,3").text().matches(theme.glyph('┃', '#')).count() >= 4
                && driver.reversed().is_empty()
        );

        for keys in ["", "?", "\x1bb↓↓↓↓↓", "\x1bs", "\x1bt", "\x1br", "\x1be→\n", "\x1bynp"] {
            keys.chars().for_each(|key| driver.press(key));
            assert!(!theme.ascii || driver.text().is_ascii(), "{}", driver.text());
            let is_allowed = |colour| match theme.palette {
                Palette::None => colour == Color::Reset,
                Palette::Eight => !matches!(colour, Color::Indexed(_) | Color::Rgb(..)),
                Palette::Full => true,
            };
            assert!(driver.buffer.content.iter().all(|cell| is_allowed(cell.fg) && cell.bg == Color::Reset));
        }
    }
}

#[test]
fn a_long_name_does_not_push_the_result_out_of_a_narrow_pane() {
    let mut driver = Driver::new(board("4x4"), 40, 12);
    driver.keys("pGrandma Wilhelmina-Rose\n\n").squares(OPENER_WINS).shows("X Gran~ beat Play~");
}

#[test]
fn a_game_that_was_left_comes_back_with_u_or_from_the_past_games() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    assert_eq!(driver.squares("2,2 1,1").keys("n").shows("u brings it back").keys("u").moves(), "2,2 1,1");
    driver.keys("n").squares(OPENER_WINS).keys("s←").shows("Unfinished, 2 moves").keys("↓\n");
    assert_eq!(driver.moves(), "2,2 1,1");
}

#[test]
fn renaming_from_the_scores_keeps_the_score_and_offers_to_merge() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("pAdda\nBen\n").squares(OPENER_WINS).keys("pAda\n\nn").squares(OPENER_WINS);
    driver.keys("spben\n").shows("have met").keys("\x1bpAdda\n").shows("Merge Ada into Adda").keys("y");
    driver.keys("pAda Lovelace\n\x1b").shows("Ada Lovelace       2  0  0");
}

#[test]
fn a_loss_is_the_computers_win_in_its_own_colour() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    let at = driver.keys("124").find("The computer wins").unwrap();
    assert_eq!(Some(driver.buffer[at].fg), COLOURED.mark(Mark::X).fg);
    driver.shows("Computer (hard) beat You");
}

#[test]
fn enter_or_a_click_starts_the_next_game_but_only_after_a_pause() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    assert_eq!(driver.squares(OPENER_WINS).keys("\n").moves(), "");
    assert_eq!(driver.squares(OPENER_WINS).click("wins").moves(), "");
    let pause = Duration::from_secs(3_600);
    let mut driver = Driver::with(board("4x4"), 80, 24, Options { think: pause, pause, theme: COLOURED });
    driver.squares(OPENER_WINS).keys("\n ").click("┏").shows("Player 1 wins");
}

#[test]
fn the_smallest_window_shows_every_column_of_gomoku_and_the_last_move() {
    let mut driver = Driver::new(board("gomoku"), 40, 12);
    assert_snapshot!("gomoku_smallest", driver.keys("c").squares("1,1 15,15").text());
    // The move that is taken back to is far from the cursor, as a reply can be.
    driver.keys("u").shows("•X");
    assert_eq!(driver.reversed(), "•X");
}

#[test]
fn a_run_of_results_brings_one_suggestion() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver
        .keys("124n124")
        .hides("press d")
        .keys("n124")
        .shows("Nobody can beat hard here; press d for medium.");
    driver
        .keys("d")
        .shows("> 4 medium")
        .keys("\n")
        .shows("Computer (medium)")
        .keys("d10\n124")
        .shows("The computer wins")
        .hides("press d");

    let mut driver = Driver::new(board("4x4"), 80, 24);
    (0..3).for_each(|_| _ = driver.squares(OPENER_WINS).hides("fair").keys("n"));
    driver.squares(OPENER_WINS).shows("Whoever opens here can always win; ring (b) is fair.");
    driver.keys("n").squares(OPENER_WINS).hides("fair");

    // Classic is a draw, so there the opener's run is luck.
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("c14253n14253n14253n14253").hides("fair");
}
