//! `hard` against any engine that speaks the Gomocup protocol, on gomoku, from even openings with both colours.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use fastrand::Rng;
use tictactoe::engine::{Mark, Outcome, Position, Square, builtin};
use tictactoe::solver::search::Search;
use tictactoe::solver::{Budget, Computer, Level};

/// An opening is even if a search of this many nodes gives the side to move a chance in this range.
const OPENING_NODES: u64 = 20_000;
const EVEN: std::ops::Range<f32> = 0.4..0.6;
/// An engine may drop a command that comes right after its last answer. This is not counted as its time.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Parser)]
#[command(about = "Plays `hard` against a Gomocup engine")]
struct Options {
    /// The rival's program, which runs in its own folder. Without one, the openings are only printed
    engine: Option<PathBuf>,
    /// How many openings, each played with both colours
    #[arg(long, default_value_t = 50)]
    pairs: usize,
    /// Our limit, in milliseconds a move
    #[arg(long, default_value_t = 100)]
    think: u64,
    /// The rival's limit. Engines use their limits differently, so compare the mean times
    #[arg(long, default_value_t = 100)]
    rival_think: u64,
    /// Chooses the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut rng = Rng::with_seed(options.seed);
    let openings: Vec<_> = (0..options.pairs).map(|_| even_opening(&mut rng)).collect();
    let Some(engine) = &options.engine else {
        openings.iter().for_each(|opening| println!("{}", Square::list(opening.moves())));
        eprintln!("to play these openings, name an engine: cargo bench --bench gomoku -- ENGINE");
        return Ok(());
    };
    let mut rival =
        Rival::start(engine, options.rival_think).with_context(|| engine.display().to_string())?;
    let mut tally = Tally::default();
    for opening in &openings {
        for ours in Mark::BOTH {
            play(opening.clone(), ours, Duration::from_millis(options.think), &mut rival, &mut tally)?;
        }
    }
    let Tally { wins, draws, losses, our_clock, their_clock } = tally;
    let score = 100.0 * (f64::from(wins) + f64::from(draws) / 2.0) / f64::from(wins + draws + losses);
    let (ours, theirs) = (our_clock.mean_millis(), their_clock.mean_millis());
    println!("hard scores {score:.1}%: {wins} wins, {draws} draws, {losses} losses");
    println!("a move takes it {ours:.1} ms and the rival {theirs:.1} ms, {:.2} times as long", theirs / ours);
    Ok(())
}

/// Three to six marks in a patch of five by five, anywhere on the board.
fn even_opening(rng: &mut Rng) -> Position {
    let board = Arc::new(builtin::find("gomoku").expect("it is built in").board());
    let mut search = Search::default();
    loop {
        let (top, left) = (rng.u8(0..=10), rng.u8(0..=10));
        let moves: Vec<_> =
            (0..rng.usize(3..=6)).map(|_| Square::new(top + rng.u8(..5), left + rng.u8(..5))).collect();
        let Ok(position) = Position::replay(Arc::clone(&board), &moves) else { continue };
        let best = search.choose(&position, &Budget::unlimited().at_most(OPENING_NODES), 0);
        if best.is_some_and(|best| EVEN.contains(&best.estimate.chance())) {
            return position;
        }
    }
}

#[derive(Default)]
struct Tally {
    wins: u32,
    draws: u32,
    losses: u32,
    our_clock: Clock,
    their_clock: Clock,
}

#[derive(Default)]
struct Clock {
    spent: Duration,
    moves: u32,
}

impl Clock {
    fn time<T>(&mut self, think: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let answer = think();
        self.spent += start.elapsed();
        self.moves += 1;
        answer
    }

    fn mean_millis(&self) -> f64 {
        1000.0 * self.spent.as_secs_f64() / f64::from(self.moves)
    }
}

fn play(
    mut position: Position,
    ours: Mark,
    think: Duration,
    rival: &mut Rival,
    tally: &mut Tally,
) -> Result<()> {
    let mut computer = Computer::default();
    while position.outcome().is_none() {
        let square = if position.to_move() == ours {
            let choose = || computer.choose(Level::Hard, &position, &Budget::new(think), fastrand::u64(..));
            tally.our_clock.time(choose).context("hard has no move")?
        } else {
            std::thread::sleep(PAUSE);
            tally.their_clock.time(|| rival.choose(&position))?
        };
        position
            .play(square)
            .with_context(|| format!("{square} after {}", Square::list(position.moves())))?;
    }
    match position.outcome().and_then(Outcome::winner) {
        Some(winner) if winner == ours => tally.wins += 1,
        Some(_) => tally.losses += 1,
        None => tally.draws += 1,
    }
    Ok(())
}

struct Rival {
    process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Rival {
    fn start(program: &Path, millis: u64) -> Result<Rival> {
        let program = program.canonicalize()?;
        let folder = program.parent().context("this is not a file")?;
        let mut process = Command::new(&program)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).context("it has no pipes")?;
        let mut rival = Rival { process, input, output: BufReader::new(output).lines() };
        rival.ask("START 15\n", |line| (line == "OK").then_some(()))?;
        // Rule 0 is five or more in a row, and the match as a whole has time to spare.
        for (name, value) in [
            ("rule", 0),
            ("timeout_match", 100_000_000),
            ("time_left", 100_000_000),
            ("timeout_turn", millis),
        ] {
            writeln!(rival.input, "INFO {name} {value}")?;
        }
        Ok(rival)
    }

    /// The protocol gives the column first, counts from 0, and numbers the mover's marks 1 and the others 2.
    fn choose(&mut self, position: &Position) -> Result<Square> {
        let mark = |square: &Square| {
            let owner = if position.mark_at(*square) == Some(position.to_move()) { 1 } else { 2 };
            format!("{},{},{owner}\n", square.col, square.row)
        };
        let marks: String = position.moves().iter().map(mark).collect();
        self.ask(&format!("BOARD\n{marks}DONE\n"), |line| {
            let (col, row) = line.split_once(',')?;
            Some(Square::new(row.parse().ok()?, col.parse().ok()?))
        })
    }

    /// Passes over the engine's messages until a line is the answer.
    fn ask<T>(&mut self, command: &str, read: impl Fn(&str) -> Option<T>) -> Result<T> {
        self.input.write_all(command.as_bytes())?;
        let mut lines = self.output.by_ref().map_while(Result::ok);
        lines.find_map(|line| read(line.trim())).context("the engine stopped without answering")
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        // It may have ended already, and there is nothing to do about it if so.
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
