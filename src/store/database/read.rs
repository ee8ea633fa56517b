//! Questions about what has been saved. Only those that go through every game take longer as the record grows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, Params, Row, params};

use super::columns::{Cached, from_json};
use super::load::{Loader, select_games};
use super::{Database, Nonsense};
use crate::engine::{Board, ByMark, Name, Outcome, text};
use crate::play::{Finish, Game, Id, Memory, Person, Record, SavedVenue, Scores, Setup, Tournament};

/// A board that has been open.
pub struct Recent {
    pub board: Arc<Board>,
    /// Whether a game or a tournament is waiting to be finished on it.
    pub is_in_use: bool,
}

pub(super) fn board_id(connection: &Connection, board: &Board) -> Result<Option<i64>> {
    let picture = text::rows(board.shape()).join("\n");
    connection.value(
        "SELECT id FROM board WHERE name = ? AND k = ? AND opens = ? AND numbering = ? AND picture = ?",
        params![board.name(), board.k(), board.opener(), board.numbering(), picture],
    )
}

impl Database {
    pub fn person(&self, id: Id) -> Result<Option<Person>> {
        self.reading(|connection| connection.person(id))
    }

    pub fn person_called(&self, name: &Name) -> Result<Option<Person>> {
        self.reading(|connection| connection.person_called(name))
    }

    /// Whether two people have played each other, or entered the same tournament.
    pub fn have_met(&self, one: Id, other: Id) -> Result<bool> {
        self.reading(|connection| connection.have_met(one, other))
    }

    /// Whether someone has played, or is entered, anywhere but in this tournament.
    pub fn has_other_history(&self, person: Id, tournament: Id) -> Result<bool> {
        let sql = "SELECT 1 FROM entrant WHERE player = ?1 AND tournament != ?2
                   UNION ALL SELECT 1 FROM game WHERE ?1 IN (x, o) AND tournament IS NOT ?2 AND branch_of IS NULL";
        self.reading(|connection| Ok(connection.value::<bool>(sql, [person, tournament])?.is_some()))
    }

    pub fn seats(&self) -> Result<Option<Memory>> {
        self.reading(|connection| {
            let Some(seats) = connection.setting::<[String; 2]>("seats")? else { return Ok(None) };
            let [first, second] = seats.map(|id| -> Result<Person> {
                Ok(connection.person(id.parse().map_err(|_| Nonsense)?)?.ok_or(Nonsense)?)
            });
            Ok(Some(Memory::Seats([first?, second?])))
        })
    }

    /// The advice that has been given, and how the puzzles have gone.
    pub fn progress(&self) -> Result<Vec<Memory>> {
        self.reading(|connection| {
            let sql = "SELECT substr(key, length('advice ') + 1) FROM setting WHERE key GLOB 'advice *'";
            let mut memories = connection.rows(sql, [], |row| Ok(Memory::Advised(row.get(0)?)))?;
            memories.extend(connection.setting("puzzles")?.map(Memory::Puzzles));
            Ok(memories)
        })
    }

    /// The boards that were opened last, the latest first.
    pub fn recent(&self, most: usize) -> Result<Vec<Recent>> {
        let sql = "SELECT board,
                       EXISTS (SELECT 1 FROM game WHERE id = venue.casual AND finished IS NULL AND moves != '')
                       OR EXISTS (SELECT 1 FROM tournament WHERE id = venue.tournament AND NOT over)
                   FROM venue ORDER BY opened DESC LIMIT ?";
        self.reading(|connection| {
            let mut loader = Loader::new(connection);
            connection.rows(sql, [most as u32], |row| {
                Ok(Recent { board: loader.board(row.get(0)?)?, is_in_use: row.get(1)? })
            })
        })
    }

    /// What was being played on a board.
    pub fn venue(&self, board: &Arc<Board>) -> Result<Option<Memory>> {
        self.reading(|connection| {
            let Some(id) = board_id(connection, board)? else { return Ok(None) };
            let sql = "SELECT setup, casual, practice, tournament, waiting FROM venue WHERE board = ?";
            let read =
                |row: &Row| <(Option<String>, Option<Id>, Option<Id>, Option<Id>, String)>::try_from(row);
            let Some((setup, casual, practice, tournament, waiting)) = connection.row(sql, [id], read)?
            else {
                return Ok(None);
            };
            let mut loader = Loader::new(connection).with_board(id, board.clone());
            let mut game = |id: Option<Id>| id.map_or(Ok(None), |id| loader.game(id));
            let waiting = waiting.split_whitespace().filter_map(|id| game(id.parse().ok()).transpose());
            Ok(Some(Memory::Venue(Box::new(SavedVenue {
                board: board.clone(),
                setup: setup.map_or(Ok(Setup::default_for(board)), |text| from_json(&text))?,
                waiting: waiting.collect::<Result<_>>()?,
                casual: game(casual)?,
                practice: game(practice)?,
                tournament: tournament.map_or(Ok(None), |id| loader.tournament(id))?,
            }))))
        })
    }

    /// Goes through every finished game that counts.
    pub fn scores(&self) -> Result<Scores> {
        self.reading(|connection| {
            let fresh_start: Option<i64> =
                connection.value("SELECT max(after_finished) FROM fresh_start", [])?;
            let (mut scores, mut loader, mut tags) =
                (Scores::default(), Loader::new(connection), HashMap::new());
            let sql =
                "SELECT finished, board, x, o, winner FROM game WHERE finished IS NOT NULL ORDER BY finished";
            connection.rows(sql, [], |row| {
                let tag = match tags.entry(row.get(1)?) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => {
                        let tag = loader.tag(*unknown.key())?;
                        unknown.insert(tag)
                    }
                };
                let players = ByMark { x: row.get(2)?, o: row.get(3)? };
                let outcome = row.get::<_, Option<_>>(4)?.map_or(Outcome::Tied, Outcome::Won);
                scores.add(tag, Finish { players, outcome });
                if Some(row.get(0)?) == fresh_start {
                    scores.start_afresh();
                }
                Ok(())
            })?;
            for player in scores.player_ids() {
                scores.introduce(&loader.player(player)?);
            }
            Ok(scores)
        })
    }

    pub fn game(&self, id: Id) -> Result<Option<Game>> {
        self.reading(|connection| Loader::new(connection).game(id))
    }

    /// How many games there are of every kind, finished or not.
    pub fn game_count(&self) -> Result<usize> {
        self.count("SELECT max(number) FROM game")
    }

    /// Some of the games of every kind. They are counted from the one that was begun last.
    pub fn games(&self, rows: Range<usize>) -> Result<Vec<Record>> {
        let sql =
            select_games!("WHERE number <= (SELECT max(number) FROM game) - ? ORDER BY number DESC LIMIT ?");
        self.records(sql, [rows.start as u32, rows.len() as u32], Ok)
    }

    /// Every finished game that counts, oldest first.
    pub fn each_result(&self, take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        self.records(select_games!("WHERE finished IS NOT NULL ORDER BY finished"), [], take).map(drop)
    }

    /// Every other game, oldest first: those that are unfinished, and practice.
    pub fn each_uncounted(&self, take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        self.records(select_games!("WHERE finished IS NULL ORDER BY number"), [], take).map(drop)
    }

    pub fn last_result_on(&self, board: &Board) -> Result<Option<Record>> {
        let id = self.reading(|connection| board_id(connection, board))?;
        let sql = select_games!("WHERE finished IS NOT NULL AND board = ? ORDER BY finished DESC LIMIT 1");
        Ok(self.records(sql, [id], Ok)?.pop())
    }

    pub fn tournament(&self, id: Id) -> Result<Option<Tournament>> {
        self.reading(|connection| Loader::new(connection).tournament(id))
    }

    pub fn tournament_count(&self) -> Result<usize> {
        self.count("SELECT max(number) FROM tournament")
    }

    /// Some of the tournaments. They are counted from the one that was begun last.
    pub fn tournaments(&self, rows: Range<usize>) -> Result<Vec<Tournament>> {
        let sql = "SELECT id FROM tournament ORDER BY number DESC LIMIT ? OFFSET ?";
        self.reading(|connection| {
            let mut loader = Loader::new(connection);
            let page = [rows.len() as u32, rows.start as u32];
            connection.rows(sql, page, |row| Ok(loader.tournament(row.get(0)?)?.ok_or(Nonsense)?))
        })
    }

    /// The tournament that was played in or changed last.
    pub fn latest_tournament(&self) -> Result<Option<Tournament>> {
        self.first_tournament("SELECT id FROM tournament ORDER BY touched DESC", |_| true)
    }

    pub fn latest_unfinished_tournament(&self) -> Result<Option<Tournament>> {
        let sql = "SELECT id FROM tournament WHERE NOT over ORDER BY touched DESC";
        self.first_tournament(sql, |tournament| !tournament.is_over())
    }

    fn first_tournament(
        &self,
        sql: &str,
        is_wanted: impl Fn(&Tournament) -> bool,
    ) -> Result<Option<Tournament>> {
        for id in self.reading(|connection| connection.rows(sql, [], |row| Ok(row.get(0)?)))? {
            if let Some(tournament) = self.tournament(id)?.filter(&is_wanted) {
                return Ok(Some(tournament));
            }
        }
        Ok(None)
    }

    fn records<T>(
        &self,
        sql: &str,
        params: impl Params,
        mut take: impl FnMut(Record) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.reading(|connection| {
            let mut loader = Loader::new(connection);
            connection.rows(sql, params, |row| take(loader.record(row)?))
        })
    }

    fn count(&self, sql: &str) -> Result<usize> {
        self.reading(|connection| Ok(connection.value::<u32>(sql, [])?.unwrap_or(0) as usize))
    }
}
