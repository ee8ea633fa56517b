//! What a key or a click means.

use ratatui::layout::Position;
use tui_input::InputRequest;

use super::keys::Action;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Action(Action),
    /// A key that writes or edits text.
    Edit(InputRequest),
    Paste(String),
    /// A click on no button. It may be on the board.
    Point(Position),
    /// The mouse has moved here with its button held. Only the editor is told.
    Drag(Position),
    Tab(usize),
    Row(usize),
    /// A button within a row of a list.
    OnRow(usize, Action),
}

impl From<Action> for Input {
    fn from(action: Action) -> Input {
        Input::Action(action)
    }
}

/// Which keys are text on a screen, rather than commands.
#[derive(Clone, Copy)]
pub enum Typing {
    Nothing,
    /// The characters that pass this test, and the keys that delete.
    Only(fn(char) -> bool),
    /// A field has the focus.
    Everything,
}

impl Typing {
    pub fn takes(self, edit: InputRequest) -> bool {
        use InputRequest::{DeleteLine, DeletePrevChar, DeletePrevWord, InsertChar};
        match (self, edit) {
            (Typing::Everything, _) | (Typing::Only(_), DeletePrevChar | DeletePrevWord | DeleteLine) => true,
            (Typing::Only(is_text), InsertChar(letter)) => is_text(letter),
            _ => false,
        }
    }
}
