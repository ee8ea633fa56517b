//! The map of what can be clicked. ratatui's widgets do not say where they put things, so each of ours
//! notes its buttons here as it draws them, and a click is read against the frame that was on show.

use ratatui::layout::{Position, Rect};

use super::input::Input;

#[derive(Clone, Debug, Default)]
pub struct Clicks {
    buttons: Vec<(Rect, Input)>,
}

impl Clicks {
    /// Where two buttons overlap, the later one wins.
    pub fn add(&mut self, area: Rect, input: impl Into<Input>) {
        self.buttons.push((area, input.into()));
    }

    pub fn at(&self, point: Position) -> Input {
        let button = self.buttons.iter().rfind(|(area, _)| area.contains(point));
        button.map_or(Input::Point(point), |(_, input)| input.clone())
    }
}
