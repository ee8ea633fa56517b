//! The ladder of levels, with those that the person who plays the computer has beaten on this board.

use ratatui::text::{Line, Span};
use tui_input::InputRequest;

use super::{Effect, Page, Screen, Typing};
use crate::play::{Opponent, Setup};
use crate::solver::Level;
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::widgets::{Notice, Selection};
use crate::wording::{self, tables};

const WIDTH: u16 = 30;

pub struct LevelPicker {
    selected: Level,
    beaten: Vec<Level>,
}

impl LevelPicker {
    pub fn new(selected: Level) -> LevelPicker {
        LevelPicker { selected, beaten: Vec::new() }
    }

    fn selection(&self) -> Selection {
        Selection::new(usize::from(self.selected.number() - 1), Level::ALL.len())
    }
}

impl Screen for LevelPicker {
    fn keymap(&self) -> Keymap {
        Keymap::Levels
    }

    fn typing(&self) -> Typing {
        Typing::Only(|letter| letter.is_ascii_digit())
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        self.selected = match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            // 0 stands for 10, which also makes typing both of its digits work.
            Input::Edit(InputRequest::InsertChar(digit)) => digit.to_string().parse().unwrap_or(Level::Hard),
            _ => self.selection().after(&input).map_or(self.selected, |row| Level::ALL[row]),
        };
        if !matches!(input, Input::Action(Action::Select) | Input::Row(_)) {
            return Vec::new();
        }
        let setup = Setup { level: self.selected, opponent: Opponent::Computer, ..session.view().setup() };
        [Effect::Close].into_iter().chain(Effect::set_up(setup, session.view())).collect()
    }

    fn render(&mut self, page: &mut Page, session: &Session) {
        let view = session.view();
        page.title(&format!("{} on {}", view.seats.solo().name, tables::board_name(view.board())));
        let area = centred(page.body, WIDTH, Level::ALL.len() as u16 + 2);
        let (inside, theme) = (page.pane_if_room(area, "Level"), page.theme);
        page.rows(inside, self.selection(), |row| {
            let level = Level::ALL[row];
            let name = Some(level.name()).filter(|name| name.parse::<u8>().is_err()).unwrap_or_default();
            let mut line = Line::from(format!("{:>2}  {name:<8}", level.number()));
            if self.beaten.contains(&level) {
                line.push_span(Span::styled(theme.glyph("✓ beaten", "beaten"), theme.highlight()));
            }
            line
        });
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(wording::level(self.selected))
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        vec![Action::Select, Action::Help, Action::Back]
    }

    fn refresh(&mut self, session: &Session) -> bool {
        let view = session.view();
        let beaten = session.read(|database| database.levels_beaten(view.seats.solo().id, view.board()));
        std::mem::replace(&mut self.beaten, beaten.unwrap_or_default()) != self.beaten
    }
}
