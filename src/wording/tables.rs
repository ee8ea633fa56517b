//! The tables of scores.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Column, TextTable, count, past_result, tournament};
use crate::engine::{Board, DEFAULT_K};
use crate::play::{Game, GameKind, Player, System, Tally, Tournament};

/// A time as the player's own clock shows it.
pub fn local_time(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn players(rows: &[(Player, Tally)]) -> TextTable {
    let rows = rows.iter().map(|(player, tally)| tally_row(vec![player.to_string()], tally));
    TextTable::new(tally_columns(&["Player"]), rows)
}

pub fn boards(rows: &[(Arc<Board>, Player, Tally)]) -> TextTable {
    let rows = rows
        .iter()
        .map(|(board, player, tally)| tally_row(vec![board_name(board), player.to_string()], tally));
    TextTable::new(tally_columns(&["Board", "Player"]), rows)
}

/// A heading, and the figure that goes under it.
pub type TallyColumn = (&'static str, fn(&Tally) -> String);

/// The columns of the scoreboard, of a tournament's table and of the all-time tables. The points must come last,
/// and the scoreboard's tallies have no streaks.
pub const RESULT_COLUMNS: &[TallyColumn] = &[
    ("W", |tally| tally.wins.to_string()),
    ("L", |tally| tally.losses.to_string()),
    ("T", |tally| tally.ties.to_string()),
    ("Pts", |tally| tally.points.to_string()),
];
/// The further columns of the all-time tables.
const STREAK_COLUMNS: &[TallyColumn] =
    &[("Streak", |tally| tally.streak.to_string()), ("Best", |tally| tally.best_streak.to_string())];

fn tally_columns(first: &[&str]) -> Vec<Column> {
    let mut columns: Vec<_> = first.iter().map(Column::text).collect();
    columns.extend(RESULT_COLUMNS.iter().map(|(heading, _)| Column::number(heading)));
    columns.extend(STREAK_COLUMNS.iter().map(|(heading, _)| Column::number(heading).extra()));
    columns
}

fn tally_row(mut cells: Vec<String>, tally: &Tally) -> Vec<String> {
    cells.extend(RESULT_COLUMNS.iter().chain(STREAK_COLUMNS).map(|(_, figure)| figure(tally)));
    cells
}

/// `None` stands for one that cannot be read.
pub fn tournaments<'a>(rows: impl IntoIterator<Item = Option<&'a Tournament>>) -> TextTable {
    let row = |tournament: &Tournament| {
        vec![
            local_time(tournament.time()),
            board_name(&tournament.board),
            tournament.entrants.len().to_string(),
            format!("{}/{}", tournament.played(), tournament.scheduled()),
            tournament::champions(tournament).unwrap_or_else(|| "Unfinished".to_owned()),
        ]
    };
    let columns = [
        Column::text("When").extra(),
        Column::text("Board"),
        Column::number("Players").extra(),
        Column::number("Games"),
        Column::text("Result"),
    ];
    with_unreadable_rows(&columns, rows.into_iter().map(|tournament| tournament.map(row)))
}

/// `None` stands for one that cannot be read.
pub fn games<'a>(rows: impl IntoIterator<Item = Option<&'a Game>>) -> TextTable {
    let [when, board, first, second, result] =
        ["When", "Board", "First", "Second", "Result"].map(Column::text);
    let columns = [when.extra(), board, first.extra(), second.extra(), result];
    with_unreadable_rows(&columns, rows.into_iter().map(|game| game.map(game_row)))
}

pub fn game_row(game: &Game) -> Vec<String> {
    let mut result = match game.outcome() {
        Some(outcome) => past_result(&game.players, game.kind, outcome),
        None => format!("Unfinished, {}", count(game.position.moves().len() as u64, "move")),
    };
    if game.resigned.is_some() {
        result += " by resignation";
    }
    result += match game.kind {
        GameKind::Practice => ", practice",
        GameKind::Reopened(_) => ", reopened",
        _ if game.assisted => ", assisted",
        _ => "",
    };
    vec![
        local_time(game.time),
        board_name(game.board()),
        game.opener().to_string(),
        game.replier().to_string(),
        result,
    ]
}

fn with_unreadable_rows(columns: &[Column], rows: impl Iterator<Item = Option<Vec<String>>>) -> TextTable {
    let mut unreadable = vec![String::new(); columns.len() - 1];
    unreadable.push("Cannot be read".to_owned());
    TextTable::new(columns.to_vec(), rows.map(|row| row.unwrap_or_else(|| unreadable.clone())))
}

pub fn system(system: System) -> String {
    match system {
        System::RoundRobin => "round-robin".to_owned(),
        System::Swiss { rounds } => format!("Swiss, {}", count(rounds as u64, "round")),
    }
}

pub fn tournament_title(tournament: &Tournament) -> String {
    let (board, entrants) = (board_name(&tournament.board), tournament.entrants.len());
    let ended = if tournament.was_ended {
        format!(", ended after round {}", tournament.rounds())
    } else {
        String::new()
    };
    format!("Tournament on {board}: {entrants} entrants, {}{ended}", system(tournament.system))
}

/// A board's name, with `k` unless that is three.
pub fn board_name(board: &Board) -> String {
    let (name, k) = (board.name(), board.k());
    if k == DEFAULT_K { name.to_string() } else { format!("{name} k={k}") }
}
