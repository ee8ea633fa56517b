//! Lists of names as people type, paste and export them.

use tictactoe::play::{ClassListError, read_class_list};

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for text in [
        "Ada,Ben Li,O'Neil",
        "Ada\tBen Li\tO'Neil\n",
        "1. Ada; 2. Ben Li; 3. O'Neil",
        "\u{feff}Ada\r\n\r\n  Ben   Li \r\nO'Neil\u{a0}\r\n",
        "\"Ada\"\n\" Ben Li\"\n\"\"\n'O'Neil'",
        "Ada,\rBen Li,\r,\r“O'Neil”;",
        "Chess club\n1. Ada\n2) Ben Li\n(3) O'Neil\n4.",
        "1\tAda\n2\tBen Li\n3\tO'Neil",
        "Playing today:\n- Ada\n•\tBen Li\n * O'Neil",
        "Class 7a\nSpring term:\n\nAda\nBen Li\nO'Neil",
        "Girls\nAda\nBoys:\nBen Li\nO'Neil\nTotal: 3",
        "a) Ada\n#2 Ben Li\n\u{f0b7}\tO'Neil",
        "1. Ada\n2 Ben Li\nO'Neil",
        "| Name | Class |\n|---|---|\n| Ada | 7a |\n| Ben Li | 7a |\n| O'Neil | 7a |\n| Total | 3 |",
        "Red team:\nAda\nBlue team:\nBen Li\nO'Neil",
        "Hill School\nName,Class\nAda,7a\nBen Li,7a\nO'Neil,7b",
        "Year 7\nName\nAda\nBen Li\nO'Neil",
        "7a\nAda\nBen Li\nO'Neil",
        "\u{feff}Name\nAda\nBen Li\nO'Neil",
        "Name,Class\nAda,7a\nBen Li,7a\nO'Neil,7b\n,\n",
        "Register;;\nNo.;Pupil;Mark\n1;Ada;7,5\n2;Ben Li;8\n3;O'Neil;",
        "Surname\tFirst name\tClass\n\tAda\t7a\nLi\tBen\t7a\nO'Neil\t\t7a",
    ] {
        assert_eq!(read_class_list(text).unwrap(), ["Ada", "Ben Li", "O'Neil"], "{text:?}");
    }
}

#[test]
fn each_row_is_one_entrant() {
    for text in [
        "Lovelace, Ada\nLi, Ben,",
        "\"Lovelace, Ada\",\"Li, Ben\"",
        "Name\n1. Lovelace, Ada\n2. \"Li, Ben\"",
        "Name,Class\n\"Lovelace, Ada\",7a\n\"Li, Ben\",7a",
        "Name\tClass\nLovelace, Ada\t7a\nLi, Ben\t7a",
    ] {
        assert_eq!(read_class_list(text).unwrap(), ["Lovelace, Ada", "Li, Ben"], "{text:?}");
    }
    for names in
        [["50 Cent", "Ada \"A\" B"], ["Group 1", "Group 2"], ["Player 1", "Computer (5)"], ["1", "2"]]
    {
        assert_eq!(read_class_list(&names.join("\n")).unwrap(), names);
    }
}

#[test]
fn what_would_be_a_guess_is_refused_with_its_row() {
    use ClassListError::*;
    for (text, error) in [
        ("Ada\n\nBen,7a", Columns(3)),
        ("Ada      7a\nBen      7a", Class(1)),
        ("Mrs Smith 7B\n\nAda\nBen", Class(1)),
        ("Sam 7a\nSam 7b\nCy", Class(1)),
        ("Ada, 7a\nBen, 7a", Columns(1)),
        ("Ada\tLovelace\nBen\tLi", Columns(1)),
        ("Ada, Ben, Cy\nDi", Columns(1)),
        ("Name,Class\nLovelace, Ada,7a", Misfit(2)),
        ("Name,Class\nAda,7a\n,7a", Misfit(3)),
        ("Ada\r\n\"Li, Ben\r\nCy", UnclosedQuote(2)),
        ("Ada,\"Ben,Cy", UnclosedQuote(1)),
        ("Ada\nBen\nCy\nName\nDi\nEd", LateHeading(4)),
        ("Ada\nLast\nBen", LateHeading(2)),
        ("Li, Ben\nLast, First\nDay, Di", LateHeading(2)),
        ("Ada\nBen:\nCy", LateHeading(2)),
        ("Zo\u{fffd}\nAda", NotUtf8),
    ] {
        assert_eq!(read_class_list(text), Err(error), "{text:?}");
    }
}
