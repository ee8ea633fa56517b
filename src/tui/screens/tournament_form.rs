//! Setting up a tournament.

use std::collections::HashSet;
use std::sync::Arc;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tui_input::InputRequest;

use super::{Effect, Page, Screen, Typing, picker};
use crate::engine::{Board, Direction};
use crate::play::{
    Command, ENTRANTS, GAMES_A_PAIRING, Plan, Player, System, TournamentError, read_class_list,
};
use crate::solver::Level;
use crate::store::{Database, ListedBoard, Session};
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, SELECTED};
use crate::tui::widgets::{Buttons, Field, Notice, Selection};
use crate::wording::{count, sentence, tables};

/// Room for a list that is too long to be seen whole and cut down.
const MOST_NAMES: usize = 2 * *ENTRANTS.end();

pub struct TournamentForm {
    boards: Vec<Arc<Board>>,
    board: usize,
    games_a_pairing: usize,
    /// `None` leaves the system to the size of the field.
    system: Option<System>,
    /// The last of these is blank, to type the next name into.
    names: Vec<Field>,
    suggested: Vec<String>,
    selected: FormRow,
    /// Carries out the command that starts the tournament, and shows it.
    start: fn(Command) -> Vec<Effect>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FormRow {
    Board,
    Games,
    System,
    Name(usize),
    Start,
    AddComputer,
    Clear,
}

impl TournamentForm {
    /// Suggests the field of the last tournament, or else the two players at the board.
    pub fn new(session: &Session, start: fn(Command) -> Vec<Effect>) -> TournamentForm {
        let view = session.view();
        let boards: Vec<_> =
            picker::choices(session).iter().filter_map(ListedBoard::board).cloned().collect();
        let last = session.read(Database::latest_tournament).ok().flatten();
        let mut names: Vec<_> = match &last {
            Some(last) => last.entrants.iter().map(|entrant| entrant.player.to_string()).collect(),
            None => view.rivals().map(ToString::to_string).to_vec(),
        };
        if last.as_ref().is_some_and(|last| last.system != System::RoundRobin) {
            // The entrants of a Swiss are in the order of its draw.
            names.sort();
        }
        TournamentForm {
            selected: FormRow::Name(0),
            board: boards.iter().position(|board| board == view.board()).unwrap_or(0),
            boards,
            games_a_pairing: last.map_or(*GAMES_A_PAIRING.start(), |last| last.games_a_pairing),
            system: None,
            start,
            names: names.iter().map(Field::suggesting).chain([Field::default()]).collect(),
            suggested: names,
        }
    }

    fn rows(&self) -> Vec<FormRow> {
        let mut rows = vec![FormRow::Board, FormRow::Games, FormRow::System];
        rows.extend((0..self.names.len()).map(FormRow::Name));
        rows.extend([FormRow::Start, FormRow::AddComputer, FormRow::Clear]);
        rows
    }

    fn selection(&self) -> Selection {
        let rows = self.rows();
        Selection::new(rows.iter().position(|&row| row == self.selected).unwrap_or(0), rows.len())
    }

    fn blank_row(&self) -> usize {
        self.names.len() - 1
    }

    fn count(&self) -> usize {
        self.names.iter().filter(|name| !name.text().trim().is_empty()).count()
    }

    /// Who is in each row, or what is wrong with it. `None` for a blank one.
    fn readings(&self) -> Vec<Option<Result<Player, TournamentError>>> {
        let mut seen = HashSet::new();
        let mut read = |text: &str| match text.parse::<Player>()? {
            player if seen.insert(player.key()) => Ok(player),
            player => Err(TournamentError::Duplicate(player.to_string())),
        };
        self.names.iter().map(|name| (!name.text().trim().is_empty()).then(|| read(name.text()))).collect()
    }

    /// The plan, or else what is wrong and the row to put it right in.
    fn plan(&self) -> Result<Plan, (FormRow, TournamentError)> {
        let mut players = Vec::new();
        for (row, reading) in self.readings().into_iter().enumerate() {
            players.extend(reading.transpose().map_err(|error| (FormRow::Name(row), error))?);
        }
        Plan::new(players, self.games_a_pairing, Some(self.system())).map_err(|error| match error {
            TournamentError::Rounds { .. } => (FormRow::System, error),
            _ => (FormRow::Name(self.blank_row()), error),
        })
    }

    fn level_in(&self, row: FormRow) -> Option<Level> {
        let FormRow::Name(row) = row else { return None };
        self.names[row].text().parse::<Player>().ok()?.level()
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        match (action, self.selected) {
            (Action::Back, _) if self.has_unsaved_work() => {
                return vec![Effect::ask("Discard these entrants?", [Effect::Close])];
            }
            (Action::Back, _) => return vec![Effect::Close],
            (Action::Move(Direction { right: step, .. }), _) => self.change(step.into()),
            (Action::Remove, FormRow::Name(row)) => {
                self.names.remove(row);
                self.add_blank_row();
                self.selected = FormRow::Name(row.min(self.blank_row()));
            }
            (Action::Select, FormRow::Start) | (Action::Play, _) => return self.start(),
            (Action::Select, FormRow::AddComputer) => {
                let entered: Vec<_> = self.rows().into_iter().filter_map(|row| self.level_in(row)).collect();
                let Some(weakest) = Level::ALL.into_iter().find(|level| !entered.contains(level)) else {
                    return vec![Effect::refuse("every level is entered already")];
                };
                let row = self.blank_row();
                (self.names[row], self.selected) =
                    (Field::suggesting(Player::Computer(weakest)), FormRow::Name(row));
            }
            (Action::Select, FormRow::Clear) => (self.names, self.selected) = (Vec::new(), FormRow::Name(0)),
            (Action::Select, _) => self.selected = self.rows()[self.selection().row + 1],
            _ => {}
        }
        self.add_blank_row();
        Vec::new()
    }

    fn change(&mut self, step: isize) {
        let turned = |index: usize, length: usize| (index + length).saturating_add_signed(step) % length;
        match (self.selected, self.level_in(self.selected)) {
            (FormRow::Board, _) => self.board = turned(self.board, self.boards.len()),
            (FormRow::Games, _) => {
                let games = self.games_a_pairing.saturating_add_signed(2 * step);
                self.games_a_pairing = games.clamp(*GAMES_A_PAIRING.start(), *GAMES_A_PAIRING.end());
            }
            (FormRow::System, _) => {
                let rounds = match self.system() {
                    System::RoundRobin => 0,
                    System::Swiss { rounds } => rounds,
                };
                let rounds = rounds.saturating_add_signed(step).min(self.count().saturating_sub(1));
                self.system = Some(if rounds == 0 { System::RoundRobin } else { System::Swiss { rounds } });
            }
            (FormRow::Name(row), Some(level)) => {
                let level = Level::ALL[turned(usize::from(level.number() - 1), Level::ALL.len())];
                self.names[row] = Field::suggesting(Player::Computer(level));
            }
            _ => {}
        }
    }

    fn system(&self) -> System {
        self.system.unwrap_or(System::usual_for(self.count()))
    }

    fn start(&mut self) -> Vec<Effect> {
        match self.plan() {
            Ok(plan) => (self.start)(Command::StartTournament(self.boards[self.board].clone(), plan)),
            Err((row, error)) => {
                self.selected = row;
                vec![Effect::refuse(error)]
            }
        }
    }

    fn add_blank_row(&mut self) {
        if self.names.last().is_none_or(|last| !last.text().is_empty()) && self.names.len() <= MOST_NAMES {
            self.names.push(Field::default());
        }
    }

    /// Takes in a part of one name, or a list. A list replaces the suggested names, and is added to any others.
    fn paste(&mut self, text: &str) -> anyhow::Result<()> {
        let names = read_class_list(text)?;
        if names.len() <= 1 {
            self.write(&Input::Paste(names.concat()));
            return Ok(());
        }
        let is_edited = self.has_unsaved_work();
        anyhow::ensure!(
            names.len() + if is_edited { self.count() } else { 0 } <= MOST_NAMES,
            TournamentError::Entrants
        );
        self.names.retain(|name| is_edited && !name.text().is_empty());
        self.names.extend(names.into_iter().map(Field::holding));
        self.add_blank_row();
        self.selected = self.plan().map_or_else(|(row, _)| row, |_| FormRow::Start);
        Ok(())
    }

    /// Text goes to the selected name, or from any other row to the blank one.
    fn write(&mut self, input: &Input) {
        let row = if let FormRow::Name(row) = self.selected { row } else { self.blank_row() };
        self.names[row].handle(input);
        self.add_blank_row();
        self.selected = FormRow::Name(row);
    }

    /// `fault` is what is wrong with the row, in a word or two.
    fn render_row(&self, page: &mut Page, index: usize, row: FormRow, fault: &str, area: Rect) {
        let style = if row == self.selected { SELECTED } else { Style::new() };
        let (label, value) = match row {
            FormRow::Board => ("Board".to_owned(), tables::board_name(&self.boards[self.board])),
            FormRow::Games => ("Games".to_owned(), format!("{} a pairing", self.games_a_pairing)),
            FormRow::System => ("System".to_owned(), tables::system(self.system())),
            FormRow::Name(row) => (format!("{:>2}.", row + 1), String::new()),
            FormRow::Start => (String::new(), "Start".to_owned()),
            FormRow::AddComputer => (String::new(), "Add the computer".to_owned()),
            FormRow::Clear => (String::new(), "Clear the names".to_owned()),
        };
        if label.is_empty() {
            page.clicks.add(area, Input::OnRow(index, Action::Select));
            return page.draw(Span::styled(format!("[ {value} ]"), style), area);
        }

        let is_name = matches!(row, FormRow::Name(_));
        let mut buttons = Buttons::default();
        buttons.text(Span::styled(fault, page.theme.warning()));
        let mut add = |text, action| {
            buttons.button(Span::styled(text, page.theme.highlight()), Input::OnRow(index, action))
        };
        if !is_name || self.level_in(row).is_some() {
            add(" <", Action::Move(Direction::LEFT));
            add(" >", Action::Move(Direction::RIGHT));
        }
        if is_name && row != FormRow::Name(self.blank_row()) {
            add(" x", Action::Remove);
        }

        let widths = [Constraint::Length(7), Constraint::Fill(1), Constraint::Length(buttons.width())];
        let [label_area, value_area, buttons_area] = Layout::horizontal(widths).areas(area);
        page.draw(Span::styled(label, FAINT), label_area);
        page.draw_clickable(buttons, buttons_area);
        match row {
            FormRow::Name(name) => page.field(value_area, &self.names[name], row == self.selected),
            _ => page.draw(Span::styled(value, style), value_area),
        }
    }
}

impl Screen for TournamentForm {
    fn keymap(&self) -> Keymap {
        Keymap::Form
    }

    /// Even on a button, letters are the start of a name: a list may arrive as keys, blank rows and all.
    fn typing(&self) -> Typing {
        match self.selected {
            row @ FormRow::Name(_) if self.level_in(row).is_none() => Typing::Everything,
            _ => Typing::Only(|letter| letter != '?'),
        }
    }

    fn has_unsaved_work(&self) -> bool {
        !self.names.iter().map(Field::text).filter(|text| !text.is_empty()).eq(&self.suggested)
    }

    fn handle(&mut self, input: Input, _: &Session) -> Vec<Effect> {
        let rows = self.rows();
        if let Some(row) = self.selection().after(&input) {
            self.selected = rows[row];
            return Vec::new();
        }
        match input {
            Input::Action(action) => return self.act(action),
            Input::OnRow(row, action) if row < rows.len() => {
                self.selected = rows[row];
                return self.act(action);
            }
            Input::Paste(text) => return Vec::from_iter(self.paste(&text).err().map(Effect::refuse)),
            Input::Edit(edit)
                if matches!(self.selected, FormRow::Name(_))
                    || matches!(edit, InputRequest::InsertChar(_)) =>
            {
                self.write(&input);
            }
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.title("New tournament");
        let (rows, selection) = (self.rows(), self.selection());
        // It grows downwards only, so that rows stay under the mouse as entrants are added.
        let largest = centred(page.body, 52, 36);
        let area = Rect { height: largest.height.min(rows.len() as u16 + 2), ..largest };
        let inside = page.pane(area, &count(self.count() as u64, "entrant"));
        page.rows(inside, selection, |_| Line::default());
        let readings = self.readings();
        for (index, area) in selection.areas(inside) {
            let reading = if let FormRow::Name(row) = rows[index] { &readings[row] } else { &None };
            let fault = match reading {
                Some(Err(TournamentError::Duplicate(_))) => " twice",
                Some(Err(_)) => " too long",
                _ => "",
            };
            self.render_row(page, index, rows[index], fault, area);
        }
    }

    fn status(&self, _: &Session) -> Notice {
        match (self.selected, self.plan()) {
            (selected, Err((row, error)))
                if self.count() > 1 && (row == selected || row != FormRow::Name(self.blank_row())) =>
            {
                Notice::warning(sentence(error))
            }
            (FormRow::Name(_), ..) | (_, Err(_)) => Notice::plain("Type each name, or paste a list."),
            (_, Ok(plan)) => Notice::plain(format!(
                "{} in all; each opens as often.",
                count(plan.game_count() as u64, "game")
            )),
        }
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let has_choices = matches!(self.selected, FormRow::Board | FormRow::Games | FormRow::System)
            || self.level_in(self.selected).is_some();
        let change = has_choices.then_some(Action::Move(Direction::RIGHT));
        [Action::Select].into_iter().chain(change).chain([Action::Play, Action::Back]).collect()
    }
}
