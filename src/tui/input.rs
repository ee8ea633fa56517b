//! What a key or a click means to a screen.

use ratatui::layout::{Position, Rect};
use tui_input::InputRequest;

use super::geometry::Geometry;
use super::keys::Action;
use crate::engine::Square;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Action(Action),
    /// A key that writes or edits text.
    Edit(InputRequest),
    Paste(String),
    /// A click on no button: on a square or a hole of the board, or on nothing.
    Click(Option<Square>),
    /// The mouse has moved here with its button held. Only the editor is told.
    Drag(Square),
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

/// The map of what can be clicked. ratatui's widgets do not say where they put things, so each of ours notes its
/// buttons here as it draws them, and a click is read against the frame that was on show.
#[derive(Clone, Debug, Default)]
pub struct Clicks {
    buttons: Vec<(Rect, Input)>,
    pub board: Option<Geometry>,
}

impl Clicks {
    /// Where two buttons overlap, the later one wins.
    pub fn add(&mut self, area: Rect, input: impl Into<Input>) {
        self.buttons.push((area, input.into()));
    }

    pub fn at(&self, point: Position) -> Input {
        let button = self.buttons.iter().rfind(|(area, _)| area.contains(point));
        button.map_or(Input::Click(self.cell_at(point)), |(_, input)| input.clone())
    }

    pub fn cell_at(&self, point: Position) -> Option<Square> {
        self.board.as_ref()?.cell_at(point)
    }
}
