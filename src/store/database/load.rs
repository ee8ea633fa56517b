//! Turns rows back into boards, games and tournaments. Games load by replay, so nothing that the rules
//! forbid can be loaded.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::{Connection, Row};

use super::Nonsense;
use super::columns::{Cached, Time};
use crate::engine::{Board, ByMark, Position, Square, text};
use crate::play::{
    BoardTag, Bye, ENTRANTS, Entrant, Fixture, Game, GameKind, Id, Player, PlayerId, Record, System,
    Tournament,
};

/// The start of a query whose rows [`Loader::record`] can read.
macro_rules! select_games {
    ($rest:literal) => {
        concat!(
            "SELECT id, board, x, o, moves, resigned, assisted, time, practice, tournament FROM game ",
            $rest
        )
    };
}
pub(super) use select_games;

/// Builds each board and person only once.
pub struct Loader<'a> {
    connection: &'a Connection,
    boards: HashMap<i64, Arc<Board>>,
    players: HashMap<PlayerId, Player>,
}

impl<'a> Loader<'a> {
    pub fn new(connection: &'a Connection) -> Loader<'a> {
        Loader { connection, boards: HashMap::new(), players: HashMap::new() }
    }

    pub fn tag(&self, id: i64) -> Result<BoardTag> {
        let sql = "SELECT name, k, opens, numbering, picture FROM board WHERE id = ?";
        let read = |row: &Row| <(_, _, _, _, String)>::try_from(row);
        let (name, k, opener, numbering, picture) = self.connection.row(sql, [id], read)?.ok_or(Nonsense)?;
        let shape = text::from_rows(&picture.lines().collect::<Vec<_>>()).map_err(|_| Nonsense)?;
        Ok(BoardTag { name, k, opener, numbering, shape })
    }

    pub fn board(&mut self, id: i64) -> Result<Arc<Board>> {
        if !self.boards.contains_key(&id) {
            let BoardTag { name, k, opener, numbering, shape } = self.tag(id)?;
            let board = Board::new(name, shape, k).map_err(|_| Nonsense)?;
            self.boards.insert(id, Arc::new(board.opened_by(opener).numbered(numbering)));
        }
        Ok(self.boards[&id].clone())
    }

    /// Saves building a board that the caller has.
    pub fn with_board(mut self, id: i64, board: Arc<Board>) -> Loader<'a> {
        self.boards.insert(id, board);
        self
    }

    pub fn player(&mut self, id: PlayerId) -> Result<Player> {
        if !self.players.contains_key(&id) {
            let player = match id {
                PlayerId::Human(id) => Player::Human(self.connection.person(id)?.ok_or(Nonsense)?),
                PlayerId::Computer(level) => Player::Computer(level),
            };
            self.players.insert(id, player);
        }
        Ok(self.players[&id].clone())
    }

    pub fn record(&mut self, row: &Row) -> Result<Record> {
        let (game, time) = self.game_in(row)?;
        Ok(Record::new(&game, time.0))
    }

    pub fn game(&mut self, id: Id) -> Result<Option<Game>> {
        let games = self.connection.rows(select_games!("WHERE id = ?"), [id], |row| self.game_in(row))?;
        Ok(games.into_iter().next().map(|(game, _)| game))
    }

    fn game_in(&mut self, row: &Row) -> Result<(Game, Time)> {
        let list = row.get_ref(4)?.as_str().map_err(|_| Nonsense)?;
        let moves: Vec<Square> =
            list.split_whitespace().map(str::parse).collect::<Result<_, _>>().map_err(|_| Nonsense)?;
        let kind = match (row.get(8)?, row.get(9)?) {
            (true, _) => GameKind::Practice,
            (false, Some(tournament)) => GameKind::Tournament(tournament),
            (false, None) => GameKind::Casual,
        };
        let game = Game {
            id: row.get(0)?,
            kind,
            position: Position::replay(self.board(row.get(1)?)?, &moves).map_err(|_| Nonsense)?,
            players: ByMark { x: self.player(row.get(2)?)?, o: self.player(row.get(3)?)? },
            resigned: row.get(5)?,
            assisted: row.get(6)?,
        };
        Ok((game, row.get(7)?))
    }

    pub fn tournament(&mut self, id: Id) -> Result<Option<Tournament>> {
        let connection = self.connection;
        let sql =
            "SELECT revision, board, games_a_pairing, swiss_rounds, started FROM tournament WHERE id = ?";
        let read = |row: &Row| <(Id, i64, u8, Option<u8>, Time)>::try_from(row);
        let Some((revision, board, games_a_pairing, rounds, started)) = connection.row(sql, [id], read)?
        else {
            return Ok(None);
        };

        let sql = "SELECT player, withdrawn FROM entrant WHERE tournament = ? ORDER BY number";
        let entrants = connection.rows(sql, [id], |row| {
            Ok(Entrant { player: self.player(row.get(0)?)?, withdrawn: row.get(1)? })
        })?;
        ensure!(ENTRANTS.contains(&entrants.len()), Nonsense);
        let entrant =
            |number: u8| Some(usize::from(number)).filter(|&number| number < entrants.len()).ok_or(Nonsense);

        let sql = "SELECT game, round, opener, replier, forfeited_by FROM fixture WHERE tournament = ? ORDER BY turn";
        let fixtures = connection.rows(sql, [id], |row| {
            let game = row.get(0)?;
            Ok(Fixture {
                game,
                round: row.get::<_, u16>(1)?.into(),
                entrants: [entrant(row.get(2)?)?, entrant(row.get(3)?)?],
                forfeited_by: row.get::<_, Option<u8>>(4)?.map(entrant).transpose()?,
                record: connection.rows(select_games!("WHERE id = ?"), [game], |row| self.record(row))?.pop(),
            })
        })?;
        let sql = "SELECT round, entrant FROM bye WHERE tournament = ?";
        let byes = connection.rows(sql, [id], |row| {
            Ok(Bye { round: row.get::<_, u16>(0)?.into(), entrant: entrant(row.get(1)?)? })
        })?;

        Ok(Some(Tournament {
            id,
            revision,
            started: started.0,
            board: self.board(board)?,
            system: rounds.map_or(System::RoundRobin, |rounds| System::Swiss { rounds: rounds.into() }),
            games_a_pairing: games_a_pairing.into(),
            entrants,
            fixtures,
            byes,
        }))
    }
}
