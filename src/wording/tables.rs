//! The tables of scores.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Grid, champions, past_result};
use crate::engine::{Board, DEFAULT_K};
use crate::play::{Player, Record, Results, Tally};

const TALLY: [&str; 6] = [">Won", ">Lost", ">Tied", ">Points", ">Streak", ">Best"];

pub fn players(rows: &[(&Player, &Tally)]) -> Grid {
    let row = |(player, tally): &(&Player, &Tally)| {
        [player.to_string()].into_iter().chain(tally_cells(tally)).collect()
    };
    Grid::new(["Player"].into_iter().chain(TALLY), rows.iter().map(row))
}

pub fn boards(rows: &[(&Board, &Player, &Tally)]) -> Grid {
    let row = |(board, player, tally): &(&Board, &Player, &Tally)| {
        [board_name(board), player.to_string()].into_iter().chain(tally_cells(tally)).collect()
    };
    Grid::new(["Board", "Player"].into_iter().chain(TALLY), rows.iter().map(row))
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
    Grid::new(["When", "Board", ">Players", ">Games", "Result"], rows.map(row))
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
    Grid::new(["When", "Board", "First", "Second", "Result"], rows.map(row))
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
    let headings = [">#", "Player", ">Pts"]
        .map(String::from)
        .into_iter()
        .chain(letters().map(|letter| format!(">{letter}")));
    Grid::new(headings.chain([">W", ">L", ">T"].map(String::from)), rows)
}

/// A board's name, with `k` unless that is three.
pub fn board_name(board: &Board) -> String {
    if board.k() == DEFAULT_K {
        board.name().to_string()
    } else {
        format!("{} k={}", board.name(), board.k())
    }
}

fn tally_cells(tally: &Tally) -> [String; 6] {
    let Tally { wins, losses, ties, points, streak, best_streak, .. } = tally;
    [wins as &dyn ToString, losses, ties, points, streak, best_streak].map(ToString::to_string)
}

fn local(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}
