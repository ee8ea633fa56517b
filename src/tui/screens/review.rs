//! Stepping through a finished game, starting from the move that decided it.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::overlay::Analyst;
use super::{Effect, Page, Screen};
use crate::engine::{Direction, Position};
use crate::play::{Command, Game};
use crate::solver::Finding;
use crate::store::Ledger;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{BoardView, Selection, Viewport, beside_pane, wrapped};
use crate::wording::{self, tables};

pub struct Review {
    game: Game,
    /// The game as far as the move on show.
    shown: Position,
    finding: Option<Finding>,
    /// Once the player has stepped, a late finding no longer moves the board.
    has_stepped: bool,
    analyst: Analyst,
    viewport: Viewport,
    /// Whether the pane had no room, so that the status line must speak for it.
    is_folded: bool,
}

impl Review {
    pub fn new(game: Game) -> Review {
        Review {
            shown: game.position.clone(),
            game,
            finding: None,
            has_stepped: false,
            analyst: Analyst::default(),
            viewport: Viewport::default(),
            is_folded: false,
        }
    }

    fn ply(&self) -> usize {
        self.shown.moves().len()
    }

    /// The number, from 1, of the deciding mistake.
    fn mistake(&self) -> Option<usize> {
        match &self.finding {
            Some(Finding::Mistake(mistake)) => Some(mistake.ply + 1),
            _ => None,
        }
    }

    fn describe(&self, ply: usize) -> String {
        let Some(before) = ply.checked_sub(1) else { return "Start".to_owned() };
        let position = &self.game.position;
        let flag = if self.mistake() == Some(ply) { "  mistake" } else { "" };
        format!(
            "{ply}. {} {}{flag}",
            position.mover_at(before),
            position.board().label(position.moves()[before])
        )
    }

    fn finding(&self) -> String {
        let found = self.finding.as_ref().map(|finding| wording::finding(&self.game, finding));
        found.unwrap_or_else(|| "Looking for the deciding move...".to_owned())
    }

    fn progress(&self) -> String {
        let (ply, plies) = (self.ply(), self.game.position.moves().len());
        match (self.shown.moves().last(), self.game.outcome()) {
            (_, Some(outcome)) if ply == plies => {
                format!("Move {ply} of {plies}. {}.", wording::past_result(&self.game.players, outcome))
            }
            (Some(&square), _) => {
                let player = &self.game.players[self.shown.mover_at(ply - 1)];
                format!("Move {ply} of {plies}: {player} played {}.", self.game.board().label(square))
            }
            (None, _) => "Before the first move.".to_owned(),
        }
    }

    /// On the mistake, or on the last move, play goes on from just before it: a chance to do better.
    fn play_on(&self) -> Vec<Effect> {
        let retry = self.mistake() == Some(self.ply()) || self.shown.outcome().is_some();
        let position = self.shown.rewound(self.ply() - usize::from(retry));
        let practice = Command::Practise(Box::new(Game { position, ..self.game.clone() }));
        vec![Effect::Do(practice), Effect::CloseAll, Effect::tell("Practice: not scored. n leaves it.")]
    }
}

impl Screen for Review {
    fn context(&self) -> Context {
        Context::Review
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        let step = match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Play) => return self.play_on(),
            Input::Action(Action::Analysis) => {
                if let Err(refusal) = ledger.session().allows_study_of(self.game.board()) {
                    return vec![Effect::refuse(refusal)];
                }
                self.analyst.is_on ^= true;
                return Vec::new();
            }
            Input::Action(Action::Move(Direction::LEFT)) => Action::Move(Direction::UP).into(),
            Input::Action(Action::Move(Direction::RIGHT)) => Action::Move(Direction::DOWN).into(),
            other => other,
        };
        if let Some(ply) = Selection::new(self.ply(), self.game.position.moves().len() + 1).after(&step) {
            (self.shown, self.has_stepped) = (self.game.position.rewound(ply), true);
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Ledger) {
        let (game, opener) = (&self.game, self.game.board().opener());
        let [first, second] = [opener, opener.other()].map(|mark| format!("{mark} {}", game.players[mark]));
        page.title(frame, &format!("{}: {first} v {second}", tables::board_name(game.board())));
        let [board, pane] = beside_pane(game.board().shape(), page.body);
        let overlay = self.analyst.overlay(&self.shown).map(|overlay| &overlay.scores);
        frame.render_stateful_widget(
            BoardView::of(&self.shown, page.theme).overlay(overlay),
            board,
            &mut self.viewport,
        );

        self.is_folded = pane.height == 1;
        if self.is_folded {
            return frame.render_widget(Line::styled(self.progress(), FAINT).centered(), pane);
        }
        let (inside, warning) = (page.pane(frame, pane, "Review"), page.theme.warning());
        let culprit = self.mistake().map(|number| {
            Line::styled(
                format!("{}, move {number}:", game.players[game.position.mover_at(number - 1)]),
                warning,
            )
        });
        let finding = self.finding();
        let (text, rows) =
            wrapped(Vec::from_iter(culprit.into_iter().chain([Line::styled(finding, STRONG)])), inside.width);
        let [top, list] = Layout::vertical([Constraint::Length(rows + 1), Constraint::Fill(1)]).areas(inside);
        frame.render_widget(text, top);
        page.rows(frame, list, Selection::new(self.ply(), game.position.moves().len() + 1), |ply| {
            Span::styled(self.describe(ply), if self.mistake() == Some(ply) { warning } else { Style::new() })
                .into()
        });
    }

    fn status(&self, _: &Ledger) -> Notice {
        Notice::plain(match self.analyst.overlay(&self.shown) {
            Some(_) => Analyst::legend(&self.shown),
            None if self.is_folded => self.finding(),
            None => self.progress(),
        })
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        vec![
            Action::Play,
            Action::Move(Direction::LEFT),
            Action::Move(Direction::RIGHT),
            Action::Analysis,
            Action::Help,
            Action::Back,
        ]
    }

    fn request(&self, _: &Ledger) -> Option<Request> {
        let review = || {
            self.finding
                .is_none()
                .then(|| Request { position: self.game.position.clone(), task: Task::Review })
        };
        self.analyst.request(&self.shown).or_else(review)
    }

    fn receive(&mut self, update: Update, _: &Ledger) -> Vec<Effect> {
        match update {
            Update::Review(finding) => {
                self.finding = Some(finding);
                if let Some(ply) = self.mistake().filter(|_| !self.has_stepped) {
                    self.shown = self.game.position.rewound(ply);
                }
            }
            _ => self.analyst.receive(&self.shown, &update),
        }
        Vec::new()
    }
}
