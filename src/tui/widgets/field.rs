//! A line of text to edit.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Paragraph, Widget};
use tui_input::InputRequest;

use crate::engine;
use crate::engine::clean;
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
}

pub struct FieldView<'a> {
    pub field: &'a Field,
    pub has_focus: bool,
}

impl FieldView<'_> {
    /// Where the terminal's cursor belongs, since that is where an input method composes its text.
    pub fn caret(&self, area: Rect) -> Position {
        let before: String = self.field.text().chars().take(self.field.text.cursor()).collect();
        let offset = (engine::width(&before) as u16).saturating_sub(self.scroll(area));
        Position::new(area.x + offset.min(area.width.saturating_sub(1)), area.y)
    }

    fn scroll(&self, area: Rect) -> u16 {
        if self.has_focus {
            self.field.text.visual_scroll(area.width.saturating_sub(1).into()) as u16
        } else {
            0
        }
    }
}

impl Widget for FieldView<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let style = if self.has_focus && self.field.is_suggestion { SELECTED } else { Style::new() };
        let text = Paragraph::new(Span::styled(self.field.text(), style)).style(Style::new().underlined());
        text.scroll((0, self.scroll(area))).render(area, buffer);
    }
}
