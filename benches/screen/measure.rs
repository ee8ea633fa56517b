use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use portable_pty::PtySize;
use tempfile::{TempDir, tempdir};
use tictactoe::engine::{Name, builtin};
use tictactoe::play::{Change, Command, View};
use tictactoe::store::{Database, Scope, Session, Store};

use crate::pty::{GAME, Pty, command, size};

/// ratatui ends each frame by hiding or showing the cursor.
const FRAME_END: &[u8] = b"\x1b[?25";
const ARROWS: [&str; 2] = ["\x1b[B", "\x1b[A"];

pub fn everything() {
    let floor = std::env::current_exe().unwrap();
    if std::env::args().any(|argument| argument == "records") {
        return long_records(&floor);
    }
    for size in [size(80, 24), size(200, 60)] {
        println!("{}x{}", size.cols, size.rows);
        let data = tempdir().unwrap();
        let [ours, bare] =
            first_frames([(Path::new(GAME), &[], data.path()), (&floor, &["floor"], data.path())], size);
        println!("  first frame: {ours:.2?}, floor {bare:.2?}: {:.2}x", ours.div_duration_f64(bare));

        let record = record_of(10_000, 1);
        let class: String = (1..=64).map(|number| format!("Pupil {number},")).collect();
        let screens: [(_, &[_], _); 15] = [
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
            ("Swiss of 64, game", &["tournament", "5x5", "--names", &class], ""),
            ("Swiss of 64, table", &["tournament"], "t"),
        ];
        for (name, args, keys) in screens {
            let mut programs = [
                launch(GAME.as_ref(), args, record.path(), size).0,
                launch(&floor, &["floor"], record.path(), size).0,
            ];
            std::thread::sleep(Duration::from_millis(200));
            programs[0].send(keys);
            let [ours, bare] = key_to_frame(&mut programs);
            let (median, floor) = (percentile(&ours, 50), percentile(&bare, 50));
            let ratio = median.div_duration_f64(floor);
            println!(
                "  {name}: {median:.0?}, floor {floor:.0?}: {ratio:.2}x; 99th percentile {:.2?}",
                percentile(&ours, 99)
            );
        }
    }
    idle();
    long_records(&floor);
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

fn key_to_frame(programs: &mut [Pty; 2]) -> [Vec<Duration>; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for key in ARROWS.iter().cycle().take(400) {
        for (pty, times) in programs.iter_mut().zip(&mut times) {
            std::thread::sleep(Duration::from_millis(2));
            pty.output.try_iter().for_each(drop);
            let started = Instant::now();
            wait_for_frame(pty.send(key));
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

fn random_command(view: &View, rng: &mut fastrand::Rng) -> Command {
    rng.choice(view.game().position.legal_moves().collect::<Vec<_>>())
        .map_or(Command::NewGame, Command::Place)
}

/// Random games of 4x4, shared among boards that differ in their names.
fn record_of(games: usize, boards: usize) -> TempDir {
    let (data, board) = (tempdir().unwrap(), builtin::find("4x4").unwrap().board());
    let mut database = Database::open(&Store::at(data.path().join("tictactoe"))).unwrap();
    let (mut view, mut rng, mut changes) = (View::new(0), fastrand::Rng::with_seed(1), Vec::new());
    for number in (0..boards).rev() {
        let name =
            if number == 0 { board.name().clone() } else { Name::shortened(&format!("board {number}")) };
        changes.extend(view.apply(Command::Open(Arc::new(board.with_name(name)))).unwrap());
        while view.scores().games() < games / boards * (boards - number) {
            let latest = view.apply(random_command(&view, &mut rng)).unwrap();
            // Only the end of each game is saved, which leaves the same rows sooner.
            changes.extend(
                latest
                    .into_iter()
                    .filter(|change| matches!(change, Change::Game { after, .. } if after.outcome.is_some())),
            );
            if changes.len() >= 10_000 {
                database.save(&std::mem::take(&mut changes)).unwrap();
            }
        }
    }
    database.save(&changes).unwrap();
    data
}

fn long_records(floor: &Path) {
    for (games, boards) in [(1_000, 1), (100_000, 1), (100_000, 2_000), (1_000_000, 1)] {
        let data = record_of(games, boards);
        let mut session = Session::open(&Store::at(data.path().join("tictactoe")), Scope::Everything, 0);
        let started = Instant::now();
        session.count();
        session.settle();
        let counting = started.elapsed();

        let mut rng = fastrand::Rng::with_seed(2);
        let mut time_move = || {
            let (command, started) = (random_command(session.view(), &mut rng), Instant::now());
            session.apply(command).unwrap();
            let playing = started.elapsed();
            session.settle();
            (playing, started.elapsed())
        };
        let (playing, saving): (Vec<_>, Vec<_>) = (0..301).map(|_| time_move()).unzip();
        session.close().unwrap();

        let programs = [(Path::new(GAME), &[][..], data.path()), (floor, &["floor"], data.path())];
        let [first, bare] = first_frames(programs, size(80, 24));
        let mut pty = Pty::spawn(command(GAME, &[], data.path()), size(80, 24));
        pty.wait_for("Tournament");
        // A game, then the oldest of the past games.
        pty.send("n1,1\r2,1\r1,2\r2,2\r1,3\rsh\x1b[F").wait_for("games on record");
        println!(
            "{games} games on {boards} boards: counted in {counting:.1?}; a move takes {:.1?} and is saved in {:.2?}; \
             first frame {:.2}x the floor; peak {}",
            percentile(&playing, 50),
            percentile(&saving, 50),
            first.div_duration_f64(bare),
            memory(&pty, "VmHWM:").unwrap_or_default(),
        );
    }
}
