//! Says what is wrong with a command line, in one line.

use clap::error::{ContextKind, ContextValue};

use crate::store::COMMANDS;

/// A mistake in the call itself.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(String);

impl WrongCall {
    pub fn from_clap(error: &clap::Error, words: &[String]) -> WrongCall {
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
                WrongCall(format!("'{stray}' is one word too many; put quotes round a name that has spaces"))
            };
            return WrongCall::about(stray, words).unwrap_or_else(usual);
        }
        // clap's message and its tips, without the usage that follows them. Its tip for passing a value
        // that starts with a dash would make that value the board.
        let text = error.render().to_string();
        let parts = text.trim_start_matches("error: ").split("\n\n").map(str::trim);
        let parts = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
        let lines = parts.map(|part| {
            part.lines().filter(|line| !line.contains("as a value, use '-- ")).collect::<Vec<_>>().join(" ")
        });
        WrongCall(lines.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "))
    }

    /// What was probably meant by a word that has no place where it stands.
    pub fn about(stray: &str, words: &[String]) -> Option<WrongCall> {
        let is_number = |word: &str| !word.is_empty() && word.chars().all(char::is_numeric);
        let is_by = |word: &str| ["x", "X", "×", "by"].contains(&word);
        let at = words.iter().rposition(|word| word == stray)?;
        let before = |steps| at.checked_sub(steps).map_or("", |at| &words[at]);
        let after = words.get(at + 1).map_or("", String::as_str);
        let is_command = |word: &&String| COMMANDS.contains(&word.as_str());
        if let Some(command) = words[..=at].iter().skip(1).find(is_command) {
            return Some(WrongCall(format!("the command goes first, as in: tictactoe {command} ...")));
        }
        Some(WrongCall(match (before(2), before(1)) {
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
