//! Turns games into what the network learns from.

use tictactoe::engine::{Mark, Outcome};
use tictactoe::solver::grid::{AxisPatterns, Grid, SquareIndex};
use tictactoe::solver::network::weights::nearness;

use crate::selfplay::Game;

/// How much of a position's target comes from the next position's, the rest being its own search: TD(λ).
const LAMBDA: f32 = 0.7;

/// A position, with its marks exchanged if need be so that X is to move.
pub struct Sample {
    pub squares: Vec<ActiveSquare>,
    /// The place in `squares` of the best move. There is none to learn if every move loses.
    pub best: Option<usize>,
    pub chance: f32,
}

pub struct ActiveSquare {
    pub index: SquareIndex,
    pub axes: AxisPatterns,
    /// To each of the last two moves.
    pub nearness: [u8; 2],
    /// Whether the search would try a move here.
    pub is_candidate: bool,
}

/// The grid must be of the game's board.
pub fn extract(game: &Game, grid: &mut Grid) -> Vec<Sample> {
    let mut samples = Vec::new();
    grid.follow(&game.position);
    let mut chance = match game.position.outcome() {
        Some(Outcome::Won(_)) => Some(0.0),
        Some(Outcome::Tied) => Some(0.5),
        None => grid.win_by_fours(&mut 40).map(|_| 1.0),
    };
    for (&played, result) in game.position.moves().iter().zip(&game.results).rev() {
        grid.undo();
        chance = chance.map(|next| 1.0 - next);
        let Some(result) = result else { continue };
        let target = match chance {
            Some(later) if played == result.best && !result.is_decided => {
                LAMBDA * later + (1.0 - LAMBDA) * result.chance
            }
            _ => result.chance,
        };
        chance = Some(target);
        let is_lost = result.is_decided && target < 0.5;
        samples.push(sample(grid, (!is_lost).then_some(result.best.into()), target));
    }
    samples
}

pub fn sample(grid: &Grid, best: Option<SquareIndex>, chance: f32) -> Sample {
    let candidates = grid.candidates();
    let recent = [grid.recent_move(0), grid.recent_move(1)];
    let mut squares = Vec::with_capacity(grid.active().len() as usize);
    squares.extend(grid.active().iter().map(|square| ActiveSquare {
        index: square,
        axes: if grid.to_move() == Mark::X { grid.input(square) } else { grid.input(square).swapped() },
        nearness: recent.map(|other| other.map_or(0, |other| nearness(square, other) as u8)),
        is_candidate: candidates.contains(square),
    }));
    let best = best.filter(|&best| candidates.contains(best));
    Sample { squares, best: grid.active().iter().position(|square| Some(square) == best), chance }
}
