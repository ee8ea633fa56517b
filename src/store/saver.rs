//! Saves on a thread of its own, so that a slow disk never delays a key.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use super::Store;
use crate::play::{Entry, Snapshot};

pub struct Saver {
    changes: Sender<(Snapshot, Vec<Entry>)>,
    thread: JoinHandle<Result<()>>,
}

impl Saver {
    /// `loaded` is what the store held at the start. `report` hears when saving stops working, with the
    /// reason, and when it works again.
    pub fn start(store: Store, loaded: Snapshot, report: impl Fn(Option<String>) + Send + 'static) -> Saver {
        let (changes, inbox) = mpsc::channel();
        Saver { changes, thread: thread::spawn(move || keep_saving(&store, loaded, &inbox, report)) }
    }

    pub fn save(&self, snapshot: Snapshot, entries: Vec<Entry>) {
        // The thread only ends early by panicking, which ends the program.
        let _ = self.changes.send((snapshot, entries));
    }

    /// Waits for the last save. An error means that something was not saved.
    pub fn finish(self) -> Result<()> {
        drop(self.changes);
        self.thread.join().unwrap_or_else(|_| Err(anyhow!("saving stopped unexpectedly")))
    }
}

fn keep_saving(
    store: &Store,
    mut saved: Snapshot,
    inbox: &Receiver<(Snapshot, Vec<Entry>)>,
    report: impl Fn(Option<String>),
) -> Result<()> {
    let mut latest = saved.clone();
    // Entries wait here through any number of failures.
    let mut waiting = Vec::new();
    let mut failure = None;
    while let Ok(change) = inbox.recv() {
        for (snapshot, entries) in [change].into_iter().chain(inbox.try_iter()) {
            latest = snapshot;
            waiting.extend(entries);
        }
        let outcome =
            store.save(Some([&saved, &latest]), &waiting).err().map(|error| error.root_cause().to_string());
        if outcome.is_none() {
            saved.clone_from(&latest);
            waiting.clear();
        }
        if outcome.is_some() != failure.is_some() {
            report(outcome.clone());
        }
        failure = outcome;
    }
    if failure.is_some() { store.save(Some([&saved, &latest]), &waiting) } else { Ok(()) }
}
