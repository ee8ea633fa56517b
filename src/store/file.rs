//! The file that holds the record: locking it, upgrading it, and saving what can be saved of a damaged one.
//!
//! It is opened by its path for each transaction and has a rollback journal. So between transactions it is one file
//! that nothing holds, and can be copied, moved or restored.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi, params_from_iter};

use super::{Database, Store, create_folder, version_1};
use crate::engine::Name;
use crate::play::Id;

const NAME: &str = "games.db";
const VERSION: u32 = 3;
/// Another window holds the lock for moments, unless it has been suspended. That must not hang this one.
const LOCK_WAIT: Duration = Duration::from_millis(1_800);
/// A larger file is not searched for damage at a launch, which that would hold up.
const LARGEST_CHECKED: u64 = 1 << 20;

/// With this, the list of tables fits on the first page, and so is still there in a file that has been cut short.
const SET_PAGE_SIZE: &str = "PRAGMA page_size = 8192";

/// Changes whenever the file does, as far as the clock of the file system can tell.
pub type Stamp = Option<(SystemTime, u64)>;

pub struct RecordFile {
    store: Store,
    /// Whether the last wait for the lock was in vain. Until the lock comes free, nothing waits for it again.
    is_locked: Cell<bool>,
}

impl RecordFile {
    pub fn new(store: &Store) -> RecordFile {
        RecordFile { store: store.clone(), is_locked: Cell::new(false) }
    }

    pub(super) fn store(&self) -> &Store {
        &self.store
    }

    fn path(&self) -> Result<PathBuf> {
        Ok(self.store.folder()?.join(NAME))
    }

    /// The file is opened for this, because a network folder may otherwise answer from an old copy.
    pub(super) fn stamp(&self) -> Stamp {
        let file = File::open(self.path().ok()?).ok()?.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    /// Whether nothing has been saved, in any version.
    pub(super) fn is_absent(&self) -> bool {
        let has_data = |folder: &Path| folder.join(NAME).exists() || version_1::fingerprint(folder).is_some();
        !self.store.folder().is_ok_and(has_data)
    }

    /// Reads from one state of the record. Where nothing has been saved, it reads an empty one and creates nothing.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        if self.is_absent() { read(&Database::empty()?) } else { read(&self.begin("BEGIN")?) }
    }

    /// Writes all or nothing.
    pub(super) fn write<T>(&self, write: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        // A writer takes the whole lock at once, so that its commit cannot be kept waiting.
        self.begin("BEGIN EXCLUSIVE")?.commit_after(write)
    }

    /// Searches a small file for damage, so that it is found before anything is written into it.
    pub(super) fn check(&self, database: &Database) -> Result<()> {
        let is_small =
            self.path().is_ok_and(|path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_CHECKED));
        if is_small { check(&database.connection) } else { Ok(()) }
    }

    /// A copy of the whole record in memory, which can be read at leisure while other windows go on saving. Damage
    /// anywhere in the file is found, and dealt with.
    pub fn snapshot(&self) -> Result<Database> {
        let copy = || {
            // An upgrade is saved if it can be. Otherwise it is made in the copy, which then meets any other error.
            let _ = self.read(|database| Ok(database.take_problems()));
            let copy = self.copy()?;
            check(&copy.connection).map(|()| copy)
        };
        let database = match copy() {
            Err(error) if is_damage(&error) => {
                let warning = self.set_aside()?;
                copy().inspect(|database| database.note_problem(warning))
            }
            copied => copied,
        };
        let database = database.map_err(|error| anyhow!(self.explain(&error, "read")))?;
        let problems = version_1::problems(&database)?;
        // No games at all is not the truth about a record of which nothing could be read.
        ensure!(problems.is_empty() || database.game_count()? > 0, problems.join("; "));
        problems.into_iter().for_each(|problem| database.note_problem(problem));
        Ok(database)
    }

    /// A copy in memory, brought up to this version there. It needs no permission to write.
    pub(super) fn copy(&self) -> Result<Database> {
        let mut memory = Connection::open_in_memory()?;
        if let Some(path) = self.path().ok().filter(|path| path.exists()) {
            let mut copy_from = |source: Connection| {
                source.busy_timeout(Duration::ZERO)?;
                match Backup::new(&source, &mut memory)?.step(-1)? {
                    StepResult::Done => Ok(()),
                    _ => Err(sqlite_error(ffi::SQLITE_BUSY)),
                }
            };
            match self.wait_for_lock(|| copy_from(open_existing(&path)?)) {
                Err(error) if is_unwritable(&error) => copy_from(open_without_writing(&path)?)?,
                copied => copied?,
            }
        }
        let database = Database::new(memory);
        self.upgrade(&database)?;
        Ok(database)
    }

    /// Opens the file, brings it up to this version if it must, and begins a transaction with this statement.
    fn begin(&self, begin: &str) -> Result<Database> {
        let folder = self.store.folder()?;
        self.wait_for_lock(|| {
            create_folder(folder).with_context(|| format!("cannot write {}", folder.display()))?;
            let database = Database::new(Connection::open(folder.join(NAME))?);
            let connection = &database.connection;
            connection.busy_timeout(Duration::ZERO)?;
            connection.execute_batch(SET_PAGE_SIZE)?;
            connection.execute_batch(begin)?;
            if self.version(connection)? != VERSION || version_1::is_due(folder, &database)? {
                check(connection)?;
                // Version 2 had a write-ahead log. This writes into the file whatever a kill has left in that.
                connection.execute_batch("ROLLBACK; PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")?;
                database.commit_after(|database| self.upgrade(database))?;
                connection.execute_batch(begin)?;
                self.version(connection)?;
            }
            Ok(database)
        })
    }

    /// SQLite's own waiting is not used: it starts again for each lock, and does not cover leaving the log.
    fn wait_for_lock<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let outcome = attempt();
            let is_locked = outcome.as_ref().is_err_and(|error| code(error) == Some(ErrorCode::DatabaseBusy));
            if !is_locked || self.is_locked.get() || started.elapsed() > LOCK_WAIT {
                self.is_locked.set(is_locked);
                return outcome;
            }
            std::thread::sleep(Duration::from_micros(fastrand::u64(500..3_000)));
        }
    }

    /// The format version, or 0 for an empty file. One that this release cannot read is refused.
    fn version(&self, connection: &Connection) -> Result<u32> {
        let version = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        match version {
            2 | VERSION => Ok(version),
            0 if table_names(connection)?.is_empty() => Ok(version),
            _ if version > VERSION => {
                bail!("{} is from a newer version of tictactoe", self.path()?.display())
            }
            _ => bail!("{} belongs to some other program", self.path()?.display()),
        }
    }

    /// Brings the tables up to this version, and imports any files of version 1 that are new.
    fn upgrade(&self, database: &Database) -> Result<()> {
        match self.version(&database.connection)? {
            0 => create_tables(&database.connection)?,
            2 => upgrade_version_2(database)?,
            _ => {}
        }
        match self.store.folder() {
            Ok(folder) if version_1::is_due(folder, database)? => version_1::import(folder, database),
            _ => Ok(()),
        }
    }

    /// Keeps a damaged file under a dated name, and puts whatever can be read of it into a new one. Returns what
    /// to tell the player.
    pub(super) fn set_aside(&self) -> Result<String> {
        let path = self.path()?;
        let (damaged, rescued) = (self.stamp(), rescue(&path)?);
        let draft = path.with_extension(format!("{}.new", Id::random()));
        let now = TimeZone::system().to_datetime(Timestamp::now()).strftime("%Y-%m-%d-%H%M%S").to_string();
        let names = (1..).map(|copy| format!("games-damaged-{now}{}.db", "+".repeat(copy - 1)));
        let kept =
            names.map(|name| path.with_file_name(name)).find(|kept| !kept.exists()).unwrap_or_default();

        let replace = || -> Result<bool> {
            rescued.execute("VACUUM INTO ?", [draft.to_string_lossy()])?;
            // Another window may have met the same damage, and dealt with it.
            let is_still_there = self.stamp() == damaged;
            if is_still_there {
                fs::copy(&path, &kept)?;
                for ending in ["db-journal", "db-wal", "db-shm"] {
                    let _ = fs::rename(path.with_extension(ending), kept.with_extension(ending));
                }
                fs::rename(&draft, &path)?;
            }
            Ok(is_still_there)
        };
        let replaced = replace();
        let _ = fs::remove_file(&draft);
        if !replaced.map_err(|_| anyhow!("{} is damaged, and cannot be replaced", path.display()))? {
            return Ok("the record was damaged, and another window has saved what it could".to_owned());
        }
        let games: u32 = rescued.query_row("SELECT count(*) FROM game", [], |row| row.get(0)).unwrap_or(0);
        Ok(format!(
            "the record was damaged; games that could be saved: {games}; the old file is {}",
            kept.display()
        ))
    }

    /// Puts SQLite's errors in a player's words. Other errors keep their own.
    pub(super) fn explain(&self, error: &anyhow::Error, verb: &str) -> String {
        let reason = match code(error) {
            Some(ErrorCode::DatabaseBusy) => "it is locked by another program or window".to_owned(),
            Some(ErrorCode::DiskFull) => "the disk is full".to_owned(),
            Some(ErrorCode::ReadOnly) => "it is read-only".to_owned(),
            Some(ErrorCode::CannotOpen) => "it cannot be opened".to_owned(),
            Some(ErrorCode::SystemIoFailure) => "the disk refused".to_owned(),
            _ if error.is::<rusqlite::Error>() => error.to_string(),
            _ => return format!("{error:#}"),
        };
        format!("cannot {verb} {}: {reason}", self.path().unwrap_or_default().display())
    }
}

impl Database {
    /// A record in memory, with nothing in it.
    pub(super) fn empty() -> Result<Database> {
        let connection = Connection::open_in_memory()?;
        create_tables(&connection)?;
        Ok(Database::new(connection))
    }

    /// Does some work within the transaction that has been begun, and commits it unless it fails.
    pub(super) fn commit_after<T>(&self, work: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let outcome =
            work(self).and_then(|value| Ok(self.connection.execute_batch("COMMIT").map(|()| value)?));
        if outcome.is_err() {
            // Some errors have rolled it back already.
            let _ = self.connection.execute_batch("ROLLBACK");
            self.forget_what_was_read();
        }
        outcome
    }
}

/// Only real corruption counts.
pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    matches!(code(error), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn is_unwritable(error: &anyhow::Error) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    matches!(code(error), Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
}

fn code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

fn sqlite_error(code: i32) -> anyhow::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), None).into()
}

fn check(connection: &Connection) -> Result<()> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(sqlite_error(ffi::SQLITE_CORRUPT)) }
}

fn open_existing(path: &Path) -> Result<Connection> {
    Ok(Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?)
}

/// Reading version 2 in the usual way makes a file beside it, which a full or read-only disk does not allow.
fn open_without_writing(path: &Path) -> Result<Connection> {
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    // After a kill the latest games are in the log, which must not be passed over.
    let has_log = path.with_extension("db-wal").metadata().is_ok_and(|log| log.len() > 0);
    let mode = if has_log { "readonly_shm" } else { "immutable" };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{escaped}?{mode}=1"), flags)?)
}

fn table_names(connection: &Connection) -> Result<Vec<String>> {
    let mut names = connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    Ok(names.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

fn create_tables(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("schema.sql"))?;
    Ok(connection.pragma_update(None, "user_version", VERSION)?)
}

fn upgrade_version_2(database: &Database) -> Result<()> {
    let connection = &database.connection;
    let tables = [
        "person",
        "board",
        "venue",
        "game",
        "fresh_start",
        "tournament",
        "entrant",
        "fixture",
        "bye",
        "setting",
    ];
    for table in tables {
        connection.execute_batch(&format!("ALTER TABLE {table} RENAME TO old_{table}"))?;
    }
    create_tables(connection)?;
    connection.execute_batch(include_str!("version_2.sql"))?;
    for table in tables {
        connection.execute_batch(&format!("DROP TABLE old_{table}"))?;
    }

    // More names count as one than did in version 2. Their people become one, unless they have met.
    let sql = "SELECT id, name FROM person WHERE merged_into IS NULL";
    for (id, name) in database.rows(sql, [], |row| Ok((row.get::<_, Id>(0)?, row.get::<_, Name>(1)?)))? {
        match database.person_called(&name)? {
            None => database.rename_person(id, &name)?,
            Some(other) if other.id != id && !database.have_met(id, other.id)? => {
                database.merge_people(id, other.id)?
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// Whatever can be read of a damaged file of either version, in memory.
fn rescue(path: &Path) -> Result<Connection> {
    let rescued = Connection::open_in_memory()?;
    rescued.execute_batch(SET_PAGE_SIZE)?;
    let source = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // Without this, SQLite reads nothing of a file that has been cut short.
    let _ = source.execute_batch("PRAGMA writable_schema = ON");
    let version = source.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap_or(VERSION);
    if version == VERSION {
        create_tables(&rescued)?;
    } else {
        let tables = readable_rows(&source, "SELECT sql FROM sqlite_schema WHERE type = 'table'");
        for sql in tables.into_iter().flatten() {
            let _ = if let Value::Text(sql) = sql { rescued.execute_batch(&sql) } else { Ok(()) };
        }
        rescued.pragma_update(None, "user_version", version)?;
    }

    let mut tables = table_names(&rescued)?;
    // The triggers count the running score again, for which they need the fresh starts before the games.
    tables.retain(|table| table != "running_score");
    tables.sort_by_key(|table| table != "fresh_start");
    for table in tables {
        for row in rescue_table(&source, &table) {
            let sql = format!("INSERT OR IGNORE INTO {table} VALUES ({})", vec!["?"; row.len()].join(", "));
            // A row that has been garbled may no longer fit its table.
            let _ = rescued.prepare_cached(&sql).and_then(|mut insert| insert.execute(params_from_iter(row)));
        }
    }
    // Games are worth keeping even where their players' names are lost.
    let _ = rescued.execute_batch(
        "INSERT INTO person SELECT id, 'Unknown ' || row_number() OVER (), NULL, NULL
         FROM (SELECT x AS id FROM game UNION SELECT o FROM game UNION SELECT player FROM entrant)
         WHERE typeof(id) = 'integer' AND id NOT IN (SELECT id FROM person)",
    );
    Ok(rescued)
}

/// Reads from each end as far as the damage. Games are also asked for one by one, to reach any between two damaged pages.
fn rescue_table(source: &Connection, table: &str) -> Vec<Vec<Value>> {
    let mut rows = readable_rows(source, &format!("SELECT * FROM {table} NOT INDEXED ORDER BY 1"));
    let from_end = readable_rows(source, &format!("SELECT * FROM {table} NOT INDEXED ORDER BY 1 DESC"));
    if let ("game", Some(Value::Integer(last))) = (table, from_end.first().map(|row| &row[0])) {
        let is_plausible = |number: &i64| number.unsigned_abs() < 1 << 24;
        let between = rows.len() as i64 + 1..=last - from_end.len() as i64;
        for number in between.take_while(is_plausible) {
            rows.extend(readable_rows(source, &format!("SELECT * FROM game WHERE number = {number}")));
        }
    }
    rows.extend(from_end);
    // An index holds a second copy of every board, and of every name but for its capitals.
    rows.extend(match table {
        "board" => {
            readable_rows(source, "SELECT * FROM board INDEXED BY sqlite_autoindex_board_1 ORDER BY name")
        }
        "person" => readable_rows(source, "SELECT id, key, key, NULL FROM person WHERE key > ''"),
        _ => Vec::new(),
    });
    rows
}

/// The rows that come before the first error.
fn readable_rows(source: &Connection, sql: &str) -> Vec<Vec<Value>> {
    let Ok(mut statement) = source.prepare(sql) else { return Vec::new() };
    let columns = statement.column_count();
    let rows = statement.query_map([], |row| (0..columns).map(|column| row.get(column)).collect());
    rows.into_iter().flatten().map_while(Result::ok).collect()
}
