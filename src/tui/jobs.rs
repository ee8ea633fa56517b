//! Runs the one search that the screen is waiting for, off the main thread.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::engine::{Position, Square};
use crate::play::{PuzzleCommand, PuzzleError, PuzzleRun};
use crate::solver::{self, Analysis, Budget, Computer, GameReview, Hint, Level, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub position: Position,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// The computer's move, no sooner than `pace`.
    ComputerMove {
        level: Level,
        seed: u64,
        pace: Duration,
    },
    Hint,
    Analysis,
    Verdict,
    Review,
    Puzzle(Box<PuzzleRun>, PuzzleCommand),
}

#[derive(Clone, Debug)]
pub enum Update {
    ComputerMove(Square),
    Hint(Hint),
    /// Each of these three may come many times, and takes the place of the last.
    Analysis(Analysis),
    Verdict(Verdict),
    Review(GameReview),
    /// The run as the command left it, and what the command returned.
    Puzzle(Box<PuzzleRun>, Result<Option<bool>, PuzzleError>),
    /// There is no more to come.
    Done,
}

/// A question about one position whose answer improves as the search goes on, and that answer so far.
pub struct Query<Report> {
    request: Request,
    pub report: Report,
    pub is_done: bool,
    /// Picks the report out of an update.
    read: fn(&Update) -> Option<&Report>,
}

impl Query<Analysis> {
    pub fn analysis(position: Position) -> Self {
        Query::new(position, Task::Analysis, |update| match update {
            Update::Analysis(analysis) => Some(analysis),
            _ => None,
        })
    }
}

impl Query<Verdict> {
    pub fn verdict(position: Position) -> Self {
        Query::new(position, Task::Verdict, |update| match update {
            Update::Verdict(verdict) => Some(verdict),
            _ => None,
        })
    }
}

impl Query<GameReview> {
    pub fn review(game: Position) -> Self {
        Query::new(game, Task::Review, |update| match update {
            Update::Review(review) => Some(review),
            _ => None,
        })
    }
}

impl<Report: Clone + Default> Query<Report> {
    fn new(position: Position, task: Task, read: fn(&Update) -> Option<&Report>) -> Self {
        Query { request: Request { position, task }, report: Report::default(), is_done: false, read }
    }

    pub fn position(&self) -> &Position {
        &self.request.position
    }

    /// Starts again if the position is another one, so that an old report is never shown on it.
    pub fn follow(&mut self, position: &Position) {
        if position != self.position() {
            *self = Query::new(position.clone(), self.request.task.clone(), self.read);
        }
    }

    pub fn request(&self) -> Option<Request> {
        (!self.is_done).then(|| self.request.clone())
    }

    pub fn receive(&mut self, update: &Update) {
        match (self.read)(update) {
            Some(report) => self.report.clone_from(report),
            None => self.is_done = true,
        }
    }
}

/// How often a paced move looks whether it has been cancelled.
const PACE_STEP: Duration = Duration::from_millis(10);

pub struct Jobs {
    queue: Sender<Job>,
    /// How many jobs have been started.
    count: u64,
    running: Option<Job>,
}

#[derive(Clone)]
struct Job {
    id: u64,
    request: Request,
    /// Stopping this cancels the job.
    budget: Budget,
}

impl Jobs {
    /// `send` is given each update, with the id of its job.
    pub fn new(think: Duration, send: impl Fn(u64, Update) + Send + 'static) -> Jobs {
        let (queue, jobs) = mpsc::channel::<Job>();
        // One thread takes the jobs in turn, so that two searches never hold their memory at once.
        thread::spawn(move || {
            // A lower priority means that a key never waits for the search to use up its time slice. Elsewhere
            // than on Linux it would slow the whole process, and not just this thread.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(5);
            let mut computer = Computer::default();
            for job in jobs.into_iter().filter(|job| !job.budget.is_spent()) {
                job.run(think, &mut computer, |update| send(job.id, update));
            }
        });
        Jobs { queue, count: 0, running: None }
    }

    /// Cancels the job unless it is for this request.
    pub fn keep_only(&mut self, wanted: Option<&Request>) {
        if let Some(job) = self.running.take_if(|job| Some(&job.request) != wanted) {
            job.budget.stop();
        }
    }

    /// Updates from any other job are stale.
    pub fn is_current(&self, id: u64) -> bool {
        self.running.as_ref().is_some_and(|job| job.id == id)
    }

    /// Does nothing if a job is running already.
    pub fn start(&mut self, request: Request) {
        if self.running.is_none() {
            self.count += 1;
            let job = self.running.insert(Job { id: self.count, request, budget: Budget::unlimited() });
            let _ = self.queue.send(job.clone());
        }
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.keep_only(None);
    }
}

impl Job {
    /// Its time starts now, however long it has been in the queue.
    fn run(&self, think: Duration, computer: &mut Computer, send: impl Fn(Update)) {
        let Request { position, task } = &self.request;
        let time =
            if matches!(task, Task::ComputerMove { .. } | Task::Hint) { think } else { Budget::COACH_TIME };
        let (budget, started) = (&self.budget.clone().with_time(time), Instant::now());
        match task.clone() {
            Task::ComputerMove { level, seed, pace } => {
                let square = computer.choose(level, position, budget, seed);
                while started.elapsed() < pace && !self.budget.is_spent() {
                    thread::sleep(PACE_STEP);
                }
                return square.map(Update::ComputerMove).into_iter().for_each(send);
            }
            Task::Hint => return solver::hint(position, budget).map(Update::Hint).into_iter().for_each(send),
            Task::Puzzle(mut run, command) => {
                let result = run.apply(command, budget);
                return send(Update::Puzzle(run, result));
            }
            Task::Review => {
                _ = solver::review(position, budget, &mut |review| send(Update::Review(review.clone())))
            }
            Task::Analysis => {
                _ = solver::analyse(position, budget, &mut |found| send(Update::Analysis(found.clone())))
            }
            Task::Verdict => {
                _ = solver::verdict(position, budget, &mut |verdict| send(Update::Verdict(verdict)))
            }
        }
        send(Update::Done);
    }
}
