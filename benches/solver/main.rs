//! The solver, from cold. Name parts to run only those: `cargo bench --bench solver -- tactics puzzles`.
//!
//! `PEER` may name another solver, run as `PEER ROWS COLS K [ROW,COL ...]`, that prints the value first.
//! The part `minimax` needs `--features minimax`.
//! `TACTICS` may name another file of gomoku positions. `SEED` picks other random positions.

#[cfg(feature = "minimax")]
mod rival;

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tictactoe::engine::{Board, Name, Position, Shape, Square, board_file, builtin};
use tictactoe::solver::{Budget, Level, Puzzle, Solver, Value};

const EMPTY_BOARDS: [(usize, usize, u8); 10] = [
    (3, 3, 3),
    (4, 4, 3),
    (4, 4, 4),
    (4, 5, 4),
    (5, 5, 4),
    (5, 6, 4),
    (6, 6, 4),
    (6, 6, 5),
    (7, 7, 5),
    (4, 8, 4),
];

fn main() {
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(2027, |seed| seed.parse().unwrap()));
    let named: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    // The short searches come first, while the heap is fresh.
    let parts: &[(_, fn(&mut Rng))] = &[
        #[cfg(feature = "minimax")]
        ("minimax", |_| rival::compare()),
        ("peer", beside_peer),
        ("replies", replies),
        ("puzzles", puzzles),
        ("large", |_| large_empty_boards()),
        ("tactics", |_| tactics()),
        ("stalls", stalls),
        ("draws", |_| draws()),
        ("stopping", |_| stopping()),
    ];
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|named| named == name) {
            part(&mut rng);
        }
    }
}

fn median_and_slowest(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.2?}, slowest {:.2?}", times[times.len() / 2], times[times.len() - 1])
}

/// A line of a fixture: a position, and its value.
fn read_case(line: &str) -> (Position, String) {
    let case: serde_json::Value = serde_json::from_str(line).unwrap();
    let custom =
        |shape| Board::new(Name::shortened("bench"), shape, case["k"].as_u64().unwrap() as u8).unwrap();
    let board = match case["board"].as_str() {
        Some(name) => match Shape::from_size(name) {
            Some(shape) => custom(shape.unwrap()),
            None => builtin::find(name).unwrap().board(),
        },
        None => {
            let rows: Vec<String> = serde_json::from_value(case["picture"].clone()).unwrap();
            custom(board_file::from_rows(&rows).unwrap())
        }
    };
    let position = Position::from_list(Arc::new(board), case["moves"].as_str().unwrap()).unwrap();
    (position, case["value"].as_str().unwrap().to_owned())
}

fn empty(rows: usize, cols: usize, k: u8) -> Position {
    let board = Board::new(Name::shortened("bench"), Shape::rectangle(rows, cols).unwrap(), k).unwrap();
    Position::new(Arc::new(board))
}

/// Plays random moves, none of which ends the game.
fn with_random_marks(mut position: Position, marks: usize, rng: &mut Rng) -> Position {
    for _ in 0..marks {
        let quiet: Vec<_> =
            position.legal_moves().filter(|&square| !position.wins_at(position.to_move(), square)).collect();
        position.play(rng.choice(quiet).unwrap()).unwrap();
    }
    position
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

fn solve(position: &Position, limit: Duration) -> (Option<Value>, Duration) {
    timed(|| {
        let budget = Budget::new(limit).on_whole_machine();
        Solver::new(position, &budget).solve(&budget).proven().map(|solution| solution.score.value)
    })
}

/// Whole processes, one after the other, with their answers compared.
fn beside_peer(rng: &mut Rng) {
    let Ok(peer) = &std::env::var("PEER") else { return };
    let opening = |line| read_case(line).0;
    let sizes = [(5, 5, 4), (4, 7, 4), (5, 6, 4), (6, 6, 4), (6, 6, 5), (7, 7, 5)];
    let fresh = (0..120)
        .map(|n| with_random_marks(empty(sizes[n / 20].0, sizes[n / 20].1, sizes[n / 20].2), 1 + n % 6, rng));
    let sets: [(_, Vec<_>); 3] = [
        (
            "reference openings",
            include_str!("../../tests/fixtures/openings.jsonl").lines().map(opening).collect(),
        ),
        ("empty boards", EMPTY_BOARDS.map(|(rows, cols, k)| empty(rows, cols, k)).into()),
        ("fresh openings", fresh.collect()),
    ];
    for (name, positions) in sets {
        let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
        for position in &positions {
            let (shape, k, moves) =
                (position.board().shape(), position.board().k(), Square::list(position.moves()));
            let run = |command: &mut Command| {
                timed(|| String::from_utf8(command.output().unwrap().stdout).unwrap())
            };
            let (json, time) = run(Command::new(env!("CARGO_BIN_EXE_tictactoe")).args([
                "solve",
                &shape.size(),
                "--json",
                "-k",
                &k.to_string(),
                "--moves",
                &moves,
            ]));
            let (answer, peer_time) = run(Command::new(peer)
                .args([shape.rows(), shape.cols(), k].map(|n| n.to_string()))
                .args(moves.split_whitespace()));
            assert!(
                json.contains(answer.split(' ').next().unwrap()),
                "{} {moves}: {json} {answer}",
                shape.size()
            );
            (ours, theirs) = (ours + time, theirs + peer_time);
        }
        println!(
            "{} {name}: {ours:.2?}, peer {theirs:.2?}: {:.1}x",
            positions.len(),
            theirs.div_duration_f64(ours)
        );
    }
}

/// Wins that some of the methods miss, with two seconds for each.
fn stalls(rng: &mut Rng) {
    let fixture = include_str!("../../tests/fixtures/stalls.jsonl").lines().map(|line| read_case(line).0);
    let sets: [(_, Vec<_>); 3] = [
        ("reference stalls", fixture.collect()),
        ("4x9 to 4x32, k=4", (9..=32).map(|cols| empty(4, cols, 4)).collect()),
        ("along the lines of random proofs", (0..1_000).flat_map(|_| along_a_proof(rng)).collect()),
    ];
    for (name, positions) in sets {
        let results = positions.iter().map(|position| solve(position, Duration::from_secs(2)));
        let times: Vec<_> = results.filter_map(|(value, time)| value.and(Some(time))).collect();
        println!("{name}: {} of {} within 2 s; {}", times.len(), positions.len(), median_and_slowest(times));
    }
}

/// The positions on the forced line of a random position with holes, if that is quick to prove.
fn along_a_proof(rng: &mut Rng) -> Vec<Position> {
    let holes = rng.u8(..30);
    let shape = Shape::from_fn(rng.usize(7..=15), rng.usize(7..=15), |_| rng.u8(..100) >= holes).unwrap();
    let board = Board::new(Name::shortened("bench"), shape, rng.u8(4..=5)).unwrap();
    let start = with_random_marks(Position::new(Arc::new(board)), rng.usize(..20), rng);
    let (solver, budget) = (Solver::new(&start, &Budget::unlimited()), Budget::unlimited().on_one_thread());
    let Some(solution) = solver.solve(&budget.at_most(100_000)).proven() else { return Vec::new() };
    let mut position = start.clone();
    let play = |square| {
        position.play(square).unwrap();
        position.clone()
    };
    solver.line(solution, &budget.at_most(2_000_000)).into_iter().map(play).collect()
}

fn draws() {
    for (rows, cols, k) in [(7, 8, 5), (6, 10, 5), (5, 12, 5), (12, 12, 7), (10, 10, 6), (7, 9, 5), (8, 8, 5)]
    {
        let (value, time) = solve(&empty(rows, cols, k), Duration::from_secs(120));
        println!("{rows}x{cols} k={k}: {value:?} in {time:.2?}");
    }
}

fn replies(rng: &mut Rng) {
    for name in ["classic", "4x4"] {
        let start = Position::new(Arc::new(builtin::find(name).unwrap().board()));
        let reply = |n: usize| {
            let position = with_random_marks(start.clone(), n % 6, rng);
            timed(|| Level::Hard.choose(&position, &Budget::new(Duration::from_secs(1)), 0)).1
        };
        println!("hard's slowest of 600 replies on {name}: {:.2?}", (0..600).map(reply).max().unwrap());
    }
}

fn puzzles(rng: &mut Rng) {
    for builtin in builtin::ALL {
        let board = Arc::new(builtin.board());
        let compose = |n: u16| {
            timed(|| Puzzle::compose(&board, 1 + n % 3, rng.u64(..), &Budget::unlimited()).unwrap()).1
        };
        println!(
            "150 puzzles of 1 to 3 moves on {}: {}",
            builtin.name,
            median_and_slowest((0..150).map(compose).collect())
        );
    }
}

fn large_empty_boards() {
    for (ks, expected) in [(4..=4, Value::Win), (8..=16, Value::Draw)] {
        let mut times = Vec::new();
        for k in ks.clone() {
            let sizes = (6..=32).flat_map(|rows| (6..=32).map(move |cols| (rows, cols)));
            for (rows, cols) in sizes.filter(|&(rows, cols)| rows.max(cols) >= usize::from(k)) {
                let (value, time) = solve(&empty(rows, cols, k), Duration::from_secs(2));
                assert_eq!(value, Some(expected), "{rows}x{cols} k={k}");
                times.push(time);
            }
        }
        println!(
            "{} empty boards from 6x6 to 32x32, k in {ks:?}: all {expected:?}; {}",
            times.len(),
            median_and_slowest(times)
        );
    }
}

/// Each position in all eight orientations, with a second for each.
fn tactics() {
    let path = std::env::var("TACTICS").unwrap_or("tests/fixtures/gomoku-tactics.jsonl".to_owned());
    let (mut tried, mut times) = (0, Vec::new());
    for (upright, expected) in std::fs::read_to_string(path).unwrap().lines().map(read_case) {
        let turned = upright.board().shape().symmetries().map(|turn| {
            let moves: Vec<_> = upright.moves().iter().map(|&square| turn.apply(square)).collect();
            Position::replay(Arc::clone(upright.board()), &moves).unwrap()
        });
        for position in turned.chain([upright.clone()]) {
            tried += 1;
            if let (Some(value), time) = solve(&position, Duration::from_secs(1)) {
                assert_eq!(
                    format!("{value:?}").to_lowercase(),
                    expected,
                    "{}",
                    Square::list(position.moves())
                );
                times.push(time);
            }
        }
    }
    println!("gomoku tactics: {} of {tried} within 1 s; {}", times.len(), median_and_slowest(times));
}

fn stopping() {
    for (side, k) in [(8, 5), (15, 5), (32, 5), (32, 7)] {
        let delay = |after: u64| {
            let (position, budget) = (empty(side, side, k), Budget::unlimited());
            std::thread::scope(|scope| {
                let search = scope.spawn(|| Solver::new(&position, &budget).solve(&budget).proven());
                std::thread::sleep(Duration::from_millis(after));
                budget.stop();
                timed(|| search.join()).1
            })
        };
        println!(
            "{side}x{side} k={k} stops within {:.2?}",
            [5, 100, 900, 3_000].map(delay).into_iter().max().unwrap()
        );
    }
}
