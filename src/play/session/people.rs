//! Who sits at the keyboard, and what everyone is called.

use std::sync::Arc;

use super::View;
use crate::engine::{Board, Mark, Name};
use crate::play::{
    Change, Entry, Game, GameKind, Id, Mode, Names, Person, Player, PlayerId, Refusal, Seats, Setup, Venue,
};

#[derive(Debug)]
pub(super) struct People {
    /// Everyone who has been named since the launch.
    known: Vec<Person>,
    seats: Seats,
    /// Plays the computer until the first seat has a name.
    you: Person,
}

impl Default for People {
    fn default() -> People {
        let [first, second, you] = Person::placeholder_names().map(Person::new);
        People { known: vec![first.clone(), second.clone(), you.clone()], seats: [first, second], you }
    }
}

impl People {
    pub fn seats(&self) -> &Seats {
        &self.seats
    }

    /// Whoever plays the computer.
    pub fn solo(&self) -> &Person {
        if self.seats[0].unnamed_seat() == Some(0) { &self.you } else { &self.seats[0] }
    }

    pub fn players(&self, setup: Setup) -> [Player; 2] {
        setup.players(&self.seats, self.solo())
    }

    pub fn empty_venue(&self, board: Arc<Board>) -> Venue {
        let setup = Setup::default_for(&board);
        let casual = Game::new(board, self.players(setup), GameKind::Casual);
        Venue { setup, casual, mode: Mode::Casual, waiting: Vec::new(), left: None }
    }

    pub fn find(&self, name: &Name) -> Option<&Person> {
        let key = name.key();
        self.known.iter().find(|person| person.name.key() == key)
    }

    pub fn knows(&self, id: Id) -> bool {
        self.known.iter().any(|person| person.id == id)
    }

    pub fn add(&mut self, person: Person) {
        if !self.knows(person.id) {
            self.known.push(person);
        }
    }

    pub fn player_for(&mut self, entry: &Entry) -> Player {
        match entry {
            Entry::Person(name) => Player::Human(self.find_or_add(name)),
            Entry::Computer(level) => Player::Computer(*level),
        }
    }

    pub fn sit(&mut self, seats: Seats) {
        self.seats = seats;
        // A merger can put one person in both seats.
        for name in Person::placeholder_names().iter().take(2).rev() {
            if self.seats[0].id == self.seats[1].id {
                self.seats[1] = self.find_or_add(name);
            }
        }
    }

    pub fn find_or_add(&mut self, name: &Name) -> Person {
        self.find(name).cloned().unwrap_or_else(|| {
            let person = Person::new(name.clone());
            self.known.push(person.clone());
            person
        })
    }

    fn follow(&mut self, old: Id, new: &Person) {
        self.known.retain(|person| person.id != old && person.id != new.id);
        self.known.push(new.clone());
        let mut seats = self.seats.clone().map(|person| if person.id == old { new.clone() } else { person });
        if self.you.id == old {
            // Whoever was "You" has a name now, and goes on playing the computer under it.
            if !new.is_you() && seats[0].unnamed_seat() == Some(0) {
                seats[0] = new.clone();
            }
            let [.., you] = Person::placeholder_names();
            self.you = self.find_or_add(&you);
        }
        self.sit(seats);
    }
}

impl View {
    /// The person who goes by a name, in any case or form, if they have been named since the launch.
    pub fn person_called(&self, name: &Name) -> Option<&Person> {
        self.people.find(name)
    }

    pub(super) fn seat(&mut self, names: &Names) -> Result<(), Refusal> {
        self.change_seats(names);
        self.name_placeholders()
    }

    pub(super) fn change_seats(&mut self, names: &Names) {
        let [was_first, was_second] = self.seats().clone();
        let first = self.people.find_or_add(names.first());
        let second = match names.second() {
            Some(name) => self.people.find_or_add(name),
            None if was_second == first && was_first.unnamed_seat().is_none() => was_first.clone(),
            None => was_second.clone(),
        };
        self.people.sit([first, second]);
        if *self.seats() != [was_first, was_second] {
            self.changes.push(Change::Seats(self.seats().clone()));
            self.venue.setup.swapped = false;
        }
        self.reseat();
    }

    pub(super) fn name_placeholders(&mut self) -> Result<(), Refusal> {
        let players = self.named_game().players;
        self.change_game(|game| {
            game.players = players;
            Ok(())
        })
    }

    /// A game under way keeps its people, but those who had no name take the name of their seat.
    pub(super) fn named_game(&self) -> Game {
        let mut game = self.game().clone();
        if !game.is_under_way() || self.contest().is_some() {
            return game;
        }
        for mark in Mark::BOTH {
            let Some(seat) = game.players[mark].person().and_then(Person::unnamed_seat) else { continue };
            let named = &self.seats()[seat];
            if named.unnamed_seat().is_none() && game.mark_of(PlayerId::Human(named.id)).is_none() {
                game.players[mark] = Player::Human(named.clone());
            }
        }
        game
    }

    pub(super) fn rename(&mut self, person: Person, name: Name) -> Result<(), Refusal> {
        if let Some(other) = self.people.find(&name).filter(|other| other.id != person.id) {
            return Err(Refusal::NameTaken(other.name.clone()));
        }
        let renamed = Person { id: person.id, name: name.clone() };
        self.changes.push(Change::Renamed { person, name });
        self.follow_and_save(renamed.id, &renamed);
        Ok(())
    }

    pub(super) fn merge(&mut self, person: Person, into: Person) -> Result<(), Refusal> {
        let both = [person.id, into.id].map(PlayerId::Human);
        let have_met = |venue: &mut Venue| {
            let are_entered = venue
                .contest()
                .is_some_and(|contest| both.iter().all(|&id| contest.tournament.entrant_of(id).is_some()));
            are_entered
                || venue
                    .games_mut()
                    .any(|game| game.has_begun() && both.iter().all(|&id| game.mark_of(id).is_some()))
        };
        if person.id == into.id || self.venues_mut().any(have_met) {
            return Err(Refusal::TwoPeople(person.name, into.name));
        }
        let old = person.id;
        self.changes.push(Change::Merged { person, into: into.clone() });
        self.follow_and_save(old, &into);
        Ok(())
    }

    fn follow_and_save(&mut self, old: Id, new: &Person) {
        let seated = self.seats().each_ref().map(|person| person.id);
        self.follow(old, new);
        if self.seats().each_ref().map(|person| person.id) != seated {
            self.changes.push(Change::Seats(self.seats().clone()));
        }
    }

    /// Whoever had the id `old` is now `new`, everywhere.
    pub fn follow(&mut self, old: Id, new: &Person) {
        self.people.follow(old, new);
        self.venues_mut().for_each(|venue| venue.follow(old, new));
        self.scores.introduce(&Player::Human(new.clone()));
        self.reseat();
    }

    pub(super) fn venues_mut(&mut self) -> impl Iterator<Item = &mut Venue> {
        self.elsewhere.values_mut().chain([&mut self.venue])
    }
}
