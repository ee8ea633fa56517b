//! Scores, the picker and the editor, on screen.

use insta::assert_snapshot;
use tictactoe::engine::Mark;
use tictactoe::store::Store;
use tictactoe::tui::Exit;

use crate::driver::Driver;
use crate::support::{OPENER_WINS, board};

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
        .click("next game")
        .click("boards")
        .click("ring")
        .click("ring")
        .shows("[ring]");
    driver.click("help").click("Design your own").click("+").shows("6 +").click("back").click("yes");
    driver
        .click("tournament")
        .click("Add the computer")
        .click(" x")
        .click("Start")
        .click("first won")
        .click("play")
        .shows("Round 2 of 2")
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
    driver.keys("\nyg").shows("[Dent]").keys("b").shows("> Dent").shows("4x4, 3 in a row");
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
        .keys("sFoo\ng")
        .squares(OPENER_WINS)
        .keys("esfoo\n")
        .shows("Overwrite Foo?")
        .keys("yg")
        .shows("Player 1 1 0 0");
    driver
        .keys("b")
        .shows("Foo.txt")
        .click("F2 rename")
        .keys("Bar\n")
        .shows("> Bar")
        .hides("Foo")
        .keys("\n")
        .shows("[Bar]")
        .shows("Player 1 1 0 0");
    driver.keys("s→").shows("Bar Player 1 1").keys("\x1bbx").shows("Delete Bar?").keys("y");
    assert_eq!(std::fs::read_dir(driver.data.path().join("boards")).unwrap().count(), 0);
    driver.hides("Bar").keys("x").shows("Only your own boards");
}

#[test]
fn dragging_paints_in_the_editor_alone_and_holes_at_the_edge_show() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    let (left, top) = driver.keys("e").find("┌").unwrap();
    let (right, _) = driver.find("┐").unwrap();
    driver.drag_to(left + 1, top + 1);
    driver.shows("16 squares").hides("░").click_at(left + 1, top + 1);
    // The drag skips two squares, and comes back over its own holes.
    driver.drag_to(right - 1, top + 1);
    driver.drag_to(left + 1, top + 1);
    driver.shows("12 squares").shows("░░░").click_at(right - 1, top + 1);
    driver.drag_to(left + 1, top + 1);
    driver.shows("16 squares").keys("u").shows("12 squares").keys("u").shows("16 squares").keys("\x1b");
    driver.drag_to(left + 9, top + 1);
    assert_eq!(driver.moves(), "");
}

#[test]
fn saving_over_a_board_leaves_one_row_and_every_row_of_ones_own_can_be_deleted() {
    let mut driver = Driver::new(board("4x4"), 120, 30);
    driver.keys("e>sDent\ng").squares("1,1").keys("e>s\ny\x1bb").shows("> Dent").shows("4x6");
    driver.hides("Dent (playing)");
    driver
        .keys("xy")
        .hides("Dent")
        .keys("3x5\nvb")
        .click("3x5")
        .shows("Opened lately")
        .keys("xy")
        .hides("3x5");
    driver.keys("3x5\nvb").shows("3x5");
}

#[test]
fn a_board_that_is_edited_and_saved_over_keeps_its_opener() {
    let mut driver = Driver::new(board("4x4"), 120, 30);
    let boards = driver.data.path().join("boards");
    std::fs::create_dir_all(&boards).unwrap();
    std::fs::write(boards.join("mine.txt"), "O starts\n\n....\n....\n....\n").unwrap();
    driver.keys("b").click("mine").keys("\ne>s\nyg").shows("[mine]");
    let board = driver.game().board();
    assert_eq!((board.shape().cols(), board.opener()), (5, Mark::O));
    assert_eq!(Store::at(driver.data.path()).find_board("mine".as_ref(), None).unwrap(), **board);
}
