//! A tournament in words and tables: its standings, its rounds and its results.

use std::collections::HashSet;
use std::ops::Range;

use super::tables::RESULT_COLUMNS;
use super::{Column, TextTable, count, fit, list};
use crate::engine::{Name, clip};
use crate::play::{Fixture, Meeting, Pairing, Player, Points, Standing, System, Tournament};

/// The least width of an opponent's name in the column of a round.
const OPPONENT: usize = 7;
const PAGE_WIDTH: usize = 80;
/// With more joint champions than this, the rest are only counted.
const MOST_CHAMPIONS_NAMED: usize = 6;

/// `Ada v Ben`, with the opener first.
pub fn pairing(tournament: &Tournament, fixture: &Fixture) -> String {
    let [opener, replier] = tournament.players(fixture);
    format!("{opener} v {replier}")
}

/// `Ada beat Ben`, and the like.
pub fn result(tournament: &Tournament, fixture: &Fixture) -> String {
    let [opener, replier] = tournament.players(fixture);
    let how = if fixture.is_forfeit() { " by forfeit" } else { "" };
    match fixture.points() {
        None => pairing(tournament, fixture),
        Some([Points::WIN, _]) => format!("{opener} beat {replier}{how}"),
        Some([_, Points::WIN]) => format!("{replier} beat {opener}{how}"),
        Some([Points::TIE, _]) => format!("{opener} tied {replier}"),
        Some(_) => format!("{opener} and {replier} both forfeited"),
    }
}

/// Who has won it, once it is over.
pub fn champions(tournament: &Tournament) -> Option<String> {
    match &tournament.champions()[..] {
        [] => None,
        [champion] => Some(format!("Champion: {champion}")),
        champions => Some(format!("Joint champions: {}", champion_names(champions))),
    }
}

pub fn champion_names(champions: &[&Player]) -> String {
    let mut names: Vec<_> = champions.iter().map(ToString::to_string).collect();
    if names.len() > MOST_CHAMPIONS_NAMED {
        let others = names.drain(MOST_CHAMPIONS_NAMED - 1..).count();
        names.push(format!("{others} others"));
    }
    list(names, "and")
}

pub fn end_question(tournament: &Tournament, round: usize) -> String {
    let later = tournament.fixtures.iter().filter(|fixture| fixture.round > round && fixture.is_played());
    match later.count() {
        0 => format!("End the tournament after round {round}, for good?"),
        results => format!(
            "End the tournament after round {round}, for good, without {}?",
            count(results as u64, "later result")
        ),
    }
}

pub fn elsewhere_question(tournament: &Tournament, fixture: &Fixture) -> String {
    format!("Another window has {}. Play it here too?", pairing(tournament, fixture))
}

/// The standings with nothing but the points.
pub fn short_table(tournament: &Tournament) -> TextTable {
    let row = |row: &Standing| vec![row.rank.to_string(), entrant_name(row), row.tally.points.to_string()];
    let columns = [Column::number("#"), Column::text("Player"), Column::number("Pts")];
    TextTable::new(columns, tournament.standings().iter().map(row))
}

fn entrant_name(row: &Standing) -> String {
    if row.withdrawn { format!("({})", row.player) } else { row.player.to_string() }
}

/// Some rows of the standings. A round-robin has a column for each opponent and a Swiss one for each round,
/// but for the first `skipped` of them. An `f` marks points that were won or lost by forfeit.
pub fn cross_table(tournament: &Tournament, rows: Range<usize>, skipped: usize) -> TextTable {
    let standings = tournament.standings();
    let is_swiss = tournament.system != System::RoundRobin;
    let names: Vec<_> = tournament.entrants.iter().map(|entrant| entrant.player.to_string()).collect();
    let width = (unique_prefix_width(&names) + "~".len()).max(OPPONENT);
    let headings = match tournament.system {
        System::RoundRobin => short_names(&standings),
        System::Swiss { .. } => (1..=tournament.rounds_paired())
            .map(|round| fit(&format!("    Round {round}"), 4 + width))
            .collect(),
    };
    let shown = skipped.min(headings.len())..headings.len();

    // The points stand beside the name here.
    let counts = &RESULT_COLUMNS[..RESULT_COLUMNS.len() - 1];
    let mut columns = vec![Column::number("#"), Column::text("Player"), Column::number("Pts")];
    columns.extend(is_swiss.then(|| Column::number("Opp")));
    let rule = (!shown.is_empty()).then(|| "|".to_owned());
    let further = rule.iter().chain(&headings[shown.clone()]).map(String::as_str).chain(["|"]);
    let further = further.chain(counts.iter().map(|&(heading, _)| heading)).chain(is_swiss.then_some("Byes"));
    columns.extend(further.map(|heading| Column::number(heading).extra()));

    let row = |row: &Standing| {
        let mut cells = vec![row.rank.to_string(), entrant_name(row), row.tally.points.to_string()];
        cells.extend(is_swiss.then(|| row.tiebreak.to_string()));
        cells.extend(rule.clone());
        cells.extend(shown.clone().map(|column| match is_swiss {
            true => in_round(tournament, row, column + 1, width),
            false => against(row, standings[column].entrant),
        }));
        cells.push("|".to_owned());
        cells.extend(counts.iter().map(|(_, figure)| figure(&row.tally)));
        cells.extend(is_swiss.then(|| row.byes.to_string()));
        cells
    };
    TextTable::new(columns, standings.iter().take(rows.end).skip(rows.start).map(row))
}

/// The shortest forms of the names that still tell them apart.
fn short_names(standings: &[Standing]) -> Vec<String> {
    let name = |player: &Player| player.level().map_or(player.to_string(), |level| level.to_string());
    let names: Vec<_> = standings.iter().map(|row| name(row.player)).collect();
    let width = unique_prefix_width(&names);
    names.iter().map(|name| clip(name, width).trim_end().to_owned()).collect()
}

/// How much of their starts tells some names apart.
fn unique_prefix_width(names: &[String]) -> usize {
    let tells = |&width: &usize| {
        names.iter().map(|name| clip(name, width).trim_end()).collect::<HashSet<_>>().len() == names.len()
    };
    (3..Name::MAX_WIDTH).find(tells).unwrap_or(Name::MAX_WIDTH)
}

fn points(meeting: &Meeting) -> String {
    format!("{}{}", meeting.points, if meeting.forfeits > 0 { "f" } else { "" })
}

fn against(row: &Standing, opponent: usize) -> String {
    let blank = if opponent == row.entrant { "x" } else { "." };
    row.meetings.iter().find(|meeting| meeting.opponent == opponent).map_or(blank.to_owned(), points)
}

fn in_round(tournament: &Tournament, row: &Standing, round: usize, width: usize) -> String {
    let fixture =
        tournament.fixtures.iter().find(|fixture| fixture.round == round && fixture.has_entrant(row.entrant));
    let opponent =
        fixture.and_then(|fixture| fixture.entrants.into_iter().find(|&other| other != row.entrant));
    let (taken, from) = match opponent {
        Some(opponent) => {
            let meeting = row.meetings.iter().find(|meeting| meeting.round == round);
            (meeting.map_or(".".to_owned(), points), tournament.player(opponent).to_string())
        }
        None if tournament.byes_in(round).any(|entrant| entrant == row.entrant) => {
            (Points::for_ties(tournament.games_a_pairing).to_string(), "bye".to_owned())
        }
        None => (String::new(), String::new()),
    };
    format!("{taken:>3} {}", fit(&from, width))
}

/// Each pairing of a round with its score so far, and then each bye.
pub fn round_table(
    tournament: &Tournament,
    round: usize,
    is_played_elsewhere: impl Fn(&Fixture) -> bool,
) -> TextTable {
    let pairings = tournament.pairings(round);
    let pairings = pairings.iter().map(|pairing| pairing_row(tournament, pairing, &is_played_elsewhere));
    TextTable::new(pairing_columns(), pairings.chain(bye_rows(tournament, round)))
}

/// Each pairing that has a result, and each bye, round by round.
pub fn results(tournament: &Tournament) -> TextTable {
    by_round(tournament, |pairing| pairing.fixtures.iter().any(|fixture| !fixture.is_open()), true)
}

/// Each pairing that has a game still to play, round by round.
pub fn open_pairings(tournament: &Tournament) -> TextTable {
    by_round(tournament, |pairing| pairing.next_game().is_some(), false)
}

fn by_round(tournament: &Tournament, is_wanted: impl Fn(&Pairing) -> bool, has_byes: bool) -> TextTable {
    let mut table = TextTable::new([Column::number("Round")].into_iter().chain(pairing_columns()), []);
    for round in 1..=tournament.rounds_paired() {
        let pairings = tournament.pairings(round);
        let rows = pairings
            .iter()
            .filter(|pairing| is_wanted(pairing))
            .map(|pairing| pairing_row(tournament, pairing, |_| false));
        let rows = rows.chain(bye_rows(tournament, round).filter(|_| has_byes));
        rows.for_each(|cells| table.push([vec![round.to_string()], cells].concat()));
    }
    table
}

fn pairing_columns() -> [Column; 4] {
    [Column::text("First"), Column::number("Score  "), Column::text("Second"), Column::text("")]
}

fn pairing_row(
    tournament: &Tournament,
    pairing: &Pairing,
    is_played_elsewhere: impl Fn(&Fixture) -> bool,
) -> Vec<String> {
    let games =
        |is_counted: fn(&Fixture) -> bool| pairing.fixtures.iter().filter(|game| is_counted(game)).count();
    let (open, forfeits) = (games(Fixture::is_open), games(Fixture::is_forfeit));
    let state = match pairing.next_game() {
        Some(next) if is_played_elsewhere(next) => "playing".to_owned(),
        Some(next) if next.is_under_way() => "begun".to_owned(),
        Some(_) if open < pairing.fixtures.len() => format!("{open} left"),
        None if forfeits > 0 => "forfeit".to_owned(),
        _ => String::new(),
    };
    let [first, second] = pairing.points().map(|points| points.to_string());
    let score =
        if open == pairing.fixtures.len() { "v    ".to_owned() } else { format!("{first} - {second:3}") };
    let [first, second] = pairing.entrants.map(|entrant| tournament.player(entrant).to_string());
    vec![first, score, second, state]
}

fn bye_rows(tournament: &Tournament, round: usize) -> impl Iterator<Item = Vec<String>> {
    let points = format!("{}      ", Points::for_ties(tournament.games_a_pairing));
    let row = move |entrant| {
        vec![tournament.player(entrant).to_string(), points.clone(), "bye".to_owned(), String::new()]
    };
    tournament.byes_in(round).map(row)
}

/// The current round, under a heading.
pub fn printed_round(tournament: &Tournament, is_played_elsewhere: impl Fn(&Fixture) -> bool) -> Vec<String> {
    let round = tournament.current_round();
    let heading = format!("Round {round} of {}", tournament.rounds());
    [vec![heading], round_table(tournament, round, is_played_elsewhere).fitted(PAGE_WIDTH).lines()].concat()
}

/// The table, with as much as fits on a printed page.
pub fn printed_table(tournament: &Tournament) -> Vec<String> {
    let table = |skipped| cross_table(tournament, 0..tournament.entrants.len(), skipped);
    let whole = table(0);
    let table = if whole.width() <= PAGE_WIDTH { whole } else { table(usize::MAX) };
    let mut lines = table.fitted(PAGE_WIDTH).lines();
    if tournament.system != System::RoundRobin {
        lines.push("Opp: the opponents' points, which break ties.".to_owned());
    }
    if tournament.entrants.iter().any(|entrant| entrant.withdrawn) {
        lines.push("A name in brackets has withdrawn; f marks a forfeit.".to_owned());
    }
    lines
}
