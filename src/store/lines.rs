//! Both data files are one JSON object to a line, so damage costs a line and not the file.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::format::{Decoder, Item, Saved, VERSION};

#[derive(Serialize, Deserialize)]
struct Line {
    version: u64,
    #[serde(flatten)]
    saved: Saved,
}

/// The one thing that a line of any version has.
#[derive(Deserialize)]
struct AnyLine {
    version: u64,
}

/// The lines that could not be used.
#[derive(Default)]
pub struct Unread {
    pub newer: bool,
    /// Line numbers, from 1.
    pub damaged: Vec<usize>,
    pub damaged_text: Vec<u8>,
}

/// A missing file reads as an empty one.
pub fn read(path: &Path, mut take: impl FnMut(Item)) -> Result<Unread> {
    let context = || format!("cannot read {}", path.display());
    let mut unread = Unread::default();
    let file = match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(unread);
        }
        file => file.with_context(context)?,
    };
    let mut decoder = Decoder::default();
    for (number, bytes) in (1..).zip(BufReader::new(file).split(b'\n')) {
        let bytes = bytes.with_context(context)?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let line = serde_json::from_slice::<Line>(text).ok().filter(|line| line.version == VERSION);
        match line.and_then(|line| decoder.item(line.saved)) {
            Some(item) => take(item),
            None if text.is_empty() => {}
            None if serde_json::from_slice::<AnyLine>(text).is_ok_and(|line| line.version > VERSION) => {
                unread.newer = true
            }
            None => {
                unread.damaged.push(number);
                unread.damaged_text.extend(bytes.iter().chain(b"\n"));
            }
        }
    }
    Ok(unread)
}

pub fn write(items: impl Iterator<Item = Item>) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for item in items {
        serde_json::to_writer(&mut text, &Line { version: VERSION, saved: Saved::from(item) })?;
        text.push(b'\n');
    }
    Ok(text)
}
