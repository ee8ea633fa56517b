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

fn tally_columns(first: &[&str]) -> Vec<Column> {
    let mut columns: Vec<_> = first.iter().map(Column::text).collect();
    columns.extend(["W", "L", "T", "Pts"].map(Column::number));
    columns.extend(["Streak", "Best"].map(Column::number).map(Column::extra));
    columns
}

fn tally_row(mut cells: Vec<String>, tally: &Tally) -> Vec<String> {
    let Tally { wins, losses, ties, points, streak, best_streak } = tally;
    cells.extend([wins as &dyn ToString, losses, ties, points, streak, best_streak].map(ToString::to_string));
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
    TextTable::new(columns, rows.into_iter().map(|tournament| tournament.map_or_else(unreadable_row, row)))
}

/// `None` stands for one that cannot be read.
pub fn games<'a>(rows: impl IntoIterator<Item = Option<&'a Game>>) -> TextTable {
    let [when, board, first, second, result] =
        ["When", "Board", "First", "Second", "Result"].map(Column::text);
    let columns = [when.extra(), board, first.extra(), second.extra(), result];
    TextTable::new(columns, rows.into_iter().map(|game| game.map_or_else(unreadable_row, game_row)))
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

fn unreadable_row() -> Vec<String> {
    ["", "", "", "", "Cannot be read"].map(String::from).to_vec()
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
