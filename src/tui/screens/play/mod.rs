//! The game itself.

mod adviser;
mod pause;
mod result;
mod score_pane;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::Frame;

use super::analyst::{self, Analyst};
use super::editor::Editor;
use super::lesson::Lesson;
use super::names::NamesPrompt;
use super::picker::Picker;
use super::pointer::{Pointed, Pointer};
use super::puzzles::Puzzles;
use super::review::Review;
use super::scores::ScoreTables;
use super::tournament::{Form, Standings, remedies};
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, Direction, Position};
use crate::play::{Act, Command, Opponent, Player, PuzzleRun, Session, Setup, Stake, Venue};
use crate::solver::Survey;
use crate::store::Ledger;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::{BoardView, Header, beside_pane};
use crate::wording;
use adviser::Adviser;
use pause::Pause;

/// The time for each move when the computer plays itself.
const WATCHABLE: Duration = Duration::from_millis(600);

pub struct Play {
    pointer: Pointer,
    /// The position for which a hint has been asked, until it comes.
    wants_hint: Option<Position>,
    /// It stays on show for as long as the position does.
    hint: Option<Lesson>,
    analyst: Analyst,
    /// Whether the viewer has asked to skip to the end of a game between computers.
    is_skipping: bool,
    pause: Pause,
    /// The click that started this game, and when.
    started_by: Option<(Input, Instant)>,
    adviser: Option<Adviser>,
}

impl Screen for Play {
    fn context(&self) -> Context {
        Context::Play
    }

    fn typing(&self) -> Typing {
        self.pointer.typing()
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        let session = ledger.session();
        self.wants_hint = None;
        let is_choice = matches!(input, Input::Action(Action::Select) | Input::Point(_));
        if let Some(hint) = &mut self.hint {
            if input == Action::Step.into() {
                hint.step();
                return Vec::new();
            }
            // A choice made on the board of the forced line is not a move in the game.
            if hint.stop() && is_choice {
                return Vec::new();
            }
        }
        // The second half of a double click must not make the next player's first move.
        if self.started_by.take().is_some_and(|(click, at)| click == input && self.pause.is_double_click(at))
        {
            return Vec::new();
        }
        if is_choice && self.pointer.prompt().is_none() && !is_persons_game(session) {
            self.started_by = matches!(input, Input::Point(_)).then(|| (input, Instant::now()));
            return self.move_on(session);
        }
        match self.pointer.handle(input, session.board()) {
            Pointed::Square(_) if session.turn().is_none() => {
                vec![Effect::tell("The game is over. Enter starts the next.")]
            }
            Pointed::Square(square) => vec![Effect::Do(Command::Place(square))],
            Pointed::Unreadable(reason) => vec![Effect::refuse(reason)],
            Pointed::Other(Input::Action(action)) => self.act(action, ledger),
            Pointed::Other(Input::Tab(tab)) => open_variant(session.variants().get(tab)),
            Pointed::Other(Input::Paste(list)) => match Position::from_list(session.board().clone(), &list) {
                Ok(position) if position.moves().is_empty() => Vec::new(),
                Ok(position) => Effect::study(position),
                Err(error) => vec![Effect::refuse(format!("not a list of moves: {error}"))],
            },
            Pointed::Nothing | Pointed::Other(_) => Vec::new(),
        }
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, ledger: &Ledger) {
        let (session, game, theme) = (ledger.session(), ledger.session().game(), page.theme);
        let tabs: Vec<_> = session.variants().iter().map(|board| board.name().as_str()).collect();
        let notes = [&wording::aim(game.board())[..], &format!("k={}", game.board().k())];
        let header = Header {
            title: env!("CARGO_PKG_NAME"),
            tabs: &tabs,
            selected: current_tab(session),
            notes: &notes,
            theme,
        };
        frame.render_stateful_widget(header, page.header, &mut page.clicks);

        let [board, pane] = beside_pane(game.board().shape(), page.body);
        let is_stepping = self.hint.as_ref().is_some_and(Lesson::is_stepping);
        let (position, notes) = self.hint.as_ref().map(Lesson::shown).unzip();
        let position = position.unwrap_or(&game.position);
        let survey = survey(&self.analyst, session).filter(|_| !is_stepping);
        let view = BoardView::of(position, theme).notes(notes).survey(survey);
        self.pointer.render(frame, board, position, view, is_persons_game(session) && !is_stepping);

        page.clicks.add(pane, if session.contest().is_some() { Action::Tournament } else { Action::Scores });
        frame.render_stateful_widget(score_pane::scoreboard(ledger, theme), pane, &mut page.clicks);
    }

    fn status(&self, ledger: &Ledger) -> Notice {
        let (session, game) = (ledger.session(), ledger.session().game());
        if let Some(prompt) = self.pointer.prompt() {
            return Notice::plain(prompt);
        }
        let Some(mover) = session.turn() else {
            let result = result::notice(session);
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
            game.position.moves().last().filter(|_| game.humans() == 1 && game.stake != Stake::Practice);
        Notice::plain(match (mover, survey(&self.analyst, session), reply) {
            (Player::Computer(_), ..) if game.humans() == 0 => format!("{turn}. Enter skips ahead."),
            (Player::Computer(_), ..) => "Thinking...".to_owned(),
            _ if self.wants_hint.is_some() => "Looking for a hint...".to_owned(),
            (_, Some(survey), _) => analyst::legend(&game.position, survey),
            (.., Some(&square)) => format!("I chose {}. {turn}.", game.board().label(square)),
            (.., None) => format!("{turn}."),
        })
    }

    fn footer(&self, ledger: &Ledger) -> Vec<Action> {
        use Action::*;
        let session = ledger.session();
        let main = match (session.contest(), session.turn()) {
            _ if self.hint.as_ref().is_some_and(Lesson::is_stepping) => vec![Step, Back],
            _ if self.hint.as_ref().is_some_and(Lesson::has_line) => vec![Step, Select, Undo, NewGame],
            _ if session.allows(Act::Rematch).is_ok() => vec![Tournament, Rematch, Review],
            (Some(_), None) => vec![NextGame, Tournament, Review, NextVariant],
            (Some(_), Some(_)) => vec![Select, Tournament, Mishap, Undo],
            (None, None) => vec![NextGame, Review, NextVariant, Puzzles, Scores],
            (None, Some(_)) if session.allows(Act::Undo).is_ok() => {
                vec![Select, Undo, Hint, NewGame, NextVariant]
            }
            (None, Some(_)) => vec![Select, NextVariant, Move(Direction::UP), Boards, Tournament],
        };
        [main, vec![Help, Quit]].concat()
    }

    fn request(&self, ledger: &Ledger) -> Option<Request> {
        let (session, game) = (ledger.session(), ledger.session().game());
        if let Some(adviser) = &self.adviser {
            return adviser.request();
        }
        let task = match session.computer_to_move() {
            Some(level) => {
                let pace = if game.humans() == 0 && !self.is_skipping { WATCHABLE } else { Duration::ZERO };
                Task::Reply { level, seed: session.seed(), pace }
            }
            None if self.wants_hint.as_ref() == Some(&game.position) => Task::Hint,
            None => return survey(&self.analyst, session).and_then(|_| self.analyst.request(&game.position)),
        };
        Some(Request { position: game.position.clone(), task })
    }

    fn receive(&mut self, update: Update, ledger: &Ledger) -> Vec<Effect> {
        let position = &ledger.session().game().position;
        match (update, &mut self.adviser) {
            (update, Some(adviser)) => adviser.receive(&update),
            (Update::Reply(square), _) => return vec![Effect::Do(Command::Reply(square))],
            (Update::Hint(hint), _) => {
                self.wants_hint = None;
                self.pointer.point_at(position.board(), hint.square);
                let text = wording::hint(position.board(), &hint);
                self.hint = Some(Lesson::new(
                    position.clone(),
                    text,
                    vec![hint.square],
                    hint.lines,
                    hint.forced_line,
                ));
            }
            (Update::Survey(survey), _) => self.analyst.receive(position, survey),
            _ => {}
        }
        Vec::new()
    }
}

impl Play {
    pub fn new(pause: Duration) -> Play {
        Play {
            pointer: Pointer::default(),
            wants_hint: None,
            hint: None,
            analyst: Analyst::default(),
            is_skipping: false,
            pause: Pause::new(pause),
            started_by: None,
            adviser: None,
        }
    }

    /// Looks at the game after every message, for whatever follows from its having changed.
    pub fn observe(&mut self, ledger: &Ledger) -> Vec<Effect> {
        let (session, game) = (ledger.session(), ledger.session().game());
        self.adviser.take_if(|adviser| adviser.game != game.id);
        self.hint.take_if(|hint| hint.position != game.position || !game.assisted || !may_help(session));
        if session.turn().is_some() {
            // The analysis may have been left on from another game.
            let is_helped = self.analyst.is_on && may_help(session) && !game.assisted;
            return Vec::from_iter(is_helped.then_some(Effect::Do(Command::Assist)));
        }
        self.pause.begin(game.id, Instant::now());
        let Some(advice) = session.advice() else { return Vec::new() };
        let adviser = self.adviser.get_or_insert_with(|| Adviser::new(game, advice.clone()));
        Vec::from_iter(adviser.text().map(|_| Effect::Do(Command::Advise(advice))))
    }

    fn act(&mut self, action: Action, ledger: &Ledger) -> Vec<Effect> {
        let (session, game, setup) = (ledger.session(), ledger.session().game(), ledger.session().setup());
        self.is_skipping &= !matches!(action, Action::Rematch | Action::Tournament);
        let effect = match action {
            Action::NewGame | Action::NextGame | Action::Mishap => return self.new_game(session),
            Action::Undo if session.contest().is_some() => return remedies::take_back(session),
            Action::Undo => Effect::Do(Command::Undo),
            Action::NextVariant => {
                return open_variant(session.variants().iter().cycle().nth(current_tab(session) + 1));
            }
            Action::Opponent => return set_up(Setup { opponent: setup.opponent.other(), ..setup }, session),
            Action::Difficulty if setup.opponent == Opponent::Human && session.allows(Act::SetUp).is_ok() => {
                Effect::tell("Press c to play the computer first.")
            }
            Action::Difficulty => {
                let level = self.adviser.as_ref().and_then(Adviser::level).unwrap_or(setup.level.next());
                return set_up(Setup { level, ..setup }, session);
            }
            Action::Opener => return set_up(setup.with_second(!setup.second()), session),
            Action::Hint => {
                self.wants_hint = (may_help(session) && self.hint.is_none()).then(|| game.position.clone());
                Effect::Do(Command::Assist)
            }
            Action::Step => Effect::tell("Press i for a hint first."),
            Action::Analysis => {
                (self.hint, self.analyst.is_on) =
                    (None, !self.analyst.is_on && session.allows(Act::Assist).is_ok());
                return Vec::from_iter(session.allows(Act::Assist).err().map(Effect::refuse));
            }
            Action::Review => return review(ledger),
            Action::Puzzles => Puzzles::open(
                PuzzleRun::new(game.board().clone(), None, session.puzzles(), session.seed()),
                session,
            ),
            Action::Rematch => Effect::Do(Command::Rematch),
            Action::Tournament => match session.venue_on(game.board()).and_then(Venue::contest) {
                Some(contest) => Effect::open(Standings::of(&contest.tournament)),
                None => Effect::open(Form::new(ledger)),
            },
            Action::Boards => Effect::open(Picker::new(ledger)),
            Action::Names => Effect::open(NamesPrompt::new(session.seats())),
            Action::Scores => Effect::open(ScoreTables::new(ledger)),
            Action::Edit => Effect::open(Editor::new(game.board().clone(), ledger)),
            _ => return Vec::new(),
        };
        vec![effect]
    }

    /// What Enter or a click does when there is no mark for a person to place.
    fn move_on(&mut self, session: &Session) -> Vec<Effect> {
        if session.turn().is_some() {
            self.is_skipping = true;
            return Vec::new();
        }
        if self.pause.lets_through(session.game().id, Instant::now()) {
            self.new_game(session)
        } else {
            Vec::new()
        }
    }

    fn new_game(&mut self, session: &Session) -> Vec<Effect> {
        self.is_skipping = session.allows(Act::NewGame).is_err() && session.game().humans() == 0;
        match (session.allows(Act::NewGame), session.contest()) {
            (_, Some(contest)) if contest.tournament.is_over() => {
                vec![Effect::open(Standings::of(&contest.tournament))]
            }
            (Err(_), Some(contest)) if !self.is_skipping => {
                vec![Effect::open(remedies::for_game(session, contest))]
            }
            (Err(_), _) => Vec::new(),
            (Ok(()), _) if session.game().is_under_way() => {
                vec![Effect::Do(Command::NewGame), Effect::tell("That game is kept: u brings it back.")]
            }
            (Ok(()), _) => vec![Effect::Do(Command::NewGame)],
        }
    }
}

/// Whether the game is going on, with a person in it.
fn is_persons_game(session: &Session) -> bool {
    session.turn().is_some() && session.game().humans() > 0
}

/// Whether a person is to move in a game that allows help.
fn may_help(session: &Session) -> bool {
    session.allows(Act::Assist).is_ok() && session.computer_to_move().is_none()
}

fn survey<'a>(analyst: &'a Analyst, session: &Session) -> Option<&'a Survey> {
    analyst.survey(&session.game().position).filter(|_| may_help(session))
}

fn current_tab(session: &Session) -> usize {
    session.variants().iter().position(|board| board == session.board()).unwrap_or(0)
}

fn open_variant(board: Option<&Arc<Board>>) -> Vec<Effect> {
    Vec::from_iter(board.map(|board| Effect::Do(Command::Open(board.clone()))))
}

fn set_up(setup: Setup, session: &Session) -> Vec<Effect> {
    let [opener, replier] = session.players_under(setup);
    let news = match session.game().is_under_way() {
        true => format!("Next game: {opener} v {replier}. Press n to start it now."),
        false => format!("{opener} v {replier}."),
    };
    vec![Effect::Do(Command::SetUp(setup)), Effect::tell(news)]
}

/// Reviews the game on show, if there is something to see and that is allowed, or else the last one here.
fn review(ledger: &Ledger) -> Vec<Effect> {
    let (session, game) = (ledger.session(), ledger.session().game());
    if game.is_over() {
        return vec![Effect::open(Review::new(game.clone()))];
    }
    if game.is_under_way() && session.allows(Act::Assist).is_ok() {
        return vec![Effect::Do(Command::Assist), Effect::open(Review::new(game.clone()))];
    }
    let last = ledger.read(|database| database.last_result_on(game.board())).ok().flatten();
    let last = last.and_then(|record| record.replay().ok());
    vec![
        last.map_or(Effect::refuse("play a game first, then review it"), |game| {
            Effect::open(Review::new(game))
        }),
    ]
}
