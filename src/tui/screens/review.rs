//! The review screen: a game move by move, with its mistakes and a graph of its course.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use super::explanation::Explanation;
use super::{Effect, Page, Screen};
use crate::engine::{Direction, Position, Square};
use crate::play::{Command, Game, GameKind};
use crate::solver::{Analysis, Assessment, GameReview, Lines, Mistake};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::jobs::{Query, Request, Update};
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{self, Annotations, BoardView, Graph, Notice, Selection, beside_pane, wrapped};
use crate::wording::{self, tables};

/// The fewest rows of the list of moves, and of the graph, that are of any use.
const LEAST_ROWS: u16 = 3;
/// The graph is this high where the pane has room.
const GRAPH_ROWS: u16 = 5;

pub struct ReviewScreen {
    game: Game,
    /// The game as far as the move on show.
    shown: Position,
    review: Query<GameReview>,
    /// The mistake that the move on show is, if it is one.
    explanation: Option<Explanation>,
    /// Until the player presses a key, the board goes to wherever the review finds that the game was decided.
    is_following: bool,
    /// Whether the list of moves has the screen to itself.
    is_listing: bool,
    analysis: Option<Query<Analysis>>,
    /// Whether the pane had no room for the coach's words, so that the status line must give them.
    is_pane_too_small: bool,
}

impl ReviewScreen {
    pub fn new(game: Game) -> ReviewScreen {
        ReviewScreen {
            shown: game.position.clone(),
            review: Query::review(game.position.clone()),
            game,
            explanation: None,
            is_following: true,
            is_listing: false,
            analysis: None,
            is_pane_too_small: false,
        }
    }

    fn ply(&self) -> usize {
        self.shown.moves().len()
    }

    fn selection(&self) -> Selection {
        Selection::new(self.ply(), self.game.position.moves().len() + 1)
    }

    fn mistake(&self) -> Option<&Mistake> {
        self.review.report.mistake_at(self.ply())
    }

    fn is_stepping(&self) -> bool {
        self.explanation.as_ref().is_some_and(Explanation::is_stepping)
    }

    /// The analysis of the position on show, if it is switched on and there is a move to analyse.
    fn analysis(&self) -> Option<&Query<Analysis>> {
        self.analysis.as_ref().filter(|_| self.shown.outcome().is_none() && !self.is_stepping())
    }

    fn go_to(&mut self, ply: usize) {
        self.shown = self.game.position.rewound(ply);
        self.explanation = self.mistake().map(|mistake| {
            let notes = Annotations { better: mistake.better.clone(), lines: mistake.lines.clone() };
            let text = wording::mistake(&self.game.position, mistake);
            Explanation::new(self.shown.clone(), text, notes, mistake.forced_line.clone())
        });
        if let Some(analysis) = &mut self.analysis {
            analysis.follow(&self.shown);
        }
    }

    /// Goes to the nearest mistake after or before the move on show, and round again from the other end.
    fn jump(&mut self, is_forward: bool) -> Vec<Effect> {
        let plies = || self.review.report.mistakes.iter().map(|mistake| mistake.ply + 1);
        let target = match is_forward {
            true => plies().find(|&ply| ply > self.ply()).or(plies().next()),
            false => plies().rfind(|&ply| ply < self.ply()).or(plies().next_back()),
        };
        let Some(ply) = target else { return vec![Effect::tell("No mistake has been found.")] };
        self.go_to(ply);
        Vec::new()
    }

    /// On a mistake, or on the last move, play goes on from just before it: a chance to do better.
    fn play_on(&self) -> Vec<Effect> {
        let retry = self.mistake().is_some() || self.shown.outcome().is_some();
        let position = self.shown.rewound(self.ply() - usize::from(retry));
        Effect::practise(Command::PractiseGame(Box::new(Game { position, ..self.game.clone() })))
    }

    /// Who made the move with this number, from 1.
    fn mover_of(&self, number: usize) -> String {
        wording::side(&self.game.players, self.game.kind, self.game.position.mover_at(number - 1))
    }

    fn summary(&self) -> String {
        match &self.review.report {
            review if review.assessments.is_empty() => "Looking for mistakes...".to_owned(),
            review => wording::review_summary(&self.game.position, self.game.resigned, review),
        }
    }

    fn progress(&self) -> String {
        let (ply, plies) = (self.ply(), self.game.position.moves().len());
        match (self.shown.moves().last(), self.game.outcome()) {
            (_, Some(outcome)) if ply == plies => {
                let how = if self.game.resigned.is_some() { " by resignation" } else { "" };
                let result = wording::past_result(&self.game.players, self.game.kind, outcome);
                format!("Move {ply} of {plies}. {result}{how}.")
            }
            (Some(&square), _) => {
                let player = self.mover_of(ply);
                format!("Move {ply} of {plies}: {player} played {}.", self.game.board().label(square))
            }
            (None, _) => "Before the first move.".to_owned(),
        }
    }

    /// The row of the list for the position after this many moves.
    fn row(&self, ply: usize, warning: Style) -> Line<'static> {
        let Some(before) = ply.checked_sub(1) else { return "Start".into() };
        let position = &self.game.position;
        let text = format!(
            "{ply}. {} {}",
            position.mover_at(before),
            position.board().label(position.moves()[before])
        );
        match self.review.report.mistake_at(ply) {
            Some(mistake) if mistake.is_proven => Span::styled(text + "  mistake", warning).into(),
            Some(_) => Span::styled(text + "  mistake?", warning).into(),
            None => text.into(),
        }
    }

    /// The summary, the graph, the list of moves and the mistake on show, from the top down. Where they do
    /// not all fit, the words go to the status line.
    fn render_pane(&mut self, page: &mut Page, pane: Rect) {
        if pane.height == 1 {
            self.is_pane_too_small = true;
            return page.draw(Line::styled(self.progress(), FAINT).centered(), pane);
        }
        let (review, warning) = (&self.review.report, page.theme.warning());
        let width = widgets::pane("", pane, page.theme).inner(pane).width;
        let about = |mistake: &Mistake| {
            let heading = format!("{}, move {}:", self.mover_of(mistake.ply + 1), mistake.ply + 1);
            let text = wording::mistake(&self.game.position, mistake);
            wrapped(vec![Line::styled(heading, warning), Line::styled(text, STRONG)], width)
        };
        // There is room for the longest mistake on every move, so that stepping moves nothing else.
        let mut mistake_rows = review.mistakes.iter().map(|mistake| about(mistake).1).max().unwrap_or(0);
        let (summary, mut summary_rows) = wrapped(self.summary(), width);
        let has_estimates =
            review.assessments.iter().any(|assessment| matches!(assessment, Assessment::Estimated(_)));
        let legend_rows = u16::from(has_estimates);

        let mut spare = page.body.height.saturating_sub(2 + 2 * LEAST_ROWS + legend_rows);
        let is_pane_too_small = summary_rows + mistake_rows > spare;
        if is_pane_too_small {
            (summary_rows, mistake_rows) = (0, 0);
        }
        spare -= summary_rows + mistake_rows;
        let mut take =
            |rows: u16| spare.checked_sub(rows).map_or(0, |left| std::mem::replace(&mut spare, left) - left);
        let graph_rows = LEAST_ROWS + take(GRAPH_ROWS - LEAST_ROWS);
        let gap = take(3) / 3;
        let list_rows = (LEAST_ROWS + spare).min(self.selection().length as u16);
        let rows = [
            summary_rows + gap.min(summary_rows),
            graph_rows,
            legend_rows + gap,
            list_rows,
            gap.min(mistake_rows),
            mistake_rows,
        ];

        let area = centred(
            Rect { y: page.body.y, height: page.body.height, ..pane },
            pane.width,
            rows.iter().sum::<u16>() + 2,
        );
        let [top, graph, legend, list, _, bottom] =
            Layout::vertical(rows.map(Constraint::Length)).areas(page.pane(area, "Review"));
        page.draw(summary, top);
        let view = Graph { review, current: self.ply(), theme: page.theme };
        page.draw_clickable(view, graph);
        if has_estimates {
            page.draw(Line::styled(Graph::legend(page.theme), FAINT), legend);
        }
        page.rows(list, self.selection(), |ply| self.row(ply, warning));
        if let Some(mistake) = self.mistake() {
            page.draw(about(mistake).0, bottom);
        }
        self.is_pane_too_small = is_pane_too_small;
    }

    /// The game in both notations. It has whole rows and no border, so that selecting it copies nothing else.
    fn render_lists(&self, page: &mut Page) {
        let moves = self.game.position.moves();
        let letters: Vec<_> = moves.iter().map(|square| square.in_letters()).collect();
        let text = Text::from_iter([
            Square::list(moves).into(),
            Line::default(),
            Line::styled("In letters, for other programs:", FAINT),
            letters.join(" ").into(),
        ]);
        page.draw(wrapped(text, page.body.width).0, page.body);
    }
}

impl Screen for ReviewScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Review
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        self.is_following = false;
        let was_listing = std::mem::take(&mut self.is_listing);
        if self.explanation.as_mut().is_some_and(|explanation| explanation.handle(&input)) {
            return Vec::new();
        }
        let step = match input {
            Input::Action(Action::Back | Action::ListMoves) if was_listing => return Vec::new(),
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Play) => return self.play_on(),
            Input::Action(Action::NextMistake) => return self.jump(true),
            Input::Action(Action::PreviousMistake) => return self.jump(false),
            Input::Action(Action::ForcedLine) => {
                return vec![Effect::tell("Nothing is forced after this move.")];
            }
            Input::Action(Action::Move(Direction::LEFT)) => Action::Move(Direction::UP).into(),
            Input::Action(Action::Move(Direction::RIGHT)) => Action::Move(Direction::DOWN).into(),
            other => other,
        };
        self.is_listing = step == Action::ListMoves.into();
        if step == Action::Analysis.into() {
            if let Err(refusal) = session.view().allows_study_of(self.game.board()) {
                return vec![Effect::refuse(refusal)];
            }
            self.analysis = self.analysis.is_none().then(|| Query::analysis(self.shown.clone()));
        }
        if let Some(ply) = self.selection().after(&step) {
            self.go_to(ply);
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        let game = &self.game;
        // The moves of a practice game may have come from a list, and not from its players.
        let side = |mark| match game.kind {
            GameKind::Practice => format!("{mark}"),
            _ => format!("{mark} {}", game.players[mark]),
        };
        let [first, second] = game.board().marks().map(side);
        page.title(&format!("{}: {first} v {second}", tables::board_name(game.board())));
        if self.is_listing {
            return self.render_lists(page);
        }

        let [board, pane] = beside_pane(game.board().shape(), page.body);
        let analysis = self.analysis().map(|query| &query.report);
        // Someone who resigned too soon is shown the move that they had.
        let is_resigner_to_move = game.resigned == Some(self.shown.to_move()) && self.shown == game.position;
        let review = &self.review.report;
        let missed =
            review.best_next.filter(|_| is_resigner_to_move && !review.is_lost_for(self.shown.to_move()));
        let resignation = Annotations { better: Vec::from_iter(missed), lines: Lines::default() };
        let (position, notes) =
            self.explanation.as_ref().map_or((&self.shown, &resignation), Explanation::shown);
        let notes = analysis.is_none().then_some(notes);
        page.board(board, BoardView { notes, analysis, ..BoardView::of(position, page.theme) });
        self.render_pane(page, pane);
    }

    fn status(&self, _: &Session) -> Notice {
        match (&self.explanation, self.analysis()) {
            _ if self.is_listing => Notice::plain("Hold Shift to select it and copy."),
            (Some(explanation), _) if explanation.is_stepping() => Notice::result(explanation.caption()),
            (_, Some(query)) => Notice::plain(wording::analysis(&self.shown, &query.report, query.is_done)),
            (Some(explanation), _) if self.is_pane_too_small => Notice::plain(explanation.caption()),
            _ if self.is_pane_too_small && (self.is_following || self.shown == self.game.position) => {
                Notice::plain(self.summary())
            }
            _ => Notice::plain(self.progress()),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let (earlier, later) = (Action::Move(Direction::LEFT), Action::Move(Direction::RIGHT));
        if self.is_listing {
            return vec![Action::Back];
        }
        if self.is_stepping() {
            return vec![earlier, later, Action::Back];
        }
        let jump = (!self.review.report.mistakes.is_empty()).then_some(Action::NextMistake);
        let step = self.explanation.as_ref().is_some_and(Explanation::has_line).then_some(Action::ForcedLine);
        let always = [Action::Play, Action::ListMoves, earlier, later, Action::Help, Action::Back];
        jump.into_iter().chain(step).chain(always).collect()
    }

    fn aim(&self, _: &Session) -> String {
        wording::aim(self.game.board())
    }

    fn request(&self, _: &Session) -> Option<Request> {
        self.analysis().and_then(Query::request).or_else(|| self.review.request())
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        if self.analysis().and_then(Query::request).is_some() {
            self.analysis.iter_mut().for_each(|analysis| analysis.receive(&update));
            return Vec::new();
        }
        self.review.receive(&update);
        let review = &self.review.report;
        let last_mistake = review.mistakes.last().map(|mistake| mistake.ply + 1);
        let forced_from = review.forced_win().map(|(_, ply)| ply).filter(|&ply| ply > 0);
        if self.is_following {
            self.go_to(last_mistake.or(forced_from).unwrap_or(self.game.position.moves().len()));
        } else if !self.is_stepping() {
            self.go_to(self.ply());
        }
        Vec::new()
    }
}
