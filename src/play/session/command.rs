//! What can be asked of a session, and when.

use std::sync::Arc;

use super::View;
use crate::engine::{Board, Mark, MoveError, Name, Position, Square};
use crate::play::{
    Advice, Choices, Contest, Entry, Game, Names, Person, Plan, Refusal, Setup, Tournament, Venue,
};

#[derive(Clone, Debug)]
pub enum Command {
    /// A person's move.
    Place(Square),
    /// The computer's move.
    Reply(Square),
    Resign(Mark),
    /// Takes back a move, or brings back the game that was just left.
    Undo,
    /// Notes that the player is getting help.
    Assist,
    /// Leaves practice, or starts the next game of the tournament, or a new casual game.
    NewGame,
    /// Applies at once to a game that no person has moved in, and otherwise from the next game.
    SetUp(Setup),
    /// Brings up a game that suits the options of a command line: this one, a waiting one, or a new one.
    Arrange(Choices),
    Open(Arc<Board>),
    /// Goes back to an unfinished casual or practice game.
    Resume(Box<Game>),
    /// Plays on from a copy of a game, unscored.
    Practise(Box<Game>),
    /// Practises from a position: against the computer and with the side to move, unless the choices differ.
    Study(Box<Position>, Choices),

    Seat(Names),
    Rename(Person, Name),
    /// Makes two people one, with the games of both.
    Merge {
        person: Person,
        into: Person,
    },
    RenameBoard {
        from: Name,
        to: Name,
    },

    StartTournament(Arc<Board>, Plan),
    ResumeTournament(Box<Tournament>),
    Rematch,
    /// Goes back to casual games. An unfinished tournament can be resumed.
    LeaveTournament,
    Withdraw(usize),
    Enter(Entry),
    /// Gives an entrant's place, and their games in this tournament alone, to whoever has this name.
    Replace(usize, Name),
    Postpone,
    /// Undo in a tournament game, which both players have agreed to.
    TakeBack,

    FreshStart,
    /// Notes that some advice has been given.
    Advise(Advice),
    TryPuzzle {
        solved: bool,
    },
}

/// A kind of thing to do, for asking whether it can be done now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// Move or resign.
    Play,
    Undo,
    Assist,
    NewGame,
    SetUp,
    Rematch,
    AddEntrant,
    /// Withdraw this entrant, or bring them back.
    ComeOrGo(usize),
    Postpone,
    TakeBack,
}

impl Command {
    /// The board that the command opens.
    pub fn board(&self) -> Option<&Arc<Board>> {
        match self {
            Command::Open(board) | Command::StartTournament(board, _) => Some(board),
            Command::Resume(game) | Command::Practise(game) => Some(game.board()),
            Command::Study(position, _) => Some(position.board()),
            Command::ResumeTournament(tournament) => Some(&tournament.board),
            _ => None,
        }
    }

    /// The names by which the command refers to people.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Command::Seat(names)
            | Command::Arrange(Choices { names: Some(names), .. })
            | Command::Study(_, Choices { names: Some(names), .. }) => names.iter().collect(),
            Command::Rename(_, name) | Command::Replace(_, name) | Command::Enter(Entry::Person(name)) => {
                vec![name]
            }
            Command::StartTournament(_, plan) => plan.entries().iter().filter_map(Entry::name).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn act(&self) -> Option<Act> {
        Some(match self {
            Command::Place(_) | Command::Reply(_) | Command::Resign(_) => Act::Play,
            Command::Undo => Act::Undo,
            Command::Assist => Act::Assist,
            Command::NewGame => Act::NewGame,
            Command::SetUp(_) => Act::SetUp,
            Command::Rematch => Act::Rematch,
            Command::Withdraw(entrant) => Act::ComeOrGo(*entrant),
            Command::Postpone => Act::Postpone,
            Command::TakeBack => Act::TakeBack,
            _ => return None,
        })
    }
}

impl View {
    /// Whether something can be done now, or else why not.
    pub fn allows(&self, act: Act) -> Result<(), Refusal> {
        let tournament = || self.contest().map(|contest| &contest.tournament).ok_or(Refusal::NoTournament);
        match act {
            Act::Undo | Act::Assist if self.contest().is_some() => Err(Refusal::NoHelp),
            Act::Play | Act::Assist if self.turn().is_none() => Err(MoveError::GameOver.into()),
            Act::Undo if !self.can_bring_back() => self.game().check_undo().map(drop),
            Act::NewGame if self.contest().is_some_and(Contest::is_open) => Err(Refusal::InTournament),
            Act::SetUp if tournament().is_ok_and(|tournament| !tournament.is_over()) => {
                Err(Refusal::InTournament)
            }
            Act::Rematch if !tournament().is_ok_and(Tournament::is_over) => Err(Refusal::NoRematch),
            Act::AddEntrant => Ok(tournament()?.check_entry(None)?),
            Act::ComeOrGo(entrant) => Ok(tournament()?.check_entry(Some(entrant))?),
            Act::Postpone => Ok(tournament()?.check_postpone().map(drop)?),
            Act::TakeBack => {
                tournament()?.check_unfinished()?;
                self.game().check_undo().map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Refuses while a tournament game is open on a board: study beside it would be a hint by another name.
    pub fn allows_study_of(&self, board: &Board) -> Result<(), Refusal> {
        let contest = self.venue_on(board).and_then(Venue::contest);
        if contest.is_some_and(Contest::is_open) { Err(Refusal::NoHelp) } else { Ok(()) }
    }
}
