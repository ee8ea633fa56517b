//! The content of the state file, and how two copies of the program share it.

use super::format::Item;
use crate::play::{Entry, Snapshot, Table};

#[derive(Default)]
pub struct State {
    pub snapshot: Snapshot,
    /// Entries that may not have reached the record yet.
    pub unrecorded: Vec<Entry>,
}

impl State {
    pub fn add(&mut self, item: Item) {
        match item {
            Item::Entry(entry) if self.unrecorded.contains(&entry) => {}
            Item::Entry(entry) => self.unrecorded.push(entry),
            Item::Names(names) => self.snapshot.names = names,
            Item::Table(table) => {
                self.snapshot.tables.retain(|other| other.board() != table.board());
                self.snapshot.tables.push(*table);
            }
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        let tables = self.snapshot.tables.iter().cloned().map(Box::new).map(Item::Table);
        let entries = self.unrecorded.iter().cloned().map(Item::Entry);
        [Item::Names(self.snapshot.names.clone())].into_iter().chain(tables).chain(entries)
    }

    /// Takes in what this copy has changed, and keeps whatever another copy has done elsewhere.
    pub fn merge(&mut self, before: &Snapshot, after: &Snapshot) {
        if after.names != before.names {
            self.snapshot.names = after.names.clone();
        }
        let on_disk = std::mem::take(&mut self.snapshot.tables);
        let is_unknown_here =
            |table: &&Table| [before, after].iter().all(|ours| twin(&ours.tables, table).is_none());
        self.snapshot.tables.extend(on_disk.iter().filter(is_unknown_here).cloned());
        for table in &after.tables {
            let untouched = twin(&before.tables, table).map_or(table.is_untouched(), |old| old == table);
            self.snapshot.tables.push(twin(&on_disk, table).filter(|_| untouched).unwrap_or(table).clone());
        }
    }
}

/// The table that has the same board.
fn twin<'a>(tables: &'a [Table], table: &Table) -> Option<&'a Table> {
    tables.iter().find(|other| other.board() == table.board())
}
