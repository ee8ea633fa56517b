//! The puzzle screen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::cursor::{Cursor, SquareInput};
use super::{Effect, Page, Screen, Typing};
use crate::engine::Position;
use crate::play::{Attempt, Command, Feedback, PuzzleCommand, PuzzleRun, PuzzleTally, View};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{Annotations, BoardView, Notice, beside_small_pane};
use crate::wording::{self, sentence, tables};

pub struct PuzzleScreen {
    run: PuzzleRun,
    /// The command that the search thread is carrying out.
    pending: Option<PuzzleCommand>,
    /// Why there is no puzzle, if there is none.
    failure: String,
    cursor: Cursor,
}

impl PuzzleScreen {
    pub fn open(run: PuzzleRun, view: &View) -> Effect {
        if let Err(refusal) = view.allows_study_of(run.board()) {
            return Effect::refuse(refusal);
        }
        let pending = Some(PuzzleCommand::Next);
        Effect::open(PuzzleScreen { run, pending, failure: String::new(), cursor: Cursor::default() })
    }

    /// The puzzle on show. There is none while the next one is being made.
    fn attempt(&self) -> Option<&Attempt> {
        self.run.attempt().filter(|_| self.pending != Some(PuzzleCommand::Next))
    }

    fn render_pane(&self, page: &mut Page, pane: Rect, tally: PuzzleTally) {
        if pane.height == 1 {
            return page.draw(Line::styled(wording::puzzle_tally(tally), FAINT).centered(), pane);
        }
        let puzzle = self.attempt().map(|attempt| &attempt.puzzle);
        let figures = [
            ("To move", puzzle.map(|puzzle| puzzle.position.to_move().to_string()).unwrap_or_default()),
            ("Win in", puzzle.map(|puzzle| puzzle.wins_in.to_string()).unwrap_or_default()),
            ("Solved", tally.solved.to_string()),
            ("In a row", tally.run.to_string()),
            ("Best run", tally.best_run.to_string()),
        ];
        let mut lines = Vec::from_iter(figures.map(|(name, figure)| {
            Line::from_iter([Span::styled(format!("{name:.<10}"), FAINT), Span::styled(figure, STRONG)])
        }));
        lines.insert(2, Line::default());
        let inside = page.pane(centred(pane, pane.width, lines.len() as u16 + 2), "Puzzles");
        page.draw(Text::from(lines), inside);
    }
}

impl Screen for PuzzleScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Puzzles
    }

    fn typing(&self) -> Typing {
        self.cursor.typing()
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        let is_choice = matches!(
            input,
            Input::Action(Action::Select | Action::NextGame | Action::Undo) | Input::Click(_)
        );
        // Any input takes a wrong move back. A choice does only that, since it was made on another position.
        if self.attempt().is_some_and(Attempt::is_refuted) {
            self.run.dismiss_feedback();
            if is_choice {
                return Vec::new();
            }
        }
        if is_choice && self.attempt().is_some_and(Attempt::is_solved) {
            self.pending = Some(PuzzleCommand::Next);
            return Vec::new();
        }
        let is_open = self.pending.is_none() && self.attempt().is_some_and(|attempt| !attempt.is_solved());
        self.pending = match self.cursor.handle(input, self.run.board()) {
            SquareInput::Square(square) if is_open => Some(PuzzleCommand::Place(square)),
            SquareInput::Other(Input::Action(Action::Hint)) if is_open => Some(PuzzleCommand::Hint),
            SquareInput::Other(Input::Action(Action::NewGame)) => Some(PuzzleCommand::Next),
            SquareInput::Other(Input::Action(Action::Back)) => return vec![Effect::Close],
            SquareInput::Unreadable(reason) => return vec![Effect::refuse(reason)],
            _ => self.pending,
        };
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, session: &Session) {
        let board = self.run.board().clone();
        page.title(&format!("Puzzles on {}: {}", tables::board_name(&board), wording::aim(&board)));
        let [room, pane] = beside_small_pane(board.shape(), page.body);
        self.render_pane(page, pane, session.view().puzzles);

        let attempt = self.attempt();
        let (position, lines) = attempt.map_or((Position::new(board), Default::default()), Attempt::shown);
        let better = match attempt.and_then(|attempt| attempt.feedback) {
            Some(Feedback::Answer(square, _)) => vec![square],
            _ => Vec::new(),
        };
        let has_cursor = attempt.is_some_and(|attempt| !attempt.is_solved() && !attempt.is_refuted());
        let notes = Annotations { better, lines };
        let view = BoardView { notes: Some(&notes), ..BoardView::of(&position, page.theme) };
        self.cursor.render(page, room, &position, view, has_cursor);
    }

    fn status(&self, _: &Session) -> Notice {
        if let Some(prompt) = self.cursor.prompt() {
            return Notice::plain(prompt);
        }
        let attempt = match (self.pending, self.attempt()) {
            (Some(PuzzleCommand::Place(square)), _) => {
                return Notice::plain(format!("Trying {}...", self.run.board().label(square)));
            }
            (Some(_), None) => return Notice::plain("Making a puzzle..."),
            (None, None) => return Notice::warning(&self.failure),
            (_, Some(attempt)) => attempt,
        };
        let text = wording::puzzle_state(attempt);
        match attempt.feedback {
            Some(Feedback::Wrong { .. }) => Notice::warning(text),
            None if !attempt.is_solved() => Notice::plain(text),
            _ => Notice::result(text),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let main = match self.attempt() {
            None => Vec::new(),
            Some(attempt) if attempt.is_refuted() => vec![Action::Undo, Action::NewGame],
            Some(attempt) if attempt.is_solved() => vec![Action::NextGame],
            Some(_) => vec![Action::Select, Action::Hint, Action::NewGame],
        };
        [main, vec![Action::Help, Action::Back]].concat()
    }

    fn aim(&self, _: &Session) -> String {
        wording::aim(self.run.board())
    }

    fn request(&self, _: &Session) -> Option<Request> {
        let task = Task::Puzzle(Box::new(self.run.clone()), self.pending?);
        Some(Request { position: Position::new(self.run.board().clone()), task })
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        let Update::Puzzle(run, result) = update else { return Vec::new() };
        self.run = *run;
        let is_new = self.pending.take() == Some(PuzzleCommand::Next);
        // The cursor goes to a hint, and in a new puzzle to the last move, which is usually near the answer.
        let focus = self.run.attempt().and_then(|attempt| match attempt.feedback {
            Some(Feedback::Answer(square, _)) => Some(square),
            _ => attempt.position.moves().last().copied().filter(|_| is_new),
        });
        if let Some(square) = focus {
            self.cursor.point_at(self.run.board(), square);
        }
        match result {
            Ok(tally) => Vec::from_iter(tally.map(|solved| Effect::Do(Command::TryPuzzle { solved }))),
            Err(error) => {
                self.failure = sentence(error);
                vec![Effect::refuse(error)]
            }
        }
    }
}
