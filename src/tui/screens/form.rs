//! Setting up a tournament.

use std::sync::Arc;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Effect, Page, Screen, Typing, picker};
use crate::engine::{Board, Direction};
use crate::play::{Command, ENTRANTS, Entry, GAMES_A_PAIRING, Plan, TournamentError};
use crate::solver::Level;
use crate::store::Ledger;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::theme::{FAINT, SELECTED};
use crate::tui::widgets::{Field, Selection};
use crate::wording::{count, tables};

pub struct Form {
    boards: Vec<Arc<Board>>,
    board: usize,
    games_a_pairing: usize,
    entrants: Vec<Entrant>,
    /// The entrants that the form opened with.
    suggested: Vec<Result<Entry, TournamentError>>,
    selected: usize,
}

struct Entrant {
    /// Kept while the entrant is the computer, in case it is changed back.
    name: Field,
    level: Option<Level>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Row {
    Board,
    Games,
    Entrant(usize),
    AddPerson,
    AddComputer,
    Start,
}

impl Entrant {
    fn player(&self) -> Result<Entry, TournamentError> {
        self.level.map_or_else(|| self.name.text().parse(), |level| Ok(Entry::Computer(level)))
    }
}

impl Form {
    /// Suggests the last tournament on this board, or else the two players at it.
    pub fn new(ledger: &Ledger) -> Form {
        let boards: Vec<_> =
            picker::choices(ledger).into_iter().filter_map(|listed| listed.board.ok()).collect();
        let board = boards.iter().position(|board| board == ledger.session().game().board()).unwrap_or(0);
        let last = ledger.session().contest().map(|contest| &contest.tournament);
        let games_a_pairing = last.map_or(*GAMES_A_PAIRING.start(), |last| last.games_a_pairing);
        let mut form =
            Form { boards, board, games_a_pairing, entrants: Vec::new(), suggested: Vec::new(), selected: 0 };
        for player in last.map_or(ledger.session().rivals().to_vec(), |last| {
            last.entrants.iter().map(|entrant| &entrant.player).collect()
        }) {
            form.entrants.push(match Entry::from(player) {
                Entry::Person(name) => Entrant { name: Field::suggesting(name), level: None },
                Entry::Computer(level) => Entrant { name: form.spare_name(), level: Some(level) },
            });
        }
        form.suggested = form.players();
        form
    }

    fn players(&self) -> Vec<Result<Entry, TournamentError>> {
        self.entrants.iter().map(Entrant::player).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let entrants = (0..self.entrants.len()).map(Row::Entrant);
        [Row::Board, Row::Games]
            .into_iter()
            .chain(entrants)
            .chain([Row::AddPerson, Row::AddComputer, Row::Start])
            .collect()
    }

    fn row(&self) -> Row {
        self.rows()[self.selected]
    }

    fn select(&mut self, row: Row) {
        self.selected = self.rows().iter().position(|&other| other == row).unwrap_or(0);
    }

    fn spare_name(&self) -> Field {
        let is_spare = |name: &String| self.entrants.iter().all(|entrant| entrant.name.text() != name);
        Field::suggesting(
            (self.entrants.len() + 1..)
                .map(|number| format!("Player {number}"))
                .find(is_spare)
                .unwrap_or_default(),
        )
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        match (action, self.row()) {
            (Action::Back, _) if self.has_unsaved_work() => {
                return vec![Effect::ask("Discard these entrants? (y/n)", [Effect::Close])];
            }
            (Action::Back, _) => return vec![Effect::Close],
            (Action::Move(Direction { right: step, .. }), row) => self.change(row, step.into()),
            (Action::Remove, Row::Entrant(_)) if self.entrants.len() == *ENTRANTS.start() => {
                return vec![Effect::refuse(TournamentError::Entrants)];
            }
            (Action::Remove, Row::Entrant(entrant)) => drop(self.entrants.remove(entrant)),
            (Action::Select, Row::AddPerson | Row::AddComputer) if self.entrants.len() == *ENTRANTS.end() => {
                return vec![Effect::refuse(TournamentError::Entrants)];
            }
            (Action::Select, row @ (Row::AddPerson | Row::AddComputer)) => {
                let unused = Level::ALL
                    .into_iter()
                    .find(|&level| self.entrants.iter().all(|other| other.level != Some(level)));
                if row == Row::AddComputer && unused.is_none() {
                    return vec![Effect::refuse("every level is entered already")];
                }
                self.entrants.push(Entrant {
                    name: self.spare_name(),
                    level: unused.filter(|_| row == Row::AddComputer),
                });
                self.select(Row::Entrant(self.entrants.len() - 1));
            }
            (Action::Select, Row::Start) => return self.start(),
            (Action::Select, _) => self.selected += 1,
            _ => {}
        }
        Vec::new()
    }

    fn change(&mut self, row: Row, step: isize) {
        let turned = |place: usize, length: usize| (place + length).saturating_add_signed(step) % length;
        match row {
            Row::Board => self.board = turned(self.board, self.boards.len()),
            Row::Games => {
                let games = self.games_a_pairing.saturating_add_signed(2 * step);
                self.games_a_pairing = games.clamp(*GAMES_A_PAIRING.start(), *GAMES_A_PAIRING.end());
            }
            Row::Entrant(entrant) => {
                let kinds: Vec<_> = [None].into_iter().chain(Level::ALL.map(Some)).collect();
                let level = &mut self.entrants[entrant].level;
                *level = kinds[turned(kinds.iter().position(|kind| kind == level).unwrap_or(0), kinds.len())];
            }
            _ => {}
        }
    }

    fn start(&mut self) -> Vec<Effect> {
        let mut players = Vec::new();
        for (place, player) in self.players().into_iter().enumerate() {
            match player {
                Ok(player) => players.push(player),
                Err(error) => {
                    self.select(Row::Entrant(place));
                    return vec![Effect::refuse(error)];
                }
            }
        }
        match Plan::new(players, self.games_a_pairing, None) {
            Ok(plan) => vec![
                Effect::Do(Command::StartTournament(self.boards[self.board].clone(), plan)),
                Effect::CloseAll,
            ],
            Err(error) => vec![Effect::refuse(error)],
        }
    }

    fn draw_row(&self, frame: &mut Frame, page: &mut Page, place: usize, row: Row, area: Rect) {
        let is_selected = place == self.selected;
        let style = if is_selected { SELECTED } else { Style::new() };
        let (label, value) = match row {
            Row::Board => ("Board".to_owned(), tables::board_name(&self.boards[self.board])),
            Row::Games => ("Games".to_owned(), format!("{} a pairing", self.games_a_pairing)),
            Row::Entrant(entrant) => (
                format!("{}.", entrant + 1),
                self.entrants[entrant].player().map(|player| player.to_string()).unwrap_or_default(),
            ),
            Row::AddPerson | Row::AddComputer | Row::Start => {
                let text = match row {
                    Row::AddPerson => "[ Add a person ]",
                    Row::AddComputer => "[ Add the computer ]",
                    _ => "[ Start ]",
                };
                page.clicks.add(area, Input::OnRow(place, Action::Select));
                return frame.render_widget(Span::styled(text, style), area);
            }
        };
        let [label_area, area, left, right, remove] = Layout::horizontal([
            Constraint::Length(6),
            Constraint::Fill(1),
            Constraint::Length(2),
            Constraint::Length(2),
            Constraint::Length(2),
        ])
        .areas(area);
        frame.render_widget(Span::styled(label, FAINT), label_area);
        let is_entrant = matches!(row, Row::Entrant(_));
        let buttons = [
            (" x", Action::Remove),
            (" >", Action::Move(Direction::RIGHT)),
            (" <", Action::Move(Direction::LEFT)),
        ];
        for ((text, action), button) in buttons.into_iter().zip([remove, right, left]) {
            if is_entrant || action != Action::Remove {
                frame.render_widget(Span::styled(text, page.theme.highlight()), button);
                page.clicks.add(button, Input::OnRow(place, action));
            }
        }
        match row {
            Row::Entrant(entrant) if self.entrants[entrant].level.is_none() => {
                page.field(frame, area, &self.entrants[entrant].name, is_selected)
            }
            _ => frame.render_widget(Span::styled(value, style), area),
        }
    }
}

impl Screen for Form {
    fn context(&self) -> Context {
        Context::Form
    }

    fn typing(&self) -> Typing {
        if matches!(self.row(), Row::Entrant(_)) { Typing::Only(|_| true) } else { Typing::Nothing }
    }

    fn has_unsaved_work(&self) -> bool {
        self.players() != self.suggested
    }

    fn handle(&mut self, input: Input, _: &Ledger) -> Vec<Effect> {
        let length = self.rows().len();
        match (Selection::new(self.selected, length).after(&input), input, self.row()) {
            (Some(row), ..) => self.selected = row,
            (_, Input::Action(action), _) => return self.act(action),
            (_, Input::OnRow(row, action), _) if row < length => {
                self.selected = row;
                return self.act(action);
            }
            // Typing over the computer puts a person in its place.
            (_, input @ (Input::Edit(_) | Input::Paste(_)), Row::Entrant(entrant)) => {
                self.entrants[entrant].level = None;
                self.entrants[entrant].name.handle(&input);
            }
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, _: &Ledger) {
        page.title(frame, "New tournament");
        let rows = self.rows();
        // Sized for a full field, so that rows stay under the mouse as entrants are added.
        let most_rows = rows.len() - self.entrants.len() + 8;
        let inside = page.pane(frame, centred(page.body, 46, most_rows as u16 + 2), "Round-robin");
        let selection = Selection::new(self.selected, rows.len());
        page.rows(frame, inside, selection, |_| Line::default());
        for (place, area) in selection.areas(inside) {
            self.draw_row(frame, page, place, rows[place], area);
        }
    }

    fn status(&self, _: &Ledger) -> Notice {
        let pairs = self.entrants.len() * (self.entrants.len() - 1) / 2;
        Notice::plain(match self.row() {
            Row::Entrant(_) => "Type a name; Right for the computer.".to_owned(),
            _ => format!(
                "{} in all; each opens as often.",
                count((pairs * self.games_a_pairing) as u64, "game")
            ),
        })
    }

    fn footer(&self, _: &Ledger) -> Vec<Action> {
        let remove = matches!(self.row(), Row::Entrant(_)).then_some(Action::Remove);
        [Action::Move(Direction::RIGHT)]
            .into_iter()
            .chain(remove)
            .chain([Action::Select, Action::Back])
            .collect()
    }
}
