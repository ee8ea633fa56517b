use tempfile::tempdir;

use crate::support::{output, tictactoe};

fn plain(args: &[&str], input: impl Into<Vec<u8>>) -> String {
    let data = tempdir().unwrap();
    let text = output(tictactoe(data.path(), args).write_stdin(input));
    assert_eq!(std::fs::read_dir(data.path()).unwrap().count(), 0, "a piped game saved something");
    assert!(!text.contains('\x1b'));
    text
}

const SAMPLE_MOVES: &str = "1,1\n2,1\n2,2\n3,1\n3,3\n";

#[test]
fn the_sample_run_is_reproduced() {
    let expected = format!(
        "{}Score: Player 1 1, Player 2 0, ties 0\nPlay again? \n",
        include_str!("../fixtures/4x4-run.txt")
    );
    assert_eq!(plain(&["4x4"], SAMPLE_MOVES), expected);
}

#[test]
fn the_second_game_swaps_the_opener_and_the_score_runs_on() {
    let text = plain(&["4x4"], format!("{SAMPLE_MOVES}maybe\nY\r\n(1, 1)\n2 1\r\n2;2\n3,1\n3,3\nn\n"));
    assert!(text.contains("Please answer y or n."));
    assert!(
        text.ends_with("PLAYER 2 WINS!\nScore: Player 1 1, Player 2 1, ties 0\nPlay again? n\n"),
        "{text}"
    );
}

#[test]
fn a_refused_move_gets_its_reason_and_the_same_prompt_and_changes_nothing() {
    let long = "9".repeat(5_000);
    let bad: [&[u8]; 8] = [b"1,1", b"11,1", b"0,0", b"2,5", b"banana", b"", b"\xff\x1b[2J", long.as_bytes()];
    let text = plain(&["shaped"], [&b"1,1\n"[..], &bad.join(&b'\n'), b"\n"].concat());
    let after_move = text.split_once("Player 2:  ").unwrap().1;
    for reason in ["already taken by X", "off the board", "a hole", "such as 2,3"] {
        assert!(after_move.contains(reason), "{reason}");
    }
    assert_eq!(after_move.matches("Player 2:  ").count(), bad.len());
    assert!(!after_move.contains("+-+") && !after_move.contains("Player 1"));
}

#[test]
fn classic_has_its_own_board_and_messages() {
    let text = plain(&["--seed", "1"], "5\n5\n0\n10\nx\n");
    assert!(
        text.contains(
            " 1 | 2 | 3\n-----------\n 4 | 5 | 6\n-----------\n 7 | 8 | 9\n\nYour move? 5\nI chose square "
        ),
        "{text}"
    );
    assert_eq!(text.matches("\nPlease enter one of the digits shown on the board.\nYour move? ").count(), 4);
    assert_eq!(text.matches("I chose").count(), 1);
}

#[test]
fn each_ending_against_the_computer_has_its_message() {
    let every_digit = "5\n1\n2\n3\n4\n6\n7\n8\n9\n";
    let games: Vec<_> = (0..8)
        .flat_map(|seed| {
            ["easy", "hard"].map(|level| plain(&["--level", level, "--seed", &seed.to_string()], every_digit))
        })
        .collect();
    for ending in [
        "Congratulations. You won.\nScore: You 1",
        "I won. Let's play again soon.\nScore: You 0",
        "The game ended with no winner.\n",
    ] {
        assert!(games.iter().any(|game| game.contains(ending)), "{ending}");
    }
    assert_eq!(games[0], plain(&["--level", "easy", "--seed", "0"], every_digit));
}

#[test]
fn the_computer_opens_when_asked_and_names_its_square_on_other_boards() {
    let text = plain(&["4x4", "--level", "hard", "--second"], "");
    assert!(
        ["2,2", "2,3", "3,2", "3,3"]
            .iter()
            .any(|square| text.contains(&format!("I chose square {square}.\n+-+"))),
        "{text}"
    );
}

#[test]
fn a_tie_is_called_before_the_last_square_and_names_are_used() {
    let text = plain(&["classic", "--vs", "human", "--names", "Ada,Ben"], "5\n1\n9\n3\n2\n8\n4\n6\n");
    assert!(text.contains("Ben:  6\n") && text.contains("GAME TIED\nScore: Ada 0, Ben 0, ties 1"), "{text}");
}

#[test]
fn fifteen_lists_the_numbers_and_reads_a_win_as_a_sum() {
    let text = plain(&["fifteen", "--vs", "human"], "8\n3\n5\n4\n2\n");
    assert!(
        text.contains(" 8 | 3 | 4\n")
            && text.contains("Player 1 (O): 8 5 2\nPlayer 2 (X): 3 4\n\n8 + 5 + 2 = 15\n"),
        "{text}"
    );
}

#[test]
fn hint_undo_and_quit_can_be_typed() {
    let text = plain(&["classic", "--vs", "human"], "1\n4\n2\nhint\nundo\nquit\n5\n");
    assert!(
        text.contains("Hint: 3 blocks their line.")
            && text.contains("undo\n O | 2 | 3\n")
            && text.ends_with("Player 1:  quit\n"),
        "{text}"
    );
}

#[test]
fn moves_open_a_position_with_the_person_to_move_unless_they_go_second() {
    let text = plain(&["classic", "--moves", "1 4 2 5"], "3\n");
    assert!(text.contains("Your move? 3\n") && text.contains("You won.\nScore: You 0,"), "{text}");
    let text = plain(&["classic", "--moves", "1 4 2 5", "--second"], "");
    assert!(text.contains("I chose square 3.") && text.contains("I won."), "{text}");
    assert!(plain(&["classic", "--moves", "1 4 2"], "").contains("You are X"));
}

#[test]
fn a_large_board_has_numbers_and_holes_and_takes_letters_and_words() {
    let text = plain(&["shaped"], "moves\nB1\n１，３\nboard\nmoves\nscore\nnew\nundo\nresign\n");
    assert!(
        text.contains("    1  2  3  4  5  6  7  8\n 1  .  X  O  .  .  .  .  .\n 2  .  .  .  .  #  #  #  #\n"),
        "{text}"
    );
    for said in [
        "No moves yet.",
        "moves\n1,2 1,3\n",
        "score\nScore: Player 1 0, Player 2 0, ties 0",
        "PLAYER 2 WINS!",
    ] {
        assert!(text.contains(said), "{said}");
    }
    assert_eq!(text.matches(" 1  .  X  O").count(), 4, "played, asked for, brought back and resigned");
}

#[test]
fn a_puzzle_printed_as_json_is_the_one_that_is_played() {
    let args = ["puzzle", "classic", "--in", "2", "--seed", "3"];
    let puzzle: serde_json::Value =
        serde_json::from_str(&plain(&[&args[..], &["--json"]].concat(), "")).unwrap();
    assert!(
        puzzle["board"] == "classic"
            && puzzle["k"] == 3
            && puzzle["wins_in"] == 2
            && puzzle["to_move"].is_string()
    );
    let [moves, answer] = ["moves", "answer"].map(|field| puzzle[field].as_str().unwrap());
    let text = plain(&args, format!("moves\n{answer}\n{}", "1\n2\n3\n4\n5\n6\n7\n8\n9\n"));
    assert!(
        text.contains(moves) && text.contains("Right. I chose") && text.contains("Solved! So far: 1 with"),
        "{text}"
    );

    let data = tempdir().unwrap();
    let none =
        tictactoe(data.path(), &["puzzle", "classic", "--in", "9", "--json"]).assert().code(1).stdout("");
    assert_eq!(String::from_utf8_lossy(&none.get_output().stderr).lines().count(), 1);
}

#[test]
fn review_and_marks_work_at_any_prompt() {
    let input = "review\nmarks\n5\n2\n8\nreview\n1\n3\n4\n7\nmarks\nreview\ny\nreview\n";
    let text = plain(&["classic", "--vs", "human"], input);
    assert!(text.contains("Play a game first") && text.contains("O has no marks.\nX has no marks.\n"));
    assert!(text.contains("Play again? marks\nO has 3, 5, 7 and 8.\nX has 1, 2 and 4.\n"));
    let numbers = text.lines().filter_map(|line| line.strip_prefix("Move ")?.split(' ').next());
    assert_eq!(Vec::from_iter(numbers), ["2", "3", "2", "3", "6", "2", "3", "6"]);

    let text = plain(&["gomoku", "--vs", "human"], "8,8\n9,9\n8,9\n1,1\n7,2\nmarks\n");
    assert!(text.contains("X has row 7, column 2; row 8, columns 8 and 9.\nO has row 1, column 1; row 9,"));
    let data = tempfile::tempdir().unwrap();
    let mut tournament = tictactoe(data.path(), &["tournament", "classic", "--names", "Ada,Ben"]);
    let text = output(tournament.write_stdin("1\n4\n2\n5\n3\nreview\n"));
    assert!(text.contains("Next game? review\nMove 2 (X)"), "{text}");
    assert!(!plain(&["puzzle", "classic"], "marks\n").contains("no marks"));
}
