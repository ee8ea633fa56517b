//! The scoreboard, which is the Tournament pane: the score, this game's moves and the latest results. In a narrow
//! window it folds to one line.

use std::cmp::Reverse;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use super::painter::Painter;
use super::{pane, wrapped};
use crate::engine::{self, Mark, Numbering};
use crate::play::{GameKind, GameResult, Opponent, Player, Tally, View};
use crate::tui::geometry::{below_top_row, centred};
use crate::tui::input::Clicks;
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::tables::{RESULT_COLUMNS, TallyColumn};
use crate::wording::{self, fit, shorten, tournament as words};

/// The width of a setting's key and name.
const SETTING_LABEL: u16 = 11;
/// The width of the turn pointer and the mark, with a space after each.
const PREFIX: usize = 4;
/// Columns of figures give way before names are cut shorter than this.
const READABLE: usize = 12;

/// A large figure is three pixels wide and five high: an octal digit for each row, from the top.
const LARGE_DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const LARGE_DASH: u16 = 0o00700;
/// The columns of a large figure and the gap after it.
const PITCH: u16 = 4;
/// Three rows of large figures, one of names and a blank one.
const LARGE_SCORE_ROWS: u16 = 5;

pub struct Scoreboard<'a> {
    view: &'a View,
    /// A tournament's standings, or else the two rivals.
    rows: Vec<ScoreRow<'a>>,
    theme: Theme,
}

struct ScoreRow<'a> {
    player: &'a Player,
    /// Only a tournament has ranks.
    rank: Option<usize>,
    tally: Tally,
}

impl StatefulWidget for Scoreboard<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        if area.height <= 1 {
            return Paragraph::new(self.folded(area.width)).centered().render(area, buffer);
        }
        let block = pane("Tournament", area, self.theme);
        let inside = block.inner(area);
        block.render(area, buffer);
        let (heading, note, settings) = (self.heading(), self.note(), self.settings());

        // The parts take their rows in order of need, each with a blank one to set it off.
        let mut spare = inside.height;
        let mut take = |is_wanted: bool, rows: u16, leaving: u16| {
            let rows = if is_wanted && rows + leaving <= spare { rows } else { 0 };
            spare -= rows;
            (rows, spare)
        };
        let (heading_rows, spare) = take(!heading.is_empty(), 1, 2);
        let (note_text, note_rows) = wrapped(note.clone().unwrap_or_default(), inside.width);
        let (note_rows, spare) = take(note.is_some(), note_rows + 1, spare.min(4));
        let (table_rows, _) = take(true, spare.min(self.rows.len() as u16 + 1), 0);
        let has_settings = !settings.is_empty() && inside.width >= 2 * SETTING_LABEL;
        let (settings_rows, _) = take(has_settings, settings.len() as u16 + 1, 3);
        let (large_rows, spare) = take(self.has_large_score(inside.width), LARGE_SCORE_ROWS, 3);

        // The areas are stacked by hand, because ratatui's `Layout` would add a tenth to the time to the first frame.
        let mut top = inside.y;
        let [heading_area, large_area, table_area, note_area, history_area, settings_area] =
            [heading_rows, large_rows, table_rows, note_rows, spare, settings_rows].map(|height| {
                top += height;
                Rect { y: top - height, height, ..inside }
            });
        Span::styled(fullest(&heading, inside.width), STRONG).render(heading_area, buffer);
        if large_rows > 0 {
            self.render_large_score(large_area, buffer);
        }
        Paragraph::new(self.table(table_area)).render(table_area, buffer);
        note_text.render(below_top_row(note_area), buffer);
        let history_area = below_top_row(history_area);
        Paragraph::new(self.history(history_area)).render(history_area, buffer);
        for ((action, value), row) in settings.into_iter().zip(below_top_row(settings_area).rows()) {
            let Some(binding) = Keymap::Play.binding(action) else { continue };
            let key = Span::styled(binding.label, self.theme.highlight());
            let name =
                Span::styled(fit(&format!(" {}", binding.word), usize::from(SETTING_LABEL) - 1), FAINT);
            Line::from_iter([key, name, fullest(&value, row.width - SETTING_LABEL).into()])
                .render(row, buffer);
            clicks.add(row, action);
        }
    }
}

impl<'a> Scoreboard<'a> {
    pub fn new(view: &'a View, theme: Theme) -> Scoreboard<'a> {
        let mut rows = Vec::new();
        if let Some(tournament) = view.tournament_in_play() {
            for row in tournament.standings() {
                rows.push(ScoreRow { player: row.player, rank: Some(row.rank), tally: row.tally });
            }
        } else {
            for (side, player) in view.rivals().into_iter().enumerate() {
                rows.push(ScoreRow { player, rank: None, tally: view.running_score.tally(side) });
            }
        }
        Scoreboard { view, rows, theme }
    }

    /// `None` for an entrant who is waiting.
    fn mark(&self, row: &ScoreRow) -> Option<Mark> {
        self.view.game.mark_of(row.player.id())
    }

    fn badge(&self, mark: Option<Mark>) -> Span<'static> {
        mark.map_or(Span::raw("  "), |mark| {
            Span::styled(format!("{mark} "), self.theme.mark(mark).patch(STRONG))
        })
    }

    fn prefix(&self, row: &ScoreRow) -> Line<'static> {
        let pointer = if self.view.turn() == Some(row.player) { "> " } else { "  " };
        Line::from_iter([Span::styled(pointer, self.theme.highlight()), self.badge(self.mark(row))])
    }

    /// A name in at most this many columns, told from the others. The level matters more than the word "Computer".
    fn short_name(&self, player: &Player, room: usize) -> String {
        let name = match player.level() {
            Some(level) if engine::width(&player.to_string()) > room => format!("CPU {level}"),
            _ => player.to_string(),
        };
        shorten(&name, room, self.rows.iter().filter_map(|row| Some(row.player.person()?.name.as_str())))
    }

    /// The two who are playing, with their points.
    fn folded(&self, width: u16) -> Line<'static> {
        let playing: Vec<_> = self.rows.iter().filter(|row| self.mark(row).is_some()).collect();
        let points = |row: &ScoreRow| format!("{} ", row.tally.points);
        let fixed: usize = playing.iter().map(|row| PREFIX + " ".len() + points(row).len()).sum();
        let mut room = usize::from(width).saturating_sub(fixed);
        let shortest = playing.iter().map(|row| engine::width(&row.player.to_string())).min().unwrap_or(0);
        room -= shortest.min(room / 2);
        let mut line = Line::default();
        for row in playing {
            line.extend(self.prefix(row));
            line.push_span(self.short_name(row.player, room) + " ");
            line.push_span(Span::styled(points(row), STRONG));
        }
        line
    }

    /// How far a tournament has got: in full, then in brief.
    fn heading(&self) -> Vec<String> {
        let Some((tournament, fixture)) = self.view.tournament_in_play().zip(self.view.fixture()) else {
            return Vec::new();
        };
        let round = format!("Round {} of {}", fixture.round, tournament.rounds());
        let games: Vec<_> = tournament.fixtures.iter().filter(|game| game.is_same_pairing(fixture)).collect();
        let number = games.iter().take_while(|game| game.id != fixture.id).count() + 1;
        if games.len() == 1 {
            vec![round]
        } else {
            vec![format!("{round}, game {number} of {}", games.len()), round]
        }
    }

    fn note(&self) -> Option<Span<'static>> {
        if self.view.game.kind == GameKind::Practice {
            return Some(Span::styled("Practice: not scored", STRONG));
        }
        Some(Span::styled(words::champions(self.view.tournament_in_play()?)?, self.theme.highlight()))
    }

    /// Each setting as this casual game has it, and as the next will if that differs: in full, then in brief.
    fn settings(&self) -> Vec<(Action, Vec<String>)> {
        let (game, setup, [next_opener, _]) = (&self.view.game, self.view.setup(), self.view.next_players());
        if game.kind != GameKind::Casual {
            return Vec::new();
        }
        let both = |now: String, next: String| {
            if now == next { vec![next] } else { vec![format!("{now}, next {next}"), format!("next {next}")] }
        };
        let now_and_next = |now, next| if game.is_over() { vec![next] } else { both(now, next) };
        let kind = |is_human: bool| if is_human { "human" } else { "computer" }.to_owned();
        let who = |player: &Player| player.person().map_or(kind(false), |person| person.name.to_string());

        let opponent = now_and_next(kind(game.humans() == 2), kind(setup.opponent == Opponent::Human));
        let mut settings = vec![(Action::Opponent, opponent)];
        if setup.opponent == Opponent::Computer {
            let level = self.view.rivals().into_iter().find_map(Player::level).unwrap_or(setup.level);
            settings.push((Action::Level, both(level.to_string(), setup.level.to_string())));
        }
        settings.push((Action::Opener, now_and_next(who(game.opener()), who(&next_opener))));
        settings
    }

    /// Each player has one line, however narrow it is. If they cannot all be shown, the two who are playing are.
    fn table(&self, room: Rect) -> Text<'static> {
        let has_headings = room.height > 2;
        let mut shown: Vec<_> = self.rows.iter().collect();
        while shown.len() + usize::from(has_headings) > room.height.into()
            && let Some(last) = shown.iter().rposition(|row| self.mark(row).is_none())
        {
            shown.remove(last);
        }

        // A row's figures, or with `None` their headings.
        let figures = |row: Option<&ScoreRow>, columns: &[TallyColumn]| -> String {
            let cell = |&(heading, figure): &TallyColumn| {
                let width =
                    shown.iter().map(|row| figure(&row.tally).len()).fold(heading.len().max(2), usize::max);
                format!(" {:>width$}", row.map_or(heading.to_owned(), |row| figure(&row.tally)))
            };
            columns.iter().map(cell).collect()
        };
        let rank_width =
            shown.iter().filter_map(|row| row.rank).max().map_or(0, |rank| rank.to_string().len() + 1);
        let name_room = |columns: &[_]| {
            usize::from(room.width).saturating_sub(PREFIX + rank_width + figures(None, columns).len())
        };
        let wanted = shown.iter().map(|row| engine::width(&self.short_name(row.player, READABLE))).max();
        let mut columns = RESULT_COLUMNS.to_vec();
        if Some(name_room(&columns)) < wanted {
            columns.retain(|&(heading, _)| heading != "L");
        }
        if Some(name_room(&columns)) < wanted {
            columns.drain(..columns.len() - 1);
        }

        let mut text = Text::from_iter(
            has_headings.then(|| Line::styled(figures(None, &columns), FAINT).right_aligned()),
        );
        let name_room = name_room(&columns);
        for row in &shown {
            let rank = row.rank.map(|rank| format!("{rank:>0$} ", rank_width - 1)).unwrap_or_default();
            let name = rank + &fit(&self.short_name(row.player, name_room), name_room);
            let style = if self.view.turn() == Some(row.player) { STRONG } else { Style::new() };
            text.push_line(
                self.prefix(row) + Span::styled(name, style) + Span::raw(figures(Some(row), &columns)),
            );
        }
        text
    }

    /// The last moves of this game, then the latest results. Each gets a fair share of the rows.
    fn history(&self, room: Rect) -> Text<'static> {
        let label_width = if room.width >= 30 { "Latest ".len() } else { 0 };
        let (width, rows) = (usize::from(room.width) - label_width, usize::from(room.height));
        let (mut moves, latest) = (self.moves(width), self.latest(width, rows));
        let for_moves = rows - latest.len().min(rows / 2);
        moves.drain(..moves.len().saturating_sub(for_moves));
        let has_gap = !moves.is_empty() && rows >= moves.len() + 3;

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
        let (position, board) = (&self.view.game.position, self.view.board());
        let taken = |mark| {
            let numbers = wording::numbers_taken(position, mark)?;
            Some(self.badge(Some(mark)) + Span::raw(format!("has {numbers}")))
        };
        if board.numbering() == Numbering::Magic {
            return board.marks().into_iter().filter_map(taken).collect();
        }
        let label_width = board.shape().squares().last().map_or(0, |square| board.label(square).len());
        let gap = if board.has_digits() { "" } else { " " };
        let spans = |(ply, &square)| {
            let (mark, label) =
                (position.mover_at(ply), format!("{gap}{:label_width$} ", board.label(square)));
            [Span::styled(mark.to_string(), self.theme.mark(mark)), label.into()]
        };
        let moves: Vec<_> = position.moves().iter().enumerate().map(spans).collect();
        // An even number, so that each player's moves are in columns.
        let across = 2 * ((width + 1) / (2 * (label_width + gap.len() + 2))).max(1);
        moves.chunks(across).map(|some| Line::from(some.concat())).collect()
    }

    /// The results of the tournament or of the two rivals, newest first.
    fn latest(&self, width: usize, most: usize) -> Vec<Line<'static>> {
        let mut results = self.view.running_score.latest.clone();
        if let Some(tournament) = self.view.tournament_in_play() {
            let mut games: Vec<_> = tournament.finished_games().collect();
            games.sort_by_key(|game| Reverse(game.finish_number));
            results = games.into_iter().filter_map(|game| game.result()).collect();
        }
        let line = |result: &GameResult| {
            let winner = result.outcome.winner();
            let player =
                |mark| self.rows.iter().map(|row| row.player).find(|each| each.id() == result.players[mark]);
            let mark = winner.unwrap_or(Mark::X);
            let (first, second) = (player(mark)?, player(mark.other())?);
            let verb = if winner.is_some() { "beat" } else { "tied" };
            let room = width.saturating_sub("X ".len() + verb.len() + 2);
            let second = self
                .short_name(second, (room / 2).max(room.saturating_sub(engine::width(&first.to_string()))));
            let first = self.short_name(first, room.saturating_sub(engine::width(&second)));
            Some(self.badge(winner) + Span::raw(format!("{first} {verb} {second}")))
        };
        results.iter().take(most).filter_map(line).collect()
    }

    /// A practice game has no score to show, and ASCII has no blocks to draw one with.
    fn has_large_score(&self, width: u16) -> bool {
        let digits = self.rows.iter().map(|row| row.tally.wins.to_string().len() as u16).max().unwrap_or(1);
        let is_scored = self.rows.len() == 2 && self.view.game.kind != GameKind::Practice;
        is_scored && !self.theme.ascii && PITCH * (2 * digits + 1) <= width
    }

    /// Each player's wins over their name. The figures have no colour, because a coloured 0 looks like an O.
    fn render_large_score(&self, area: Rect, buffer: &mut Buffer) {
        let mut painter = Painter { buffer, area, theme: self.theme };
        draw_figures(&mut painter, &[LARGE_DASH], area, FAINT);
        let width = area.width.saturating_sub(PITCH) / 2;
        for (row, x) in self.rows.iter().zip([area.x, area.right() - width]) {
            let (half, wins) = (Rect { x, width, ..area }, row.tally.wins.to_string());
            let figures: Vec<_> = wins.bytes().map(|digit| LARGE_DIGITS[usize::from(digit - b'0')]).collect();
            draw_figures(&mut painter, &figures, half, STRONG);
            let name = Line::styled(self.short_name(row.player, width.into()), FAINT);
            name.centered().render(Rect { y: area.y + 3, height: 1, ..half }, painter.buffer);
        }
    }
}

fn draw_figures(painter: &mut Painter, figures: &[u16], room: Rect, style: Style) {
    let left = centred(room, PITCH * figures.len() as u16 - 1, 1).x;
    for (figure, x) in figures.iter().zip((left..).step_by(PITCH.into())) {
        let is_inked = |x: u16, y: u16| y < 5 && figure >> (14 - 3 * y - x) & 1 == 1;
        painter.paint(Rect::new(x, room.y, 3, 3), '#', style, is_inked);
    }
}

/// The first of some ways to say a thing that fits, or else the last one cut.
fn fullest(forms: &[String], width: u16) -> String {
    let form = forms.iter().find(|form| engine::width(form) <= width.into()).or(forms.last());
    fit(form.map_or("", String::as_str), width.into())
}
