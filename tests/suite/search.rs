//! The heuristic search. It may be wrong in general, so these are positions that it can see to the end.

use std::collections::BTreeSet;

use fastrand::Rng;
use tictactoe::engine::board_file;
use tictactoe::solver::search::Search;
use tictactoe::solver::{Budget, Value};

use crate::minimax::Minimax;
use crate::support::{board, cases, custom, position, random_position};

#[test]
fn on_small_positions_its_wins_and_losses_are_those_of_minimax() {
    let (mut search, mut decided) = (Search::default(), 0);
    for seed in 0..cases(150) {
        let (position, mut minimax) = (random_position(&mut Rng::with_seed(seed), 8), Minimax::default());
        let best = search.rank(&position, &Budget::unlimited().at_most(2_000), 1, &mut |_| {})[0];
        let value = minimax.of_move(&position, best.square).value;
        assert_eq!(value, minimax.score(&position).value, "{seed}");
        assert_eq!(best.estimate.seems_won(), value == Value::Win, "{seed}");
        assert_eq!(best.estimate.seems_lost(), value == Value::Loss, "{seed}");
        decided += u32::from(value != Value::Draw);
    }
    assert!(decided >= 10, "{decided}");
}

#[test]
fn a_ranking_holds_different_moves_in_order_and_keeps_to_its_budget() {
    let (position, budget) =
        (position(board("gomoku"), "8,8 7,9 9,9 7,7"), Budget::unlimited().at_most(5_000));
    let mut reports = Vec::new();
    let last = Search::default().rank(&position, &budget, 4, &mut |ranking| reports.push(ranking.to_vec()));
    assert!(reports.len() > 1 && reports.last() == Some(&last));
    for ranking in reports {
        assert!(ranking.is_sorted_by_key(|candidate| -candidate.estimate));
        assert_eq!(ranking.iter().map(|candidate| candidate.square).collect::<BTreeSet<_>>().len(), 4);
    }
    assert!((5_000..5_300).contains(&budget.nodes()), "{}", budget.nodes());
}

#[test]
fn what_one_search_learns_saves_the_next_some_work() {
    let position = position(board("gomoku"), "8,8 7,9 9,9 7,7");
    let mut search = Search::default();
    let mut nodes_to_finish_each_iteration = || {
        let (budget, mut nodes) = (Budget::unlimited().at_most(10_000), Vec::new());
        search.rank(&position, &budget, 1, &mut |_| nodes.push(budget.nodes()));
        nodes
    };
    let (first, second) = (nodes_to_finish_each_iteration(), nodes_to_finish_each_iteration());
    let deepest = first.len() - 1;
    assert!(second[deepest] < first[deepest], "{first:?} and then {second:?}");
}

#[test]
fn with_short_lines_it_looks_beyond_the_lines_that_are_begun() {
    // The strip at the top is a draw, and whoever starts in the open field wins.
    let rows = ["....###", "#######"].into_iter().chain(["......."; 7]).collect::<Vec<_>>();
    let position = position(custom(board_file::from_rows(&rows).unwrap(), 4), "1,1");
    let best = Search::default().choose(&position, &Budget::unlimited().at_most(3_000), 0).unwrap();
    assert!(best.square.row > 1, "{best:?}");
}
