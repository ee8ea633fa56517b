//! Games of the search against itself.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use tictactoe::engine::{Board, Name, Position, Shape, Square};
use tictactoe::solver::Budget;
use tictactoe::solver::grid::{Grid, Threat};
use tictactoe::solver::network::{Evaluator, Network};
use tictactoe::solver::search::Search;

/// Enough to tell a lopsided opening.
const OPENING_NODES: u64 = 400;
/// A game this long is nearly always drawn, and its positions are slow to search.
const LONGEST_GAME: usize = 80;
/// How often a likely move is played in place of the best, so that the network sees what a search sees.
/// A side that is well ahead explores more, which keeps the game worth learning from.
const EXPLORATION: f32 = 0.06;
const EXPLORATION_WHEN_AHEAD: f32 = 0.3;
const WELL_AHEAD: f32 = 0.85;
/// Above one, it flattens the probabilities by which such a move is drawn.
const TEMPERATURE: f32 = 1.6;

pub struct Game {
    pub position: Position,
    /// One for each move. Those of the opening and forced blocks have none.
    pub results: Vec<Option<SearchResult>>,
}

/// What the search made of a position.
#[derive(Clone, Copy)]
pub struct SearchResult {
    pub best: Square,
    pub chance: f32,
    /// Whether the search saw the end of the game.
    pub is_decided: bool,
}

/// Mostly the gomoku board, and then other sizes, some of them with holes. Four in a row is even only where
/// holes cramp it.
pub fn boards(rng: &mut Rng) -> anyhow::Result<Vec<Arc<Board>>> {
    let board = |shape, k| anyhow::Ok(Arc::new(Board::new(Name::shortened("training"), shape, k)?));
    let mut boards = vec![board(Shape::rectangle(15, 15)?, 5)?; 150];
    for _ in 0..30 {
        let holes = if rng.bool() { 0.0 } else { 0.1 * rng.f32() };
        boards.push(board(Shape::from_fn(rng.usize(9..=20), rng.usize(9..=20), |_| rng.f32() >= holes)?, 5)?);
    }
    for _ in 0..20 {
        let holes = 0.1 + 0.15 * rng.f32();
        boards.push(board(Shape::from_fn(rng.usize(8..=13), rng.usize(8..=13), |_| rng.f32() >= holes)?, 4)?);
    }
    Ok(boards)
}

pub fn play(
    boards: &[Arc<Board>],
    network: &Arc<Network>,
    games: usize,
    nodes: u64,
    rng: &mut Rng,
) -> anyhow::Result<Vec<Game>> {
    let play_on = |(board, rng): (&Arc<Board>, Rng)| {
        let mut player = Player {
            search: Search::new(Arc::clone(network)),
            evaluator: Evaluator::new(Arc::clone(network)),
            grid: Grid::new(&Position::new(Arc::clone(board))),
            rng,
        };
        (0..games.div_ceil(boards.len())).map(move |_| player.game(nodes))
    };
    let tables: Vec<_> = boards.iter().map(|board| (board, rng.fork())).collect();
    let mut played: Vec<_> =
        tables.into_par_iter().with_max_len(1).flat_map_iter(play_on).collect::<anyhow::Result<_>>()?;
    rng.shuffle(&mut played);
    Ok(played)
}

struct Player {
    search: Search,
    evaluator: Evaluator,
    grid: Grid,
    rng: Rng,
}

impl Player {
    /// It ends early once fours alone would win, since the search never asks the network about that.
    fn game(&mut self, nodes: u64) -> anyhow::Result<Game> {
        let mut position = self.even_opening();
        let mut results = vec![None; position.moves().len()];
        while position.moves().len() < LONGEST_GAME {
            self.grid.follow(&position);
            if self.grid.win_by_fours(&mut 40).is_some() {
                break;
            }
            if let Some(block) = self.grid.find(position.to_move().other(), Threat::Five) {
                position.play(block.to_square())?;
                results.push(None);
                continue;
            }
            let Some(result) = self.judge(&position, nodes) else { break };
            let exploration = if result.chance > WELL_AHEAD { EXPLORATION_WHEN_AHEAD } else { EXPLORATION };
            let explores = !result.is_decided && self.rng.f32() < exploration;
            let other = if explores { self.likely_move_other_than(result.best) } else { None };
            position.play(other.unwrap_or(result.best))?;
            results.push(Some(result));
        }
        Ok(Game { position, results })
    }

    fn judge(&mut self, position: &Position, nodes: u64) -> Option<SearchResult> {
        let best = self.search.choose(position, &Budget::unlimited().at_most(nodes), self.rng.u64(..))?;
        let is_decided = best.estimate.seems_won() || best.estimate.seems_lost();
        Some(SearchResult { best: best.square, chance: best.estimate.chance(), is_decided })
    }

    /// The first of a few random openings that seems roughly even, or else the last.
    fn even_opening(&mut self) -> Position {
        for _ in 0..5 {
            let position = self.random_opening();
            if self.judge(&position, OPENING_NODES).is_some_and(|result| (0.3..0.7).contains(&result.chance))
            {
                return position;
            }
        }
        self.random_opening()
    }

    /// A few marks in a small patch, anywhere on the board.
    fn random_opening(&mut self) -> Position {
        let mut position = Position::new(Arc::clone(self.grid.board()));
        let (shape, rng) = (self.grid.board().shape(), &mut self.rng);
        let span = rng.u8(4..8);
        let (top, left) = (rng.u8(..=shape.rows() - span), rng.u8(..=shape.cols() - span));
        for _ in 0..rng.usize(2..8) {
            // A hole or a taken square only makes the opening shorter.
            position.play(Square::new(top + rng.u8(..span), left + rng.u8(..span))).ok();
        }
        position
    }

    fn likely_move_other_than(&mut self, best: Square) -> Option<Square> {
        let moves = self.grid.candidates();
        // The greatest of the logits with Gumbel noise added is a draw from their softmax.
        let draws = self.evaluator.order(&self.grid, &moves).into_iter().map(|rated| {
            (rated.logit() / TEMPERATURE - (-self.rng.f32().ln()).ln(), rated.square().to_square())
        });
        draws
            .filter(|&(_, square)| square != best)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, square)| square)
    }
}
