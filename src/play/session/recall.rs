//! Taking in what was saved, by an earlier run or by another copy. None of it needs saving again.

use std::sync::Arc;

use super::View;
use crate::engine::Board;
use crate::play::{
    Contest, Game, GameKind, Mode, Person, Player, PuzzleTally, Scores, Seats, Setup, Tournament, Venue,
};

/// Something that was saved.
#[derive(Clone, Debug)]
pub enum Memory {
    /// Someone who is on record, so that their name does not make a new person.
    Person(Person),
    Seats(Seats),
    Venue(Box<SavedVenue>),
    /// The boards that were open, starting with the one on show.
    Opened(Vec<Arc<Board>>),
    /// A game as another copy has left it.
    Game(Box<Game>),
    Tournament(Box<Tournament>),
    Scores(Box<Scores>),
    Advised(String),
    Puzzles(PuzzleTally),
}

/// What was being played on a board.
#[derive(Clone, Debug)]
pub struct SavedVenue {
    pub board: Arc<Board>,
    pub setup: Setup,
    pub casual: Option<Game>,
    pub practice: Option<Game>,
    pub waiting: Vec<Game>,
    pub tournament: Option<Tournament>,
}

impl View {
    pub fn recall(&mut self, memory: Memory) {
        match memory {
            Memory::Person(person) => self.recall_person(&person),
            Memory::Seats(seats) => {
                seats.iter().for_each(|person| self.recall_person(person));
                self.people.sit(seats);
                self.reseat();
            }
            Memory::Venue(saved) => self.recall_venue(*saved),
            Memory::Opened(boards) => {
                boards.iter().rev().for_each(|board| self.give_tab(board.clone()));
                boards.into_iter().take(1).for_each(|board| self.switch_to(board));
                // Nothing has been played on the board that a new session starts on, so the record knows best.
                self.elsewhere.clear();
            }
            Memory::Game(game) => {
                for venue in self.venues_mut() {
                    venue
                        .games_mut()
                        .filter(|held| held.id == game.id)
                        .for_each(|held| held.clone_from(&*game));
                }
            }
            Memory::Tournament(tournament) => self.recall_tournament(*tournament),
            Memory::Scores(scores) => self.scores = *scores,
            Memory::Advised(key) => drop(self.advised.insert(key)),
            Memory::Puzzles(puzzles) => self.puzzles = puzzles,
        }
    }

    /// Whether this person has been named since the launch.
    pub fn knows(&self, person: &Person) -> bool {
        self.people.knows(person.id)
    }

    fn recall_person(&mut self, person: &Person) {
        // A namesake who was made here, and is not on record, is this person.
        let namesake = self.people.find(&person.name).map(|known| known.id);
        self.follow(namesake.unwrap_or(person.id), person);
    }

    fn recall_venue(&mut self, saved: SavedVenue) {
        let SavedVenue { board, setup, casual, practice, waiting, tournament } = saved;
        let casual =
            casual.unwrap_or_else(|| Game::new(board.clone(), self.people.players(setup), GameKind::Casual));
        let contest = tournament.and_then(Contest::new);
        let mode = contest.map_or(Mode::Casual, |contest| Mode::Tournament(contest.into()));
        let mut venue = Venue { setup, casual, mode, waiting, left: None };
        practice.into_iter().for_each(|game| venue.show(game));

        let entrants = venue.contest().into_iter().flat_map(|contest| &contest.tournament.entrants);
        let players =
            entrants.map(|entrant| &entrant.player).chain([&venue.casual.players.x, &venue.casual.players.o]);
        let people: Vec<_> = players.filter_map(Player::person).cloned().collect();
        people.into_iter().for_each(|person| self.people.add(person));

        let held = self.venue_on(venue.board());
        venue.left =
            held.filter(|held| held.bookmarks() == venue.bookmarks()).and_then(|held| held.left.clone());
        if venue.board() == self.board() {
            self.venue = venue;
            self.reseat();
        } else {
            self.elsewhere.insert(venue.board().clone(), venue);
        }
    }

    fn recall_tournament(&mut self, tournament: Tournament) {
        let mut contests = self.venues_mut().filter_map(Venue::contest_mut);
        let Some(held) = contests.find(|contest| contest.tournament.id == tournament.id) else { return };
        // The game that was on the board stays there if it has been played on.
        let same =
            tournament.fixtures.iter().find(|fixture| fixture.game == held.game.id && fixture.is_played());
        let contest = match same.and_then(|fixture| tournament.game(fixture)) {
            Some(game) => Some(Contest { tournament, game }),
            None => Contest::new(tournament),
        };
        if let Some(contest) = contest {
            *held = contest;
        }
    }
}
