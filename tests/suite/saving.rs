use std::fs;
use std::path::Path;
use std::sync::mpsc;

use tempfile::{TempDir, tempdir};
use tictactoe::engine::Mark;
use tictactoe::play::{Command, Entry, Session, Snapshot};
use tictactoe::store::{Saver, Store};

use crate::support::{OPENER_WINS, board, new_session, output, play, tictactoe};

fn finished_game() -> Vec<Entry> {
    play(&mut new_session("4x4"), OPENER_WINS)
}

fn store_with_games(count: usize) -> (TempDir, Store) {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    (0..count).for_each(|_| store.save(None, &finished_game()).unwrap());
    (folder, store)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) {
    fs::write(path, change(fs::read_to_string(path).unwrap())).unwrap();
}

fn games(store: &Store) -> usize {
    store.history().value.games().len()
}

#[test]
fn the_version_1_sample_opens_whole() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/saved-v1");
    let store = Store::at(sample.join("tictactoe"));
    let (snapshot, history) = (store.snapshot(), store.history());
    assert_eq!((snapshot.problems, history.problems), (vec![], vec![]));
    let describe = |table: &tictactoe::play::Table| {
        let game = table.game();
        let (number, practice) = (
            table.fixture().map(|fixture| {
                (fixture.number(), fixture.next().map(|next| next.players().map(|player| player.to_string())))
            }),
            table.practice.is_some(),
        );
        format!(
            "{}: {} v {}, {} moves, fixture {number:?}, practice {practice}",
            table.board().name(),
            game.players[Mark::X],
            game.players[Mark::O],
            game.position.moves().len()
        )
    };
    let tables: Vec<_> = snapshot.value.tables.iter().map(describe).collect();
    insta::assert_snapshot!(format!(
        "{}\n\n{}",
        tables.join("\n"),
        output(&mut tictactoe(&sample, &["scores"]))
    ));
    assert!(store.boards().iter().any(|listed| listed.name == "Steps" && listed.board.is_ok()));
}

#[test]
fn a_torn_last_line_is_reported_and_kept_and_swallows_nothing() {
    let (folder, store) = store_with_games(3);
    let record = folder.path().join("games.jsonl");
    edit(&record, |text| text[..text.len() - 20].to_owned());
    let torn = fs::read(&record).unwrap();
    store.save(None, &finished_game()).unwrap();
    assert_eq!(games(&store), 3);
    assert_eq!(store.history().problems, ["line 3 of games.jsonl is damaged; it is kept, but not used"]);
    assert!(fs::read(&record).unwrap().starts_with(&torn));
}

#[test]
fn garbage_and_impossible_games_cost_only_their_own_lines() {
    let (folder, store) = store_with_games(4);
    let record = folder.path().join("games.jsonl");
    let text = fs::read_to_string(&record).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let (illegal, unfinished) = (lines[1].replace("1,1 2,1", "1,1 1,1"), lines[2].replace(" 1,3", ""));
    let damaged: [&[u8]; 6] = [
        lines[0].as_bytes(),
        b"\xff\xfe\0 garbage",
        illegal.as_bytes(),
        unfinished.as_bytes(),
        b"{}",
        lines[3].as_bytes(),
    ];
    fs::write(&record, damaged.join(&b'\n')).unwrap();
    assert_eq!(games(&store), 2);
    assert!(store.history().problems[0].starts_with("4 lines of games.jsonl are damaged, from line 2"));
}

#[test]
fn a_record_resaved_by_an_editor_or_with_lines_repeated_counts_the_same() {
    let (folder, store) = store_with_games(2);
    edit(&folder.path().join("games.jsonl"), |text| format!("\u{feff}{text}\n{text}").replace('\n', "\r\n"));
    assert_eq!((games(&store), store.history().problems), (2, vec![]));
}

#[test]
fn a_damaged_state_line_is_set_aside_and_the_other_tables_load() {
    let (folder, store) = store_with_games(0);
    let mut session = new_session("4x4");
    play(&mut session, "2,2");
    store.save(Some([&Snapshot::default(), &session.snapshot()]), &[]).unwrap();
    edit(&folder.path().join("state.jsonl"), |text| text.replace("\"classic\"", "precious"));
    let loaded = store.snapshot();
    assert_eq!((&loaded.value.tables[..], loaded.problems.len()), (&[session.table().clone()][..], 1));
    store.save(None, &[]).unwrap();
    assert!(fs::read_to_string(folder.path().join("damaged.txt")).unwrap().contains("precious"));
}

#[test]
fn data_of_a_newer_version_is_never_written_to() {
    for file in ["state.jsonl", "games.jsonl"] {
        let (folder, store) = store_with_games(1);
        edit(&folder.path().join(file), |text| text + "{\"version\":2,\"hologram\":[]}\n");
        let contents =
            || ["state.jsonl", "games.jsonl"].map(|file| fs::read(folder.path().join(file)).unwrap());
        let before = contents();
        assert!(store.history().problems[0].contains("newer version"));
        assert!(store.save(None, &finished_game()).unwrap_err().to_string().contains("newer version"));
        assert_eq!((contents(), games(&store)), (before, 1));
    }
}

#[test]
fn a_game_caught_between_the_state_and_the_record_counts_once() {
    let (folder, store) = store_with_games(2);
    let [record, state] = ["games.jsonl", "state.jsonl"].map(|file| folder.path().join(file));
    let both = fs::read_to_string(&record).unwrap();
    // One kill came after the record was written, and one before.
    fs::write(&state, &both).unwrap();
    fs::write(&record, both.lines().next().unwrap()).unwrap();
    assert_eq!(games(&store), 2);
    store.save(None, &[]).unwrap();
    fs::remove_file(state).unwrap();
    assert_eq!(games(&store), 2);
}

#[test]
fn savers_at_once_lose_no_game() {
    let (folder, store) = store_with_games(0);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..15).for_each(|_| Store::at(folder.path()).save(None, &finished_game()).unwrap())
            });
        }
    });
    assert_eq!((games(&store), store.history().problems), (60, vec![]));
}

#[test]
fn two_copies_keep_each_others_unfinished_games_and_names() {
    let (_folder, store) = store_with_games(0);
    let (mut one, mut other) = (new_session("4x4"), new_session("4x4"));
    play(&mut one, "1,1");
    one.apply(Command::Rename("Ada,Ben".parse().unwrap())).unwrap();
    other.apply(Command::Open(board("shaped"))).unwrap();
    play(&mut other, "1,1 1,2");
    for session in [&one, &other] {
        store.save(Some([&Snapshot::default(), &session.snapshot()]), &[]).unwrap();
    }
    let restored = Session::new(store.snapshot().value, 0);
    assert_eq!(
        (restored.names(), restored.table_for(&board("4x4")), restored.table()),
        (one.names(), Some(one.table()), other.table())
    );
}

#[test]
fn games_wait_through_an_unwritable_folder_and_are_saved_once_it_works() {
    let folder = tempdir().unwrap();
    // A file in the folder's place stops even root, whom permissions would not.
    let obstacle = folder.path().join("data");
    fs::write(&obstacle, "").unwrap();
    let (store, (sender, reports)) = (Store::at(&obstacle), mpsc::channel());
    let saver = Saver::start(store.clone(), Snapshot::default(), move |report| sender.send(report).unwrap());
    saver.save(Snapshot::default(), finished_game());
    assert!(reports.recv().unwrap().is_some_and(|reason| reason.contains("os error")));
    fs::remove_file(&obstacle).unwrap();
    saver.save(Snapshot::default(), finished_game());
    assert_eq!(reports.recv().unwrap(), None);
    saver.finish().unwrap();
    assert_eq!(games(&store), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_the_game_is_not_lost() {
    let (folder, store) = store_with_games(0);
    let record = folder.path().join("games.jsonl");
    std::os::unix::fs::symlink("/dev/full", &record).unwrap();
    assert!(format!("{:#}", store.save(None, &finished_game()).unwrap_err()).contains("No space left"));
    fs::remove_file(record).unwrap();
    assert_eq!(games(&store), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_files_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, store) = store_with_games(1);
    let [link, target] = ["state.jsonl", "elsewhere"].map(|file| folder.path().join(file));
    fs::rename(&link, &target).unwrap();
    symlink(&target, &link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    store.save(Some([&Snapshot::default(), &new_session("4x4").snapshot()]), &[]).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("4x4"));
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_game_outlives_the_file_of_its_board() {
    let (folder, store) = store_with_games(0);
    let file = folder.path().join("mine.txt");
    fs::write(&file, "....\n...#\n").unwrap();
    let mut session = new_session("classic");
    session.apply(Command::Open(store.find_board(&file, None).unwrap().into())).unwrap();
    let entries = play(&mut session, OPENER_WINS);
    session.apply(Command::NewGame).unwrap();
    play(&mut session, "1,4");
    store.save(Some([&Snapshot::default(), &session.snapshot()]), &entries).unwrap();
    fs::remove_file(file).unwrap();
    assert_eq!(store.snapshot().value, session.snapshot());
    assert_eq!(store.history().value.games(), session.scores().games());
}
