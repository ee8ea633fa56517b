//! The limits on a search: time, nodes, memory and threads.

use std::hint::black_box;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

/// How long a search may run. Clones and shares have one stop flag and one count of nodes between them.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Instant,
    last_node: u64,
    /// The bytes for everything that is alive at once. Proofs take up to a third, and the alpha-beta search a
    /// quarter. Both start empty.
    memory: usize,
    /// The cores that are left alone. In play, one is left for the screen.
    spare_cores: usize,
    stops_early: bool,
    shared: Arc<Shared>,
    race_is_won: Option<Arc<AtomicBool>>,
}

#[derive(Debug, Default)]
struct Shared {
    stopped: AtomicBool,
    nodes: AtomicU64,
}

impl Budget {
    /// The time for a review, an analysis, a verdict or a puzzle, after which the rest is left unsolved.
    pub const COACH_TIME: Duration = Duration::from_secs(10);
    /// Longer times are cut to this, so that a deadline cannot overflow.
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    const MOST_THREADS: usize = 8;

    pub fn new(time: Duration) -> Budget {
        Budget {
            deadline: Instant::now() + time.min(Budget::LONGEST),
            last_node: u64::MAX,
            memory: 128 << 20,
            spare_cores: 1,
            stops_early: false,
            shared: Arc::default(),
            race_is_won: None,
        }
    }

    pub fn unlimited() -> Budget {
        Budget::new(Duration::MAX)
    }

    /// Allows every core and more memory, for when there is no game to keep responsive.
    pub fn on_whole_machine(self) -> Budget {
        Budget { spare_cores: 0, ..self.with_memory(3 << 30) }
    }

    /// Makes a search that is limited by nodes alone come out the same way every time.
    pub fn on_one_thread(self) -> Budget {
        Budget { spare_cores: usize::MAX, ..self }
    }

    /// For a move that someone is waiting for. The solver then returns once more thought is unlikely to
    /// change the move, and tries only the proofs that are a fair hope.
    pub fn stopping_early(self) -> Budget {
        Budget { stops_early: true, ..self }
    }

    /// The same, with this much time from now in place of what it had.
    pub fn with_time(self, time: Duration) -> Budget {
        Budget { deadline: Instant::now() + time.min(Budget::LONGEST), ..self }
    }

    pub fn with_memory(self, bytes: usize) -> Budget {
        Budget { memory: bytes, ..self }
    }

    /// A fraction of the time and the nodes that are left.
    pub fn share(&self, fraction: f64) -> Budget {
        let nodes = self.nodes_left() as f64 * fraction;
        self.at_most(nodes as u64).with_time(self.time_left().mul_f64(fraction))
    }

    /// All but a fraction of what is left, where the time that is kept back is at most `longest`.
    pub fn leaving(&self, fraction: f64, longest: Duration) -> Budget {
        let most = self.share(1.0 - fraction);
        let time = most.time_left().max(self.time_left().saturating_sub(longest));
        most.with_time(time)
    }

    /// The same time, but no more than this many further nodes.
    pub fn at_most(&self, nodes: u64) -> Budget {
        Budget { last_node: self.last_node.min(self.nodes().saturating_add(nodes)), ..self.clone() }
    }

    /// The same nodes, but no more than this much further time.
    pub fn within(&self, time: Duration) -> Budget {
        self.clone().with_time(time.min(self.time_left()))
    }

    /// Cancels the search, from any thread.
    pub fn stop(&self) {
        self.shared.stopped.store(true, Relaxed);
    }

    /// The positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.shared.stopped.load(Relaxed)
            || self.race_is_won.as_ref().is_some_and(|is_won| is_won.load(Relaxed))
            || self.nodes() >= self.last_node
            || Instant::now() >= self.deadline
    }

    pub(super) fn stops_early(&self) -> bool {
        self.stops_early
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.last_node.saturating_sub(self.nodes())
    }

    /// The memory that was asked for. If 4 GiB cannot be reserved, at most a quarter of the largest block that can.
    pub(super) fn memory(&self) -> usize {
        static LIMIT: LazyLock<usize> = LazyLock::new(|| {
            // Reserving a block costs next to nothing, since its pages are never touched.
            let can_have = |bytes: &usize| black_box(&mut Vec::<u8>::new()).try_reserve_exact(*bytes).is_ok();
            match (20..=32).rev().filter_map(|power| 1usize.checked_shl(power)).find(can_have) {
                Some(bytes) if bytes.ilog2() == 32 => usize::MAX,
                largest => largest.unwrap_or(0) / 4,
            }
        });
        self.memory.min(*LIMIT)
    }

    pub(super) fn is_racing(&self) -> bool {
        self.race_is_won.is_some()
    }

    /// Runs a job on every thread at once. As soon as one has an answer, the others' budgets count as spent.
    pub(super) fn race<T: Send>(&self, job: impl Fn(&Budget) -> Option<T> + Sync) -> Option<T> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        let threads = CORES.saturating_sub(self.spare_cores).min(Budget::MOST_THREADS);
        if threads <= 1 || self.is_spent() {
            return job(self);
        }
        let is_won = Arc::new(AtomicBool::new(false));
        let budget = Budget { race_is_won: Some(Arc::clone(&is_won)), ..self.clone() };
        let run = || job(&budget).inspect(|_| is_won.store(true, Relaxed));
        thread::scope(|scope| {
            // A thread that cannot be had is done without.
            let start = |_| thread::Builder::new().spawn_scoped(scope, run).ok();
            let others: Vec<_> = (1..threads).filter_map(start).collect();
            let join = |other: ScopedJoinHandle<_>| other.join().unwrap_or_else(|panic| resume_unwind(panic));
            run().or_else(|| others.into_iter().find_map(join))
        })
    }

    pub(super) fn spend(&self, nodes: u64) {
        self.shared.nodes.fetch_add(nodes, Relaxed);
    }
}

/// Counts one search's nodes, and looks at its budget only once in a stride of them, since that reads the clock.
pub(super) struct NodeCounter<'a> {
    pub budget: &'a Budget,
    pub nodes: u64,
    /// Whether the budget was spent at the last look.
    pub must_stop: bool,
    reported: u64,
    stride: u64,
}

impl<'a> NodeCounter<'a> {
    pub fn new(budget: &'a Budget, stride: u64) -> Self {
        NodeCounter { budget, nodes: 0, must_stop: false, reported: 0, stride }
    }

    pub fn count(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        if self.nodes - self.reported >= self.stride {
            self.budget.spend(self.nodes - self.reported);
            self.reported = self.nodes;
            self.must_stop = self.budget.is_spent();
        }
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.budget.spend(self.nodes - self.reported);
    }
}
