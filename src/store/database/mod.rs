//! The database: opening it, and bringing it up to this version. SQLite does the locking.

mod columns;
mod load;
mod read;
mod write;
mod write_games;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use columns::Cached;
pub use read::Recent;
pub use write::{Stale, Writer};

use super::{Store, create_folder, import};
use crate::play::Change;

const FILE: &str = "games.db";
const VERSION: u32 = 2;
const IMPORT_PROBLEMS: &str = "import problems";
/// Another copy holds the lock for moments, unless it has been suspended. That must not hang this one.
const PATIENCE: Duration = Duration::from_secs(3);
/// Another copy may be importing a long record.
const PATIENCE_AT_CREATION: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Database {
    connection: Connection,
    path: PathBuf,
    /// The file that was at the path when it was opened.
    file: Option<FileId>,
    /// What could not be imported, if the import happened in opening this.
    problems: Vec<String>,
}

/// Tells a file from one that has taken its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId(u64);

impl FileId {
    pub fn of(path: &Path) -> Option<FileId> {
        let file = path.metadata().ok()?;
        #[cfg(unix)]
        return Some(FileId(std::os::unix::fs::MetadataExt::ino(&file)));
        #[cfg(windows)]
        return Some(FileId(std::os::windows::fs::MetadataExt::creation_time(&file)));
    }
}

/// Data that is left exactly as it is.
#[derive(Debug, thiserror::Error)]
pub enum Untouchable {
    #[error("{} is from a newer version of tictactoe", .0.display())]
    Newer(PathBuf),
    #[error("{} is damaged, and is left as it is; move it away to start a new record", .0.display())]
    Damaged(PathBuf),
}

/// A row that breaks the format or the rules.
#[derive(Debug, thiserror::Error)]
#[error("a row makes no sense")]
struct Nonsense;

impl Database {
    /// Opens the database to save in it, and first creates it if it must.
    pub fn open(store: &Store) -> Result<Database> {
        let folder = store.folder()?;
        let path = folder.join(FILE);
        create_folder(folder).with_context(|| format!("cannot write {}", folder.display()))?;
        let open = || {
            let mut database = Database::connect(&path, Connection::open(&path)?)?;
            if !database.is_set_up()? {
                database.use_log()?;
                database.set_up(folder)?;
            }
            Ok(database)
        };
        open().map_err(|error| explain(error, "write", &path))
    }

    /// Opens the database to read it. `None` if nothing has been saved yet.
    pub fn open_existing(store: &Store) -> Result<Option<Database>> {
        let Ok(folder) = store.folder() else { return Ok(None) };
        let path = folder.join(FILE);
        if path.exists()
            && let Some(database) =
                Database::open_current(&path).map_err(|error| explain(error, "read", &path))?
        {
            return Ok(Some(database));
        }
        if !import::is_due(folder) {
            return Ok(None);
        }
        match Database::open(store) {
            Err(error) if !error.is::<Untouchable>() => {
                // The old games are there to be seen, even where nothing can be written.
                let mut database = Database::connect(&path, Connection::open_in_memory()?)?;
                database.set_up(folder)?;
                Ok(Some(database))
            }
            opened => opened.map(Some),
        }
    }

    /// Stands in where nothing has been saved yet.
    pub fn empty() -> Result<Database> {
        let database = Database::connect(Path::new(""), Connection::open_in_memory()?)?;
        database.connection.execute_batch(include_str!("schema.sql"))?;
        Ok(database)
    }

    /// What could not be imported. It is reported once.
    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    /// What could not be imported, whenever that was.
    pub fn import_problems(&self) -> Result<Vec<String>> {
        self.reading(|connection| Ok(connection.setting(IMPORT_PROBLEMS)?.unwrap_or_default()))
    }

    /// Saves all of the changes or none. Returns what another copy had changed first.
    pub fn save(&mut self, changes: &[Change]) -> Result<Vec<Stale>> {
        let mut save = || {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // A newer release may have been started since this one was.
            version(&transaction, &self.path)?;
            let mut writer = Writer::new(&transaction);
            changes.iter().try_for_each(|change| writer.apply(change))?;
            let stale = writer.into_stale();
            transaction.commit()?;
            Ok(stale)
        };
        save().map_err(|error| explain(error, "write", &self.path))
    }

    /// Whether the file has been moved or replaced since it was opened.
    pub fn has_moved(&self) -> bool {
        self.file != FileId::of(&self.path)
    }

    /// Closes a file that has moved. Its log stayed behind, so what is in that is written into the file first.
    pub fn release(self) {
        let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    }

    /// Looks through the whole file for damage, unless it has more than this many bytes.
    pub fn check(&self, most_bytes: u64) -> Result<()> {
        if self.path.metadata().is_ok_and(|file| file.len() > most_bytes) {
            return Ok(());
        }
        self.reading(|connection| {
            let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
            if verdict == "ok" { Ok(()) } else { bail!(Nonsense) }
        })
    }

    /// Reads from one state of the database, whatever is saved meanwhile.
    fn reading<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.as_of_now(|| read(&self.connection)).map_err(|error| explain(error, "read", &self.path))
    }

    /// Makes several reads agree with each other, whatever is saved meanwhile.
    pub fn as_of_now<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_outermost = self.connection.is_autocommit();
        let _snapshot = is_outermost.then(|| self.connection.unchecked_transaction()).transpose()?;
        read()
    }

    fn open_current(path: &Path) -> Result<Option<Database>> {
        let open = |connection| {
            let database = Database::connect(path, connection)?;
            Ok(database.is_set_up()?.then_some(database))
        };
        let usual = Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE);
        match usual.map_err(anyhow::Error::from).and_then(open) {
            // Reading through the log needs a file beside it, which a full or read-only disk does not allow.
            Err(error) if is_unwritable(&error) => {
                let escaped =
                    path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
                let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
                // After a kill the latest games are in the log, which must not be passed over.
                let has_log = path.with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0);
                let mode = if has_log { "readonly_shm" } else { "immutable" };
                open(Connection::open_with_flags(format!("file:{escaped}?{mode}=1"), flags)?)
            }
            opened => opened,
        }
    }

    fn connect(path: &Path, connection: Connection) -> Result<Database> {
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(48);
        Ok(Database { connection, path: path.to_owned(), file: FileId::of(path), problems: Vec::new() })
    }

    fn is_set_up(&self) -> Result<bool> {
        self.as_of_now(|| Ok(version(&self.connection, &self.path)? == VERSION))
    }

    /// With a write-ahead log, reading never waits for another copy's save.
    fn use_log(&self) -> Result<()> {
        // SQLite does not wait for this one lock, which two copies that start together both want.
        let started = Instant::now();
        loop {
            match self.connection.pragma_update(None, "journal_mode", "wal") {
                Err(error)
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && started.elapsed() < PATIENCE =>
                {
                    std::thread::sleep(Duration::from_millis(2));
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    /// The tables, the import and the version number are one transaction, so it happens whole and once.
    fn set_up(&mut self, folder: &Path) -> Result<()> {
        self.connection.busy_timeout(PATIENCE_AT_CREATION)?;
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if version(&transaction, &self.path)? != VERSION {
            transaction.execute_batch(include_str!("schema.sql"))?;
            let mut writer = Writer::new(&transaction);
            self.problems = import::version_1(folder, &mut writer)?;
            writer.set(IMPORT_PROBLEMS, &self.problems)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
        }
        transaction.commit()?;
        Ok(self.connection.busy_timeout(PATIENCE)?)
    }
}

/// This release's version, or 0 for an empty database. Any other is refused.
fn version(connection: &Connection, path: &Path) -> Result<u32> {
    let version = connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?;
    let is_empty = || connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0));
    match version {
        VERSION => Ok(version),
        0 if is_empty()? => Ok(version),
        _ if version > VERSION => bail!(Untouchable::Newer(path.to_owned())),
        _ => bail!(Nonsense),
    }
}

fn code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

fn is_unwritable(error: &anyhow::Error) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    matches!(code(error), Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
}

/// Puts SQLite's errors in a player's words. Errors from elsewhere pass through.
fn explain(error: anyhow::Error, verb: &str, path: &Path) -> anyhow::Error {
    let reason = match code(&error) {
        Some(ErrorCode::DatabaseBusy) => "another copy of the game is holding it",
        Some(ErrorCode::DiskFull) => "the disk is full",
        Some(ErrorCode::ReadOnly) => "it is read-only",
        Some(ErrorCode::CannotOpen) => "it cannot be opened",
        Some(ErrorCode::SystemIoFailure) => "the disk refused",
        _ if error.is::<Nonsense>() || error.is::<rusqlite::Error>() => {
            return Untouchable::Damaged(path.to_owned()).into();
        }
        _ => return error,
    };
    anyhow!("cannot {verb} {}: {reason}", path.display())
}
