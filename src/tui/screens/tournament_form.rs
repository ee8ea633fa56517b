//! Setting up a tournament.

use std::sync::Arc;

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tui_input::InputRequest;

use super::{Effect, Page, Screen, Typing, picker};
use crate::engine::{Board, Direction};
use crate::play::{
    Command, ENTRANTS, Entry, GAMES_A_PAIRING, Plan, System, TournamentError, read_class_list,
};
use crate::solver::Level;
use crate::store::{Database, ListedBoard, Session};
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::theme::{FAINT, SELECTED};
use crate::tui::widgets::{Field, Notice, Selection};
use crate::wording::{count, sentence, tables};

pub struct Form {
    boards: Vec<Arc<Board>>,
    board: usize,
    games_a_pairing: usize,
    /// `None` leaves the system to the size of the field.
    system: Option<System>,
    entries: Entries,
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

impl Form {
    /// Suggests the field of the last tournament, or else the two players at the board.
    pub fn new(session: &Session, start: fn(Command) -> Vec<Effect>) -> Form {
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
        Form {
            selected: FormRow::Name(0),
            board: boards.iter().position(|board| board == view.board()).unwrap_or(0),
            boards,
            games_a_pairing: last.map_or(*GAMES_A_PAIRING.start(), |last| last.games_a_pairing),
            system: None,
            start,
            entries: Entries::suggesting(names),
        }
    }

    fn rows(&self) -> Vec<FormRow> {
        let mut rows = vec![FormRow::Board, FormRow::Games, FormRow::System];
        rows.extend((0..self.entries.fields().len()).map(FormRow::Name));
        rows.extend([FormRow::Start, FormRow::AddComputer, FormRow::Clear]);
        rows
    }

    fn selection(&self) -> Selection {
        let rows = self.rows();
        Selection::new(rows.iter().position(|&row| row == self.selected).unwrap_or(0), rows.len())
    }

    fn blank_row(&self) -> usize {
        self.entries.fields().len() - 1
    }

    /// The plan, or else what is wrong and the row to put it right in.
    fn plan(&self) -> Result<Plan, (FormRow, TournamentError)> {
        let entries = self.entries.all().map_err(|(row, error)| (FormRow::Name(row), error))?;
        Plan::new(entries, self.games_a_pairing, Some(self.system())).map_err(|error| match error {
            TournamentError::Rounds { .. } => (FormRow::System, error),
            _ => (FormRow::Name(self.blank_row()), error),
        })
    }

    fn level_in(&self, row: FormRow) -> Option<(usize, Level)> {
        let FormRow::Name(row) = row else { return None };
        let Some(Ok(Entry::Computer(level))) = self.entries.reading(row) else { return None };
        Some((row, *level))
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        match (action, self.selected) {
            (Action::Back, _) if self.has_unsaved_work() => {
                return vec![Effect::ask("Discard these entrants? (y/n)", [Effect::Close])];
            }
            (Action::Back, _) => return vec![Effect::Close],
            (Action::Move(Direction { right: step, .. }), _) => self.change(step.into()),
            (Action::Remove, FormRow::Name(row)) => {
                self.entries.remove(row);
                self.selected = FormRow::Name(row.min(self.blank_row()));
            }
            (Action::Select, FormRow::Start) | (Action::Play, _) => return self.start(),
            (Action::Select, FormRow::AddComputer) if !self.entries.add_computer() => {
                return vec![Effect::refuse("every level is entered already")];
            }
            (Action::Select, FormRow::AddComputer) => self.selected = FormRow::Name(self.blank_row() - 1),
            (Action::Select, FormRow::Clear) => {
                self.entries.clear();
                self.selected = FormRow::Name(0);
            }
            (Action::Select, _) => self.selected = self.rows()[self.selection().row + 1],
            _ => {}
        }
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
                let rounds = rounds.saturating_add_signed(step).min(self.entries.count().saturating_sub(1));
                self.system = Some(if rounds == 0 { System::RoundRobin } else { System::Swiss { rounds } });
            }
            (_, Some((row, level))) => {
                self.entries.set(
                    row,
                    &Entry::Computer(Level::ALL[turned(usize::from(level.number() - 1), Level::ALL.len())]),
                );
            }
            _ => {}
        }
    }

    fn system(&self) -> System {
        self.system.unwrap_or(System::usual_for(self.entries.count()))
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

    /// Takes in a list of names, or a part of one name.
    fn paste(&mut self, text: &str) -> anyhow::Result<()> {
        let names = read_class_list(text)?;
        if names.len() <= 1 {
            self.write(&Input::Paste(names.concat()));
            return Ok(());
        }
        self.entries.paste(names)?;
        self.selected = self.plan().map_or_else(|(row, _)| row, |_| FormRow::Start);
        Ok(())
    }

    /// Text goes to the selected name, or from any other row to the blank one.
    fn write(&mut self, input: &Input) {
        let row = if let FormRow::Name(row) = self.selected { row } else { self.blank_row() };
        self.entries.edit(row, input);
        self.selected = FormRow::Name(row);
    }

    fn render_row(&self, page: &mut Page, index: usize, row: FormRow, area: Rect) {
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

        let turn = [(" <", Action::Move(Direction::LEFT)), (" >", Action::Move(Direction::RIGHT))];
        let is_name = matches!(row, FormRow::Name(_));
        let mut buttons = if is_name && self.level_in(row).is_none() { Vec::new() } else { turn.to_vec() };
        buttons.extend((is_name && row != FormRow::Name(self.blank_row())).then_some((" x", Action::Remove)));
        let fault = match row {
            FormRow::Name(row) => self.entries.reading(row).and_then(|reading| reading.as_ref().err()),
            _ => None,
        };
        let fault = fault.map_or("", |fault| {
            if matches!(fault, TournamentError::Duplicate(_)) { " twice" } else { " too long" }
        });

        let fixed = [fault.len(), 2 * buttons.len()].map(|width| Constraint::Length(width as u16));
        let [label_area, value_area, fault_area, buttons_area] =
            Layout::horizontal([Constraint::Length(7), Constraint::Fill(1), fixed[0], fixed[1]]).areas(area);
        page.draw(Span::styled(label, FAINT), label_area);
        page.draw(Span::styled(fault, page.theme.warning()), fault_area);
        match row {
            FormRow::Name(name) => page.field(value_area, &self.entries.fields()[name], row == self.selected),
            _ => page.draw(Span::styled(value, style), value_area),
        }
        for ((text, action), x) in buttons.into_iter().zip((buttons_area.x..).step_by(2)) {
            let button = Rect { x, width: 2, ..buttons_area }.intersection(buttons_area);
            page.draw(Span::styled(text, page.theme.highlight()), button);
            page.clicks.add(button, Input::OnRow(index, action));
        }
    }
}

impl Screen for Form {
    fn context(&self) -> Context {
        Context::Form
    }

    /// Even on a button, letters are the start of a name: a list may arrive as keys, blank rows and all.
    fn typing(&self) -> Typing {
        match self.selected {
            row @ FormRow::Name(_) if self.level_in(row).is_none() => Typing::Everything,
            _ => Typing::Only(|letter| letter != '?'),
        }
    }

    fn has_unsaved_work(&self) -> bool {
        self.entries.is_edited()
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
        let inside = page.pane(area, &count(self.entries.count() as u64, "entrant"));
        page.rows(inside, selection, |_| Line::default());
        for (index, area) in selection.areas(inside) {
            self.render_row(page, index, rows[index], area);
        }
    }

    fn status(&self, _: &Session) -> Notice {
        match (self.selected, self.plan()) {
            (selected, Err((row, error)))
                if self.entries.count() > 1
                    && (row == selected || row != FormRow::Name(self.blank_row())) =>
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

/// Room for a list that is too long to be seen whole and cut down.
const MOST_ROWS: usize = 2 * *ENTRANTS.end();

/// The names on the form. There is always a blank row at the end, to type the next one into.
struct Entries {
    fields: Vec<Field>,
    /// What each row says, or what is wrong with it. `None` for a blank one.
    readings: Vec<Option<Result<Entry, TournamentError>>>,
    suggested: Vec<String>,
}

impl Entries {
    fn suggesting(names: Vec<String>) -> Entries {
        let fields = names.iter().map(Field::suggesting).collect();
        let mut entries = Entries { fields, readings: Vec::new(), suggested: names };
        entries.read();
        entries
    }

    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn reading(&self, row: usize) -> Option<&Result<Entry, TournamentError>> {
        self.readings.get(row)?.as_ref()
    }

    fn count(&self) -> usize {
        self.readings.iter().flatten().count()
    }

    /// Every entry, or the first row that is wrong.
    fn all(&self) -> Result<Vec<Entry>, (usize, TournamentError)> {
        let rows = self.readings.iter().cloned().enumerate();
        rows.filter_map(|(row, reading)| Some(reading?.map_err(|error| (row, error)))).collect()
    }

    fn is_edited(&self) -> bool {
        !self.fields.iter().map(Field::text).filter(|text| !text.is_empty()).eq(&self.suggested)
    }

    fn edit(&mut self, row: usize, input: &Input) {
        self.fields[row].handle(input);
        self.read();
    }

    /// Takes in a list of names. It replaces the suggested ones, and is added to any others.
    fn paste(&mut self, names: Vec<String>) -> Result<(), TournamentError> {
        let kept = if self.is_edited() { self.count() } else { 0 };
        if kept + names.len() > MOST_ROWS {
            return Err(TournamentError::Entrants);
        }
        let is_edited = self.is_edited();
        self.fields.retain(|field| is_edited && !field.text().is_empty());
        self.fields.extend(names.into_iter().map(Field::holding));
        self.read();
        Ok(())
    }

    /// Enters the weakest level that is not yet entered. Returns false if there is none.
    fn add_computer(&mut self) -> bool {
        let is_entered = |entry: &Entry| self.readings.contains(&Some(Ok(entry.clone())));
        let Some(entry) = Level::ALL.into_iter().map(Entry::Computer).find(|entry| !is_entered(entry)) else {
            return false;
        };
        self.set(self.fields.len() - 1, &entry);
        true
    }

    fn set(&mut self, row: usize, entry: &Entry) {
        self.fields[row] = Field::suggesting(entry);
        self.read();
    }

    fn remove(&mut self, row: usize) {
        self.fields.remove(row);
        self.read();
    }

    fn clear(&mut self) {
        self.fields.clear();
        self.read();
    }

    fn read(&mut self) {
        if self.fields.last().is_none_or(|last| !last.text().is_empty()) && self.fields.len() <= MOST_ROWS {
            self.fields.push(Field::default());
        }
        let mut seen = std::collections::HashSet::new();
        let mut read = |text: &str| {
            let entry: Entry = text.parse()?;
            if seen.insert(entry.key()) {
                Ok(entry)
            } else {
                Err(TournamentError::Duplicate(entry.to_string()))
            }
        };
        self.readings = self
            .fields
            .iter()
            .map(Field::text)
            .map(|text| (!text.trim().is_empty()).then(|| read(text)))
            .collect();
    }
}
