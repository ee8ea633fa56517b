//! The Tournament pane: who is playing, the score, and the latest results.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

use super::{pane, wrapped};
use crate::engine::Mark;
use crate::play::{Player, Tally};
use crate::tui::clicks::Clicks;
use crate::tui::keys::Binding;
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::fit;

/// The turn pointer and the mark, with a space after each.
const PREFIX: usize = 4;

pub struct Contender<'a> {
    pub player: &'a Player,
    pub name: String,
    /// `None` for an entrant who is waiting.
    pub mark: Option<Mark>,
    pub is_to_move: bool,
    /// `None` until the record has been counted.
    pub tally: Option<Tally>,
    /// In fifteen, the numbers taken.
    pub taken: Option<String>,
}

pub struct Scoreboard<'a> {
    pub heading: Option<String>,
    pub contenders: Vec<Contender<'a>>,
    pub note: Option<Span<'a>>,
    /// Each result with its winning mark, newest first.
    pub latest: Vec<(Option<Mark>, String)>,
    pub settings: Vec<(&'static Binding, String)>,
    pub theme: Theme,
}

impl StatefulWidget for Scoreboard<'_> {
    type State = Clicks;

    fn render(mut self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let block = pane("Tournament", area, self.theme);
        let inside = block.inner(area);
        block.render(area, buffer);
        let mut rest = inside;
        let next = |rest: &mut Rect, rows: u16| {
            let [top, below] = Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(*rest);
            *rest = below;
            top
        };
        if let Some(heading) = &self.heading {
            Span::styled(heading, STRONG).render(next(&mut rest, 1), buffer);
        }
        // If they cannot all be shown, the two who are playing always are.
        while self.contenders.len() > rest.height.into()
            && let Some(last) = self.contenders.iter().rposition(|each| each.mark.is_none())
        {
            self.contenders.remove(last);
        }
        for line in self.table(rest) {
            line.render(next(&mut rest, 1), buffer);
        }
        if let Some(note) = self.note.clone() {
            let gap = u16::from(rest.height > 3);
            next(&mut rest, gap);
            let (paragraph, rows) = wrapped(note, rest.width);
            paragraph.render(next(&mut rest, rows), buffer);
        }
        let count = self.settings.len() as u16;
        if count > 0 && rest.height >= count + 6 && rest.width >= 22 {
            rest.height -= count + 1;
            for ((binding, value), row) in
                self.settings.iter().zip(inside.rows().skip((inside.height - count).into()))
            {
                let key = Span::styled(binding.label, self.theme.highlight());
                Line::from_iter([key, Span::styled(format!(" {:10}", binding.word), FAINT), value.into()])
                    .render(row, buffer);
                clicks.add(row, binding.action);
            }
        }
        if !self.latest.is_empty() && rest.height >= 2 {
            let gap = u16::from(rest.height > 3);
            next(&mut rest, gap);
            Span::styled("Latest", FAINT).render(next(&mut rest, 1), buffer);
            for ((winner, result), row) in self.latest.iter().zip(rest.rows()) {
                let result = fit(result, row.width.saturating_sub(2).into());
                Line::from_iter([badge(self.theme, *winner), result.into()]).render(row, buffer);
            }
        }
    }
}

impl Scoreboard<'_> {
    /// A line for each player if the names fit, and otherwise two. Failing that, names and points only.
    fn table(&self, area: Rect) -> Vec<Line<'static>> {
        let (rows, width, height) = (&self.contenders, usize::from(area.width), usize::from(area.height));
        let figures = |tally: Tally| {
            [&tally.wins as &dyn ToString, &tally.losses, &tally.ties, &tally.points].map(ToString::to_string)
        };
        let mut table = vec![["W", "L", "T", "Pts"].map(String::from)];
        table.extend(rows.iter().map(|row| row.tally.map_or(["-"; 4].map(String::from), figures)));
        let widths = [0, 1, 2, 3]
            .map(|column| table.iter().map(|line| line[column].len() + 1).max().unwrap_or(0).max(3));
        let numbers = |line: usize, from: usize| {
            (from..4).map(|at| format!("{:>1$}", table[line][at], widths[at])).collect::<String>()
        };

        let room = width.saturating_sub(PREFIX + widths.iter().sum::<usize>());
        let names_fit = rows.iter().all(|row| row.name.width() <= room);
        let two_lines = !names_fit && 2 * rows.len() + 3 <= height;
        let first_column = if two_lines || names_fit || room >= 10 { 0 } else { 3 };
        let mut lines = Vec::new();
        if rows.len() < height {
            lines.push(Line::styled(numbers(0, first_column), FAINT).right_aligned());
        }
        for (line, row) in (1..).zip(rows) {
            let numbers = numbers(line, first_column);
            let name_room = width.saturating_sub(PREFIX + if two_lines { 0 } else { numbers.len() });
            let mut spans = vec![
                Span::styled(if row.is_to_move { "> " } else { "  " }, self.theme.highlight()),
                badge(self.theme, row.mark),
                Span::styled(
                    fit(&shortened(row, name_room), name_room),
                    if row.is_to_move { STRONG } else { Style::new() },
                ),
            ];
            if two_lines {
                lines.push(Line::from(std::mem::take(&mut spans)));
            }
            spans.push(numbers.into());
            lines.push(Line::from(spans).right_aligned());
            lines.extend(row.taken.as_ref().map(|taken| Line::from(format!("    has {taken}"))));
        }
        lines
    }
}

fn badge(theme: Theme, mark: Option<Mark>) -> Span<'static> {
    mark.map_or(Span::raw("  "), |mark| Span::styled(format!("{mark} "), theme.mark(mark).patch(STRONG)))
}

/// The level matters more than the word "Computer".
fn shortened(row: &Contender, room: usize) -> String {
    match row.player {
        Player::Computer(level) if row.name.width() > room => {
            row.name.replace(&row.player.to_string(), &format!("CPU {level}"))
        }
        _ => row.name.clone(),
    }
}
