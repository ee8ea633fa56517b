//! Running a tournament on the screen.

use insta::assert_snapshot;

use crate::driver::Driver;
use crate::support::{OPENER_WINS, REPLIER_WINS, board, output, tictactoe};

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
    driver
        .click("Start")
        .shows("[Round 1 of 6]")
        .keys("\n")
        .squares("1,1")
        .keys("ia")
        .shows("No help in a tournament");
    driver.keys("vvv").shows("Round 1 of 6").shows("Cy to move");
    driver
        .keys("n")
        .shows("begun")
        .keys("1")
        .shows("That game has been started. Enter that Ben beat Cy?")
        .keys("y");
    driver.shows("That ends round 1.");
    for game in [REPLIER_WINS, OPENER_WINS] {
        driver.keys("\n").squares(game).shows("Enter back to the round");
        if game == OPENER_WINS {
            assert_snapshot!("pane", driver.text());
        }
        driver.keys("\n");
    }
    assert_snapshot!("cross_table", driver.keys("\t").text());
    assert_snapshot!("champion", driver.keys("\t113").text());
    driver.keys("g").shows("[Round 1 of 6]").keys("\x1b").shows("t opens it");
    driver
        .keys("s")
        .shows("2 games on record")
        .click("Tournaments")
        .shows("6/6")
        .keys("↓\n")
        .shows("C H A M P I O N");
    driver.keys("\x1b\x1bt").shows("[Round 1 of 6]");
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
    driver.keys("m↓\x15Cy").paste("Di,Ed").shows("6 entrants").keys("\n").shows("Round 1 of 10");
    driver.keys("n").shows("3. ADAm").paste(&class(65)).keys("↓\n").shows("2 to 64 entrants");
}

#[test]
fn the_form_reads_a_list_as_the_command_does() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver
        .keys("t")
        .paste("Ada\t7a\nBen\t7a")
        .shows("Row 1 of the list has several columns")
        .shows("1. Player 1");
    driver.paste("Name\tClass\nLovelace, Ada\t7a\nLi, Ben\t7a").shows("2 entrants").shows("1. Lovelace, Ada");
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
fn every_mishap_has_a_remedy_on_the_highlighted_row() {
    let mut driver = started("Adda,Ben,Cy,Di", 80, 24);
    driver.keys("p").click("Rename Adda").keys("Ada\n").hides("Adda").shows("Ada v Di");
    driver
        .keys("↓\n")
        .shows("> X 1 Ben")
        .squares("4,4")
        .keys("u")
        .shows("both agree")
        .keys("n")
        .shows("Cy to move");
    driver.keys("uy").shows("Ben to move").squares(OPENER_WINS).keys("\n").shows("Ben 1 - 0 Cy");
    driver.keys("+ben\n").shows("Ben is entered twice").keys("\x15Ed\n").shows("Ed is in");
    driver.keys("\t-").shows("Withdraw Ben?").keys("y").shows("Ben has withdrawn").shows("(Ben)").shows("2f");
    driver
        .keys("-")
        .shows("Ben is in")
        .keys("\no")
        .click("Game 1: Ben beat Cy")
        .shows("Reopened")
        .shows("Ben v Cy");
    driver.keys("\x1bs").shows("0 games on record").click("Games").shows("Ben won, reopened");
}

#[test]
fn a_round_is_entered_with_one_key_a_game_and_a_wrong_one_is_undone() {
    let mut driver = started(&class(23), 80, 24);
    assert_snapshot!(
        "swiss",
        driver.keys(&"1232".repeat(5)).keys("11").shows("[Round 2 of 5]").keys("21=").text()
    );
    driver.keys("uuuu").shows("[Round 1 of 5]").shows("1 left").keys("2").shows("[Round 2 of 5]");
    driver.keys("⇟").shows("A bye scores").keys("1").shows("no game left").keys("←1").shows("no game left");
    driver
        .keys("→1x")
        .shows("after round 1, for good, without 1 later result?")
        .keys("y")
        .shows("C H A M P I O N");
}

#[test]
fn each_window_plays_its_own_pairing_and_the_table_keeps_up() {
    let mut table = started("Ada,Ben,Cy,Di", 80, 24);
    let [mut first, mut second] = [0; 2].map(|_| table.second_window());
    first.keys("t\n").shows("Ada to move");
    second
        .refresh()
        .keys("t")
        .shows("playing")
        .keys("↑\n")
        .shows("Another window has Ada v Di")
        .keys("n↓\n")
        .shows("Ben to move");
    first.squares(OPENER_WINS);
    table.refresh().shows("Ada 1 - 0 Di").shows("Cy playing").keys("↓2y");
    second.refresh().shows("Decided: Cy beat Ben.").keys("\n").shows("[Round 2 of 6]");
    // A result that is reopened elsewhere does not take the highlight from under an organiser's fingers.
    table.keys("←o↓\n").shows("Reopened");
    second.refresh().shows("[Round 2 of 6]");
}

#[test]
fn with_long_names_a_pairing_still_says_how_it_stands_and_the_highlight_goes_where_it_should() {
    let names = "Mohammed Abdurrahman,Mohammed Abdullah-Jones,Wilhelmina Smith-Rose,Maximilian Oberhausen";
    let mut driver = started(names, 80, 24);
    driver.keys("\n").squares("1,1").keys("n").shows("begun").keys("1y");
    assert!(driver.reversed().contains("Wilhelmina"), "{}", driver.text());
    driver.keys("u\n").squares("2,1 1,2 2,2 1,3").keys("\n");
    assert!(driver.reversed().contains("Maximilian"), "{}", driver.text());
    driver.keys("2").shows("no game left");
}

#[test]
fn the_smallest_window_shows_a_round_and_scrolls_the_table() {
    let mut driver = started(&class(8), 40, 12);
    assert_snapshot!("round_smallest", driver.keys("12").text());
    for _ in 0..2 {
        driver.keys("\n").shows("> X ").shows("  O ").squares(OPENER_WINS).keys("n↓");
    }
    assert_snapshot!("cross_table_smallest", driver.keys("\t").text());
    driver.hides("W L T").keys(&"→".repeat(12)).shows("W L T");
    assert_snapshot!("scores_smallest", driver.keys("\x1bs→").text());
}

#[test]
fn a_round_robin_of_more_than_eight_can_be_chosen_and_its_rematch_is_one_too() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("t").paste(&class(9)).click("System").keys("←←←←").shows("round-robin").click("Start");
    driver.shows("Round 1 of 18").keys("1111xy").shows("C H A M P I O N").keys("g").shows("Round 1 of 18");

    let args = ["tournament", "4x4", "--round-robin", "--names", &class(9)];
    assert!(output(&mut tictactoe(driver.data.path(), &args)).contains("Game 1 of 72"));
}

#[test]
fn a_key_skips_a_game_between_computers() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("t").paste("Computer (easy),Computer (hard)").keys("\n").press('\n');
    driver.shows("Enter skips ahead").keys("\n");
    assert!(driver.game().is_over());
}
