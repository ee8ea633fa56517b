//! Every score, kept up to date as entries are added. Adding one costs the same however many there are.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::{Entry, Id, Player, Record, Results, Tally, Tournament};
use crate::engine::Board;

#[derive(Clone, Debug, Default)]
pub struct Scores {
    games: Vec<Record>,
    seen: HashSet<Id>,
    /// The running score of a player against an opponent, since the last fresh start.
    running: HashMap<(Arc<Board>, Player, Player), Tally>,
    by_player: BTreeMap<Player, Tally>,
    by_board: HashMap<(Arc<Board>, Player), Tally>,
    tournaments: Vec<Results>,
    tournament_places: HashMap<Id, usize>,
}

impl Scores {
    /// Counts an entry, unless it has been counted already.
    pub fn add(&mut self, entry: Entry) {
        let is_new = self.seen.insert(entry.id());
        match entry {
            _ if !is_new => {}
            Entry::FreshStart { .. } => self.running = HashMap::new(),
            Entry::Game(record) => self.add_game(record),
        }
    }

    fn add_game(&mut self, record: Record) {
        let game = self.games.len();
        let [first, second] = record.earnings();
        for ((player, earned), (opponent, _)) in [(first, second), (second, first)] {
            let board = || record.board.clone();
            self.running.entry((board(), player.clone(), opponent.clone())).or_default().add(game, earned);
            self.by_board.entry((board(), player.clone())).or_default().add(game, earned);
            self.by_player.entry(player.clone()).or_default().add(game, earned);
        }
        if let Some(fixture) = &record.fixture {
            let place = *self.tournament_places.entry(fixture.tournament().id()).or_insert_with(|| {
                self.tournaments.push(Results::new(fixture.tournament().clone(), record.board.clone()));
                self.tournaments.len() - 1
            });
            self.tournaments[place].add(fixture.number(), game, &record);
        }
        self.games.push(record);
    }

    /// Every finished game, oldest first.
    pub fn games(&self) -> &[Record] {
        &self.games
    }

    /// How `player` has done against `opponent` on a board since the last fresh start.
    pub fn running(&self, board: &Arc<Board>, player: &Player, opponent: &Player) -> Tally {
        self.running.get(&(board.clone(), player.clone(), opponent.clone())).cloned().unwrap_or_default()
    }

    /// The last few games of a tally, newest first.
    pub fn latest(&self, tally: &Tally) -> impl Iterator<Item = &Record> {
        tally.latest.iter().filter_map(|&game| self.games.get(game))
    }

    /// The games of a tournament, newest first.
    pub fn games_of(&self, results: &Results) -> impl Iterator<Item = &Record> {
        results.games.values().rev().filter_map(|&game| self.games.get(game))
    }

    /// All-time records, best first.
    pub fn by_player(&self) -> Vec<(&Player, &Tally)> {
        let mut rows: Vec<_> = self.by_player.iter().collect();
        rows.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.points));
        rows
    }

    /// All-time records on each board, best first within a board.
    pub fn by_board(&self) -> Vec<(&Board, &Player, &Tally)> {
        let mut rows: Vec<_> =
            self.by_board.iter().map(|((board, player), tally)| (&**board, player, tally)).collect();
        rows.sort_by_key(|&(board, player, tally)| {
            (board.name(), board.k(), board.shape(), std::cmp::Reverse(tally.points), player)
        });
        rows
    }

    /// Every tournament with a game on record, oldest first.
    pub fn tournaments(&self) -> &[Results] {
        &self.tournaments
    }

    /// The results of a tournament, which may have no games yet.
    pub fn results(&self, tournament: &Arc<Tournament>, board: &Arc<Board>) -> Cow<'_, Results> {
        match self.tournament_places.get(&tournament.id()) {
            Some(&place) => Cow::Borrowed(&self.tournaments[place]),
            None => Cow::Owned(Results::new(tournament.clone(), board.clone())),
        }
    }
}
