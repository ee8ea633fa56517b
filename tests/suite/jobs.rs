//! The search thread of the screen.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use tictactoe::engine::{Position, builtin};
use tictactoe::solver::{Hint, Level};
use tictactoe::tui::jobs::{Jobs, Request, Task, Update};

const LONG_ENOUGH: Duration = Duration::from_secs(60);

fn on_classic(task: Task) -> Request {
    Request { position: Position::new(Arc::new(builtin::CLASSIC.board())), task }
}

#[test]
fn a_cancelled_job_does_not_wait_out_its_pace() {
    let (sender, updates) = mpsc::channel();
    let mut jobs = Jobs::new(LONG_ENOUGH, move |id, _| _ = sender.send(id));
    jobs.start(on_classic(Task::ComputerMove { level: Level::Easy, seed: 0, pace: 100 * LONG_ENOUGH }));
    assert!(updates.recv_timeout(Duration::from_millis(100)).is_err());
    jobs.keep_only(None);
    jobs.start(on_classic(Task::Hint));
    while !jobs.is_current(updates.recv_timeout(LONG_ENOUGH).unwrap()) {}
}

#[test]
fn a_job_that_has_been_in_the_queue_still_gets_its_time() {
    const THINK: Duration = Duration::from_millis(500);
    let (sender, updates) = mpsc::channel();
    let mut jobs = Jobs::new(THINK, move |id, update| {
        let _ = sender.send(update);
        if id == 1 {
            thread::sleep(THINK + THINK / 2);
        }
    });
    for _ in 0..2 {
        jobs.keep_only(None);
        jobs.start(on_classic(Task::Hint));
        let update = updates.recv_timeout(LONG_ENOUGH);
        assert!(matches!(update, Ok(Update::Hint(Hint { score: Some(_), .. }))), "{update:?}");
    }
}
