//! Which tournament games are being played, and so should not be started in another window.
//!
//! A claim is a locked file and not a row, because the system lets go of a lock however its window ends.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::Result;

use super::{Store, create_folder};
use crate::play::Id;

const FOLDER: &str = "playing";

/// This window's claim on a fixture. Dropping it gives the fixture up.
pub struct Claim {
    pub fixture: Id,
    path: PathBuf,
    _lock: File,
}

impl Claim {
    pub fn take(store: &Store, fixture: Id) -> Result<Claim> {
        let folder = store.folder()?.join(FOLDER);
        create_folder(&folder)?;
        // The ending tells apart two windows that have both been told to play one game.
        let path = folder.join(format!("{fixture}.{}", Id::random()));
        // It gets its name only once it is locked, or another window could clear it away in between.
        let draft = folder.join(format!("new-{}", Id::random()));
        let file = File::create(&draft)?;
        file.lock()?;
        fs::rename(draft, &path)?;
        Ok(Claim { fixture, path, _lock: file })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The fixtures that are claimed, apart from this window's `own`. It clears away what killed windows have left.
pub fn claimed_elsewhere(store: &Store, own: Option<&Claim>) -> Vec<Id> {
    let entries = store.folder().ok().and_then(|folder| fs::read_dir(folder.join(FOLDER)).ok());
    let mut fixtures = Vec::new();
    for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
        let fixture = path.file_stem().and_then(|stem| stem.to_str()?.parse::<Id>().ok());
        let Some(fixture) = fixture.filter(|_| own.is_none_or(|own| own.path != path)) else { continue };
        match File::open(&path).map(|file| file.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => fixtures.push(fixture),
            Ok(Ok(())) => drop(fs::remove_file(&path)),
            _ => {}
        }
    }
    fixtures.sort();
    fixtures
}
