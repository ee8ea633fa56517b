//! What is saved opens whole, whatever has happened to the disk.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::Value;
use tempfile::{TempDir, tempdir};
use tictactoe::engine::Square;
use tictactoe::play::{Command, GameKind, TournamentChange};
use tictactoe::store::{Database, Scope, Session, Store};

use crate::playing::{Playing, launch, plan, sample, scores, store_in, stored_games};
use crate::support::{OPENER_WINS, board, output, tictactoe};

fn file(data: &TempDir, name: &str) -> PathBuf {
    data.path().join("tictactoe").join(name)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) {
    fs::write(path, change(fs::read_to_string(path).unwrap())).unwrap();
}

fn results(store: &Store) -> usize {
    stored_games(store).iter().filter(|game| game.counts()).count()
}

fn sql(data: &TempDir, statements: &str) -> Connection {
    let connection = Connection::open(file(data, "games.db")).unwrap();
    connection.execute_batch(statements).unwrap();
    connection
}

fn patch(path: &Path, at: usize, bytes: &[u8]) {
    let mut content = fs::read(path).unwrap();
    content[at..at + bytes.len()].copy_from_slice(bytes);
    fs::write(path, content).unwrap();
}

/// The exit status, the JSON and the errors of `scores --json`.
fn json_scores(data: &TempDir) -> (i32, Value, String) {
    let output = tictactoe(data.path(), &["scores", "--json"]).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap();
    (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
}

/// Plays a casual game whether or not it can be saved, and returns all that the player is told.
fn play_regardless(session: &mut Session) -> String {
    for command in [Command::Open(board("4x4")), Command::LeaveTournament, Command::NewGame] {
        session.apply(command).unwrap();
    }
    for square in OPENER_WINS.split(' ') {
        session.apply(Command::Place(square.parse().unwrap())).unwrap();
    }
    session.take_warnings().join("\n")
}

/// What each board comes back to, and then the scores.
fn describe(data: &TempDir) -> String {
    let scores = output(&mut tictactoe(data.path(), &["scores"]));
    let mut session = launch(&store_in(data.path()));
    let mut lines = Vec::new();
    for recent in session.read(|database| database.recent_boards(10)).unwrap() {
        let view = session.run(Command::Open(recent.board.clone())).view();
        let mode = match view.tournament_in_play() {
            None if view.game.kind == GameKind::Practice => "practice".to_owned(),
            None => "casual".to_owned(),
            Some(tournament) => {
                let next = tournament
                    .open_fixtures()
                    .nth(1)
                    .map(|next| tournament.players(next).map(ToString::to_string));
                format!("tournament game {}, then {next:?}", tournament.played() + 1)
            }
        };
        lines.push(format!(
            "{}: {}, {} moves, {mode}",
            recent.board.name(),
            session.players(),
            session.plies()
        ));
    }
    assert!(
        store_in(data.path()).boards().iter().any(|listed| listed.name == "Steps" && listed.start.is_ok())
    );
    format!("{}\n{:?}\n\n{scores}", lines.join("\n"), session.view().puzzles)
}

#[test]
fn the_version_1_sample_opens_whole_and_its_files_are_kept() {
    let data = sample("saved-v1");
    // Version 1 has no time for an unfinished game but that of its file.
    let state = fs::File::options().write(true).open(file(&data, "state.jsonl")).unwrap();
    state.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_798_881_840)).unwrap();
    let contents = || ["games.jsonl", "state.jsonl"].map(|name| fs::read(file(&data, name)).unwrap());
    let before = contents();
    insta::assert_snapshot!("version_1", describe(&data));
    assert_eq!(contents(), before);

    let json: Value =
        serde_json::from_str(&output(&mut tictactoe(data.path(), &["scores", "--json"]))).unwrap();
    let game = &json["past_games"][5];
    assert_eq!([&game["id"], &game["time"]], ["0b7c4546ce90695c", "2027-01-02T09:23:35.542370283Z"]);
    assert_eq!([&game["tournament"], &json["standings"]["tournaments"][0]["id"]], ["8609b6d67fba236e"; 2]);
    let mut session = launch(&store_in(data.path()));
    assert_eq!(
        session.run(Command::Open(board("classic"))).view().running_score.latest.len(),
        1,
        "the fresh start"
    );
}

#[test]
fn the_version_2_sample_opens_whole() {
    insta::assert_snapshot!("version_2", describe(&sample("saved-v2")));
}

#[test]
fn the_version_3_sample_opens_whole() {
    let data = sample("saved-v3");
    insta::assert_snapshot!(
        "version_3",
        describe(&data) + &output(&mut tictactoe(data.path(), &["scores", "--tournament"]))
    );
}

/// Version 2 as a kill leaves it: with a thousand more games, which are only in its log.
fn version_2_with_a_log() -> TempDir {
    let (running, killed) = (sample("saved-v2"), sample("saved-v2"));
    let _open = sql(
        &running,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
         INSERT INTO game SELECT NULL, i, board, x, o, moves, NULL, 0, time, 0, NULL, 13 + i, winner, NULL
         FROM n, game WHERE number = 12",
    );
    for name in ["games.db", "games.db-wal", "games.db-shm"] {
        fs::copy(file(&running, name), file(&killed, name)).unwrap();
    }
    killed
}

#[test]
fn an_upgrade_happens_once_and_whole_though_it_is_killed_or_started_twice() {
    let data = sample("saved-v1");
    edit(&file(&data, "games.jsonl"), |text| {
        let game = text.lines().next().unwrap().to_owned();
        (1..=1_000)
            .fold(text, |all, id| all + &game.replace("b45939010ff592cc", &format!("f{id:015x}")) + "\n")
    });
    for (data, games) in [(data, 1_008), (version_2_with_a_log(), 1_013)] {
        let start = || {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tictactoe"));
            command
                .env(Store::VARIABLE, data.path())
                .arg("scores")
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap()
        };
        for delay in [0, 2, 4, 8, 12, 20] {
            let mut doomed = start();
            std::thread::sleep(std::time::Duration::from_millis(delay));
            doomed.kill().and_then(|()| doomed.wait()).unwrap();
        }
        assert!([start(), start(), start()].iter_mut().all(|copy| copy.wait().unwrap().success()));
        assert_eq!(results(&store_in(data.path())), games);
        assert!(!file(&data, "games.db-wal").exists());
    }
}

#[test]
fn files_of_version_1_that_arrive_late_are_imported_and_only_once() {
    let (old, data) = (sample("saved-v1"), tempdir().unwrap());
    let store = store_in(data.path());
    play_regardless(&mut launch(&store));
    for name in ["games.jsonl", "state.jsonl"] {
        fs::copy(file(&old, name), file(&data, name)).unwrap();
    }
    let games = stored_games(&store);
    assert_eq!((results(&store), games.len()), (9, 12));
    edit(&file(&data, "games.jsonl"), |text| text + "\n");
    assert_eq!(stored_games(&store), games);
}

#[test]
fn damaged_lines_of_version_1_cost_only_themselves_and_repeated_ones_count_once() {
    let data = sample("saved-v1");
    let text = fs::read_to_string(file(&data, "games.jsonl")).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let (illegal, unfinished) = (lines[1].replace("3,1 2,2", "3,1 3,1"), lines[2].replace(" 2,1 2,3", ""));
    let with_mark = format!("\u{feff}{}", lines[0]);
    let damaged: [&[u8]; 7] = [
        with_mark.as_bytes(),
        b"\xff\xfe\0",
        illegal.as_bytes(),
        unfinished.as_bytes(),
        b"",
        lines[0].as_bytes(),
        b"{\"ver",
    ];
    fs::write(file(&data, "games.jsonl"), damaged.join(&b"\r\n"[..])).unwrap();
    // A kill could leave a finished game in the state, on its way to the record.
    edit(&file(&data, "state.jsonl"), |state| format!("{state}{}\n{}\n", lines[0], lines[4]));

    let warnings = Session::open(&store_in(data.path()), Scope::Everything, 0).take_warnings();
    assert_eq!(warnings, ["4 lines of games.jsonl are damaged, from line 2; they are kept, but not used"]);
    assert_eq!(results(&store_in(data.path())), 2);
}

#[test]
fn two_who_met_in_version_1_stay_two_though_their_names_now_count_as_one() {
    let data = sample("saved-v1");
    edit(&file(&data, "games.jsonl"), |text| text.replace("Ada", "Zoé").replace("山田", "Zoe\u{301}"));
    let games = stored_games(&store_in(data.path()));
    assert!(
        results(&store_in(data.path())) == 8 && games.iter().all(|game| game.players.x != game.players.o)
    );
}

#[test]
fn names_of_version_2_that_now_count_as_one_are_one_person_unless_they_have_met() {
    for (other, people) in [("Cyril", 5), ("Cy", 6)] {
        let data = sample("saved-v2");
        sql(
            &data,
            &format!(
                "UPDATE person SET name = 'O’Neil', key = 'o’neil' WHERE name = 'Dee';
             UPDATE person SET name = 'O''Neil', key = 'o''neil' WHERE name = '{other}'"
            ),
        );
        let scores = scores(&launch(&store_in(data.path())));
        assert_eq!((scores.games, scores.by_player.len()), (13, people));
    }
}

#[test]
fn a_file_that_is_newer_or_not_ours_is_never_written_to_and_is_not_called_damaged() {
    for (spoil, reason) in
        [("PRAGMA user_version = 4", "newer version"), ("DROP TABLE board_state", "no such table")]
    {
        let data = sample("saved-v3");
        sql(&data, spoil);
        let before = fs::read(file(&data, "games.db")).unwrap();
        let mut session = Session::open(&store_in(data.path()), Scope::Everything, 0);
        let warnings = play_regardless(&mut session);
        assert!(
            warnings.contains("not saving") && warnings.contains(reason) && !warnings.contains("damaged"),
            "{warnings}"
        );
        assert_eq!(session.view().running_score.wins, [1, 0]);
        let unsaved = session.close().unwrap_err();
        assert_eq!(
            Vec::from_iter(unsaved.games.iter().map(|game| Square::list(game.position.moves()))),
            [OPENER_WINS]
        );
        assert!(fs::read(file(&data, "games.db")).unwrap() == before, "{reason}");
    }
}

#[test]
fn a_damaged_file_is_set_aside_untouched_and_whatever_can_be_read_goes_into_a_new_one() {
    type Spoil = fn(&Path, &[usize]);
    let cases: [(Spoil, _); 4] = [
        (|path, _| fs::write(path, "scribble").unwrap(), 0..=0),
        (|path, pages| patch(path, pages[3], &[0xa5; 4096]), 900..=1_012),
        (|path, pages| [1, 9].into_iter().for_each(|page| patch(path, pages[page], &[0; 4096])), 800..=1_012),
        (|path, pages| fs::write(path, &fs::read(path).unwrap()[..pages[9] + 99]).unwrap(), 300..=1_012),
    ];
    for ((spoil, kept), is_upgraded) in
        cases.into_iter().flat_map(|case| [(case.clone(), false), (case, true)])
    {
        let data = version_2_with_a_log();
        let (store, path) = (store_in(data.path()), file(&data, "games.db"));
        if is_upgraded {
            launch(&store);
        }
        let connection = sql(&data, "");
        let leaves = "SELECT (pageno - 1) * 4096 FROM dbstat WHERE name = 'game' AND pagetype = 'leaf'";
        let pages = connection
            .prepare(leaves)
            .unwrap()
            .query_map([], |row| row.get::<_, u32>(0))
            .unwrap()
            .map(|page| page.unwrap() as usize)
            .collect::<Vec<_>>();
        drop(connection);
        spoil(&path, &pages);
        let before = fs::read(&path).unwrap();

        let mut session = Session::open(&store, Scope::Everything, 0);
        let warnings = play_regardless(&mut session);
        assert!(warnings.matches("was damaged").count() == 1 && session.is_saving(), "{warnings}");
        let name = warnings.lines().find_map(|line| line.split_once("the old file is ")).unwrap().1;
        assert!(name.contains("games-damaged-20") && fs::read(name).unwrap() == before);
        assert!(
            kept.contains(&(results(&store) - 1)),
            "{} games are left, not {kept:?}",
            results(&store) - 1
        );
        assert!(!Session::open(&store, Scope::Everything, 0).take_warnings().concat().contains("damaged"));
    }
}

#[test]
fn the_games_of_a_small_file_survive_the_loss_of_its_end_its_boards_or_its_people() {
    for lost in ["tournament", "board", "person"] {
        let data = tempdir().unwrap();
        let (store, path) = (store_in(data.path()), file(&data, "games.db"));
        play_regardless(&mut launch(&store));
        let start = "SELECT (rootpage - 1) * 8192 FROM sqlite_schema WHERE name = ?";
        let start = sql(&data, "").query_row(start, [lost], |row| row.get::<_, u32>(0)).unwrap() as usize;
        match lost {
            "tournament" => fs::write(&path, &fs::read(&path).unwrap()[..start]).unwrap(),
            _ => patch(&path, start, &[0; 8192]),
        }
        let (status, json, errors) = json_scores(&data);
        assert!(
            status == 1 && json["games"] == 1 && errors.contains("could be saved: 1"),
            "{lost}: {errors}"
        );
        assert_eq!(json_scores(&data).0, 0);
    }
}

#[test]
fn a_bad_row_of_a_tournament_costs_only_itself() {
    let data = sample("saved-v3");
    sql(&data, "UPDATE bye SET entrant = 99; UPDATE fixture SET decision = '?' WHERE decision = 'tied'");
    let (status, json, errors) = json_scores(&data);
    assert_eq!((status, json["standings"]["tournaments"].as_array().unwrap().len()), (1, 2));
    assert!(errors.contains("a bye cannot be read") && errors.contains("makes no sense"), "{errors}");

    let mut session = Session::open(&store_in(data.path()), Scope::Everything, 0);
    let before = session.tournament().fixtures.len();
    session.apply(Command::Organise(TournamentChange::Withdraw(0))).unwrap();
    assert_eq!(session.read(Database::latest_tournament).unwrap().unwrap().fixtures.len(), before);
}

#[test]
fn a_bad_row_is_skipped_and_named_and_saving_goes_on() {
    for spoil in [
        "moves = '1,1 1,1'",
        "moves = '1,1'",
        "moves = 'x'",
        "x = 99",
        "o = 'grandmaster'",
        "board = 99",
        "winner = '?', resigned = '?'",
    ] {
        let data = sample("saved-v2");
        sql(&data, &format!("UPDATE game SET {spoil} WHERE number = 12"));
        let mut session = Session::open(&store_in(data.path()), Scope::Everything, 0);
        play_regardless(&mut session);
        let games = session.read(|database| database.games(0..99)).unwrap();
        assert_eq!(games.iter().filter(|game| game.is_none()).count(), 1, "{spoil}");
        assert!(session.take_warnings().concat().contains("game 12 cannot be read"), "{spoil}");
        session.close().unwrap();

        let (status, json, errors) = json_scores(&data);
        assert_eq!(
            (status, &json["games"], json["past_games"].as_array().unwrap().len()),
            (1, &13.into(), 13),
            "{spoil}"
        );
        assert!(errors.contains("game 12") && errors.lines().count() == 1, "{errors}");
    }
}

#[test]
fn a_lock_is_waited_for_once_and_then_everything_is_saved() {
    let data = sample("saved-v3");
    let store = store_in(data.path());
    let (before, mut session) = (results(&store), launch(&store));
    let lock = sql(&data, "BEGIN EXCLUSIVE");
    let warnings = play_regardless(&mut session);
    assert!(
        warnings.contains("locked") && warnings.lines().count() == 1 && !session.is_saving(),
        "{warnings}"
    );
    session
        .run(Command::StartTournament(board("4x4"), plan("Ada Zed", None)))
        .next_fixture()
        .play(OPENER_WINS);
    let open = session.tournament().open_fixtures().next().unwrap().clone();
    session.organise(TournamentChange::Decide(open.id, open.decision_for(None)));

    drop(lock);
    assert!(session.refresh() && session.is_saving());
    let tournament = launch(&store).read(Database::latest_tournament).unwrap().unwrap();
    assert_eq!((results(&store), tournament.champions()[0].to_string()), (before + 2, "Ada".to_owned()));
    assert_eq!(
        scores(&session).by_player.iter().filter(|(player, _)| player.to_string() == "Ada").count(),
        1
    );
}

#[test]
fn an_entered_result_that_cannot_be_saved_is_given_back_and_one_that_comes_too_late_is_named() {
    for is_mended in [false, true] {
        let data = sample("saved-v3");
        let [mut waiting, mut other] = [0; 2].map(|_| launch(&store_in(data.path())));
        let open = waiting.tournament().open_fixtures().last().unwrap().clone();
        let decide = |winner| Command::Organise(TournamentChange::Decide(open.id, open.decision_for(winner)));
        sql(&data, "PRAGMA user_version = 4");
        [decide(None), Command::LeaveTournament]
            .into_iter()
            .for_each(|command| waiting.apply(command).unwrap());
        if is_mended {
            sql(&data, "PRAGMA user_version = 3");
            other.run(decide(Some(open.entrants[0])));
            assert!(
                waiting.refresh()
                    && waiting
                        .take_warnings()
                        .concat()
                        .contains("could not be saved: that game has a result")
            );
        } else {
            assert!(waiting.close().unwrap_err().tournament.unwrap().fixture(open.id).unwrap().is_played());
        }
    }
}

#[test]
fn a_slow_reader_of_the_scores_holds_no_lock() {
    use std::io::Read;
    let data = version_2_with_a_log();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    command.env(Store::VARIABLE, data.path()).args(["scores", "--json"]).stdout(std::process::Stdio::piped());
    let mut reader = command.spawn().unwrap();
    reader.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(play_regardless(&mut launch(&store_in(data.path()))), "");
    assert!(reader.try_wait().unwrap().is_none());
    reader.kill().and_then(|()| reader.wait()).unwrap();
}

#[test]
fn a_record_that_is_moved_during_play_keeps_its_games_and_a_new_one_takes_what_is_on_show() {
    let (data, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let mut session = launch(&store_in(data.path()));
    (0..2).for_each(|_| drop(play_regardless(&mut session)));
    fs::rename(file(&data, "games.db"), elsewhere.path().join("games.db")).unwrap();
    assert!(!session.refresh() && !file(&data, "games.db").exists());
    session.close().unwrap();
    assert_eq!([results(&store_in(data.path())), results(&Store::at(elsewhere.path()))], [1, 2]);
}

#[test]
fn a_tournament_that_the_file_lacks_is_written_whole_with_its_people() {
    let (data, other) = (tempdir().unwrap(), sample("saved-v3"));
    let (store, before) = (store_in(data.path()), results(&store_in(other.path())));
    let mut session = launch(&store);
    session.run(Command::StartTournament(board("4x4"), plan("Ada Ben Yan Zed", Some(2))));
    (0..5).for_each(|_| _ = session.next_fixture().play(OPENER_WINS));
    fs::copy(file(&other, "games.db"), file(&data, "games.db")).unwrap();
    session.refresh();
    (0..3).for_each(|_| _ = session.next_fixture().play(OPENER_WINS));

    let stored = launch(&store).read(Database::latest_tournament).unwrap().unwrap();
    assert_eq!((stored.played(), stored.champions().len(), results(&store)), (8, 4, before + 8));
}

#[test]
fn the_tournament_that_was_played_in_last_resumes_whatever_the_clock_says() {
    let data = tempdir().unwrap();
    let mut session = launch(&store_in(data.path()));
    session.run(Command::StartTournament(board("4x4"), plan("A B", None)));
    // Version 2 noted a time here, and this one is in the year 2100.
    sql(&data, "UPDATE tournament SET touched = 4102444800000000000, started = 4102444800000000000");
    let latest = session.run(Command::StartTournament(board("4x4"), plan("C D", None))).tournament().id;
    assert_eq!(
        session.read(|database| database.unfinished_tournament(|_| true)).unwrap().unwrap().id,
        latest
    );
}

#[test]
fn a_record_that_cannot_be_read_is_status_1_and_not_an_empty_one() {
    type Spoil = fn(PathBuf) -> std::io::Result<()>;
    let spoils: [(&str, Spoil); 3] = [
        ("games.jsonl", fs::create_dir),
        ("games.jsonl", |path| fs::write(path, "scribble")),
        ("games.db", fs::create_dir),
    ];
    for (name, spoil) in spoils {
        let data = tempdir().unwrap();
        fs::create_dir(data.path().join("tictactoe")).unwrap();
        spoil(file(&data, name)).unwrap();
        for _ in 0..2 {
            tictactoe(data.path(), &["scores", "--json"]).assert().code(1).stdout("");
        }
    }
}

#[test]
fn games_wait_through_an_unwritable_folder_and_are_saved_once_it_works() {
    for plays_on in [true, false] {
        let folder = tempdir().unwrap();
        // A file in the folder's place stops even root, whom permissions would not.
        let obstacle = folder.path().join("data");
        fs::write(&obstacle, "").unwrap();
        let store = Store::at(&obstacle);
        let mut session = Session::open(&store, Scope::Everything, 0);
        assert!(
            play_regardless(&mut session).starts_with("not saving: cannot write") && !session.is_saving()
        );
        fs::remove_file(&obstacle).unwrap();
        if plays_on {
            assert!(play_regardless(&mut session).is_empty() && session.is_saving());
            assert_eq!(scores(&session).games, 2);
        }
        session.close().unwrap();
        assert_eq!(results(&store), 1 + usize::from(plays_on));
    }
}

/// `ulimit -f 0` makes every write fail, as a full or read-only disk does.
#[cfg(unix)]
#[test]
fn saved_games_of_every_version_can_be_read_where_nothing_can_be_written() {
    for (data, games) in [(sample("saved-v1"), 8), (sample("saved-v2"), 13), (version_2_with_a_log(), 1_013)]
    {
        for _ in ["before the upgrade", "after it"] {
            let mut limited = assert_cmd::Command::new("sh");
            limited.args(["-c", "ulimit -f 0; exec \"$0\" scores", env!("CARGO_BIN_EXE_tictactoe")]);
            assert!(
                output(limited.env(Store::VARIABLE, data.path()))
                    .ends_with(&format!("\n{games} games on record.\n"))
            );
            launch(&store_in(data.path()));
        }
    }
}

#[test]
fn nothing_is_created_until_there_is_something_to_save_and_then_only_for_its_owner() {
    let data = tempdir().unwrap();
    let mut session = launch(&store_in(data.path()));
    assert_eq!(fs::read_dir(data.path()).unwrap().count(), 0);
    session.play("5");
    session.close().unwrap();
    let files = fs::read_dir(data.path().join("tictactoe")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(files.collect::<Vec<_>>(), ["games.db"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(data.path().join("tictactoe")).unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[test]
fn renaming_a_file_that_has_a_built_in_name_leaves_the_built_in_its_games() {
    let data = sample("saved-v1");
    let (store, path) = (store_in(data.path()), file(&data, "boards/4x4.txt"));
    fs::write(&path, ".....\n.....\n").unwrap();
    let mut session = launch(&store);
    session.run(Command::Open(store.find_board("4x4.txt".as_ref(), None).unwrap().into())).play(OPENER_WINS);
    let [from, to] = store.rename_board(&path, "mine").unwrap();
    session.run(Command::RenameBoard { from, to });
    let renamed = stored_games(&store).into_iter().filter(|game| game.board().name().as_str() == "mine");
    assert_eq!(Vec::from_iter(renamed.map(|game| game.board().shape().size())), ["2x5"]);
}

#[test]
fn a_game_outlives_the_file_of_its_board() {
    let folder = tempdir().unwrap();
    let (store, file) = (Store::at(folder.path()), folder.path().join("mine.txt"));
    fs::write(&file, "....\n...#\n").unwrap();
    let mut session = launch(&store);
    session.run(Command::Open(store.find_board(&file, None).unwrap().into()));
    session.play(OPENER_WINS).run(Command::NewGame).play("1,4");
    fs::remove_file(file).unwrap();
    let later = launch(&store);
    assert_eq!(
        (&later.view().game, &later.view().running_score),
        (&session.view().game, &session.view().running_score)
    );
}
