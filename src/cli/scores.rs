//! The `scores` command. Past games are written as they are read, and only tournaments are held in memory.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Serialize;

use super::warn;
use crate::engine::{Board, ByMark, Mark, Outcome, Square};
use crate::play::{GameKind, Player, Record, Scores, System, Tally, Tournament};
use crate::store::{Database, Store};
use crate::wording::tables::{self, Clock};
use crate::wording::{self, Grid};

pub fn run(json: bool, store: &Store, out: &mut impl Write) -> Result<()> {
    let database = open(store)?;
    database.as_of_now(|| if json { write_json(out, &database) } else { write_text(out, &database) })
}

pub fn latest_tournament(json: bool, store: &Store, out: &mut impl Write) -> Result<()> {
    let tournament = open(store)?.latest_tournament()?.context("no tournament has been played yet")?;
    if json {
        return Ok(super::write_json(out, &TournamentRow::from(&tournament))?);
    }
    let progress = format!("{} of {} games played", tournament.played(), tournament.scheduled());
    let state = wording::champions(&tournament.champions()).unwrap_or(progress);
    writeln!(
        out,
        "{}\n{}. {state}.\n",
        tables::tournament_title(&tournament),
        Clock::local().show(tournament.time())
    )?;
    writeln!(out, "{}\n", wording::printed_table(&tournament).join("\n"))?;
    Ok(write_section(out, "Results", &wording::results(&tournament))?)
}

fn open(store: &Store) -> Result<Database> {
    let mut database = Database::open_existing(store)?.map_or_else(Database::empty, Ok)?;
    let problems = database.import_problems()?;
    // No games at all is not the truth about a record of which nothing could be read.
    ensure!(problems.is_empty() || database.game_count()? > 0, problems.join("; "));
    database.take_problems().iter().for_each(|problem| warn(problem));
    database.check(u64::MAX)?;
    Ok(database)
}

/// Oldest first.
fn tournaments(database: &Database) -> Result<Vec<Tournament>> {
    let mut tournaments = database.tournaments(0..database.tournament_count()?)?;
    tournaments.reverse();
    Ok(tournaments)
}

fn is_unfinished(record: &Record) -> bool {
    record.outcome.is_none() && record.has_begun()
}

/// The long lists come first, so that the totals are what stays on the screen.
fn write_text(out: &mut impl Write, database: &Database) -> Result<()> {
    let (scores, clock) = (database.scores()?, Clock::local());
    write_past_games(out, database, &clock)?;
    let mut unfinished = tables::games(&[], &clock);
    database.each_uncounted(|record| {
        unfinished.extend(is_unfinished(&record).then(|| tables::game_row(&record, &clock)));
        Ok(())
    })?;
    let tournaments = tournaments(database)?;
    let mut sections =
        vec![("Unfinished games", unfinished), ("Tournaments", tables::tournaments(&tournaments, &clock))];
    sections.extend(
        tournaments
            .last()
            .map(|latest| ("Latest tournament", wording::cross_table(latest, 0..latest.entrants.len(), 0))),
    );
    sections.push(("By board", tables::boards(&scores.by_board())));
    sections.push(("By player", tables::players(&scores.by_player())));
    sections.iter().try_for_each(|(title, grid)| write_section(out, title, grid))?;
    Ok(writeln!(out, "{} on record.", wording::count(scores.games() as u64, "game"))?)
}

/// Reads the games twice: for the widths of the columns, and then to write them.
fn write_past_games(out: &mut impl Write, database: &Database, clock: &Clock) -> Result<()> {
    let (mut grid, mut has_games) = (tables::games(&[], clock), false);
    database.each_result(|record| {
        grid.make_room_for(&tables::game_row(&record, clock));
        has_games = true;
        Ok(())
    })?;
    if has_games {
        let fit = grid.fit(usize::MAX);
        writeln!(out, "Past games\n{}", fit.line(grid.headings()))?;
        database
            .each_result(|record| Ok(writeln!(out, "{}", fit.line(&tables::game_row(&record, clock)))?))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_section(out: &mut impl Write, title: &str, grid: &Grid) -> io::Result<()> {
    if grid.is_empty() { Ok(()) } else { writeln!(out, "{title}\n{}\n", grid.lines(usize::MAX).join("\n")) }
}

fn write_json(out: &mut impl Write, database: &Database) -> Result<()> {
    let (scores, tournaments) = (database.scores()?, tournaments(database)?);
    let standings = serde_json::to_string(&Standings::new(&scores, &tournaments))?;
    write!(out, r#"{{"games":{},"standings":{standings},"past_games":["#, scores.games())?;
    let mut comma = "";
    database.each_result(|record| write_item(out, &mut comma, &record))?;
    write!(out, r#"],"unfinished_games":["#)?;
    comma = "";
    database.each_uncounted(|record| {
        if is_unfinished(&record) { write_item(out, &mut comma, &record) } else { Ok(()) }
    })?;
    Ok(writeln!(out, "]}}")?)
}

fn write_item(out: &mut impl Write, comma: &mut &str, record: &Record) -> Result<()> {
    out.write_all(std::mem::replace(comma, ",").as_bytes())?;
    Ok(serde_json::to_writer(out, &GameRow::from(record)).map_err(io::Error::from)?)
}

#[derive(Serialize)]
struct Standings<'a> {
    players: Vec<Row<'a>>,
    boards: Vec<Row<'a>>,
    tournaments: Vec<TournamentRow<'a>>,
}

#[derive(Serialize)]
struct BoardName<'a> {
    board: &'a str,
    k: u8,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    board: Option<BoardName<'a>>,
    #[serde(flatten)]
    standing: Option<Standing>,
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
struct Standing {
    place: usize,
    tiebreak: f64,
    byes: usize,
    withdrawn: bool,
}

#[derive(Serialize)]
struct TournamentRow<'a> {
    id: String,
    #[serde(flatten)]
    board: BoardName<'a>,
    time: Timestamp,
    system: &'static str,
    rounds: usize,
    played: usize,
    scheduled: usize,
    champions: Vec<String>,
    table: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct GameRow<'a> {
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
    Finished { winner: Option<Mark>, resigned: bool },
    Unfinished { practice: bool },
}

impl<'a> Standings<'a> {
    fn new(scores: &'a Scores, tournaments: &'a [Tournament]) -> Standings<'a> {
        let boards = scores.by_board().into_iter().map(|(board, player, tally)| Row {
            board: Some(BoardName { board: board.name.as_str(), k: board.k }),
            ..Row::new(player, tally)
        });
        Standings {
            players: scores.by_player().into_iter().map(|(player, tally)| Row::new(player, tally)).collect(),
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

impl Row<'_> {
    fn new(player: &Player, Tally { wins, losses, ties, points, streak, best_streak }: Tally) -> Self {
        let (computer, player, points) = (!player.is_human(), player.to_string(), points.as_f64());
        Row { board: None, standing: None, player, computer, wins, losses, ties, points, streak, best_streak }
    }
}

impl<'a> From<&'a Tournament> for TournamentRow<'a> {
    fn from(tournament: &'a Tournament) -> Self {
        let table = tournament.standings().into_iter().map(|row| Row {
            standing: Some(Standing {
                place: row.rank,
                tiebreak: row.tiebreak.as_f64(),
                byes: row.byes,
                withdrawn: row.withdrawn,
            }),
            ..Row::new(row.player, row.tally)
        });
        TournamentRow {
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

impl<'a> From<&'a Record> for GameRow<'a> {
    fn from(record: &'a Record) -> Self {
        let finished = |outcome: Outcome| GameState::Finished {
            winner: outcome.winner(),
            resigned: record.resigned.is_some(),
        };
        GameRow {
            id: record.id.to_string(),
            tournament: record.kind.tournament().map(|id| id.to_string()),
            board: (&*record.board).into(),
            time: record.time,
            players: ByMark::from_fn(|mark| record.players[mark].to_string()),
            moves: Square::list(&record.moves),
            assisted: record.assisted,
            state: record
                .outcome
                .map_or(GameState::Unfinished { practice: record.kind == GameKind::Practice }, finished),
        }
    }
}
