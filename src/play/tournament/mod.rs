//! A tournament as data: who has entered, who meets whom and in what order, and how each game went.

mod foresight;
mod matching;
mod plan;
mod round_robin;
mod standings;
pub mod swiss;

use std::sync::Arc;

use jiff::Timestamp;

pub use plan::{ENTRANTS, Entry, GAMES_A_PAIRING, Plan, System, TournamentError, pasted_names, split_names};
pub use standings::{Meeting, Standing};

use super::{Game, GameKind, Id, Person, Player, PlayerId, Record};
use crate::engine::Board;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    pub id: Id,
    /// Changes with the entrants or the fixtures, and at the end, so that two copies of the program cannot
    /// both change them.
    pub revision: Id,
    pub started: Timestamp,
    pub board: Arc<Board>,
    pub system: System,
    pub games_a_pairing: usize,
    /// Everything else refers to an entrant by their index here.
    pub entrants: Vec<Entrant>,
    /// In the order of play. A Swiss round is added when the one before it is over.
    pub fixtures: Vec<Fixture>,
    pub byes: Vec<Bye>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub player: Player,
    pub withdrawn: bool,
}

/// One game of a tournament, played or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The id that the game has, whichever copy of the program plays it.
    pub game: Id,
    /// From 1.
    pub round: usize,
    /// The opener, then the other.
    pub entrants: [usize; 2],
    pub forfeited_by: Option<usize>,
    /// The game, from its first move.
    pub record: Option<Record>,
}

/// A Swiss round that an entrant sits out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bye {
    pub round: usize,
    pub entrant: usize,
}

impl Fixture {
    fn new(round: usize, entrants: [usize; 2]) -> Fixture {
        Fixture { game: Id::random(), round, entrants, forfeited_by: None, record: None }
    }

    pub fn is_played(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.outcome.is_some())
    }

    pub fn is_waiting(&self) -> bool {
        !self.is_played() && self.forfeited_by.is_none()
    }

    /// Whether the two games are between the same entrants in the same round.
    pub fn is_same_pairing(&self, other: &Fixture) -> bool {
        self.round == other.round && self.entrants.iter().all(|entrant| other.entrants.contains(entrant))
    }

    fn is_under_way(&self) -> bool {
        self.is_waiting() && self.record.as_ref().is_some_and(|record| !record.moves.is_empty())
    }
}

impl Tournament {
    /// `players` are those that the plan's entries stand for.
    pub fn new(
        board: Arc<Board>,
        players: Vec<Player>,
        system: System,
        games_a_pairing: usize,
    ) -> Tournament {
        let mut tournament = Tournament {
            id: Id::random(),
            revision: Id::random(),
            started: Timestamp::now(),
            board,
            system,
            games_a_pairing,
            entrants: players.into_iter().map(|player| Entrant { player, withdrawn: false }).collect(),
            fixtures: Vec::new(),
            byes: Vec::new(),
        };
        match system {
            System::RoundRobin => {
                tournament.fixtures = round_robin::fixtures(tournament.entrants.len(), games_a_pairing);
            }
            System::Swiss { .. } => tournament.pair_next_round(),
        }
        tournament
    }

    /// The games still to be played of those that are paired, with any that is under way first.
    pub fn waiting(&self) -> impl Iterator<Item = &Fixture> {
        let under_way = self.fixtures.iter().filter(|fixture| fixture.is_under_way());
        under_way
            .chain(self.fixtures.iter().filter(|fixture| fixture.is_waiting() && !fixture.is_under_way()))
    }

    /// The finished games, in the order of the fixtures.
    pub fn results(&self) -> impl DoubleEndedIterator<Item = &Record> {
        self.fixtures
            .iter()
            .filter(|fixture| fixture.is_played())
            .filter_map(|fixture| fixture.record.as_ref())
    }

    pub fn last_played(&self) -> Option<&Fixture> {
        let played = self.fixtures.iter().filter(|fixture| fixture.is_played());
        played.max_by_key(|fixture| fixture.record.as_ref().map(|record| record.time))
    }

    /// When its latest game ended, or else when it was set up.
    pub fn time(&self) -> Timestamp {
        self.results().map(|record| record.time).max().unwrap_or(self.started)
    }

    pub fn played(&self) -> usize {
        self.results().count()
    }

    /// The games played and to be played, if nobody else comes or goes.
    pub fn scheduled(&self) -> usize {
        let to_be_paired = self.rounds_to_pair() * (self.active().count() / 2) * self.games_a_pairing;
        self.played() + self.waiting().count() + to_be_paired
    }

    pub fn rounds_paired(&self) -> usize {
        self.fixtures.iter().map(|fixture| fixture.round).max().unwrap_or(0)
    }

    pub fn rounds(&self) -> usize {
        self.rounds_paired() + self.rounds_to_pair()
    }

    pub fn is_over(&self) -> bool {
        self.waiting().next().is_none() && self.rounds_to_pair() == 0
    }

    /// The opener, then the other.
    pub fn players(&self, fixture: &Fixture) -> [&Player; 2] {
        fixture.entrants.map(|entrant| &self.entrants[entrant].player)
    }

    pub fn entrant_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player.id() == player)
    }

    /// The entrant who goes by a name, in any case or form.
    pub fn entrant_called(&self, entry: &Entry) -> Option<usize> {
        self.entrants.iter().position(|entrant| Entry::from(&entrant.player).resembles(entry))
    }

    /// A fixture's game as far as it has been played. `None` if its record is not of a legal game.
    pub fn game(&self, fixture: &Fixture) -> Option<Game> {
        let players = self.players(fixture).map(Player::clone);
        let mut game = Game::new(self.board.clone(), players, GameKind::Tournament(self.id));
        game.id = fixture.game;
        if let Some(record) = &fixture.record {
            game = Game { players: game.players, ..record.replay().ok()? };
            game.move_to(&self.board);
        }
        Some(game)
    }

    /// The pairing that would be put off: the first that is waiting and has no game under way.
    pub fn next_pairing(&self) -> Option<&Fixture> {
        let is_playing = |fixture: &Fixture| {
            self.fixtures.iter().any(|other| other.is_under_way() && other.is_same_pairing(fixture))
        };
        self.waiting().find(|fixture| !is_playing(fixture))
    }

    pub(super) fn check_postpone(&self) -> Result<&Fixture, TournamentError> {
        let next = self.next_pairing().ok_or(TournamentError::NothingElse)?;
        let mut later = self.waiting().skip_while(|fixture| fixture.game != next.game);
        let has_other =
            later.any(|fixture| !fixture.entrants.iter().all(|each| next.entrants.contains(each)));
        if has_other { Ok(next) } else { Err(TournamentError::NothingElse) }
    }

    /// Moves the next pairing behind everything else that is paired.
    pub fn postpone(&mut self) -> Result<(), TournamentError> {
        let next = self.check_postpone()?.clone();
        self.fixtures.sort_by_key(|fixture| fixture.is_waiting() && fixture.is_same_pairing(&next));
        self.revise();
        Ok(())
    }

    pub fn withdraw(&mut self, entrant: usize) -> Result<(), TournamentError> {
        self.check_unfinished()?;
        let leaver = self.entrants.get_mut(entrant).ok_or(TournamentError::NoSuchEntrant)?;
        if leaver.withdrawn {
            return Err(TournamentError::AlreadyWithdrawn(leaver.player.to_string()));
        }
        leaver.withdrawn = true;
        self.revise();
        Ok(())
    }

    /// Adds a late entrant, or takes back one who withdrew.
    pub fn enter(&mut self, player: Player) -> Result<(), TournamentError> {
        self.check_entry(self.entrant_of(player.id()))?;
        let entrant = match self.entrant_of(player.id()) {
            Some(known) if self.entrants[known].withdrawn => known,
            Some(_) => return Err(TournamentError::Duplicate(player.to_string())),
            None if self.entrants.len() == *ENTRANTS.end() => return Err(TournamentError::Entrants),
            None => {
                self.entrants.push(Entrant { player, withdrawn: false });
                self.entrants.len() - 1
            }
        };
        self.entrants[entrant].withdrawn = false;
        let first_open = self.first_open_round();
        for fixture in self.fixtures.iter_mut().filter(|fixture| fixture.round >= first_open) {
            fixture.forfeited_by.take_if(|&mut by| by == entrant);
        }
        match self.system {
            System::RoundRobin => self.meet_everyone(entrant),
            System::Swiss { .. } => self.join_round(entrant),
        }
        self.revise();
        Ok(())
    }

    /// Takes in a game of this tournament as it now stands.
    pub fn note(&mut self, record: &Record) {
        if let Some(fixture) = self.fixtures.iter_mut().find(|fixture| fixture.game == record.id) {
            fixture.record = Some(record.clone());
        }
        self.advance();
        if self.is_over() {
            self.revision = Id::random();
        }
    }

    /// Pairs the next round, if it is due.
    pub(super) fn advance(&mut self) {
        if self.waiting().next().is_none() && self.rounds_to_pair() > 0 {
            self.pair_next_round();
            self.revision = Id::random();
        }
    }

    /// The same again, without those who withdrew.
    pub(super) fn rematch(&self) -> Result<Plan, TournamentError> {
        let entries: Vec<_> =
            self.active().map(|entrant| Entry::from(&self.entrants[entrant].player)).collect();
        let rounds = match self.system {
            System::RoundRobin => None,
            System::Swiss { rounds } => Some(rounds.min(entries.len().saturating_sub(1))),
        };
        Plan::new(entries, self.games_a_pairing, rounds)
    }

    pub(super) fn replace(&mut self, old: Id, new: &Person) -> Result<(), TournamentError> {
        if self.entrant_of(PlayerId::Human(new.id)).is_some() {
            return Err(TournamentError::Duplicate(new.name.to_string()));
        }
        self.follow(old, new);
        self.revision = Id::random();
        Ok(())
    }

    /// Whether this is the tournament that a plan asks for.
    pub fn has_plan(&self, plan: &Plan) -> bool {
        (self.system, self.games_a_pairing, self.entrants.len())
            == (plan.system(), plan.games_a_pairing(), plan.entries().len())
            && plan.entries().iter().all(|entry| self.entrant_called(entry).is_some())
    }

    pub(super) fn follow(&mut self, old: Id, new: &Person) {
        self.entrants.iter_mut().for_each(|entrant| entrant.player.follow(old, new));
        for record in self.fixtures.iter_mut().filter_map(|fixture| fixture.record.as_mut()) {
            record.players.x.follow(old, new);
            record.players.o.follow(old, new);
        }
    }

    pub(super) fn check_unfinished(&self) -> Result<(), TournamentError> {
        if self.is_over() { Err(TournamentError::Over) } else { Ok(()) }
    }

    /// Once it is over, only someone with forfeited games still to play can come in.
    pub(super) fn check_entry(&self, entrant: Option<usize>) -> Result<(), TournamentError> {
        let mut open = self.fixtures.iter().filter(|fixture| fixture.round >= self.first_open_round());
        let has_forfeits = entrant.is_some() && open.any(|fixture| fixture.forfeited_by == entrant);
        if has_forfeits { Ok(()) } else { self.check_unfinished() }
    }

    /// Earlier Swiss rounds are closed: later ones were paired by their results.
    fn first_open_round(&self) -> usize {
        if self.system == System::RoundRobin { 0 } else { self.rounds_paired() }
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&entrant| !self.entrants[entrant].withdrawn)
    }

    fn rounds_to_pair(&self) -> usize {
        match self.system {
            System::Swiss { rounds } if self.active().count() >= 2 => {
                rounds.saturating_sub(self.rounds_paired())
            }
            _ => 0,
        }
    }

    /// Brings the forfeits and the rounds into line with the entrants.
    fn revise(&mut self) {
        for fixture in self.fixtures.iter_mut().filter(|fixture| fixture.is_waiting()) {
            fixture.forfeited_by =
                fixture.entrants.into_iter().find(|&entrant| self.entrants[entrant].withdrawn);
        }
        self.revision = Id::random();
        self.advance();
    }
}
