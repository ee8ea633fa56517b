//! The `scores` command. It reads a copy of the record, so that a slow reader of its output holds no lock.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::warn;
use crate::engine::{Board, ByMark, Mark, Square};
use crate::play::{Game, GameKind, Player, Standing, System, Tally, Tournament};
use crate::store::{Database, RecordFile, Store};
use crate::wording::{self, TextTable, tables, tournament as words};

/// Prints everything that can be read. Anything that cannot is named, and makes it an error.
pub fn run(json: bool, only_tournament: bool, store: &Store, out: &mut impl Write) -> Result<()> {
    let database = RecordFile::new(store).snapshot()?;
    let written = match (only_tournament, json) {
        (true, _) => write_latest_tournament(out, &database, json),
        (false, true) => write_json(out, &database),
        (false, false) => write_text(out, &database),
    };
    out.flush()?;
    let mut problems = database.take_problems();
    let last = problems.pop_if(|_| written.is_ok());
    problems.iter().for_each(|problem| warn(problem));
    last.map_or(written, |last| bail!(last))
}

fn write_latest_tournament(out: &mut impl Write, database: &Database, json: bool) -> Result<()> {
    let tournament = database.latest_tournament()?.context("no tournament has been played yet")?;
    if json {
        return Ok(writeln!(out, "{}", tournament_json(&tournament))?);
    }
    let progress = format!("{} of {} games played", tournament.played(), tournament.scheduled());
    let state = words::champions(&tournament).unwrap_or(progress);
    let (title, time) = (tables::tournament_title(&tournament), tables::local_time(tournament.time()));
    writeln!(out, "{title}\n{time}. {state}.\n")?;
    writeln!(out, "{}\n", words::printed_table(&tournament).join("\n"))?;
    write_section(out, "To play", &words::open_pairings(&tournament))?;
    Ok(write_section(out, "Results", &words::results(&tournament))?)
}

/// Oldest first.
fn tournaments(database: &Database) -> Result<Vec<Tournament>> {
    Ok(database.tournaments(0..database.tournament_count()?)?.into_iter().flatten().rev().collect())
}

/// The long lists come first, so that the totals are what stays on the screen.
fn write_text(out: &mut impl Write, database: &Database) -> Result<()> {
    write_past_games(out, database)?;
    let mut unfinished = tables::games([]);
    database.each_unfinished_game(|game| {
        unfinished.push(tables::game_row(&game));
        Ok(())
    })?;
    write_section(out, "Unfinished games", &unfinished)?;

    let (scores, tournaments) = (database.scores()?, tournaments(database)?);
    write_section(out, "Tournaments", &tables::tournaments(tournaments.iter().map(Some)))?;
    if let Some(latest) = tournaments.last() {
        write_section(out, "Latest tournament", &words::cross_table(latest, 0..latest.entrants.len(), 0))?;
    }
    write_section(out, "By board", &tables::boards(&scores.by_board))?;
    write_section(out, "By player", &tables::players(&scores.by_player))?;
    Ok(writeln!(out, "{} on record.", wording::count(scores.games as u64, "game"))?)
}

/// Reads the games twice: for the widths of the columns, and then to write them.
fn write_past_games(out: &mut impl Write, database: &Database) -> Result<()> {
    let (mut table, mut has_games) = (tables::games([]), false);
    database.each_past_game(|game| {
        table.make_room_for(&tables::game_row(&game));
        has_games = true;
        Ok(())
    })?;
    if has_games {
        writeln!(out, "Past games\n{}", table.line(None))?;
        database
            .each_past_game(|game| Ok(writeln!(out, "{}", table.line(Some(&tables::game_row(&game))))?))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_section(out: &mut impl Write, title: &str, table: &TextTable) -> io::Result<()> {
    if table.rows.is_empty() { Ok(()) } else { writeln!(out, "{title}\n{}\n", table.lines().join("\n")) }
}

/// The games come first, so that any that cannot be read are known, and left out of the totals.
fn write_json(out: &mut impl Write, database: &Database) -> Result<()> {
    let tournaments = tournaments(database)?;
    write!(out, r#"{{"past_games":["#)?;
    let mut comma = "";
    database.each_past_game(|game| write_item(out, &mut comma, &game))?;
    write!(out, r#"],"unfinished_games":["#)?;
    comma = "";
    database.each_unfinished_game(|game| write_item(out, &mut comma, &game))?;
    let scores = database.scores()?;
    let standings = json!({
        "players": Value::from_iter(scores.by_player.iter().map(|(player, tally)| player_json(player, tally))),
        "boards": Value::from_iter(scores.by_board.iter().map(board_row_json)),
        "tournaments": Value::from_iter(tournaments.iter().map(tournament_json)),
    });
    Ok(writeln!(out, r#"],"games":{},"standings":{standings}}}"#, scores.games)?)
}

fn write_item(out: &mut impl Write, comma: &mut &str, game: &Game) -> Result<()> {
    out.write_all(std::mem::replace(comma, ",").as_bytes())?;
    Ok(serde_json::to_writer(out, &game_json(game)).map_err(io::Error::from)?)
}

/// There may be a million games, and this is quicker to write than a [`Value`].
#[derive(Serialize)]
struct GameJson<'a> {
    id: String,
    tournament: Option<String>,
    board: &'a str,
    k: u8,
    time: Timestamp,
    players: ByMark<String>,
    moves: String,
    assisted: bool,
    #[serde(flatten)]
    state: GameState,
}

#[derive(Serialize)]
#[serde(untagged)]
enum GameState {
    Finished { winner: Option<Mark>, resigned: bool, reopened: bool },
    Unfinished { practice: bool },
}

fn game_json(game: &Game) -> GameJson<'_> {
    let (resigned, reopened) = (game.resigned.is_some(), matches!(game.kind, GameKind::Reopened(_)));
    GameJson {
        id: game.id.to_string(),
        tournament: game.kind.tournament().map(|id| id.to_string()),
        board: game.board().name().as_str(),
        k: game.board().k(),
        time: game.time,
        players: ByMark::from_fn(|mark| game.players[mark].to_string()),
        moves: Square::list(game.position.moves()),
        assisted: game.assisted,
        state: match game.outcome() {
            Some(outcome) => GameState::Finished { winner: outcome.winner(), resigned, reopened },
            None => GameState::Unfinished { practice: game.kind == GameKind::Practice },
        },
    }
}

fn player_json(player: &Player, tally: &Tally) -> Value {
    json!({
        "player": player.to_string(),
        "computer": !player.is_human(),
        "wins": tally.wins,
        "losses": tally.losses,
        "ties": tally.ties,
        "points": tally.points.as_f64(),
        "streak": tally.streak,
        "best_streak": tally.best_streak,
    })
}

fn board_row_json((board, player, tally): &(Arc<Board>, Player, Tally)) -> Value {
    let mut json = player_json(player, tally);
    json["board"] = json!(board.name().as_str());
    json["k"] = json!(board.k());
    json
}

fn standing_json(row: &Standing) -> Value {
    let mut json = player_json(row.player, &row.tally);
    json["place"] = json!(row.rank);
    json["tiebreak"] = json!(row.tiebreak.as_f64());
    json["byes"] = json!(row.byes);
    json["withdrawn"] = json!(row.withdrawn);
    json
}

fn tournament_json(tournament: &Tournament) -> Value {
    json!({
        "id": tournament.id.to_string(),
        "board": tournament.board.name().as_str(),
        "k": tournament.board.k(),
        "time": tournament.time(),
        "system": if tournament.system == System::RoundRobin { "round-robin" } else { "swiss" },
        "rounds": tournament.rounds(),
        "played": tournament.played(),
        "scheduled": tournament.scheduled(),
        "champions": Value::from_iter(tournament.champions().iter().map(ToString::to_string)),
        "table": Value::from_iter(tournament.standings().iter().map(standing_json)),
    })
}
