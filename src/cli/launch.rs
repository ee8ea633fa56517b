//! Sets a session up as the arguments ask, and hands it to the screen or to plain mode.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::args::{FrontArgs, PlayArgs, TournamentArgs};
use super::plain::Plain;
use super::{WrongCall, is_dumb_terminal, warn};
use crate::engine::{Board, Position};
use crate::play::{Choices, Command, Plan, TournamentError, split_names};
use crate::store::{Database, Ledger, Scope, Store, WrongBoard};
use crate::tui;

pub fn play(args: PlayArgs, store: &Store) -> Result<()> {
    let board = args.board.as_ref().map(|board| store.find_board(board, args.k)).transpose()?;
    let mut ledger = open(&args.front, store, usual_scope(&args.front));
    set_up(&mut ledger, board, &args)?;
    run(ledger, &args.front, |plain| plain.run())
}

/// A tournament is saved even when its moves come from a pipe, since it is there to be resumed.
pub fn tournament(args: &TournamentArgs, store: &Store) -> Result<()> {
    let mut start = None;
    if let (Some(board), Some(names)) = (&args.board, &args.names) {
        let entries =
            split_names(names).iter().map(|name| name.parse()).collect::<Result<_, TournamentError>>()?;
        let plan = Plan::new(entries, args.games, args.rounds)?;
        start = Some(Command::StartTournament(Arc::new(store.find_board(board, args.k)?), plan));
    }
    let mut ledger = open(&args.front, store, Scope::Everything);
    let command = match start {
        Some(start) => start,
        None => match ledger.read(Database::latest_unfinished_tournament)? {
            Some(unfinished) => Command::ResumeTournament(Box::new(unfinished)),
            None if ledger.is_saving() => {
                bail!("no tournament is unfinished; start one with a board and --names")
            }
            None => bail!(ledger.catch_up().join("; ")),
        },
    };
    ledger.apply(command)?;
    run(ledger, &args.front, |plain| plain.run_tournament())
}

fn is_plain(front: &FrontArgs) -> bool {
    front.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal() || is_dumb_terminal()
}

fn usual_scope(front: &FrontArgs) -> Scope {
    match (is_plain(front), io::stdin().is_terminal()) {
        (false, _) => Scope::Everything,
        (true, true) => Scope::Games,
        (true, false) => Scope::Nothing,
    }
}

fn open(front: &FrontArgs, store: &Store, scope: Scope) -> Ledger {
    Ledger::open(store, scope, front.seed.unwrap_or_else(|| fastrand::u64(..)))
}

fn run(mut ledger: Ledger, front: &FrontArgs, in_plain: impl FnOnce(&mut Plain) -> Result<()>) -> Result<()> {
    let think = Duration::from_millis(front.think);
    let played;
    if is_plain(front) {
        played = in_plain(&mut Plain::new(&mut ledger, think)).map(|()| tui::Exit::Quit);
    } else {
        (ledger, played) =
            tui::run(ledger, tui::Options::new(think, tui::Theme::from_environment(front.ascii)));
    }
    // However play has ended, what was played is saved first.
    if let Err(error) = ledger.close() {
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
fn set_up(ledger: &mut Ledger, board: Option<Board>, args: &PlayArgs) -> Result<()> {
    let current = ledger.session().board();
    let board = match (board, args.k) {
        (Some(board), _) => Arc::new(board),
        (None, Some(k)) => Arc::new(current.with_k(k).map_err(WrongBoard::from)?),
        (None, None) => current.clone(),
    };
    let position = args.moves.as_ref().map(|moves| Position::from_list(board.clone(), moves)).transpose()?;
    if position.as_ref().is_some_and(|position| position.outcome().is_some()) {
        return Err(WrongCall("the game is over after those moves; leave the last one out".to_owned()).into());
    }

    ledger.apply(Command::Open(board))?;
    let second = args.second && position.is_none();
    ledger.apply(Command::Arrange(Choices {
        names: args.names.clone(),
        opponent: args.vs,
        level: args.level,
        second,
    }))?;
    if let Some(position) = position {
        ledger.apply(Command::Study { position, second: args.second })?;
    }
    Ok(())
}
