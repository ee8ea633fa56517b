//! Carries changes out, each on the rows that it touches.

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::columns::Cached;
use crate::engine::{Board, Name, text};
use crate::play::{Change, Id, Person, Player, PlayerId, PuzzleTally};

/// Something that this copy of the program holds, and that another has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stale {
    Game(Id),
    Tournament(Id),
    Person(Id),
}

/// Writes within one transaction.
pub struct Writer<'a> {
    pub(super) connection: &'a Connection,
    stale: Vec<Stale>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(connection: &'a Connection) -> Writer<'a> {
        Writer { connection, stale: Vec::new() }
    }

    pub(super) fn into_stale(self) -> Vec<Stale> {
        self.stale
    }

    pub fn apply(&mut self, change: &Change) -> Result<()> {
        let connection = self.connection;
        match change {
            Change::Game { before, after } => self.change_game(before, after)?,
            Change::Tournament { replaces, after } => self.change_tournament(*replaces, after)?,
            Change::Opened(board) => _ = self.open(board)?,
            Change::Setup(board, setup) => {
                let (board, setup) = (self.open(board)?, serde_json::to_string(setup)?);
                connection.run("UPDATE venue SET setup = ? WHERE board = ?", params![setup, board])?;
            }
            Change::Bookmarks(board, marks) => {
                let waiting: Vec<_> = marks.waiting.iter().map(Id::to_string).collect();
                connection.run(
                    "UPDATE venue SET casual = ?, practice = ?, tournament = ?, waiting = ? WHERE board = ?",
                    params![
                        marks.casual,
                        marks.practice,
                        marks.tournament,
                        waiting.join(" "),
                        self.open(board)?
                    ],
                )?;
            }
            Change::Seats([first, second]) => {
                let seats = [self.person_id(first)?, self.person_id(second)?];
                self.set("seats", &seats.map(|id| id.to_string()))?;
            }
            Change::Renamed { person, name } => self.rename(person, name)?,
            Change::Merged { person, into } => self.merge(person, into)?,
            Change::BoardRenamed { from, to } => self.rename_board(from, to)?,
            Change::FreshStart => {
                let sql = "INSERT OR IGNORE INTO fresh_start VALUES (?)";
                connection.run(sql, [self.games_finished()?])?;
            }
            Change::Advised(key) => self.set(&format!("advice {key}"), &true)?,
            Change::PuzzleTried { solved } => {
                let mut puzzles: PuzzleTally = connection.setting("puzzles")?.unwrap_or_default();
                puzzles.add(*solved);
                self.set("puzzles", &puzzles)?;
            }
        }
        Ok(())
    }

    pub(super) fn note_stale(&mut self, stale: Stale) {
        if !self.stale.contains(&stale) {
            self.stale.push(stale);
        }
    }

    pub(super) fn games_finished(&self) -> Result<i64> {
        let sql = "SELECT max(finished) FROM game WHERE finished IS NOT NULL";
        Ok(self.connection.value(sql, [])?.unwrap_or(0))
    }

    /// A board's row, which is added if it is new.
    pub(super) fn board_id(&self, board: &Board) -> Result<i64> {
        if let Some(id) = super::read::board_id(self.connection, board)? {
            return Ok(id);
        }
        let picture = text::rows(board.shape()).join("\n");
        self.connection.run(
            "INSERT INTO board (name, k, opens, numbering, picture) VALUES (?, ?, ?, ?, ?)",
            params![board.name(), board.k(), board.opener(), board.numbering(), picture],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    pub(super) fn player_id(&mut self, player: &Player) -> Result<PlayerId> {
        match player {
            Player::Human(person) => self.person_id(person).map(PlayerId::Human),
            Player::Computer(_) => Ok(player.id()),
        }
    }

    /// The id that a person is on record under. Someone new is added, unless another copy has just added
    /// someone of that name: then they are that person.
    fn person_id(&mut self, person: &Person) -> Result<Id> {
        let recorded = match self.connection.person(person.id)? {
            Some(recorded) => recorded,
            None => {
                let namesake = self.connection.person_called(&person.name)?;
                let key = namesake.is_none().then(|| person.name.key());
                let merged_into = namesake.as_ref().map(|namesake| namesake.id);
                let sql = "INSERT INTO person VALUES (?, ?, ?, ?)";
                self.connection.run(sql, params![person.id, person.name, key, merged_into])?;
                namesake.unwrap_or_else(|| person.clone())
            }
        };
        if recorded != *person {
            self.note_stale(Stale::Person(person.id));
        }
        Ok(recorded.id)
    }

    fn rename(&mut self, person: &Person, name: &Name) -> Result<()> {
        let sql = "UPDATE OR IGNORE person SET name = ?, key = ? WHERE id = ?";
        if self.connection.run(sql, params![name, name.key(), self.person_id(person)?])? == 0 {
            self.note_stale(Stale::Person(person.id));
        }
        Ok(())
    }

    fn merge(&mut self, person: &Person, into: &Person) -> Result<()> {
        let ids = [self.person_id(person)?, self.person_id(into)?];
        if ids[0] == ids[1] || self.connection.have_met(ids[0], ids[1])? {
            return Ok(());
        }
        for sql in [
            "UPDATE game SET x = ?2 WHERE x = ?1",
            "UPDATE game SET o = ?2 WHERE o = ?1",
            "UPDATE entrant SET player = ?2 WHERE player = ?1",
            // The row stays, for the sake of copies that still hold the old id.
            "UPDATE person SET key = NULL, merged_into = ?2 WHERE id = ?1 OR merged_into = ?1",
        ] {
            self.connection.run(sql, ids)?;
        }
        Ok(())
    }

    fn rename_board(&self, from: &Name, to: &Name) -> Result<()> {
        // A board of the same shape may have had the new name before. The two are then one.
        let sql = "SELECT old.id, new.id FROM board old JOIN board new USING (k, opens, numbering, picture)
                   WHERE old.name = ? AND new.name = ? AND old.id != new.id";
        for ids in self.connection.rows(sql, [from, to], |row| Ok([row.get::<_, i64>(0)?, row.get(1)?]))? {
            self.connection.run("UPDATE game SET board = ?2 WHERE board = ?1", ids)?;
            self.connection.run("UPDATE tournament SET board = ?2 WHERE board = ?1", ids)?;
            self.connection.run("UPDATE OR REPLACE venue SET board = ?2 WHERE board = ?1", ids)?;
            self.connection.run("DELETE FROM board WHERE id = ?", [ids[0]])?;
        }
        self.connection.run("UPDATE board SET name = ?2 WHERE name = ?1", [from, to]).map(drop)
    }

    /// Makes a board the one to come back to, and returns its row.
    fn open(&self, board: &Board) -> Result<i64> {
        let id = self.board_id(board)?;
        let sql =
            "INSERT INTO venue (board, opened) VALUES (?, (SELECT coalesce(max(opened), 0) + 1 FROM venue))
                   ON CONFLICT DO UPDATE SET opened = excluded.opened";
        self.connection.run(sql, [id])?;
        Ok(id)
    }

    pub(super) fn set(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO setting VALUES (?, ?)";
        self.connection.run(sql, [key, &serde_json::to_string(value)?]).map(drop)
    }
}
