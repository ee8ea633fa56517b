//! A tournament's cross-table, while it runs or once it is over.

use ratatui::Frame;
use ratatui::style::Style;
use ratatui::text::{Line, Text};
use unicode_width::UnicodeWidthStr;

use super::form::Form;
use super::{Effect, Page, Screen};
use crate::play::{Command, Tournament};
use crate::store::Ledger;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, STRONG};
use crate::wording::{self, tables};

pub struct Standings {
    tournament: Tournament,
}

impl Standings {
    pub fn of(tournament: &Tournament) -> Standings {
        Standings { tournament: tournament.clone() }
    }

    /// The tournament on the current board, if there is one.
    pub fn current(ledger: &Ledger) -> Option<Standings> {
        ledger.session().contest().map(|contest| Standings::of(&contest.tournament))
    }

    /// What can be done with this tournament.
    fn actions(&self, ledger: &Ledger) -> Vec<Action> {
        let is_current =
            ledger.session().contest().is_some_and(|contest| contest.tournament.id == self.tournament.id);
        match (is_current, self.tournament.is_over()) {
            (true, false) => vec![Action::Remove, Action::Tournament],
            (true, true) => vec![Action::Rematch, Action::NewGame, Action::Tournament],
            (false, false) => vec![Action::Select],
            (false, true) => Vec::new(),
        }
    }
}

impl Screen for Standings {
    fn context(&self) -> Context {
        Context::Standings
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        let leave = || vec![Effect::Do(Command::LeaveTournament), Effect::CloseAll];
        match input {
            Input::Action(Action::Back) => vec![Effect::Close],
            Input::Action(action) if !self.actions(ledger).contains(&action) => Vec::new(),
            Input::Action(Action::Rematch) => vec![Effect::Do(Command::Rematch), Effect::CloseAll],
            Input::Action(Action::NewGame) => leave(),
            Input::Action(Action::Remove) => leave(),
            Input::Action(Action::Select) => vec![
                Effect::Do(Command::ResumeTournament(Box::new(self.tournament.clone()))),
                Effect::CloseAll,
            ],
            Input::Action(Action::Tournament) => vec![Effect::Close, Effect::open(Form::new(ledger))],
            _ => Vec::new(),
        }
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Ledger) {
        page.title(frame, &format!("Tournament on {}", tables::board_name(&self.tournament.board)));
        let body = page.body;
        let lines = tables::cross_table(&self.tournament).lines(body.width.into());
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let (width, height) = (width as u16, lines.len() as u16);
        let area = match width + 4 <= body.width && height + 2 <= body.height {
            true => page.pane(frame, centred(body, width + 4, height + 2), "Cross-table"),
            false => centred(body, width, height),
        };
        let styles = [FAINT, STRONG].into_iter().chain(std::iter::repeat(Style::new()));
        frame.render_widget(
            Text::from_iter(lines.into_iter().zip(styles).map(|(line, style)| Line::styled(line, style))),
            area,
        );
    }

    fn status(&self, _: &Ledger) -> Notice {
        let results = &self.tournament;
        let progress = || {
            Notice::plain(format!("{} of {} games played.", results.played(), self.tournament.scheduled()))
        };
        wording::champions(&results.champions()).map_or_else(progress, Notice::result)
    }

    fn footer(&self, ledger: &Ledger) -> Vec<Action> {
        [self.actions(ledger), vec![Action::Help, Action::Back]].concat()
    }
}
