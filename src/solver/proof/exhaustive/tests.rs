//! Each shortcut's claim, checked by itself.

use super::position::{BitGraph, BitPosition, Goal, LineNeeds, Role};
use super::{ExhaustiveSearch, moves};
use crate::engine::Square;
use crate::solver::Budget;
use crate::solver::proof::bits::Bits;
use crate::solver::proof::oracle::{Oracle, graph, outside, quiet_position, seeds};
use crate::solver::proof::table::ProofTable;
use crate::solver::proof::{Answer, Limit};

fn answer<const S: usize, const L: usize>(graph: &BitGraph<S, L>, goal: Goal) -> Answer<Square> {
    let table = ProofTable::new(1 << 20);
    ExhaustiveSearch::new(graph, &table, graph.start, goal, 1 << 20).run(&Budget::unlimited()).unwrap()
}

#[test]
fn a_chain_wins_in_time_whatever_the_opponent_adds_outside_its_zone() {
    let mut long_chains = 0;
    for mut rng in seeds(600) {
        let position = quiet_position(&mut rng, 6, 12);
        let (graph, limit) = (graph(&position), Limit::Moves(rng.u16(2..=4)));
        let mut oracle = Oracle::new(&position, position.to_move());
        let has_fork = oracle.attack_wins(&[], &[], Limit::Moves(2));
        let Some(chain) = moves::find_chain(&graph, &graph.start, limit) else {
            assert!(!has_fork, "every fork is found: {position:?}");
            continue;
        };
        long_chains += usize::from(!has_fork);
        let first = [graph.squares[chain.first]];
        assert!(oracle.defence_fails(&first, &[], limit.less_one()), "{position:?}");
        for extra in outside(&position, &graph, chain.zone) {
            assert!(oracle.defence_fails(&first, &[extra], limit.less_one()), "{extra} in {position:?}");
        }
    }
    assert!(long_chains >= 5, "{long_chains}");
}

#[test]
fn a_dominating_square_wins_as_quickly_and_defends_as_well() {
    let mut found = 0;
    for mut rng in seeds(100) {
        let position = quiet_position(&mut rng, 5, 9);
        let (graph, limit) = (graph(&position), Limit::Moves(rng.u16(1..=4)));
        let mut as_attacker = Oracle::new(&position, position.to_move());
        let mut as_defender = Oracle::new(&position, position.to_move().other());
        for worse in graph.start.free {
            let Some(better) = moves::dominator(&graph, graph.start.live_lines(), graph.start.free, worse)
            else {
                continue;
            };
            let [worse, better] = [worse, better].map(|number| [graph.squares[number]]);
            assert!(
                as_attacker.defence_fails(&better, &[], limit)
                    >= as_attacker.defence_fails(&worse, &[], limit)
            );
            assert!(
                as_defender.attack_wins(&[], &better, limit) <= as_defender.attack_wins(&[], &worse, limit)
            );
            found += 1;
        }
    }
    assert!(found >= 100, "{found}");
}

/// The same game, with its squares and lines spaced out over all the words of a wider set.
fn spread<const S: usize, const L: usize>(narrow: &BitGraph<1, 2>) -> BitGraph<S, L> {
    let (squares, lines) = (narrow.squares.len(), narrow.line_squares.len());
    let (square_gap, line_gap) = (Bits::<S>::CAPACITY / squares.max(1), Bits::<L>::CAPACITY / lines.max(1));
    let wide_squares = |set: Bits<1>| set.into_iter().map(|square| square * square_gap).collect();
    let wide_lines = |set: Bits<2>| set.into_iter().map(|line| line * line_gap).collect();
    let needs_of = |narrow_needs: LineNeeds<1, 2>| {
        let need = |line| (1..=narrow.k).find(|&need| narrow_needs.needing(need).contains(line));
        LineNeeds::new(
            (0..lines * line_gap).map(|line| need(line / line_gap).filter(|_| line % line_gap == 0)),
        )
    };
    let each_square = || (0..squares * square_gap).map(|square| square / square_gap);
    BitGraph {
        k: narrow.k,
        squares: each_square().map(|square| narrow.squares[square]).collect(),
        centrality: each_square().map(|square| narrow.centrality[square]).collect(),
        line_squares: (0..lines * line_gap)
            .map(|line| wide_squares(narrow.line_squares[line / line_gap]))
            .collect(),
        lines_through: each_square().map(|square| wide_lines(narrow.lines_through[square])).collect(),
        symmetries: narrow
            .symmetries
            .iter()
            .map(|image| each_square().map(|square| image[square] * square_gap).collect())
            .collect(),
        start: BitPosition {
            free: wide_squares(narrow.start.free),
            mover: needs_of(narrow.start.mover),
            opponent: needs_of(narrow.start.opponent),
        },
    }
}

fn assert_agrees_with_minimax<const S: usize, const L: usize>() {
    for mut rng in seeds(60) {
        let position = quiet_position(&mut rng, 5, 10);
        let wide = spread::<S, L>(&graph(&position));
        let mut as_attacker = Oracle::new(&position, position.to_move());
        let mut as_defender = Oracle::new(&position, position.to_move().other());
        for limit in [Limit::Moves(2), Limit::Moves(3), Limit::Moves(4), Limit::Unlimited] {
            let Answer { attacker_wins, best } = answer(&wide, Goal { mover: Role::Attacker, limit });
            assert_eq!(attacker_wins, as_attacker.attack_wins(&[], &[], limit), "{position:?}");
            assert!(best.is_none_or(|best| as_attacker.defence_fails(&[best], &[], limit.less_one())));
            let Answer { attacker_wins, best } = answer(&wide, Goal { mover: Role::Defender, limit });
            assert_eq!(attacker_wins, as_defender.defence_fails(&[], &[], limit), "{position:?}");
            assert!(best.is_none_or(|best| !as_defender.attack_wins(&[], &[best], limit)));
        }
    }
}

#[test]
fn every_width_of_bit_set_agrees_with_minimax() {
    assert_agrees_with_minimax::<1, 1>();
    assert_agrees_with_minimax::<1, 2>();
    assert_agrees_with_minimax::<2, 4>();
    assert_agrees_with_minimax::<4, 10>();
    assert_agrees_with_minimax::<16, 60>();
}
