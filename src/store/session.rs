//! A session that is kept in step with the database.
//!
//! A command takes effect at once and is saved behind the player's back. What the command needs from the
//! record is looked up first, and whatever another copy turns out to have changed is taken in afterwards.

use std::collections::VecDeque;

use anyhow::Result;

use super::boards::saved_name;
use super::database::{Stale, Untouchable};
use super::saver::{Job, Report, Saver};
use super::{Database, Filing, Store};
use crate::engine::Name;
use crate::play::{Change, Command, Memory, Person, Refusal, View};

/// How much is read and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// The games, but not the seats, the settings or what is on show.
    Games,
    Nothing,
}

pub struct Session {
    view: View,
    store: Store,
    scope: Scope,
    /// For reading. `None` while there is nothing to read.
    database: Option<Database>,
    saver: Saver,
    /// What has gone to the saver, and is not yet known to be saved.
    unsaved: VecDeque<Change>,
    stale: Vec<Stale>,
    /// Why saving does not work, if it does not.
    failure: Option<String>,
    has_scores: bool,
    revision: u64,
    news: Vec<String>,
    /// How many filings have gone to the saver, and how those that it has done turned out.
    filings_due: usize,
    filed: Vec<Result<Filing>>,
    /// The problems that have been reported, so that none is reported twice.
    reported: Vec<String>,
}

impl Session {
    /// Picks up where the last run left off. The scores wait for [`Session::count`].
    pub fn open(store: &Store, scope: Scope, seed: u64) -> Session {
        let mut session = Session {
            view: View::new(seed),
            store: store.clone(),
            scope,
            database: None,
            saver: Saver::start(store.clone()),
            unsaved: VecDeque::new(),
            stale: Vec::new(),
            failure: None,
            has_scores: scope == Scope::Nothing,
            revision: 0,
            news: Vec::new(),
            filings_due: 0,
            filed: Vec::new(),
            reported: Vec::new(),
        };
        if scope != Scope::Nothing {
            session.connect();
            session.restore();
        }
        session
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Whether the record has been counted. Until then the scores are incomplete.
    pub fn has_scores(&self) -> bool {
        self.has_scores
    }

    pub fn is_saving(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether there are changes that the saver has yet to try.
    pub fn is_busy(&self) -> bool {
        self.filings_due > 0 || !self.unsaved.is_empty() && self.is_saving()
    }

    /// Rises with every command, save and count, so that whatever was read before can be read again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// `wake` is called from another thread whenever [`Session::catch_up`] has something to do.
    pub fn set_waker(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.saver.set_waker(wake);
    }

    /// Asks the database a question. With nothing saved, the answer is the empty one.
    pub fn read<T: Default>(&self, question: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let Some(database) = self.database.as_ref().filter(|database| !database.has_moved()) else {
            return Ok(T::default());
        };
        question(database).inspect_err(|error| {
            if let Some(Untouchable::Damaged(path)) = error.downcast_ref() {
                self.saver.send(Job::Spare(path.clone()));
            }
        })
    }

    /// Works the scores out afresh in the background, with the games of any other copy.
    pub fn count(&self) {
        if self.scope != Scope::Nothing {
            self.saver.send(Job::Count);
        }
    }

    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        self.look_up(&command)?;
        let regroups =
            matches!(command, Command::Merge { .. } | Command::Replace(..) | Command::RenameBoard { .. });
        let mut changes = self.view.apply(command)?;
        self.revision += 1;
        let is_about_place = |change: &Change| {
            matches!(change, Change::Opened(_) | Change::Setup(..) | Change::Bookmarks(..) | Change::Seats(_))
        };
        changes.retain(|change| match self.scope {
            Scope::Everything => true,
            Scope::Games => !is_about_place(change),
            Scope::Nothing => false,
        });
        if !changes.is_empty() {
            self.unsaved.extend(changes.iter().cloned());
            self.saver.send(Job::Save(changes));
        }
        if regroups {
            self.count();
        }
        Ok(())
    }

    /// Changes a board's file in the background. [`Session::take_filed`] says how that went.
    pub fn file(&mut self, filing: Filing) {
        self.filings_due += 1;
        self.saver.send(Job::File(filing));
    }

    pub fn take_filed(&mut self) -> Vec<Result<Filing>> {
        // A renamed board is not done until its games have followed it.
        if self.is_busy() { Vec::new() } else { std::mem::take(&mut self.filed) }
    }

    /// Whoever goes by a name, in any case or form.
    pub fn person_called(&self, name: &Name) -> Option<Person> {
        let recorded = || self.read(|database| database.person_called(name)).ok().flatten();
        let unknown = || recorded().filter(|person| !self.view.knows(person));
        self.view.person_called(name).cloned().or_else(unknown)
    }

    /// Whether two people could be one: not if they have met.
    pub fn allows_merger(&self, person: &Person, into: &Person) -> Result<(), Refusal> {
        if self.read(|database| database.have_met(person.id, into.id)).unwrap_or(true) {
            return Err(Refusal::TwoPeople(person.name.clone(), into.name.clone()));
        }
        Ok(())
    }

    /// Takes in what the saver has done, and returns whatever the player should be told.
    pub fn catch_up(&mut self) -> Vec<String> {
        while let Ok(report) = self.saver.reports.try_recv() {
            self.receive(report);
        }
        std::mem::take(&mut self.news)
    }

    /// Waits until everything has been saved, or tried, and then catches up.
    pub fn settle(&mut self) -> Vec<String> {
        if self.scope == Scope::Nothing && self.filings_due == 0 {
            return self.catch_up();
        }
        self.saver.send(Job::Answer);
        while let Ok(report) = self.saver.reports.recv() {
            if matches!(report, Report::Answered) {
                break;
            }
            self.receive(report);
        }
        self.catch_up()
    }

    /// Waits for the last save. An error means that something was not saved.
    pub fn close(mut self) -> Result<()> {
        if self.filings_due > 0 {
            // A board that is being renamed has its games to take along.
            self.settle();
        }
        drop(self.database);
        self.saver.finish()?;
        self.filed.into_iter().try_for_each(|filed| filed.map(drop))
    }

    fn connect(&mut self) {
        self.database = None;
        self.database = Database::open_existing(&self.store).unwrap_or_else(|error| {
            self.note_failure(format!("{error:#}"));
            None
        });
        for problem in self.database.as_mut().map(Database::take_problems).unwrap_or_default() {
            self.note_problem(problem);
        }
    }

    fn restore(&mut self) {
        Person::placeholder_names().iter().for_each(|name| self.look_up_person(name));
        self.recall(Database::progress);
        if self.scope == Scope::Games {
            return;
        }
        self.recall(Database::seats);
        // Enough of them to include one that is not a standard variant, which then has the last tab.
        let enough = self.view.variants().len() + 1;
        let recent = self.ask(|database| database.recent(enough));
        let boards: Vec<_> =
            recent.map(|recent| recent.into_iter().map(|recent| recent.board).collect()).unwrap_or_default();
        let current = boards.first().unwrap_or(self.view.board()).clone();
        self.view.recall(Memory::Opened(boards));
        self.recall(|database| database.venue(&current));
    }

    /// Brings the session up to date on whatever a command is about.
    fn look_up(&mut self, command: &Command) -> Result<(), Refusal> {
        command.names().into_iter().for_each(|name| self.look_up_person(name));
        if let Some(board) = command.board().filter(|&board| board != self.view.board())
            && self.scope == Scope::Everything
            && (self.unsaved.is_empty() || self.view.venue_on(board).is_none())
        {
            self.recall(|database| database.venue(board));
        }
        // So that a remedy is not refused for a game that another copy has finished meanwhile.
        if let Some(contest) = self.view.contest()
            && matches!(
                command,
                Command::Withdraw(_) | Command::Enter(_) | Command::Replace(..) | Command::Postpone
            )
            && self.unsaved.is_empty()
        {
            self.refresh(Stale::Tournament(contest.tournament.id));
        }
        match command {
            Command::Merge { person, into } => self.allows_merger(person, into),
            _ => Ok(()),
        }
    }

    fn look_up_person(&mut self, name: &Name) {
        // Another copy may have renamed the one who is known here, and given the name to someone else.
        if let Some(known) = self.view.person_called(name).map(|person| person.id)
            && self.unsaved.is_empty()
        {
            self.refresh(Stale::Person(known));
        }
        let recorded = self.ask(|database| database.person_called(name)).flatten();
        // With a change still on its way, the session knows better about anyone that it knows at all.
        let is_news = |person: &Person| {
            self.unsaved.is_empty() || !self.view.knows(person) && self.view.person_called(name).is_none()
        };
        if let Some(person) = recorded.filter(is_news) {
            self.view.recall(Memory::Person(person));
        }
    }

    fn receive(&mut self, report: Report) {
        self.revision += 1;
        match report {
            Report::Saved { changes, stale } => {
                self.unsaved.drain(..changes);
                self.stale.extend(stale);
                if self.failure.take().is_some() || self.database.as_ref().is_none_or(Database::has_moved) {
                    self.reported.clear();
                    self.connect();
                }
                if self.unsaved.is_empty() && !self.stale.is_empty() {
                    self.take_in_stale();
                }
            }
            Report::NotSaved(reason) => self.note_failure(reason),
            Report::Counted(mut scores) => {
                if self.database.is_none() && scores.games() > 0 {
                    // Another copy has begun the record.
                    self.connect();
                }
                self.unsaved.iter().for_each(|change| scores.apply(change));
                self.view.recall(Memory::Scores(scores));
                self.has_scores = true;
            }
            Report::NotCounted(reason) => {
                self.has_scores = true;
                self.note_failure(reason);
            }
            Report::Filed(filed) => {
                if let Ok(Filing::Rename { file, name }) = &filed {
                    // No session refuses this.
                    let _ = self.apply(Command::RenameBoard {
                        from: Name::shortened(&saved_name(file)),
                        to: name.clone(),
                    });
                }
                self.filings_due -= 1;
                self.filed.push(filed);
            }
            Report::Problem(problem) => self.note_problem(problem),
            Report::Answered => {}
        }
    }

    fn take_in_stale(&mut self) {
        let stale = std::mem::take(&mut self.stale);
        stale.iter().for_each(|&stale| self.refresh(stale));
        let noun = stale.iter().find_map(|stale| match stale {
            Stale::Game(_) => Some("game"),
            Stale::Tournament(_) => Some("tournament"),
            Stale::Person(_) => None,
        });
        self.news.extend(
            noun.map(|noun| format!("this {noun} has moved on in another window; here it is as it stands")),
        );
        self.count();
    }

    fn refresh(&mut self, stale: Stale) {
        match stale {
            Stale::Game(id) => self.recall(|database| Ok(database.game(id)?.map(Box::new).map(Memory::Game))),
            Stale::Tournament(id) => {
                self.recall(|database| Ok(database.tournament(id)?.map(Box::new).map(Memory::Tournament)));
            }
            Stale::Person(id) => {
                if let Some(person) = self.ask(|database| database.person(id)).flatten() {
                    self.view.follow(id, &person);
                }
            }
        }
    }

    fn recall<T: Default + IntoIterator<Item = Memory>>(
        &mut self,
        question: impl FnOnce(&Database) -> Result<T>,
    ) {
        self.ask(question).into_iter().flatten().for_each(|memory| self.view.recall(memory));
    }

    /// Reads, and reports any error.
    fn ask<T: Default>(&mut self, question: impl FnOnce(&Database) -> Result<T>) -> Option<T> {
        self.read(question).map_err(|error| self.note_problem(format!("{error:#}"))).ok()
    }

    fn note_failure(&mut self, reason: String) {
        if self.failure.is_none() {
            self.news.push(format!("not saving: {reason}"));
            self.reported.push(reason.clone());
        }
        self.failure = Some(reason);
    }

    fn note_problem(&mut self, problem: String) {
        if !self.reported.contains(&problem) {
            self.news.push(problem.clone());
            self.reported.push(problem);
        }
    }
}
