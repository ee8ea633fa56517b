//! The table of the Tournament pane. Each player has one line, however narrow it is.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table, Widget};

use crate::engine;
use crate::engine::Mark;
use crate::play::{Player, Tally};
use crate::tui::theme::{FAINT, STRONG, Theme};
use crate::wording::shorten;

/// The turn pointer and the mark, with a space after each.
const PREFIX: usize = 4;
/// Figures give way before names are cut shorter than this.
const READABLE: usize = 12;
const HEADINGS: [&str; 4] = ["W", "L", "T", "Pts"];

pub struct Contender<'a> {
    pub player: &'a Player,
    /// In a tournament.
    pub rank: Option<usize>,
    /// `None` for an entrant who is waiting.
    pub mark: Option<Mark>,
    pub is_to_move: bool,
    pub tally: Tally,
}

impl Contender<'_> {
    pub(super) fn prefix(&self, theme: Theme) -> [Span<'static>; 2] {
        [Span::styled(if self.is_to_move { "> " } else { "  " }, theme.highlight()), badge(theme, self.mark)]
    }

    fn figures(&self) -> [String; 4] {
        let Tally { wins, losses, ties, points, .. } = self.tally;
        [wins.to_string(), losses.to_string(), ties.to_string(), points.to_string()]
    }
}

pub struct Contenders<'a> {
    pub all: &'a [Contender<'a>],
    pub theme: Theme,
}

impl Widget for Contenders<'_> {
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
        table.render(area, buffer);
    }
}

pub fn badge(theme: Theme, mark: Option<Mark>) -> Span<'static> {
    mark.map_or(Span::raw("  "), |mark| Span::styled(format!("{mark} "), theme.mark(mark).patch(STRONG)))
}

/// A name in at most this many columns, told from those of `all`. The level matters more than the word "Computer".
pub fn short_name(player: &Player, room: usize, all: &[Contender]) -> String {
    let name = player.to_string();
    let name =
        player.level().filter(|_| engine::width(&name) > room).map_or(name, |level| format!("CPU {level}"));
    shorten(&name, room, all.iter().filter_map(|each| Some(each.player.person()?.name.as_str())))
}
