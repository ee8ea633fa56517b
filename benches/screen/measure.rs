use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use portable_pty::PtySize;
use tempfile::{TempDir, tempdir};
use tictactoe::engine::builtin;
use tictactoe::play::{Command, Entry, Session, Snapshot};
use tictactoe::store::Store;

use crate::pty::{GAME, Pty, command, size};

/// ratatui ends each frame by hiding the cursor.
const FRAME_END: &[u8] = b"\x1b[?25l";
const ARROWS: [&str; 2] = ["\x1b[B", "\x1b[A"];

pub fn everything() {
    let floor = std::env::current_exe().unwrap();
    for size in [size(80, 24), size(200, 60)] {
        println!("{}x{}", size.cols, size.rows);
        let data = tempdir().unwrap();
        let [ours, bare] =
            first_frames([(Path::new(GAME), &[], data.path()), (&floor, &["floor"], data.path())], size);
        println!("  first frame: {ours:.2?}, floor {bare:.2?}: {:.2}x", ours.div_duration_f64(bare));

        let record = record_of(10_000);
        let screens: [(_, &[_], _); 12] = [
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
    long_records();
}

fn percentile(times: &[Duration], percent: usize) -> Duration {
    let mut times = times.to_vec();
    times.sort();
    times[times.len() * percent / 100]
}

/// Reads raw output, so that the time of parsing it is not counted.
fn wait_for_frame(pty: &mut Pty) {
    while !pty.output.recv_timeout(Duration::from_secs(5)).unwrap().ends_with(FRAME_END) {}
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
    let Ok(status) = std::fs::read_to_string(format!("{process}/status")) else { return };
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
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim();
    println!(
        "idle for 5 s: {} bytes, {:.0?} of CPU, {resident} resident",
        pty.written.len() - bytes_before,
        cpu() - cpu_before
    );
}

fn random_games(count: usize) -> Vec<Entry> {
    let (mut session, mut rng) = (Session::new(Snapshot::default(), 0), fastrand::Rng::with_seed(1));
    session.apply(Command::Open(Arc::new(builtin::find("4x4").unwrap().board()))).unwrap();
    let next = || {
        let command = rng
            .choice(session.game().position.legal_moves().collect::<Vec<_>>())
            .map_or(Command::NewGame, Command::Place);
        session.apply(command).unwrap().into_entry()
    };
    std::iter::repeat_with(next).flatten().take(count).collect()
}

fn record_of(games: usize) -> TempDir {
    let data = tempdir().unwrap();
    random_games(games)
        .chunks(500)
        .for_each(|some| Store::at(data.path().join("tictactoe")).save(None, some).unwrap());
    data
}

fn long_records() {
    let none = record_of(0);
    for games in [1_000, 10_000, 100_000] {
        let data = record_of(games);
        let store = Store::at(data.path().join("tictactoe"));
        let started = Instant::now();
        let mut scores = store.history().value;
        let loading = started.elapsed();
        let finish = |entry: Entry| {
            let started = Instant::now();
            scores.add(entry.clone());
            let counting = started.elapsed();
            store.save(None, &[entry]).unwrap();
            (counting, started.elapsed())
        };
        let (counting, saving): (Vec<_>, Vec<_>) = random_games(101).into_iter().map(finish).unzip();
        let [first, bare] =
            first_frames([&data, &none].map(|data| (Path::new(GAME), &[][..], data.path())), size(80, 24));
        println!(
            "{games} games: loading {loading:.1?} ({:.2?} a game); a finished game is counted in {:.1?} and saved in {:.2?}; first frame {:.2}x",
            loading / games as u32,
            percentile(&counting, 50),
            percentile(&saving, 50),
            first.div_duration_f64(bare),
        );
    }
}
