//! The ways in which a file can say how long a winning line is.

use super::{Cause, Line, ParseError};
use crate::engine::typed::plain_text;
use crate::engine::{DEFAULT_K, K_RANGE};

const NUMBER_WORDS: [&str; 17] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen",
];
/// Words that suggest that a number beside them is meant as k.
const ABOUT_LINES: [&str; 12] =
    ["k", "row", "line", "lines", "length", "win", "wins", "winning", "connect", "need", "needs", "gomoku"];

/// The value of a line that says nothing but k, such as `k = 4`, `K: 4`, `k4` or `k is four`.
pub(super) fn k_line(line: &Line) -> Option<Result<u8, ParseError>> {
    let text = plain_text(line.text);
    let rest = text.trim_start().strip_prefix(['k', 'K'])?.trim_start();
    let after_sign = rest.strip_prefix(['=', ':']).map(str::trim_start);
    let offset = text.chars().count() - after_sign.unwrap_or(rest).chars().count();
    let bad_k = || line.error(offset, Cause::BadK);
    if after_sign.is_some_and(|value| !value.starts_with(char::is_alphanumeric)) {
        return Some(Err(bad_k()));
    }
    let words = words(rest);
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match words[..] {
        [value] | ["is" | "equals", value] if number(value).is_some() => {
            Some(valid_k(value).ok_or_else(bad_k))
        }
        [value, ..] if after_sign.is_some() && number(value).is_none() => Some(Err(bad_k())),
        _ => None,
    }
}

/// The k that a title states, as `Big one, k = 4` and `Four in a row` do. One that may only be hinting at a
/// k is an error, since to pass over it could change who wins.
pub(super) fn k_in_title(title: &Line) -> Result<Option<u8>, ParseError> {
    let words = words(&plain_text(title.text));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let error = |cause| title.error(title.indent(), cause);
    let mut stated = Vec::new();
    for start in 0..words.len() {
        match words[start..] {
            ["k", "is" | "equals", value, ..] | ["k", value, ..] | [value, "in", "a", "row" | "line", ..]
                if number(value).is_some() =>
            {
                stated.push(valid_k(value).ok_or_else(|| error(Cause::BadK))?);
            }
            _ => {}
        }
    }
    stated.dedup();
    // A number may be run into the word before it, as in `Connect4`.
    let parts = words.iter().map(|word| word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(0)));
    let parts: Vec<_> = parts.flat_map(<[&str; 2]>::from).filter(|part| !part.is_empty()).collect();
    let has_other_k = parts.iter().any(|part| valid_k(part).is_some_and(|k| k != DEFAULT_K));
    let is_about_lines = parts.iter().any(|part| ABOUT_LINES.contains(part))
        || parts.iter().all(|part| number(part).is_some());
    match stated[..] {
        [k] => Ok(Some(k)),
        [] if !(has_other_k && is_about_lines) => Ok(None),
        _ => Err(error(Cause::UnclearK)),
    }
}

/// The runs of letters and digits, in lower case. A decimal such as `4.5` stays whole.
pub(super) fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.to_lowercase().chars().collect();
    let is_digit = |place: usize| chars.get(place).is_some_and(char::is_ascii_digit);
    let spaced = chars.iter().enumerate().map(|(place, &c)| {
        let is_point = c == '.' && is_digit(place.wrapping_sub(1)) && is_digit(place + 1);
        if c.is_alphanumeric() || is_point { c } else { ' ' }
    });
    spaced.collect::<String>().split_whitespace().map(str::to_owned).collect()
}

fn number(word: &str) -> Option<f64> {
    let in_words = NUMBER_WORDS.iter().position(|&name| name == word).map(|number| number as f64);
    in_words.or_else(|| word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit())))
}

fn valid_k(word: &str) -> Option<u8> {
    K_RANGE.into_iter().find(|&k| number(word) == Some(k.into()))
}
