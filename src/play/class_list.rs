//! Reads the names in a list as people type, paste or export it.

use crate::engine::{clean, fold};

const COMMAS: [char; 3] = [',', '，', '、'];
const SEPARATORS: [char; 6] = ['\t', '|', ';', ',', '，', '、'];
/// The last two are the bullets of a list that is copied from Word.
const BULLETS: [char; 12] = ['-', '*', '+', '•', '·', '‣', '◦', '▪', '–', '—', '\u{f0b7}', '\u{f0a7}'];

/// The headings of the columns that hold names, folded. Of two that both match, the earlier here is taken.
const WHOLE_NAME: &[&str] = &[
    "full name",
    "name",
    "names",
    "pupil name",
    "student name",
    "player name",
    "pupil",
    "pupils",
    "student",
    "students",
    "player",
    "players",
    "entrant",
    "entrants",
    "nom",
    "nombre",
    "nome",
    "naam",
    "имя",
    "姓名",
    "氏名",
    "名前",
];
const FIRST_NAME: &[&str] =
    &["first name", "firstname", "forename", "given name", "first", "vorname", "prénom"];
const SURNAME: &[&str] = &["surname", "last name", "lastname", "family name", "last", "nachname", "apellido"];
/// The words with which a title above a list begins.
const TITLE_WORDS: [&str; 8] = ["class", "form", "year", "grade", "group", "register", "list", "tournament"];
/// Rows that divide a list or sum it up.
const CAPTIONS: [&str; 4] = ["total", "boys", "girls", "absent"];
/// How many rows of titles may stand above the headings.
const MOST_TITLES: usize = 3;

/// Why a list cannot be read without guessing. Rows count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClassListError {
    #[error("the list is not UTF-8 text; save it again as UTF-8, which a spreadsheet calls CSV UTF-8")]
    NotUtf8,
    #[error("row {0} of the list has a quote that is not closed; add the other one, or take it out")]
    UnclosedQuote(usize),
    #[error(
        "row {0} of the list has several columns; put one name on each row, or head the columns Name, or First name \
         and Surname"
    )]
    Columns(usize),
    #[error(
        "row {0} of the list does not fit its headings; give it a name, in double quotes if that has a comma"
    )]
    Misfit(usize),
    #[error(
        "row {0} of the list ends in a class; take that out, or the row if it is a title, or put the name in double quotes"
    )]
    Class(usize),
    #[error(
        "row {0} of the list looks like a heading, but may have names above it; take out the heading or those rows"
    )]
    LateHeading(usize),
}

#[derive(Clone, Copy)]
struct ListRow<'a> {
    number: usize,
    text: &'a str,
}

/// One line has commas between its names. Several lines have one name each, or else columns under headings.
pub fn read_class_list(text: &str) -> Result<Vec<String>, ClassListError> {
    // These are what other encodings turn into when they are read as UTF-8.
    if text.contains(['\u{fffd}', '\0']) {
        return Err(ClassListError::NotUtf8);
    }
    let text = text.replace("\r\n", "\n");
    let rows = (1..).zip(text.split(['\n', '\r', '\u{2028}'])).map(|(number, text)| ListRow { number, text });
    let mut rows: Vec<_> = rows.filter(|row| !row.is_blank()).collect();
    let is_one_line = rows.len() == 1;
    // After names that have no caption of their own, a row that ends in a colon may be one more name.
    if let Some(first) =
        rows.iter().position(|row| row.is_caption()).filter(|&first| !rows[first].is_caption_word())
        && !rows[..first].iter().all(|row| row.sounds_like_title() || row.name_columns().is_some())
    {
        return Err(ClassListError::LateHeading(rows[first].number));
    }
    rows.retain(|row| is_one_line || !row.is_caption());
    let mut names = match rows[..] {
        [only] if is_one_line => {
            only.cells(&SEPARATORS)?.iter().map(|cell| without_marker(cell, false).to_owned()).collect()
        }
        _ => match rows.iter().take(MOST_TITLES + 1).position(|row| row.name_columns().is_some()) {
            Some(headings) if rows[..headings].iter().all(|row| row.is_title_above(rows[headings])) => {
                names_under(rows[headings], &rows[headings + 1..])?
            }
            Some(headings) => return Err(ClassListError::LateHeading(rows[headings].number)),
            None => one_name_a_row(&rows)?,
        },
    };
    names.retain(|name: &String| !name.is_empty());
    Ok(names)
}

fn names_under(headings: ListRow, rows: &[ListRow]) -> Result<Vec<String>, ClassListError> {
    let (Some(separator), Some(columns)) = (headings.separator(), headings.name_columns()) else {
        return one_name_a_row(rows);
    };
    let width = headings.cells(&[separator])?.len();
    let name = |row: &ListRow| {
        let cells = row.cells(&[separator])?;
        let parts: Vec<_> =
            columns.iter().filter_map(|&column| cells.get(column)).map(String::as_str).collect();
        let name = clean(&parts.join(" "));
        if name.is_empty() || cells.iter().skip(width).any(|extra| !extra.is_empty()) {
            return Err(ClassListError::Misfit(row.number));
        }
        Ok(without_marker(&name, false).to_owned())
    };
    rows.iter().map(name).collect()
}

fn one_name_a_row(mut rows: &[ListRow]) -> Result<Vec<String>, ClassListError> {
    while let [first, rest @ ..] = rows
        && first.is_title_of(rest)
    {
        rows = rest;
    }
    let starts_with_digit =
        |row: &&ListRow| clean(row.text).starts_with(|first: char| first.is_ascii_digit());
    let is_numbered = 2 * rows.iter().filter(starts_with_digit).count() > rows.len();
    let name = |row: &ListRow| {
        let line = row.text.trim_start_matches(|letter: char| clean(&letter.to_string()).is_empty());
        let row = ListRow { text: without_marker(line, is_numbered), ..*row };
        let mut cells = row.cells(&SEPARATORS)?;
        cells.retain(|cell| !cell.is_empty());
        // A surname comes before a comma and a space. A spreadsheet leaves no space, and a class has a digit.
        let is_one_name = row.separator().is_some_and(|separator| COMMAS.contains(&separator))
            && clean(row.text).contains(", ")
            && !cells.iter().any(|cell| cell.contains(char::is_numeric));
        match &cells[..] {
            [cell] if cell.split(' ').skip(1).any(is_class) && !row.text.contains('"') => {
                Err(ClassListError::Class(row.number))
            }
            [] | [_] => Ok(cells.concat()),
            [_, _] if is_one_name => Ok(cells.join(", ")),
            _ => Err(ClassListError::Columns(row.number)),
        }
    };
    rows.iter().map(name).collect()
}

/// Whether a word is the name of a class, such as `7a`.
fn is_class(word: &str) -> bool {
    let letters = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    letters != word && letters.len() == 1 && letters.chars().all(char::is_alphabetic)
}

impl ListRow<'_> {
    /// Whether it has nothing in it but separators, or is a rule across a table.
    fn is_blank(self) -> bool {
        clean(self.text).chars().all(|letter| SEPARATORS.contains(&letter) || " -=_:".contains(letter))
    }

    fn is_caption(self) -> bool {
        self.is_caption_word() || fold(&clean(self.text)).ends_with(':') && self.name_columns().is_none()
    }

    fn is_caption_word(self) -> bool {
        CAPTIONS.contains(&fold(&clean(self.text)).trim_matches(|letter: char| !letter.is_alphabetic()))
    }

    fn separator(self) -> Option<char> {
        SEPARATORS.into_iter().find(|&separator| self.text.contains(separator))
    }

    /// Double quotes keep a separator inside a cell, as they do in a spreadsheet's files.
    fn cells(self, separators: &[char]) -> Result<Vec<String>, ClassListError> {
        let mut is_quoted = false;
        let cells = self.text.split(|letter| {
            is_quoted ^= matches!(letter, '"' | '“' | '”');
            !is_quoted && separators.contains(&letter)
        });
        let cells = cells.map(unquoted).collect();
        if is_quoted { Err(ClassListError::UnclosedQuote(self.number)) } else { Ok(cells) }
    }

    /// If this is a row of headings, the columns that make up a name.
    fn name_columns(self) -> Option<Vec<usize>> {
        let cells = self.cells(Vec::from_iter(self.separator()).as_slice()).ok()?;
        let headings: Vec<_> = cells.iter().map(|cell| fold(&cell.replace('_', " "))).collect();
        let find = |names: &[&str]| {
            names.iter().find_map(|name| headings.iter().position(|heading| *heading == fold(name)))
        };
        match (find(FIRST_NAME), find(WHOLE_NAME), find(SURNAME)) {
            (Some(first), _, Some(last)) => Some(vec![first, last]),
            // Beside a first name or a surname, a bare "Name" is the other of the two.
            (Some(first), Some(last), None) | (None, Some(first), Some(last))
                if !headings.contains(&"full name".to_owned()) =>
            {
                Some(vec![first, last])
            }
            (first, whole, last) => whole.or(first).or(last).map(|column| vec![column]),
        }
    }

    fn sounds_like_title(self) -> bool {
        let text = fold(&clean(self.text));
        let word = text.split(' ').next().unwrap_or_default().trim_end_matches(SEPARATORS);
        word == "#" || is_class(word) || TITLE_WORDS.contains(&word) && !text.contains(", ")
    }

    /// A row that fills as many columns as the headings do may be a name, unless its words say otherwise.
    fn is_title_above(self, headings: ListRow) -> bool {
        let filled = |row: ListRow| {
            let cells = row.text.split(|letter| Some(letter) == headings.separator());
            cells.filter(|cell| !cell.trim().is_empty()).count()
        };
        self.sounds_like_title() || filled(self) < filled(headings)
    }

    /// Whether this row is unlike the `rest`, in a way that a title is.
    fn is_title_of(self, rest: &[ListRow]) -> bool {
        let has_marker = |row: &ListRow| without_marker(&clean(row.text), false) != clean(row.text);
        let heads_a_list = !has_marker(&self) && rest.len() >= 2 && rest.iter().all(has_marker);
        heads_a_list || self.sounds_like_title() && rest.last().is_some_and(|last| !last.sounds_like_title())
    }
}

/// Text without the bullet or the number before it. A number with no stop after it goes only if the whole list
/// `is_numbered`, since a name may start with one.
fn without_marker(text: &str, is_numbered: bool) -> &str {
    if let Some(rest) = text.strip_prefix(BULLETS) {
        return rest.trim_start();
    }
    if let [b'a'..=b'z' | b'A'..=b'Z', b')', ..] = text.as_bytes() {
        return text[2..].trim_start();
    }
    let number = text.trim_start_matches(['(', '#']);
    let is_numbered = is_numbered || number != text;
    let after_number = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if after_number == number {
        return text;
    }
    match after_number.trim_start().strip_prefix(['.', ')', ':', '-', '．', '、']) {
        Some(rest) => rest.trim_start(),
        None if is_numbered && after_number.starts_with([' ', '\t', ',', ';']) => {
            after_number[1..].trim_start()
        }
        None => text,
    }
}

fn unquoted(cell: &str) -> String {
    let cell = clean(cell);
    let within = |(open, close)| cell.strip_prefix(open)?.strip_suffix(close);
    match [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')].into_iter().find_map(within) {
        Some(inside) => clean(&inside.replace("\"\"", "\"")),
        None => cell,
    }
}
