//! Hints, analysis, reviews, puzzles and positions, on screen.

use std::time::Duration;

use crossterm::event::{Event, KeyCode};
use insta::assert_snapshot;
use tictactoe::engine::Square;
use tictactoe::play::{GameKind, PuzzleRun, PuzzleTally};
use tictactoe::solver::{Budget, Puzzle};
use tictactoe::tui::{Message, Options, Palette, Theme};

use tictactoe::play::Command;
use tictactoe::store::{Scope, Session, Store};

use crate::driver::Driver;
use crate::support::{OPENER_WINS, board, position};

#[test]
fn a_hint_marks_its_square_and_the_line_and_the_game_as_assisted() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    assert_snapshot!("hint", driver.keys("c152i").shows("Hint: 3 blocks their line.").text());
    driver.keys("↓").shows("*3*").keys("↑\n").hides("╔");
    assert_eq!((driver.moves().as_str(), driver.game().assisted), ("1,1 2,2 1,2 1,3", true));
}

#[test]
fn both_lines_of_a_fork_show_without_colour_or_walls() {
    let theme = Theme { palette: Palette::None, ascii: true };
    let mut driver = Driver::with(board("gomoku"), 80, 24, Options::new(Duration::from_secs(30), theme));
    driver
        .paste("a1 a15 h5 h4 h6 d8 h7 o15 e8 o13 f8 o11 g8 m15")
        .keys("i")
        .shows("8,8 makes two ways to win");
    driver.shows("8 . . . O <X><X><X><*><.>").shows("9 . . . . . . . <.>");
}

#[test]
fn a_key_steps_through_the_forced_line_and_plays_nothing() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("w").shows("hint first").keys("i").shows("wins in 3 moves").shows("w what follows");
    driver
        .keys("w")
        .shows("1 of 5: X at")
        .keys("wwww")
        .shows("5 of 5")
        .shows("wins the game")
        .keys("w")
        .shows("Hint:");
    driver.keys("w→→").shows("3 of 5").keys("←").shows("2 of 5").keys("\x1b").shows("Hint:");
    assert_eq!(driver.keys("ww\n").shows("Hint:").moves(), "");
}

#[test]
fn the_analysis_scores_every_square_and_marks_each_game_that_it_is_on_for() {
    assert_snapshot!("analysis", Driver::new(board("classic"), 80, 24).keys("c52a").text());
    let mut driver = Driver::new(board("4x4"), 40, 12);
    assert_snapshot!("analysis_smallest", driver.keys("a").text());
    assert!(driver.keys("n").game().assisted);
    assert!(!driver.keys("an").game().assisted);
}

#[test]
fn where_nothing_is_proven_the_analysis_ranks_a_few_estimates_and_leaves_the_rest_blank() {
    let mut driver = Driver::new(board("gomoku"), 80, 24);
    driver.keys("c").squares("2,2 3,3").press('a');
    while !driver.has("3?") {
        driver.hear();
    }
    driver.shows("For X: 1? is the best estimate. Searching...").hides("Loss").hides("6?").hides(" ? ?");
}

#[test]
fn a_review_opens_on_the_mistake_shows_what_follows_and_plays_on_unscored() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("r").shows("Play a game first").keys("c1593748r");
    assert_snapshot!("review", driver.text());
    driver.keys("w→→→").shows("3 of 3").keys("←").shows("2 of 3").keys("←←").shows("Move 4 of 7");
    driver
        .keys("www")
        .shows("3 of 3")
        .keys("\x1b")
        .shows("Move 4 of 7")
        .keys("→")
        .shows("Move 5 of 7")
        .hides("*");
    driver.keys("←←").shows("Move 3 of 7").keys("→g").shows("Practice");
    driver
        .keys("248")
        .shows("Player 2 wins")
        .keys("ns")
        .shows("1 game on record")
        .keys("r↓r")
        .shows("3 let O make");
}

#[test]
fn a_key_jumps_between_the_mistakes_and_the_graph_takes_clicks() {
    for (width, height) in [(40, 12), (80, 24), (120, 40)] {
        let mut driver = Driver::new(board("classic"), width, height);
        driver.keys("c5281347r").shows("4 did not block").keys("\t").shows("After 2, O can");
        driver.keys("\t").shows("8 let a win get away").click("!").shows("4 did not block");
        driver.send(Message::Terminal(Event::Key(KeyCode::BackTab.into())));
        driver.shows("8 let a win get away").hides("2,2 1,2");
    }
}

#[test]
fn a_review_of_an_unfinished_game_marks_it_and_one_of_a_resigned_game_says_so() {
    let mut driver = Driver::new(board("classic"), 40, 12);
    assert!(driver.keys("c12r").shows("After 2, O can").game().assisted);
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.keys("t").paste("Ada,Ben").keys("\n\n5");
    let mut plain = Session::open(&Store::at(driver.data.path()), Scope::Everything, 1);
    plain.apply(Command::PlayFixture { id: driver.game().id, is_forced: true }).unwrap();
    plain.apply(Command::Resign(driver.game().position.to_move())).unwrap();
    driver.refresh().keys("r");
    driver.shows("resigned too soon").shows("Ada won by resignation").hides("No mistakes");
}

#[test]
fn the_list_in_a_review_pastes_back_as_the_same_game() {
    let mut driver = Driver::new(board("4x4"), 40, 12);
    let list = driver.squares(OPENER_WINS).keys("rm").text().lines().nth(1).unwrap().to_owned();
    driver.shows("a1 a2 b1 b2 c1").keys("\x1b\x1bn").paste(&list);
    assert_eq!((driver.moves().as_str(), driver.game().kind), (OPENER_WINS, GameKind::Practice));
    driver.paste("b2 c3").shows("Practice").keys("↑").shows("Your move (X)");
    assert_eq!(driver.paste("5q\n").shows("Not a list of moves").moves(), "2,2 3,3");
}

#[test]
fn a_saved_position_opens_as_practice() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    std::fs::create_dir_all(driver.data.path().join("boards")).unwrap();
    std::fs::write(driver.data.path().join("boards/trap.txt"), "X.O\n.o.\nx..\n").unwrap();
    driver.keys("b").click("trap").shows("X wins in 1 move").keys("\n4").shows("You won");
    assert_eq!(driver.game().kind, GameKind::Practice);
}

#[test]
fn a_wrong_move_in_a_puzzle_is_answered_and_can_be_tried_again() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    let mut run = PuzzleRun::new(board("4x4"), None, PuzzleTally::default(), driver.app.view().seed);
    let Puzzle { position: start, answer, .. } =
        Puzzle::clone(&run.next_puzzle(&Budget::unlimited()).unwrap());
    let wrong = start.legal_moves().find(|&square| square != answer).unwrap();
    driver.keys("z").shows("win in 2 moves").squares(&wrong.to_string()).shows("try again").keys("\n");
    driver.shows("to move and win").squares(&answer.to_string()).shows("Right. I chose");
    let text = driver.text();
    let reply = text.split("I chose ").nth(1).unwrap().split('.').next().unwrap();
    let last = position(board("4x4"), &format!("{} {answer} {reply}", Square::list(start.moves())));
    driver
        .squares(&last.threats(last.to_move()).last().unwrap().to_string())
        .shows("Solved!")
        .shows("Solved....1");
    driver
        .keys("\n")
        .shows("win in 1 move")
        .keys("i")
        .shows("Hint: you can finish a line right now.")
        .hides("*")
        .keys("i")
        .shows("*")
        .keys("\n")
        .shows("Solved!")
        .shows("Solved....1")
        .keys("\x1bs")
        .shows("0 games");
}

#[test]
fn the_ladder_shows_the_levels_that_this_person_has_beaten_on_this_board() {
    let mut driver = Driver::new(board("4x4"), 80, 24);
    driver.keys("d").shows("> 10 hard").hides("beaten").keys("2↑\n").shows("Computer (easy)");
    while driver.game().outcome().is_none() {
        driver.keys("i\n");
    }
    assert_snapshot!("levels", driver.shows("You won").keys("d").text());
    driver.click(" 5  ").shows("Computer (5)").keys("vd").hides("beaten");
    driver.keys("\x1bvvd").shows("1 easy ✓ beaten").keys("\x1bpAda\n\nd").shows("Ada on 4x4");
}

#[test]
fn the_review_of_a_pasted_game_credits_its_moves_to_nobody() {
    let mut driver = Driver::new(board("classic"), 80, 24);
    driver.paste("5 1 9 3 7 2").keys("r").shows("classic: O v X").hides("Computer");
}
