//! Sets a session up as the arguments ask, and hands it to the screen or to plain mode.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use super::args::{InterfaceArgs, PlayArgs, PuzzleArgs, TournamentArgs};
use super::plain::Plain;
use super::{is_dumb_terminal, warn};
use crate::engine::{Position, Square};
use crate::play::{
    Command, Plan, PlayOptions, PuzzleRun, PuzzleTally, System, TournamentError, read_class_list,
};
use crate::solver::Budget;
use crate::store::{Backlog, Scope, Session, Store, WrongBoard};
use crate::tui::{self, FirstScreen};
use crate::wording::{tables, tournament as words};

pub fn play(args: PlayArgs, store: &Store) -> Result<()> {
    let start = args.board.as_ref().map(|board| store.find_position(board, args.k)).transpose()?;
    let mut session = open(&args.interface, store, usual_scope(&args.interface));
    let has_options = set_up(&mut session, start, &args)?;
    let view = session.view();
    let is_between_games =
        view.tournament_in_play().is_none() && view.tournament.as_ref().is_some_and(|open| !open.is_over());
    run(
        session,
        &args.interface,
        if is_between_games && !has_options { FirstScreen::Round } else { FirstScreen::Game },
    )
}

/// A tournament is saved even when its moves come from a pipe, since it is there to be resumed.
pub fn tournament(args: &TournamentArgs, store: &Store) -> Result<()> {
    let mut start = None;
    if let (Some(board), Some(names)) = (&args.board, &args.names) {
        let players = read_class_list(&names.to_string_lossy())?
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, TournamentError>>()?;
        let swiss = args.rounds.map(|rounds| System::Swiss { rounds });
        let plan = Plan::new(players, args.games, swiss.or(args.round_robin.then_some(System::RoundRobin)))?;
        start = Some((Arc::new(store.find_board(board, args.k)?), plan));
    }
    let mut session = open(&args.interface, store, Scope::Everything);
    let unfinished = session.read(|database| {
        database.unfinished_tournament(|tournament| {
            start.as_ref().is_none_or(|(board, plan)| tournament.board == *board && tournament.has_plan(plan))
        })
    });
    let command = match (unfinished, start) {
        (Ok(Some(unfinished)), _) => Command::OpenTournament(unfinished.id),
        (_, Some((board, plan))) => Command::StartTournament(board, plan),
        (Err(error), None) => return Err(error),
        (Ok(None), None) if !session.is_saving() => bail!(session.take_warnings().join("; ")),
        (Ok(None), None) => bail!("no tournament is unfinished; start one with a board and --names"),
    };
    session.apply(command)?;
    // A launch takes up any game that was left under way, which on the screen is for the players to choose.
    if session.view().tournament_in_play().is_some() && !is_plain(&args.interface) {
        session.apply(Command::NewGame)?;
    }
    run(session, &args.interface, FirstScreen::Round)
}

pub fn puzzles(args: &PuzzleArgs, store: &Store, out: &mut impl Write) -> Result<()> {
    let board = args.board.as_ref().map(|board| store.find_board(board, args.k)).transpose()?;
    let session =
        open(&args.interface, store, if args.json { Scope::Nothing } else { usual_scope(&args.interface) });
    let view = session.view();
    let board = board.map_or_else(|| view.board().clone(), Arc::new);
    // A seed repeats a puzzle whatever has been solved since.
    let tally = if args.interface.seed.is_some() { PuzzleTally::default() } else { view.puzzles };
    let puzzles = PuzzleRun::new(board, args.length, tally, view.seed);
    if args.json {
        print_puzzle(puzzles, out)
    } else {
        run(session, &args.interface, FirstScreen::Puzzles(puzzles.into()))
    }
}

fn is_plain(interface: &InterfaceArgs) -> bool {
    interface.plain
        || !io::stdin().is_terminal()
        || !io::stdout().is_terminal()
        || is_dumb_terminal()
        || !tui::has_size()
}

fn usual_scope(interface: &InterfaceArgs) -> Scope {
    match (is_plain(interface), io::stdin().is_terminal()) {
        (false, _) => Scope::Everything,
        (true, true) => Scope::Games,
        (true, false) => Scope::Nothing,
    }
}

fn open(interface: &InterfaceArgs, store: &Store, scope: Scope) -> Session {
    Session::open(store, scope, interface.seed.unwrap_or_else(|| fastrand::u64(..)))
}

fn run(mut session: Session, interface: &InterfaceArgs, first: FirstScreen) -> Result<()> {
    let think = Duration::from_millis(interface.think);
    let played;
    if is_plain(interface) {
        let mut plain = Plain::new(&mut session, think);
        let ended = match first {
            FirstScreen::Game => plain.run(),
            FirstScreen::Round => plain.run_tournament(),
            FirstScreen::Puzzles(run) => plain.run_puzzles(*run),
        };
        played = ended.map(|()| tui::Exit::Quit);
    } else {
        let options = tui::Options::new(think, tui::Theme::from_environment(interface.ascii));
        (session, played) = tui::run(session, options, first);
    }
    // However play has ended, what was played is saved first.
    let closed = session.close().map_err(|unsaved| print_unsaved(&unsaved));
    match played? {
        // So that whoever sent the signal sees the program die of it.
        #[cfg(unix)]
        tui::Exit::Signal(signal) => Ok(signal_hook::low_level::emulate_default_handler(signal)?),
        _ => closed,
    }
}

/// Prints each game as a list that `--moves` takes, and any tournament's results. Returns the error to end with.
fn print_unsaved(unsaved: &Backlog) -> anyhow::Error {
    for game in &unsaved.games {
        let (board, moves) = (tables::board_name(game.board()), Square::list(game.position.moves()));
        warn(&format!(
            "unsaved game of {board}, {} v {}: --moves \"{moves}\"",
            game.opener(),
            game.replier()
        ));
    }
    if let Some(tournament) = &unsaved.tournament {
        let _ = writeln!(io::stderr(), "{}", words::results(tournament).lines().join("\n"));
    }
    anyhow!("not saved: {}", unsaved.reason)
}

/// A wrong call changes nothing, so everything is checked before the first command. Returns whether
/// the arguments ask for anything.
fn set_up(session: &mut Session, start: Option<Position>, args: &PlayArgs) -> Result<bool> {
    let current = session.view().board();
    let start = match (start, args.k) {
        (Some(start), _) => start,
        (None, Some(k)) => Position::new(Arc::new(current.with_k(k).map_err(WrongBoard::from)?)),
        (None, None) => Position::new(current.clone()),
    };
    let start = start.play_list(args.moves.as_deref().unwrap_or_default())?;

    let options =
        PlayOptions { names: args.names.clone(), opponent: args.vs, level: args.level, second: args.second };
    let mut commands = Vec::new();
    if args.moves.is_some() || !start.moves().is_empty() {
        commands.push(Command::PractisePosition(Box::new(start), options));
    } else {
        commands.extend((start.board() != current).then(|| Command::Open(start.board().clone())));
        commands.extend((options != PlayOptions::default()).then_some(Command::ApplyOptions(options)));
    }
    let has_options = !commands.is_empty() || args.board.is_some();
    commands.into_iter().try_for_each(|command| session.apply(command))?;
    Ok(has_options)
}

fn print_puzzle(mut run: PuzzleRun, out: &mut impl Write) -> Result<()> {
    let puzzle = run.next_puzzle(&Budget::new(Budget::COACH_TIME))?;
    let json = json!({
        "board": run.board().name().as_str(),
        "k": run.board().k(),
        "moves": Square::list(puzzle.position.moves()),
        "to_move": puzzle.position.to_move(),
        "answer": puzzle.answer.to_string(),
        "wins_in": puzzle.wins_in,
    });
    Ok(writeln!(out, "{json}")?)
}
