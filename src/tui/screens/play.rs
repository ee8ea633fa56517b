//! The game itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::adviser::Adviser;
use super::cursor::{Cursor, SquareInput};
use super::editor::BoardEditor;
use super::explanation::Explanation;
use super::levels::LevelPicker;
use super::picker::BoardPicker;
use super::prompt::Prompt;
use super::puzzles::PuzzleScreen;
use super::review::ReviewScreen;
use super::round::RoundScreen;
use super::scores::ScoresScreen;
use super::tournament_form::TournamentForm;
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, Direction, Outcome, Position};
use crate::play::{Command, Fixture, GameKind, Id, Player, PuzzleRun, Refusal, Setup, View};
use crate::solver::Analysis;
use crate::store::Session;
use crate::tui::input::Input;
use crate::tui::jobs::{Query, Request, Task, Update};
use crate::tui::keys::{Action, Keymap};
use crate::tui::widgets::{Annotations, BoardView, Notice, Scoreboard, Tone, beside_pane};
use crate::wording::{self, tournament as words};

/// The time for each move when the computer plays itself.
const WATCHABLE: Duration = Duration::from_millis(600);

pub struct PlayScreen {
    cursor: Cursor,
    /// The position for which a hint has been asked, until it comes.
    wants_hint: Option<Position>,
    /// It stays on show for as long as the position does.
    hint: Option<Explanation>,
    /// It is there for as long as the analysis is switched on.
    analysis: Option<Query<Analysis>>,
    /// Whether the viewer has asked to skip to the end of a game between computers.
    is_skipping: bool,
    pause: Pause,
    /// The click that started this game, and when.
    started_by: Option<(Input, Instant)>,
    adviser: Option<Adviser>,
}

impl Screen for PlayScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Play
    }

    fn typing(&self) -> Typing {
        self.cursor.typing()
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let view = session.view();
        self.wants_hint = None;
        let is_choice = matches!(input, Input::Action(Action::Select) | Input::Click(_));
        if self.hint.as_mut().is_some_and(|hint| hint.handle(&input)) {
            return Vec::new();
        }
        // The second half of a double click must not make the next player's first move.
        if self.started_by.take().is_some_and(|(click, at)| click == input && self.pause.is_double_click(at))
        {
            return Vec::new();
        }
        if is_choice && self.cursor.prompt().is_none() && !is_persons_game(view) {
            self.started_by = matches!(input, Input::Click(_)).then(|| (input, Instant::now()));
            return self.move_on(view);
        }
        match self.cursor.handle(input, view.board()) {
            // The result stays on show.
            SquareInput::Square(_) if view.turn().is_none() => Vec::new(),
            SquareInput::Square(square) => vec![Effect::Do(Command::Place(square))],
            SquareInput::Unreadable(reason) => vec![Effect::refuse(reason)],
            SquareInput::Other(Input::Action(action)) => self.act(action, session),
            SquareInput::Other(Input::Tab(tab)) => open_variant(view.variants.get(tab)),
            SquareInput::Other(Input::Paste(list)) => {
                match Position::from_list(view.board().clone(), &list) {
                    Ok(position) if position.moves().is_empty() => Vec::new(),
                    Ok(position) => Effect::practise_position(position),
                    Err(error) => vec![Effect::refuse(format!("not a list of moves: {error}"))],
                }
            }
            SquareInput::Nothing | SquareInput::Other(_) => Vec::new(),
        }
    }

    fn render(&mut self, page: &mut Page, session: &Session) {
        let (view, game, theme) = (session.view(), &session.view().game, page.theme);
        let tabs: Vec<_> = view.variants.iter().map(|board| board.name().as_str()).collect();
        let notes = [&wording::aim(game.board())[..], &format!("k={}", game.board().k())];
        page.tabs(env!("CARGO_PKG_NAME"), &tabs, current_tab(view), &notes);

        let [board, pane] = beside_pane(game.board().shape(), page.body);
        let is_stepping = self.hint.as_ref().is_some_and(Explanation::is_stepping);
        let (position, notes) = self.hint.as_ref().map(Explanation::shown).unzip();
        let position = position.unwrap_or(&game.position);
        let analysis =
            self.analysis.as_ref().filter(|_| may_help(view) && !is_stepping).map(|query| &query.report);
        let board_view = BoardView { notes, analysis, ..BoardView::of(position, theme) };
        self.cursor.render(page, board, position, board_view, is_persons_game(view) && !is_stepping);

        page.clicks
            .add(pane, if view.tournament_in_play().is_some() { Action::Tournament } else { Action::Scores });
        page.draw_clickable(Scoreboard::new(view, theme), pane);
    }

    fn status(&self, session: &Session) -> Notice {
        let (view, game) = (session.view(), &session.view().game);
        if let Some(prompt) = self.cursor.prompt() {
            return Notice::plain(prompt);
        }
        let Some(mover) = view.turn() else {
            let result = result_notice(view);
            return Notice {
                aside: self.adviser.as_ref().and_then(Adviser::text).or(result.aside),
                ..result
            };
        };
        if let Some(hint) = &self.hint {
            return Notice::result(hint.caption());
        }
        let mark = game.position.to_move();
        let turn =
            if mover.is_you() { format!("Your move ({mark})") } else { format!("{mover} to move ({mark})") };
        let reply =
            game.position.moves().last().filter(|_| game.humans() == 1 && game.kind != GameKind::Practice);
        Notice::plain(match (mover, self.analysis(view), reply) {
            (Player::Computer(_), ..) if game.humans() == 0 => format!("{turn}. Enter skips ahead."),
            (Player::Computer(_), ..) => "Thinking...".to_owned(),
            _ if self.wants_hint.is_some() => "Looking for a hint...".to_owned(),
            (_, Some(query), _) => wording::analysis(&game.position, &query.report, query.is_done),
            (.., Some(&square)) => format!("I chose {}. {turn}.", game.board().label(square)),
            (.., None) => format!("{turn}."),
        })
    }

    fn footer(&self, session: &Session) -> Vec<Action> {
        use Action::*;
        let view = session.view();
        let main = match (view.tournament_in_play(), view.turn()) {
            _ if self.hint.as_ref().is_some_and(Explanation::is_stepping) => {
                vec![Move(Direction::LEFT), Move(Direction::RIGHT), Back]
            }
            _ if self.hint.as_ref().is_some_and(Explanation::has_line) => {
                vec![ForcedLine, Select, Undo, NewGame]
            }
            (Some(_), None) if next_game_of_pair(view).is_none() => vec![ToRound, Review, NextVariant],
            (Some(_), None) => vec![NextGame, Tournament, Review, NextVariant],
            (Some(_), Some(_)) => vec![Select, Tournament, Undo],
            (None, None) => vec![NextGame, Review, NextVariant, Puzzles, Scores],
            (None, Some(_)) if view.game_to_bring_back().is_some() || view.game.check_undo().is_ok() => {
                vec![Select, Undo, Hint, NewGame, NextVariant]
            }
            (None, Some(_)) => vec![Select, NextVariant, Move(Direction::UP), Boards, Tournament],
        };
        [main, vec![Help, Quit]].concat()
    }

    fn request(&self, session: &Session) -> Option<Request> {
        let (view, game) = (session.view(), &session.view().game);
        if let Some(adviser) = &self.adviser {
            return adviser.request();
        }
        let task = match view.computer_to_move() {
            Some(level) => {
                let pace = if game.humans() == 0 && !self.is_skipping { WATCHABLE } else { Duration::ZERO };
                Task::ComputerMove { level, seed: view.seed, pace }
            }
            None if self.wants_hint.as_ref() == Some(&game.position) => Task::Hint,
            None => return self.analysis(view)?.request(),
        };
        Some(Request { position: game.position.clone(), task })
    }

    fn receive(&mut self, update: Update, session: &Session) -> Vec<Effect> {
        let position = &session.view().game.position;
        match (update, &mut self.adviser) {
            (update, Some(adviser)) => adviser.receive(&update),
            (Update::ComputerMove(square), _) => return vec![Effect::Do(Command::ComputerMove(square))],
            (Update::Hint(hint), _) => {
                self.wants_hint = None;
                self.cursor.point_at(position.board(), hint.square);
                let text = wording::hint(position.board(), &hint);
                let notes = Annotations { better: vec![hint.square], lines: hint.lines };
                self.hint = Some(Explanation::new(position.clone(), text, notes, hint.forced_line));
            }
            (update, _) => self.analysis.iter_mut().for_each(|analysis| analysis.receive(&update)),
        }
        Vec::new()
    }
}

impl PlayScreen {
    pub fn new(pause: Duration) -> PlayScreen {
        PlayScreen {
            cursor: Cursor::default(),
            wants_hint: None,
            hint: None,
            analysis: None,
            is_skipping: false,
            pause: Pause::new(pause),
            started_by: None,
            adviser: None,
        }
    }

    /// Looks at the game after every message, for whatever follows from its having changed.
    pub fn observe(&mut self, session: &Session) -> Vec<Effect> {
        let (view, game) = (session.view(), &session.view().game);
        self.analysis.iter_mut().for_each(|analysis| analysis.follow(&game.position));
        self.adviser.take_if(|adviser| adviser.game != game.id);
        self.hint.take_if(|hint| hint.position != game.position || !game.assisted || !may_help(view));
        if view.turn().is_some() {
            // The analysis may have been left on from another game.
            let is_helped = self.analysis.is_some() && may_help(view) && !game.assisted;
            return Vec::from_iter(is_helped.then_some(Effect::Do(Command::MarkAssisted)));
        }
        self.pause.begin(game.id, Instant::now());
        let Some(advice) = view.advice.clone() else { return Vec::new() };
        let adviser = self.adviser.get_or_insert_with(|| Adviser::new(game, advice.clone()));
        Vec::from_iter(adviser.text().map(|_| Effect::Do(Command::Advise(advice))))
    }

    /// The analysis, if it is switched on and the player to move may have help.
    fn analysis(&self, view: &View) -> Option<&Query<Analysis>> {
        self.analysis.as_ref().filter(|_| may_help(view))
    }

    fn act(&mut self, action: Action, session: &Session) -> Vec<Effect> {
        let (view, game, setup) = (session.view(), &session.view().game, session.view().setup());
        self.is_skipping &= action != Action::Tournament;
        let effect = match action {
            Action::NewGame | Action::NextGame | Action::ToRound => return self.new_game(view),
            Action::Undo if view.tournament_in_play().is_some() => match game.check_undo() {
                Ok(_) => Effect::ask("Do both agree to take it back?", [Effect::Do(Command::TakeBack)]),
                Err(refusal) => Effect::refuse(refusal),
            },
            Action::Undo => Effect::Do(Command::Undo),
            Action::NextVariant => {
                return open_variant(view.variants.iter().cycle().nth(current_tab(view) + 1));
            }
            Action::Opponent => {
                return Effect::set_up(Setup { opponent: setup.opponent.other(), ..setup }, view);
            }
            Action::Level => {
                let level = self.adviser.as_ref().and_then(Adviser::level).unwrap_or(setup.level);
                view.allows_set_up().map_or_else(Effect::refuse, |()| Effect::open(LevelPicker::new(level)))
            }
            Action::Opener => return Effect::set_up(setup.with_second(!setup.second()), view),
            Action::Hint if view.allows_help().is_ok() && !may_help(view) => {
                Effect::refuse(Refusal::OutOfTurn)
            }
            Action::Hint => {
                self.wants_hint = (may_help(view) && self.hint.is_none()).then(|| game.position.clone());
                Effect::Do(Command::MarkAssisted)
            }
            Action::ForcedLine => Effect::tell("Press i for a hint first."),
            Action::Analysis => {
                let is_on = self.analysis.is_none() && view.allows_help().is_ok();
                (self.hint, self.analysis) = (None, is_on.then(|| Query::analysis(game.position.clone())));
                return Vec::from_iter(view.allows_help().err().map(Effect::refuse));
            }
            Action::Review => return review(session),
            Action::Puzzles => {
                PuzzleScreen::open(PuzzleRun::new(game.board().clone(), None, view.puzzles, view.seed), view)
            }
            Action::Tournament => return open_tournament(session),
            Action::Boards => Effect::open(BoardPicker::new(session)),
            Action::Names => Effect::open(Prompt::seats(&view.seats)),
            Action::Scores => Effect::open(ScoresScreen::new()),
            Action::Edit => Effect::open(BoardEditor::new(game.board().clone(), session)),
            _ => return Vec::new(),
        };
        vec![effect]
    }

    /// What Enter or a click does when there is no mark for a person to place.
    fn move_on(&mut self, view: &View) -> Vec<Effect> {
        if view.turn().is_some() {
            self.is_skipping = true;
            return Vec::new();
        }
        if self.pause.lets_through(view.game.id, Instant::now()) { self.new_game(view) } else { Vec::new() }
    }

    fn new_game(&mut self, view: &View) -> Vec<Effect> {
        self.is_skipping = false;
        let new_game = Effect::Do(Command::NewGame);
        match next_game_of_pair(view) {
            Some(next) => vec![Effect::Do(Command::PlayFixture { id: next.id, is_forced: false })],
            None if view.tournament_in_play().is_some() => {
                vec![new_game, Effect::open(RoundScreen::after_game(view))]
            }
            None if view.game.is_under_way() => {
                vec![new_game, Effect::tell("That game is kept: u brings it back.")]
            }
            None => vec![new_game],
        }
    }
}

/// Once a tournament game is over, the next one for the same two, if they can go straight on to it.
fn next_game_of_pair(view: &View) -> Option<&Fixture> {
    let last = view.fixture().filter(|fixture| !fixture.is_open())?;
    view.next_fixture().filter(|next| next.is_between(last.entrants))
}

/// Shows the tournament that is open, or else the latest unfinished one, or else the form for a new one.
fn open_tournament(session: &Session) -> Vec<Effect> {
    let view = session.view();
    if view.tournament.as_ref().is_some_and(|open| !open.is_over()) || view.tournament_in_play().is_some() {
        return vec![Effect::open(RoundScreen::default())];
    }
    match session.read(|database| database.unfinished_tournament(|_| true)) {
        Ok(Some(unfinished)) => RoundScreen::open_after(Command::OpenTournament(unfinished.id)),
        _ => vec![Effect::open(TournamentForm::new(session, RoundScreen::open_after))],
    }
}

/// How the game on the board ended.
fn result_notice(view: &View) -> Notice {
    let game = &view.game;
    let (outcome, tone) = match (game.outcome(), view.tournament_in_play().zip(view.fixture())) {
        _ if matches!(game.kind, GameKind::Reopened(_)) => {
            ("This result has been reopened.".to_owned(), Tone::Plain)
        }
        (None, Some((tournament, fixture))) => {
            (format!("Decided: {}.", words::result(tournament, fixture)), Tone::Plain)
        }
        (None, None) => ("This game is no longer part of the tournament.".to_owned(), Tone::Plain),
        (Some(Outcome::Tied), _) => ("Game tied: no winner.".to_owned(), Tone::Result),
        (Some(Outcome::Won(mark)), _) => match (&game.players[mark], game.humans()) {
            // A child takes "I won" in the colour of good news for her own win.
            (Player::Computer(_), 1) => ("The computer wins.".to_owned(), Tone::Beaten(mark)),
            (winner, _) if winner.is_you() => ("You won!".to_owned(), Tone::Result),
            (winner, _) if game.resigned.is_some() => {
                (format!("{winner} wins by resignation."), Tone::Result)
            }
            (winner, 1) => (format!("You won, {winner}!"), Tone::Result),
            (winner, _) => (format!("{winner} wins!"), Tone::Result),
        },
    };
    let champions = view.tournament_in_play().and_then(words::champions);
    let parts: Vec<_> =
        [Some(outcome), wording::winning_sum(&game.position), champions].into_iter().flatten().collect();
    let next = view.tournament_in_play().zip(next_game_of_pair(view));
    let aside = next.map(|(tournament, next)| format!("Next: {}.", words::pairing(tournament, next)));
    Notice { aside, ..Notice::new(parts.join(" "), tone) }
}

/// Whether the game is going on, with a person in it.
fn is_persons_game(view: &View) -> bool {
    view.turn().is_some() && view.game.humans() > 0
}

/// Whether a person is to move in a game that allows help.
fn may_help(view: &View) -> bool {
    view.allows_help().is_ok() && view.computer_to_move().is_none()
}

fn current_tab(view: &View) -> usize {
    view.variants.iter().position(|board| board == view.board()).unwrap_or(0)
}

fn open_variant(board: Option<&Arc<Board>>) -> Vec<Effect> {
    Vec::from_iter(board.map(|board| Effect::Do(Command::Open(board.clone()))))
}

fn review(session: &Session) -> Vec<Effect> {
    match session.game_to_review() {
        Ok(game) if game.is_over() => vec![Effect::open(ReviewScreen::new(game))],
        Ok(game) => vec![Effect::Do(Command::MarkAssisted), Effect::open(ReviewScreen::new(game))],
        Err(refusal) => vec![Effect::refuse(refusal)],
    }
}

/// A key that is held down repeats more often than this, once it has begun to.
const REPEAT: Duration = Duration::from_millis(150);
const DOUBLE_CLICK: Duration = Duration::from_millis(250);

/// Keeps the key that ended a game from skipping its result too.
pub struct Pause {
    length: Duration,
    /// The game that is over, and when the next may start.
    until: Option<(Id, Instant)>,
}

impl Pause {
    pub fn new(length: Duration) -> Pause {
        Pause { length, until: None }
    }

    fn is_double_click(&self, first: Instant) -> bool {
        first.elapsed() < DOUBLE_CLICK.min(self.length)
    }

    /// Starts the pause after a game, unless it has started.
    pub fn begin(&mut self, game: Id, now: Instant) {
        if self.until.is_none_or(|(paused, _)| paused != game) {
            self.until = Some((game, now + self.length));
        }
    }

    /// Whether a key that comes now may start the next game. One that may not keeps the pause going.
    pub fn lets_through(&mut self, game: Id, now: Instant) -> bool {
        self.begin(game, now);
        let Some((_, until)) = self.until.as_mut().filter(|(_, until)| now < *until) else { return true };
        *until = (now + REPEAT).max(*until);
        false
    }
}
