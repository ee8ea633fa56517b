use std::collections::HashSet;
use std::fs;

use fastrand::Rng;
use tictactoe::engine::board_file::{self, BoardFile};
use tictactoe::engine::{Board, ByMark, Mark, Name, Outcome, Position, SetupError, Shape};
use tictactoe::store::Store;

use crate::support::{all_positions, board, marks, random_shape};

const RING: &str = "The ring\nk = 4\n\n....\n.##.\n.##.\n....\n";

fn read(bytes: &[u8]) -> Result<Board, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.txt");
    fs::write(&path, bytes).unwrap();
    let prefix = format!("{}: ", path.display());
    Store::at(folder.path())
        .find_board(&path, None)
        .map_err(|error| format!("{error:#}").strip_prefix(&prefix).unwrap().to_owned())
}

#[test]
fn every_ordinary_way_of_saving_reads_the_same() {
    let drawn =
        format!("The ring\nk = 4\n{}", board_file::draw(&RING.parse::<BoardFile>().unwrap().shape, |_| ' '));
    let expected = read(RING.as_bytes()).unwrap();
    assert_eq!(
        (expected.name().as_str(), expected.k(), expected.shape().square_count()),
        ("The ring", 4, 12)
    );
    for clean in [RING, &drawn] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\t\n"),
            clean.lines().map(|line| format!("    {line}  \t\n")).collect(),
            clean.lines().map(|line| format!("\t{line}\n")).collect(),
            clean.replace("k = 4", "K: 4"),
            clean.replace("k = 4", "k=4"),
            clean.replace("k = 4\n", "") + "\nk 4",
            clean.trim_end().to_owned(),
            clean.replace('.', ". ").replace('#', "# "),
        ];
        for bytes in texts
            .map(String::into_bytes)
            .into_iter()
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        {
            assert_eq!(read(&bytes).as_ref(), Ok(&expected), "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_mistake_gets_its_line_column_and_cause() {
    let (wide, tall) = (".".repeat(33), "...\n".repeat(33));
    let cases = [
        ("....\n...\n....", "line 2, column 4: this row is 3 long"),
        ("...\n....\n", "line 2, column 4: this row is 4 long"),
        ("Title\n\n...\n.z.\n", "line 4, column 2: stray character 'z'"),
        ("...\n.\x1b.\n", "line 2, column 2: stray character '\\u{1b}'"),
        ("Mr. T\n....\n", "line 1, column 1: stray character 'M'; if this line is a title"),
        ("...\n ...\n", "line 2, column 2: this row's indentation"),
        ("...\n\n...\n", "line 2, column 1: a blank line"),
        ("k = two\n...\n", "line 1, column 5: k must be from 3 to 16"),
        ("k = 17\n...\n", "line 1, column 5: k must be"),
        ("k=3\nk=4\n....\n", "line 2, column 1: k is given twice"),
        ("+-+-+-+\n| | |\n+-+-+-+\n", "line 1, column 6: this wall belongs to no square"),
        ("+-+-+-+\n| |Z| |\n+-+-+-+\n", "line 2, column 4: stray character 'Z'"),
        ("+-+-+-+\n| | | |X\n+-+-+-+\n", "line 2, column 8: this mark is on no square"),
        ("X.O\n\n...\n...\n", "line 2, column 1: a blank line"),
        ("XOX\n\n...\n...\n", "line 1, column 1: this could be a row or a title"),
        ("k = 4.5\n....\n", "line 1, column 5: k must be"),
        ("k = -4\n....\n", "line 1, column 5: k must be"),
        ("Big one, k = 40\n....\n", "line 1, column 1: k must be"),
        ("+-+-+-+\n| | | |\n", "line 1, column 2: this wall"),
        (&wide, "line 1, column 33: a board has 1 to 32 rows"),
        (&tall, "line 33, column 1: a board has 1 to 32 rows"),
        ("", "line 1, column 1: there is no picture"),
        ("Only a title\n", "line 1, column 1: there is no picture"),
        ("..\n..\n", "no line of 3 fits"),
        ("###\n", "no line of 3 fits"),
    ];
    for (text, expected) in cases {
        let error = read(text.as_bytes()).unwrap_err();
        assert!(error.starts_with(expected), "{text:?} gave {error:?}");
    }
    assert!(read(&[b'\n'; 65_537]).unwrap_err().contains("64 KiB"));
}

#[test]
fn a_mistyped_first_row_is_never_a_title() {
    for row in [
        ",,,,",
        "….",
        "a..b",
        "ab.c",
        "0000",
        "X0X.",
        "****",
        ". , . .",
        "llll",
        "....  top row",
        "top: ....",
        "X.O. first",
        "XOXO top",
        ". . . .  <- the top row",
        "... a short row",
        "....top row",
    ] {
        let error = read(format!("{row}\n....\n....\n....\n").as_bytes()).unwrap_err();
        assert!(error.starts_with("line 1,"), "{row:?} gave {error:?}");
    }
    for title in [
        "Ring",
        "Dr. Who's board",
        "# My board",
        "5x5",
        "kite",
        "K2 summit",
        "盤面",
        "Wait for it...",
        "OXO board",
        "Level 4",
        "Box of socks",
    ] {
        assert_eq!(read(format!("{title}\n....\n....\n").as_bytes()).unwrap().name().as_str(), title);
    }
}

#[test]
fn a_first_line_that_speaks_of_k_is_read_or_refused() {
    let k = |first: &str| format!("{first}\n....\n....\n").parse::<BoardFile>().map(|file| file.k);
    for stated in [
        "Big one, k = 4",
        "k is 4",
        "K equals four",
        "k = 4.",
        "k=4, the big one",
        "# Note: k = 4",
        "Big (k 4)",
        "ｋ＝４",
        "4 in a row",
        "Four-in-a-row",
        "k4",
    ] {
        assert_eq!(k(stated), Ok(Some(4)), "{stated}");
    }
    for unclear in
        ["Connect4", "Gomoku five", "4 to win", "k should be 4", "win length: 4", "4", "4 in a row, k = 5"]
    {
        assert_eq!(k(unclear).unwrap_err().kind, board_file::ParseErrorKind::UnclearK, "{unclear}");
        assert_eq!(k(&format!("{unclear}\nk = 3")), Ok(Some(3)), "{unclear}");
    }
}

#[test]
fn a_title_that_says_who_starts_is_obeyed() {
    let to_move =
        |title: &str, picture: &str| read_position(&format!("{title}\n\n{picture}")).unwrap().to_move();
    for picture in ["...\n...\n...", "X..\n.O.\n..."] {
        for title in [
            "O starts",
            "Ring (o goes first)",
            "Noughts to start",
            "O always moves first",
            "First player: O",
            "X plays second",
            "O first, X second",
            "O to move",
            "Puzzle: o to play and draw",
            "O's turn",
            "Turn: O",
        ] {
            assert_eq!(to_move(title, picture), Mark::O, "{title}");
        }
        for title in
            ["X starts", "X first, O second", "X to move", "O is lost", "The big O", "My first O ring"]
        {
            assert_eq!(to_move(title, picture), Mark::X, "{title}");
        }
    }
    assert_eq!(read(b"O starts\n\n....\n....").unwrap().opener(), Mark::O);
    assert_eq!(to_move("X started, O to move", "X..\n...\n..."), Mark::O);
}

#[test]
fn a_title_that_cannot_be_right_about_the_turn_is_refused() {
    let cause = |text: &str| text.parse::<BoardFile>().unwrap_err().kind;
    assert_eq!(cause("X to move\n\nX..\n...\n..."), board_file::ParseErrorKind::WrongTurn(Mark::X));
    assert_eq!(cause("O's turn\n\nO..\n.O.\nX.."), board_file::ParseErrorKind::WrongTurn(Mark::O));
    assert_eq!(cause("O starts, X to move\n\n...\n..."), board_file::ParseErrorKind::UnclearOpener);
}

fn read_position(text: &str) -> Result<Position, SetupError> {
    let file: BoardFile = text.parse().unwrap();
    let board = Board::new(Name::shortened("file"), file.shape, file.k.unwrap_or(3)).unwrap();
    Position::from_marks(board.opened_by(file.opener), &file.marks)
}

#[test]
fn marks_make_a_position_in_either_form_and_either_case() {
    let expected = read_position("X.O\n.X.\n...\n").unwrap();
    assert_eq!((expected.moves().len(), expected.to_move()), (3, Mark::O));
    let drawn = board_file::draw(expected.board().shape(), |square| {
        expected.mark_at(square).map_or(' ', Mark::letter)
    });
    for text in [
        "x . o\n. x .\n. . .",
        "A title\nX.O\n.X.\n...",
        "Ｘ．Ｏ\n．Ｘ．\n．．．",
        "XOX\nk=3\nX.O\n.X.\n...",
        &drawn,
    ] {
        assert_eq!(read_position(text).as_ref(), Ok(&expected), "{text}");
    }
    assert_eq!(read_position("XOX\n...\n...").unwrap().moves().len(), 3);
    assert_eq!(read_position("O..\n...\n...").unwrap().to_move(), Mark::X);
    assert_eq!(read_position("XOX\nXOO\nOXX").unwrap().outcome(), Some(Outcome::Tied));
}

#[test]
fn marks_that_no_game_could_leave_get_the_reason() {
    for (text, reason) in [
        ("XX.\n...\n...", SetupError::Counts { x: 2, o: 0 }),
        ("XXX\nOOO\n...", SetupError::BothWon),
        ("XXX.O\nOO.OO\nXXX..", SetupError::WonTwice(Mark::X)),
        ("XXX\nOO.\nO..", SetupError::PlayedOn(Mark::X)),
    ] {
        assert_eq!(read_position(text), Err(reason));
    }
}

#[test]
fn the_marks_that_are_accepted_on_three_by_three_are_those_that_play_can_reach() {
    let openers = Mark::BOTH.map(|opener| Board::clone(&board("classic")).opened_by(opener));
    let games = openers.clone().into_iter().flat_map(|board| all_positions(board.into()));
    // With as many of each, X is taken to have opened.
    let games = games.filter(|game| game.board().opener() == Mark::X || game.moves().len() % 2 == 1);
    let reachable: HashSet<_> = games.map(|game| marks(&game)).collect();
    for code in 0..3usize.pow(9) {
        let given: Vec<_> =
            (0..9).map(|place| Mark::BOTH.get(code / 3usize.pow(place) % 3).copied()).collect();
        let squares = || openers[0].shape().squares().zip(&given);
        let by_mark = ByMark::from_fn(|mark| {
            squares().filter(|(_, at)| **at == Some(mark)).map(|(at, _)| at).collect()
        });
        match Position::from_marks(openers[0].clone(), &by_mark) {
            Ok(position) if position.outcome() == Some(Outcome::Tied) => {}
            Ok(position) => assert!(marks(&position) == given && reachable.contains(&given), "{given:?}"),
            Err(error) => assert!(!reachable.contains(&given), "{given:?}: {error}"),
        }
    }
}

#[test]
fn a_title_is_cleaned_and_cut_to_a_name() {
    let board = read("\x1b[2JA very long title that goes on and on\n\n...\n".as_bytes()).unwrap();
    assert_eq!(board.name().as_str(), "[2JA very long title tha");
}

#[test]
fn shaped_is_drawn_just_as_its_file_draws_it() {
    assert_eq!(
        board_file::draw(board("shaped").shape(), |_| ' '),
        include_str!("../../assets/boards/shaped.txt")
    );
}

#[test]
fn a_saved_board_reads_back_whatever_it_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    for name in ["Plain name", "k = 4", "#1", "a.b.c", "xxxx", "盤面", "O starts", "X to move"] {
        for opener in Mark::BOTH {
            let board = Board::new(Name::shortened(name), Shape::rectangle(2, 4).unwrap(), 4)
                .unwrap()
                .opened_by(opener);
            store.save_board(&board).unwrap();
            assert_eq!(store.find_board(name.as_ref(), None).unwrap(), board);
        }
    }
    for name in ["classic", "5x7", "../up", "a/b", ".hidden", "-k"] {
        assert!(
            store
                .save_board(&Board::new(Name::shortened(name), Shape::rectangle(3, 4).unwrap(), 3).unwrap())
                .is_err(),
            "{name}"
        );
    }
}

#[test]
fn printing_then_parsing_gives_the_same_shape() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let (side, k, opener) = (rng.usize(1..=32), rng.u8(3..=6), rng.choice(Mark::BOTH).unwrap());
        let shape = random_shape(&mut rng, side);
        let drawing = board_file::draw(&shape, |_| ' ');
        assert_eq!(drawing.parse::<BoardFile>().map(|read| read.shape), Ok(shape.clone()));
        assert_eq!(board_file::from_rows(&board_file::rows(&shape)), Ok(shape.clone()));
        let Ok(board) = Board::new(Name::shortened("A title"), shape.clone(), k) else { continue };
        let file: BoardFile = board_file::text(&board.opened_by(opener)).parse().unwrap();
        assert_eq!(
            (file.k, file.opener, file.shape, file.marks),
            (Some(k), opener, shape, ByMark::default())
        );
        assert!(file.title.unwrap().starts_with("A title"));
    }
}

#[test]
fn any_text_is_read_or_refused_at_a_real_place() {
    let mut rng = Rng::with_seed(1);
    let some_of = |rng: &mut Rng, letters: &str, most: usize| -> String {
        (0..rng.usize(..=most))
            .filter_map(|_| rng.choice(letters.as_bytes()))
            .map(|&letter| char::from(letter))
            .collect()
    };
    for case in 0..1_500 {
        let text: String = match case % 3 {
            0 => (0..rng.usize(..=40)).map(|_| rng.char(' '..'\u{1f700}')).collect(),
            1 => some_of(&mut rng, "-+|.# \t\r\nk=3x", 120),
            _ => (0..rng.usize(..=70)).map(|_| some_of(&mut rng, "-+| #", 70) + "\n").collect(),
        };
        if let Err(error) = text.parse::<BoardFile>() {
            assert!(
                (1..=text.split(['\n', '\r']).count()).contains(&error.line) && error.column >= 1,
                "{text:?}"
            );
        }
    }
}
