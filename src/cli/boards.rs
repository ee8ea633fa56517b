//! The `boards` command.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::engine::{board_file, clean};
use crate::store::{ListedBoard, Store};
use crate::wording::{self, Column, TextTable};

pub fn run(json: bool, store: &Store, out: &mut impl Write) -> io::Result<()> {
    let boards = store.boards();
    if json {
        return writeln!(out, "{}", Value::from_iter(boards.iter().map(board_json)));
    }
    let row = |ListedBoard { name, about, start, file }| match start {
        Ok(start) => {
            let board = start.board();
            let about = file.map_or(about, |file| clean(&file.to_string_lossy()));
            vec![name, board.shape().size(), wording::aim(board), about]
        }
        Err(error) => vec![name, String::new(), String::new(), clean(&format!("unreadable: {error:#}"))],
    };
    let lines = TextTable::new([""; 4].map(Column::text), boards.into_iter().map(row)).lines();
    lines[1..].iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// A board whose file cannot be read has only its name, its file and the error.
fn board_json(listed: &ListedBoard) -> Value {
    let board = listed.start.as_ref().ok().map(|start| start.board());
    // JSON escapes only some of the characters that a terminal obeys.
    let file = listed.file.as_ref().map(|file| file.to_string_lossy().replace(char::is_control, "\u{fffd}"));
    json!({
        "name": listed.name,
        "rows": board.map(|board| board.shape().rows()),
        "cols": board.map(|board| board.shape().cols()),
        "k": board.map(|board| board.k()),
        "picture": board.map(|board| board_file::rows(board.shape())),
        "about": listed.about,
        "builtin": file.is_none(),
        "file": file,
        "error": listed.start.as_ref().err().map(|error| clean(&format!("{error:#}"))),
    })
}
