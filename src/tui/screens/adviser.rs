//! The one quiet line that follows a run of results. Whatever it says of a board, the solver has proven.

use std::sync::Arc;

use crate::engine::{Position, builtin};
use crate::play::{Advice, Game, Id};
use crate::solver::{Level, Value, Verdict};
use crate::tui::jobs::{Query, Request, Update};

pub struct Adviser {
    /// The game that the run ended with.
    pub game: Id,
    pub advice: Advice,
    /// The values of the empty board at which the computer, as it was seated, cannot be beaten.
    safe_values: &'static [Value],
    board: Query<Verdict>,
    /// The boards that might be fairer, from the last to be tried. The one at the end is being tried.
    others: Vec<Query<Verdict>>,
}

impl Adviser {
    pub fn new(game: &Game, advice: Advice) -> Adviser {
        let is_perfect = [game.opener(), game.replier()].map(|player| player.level() == Some(Level::Hard));
        let safe_values: &[Value] = match is_perfect {
            [true, _] => &[Value::Draw, Value::Win],
            [_, true] => &[Value::Draw, Value::Loss],
            _ => &[],
        };
        let for_two = builtin::ALL.iter().rev().filter(|builtin| !builtin.against_computer);
        let others =
            for_two.map(|builtin| Query::verdict(Position::new(Arc::new(builtin.board())))).collect();
        Adviser {
            game: game.id,
            advice,
            safe_values,
            board: Query::verdict(Position::new(game.board().clone())),
            others,
        }
    }

    pub fn level(&self) -> Option<Level> {
        match self.advice {
            Advice::Easier(_, level) | Advice::Harder(_, level) => Some(level),
            Advice::OpenerWins(_) => None,
        }
    }

    pub fn request(&self) -> Option<Request> {
        match (&self.advice, value(&self.board)) {
            (Advice::Easier(..), None) if !self.safe_values.is_empty() => self.board.request(),
            (Advice::OpenerWins(_), None) => self.board.request(),
            (Advice::OpenerWins(_), Some(Value::Win)) => {
                self.others.last().filter(|other| value(other).is_none())?.request()
            }
            _ => None,
        }
    }

    pub fn receive(&mut self, update: &Update) {
        if value(&self.board).is_none() {
            return self.board.receive(update);
        }
        self.others.last_mut().into_iter().for_each(|other| other.receive(update));
        self.others.pop_if(|other| value(other).map_or(other.is_done, |value| value != Value::Draw));
    }

    /// `None` until there is something to say.
    pub fn text(&self) -> Option<String> {
        let is_unbeatable = value(&self.board).is_some_and(|value| self.safe_values.contains(&value));
        Some(match self.advice {
            Advice::Easier(_, level) if is_unbeatable => {
                format!("Nobody can beat hard here; press d for {level}.")
            }
            Advice::Easier(_, level) => format!("Press d to try {level}."),
            Advice::Harder(_, level) => format!("Ready for {level}? Press d."),
            Advice::OpenerWins(_) => {
                let fair = self.others.last().filter(|other| value(other) == Some(Value::Draw))?;
                format!("Whoever opens here can always win; {} (b) is fair.", fair.position().board().name())
            }
        })
    }
}

/// The proven value of a board for its opener.
fn value(query: &Query<Verdict>) -> Option<Value> {
    query.report.score.map(|score| score.value)
}
