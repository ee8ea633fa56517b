//! Saves games and tournaments. Where another copy has changed one first, its version stands.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::columns::{Cached, Time};
use super::write::{Stale, Writer};
use crate::engine::{Mark, Outcome, Square};
use crate::play::{GameKind, Id, PlayerId, Record, System, Tournament};

/// The columns that two copies must agree on.
#[derive(PartialEq, Eq)]
struct Progress {
    players: [PlayerId; 2],
    moves: String,
    resigned: Option<Mark>,
}

impl Progress {
    fn includes(&self, other: &Progress) -> bool {
        let mut own = self.moves.split_whitespace();
        self.players == other.players && other.moves.split_whitespace().all(|each| own.next() == Some(each))
    }
}

impl Writer<'_> {
    pub(super) fn change_game(&mut self, before: &Record, after: &Record) -> Result<()> {
        let sql = "SELECT x, o, moves, resigned FROM game WHERE id = ?";
        let stored = self.connection.row(sql, [after.id], |row| {
            Ok(Progress { players: [row.get(0)?, row.get(1)?], moves: row.get(2)?, resigned: row.get(3)? })
        })?;
        if stored.is_none() && !after.has_begun() {
            return Ok(());
        }
        let (old, new) = (self.progress(before)?, self.progress(after)?);
        let is_playable = new.players[0] != new.players[1] && self.is_scheduled(after)?;
        if is_playable && stored.as_ref().is_none_or(|stored| *stored == old) {
            if let Some(tournament) = after.kind.tournament() {
                let sql = "UPDATE tournament SET touched = ? WHERE id = ?";
                self.connection.run(sql, params![Time(after.time), tournament])?;
            }
            return self.write_game(after, &new, None);
        }

        self.note_stale(after.kind.tournament().map_or(Stale::Game(after.id), Stale::Tournament));
        let has_own_move =
            after.moves.len() > before.moves.len() && !stored.is_some_and(|stored| stored.includes(&new));
        if has_own_move {
            // Nothing played is lost: these moves are kept beside the game, as practice.
            let sql = "SELECT id FROM game WHERE branch_of = ? AND moves = ? AND x = ? AND o = ?";
            let earlier =
                self.connection.value(sql, params![after.id, old.moves, old.players[0], old.players[1]])?;
            let branch =
                Record { id: earlier.unwrap_or_else(Id::random), kind: GameKind::Practice, ..after.clone() };
            self.write_game(&branch, &new, Some(after.id))?;
        }
        Ok(())
    }

    /// Adds a game that no other copy can have touched.
    pub fn add_game(&mut self, record: &Record) -> Result<()> {
        let progress = self.progress(record)?;
        self.write_game(record, &progress, None)
    }

    pub fn has_game(&self, id: Id) -> Result<bool> {
        Ok(self.connection.value::<bool>("SELECT 1 FROM game WHERE id = ?", [id])?.is_some())
    }

    fn progress(&mut self, record: &Record) -> Result<Progress> {
        let players = [self.player_id(&record.players.x)?, self.player_id(&record.players.o)?];
        Ok(Progress { players, moves: Square::list(&record.moves), resigned: record.resigned })
    }

    /// Whether a game is one that its tournament, if it has one, still wants played.
    fn is_scheduled(&self, record: &Record) -> Result<bool> {
        let Some(tournament) = record.kind.tournament() else { return Ok(true) };
        let sql = "SELECT EXISTS (SELECT 1 FROM fixture WHERE tournament = ?1 AND game = ?2 AND forfeited_by IS NULL)
                   FROM tournament WHERE id = ?1";
        Ok(self.connection.value(sql, [tournament, record.id])?.unwrap_or(true))
    }

    fn write_game(&self, record: &Record, progress: &Progress, branch_of: Option<Id>) -> Result<()> {
        let finish = record.finish();
        let finished = if finish.is_some() { Some(self.games_finished()? + 1) } else { None };
        self.connection.run(
            "INSERT INTO game VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
             ON CONFLICT (id) DO UPDATE SET x = ?3, o = ?4, moves = ?5, resigned = ?6,
                 assisted = assisted OR ?7, time = ?8, finished = ?11, winner = ?12",
            params![
                record.id,
                self.board_id(&record.board)?,
                progress.players[0],
                progress.players[1],
                progress.moves,
                progress.resigned,
                record.assisted,
                Time(record.time),
                record.kind == GameKind::Practice,
                record.kind.tournament(),
                finished,
                finish.and_then(|finish| finish.outcome.winner()),
                branch_of,
            ],
        )?;
        Ok(())
    }

    pub(super) fn change_tournament(&mut self, replaces: Option<Id>, after: &Tournament) -> Result<()> {
        let revision = self.connection.value("SELECT revision FROM tournament WHERE id = ?", [after.id])?;
        if revision.is_none() || revision == replaces && self.has_results_of(after)? {
            return self.write_tournament(after, Timestamp::now());
        }
        self.note_stale(Stale::Tournament(after.id));
        Ok(())
    }

    /// Whether a change was made knowing the results that are on record, and no others.
    fn has_results_of(&self, tournament: &Tournament) -> Result<bool> {
        let sql = "SELECT id, winner FROM fixture JOIN game ON game.id = fixture.game
                   WHERE fixture.tournament = ? AND finished IS NOT NULL";
        let stored = self.connection.rows(sql, [tournament.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let known = tournament.results().map(|record| (record.id, record.outcome.and_then(Outcome::winner)));
        Ok(HashSet::<(Id, Option<Mark>)>::from_iter(stored) == known.collect())
    }

    pub fn write_tournament(&mut self, tournament: &Tournament, touched: Timestamp) -> Result<()> {
        let (connection, id) = (self.connection, tournament.id);
        let swiss_rounds = match tournament.system {
            System::RoundRobin => None,
            System::Swiss { rounds } => Some(rounds as u32),
        };
        connection.run(
            "INSERT INTO tournament VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT (id) DO UPDATE SET revision = ?2, touched = ?7, over = ?8",
            params![
                id,
                tournament.revision,
                self.board_id(&tournament.board)?,
                tournament.games_a_pairing as u32,
                swiss_rounds,
                Time(tournament.started),
                Time(touched),
                tournament.is_over(),
            ],
        )?;
        for (number, entrant) in (0..).zip(&tournament.entrants) {
            let player = self.player_id(&entrant.player)?;
            let sql = "SELECT player FROM entrant WHERE tournament = ? AND number = ? AND player != ?";
            if let Some(replaced) = connection.value::<PlayerId>(sql, params![id, number, player])? {
                let sql = "UPDATE game SET x = iif(x = ?2, ?3, x), o = iif(o = ?2, ?3, o)
                           WHERE id IN (SELECT game FROM fixture WHERE tournament = ?1)";
                connection.run(sql, params![id, replaced, player])?;
            }
            let values = params![id, number, player, entrant.withdrawn];
            connection.run("INSERT OR REPLACE INTO entrant VALUES (?, ?, ?, ?)", values)?;
        }
        for (turn, fixture) in (0..).zip(&tournament.fixtures) {
            let [opener, replier] = fixture.entrants.map(|entrant| entrant as u32);
            let forfeited_by = fixture.forfeited_by.map(|entrant| entrant as u32);
            let values = params![id, fixture.game, turn, fixture.round as u32, opener, replier, forfeited_by];
            connection.run("INSERT OR REPLACE INTO fixture VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
        }
        // A late entrant can take a bye away.
        connection.run("DELETE FROM bye WHERE tournament = ?", [id])?;
        for bye in &tournament.byes {
            connection
                .run("INSERT INTO bye VALUES (?, ?, ?)", params![id, bye.round as u32, bye.entrant as u32])?;
        }
        Ok(())
    }
}
