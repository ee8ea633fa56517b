//! The solver, from cold, beside the `minimax` crate.
//!
//! `PEER` may name another solver, run as `PEER ROWS COLS K [ROW,COL ...]`, that prints the value first.
//! `SEED` picks other random positions.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};
use tictactoe::engine::{Board, Name, Position, Shape, Square, builtin};
use tictactoe::solver::{Budget, Level, Solver, Value};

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
    // First, while the heap is fresh: tidying it after a long search would dwarf these short ones.
    beside_minimax();
    if let Ok(peer) = std::env::var("PEER") {
        beside_peer(&peer, &mut rng);
    }
    hard_positions(&mut rng);
    replies(&mut rng);
    cancelling();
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
        Solver::new(position, &budget).solve(&budget).map(|solution| solution.score.value)
    })
}

/// Whole processes, one after the other, with their answers compared.
fn beside_peer(peer: &str, rng: &mut Rng) {
    let opening = |line: &str| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let shape = Shape::from_size(case["board"].as_str().unwrap()).unwrap().unwrap();
        let mut position = empty(shape.rows().into(), shape.cols().into(), case["k"].as_u64().unwrap() as u8);
        case["moves"]
            .as_str()
            .unwrap()
            .split(' ')
            .for_each(|text| position.play(text.parse().unwrap()).unwrap());
        position
    };
    let sizes = [(5, 5, 4), (4, 7, 4), (5, 6, 4), (6, 6, 4), (6, 6, 5), (7, 7, 5)];
    let fresh = (0..120)
        .map(|n| with_random_marks(empty(sizes[n / 20].0, sizes[n / 20].1, sizes[n / 20].2), 1 + n % 6, rng));
    let sets: [(_, Vec<_>); 3] = [
        (
            "reference openings",
            include_str!("../tests/fixtures/openings.jsonl").lines().map(opening).collect(),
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

fn hard_positions(rng: &mut Rng) {
    let openings =
        (0..200).map(|n| solve(&with_random_marks(empty(7, 7, 4), 1 + n % 6, rng), Duration::from_secs(2)));
    let mut times: Vec<_> = openings.filter_map(|(value, time)| value.and(Some(time))).collect();
    times.sort();
    println!(
        "7x7 k=4 openings: {} of 200 within 2 s; median {:.2?}, slowest {:.2?}",
        times.len(),
        times[times.len() / 2],
        times[times.len() - 1]
    );
    for (rows, cols, k) in [(4, 9, 4), (7, 8, 5)] {
        let (value, time) = solve(&empty(rows, cols, k), Duration::from_secs(60));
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

fn cancelling() {
    for (side, k) in [(8, 5), (15, 5), (32, 5), (32, 10)] {
        let delay = |after: u64| {
            let (position, budget) = (empty(side, side, k), Budget::new(Duration::from_secs(20)));
            std::thread::scope(|scope| {
                let search = scope.spawn(|| Level::Hard.choose(&position, &budget, 0));
                std::thread::sleep(Duration::from_millis(after));
                budget.stop();
                timed(|| search.join()).1
            })
        };
        println!(
            "{side}x{side} k={k} stops within {:.2?}",
            [5, 100, 900, 6_000].map(delay).into_iter().max().unwrap()
        );
    }
}

fn beside_minimax() {
    for (rows, cols, k) in [(4, 5, 4), (5, 6, 4), (6, 6, 4)] {
        let position = empty(rows, cols, k);
        let (value, ours) = solve(&position, Duration::MAX);
        let (their_value, theirs) = timed(|| Bitboard::solve(&position));
        assert_eq!(value, Some(their_value));
        println!(
            "{rows}x{cols} k={k}: {ours:.2?}, minimax {theirs:.2?}: {:.0}x",
            theirs.div_duration_f64(ours)
        );
    }
}

/// The game as the `minimax` crate is best given it: two words, and the lines through each square.
#[derive(Clone, Copy)]
struct Bitboard {
    mover: u64,
    waiter: u64,
    just_won: bool,
    lines_through: &'static [Vec<u64>],
}

impl Bitboard {
    fn solve(position: &Position) -> Value {
        let (board, shape) = (position.board(), position.board().shape());

        // Its moves are tried in this order: the squares on most lines first.
        let mut squares: Vec<_> = shape.squares().collect();
        squares.sort_by_key(|&square| std::cmp::Reverse(board.lines_through(square).count()));
        let bit = |square| 1 << squares.iter().position(|other| other == square).unwrap();
        let mask = |line| board.line(line).iter().map(bit).sum();
        let lines_through = squares
            .iter()
            .map(|&square| board.lines_through(square).map(mask).collect())
            .collect::<Vec<_>>()
            .leak();
        let start = Bitboard { mover: 0, waiter: 0, just_won: false, lines_through };
        let mut search =
            IterativeSearch::new(NoOpinion, IterativeOptions::new().with_table_byte_size(256 << 20));
        search.set_max_depth(shape.area() as u8);
        search.choose_move(&start);
        [Value::Loss, Value::Draw, Value::Win][(search.root_value().signum() + 1) as usize]
    }
}

impl Game for Bitboard {
    type S = Bitboard;
    type M = u8;

    fn generate_moves(state: &Bitboard, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(state).or_else(|| {
            moves.extend(
                (0..state.lines_through.len() as u8)
                    .filter(|square| (state.mover | state.waiter) >> square & 1 == 0),
            );
            None
        })
    }

    fn apply(state: &mut Bitboard, square: u8) -> Option<Bitboard> {
        let marks = state.mover | 1 << square;
        let just_won = state.lines_through[usize::from(square)].iter().any(|line| line & !marks == 0);
        Some(Bitboard { mover: state.waiter, waiter: marks, just_won, ..*state })
    }

    fn get_winner(state: &Bitboard) -> Option<Winner> {
        let is_full = (state.mover | state.waiter).count_ones() as usize == state.lines_through.len();
        state.just_won.then_some(Winner::PlayerJustMoved).or(is_full.then_some(Winner::Draw))
    }

    fn zobrist_hash(state: &Bitboard) -> u64 {
        let mix = |word: u64| (word ^ word >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        mix(mix(mix(state.mover)) ^ state.waiter)
    }
}

struct NoOpinion;

impl Evaluator for NoOpinion {
    type G = Bitboard;

    fn evaluate(&self, _: &Bitboard) -> Evaluation {
        0
    }
}
