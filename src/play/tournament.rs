use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Game, Id, Player, schedule};
use crate::engine::Board;

pub const ENTRANTS: RangeInclusive<usize> = 2..=8;
/// Even numbers only, because the opener has the advantage.
pub const GAMES_A_PAIRING: RangeInclusive<usize> = 2..=20;

/// The plan of a round-robin. Its results are in the record of games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    id: Id,
    entrants: Vec<Player>,
    games_a_pairing: usize,
    schedule: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TournamentError {
    #[error("a tournament needs {} to {} entrants", ENTRANTS.start(), ENTRANTS.end())]
    Entrants,
    #[error("each pair plays an even number of games, up to {}", GAMES_A_PAIRING.end())]
    Games,
    #[error("{0} is entered twice")]
    Duplicate(Player),
}

impl Tournament {
    pub fn new(id: Id, entrants: Vec<Player>, games_a_pairing: usize) -> Result<Tournament, TournamentError> {
        if !ENTRANTS.contains(&entrants.len()) {
            return Err(TournamentError::Entrants);
        }
        if !GAMES_A_PAIRING.contains(&games_a_pairing) || !games_a_pairing.is_multiple_of(2) {
            return Err(TournamentError::Games);
        }
        let shown: Vec<_> = entrants.iter().map(|player| player.to_string().to_lowercase()).collect();
        if let Some(repeat) = (0..shown.len()).find(|&at| shown[..at].contains(&shown[at])) {
            return Err(TournamentError::Duplicate(entrants[repeat].clone()));
        }
        let schedule = schedule::round_robin(entrants.len(), games_a_pairing);
        Ok(Tournament { id, entrants, games_a_pairing, schedule })
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn entrants(&self) -> &[Player] {
        &self.entrants
    }

    pub fn games_a_pairing(&self) -> usize {
        self.games_a_pairing
    }

    pub fn game_count(&self) -> usize {
        self.schedule.len()
    }

    pub(super) fn rematch(&self) -> Tournament {
        Tournament { id: Id::random(), ..self.clone() }
    }
}

/// One game's place in a tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    tournament: Arc<Tournament>,
    number: usize,
}

impl Fixture {
    /// Games are numbered from 1. `None` if the tournament has no such game.
    pub fn new(tournament: Arc<Tournament>, number: usize) -> Option<Fixture> {
        (1..=tournament.game_count()).contains(&number).then_some(Fixture { tournament, number })
    }

    pub fn first(tournament: Tournament) -> Fixture {
        Fixture { tournament: Arc::new(tournament), number: 1 }
    }

    pub fn tournament(&self) -> &Arc<Tournament> {
        &self.tournament
    }

    pub fn number(&self) -> usize {
        self.number
    }

    pub fn next(&self) -> Option<Fixture> {
        Fixture::new(self.tournament.clone(), self.number + 1)
    }

    /// The opener, then the other.
    pub fn players(&self) -> [Player; 2] {
        self.tournament.schedule[self.number - 1].map(|entrant| self.tournament.entrants[entrant].clone())
    }

    pub(super) fn start(self, board: Arc<Board>) -> (Fixture, Game) {
        let game = Game::new(board, self.players());
        (self, game)
    }
}
