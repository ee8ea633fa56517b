//! Running a tournament on the screen.

use insta::assert_snapshot;

use crate::driver::Driver;
use crate::support::{OPENER_WINS, REPLIER_WINS, board};

fn started(names: &str, width: u16, height: u16) -> Driver {
    let mut driver = Driver::new(board("4x4"), width, height);
    driver.keys("t").paste(names).keys("\n");
    driver
}

fn class(pupils: usize) -> String {
    (1..=pupils).map(|number| format!("Pupil {number}\r\n")).collect()
}

#[test]
fn a_tournament_runs_from_the_form_to_a_champion_and_a_rematch() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("tAda\nBen\nada\n\n\n").shows("entered twice").keys("\x08\x08\x08Cy");
    assert_snapshot!("form", driver.text());
    driver.click("Start").shows("Game 1 of 6").squares("1,1").keys("ia").shows("No help in a tournament");
    driver.keys("vvv").shows("Game 1 of 6").keys("n\n").shows("Cy to move");
    driver.keys("n").click("Resign for Cy").shows("Ben wins by resignation. Next: Cy v Ada.");
    for game in [REPLIER_WINS, OPENER_WINS] {
        driver.keys("\n").squares(game);
    }
    assert_snapshot!("pane", driver.text());
    assert_snapshot!("cross_table", driver.keys("t").text());
    driver.keys("\x1b");
    for game in [OPENER_WINS, OPENER_WINS, REPLIER_WINS] {
        driver.keys("n").squares(game);
    }
    driver.shows("Champion:").keys("\nm").shows("Game 1 of 6").keys("tx").shows("t resumes it");
    driver
        .keys("s")
        .shows("6 games on record")
        .click("Tournaments")
        .shows("6/6")
        .keys("↓\n")
        .shows("Champion:");
    driver.keys("\x1b\x1bt").shows("1. Ada").keys("\n").shows("Game 1 of 6");
}

#[test]
fn a_pasted_column_fills_the_form_and_its_faults_are_pointed_out() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("t").paste(&format!("\"Ada\"\r\n\r\n Ben \r\nADA\r\n{}\r\n", "Wilhelmina ".repeat(3)));
    driver
        .hides("Player 1")
        .shows("2. Ben x")
        .shows("3. ADA twice")
        .shows("too long")
        .shows("ADA is entered twice");
    driver.keys("m↓\x15Cy").paste("Di,Ed").shows("6 entrants").keys("\n").shows("Game 1 of 30");
    driver.keys("tt").shows("3. ADAm").paste(&class(65)).keys("↓\n").shows("2 to 64 entrants");
}

#[test]
fn a_list_that_arrives_as_keys_runs_no_command() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("tQuinn\nMonique\n\nquentin\n").shows("2. Monique").shows("3. quentin");
    driver
        .keys("\x1b")
        .shows("Discard these entrants?")
        .keys("n")
        .click("Add the computer")
        .keys("→")
        .shows("Computer (2)");
    assert_eq!(driver.exit, None);
}

#[test]
fn every_mishap_has_a_remedy() {
    let mut driver = started("Adda,Ben,Cy,Di", 80, 24);
    driver
        .shows("Adda to move")
        .keys("n")
        .click("Play this pairing later")
        .shows("is put off")
        .shows("> X 1 Ben");
    driver
        .squares("4,4")
        .keys("u")
        .shows("both agree")
        .keys("n")
        .shows("Cy to move")
        .keys("uy")
        .shows("Ben to move");
    driver.squares(OPENER_WINS).keys("t↓eAda\n").hides("Adda").shows("Ada");
    driver
        .keys("aben\n")
        .shows("Ben is entered twice")
        .keys("\x15Ed\n")
        .shows("Ed is in")
        .keys("\x1b")
        .shows("Game 1 of 20");
    driver.keys("\nt\n").shows("Withdraw Ben").keys("\n\x1b");
    driver.keys("twy").shows("Ben has withdrawn").shows("(Ben)").shows("2f").keys("↑").shows("of 13");
    driver.keys("\x1bs").shows("1 game on record");
}

#[test]
fn a_large_field_scrolls_and_shows_who_plays_now_and_next() {
    let mut driver = started(&class(23), 80, 24);
    for _ in 0..24 {
        driver.squares(OPENER_WINS).keys("\n");
    }
    assert_snapshot!("swiss", driver.shows("Game 25 of 110, round 2").keys("t").text());
    driver.keys("⇟").shows("Pupil 22").keys("\t⇟").shows("Bye Pupil");

    let mut driver = started(&class(8), 40, 12);
    for _ in 0..4 {
        driver.shows("> X ").shows("  O ").squares(OPENER_WINS).keys("n");
    }
    assert_snapshot!("cross_table_smallest", driver.keys("t").text());
    driver.hides("W L T").keys(&"→".repeat(12)).shows("W L T");
    assert_snapshot!("scores_smallest", driver.keys("\x1bs→").text());
}

#[test]
fn a_key_skips_a_game_between_computers() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("t").paste("Computer (easy),Computer (hard)").press('\n');
    driver.shows("Enter skips ahead").keys("\n");
    assert!(driver.game().is_over());
}
