//! How a tournament stands.

use std::cmp::Reverse;

use super::{Fixture, System, Tournament};
use crate::play::{Player, Points, Tally};

/// A row of the standings.
#[derive(Clone, Debug)]
pub struct Standing<'a> {
    /// From 1. Entrants whom nothing separates share a rank.
    pub rank: usize,
    pub entrant: usize,
    pub player: &'a Player,
    pub withdrawn: bool,
    /// A forfeit counts as a win and a loss. A bye adds points, and no games.
    pub tally: Tally,
    pub byes: usize,
    /// In a round-robin, the points taken from those who are level. In a Swiss, the opponents' points, where a
    /// bye is an opponent with the entrant's own. That is FIDE's rule, and keeps a bye from costing a place.
    pub tiebreak: Points,
    pub meetings: Vec<Meeting>,
}

/// What an entrant has taken from one opponent: in one round of a Swiss, or in all of a round-robin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub round: usize,
    pub opponent: usize,
    pub points: Points,
    /// How many of its games were forfeited, by either.
    pub forfeits: usize,
}

impl Tournament {
    /// Best first: by points, then by the tiebreak, and then those who stayed.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let mut rows: Vec<_> = (0..self.entrants.len()).map(|entrant| self.blank_row(entrant)).collect();
        for fixture in &self.fixtures {
            let [opener, replier] = fixture.entrants;
            for (entrant, opponent) in [(opener, replier), (replier, opener)] {
                let Some(points) = fixture.points_of(entrant) else { continue };
                let game = Meeting {
                    round: fixture.round,
                    opponent,
                    points,
                    forfeits: usize::from(fixture.is_forfeit()),
                };
                rows[entrant].add(game, self.system);
            }
        }

        let points: Vec<_> = rows.iter().map(|row| row.tally.points).collect();
        let as_opponents: Vec<_> = rows.iter().map(|row| self.points_as_opponent(row)).collect();
        for row in &mut rows {
            let worth = |meeting: &Meeting| match self.system {
                System::Swiss { .. } => as_opponents[meeting.opponent],
                System::RoundRobin if points[meeting.opponent] == row.tally.points => meeting.points,
                System::RoundRobin => Points::LOSS,
            };
            let byes = std::iter::repeat_n(row.tally.points, row.byes);
            row.tiebreak = row.meetings.iter().map(worth).chain(byes).sum();
        }

        let merit = |row: &Standing| Reverse((row.tally.points, row.tiebreak, !row.withdrawn));
        rows.sort_by_key(merit);
        for index in 0..rows.len() {
            rows[index].rank = 1 + rows.partition_point(|other| merit(other) < merit(&rows[index]));
        }
        rows
    }

    /// Everyone in first place, once it is over.
    pub fn champions(&self) -> Vec<&Player> {
        if !self.is_over() {
            return Vec::new();
        }
        self.standings().into_iter().filter(|row| row.rank == 1).map(|row| row.player).collect()
    }

    /// An entrant's points in their opponents' tiebreaks. The games that they missed by withdrawing count as ties.
    fn points_as_opponent(&self, row: &Standing) -> Points {
        let mut points = row.tally.points;
        if row.withdrawn && self.system != System::RoundRobin {
            let is_attended =
                |game: &&Fixture| game.has_entrant(row.entrant) && !game.is_forfeited_by(row.entrant);
            let attended = self.fixtures.iter().filter(is_attended).count();
            let rounds = self.rounds_paired().saturating_sub(row.byes);
            points += Points::for_ties((rounds * self.games_a_pairing).saturating_sub(attended));
        }
        points
    }

    fn blank_row(&self, entrant: usize) -> Standing<'_> {
        let byes = self.byes_of(entrant);
        Standing {
            rank: 1,
            entrant,
            player: &self.entrants[entrant].player,
            withdrawn: self.entrants[entrant].withdrawn,
            tally: Tally { points: Points::for_ties(byes * self.games_a_pairing), ..Tally::default() },
            byes,
            tiebreak: Points::default(),
            meetings: Vec::new(),
        }
    }
}

impl Standing<'_> {
    fn add(&mut self, game: Meeting, system: System) {
        self.tally.add(game.points);
        let is_same = |meeting: &&mut Meeting| {
            meeting.opponent == game.opponent && (system == System::RoundRobin || meeting.round == game.round)
        };
        match self.meetings.iter_mut().find(is_same) {
            Some(meeting) => {
                meeting.points += game.points;
                meeting.forfeits += game.forfeits;
            }
            None => self.meetings.push(game),
        }
    }
}
