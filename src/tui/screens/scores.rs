//! All-time records, past tournaments and past games.

use std::ops::Range;

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use super::review::Review;
use super::standings::Standings;
use super::{Effect, Env, Input, Notice, Screen};
use crate::engine::Direction;
use crate::play::{Command, Scores};
use crate::tui::canvas::{Canvas, take_top};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::FAINT;
use crate::tui::widgets::list::{self, INDENT, List};
use crate::tui::widgets::tabs;
use crate::wording::{Grid, count, tables};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Players,
    Boards,
    Tournaments,
    Games,
}

impl Tab {
    const ALL: [Tab; 4] = [Tab::Players, Tab::Boards, Tab::Tournaments, Tab::Games];
    const NAMES: [&str; 4] = ["Players", "Boards", "Tournaments", "Games"];

    fn len(self, scores: &Scores) -> usize {
        match self {
            Tab::Players => scores.by_player().len(),
            Tab::Boards => scores.by_board().len(),
            Tab::Tournaments => scores.tournaments().len(),
            Tab::Games => scores.games().len(),
        }
    }

    /// Tournaments and games are listed newest first.
    fn grid(self, scores: &Scores, rows: Range<usize>) -> Grid {
        match self {
            Tab::Players => tables::players(&scores.by_player()[rows]),
            Tab::Boards => tables::boards(&scores.by_board()[rows]),
            Tab::Tournaments => {
                tables::tournaments(scores.tournaments().iter().rev().skip(rows.start).take(rows.len()))
            }
            Tab::Games => tables::games(scores.games().iter().rev().skip(rows.start).take(rows.len())),
        }
    }
}

#[derive(Default)]
pub struct ScoreTables {
    tab: Tab,
    selected: usize,
}

impl ScoreTables {
    fn show(&mut self, tab: usize) {
        *self = ScoreTables { tab: Tab::ALL[tab % Tab::ALL.len()], selected: 0 };
    }

    fn open_selected(&self, scores: &Scores) -> Option<Effect> {
        match self.tab {
            Tab::Tournaments => {
                Some(Effect::open(Standings::past(scores.tournaments().iter().nth_back(self.selected)?)))
            }
            Tab::Games => {
                Some(Effect::open(Review::new(scores.games().iter().nth_back(self.selected)?.replay().ok()?)))
            }
            Tab::Players | Tab::Boards => None,
        }
    }
}

impl Screen for ScoreTables {
    fn context(&self) -> Context {
        Context::Scores
    }

    fn handle(&mut self, input: Input, env: &Env) -> Vec<Effect> {
        let scores = env.session.scores();
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Remove) => {
                let afresh = [
                    Effect::Do(Command::FreshStart),
                    Effect::CloseAll,
                    Effect::tell("The score starts afresh; past games are kept."),
                ];
                return vec![Effect::ask("Start the score afresh? (y/n)", afresh)];
            }
            Input::Action(Action::Review) if self.tab != Tab::Games => self.show(Tab::Games as usize),
            Input::Action(Action::Select | Action::Review) => {
                return Vec::from_iter(self.open_selected(scores));
            }
            Input::Row(row) if row == self.selected => return Vec::from_iter(self.open_selected(scores)),
            Input::Action(Action::Move(Direction::RIGHT)) => self.show(self.tab as usize + 1),
            Input::Action(Action::Move(Direction::LEFT)) => self.show(self.tab as usize + Tab::ALL.len() - 1),
            Input::Tab(tab) => self.show(tab),
            _ => {
                self.selected =
                    list::moved(self.selected, self.tab.len(scores), input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn draw(&self, canvas: &mut Canvas, header: Rect, body: Rect, env: &Env) {
        tabs::draw(canvas, header, &Tab::NAMES, self.tab as usize, "");
        let mut body = body.inner(Margin::new(0, (body.height > 12).into()));
        let heading = take_top(&mut body, 1);
        let list = List::new(body, self.tab.len(env.session.scores()), self.selected);
        let mut lines = self
            .tab
            .grid(env.session.scores(), list.visible())
            .lines((body.width - INDENT).into())
            .into_iter();
        canvas.line(
            Rect { x: heading.x + INDENT, ..heading },
            Span::styled(lines.next().unwrap_or_default(), FAINT),
        );
        list.draw(canvas, lines);
    }

    fn status(&self, env: &Env) -> Notice {
        match env.has_history {
            true => Notice::plain(format!(
                "{} on record.",
                count(env.session.scores().games().len() as u64, "game")
            )),
            false => Notice::plain("Reading the record..."),
        }
    }

    fn footer(&self, _: &Env) -> Vec<Action> {
        let open = match self.tab {
            Tab::Games => Some(Action::Review),
            Tab::Tournaments => Some(Action::Select),
            Tab::Players | Tab::Boards => None,
        };
        open.into_iter()
            .chain([Action::Move(Direction::RIGHT), Action::Remove, Action::Help, Action::Back])
            .collect()
    }
}
