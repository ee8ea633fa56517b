//! The `scores` command. It reads a copy of the record, so that a slow reader of its output holds no lock.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::Serialize;

use super::warn;
use crate::engine::{Board, ByMark, Mark, Outcome, Square};
use crate::play::{Game, GameKind, Player, Scores, System, Tally, Tournament};
use crate::store::{Database, RecordFile, Store};
use crate::wording::tables::{self, Clock};
use crate::wording::{self, TextTable, tournament as words};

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
        return Ok(super::write_json(out, &TournamentJson::from(&tournament))?);
    }
    let progress = format!("{} of {} games played", tournament.played(), tournament.scheduled());
    let state = words::champions(&tournament).unwrap_or(progress);
    let (title, time) = (tables::tournament_title(&tournament), Clock::local().show(tournament.time()));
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
    let clock = Clock::local();
    write_past_games(out, database, &clock)?;
    let mut unfinished = tables::games([], &clock);
    database.each_unfinished_game(|game| {
        unfinished.extend([tables::game_row(&game, &clock)]);
        Ok(())
    })?;
    write_section(out, "Unfinished games", &unfinished)?;

    let (scores, tournaments) = (database.scores()?, tournaments(database)?);
    write_section(out, "Tournaments", &tables::tournaments(tournaments.iter().map(Some), &clock))?;
    if let Some(latest) = tournaments.last() {
        write_section(out, "Latest tournament", &words::cross_table(latest, 0..latest.entrants.len(), 0))?;
    }
    write_section(out, "By board", &tables::boards(&scores.by_board))?;
    write_section(out, "By player", &tables::players(&scores.by_player))?;
    Ok(writeln!(out, "{} on record.", wording::count(scores.games as u64, "game"))?)
}

/// Reads the games twice: for the widths of the columns, and then to write them.
fn write_past_games(out: &mut impl Write, database: &Database, clock: &Clock) -> Result<()> {
    let (mut table, mut has_games) = (tables::games([], clock), false);
    database.each_past_game(|game| {
        table.make_room_for(&tables::game_row(&game, clock));
        has_games = true;
        Ok(())
    })?;
    if has_games {
        let fit = table.fit(usize::MAX);
        writeln!(out, "Past games\n{}", fit.line(table.headings()))?;
        database
            .each_past_game(|game| Ok(writeln!(out, "{}", fit.line(&tables::game_row(&game, clock)))?))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_section(out: &mut impl Write, title: &str, table: &TextTable) -> io::Result<()> {
    if table.is_empty() { Ok(()) } else { writeln!(out, "{title}\n{}\n", table.lines(usize::MAX).join("\n")) }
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
    let standings = serde_json::to_string(&StandingsJson::new(&scores, &tournaments))?;
    Ok(writeln!(out, r#"],"games":{},"standings":{standings}}}"#, scores.games)?)
}

fn write_item(out: &mut impl Write, comma: &mut &str, game: &Game) -> Result<()> {
    out.write_all(std::mem::replace(comma, ",").as_bytes())?;
    Ok(serde_json::to_writer(out, &GameJson::from(game)).map_err(io::Error::from)?)
}

#[derive(Serialize)]
struct StandingsJson<'a> {
    players: Vec<PlayerJson<'a>>,
    boards: Vec<PlayerJson<'a>>,
    tournaments: Vec<TournamentJson<'a>>,
}

#[derive(Serialize)]
struct BoardName<'a> {
    board: &'a str,
    k: u8,
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    #[serde(flatten)]
    board: Option<BoardName<'a>>,
    #[serde(flatten)]
    standing: Option<Placing>,
    player: String,
    computer: bool,
    wins: u32,
    losses: u32,
    ties: u32,
    points: f64,
    streak: u32,
    best_streak: u32,
}

#[derive(Serialize)]
struct Placing {
    place: usize,
    tiebreak: f64,
    byes: usize,
    withdrawn: bool,
}

#[derive(Serialize)]
struct TournamentJson<'a> {
    id: String,
    #[serde(flatten)]
    board: BoardName<'a>,
    time: Timestamp,
    system: &'static str,
    rounds: usize,
    played: usize,
    scheduled: usize,
    champions: Vec<String>,
    table: Vec<PlayerJson<'a>>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    id: String,
    tournament: Option<String>,
    #[serde(flatten)]
    board: BoardName<'a>,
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

impl<'a> StandingsJson<'a> {
    fn new(scores: &'a Scores, tournaments: &'a [Tournament]) -> StandingsJson<'a> {
        let boards = scores.by_board.iter().map(|(board, player, tally)| PlayerJson {
            board: Some((&**board).into()),
            ..PlayerJson::new(player, *tally)
        });
        StandingsJson {
            players: scores.by_player.iter().map(|(player, tally)| PlayerJson::new(player, *tally)).collect(),
            boards: boards.collect(),
            tournaments: tournaments.iter().map(Into::into).collect(),
        }
    }
}

impl<'a> From<&'a Board> for BoardName<'a> {
    fn from(board: &'a Board) -> Self {
        BoardName { board: board.name().as_str(), k: board.k() }
    }
}

impl PlayerJson<'_> {
    fn new(player: &Player, Tally { wins, losses, ties, points, streak, best_streak }: Tally) -> Self {
        let (computer, player, points) = (!player.is_human(), player.to_string(), points.as_f64());
        PlayerJson {
            board: None,
            standing: None,
            player,
            computer,
            wins,
            losses,
            ties,
            points,
            streak,
            best_streak,
        }
    }
}

impl<'a> From<&'a Tournament> for TournamentJson<'a> {
    fn from(tournament: &'a Tournament) -> Self {
        let table = tournament.standings().into_iter().map(|row| PlayerJson {
            standing: Some(Placing {
                place: row.rank,
                tiebreak: row.tiebreak.as_f64(),
                byes: row.byes,
                withdrawn: row.withdrawn,
            }),
            ..PlayerJson::new(row.player, row.tally)
        });
        TournamentJson {
            id: tournament.id.to_string(),
            board: (&*tournament.board).into(),
            time: tournament.time(),
            system: if tournament.system == System::RoundRobin { "round-robin" } else { "swiss" },
            rounds: tournament.rounds(),
            played: tournament.played(),
            scheduled: tournament.scheduled(),
            champions: tournament.champions().iter().map(ToString::to_string).collect(),
            table: table.collect(),
        }
    }
}

impl<'a> From<&'a Game> for GameJson<'a> {
    fn from(game: &'a Game) -> Self {
        let finished = |outcome: Outcome| GameState::Finished {
            winner: outcome.winner(),
            resigned: game.resigned.is_some(),
            reopened: matches!(game.kind, GameKind::Reopened(_)),
        };
        let unfinished = GameState::Unfinished { practice: game.kind == GameKind::Practice };
        GameJson {
            id: game.id.to_string(),
            tournament: game.kind.tournament().map(|id| id.to_string()),
            board: (&**game.board()).into(),
            time: game.time,
            players: ByMark::from_fn(|mark| game.players[mark].to_string()),
            moves: Square::list(game.position.moves()),
            assisted: game.assisted,
            state: game.outcome().map_or(unfinished, finished),
        }
    }
}
