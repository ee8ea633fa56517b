//! Shares the trees among threads. Each takes a small subtree out, searches it alone, and puts it back.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::graph::Graph;
use super::node::{Costs, Node, Settled};
use super::state::State;
use super::table::Key;
use super::worker::Worker;
use super::{Goal, Table};
use crate::solver::Budget;

/// A search shorter than this is over before another thread could start.
const SOLO_NODES: u64 = 2_000;

/// How a goal came out.
#[derive(Clone, Copy, Debug)]
pub struct Answer<Move> {
    pub attacker_wins: bool,
    /// The mover's way to win or to hold, if they have one and not every move will do.
    pub best: Option<Move>,
}

/// Works on the goals side by side, until one is won, all are lost, or the budget is spent.
pub fn prove<const S: usize, const L: usize>(
    graph: &Graph<S, L>,
    table: &Table<S>,
    state: State<S, L>,
    goals: &[Goal],
    budget: &Budget,
) -> Vec<Option<Answer<usize>>> {
    let tree = |&goal| Tree { goal, root: Node::new(0, Costs { success: 1, failure: 1 }), result: None };
    let trees = Mutex::new(goals.iter().map(tree).collect());
    let team = Team {
        graph,
        table,
        state,
        budget,
        trees,
        job_returned: Condvar::new(),
        finished: AtomicBool::new(false),
    };
    team.work(&budget.at_most(SOLO_NODES));
    if !team.finished.load(Relaxed) && !budget.is_spent() {
        thread::scope(|scope| {
            for _ in 1..budget.threads() {
                // A helper that cannot start leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || team.work(budget));
            }
            team.work(budget);
        });
    }
    let mut trees = team.lock();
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
            attacker_wins: result.succeeds == self.goal.attacker_to_move,
            best: result.best.map(usize::from),
        })
    }
}

/// A subtree on loan to one thread. A childless stand-in keeps its place and its costs.
struct Job<const S: usize> {
    /// The moves from the root, last first.
    path: Vec<u16>,
    node: Node<S>,
    limits: Costs,
}

struct Team<'a, const S: usize, const L: usize> {
    graph: &'a Graph<S, L>,
    table: &'a Table<S>,
    state: State<S, L>,
    budget: &'a Budget,
    trees: Mutex<Vec<Tree<S>>>,
    job_returned: Condvar,
    finished: AtomicBool,
}

impl<const S: usize, const L: usize> Team<'_, S, L> {
    fn lock(&self) -> MutexGuard<'_, Vec<Tree<S>>> {
        self.trees.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, shift: &Budget) {
        let mut worker = Worker::new(self.graph, self.table, self.budget, &self.finished);
        // Memory is only reclaimed between jobs, so one job must not be able to use much of it.
        let largest_expansion = self.graph.squares.len().max(1) * size_of::<Node<S>>();
        let largest_job = (self.budget.memory() / 16 / largest_expansion).clamp(50, 50_000) as u32;
        let mut trees = self.lock();
        while !self.finished.load(Relaxed) && !shift.is_spent() {
            let Some((tree, mut job, grain)) = lend_any(&mut trees, largest_job) else {
                let waited = self.job_returned.wait_timeout(trees, Duration::from_millis(5));
                trees = waited.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            };
            let goal = trees[tree].goal;
            drop(trees);

            let play = |(state, goal): (_, Goal), &square: &u16| {
                (self.graph.play(&state, square.into()), goal.next())
            };
            let (state, goal) = job.path.iter().rev().fold((self.state, goal), play);
            let result = worker.run(&mut job.node, state, goal, job.limits, grain);

            trees = self.lock();
            self.take_back(&mut trees, tree, job, result);
            self.job_returned.notify_all();
        }
    }

    fn take_back(&self, trees: &mut [Tree<S>], tree: usize, job: Job<S>, result: Option<Settled<S>>) {
        let most_nodes = self.budget.memory() / 2 / trees.len() / size_of::<Node<S>>();
        let Tree { goal, root, result: settled @ None } = &mut trees[tree] else { return };
        *settled = self.restore(root, self.state, *goal, job, result);
        if settled.is_some() {
            root.collapse();
        } else {
            shed(root, (root.size as usize).saturating_sub(most_nodes));
        }
        let won = trees.iter().filter_map(Tree::answer).any(|answer| answer.attacker_wins);
        self.finished.fetch_or(won || trees.iter().all(|tree| tree.result.is_some()), Relaxed);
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
        let (state, work_before) = (goal.trim(state), child.work);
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
        // Jobs grow with the search, so that lending stays a small part of it.
        let grain = (tree.root.work / 16).max(200).min(largest_job);
        Some((place, lend(&mut tree.root, tree.goal, Costs::NO_LIMIT, grain)?, grain))
    })
}

/// Goes down the way one thread would, stepping aside only to moves that it might as well have chosen.
fn lend<const S: usize>(node: &mut Node<S>, goal: Goal, limits: Costs, grain: u32) -> Option<Job<S>> {
    if node.jobs == 0 && (node.work < grain || node.children.is_empty()) {
        let stand_in =
            Node { jobs: 1, work: node.work, size: node.size, ..Node::new(node.square.into(), node.costs) };
        return Some(Job { path: Vec::new(), node: std::mem::replace(node, stand_in), limits });
    }
    if node.children.is_empty() {
        return None;
    }
    node.select(limits, goal);
    node.children[1..].sort_by_key(|child| child.costs.failure);
    let job = (0..node.children.len()).find_map(|place| {
        let limits = node.limits_for(place, limits, goal);
        let child = &mut node.children[place];
        let mut job = child.costs.are_under(limits).then(|| lend(child, goal.next(), limits, grain))??;
        job.path.push(child.square);
        Some(job)
    })?;
    node.jobs += 1;
    Some(job)
}

/// Frees about `excess` nodes, from the moves that are furthest from being followed. They keep their
/// costs, and what they have settled is in the table.
fn shed<const S: usize>(node: &mut Node<S>, mut excess: usize) {
    if excess == 0 || node.children.is_empty() {
        return;
    }
    for child in node.children[1..].iter_mut().rev().filter(|child| child.jobs == 0) {
        if excess > 0 {
            excess = excess.saturating_sub(child.size as usize);
            child.collapse();
        }
    }
    shed(&mut node.children[0], excess);
    node.update();
}
