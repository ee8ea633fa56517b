//! All-time records, past tournaments and past games.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Margin;

use super::memo::Memo;
use super::prompt::Prompt;
use super::review::Review;
use super::tournament::Standings;
use super::{Effect, Page, Screen};
use crate::engine::Direction;
use crate::play::{Command, Player};
use crate::store::{Database, Session};
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::{GridView, Header, Selection, wrapped};
use crate::wording::tables::{self, Clock};
use crate::wording::{Grid, count, sentence};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Players,
    Boards,
    Tournaments,
    Games,
}

impl Tab {
    const ALL: [Tab; 4] = [Tab::Players, Tab::Boards, Tab::Tournaments, Tab::Games];
    const NAMES: [&str; 4] = ["Players", "Boards", "Tournaments", "Games"];

    fn len(self, session: &Session) -> usize {
        match self {
            Tab::Players => session.view().scores().by_player().len(),
            Tab::Boards => session.view().scores().by_board().len(),
            Tab::Tournaments => session.read(Database::tournament_count).unwrap_or(0),
            Tab::Games => session.read(Database::game_count).unwrap_or(0),
        }
    }

    /// Tournaments and games are listed newest first.
    fn grid(self, session: &Session, rows: Range<usize>, clock: &Clock) -> anyhow::Result<Grid> {
        let scores = session.view().scores();
        Ok(match self {
            Tab::Players => tables::players(&scores.by_player()[rows]),
            Tab::Boards => tables::boards(&scores.by_board()[rows]),
            Tab::Tournaments => {
                tables::tournaments(&session.read(|database| database.tournaments(rows))?, clock)
            }
            Tab::Games => tables::games(&session.read(|database| database.games(rows))?, clock),
        })
    }
}

pub struct ScoreTables {
    tab: Tab,
    selected: usize,
    clock: Clock,
    /// These are read again only for another tab, other rows or another revision of the session.
    length: Memo<(Tab, u64), usize>,
    shown: Memo<(Tab, Range<usize>, u64), anyhow::Result<Grid>>,
}

impl ScoreTables {
    pub fn new(session: &Session) -> ScoreTables {
        // Another copy may have finished games since the launch.
        session.count();
        ScoreTables {
            tab: Tab::Players,
            selected: 0,
            clock: Clock::local(),
            length: Memo::default(),
            shown: Memo::default(),
        }
    }

    fn selection(&mut self, session: &Session) -> Selection {
        Selection::new(
            self.selected,
            *self.length.get((self.tab, session.revision()), || self.tab.len(session)),
        )
    }

    fn show(&mut self, tab: usize) {
        (self.tab, self.selected) = (Tab::ALL[tab % Tab::ALL.len()], 0);
    }

    fn open_selected(&self, session: &Session, is_review: bool) -> anyhow::Result<Vec<Effect>> {
        let (row, scores) = (self.selected..self.selected + 1, session.view().scores());
        let rename = |player: Option<&Player>| Vec::from_iter(player.map(Prompt::for_renaming));
        Ok(match self.tab {
            Tab::Players => rename(scores.by_player().get(self.selected).map(|row| row.0)),
            Tab::Boards => rename(scores.by_board().get(self.selected).map(|row| row.1)),
            Tab::Tournaments => {
                let tournaments = session.read(|database| database.tournaments(row))?;
                tournaments.iter().map(Standings::of).map(Effect::open).collect()
            }
            Tab::Games => {
                let Some(record) = session.read(|database| database.games(row))?.pop() else {
                    return Ok(Vec::new());
                };
                let game = record.replay()?;
                if game.is_over() {
                    return Ok(vec![Effect::open(Review::new(game))]);
                }
                let tournament =
                    game.kind.tournament().map(|id| session.read(|database| database.tournament(id)));
                match tournament.transpose()?.flatten() {
                    Some(tournament) => vec![Effect::open(Standings::of(&tournament))],
                    None if is_review => {
                        let resume = Effect::Do(Command::Resume(Box::new(game.clone())));
                        vec![resume, Effect::Do(Command::Assist), Effect::open(Review::new(game))]
                    }
                    None => vec![Effect::Do(Command::Resume(Box::new(game))), Effect::CloseAll],
                }
            }
        })
    }
}

impl Screen for ScoreTables {
    fn context(&self) -> Context {
        Context::Scores
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let is_review = input == Action::Review.into();
        let open = |tables: &ScoreTables| {
            tables.open_selected(session, is_review).unwrap_or_else(|error| vec![Effect::refuse(error)])
        };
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
            Input::Action(Action::Rename) if matches!(self.tab, Tab::Players | Tab::Boards) => {
                return open(self);
            }
            Input::Action(Action::Select | Action::Review) => {
                return open(self);
            }
            Input::Row(row) if row == self.selected => return open(self),
            Input::Action(Action::Move(Direction::RIGHT)) => self.show(self.tab as usize + 1),
            Input::Action(Action::Move(Direction::LEFT)) => self.show(self.tab as usize + Tab::ALL.len() - 1),
            Input::Tab(tab) => self.show(tab),
            _ => self.selected = self.selection(session).after(&input).unwrap_or(self.selected),
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, session: &Session) {
        let header = Header {
            title: "Scores",
            tabs: &Tab::NAMES,
            selected: self.tab as usize,
            notes: &[],
            theme: page.theme,
        };
        frame.render_stateful_widget(header, page.header, &mut page.clicks);
        let body = page.body.inner(Margin::new(0, (page.body.height > 12).into()));
        let selection = self.selection(session);
        let rows = selection.visible(GridView::rows_area(body));
        let key = (self.tab, rows.clone(), session.revision());
        match self.shown.get(key, || self.tab.grid(session, rows, &self.clock)) {
            Ok(grid) => frame.render_stateful_widget(
                GridView { grid, selection, theme: page.theme },
                body,
                &mut page.clicks,
            ),
            Err(error) => frame.render_widget(wrapped(sentence(error), body.width).0, body),
        }
    }

    fn status(&self, session: &Session) -> Notice {
        match session.has_scores() {
            true => {
                Notice::plain(format!("{} on record.", count(session.view().scores().games() as u64, "game")))
            }
            false => Notice::plain("Reading the record..."),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let open = match self.tab {
            Tab::Games | Tab::Tournaments => Some(Action::Select),
            Tab::Players | Tab::Boards => Some(Action::Rename),
        };
        open.into_iter()
            .chain([Action::Move(Direction::RIGHT), Action::Remove, Action::Help, Action::Back])
            .collect()
    }
}
