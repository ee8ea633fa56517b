//! Tournaments, scores, the coach, the picker and the editor, on screen.

use insta::assert_snapshot;
use tictactoe::tui::Exit;

use crate::driver::Driver;
use crate::support::{OPENER_WINS, REPLIER_WINS, board};

#[test]
fn a_tournament_runs_from_the_form_to_a_champion_and_a_rematch() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("t↓↓Ada\nBen\n\nada⇟\n").shows("entered twice").keys("↑↑↑\x08\x08\x08Cy");
    assert_snapshot!("tournament_form", driver.text());
    driver.keys("⇟\n").shows("Game 1 of 6").squares("1,1");
    for key in ["u", "i", "a"] {
        driver.keys(key).shows("No undo or hints");
    }
    driver.keys("vvv").shows("Game 1 of 6").keys("n").shows("Resign for Cy?").keys("n").shows("Cy to move");
    driver.keys("ny").shows("Ben wins by resignation");
    for game in [REPLIER_WINS, OPENER_WINS] {
        driver.keys("n").squares(game);
    }
    assert_snapshot!("tournament_pane", driver.text());
    for game in [OPENER_WINS, OPENER_WINS, REPLIER_WINS] {
        driver.keys("n").squares(game);
    }
    driver.shows("Champion: Ada").keys("n");
    assert_snapshot!("tournament_cross_table", driver.text());
    driver.keys("m").shows("Game 1 of 6").keys("tx").shows("Player 1 to move");
    driver
        .keys("s")
        .shows("6 games on record")
        .click("Tournaments")
        .shows("6/6")
        .keys("\n")
        .shows("Cross-table");
}

#[test]
fn typing_over_the_computer_enters_a_person_and_leaving_the_form_asks() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver
        .keys("t↓↓↓Monique")
        .shows("Monique")
        .keys("\x1b")
        .shows("Discard these entrants?")
        .keys("n⇟q")
        .shows("Quit and discard");
    driver.keys("n\n").shows("Monique");
}

#[test]
fn in_the_smallest_window_a_full_field_shows_who_is_playing() {
    let mut driver = Driver::new(board("4x4"), 40, 12);
    driver.keys(&format!("t{}⇟\n", "⇟↑↑\n".repeat(6)));
    for _ in 0..4 {
        driver.shows("> X ").shows("  O ").squares(OPENER_WINS).keys("n");
    }
    assert_snapshot!("cross_table_smallest", driver.keys("t").text());
    assert_snapshot!("scores_smallest", driver.keys("\x1bs→").text());
}

#[test]
fn a_key_skips_a_game_between_computers() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("t↓↓→⇟");
    driver.press('\n');
    driver.shows("Enter skips ahead").keys("\n");
    assert!(driver.game().is_over());
}

#[test]
fn the_mouse_alone_reaches_everything() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver
        .click("opponent")
        .click("  1  ")
        .click("  4  ")
        .click("  2  ")
        .click("  5  ")
        .click("  3  ")
        .shows("Player 1 wins");
    driver
        .click("review")
        .shows("mistake")
        .click("back")
        .click("boards")
        .click("ring")
        .click("ring")
        .shows("[ring]");
    driver.click("help").click("Board editor").click("+").shows("6 +").click("back").click("yes");
    driver
        .click("tournament")
        .click("Add the computer")
        .click(" x")
        .click("Start")
        .shows("Game 1 of 2")
        .click("quit");
    assert_eq!(driver.exit, Some(Exit::Quit));
}

#[test]
fn starting_the_score_afresh_asks_and_keeps_the_games() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.squares(OPENER_WINS).keys("sxn\x1b").shows("Player 1           1  0  0");
    driver
        .keys("sxy")
        .shows("Player 1           0  0  0")
        .keys("s")
        .shows("1 game on record")
        .keys("←")
        .shows("Player 1 won");
}

#[test]
fn a_hint_moves_the_cursor_and_marks_the_game_as_assisted() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("c142i").shows("Hint: 3 blocks their line.").keys("\n");
    assert_eq!((driver.moves().as_str(), driver.game().assisted), ("1,1 2,1 1,2 1,3", true));
}

#[test]
fn the_overlay_scores_every_square_and_marks_each_game_that_it_is_on_for() {
    assert_snapshot!("overlay", Driver::new(board("classic"), 80, 24).keys("c52a").text());
    let mut driver = Driver::new(board("4x4"), 40, 12);
    assert_snapshot!("overlay_smallest", driver.keys("a").text());
    assert!(driver.keys("n").game().assisted);
    assert!(!driver.keys("an").game().assisted);
}

#[test]
fn a_review_opens_on_the_mistake_and_plays_on_unscored() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("r").shows("Finish a game first").keys("c1593748r");
    assert_snapshot!("review", driver.text());
    driver.keys("→").shows("Move 5 of 7").keys("←←").shows("Move 3 of 7").keys("→p").shows("Practice");
    driver
        .keys("248")
        .shows("Player 2 wins")
        .keys("ns")
        .shows("1 game on record")
        .keys("r↓r")
        .shows("3 allowed a fork");
}

#[test]
fn the_picker_previews_each_board_with_its_verdict_and_takes_a_size() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("b").shows("Draw with best play").keys("↓");
    assert_snapshot!("picker", driver.text());
    driver
        .keys("2x2\n")
        .shows("No line of 3 fits")
        .keys("\x08\x08\x084x5 k4")
        .shows("Draw with best play")
        .keys("\n")
        .shows("[4x5] 4 in a row");
}

#[test]
fn the_editors_verdict_follows_the_shape_and_a_saved_board_can_be_played() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver
        .keys("e")
        .shows("Draw with best play")
        .keys(">")
        .shows("X wins in 4 moves")
        .keys("]?")
        .shows("get 4 in a row")
        .hides("kept")
        .keys("\x1b]")
        .shows("No line fits");
    driver.keys("s").shows("No line of 5 fits").keys("uu\n");
    assert_snapshot!("editor", driver.text());
    driver.keys("q").shows("discard").keys("n\x1b").shows("Discard your edits?").keys("n");
    driver.keys("sgomoku\n").shows("built-in").keys("\x1bsDent\n").shows("Saved as Dent");
    let file = driver.data.path().join("boards/Dent.txt");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "Dent\nk = 3\n\n....\n.#..\n....\n");

    driver.keys("+s\n").shows("Overwrite Dent?").keys("n");
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 6);
    driver.keys("\nyp").shows("[Dent]").keys("b").shows("> Dent").shows("4x4, 3 in a row");
}

#[test]
fn a_saved_board_keeps_its_games_through_a_new_spelling_and_a_new_name_and_can_be_deleted() {
    let mut driver = Driver::new(board("4x4"), 120, 30);
    driver.keys("e>");
    for (name, reason) in
        [("Scores", "a command"), ("CON.x", "a device"), ("9x9", "built-in"), ("a.txt", ".txt")]
    {
        driver.keys(&format!("s{name}\n")).shows(reason).keys("\x1b");
    }
    driver
        .keys("sFoo\np")
        .squares(OPENER_WINS)
        .keys("esfoo\n")
        .shows("Overwrite Foo?")
        .keys("yp")
        .shows("Player 1 1 0 0");
    driver
        .keys("b")
        .shows("Foo.txt")
        .keys("rBar\n")
        .shows("> Bar")
        .hides("Foo")
        .keys("\n")
        .shows("[Bar]")
        .shows("Player 1 1 0 0");
    driver.keys("s→").shows("Bar Player 1 1").keys("\x1bbx").shows("Delete Bar?").keys("y");
    assert_eq!(std::fs::read_dir(driver.data.path().join("boards")).unwrap().count(), 0);
    driver.keys("x").shows("Only your own saved boards");
}
