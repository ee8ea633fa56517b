//! A tournament as data: who has entered, who meets whom in each round, and how each game went.

mod plan;
mod round_robin;
mod standings;
pub mod swiss;

use std::sync::Arc;

use jiff::Timestamp;

pub use plan::{ENTRANTS, GAMES_A_PAIRING, Plan, System, TournamentError};
pub use standings::{Meeting, Standing};

use super::{Game, GameKind, Id, Person, Player, PlayerId, Points};
use crate::engine::{Board, fold};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    pub id: Id,
    pub started: Timestamp,
    pub board: Arc<Board>,
    pub system: System,
    pub games_a_pairing: usize,
    /// Everything else refers to an entrant by their index here.
    pub entrants: Vec<Entrant>,
    /// In the order of play. A Swiss round is added when the one before it is over.
    pub fixtures: Vec<Fixture>,
    pub byes: Vec<Bye>,
    /// Whether the organiser has ended it, so that no more rounds are paired.
    pub was_ended: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub player: Player,
    pub withdrawn: bool,
    /// Their name on the list that started the tournament. A late entrant has none.
    pub listed_as: Option<String>,
}

/// One game of a tournament, played or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The id that its game has, whichever window plays it.
    pub id: Id,
    /// From 1.
    pub round: usize,
    /// The opener, then the other.
    pub entrants: [usize; 2],
    pub decision: Option<Decision>,
    /// The game, from its first move.
    pub game: Option<Arc<Game>>,
}

/// A result that was not played out on the board. It counts in the table, and in no other record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    OpenerWon,
    ReplierWon,
    Tied,
    /// Whether the opener has forfeited, and whether the other has. At least one has.
    Forfeited([bool; 2]),
}

/// A Swiss round that an entrant sits out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bye {
    pub round: usize,
    pub entrant: usize,
}

/// The games of two entrants in one round.
#[derive(Clone, Debug)]
pub struct Pairing<'a> {
    /// The opener of the first game, then the other.
    pub entrants: [usize; 2],
    pub fixtures: Vec<&'a Fixture>,
}

impl Fixture {
    /// What the opener and the other earned, once there is a result.
    pub fn points(&self) -> Option<[Points; 2]> {
        if let Some(game) = &self.game
            && let Some(outcome) = game.outcome()
        {
            return Some(game.board().marks().map(|mark| Points::earned(outcome, mark)));
        }
        Some(match self.decision? {
            Decision::OpenerWon => [Points::WIN, Points::LOSS],
            Decision::ReplierWon => [Points::LOSS, Points::WIN],
            Decision::Tied => [Points::TIE; 2],
            Decision::Forfeited(forfeits) => {
                forfeits.map(|has_lost| if has_lost { Points::LOSS } else { Points::WIN })
            }
        })
    }

    pub fn points_of(&self, entrant: usize) -> Option<Points> {
        Some(self.points()?[self.side_of(entrant)?])
    }

    pub fn has_entrant(&self, entrant: usize) -> bool {
        self.entrants.contains(&entrant)
    }

    /// Whether it has no result yet.
    pub fn is_open(&self) -> bool {
        self.points().is_none()
    }

    pub fn is_under_way(&self) -> bool {
        self.is_open() && self.game.as_ref().is_some_and(|game| game.has_begun())
    }

    pub fn is_forfeit(&self) -> bool {
        self.forfeits() != [false; 2]
    }

    pub fn is_forfeited_by(&self, entrant: usize) -> bool {
        self.side_of(entrant).is_some_and(|side| self.forfeits()[side])
    }

    /// Whether it was played to its end, on the board or on paper.
    pub fn is_played(&self) -> bool {
        !self.is_open() && !self.is_forfeit()
    }

    /// Whether these two play it, whichever opens.
    pub fn is_between(&self, entrants: [usize; 2]) -> bool {
        entrants.iter().all(|&entrant| self.has_entrant(entrant))
    }

    /// Whether the two games are between the same entrants in the same round.
    pub fn is_same_pairing(&self, other: &Fixture) -> bool {
        self.round == other.round && other.is_between(self.entrants)
    }

    /// The decision that this entrant won it, or with `None` that it was tied.
    pub fn decision_for(&self, winner: Option<usize>) -> Decision {
        match winner {
            Some(winner) if winner == self.entrants[0] => Decision::OpenerWon,
            Some(_) => Decision::ReplierWon,
            None => Decision::Tied,
        }
    }

    fn side_of(&self, entrant: usize) -> Option<usize> {
        self.entrants.iter().position(|&each| each == entrant)
    }

    fn forfeits(&self) -> [bool; 2] {
        if let Some(Decision::Forfeited(forfeits)) = self.decision { forfeits } else { [false; 2] }
    }

    /// Does nothing to a game that has been played, or that is not this entrant's.
    fn set_forfeit(&mut self, entrant: usize, is_forfeited: bool) {
        let Some(side) = self.side_of(entrant).filter(|_| !self.is_played()) else { return };
        let mut forfeits = self.forfeits();
        forfeits[side] = is_forfeited;
        self.decision = forfeits.contains(&true).then_some(Decision::Forfeited(forfeits));
    }
}

impl<'a> Pairing<'a> {
    /// The game to play or decide next: one that is under way, or else the first that is open.
    pub fn next_game(&self) -> Option<&'a Fixture> {
        let open = self.fixtures.iter().filter(|fixture| fixture.is_open());
        open.min_by_key(|fixture| !fixture.is_under_way()).copied()
    }

    /// What each has earned from it so far.
    pub fn points(&self) -> [Points; 2] {
        self.entrants
            .map(|entrant| self.fixtures.iter().filter_map(|fixture| fixture.points_of(entrant)).sum())
    }
}

impl Tournament {
    pub fn new(id: Id, board: Arc<Board>, plan: Plan) -> Tournament {
        let entrant =
            |player: Player| Entrant { listed_as: Some(player.to_string()), player, withdrawn: false };
        let mut tournament = Tournament {
            id,
            started: Timestamp::now(),
            board,
            system: plan.system,
            games_a_pairing: plan.games_a_pairing,
            entrants: plan.players.into_iter().map(entrant).collect(),
            fixtures: Vec::new(),
            byes: Vec::new(),
            was_ended: false,
        };
        match plan.system {
            System::RoundRobin => tournament.pair_everyone(),
            System::Swiss { .. } => tournament.pair_next_round(),
        }
        tournament
    }

    pub fn fixture(&self, id: Id) -> Option<&Fixture> {
        self.fixtures.iter().find(|fixture| fixture.id == id)
    }

    /// Refuses a fixture that has a result, or has gone.
    pub fn open_fixture(&self, id: Id) -> Result<&Fixture, TournamentError> {
        let fixture = self.fixture(id).ok_or(TournamentError::Changed)?;
        if fixture.is_open() { Ok(fixture) } else { Err(TournamentError::HasResult) }
    }

    /// The games still to be played of those that are paired, with any that are under way first.
    pub fn open_fixtures(&self) -> impl Iterator<Item = &Fixture> {
        let under_way = self.fixtures.iter().filter(|fixture| fixture.is_under_way());
        under_way.chain(self.fixtures.iter().filter(|fixture| fixture.is_open() && !fixture.is_under_way()))
    }

    /// A round's pairings, in the order of play.
    pub fn pairings(&self, round: usize) -> Vec<Pairing<'_>> {
        let mut pairings: Vec<Pairing> = Vec::new();
        for fixture in self.fixtures.iter().filter(|fixture| fixture.round == round) {
            match pairings.iter_mut().rfind(|pairing| pairing.fixtures[0].is_same_pairing(fixture)) {
                Some(pairing) => pairing.fixtures.push(fixture),
                None => pairings.push(Pairing { entrants: fixture.entrants, fixtures: vec![fixture] }),
            }
        }
        pairings
    }

    /// The entrants who have a bye in a round.
    pub fn byes_in(&self, round: usize) -> impl Iterator<Item = usize> {
        self.byes.iter().filter(move |bye| bye.round == round).map(|bye| bye.entrant)
    }

    /// The games that were finished on the board, in the order of the fixtures.
    pub fn finished_games(&self) -> impl Iterator<Item = &Game> {
        self.fixtures.iter().filter_map(|fixture| fixture.game.as_deref()).filter(|game| game.is_over())
    }

    /// When its latest game ended, or else when it was set up.
    pub fn time(&self) -> Timestamp {
        self.finished_games().max_by_key(|game| game.finish_number).map_or(self.started, |game| game.time)
    }

    /// How many games have been played, on the board or on paper.
    pub fn played(&self) -> usize {
        self.fixtures.iter().filter(|fixture| fixture.is_played()).count()
    }

    /// The games played and to be played, if nobody else comes or goes.
    pub fn scheduled(&self) -> usize {
        let to_be_paired = self.rounds_to_pair() * (self.active().count() / 2) * self.games_a_pairing;
        self.fixtures.iter().filter(|fixture| !fixture.is_forfeit()).count() + to_be_paired
    }

    pub fn rounds_paired(&self) -> usize {
        self.fixtures.iter().map(|fixture| fixture.round).max().unwrap_or(0)
    }

    pub fn rounds(&self) -> usize {
        self.rounds_paired() + self.rounds_to_pair()
    }

    /// The first round that has an open game, or else the last round.
    pub fn current_round(&self) -> usize {
        let open = self.fixtures.iter().filter(|fixture| fixture.is_open());
        open.map(|fixture| fixture.round).min().unwrap_or_else(|| self.rounds_paired())
    }

    /// The last round in which a game has been played and none is open.
    pub fn last_complete_round(&self) -> Result<usize, TournamentError> {
        let is_complete = |&round: &usize| {
            let mut fixtures = self.fixtures.iter().filter(|fixture| fixture.round == round);
            !fixtures.clone().any(Fixture::is_open) && fixtures.any(Fixture::is_played)
        };
        (1..=self.last_round_played()).rfind(is_complete).ok_or(TournamentError::NoCompleteRound)
    }

    pub fn is_over(&self) -> bool {
        !self.fixtures.iter().any(Fixture::is_open) && self.rounds_to_pair() == 0
    }

    pub fn player(&self, entrant: usize) -> &Player {
        &self.entrants[entrant].player
    }

    /// The opener, then the other.
    pub fn players(&self, fixture: &Fixture) -> [&Player; 2] {
        fixture.entrants.map(|entrant| self.player(entrant))
    }

    pub fn entrant_of(&self, player: PlayerId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.player.id() == player)
    }

    /// A fixture's game as far as it has been played.
    pub fn game(&self, fixture: &Fixture) -> Game {
        let players = self.players(fixture).map(Player::clone);
        let unbegun = || Game {
            id: fixture.id,
            ..Game::new(self.board.clone(), players, GameKind::Tournament(self.id))
        };
        fixture.game.as_deref().cloned().unwrap_or_else(unbegun)
    }

    /// Whether this is the tournament that a plan asks for. Its list may be the one that started the tournament, or
    /// have caught up with any of the corrected names and late entrants since.
    pub fn has_plan(&self, plan: &Plan) -> bool {
        let keys: Vec<_> = plan.players.iter().map(Player::key).collect();
        let is_listed = |entrant: &&Entrant| {
            keys.contains(&entrant.player.key())
                || entrant.listed_as.as_ref().is_some_and(|name| keys.contains(&fold(name)))
        };
        let (listed, unlisted): (Vec<_>, Vec<_>) = self.entrants.iter().partition(is_listed);
        (self.system, self.games_a_pairing, listed.len()) == (plan.system, plan.games_a_pairing, keys.len())
            && unlisted.iter().all(|entrant| entrant.listed_as.is_none())
    }

    /// The same again, without those who withdrew.
    pub fn rematch(&self) -> Result<Plan, TournamentError> {
        let players: Vec<_> = self.active().map(|entrant| self.player(entrant).clone()).collect();
        let system = match self.system {
            System::RoundRobin => System::RoundRobin,
            System::Swiss { rounds } => System::Swiss { rounds: rounds.min(players.len().saturating_sub(1)) },
        };
        Plan::new(players, self.games_a_pairing, Some(system))
    }

    /// Takes in one of its games as it now stands.
    pub fn set_game(&mut self, game: &Game) {
        if let Ok(fixture) = self.fixture_mut(game.id) {
            fixture.game = Some(Arc::new(game.clone()));
        }
    }

    /// Pairs the next round, if it is due.
    pub fn advance(&mut self) {
        if !self.fixtures.iter().any(Fixture::is_open) && self.rounds_to_pair() > 0 {
            self.pair_next_round();
        }
    }

    pub fn decide(&mut self, id: Id, decision: Decision) -> Result<(), TournamentError> {
        self.open_fixture(id)?;
        self.fixture_mut(id)?.decision = Some(decision);
        Ok(())
    }

    /// Takes a result away. If it was played on the board, returns that game as the record should now keep it.
    pub fn reopen(&mut self, id: Id) -> Result<Option<Game>, TournamentError> {
        let kind = GameKind::Reopened(self.id);
        let fixture = self.fixture_mut(id)?;
        if fixture.is_open() {
            return Err(TournamentError::NoResult);
        }
        fixture.decision = None;
        let Some(played) = fixture.game.take_if(|game| game.is_over()) else { return Ok(None) };
        fixture.id = id.derive([]);
        Ok(Some(Game { kind, ..Arc::unwrap_or_clone(played) }))
    }

    /// Moves the open games of a fixture's pairing behind everything else that is paired.
    pub fn postpone(&mut self, id: Id) -> Result<(), TournamentError> {
        let next = self.open_fixture(id)?.clone();
        let mut later = self.open_fixtures().skip_while(|fixture| fixture.id != id);
        if !later.any(|fixture| !next.is_between(fixture.entrants)) {
            return Err(TournamentError::NothingElse);
        }
        drop(later);
        self.fixtures.sort_by_key(|fixture| fixture.is_open() && fixture.is_same_pairing(&next));
        Ok(())
    }

    pub fn withdraw(&mut self, entrant: usize) -> Result<(), TournamentError> {
        self.check_unfinished()?;
        let leaver = self.entrants.get_mut(entrant).ok_or(TournamentError::NoSuchEntrant)?;
        if leaver.withdrawn {
            return Err(TournamentError::AlreadyWithdrawn(leaver.player.to_string()));
        }
        leaver.withdrawn = true;
        // What they have won by forfeit in a round that is closed stays theirs.
        let first_unclosed = match self.system {
            System::RoundRobin => self.current_round().max(self.last_round_played()),
            System::Swiss { .. } => self.rounds_paired(),
        };
        for fixture in &mut self.fixtures {
            if fixture.is_open() || fixture.round >= first_unclosed {
                fixture.set_forfeit(entrant, true);
            }
        }
        Ok(())
    }

    /// Adds a late entrant, or takes back one who withdrew.
    pub fn enter(&mut self, player: Player) -> Result<(), TournamentError> {
        // Later Swiss rounds were paired by the results of earlier ones, so those keep their forfeits.
        let first_round = if self.system == System::RoundRobin { 1 } else { self.rounds_paired() };
        let known = self.entrant_of(player.id());
        let is_given_back = |fixture: &Fixture| {
            fixture.round >= first_round && known.is_some_and(|known| fixture.is_forfeited_by(known))
        };
        // A withdrawal can be taken back even if it finished the tournament, but not once the organiser has ended it.
        if self.was_ended || !self.fixtures.iter().any(is_given_back) {
            self.check_unfinished()?;
        }
        let entrant = match known {
            Some(known) if self.entrants[known].withdrawn => known,
            Some(_) => return Err(TournamentError::Duplicate(player.to_string())),
            None if self.entrants.len() == *ENTRANTS.end() => return Err(TournamentError::Entrants),
            None => {
                self.entrants.push(Entrant { player, withdrawn: false, listed_as: None });
                self.entrants.len() - 1
            }
        };
        self.entrants[entrant].withdrawn = false;
        for fixture in self.fixtures.iter_mut().filter(|fixture| is_given_back(fixture)) {
            fixture.set_forfeit(entrant, false);
        }
        match self.system {
            System::RoundRobin => self.meet_everyone(entrant),
            System::Swiss { .. } => self.join_round(entrant),
        }
        Ok(())
    }

    /// Gives an entrant's place, with its games, to someone else.
    pub fn replace(&mut self, entrant: usize, person: Person) -> Result<(), TournamentError> {
        if self.entrant_of(PlayerId::Human(person.id)).is_some() {
            return Err(TournamentError::Duplicate(person.name.to_string()));
        }
        self.entrants.get_mut(entrant).ok_or(TournamentError::NoSuchEntrant)?.player = Player::Human(person);
        self.credit_games();
        Ok(())
    }

    /// Gives each game to whoever now has its entrants' places.
    pub fn credit_games(&mut self) {
        for fixture in &mut self.fixtures {
            let Some(game) = &mut fixture.game else { continue };
            for (mark, entrant) in self.board.marks().into_iter().zip(fixture.entrants) {
                Arc::make_mut(game).players[mark] = self.entrants[entrant].player.clone();
            }
        }
    }

    /// Drops every later round, and any game of an earlier one that is still open.
    pub fn end_after(&mut self, round: usize) -> Result<(), TournamentError> {
        self.check_unfinished()?;
        if self.last_complete_round()? != round {
            return Err(TournamentError::Changed);
        }
        self.fixtures.retain(|fixture| fixture.round <= round && !fixture.is_open());
        self.byes.retain(|bye| bye.round <= round);
        self.was_ended = true;
        Ok(())
    }

    pub fn check_unfinished(&self) -> Result<(), TournamentError> {
        if self.is_over() { Err(TournamentError::Over) } else { Ok(()) }
    }

    /// `leg` tells apart the games that the same two play in one round.
    fn new_fixture(&self, round: usize, leg: usize, entrants: [usize; 2]) -> Fixture {
        // With the names in it, a record that is restored from a backup cannot give an id to other players.
        let names = entrants.map(|entrant| self.player(entrant).key()).join(" ");
        let id =
            self.id.derive([round, leg, entrants[0], entrants[1]]).derive(names.bytes().map(usize::from));
        let mut fixture = Fixture { id, round, entrants, decision: None, game: None };
        for entrant in entrants {
            fixture.set_forfeit(entrant, self.entrants[entrant].withdrawn);
        }
        fixture
    }

    fn fixture_mut(&mut self, id: Id) -> Result<&mut Fixture, TournamentError> {
        self.fixtures.iter_mut().find(|fixture| fixture.id == id).ok_or(TournamentError::Changed)
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&entrant| !self.entrants[entrant].withdrawn)
    }

    fn last_round_played(&self) -> usize {
        let played = self.fixtures.iter().filter(|fixture| fixture.is_played());
        played.map(|fixture| fixture.round).max().unwrap_or(0)
    }

    fn rounds_to_pair(&self) -> usize {
        match self.system {
            System::Swiss { rounds } if !self.was_ended && self.active().count() >= 2 => {
                rounds.saturating_sub(self.rounds_paired())
            }
            _ => 0,
        }
    }
}
