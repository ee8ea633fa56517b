//! Shares the trees among threads. Each takes a small subtree out, searches it alone, and puts it back.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::graph::Graph;
use super::node::{Node, ProofNumbers, Settled};
use super::state::State;
use super::table::{Key, Table};
use super::worker::Worker;
use crate::solver::Budget;
use crate::solver::proof::goal::{Answer, Goal, Role};

/// A search shorter than this is over before another thread could start.
const SOLO_NODES: u64 = 2_000;

/// The fewest and the most visits in a job. Between them, a job is this part of the work so far, so that
/// lending stays a small part of the search.
const SMALLEST_JOB: u32 = 200;
const LARGEST_JOB: usize = 50_000;
const JOBS_IN_SEARCH: u32 = 16;
/// Memory is only reclaimed between jobs, so one job may use no more than this part of it.
const JOBS_IN_MEMORY: usize = 8;
/// The nodes by which a tree may stay over its memory. No line on a small board comes near it.
const LINE_ALLOWANCE: usize = 10_000;
/// How long an idle thread waits before it looks at the clock again.
const IDLE_WAIT: Duration = Duration::from_millis(5);

/// Works on the goals side by side, until one is won, all are lost, or the budget is spent. The budget's
/// memory is for the trees.
pub fn prove<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
    table: &Table<S>,
    state: State<S, L>,
    goals: &[Goal],
    budget: &Budget,
) -> Vec<Option<Answer<usize>>> {
    let tree =
        |&goal| Tree { goal, root: Node::new(0, ProofNumbers { proof: 1, disproof: 1 }), result: None };
    let trees = Mutex::new(goals.iter().map(tree).collect());
    let search = ParallelSearch {
        graph,
        table,
        state,
        budget,
        trees,
        job_returned: Condvar::new(),
        finished: AtomicBool::new(false),
    };
    search.work(&budget.at_most(SOLO_NODES));
    if !search.finished.load(Relaxed) && !budget.is_spent() {
        thread::scope(|scope| {
            for _ in 1..budget.threads() {
                // A helper that cannot start leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || search.work(budget));
            }
            search.work(budget);
        });
    }
    let mut trees = search.lock();
    trees.iter_mut().for_each(|tree| tree.root.collapse());
    trees.iter().map(Tree::answer).collect()
}

struct Tree<const S: usize> {
    goal: Goal,
    root: Node<S>,
    result: Option<Settled<S>>,
}

impl<const S: usize> Tree<S> {
    fn answer(&self) -> Option<Answer<usize>> {
        self.result.map(|result| Answer {
            attacker_wins: result.is_proven == (self.goal.mover == Role::Attacker),
            best: result.best.map(usize::from),
        })
    }
}

/// A subtree on loan to one thread. A childless stand-in keeps its place and its numbers.
struct Job<const S: usize> {
    /// The moves from the root, last first.
    path: Vec<u16>,
    node: Node<S>,
    thresholds: ProofNumbers,
}

struct ParallelSearch<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    table: &'a Table<S>,
    state: State<S, L>,
    budget: &'a Budget,
    trees: Mutex<Vec<Tree<S>>>,
    job_returned: Condvar,
    finished: AtomicBool,
}

impl<const S: usize, const L: usize> ParallelSearch<'_, S, L> {
    fn lock(&self) -> MutexGuard<'_, Vec<Tree<S>>> {
        self.trees.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, shift: &Budget) {
        let mut worker = Worker::new(self.graph, self.table, self.budget, &self.finished);
        let largest_expansion = self.graph.squares.len().max(1) * size_of::<Node<S>>();
        let largest_job =
            (self.budget.memory() / JOBS_IN_MEMORY / largest_expansion).clamp(1, LARGEST_JOB) as u32;
        let mut trees = self.lock();
        while !self.finished.load(Relaxed) && !shift.is_spent() {
            let Some((tree, mut job, visits)) = lend_any(&mut trees, largest_job) else {
                let waited = self.job_returned.wait_timeout(trees, IDLE_WAIT);
                trees = waited.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            };
            let mut goal = trees[tree].goal;
            worker.expander.adapt(trees[tree].root.work);
            drop(trees);

            let mut state = self.state;
            for &square in job.path.iter().rev() {
                (state, goal) = (self.graph.play(&state, square.into()), goal.next());
            }
            let result = worker.run(&mut job.node, state, goal, job.thresholds, visits);

            trees = self.lock();
            self.take_back(&mut trees, tree, job, result);
            self.job_returned.notify_all();
        }
    }

    fn take_back(&self, trees: &mut [Tree<S>], tree: usize, job: Job<S>, result: Option<Settled<S>>) {
        let most_nodes = self.budget.memory() / trees.len() / size_of::<Node<S>>();
        let tree = &mut trees[tree];
        if tree.result.is_some() {
            return;
        }
        tree.result = self.restore(&mut tree.root, self.state, tree.goal, job, result);
        if tree.result.is_some() {
            tree.root.collapse();
        } else {
            let excess = (tree.root.size as usize).saturating_sub(most_nodes);
            evict(&mut tree.root, excess);
        }
        // The line being followed cannot be evicted, and on the widest boards it alone can outgrow the memory.
        let is_too_deep = tree.root.size as usize > most_nodes + LINE_ALLOWANCE;
        let won = trees.iter().filter_map(Tree::answer).any(|answer| answer.attacker_wins);
        self.finished.fetch_or(won || is_too_deep || trees.iter().all(|tree| tree.result.is_some()), Relaxed);
    }

    /// Puts a subtree back, and brings each node above it up to date.
    fn restore(
        &self,
        node: &mut Node<S>,
        state: State<S, L>,
        goal: Goal,
        mut job: Job<S>,
        result: Option<Settled<S>>,
    ) -> Option<Settled<S>> {
        let Some(square) = job.path.pop() else {
            *node = job.node;
            return result;
        };
        node.jobs -= 1;
        // Another thread's result may have made this move pointless in the meantime.
        let place = node.children.iter().position(|child| child.square == square)?;
        let child = &mut node.children[place];
        let (state, work_before) = (state.trimmed(goal), child.work);
        let result = self.restore(child, self.graph.play(&state, square.into()), goal.next(), job, result);
        node.work = node.work.saturating_add(child.work - work_before);
        let Some(result) = result.and_then(|result| node.absorb(place, result, goal)) else {
            node.update();
            return None;
        };
        let live_squares = self.graph.squares_on(state.live_lines(), state.free);
        self.table.insert(Key::new(&state, live_squares, goal), result, node.work);
        Some(result)
    }
}

/// A job from the open tree that has had least work, and how many visits to give it.
fn lend_any<const S: usize>(trees: &mut [Tree<S>], largest_job: u32) -> Option<(usize, Job<S>, u32)> {
    let mut open: Vec<_> = trees.iter_mut().enumerate().filter(|(_, tree)| tree.result.is_none()).collect();
    open.sort_by_key(|(_, tree)| tree.root.work);
    open.into_iter().find_map(|(place, tree)| {
        let visits = (tree.root.work / JOBS_IN_SEARCH).max(SMALLEST_JOB).min(largest_job);
        Some((place, lend(&mut tree.root, tree.goal, ProofNumbers::INFINITE, visits)?, visits))
    })
}

/// Goes down the way one thread would, stepping aside only to moves that it might as well have chosen.
fn lend<const S: usize>(
    node: &mut Node<S>,
    goal: Goal,
    thresholds: ProofNumbers,
    visits: u32,
) -> Option<Job<S>> {
    if node.jobs == 0 && (node.work < visits || node.children.is_empty()) {
        let stand_in =
            Node { jobs: 1, work: node.work, size: node.size, ..Node::new(node.square.into(), node.numbers) };
        return Some(Job { path: Vec::new(), node: std::mem::replace(node, stand_in), thresholds });
    }
    if node.children.is_empty() {
        return None;
    }
    node.select(thresholds, goal);
    node.children[1..].sort_by_key(|child| child.numbers.disproof);
    for place in 0..node.children.len() {
        let thresholds = node.thresholds_for(place, thresholds, goal);
        let child = &mut node.children[place];
        if child.numbers.are_under(thresholds)
            && let Some(mut job) = lend(child, goal.next(), thresholds, visits)
        {
            job.path.push(child.square);
            node.jobs += 1;
            return Some(job);
        }
    }
    None
}

/// Frees about `excess` nodes, from the moves that are furthest from being followed. They keep their
/// numbers, and what they have settled is in the table.
fn evict<const S: usize>(node: &mut Node<S>, mut excess: usize) {
    if excess == 0 || node.children.is_empty() {
        return;
    }
    for child in node.children[1..].iter_mut().rev().filter(|child| child.jobs == 0) {
        if excess > 0 {
            excess = excess.saturating_sub(child.size as usize);
            child.collapse();
        }
    }
    evict(&mut node.children[0], excess);
    node.update();
}
