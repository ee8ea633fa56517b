//! Everything that can be asked of the record, and every reason to refuse.

use std::sync::Arc;

use super::{Advice, Decision, Game, Id, Names, Person, Plan, PlayOptions, Player, Setup, TournamentError};
use crate::engine::{Board, Mark, MoveError, Name, Position, Square};

#[derive(Clone, Debug)]
pub enum Command {
    /// A person's move.
    Place(Square),
    ComputerMove(Square),
    Resign(Mark),
    /// Takes back a move, or brings back the game that was just left.
    Undo,
    /// Undo in a tournament game, which both players have agreed to.
    TakeBack,
    /// Notes that the player is getting help.
    MarkAssisted,
    /// Leaves a practice or a tournament game, or else starts a new casual game.
    NewGame,
    /// Applies at once to a game that no person has moved in, and otherwise from the next game.
    SetUp(Setup),
    /// Brings up a game that suits the options of a command line: this one, a waiting one, or a new one.
    ApplyOptions(PlayOptions),
    Open(Arc<Board>),
    /// Goes back to an unfinished casual or practice game.
    Resume(Id),
    /// Plays on from a copy of a game, unscored.
    PractiseGame(Box<Game>),
    /// Practises from a position: against the computer and with the side to move, unless the options differ.
    PractisePosition(Box<Position>, PlayOptions),

    Seat(Names),
    Rename(Person, Name),
    /// Makes two people one, with the games of both.
    Merge {
        person: Person,
        into: Person,
    },
    /// Takes boards off the list of those opened lately. Their games and settings are kept.
    ForgetBoards(Vec<Arc<Board>>),
    RenameBoard {
        from: Name,
        to: Name,
    },

    StartTournament(Arc<Board>, Plan),
    OpenTournament(Id),
    /// Closes the open tournament in this window. It stays on record, and can be opened again.
    LeaveTournament,
    /// Puts a game of the open tournament on the board.
    PlayFixture {
        id: Id,
        /// Whether to do so even if another window is playing that pairing.
        is_forced: bool,
    },
    Organise(TournamentChange),

    /// The running scores start again from here.
    FreshStart,
    /// Notes that some advice has been given.
    Advise(Advice),
    TryPuzzle {
        solved: bool,
    },
    /// Changes nothing. Like every command, it writes whatever is on show and missing from the record.
    Save,
}

/// What an organiser can do to the open tournament. A `usize` is an entrant's number, and an [`Id`] a fixture's.
#[derive(Clone, Debug)]
pub enum TournamentChange {
    /// Enters the result of a game that was played elsewhere.
    Decide(Id, Decision),
    Reopen(Id),
    /// Moves this fixture's pairing behind everything else that is paired.
    Postpone(Id),
    Withdraw(usize),
    /// Adds a late entrant, or brings back one who withdrew.
    Enter(Player),
    /// Gives an entrant's place, and their games in this tournament alone, to whoever has this name.
    Replace(usize, Name),
    /// Finishes the tournament after this round.
    End(usize),
}

impl Command {
    /// Whether it answers the position on show, and so must be refused if the game has moved on.
    pub fn answers_position(&self) -> bool {
        matches!(
            self,
            Command::Place(_)
                | Command::ComputerMove(_)
                | Command::Resign(_)
                | Command::Undo
                | Command::TakeBack
        )
    }
}

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("play a game first, then review it")]
    NothingToReview,
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    #[error("this game has moved on in another window; here it is as it stands")]
    MovedOn,
    #[error("another window is playing that pairing")]
    PlayedElsewhere,
    #[error("it is not your turn yet")]
    OutOfTurn,
    #[error("there is no move to undo")]
    NothingToUndo,
    #[error("a finished game is final")]
    Final,
    #[error("no help in a tournament game")]
    NoHelp,
    #[error("not during a tournament game")]
    InTournament,
    #[error("no tournament is open")]
    NoTournament,
    #[error("that is no longer in the record")]
    NotOnRecord,
    #[error("nobody of that name is playing this game")]
    NotPlaying,
    #[error("only a person can resign")]
    NobodyToResign,
    #[error("someone is called {0} already")]
    NameTaken(Name),
    #[error("{0} and {1} have met in a game or a tournament, so they are two people")]
    TwoPeople(Name, Name),
    /// Not even a record in memory could take the command.
    #[error("{0}")]
    Failed(String),
}
