//! Writes that survive a kill, a full disk and a second copy of the program.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// Another copy holds the lock for moments, unless it has been suspended. That must not hang this one.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

/// Keeps other copies out until the file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    writing(path, || {
        let file = File::options().create(true).append(true).open(path)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::other("another copy of the game is holding it"));
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    })
}

/// Replaces a file's content in one step, keeping its permissions and any link to it.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    writing(path, || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        // Opened the ordinary way, so that a new file gets the ordinary permissions.
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file_mut().write_all(content)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&target)?;
        Ok(())
    })
}

/// Adds whole lines to a file, or nothing at all. The lock must be held.
pub fn append(path: &Path, lines: &[u8]) -> Result<()> {
    writing(path, || {
        let mut file = File::options().create(true).read(true).append(true).open(path)?;
        let length = file.metadata()?.len();
        let mut last = [b'\n'];
        if length > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        // A torn last line must not swallow the next one.
        let gap: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
        let written = file.write_all(&[gap, lines].concat()).and_then(|()| file.sync_data());
        written.inspect_err(|_| drop(file.set_len(length)))
    })
}

fn writing<T>(path: &Path, write: impl FnOnce() -> io::Result<T>) -> Result<T> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write());
    written.with_context(|| format!("cannot write {}", path.display()))
}
