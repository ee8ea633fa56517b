//! One puzzle as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::write_json;
use crate::engine::{Mark, Square};
use crate::play::PuzzleRun;
use crate::solver::Budget;

#[derive(Serialize)]
struct Json<'a> {
    board: &'a str,
    k: u8,
    moves: String,
    to_move: Mark,
    answer: String,
    wins_in: u16,
}

pub fn print(mut run: PuzzleRun, out: &mut impl Write) -> Result<()> {
    let puzzle = run.next_puzzle(&Budget::new(Budget::COACH_TIME))?;
    let json = Json {
        board: run.board().name().as_str(),
        k: run.board().k(),
        moves: Square::list(puzzle.position.moves()),
        to_move: puzzle.position.to_move(),
        answer: puzzle.answer.to_string(),
        wins_in: puzzle.wins_in,
    };
    Ok(write_json(out, &json)?)
}
