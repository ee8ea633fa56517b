//! One puzzle after another.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::lesson::Lesson;
use super::pointer::{Pointed, Pointer};
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Position, Square};
use crate::play::{Attempt, Command, PuzzleRun, View};
use crate::solver::{self, Lines, NoPuzzle, Ruling};
use crate::store::Session;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{BoardView, beside_pane, wrapped};
use crate::wording::{self, sentence, tables};

pub struct Puzzles {
    run: PuzzleRun,
    /// `None` while one is being composed.
    attempt: Option<Result<Attempt, NoPuzzle>>,
    stage: Stage,
    pointer: Pointer,
}

enum Stage {
    Choosing,
    Judging(Square),
    /// A wrong move and its answer. The next key takes them back.
    Refuted(Lesson),
    WantsHint,
    Hinted(Lesson),
}

impl Puzzles {
    pub fn open(run: PuzzleRun, view: &View) -> Effect {
        let open = |()| {
            Effect::open(Puzzles {
                run: run.clone(),
                attempt: None,
                stage: Stage::Choosing,
                pointer: Pointer::default(),
            })
        };
        view.allows_study_of(run.board()).map_or_else(Effect::refuse, open)
    }

    fn attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref()?.as_ref().ok()
    }

    fn next(&mut self) {
        self.run.pass_on();
        (self.attempt, self.stage) = (None, Stage::Choosing);
    }

    fn rule(&mut self, square: Square, ruling: Ruling) -> Vec<Effect> {
        let Some(Ok(attempt)) = &mut self.attempt else { return Vec::new() };
        if let Ruling::Wrong { reply, flaw } = ruling
            && let Ok(mut position) = attempt.position().after(square)
        {
            let text = wording::flaw(position.board(), square, reply, flaw);
            let lines = reply.map_or(Lines::default(), |reply| solver::explain(&position, reply).1);
            position = reply.and_then(|reply| position.after(reply).ok()).unwrap_or(position);
            self.stage = Stage::Refuted(Lesson::new(position, text, Vec::new(), lines, Vec::new()));
        }
        let result = self.run.take(attempt, square, ruling);
        Vec::from_iter(result.map(|solved| Effect::Do(Command::TryPuzzle { solved })))
    }

    fn render_pane(&self, frame: &mut Frame, page: &Page, pane: Rect, view: &View) {
        let tally = view.puzzles();
        if pane.height == 1 {
            return frame.render_widget(Line::styled(wording::puzzle_tally(tally), FAINT).centered(), pane);
        }
        let inside = page.pane(frame, pane, "Puzzles");
        let task = self.attempt().map(|attempt| wording::puzzle_task(attempt.puzzle())).unwrap_or_default();
        let figures = [("Solved", tally.solved), ("In a row", tally.run), ("Best run", tally.best_run)];
        let figures = figures.map(|(name, count)| {
            Line::from_iter([Span::styled(format!("{name:.<10}"), FAINT), count.to_string().into()])
        });
        let lines = [Line::styled(task, STRONG), Line::default()].into_iter().chain(figures);
        frame.render_widget(wrapped(Vec::from_iter(lines), inside.width).0, inside);
    }
}

impl Screen for Puzzles {
    fn context(&self) -> Context {
        Context::Puzzles
    }

    fn typing(&self) -> Typing {
        self.pointer.typing()
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        let is_choice = matches!(
            input,
            Input::Action(Action::Select | Action::NextGame | Action::Undo) | Input::Point(_)
        );
        if matches!(self.stage, Stage::Refuted(_)) {
            self.stage = Stage::Choosing;
            if is_choice {
                return Vec::new();
            }
        }
        if is_choice && self.attempt().is_some_and(Attempt::is_solved) {
            self.next();
            return Vec::new();
        }
        let open =
            self.attempt().filter(|attempt| !attempt.is_solved()).map(|attempt| attempt.position().clone());
        match (self.pointer.handle(input, self.run.board()), open) {
            (Pointed::Square(square), Some(position)) if !matches!(self.stage, Stage::Judging(_)) => {
                match position.check(square) {
                    Ok(()) => self.stage = Stage::Judging(square),
                    Err(refusal) => return vec![Effect::refuse(refusal)],
                }
            }
            (Pointed::Unreadable(reason), _) => return vec![Effect::refuse(reason)],
            (Pointed::Other(Input::Action(Action::Back)), _) => return vec![Effect::Close],
            (Pointed::Other(Input::Action(Action::NewGame)), _) => self.next(),
            (Pointed::Other(Input::Action(Action::Hint)), Some(_)) => self.stage = Stage::WantsHint,
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, session: &Session) {
        let board = self.run.board().clone();
        page.title(frame, &format!("Puzzles on {}: {}", tables::board_name(&board), wording::aim(&board)));
        let [room, pane] = beside_pane(board.shape(), page.body);
        self.render_pane(frame, page, pane, session.view());

        let empty = Position::new(board);
        let attempt = self.attempt.as_ref().and_then(|attempt| attempt.as_ref().ok());
        let (position, notes) = match &self.stage {
            Stage::Refuted(lesson) | Stage::Hinted(lesson) => (lesson.shown().0, Some(lesson.shown().1)),
            _ => (attempt.map_or(&empty, Attempt::position), None),
        };
        let has_cursor =
            attempt.is_some_and(|attempt| !attempt.is_solved()) && !matches!(self.stage, Stage::Refuted(_));
        self.pointer.render(
            frame,
            room,
            position,
            BoardView::of(position, page.theme).notes(notes),
            has_cursor,
        );
    }

    fn status(&self, _: &Session) -> Notice {
        match (&self.attempt, &self.stage, self.pointer.prompt()) {
            (.., Some(prompt)) => Notice::plain(prompt),
            (None, ..) => Notice::plain("Making a puzzle..."),
            (Some(Err(none)), ..) => Notice::warning(sentence(none)),
            (_, Stage::Judging(square), _) => {
                Notice::plain(format!("Trying {}...", self.run.board().label(*square)))
            }
            (_, Stage::Refuted(lesson), _) => Notice::warning(&lesson.text),
            (_, Stage::Hinted(lesson), _) => Notice::result(&lesson.text),
            (Some(Ok(attempt)), ..) if attempt.is_solved() => Notice::result("Solved!"),
            (Some(Ok(attempt)), ..) => Notice::plain(wording::puzzle_state(attempt)),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let main = match (self.attempt(), &self.stage) {
            (None, _) => Vec::new(),
            (_, Stage::Refuted(_)) => vec![Action::Undo, Action::NewGame],
            (Some(attempt), _) if attempt.is_solved() => vec![Action::NextGame],
            _ => vec![Action::Select, Action::Hint, Action::NewGame],
        };
        [main, vec![Action::Help, Action::Back]].concat()
    }

    fn aim(&self, _: &Session) -> String {
        wording::aim(self.run.board())
    }

    fn request(&self, _: &Session) -> Option<Request> {
        let Some(attempt) = &self.attempt else {
            return Some(Request {
                position: Position::new(self.run.board().clone()),
                task: Task::Puzzle(self.run.clone()),
            });
        };
        let attempt = attempt.as_ref().ok()?;
        let task = match self.stage {
            Stage::Judging(square) => Task::Judge { wins_in: attempt.wins_in(), square },
            Stage::WantsHint => Task::Hint,
            _ => return None,
        };
        Some(Request { position: attempt.position().clone(), task })
    }

    fn receive(&mut self, update: Update, _: &Session) -> Vec<Effect> {
        match (update, std::mem::replace(&mut self.stage, Stage::Choosing), &mut self.attempt) {
            (Update::Puzzle(puzzle), ..) => {
                // The play is where the last move is.
                if let Some(&last) = puzzle.as_ref().ok().and_then(|puzzle| puzzle.position.moves().last()) {
                    self.pointer.point_at(self.run.board(), last);
                }
                self.attempt = Some(puzzle.map(|puzzle| self.run.begin(puzzle)));
            }
            (Update::Ruling(ruling), Stage::Judging(square), _) => return self.rule(square, ruling),
            (Update::Hint(hint), _, Some(Ok(attempt))) => {
                let (position, square) =
                    (attempt.position().clone(), attempt.first_answer().unwrap_or(hint.square));
                let (reason, lines) = solver::explain(&position, square);
                let text = wording::puzzle_hint(position.board(), square, reason);
                self.pointer.point_at(position.board(), square);
                self.stage = Stage::Hinted(Lesson::new(position, text, vec![square], lines, Vec::new()));
                return Vec::from_iter(
                    self.run.give_away(attempt).map(|solved| Effect::Do(Command::TryPuzzle { solved })),
                );
            }
            _ => return vec![Effect::refuse("that could not be worked out in time; try again")],
        }
        Vec::new()
    }
}
