//! Sets a session up as the arguments ask, and hands it to the screen or to plain mode.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::args::PlayArgs;
use super::plain::Plain;
use super::{WrongCall, is_dumb_terminal, warn};
use crate::engine::{Board, Position};
use crate::play::{Choices, Command};
use crate::solver::Computer;
use crate::store::{Ledger, Scope, Store, WrongBoard};
use crate::tui;

pub fn play(args: PlayArgs, store: &Store) -> Result<()> {
    let board = args.board.as_ref().map(|board| store.find_board(board, args.k)).transpose()?;
    let think = Duration::from_millis(args.think);
    let is_typed = io::stdin().is_terminal();
    let is_plain = args.plain || !is_typed || !io::stdout().is_terminal() || is_dumb_terminal();
    let scope = match (is_plain, is_typed) {
        (false, _) => Scope::Everything,
        (true, true) => Scope::Games,
        (true, false) => Scope::Nothing,
    };

    let mut ledger = Ledger::open(store, scope, args.seed.unwrap_or_else(|| fastrand::u64(..)));
    set_up(&mut ledger, board, &args)?;
    let played;
    if is_plain {
        let (input, out) = (io::stdin().lock(), io::stdout().lock());
        let plain =
            Plain { ledger: &mut ledger, think, computer: Computer::default(), input, out, echo: !is_typed };
        played = plain.run().map(|()| tui::Exit::Quit);
    } else {
        (ledger, played) =
            tui::run(ledger, tui::Options::new(think, tui::Theme::from_environment(args.ascii)));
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
