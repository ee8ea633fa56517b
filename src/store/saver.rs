//! Saves and counts on a thread of its own, so that a slow disk or a long record never delays a key.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::database::{FileId, Stale, Untouchable};
use super::{Database, Filing, Store};
use crate::play::{Change, Scores};

/// How often a save that has failed is tried again, if no other change comes first.
const RETRY: Duration = Duration::from_secs(2);
/// A larger database is not searched for damage: that would hold the first save up.
const LARGEST_CHECKED: u64 = 8 << 20;

pub enum Job {
    Save(Vec<Change>),
    File(Filing),
    /// A read has met damage in this file.
    Spare(PathBuf),
    /// Work the scores out afresh.
    Count,
    /// Say when the jobs before this one have been tried.
    Answer,
}

/// Reports come in the order of the work, so `Counted` takes in exactly the changes `Saved` before it.
pub enum Report {
    Saved { changes: usize, stale: Vec<Stale> },
    NotSaved(String),
    Counted(Box<Scores>),
    NotCounted(String),
    Filed(Result<Filing>),
    Problem(String),
    Answered,
}

type Waker = Box<dyn Fn() + Send + Sync>;

pub struct Saver {
    jobs: Sender<Job>,
    pub reports: Receiver<Report>,
    waker: Arc<OnceLock<Waker>>,
    thread: JoinHandle<Result<()>>,
}

impl Saver {
    pub fn start(store: Store) -> Saver {
        let ((jobs, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let waker = Arc::new(OnceLock::new());
        let worker = Worker {
            store,
            database: None,
            damaged: None,
            waiting: Vec::new(),
            outbox,
            waker: waker.clone(),
        };
        Saver { jobs, reports, waker, thread: thread::spawn(move || worker.run(&inbox)) }
    }

    /// `wake` is called from then on whenever there is a report.
    pub fn set_waker(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.waker.get_or_init(|| Box::new(wake));
    }

    pub fn send(&self, job: Job) {
        // The thread only ends early by panicking, which ends the program.
        let _ = self.jobs.send(job);
    }

    /// Waits for the last save. An error means that something was not saved.
    pub fn finish(self) -> Result<()> {
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|_| Err(anyhow!("saving stopped unexpectedly")))
    }
}

struct Worker {
    store: Store,
    /// Opened again after any failure, so that mending the folder is enough.
    database: Option<Database>,
    /// A file that is not written to for as long as it is there.
    damaged: Option<(PathBuf, FileId)>,
    /// Changes wait here through any number of failures.
    waiting: Vec<Change>,
    outbox: Sender<Report>,
    waker: Arc<OnceLock<Waker>>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Job>) -> Result<()> {
        loop {
            let first = match inbox.recv_timeout(if self.waiting.is_empty() { Duration::MAX } else { RETRY })
            {
                Ok(job) => Some(job),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return self.save(),
            };
            let (mut is_count_due, mut answers_due) = (false, 0);
            for job in first.into_iter().chain(inbox.try_iter()) {
                match job {
                    Job::Save(changes) => self.waiting.extend(changes),
                    Job::File(filing) => {
                        self.report(Report::Filed(self.store.file(&filing).map(|()| filing)))
                    }
                    Job::Spare(path) => self.spare(path),
                    Job::Count => is_count_due = true,
                    Job::Answer => answers_due += 1,
                }
            }
            if let Err(error) = self.save() {
                self.report(Report::NotSaved(format!("{error:#}")));
            }
            if is_count_due {
                self.count();
            }
            (0..answers_due).for_each(|_| self.report(Report::Answered));
        }
    }

    fn save(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        self.damaged.take_if(|(path, file)| FileId::of(path) != Some(*file));
        if let Some((path, _)) = &self.damaged {
            bail!(Untouchable::Damaged(path.clone()));
        }
        self.database.take_if(|database| database.has_moved()).into_iter().for_each(Database::release);
        let mut database = match self.database.take() {
            Some(database) => database,
            None => self.checked(Database::open(&self.store)?)?,
        };
        let stale = database.save(&self.waiting).inspect_err(|error| self.suspect_damage(error))?;
        self.database = Some(database);
        let changes = std::mem::take(&mut self.waiting).len();
        self.report(Report::Saved { changes, stale });
        Ok(())
    }

    fn count(&mut self) {
        let count = || match &self.database {
            Some(database) => database.scores(),
            None => match Database::open_existing(&self.store)? {
                Some(database) => self.checked(database)?.scores(),
                None => Ok(Scores::default()),
            },
        };
        match count() {
            Ok(scores) => self.report(Report::Counted(Box::new(scores))),
            Err(error) => {
                self.suspect_damage(&error);
                self.report(Report::NotCounted(format!("{error:#}")));
            }
        }
    }

    fn checked(&self, mut database: Database) -> Result<Database> {
        database.take_problems().into_iter().for_each(|problem| self.report(Report::Problem(problem)));
        database.check(LARGEST_CHECKED)?;
        Ok(database)
    }

    fn suspect_damage(&mut self, error: &anyhow::Error) {
        if let Some(Untouchable::Damaged(path)) = error.downcast_ref() {
            self.spare(path.clone());
        }
    }

    fn spare(&mut self, path: PathBuf) {
        (self.database, self.damaged) = (None, FileId::of(&path).map(|file| (path, file)));
    }

    fn report(&self, report: Report) {
        let _ = self.outbox.send(report);
        self.waker.get().into_iter().for_each(|wake| wake());
    }
}
