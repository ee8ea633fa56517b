//! Compiles the search for several widths of bit set, and picks the narrowest that a position fits.

use super::goal::{Answer, Goal};
use super::graph::{Graph, Remains};
use super::moves::Ranker;
use super::table::Table;
use super::{estimate, parallel};
use crate::engine::{Position, Square};
use crate::solver::Budget;

/// The searches of one position, whatever its width.
pub trait Searcher {
    /// Answers questions about the position after some further moves, none of which may win.
    fn prove(&self, after: &[Square], goals: &[Goal], budget: &Budget) -> Vec<Option<Answer<Square>>>;

    /// The moves that could matter, by how promising they look at a glance, with their weights.
    fn weigh(&self) -> Vec<(u64, Square)>;

    /// The moves that could matter, best first, by a heuristic search.
    fn estimate(&self, budget: &Budget, rng: &mut fastrand::Rng) -> Vec<Square>;

    /// Whether the position fits in one word of squares, where a full proof is a fair hope.
    fn is_small(&self) -> bool;
}

pub fn new(position: &Position, memory: usize) -> Box<dyn Searcher> {
    let remains = Remains::of(position);
    let build = match remains {
        _ if Graph::<1, 1>::holds(&remains) => Width::<1, 1>::boxed,
        _ if Graph::<1, 2>::holds(&remains) => Width::<1, 2>::boxed,
        _ if Graph::<2, 4>::holds(&remains) => Width::<2, 4>::boxed,
        _ if Graph::<4, 10>::holds(&remains) => Width::<4, 10>::boxed,
        // 32x32 with three in a row has 1,024 squares and 3,720 lines.
        _ => Width::<16, 60>::boxed,
    };
    build(position, remains, memory)
}

struct Width<const S: usize, const L: usize> {
    graph: Graph<S, L>,
    table: Table<S>,
}

impl<const S: usize, const L: usize> Width<S, L> {
    fn boxed(position: &Position, remains: Remains, memory: usize) -> Box<dyn Searcher> {
        Box::new(Self { graph: Graph::new(position, remains), table: Table::new(memory / 2) })
    }
}

impl<const S: usize, const L: usize> Searcher for Width<S, L> {
    fn prove(&self, after: &[Square], goals: &[Goal], budget: &Budget) -> Vec<Option<Answer<Square>>> {
        let graph = &self.graph;
        // A move on no live line is as good as a pass.
        let state = after.iter().fold(graph.start, |state, &square| match graph.number(square) {
            Some(number) => graph.play(&state, number),
            None => state.passed(),
        });
        let on_board = |Answer { attacker_wins, best }: Answer<usize>| Answer {
            attacker_wins,
            best: best.map(|number| graph.squares[number]),
        };
        parallel::prove(graph, &self.table, state, goals, budget)
            .into_iter()
            .map(|answer| answer.map(on_board))
            .collect()
    }

    fn weigh(&self) -> Vec<(u64, Square)> {
        let graph = &self.graph;
        let mut ranker = Ranker::new(graph.squares.len());
        let ranked = ranker.rank(graph, &graph.start, graph.start.free, estimate::GROWTH);
        ranked.iter().map(|&(weight, number)| (weight, graph.squares[number])).collect()
    }

    fn estimate(&self, budget: &Budget, rng: &mut fastrand::Rng) -> Vec<Square> {
        estimate::rank(&self.graph, budget, rng)
            .into_iter()
            .map(|number| self.graph.squares[number])
            .collect()
    }

    fn is_small(&self) -> bool {
        S == 1
    }
}
