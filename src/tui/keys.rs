//! The one table of keys. Dispatch, the footer and the help all read it.
//!
//! To add a key, add an [`Action`] and a row here, and act on it where the screen matches on its actions. The help
//! then lists it. The footer does so only where that screen's `footer` names it.
//!
//! A letter keeps one meaning on every screen, and none is left over: take a sign or a function key, or else name the
//! exception in the test `a_letter_keeps_its_meaning_from_screen_to_screen`.

use crossterm::event::KeyCode::{self, Char};

use crate::engine::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Direction),
    PageUp,
    PageDown,
    First,
    Last,
    Select,
    Back,
    Help,
    Quit,
    NextVariant,
    Boards,
    NewGame,
    /// What Enter does once a game is over.
    NextGame,
    /// What Enter does once two entrants have played all their games of a round.
    ToRound,
    Undo,
    Opponent,
    Level,
    Opener,
    Names,
    Scores,
    Tournament,
    Hint,
    Analysis,
    Review,
    /// Shows the forced line of a hint or a mistake, a move at a time.
    ForcedLine,
    NextMistake,
    PreviousMistake,
    ListMoves,
    Puzzles,
    Edit,
    NextTab,
    Withdraw,
    AddEntrant,
    /// Enters a win for the first or the second of a pairing, or with `None` a tie.
    Result(Option<usize>),
    Reopen,
    EndTournament,
    Rename,
    Remove,
    Play,
    Save,
    /// More rows and columns, or fewer.
    Resize(i8, i8),
    LineLength(i8),
}

/// Which keys apply: each screen has a keymap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keymap {
    Play,
    Picker,
    Form,
    Prompt,
    Menu,
    Levels,
    Round,
    Scores,
    Review,
    Puzzles,
    Editor,
    Help,
    Question,
}

pub struct Binding {
    keys: &'static [KeyCode],
    pub action: Action,
    /// The key as it is shown. Empty for a key that another row speaks for.
    pub label: &'static str,
    /// For the footer.
    pub word: &'static str,
    /// For the help, which leaves the key out if this is empty.
    pub help: &'static str,
}

const fn key(
    keys: &'static [KeyCode],
    action: Action,
    label: &'static str,
    word: &'static str,
    help: &'static str,
) -> Binding {
    Binding { keys, action, label, word, help }
}

const fn unlisted(keys: &'static [KeyCode], action: Action) -> Binding {
    key(keys, action, "", "", "")
}

/// The most that a label and its help may take: what is left of 40 columns beside a pointer and a scrollbar.
pub const HELP_WIDTH: u16 = 35;

/// The label of the help's rows about typing digits. No key is bound by those rows, and their action is not used.
const DIGITS: &str = "Digits";
const ENTER: &[KeyCode] = &[KeyCode::Enter, Char(' ')];
const UP: &[KeyCode] = &[KeyCode::Up, Char('k'), KeyCode::BackTab];
const LEFT: &[KeyCode] = &[KeyCode::Left, Char('h')];
const RIGHT: &[KeyCode] = &[KeyCode::Right, Char('l')];

/// These work on every screen, unless its own rows take the key.
const EVERYWHERE: &[Binding] = &[
    unlisted(UP, Action::Move(Direction::UP)),
    unlisted(&[KeyCode::Down, Char('j'), KeyCode::Tab], Action::Move(Direction::DOWN)),
    unlisted(LEFT, Action::Move(Direction::LEFT)),
    unlisted(RIGHT, Action::Move(Direction::RIGHT)),
    unlisted(&[KeyCode::PageUp], Action::PageUp),
    unlisted(&[KeyCode::PageDown], Action::PageDown),
    unlisted(&[KeyCode::Home], Action::First),
    unlisted(&[KeyCode::End], Action::Last),
    key(&[Char('?'), KeyCode::F(1)], Action::Help, "?", "help", ""),
    key(&[KeyCode::Esc], Action::Back, "Esc", "back", "Go back"),
    key(&[Char('q')], Action::Quit, "q", "quit", "Quit (or Ctrl-C)"),
];

const PLAY: &[Binding] = &[
    key(UP, Action::Move(Direction::UP), "Arrows", "move", "Move the cursor (or h j k l)"),
    key(ENTER, Action::Select, "Enter", "place", "Place a mark (or click)"),
    key(&[], Action::Back, DIGITS, "", "Type a square: 5, or row,col"),
    key(&[Char('u')], Action::Undo, "u", "undo", "Take a move back"),
    key(&[Char('n')], Action::NewGame, "n", "new game", "Start a new game"),
    key(&[], Action::NextGame, "Enter", "next game", ""),
    key(&[], Action::ToRound, "Enter", "back to the round", ""),
];

const PLAYERS: &[Binding] = &[
    key(&[Char('c')], Action::Opponent, "c", "opponent", "Play the computer or a human"),
    key(&[Char('d')], Action::Level, "d", "level", "Choose the computer's level"),
    key(&[Char('f')], Action::Opener, "f", "first", "Change who goes first"),
    key(&[Char('p')], Action::Names, "p", "names", "Give the players' names"),
    key(&[Char('t')], Action::Tournament, "t", "tournament", "Set up or run a tournament"),
    key(&[Char('s')], Action::Scores, "s", "scores", "See scores and past games"),
];

const BOARDS: &[Binding] = &[
    key(&[Char('v')], Action::NextVariant, "v", "variant", "Switch to the next variant"),
    key(&[Char('b')], Action::Boards, "b", "boards", "Choose a board or a size"),
    key(&[Char('e')], Action::Edit, "e", "edit", "Design your own board"),
];

const COACH: &[Binding] = &[
    key(&[Char('i')], Action::Hint, "i", "hint", "Get a hint, with the reason"),
    key(&[Char('w')], Action::ForcedLine, "w", "what follows", "See what the hint leads to"),
    key(LEFT, Action::Move(Direction::LEFT), "Left", "earlier", ""),
    key(RIGHT, Action::Move(Direction::RIGHT), "Right", "later", ""),
    key(&[Char('a')], Action::Analysis, "a", "analysis", "See how good each square is"),
    key(&[Char('r')], Action::Review, "r", "review", "Review this game or the last"),
    key(&[Char('z')], Action::Puzzles, "z", "puzzles", "Solve puzzles on this board"),
];

const PICKER: &[Binding] = &[
    key(ENTER, Action::Select, "Enter", "play", "Play this board"),
    key(&[], Action::Back, DIGITS, "", "Type a size and k: 6x7 4"),
    key(&[Char('e')], Action::Edit, "e", "edit", "Edit a copy of this board"),
    key(&[KeyCode::F(2)], Action::Rename, "F2", "rename", "Rename this saved board"),
    key(&[Char('x'), KeyCode::Delete], Action::Remove, "x", "delete", "Delete this board of yours"),
];

const FORM: &[Binding] = &[
    key(&[KeyCode::Enter], Action::Select, "Enter", "choose", "Choose this, or go on"),
    key(RIGHT, Action::Move(Direction::RIGHT), "Left/Right", "change", "Change this row"),
    key(&[KeyCode::Delete], Action::Remove, "Del", "remove", "Remove this entrant"),
    key(&[KeyCode::F(2)], Action::Play, "F2", "start", "Start the tournament"),
];

const PROMPT: &[Binding] = &[key(&[KeyCode::Enter], Action::Select, "Enter", "ok", "Accept")];

const MENU: &[Binding] = &[key(ENTER, Action::Select, "Enter", "choose", "Choose this row")];

const ROUND: &[Binding] = &[
    key(ENTER, Action::Select, "Enter", "play", "Play this pairing here"),
    key(&[Char('1')], Action::Result(Some(0)), "1", "first won", "Enter a win for the first"),
    key(&[Char('2')], Action::Result(Some(1)), "2", "second won", "Enter a win for the second"),
    key(&[Char('3'), Char('='), Char('0')], Action::Result(None), "3", "tied", "Enter a tie (or = or 0)"),
    key(&[Char('u')], Action::Undo, "u", "undo", "Undo the last result entered"),
    key(&[Char('o')], Action::Reopen, "o", "reopen", "Reopen a result of this row"),
];

const TOURNAMENT: &[Binding] = &[
    key(&[KeyCode::Tab], Action::NextTab, "Tab", "round/table", "Show the round or the table"),
    key(RIGHT, Action::Move(Direction::RIGHT), "Right", "next round", "Next round (Left: earlier)"),
    key(&[Char('p')], Action::Rename, "p", "names", "Correct a name in this row"),
    key(&[Char('+')], Action::AddEntrant, "+", "add", "Add a late entrant"),
    key(&[Char('-')], Action::Withdraw, "-", "withdraw", "Withdraw, or bring back"),
    key(&[Char('x')], Action::EndTournament, "x", "end", "End the tournament early"),
    key(&[Char('g')], Action::Play, "g", "go again", "Play the tournament again"),
    key(&[Char('n')], Action::NewGame, "n", "new", "Set up a new tournament"),
];

const SCORES: &[Binding] = &[
    key(RIGHT, Action::Move(Direction::RIGHT), "Left/Right", "table", "Show another table"),
    key(ENTER, Action::Select, "Enter", "open", "Open or resume this row"),
    key(&[Char('p')], Action::Rename, "p", "rename", "Rename this person"),
    key(&[Char('r')], Action::Review, "r", "review", "Review this game"),
    key(&[Char('x')], Action::Remove, "x", "start afresh", "Start the score afresh"),
];

const LEVELS: &[Binding] = &[
    key(ENTER, Action::Select, "Enter", "choose", "Play against this level"),
    key(&[], Action::Back, DIGITS, "", "Go to a level by its number"),
];

const REVIEW: &[Binding] = &[
    key(LEFT, Action::Move(Direction::LEFT), "Left", "earlier", "Go back one move"),
    key(RIGHT, Action::Move(Direction::RIGHT), "Right", "later", "Go on one move"),
    key(&[KeyCode::Tab], Action::NextMistake, "Tab", "next mistake", "Next mistake (Shift goes back)"),
    unlisted(&[KeyCode::BackTab], Action::PreviousMistake),
    key(&[Char('g'), KeyCode::Enter], Action::Play, "g", "go and play", "Play on from here, unscored"),
    key(&[Char('w')], Action::ForcedLine, "w", "what follows", "See what the mistake leads to"),
    key(&[Char('m')], Action::ListMoves, "m", "moves", "List the moves, to copy"),
    key(&[Char('a')], Action::Analysis, "a", "analysis", "See how good each square is"),
];

const PUZZLES: &[Binding] = &[
    key(UP, Action::Move(Direction::UP), "Arrows", "move", "Move the cursor (or h j k l)"),
    key(ENTER, Action::Select, "Enter", "place", "Place a mark (or click)"),
    key(&[], Action::NextGame, "Enter", "next puzzle", ""),
    key(&[Char('u')], Action::Undo, "Enter", "try again", ""),
    key(&[Char('i')], Action::Hint, "i", "hint", "Get a nudge, then the move"),
    key(&[Char('n'), Char('z')], Action::NewGame, "n", "skip", "Skip to another puzzle"),
];

const EDITOR: &[Binding] = &[
    key(ENTER, Action::Select, "Enter", "toggle", "Make a hole or fill it (drag)"),
    key(&[Char('+'), Char('=')], Action::Resize(1, 0), "+", "", "Add a row"),
    key(&[Char('-')], Action::Resize(-1, 0), "-", "", "Take a row away"),
    key(&[Char('>'), Char('.')], Action::Resize(0, 1), ">", "", "Add a column"),
    key(&[Char('<'), Char(',')], Action::Resize(0, -1), "<", "", "Take a column away"),
    key(&[Char(']')], Action::LineLength(1), "]", "", "Need a longer line to win"),
    key(&[Char('[')], Action::LineLength(-1), "[", "", "Need a shorter line to win"),
    key(&[Char('u')], Action::Undo, "u", "undo", "Undo the last change"),
    key(&[Char('s')], Action::Save, "s", "save", "Name the board and save it"),
    key(&[Char('g')], Action::Play, "g", "go and play", "Play this board"),
];

const HELP: &[Binding] = &[key(ENTER, Action::Select, "Enter", "do it", "")];

const QUESTION: &[Binding] = &[
    key(&[Char('y')], Action::Select, "y", "yes", ""),
    key(&[Char('n'), KeyCode::Esc], Action::Back, "n", "no", ""),
];

impl Keymap {
    /// The keys that work here, under the headings that the help gives them. Where two have one key, the first has it.
    pub fn groups(self) -> Vec<(&'static str, &'static [Binding])> {
        let own = match self {
            Keymap::Play => {
                vec![("Playing", PLAY), ("Players", PLAYERS), ("Boards", BOARDS), ("Learning", COACH)]
            }
            Keymap::Picker => vec![("Boards", PICKER)],
            Keymap::Form => vec![("New tournament", FORM)],
            Keymap::Prompt => vec![("Names", PROMPT)],
            Keymap::Menu => vec![("Choosing", MENU)],
            Keymap::Levels => vec![("Levels", LEVELS)],
            Keymap::Round => vec![("The highlighted pairing", ROUND), ("The tournament", TOURNAMENT)],
            Keymap::Scores => vec![("Scores", SCORES)],
            Keymap::Review => vec![("Review", REVIEW)],
            Keymap::Puzzles => vec![("Puzzles", PUZZLES)],
            Keymap::Editor => vec![("Designing", EDITOR)],
            Keymap::Help => vec![("Help", HELP)],
            Keymap::Question => vec![("Answering", QUESTION)],
        };
        [own, vec![("Leaving", EVERYWHERE)]].concat()
    }

    pub fn bindings(self) -> impl Iterator<Item = &'static Binding> {
        self.groups().into_iter().flat_map(|(_, bindings)| bindings)
    }

    /// What a key does here, with Caps Lock or without.
    pub fn action(self, code: KeyCode) -> Option<Action> {
        let code = code.as_char().map_or(code, |letter| Char(letter.to_ascii_lowercase()));
        self.bindings().find(|binding| binding.keys.contains(&code)).map(|binding| binding.action)
    }

    pub fn binding(self, action: Action) -> Option<&'static Binding> {
        self.bindings()
            .find(|binding| binding.action == action && !binding.label.is_empty() && binding.label != DIGITS)
    }
}
