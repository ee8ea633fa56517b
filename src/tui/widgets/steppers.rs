//! Numbers to turn up and down. Each button shows its own key.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::text::Span;
use ratatui::widgets::{StatefulWidget, Widget};

use crate::tui::input::Clicks;
use crate::tui::keys::Binding;
use crate::tui::theme::{STRONG, Theme};

pub struct Stepper {
    /// In full, and for when the steppers are side by side.
    pub names: [&'static str; 2],
    pub value: u8,
    /// Down, then up.
    pub keys: [Option<&'static Binding>; 2],
}

/// One to a row, or side by side if there is only one row.
pub struct Steppers<'a> {
    pub steppers: &'a [Stepper],
    pub theme: Theme,
}

impl StatefulWidget for Steppers<'_> {
    type State = Clicks;

    fn render(self, area: Rect, buffer: &mut Buffer, clicks: &mut Clicks) {
        const CONTROLS: [u16; 3] = [3, 2, 3];
        let is_folded = area.height == 1;
        let name_width = |stepper: &Stepper| if is_folded { stepper.names[1].len() as u16 } else { 9 };
        let areas = if is_folded {
            let widths =
                self.steppers.iter().map(|stepper| name_width(stepper) + CONTROLS.iter().sum::<u16>());
            Layout::horizontal(widths).flex(Flex::Center).spacing(1).split(area).to_vec()
        } else {
            area.rows().collect()
        };
        for (stepper, area) in self.steppers.iter().zip(areas) {
            let widths = [name_width(stepper)].into_iter().chain(CONTROLS).map(Constraint::Length);
            let [name, down, value, up] = Layout::horizontal(widths).areas(area);
            stepper.names[usize::from(is_folded)].render(name, buffer);
            Span::styled(format!("{:>2}", stepper.value), STRONG).render(value, buffer);
            for (key, button) in stepper.keys.into_iter().flatten().zip([down, up]) {
                Span::styled(format!(" {} ", key.label), self.theme.highlight()).render(button, buffer);
                clicks.add(button, key.action);
            }
        }
    }
}
