//! How a tournament stands.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::{Player, Points, Record, Tally, Tournament};
use crate::engine::Board;

/// The games of one tournament that are on record.
#[derive(Clone, Debug)]
pub struct Results {
    pub tournament: Arc<Tournament>,
    pub board: Arc<Board>,
    pub last_played: Option<Timestamp>,
    /// For each game number, that game's place in the list of all games.
    pub(super) games: BTreeMap<usize, usize>,
    tallies: Vec<Tally>,
    /// What each entrant has taken from each other, once they have met.
    taken: Vec<Vec<Option<Points>>>,
}

/// A row of the standings.
#[derive(Clone, Debug)]
pub struct Standing<'a> {
    /// From 1. Entrants whom nothing separates share a place.
    pub place: usize,
    pub player: &'a Player,
    pub tally: &'a Tally,
    /// Points taken from each row of the standings, in order: a line of the cross-table.
    pub against: Vec<Option<Points>>,
}

impl Results {
    pub(super) fn new(tournament: Arc<Tournament>, board: Arc<Board>) -> Results {
        let entrants = tournament.entrants().len();
        let (tallies, taken) = (vec![Tally::default(); entrants], vec![vec![None; entrants]; entrants]);
        Results { tournament, board, last_played: None, games: BTreeMap::new(), tallies, taken }
    }

    /// If two copies of the program both played one game of a tournament, the first result stands.
    pub(super) fn add(&mut self, number: usize, game: usize, record: &Record) {
        let entrant = |player| self.tournament.entrants().iter().position(|entrant| entrant == player);
        let [(Some(a), a_earned), (Some(b), b_earned)] =
            record.earnings().map(|(who, earned)| (entrant(who), earned))
        else {
            return;
        };
        if *self.games.entry(number).or_insert(game) != game {
            return;
        }
        self.last_played = Some(record.time);
        for (player, opponent, earned) in [(a, b, a_earned), (b, a, b_earned)] {
            self.tallies[player].add(game, earned);
            *self.taken[player][opponent].get_or_insert_default() += earned;
        }
    }

    pub fn played(&self) -> usize {
        self.games.len()
    }

    /// Best first: by points, then by points taken from those who are level.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let everyone = 0..self.tallies.len();
        let rank = |entrant: usize| {
            let points = self.tallies[entrant].points;
            let level = everyone.clone().filter(|&other| self.tallies[other].points == points);
            Reverse((points, level.filter_map(|other| self.taken[entrant][other]).sum::<Points>()))
        };
        let mut order: Vec<_> = everyone.clone().collect();
        order.sort_by_key(|&entrant| rank(entrant));
        let row = |&entrant: &usize| Standing {
            place: 1 + order.iter().filter(|&&other| rank(other) < rank(entrant)).count(),
            player: &self.tournament.entrants()[entrant],
            tally: &self.tallies[entrant],
            against: order.iter().map(|&other| self.taken[entrant][other]).collect(),
        };
        order.iter().map(row).collect()
    }

    /// Everyone in first place, once the last game has been played.
    pub fn champions(&self) -> Vec<&Player> {
        let finished = self.games.contains_key(&self.tournament.game_count());
        self.standings().into_iter().filter(|row| finished && row.place == 1).map(|row| row.player).collect()
    }
}
