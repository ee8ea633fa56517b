//! The `boards` command.

use std::io::{self, Write};

use serde::Serialize;

use super::write_json;
use crate::engine::{board_file, clean};
use crate::store::{ListedBoard, Store};
use crate::wording::{self, Column, TextTable};

pub fn run(json: bool, store: &Store, out: &mut impl Write) -> io::Result<()> {
    let boards = store.boards();
    if json {
        return write_json(out, &boards.iter().map(BoardJson::from).collect::<Vec<_>>());
    }
    let row = |ListedBoard { name, about, start, file }| match start {
        Ok(start) => {
            let board = start.board();
            let about = file.map_or(about, |file| clean(&file.to_string_lossy()));
            vec![name, board.shape().size(), wording::aim(board), about]
        }
        Err(error) => vec![name, String::new(), String::new(), clean(&format!("unreadable: {error:#}"))],
    };
    let lines = TextTable::new([""; 4].map(Column::text), boards.into_iter().map(row)).lines(usize::MAX);
    lines[1..].iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// A board whose file cannot be read has only its name, its file and the error.
#[derive(Serialize)]
struct BoardJson<'a> {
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

impl<'a> From<&'a ListedBoard> for BoardJson<'a> {
    fn from(listed: &'a ListedBoard) -> BoardJson<'a> {
        let board = listed.start.as_ref().ok().map(|start| start.board());
        BoardJson {
            name: &listed.name,
            rows: board.map(|board| board.shape().rows()),
            cols: board.map(|board| board.shape().cols()),
            k: board.map(|board| board.k()),
            picture: board.map(|board| board_file::rows(board.shape())),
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
