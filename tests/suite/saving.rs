//! What is saved opens whole, whatever has happened to the disk.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::{TempDir, tempdir};
use tictactoe::play::{Command, Mode};
use tictactoe::store::{Database, Filing, Scope, Session, Store};

use crate::playing::{Playing, launch, sample, store_in, stored_games};
use crate::support::{OPENER_WINS, board, output, tictactoe};

fn file(data: &TempDir, name: &str) -> PathBuf {
    data.path().join("tictactoe").join(name)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) {
    fs::write(path, change(fs::read_to_string(path).unwrap())).unwrap();
}

fn results(store: &Store) -> usize {
    stored_games(store).iter().filter(|record| record.finish().is_some()).count()
}

/// Plays a game without waiting for it to be saved, and then returns all that the player is told.
fn play_regardless(session: &mut Session) -> String {
    session.count();
    for command in [Command::Open(board("4x4")), Command::LeaveTournament, Command::NewGame] {
        session.apply(command).unwrap();
    }
    for square in OPENER_WINS.split(' ') {
        session.apply(Command::Place(square.parse().unwrap())).unwrap();
    }
    session.settle().join("\n")
}

/// What each board comes back to, and then the scores.
fn describe(data: &TempDir) -> String {
    let scores = output(&mut tictactoe(data.path(), &["scores"]));
    let mut session = launch(&store_in(data.path()));
    let mut lines = Vec::new();
    for recent in session.read(|database| database.recent(10)).unwrap() {
        session.run(Command::Open(recent.board.clone()));
        let mode = match session.view().mode() {
            Mode::Casual => "casual".to_owned(),
            Mode::Practice { .. } => "practice".to_owned(),
            Mode::Tournament(contest) => {
                let next = contest
                    .upcoming()
                    .next()
                    .map(|next| contest.tournament.players(next).map(ToString::to_string));
                format!("tournament game {}, then {next:?}", contest.game_number())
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
    format!("{}\n{:?}\n\n{scores}", lines.join("\n"), session.view().puzzles())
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
        session.run(Command::Open(board("classic"))).view().series().latest.len(),
        1,
        "the fresh start"
    );
}

#[test]
fn the_version_2_sample_opens_whole() {
    insta::assert_snapshot!("version_2", describe(&sample("saved-v2")));
}

#[test]
fn an_import_happens_once_though_it_is_killed_or_started_twice() {
    let data = sample("saved-v1");
    edit(&file(&data, "games.jsonl"), |text| {
        let game = text.lines().next().unwrap().to_owned();
        (1..=1_000)
            .fold(text, |all, id| all + &game.replace("b45939010ff592cc", &format!("f{id:015x}")) + "\n")
    });
    let start = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tictactoe"));
        command
            .env(Store::VARIABLE, data.path())
            .arg("scores")
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for delay in [0, 2, 4, 8, 12] {
        let mut doomed = start();
        std::thread::sleep(std::time::Duration::from_millis(delay));
        doomed.kill().and_then(|()| doomed.wait()).unwrap();
    }
    assert!([start(), start(), start()].iter_mut().all(|copy| copy.wait().unwrap().success()));
    assert_eq!(results(&store_in(data.path())), 1_008);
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

    let news = Session::open(&store_in(data.path()), Scope::Everything, 0).settle();
    assert_eq!(news, ["4 lines of games.jsonl are damaged, from line 2; they are kept, but not used"]);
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
fn newer_or_damaged_data_is_reported_and_never_written_to() {
    type Spoil = fn(&Path);
    let cases: [(&str, &str, Spoil); 5] = [
        ("games.jsonl", "newer version", |path| {
            fs::write(path, "{\"version\":2,\"hologram\":[]}\n").unwrap()
        }),
        ("games.db", "newer version", |path| patch(path, 63, &[3])),
        ("games.db", "damaged", |path| fs::write(path, "scribble").unwrap()),
        ("games.db", "damaged", |path| patch(path, 4096 * 6, &[0xa5; 4096])),
        ("games.db", "damaged", |path| fs::write(path, &fs::read(path).unwrap()[..9_000]).unwrap()),
    ];
    fn patch(path: &Path, at: usize, bytes: &[u8]) {
        let mut content = fs::read(path).unwrap();
        content[at..at + bytes.len()].copy_from_slice(bytes);
        fs::write(path, content).unwrap();
    }
    for (name, reason, spoil) in cases {
        let data = sample("saved-v1");
        if name == "games.db" {
            drop(Database::open(&store_in(data.path())).unwrap());
        }
        spoil(&file(&data, name));
        let before = fs::read(file(&data, name)).unwrap();

        let mut session = Session::open(&store_in(data.path()), Scope::Everything, 0);
        let news = play_regardless(&mut session);
        assert!(news.contains("not saving") && news.contains(reason), "{news}");
        assert!(session.view().scores().games() == 1 && session.close().is_err());
        let failed = tictactoe(data.path(), &["scores", "--json"]).assert().code(1).stdout("");
        assert!(String::from_utf8_lossy(&failed.get_output().stderr).contains(reason));
        assert!(fs::read(file(&data, name)).unwrap() == before, "{name}: {reason}");
    }
}

#[cfg(unix)]
#[test]
fn a_bad_row_stops_all_saving_until_the_file_is_moved_away() {
    let data = sample("saved-v2");
    let (path, store) = (file(&data, "games.db"), store_in(data.path()));
    let spoil = "UPDATE game SET moves = '1,1 1,1' WHERE finished IS NULL";
    rusqlite::Connection::open(&path).unwrap().execute(spoil, []).unwrap();
    let before = fs::read(&path).unwrap();

    let mut session = Session::open(&store, Scope::Everything, 0);
    assert!(play_regardless(&mut session).contains("not saving"));
    fs::rename(&path, file(&data, "old.db")).unwrap();
    play_regardless(&mut session);
    session.close().unwrap();
    assert!(results(&store) == 2 && fs::read(file(&data, "old.db")).unwrap() == before);
}

#[cfg(unix)]
#[test]
fn a_record_that_is_moved_during_play_keeps_its_games_and_a_new_one_takes_the_rest() {
    let (data, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let mut session = launch(&store_in(data.path()));
    play_regardless(&mut session);
    fs::rename(file(&data, "games.db"), elsewhere.path().join("games.db")).unwrap();
    play_regardless(&mut session);
    session.close().unwrap();
    assert_eq!([results(&store_in(data.path())), results(&Store::at(elsewhere.path()))], [1, 1]);
}

#[test]
fn a_record_that_cannot_be_read_is_status_1_and_not_an_empty_one() {
    let spoils: [fn(PathBuf) -> std::io::Result<()>; 2] =
        [fs::create_dir, |path| fs::write(path, "scribble")];
    for (name, spoil) in
        ["games.jsonl", "games.db"].into_iter().flat_map(|name| spoils.map(|spoil| (name, spoil)))
    {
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
            assert_eq!(session.view().scores().games(), 2);
        }
        session.close().unwrap();
        assert_eq!(results(&store), 1 + usize::from(plays_on));
    }
}

/// `ulimit -f 0` makes every write fail, as a full or read-only disk does.
#[cfg(unix)]
#[test]
fn saved_games_of_either_version_can_be_read_where_nothing_can_be_written() {
    let data = sample("saved-v1");
    let scores = |data: &TempDir| {
        let mut limited = assert_cmd::Command::new("sh");
        limited.args(["-c", "ulimit -f 0; exec \"$0\" scores", env!("CARGO_BIN_EXE_tictactoe")]);
        output(limited.env(Store::VARIABLE, data.path()))
    };
    for _ in ["before the import", "after it"] {
        assert!(scores(&data).ends_with("8 games on record.\n"));
        drop(Database::open(&store_in(data.path())).unwrap());
    }

    // The files of a running game are those that a kill would leave.
    let (mut session, killed) = (launch(&store_in(data.path())), sample("saved-v1"));
    play_regardless(&mut session);
    for name in ["games.db", "games.db-wal", "games.db-shm"] {
        fs::copy(file(&data, name), file(&killed, name)).unwrap();
    }
    assert!(scores(&killed).ends_with("9 games on record.\n"));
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
    session.file(Filing::Rename { file: path, name: "mine".parse().unwrap() });
    session.close().unwrap();
    let renamed = stored_games(&store).into_iter().filter(|game| game.board.name().as_str() == "mine");
    assert_eq!(Vec::from_iter(renamed.map(|game| game.board.shape().size())), ["2x5"]);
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
        (later.view().game(), later.view().series()),
        (session.view().game(), session.view().series())
    );
}
