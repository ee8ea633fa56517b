//! The game itself.

mod adviser;
mod pause;
mod result;
mod score_pane;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::Rect;
use tui_input::InputRequest;

use super::editor::Editor;
use super::names::NamesPrompt;
use super::overlay::{Analyst, Overlay};
use super::picker::Picker;
use super::review::Review;
use super::scores::ScoreTables;
use super::tournament::{Form, Standings, remedies};
use super::{Effect, Page, Screen, Typing};
use crate::engine::{Board, Direction, Position, Square};
use crate::play::{Act, Command, Game, Id, Opponent, Player, Setup};
use crate::store::Ledger;
use crate::tui::cursor;
use crate::tui::input::Input;
use crate::tui::jobs::{Request, Task, Update};
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::widgets::{BoardView, Field, Header, Viewport, beside_pane};
use crate::wording;
use adviser::Adviser;
use pause::Pause;

/// The time for each move when the computer plays itself.
const WATCHABLE: Duration = Duration::from_millis(600);
/// Room for `32, 32`.
const LONGEST_TYPED: usize = 6;

pub struct Play {
    cursors: HashMap<Arc<Board>, Square>,
    /// The part of a `row,col` typed so far.
    typed: Field,
    viewport: Viewport,
    /// The last move that has been drawn, and its game.
    seen: Option<(Id, Square)>,
    /// The position for which a hint has been asked, until it comes.
    wants_hint: Option<Position>,
    analyst: Analyst,
    /// Whether the viewer has asked to skip to the end of a game between computers.
    is_skipping: bool,
    pause: Pause,
    adviser: Option<Adviser>,
}

impl Screen for Play {
    fn context(&self) -> Context {
        Context::Play
    }

    fn typing(&self) -> Typing {
        match self.typed.text() {
            "" => Typing::Only(|letter| letter.is_ascii_digit()),
            _ => Typing::Only(|letter| letter.is_ascii_digit() || matches!(letter, ',' | ';' | ' ')),
        }
    }

    fn handle(&mut self, input: Input, ledger: &Ledger) -> Vec<Effect> {
        // Any key but those of the square being typed drops it.
        let mut typed = std::mem::take(&mut self.typed);
        self.wants_hint = None;
        match input {
            Input::Edit(InputRequest::InsertChar(digit)) if ledger.session().board().has_digits() => {
                return self.place_typed(&digit.to_string(), ledger);
            }
            Input::Edit(InputRequest::InsertChar(_)) if typed.text().len() == LONGEST_TYPED => {
                self.typed = typed
            }
            Input::Edit(_) => {
                typed.handle(&input);
                self.typed = typed;
            }
            Input::Action(Action::Select) if !typed.text().is_empty() => {
                return self.place_typed(typed.text(), ledger);
            }
            Input::Action(action) => return self.act(action, ledger),
            Input::Point(_) if ledger.session().turn().is_none() => return self.act(Action::Select, ledger),
            Input::Point(point) => {
                return self
                    .viewport
                    .cell_at(point)
                    .map(|square| self.place(square, ledger))
                    .unwrap_or_default();
            }
            Input::Tab(tab) => return open_variant(ledger.session().variants().get(tab)),
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, ledger: &Ledger) {
        let (session, game) = (ledger.session(), ledger.session().game());
        let tabs: Vec<_> = session.variants().iter().map(|board| board.name().as_str()).collect();
        let notes = [&wording::aim(game.board())[..], &format!("k={}", game.board().k())];
        frame.render_stateful_widget(
            Header {
                title: env!("CARGO_PKG_NAME"),
                tabs: &tabs,
                selected: current_tab(ledger),
                notes: &notes,
                theme: page.theme,
            },
            page.header,
            &mut page.clicks,
        );
        let [board, pane] = beside_pane(game.board().shape(), page.body);
        self.follow_last_move(board, ledger);
        let cursor = (session.turn().is_some() && game.humans() > 0).then(|| self.cursor(ledger));
        let mut viewport = std::mem::take(&mut self.viewport);
        let overlay = self.overlay(ledger).map(|overlay| &overlay.scores);
        frame.render_stateful_widget(
            BoardView::of(&game.position, page.theme).cursor(cursor).overlay(overlay),
            board,
            &mut viewport,
        );
        self.viewport = viewport;
        page.clicks.add(pane, if session.contest().is_some() { Action::Tournament } else { Action::Scores });
        frame.render_stateful_widget(score_pane::scoreboard(ledger, page.theme), pane, &mut page.clicks);
    }

    fn status(&self, ledger: &Ledger) -> Notice {
        let game = ledger.session().game();
        let Some(mover) = ledger.session().turn() else {
            let result = result::notice(ledger.session());
            return Notice {
                aside: self.adviser.as_ref().and_then(Adviser::text).or(result.aside),
                ..result
            };
        };
        let mark = game.position.to_move();
        let turn =
            if mover.is_you() { format!("Your move ({mark})") } else { format!("{mover} to move ({mark})") };
        Notice::plain(match mover {
            _ if !self.typed.text().is_empty() => format!("Square (row,col): {}_", self.typed.text()),
            Player::Computer(_) if game.humans() == 0 => format!("{turn}. Enter skips ahead."),
            Player::Computer(_) => "Thinking...".to_owned(),
            _ if self.wants_hint.is_some() => "Looking for a hint...".to_owned(),
            _ if self.overlay(ledger).is_some() => Analyst::legend(&game.position),
            _ => match game.position.moves().last().filter(|_| game.humans() == 1) {
                Some(&square) => format!("I chose {}. {turn}.", game.board().label(square)),
                None => format!("{turn}."),
            },
        })
    }

    fn footer(&self, ledger: &Ledger) -> Vec<Action> {
        use Action::*;
        let session = ledger.session();
        let main = match (session.contest(), session.turn().is_none()) {
            _ if session.allows(Act::Rematch).is_ok() => vec![Rematch, Tournament, Review],
            (Some(_), true) => vec![NextGame, Review, Tournament, NextVariant],
            (Some(_), false) => vec![Select, Tournament, Mishap, Undo],
            (None, true) => vec![NextGame, Review, NextVariant, Boards, Scores],
            (None, false) if session.allows(Act::Undo).is_ok() => {
                vec![Select, Undo, Hint, NewGame, NextVariant]
            }
            (None, false) => vec![Select, NextVariant, Move(Direction::UP), Boards, Tournament],
        };
        [main, vec![Help, Quit]].concat()
    }

    fn request(&self, ledger: &Ledger) -> Option<Request> {
        let game = ledger.session().game();
        if let Some(adviser) = &self.adviser {
            return adviser.request();
        }
        let task = match ledger.session().computer_to_move() {
            Some(level) => {
                let pace = if game.humans() == 0 && !self.is_skipping { WATCHABLE } else { Duration::ZERO };
                Task::Reply { level, seed: ledger.session().seed(), pace }
            }
            None if self.wants_hint.as_ref() == Some(&game.position) => Task::Hint,
            // The overlay was left on from another game. Its first update marks this one as assisted.
            None if self.analyst.is_on && may_help(ledger) && !game.assisted => Task::Analysis,
            None => return self.overlay(ledger).and_then(|_| self.analyst.request(&game.position)),
        };
        Some(Request { position: game.position.clone(), task })
    }

    fn receive(&mut self, update: Update, ledger: &Ledger) -> Vec<Effect> {
        let game = ledger.session().game();
        if let Some(adviser) = &mut self.adviser {
            adviser.receive(&update);
            return Vec::new();
        }
        match update {
            Update::Reply(square) => return vec![Effect::Do(Command::Reply(square))],
            Update::Hint(hint) => {
                self.wants_hint = None;
                self.cursors.insert(game.board().clone(), hint.square);
                return vec![Effect::Say(Notice::result(wording::hint(game.board(), hint)))];
            }
            _ => self.analyst.receive(&game.position, &update),
        }
        if game.assisted { Vec::new() } else { vec![Effect::Do(Command::Assist)] }
    }
}

impl Play {
    pub fn new(pause: Duration) -> Play {
        Play {
            cursors: HashMap::new(),
            typed: Field::default(),
            viewport: Viewport::default(),
            seen: None,
            wants_hint: None,
            analyst: Analyst::default(),
            is_skipping: false,
            pause: Pause::new(pause),
            adviser: None,
        }
    }

    /// Looks at the game after every message, for whatever follows from its end.
    pub fn observe(&mut self, ledger: &Ledger) -> Vec<Effect> {
        let (session, game) = (ledger.session(), ledger.session().game());
        self.adviser.take_if(|adviser| adviser.game != game.id);
        if session.turn().is_some() {
            return Vec::new();
        }
        self.pause.begin(game.id, Instant::now());
        let Some(advice) = session.advice() else { return Vec::new() };
        let adviser = self.adviser.get_or_insert_with(|| Adviser::new(game, advice.clone()));
        adviser.text().map(|_| Effect::Do(Command::Advise(advice))).into_iter().collect()
    }

    fn cursor(&self, ledger: &Ledger) -> Square {
        let board = ledger.session().game().board();
        self.cursors.get(board).copied().or_else(|| board.shape().centre()).unwrap_or_default()
    }

    /// A new move is always brought into view. If the cursor cannot stay in view too, it comes along.
    fn follow_last_move(&mut self, room: Rect, ledger: &Ledger) {
        let game = ledger.session().game();
        let Some(&last) = game.position.moves().last() else { return };
        let is_new = self.seen.replace((game.id, last)) != Some((game.id, last));
        if is_new && !self.viewport.next(game.board().shape(), room, &[last, self.cursor(ledger)]).shows(last)
        {
            self.cursors.insert(game.board().clone(), last);
        }
    }

    fn overlay(&self, ledger: &Ledger) -> Option<&Overlay> {
        let game = ledger.session().game();
        self.analyst.overlay(&game.position).filter(|_| may_help(ledger) && game.assisted)
    }

    fn act(&mut self, action: Action, ledger: &Ledger) -> Vec<Effect> {
        let (session, game) = (ledger.session(), ledger.session().game());
        let setup = session.setup();
        match action {
            Action::Move(direction) => {
                self.cursors.insert(
                    game.board().clone(),
                    cursor::step(game.board().shape(), self.cursor(ledger), direction),
                );
                Vec::new()
            }
            Action::Select => self.place(self.cursor(ledger), ledger),
            Action::NewGame | Action::NextGame | Action::Mishap => self.new_game(ledger),
            Action::Undo if session.contest().is_some() => remedies::take_back(session),
            Action::Undo => vec![Effect::Do(Command::Undo)],
            Action::NextVariant => {
                open_variant(session.variants().iter().cycle().nth(current_tab(ledger) + 1))
            }
            Action::Opponent => set_up(Setup { opponent: setup.opponent.other(), ..setup }, ledger),
            Action::Difficulty if setup.opponent == Opponent::Human && session.contest().is_none() => {
                vec![Effect::tell("Press c to play the computer first.")]
            }
            Action::Difficulty => set_up(
                Setup {
                    level: self.adviser.as_ref().and_then(Adviser::level).unwrap_or(setup.level.next()),
                    ..setup
                },
                ledger,
            ),
            Action::Opener => set_up(setup.with_second(!setup.second()), ledger),
            Action::Hint => {
                self.wants_hint = may_help(ledger).then(|| game.position.clone());
                vec![Effect::Do(Command::Assist)]
            }
            Action::Analysis if self.analyst.is_on && session.contest().is_none() => {
                self.analyst.is_on = false;
                Vec::new()
            }
            Action::Analysis => {
                self.analyst.is_on |= session.contest().is_none() && !game.is_over();
                vec![Effect::Do(Command::Assist)]
            }
            Action::Review => {
                vec![
                    last_game(ledger).map_or(Effect::refuse("finish a game first, then review it"), |game| {
                        Effect::open(Review::new(game))
                    }),
                ]
            }
            Action::Rematch => {
                self.is_skipping = false;
                vec![Effect::Do(Command::Rematch)]
            }
            Action::Tournament => {
                self.is_skipping = false;
                vec![session.contest().map_or_else(
                    || Effect::open(Form::new(ledger)),
                    |contest| Effect::open(Standings::of(&contest.tournament)),
                )]
            }
            Action::Boards => vec![Effect::open(Picker::new(ledger))],
            Action::Names => vec![Effect::open(NamesPrompt::new(session.seats()))],
            Action::Scores => vec![Effect::open(ScoreTables::new(ledger))],
            Action::Edit => vec![Effect::open(Editor::new(game.board().clone(), ledger))],
            _ => Vec::new(),
        }
    }

    fn place_typed(&mut self, text: &str, ledger: &Ledger) -> Vec<Effect> {
        let board = ledger.session().game().board();
        match board.read_square(text) {
            Ok(_) if ledger.session().turn().is_none() => {
                vec![Effect::tell("The game is over. Enter starts the next.")]
            }
            Ok(square) => self.place(square, ledger),
            Err(_) if board.has_digits() => vec![Effect::refuse("the squares are numbered 1 to 9")],
            Err(error) => vec![Effect::refuse(error)],
        }
    }

    fn place(&mut self, square: Square, ledger: &Ledger) -> Vec<Effect> {
        let game = ledger.session().game();
        if ledger.session().turn().is_none() {
            return if self.pause.lets_through(game.id, Instant::now()) {
                self.new_game(ledger)
            } else {
                Vec::new()
            };
        }
        if game.humans() == 0 {
            self.is_skipping = true;
            return Vec::new();
        }
        if game.board().shape().has(square) {
            self.cursors.insert(game.board().clone(), square);
        }
        vec![Effect::Do(Command::Place(square))]
    }

    fn new_game(&mut self, ledger: &Ledger) -> Vec<Effect> {
        let (session, game) = (ledger.session(), ledger.session().game());
        self.is_skipping = session.allows(Act::NewGame).is_err() && game.humans() == 0;
        match (session.allows(Act::NewGame), session.contest()) {
            (_, Some(contest)) if contest.tournament.is_over() => {
                vec![Effect::open(Standings::of(&contest.tournament))]
            }
            (Err(_), Some(contest)) if !self.is_skipping => {
                vec![Effect::open(remedies::for_game(session, contest))]
            }
            (Err(_), _) => Vec::new(),
            (Ok(()), _) if game.is_under_way() => {
                vec![Effect::Do(Command::NewGame), Effect::tell("That game is kept: u brings it back.")]
            }
            (Ok(()), _) => vec![Effect::Do(Command::NewGame)],
        }
    }
}

/// Whether a person is to move in a game that allows help.
fn may_help(ledger: &Ledger) -> bool {
    ledger.session().allows(Act::Assist).is_ok() && ledger.session().computer_to_move().is_none()
}

fn current_tab(ledger: &Ledger) -> usize {
    ledger.session().variants().iter().position(|board| board == ledger.session().game().board()).unwrap_or(0)
}

fn open_variant(board: Option<&Arc<Board>>) -> Vec<Effect> {
    board.map(|board| Effect::Do(Command::Open(board.clone()))).into_iter().collect()
}

fn set_up(setup: Setup, ledger: &Ledger) -> Vec<Effect> {
    let [opener, replier] = ledger.session().players_under(setup);
    let news = match ledger.session().game().is_under_way() {
        true => format!("Next game: {opener} v {replier}. Press n to start it now."),
        false => format!("{opener} v {replier}."),
    };
    vec![Effect::Do(Command::SetUp(setup)), Effect::tell(news)]
}

/// The game on show if it is over, or else the last one finished on this board.
fn last_game(ledger: &Ledger) -> Option<Game> {
    let game = ledger.session().game();
    let on_record = || ledger.read(|database| database.last_result_on(game.board())).ok()??.replay().ok();
    if game.is_over() { Some(game.clone()) } else { on_record() }
}
