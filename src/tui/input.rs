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
