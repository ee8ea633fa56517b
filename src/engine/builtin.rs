//! The boards that come with the game: ordinary board files, compiled in.

use std::sync::Arc;

use super::board_file::BoardFile;
use super::{Board, DEFAULT_K, Mark, Name, Numbering};

pub struct Builtin {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether it is played against the computer unless the player chooses otherwise.
    pub against_computer: bool,
    opener: Mark,
    numbering: Numbering,
    file: &'static str,
}

macro_rules! board {
    ($name:literal, $about:literal) => {
        Builtin {
            name: $name,
            about: $about,
            against_computer: false,
            opener: Mark::X,
            numbering: Numbering::Reading,
            file: include_str!(concat!("../../assets/boards/", $name, ".txt")),
        }
    };
}

pub const CLASSIC: Builtin =
    Builtin { against_computer: true, opener: Mark::O, ..board!("classic", "The game everyone knows") };

/// In the order of the picker. The first [`STANDARD`] are the tabs, so a new board goes after those.
pub const ALL: &[Builtin] = &[
    CLASSIC,
    board!("4x4", "More room, still three in a row"),
    board!("shaped", "59 squares around two gaps"),
    Builtin {
        against_computer: true,
        opener: Mark::O,
        numbering: Numbering::Magic,
        ..board!("fifteen", "Take three numbers that sum to 15")
    },
    Builtin { against_computer: true, ..board!("gomoku", "Five in a row on a wide board") },
    board!("ring", "A path around a courtyard"),
    board!("window", "Four panes and a frame"),
    board!("diamond", "A cut stone"),
    board!("wheel", "A rim around five holes"),
];

impl Builtin {
    pub fn board(&self) -> Board {
        let file: BoardFile = self.file.parse().expect("the tests read every built-in board");
        Board::new(Name::shortened(self.name), file.shape, file.k.unwrap_or(DEFAULT_K))
            .expect("the tests build every built-in board")
            .opened_by(self.opener)
            .numbered(self.numbering)
    }
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    let name = if name.eq_ignore_ascii_case("3x3") { CLASSIC.name } else { name };
    ALL.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name))
}

/// How many of the built-in boards always have a tab.
pub const STANDARD: usize = 3;

/// Classic, 4x4 and shaped: the variants that one key cycles through.
pub fn standard() -> [Arc<Board>; STANDARD] {
    std::array::from_fn(|place| Arc::new(ALL[place].board()))
}
