//! Names and squares as people type them, and text that is cut to fit.

use tictactoe::engine::{self, Name, NameError, Square, SquareError, clip};
use tictactoe::play::{Names, NamesError};
use tictactoe::wording::{Column, TextTable, fit, shorten};

#[test]
fn nothing_that_steers_a_terminal_survives() {
    let name: Name = " A\x1b[31m\u{9b}\u{202e}da\t\n Lee\x07".parse().unwrap();
    assert_eq!(name.as_str(), "A[31mda Lee");
}

#[test]
fn names_that_differ_in_case_or_form_are_one_name() {
    for (one, other) in [
        ("Zoé", "ZOE\u{301}"),
        ("Strauß", "STRAUSS"),
        ("Ada", "ａｄａ"),
        ("ガク", "ｶﾞｸ"),
        ("O'Neil", "O’Ne\u{ad}il"),
        ("Ada Li", "A\u{200d}da \u{2060} Li\u{fe0f}"),
    ] {
        assert!(Name::shortened(one).resembles(other), "{one}");
    }
    assert!(!Name::shortened("Zoé").resembles("Zoe"));
}

#[test]
fn length_is_measured_in_columns() {
    assert!("名".repeat(12).parse::<Name>().is_ok());
    assert_eq!("名".repeat(13).parse::<Name>(), Err(NameError::TooLong));
    assert_eq!(format!("e{}", "\u{301}".repeat(999)).parse::<Name>(), Err(NameError::TooLong));
    assert_eq!(" \u{200d} ".parse::<Name>(), Err(NameError::Empty));
    assert_eq!(clip("a名名", 4), "a名");
}

#[test]
fn every_spelling_is_the_same_square() {
    for text in [
        "2,3",
        "2 3",
        "(2, 3)",
        "2;3",
        " 2 , 3 \r",
        "( 2 3 )",
        "2\t3",
        "02,03",
        "c2",
        "C2",
        "c 2",
        "２，３",
        "Ｃ２",
    ] {
        assert_eq!(text.parse(), Ok(Square::new(1, 2)), "{text:?}");
    }
}

#[test]
fn anything_else_is_refused() {
    for text in [
        "", "2", "23", "2,", ",3", "2,3,4", "2 3 4", "a,b", "-1,2", "2.5,1", "(2,3", "c", "2c", "c2d",
        "abc2", "c-2",
    ] {
        assert_eq!(text.parse::<Square>(), Err(SquareError::Unreadable), "{text:?}");
    }
    for text in ["0,1", "1,256", "a0", "99999999999999999999,1"] {
        assert_eq!(text.parse::<Square>(), Err(SquareError::OutOfRange), "{text:?}");
    }
}

#[test]
fn nobody_sits_down_under_the_computers_name() {
    for names in ["computer (HARD)", "Ada,Computer (easy)"] {
        assert!(matches!(names.parse::<Names>(), Err(NamesError::Computers(_))), "{names}");
    }
    assert!("Computer,Hard".parse::<Names>().is_ok());
}

#[test]
fn cut_text_shows_the_cut_and_is_exactly_as_wide_as_asked() {
    assert_eq!(fit("Grandma Wilhelmina-Rose", 15), "Grandma Wilhel~");
    for width in 0..12 {
        assert_eq!(engine::width(&fit("山田太郎ab", width)), width);
    }
}

#[test]
fn a_name_keeps_its_start_and_whatever_tells_it_from_the_others() {
    let short =
        |names: &[&str]| Vec::from_iter(names.iter().map(|name| shorten(name, 7, names.iter().copied())));
    assert_eq!(short(&["Zoë Baker", "Zoë Miller", "Zoë"]), ["Zoë Ba~", "Zoë Mi~", "Zoë"]);
    assert_eq!(
        short(&["Pupil 11", "Pupil 12", "Pupil 21", "Pupil 2"]),
        ["Pupi~11", "Pupi~12", "Pupi~21", "Pupil 2"]
    );
    assert_eq!(short(&["Alexandra Li", "Alexander Li"]), ["Alexa~r", "Alexa~e"]);
}

#[test]
fn extra_columns_go_before_names_become_unreadable() {
    let columns = [Column::text("Name"), Column::number("Pts"), Column::number("Streak").extra()];
    let table = || TextTable::new(columns.clone(), [["Ada Lovelace", "1.5", "2"].map(String::from).to_vec()]);
    let line = |room| table().fitted(room).lines().remove(1);
    assert_eq!([80, 20, 12].map(line), ["Ada Lovelace  1.5       2", "Ada Lovelace  1.5", "Ada Lov~ 1.5"]);
}
