//! The command line: it picks a command or a way to play, and turns errors into one line and a status.

mod args;
mod boards;
mod launch;
mod plain;
mod scores;
mod solve;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::engine::{ListError, clean};
use crate::play::{ClassListError, TournamentError};
use crate::store::{Store, WrongBoard};
pub use args::COMMANDS;
use args::{Cli, Subcommand, UsageError};

pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let Err(error) = run(&words) else { return ExitCode::SUCCESS };
    // Whoever was reading has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // A word that strays from an option is taken for the board.
    let stray = match error.downcast_ref() {
        Some(WrongBoard::Unknown { asked, .. }) => UsageError::about(asked, &words),
        _ => None,
    };
    warn(&stray.map_or_else(|| format!("{error:#}"), |stray| stray.to_string()));
    let is_usage_error = error.is::<UsageError>()
        || error.is::<WrongBoard>()
        || error.is::<ListError>()
        || error.is::<ClassListError>()
        || error.is::<TournamentError>();
    ExitCode::from(if is_usage_error { 2 } else { 1 })
}

fn run(words: &[String]) -> Result<()> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => return Err(UsageError::from_clap(&error, words).into()),
        Err(help) => return Ok(help.print()?),
    };
    // A write past `ulimit -f` must fail like any other, and not kill the game.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
    let store = Store::for_user().reserving(&COMMANDS);
    let Some(subcommand) = cli.command else { return launch::play(cli.play, &store) };
    let mut out = BufWriter::new(io::stdout());
    match subcommand {
        Subcommand::Tournament(args) => launch::tournament(&args, &store)?,
        Subcommand::Puzzle(args) => launch::puzzles(&args, &store, &mut out)?,
        Subcommand::Solve(args) => solve::run(&args, &store, &mut out)?,
        Subcommand::Scores { json, tournament } => scores::run(json, tournament, &store, &mut out)?,
        Subcommand::Boards { json } => boards::run(json, &store, &mut out)?,
        Subcommand::Completions { shell } => {
            // Into memory first, because the generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tictactoe", &mut script);
            out.write_all(&script)?;
        }
    }
    Ok(out.flush()?)
}

fn warn(message: &str) {
    // There is nowhere left to report a failure to report.
    let _ = writeln!(io::stderr(), "tictactoe: {}", clean(message));
}

fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}
