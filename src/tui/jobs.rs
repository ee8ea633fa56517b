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
    queue: Sender<(u64, Request, Budget)>,
    think: Duration,
    /// The id of the latest job. Updates from any other are stale.
    id: u64,
    running: Option<(Request, Budget)>,
}

impl Jobs {
    /// `send` is given each update, with the id of its job.
    pub fn new(think: Duration, send: impl Fn(u64, Update) + Send + 'static) -> Jobs {
        let (queue, jobs) = mpsc::channel::<(u64, Request, Budget)>();
        // One thread takes the jobs in turn, so that two searches never hold their memory at once.
        thread::spawn(move || {
            // So that a key never waits for the search to use up its time slice. Elsewhere than on Linux
            // this would slow the whole process, and not just this thread.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(5);
            let mut computer = Computer::default();
            for (id, request, budget) in jobs {
                work(&request, &budget, &mut computer, |update| send(id, update));
            }
        });
        Jobs { queue, think, id: 0, running: None }
    }

    /// Cancels the job unless it is for this request.
    pub fn keep_only(&mut self, wanted: Option<&Request>) {
        if let Some((_, budget)) = self.running.take_if(|(request, _)| Some(&*request) != wanted) {
            budget.stop();
        }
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
        let budget = match request.task {
            Task::Reply { .. } | Task::Hint => Budget::new(self.think),
            _ => Budget::for_coach(),
        };
        self.running = Some((request.clone(), budget.clone()));
        let _ = self.queue.send((self.id, request, budget));
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.keep_only(None);
    }
}

fn work(
    Request { position, task }: &Request,
    budget: &Budget,
    computer: &mut Computer,
    send: impl Fn(Update),
) {
    match *task {
        Task::Reply { level, seed, pace } => {
            let started = Instant::now();
            let square = computer.choose(level, position, budget, seed);
            thread::sleep(pace.saturating_sub(started.elapsed()));
            square.into_iter().for_each(|square| send(Update::Reply(square)));
        }
        Task::Hint => solver::hint(position, budget).into_iter().for_each(|hint| send(Update::Hint(hint))),
        Task::Review => _ = solver::review(position, budget, |review| send(Update::Review(review.clone()))),
        Task::Analysis => {
            _ = solver::analyse(position, budget, |analysis| send(Update::Analysis(analysis.clone())))
        }
        Task::Verdict => _ = solver::verdict(position, budget, |verdict| send(Update::Verdict(verdict))),
        Task::Puzzle(ref run, command) => {
            let mut run = run.clone();
            let result = run.apply(command, budget);
            send(Update::Puzzle(run, result));
        }
    }
    if matches!(task, Task::Review | Task::Analysis | Task::Verdict) {
        send(Update::Done);
    }
}
