//! What the Tournament pane shows of a session.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::engine::ByMark;
use crate::play::{Contest, Opponent, Player, Session, Stake, Tally};
use crate::store::Ledger;
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{STRONG, Theme};
use crate::tui::widgets::{Contender, Scoreboard};
use crate::wording;

pub fn scoreboard(ledger: &Ledger, theme: Theme) -> Scoreboard<'_> {
    match ledger.session().contest() {
        Some(contest) => of_tournament(ledger.session(), contest, theme),
        None => of_rivals(ledger, theme),
    }
}

fn contender<'a>(session: &Session, player: &'a Player, tally: Option<Tally>) -> Contender<'a> {
    let mark = session.game().mark_of(player.id());
    let taken = mark.and_then(|mark| wording::numbers_taken(&session.game().position, mark));
    Contender {
        player,
        name: player.to_string(),
        mark,
        is_to_move: session.turn() == Some(player),
        tally,
        taken,
    }
}

fn of_rivals(ledger: &Ledger, theme: Theme) -> Scoreboard<'_> {
    let (session, game) = (ledger.session(), ledger.session().game());
    let ([first, second], series) = (session.rivals(), session.series());
    let contenders = [first, second].into_iter().zip(series.tallies);
    let player = |id| if first.id() == id { first.clone() } else { second.clone() };
    let latest = series.latest.iter().map(|finish| {
        let players = ByMark::from_fn(|mark| player(finish.players[mark]));
        (finish.outcome.winner(), wording::past_result(&players, finish.outcome))
    });

    let [opener, replier] = session.next_players();
    let note = if game.stake == Stake::Practice {
        Some(Span::styled("Practice: not scored", STRONG))
    } else {
        let differs = !game.is_over() && [game.opener(), game.replier()] != [&opener, &replier];
        differs.then(|| Span::raw(format!("Next game: {opener} v {replier}")))
    };
    let mut settings = match session.setup().opponent {
        Opponent::Computer => {
            vec![
                (Action::Opponent, "computer".to_owned()),
                (Action::Difficulty, session.setup().level.to_string()),
            ]
        }
        Opponent::Human => vec![(Action::Opponent, "human".to_owned())],
    };
    settings
        .push((Action::Opener, if opener.is_human() { opener.to_string() } else { "computer".to_owned() }));
    Scoreboard {
        heading: None,
        contenders: contenders
            .map(|(each, tally)| contender(session, each, ledger.has_scores().then_some(tally)))
            .collect(),
        note,
        latest: latest.collect(),
        settings: settings
            .into_iter()
            .filter_map(|(action, value)| Some((Context::Play.binding(action)?, value)))
            .collect(),
        theme,
    }
}

fn of_tournament<'a>(session: &Session, contest: &'a Contest, theme: Theme) -> Scoreboard<'a> {
    let tournament = &contest.tournament;
    let contenders = tournament.standings().into_iter().map(|row| Contender {
        name: format!("{} {}", row.rank, row.player),
        taken: None,
        ..contender(session, row.player, Some(row.tally))
    });
    let next = contest.upcoming().next().map(|next| tournament.players(next));
    let note = match wording::champions(&tournament.champions()) {
        Some(champions) => Some(Span::styled(champions, theme.highlight())),
        None => {
            next.map(|[opener, replier]| Span::styled(format!("Next: {opener} v {replier}"), Style::new()))
        }
    };
    let latest = tournament.results().rev().filter_map(|record| {
        Some((record.outcome?.winner(), wording::past_result(&record.players, record.outcome?)))
    });
    Scoreboard {
        heading: Some(format!("Game {} of {}", contest.game_number(), tournament.scheduled())),
        contenders: contenders.collect(),
        note,
        latest: latest.collect(),
        settings: Vec::new(),
        theme,
    }
}
