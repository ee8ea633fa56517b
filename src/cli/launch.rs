//! Sets a session up as the arguments ask, and hands it to the screen or to plain mode.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::args::{FrontArgs, PlayArgs, PuzzleArgs, TournamentArgs};
use super::plain::Plain;
use super::{is_dumb_terminal, puzzle, warn};
use crate::engine::Position;
use crate::play::{Choices, Command, Plan, PuzzleRun, PuzzleTally, TournamentError, split_names};
use crate::store::{Database, Scope, Session, Store, WrongBoard};
use crate::tui;

enum Activity {
    Games,
    Tournament,
    Puzzles(PuzzleRun),
}

pub fn play(args: PlayArgs, store: &Store) -> Result<()> {
    let start = args.board.as_ref().map(|board| store.find_position(board, args.k)).transpose()?;
    let mut session = open(&args.front, store, usual_scope(&args.front));
    set_up(&mut session, start, &args)?;
    run(session, &args.front, Activity::Games)
}

/// A tournament is saved even when its moves come from a pipe, since it is there to be resumed.
pub fn tournament(args: &TournamentArgs, store: &Store) -> Result<()> {
    let mut start = None;
    if let (Some(board), Some(names)) = (&args.board, &args.names) {
        let entries =
            split_names(names).iter().map(|name| name.parse()).collect::<Result<_, TournamentError>>()?;
        let plan = Plan::new(entries, args.games, args.rounds)?;
        start = Some((Arc::new(store.find_board(board, args.k)?), plan));
    }
    let mut session = open(&args.front, store, Scope::Everything);
    let command = match (start, session.read(Database::latest_unfinished_tournament)) {
        (Some((board, plan)), Ok(Some(unfinished)))
            if unfinished.board == board && unfinished.has_plan(&plan) =>
        {
            Command::ResumeTournament(Box::new(unfinished))
        }
        (Some((board, plan)), _) => Command::StartTournament(board, plan),
        (None, unfinished) => match unfinished? {
            Some(unfinished) => Command::ResumeTournament(Box::new(unfinished)),
            None if session.is_saving() => {
                bail!("no tournament is unfinished; start one with a board and --names")
            }
            None => bail!(session.catch_up().join("; ")),
        },
    };
    session.apply(command)?;
    run(session, &args.front, Activity::Tournament)
}

pub fn puzzles(args: &PuzzleArgs, store: &Store, out: &mut impl Write) -> Result<()> {
    let board = args.board.as_ref().map(|board| store.find_board(board, args.k)).transpose()?;
    let session = open(&args.front, store, if args.json { Scope::Nothing } else { usual_scope(&args.front) });
    let view = session.view();
    let board = board.map_or_else(|| view.board().clone(), Arc::new);
    // A seed repeats a puzzle whatever has been solved since.
    let tally = if args.front.seed.is_some() { PuzzleTally::default() } else { view.puzzles() };
    let puzzles = PuzzleRun::new(board, args.length, tally, view.seed());
    if args.json {
        puzzle::print(puzzles, out)
    } else {
        run(session, &args.front, Activity::Puzzles(puzzles))
    }
}

fn is_plain(front: &FrontArgs) -> bool {
    front.plain
        || !io::stdin().is_terminal()
        || !io::stdout().is_terminal()
        || is_dumb_terminal()
        || !tui::has_size()
}

fn usual_scope(front: &FrontArgs) -> Scope {
    match (is_plain(front), io::stdin().is_terminal()) {
        (false, _) => Scope::Everything,
        (true, true) => Scope::Games,
        (true, false) => Scope::Nothing,
    }
}

fn open(front: &FrontArgs, store: &Store, scope: Scope) -> Session {
    Session::open(store, scope, front.seed.unwrap_or_else(|| fastrand::u64(..)))
}

fn run(mut session: Session, front: &FrontArgs, activity: Activity) -> Result<()> {
    let think = Duration::from_millis(front.think);
    let played;
    if is_plain(front) {
        let mut plain = Plain::new(&mut session, think);
        let ended = match activity {
            Activity::Games => plain.run(),
            Activity::Tournament => plain.run_tournament(),
            Activity::Puzzles(run) => plain.run_puzzles(run),
        };
        played = ended.map(|()| tui::Exit::Quit);
    } else {
        let puzzles = if let Activity::Puzzles(run) = activity { Some(run) } else { None };
        let options = tui::Options::new(think, tui::Theme::from_environment(front.ascii));
        (session, played) = tui::run(session, options, puzzles);
    }
    // However play has ended, what was played is saved first.
    if let Err(error) = session.close() {
        warn(&format!("not saved: {error:#}"));
    }
    match played? {
        // So that whoever sent the signal sees the program die of it.
        #[cfg(unix)]
        tui::Exit::Signal(signal) => Ok(signal_hook::low_level::emulate_default_handler(signal)?),
        _ => Ok(()),
    }
}

/// A wrong call changes nothing, so everything is checked before the first command.
fn set_up(session: &mut Session, start: Option<Position>, args: &PlayArgs) -> Result<()> {
    let current = session.view().board();
    let start = match (start, args.k) {
        (Some(start), _) => start,
        (None, Some(k)) => Position::new(Arc::new(current.with_k(k).map_err(WrongBoard::from)?)),
        (None, None) => Position::new(current.clone()),
    };
    let start = start.play_list(args.moves.as_deref().unwrap_or_default())?;

    let choices =
        Choices { names: args.names.clone(), opponent: args.vs, level: args.level, second: args.second };
    if args.moves.is_some() || !start.moves().is_empty() {
        return Ok(session.apply(Command::Study(Box::new(start), choices))?);
    }
    session.apply(Command::Open(start.board().clone()))?;
    Ok(session.apply(Command::Arrange(choices))?)
}
