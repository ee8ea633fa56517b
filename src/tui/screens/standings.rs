//! A tournament's cross-table, while it runs or once it is over.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::form::Form;
use super::{Effect, Env, Input, Notice, Screen};
use crate::engine::Board;
use crate::play::{Command, Results, Tournament};
use crate::tui::canvas::{Canvas, centred};
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::tabs;
use crate::wording::{self, tables};

pub struct Standings {
    tournament: Arc<Tournament>,
    board: Arc<Board>,
}

impl Standings {
    /// The tournament on the current board, if there is one.
    pub fn current(env: &Env) -> Option<Standings> {
        let table = env.session.table();
        let (fixture, _) = table.tournament.as_ref()?;
        Some(Standings { tournament: fixture.tournament().clone(), board: table.board().clone() })
    }

    pub fn past(results: &Results) -> Standings {
        Standings { tournament: results.tournament.clone(), board: results.board.clone() }
    }

    /// What can be done with this tournament. A past one can only be looked at.
    fn actions(&self, env: &Env) -> Vec<Action> {
        match Standings::current(env).filter(|current| current.tournament == self.tournament) {
            Some(_) if env.session.table().has_unfinished_tournament() => {
                vec![Action::Remove, Action::Tournament]
            }
            Some(_) => vec![Action::Rematch, Action::NewGame, Action::Tournament],
            None => Vec::new(),
        }
    }
}

impl Screen for Standings {
    fn context(&self) -> Context {
        Context::Standings
    }

    fn handle(&mut self, input: Input, env: &Env) -> Vec<Effect> {
        let leave = || vec![Effect::Do(Command::LeaveTournament), Effect::CloseAll];
        match input {
            Input::Action(Action::Back) => vec![Effect::Close],
            Input::Action(action) if !self.actions(env).contains(&action) => Vec::new(),
            Input::Action(Action::Rematch) => vec![Effect::Do(Command::Rematch), Effect::CloseAll],
            Input::Action(Action::NewGame) => leave(),
            Input::Action(Action::Remove) => vec![Effect::ask("Abandon this tournament? (y/n)", leave())],
            Input::Action(Action::Tournament) => vec![Effect::Close, Effect::open(Form::new(env))],
            _ => Vec::new(),
        }
    }

    fn draw(&self, canvas: &mut Canvas, header: Rect, body: Rect, env: &Env) {
        tabs::title(canvas, header, &format!("Tournament on {}", tables::board_name(&self.board)));
        let lines = tables::cross_table(&env.session.scores().results(&self.tournament, &self.board))
            .lines(body.width.into());
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let (width, height) = (width as u16, lines.len() as u16);
        let mut area = match width + 4 <= body.width && height + 2 <= body.height {
            true => canvas.pane(centred(body, width + 4, height + 2), "Cross-table"),
            false => centred(body, width, height),
        };
        for (line, style) in
            lines.iter().zip([FAINT, STRONG].into_iter().chain(std::iter::repeat(Style::new())))
        {
            canvas.next_line(&mut area, Span::styled(line, style));
        }
    }

    fn status(&self, env: &Env) -> Notice {
        let results = env.session.scores().results(&self.tournament, &self.board);
        let progress = || {
            Notice::plain(format!("{} of {} games played.", results.played(), self.tournament.game_count()))
        };
        wording::champions(&results.champions()).map_or_else(progress, Notice::result)
    }

    fn footer(&self, env: &Env) -> Vec<Action> {
        [self.actions(env), vec![Action::Help, Action::Back]].concat()
    }
}
