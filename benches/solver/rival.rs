//! The game as the `minimax` crate is best given it: bitboards, with symmetry, forced moves, dead squares
//! and an order of moves.

use std::cmp::Reverse;
use std::time::Duration;

use minimax::{
    Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, ParallelOptions, ParallelSearch,
    Strategy, Winner,
};
use tictactoe::engine::{Board, Square};
use tictactoe::solver::{Budget, Solver, Value};

use crate::{empty, timed};

const TABLE_BYTES: usize = 64 << 20;

/// The value of the empty board, and the quickest time on this many threads over the crate's settings.
/// Its tables are made before the clock starts.
fn solve(board: &Board, threads: usize) -> (Value, Duration) {
    let start = Bitboard::new(board);
    let plain = IterativeOptions::new().with_table_byte_size(TABLE_BYTES);
    let by_twos = plain.with_double_step_increment();
    let depth = board.shape().area() as u8 + 1;
    let run = |options| {
        if threads == 1 {
            let mut search = IterativeSearch::new(NoOpinion, options);
            search.set_max_depth(depth);
            (timed(|| search.choose_move(&start)).1, search.root_value())
        } else {
            let mut search =
                ParallelSearch::new(NoOpinion, options, ParallelOptions::new().with_num_threads(threads));
            search.set_max_depth(depth);
            (timed(|| search.choose_move(&start)).1, search.root_value())
        }
    };
    let (time, value) = [plain, by_twos, by_twos.with_countermoves()].map(run).into_iter().min().unwrap();
    ([Value::Loss, Value::Draw, Value::Win][(value.signum() + 1) as usize], time)
}

struct Rules {
    k: u32,
    lines: Vec<u64>,
    /// For each square, and for each side, its random key in each of the board's orientations.
    keys: Vec<[[u64; 8]; 2]>,
}

#[derive(Clone, Copy)]
struct Bitboard {
    mover: u64,
    opponent: u64,
    /// The Zobrist hash in each orientation. The least stands for them all.
    hashes: [u64; 8],
    just_won: bool,
    rules: &'static Rules,
}

impl Bitboard {
    fn new(board: &Board) -> Bitboard {
        let shape = board.shape();
        let mut rng = fastrand::Rng::with_seed(0);
        let upright: Vec<_> = shape.places().map(|_| [rng.u64(..), rng.u64(..)]).collect();
        let turns: Vec<_> = shape.symmetries().collect();
        let keys_of = |square: Square| {
            let turned = |turn: usize| shape.index(turns.get(turn).map_or(square, |turn| turn.apply(square)));
            [0, 1].map(|side| std::array::from_fn(|turn| upright[turned(turn)][side]))
        };
        let rules = Rules {
            k: board.k().into(),
            lines: board
                .lines()
                .map(|line| line.iter().map(|&square| 1 << shape.index(square)).sum())
                .collect(),
            keys: shape.places().map(keys_of).collect(),
        };
        Bitboard { mover: 0, opponent: 0, hashes: [0; 8], just_won: false, rules: Box::leak(Box::new(rules)) }
    }
}

fn members(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as u8);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Game for Bitboard {
    type S = Bitboard;
    type M = u8;

    fn generate_moves(state: &Bitboard, moves: &mut Vec<u8>) -> Option<Winner> {
        if let Some(winner) = Self::get_winner(state) {
            return Some(winner);
        }
        let (mut live, mut wins, mut blocks, mut weights) = (0, 0, 0, [0u32; 64]);
        for &line in &state.rules.lines {
            for (other, urgent) in [(state.opponent, &mut wins), (state.mover, &mut blocks)] {
                if line & other != 0 {
                    continue;
                }
                let free = line & !(state.mover | state.opponent);
                live |= free;
                if free.is_power_of_two() {
                    *urgent |= free;
                }
                let weight = 1 << (state.rules.k - free.count_ones());
                members(free).for_each(|square| weights[usize::from(square)] += weight);
            }
        }
        if wins | blocks != 0 {
            moves.extend(members(if wins != 0 { wins } else { blocks }).take(1));
        } else {
            moves.extend(members(live));
            moves.sort_unstable_by_key(|&square| Reverse(weights[usize::from(square)]));
        }
        None
    }

    fn apply(state: &mut Bitboard, square: u8) -> Option<Bitboard> {
        let marks = state.mover | 1 << square;
        let side = (state.mover | state.opponent).count_ones() as usize % 2;
        let keys = &state.rules.keys[usize::from(square)][side];
        Some(Bitboard {
            mover: state.opponent,
            opponent: marks,
            hashes: std::array::from_fn(|turn| state.hashes[turn] ^ keys[turn]),
            just_won: state.rules.lines.iter().any(|line| line & !marks == 0),
            rules: state.rules,
        })
    }

    fn get_winner(state: &Bitboard) -> Option<Winner> {
        let is_dead = |line: &u64| line & state.mover != 0 && line & state.opponent != 0;
        if state.just_won {
            Some(Winner::PlayerJustMoved)
        } else {
            state.rules.lines.iter().all(is_dead).then_some(Winner::Draw)
        }
    }

    fn zobrist_hash(state: &Bitboard) -> u64 {
        // The least of eight has too many leading zeros to be a good hash as it is.
        state.hashes.into_iter().min().unwrap().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn table_index(square: u8) -> u16 {
        square.into()
    }

    fn max_table_index() -> u16 {
        63
    }
}

#[derive(Clone)]
struct NoOpinion;

impl Evaluator for NoOpinion {
    type G = Bitboard;

    fn evaluate(&self, _: &Bitboard) -> Evaluation {
        0
    }
}

pub fn compare() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (rows, cols, k) in [(4, 5, 4), (5, 6, 4), (6, 6, 4)] {
        let position = empty(rows, cols, k);
        let budget = Budget::unlimited().on_one_thread();
        let (solution, ours) = timed(|| Solver::new(&position, &budget).solve(&budget).proven().unwrap());
        print!("{rows}x{cols} k={k}: {ours:.2?} on one thread");
        for threads in [1, cores] {
            let (value, theirs) = solve(position.board(), threads);
            assert_eq!(value, solution.score.value);
            print!("; minimax on {threads}: {theirs:.2?}, {:.0}x", theirs.div_duration_f64(ours));
        }
        println!();
    }
}
