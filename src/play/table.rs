//! A board, with whatever is being played on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Fixture, Game, Names, Player};
use crate::engine::{Board, builtin};
use crate::solver::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    Computer,
    Human,
}

impl Opponent {
    pub fn other(self) -> Opponent {
        match self {
            Opponent::Computer => Opponent::Human,
            Opponent::Human => Opponent::Computer,
        }
    }
}

/// Who plays the next casual game on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub opponent: Opponent,
    pub level: Level,
    pub computer_opens: bool,
    pub player_two_opens: bool,
}

impl Setup {
    pub fn default_for(board: &Board) -> Setup {
        let solo =
            builtin::ALL.iter().any(|known| known.against_computer && known.name == board.name().as_str());
        let opponent = if solo { Opponent::Computer } else { Opponent::Human };
        Setup { opponent, level: Level::Hard, computer_opens: false, player_two_opens: false }
    }

    /// Whether the first-named player moves second.
    pub fn second(&self) -> bool {
        match self.opponent {
            Opponent::Computer => self.computer_opens,
            Opponent::Human => self.player_two_opens,
        }
    }

    pub fn with_second(self, second: bool) -> Setup {
        match self.opponent {
            Opponent::Computer => Setup { computer_opens: second, ..self },
            Opponent::Human => Setup { player_two_opens: second, ..self },
        }
    }

    /// The opener, then the other.
    pub fn players(&self, names: &Names) -> [Player; 2] {
        let [first, second] = match self.opponent {
            Opponent::Computer => [Player::Human(names.solo()), Player::Computer(self.level)],
            Opponent::Human => names.both().clone().map(Player::Human),
        };
        if self.second() { [second, first] } else { [first, second] }
    }
}

/// Practice sets a tournament aside and a tournament sets the casual game aside, so none is lost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub setup: Setup,
    pub casual: Game,
    pub tournament: Option<(Fixture, Game)>,
    /// An unscored game, played on from a review.
    pub practice: Option<Game>,
}

impl Table {
    pub(super) fn new(board: Arc<Board>, names: &Names) -> Table {
        let setup = Setup::default_for(&board);
        Table { casual: Game::new(board, setup.players(names)), setup, tournament: None, practice: None }
    }

    pub fn board(&self) -> &Arc<Board> {
        self.casual.board()
    }

    /// The game that is on show.
    pub fn game(&self) -> &Game {
        self.practice.as_ref().or(self.tournament.as_ref().map(|(_, game)| game)).unwrap_or(&self.casual)
    }

    pub(super) fn game_mut(&mut self) -> &mut Game {
        self.practice.as_mut().or(self.tournament.as_mut().map(|(_, game)| game)).unwrap_or(&mut self.casual)
    }

    /// The place in its tournament of the game that is on show.
    pub fn fixture(&self) -> Option<&Fixture> {
        self.tournament.as_ref().filter(|_| self.practice.is_none()).map(|(fixture, _)| fixture)
    }

    pub fn has_unfinished_tournament(&self) -> bool {
        self.tournament.as_ref().is_some_and(|(fixture, game)| !game.is_over() || fixture.next().is_some())
    }

    /// Whether a game or a tournament is waiting to be finished here.
    pub fn is_in_use(&self) -> bool {
        self.casual.is_under_way() || self.has_unfinished_tournament()
    }

    /// Whether this table has been looked at and no more.
    pub fn is_untouched(&self) -> bool {
        !self.is_worth_keeping()
            && !self.casual.is_over()
            && self.tournament.is_none()
            && self.practice.is_none()
    }

    /// Whether anything would be lost by forgetting this table.
    pub(super) fn is_worth_keeping(&self) -> bool {
        self.is_in_use() || self.setup != Setup::default_for(self.board())
    }

    pub(super) fn clear_finished_casual(&mut self, names: &Names) {
        if self.casual.is_over() {
            self.restart_casual(names);
        }
    }

    pub(super) fn restart_casual(&mut self, names: &Names) {
        self.casual = Game::new(self.board().clone(), self.setup.players(names));
    }
}
