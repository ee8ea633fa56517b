//! A board, with whatever is being played on it.

use std::sync::Arc;

use super::{Bookmarks, Fixture, Game, GameKind, Id, Person, Setup, Tournament};
use crate::engine::Board;

/// Which game is on show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Casual,
    Tournament(Box<Contest>),
    /// An unscored game. Leaving it goes back to the tournament that it interrupted, if there was one.
    Practice {
        game: Box<Game>,
        interrupted: Option<Box<Contest>>,
    },
}

/// A tournament, and the one of its games that is on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contest {
    pub tournament: Tournament,
    pub game: Game,
}

impl Contest {
    /// Opens on the game that is to be played, or on the last one if there is none.
    pub fn new(tournament: Tournament) -> Option<Contest> {
        let fixture =
            tournament.waiting().next().or(tournament.last_played()).or(tournament.fixtures.last())?;
        Some(Contest { game: tournament.game(fixture)?, tournament })
    }

    pub fn fixture(&self) -> Option<&Fixture> {
        self.tournament.fixtures.iter().find(|fixture| fixture.game == self.game.id)
    }

    /// The turn of the game on the board, from 1.
    pub fn game_number(&self) -> usize {
        self.tournament.played() + usize::from(self.is_open())
    }

    /// The games that are waiting behind the one on the board.
    pub fn upcoming(&self) -> impl Iterator<Item = &Fixture> {
        self.tournament.waiting().filter(|fixture| fixture.game != self.game.id)
    }

    /// Whether the game on the board is still to be played: it is neither over nor forfeited.
    pub fn is_open(&self) -> bool {
        self.fixture().is_some_and(Fixture::is_waiting)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Venue {
    pub(super) setup: Setup,
    pub(super) casual: Game,
    pub(super) mode: Mode,
    /// Casual games that other players have displaced, oldest first.
    pub(super) waiting: Vec<Game>,
    /// The game that was left last, which undo brings back.
    pub(super) left: Option<Game>,
}

impl Venue {
    /// The games that are kept in `waiting`. Older ones are still among the past games.
    pub(super) const MOST_WAITING: usize = 8;

    pub fn board(&self) -> &Arc<Board> {
        self.casual.board()
    }

    /// The game that is on show.
    pub fn game(&self) -> &Game {
        match &self.mode {
            Mode::Casual => &self.casual,
            Mode::Tournament(contest) => &contest.game,
            Mode::Practice { game, .. } => game,
        }
    }

    pub(super) fn game_mut(&mut self) -> &mut Game {
        match &mut self.mode {
            Mode::Casual => &mut self.casual,
            Mode::Tournament(contest) => &mut contest.game,
            Mode::Practice { game, .. } => game,
        }
    }

    /// The tournament here, on show or behind a practice game.
    pub fn contest(&self) -> Option<&Contest> {
        match &self.mode {
            Mode::Casual => None,
            Mode::Tournament(contest) => Some(contest),
            Mode::Practice { interrupted, .. } => interrupted.as_deref(),
        }
    }

    pub(super) fn contest_mut(&mut self) -> Option<&mut Contest> {
        match &mut self.mode {
            Mode::Casual => None,
            Mode::Tournament(contest) => Some(contest),
            Mode::Practice { interrupted, .. } => interrupted.as_deref_mut(),
        }
    }

    /// Whether a game or a tournament is waiting to be finished here.
    pub fn is_in_use(&self) -> bool {
        self.casual.is_under_way() || self.contest().is_some_and(|contest| !contest.tournament.is_over())
    }

    pub(super) fn bookmarks(&self) -> Bookmarks {
        let kept = |game: &Game| game.has_begun().then_some(game.id);
        Bookmarks {
            casual: kept(&self.casual),
            practice: if self.game().kind == GameKind::Practice { kept(self.game()) } else { None },
            tournament: self.contest().map(|contest| contest.tournament.id),
            waiting: self.waiting.iter().map(|game| game.id).collect(),
        }
    }

    /// Puts a casual or a practice game on show. Whatever was there is kept.
    pub(super) fn show(&mut self, game: Game) {
        self.waiting.retain(|other| other.id != game.id);
        self.left.take_if(|other| other.id == game.id);
        if game.kind != GameKind::Practice {
            (self.casual, self.mode) = (game, Mode::Casual);
            return;
        }
        let interrupted = match std::mem::take(&mut self.mode) {
            Mode::Casual => None,
            Mode::Tournament(contest) => Some(contest),
            Mode::Practice { interrupted, .. } => interrupted,
        };
        self.mode = Mode::Practice { game: Box::new(game), interrupted };
    }

    pub(super) fn end_practice(&mut self) {
        if let Mode::Practice { interrupted, .. } = &mut self.mode {
            self.mode = interrupted.take().map_or(Mode::Casual, Mode::Tournament);
        }
    }

    /// Every game that is held here, on show or not.
    pub(super) fn games_mut(&mut self) -> impl Iterator<Item = &mut Game> {
        let (practice, contest) = match &mut self.mode {
            Mode::Casual => (None, None),
            Mode::Tournament(contest) => (None, Some(contest)),
            Mode::Practice { game, interrupted } => (Some(&mut **game), interrupted.as_mut()),
        };
        let contested = contest.map(|contest| &mut contest.game);
        let others = self.waiting.iter_mut().chain(&mut self.left).chain(practice).chain(contested);
        [&mut self.casual].into_iter().chain(others)
    }

    pub(super) fn follow(&mut self, old: Id, new: &Person) {
        self.games_mut().for_each(|game| game.follow(old, new));
        if let Some(contest) = self.contest_mut() {
            contest.tournament.follow(old, new);
        }
    }

    /// Carries everything over to a board that differs only in its name.
    pub(super) fn move_to(&mut self, board: &Arc<Board>) {
        self.games_mut().for_each(|game| game.move_to(board));
        if let Some(contest) = self.contest_mut() {
            contest.tournament.board = board.clone();
        }
    }
}
