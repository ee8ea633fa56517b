//! What a run of results suggests. Each piece of advice is given once.

use super::{Game, Id, PlayerId, RunningScore};
use crate::engine::{Name, Outcome};
use crate::solver::Level;

const RUN_AGAINST_COMPUTER: usize = 3;
const RUN_OF_OPENERS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// This person keeps losing, and might try this level.
    Easier(Id, Level),
    /// This person keeps winning.
    Harder(Id, Level),
    /// Whoever opens keeps winning. It is worth saying only if the solver proves that they should.
    OpenerWins(Name),
}

impl Advice {
    /// The running score is that of the game's two players, and ends with the game.
    pub fn after(game: &Game, running_score: &RunningScore) -> Option<Advice> {
        let winner = game.outcome()?.winner()?;
        let run = |length: usize, is_alike: &dyn Fn(&super::GameResult) -> bool| {
            running_score.latest.iter().take_while(|result| is_alike(result)).count() >= length
        };
        let (person, level) = match (game.players[winner].id(), game.players[winner.other()].id()) {
            (PlayerId::Human(person), PlayerId::Computer(level))
            | (PlayerId::Computer(level), PlayerId::Human(person)) => (person, level),
            _ => {
                let by_opener = Outcome::Won(game.board().opener());
                let is_run = run(RUN_OF_OPENERS, &|result| result.outcome == by_opener);
                return is_run.then(|| Advice::OpenerWins(game.board().name().clone()));
            }
        };
        if !run(RUN_AGAINST_COMPUTER, &|result| result.winner() == Some(game.players[winner].id())) {
            return None;
        }
        if game.players[winner].is_human() {
            level.harder().map(|up| Advice::Harder(person, up))
        } else {
            level.easier().map(|down| Advice::Easier(person, down))
        }
    }

    /// The setting by which the record remembers that it has been given.
    pub fn key(&self) -> String {
        match self {
            Advice::Easier(person, level) => format!("advice easier {level} {person}"),
            Advice::Harder(person, level) => format!("advice harder {level} {person}"),
            Advice::OpenerWins(board) => format!("advice opener {board}"),
        }
    }
}
