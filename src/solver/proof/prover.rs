//! Picks the method for each question, and shares the work where two might answer it.

use std::cell::RefCell;

use super::exhaustive::{self, Remains, Searcher};
use super::goal::{Answer, Goal, Limit, Role};
use super::threats::{Cost, Progress, ThreatProver};
use super::tiling;
use crate::engine::{Mark, Position, Square};
use crate::solver::Budget;

/// Up to this many squares and lines that matter, the exhaustive search is left to itself.
const SMALL_SQUARES: usize = 64;
const SMALL_LINES: usize = 128;
/// Up to this many squares, or from this k up, it can often still prove a draw. Then it gets twice the
/// threat search's time.
const MIDDLING_SQUARES: usize = 128;
const DRAWISH_K: u8 = 7;
/// For this many lines, a node of the exhaustive search takes about as long as one of the threat search.
const LINES_PER_NODE: usize = 64;
/// The threat search's nodes in the first round. Each round has twice as many as the last.
const FIRST_ROUND: u64 = 128;
const LONGEST_ROUND: u64 = 1 << 40;
/// The less hopeful of two jobs gets one part of the time for this many that the other gets.
const FAVOUR: u64 = 8;
/// On a large board, the exhaustive search has this part of the memory.
const EXHAUSTIVE_PART: usize = 4;

/// Answers questions about one position and those that follow it, and remembers what it has proven.
/// `after` is always a list of further moves, none of which may win.
pub struct Prover<'a> {
    position: &'a Position,
    size: Size,
    searcher: Box<dyn Searcher>,
    threat_memory: usize,
    /// Made when it is first needed, which on a small board is never.
    threats: RefCell<Option<ThreatProver>>,
}

/// How much of the board still matters.
#[derive(Clone, Copy)]
struct Size {
    squares: usize,
    lines: usize,
    k: u8,
}

impl Size {
    fn is_small(self) -> bool {
        self.squares <= SMALL_SQUARES && self.lines <= SMALL_LINES
    }

    /// The exhaustive search's turn, in its own nodes, in a round of this many for the threat search.
    fn exhaustive_turn(self, round: u64) -> u64 {
        let is_drawish = self.squares <= MIDDLING_SQUARES || self.k >= DRAWISH_K;
        let time = if is_drawish { 2 * round } else { round / FAVOUR };
        time / (1 + self.lines / LINES_PER_NODE) as u64
    }
}

/// A goal, and how far the searches have got with it.
#[derive(Clone, Copy)]
struct Task {
    goal: Goal,
    answer: Option<Answer<Square>>,
    /// The threat search's last estimate of the work left, which is infinite once it has failed.
    threat_cost: Cost,
}

impl<'a> Prover<'a> {
    pub fn new(position: &'a Position, memory: usize) -> Prover<'a> {
        let remains = Remains::of(position);
        let size =
            Size { squares: remains.squares.len(), lines: remains.lines.len(), k: position.board().k() };
        let exhaustive_memory = if size.is_small() { memory } else { memory / EXHAUSTIVE_PART };
        Prover {
            position,
            size,
            searcher: exhaustive::searcher(position, remains, exhaustive_memory),
            threat_memory: memory - exhaustive_memory,
            threats: RefCell::new(None),
        }
    }

    /// Whether so few squares matter that a full proof is a fair hope.
    pub fn is_small(&self) -> bool {
        self.size.is_small()
    }

    /// The moves that could matter, the most promising at a glance first.
    pub fn likely_moves(&self) -> Vec<Square> {
        self.searcher.likely_moves()
    }

    /// Works on the goals side by side, until one is won, all are lost, or the budget is spent.
    pub fn prove<const N: usize>(
        &self,
        after: &[Square],
        attackers: [Mark; N],
        limit: Limit,
        budget: &Budget,
    ) -> [Option<Answer<Square>>; N] {
        let mover = self.position.mover_at(self.position.moves().len() + after.len());
        let role = |attacker| if attacker == mover { Role::Attacker } else { Role::Defender };
        let goals = attackers.map(|attacker| Goal { mover: role(attacker), limit });
        let mut tasks = goals.map(|goal| Task { goal, answer: None, threat_cost: 0.0 });
        let is_unlimited = goals.iter().all(|goal| goal.limit == Limit::Unlimited);
        if is_unlimited
            && !self.is_small()
            && let Some(position) = self.position_after(after)
        {
            if tiling::suits(position.board()) {
                for task in &mut tasks {
                    task.answer = tiling::holds(&position, task.goal.attacker(position.to_move()));
                }
            }
            self.take_turns(after, &position, &mut tasks, budget);
            if budget.is_spent() {
                return tasks.map(|task| task.answer);
            }
        }
        self.exhaust(after, &mut tasks, budget);
        tasks.map(|task| task.answer)
    }

    /// A move that makes the winner work, for when the value does not depend on the move.
    pub fn resistance(&self, after: &[Square]) -> Option<Square> {
        self.searcher.resistance(after)
    }

    /// The threat search finds wins far sooner, but only the exhaustive search can show that there is none.
    /// So they take turns, for as long as the threat search has anything to try.
    fn take_turns(&self, after: &[Square], position: &Position, tasks: &mut [Task], budget: &Budget) {
        let mut round = FIRST_ROUND;
        while !are_settled(tasks) && !budget.is_spent() {
            let mut hopeful: Vec<_> = tasks.iter_mut().filter(|task| task.answer.is_none()).collect();
            hopeful.retain(|task| task.threat_cost.is_finite());
            hopeful.sort_by(|one, other| one.threat_cost.total_cmp(&other.threat_cost));
            if hopeful.is_empty() {
                return;
            }
            for (task, nodes) in hopeful.into_iter().zip([round, round / FAVOUR]) {
                self.threaten(position, task, &budget.at_most(nodes));
                if task.answer.is_some() {
                    return;
                }
            }
            self.exhaust(after, tasks, &budget.at_most(self.size.exhaustive_turn(round)));
            round = (2 * round).min(LONGEST_ROUND);
        }
    }

    fn threaten(&self, position: &Position, task: &mut Task, budget: &Budget) {
        let mut threats = self.threats.borrow_mut();
        let threats = threats.get_or_insert_with(|| ThreatProver::new(position, self.threat_memory));
        match threats.prove(position, task.goal.attacker(position.to_move()), budget) {
            Progress::Proven(best) => task.answer = Some(Answer { attacker_wins: true, best }),
            Progress::Open(cost) => task.threat_cost = cost,
            Progress::Failed => task.threat_cost = Cost::INFINITY,
        }
    }

    fn exhaust(&self, after: &[Square], tasks: &mut [Task], budget: &Budget) {
        if are_settled(tasks) {
            return;
        }
        let open: Vec<_> = tasks.iter_mut().filter(|task| task.answer.is_none()).collect();
        let goals: Vec<_> = open.iter().map(|task| task.goal).collect();
        for (task, answer) in open.into_iter().zip(self.searcher.prove(after, &goals, budget)) {
            task.answer = answer;
        }
    }

    /// `None` if the game is tied along the way.
    fn position_after(&self, after: &[Square]) -> Option<Position> {
        let mut position = self.position.clone();
        after.iter().try_for_each(|&square| position.play(square)).ok()?;
        Some(position)
    }
}

fn are_settled(tasks: &[Task]) -> bool {
    let is_won = |task: &Task| task.answer.is_some_and(|answer| answer.attacker_wins);
    tasks.iter().any(is_won) || tasks.iter().all(|task| task.answer.is_some())
}
