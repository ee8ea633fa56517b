//! A few things to choose from.

use super::{Effect, Page, Screen};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::widgets::{Notice, Selection};
use crate::wording::fit;

const WIDTH: u16 = 52;

pub struct Menu {
    title: String,
    /// Each with what choosing it does, once the menu has closed.
    items: Vec<(String, Vec<Effect>)>,
    selected: usize,
}

impl Menu {
    /// The first item does nothing, so that one Enter too many is harmless.
    pub fn new(title: impl Into<String>, items: impl IntoIterator<Item = (String, Vec<Effect>)>) -> Menu {
        let items = [("Go back".to_owned(), Vec::new())].into_iter().chain(items).collect();
        Menu { title: title.into(), items, selected: 0 }
    }

    fn choose(&mut self, row: usize) -> Vec<Effect> {
        let effects = self.items.get_mut(row).map(|(_, effects)| std::mem::take(effects));
        [Effect::Close].into_iter().chain(effects.into_iter().flatten()).collect()
    }
}

impl Screen for Menu {
    fn keymap(&self) -> Keymap {
        Keymap::Menu
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Select) => return self.choose(self.selected),
            Input::Row(row) => return self.choose(row),
            _ => {
                self.selected =
                    Selection::new(self.selected, self.items.len()).after(&input).unwrap_or(self.selected)
            }
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.title(&self.title);
        let inside = page.pane(centred(page.body, WIDTH, self.items.len() as u16 + 2), "Choose");
        let selection = Selection::new(self.selected, self.items.len());
        let width = selection.text_area(inside).width.into();
        page.rows(inside, selection, |row| fit(&self.items[row].0, width).into());
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain("")
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Back]
    }
}
