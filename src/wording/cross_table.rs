//! A tournament's table, and its results.

use std::collections::HashSet;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Column, Grid, count, fit};
use crate::engine::{Name, clip};
use crate::play::{Fixture, Meeting, Player, Points, Standing, System, Tournament};

/// The width of an opponent's name in the column of a round.
const OPPONENT: usize = 7;

/// Some rows of the standings. A round-robin has a column for each opponent and a Swiss one for each round,
/// but for the first `skipped` of them. An `f` marks points that were won or lost by forfeit.
pub fn cross_table(tournament: &Tournament, rows: Range<usize>, skipped: usize) -> Grid {
    let standings = tournament.standings();
    let is_swiss = tournament.system != System::RoundRobin;
    let headings = match tournament.system {
        System::RoundRobin => short_names(&standings),
        System::Swiss { .. } => (1..=tournament.rounds_paired())
            .map(|round| fit(&format!("    Round {round}"), 4 + OPPONENT))
            .collect(),
    };
    let shown = skipped.min(headings.len())..headings.len();

    let mut columns = vec![Column::number("#"), Column::text("Player"), Column::number("Pts")];
    columns.extend(is_swiss.then(|| Column::number("Opp")));
    let rule = (!shown.is_empty()).then(|| "|".to_owned());
    let further = rule.iter().chain(&headings[shown.clone()]).map(String::as_str).chain(["|", "W", "L", "T"]);
    columns.extend(further.map(|heading| Column::number(heading).extra()));

    let row = |row: &Standing| {
        let name = if row.withdrawn { format!("({})", row.player) } else { row.player.to_string() };
        let mut cells = vec![row.rank.to_string(), name, row.tally.points.to_string()];
        cells.extend(is_swiss.then(|| row.tiebreak.to_string()));
        cells.extend(rule.clone());
        cells.extend(shown.clone().map(|column| match is_swiss {
            true => in_round(tournament, row, column + 1),
            false => against(row, standings[column].entrant),
        }));
        cells.push("|".to_owned());
        cells.extend([row.tally.wins, row.tally.losses, row.tally.ties].map(|count| count.to_string()));
        cells
    };
    Grid::new(columns, standings.iter().take(rows.end).skip(rows.start).map(row))
}

/// The shortest forms of the names that still tell them apart.
fn short_names(standings: &[Standing]) -> Vec<String> {
    let name = |player: &Player| player.level().map_or(player.to_string(), |level| level.to_string());
    let names: Vec<_> = standings.iter().map(|row| name(row.player)).collect();
    let starts = |width| names.iter().map(|name| clip(name, width).trim_end().to_owned()).collect();
    let ends = |width: usize| {
        let with_end = |name: &String| {
            let last = name.graphemes(true).next_back().unwrap_or_default();
            clip(&name[..name.len() - last.len()], width - 1).trim_end().to_owned() + last
        };
        names.iter().map(with_end).collect()
    };
    let mut forms =
        (3..=Name::MAX_WIDTH).flat_map(|width| -> [Vec<String>; 2] { [starts(width), ends(width)] });
    forms
        .find(|forms| forms.iter().collect::<HashSet<_>>().len() == names.len())
        .unwrap_or_else(|| names.clone())
}

fn points(meeting: &Meeting) -> String {
    format!("{}{}", meeting.points, if meeting.forfeits > 0 { "f" } else { "" })
}

fn against(row: &Standing, opponent: usize) -> String {
    let blank = if opponent == row.entrant { "x" } else { "." };
    row.meetings.iter().find(|meeting| meeting.opponent == opponent).map_or(blank.to_owned(), points)
}

fn in_round(tournament: &Tournament, row: &Standing, round: usize) -> String {
    let fixture = tournament
        .fixtures
        .iter()
        .find(|fixture| fixture.round == round && fixture.entrants.contains(&row.entrant));
    let opponent =
        fixture.and_then(|fixture| fixture.entrants.into_iter().find(|&other| other != row.entrant));
    let (taken, from) = match opponent {
        Some(opponent) => {
            let meeting = row.meetings.iter().find(|meeting| meeting.round == round);
            (meeting.map_or(".".to_owned(), points), tournament.entrants[opponent].player.to_string())
        }
        None if tournament.byes.iter().any(|bye| bye.round == round && bye.entrant == row.entrant) => {
            (Points::level(tournament.games_a_pairing).to_string(), "bye".to_owned())
        }
        None => (String::new(), String::new()),
    };
    format!("{taken:>3} {}", fit(&from, OPPONENT))
}

/// A row for each pairing that has a result, and each bye, round by round.
pub fn results(tournament: &Tournament) -> Grid {
    let mut pairings: Vec<Vec<&Fixture>> = Vec::new();
    for fixture in tournament.fixtures.iter().filter(|fixture| !fixture.is_waiting()) {
        match pairings.iter_mut().rfind(|games| games[0].is_same_pairing(fixture)) {
            Some(games) => games.push(fixture),
            None => pairings.push(vec![fixture]),
        }
    }
    let row = |games: &Vec<&Fixture>| {
        let [first, second] = games[0].entrants.map(|entrant| {
            let earned = games.iter().filter_map(|game| tournament.earned(game, entrant));
            (tournament.entrants[entrant].player.to_string(), earned.sum::<Points>())
        });
        let forfeits = games.iter().filter(|game| !game.is_played()).count();
        let note = if forfeits == 0 { String::new() } else { count(forfeits as u64, "forfeit") };
        (games[0].round, [first.0, format!("{:>3} - {}", first.1.to_string(), second.1), second.0, note])
    };
    let byes = tournament.byes.iter().map(|bye| {
        let points = format!("{:>3}", Points::level(tournament.games_a_pairing).to_string());
        (
            bye.round,
            [tournament.entrants[bye.entrant].player.to_string(), points, String::new(), "bye".to_owned()],
        )
    });
    let mut rows: Vec<_> = pairings.iter().map(row).chain(byes).collect();
    rows.sort_by_key(|&(round, _)| round);
    let columns =
        [Column::number("Round")].into_iter().chain(["First", " Score", "Second", ""].map(Column::text));
    Grid::new(
        columns,
        rows.into_iter().map(|(round, cells)| [round.to_string()].into_iter().chain(cells).collect()),
    )
}

/// The table, with as much as fits on a printed page.
pub fn printed_table(tournament: &Tournament) -> Vec<String> {
    const PAGE_WIDTH: usize = 80;
    let table = |skipped| cross_table(tournament, 0..tournament.entrants.len(), skipped);
    let whole = table(0);
    let grid = if whole.fit(usize::MAX).width() <= PAGE_WIDTH { whole } else { table(usize::MAX) };
    let mut lines = grid.lines(PAGE_WIDTH);
    if tournament.system != System::RoundRobin {
        lines.push("Opp: the opponents' points, which break ties.".to_owned());
    }
    if tournament.entrants.iter().any(|entrant| entrant.withdrawn) {
        lines.push("A name in brackets has withdrawn; f marks a forfeit.".to_owned());
    }
    lines
}
