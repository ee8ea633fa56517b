use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::PtySize;
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};
use tictactoe::engine::builtin;
use tictactoe::play::Command;
use tictactoe::store::{Scope, Session, Store};

use crate::pty::{GAME, Pty, command, size};

/// ratatui ends each frame by hiding or showing the cursor.
const FRAME_END: &[u8] = b"\x1b[?25";
const ARROWS: [&str; 2] = ["\x1b[B", "\x1b[A"];

pub fn everything() {
    let baseline = std::env::current_exe().unwrap();
    if std::env::args().any(|argument| argument == "records") {
        return long_records(&baseline);
    }
    for size in [size(80, 24), size(200, 60)] {
        println!("{}x{}", size.cols, size.rows);
        let data = tempdir().unwrap();
        let [ours, bare] = first_frames(
            [(Path::new(GAME), &[], data.path()), (&baseline, &["baseline"], data.path())],
            size,
        );
        println!("  first frame: {ours:.2?}, baseline {bare:.2?}: {:.2}x", ours.div_duration_f64(bare));

        let record = record_of(10_000, 1);
        let class: String = (1..=64).map(|number| format!("Pupil {number},")).collect();
        let screens: [(_, &[_], _); 16] = [
            ("classic", &["classic"], ""),
            ("32x32", &["32x32"], ""),
            ("gomoku, thinking", &["gomoku", "--think", "60000"], "\r"),
            ("32x32, analysing", &["32x32", "-k", "5"], "a"),
            ("help", &["classic"], "?"),
            ("picker", &["classic"], "b"),
            ("picker, solving", &["fifteen"], "b"),
            ("names", &["classic"], "p"),
            ("tournament form", &["classic"], "t"),
            ("10,000 past games", &["classic"], "sh"),
            ("review", &["4x4"], "r"),
            ("editor, solving", &["gomoku"], "e"),
            ("puzzle", &["puzzle", "gomoku"], ""),
            ("Swiss of 64, round", &["tournament", "5x5", "--names", &class], ""),
            ("Swiss of 64, game", &["tournament"], "\r"),
            ("Swiss of 64, table", &["tournament"], "\t"),
        ];
        for (name, args, keys) in screens {
            let mut programs = [
                launch(GAME.as_ref(), args, record.path(), size).0,
                launch(&baseline, &["baseline"], record.path(), size).0,
            ];
            std::thread::sleep(Duration::from_millis(200));
            programs[0].send(keys);
            let [ours, bare] = key_to_frame(&mut programs, &ARROWS);
            let (median, baseline) = (percentile(&ours, 50), percentile(&bare, 50));
            let ratio = median.div_duration_f64(baseline);
            println!(
                "  {name}: {median:.0?}, baseline {baseline:.0?}: {ratio:.2}x; 99th percentile {:.2?}",
                percentile(&ours, 99)
            );
        }
    }
    idle();
    long_records(&baseline);
}

fn percentile(times: &[Duration], percent: usize) -> Duration {
    let mut times = times.to_vec();
    times.sort();
    times[times.len() * percent / 100]
}

/// Reads raw output, so that the time of parsing it is not counted.
fn wait_for_frame(pty: &mut Pty) {
    let ends_frame =
        |bytes: Vec<u8>| bytes.windows(FRAME_END.len()).rev().take(16).any(|end| end == FRAME_END);
    while !ends_frame(pty.output.recv_timeout(Duration::from_secs(5)).unwrap()) {}
}

fn launch(program: &Path, args: &[&str], data: &Path, size: PtySize) -> (Pty, Duration) {
    let mut pty = Pty::spawn(command(program, args, data), size);
    wait_for_frame(&mut pty);
    let time = pty.started.elapsed();
    (pty, time)
}

/// Medians, with the programs taking turns.
fn first_frames<const N: usize>(programs: [(&Path, &[&str], &Path); N], size: PtySize) -> [Duration; N] {
    let rounds: Vec<_> =
        (0..31).map(|_| programs.map(|(program, args, data)| launch(program, args, data, size).1)).collect();
    std::array::from_fn(|which| percentile(&rounds.iter().map(|round| round[which]).collect::<Vec<_>>(), 50))
}

fn key_to_frame(programs: &mut [Pty; 2], keys: &[&str]) -> [Vec<Duration>; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for key in keys.iter().cycle().take(400) {
        for (pty, times) in programs.iter_mut().zip(&mut times) {
            std::thread::sleep(Duration::from_millis(2));
            pty.output.try_iter().for_each(drop);
            // Only the last key of a typed square is timed.
            let (typed, last) = key.strip_suffix('\r').map_or(("", *key), |typed| (typed, "\r"));
            typed.split_inclusive(|_| true).for_each(|letter| wait_for_frame(pty.send(letter)));
            let started = Instant::now();
            wait_for_frame(pty.send(last));
            times.push(started.elapsed());
        }
    }
    times
}

fn idle() {
    let data = tempdir().unwrap();
    let (mut pty, _) = launch(GAME.as_ref(), &[], data.path(), size(80, 24));
    pty.send("5");
    while pty.read(Duration::from_millis(300)) {}
    let process = format!("/proc/{}", pty.child.process_id().unwrap());
    let Some(resident) = memory(&pty, "VmRSS:") else { return };
    let cpu = || {
        let threads = std::fs::read_dir(format!("{process}/task")).unwrap().flatten();
        let nanoseconds = |stat: String| stat.split(' ').next().unwrap().parse::<u64>().unwrap();
        Duration::from_nanos(
            threads
                .filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok())
                .map(nanoseconds)
                .sum(),
        )
    };
    let (cpu_before, bytes_before) = (cpu(), pty.written.len());
    pty.read(Duration::from_secs(5));
    println!(
        "idle for 5 s: {} bytes, {:.0?} of CPU, {resident} resident",
        pty.written.len() - bytes_before,
        cpu() - cpu_before
    );
}

/// A line of Linux's account of a process's memory.
fn memory(pty: &Pty, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pty.child.process_id()?)).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(field))?.trim().to_owned())
}

/// A record in which two people have played each other many times on 4x4, and on boards that differ from it in name.
fn record_of(games: usize, boards: usize) -> TempDir {
    const RANDOM_GAMES: usize = 100;
    let data = tempdir().unwrap();
    let mut session = Session::open(&Store::at(data.path().join("tictactoe")), Scope::Everything, 0);
    session.apply(Command::Open(builtin::find("4x4").unwrap().board().into())).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..RANDOM_GAMES {
        while let Some(square) = rng.choice(session.view().game.position.legal_moves().collect::<Vec<_>>()) {
            session.apply(Command::Place(square)).unwrap();
        }
        session.apply(Command::NewGame).unwrap();
    }
    // The rest are copies of those, since playing a million would take an hour.
    let copy = format!(
        "BEGIN;
         CREATE TEMP TABLE n AS WITH RECURSIVE up(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < {games}) SELECT i FROM up;
         INSERT INTO board SELECT i, 'board ' || i, k, opens, numbering, picture FROM n, board WHERE i < {boards};
         INSERT INTO game
         SELECT i, random(), iif(i % {boards}, i % {boards}, board), x, o, moves, NULL, 0, time, 0, NULL, i, winner, 0
         FROM n JOIN game ON number = i % {RANDOM_GAMES} + 1 WHERE i > {RANDOM_GAMES} ORDER BY i;
         COMMIT"
    );
    Connection::open(data.path().join("tictactoe/games.db")).unwrap().execute_batch(&copy).unwrap();
    data
}

/// The median time to change one row of a file that is open already, at the pace of [`key_to_frame`].
fn bare_commit(folder: &Path) -> Duration {
    let connection = Connection::open(folder.join("bare.db")).unwrap();
    connection.execute_batch("CREATE TABLE counter AS SELECT 0 AS n").unwrap();
    let commit = |_| {
        std::thread::sleep(Duration::from_millis(2));
        let started = Instant::now();
        connection.execute_batch("UPDATE counter SET n = n + 1").unwrap();
        started.elapsed()
    };
    percentile(&(0..400).map(commit).collect::<Vec<_>>(), 50)
}

fn long_records(baseline: &Path) {
    // A game that the fifth mark wins, and the key for the next.
    let marks = ["1,1\r", "2,1\r", "1,2\r", "2,2\r", "1,3\r", "n"];
    for (games, boards) in [(1_000, 1), (100_000, 1), (100_000, 2_000), (1_000_000, 1)] {
        let data = record_of(games, boards);
        let programs = [(Path::new(GAME), &[][..], data.path()), (baseline, &["baseline"], data.path())];
        let [first, bare_first] = first_frames(programs, size(80, 24));

        let mut running = programs.map(|(program, args, data)| launch(program, args, data, size(80, 24)).0);
        let [mark, bare_key] = key_to_frame(&mut running, &marks).map(|times| percentile(&times, 50));
        let commit = bare_commit(data.path());
        drop(running);

        let mut pty = Pty::spawn(command(GAME, &[], data.path()), size(80, 24));
        pty.wait_for("Tournament");
        let started = Instant::now();
        pty.send("s").wait_for("games on record");
        let scores = started.elapsed();
        // The oldest of the past games.
        pty.send("h\x1b[F?").wait_for("Help");
        println!(
            "{games} games on {boards} boards: first frame {:.2}x the baseline; a mark {mark:.2?}, which is the baseline \
             plus {:.2} bare commits of {commit:.2?}; the scores open in {scores:.0?}; peak {}",
            first.div_duration_f64(bare_first),
            mark.saturating_sub(bare_key).div_duration_f64(commit),
            memory(&pty, "VmHWM:").unwrap_or_default(),
        );
    }
}
