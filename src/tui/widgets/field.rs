//! A line of text to edit.

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Line;
use ratatui::text::Span;
use tui_input::InputRequest;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Direction, clean};
use crate::tui::canvas::Canvas;
use crate::tui::keys::Action;
use crate::tui::screens::Input;
use crate::tui::theme::SELECTED;

/// Well past any name, so that an overlong one is refused with its reason and not silently cut.
const LONGEST: usize = 200;

#[derive(Default)]
pub struct Field {
    text: tui_input::Input,
    /// The text is a suggestion, which typing replaces.
    is_suggestion: bool,
}

impl Field {
    pub fn suggesting(text: impl ToString) -> Field {
        Field { text: text.to_string().into(), is_suggestion: true }
    }

    pub fn text(&self) -> &str {
        self.text.value()
    }

    /// Returns whether the input was one for a field.
    pub fn handle(&mut self, input: Input) -> bool {
        let request = match input {
            Input::Type(letter) if letter != ' ' && clean(&letter.to_string()).is_empty() => return true,
            Input::Type(_) if self.text().chars().count() >= LONGEST => return true,
            Input::Type(letter) => InputRequest::InsertChar(letter),
            Input::Backspace => InputRequest::DeletePrevChar,
            Input::Action(Action::Move(Direction::LEFT)) => InputRequest::GoToPrevChar,
            Input::Action(Action::Move(Direction::RIGHT)) => InputRequest::GoToNextChar,
            Input::Action(Action::First) => InputRequest::GoToStart,
            Input::Action(Action::Last) => InputRequest::GoToEnd,
            _ => return false,
        };
        if std::mem::take(&mut self.is_suggestion) && matches!(input, Input::Type(_) | Input::Backspace) {
            self.text.reset();
        }
        self.text.handle(request);
        true
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, has_focus: bool) {
        let underlined = Style::new().add_modifier(Modifier::UNDERLINED);
        let text = self.text();
        if !has_focus || self.is_suggestion && !text.is_empty() {
            let style = if has_focus { SELECTED } else { Style::new() };
            return canvas.line(area, Line::from(Span::styled(text, style)).style(underlined));
        }
        let (mut before, rest) =
            text.split_at(text.char_indices().nth(self.text.cursor()).map_or(text.len(), |(at, _)| at));
        let (caret, after) =
            rest.graphemes(true).next().map_or((" ", ""), |first| (first, &rest[first.len()..]));
        while before.width() + caret.width() > area.width.into()
            && let Some(first) = before.graphemes(true).next()
        {
            before = &before[first.len()..];
        }
        canvas.line(
            area,
            Line::from(vec![before.into(), Span::styled(caret, SELECTED), after.into()]).style(underlined),
        );
    }
}
