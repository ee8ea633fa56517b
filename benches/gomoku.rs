//! `hard` against the `minimax` crate on gomoku, at 200 ms a move each, with the colours alternating.
//!
//! `GAMES` and `SEED` change the match.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};
use tictactoe::engine::{Board, Mark, Position, Square, builtin};
use tictactoe::solver::{Budget, Level};

const TIME: Duration = Duration::from_millis(200);
const SIDE: usize = 15;
/// The worth of a line that has this many marks of one player, and none of the other.
const WORTH: [i32; 6] = [0, 1, 8, 50, 300, 0];

static BOARD: LazyLock<Arc<Board>> = LazyLock::new(|| Arc::new(builtin::find("gomoku").unwrap().board()));
static KEYS: LazyLock<[[u64; 2]; SIDE * SIDE]> =
    LazyLock::new(|| std::array::from_fn(|_| [fastrand::u64(..), fastrand::u64(..)]));

fn main() {
    let number = |name, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (games, mut rng) = (number("GAMES", 40), fastrand::Rng::with_seed(number("SEED", 2027)));
    let mut points = [0.0; 2];
    for game in 0..games as usize {
        let ours = Mark::BOTH[game % 2];
        let winner = play(ours, &mut rng);
        points[game % 2] += winner.map_or(0.5, |winner| f64::from(winner == ours));
    }
    let share = 100.0 * (points[0] + points[1]) / games as f64;
    println!(
        "hard scores {share:.1}% over {games} games: {} points opening, {} second",
        points[0], points[1]
    );
}

fn play(ours: Mark, rng: &mut fastrand::Rng) -> Option<Mark> {
    let (mut position, mut state) = (Position::new(BOARD.clone()), Gomoku::new());
    let mut rival = IterativeSearch::new(Lines, IterativeOptions::new().with_table_byte_size(32 << 20));
    rival.set_timeout(TIME);
    while position.outcome().is_none() {
        let square = match position.to_move() == ours {
            true => Level::Hard.choose(&position, &Budget::new(TIME), rng.u64(..)).unwrap(),
            // So that its games differ, and because it only looks near other marks.
            false if position.moves().is_empty() => Square::new(rng.u8(6..9), rng.u8(6..9)),
            false => rival.choose_move(&state).unwrap(),
        };
        position.play(square).unwrap();
        Gomoku::apply(&mut state, square);
    }
    position.outcome()?.winner()
}

/// A position with its evaluation and hash kept up to date move by move.
#[derive(Clone)]
struct Gomoku {
    is_taken: [bool; SIDE * SIDE],
    /// How many marks lie within two steps of each square.
    neighbours: [u8; SIDE * SIDE],
    line_counts: Vec<[u8; 2]>,
    worth: [i32; 2],
    fives: i32,
    plies: usize,
    hash: u64,
}

impl Gomoku {
    fn new() -> Gomoku {
        let line_counts = vec![[0; 2]; BOARD.lines().len()];
        Gomoku {
            is_taken: [false; _],
            neighbours: [0; _],
            line_counts,
            worth: [0; 2],
            fives: 0,
            plies: 0,
            hash: 0,
        }
    }

    /// Adds a mark of `side`, or with a `change` of -1 takes it away.
    fn change(&mut self, square: Square, side: usize, change: i8) {
        let index = BOARD.shape().index(square);
        self.is_taken[index] ^= true;
        self.hash ^= KEYS[index][side];
        for line in BOARD.lines_through(square) {
            self.count(line, -1);
            self.line_counts[line][side] = self.line_counts[line][side].wrapping_add_signed(change);
            self.count(line, 1);
        }
        let near = |at: u8| usize::from(at).saturating_sub(2)..SIDE.min(usize::from(at) + 3);
        for index in near(square.row).flat_map(|row| near(square.col).map(move |col| row * SIDE + col)) {
            self.neighbours[index] = self.neighbours[index].wrapping_add_signed(change);
        }
    }

    fn count(&mut self, line: usize, sign: i32) {
        let counts = self.line_counts[line];
        for side in (0..2).filter(|side| counts[1 - side] == 0) {
            self.worth[side] += sign * WORTH[usize::from(counts[side])];
            self.fives += sign * i32::from(counts[side] == 5);
        }
    }

    /// What a square does for the mover and against the other. A win comes first, then a block.
    fn urgency(&self, square: Square) -> i32 {
        let mover = self.plies % 2;
        let of_line = |line: usize| match (self.line_counts[line][mover], self.line_counts[line][1 - mover]) {
            (4, 0) => 1_000_000,
            (0, 4) => 50_000,
            (marks, 0) | (0, marks) => WORTH[usize::from(marks) + 1],
            _ => 0,
        };
        BOARD.lines_through(square).map(of_line).sum()
    }
}

impl Game for Gomoku {
    type S = Gomoku;
    type M = Square;

    /// Squares near the play, most urgent first, and only the forced one if there is one.
    fn generate_moves(state: &Gomoku, moves: &mut Vec<Square>) -> Option<Winner> {
        Self::get_winner(state).or_else(|| {
            let is_near =
                |&(index, _): &(usize, Square)| !state.is_taken[index] && state.neighbours[index] > 0;
            let mut near: Vec<_> = BOARD
                .shape()
                .places()
                .enumerate()
                .filter(is_near)
                .map(|(_, at)| (-state.urgency(at), at))
                .collect();
            near.sort_unstable();
            let wanted = if near[0].0 <= -50_000 { 1 } else { near.len() };
            moves.extend(near[..wanted].iter().map(|&(_, square)| square));
            None
        })
    }

    fn apply(state: &mut Gomoku, square: Square) -> Option<Gomoku> {
        state.change(square, state.plies % 2, 1);
        state.plies += 1;
        None
    }

    fn undo(state: &mut Gomoku, square: Square) {
        state.plies -= 1;
        state.change(square, state.plies % 2, -1);
    }

    fn get_winner(state: &Gomoku) -> Option<Winner> {
        (state.fives > 0)
            .then_some(Winner::PlayerJustMoved)
            .or((state.plies == SIDE * SIDE).then_some(Winner::Draw))
    }

    fn zobrist_hash(state: &Gomoku) -> u64 {
        state.hash
    }
}

struct Lines;

impl Evaluator for Lines {
    type G = Gomoku;

    fn evaluate(&self, state: &Gomoku) -> Evaluation {
        let mover = state.plies % 2;
        (state.worth[mover] * 3 / 2 - state.worth[1 - mover]).clamp(-20_000, 20_000) as Evaluation
    }
}
