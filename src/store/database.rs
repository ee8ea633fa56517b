//! The record's rows as boards, people, games, tournaments and scores, and the other way round.
//!
//! Games load by replay, so nothing that the rules forbid can be loaded. A row that makes no sense is skipped and
//! named, and costs nothing but itself.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::columns::Time;
use crate::engine::{Board, ByMark, Mark, Name, Outcome, Position, Square, board_file};
use crate::play::{
    BoardState, Bye, ENTRANTS, Entrant, Fixture, Game, GameKind, GameResult, Id, Person, Player, PlayerId,
    Points, RunningScore, Scores, Setup, System, Tally, Tournament,
};
use crate::solver::Level;

/// The columns that [`Database::read_game`] takes.
const GAME_COLUMNS: &str =
    "game.number, game.id, game.board, x, o, moves, resigned, assisted, time, practice,
                            game.tournament, finished, reopened";
/// The games that are part of the scores.
const COUNTED: &str = "finished IS NOT NULL AND NOT reopened";

/// The record, open for one transaction.
pub struct Database {
    pub(super) connection: Connection,
    /// The boards and people that have been read, so that each is built only once.
    boards: RefCell<HashMap<Id, Arc<Board>>>,
    people: RefCell<HashMap<Id, Person>>,
    /// The numbers of the games that have been skipped.
    bad_games: RefCell<HashSet<i64>>,
    problems: RefCell<Vec<String>>,
}

/// A board that has been open.
pub struct RecentBoard {
    pub board: Arc<Board>,
    /// Whether a game is waiting to be finished on it.
    pub is_in_use: bool,
}

/// Statements, transactions and bad rows.
impl Database {
    pub(super) fn new(connection: Connection) -> Database {
        connection.set_prepared_statement_cache_capacity(48);
        Database {
            connection,
            boards: RefCell::default(),
            people: RefCell::default(),
            bad_games: RefCell::default(),
            problems: RefCell::default(),
        }
    }

    /// A sentence for each row that has been skipped since this was last asked.
    pub fn take_problems(&self) -> Vec<String> {
        self.problems.take()
    }

    pub(super) fn note_problem(&self, problem: String) {
        let mut problems = self.problems.borrow_mut();
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    /// For after the rows of boards or people have changed.
    pub(super) fn forget_what_was_read(&self) {
        self.boards.take();
        self.people.take();
    }

    /// Returns how many rows it changed.
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    /// The first column of the one row, unless that is missing or null.
    pub(super) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.rows(sql, params, |row| Ok(row.get(0)?))?.pop().flatten())
    }

    /// Turns an error that is one row's fault into `None`, and names the row. SQLite's own errors pass through.
    fn unless_bad<T>(&self, name: impl FnOnce() -> String, read: Result<T>) -> Result<Option<T>> {
        match read {
            Err(error) if !matches!(error.downcast_ref(), Some(rusqlite::Error::SqliteFailure(..))) => {
                // A library's words for a wrong value would mean nothing to a player.
                let is_ours = !error.is::<rusqlite::Error>() && !error.is::<serde_json::Error>();
                let reason =
                    if is_ours { error.to_string() } else { "a value in it makes no sense".to_owned() };
                self.note_problem(format!("{} cannot be read, and is skipped: {reason}", name()));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// The rows that make sense. `name` says what any other is.
    fn valid_rows<T>(
        &self,
        name: &str,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let rows = self.rows(sql, params, |row| self.unless_bad(|| name.to_owned(), read(row)))?;
        Ok(rows.into_iter().flatten().collect())
    }

    pub(super) fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let read = || {
            let text = self.value::<String>("SELECT value FROM setting WHERE key = ?", [key])?;
            Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
        };
        Ok(self.unless_bad(|| format!("the setting '{key}'"), read())?.flatten())
    }

    pub(super) fn set(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.run("INSERT OR REPLACE INTO setting VALUES (?, ?)", [key, &serde_json::to_string(value)?])
            .map(drop)
    }
}

/// People.
impl Database {
    /// Whoever has this id, or has taken it over in a merger.
    pub fn person(&self, id: Id) -> Result<Option<Person>> {
        if let Some(known) = self.people.borrow().get(&id) {
            return Ok(Some(known.clone()));
        }
        let sql = "SELECT id, name FROM person WHERE id = (SELECT coalesce(merged_into, id) FROM person WHERE id = ?)";
        let person = self.read_person(sql, [id])?;
        self.people.borrow_mut().extend(person.clone().map(|person| (id, person)));
        Ok(person)
    }

    /// Whoever goes by a name, in any case or form.
    pub fn person_called(&self, name: &Name) -> Result<Option<Person>> {
        self.read_person("SELECT id, name FROM person WHERE key = ?", [name.key()])
    }

    fn read_person(&self, sql: &str, params: impl Params) -> Result<Option<Person>> {
        Ok(self
            .valid_rows("a person", sql, params, |row| Ok(Person { id: row.get(0)?, name: row.get(1)? }))?
            .pop())
    }

    /// Whoever goes by a name, or else someone new, who is not written until they play.
    pub(super) fn person_called_or_new(&self, name: &Name) -> Result<Person> {
        Ok(self.person_called(name)?.unwrap_or_else(|| Person::new(name.clone())))
    }

    /// A person as the record now has them. One whose id it lacks is whoever has their name, if anyone does.
    pub(super) fn current_person(&self, person: &Person) -> Result<Person> {
        match self.person(person.id)? {
            Some(recorded) => Ok(recorded),
            None => Ok(self.person_called(&person.name)?.unwrap_or_else(|| person.clone())),
        }
    }

    /// [`Database::current_person`] for each player of a game or a tournament. In a restored file, two of them can
    /// turn out to be the same person. They are then all looked up by name alone.
    pub(super) fn update_players<'a>(&self, players: impl IntoIterator<Item = &'a mut Player>) -> Result<()> {
        let person =
            |player: &'a mut Player| if let Player::Human(person) = player { Some(person) } else { None };
        let people: Vec<_> = players.into_iter().filter_map(person).collect();
        let by_id = people.iter().map(|person| self.current_person(person)).collect::<Result<Vec<_>>>()?;
        let are_apart = by_id.iter().map(|person| person.id).collect::<HashSet<_>>().len() == people.len();
        for (person, current) in people.into_iter().zip(by_id) {
            *person = if are_apart { current } else { self.person_called_or_new(&person.name)? };
        }
        Ok(())
    }

    /// The id that a person is on record under. Someone new is added.
    pub(super) fn write_person(&self, person: &Person) -> Result<Id> {
        let Person { id, name } = self.current_person(person)?;
        if self.person(id)?.is_none() {
            self.run("INSERT OR REPLACE INTO person VALUES (?, ?, ?, NULL)", params![id, name, name.key()])?;
        }
        Ok(id)
    }

    fn write_player(&self, player: &Player) -> Result<PlayerId> {
        player.person().map_or(Ok(player.id()), |person| self.write_person(person).map(PlayerId::Human))
    }

    fn player(&self, id: PlayerId) -> Result<Player> {
        Ok(match id {
            PlayerId::Human(id) => Player::Human(self.person(id)?.context("one of its players is missing")?),
            PlayerId::Computer(level) => Player::Computer(level),
        })
    }

    /// Whether two people have played each other, or entered the same tournament.
    pub fn have_met(&self, one: Id, other: Id) -> Result<bool> {
        let sql =
            "SELECT 1 FROM entrant a JOIN entrant b USING (tournament) WHERE a.player = ?1 AND b.player = ?2
                   UNION ALL SELECT 1 FROM game WHERE (x = ?1 AND o = ?2) OR (x = ?2 AND o = ?1) LIMIT 1";
        Ok(self.value::<bool>(sql, [one, other])?.is_some())
    }

    /// Whether someone has played, or is entered, anywhere but in this tournament.
    pub fn has_other_history(&self, person: Id, tournament: Id) -> Result<bool> {
        let sql = "SELECT 1 FROM entrant WHERE player = ?1 AND tournament != ?2
                   UNION ALL SELECT 1 FROM game WHERE ?1 IN (x, o) AND tournament IS NOT ?2 LIMIT 1";
        Ok(self.value::<bool>(sql, [person, tournament])?.is_some())
    }

    pub(super) fn rename_person(&self, id: Id, name: &Name) -> Result<()> {
        self.forget_what_was_read();
        self.run("UPDATE person SET name = ?, key = ? WHERE id = ?", params![name, name.key(), id]).map(drop)
    }

    pub(super) fn merge_people(&self, person: Id, into: Id) -> Result<()> {
        self.forget_what_was_read();
        for sql in [
            "UPDATE game SET x = ?2 WHERE x = ?1",
            "UPDATE game SET o = ?2 WHERE o = ?1",
            "UPDATE entrant SET player = ?2 WHERE player = ?1",
            // The row stays, so that a window in which they are seated can follow them.
            "UPDATE person SET key = NULL, merged_into = ?2 WHERE id = ?1 OR merged_into = ?1",
        ] {
            self.run(sql, [person, into])?;
        }
        Ok(())
    }

    /// The two who sat at the keyboard last.
    pub(super) fn seats(&self) -> Result<Option<[Person; 2]>> {
        let Some(ids) = self.setting::<[String; 2]>("seats")? else { return Ok(None) };
        let [first, second] = ids.map(|id| id.parse().map_or(Ok(None), |id| self.person(id)));
        Ok(first?.zip(second?).map(Into::into))
    }

    pub(super) fn write_seats(&self, [first, second]: &[Person; 2]) -> Result<()> {
        let ids = [self.write_person(first)?, self.write_person(second)?];
        self.set("seats", &ids.map(|id| id.to_string()))
    }
}

/// Boards.
impl Database {
    fn board(&self, id: Id) -> Result<Arc<Board>> {
        if let Some(known) = self.boards.borrow().get(&id) {
            return Ok(known.clone());
        }
        let read = |row: &Row| {
            let picture: String = row.get(4)?;
            let shape = board_file::from_rows(&picture.lines().collect::<Vec<_>>())?;
            Ok(Board::new(row.get(0)?, shape, row.get(1)?)?.opened_by(row.get(2)?).numbered(row.get(3)?))
        };
        let mut found =
            self.rows("SELECT name, k, opens, numbering, picture FROM board WHERE id = ?", [id], read)?;
        let board = Arc::new(found.pop().context("its board is missing")?);
        self.boards.borrow_mut().insert(id, board.clone());
        Ok(board)
    }

    pub(super) fn board_id(&self, board: &Board) -> Result<Option<Id>> {
        let picture = picture_of(board);
        self.value(
            "SELECT id FROM board WHERE name = ? AND k = ? AND opens = ? AND numbering = ? AND picture = ?",
            params![board.name(), board.k(), board.opener(), board.numbering(), picture],
        )
    }

    /// What a board that had this id is called now.
    pub(super) fn board_name(&self, id: Id, board: &Board) -> Result<Option<Name>> {
        let picture = picture_of(board);
        self.value(
            "SELECT name FROM board WHERE id = ? AND k = ? AND picture = ?",
            params![id, board.k(), picture],
        )
    }

    fn write_board(&self, board: &Board) -> Result<Id> {
        if let Some(id) = self.board_id(board)? {
            return Ok(id);
        }
        let (id, picture) = (Id::random(), picture_of(board));
        self.run(
            "INSERT INTO board VALUES (?, ?, ?, ?, ?, ?)",
            params![id, board.name(), board.k(), board.opener(), board.numbering(), picture],
        )?;
        Ok(id)
    }

    pub(super) fn rename_board(&self, from: &Name, to: &Name) -> Result<()> {
        self.forget_what_was_read();
        // A board of the same shape may have had the new name before. The two are then one.
        let sql = "SELECT earlier.id, renamed.id FROM board renamed JOIN board earlier USING (k, opens, numbering, picture)
                   WHERE renamed.name = ? AND earlier.name = ? AND renamed.id != earlier.id";
        for ids in self.rows(sql, [from, to], |row| Ok([row.get::<_, Id>(0)?, row.get(1)?]))? {
            self.run("UPDATE game SET board = ?2 WHERE board = ?1", ids)?;
            self.run("UPDATE tournament SET board = ?2 WHERE board = ?1", ids)?;
            self.run("DELETE FROM board_state WHERE board = ?", [ids[0]])?;
            self.run("DELETE FROM board WHERE id = ?", [ids[0]])?;
        }
        self.run("UPDATE board SET name = ?2 WHERE name = ?1", [from, to]).map(drop)
    }

    /// The boards that were opened last, the latest first.
    pub fn recent_boards(&self, most: u32) -> Result<Vec<RecentBoard>> {
        let sql =
            "SELECT board, EXISTS (SELECT 1 FROM game WHERE id = casual AND finished IS NULL AND moves != '')
                   FROM board_state WHERE opened >= 0 ORDER BY opened DESC LIMIT ?";
        self.valid_rows("a recent board", sql, [most], |row| {
            Ok(RecentBoard { board: self.board(row.get(0)?)?, is_in_use: row.get(1)? })
        })
    }

    /// Leaves a board out of the recent ones until it is opened again.
    pub(super) fn forget_board(&self, board: &Board) -> Result<()> {
        self.run("UPDATE board_state SET opened = -1 WHERE board = ?", [self.board_id(board)?]).map(drop)
    }

    pub(super) fn board_state(&self, board: &Board) -> Result<BoardState> {
        let read = |row: &Row| {
            let setup =
                row.get::<_, Option<String>>(0)?.map(|text| serde_json::from_str(&text)).transpose()?;
            let waiting: String = row.get(3)?;
            Ok(BoardState {
                setup: setup.unwrap_or(Setup::default_for(board)),
                casual: row.get(1)?,
                practice: row.get(2)?,
                waiting: waiting.split_whitespace().map(str::parse).collect::<Result<_, _>>()?,
            })
        };
        let sql = "SELECT setup, casual, practice, waiting FROM board_state WHERE board = ?";
        let mut found = self.valid_rows("a board's setup", sql, [self.board_id(board)?], read)?;
        Ok(found.pop().unwrap_or_else(|| BoardState::default_for(board)))
    }

    /// Also makes it the board to come back to.
    pub(super) fn write_board_state(&self, board: &Board, state: &BoardState) -> Result<()> {
        let (board, setup) = (self.write_board(board)?, serde_json::to_string(&state.setup)?);
        let waiting: Vec<_> = state.waiting.iter().map(Id::to_string).collect();
        // A row that is the latest already, and says the same, is not written again at every move.
        let sql = "INSERT OR REPLACE INTO board_state SELECT ?1, latest + 1, ?2, ?3, ?4, ?5
                   FROM (SELECT max(coalesce(max(opened), 0), 0) AS latest FROM board_state)
                   WHERE (latest, ?2, ?3, ?4, ?5)
                       IS NOT (SELECT opened, setup, casual, practice, waiting FROM board_state WHERE board = ?1)";
        self.run(sql, params![board, setup, state.casual, state.practice, waiting.join(" ")]).map(drop)
    }
}

/// The `picture` column, by which a board is also looked up.
fn picture_of(board: &Board) -> String {
    board_file::rows(board.shape()).join("\n")
}

/// Games.
impl Database {
    pub fn game(&self, id: Id) -> Result<Option<Game>> {
        Ok(self.games_where("id = ?", [id])?.pop())
    }

    /// Whether there is a row for a game, even a bad one.
    pub(super) fn has_game(&self, id: Id) -> Result<bool> {
        Ok(self.value::<bool>("SELECT 1 FROM game WHERE id = ?", [id])?.is_some())
    }

    /// How many games there are of every kind, finished or not. The highest row number says so without a scan.
    pub fn game_count(&self) -> Result<usize> {
        Ok(self.value::<u32>("SELECT max(number) FROM game", [])?.unwrap_or(0) as usize)
    }

    /// Some of the games of every kind, counted from the one that was begun last. A bad row is `None`.
    pub fn games(&self, rows: Range<usize>) -> Result<Vec<Option<Game>>> {
        let (count, sql) = (self.game_count()?, format!("SELECT {GAME_COLUMNS} FROM game WHERE number = ?"));
        let game =
            |row| Ok(self.rows(&sql, [(count - row) as u32], |row| self.read_game(row))?.pop().flatten());
        (rows.start..rows.end.min(count)).map(game).collect()
    }

    /// Every finished game but those of practice, oldest first.
    pub fn each_past_game(&self, take: impl FnMut(Game) -> Result<()>) -> Result<()> {
        self.each_game_where("finished IS NOT NULL ORDER BY finished", [], take)
    }

    /// Every game that has been begun and not finished, oldest first.
    pub fn each_unfinished_game(&self, mut take: impl FnMut(Game) -> Result<()>) -> Result<()> {
        let take_unfinished =
            |game: Game| if game.has_begun() && !game.is_over() { take(game) } else { Ok(()) };
        self.each_game_where("finished IS NULL ORDER BY number", [], take_unfinished)
    }

    pub fn last_result_on(&self, board: &Board) -> Result<Option<Game>> {
        let condition = "finished IS NOT NULL AND board = ? ORDER BY finished DESC LIMIT 1";
        Ok(self.games_where(condition, [self.board_id(board)?])?.pop())
    }

    fn games_where(&self, condition: &str, params: impl Params) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        self.each_game_where(condition, params, |game| {
            games.push(game);
            Ok(())
        })?;
        Ok(games)
    }

    fn each_game_where(
        &self,
        condition: &str,
        params: impl Params,
        mut take: impl FnMut(Game) -> Result<()>,
    ) -> Result<()> {
        let sql = format!("SELECT {GAME_COLUMNS} FROM game WHERE {condition}");
        self.rows(&sql, params, |row| self.read_game(row)?.map_or(Ok(()), &mut take)).map(drop)
    }

    fn read_game(&self, row: &Row) -> Result<Option<Game>> {
        let read = || {
            let moves = row.get_ref(5)?.as_str()?.split_whitespace().map(str::parse);
            let moves = moves.collect::<Result<Vec<Square>, _>>().ok().context("its moves make no sense")?;
            let kind = match (row.get(9)?, row.get(10)?, row.get(12)?) {
                (true, ..) => GameKind::Practice,
                (false, Some(tournament), true) => GameKind::Reopened(tournament),
                (false, Some(tournament), false) => GameKind::Tournament(tournament),
                (false, None, _) => GameKind::Casual,
            };
            let game = Game {
                id: row.get(1)?,
                kind,
                position: Position::replay(self.board(row.get(2)?)?, &moves)
                    .context("it has an illegal move")?,
                players: ByMark { x: self.player(row.get(3)?)?, o: self.player(row.get(4)?)? },
                resigned: row.get(6)?,
                assisted: row.get(7)?,
                time: row.get::<_, Time>(8)?.0,
                finish_number: row.get(11)?,
            };
            let is_finished = is_numbered_as_finished(&game);
            ensure!(is_finished == game.finish_number.is_some(), "its result does not follow from its moves");
            Ok(game)
        };
        self.unless_bad_game(row.get(0)?, read())
    }

    fn unless_bad_game<T>(&self, number: i64, read: Result<T>) -> Result<Option<T>> {
        let read = self.unless_bad(|| format!("game {number}"), read)?;
        self.bad_games.borrow_mut().extend(read.is_none().then_some(number));
        Ok(read)
    }

    /// Writes a game whole, with its board and its people.
    pub(super) fn write_game(&self, game: &Game) -> Result<()> {
        let is_finished = is_numbered_as_finished(game);
        let board = self.write_board(game.board())?;
        let (x, o) = (self.write_player(&game.players.x)?, self.write_player(&game.players.o)?);
        let (moves, winner) = (Square::list(game.position.moves()), game.outcome().and_then(Outcome::winner));
        let values = params![
            game.id,
            board,
            x,
            o,
            moves,
            game.resigned,
            game.assisted,
            Time(game.time),
            game.kind == GameKind::Practice,
            game.kind.tournament(),
            is_finished,
            winner.filter(|_| is_finished),
            matches!(game.kind, GameKind::Reopened(_)),
        ];
        // Most moves can do without the triggers of the running score, which are slow to prepare.
        let advance = "UPDATE game SET moves = ?5, resigned = ?6, assisted = ?7, time = ?8
                       WHERE (id, board, x, o) = (?1, ?2, ?3, ?4) AND finished IS NULL";
        let upsert = "INSERT INTO game
             VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10,
                     iif(?11, (SELECT coalesce(max(finished), 0) + 1 FROM game WHERE finished IS NOT NULL), NULL), ?12, ?13)
             ON CONFLICT (id) DO UPDATE SET board = ?2, x = ?3, o = ?4, moves = ?5, resigned = ?6, assisted = ?7, time = ?8,
                 finished = iif(?11, coalesce(finished, excluded.finished), NULL), winner = ?12, reopened = ?13";
        if is_finished || self.run(advance, &values[..8])? == 0 {
            self.run(upsert, values)?;
        }
        Ok(())
    }
}

/// Whether a game has a place in the `finished` column.
fn is_numbered_as_finished(game: &Game) -> bool {
    game.is_over() && game.kind != GameKind::Practice
}

/// Scores.
impl Database {
    /// Goes through every game that counts, apart from those that have been found to be bad.
    pub fn scores(&self) -> Result<Scores> {
        let mut scores = Scores::default();
        let mut by_player: HashMap<PlayerId, Tally> = HashMap::new();
        let mut by_board: HashMap<(Id, PlayerId), Tally> = HashMap::new();
        let bad_games = self.bad_games.borrow().clone();
        let sql = format!("SELECT number, board, x, o, winner FROM game WHERE {COUNTED} ORDER BY finished");
        self.rows(&sql, [], |row| {
            let (number, board) = (row.get(0)?, row.get(1)?);
            let read = || {
                let result = read_result(row, 2)?;
                for player in [result.players.x, result.players.o] {
                    if !by_board.contains_key(&(board, player)) {
                        self.board(board).and(self.player(player))?;
                    }
                }
                Ok(result)
            };
            if !bad_games.contains(&number)
                && let Some(result) = self.unless_bad_game(number, read())?
            {
                scores.games += 1;
                for mark in Mark::BOTH {
                    let (player, earned) = (result.players[mark], Points::earned(result.outcome, mark));
                    by_player.entry(player).or_default().add(earned);
                    by_board.entry((board, player)).or_default().add(earned);
                }
            }
            Ok(())
        })?;
        for (player, tally) in by_player {
            scores.by_player.push((self.player(player)?, tally));
        }
        for ((board, player), tally) in by_board {
            scores.by_board.push((self.board(board)?, self.player(player)?, tally));
        }
        scores.sort();
        Ok(scores)
    }

    /// The running score of two players, in their order. It takes no longer however many games there are.
    pub(super) fn running_score(&self, board: Option<Id>, players: [PlayerId; 2]) -> Result<RunningScore> {
        let read = || {
            let mut running_score = RunningScore::default();
            let sql = "SELECT x, o, nullif(winner, ''), games FROM running_score
                       WHERE board = ?1 AND x IN (?2, ?3) AND o IN (?2, ?3)";
            self.rows(sql, params![board, players[0], players[1]], |row| {
                let games: u32 = row.get(3)?;
                match read_result(row, 0)?.winner() {
                    Some(winner) => running_score.wins[usize::from(winner == players[1])] += games,
                    None => running_score.ties += games,
                }
                Ok(())
            })?;
            let games = running_score.wins[0] + running_score.wins[1] + running_score.ties;
            if games > 0 {
                let sql = format!(
                    "SELECT x, o, winner, finished FROM game WHERE board = ?1 AND x = ?2 AND o = ?3 AND {COUNTED} UNION ALL
                     SELECT x, o, winner, finished FROM game WHERE board = ?1 AND x = ?3 AND o = ?2 AND {COUNTED}
                     ORDER BY finished DESC LIMIT ?4"
                );
                let latest = params![board, players[0], players[1], games.min(RunningScore::LATEST)];
                running_score.latest = self.rows(&sql, latest, |row| read_result(row, 0))?;
            }
            Ok(running_score)
        };
        Ok(self.unless_bad(|| "the running score".to_owned(), read())?.unwrap_or_default())
    }

    pub(super) fn start_afresh(&self) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO fresh_start SELECT coalesce(max(finished), 0) FROM game WHERE finished IS NOT NULL";
        self.run(sql, []).map(drop)
    }

    /// The levels that someone has ever beaten on a board.
    pub fn levels_beaten(&self, person: Id, board: &Board) -> Result<Vec<Level>> {
        let sql = format!(
            "SELECT 1 FROM game WHERE board = ?1 AND x = ?2 AND o = ?3 AND winner = 'X' AND {COUNTED} UNION ALL
             SELECT 1 FROM game WHERE board = ?1 AND x = ?3 AND o = ?2 AND winner = 'O' AND {COUNTED} LIMIT 1"
        );
        let (board, mut beaten) = (self.board_id(board)?, Vec::new());
        for level in Level::ALL {
            let win = self.value::<bool>(&sql, params![board, person, PlayerId::Computer(level)])?;
            beaten.extend(win.map(|_| level));
        }
        Ok(beaten)
    }
}

/// Reads the columns `x`, `o` and `winner`, from the `first` of them.
fn read_result(row: &Row, first: usize) -> Result<GameResult> {
    let players = ByMark { x: row.get(first)?, o: row.get(first + 1)? };
    Ok(GameResult {
        players,
        outcome: row.get::<_, Option<Mark>>(first + 2)?.map_or(Outcome::Tied, Outcome::Won),
    })
}

/// Tournaments.
impl Database {
    pub fn tournament(&self, id: Id) -> Result<Option<Tournament>> {
        let sql = "SELECT number, board, games_a_pairing, swiss_rounds, started, was_ended FROM tournament WHERE id = ?";
        let read = |row: &Row| {
            let number: i64 = row.get(0)?;
            self.unless_bad(|| format!("tournament {number}"), self.read_tournament(id, row))
        };
        Ok(self.rows(sql, [id], read)?.pop().flatten())
    }

    fn read_tournament(&self, id: Id, row: &Row) -> Result<Tournament> {
        let sql = "SELECT player, withdrawn, listed_as FROM entrant WHERE tournament = ? ORDER BY number";
        let entrants = self.rows(sql, [id], |row| {
            Ok(Entrant { player: self.player(row.get(0)?)?, withdrawn: row.get(1)?, listed_as: row.get(2)? })
        })?;
        ensure!(ENTRANTS.contains(&entrants.len()), "it has {} entrants", entrants.len());
        let entrant = |number: u8| {
            Some(usize::from(number))
                .filter(|&number| number < entrants.len())
                .context("an entrant is missing")
        };

        let sql = format!(
            "SELECT {GAME_COLUMNS}, fixture.game AS fixture, round, opener, replier, decision
             FROM fixture LEFT JOIN game ON game.id = fixture.game WHERE fixture.tournament = ? ORDER BY turn"
        );
        let fixtures = self.valid_rows("a game of a tournament", &sql, [id], |row| {
            let has_game = row.get::<_, Option<i64>>(0)?.is_some();
            Ok(Fixture {
                id: row.get(13)?,
                round: row.get::<_, u16>(14)?.into(),
                entrants: [entrant(row.get(15)?)?, entrant(row.get(16)?)?],
                decision: row.get(17)?,
                game: if has_game { self.read_game(row)?.map(Arc::new) } else { None },
            })
        })?;
        let sql = "SELECT round, entrant FROM bye WHERE tournament = ?";
        let byes = self.valid_rows("a bye", sql, [id], |row| {
            Ok(Bye { round: row.get::<_, u16>(0)?.into(), entrant: entrant(row.get(1)?)? })
        })?;

        let swiss_rounds: Option<u8> = row.get(3)?;
        Ok(Tournament {
            id,
            started: row.get::<_, Time>(4)?.0,
            board: self.board(row.get(1)?)?,
            system: swiss_rounds.map_or(System::RoundRobin, |rounds| System::Swiss { rounds: rounds.into() }),
            games_a_pairing: row.get::<_, u8>(2)?.into(),
            entrants,
            fixtures,
            byes,
            was_ended: row.get(5)?,
        })
    }

    pub fn tournament_count(&self) -> Result<usize> {
        Ok(self.value::<u32>("SELECT count(*) FROM tournament", [])?.unwrap_or(0) as usize)
    }

    /// Some of the tournaments, counted from the one that was begun last. A bad one is `None`.
    pub fn tournaments(&self, rows: Range<usize>) -> Result<Vec<Option<Tournament>>> {
        let sql = "SELECT id FROM tournament ORDER BY number DESC LIMIT ? OFFSET ?";
        self.rows(sql, [rows.len() as u32, rows.start as u32], |row| self.tournament(row.get(0)?))
    }

    /// The tournament that was played in or changed last.
    pub fn latest_tournament(&self) -> Result<Option<Tournament>> {
        self.first_tournament("SELECT id FROM tournament ORDER BY touched DESC", |_| true)
    }

    /// Of the unfinished tournaments that pass a test, the one that was played in or changed last.
    pub fn unfinished_tournament(
        &self,
        is_wanted: impl Fn(&Tournament) -> bool,
    ) -> Result<Option<Tournament>> {
        let sql = "SELECT id FROM tournament WHERE NOT over ORDER BY touched DESC";
        self.first_tournament(sql, |tournament| !tournament.is_over() && is_wanted(tournament))
    }

    fn first_tournament(
        &self,
        sql: &str,
        is_wanted: impl Fn(&Tournament) -> bool,
    ) -> Result<Option<Tournament>> {
        for id in self.rows(sql, [], |row| Ok(row.get(0)?))? {
            if let Some(tournament) = self.tournament(id)?.filter(&is_wanted) {
                return Ok(Some(tournament));
            }
        }
        Ok(None)
    }

    /// Writes whatever differs from the `stored` tournament. Without one it writes it whole, with all its games.
    pub(super) fn write_tournament(
        &self,
        tournament: &Tournament,
        stored: Option<&Tournament>,
    ) -> Result<()> {
        let id = tournament.id;
        let swiss_rounds = match tournament.system {
            System::RoundRobin => None,
            System::Swiss { rounds } => Some(rounds as u32),
        };
        self.run(
            "INSERT INTO tournament VALUES (NULL, ?1, ?2, ?3, ?4, ?5, (SELECT coalesce(max(touched), 0) + 1 FROM tournament), ?6, ?7)
             ON CONFLICT (id) DO UPDATE SET board = ?2, games_a_pairing = ?3, swiss_rounds = ?4, touched = excluded.touched,
                 over = ?6, was_ended = ?7",
            params![
                id,
                self.write_board(&tournament.board)?,
                tournament.games_a_pairing as u32,
                swiss_rounds,
                Time(tournament.started),
                tournament.is_over(),
                tournament.was_ended,
            ],
        )?;

        if stored.is_none_or(|stored| stored.entrants != tournament.entrants) {
            for (number, entrant) in (0..).zip(&tournament.entrants) {
                let player = self.write_player(&entrant.player)?;
                let values = params![id, number, player, entrant.withdrawn, entrant.listed_as];
                self.run("INSERT OR REPLACE INTO entrant VALUES (?, ?, ?, ?, ?)", values)?;
            }
        }
        if stored.is_none_or(|stored| stored.byes != tournament.byes) {
            self.run("DELETE FROM bye WHERE tournament = ?", [id])?;
            for bye in &tournament.byes {
                self.run(
                    "INSERT INTO bye VALUES (?, ?, ?)",
                    params![id, bye.round as u32, bye.entrant as u32],
                )?;
            }
        }
        self.write_fixtures(tournament, stored.map_or(&[], |stored| &stored.fixtures))
    }

    fn write_fixtures(&self, tournament: &Tournament, stored: &[Fixture]) -> Result<()> {
        let kept = tournament.fixtures.iter().zip(stored).take_while(|(new, old)| new.id == old.id).count();
        // After a bad row has been skipped, the turns of the rest are no longer their places in the list.
        let kept = if self.problems.borrow().is_empty() { kept } else { 0 };
        self.run(
            "DELETE FROM fixture WHERE tournament = ? AND turn >= ?",
            params![tournament.id, kept as u32],
        )?;
        let mut games = Vec::new();
        for (turn, fixture) in tournament.fixtures.iter().enumerate() {
            let old = stored[..kept].get(turn);
            if old != Some(fixture) {
                let [opener, replier] = fixture.entrants.map(|entrant| entrant as u32);
                self.run(
                    "INSERT OR REPLACE INTO fixture VALUES (?, ?, ?, ?, ?, ?, ?)",
                    params![
                        tournament.id,
                        fixture.id,
                        turn as u32,
                        fixture.round as u32,
                        opener,
                        replier,
                        fixture.decision
                    ],
                )?;
                games.extend(fixture.game.as_deref());
            }
        }
        // Games that are written anew keep the order in which they were finished, and so their streaks.
        games.sort_by_key(|game| game.finish_number.unwrap_or(i64::MAX));
        games.into_iter().try_for_each(|game| self.write_game(game))
    }
}
