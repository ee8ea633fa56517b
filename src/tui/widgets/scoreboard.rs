//! The scoreboard, which is the Tournament pane: the score, this game's moves and the latest results. In a narrow
//! window it folds to one line.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Row, StatefulWidget, Table, Widget};

use super::painter::Painter;
use super::{pane, wrapped};
use crate::engine::{self, Mark, Numbering, Outcome, Position};
use crate::play::{GameKind, Opponent, Player, Tally, Tournament, View};
use crate::tui::geometry::{below_top_row, centred};
use crate::tui::input::Clicks;
use crate::tui::keys::{Action, Binding, Context};
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::{self, fit, shorten, tournament as words};

/// The width of a setting's key and name.
const SETTING_LABEL: u16 = 11;

pub struct PastGame<'a> {
    /// The winner comes first.
    pub players: [&'a Player; 2],
    pub winner: Option<Mark>,
}

pub struct Scoreboard<'a> {
    /// In a tournament, how far it has got: in full, then in brief.
    pub heading: Vec<String>,
    /// Whether two players' wins are also drawn in large figures. A practice game has no score to show.
    pub is_scored: bool,
    pub players: Vec<ScoreRow<'a>>,
    pub note: Option<Span<'a>>,
    pub position: &'a Position,
    /// Newest first.
    pub latest: Vec<PastGame<'a>>,
    /// Each value in full, then in brief.
    pub settings: Vec<(&'static Binding, Vec<String>)>,
    pub theme: Theme,
}

impl StatefulWidget for Scoreboard<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        if area.height <= 1 {
            return self.folded(area.width).centered().render(area, buffer);
        }
        let block = pane("Tournament", area, self.theme);
        let inside = block.inner(area);
        block.render(area, buffer);

        // The parts take their rows in order of need, each with a blank one to set it off.
        let mut spare = inside.height;
        let mut take = |rows: u16, leaving: u16| {
            let rows = if rows + leaving <= spare { rows } else { 0 };
            spare -= rows;
            (rows, spare)
        };
        let (heading, spare) = take(self.heading.len().min(1) as u16, 2);
        let (note, note_rows) = wrapped(self.note.clone().unwrap_or_default(), inside.width);
        let (note_rows, spare) = take(if self.note.is_some() { note_rows + 1 } else { 0 }, spare.min(4));
        let (players, _) = take(spare.min(self.players.len() as u16 + 1), 0);
        let has_settings = !self.settings.is_empty() && inside.width >= 2 * SETTING_LABEL;
        let (settings, spare) = take(if has_settings { self.settings.len() as u16 + 1 } else { 0 }, 3);
        let sides = self.players.as_slice().try_into().ok().filter(|_| self.is_scored);
        let big = sides.map(|sides| BigScore { sides, theme: self.theme });
        let big = big.filter(|big| big.fits(Size::new(inside.width, spare.saturating_sub(4))));
        let (big_rows, spare) = take(if big.is_some() { BigScore::HEIGHT + 1 } else { 0 }, 0);

        // The heights are known, and solving a `Layout` of six would be a tenth of the time to the first frame.
        let mut top = inside.y;
        let [heading, big_area, players, note_area, history, settings] =
            [heading, big_rows, players, note_rows, spare, settings].map(|height| {
                top += height;
                Rect { y: top - height, height, ..inside }
            });
        Span::styled(fullest(&self.heading, heading.width), STRONG).render(heading, buffer);
        big.into_iter().for_each(|big| big.render(big_area, buffer));
        ScoreRows { all: &self.players, theme: self.theme }.render(players, buffer);
        note.render(below_top_row(note_area), buffer);
        Paragraph::new(self.history(below_top_row(history).as_size())).render(below_top_row(history), buffer);
        for ((binding, value), row) in self.settings.iter().zip(below_top_row(settings).rows()) {
            let name = format!(" {:1$}", binding.word, usize::from(SETTING_LABEL) - 2);
            let value = fullest(value, row.width - SETTING_LABEL);
            let key = Span::styled(binding.label, self.theme.highlight());
            Paragraph::new(Line::from_iter([key, Span::styled(name, FAINT), value.into()]))
                .render(row, buffer);
            clicks.add(row, binding.action);
        }
    }
}

/// The first of some ways to say a thing that fits, or else the last one cut.
fn fullest(forms: &[String], width: u16) -> String {
    let form = forms.iter().find(|form| engine::width(form) <= width.into()).or(forms.last());
    fit(form.map_or("", String::as_str), width.into())
}

impl Scoreboard<'_> {
    /// The two who are playing, with their points.
    fn folded(&self, width: u16) -> Paragraph<'static> {
        let playing: Vec<_> = self.players.iter().filter(|each| each.mark.is_some()).collect();
        let points = |each: &ScoreRow| each.tally.points.to_string();
        let fixed: usize = playing.iter().map(|each| "> X  ".len() + points(each).len() + 1).sum();
        let mut room = usize::from(width).saturating_sub(fixed);
        let shortest = playing.iter().map(|each| engine::width(&each.player.to_string())).min().unwrap_or(0);
        room -= shortest.min(room / 2);
        let mut spans = Vec::new();
        for each in playing {
            spans.extend(each.prefix(self.theme));
            spans.push(format!("{} ", short_name(each.player, room, &self.players)).into());
            spans.push(Span::styled(format!("{} ", points(each)), STRONG));
        }
        Paragraph::new(Line::from(spans))
    }

    /// The last moves of this game, then the latest results. Each gets a fair share of the rows.
    fn history(&self, room: Size) -> Text<'static> {
        let label_width = if room.width >= 30 { "Latest ".len() } else { 0 };
        let (width, rows) = (usize::from(room.width) - label_width, usize::from(room.height));
        let mut moves = self.moves(width);
        let for_moves = rows - self.latest.len().min(rows / 2);
        moves.drain(..moves.len().saturating_sub(for_moves));
        let has_gap = !moves.is_empty() && rows >= moves.len() + 3;
        let latest = self.latest.iter().take(rows).map(|game| self.past_game(game, width)).collect();

        let mut text = Text::default();
        for (mut label, lines) in
            [("Moves", moves), ("", vec![Line::default(); has_gap.into()]), ("Latest", latest)]
        {
            for mut line in lines {
                line.spans.insert(0, Span::styled(fit(std::mem::take(&mut label), label_width), FAINT));
                text.push_line(line);
            }
        }
        text
    }

    /// As many to a line as fit. In fifteen, each player's numbers.
    fn moves(&self, width: usize) -> Vec<Line<'static>> {
        let (position, board) = (self.position, self.position.board());
        let taken = |mark| {
            let numbers = wording::numbers_taken(position, mark).filter(|numbers| !numbers.is_empty())?;
            Some(Line::from_iter([badge(self.theme, Some(mark)), format!("has {numbers}").into()]))
        };
        if board.numbering() == Numbering::Magic {
            return [board.opener(), board.opener().other()].into_iter().filter_map(taken).collect();
        }
        let label_width = board.shape().squares().last().map_or(0, |square| board.label(square).len());
        let gap = if board.has_digits() { "" } else { " " };
        let spans = |(ply, &square)| {
            let mark = position.mover_at(ply);
            [
                Span::styled(mark.to_string(), self.theme.mark(mark)),
                format!("{gap}{:label_width$} ", board.label(square)).into(),
            ]
        };
        let moves: Vec<_> = position.moves().iter().enumerate().map(spans).collect();
        // An even number, so that each player's moves are in columns.
        let across = 2 * ((width + 1) / (2 * (label_width + gap.len() + 2))).max(1);
        moves.chunks(across).map(|some| Line::from(some.concat())).collect()
    }

    fn past_game(&self, game: &PastGame, width: usize) -> Line<'static> {
        let verb = if game.winner.is_some() { "beat" } else { "tied" };
        let room = width.saturating_sub("X ".len() + verb.len() + 2);
        let second = short_name(
            game.players[1],
            (room / 2).max(room.saturating_sub(engine::width(&game.players[0].to_string()))),
            &self.players,
        );
        let first = short_name(game.players[0], room.saturating_sub(engine::width(&second)), &self.players);
        Line::from_iter([badge(self.theme, game.winner), format!("{first} {verb} {second}").into()])
    }
}

/// The scoreboard for what a window shows.
pub fn scoreboard(view: &View, theme: Theme) -> Scoreboard<'_> {
    let blank = Scoreboard {
        heading: Vec::new(),
        is_scored: view.game.kind != GameKind::Practice,
        players: Vec::new(),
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
        players: rivals
            .into_iter()
            .zip([0, 1].map(|side| series.tally(side)))
            .map(|(player, tally)| score_row(view, player, tally))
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
    let players: Vec<_> = (tournament.standings().into_iter())
        .map(|row| ScoreRow { rank: Some(row.rank), ..score_row(view, row.player, row.tally) })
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
    Scoreboard { heading, players, note, latest: latest.collect(), ..blank }
}

fn score_row<'a>(view: &View, player: &'a Player, tally: Tally) -> ScoreRow<'a> {
    let mark = view.game.mark_of(player.id());
    ScoreRow { player, rank: None, mark, is_to_move: view.turn() == Some(player), tally }
}

fn past_game<'a>(outcome: Outcome, player: impl Fn(Mark) -> &'a Player) -> PastGame<'a> {
    let first = outcome.winner().unwrap_or(Mark::X);
    PastGame { players: [first, first.other()].map(player), winner: outcome.winner() }
}

/// The turn pointer and the mark, with a space after each.
const PREFIX: usize = 4;
/// Figures give way before names are cut shorter than this.
const READABLE: usize = 12;
const HEADINGS: [&str; 4] = ["W", "L", "T", "Pts"];

pub struct ScoreRow<'a> {
    pub player: &'a Player,
    /// In a tournament.
    pub rank: Option<usize>,
    /// `None` for an entrant who is waiting.
    pub mark: Option<Mark>,
    pub is_to_move: bool,
    pub tally: Tally,
}

impl ScoreRow<'_> {
    fn prefix(&self, theme: Theme) -> [Span<'static>; 2] {
        [Span::styled(if self.is_to_move { "> " } else { "  " }, theme.highlight()), badge(theme, self.mark)]
    }

    fn figures(&self) -> [String; 4] {
        let Tally { wins, losses, ties, points, .. } = self.tally;
        [wins.to_string(), losses.to_string(), ties.to_string(), points.to_string()]
    }
}

/// The table of the pane. Each player has one line, however narrow it is.
struct ScoreRows<'a> {
    pub all: &'a [ScoreRow<'a>],
    pub theme: Theme,
}

impl Widget for ScoreRows<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let has_headings = area.height > 2;
        // If they cannot all be shown, the two who are playing always are.
        let mut shown: Vec<_> = self.all.iter().collect();
        while shown.len() + usize::from(has_headings) > area.height.into()
            && let Some(last) = shown.iter().rposition(|each| each.mark.is_none())
        {
            shown.remove(last);
        }

        let figures: Vec<_> = shown.iter().map(|each| each.figures()).collect();
        let width = |column: usize| {
            figures.iter().map(|row| row[column].len()).fold(HEADINGS[column].len().max(2), usize::max)
        };
        let rank_width =
            shown.iter().filter_map(|each| each.rank).max().map_or(0, |rank| rank.to_string().len() + 1);
        let name_room = |columns: &[usize]| {
            let figures: usize = columns.iter().map(|&column| width(column) + 1).sum();
            usize::from(area.width).saturating_sub(PREFIX + rank_width + figures)
        };
        let wanted = shown
            .iter()
            .map(|each| engine::width(&short_name(each.player, READABLE, self.all)))
            .max()
            .unwrap_or(0);
        let choices: [&[usize]; 3] = [&[0, 1, 2, 3], &[0, 2, 3], &[3]];
        let columns = choices.into_iter().find(|columns| name_room(columns) >= wanted).unwrap_or(choices[2]);

        let cells = |first: Line<'static>, figures: [String; 4]| {
            let figures =
                columns.iter().map(move |&column| Line::from(figures[column].clone()).right_aligned());
            Row::new([first].into_iter().chain(figures))
        };
        let rows = shown.iter().zip(&figures).map(|(each, figures)| {
            let rank = each.rank.map(|rank| format!("{rank:>0$} ", rank_width - 1)).unwrap_or_default();
            let name = short_name(each.player, name_room(columns), self.all);
            let name = Span::styled(rank + &name, if each.is_to_move { STRONG } else { Style::new() });
            cells(Line::from_iter(each.prefix(self.theme).into_iter().chain([name])), figures.clone())
        });
        let widths = columns.iter().map(|&column| Constraint::Length(width(column) as u16));
        let mut table = Table::new(rows, [Constraint::Fill(1)].into_iter().chain(widths));
        if has_headings {
            table = table.header(cells(Line::default(), HEADINGS.map(String::from)).style(FAINT));
        }
        Widget::render(table, area, buffer);
    }
}

fn badge(theme: Theme, mark: Option<Mark>) -> Span<'static> {
    mark.map_or(Span::raw("  "), |mark| Span::styled(format!("{mark} "), theme.mark(mark).patch(STRONG)))
}

/// A name in at most this many columns, told from those of `all`. The level matters more than the word "Computer".
fn short_name(player: &Player, room: usize, all: &[ScoreRow]) -> String {
    let name = player.to_string();
    let name =
        player.level().filter(|_| engine::width(&name) > room).map_or(name, |level| format!("CPU {level}"));
    shorten(&name, room, all.iter().filter_map(|each| Some(each.player.person()?.name.as_str())))
}

/// Each figure is three pixels wide and five high: an octal digit for each row, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DASH: u16 = 0o00700;
/// A figure and the gap after it.
const PITCH: u16 = 4;

/// A score in large figures, each over the name of whoever has it.
/// The figures have no colour, because a 0 in the colour of a mark looks like an O.
pub struct BigScore<'a> {
    pub sides: &'a [ScoreRow<'a>; 2],
    pub theme: Theme,
}

impl BigScore<'_> {
    /// Three rows of figures, and one of names.
    pub const HEIGHT: u16 = 4;

    /// ASCII has no blocks to draw it with.
    pub fn fits(&self, room: Size) -> bool {
        let digits =
            self.sides.iter().map(|side| side.tally.wins.to_string().len() as u16).max().unwrap_or(1);
        !self.theme.ascii && room.height >= BigScore::HEIGHT && PITCH * (2 * digits + 1) <= room.width
    }
}

impl Widget for BigScore<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if area.height < BigScore::HEIGHT {
            return;
        }
        let width = area.width.saturating_sub(PITCH) / 2;
        let halves = [area.x, area.right() - width].map(|x| Rect { x, width, ..area });
        let mut painter = Painter { buffer, area, theme: self.theme };
        let mut draw = |figures: &[u16], room: Rect, style| {
            let left = centred(room, PITCH * figures.len() as u16 - 1, 1).x;
            for (figure, x) in figures.iter().zip((left..).step_by(PITCH.into())) {
                let is_inked = |x: u16, y: u16| y < 5 && figure >> (14 - 3 * y - x) & 1 == 1;
                painter.paint(Rect::new(x, area.y, 3, 3), '#', style, is_inked);
            }
        };
        draw(&[DASH], area, FAINT);
        for (side, half) in self.sides.iter().zip(halves) {
            let figures: Vec<_> =
                side.tally.wins.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect();
            draw(&figures, half, STRONG);
        }
        for (side, half) in self.sides.iter().zip(halves) {
            let name = Line::styled(short_name(side.player, width.into(), self.sides), FAINT);
            name.centered().render(Rect { y: area.y + 3, height: 1, ..half }, buffer);
        }
    }
}
