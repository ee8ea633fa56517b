//! Pieces of text side by side, some of which take clicks. ratatui's `Tabs` does not say where it puts its own.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{StatefulWidget, Widget};

use crate::engine;
use crate::tui::input::{Clicks, Input};

#[derive(Default)]
pub struct Buttons<'a> {
    parts: Vec<(Span<'a>, Option<Input>)>,
}

impl<'a> Buttons<'a> {
    pub fn text(&mut self, text: impl Into<Span<'a>>) {
        self.parts.push((text.into(), None));
    }

    pub fn button(&mut self, text: impl Into<Span<'a>>, input: impl Into<Input>) {
        self.parts.push((text.into(), Some(input.into())));
    }

    pub fn width(&self) -> u16 {
        self.parts.iter().map(|(text, _)| engine::width(&text.content) as u16).sum()
    }
}

impl StatefulWidget for Buttons<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        let mut x = area.x;
        for (text, input) in self.parts {
            let width = engine::width(&text.content) as u16;
            let place = Rect { x, width, ..area }.intersection(area);
            text.render(place, buffer);
            input.into_iter().for_each(|input| clicks.add(place, input));
            x += width;
        }
    }
}
