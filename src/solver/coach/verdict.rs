//! Whether a board is fair: who wins it with best play, or failing a proof, who wins quick games on it.

use std::time::Duration;

use fastrand::Rng;

use crate::engine::{ByMark, Outcome, Position};
use crate::solver::{Budget, Computer, Level, Score, Solver};

/// A proof that takes longer than this waits until the games have been played.
const FIRST_PROOF_TIME: Duration = Duration::from_millis(400);
/// The most of the budget that the games may take.
const GAMES_SHARE: f64 = 0.5;
const GAMES: u32 = 20;
/// This level searches on every move, and is still quick.
const PLAYER: Level = Level::Eight;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The proven score of the side to move.
    pub score: Option<Score>,
    /// How many games two computers have played, and how many of them each side won.
    pub games: u32,
    pub wins: ByMark<u32>,
}

/// Reports after each game, when the value is proven, and again with its distance.
pub fn verdict(start: &Position, budget: &Budget, report: &mut dyn FnMut(Verdict)) -> Verdict {
    let solver = Solver::new(start, budget);
    let mut verdict = Verdict::default();
    let mut solution = solver.solve(&budget.share(1.0 - GAMES_SHARE).within(FIRST_PROOF_TIME)).proven();
    if solution.is_none() {
        let (for_games, mut rng) = (budget.share(GAMES_SHARE), Rng::with_seed(0));
        while verdict.games < GAMES
            && let Some(outcome) = play_out(start.clone(), &for_games, &mut rng)
        {
            verdict.games += 1;
            if let Outcome::Won(mark) = outcome {
                verdict.wins[mark] += 1;
            }
            report(verdict);
        }
        solution = solver.solve(budget).proven();
    }
    if let Some(solution) = solution {
        report(Verdict { score: Some(solution.score), ..verdict });
        verdict.score = Some(solver.with_distance(solution, budget).score);
        report(verdict);
    }
    verdict
}

/// `None` if the budget runs out before the game ends.
fn play_out(mut position: Position, budget: &Budget, rng: &mut Rng) -> Option<Outcome> {
    let mut computer = Computer::default();
    while !budget.is_spent()
        && let Some(square) = computer.choose(PLAYER, &position, budget, rng.u64(..))
    {
        position.play(square).ok()?;
    }
    position.outcome()
}
