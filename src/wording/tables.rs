//! The tables of scores.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Column, Grid, champions, count, past_result};
use crate::engine::{Board, DEFAULT_K, Name};
use crate::play::{BoardTag, GameKind, Player, Record, System, Tally, Tournament};

/// Writes times as the player's own clock shows them.
pub struct Clock(TimeZone);

impl Clock {
    pub fn local() -> Clock {
        Clock(TimeZone::system())
    }

    pub fn show(&self, time: Timestamp) -> String {
        self.0.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
    }
}

pub fn players(rows: &[(&Player, Tally)]) -> Grid {
    let row = |(player, tally): &(&Player, Tally)| {
        [player.to_string()].into_iter().chain(tally_cells(tally)).collect()
    };
    Grid::new([Column::text("Player")].into_iter().chain(tally_columns()), rows.iter().map(row))
}

pub fn boards(rows: &[(&BoardTag, &Player, Tally)]) -> Grid {
    let row = |(board, player, tally): &(&BoardTag, &Player, Tally)| {
        [name_with_k(&board.name, board.k), player.to_string()]
            .into_iter()
            .chain(tally_cells(tally))
            .collect()
    };
    Grid::new(["Board", "Player"].map(Column::text).into_iter().chain(tally_columns()), rows.iter().map(row))
}

pub fn tournaments(rows: &[Tournament], clock: &Clock) -> Grid {
    let row = |tournament: &Tournament| {
        vec![
            clock.show(tournament.time()),
            board_name(&tournament.board),
            tournament.entrants.len().to_string(),
            format!("{}/{}", tournament.played(), tournament.scheduled()),
            champions(&tournament.champions()).unwrap_or_else(|| "Unfinished".to_owned()),
        ]
    };
    let columns = [
        Column::text("When").extra(),
        Column::text("Board"),
        Column::number("Players").extra(),
        Column::number("Games"),
        Column::text("Result"),
    ];
    Grid::new(columns, rows.iter().map(row))
}

pub fn games(rows: &[Record], clock: &Clock) -> Grid {
    let [when, board, first, second, result] =
        ["When", "Board", "First", "Second", "Result"].map(Column::text);
    let columns = [when.extra(), board, first.extra(), second.extra(), result];
    Grid::new(columns, rows.iter().map(|record| game_row(record, clock)))
}

pub fn game_row(record: &Record, clock: &Clock) -> Vec<String> {
    let mut result = match record.outcome {
        Some(outcome) => past_result(&record.players, record.kind, outcome),
        None => format!("Unfinished, {}", count(record.moves.len() as u64, "move")),
    };
    if record.resigned.is_some() {
        result += " by resignation";
    }
    if record.kind == GameKind::Practice {
        result += ", practice";
    } else if record.assisted {
        result += ", assisted";
    }
    let opener = record.board.opener();
    let [first, second] = [opener, opener.other()].map(|mark| record.players[mark].to_string());
    vec![clock.show(record.time), board_name(&record.board), first, second, result]
}

pub fn system(system: System) -> String {
    match system {
        System::RoundRobin => "round-robin".to_owned(),
        System::Swiss { rounds } => format!("Swiss, {}", count(rounds as u64, "round")),
    }
}

pub fn tournament_title(tournament: &Tournament) -> String {
    let (board, entrants) = (board_name(&tournament.board), tournament.entrants.len());
    format!("Tournament on {board}: {entrants} entrants, {}", system(tournament.system))
}

/// A board's name, with `k` unless that is three.
pub fn board_name(board: &Board) -> String {
    name_with_k(board.name(), board.k())
}

fn name_with_k(name: &Name, k: u8) -> String {
    if k == DEFAULT_K { name.to_string() } else { format!("{name} k={k}") }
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
