//! Boards, random positions, and the real binary.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use tictactoe::engine::{Board, Mark, Name, Position, Shape, Square, builtin};
use tictactoe::store::Store;

pub fn board(name: &str) -> Arc<Board> {
    Arc::new(builtin::find(name).unwrap().board())
}

pub fn custom(shape: Shape, k: u8) -> Arc<Board> {
    Arc::new(Board::new(Name::shortened("custom"), shape, k).unwrap())
}

pub fn rectangle(rows: usize, cols: usize, k: u8) -> Arc<Board> {
    custom(Shape::rectangle(rows, cols).unwrap(), k)
}

/// Moves are `row,col`, or digits on 3x3.
pub fn position(board: Arc<Board>, moves: &str) -> Position {
    let moves: Vec<_> = moves.split_whitespace().map(|text| board.read_square(text).unwrap()).collect();
    Position::replay(board, &moves).unwrap()
}

pub fn random_move(position: &Position, rng: &mut Rng) -> Square {
    rng.choice(position.legal_moves().collect::<Vec<_>>()).unwrap()
}

/// A shape with holes, which is symmetric about half of the time.
pub fn random_shape(rng: &mut Rng, longest_side: usize) -> Shape {
    let rows = rng.usize(1..=longest_side);
    let cols = if rng.bool() { rows } else { rng.usize(1..=longest_side) };
    let holes = rng.choice([0.0, 0.1, 0.25, 0.5]).unwrap();
    let noise = Shape::from_fn(rows, cols, |_| rng.f64() >= holes).unwrap();
    let [mirror_rows, mirror_cols, transpose] = [0; 3].map(|_| rng.u8(..3) == 0);
    Shape::from_fn(rows, cols, |Square { mut row, mut col }| {
        if mirror_rows {
            row = row.min(noise.rows() - 1 - row);
        }
        if mirror_cols {
            col = col.min(noise.cols() - 1 - col);
        }
        noise.has(if transpose && rows == cols {
            Square::new(row.min(col), row.max(col))
        } else {
            Square::new(row, col)
        })
    })
    .unwrap()
}

/// An unfinished game with at most `most_free` free squares. Nobody ends it or leaves a threat
/// standing if they can help it, so that there is something left to solve.
pub fn random_position(rng: &mut Rng, most_free: usize) -> Position {
    loop {
        let longest_side = rng.usize(3..=7);
        let Ok(board) = Board::new(Name::shortened("random"), random_shape(rng, longest_side), rng.u8(3..=5))
        else {
            continue;
        };
        let mut position = Position::new(Arc::new(board));
        let free = rng.usize(most_free / 2..=most_free);
        while position.legal_moves().count() > free {
            let block = position.threats(position.to_move().other()).next();
            position.play(block.unwrap_or_else(|| random_move(&position, rng))).unwrap();
        }
        if position.outcome().is_none() {
            return position;
        }
    }
}

/// Every distinct position that can arise on a board, finished ones included.
pub fn all_positions(board: Arc<Board>) -> Vec<Position> {
    let mut seen = std::collections::HashSet::new();
    let mut found = vec![Position::new(board)];
    let mut next = 0;
    while let Some(position) = found.get(next).cloned() {
        let children = position.legal_moves().map(|square| position.after(square).unwrap());
        found.extend(children.filter(|child| seen.insert(marks(child))));
        next += 1;
    }
    found
}

pub fn marks(position: &Position) -> Vec<Option<Mark>> {
    position.board().shape().squares().map(|square| position.mark_at(square)).collect()
}

/// How many cases a seeded test runs. `CASES` raises it for a long run by hand.
pub fn cases(usual: u64) -> u64 {
    std::env::var("CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// The real binary, with a data folder of its own.
pub fn tictactoe(data: &Path, args: &[&str]) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    command
        .env(Store::VARIABLE, data)
        .env("TZ", "UTC")
        .current_dir(data)
        .args(args)
        .timeout(Duration::from_secs(30));
    command
}

/// The standard output of a run that must succeed.
pub fn output(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// Games that work on classic, and the first two on 4x4 as well.
pub const OPENER_WINS: &str = "1,1 2,1 1,2 2,2 1,3";
pub const REPLIER_WINS: &str = "1,1 2,1 1,2 2,2 3,3 2,3";
pub const TIE: &str = "5 1 9 3 2 8 4 6";
