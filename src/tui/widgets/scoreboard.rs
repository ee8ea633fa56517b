//! The Tournament pane: who is playing, the score, and the latest results.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::engine::{ByMark, Mark, Outcome};
use crate::play::{Contest, Game, Opponent, Player, Setup, Stake, Tally};
use crate::store::Ledger;
use crate::tui::canvas::{Canvas, take_bottom, take_top};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::{self, fit};

/// The turn pointer and the mark, with a space after each.
const PREFIX: usize = 4;

struct Row<'a> {
    player: &'a Player,
    name: String,
    tally: &'a Tally,
}

pub fn draw(canvas: &mut Canvas, area: Rect, ledger: &Ledger) {
    let inside = canvas.pane(area, "Tournament");
    canvas
        .button(area, if ledger.session().contest().is_some() { Action::Tournament } else { Action::Scores });
    let (session, game) = (ledger.session(), ledger.session().game());
    let mut pane = Pane { canvas, area: inside, game, has_history: ledger.has_scores() };
    if let Some(contest) = session.contest() {
        pane.tournament(contest);
        let results = contest.tournament.results().rev();
        return pane.latest(results.filter_map(|record| Some((record.players.clone(), record.outcome?))));
    }

    let ([first, second], series) = (session.rivals(), session.series());
    pane.rows(&[(first, &series.tallies[0]), (second, &series.tallies[1])].map(|(player, tally)| Row {
        player,
        name: player.to_string(),
        tally,
    }));
    let [opener, replier] = session.next_players();
    if game.stake == Stake::Practice {
        pane.note("Practice: not scored", STRONG);
    } else if !game.is_over()
        && (game.players[game.board().opener()] != opener || ![first, second].contains(&&replier))
    {
        pane.note(&format!("Next game: {opener} v {replier}"), Style::new());
    }
    pane.settings(session.setup(), &opener);
    let player = |id| if first.id() == id { first.clone() } else { second.clone() };
    pane.latest(
        series
            .latest
            .iter()
            .map(|finish| (ByMark::from_fn(|mark| player(finish.players[mark])), finish.outcome)),
    );
}

struct Pane<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    /// The room that is left.
    area: Rect,
    game: &'a Game,
    has_history: bool,
}

impl Pane<'_, '_> {
    fn tournament(&mut self, contest: &Contest) {
        let results = &contest.tournament;
        let progress = format!("Game {} of {}", contest.game_number(), results.scheduled());
        self.canvas.next_line(&mut self.area, Span::styled(progress, STRONG));
        let standings = results.standings();
        let rows = standings.iter().map(|row| Row {
            player: row.player,
            name: format!("{} {}", row.rank, row.player),
            tally: &row.tally,
        });
        let mut rows: Vec<_> = rows.collect();
        // If they cannot all be shown, the two who are playing always are.
        let is_waiting = |row: &Row| contest.game.mark_of(row.player.id()).is_none();
        while rows.len() > self.area.height.into()
            && let Some(last) = rows.iter().rposition(is_waiting)
        {
            rows.remove(last);
        }
        self.rows(&rows);
        if let Some(champions) = wording::champions(&results.champions()) {
            self.note(&champions, self.canvas.theme.highlight());
        } else if let Some([opener, replier]) = contest.upcoming().next().map(|next| results.players(next)) {
            self.note(&format!("Next: {opener} v {replier}"), Style::new());
        }
    }

    /// A line for each player if the names fit, and otherwise two. Failing that, names and points only.
    fn rows(&mut self, rows: &[Row]) {
        let (theme, width, height) =
            (self.canvas.theme, usize::from(self.area.width), usize::from(self.area.height));
        let figures = |tally: &Tally| {
            let figures = [&tally.wins as &dyn ToString, &tally.losses, &tally.ties, &tally.points];
            figures.map(|figure| if self.has_history { figure.to_string() } else { "-".to_owned() })
        };
        let mut table = vec![["W", "L", "T", "Pts"].map(String::from)];
        table.extend(rows.iter().map(|row| figures(row.tally)));
        let widths = [0, 1, 2, 3]
            .map(|column| table.iter().map(|line| line[column].len() + 1).max().unwrap_or(0).max(3));
        let numbers = |line: usize, from: usize| {
            (from..4).map(|at| format!("{:>1$}", table[line][at], widths[at])).collect::<String>()
        };

        let room = width.saturating_sub(PREFIX + widths.iter().sum::<usize>());
        let names_fit = rows.iter().all(|row| row.name.width() <= room);
        let two_lines = !names_fit && 2 * rows.len() + 3 <= height;
        let first_column = if two_lines || names_fit || room >= 10 { 0 } else { 3 };
        if rows.len() < height {
            self.canvas
                .next_line(&mut self.area, Line::styled(numbers(0, first_column), FAINT).right_aligned());
        }
        for (line, row) in (1..).zip(rows) {
            let mark = Mark::BOTH.into_iter().find(|&mark| self.game.players[mark] == *row.player);
            let is_to_move = self.game.mover() == Some(row.player);
            let numbers = numbers(line, first_column);
            let name_room = width.saturating_sub(PREFIX + if two_lines { 0 } else { numbers.len() });
            let name = Span::styled(
                fit(&shortened(row, name_room), name_room),
                if is_to_move { STRONG } else { Style::new() },
            );
            let mut spans = vec![
                Span::styled(if is_to_move { "> " } else { "  " }, theme.highlight()),
                badge(theme, mark),
                name,
            ];
            if two_lines {
                self.canvas.next_line(&mut self.area, Line::from(std::mem::take(&mut spans)));
            }
            spans.push(numbers.into());
            self.canvas.next_line(&mut self.area, Line::from(spans).right_aligned());
            if let Some(taken) = mark
                .and_then(|mark| wording::numbers_taken(&self.game.position, mark))
                .filter(|_| rows.len() == 2)
            {
                self.canvas.next_line(&mut self.area, format!("    has {taken}"));
            }
        }
    }

    /// Who plays the next game, at the foot of the pane, if there is room to spare.
    fn settings(&mut self, setup: Setup, opener: &Player) {
        let mut settings = match setup.opponent {
            Opponent::Computer => {
                vec![(Action::Opponent, "computer".to_owned()), (Action::Difficulty, setup.level.to_string())]
            }
            Opponent::Human => vec![(Action::Opponent, "human".to_owned())],
        };
        settings.push((
            Action::Opener,
            if opener.is_human() { opener.to_string() } else { "computer".to_owned() },
        ));
        if usize::from(self.area.height) < settings.len() + 6 || self.area.width < 22 {
            return;
        }
        let mut rows = take_bottom(&mut self.area, settings.len() as u16);
        take_bottom(&mut self.area, 1);
        for (action, value) in settings {
            let Some(binding) = Context::Play.binding(action) else { continue };
            let key = Span::styled(binding.label, self.canvas.theme.highlight());
            let line =
                Line::from(vec![key, Span::styled(format!(" {:10}", binding.word), FAINT), value.into()]);
            let row = self.canvas.next_line(&mut rows, line);
            self.canvas.button(row, action);
        }
    }

    fn note(&mut self, text: &str, style: Style) {
        self.gap();
        self.canvas.paragraph(&mut self.area, text, style);
    }

    fn latest(&mut self, records: impl Iterator<Item = (ByMark<Player>, Outcome)>) {
        for (place, (players, outcome)) in records.take(self.area.height.into()).enumerate() {
            if place == 0 {
                if self.area.height < 2 {
                    return;
                }
                self.gap();
                self.canvas.next_line(&mut self.area, Span::styled("Latest", FAINT));
            }
            let winner = outcome.winner();
            let result = wording::past_result(&players, outcome);
            let line = vec![
                badge(self.canvas.theme, winner),
                fit(&result, self.area.width.saturating_sub(2).into()).into(),
            ];
            self.canvas.next_line(&mut self.area, Line::from(line));
        }
    }

    /// A blank line, if it can be spared.
    fn gap(&mut self) {
        let rows = u16::from(self.area.height > 3);
        take_top(&mut self.area, rows);
    }
}

fn badge(theme: Theme, mark: Option<Mark>) -> Span<'static> {
    mark.map_or(Span::raw("  "), |mark| Span::styled(format!("{mark} "), theme.mark(mark).patch(STRONG)))
}

/// The level matters more than the word "Computer".
fn shortened(row: &Row, room: usize) -> String {
    match row.player {
        Player::Computer(level) if row.name.width() > room => {
            row.name.replace(&row.player.to_string(), &format!("CPU {level}"))
        }
        _ => row.name.clone(),
    }
}
