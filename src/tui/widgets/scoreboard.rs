//! The Tournament pane: the score, this game's moves and the latest results. It also folds to one line.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use super::big_score::BigScore;
use super::contenders::{Contender, Contenders, badge, short_name};
use super::{pane, wrapped};
use crate::engine;
use crate::engine::{Mark, Numbering, Position};
use crate::play::Player;
use crate::tui::clicks::Clicks;
use crate::tui::geometry::below_top_row;
use crate::tui::keys::Binding;
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::{self, fit};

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
    /// Whether two contenders' wins are also drawn in large figures. A practice game has no score to show.
    pub is_scored: bool,
    pub contenders: Vec<Contender<'a>>,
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
        let (contenders, _) = take(spare.min(self.contenders.len() as u16 + 1), 0);
        let has_settings = !self.settings.is_empty() && inside.width >= 2 * SETTING_LABEL;
        let (settings, spare) = take(if has_settings { self.settings.len() as u16 + 1 } else { 0 }, 3);
        let sides = self.contenders.as_slice().try_into().ok().filter(|_| self.is_scored);
        let big = sides.map(|sides| BigScore { sides, theme: self.theme });
        let big = big.filter(|big| big.fits(Size::new(inside.width, spare.saturating_sub(4))));
        let (big_rows, spare) = take(if big.is_some() { BigScore::HEIGHT + 1 } else { 0 }, 0);

        // The heights are known, and solving a `Layout` of six would be a tenth of the time to the first frame.
        let mut top = inside.y;
        let [heading, big_area, contenders, note_area, story, settings] =
            [heading, big_rows, contenders, note_rows, spare, settings].map(|height| {
                top += height;
                Rect { y: top - height, height, ..inside }
            });
        Span::styled(fullest(&self.heading, heading.width), STRONG).render(heading, buffer);
        big.into_iter().for_each(|big| big.render(big_area, buffer));
        Contenders { all: &self.contenders, theme: self.theme }.render(contenders, buffer);
        note.render(below_top_row(note_area), buffer);
        Paragraph::new(self.story(below_top_row(story).as_size())).render(below_top_row(story), buffer);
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
        let playing: Vec<_> = self.contenders.iter().filter(|each| each.mark.is_some()).collect();
        let points = |each: &Contender| each.tally.points.to_string();
        let fixed: usize = playing.iter().map(|each| "> X  ".len() + points(each).len() + 1).sum();
        let mut room = usize::from(width).saturating_sub(fixed);
        let shortest = playing.iter().map(|each| engine::width(&each.player.to_string())).min().unwrap_or(0);
        room -= shortest.min(room / 2);
        let mut spans = Vec::new();
        for each in playing {
            spans.extend(each.prefix(self.theme));
            spans.push(format!("{} ", short_name(each.player, room, &self.contenders)).into());
            spans.push(Span::styled(format!("{} ", points(each)), STRONG));
        }
        Paragraph::new(Line::from(spans))
    }

    /// The last moves of this game, then the latest results. Each gets a fair share of the rows.
    fn story(&self, room: Size) -> Text<'static> {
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
            &self.contenders,
        );
        let first =
            short_name(game.players[0], room.saturating_sub(engine::width(&second)), &self.contenders);
        Line::from_iter([badge(self.theme, game.winner), format!("{first} {verb} {second}").into()])
    }
}
