use super::TournamentError;
use crate::engine::{MoveError, Name};

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    #[error("it is not your turn yet")]
    OutOfTurn,
    #[error("there is no move to undo")]
    NothingToUndo,
    #[error("a finished game is final")]
    Final,
    #[error("no help in a tournament game")]
    NoHelp,
    #[error("not while a tournament is being played on this board")]
    InTournament,
    #[error("there is no tournament on this board")]
    NoTournament,
    #[error("there is no finished tournament to play again")]
    NoRematch,
    #[error("nobody of that name is playing this game")]
    NotPlaying,
    #[error("only a person can resign")]
    NobodyToResign,
    #[error("someone is called {0} already")]
    NameTaken(Name),
    #[error("{0} and {1} have met in a game or a tournament, so they are two people")]
    TwoPeople(Name, Name),
}
