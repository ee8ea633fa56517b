use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::tempdir;
use tictactoe::cli::COMMANDS;
use tictactoe::store::Store;

use crate::playing::{Playing, launch, store_in};
use crate::support::{OPENER_WINS, output, tictactoe};

fn run(args: &[&str]) -> String {
    output(&mut tictactoe(tempdir().unwrap().path(), args))
}

fn solve(args: &[&str]) -> Value {
    serde_json::from_str(&run(&[&["solve", "--json"], args].concat())).unwrap()
}

#[test]
fn solve_gives_the_value_a_best_move_and_with_all_every_distance() {
    let all = solve(&["4x4", "--all"]);
    assert_eq!([&all["to_move"], &all["value"], &all["plies"]], [&json!("X"), &json!("win"), &json!(5)]);
    assert_eq!(all["moves"][all["best"].as_str().unwrap()], json!({"value": "win", "plies": 5}));
    assert_eq!([&all["moves"]["1,1"]["plies"], &all["moves"]["1,2"]["plies"]], [11, 7]);
    assert!(all["nodes"].is_u64() && all["seconds"].is_f64());

    let draw = solve(&["classic", "--moves", "(2, 2) 1"]);
    assert_eq!(
        [&draw["to_move"], &draw["value"], &draw["plies"]],
        [&json!("O"), &json!("draw"), &Value::Null]
    );
    assert_eq!(draw.get("moves"), None);
    let over = solve(&["4x4", "--moves", OPENER_WINS]);
    assert_eq!([&over["value"], &over["best"], &over["plies"]], [&json!("loss"), &Value::Null, &json!(0)]);
    assert!(run(&["solve", "4x4"]).starts_with("X to move. X wins in 3 moves. Play "));
}

#[test]
fn solve_gives_the_board_that_it_used_and_a_line_that_wins() {
    let won = solve(&["9x12", "-k", "4", "--moves", "5,5 1,1"]);
    assert_eq!([&won["size"], &won["k"], &won["estimate"]], [&json!("9x12"), &json!(4), &Value::Null]);
    let line: Vec<String> = serde_json::from_value(won["line"].clone()).unwrap();
    assert_eq!(line[0], won["best"]);
    let end = solve(&["9x12", "-k", "4", "--moves", &format!("5,5 1,1 {}", line.join(" "))]);
    assert_eq!([&end["to_move"], &end["plies"], &end["line"]], [&json!("O"), &json!(0), &Value::Null]);

    let draw = solve(&["classic"]);
    assert_eq!([&draw["title"], &draw["line"]], [&json!("classic"), &Value::Null]);
    let text = run(&["solve", "classic", "--moves", "1 2 5 9"]);
    assert!(text.contains("\nThe winning line of play: "), "{text}");
    assert!(text.contains("\nBoard: classic (3x3, k = 3).\n"), "{text}");
}

#[test]
fn out_of_time_solve_says_unknown_and_gives_a_move_only_as_an_estimate() {
    let unknown = solve(&["gomoku", "--time", "0.05", "--all"]);
    assert_eq!(
        [&unknown["value"], &unknown["best"], &unknown["plies"]],
        [&json!("unknown"), &Value::Null, &Value::Null]
    );
    assert!(unknown["estimate"].is_string() && unknown["line"].is_null());
    assert_eq!(unknown["moves"]["8,8"], json!({"value": "unknown", "plies": null}));
}

#[test]
fn an_error_is_one_line_with_status_2_for_the_call_and_1_for_a_file() {
    let data = tempdir().unwrap();
    fs::write(data.path().join("bad.txt"), "...\n.?.\n").unwrap();
    let mut cases: Vec<(&[&str], _, _)> = vec![
        (&["--frobnicate"], 2, "--frobnicate"),
        (&["--level", "brutal"], 2, "easy, medium, hard"),
        (&["solve"], 2, "<BOARD>"),
        (&["nonesuch\x1b[2J"], 2, "classic, 4x4, shaped"),
        (&["33x3"], 2, "32"),
        (&["0x3"], 2, "32"),
        (&["99999999999999999999999x3"], 2, "32"),
        (&["2x2"], 2, "no line of 3"),
        (&["classic", "-k", "4"], 2, "no line of 4"),
        (&["5x5", "-k", "2"], 2, "3 to 16"),
        (&["-k", "-1"], 2, "3 to 16"),
        (&["--think", "-5"], 2, "0 or more"),
        (&["puzzle", "--in", "-2"], 2, "1 or more"),
        (&["4", "4"], 2, "as in 4x4"),
        (&["solve", "6", "x", "7"], 2, "as in 6x7"),
        (&["5x5", "4"], 2, "as in -k 4"),
        (&["4x4", "solve"], 2, "the command goes first"),
        (&["--names", "Ada", "Ben"], 2, "--names Ada,Ben"),
        (&["solve", "4x4", "--moves", "1,1", "2,2"], 2, "--moves \"1,1 2,2\""),
        (&["my", "board"], 2, "'board' is one word too many"),
        (&["--names", "Ada,Ada"], 2, "both be called Ada"),
        (&["solve", "4x4", "--time", "-1"], 2, "seconds"),
        (&["solve", "4x4", "--moves", "1,1 2,2 1,1"], 2, "move 3 (1,1): that square is already taken"),
        (&["solve", "4x4", "--moves", "1,1 x"], 2, "move 2 (x)"),
        (&["bad.txt"], 1, "bad.txt: line 2, column 2: stray character '?'"),
        (&["missing.txt"], 1, "missing.txt: cannot open it"),
        (&["."], 1, "folder"),
    ];
    if cfg!(unix) {
        cases.push((&["/dev/zero"], 1, "device"));
    }
    for (args, status, reason) in cases {
        let result = tictactoe(data.path(), args).assert().code(status).stdout("");
        let error = String::from_utf8_lossy(&result.get_output().stderr);
        assert!(
            error.contains(reason)
                && error.lines().count() == 1
                && !error.contains('\x1b')
                && !error.contains("'-- "),
            "{args:?}: {error}"
        );
    }
}

#[test]
fn boards_lists_one_a_line_name_first_and_each_can_be_opened() {
    let data = tempdir().unwrap();
    let saved = data.path().join("tictactoe").join("boards");
    fs::create_dir_all(&saved).unwrap();
    fs::write(saved.join("mine.txt"), "....\n").unwrap();
    fs::write(saved.join("ring.txt"), "...\n").unwrap();
    fs::write(saved.join("torn.txt"), "....\n..\n").unwrap();
    let listing = output(&mut tictactoe(data.path(), &["boards"]));
    let names: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        names,
        [
            "classic", "4x4", "shaped", "fifteen", "gomoku", "ring", "window", "diamond", "wheel", "mine",
            "ring.txt", "torn"
        ]
    );
    assert!(listing.contains("unreadable"));
    let json: Value =
        serde_json::from_str(&output(&mut tictactoe(data.path(), &["boards", "--json"]))).unwrap();
    assert_eq!(
        [&json[4]["k"], &json[9]["cols"], &json[9]["file"]],
        [&json!(5), &json!(4), &json!(saved.join("mine.txt"))]
    );
    assert!(json[11]["error"].is_string() && json[0]["file"].is_null());
    assert!(output(&mut tictactoe(data.path(), &["solve", "ring.txt"])).contains("+-+-+-+\n\n"));
    for name in &names[..10] {
        assert!(output(&mut tictactoe(data.path(), &[name])).starts_with(&format!("Welcome to the {name} ")));
    }
}

#[test]
fn scores_counts_the_record() {
    let data = tempdir().unwrap();
    let scores = || {
        serde_json::from_str::<Value>(&output(&mut tictactoe(data.path(), &["scores", "--json"]))).unwrap()
    };
    assert_eq!(scores()["games"], 0);
    launch(&store_in(data.path())).play(OPENER_WINS).run(tictactoe::play::Command::NewGame).play("5");
    let scores = scores();
    assert_eq!([&scores["games"], &scores["standings"]["boards"][0]["wins"]], [1, 1]);
    assert_eq!(scores["standings"]["players"][1]["player"], "Computer (hard)");
    assert_eq!([&scores["past_games"][0]["winner"], &scores["past_games"][0]["moves"]], ["O", OPENER_WINS]);
    let left = &scores["unfinished_games"][0];
    assert_eq!([&left["board"], &left["moves"], &left["players"]["o"]], ["classic", "2,2", "You"]);
    assert!(left["k"] == 3 && left["time"].is_string() && left["tournament"].is_null());
}

#[test]
fn help_version_and_completions_print() {
    assert!(run(&["--help"]).contains("Examples:"));
    assert_eq!(run(&["--version"]).trim(), concat!("tictactoe ", env!("CARGO_PKG_VERSION")));
    assert!(["bash", "zsh", "fish"].iter().all(|shell| run(&["completions", shell]).contains("level")));
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let data = tempdir().unwrap();
    for args in [
        &["4x4"][..],
        &["boards"],
        &["scores", "--json"],
        &["solve", "4x4"],
        &["completions", "zsh"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
        let result = command
            .env(Store::VARIABLE, data.path())
            .args(args)
            .stdin(Stdio::null())
            .stdout(writer)
            .output()
            .unwrap();
        assert!(result.status.success() && result.stderr.is_empty(), "{args:?}: {result:?}");
    }
}

#[test]
fn a_file_with_marks_is_a_position_to_solve_or_play() {
    let data = tempdir().unwrap();
    fs::write(data.path().join("trap.txt"), "X.O\n.o.\nx..\n").unwrap();
    let run = |args: &[&str]| output(tictactoe(data.path(), args).write_stdin("4\n"));
    assert!(run(&["solve", "trap.txt"]).contains("X wins in 1 move"));
    assert!(run(&["solve", "trap.txt", "--moves", "c3"]).contains("O to move"));
    assert!(run(&["trap.txt"]).contains("You won.\nScore: You 0"));
    tictactoe(data.path(), &["puzzle", "trap.txt"]).assert().code(1);
}

#[test]
fn full_width_arguments_read_as_plain_ones() {
    assert_eq!(solve(&["４ｘ５", "-k", "４", "--time", "９"])["value"], "draw");
}

#[cfg(unix)]
#[test]
fn the_variable_alone_says_where_the_data_is() {
    let data = tempdir().unwrap();
    let mut command = tictactoe(data.path(), &["tournament", "4x4", "--names", "Ada,Ben"]);
    command.env_remove("HOME").write_stdin("1,1\n").assert().success().stderr("");
    assert!(data.path().join("tictactoe/games.db").exists());
}

#[test]
fn no_board_can_be_saved_under_the_name_of_a_command() {
    let (help, store) = (run(&["--help"]), Store::at(tempdir().unwrap().path()).reserving(&COMMANDS));
    let commands = help.split("Commands:\n").nth(1).unwrap().lines();
    let commands: Vec<_> = commands.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"solve"));
    for command in commands {
        assert!(store.name_for_board(command).is_err(), "{command}");
    }
}
