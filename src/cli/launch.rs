//! Sets a session up as the arguments ask, and hands it to the screen or to plain mode.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::args::PlayArgs;
use super::plain::Plain;
use super::{is_dumb_terminal, warn};
use crate::engine::{Board, Position};
use crate::play::{Command, Game, Opponent, Session, Setup, Snapshot};
use crate::solver::Computer;
use crate::store::{Store, WrongBoard};
use crate::tui;

pub fn play(args: PlayArgs, store: &Store) -> Result<()> {
    let board = args.board.as_ref().map(|board| store.find_board(board, args.k)).transpose()?;
    let think = Duration::from_millis(args.think);
    let is_typed = io::stdin().is_terminal();
    if args.plain || !is_typed || !io::stdout().is_terminal() || is_dumb_terminal() {
        let mut session = set_up(Snapshot::default(), board, &args)?;
        let store = is_typed.then_some(store);
        if let Some(history) = store.map(Store::history) {
            history.problems.iter().for_each(|problem| warn(problem));
            session.set_history(history.value);
        }
        return Plain {
            session,
            think,
            computer: Computer::default(),
            store,
            input: io::stdin().lock(),
            out: io::stdout().lock(),
            echo: !is_typed,
        }
        .run();
    }

    let saved = store.snapshot();
    let session = set_up(saved.value.clone(), board, &args)?;
    let options = tui::Options { think, theme: tui::Theme::from_environment(args.ascii) };
    if let Some(error) = tui::run(session, store, saved, options)? {
        warn(&format!("not saved: {error:#}"));
    }
    Ok(())
}

fn set_up(saved: Snapshot, board: Option<Board>, args: &PlayArgs) -> Result<Session> {
    let mut session = Session::new(saved, args.seed.unwrap_or_else(|| fastrand::u64(..)));
    if let Some(names) = &args.names {
        session.apply(Command::Rename(names.clone()))?;
    }
    let board = match (board, args.k) {
        (None, Some(k)) => Some(session.game().board().with_k(k).map_err(WrongBoard::from)?),
        (board, _) => board,
    };
    if let Some(board) = board {
        session.apply(Command::Open(Arc::new(board)))?;
    }

    let table = session.table();
    let usual = table.setup;
    let opponent = args.vs.or(args.level.and(Some(Opponent::Computer)));
    let asked = Setup {
        opponent: opponent.unwrap_or(usual.opponent),
        level: args.level.unwrap_or(usual.level),
        ..usual
    };
    if let Some(moves) = &args.moves {
        let position = Position::from_list(table.board().clone(), moves)?;
        let opener_is_to_move = position.to_move() == position.board().opener();
        let players = asked.with_second(args.second == opener_is_to_move).players(session.names());
        let game = Game::new(position.board().clone(), players);
        session.apply(Command::Practise(Game { position, ..game }))?;
        return Ok(session);
    }
    let asked = if args.second { asked.with_second(true) } else { asked };
    // A tournament has its own players, and is not given up for a flag.
    if asked != usual && !table.has_unfinished_tournament() {
        let same_players = asked.players(session.names()) == usual.players(session.names());
        session.apply(Command::SetUp(asked))?;
        if !same_players {
            session.apply(Command::NewGame)?;
        }
    }
    Ok(session)
}
