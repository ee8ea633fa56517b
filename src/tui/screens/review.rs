//! Stepping through a game, starting from the move that decided it.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::analyst::{self, Analyst};
use super::lesson::Lesson;
use super::{Effect, Page, Screen};
use crate::engine::{Direction, Position, Square};
use crate::play::{Command, Game};
use crate::solver::{Finding, Lines};
use crate::store::Session;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{BoardView, Selection, Viewport, beside_pane, wrapped};
use crate::wording::{self, tables};

/// The list of moves shows under the board if it takes at most this part of the rows.
const LIST_PART: u16 = 10;

pub struct Review {
    game: Game,
    /// The game as far as the move on show.
    shown: Position,
    finding: Option<(Finding, Lesson)>,
    /// Once the player has stepped, a late finding no longer moves the board.
    has_stepped: bool,
    /// Whether the list of moves has the screen to itself.
    is_listing: bool,
    analyst: Analyst,
    viewport: Viewport,
    /// Whether the pane had no room for the finding, so that the status line must give it.
    is_cramped: bool,
}

impl Review {
    pub fn new(game: Game) -> Review {
        Review {
            shown: game.position.clone(),
            game,
            finding: None,
            has_stepped: false,
            is_listing: false,
            analyst: Analyst::default(),
            viewport: Viewport::default(),
            is_cramped: false,
        }
    }

    fn ply(&self) -> usize {
        self.shown.moves().len()
    }

    fn selection(&self) -> Selection {
        Selection::new(self.ply(), self.game.position.moves().len() + 1)
    }

    /// The number, from 1, of the move that the finding blames.
    fn mistake(&self) -> Option<usize> {
        self.finding.as_ref()?.0.mistake().map(|mistake| mistake.ply + 1)
    }

    /// The finding, while the board is at the move that it is about.
    fn lesson(&self) -> Option<&Lesson> {
        self.finding.as_ref().map(|(_, lesson)| lesson).filter(|lesson| lesson.position == self.shown)
    }

    fn lesson_for(&self, finding: &Finding) -> Lesson {
        let (game, text) =
            (&self.game.position, wording::review(&self.game.position, self.game.resigned, finding));
        let (plies, better) = match *finding {
            Finding::Mistake(ref mistake) | Finding::Doubt(ref mistake) => {
                let (better, lines, forced_line) =
                    (mistake.better.clone(), mistake.lines.clone(), mistake.forced_line.clone());
                return Lesson::new(game.rewound(mistake.ply + 1), text, better, lines, forced_line);
            }
            Finding::Unproven { plies, loser: Some(_) } => (plies, None),
            Finding::NeedlessResignation { better, .. } => (game.moves().len(), better),
            _ => (game.moves().len(), None),
        };
        Lesson::new(game.rewound(plies), text, Vec::from_iter(better), Lines::default(), Vec::new())
    }

    fn finding(&self) -> &str {
        self.finding.as_ref().map_or("Looking for the deciding move...", |(_, lesson)| &lesson.text)
    }

    fn describe(&self, ply: usize) -> String {
        let Some(before) = ply.checked_sub(1) else { return "Start".to_owned() };
        let position = &self.game.position;
        let flag = match &self.finding {
            _ if self.mistake() != Some(ply) => "",
            Some((Finding::Doubt(_), _)) => "  mistake?",
            _ => "  mistake",
        };
        format!(
            "{ply}. {} {}{flag}",
            position.mover_at(before),
            position.board().label(position.moves()[before])
        )
    }

    /// Who made the move with this number, from 1.
    fn mover_of(&self, number: usize) -> String {
        wording::side(&self.game.players, self.game.kind, self.game.position.mover_at(number - 1))
    }

    fn progress(&self) -> String {
        let (ply, plies) = (self.ply(), self.game.position.moves().len());
        match (self.shown.moves().last(), self.game.outcome()) {
            (_, Some(outcome)) if ply == plies => {
                let how = if self.game.resigned.is_some() { " by resignation" } else { "" };
                format!(
                    "Move {ply} of {plies}. {}{how}.",
                    wording::past_result(&self.game.players, self.game.kind, outcome)
                )
            }
            (Some(&square), _) => {
                let player = self.mover_of(ply);
                format!("Move {ply} of {plies}: {player} played {}.", self.game.board().label(square))
            }
            (None, _) => "Before the first move.".to_owned(),
        }
    }

    /// On the mistake, or on the last move, play goes on from just before it: a chance to do better.
    fn play_on(&self) -> Vec<Effect> {
        let retry = self.mistake() == Some(self.ply()) || self.shown.outcome().is_some();
        let position = self.shown.rewound(self.ply() - usize::from(retry));
        Effect::practise(Command::Practise(Box::new(Game { position, ..self.game.clone() })))
    }

    fn render_pane(&mut self, frame: &mut Frame, page: &mut Page, pane: Rect) {
        if pane.height == 1 {
            self.is_cramped = true;
            return frame.render_widget(Line::styled(self.progress(), FAINT).centered(), pane);
        }
        let (inside, warning) = (page.pane(frame, pane, "Review"), page.theme.warning());
        let culprit = self.mistake().map(|number| {
            let player = self.mover_of(number);
            Line::styled(format!("{player}, move {number}:"), warning)
        });
        let lines =
            Vec::from_iter(culprit.into_iter().chain([Line::styled(self.finding().to_owned(), STRONG)]));
        let (text, rows) = wrapped(lines, inside.width);
        self.is_cramped = rows + 2 > inside.height;
        let rows = if self.is_cramped { 0 } else { rows + 1 };
        let [top, list] = Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(inside);
        frame.render_widget(text, top);
        page.rows(frame, list, self.selection(), |ply| {
            Span::styled(self.describe(ply), if self.mistake() == Some(ply) { warning } else { Style::new() })
                .into()
        });
    }
}

impl Screen for Review {
    fn context(&self) -> Context {
        Context::Review
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let is_step = input == Action::Step.into();
        let was_aside = std::mem::take(&mut self.is_listing)
            | self.finding.as_mut().is_some_and(|(_, lesson)| !is_step && lesson.stop());
        let step = match input {
            Input::Action(Action::Back | Action::List) if was_aside => return Vec::new(),
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Play) => return self.play_on(),
            Input::Action(Action::Move(Direction::LEFT)) => Action::Move(Direction::UP).into(),
            Input::Action(Action::Move(Direction::RIGHT)) => Action::Move(Direction::DOWN).into(),
            other => other,
        };
        match (&step, &mut self.finding) {
            (Input::Action(Action::List), _) => self.is_listing = true,
            (Input::Action(Action::Step), Some((_, lesson))) if lesson.has_line() => {
                self.shown.clone_from(&lesson.position);
                lesson.step();
            }
            (Input::Action(Action::Step), _) => return vec![Effect::tell("No forced line follows here.")],
            (Input::Action(Action::Analysis), _) => match session.view().allows_study_of(self.game.board()) {
                Ok(()) => self.analyst.is_on ^= true,
                Err(refusal) => return vec![Effect::refuse(refusal)],
            },
            _ => {}
        }
        if let Some(ply) = self.selection().after(&step) {
            (self.shown, self.has_stepped) = (self.game.position.rewound(ply), true);
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Session) {
        let (game, opener) = (&self.game, self.game.board().opener());
        let [first, second] = [opener, opener.other()].map(|mark| format!("{mark} {}", game.players[mark]));
        page.title(frame, &format!("{}: {first} v {second}", tables::board_name(game.board())));

        // It has whole rows and no border, so that selecting it copies nothing else.
        let (list, rows) = wrapped(Square::list(game.position.moves()), page.body.width);
        if self.is_listing {
            return frame.render_widget(list, page.body);
        }
        let rows = if rows <= page.body.height / LIST_PART { rows } else { 0 };
        let [body, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(page.body);
        frame.render_widget(list.centered().style(FAINT), below);

        let [board, pane] = beside_pane(game.board().shape(), body);
        let lesson =
            self.finding.as_ref().map(|(_, lesson)| lesson).filter(|lesson| lesson.position == self.shown);
        let survey = self.analyst.survey(&self.shown).filter(|_| !lesson.is_some_and(Lesson::is_stepping));
        let (position, notes) = lesson.filter(|_| survey.is_none()).map(Lesson::shown).unzip();
        let view = BoardView::of(position.unwrap_or(&self.shown), page.theme).notes(notes).survey(survey);
        frame.render_stateful_widget(view, board, &mut self.viewport);
        self.render_pane(frame, page, pane);
    }

    fn status(&self, _: &Session) -> Notice {
        match (self.lesson(), self.analyst.survey(&self.shown)) {
            _ if self.is_listing => Notice::plain("Hold Shift to select it and copy."),
            (Some(lesson), _) if lesson.is_stepping() => Notice::result(lesson.caption()),
            (_, Some(survey)) => Notice::plain(analyst::legend(&self.shown, survey)),
            (lesson, _) if self.is_cramped && (lesson.is_some() || self.finding.is_none()) => {
                Notice::plain(self.finding())
            }
            _ => Notice::plain(self.progress()),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        if self.is_listing {
            return vec![Action::Back];
        }
        let step = self.lesson().is_some_and(Lesson::has_line).then_some(Action::Step);
        let always = [
            Action::Play,
            Action::Move(Direction::LEFT),
            Action::Move(Direction::RIGHT),
            Action::List,
            Action::Help,
            Action::Back,
        ];
        step.into_iter().chain(always).collect()
    }

    fn aim(&self, _: &Session) -> String {
        wording::aim(self.game.board())
    }

    fn request(&self, _: &Session) -> Option<Request> {
        let review = || Request {
            position: self.game.position.clone(),
            task: Task::Review { resigned: self.game.resigned },
        };
        self.analyst.request(&self.shown).or_else(|| self.finding.is_none().then(review))
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        match update {
            Update::Review(finding) => {
                let lesson = self.lesson_for(&finding);
                if !self.has_stepped {
                    self.shown.clone_from(&lesson.position);
                }
                self.finding = Some((finding, lesson));
            }
            Update::Survey(survey) => self.analyst.receive(&self.shown, survey),
            _ => {}
        }
        Vec::new()
    }
}
