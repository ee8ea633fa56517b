//! What the Tournament pane shows of a session.

use ratatui::text::Span;

use crate::engine::{Mark, Outcome};
use crate::play::{GameKind, Opponent, Player, Tally, Tournament, View};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{STRONG, Theme};
use crate::tui::widgets::{Contender, PastGame, Scoreboard};
use crate::wording::tournament as words;

pub fn scoreboard(view: &View, theme: Theme) -> Scoreboard<'_> {
    let blank = Scoreboard {
        heading: Vec::new(),
        is_scored: view.game.kind != GameKind::Practice,
        contenders: Vec::new(),
        note: None,
        position: &view.game.position,
        latest: Vec::new(),
        settings: Vec::new(),
        theme,
    };
    match view.tournament_in_play() {
        Some(tournament) => of_tournament(view, tournament, blank),
        None => of_rivals(view, blank),
    }
}

fn of_rivals<'a>(view: &'a View, blank: Scoreboard<'a>) -> Scoreboard<'a> {
    let (rivals, series) = (view.rivals(), &view.series);
    let rival = |id| rivals[usize::from(rivals[1].id() == id)];
    let latest =
        series.latest.iter().map(|finish| past_game(finish.outcome, |mark| rival(finish.players[mark])));
    let is_practice = view.game.kind == GameKind::Practice;
    let settings = settings(view)
        .into_iter()
        .filter(|_| !is_practice)
        .filter_map(|(action, value)| Some((Context::Play.binding(action)?, value)));
    Scoreboard {
        contenders: rivals
            .into_iter()
            .zip([0, 1].map(|side| series.tally(side)))
            .map(|(player, tally)| contender(view, player, tally))
            .collect(),
        note: is_practice.then(|| Span::styled("Practice: not scored", STRONG)),
        latest: latest.collect(),
        settings: settings.collect(),
        ..blank
    }
}

/// Each setting as this game has it, and as the next will if that differs.
fn settings(view: &View) -> Vec<(Action, Vec<String>)> {
    let (game, setup, [next_opener, _]) = (&view.game, view.setup(), view.next_players());
    let both = |now: String, next: String| {
        if now == next { vec![next] } else { vec![format!("{now}, next {next}"), format!("next {next}")] }
    };
    let now_and_next = |now, next| if game.is_over() { vec![next] } else { both(now, next) };
    let kind = |is_human: bool| if is_human { "human" } else { "computer" }.to_owned();
    let who = |player: &Player| player.person().map_or(kind(false), |person| person.name.to_string());

    let mut settings = vec![(
        Action::Opponent,
        now_and_next(kind(game.humans() == 2), kind(setup.opponent == Opponent::Human)),
    )];
    if setup.opponent == Opponent::Computer {
        let level = view.rivals().into_iter().find_map(Player::level).unwrap_or(setup.level);
        settings.push((Action::Level, both(level.to_string(), setup.level.to_string())));
    }
    settings.push((Action::Opener, now_and_next(who(game.opener()), who(&next_opener))));
    settings
}

fn of_tournament<'a>(view: &View, tournament: &'a Tournament, blank: Scoreboard<'a>) -> Scoreboard<'a> {
    let contenders: Vec<_> = (tournament.standings().into_iter())
        .map(|row| Contender { rank: Some(row.rank), ..contender(view, row.player, row.tally) })
        .collect();
    let note = words::champions(tournament).map(|champions| Span::styled(champions, blank.theme.highlight()));
    let mut heading = Vec::new();
    if let Some(fixture) = view.fixture() {
        let round = format!("Round {} of {}", fixture.round, tournament.rounds());
        let games: Vec<_> =
            tournament.fixtures.iter().filter(|other| other.is_same_pairing(fixture)).collect();
        let number = games.iter().take_while(|game| game.id != fixture.id).count() + 1;
        heading.extend((games.len() > 1).then(|| format!("{round}, game {number} of {}", games.len())));
        heading.push(round);
    }

    let mut results: Vec<_> = tournament.finished_games().collect();
    results.sort_by_key(|game| std::cmp::Reverse(game.finish_number));
    let latest =
        results.iter().filter_map(|&game| Some(past_game(game.outcome()?, |mark| &game.players[mark])));
    Scoreboard { heading, contenders, note, latest: latest.collect(), ..blank }
}

fn contender<'a>(view: &View, player: &'a Player, tally: Tally) -> Contender<'a> {
    let mark = view.game.mark_of(player.id());
    Contender { player, rank: None, mark, is_to_move: view.turn() == Some(player), tally }
}

fn past_game<'a>(outcome: Outcome, player: impl Fn(Mark) -> &'a Player) -> PastGame<'a> {
    let first = outcome.winner().unwrap_or(Mark::X);
    PastGame { players: [first, first.other()].map(player), winner: outcome.winner() }
}
