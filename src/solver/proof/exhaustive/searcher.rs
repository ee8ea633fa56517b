//! Compiles the search for several widths of bit set, and picks the narrowest that a position fits.

use super::bits::Bits;
use super::graph::{Graph, Remains};
use super::moves::{self, Ranker};
use super::parallel;
use super::state::State;
use super::table::Table;
use crate::engine::{Position, Square};
use crate::solver::Budget;
use crate::solver::proof::goal::{Answer, Goal, Limit};

/// How much each mark on a line multiplies its weight, for a move that should look sensible to a person.
const GROWTH: u64 = 6;

/// The searches of one position, whatever its width.
pub trait Searcher {
    /// Answers questions about the position after some further moves, none of which may win.
    fn prove(&self, after: &[Square], goals: &[Goal], budget: &Budget) -> Vec<Option<Answer<Square>>>;

    /// The moves that could matter, the most promising at a glance first.
    fn likely_moves(&self) -> Vec<Square>;

    /// After some further moves: the most promising that wins, or that might stop what the opponent threatens.
    fn resistance(&self, after: &[Square]) -> Option<Square>;
}

/// `remains` must be this position's.
pub fn searcher(position: &Position, remains: Remains, memory: usize) -> Box<dyn Searcher> {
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

    fn ranked(&self, state: &State<S, L>, candidates: Bits<S>) -> Vec<Square> {
        let mut ranker = Ranker::new(self.graph.squares.len());
        let ranked = ranker.rank(&self.graph, state, candidates, GROWTH);
        ranked.iter().map(|&(_, number)| self.graph.squares[number]).collect()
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
        self.ranked(&state, candidates).first().copied()
    }

    fn likely_moves(&self) -> Vec<Square> {
        self.ranked(&self.graph.start, self.graph.start.free)
    }
}
