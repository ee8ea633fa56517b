//! The names on the form. There is always a blank row at the end, to type the next one into.

use crate::play::{ENTRANTS, Entry, TournamentError};
use crate::solver::Level;
use crate::tui::input::Input;
use crate::tui::widgets::Field;

/// Room for a list that is too long to be seen whole and cut down.
const MOST_ROWS: usize = 2 * *ENTRANTS.end();

pub struct Entries {
    fields: Vec<Field>,
    /// What each row says, or what is wrong with it. `None` for a blank one.
    readings: Vec<Option<Result<Entry, TournamentError>>>,
    suggested: Vec<String>,
}

impl Entries {
    pub fn suggesting(names: Vec<String>) -> Entries {
        let fields = names.iter().map(Field::suggesting).collect();
        let mut entries = Entries { fields, readings: Vec::new(), suggested: names };
        entries.read();
        entries
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn reading(&self, row: usize) -> Option<&Result<Entry, TournamentError>> {
        self.readings.get(row)?.as_ref()
    }

    pub fn count(&self) -> usize {
        self.readings.iter().flatten().count()
    }

    /// Every entry, or the first row that is wrong.
    pub fn all(&self) -> Result<Vec<Entry>, (usize, TournamentError)> {
        let rows = self.readings.iter().cloned().enumerate();
        rows.filter_map(|(row, reading)| Some(reading?.map_err(|error| (row, error)))).collect()
    }

    pub fn is_edited(&self) -> bool {
        !self.fields.iter().map(Field::text).filter(|text| !text.is_empty()).eq(&self.suggested)
    }

    pub fn edit(&mut self, row: usize, input: &Input) {
        self.fields[row].handle(input);
        self.read();
    }

    /// Takes in a list of names. It replaces the suggested ones, and is added to any others.
    pub fn paste(&mut self, names: Vec<String>) -> Result<(), TournamentError> {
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
    pub fn add_computer(&mut self) -> bool {
        let is_entered = |entry: &Entry| self.readings.contains(&Some(Ok(entry.clone())));
        let Some(entry) = Level::ALL.into_iter().map(Entry::Computer).find(|entry| !is_entered(entry)) else {
            return false;
        };
        self.set(self.fields.len() - 1, &entry);
        true
    }

    pub fn set(&mut self, row: usize, entry: &Entry) {
        self.fields[row] = Field::suggesting(entry);
        self.read();
    }

    pub fn remove(&mut self, row: usize) {
        self.fields.remove(row);
        self.read();
    }

    pub fn clear(&mut self) {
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
