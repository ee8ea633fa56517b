//! Compiles the search for several widths of bit set, and picks the narrowest that a position fits.

use super::goal::{Answer, Goal, Limit};
use super::graph::{Graph, Remains};
use super::moves::{self, Ranker};
use super::parallel;
use super::state::State;
use super::table::Table;
use crate::engine::{Position, Square};
use crate::solver::Budget;

/// How much each mark on a line multiplies its weight, for a move that should look sensible to a person.
const GROWTH: u64 = 6;

/// The searches of one position, whatever its width.
pub trait Searcher {
    /// Answers questions about the position after some further moves, none of which may win.
    fn prove(&self, after: &[Square], goals: &[Goal], budget: &Budget) -> Vec<Option<Answer<Square>>>;

    /// The most promising move after some further moves, of those that might stop what the opponent threatens.
    fn resistance(&self, after: &[Square]) -> Option<Square>;

    /// The moves that could matter, by how promising they look at a glance, with their weights.
    fn weigh(&self) -> Vec<(u64, Square)>;

    /// Whether the position fits in one word of squares, where a full proof is a fair hope.
    fn is_small(&self) -> bool;

    /// Whether it fits in two, where a draw can often still be proven.
    fn is_middling(&self) -> bool;

    /// About how many microseconds a node takes.
    fn node_cost(&self) -> u64;
}

pub fn new(position: &Position, memory: impl Fn(bool) -> usize) -> Box<dyn Searcher> {
    let remains = Remains::of(position);
    let build = match remains {
        _ if Graph::<1, 1>::holds(&remains) => Width::<1, 1>::boxed,
        _ if Graph::<1, 2>::holds(&remains) => Width::<1, 2>::boxed,
        _ if Graph::<2, 4>::holds(&remains) => Width::<2, 4>::boxed,
        _ if Graph::<4, 10>::holds(&remains) => Width::<4, 10>::boxed,
        // 32x32 with three in a row has 1,024 squares and 3,720 lines.
        _ => Width::<16, 60>::boxed,
    };
    let memory = memory(Graph::<1, 2>::holds(&remains));
    build(position, remains, memory)
}

struct Width<const S: usize, const L: usize> {
    graph: Graph<S, L>,
    table: Table<S>,
    tree_memory: usize,
}

impl<const S: usize, const L: usize> Width<S, L> {
    fn boxed(position: &Position, remains: Remains, memory: usize) -> Box<dyn Searcher> {
        Box::new(Self {
            graph: Graph::new(position, remains),
            table: Table::new(memory / 2),
            tree_memory: memory / 2,
        })
    }

    fn state_after(&self, moves: &[Square]) -> State<S, L> {
        moves.iter().fold(self.graph.start, |state, &square| match self.graph.number(square) {
            Some(number) => self.graph.play(&state, number),
            // A move on no live line is as good as a pass.
            None => state.passed(),
        })
    }
}

impl<const S: usize, const L: usize> Searcher for Width<S, L> {
    fn prove(&self, after: &[Square], goals: &[Goal], budget: &Budget) -> Vec<Option<Answer<Square>>> {
        let graph = &self.graph;
        let state = self.state_after(after);
        let on_board = |Answer { attacker_wins, best }: Answer<usize>| Answer {
            attacker_wins,
            best: best.map(|number| graph.squares[number]),
        };
        parallel::prove(graph, &self.table, state, goals, &budget.clone().with_memory(self.tree_memory))
            .into_iter()
            .map(|answer| answer.map(on_board))
            .collect()
    }

    fn resistance(&self, after: &[Square]) -> Option<Square> {
        let (graph, state) = (&self.graph, self.state_after(after));
        let wins = graph.threats(&state.mover, state.free);
        let candidates = if wins.is_empty() {
            moves::defences(graph, &state, Limit::Unlimited).unwrap_or(state.free)
        } else {
            wins
        };
        let mut ranker = Ranker::new(graph.squares.len());
        ranker.rank(graph, &state, candidates, GROWTH).first().map(|&(_, number)| graph.squares[number])
    }

    fn weigh(&self) -> Vec<(u64, Square)> {
        let graph = &self.graph;
        let mut ranker = Ranker::new(graph.squares.len());
        let ranked = ranker.rank(graph, &graph.start, graph.start.free, GROWTH);
        ranked.iter().map(|&(weight, number)| (weight, graph.squares[number])).collect()
    }

    fn is_small(&self) -> bool {
        S == 1
    }

    fn is_middling(&self) -> bool {
        S == 2
    }

    fn node_cost(&self) -> u64 {
        L as u64
    }
}
