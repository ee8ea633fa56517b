//! One window's way to the record. Both front ends play through a [`Session`].
//!
//! While the file cannot be used, commands go to a copy in memory and are kept. As soon as it can, they are all
//! carried out again on the file, and the copy is dropped.

use std::cell::RefCell;
use std::collections::HashSet;

use anyhow::{Result, anyhow};

use super::claims::{self, Claim};
use super::execute::{self, IssuedCommand};
use super::file::{Stamp, is_damage};
use super::{Database, RecordFile, Store};
use crate::play::{Command, Game, Id, Refusal, Tournament, View};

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
    scope: Scope,
    file: RecordFile,
    /// Stands in for the file, if nothing is to be saved or nothing can be.
    memory: Option<Database>,
    backlog: Option<Backlog>,
    claim: Option<Claim>,
    /// The file's stamps at the last two refreshes.
    stamps: [Stamp; 2],
    warnings: RefCell<Warnings>,
}

/// What is waiting for the file.
#[derive(Debug, Default)]
pub struct Backlog {
    /// Why the file cannot be used.
    pub reason: String,
    commands: Vec<IssuedCommand>,
    /// The games that those have changed, as they now stand.
    pub games: Vec<Game>,
    /// The last tournament that they have changed.
    pub tournament: Option<Tournament>,
}

/// What the player has yet to be told, and has been told already.
#[derive(Default)]
struct Warnings {
    untold: Vec<String>,
    told: HashSet<String>,
}

impl Session {
    /// Picks up where the last run left off, as far as the scope allows.
    pub fn open(store: &Store, scope: Scope, seed: u64) -> Session {
        let mut session = Session {
            view: View::new(seed),
            scope,
            file: RecordFile::new(store),
            memory: if scope == Scope::Nothing { Database::empty().ok() } else { None },
            backlog: None,
            claim: None,
            stamps: [None; 2],
            warnings: RefCell::default(),
        };
        if scope != Scope::Nothing && !session.file.is_absent() {
            session.view.claimed_elsewhere = claims::claimed_elsewhere(store, None);
            let read_view = if scope == Scope::Games { execute::refresh } else { execute::load_window_state };
            let resume = |session: &mut Session| {
                let view = session.read_raw(|database| {
                    session.file.check(database).and_then(|()| read_view(database, session.view.clone()))
                })?;
                session.show(view);
                Ok(())
            };
            // If even an empty record cannot be read, the first command will say so.
            let _ = session.with_fallbacks(resume);
        }
        session
    }

    /// What the record held after the last command or refresh.
    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn store(&self) -> &Store {
        self.file.store()
    }

    pub fn is_saving(&self) -> bool {
        self.backlog.is_none()
    }

    /// Whatever the player should be told about the record. Each thing is told once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings.get_mut().untold)
    }

    /// Asks the record a question.
    pub fn read<T>(&self, question: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        self.read_raw(question).map_err(|error| anyhow!(self.file.explain(&error, "read")))
    }

    /// The game on show, if there is something to see in it and that is allowed, or else the last one that was
    /// finished on this board. To review an unfinished game is to have help in it.
    pub fn game_to_review(&self) -> Result<Game, Refusal> {
        let game = &self.view.game;
        if game.is_over() || game.is_under_way() && self.view.allows_help().is_ok() {
            return Ok(game.clone());
        }
        let last = self.read(|database| database.last_result_on(game.board()));
        last.ok().flatten().ok_or(Refusal::NothingToReview)
    }

    /// Carries a command out and saves it. A refused command changes nothing, but brings the view up to date.
    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        let mut issued = IssuedCommand { command, shown: self.view.clone(), new_id: Id::random() };
        self.save_backlog();
        let applied = self.with_fallbacks(|session| session.execute(&mut issued));
        if let Err(error) = applied {
            self.reread();
            return Err(error.downcast().unwrap_or_else(|error| Refusal::Failed(format!("{error:#}"))));
        }
        if let Some(backlog) = &mut self.backlog {
            backlog.push(issued, &self.view);
        }
        Ok(())
    }

    /// Follows other windows, and saves any backlog. It is cheap enough to call every second. Returns whether
    /// anything that is read from the record may have changed.
    pub fn refresh(&mut self) -> bool {
        if self.memory.is_some() {
            return self.save_backlog() && self.reread();
        }
        // A change is read twice, since a second one soon after it may leave the file's time the same.
        let stamp = self.file.stamp();
        let has_changed = self.stamps != [stamp; 2];
        self.stamps = [stamp, self.stamps[0]];
        let has_other_claims =
            self.view.tournament.is_some() && self.claimed_elsewhere() != self.view.claimed_elsewhere;
        // While the file is away, what is on show stays as it is.
        if (has_changed || has_other_claims) && stamp.is_some_and(|(_, length)| length > 0) {
            if self.reread() {
                return true;
            }
            self.stamps = [None; 2];
        }
        false
    }

    /// Saves whatever is on show and not in the file, and any backlog. What it cannot save is the error.
    pub fn close(mut self) -> Result<(), Box<Backlog>> {
        let (game, tournament) = (&self.view.game, &self.view.tournament);
        let is_missing = |database: &Database| {
            let lacks_tournament = match tournament {
                Some(tournament) => database.tournament(tournament.id)?.is_none(),
                None => false,
            };
            Ok(lacks_tournament || game.has_begun() && !database.has_game(game.id)?)
        };
        if self.read_raw(is_missing).unwrap_or_else(|error| is_damage(&error)) {
            // It asks for nothing that could be refused.
            let _ = self.apply(Command::Save);
        }
        self.save_backlog();
        self.backlog.filter(Backlog::is_a_loss).map_or(Ok(()), |backlog| Err(Box::new(backlog)))
    }

    fn read_raw<T>(&self, question: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let read = |database: &Database| self.with_problems_told(database, question);
        match &self.memory {
            Some(memory) => read(memory),
            None => self.file.read(read),
        }
    }

    fn with_problems_told<T>(
        &self,
        database: &Database,
        work: impl FnOnce(&Database) -> Result<T>,
    ) -> Result<T> {
        let outcome = work(database);
        let mut warnings = self.warnings.borrow_mut();
        let problems: Vec<_> =
            database.take_problems().into_iter().filter(|each| warnings.told.insert(each.clone())).collect();
        warnings.untold.extend(problems.first().map(|first| match problems.len() - 1 {
            0 => first.clone(),
            more => format!("{first}; the same goes for {more} more"),
        }));
        outcome
    }

    /// Reads the view again, and says whether that worked. A failure is left for the next command to deal with: the
    /// file may be in the middle of being copied into place.
    fn reread(&mut self) -> bool {
        self.view.claimed_elsewhere = self.claimed_elsewhere();
        let view = self.read_raw(|database| execute::refresh(database, self.view.clone()));
        view.map(|view| self.show(view)).is_ok()
    }

    fn execute(&mut self, issued: &mut IssuedCommand) -> Result<()> {
        let mut new_claim = None;
        let mut execute = |database: &Database| {
            // Claims are looked at and taken within the transaction, so that two windows cannot take one game.
            issued.shown.claimed_elsewhere = self.claimed_elsewhere();
            let saves_window_state = self.scope == Scope::Everything;
            let view = self.with_problems_told(database, |database| {
                execute::execute(database, issued, saves_window_state)
            })?;
            new_claim = self.claim_for(&view);
            Ok(view)
        };
        let view = match &self.memory {
            Some(memory) => {
                memory.connection.execute_batch("BEGIN")?;
                memory.commit_after(&mut execute)?
            }
            None => self.file.write(&mut execute)?,
        };
        self.claim = new_claim.or(self.claim.take());
        self.show(view);
        Ok(())
    }

    fn show(&mut self, view: View) {
        self.claim.take_if(|claim| Some(claim.fixture) != view.claimed);
        self.claim = self.claim_for(&view).or(self.claim.take());
        self.view = view;
    }

    /// A claim on the view's fixture, unless this window holds one already. The game is played even without it.
    fn claim_for(&self, view: &View) -> Option<Claim> {
        let is_held = |&fixture: &Id| self.claim.as_ref().is_some_and(|claim| claim.fixture == fixture);
        let fixture = view.claimed.filter(|fixture| !is_held(fixture) && self.scope != Scope::Nothing)?;
        Claim::take(self.store(), fixture).ok()
    }

    fn claimed_elsewhere(&self) -> Vec<Id> {
        claims::claimed_elsewhere(self.store(), self.claim.as_ref())
    }

    /// Does some work on the file. If that fails, it tries a repaired file, then a copy in memory, and then an
    /// empty record in memory.
    fn with_fallbacks(&mut self, mut work: impl FnMut(&mut Session) -> Result<()>) -> Result<()> {
        let has_failed = |outcome: &Result<()>| outcome.as_ref().is_err_and(|error| !error.is::<Refusal>());
        let mut outcome = if self.memory.is_none() { self.with_repair(&mut work) } else { work(self) };
        if let (None, Err(error)) = (&self.memory, &outcome)
            && has_failed(&outcome)
        {
            let reason = self.file.explain(error, "write");
            self.warnings.get_mut().untold.push(format!("not saving: {reason}"));
            self.backlog = Some(Backlog { reason, ..Backlog::default() });
            self.memory = Some(self.file.copy().or_else(|_| Database::empty())?);
            outcome = work(self);
        }
        if has_failed(&outcome) {
            self.memory = Some(Database::empty()?);
            outcome = work(self);
        }
        outcome
    }

    /// Does some work on the file. If that turns out to be damaged, it sets it aside and tries once more.
    fn with_repair<T>(&mut self, mut work: impl FnMut(&mut Session) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if is_damage(&error) => {
                let warning = self.file.set_aside()?;
                self.warnings.get_mut().untold.push(warning);
                work(self)
            }
            outcome => outcome,
        }
    }

    /// Tries the file again. Returns whether there was a backlog that is now saved.
    fn save_backlog(&mut self) -> bool {
        let Some(backlog) = self.backlog.take() else { return false };
        let saves_window_state = self.scope == Scope::Everything;
        let save = |session: &mut Session| {
            session.file.write(|database| backlog.replay(database, saves_window_state))
        };
        let Ok(conflicts) = self.with_repair(save) else {
            self.backlog = Some(backlog);
            return false;
        };
        self.memory = None;
        self.warnings.get_mut().untold.extend(conflicts);
        true
    }
}

impl Backlog {
    fn push(&mut self, issued: IssuedCommand, after: &View) {
        let game = &after.game;
        if matches!(issued.command, Command::Organise(_))
            || after.tournament_in_play().is_some() && game.is_over()
        {
            self.tournament = after.tournament.clone();
        }
        let is_played = issued.command.answers_position() && issued.shown.game.id == game.id;
        if is_played || game.id == issued.new_id || matches!(issued.command, Command::Save) {
            self.games.retain(|earlier| earlier.id != game.id);
            self.games.extend(game.has_begun().then(|| game.clone()));
        }
        self.commands.push(issued);
    }

    /// Whether it holds more than a choice of board and players.
    fn is_a_loss(&self) -> bool {
        use Command::{
            ApplyOptions, LeaveTournament, NewGame, Open, OpenTournament, PlayFixture, Save, Seat, SetUp,
        };
        let is_choice = |issued: &IssuedCommand| {
            matches!(issued.command, Open(_) | ApplyOptions(_) | SetUp(_) | Seat(_) | NewGame | Save)
                || matches!(issued.command, OpenTournament(_) | LeaveTournament | PlayFixture { .. })
        };
        !self.games.is_empty() || !self.commands.iter().all(is_choice)
    }

    /// Carries the commands out on the file. Returns what to say of any that another window has got in the way of.
    fn replay(&self, database: &Database, saves_window_state: bool) -> Result<Vec<String>> {
        let mut conflicts = Vec::new();
        for issued in &self.commands {
            if let Err(error) = execute::execute(database, issued, saves_window_state) {
                let refusal: Refusal = error.downcast()?;
                let conflict = format!("a change that was waiting could not be saved: {refusal}");
                conflicts.extend((!issued.command.answers_position()).then_some(conflict));
            }
        }
        for game in &self.games {
            let stored = database.game(game.id)?;
            if !stored.is_some_and(|stored| stored.position.moves().starts_with(game.position.moves())) {
                database.write_game(&game.to_practice(Id::random()))?;
                conflicts.push(
                    "a game moved on in another window meanwhile, so your moves are kept as practice"
                        .to_owned(),
                );
            }
        }
        conflicts.dedup();
        Ok(conflicts)
    }
}
