//! Runs the one search that the screen is waiting for, off the main thread.

use std::sync::mpsc::{self, Receiver, Sender};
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
    Reply {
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
    Reply(Square),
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
    report: Report,
    is_done: bool,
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

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn is_done(&self) -> bool {
        self.is_done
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

pub struct Jobs {
    queue: Sender<Job>,
    /// The id of the latest job. Updates from any other are stale.
    id: u64,
    running: Option<RunningJob>,
}

/// A job as the search thread has it.
struct Job {
    id: u64,
    request: Request,
    budget: Budget,
    /// Nothing is sent on this. It disconnects when the job is cancelled, which ends any wait on it.
    cancellation: Receiver<()>,
}

/// A job as the main thread has it. Dropping it cancels the job.
struct RunningJob {
    request: Request,
    budget: Budget,
    _cancellation: Sender<()>,
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.budget.stop();
    }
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
        Jobs { queue, id: 0, running: None }
    }

    /// Cancels the job unless it is for this request.
    pub fn keep_only(&mut self, wanted: Option<&Request>) {
        self.running.take_if(|running| Some(&running.request) != wanted);
    }

    pub fn is_current(&self, id: u64) -> bool {
        self.running.is_some() && id == self.id
    }

    /// Does nothing if a job is running already.
    pub fn start(&mut self, request: Request) {
        if self.running.is_some() {
            return;
        }
        self.id += 1;
        let (budget, (sender, cancellation)) = (Budget::unlimited(), mpsc::channel());
        self.running =
            Some(RunningJob { request: request.clone(), budget: budget.clone(), _cancellation: sender });
        let _ = self.queue.send(Job { id: self.id, request, budget, cancellation });
    }
}

impl Job {
    /// Its time starts now, however long it has been in the queue.
    fn run(&self, think: Duration, computer: &mut Computer, send: impl Fn(Update)) {
        let Request { position, task } = &self.request;
        let time = if matches!(task, Task::Reply { .. } | Task::Hint) { think } else { Budget::COACH_TIME };
        let (budget, started) = (&self.budget.clone().with_time(time), Instant::now());
        let last = match *task {
            Task::Reply { level, seed, pace } => {
                let square = computer.choose(level, position, budget, seed);
                let _ = self.cancellation.recv_timeout(pace.saturating_sub(started.elapsed()));
                square.map(Update::Reply)
            }
            Task::Hint => solver::hint(position, budget).map(Update::Hint),
            Task::Puzzle(ref run, command) => {
                let mut run = run.clone();
                let result = run.apply(command, budget);
                Some(Update::Puzzle(run, result))
            }
            Task::Review => {
                solver::review(position, budget, |review| send(Update::Review(review.clone())));
                Some(Update::Done)
            }
            Task::Analysis => {
                solver::analyse(position, budget, |analysis| send(Update::Analysis(analysis.clone())));
                Some(Update::Done)
            }
            Task::Verdict => {
                solver::verdict(position, budget, |verdict| send(Update::Verdict(verdict)));
                Some(Update::Done)
            }
        };
        last.into_iter().for_each(send);
    }
}
