//! The `scores` command.

use std::io::{self, Write};

use jiff::Timestamp;
use serde::Serialize;

use super::{warn, write_json};
use crate::engine::{Board, ByMark, Mark, Square};
use crate::play::{Player, Record, Results, Scores, Tally};
use crate::store::Store;
use crate::wording::{self, tables};

pub fn run(json: bool, store: &Store, out: &mut impl Write) -> io::Result<()> {
    let history = store.history();
    history.problems.iter().for_each(|problem| warn(problem));
    if json { write_json(out, &Json::new(&history.value)) } else { write_text(out, &history.value) }
}

/// The long lists come first, so that the totals are what stays on the screen.
fn write_text(out: &mut impl Write, scores: &Scores) -> io::Result<()> {
    let mut sections = vec![("Past games".to_owned(), tables::games(scores.games().iter()))];
    sections.push(("Tournaments".to_owned(), tables::tournaments(scores.tournaments().iter())));
    sections.extend(
        scores
            .tournaments()
            .last()
            .map(|latest| ("Latest tournament".to_owned(), tables::cross_table(latest))),
    );
    sections.push(("By board".to_owned(), tables::boards(&scores.by_board())));
    sections.push(("By player".to_owned(), tables::players(&scores.by_player())));
    for (title, grid) in sections.iter().filter(|(_, grid)| !grid.is_empty()) {
        writeln!(out, "{title}\n{}\n", grid.lines(usize::MAX).join("\n"))?;
    }
    writeln!(out, "{} on record.", wording::count(scores.games().len() as u64, "game"))
}

#[derive(Serialize)]
struct Json<'a> {
    games: usize,
    standings: Standings<'a>,
    past_games: Vec<PastGame<'a>>,
}

#[derive(Serialize)]
struct Standings<'a> {
    players: Vec<Row<'a>>,
    boards: Vec<Row<'a>>,
    tournaments: Vec<PastTournament<'a>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<usize>,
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
struct PastTournament<'a> {
    #[serde(flatten)]
    board: BoardName<'a>,
    time: Option<Timestamp>,
    played: usize,
    scheduled: usize,
    champions: Vec<String>,
    table: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct PastGame<'a> {
    #[serde(flatten)]
    board: BoardName<'a>,
    time: Timestamp,
    players: ByMark<String>,
    moves: String,
    winner: Option<Mark>,
    resigned: bool,
    assisted: bool,
}

impl<'a> Json<'a> {
    fn new(scores: &'a Scores) -> Json<'a> {
        let on_board = |(board, player, tally): (&'a Board, _, _)| Row {
            board: Some(board.into()),
            ..Row::new(player, tally)
        };
        let standings = Standings {
            players: scores.by_player().into_iter().map(|(player, tally)| Row::new(player, tally)).collect(),
            boards: scores.by_board().into_iter().map(on_board).collect(),
            tournaments: scores.tournaments().iter().map(Into::into).collect(),
        };
        Json {
            games: scores.games().len(),
            standings,
            past_games: scores.games().iter().map(Into::into).collect(),
        }
    }
}

impl<'a> From<&'a Board> for BoardName<'a> {
    fn from(board: &'a Board) -> Self {
        BoardName { board: board.name().as_str(), k: board.k() }
    }
}

impl Row<'_> {
    fn new(player: &Player, &Tally { wins, losses, ties, points, streak, best_streak, .. }: &Tally) -> Self {
        let (computer, player, points) = (!player.is_human(), player.to_string(), points.as_f64());
        Row { board: None, place: None, player, computer, wins, losses, ties, points, streak, best_streak }
    }
}

impl<'a> From<&'a Results> for PastTournament<'a> {
    fn from(results: &'a Results) -> Self {
        let table = results
            .standings()
            .into_iter()
            .map(|row| Row { place: Some(row.place), ..Row::new(row.player, row.tally) });
        PastTournament {
            board: (&*results.board).into(),
            time: results.last_played,
            played: results.played(),
            scheduled: results.tournament.game_count(),
            champions: results.champions().iter().map(ToString::to_string).collect(),
            table: table.collect(),
        }
    }
}

impl<'a> From<&'a Record> for PastGame<'a> {
    fn from(record: &'a Record) -> Self {
        PastGame {
            board: (&*record.board).into(),
            time: record.time,
            players: ByMark::from_fn(|mark| record.players[mark].to_string()),
            moves: Square::list(&record.moves),
            winner: record.outcome.winner(),
            resigned: record.resigned.is_some(),
            assisted: record.assisted,
        }
    }
}
