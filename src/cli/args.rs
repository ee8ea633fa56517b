//! The command line, and what to say in one line when it is wrong.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Args, Parser, ValueHint};

use crate::engine::{BoardError, K_RANGE, ascii_text};
use crate::play::{Names, Opponent};
use crate::solver::Level;

/// The words that are taken for commands, where a board's name would go.
pub const COMMANDS: [&str; 7] = ["tournament", "puzzle", "solve", "scores", "boards", "completions", "help"];

const EXAMPLES: &str = "\
Examples:
  tictactoe                            Play, from where you left off
  tictactoe 4x4 --names Ada,Ben        Two people, three in a row on 4x4
  tictactoe classic --level easy       A computer that a child can beat
  tictactoe 6x7 -k 4 --vs computer     Any size, any length of line
  tictactoe my-board.txt               Any shape
  tictactoe tournament 4x4 --names Ada,Ben,Cy
  tictactoe puzzle gomoku --in 3       Find the win
  tictactoe solve 4x4 --all            Who wins, from each first move

On the screen, ? lists the keys. In plain mode, type help.";

/// Tic-tac-toe on boards of any shape, with a solver that proves who wins
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Subcommand>,
    #[command(flatten)]
    pub play: PlayArgs,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Run a tournament, or with no arguments resume the latest unfinished one
    Tournament(TournamentArgs),
    /// Practise on fresh puzzles: win in so many moves
    Puzzle(PuzzleArgs),
    /// Prove who wins with best play
    Solve(SolveArgs),
    /// Show past games, tournaments and all-time records
    Scores {
        /// Show only the latest tournament: its table and results
        #[arg(long)]
        tournament: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in and saved boards
    Boards {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct PlayArgs {
    /// A name from `tictactoe boards`, a size such as 5x7, or a board file
    #[arg(value_hint = ValueHint::FilePath)]
    pub board: Option<PathBuf>,
    /// How many in a row win, from 3 to 16
    #[arg(short, value_name = "N", value_parser = line_length, allow_negative_numbers = true)]
    pub k: Option<u8>,
    /// Who you play against
    #[arg(long, value_name = "WHO", value_parser = one_of([("computer", Opponent::Computer), ("human", Opponent::Human)]))]
    pub vs: Option<Opponent>,
    /// Play the computer at this level: 1 to 10, easy, medium or hard [default: hard]
    #[arg(long)]
    pub level: Option<Level>,
    /// Let the other side open
    #[arg(long)]
    pub second: bool,
    /// Practise from the position after these moves, such as "2,2 1,1" or "h8 i9". You have the side to move
    #[arg(long)]
    pub moves: Option<String>,
    /// The players' names
    #[arg(long, value_name = "A,B")]
    pub names: Option<Names>,
    #[command(flatten)]
    pub interface: InterfaceArgs,
}

/// How anything is played.
#[derive(Args)]
pub struct InterfaceArgs {
    /// The most time for a hint or a move by hard, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = whole::<u64>, allow_negative_numbers = true)]
    pub think: u64,
    /// Repeat a game: the same seed and moves get the same replies
    #[arg(long, value_name = "N", value_parser = whole::<u64>, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Play line by line, with no escape codes (automatic on a pipe)
    #[arg(long)]
    pub plain: bool,
    /// Draw with ASCII only, as for a terminal that draws walls two columns wide
    #[arg(long)]
    pub ascii: bool,
}

#[derive(Args)]
pub struct TournamentArgs {
    /// A name from `tictactoe boards`, a size such as 5x7, or a board file
    #[arg(value_hint = ValueHint::FilePath, requires = "names")]
    pub board: Option<PathBuf>,
    /// How many in a row win, from 3 to 16
    #[arg(short, value_name = "N", value_parser = line_length, allow_negative_numbers = true, requires = "board")]
    pub k: Option<u8>,
    /// The entrants, with commas between them or one on each line. "Computer (easy)" enters the computer
    #[arg(long, value_name = "A,B,C", requires = "board", allow_hyphen_values = true)]
    pub names: Option<OsString>,
    /// The games in each pairing: an even number
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = whole::<usize>, allow_negative_numbers = true, requires = "board")]
    pub games: usize,
    /// Play this many rounds of the Swiss system [default: a round-robin for up to 8 entrants]
    #[arg(long, value_name = "N", value_parser = whole::<usize>, allow_negative_numbers = true, requires = "board")]
    pub rounds: Option<usize>,
    /// Let everyone meet everyone, however many there are
    #[arg(long, requires = "board", conflicts_with = "rounds")]
    pub round_robin: bool,
    #[command(flatten)]
    pub interface: InterfaceArgs,
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// A name from `tictactoe boards`, a size such as 5x7, or a board file
    #[arg(value_hint = ValueHint::FilePath)]
    pub board: Option<PathBuf>,
    /// How many in a row win, from 3 to 16
    #[arg(short, value_name = "N", value_parser = line_length, allow_negative_numbers = true, requires = "board")]
    pub k: Option<u8>,
    /// How many moves it takes to win [default: longer as you succeed]
    #[arg(long = "in", value_name = "N", value_parser = puzzle_length, allow_negative_numbers = true)]
    pub length: Option<u16>,
    /// Print one puzzle as JSON, with its answer
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub interface: InterfaceArgs,
}

#[derive(Args)]
pub struct SolveArgs {
    /// A name from `tictactoe boards`, a size such as 5x7, or a board file
    #[arg(value_hint = ValueHint::FilePath)]
    pub board: PathBuf,
    /// How many in a row win, from 3 to 16
    #[arg(short, value_name = "N", value_parser = line_length, allow_negative_numbers = true)]
    pub k: Option<u8>,
    /// The moves played so far, such as "2,2 1,1"
    #[arg(long, default_value = "", hide_default_value = true)]
    pub moves: String,
    /// Score every legal move
    #[arg(long)]
    pub all: bool,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Duration,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn whole<T: FromStr>(text: &str) -> Result<T, &'static str> {
    ascii_text(text).parse().map_err(|_| "give a whole number, 0 or more")
}

fn puzzle_length(text: &str) -> Result<u16, &'static str> {
    whole(text).ok().filter(|&moves| moves > 0).ok_or("give a number of moves, 1 or more")
}

fn line_length(text: &str) -> Result<u8, BoardError> {
    whole(text).ok().filter(|k| K_RANGE.contains(k)).ok_or(BoardError::BadK)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = ascii_text(text).parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds, such as 60 or 0.5")
}

/// Reads a choice for a type from a lower layer, which should not have to know of clap.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |text| {
        choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or("not a choice")
    })
}

/// A mistake in the call itself.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    pub fn from_clap(error: &clap::Error, words: &[String]) -> UsageError {
        let stray =
            [ContextKind::InvalidSubcommand, ContextKind::InvalidArg].into_iter().find_map(
                |kind| match error.get(kind) {
                    Some(ContextValue::String(word)) if !word.starts_with('-') && words.contains(word) => {
                        Some(word)
                    }
                    _ => None,
                },
            );
        if let Some(stray) = stray {
            let usual = || {
                UsageError(format!("'{stray}' is one word too many; put quotes round a name that has spaces"))
            };
            return UsageError::about(stray, words).unwrap_or_else(usual);
        }
        // clap's message and its tips, without the usage that follows them. Its tip for passing a value
        // that starts with a dash would make that value the board.
        let text = error.render().to_string();
        let parts = text.trim_start_matches("error: ").split("\n\n").map(str::trim);
        let parts = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
        let lines = parts.map(|part| {
            part.lines().filter(|line| !line.contains("as a value, use '-- ")).collect::<Vec<_>>().join(" ")
        });
        UsageError(lines.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "))
    }

    /// What was probably meant by a word that has no place where it stands.
    pub fn about(stray: &str, words: &[String]) -> Option<UsageError> {
        let is_number = |word: &str| !word.is_empty() && word.chars().all(char::is_numeric);
        let is_by = |word: &str| ["x", "X", "×", "by"].contains(&word);
        let at = words.iter().rposition(|word| word == stray)?;
        let before = |steps| at.checked_sub(steps).map_or("", |at| &words[at]);
        let after = words.get(at + 1).map_or("", String::as_str);
        let is_command = |word: &&String| COMMANDS.contains(&word.as_str());
        if let Some(command) = words[..=at].iter().skip(1).find(is_command) {
            return Some(UsageError(format!("the command goes first, as in: tictactoe {command} ...")));
        }
        Some(UsageError(match (before(2), before(1)) {
            ("--names", first) => format!(
                "put commas, not spaces, between names, as in --names {},{stray}",
                first.trim_end_matches(',')
            ),
            ("--moves", first) => format!("put quotes round the moves, as in --moves \"{first} {stray}\""),
            (option, rows)
                if is_number(rows) && !option.starts_with('-') && (is_number(stray) || is_by(stray)) =>
            {
                format!("write a size as one word, as in {rows}x{}", if is_by(stray) { after } else { stray })
            }
            (_, board) if is_number(stray) && !board.is_empty() && !COMMANDS.contains(&board) => {
                format!("the length of a line goes after -k, as in -k {stray}")
            }
            _ => return None,
        }))
    }
}
