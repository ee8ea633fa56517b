//! A line of text to edit.

use ratatui::style::{Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::Paragraph;
use tui_input::InputRequest;

use crate::engine::{self, clean};
use crate::tui::input::Input;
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
    pub fn holding(text: impl ToString) -> Field {
        Field {
            text: text.to_string().chars().take(LONGEST).collect::<String>().into(),
            is_suggestion: false,
        }
    }

    pub fn suggesting(text: impl ToString) -> Field {
        Field { is_suggestion: true, ..Field::holding(text) }
    }

    pub fn text(&self) -> &str {
        self.text.value()
    }

    /// Returns whether the input was one for a field.
    pub fn handle(&mut self, input: &Input) -> bool {
        match input {
            Input::Edit(request) => self.edit(*request),
            Input::Paste(text) => clean(text)
                .chars()
                .take(LONGEST)
                .for_each(|letter| self.edit(InputRequest::InsertChar(letter))),
            _ => return false,
        }
        true
    }

    fn edit(&mut self, request: InputRequest) {
        use InputRequest::{DeleteNextChar, DeletePrevChar, InsertChar};
        if std::mem::take(&mut self.is_suggestion)
            && matches!(request, InsertChar(_) | DeletePrevChar | DeleteNextChar)
        {
            self.text.reset();
        }
        let is_unwanted = match request {
            InsertChar(letter) => !letter.is_whitespace() && clean(&letter.to_string()).is_empty(),
            _ => false,
        };
        let grows = matches!(request, InsertChar(_) | InputRequest::Yank);
        if !(is_unwanted || grows && self.text().chars().count() >= LONGEST) {
            self.text.handle(request);
        }
    }

    /// The field as a widget, and the column of its caret. With the focus it scrolls to keep that in view.
    pub fn paragraph(&self, width: u16, has_focus: bool) -> (Paragraph<'_>, u16) {
        let last_column = width.saturating_sub(1);
        let scroll = if has_focus { self.text.visual_scroll(last_column.into()) as u16 } else { 0 };
        let before: String = self.text().chars().take(self.text.cursor()).collect();
        let caret = (engine::width(&before) as u16).saturating_sub(scroll).min(last_column);
        let style = if has_focus && self.is_suggestion { SELECTED } else { Style::new() };
        (Paragraph::new(Span::styled(self.text(), style)).underlined().scroll((0, scroll)), caret)
    }
}
