//! The tables of scores.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Column, Grid, champions, past_result};
use crate::engine::{Board, DEFAULT_K};
use crate::play::{Player, Record, Results, Tally};

pub fn players(rows: &[(&Player, &Tally)]) -> Grid {
    let row = |(player, tally): &(&Player, &Tally)| {
        [player.to_string()].into_iter().chain(tally_cells(tally)).collect()
    };
    Grid::new([Column::text("Player")].into_iter().chain(tally_columns()), rows.iter().map(row))
}

pub fn boards(rows: &[(&Board, &Player, &Tally)]) -> Grid {
    let row = |(board, player, tally): &(&Board, &Player, &Tally)| {
        [board_name(board), player.to_string()].into_iter().chain(tally_cells(tally)).collect()
    };
    Grid::new(["Board", "Player"].map(Column::text).into_iter().chain(tally_columns()), rows.iter().map(row))
}

pub fn tournaments<'a>(rows: impl Iterator<Item = &'a Results>) -> Grid {
    let zone = TimeZone::system();
    let row = |results: &Results| {
        vec![
            results.last_played.map(|time| local(time, &zone)).unwrap_or_default(),
            board_name(&results.board),
            results.tournament.entrants().len().to_string(),
            format!("{}/{}", results.played(), results.tournament.game_count()),
            champions(&results.champions()).unwrap_or_else(|| "Unfinished".to_owned()),
        ]
    };
    let columns = [
        Column::text("When").extra(),
        Column::text("Board"),
        Column::number("Players").extra(),
        Column::number("Games"),
        Column::text("Result"),
    ];
    Grid::new(columns, rows.map(row))
}

pub fn games<'a>(rows: impl Iterator<Item = &'a Record>) -> Grid {
    let zone = TimeZone::system();
    let row = |record: &Record| {
        let opener = record.board.opener();
        let notes = [(record.resigned.is_some(), " by resignation"), (record.assisted, ", assisted")];
        let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        vec![
            local(record.time, &zone),
            board_name(&record.board),
            record.players[opener].to_string(),
            record.players[opener.other()].to_string(),
            past_result(&record.players, record.outcome) + &notes,
        ]
    };
    let [when, board, first, second, result] =
        ["When", "Board", "First", "Second", "Result"].map(Column::text);
    Grid::new([when.extra(), board, first.extra(), second.extra(), result], rows.map(row))
}

/// The standings, with the points that each row took from each other. Columns are lettered like the rows.
pub fn cross_table(results: &Results) -> Grid {
    let standings = results.standings();
    let letters = || ('a'..).take(standings.len());
    let rows = letters().zip(&standings).enumerate().map(|(own, (letter, row))| {
        let against = row.against.iter().enumerate().map(|(column, points)| match points {
            _ if column == own => "x".to_owned(),
            Some(points) => points.to_string(),
            None => ".".to_owned(),
        });
        let start = [row.place.to_string(), format!("{letter} {}", row.player), row.tally.points.to_string()];
        start.into_iter().chain(against).chain(tally_cells(row.tally).into_iter().take(3)).collect()
    });
    let start = [Column::number("#"), Column::text("Player"), Column::number("Pts")];
    let end = tally_columns().into_iter().take(3).map(Column::extra);
    Grid::new(start.into_iter().chain(letters().map(Column::number)).chain(end), rows)
}

/// A board's name, with `k` unless that is three.
pub fn board_name(board: &Board) -> String {
    if board.k() == DEFAULT_K {
        board.name().to_string()
    } else {
        format!("{} k={}", board.name(), board.k())
    }
}

fn tally_columns() -> [Column; 6] {
    let [wins, losses, ties, points, streak, best] =
        ["W", "L", "T", "Pts", "Streak", "Best"].map(Column::number);
    [wins, losses, ties, points, streak.extra(), best.extra()]
}

fn tally_cells(tally: &Tally) -> [String; 6] {
    let Tally { wins, losses, ties, points, streak, best_streak, .. } = tally;
    [wins as &dyn ToString, losses, ties, points, streak, best_streak].map(ToString::to_string)
}

fn local(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}
