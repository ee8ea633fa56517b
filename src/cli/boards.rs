//! The `boards` command.

use std::io::{self, Write};

use serde::Serialize;

use super::write_json;
use crate::engine::{clean, text};
use crate::store::{Listed, Store};
use crate::wording::{self, Column, Grid};

pub fn run(json: bool, store: &Store, out: &mut impl Write) -> io::Result<()> {
    let boards = store.boards();
    if json {
        return write_json(out, &boards.iter().map(Row::from).collect::<Vec<_>>());
    }
    let row = |Listed { name, about, start, file }| match start {
        Ok(start) => {
            let board = start.board();
            let about = file.map_or(about, |file| clean(&file.to_string_lossy()));
            vec![name, board.shape().size(), wording::aim(board), about]
        }
        Err(error) => vec![name, String::new(), String::new(), clean(&format!("unreadable: {error:#}"))],
    };
    let lines = Grid::new([""; 4].map(Column::text), boards.into_iter().map(row)).lines(usize::MAX);
    lines[1..].iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// A board whose file cannot be read has only its name, its file and the error.
#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    rows: Option<u8>,
    cols: Option<u8>,
    k: Option<u8>,
    picture: Option<Vec<String>>,
    about: &'a str,
    builtin: bool,
    file: Option<String>,
    error: Option<String>,
}

impl<'a> From<&'a Listed> for Row<'a> {
    fn from(listed: &'a Listed) -> Row<'a> {
        let board = listed.start.as_ref().ok().map(|start| start.board());
        Row {
            name: &listed.name,
            rows: board.map(|board| board.shape().rows()),
            cols: board.map(|board| board.shape().cols()),
            k: board.map(|board| board.k()),
            picture: board.map(|board| text::rows(board.shape())),
            about: &listed.about,
            builtin: listed.file.is_none(),
            // JSON escapes only some of the characters that a terminal obeys.
            file: listed
                .file
                .as_ref()
                .map(|file| file.to_string_lossy().replace(char::is_control, "\u{fffd}")),
            error: listed.start.as_ref().err().map(|error| clean(&format!("{error:#}"))),
        }
    }
}
