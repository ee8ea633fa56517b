//! Each claim that a method of proof rests on, checked by itself on boards that minimax or the exhaustive search
//! can solve.

use std::sync::Arc;

use fastrand::Rng;
use tictactoe::engine::{Board, Direction, K_RANGE, Mark, Name, Position, Shape, Square, builtin};
use tictactoe::solver::Budget;
use tictactoe::solver::bits::Bits;
use tictactoe::solver::grid::{SquareIndex, SquareSet};
use tictactoe::solver::proof::chain::find_chain;
use tictactoe::solver::proof::exhaustive::{Exhaustive, ExhaustiveProver, ProofResult, Ruleset};
use tictactoe::solver::proof::hypergraph::{BitPosition, Hypergraph, LiveLine};
use tictactoe::solver::proof::threats::{PROVEN, ThreatSearch, ThreatTable};
use tictactoe::solver::proof::tiling::{LEAST_K, Tile, points};
use tictactoe::solver::proof::{Answer, Limit, Prover, zone};
use tictactoe::solver::search::Search;

use crate::minimax::Oracle;
use crate::support::cases;

fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    (0..cases(usual)).map(Rng::with_seed)
}

/// A game on a board with a few holes and no more than 64 places, played until about `free` squares are
/// left, in which neither side can win at once.
fn quiet_position(rng: &mut Rng, longest_side: usize, free: usize) -> Position {
    loop {
        let (rows, cols) = (rng.usize(3..=longest_side), rng.usize(4..=longest_side));
        let shape = Shape::from_fn(rows, cols, |_| rng.u8(..12) > 0).unwrap();
        let Ok(board) = Board::new(Name::shortened("random"), shape, rng.u8(3..=5)) else { continue };
        let mut position = Position::new(Arc::new(board));
        let is_quiet =
            |position: &Position| Mark::BOTH.iter().all(|&mark| position.threats(mark).next().is_none());
        for _ in 0..rows * cols * 2 {
            let moves: Vec<_> = position.legal_moves().collect();
            if moves.len() <= free {
                break;
            }
            position.play(rng.choice(moves).unwrap()).unwrap();
            if !is_quiet(&position) {
                position.undo();
            }
        }
        if (1..=free).contains(&position.legal_moves().count()) {
            return position;
        }
    }
}

fn graph(position: &Position) -> Hypergraph<1, 2> {
    Hypergraph::new(&LiveLine::all(position), &Vec::from_iter(position.symmetries()))
}

/// The free squares that are not in the zone.
fn outside(position: &Position, graph: &Hypergraph<1, 2>, zone: Bits<1>) -> Vec<Square> {
    let is_outside =
        |square: &Square| !graph.squares.binary_search(square).is_ok_and(|number| zone.contains(number));
    position.legal_moves().filter(is_outside).collect()
}

#[test]
fn a_chain_wins_in_time_whatever_the_opponent_adds_outside_its_zone() {
    let mut long_chains = 0;
    for mut rng in seeds(600) {
        let position = quiet_position(&mut rng, 6, 12);
        let (graph, limit) = (graph(&position), Limit::Moves(rng.u16(2..=4)));
        let mut oracle = Oracle::new(&position, position.to_move());
        let has_fork = oracle.attack_wins(&[], &[], Limit::Moves(2));
        let mut start = graph.start;
        start.mover.limit = limit;
        let Some(chain) = find_chain(&graph, &start) else {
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
        for worse in graph.start.free.iter() {
            let Some(better) = graph.dominator(&graph.start, graph.start.free, worse) else {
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

/// The same game, with its squares and lines spaced out over all the words of a wider set. What lies between them
/// is lines that neither side can complete.
fn spread<const S: usize, const L: usize>(position: &Position) -> Hypergraph<S, L> {
    let lines = LiveLine::all(position);
    let squares: Vec<_> = LiveLine::squares(&lines).iter().map(SquareIndex::to_square).collect();
    let gap = Bits::<S>::CAPACITY / squares.len().max(1);
    let numbered = |number: usize| SquareIndex::from_index(number).to_square();
    let padding: Vec<Vec<_>> = (0..squares.len() * gap)
        .collect::<Vec<_>>()
        .chunks(16)
        .map(|numbers| numbers.iter().copied().map(numbered).collect())
        .collect();
    let dead = |gaps: &Vec<Square>| LiveLine { gaps: gaps.clone(), is_movers: false, is_opponents: false };
    let mut wide: Vec<_> = padding.iter().map(dead).collect();
    let line_gap = (Bits::<L>::CAPACITY - wide.len()) / lines.len().max(1);
    for line in lines {
        let gaps = line.gaps.iter().map(|at| numbered(gap * squares.binary_search(at).unwrap())).collect();
        wide.push(LiveLine { gaps, ..line });
        wide.extend((1..line_gap).map(|_| dead(&padding[0])));
    }
    let mut wide = Hypergraph::new(&wide, &[]);
    let each_square = || (0..squares.len() * gap).map(|number| number / gap);
    wide.squares = each_square().map(|number| squares[number]).collect();
    let spread_images = |images: &Vec<usize>| each_square().map(|number| images[number] * gap).collect();
    wide.symmetries = graph(position).symmetries.iter().map(spread_images).collect();
    wide
}

fn assert_agrees_with_minimax<const S: usize, const L: usize>() {
    for mut rng in seeds(60) {
        let position = quiet_position(&mut rng, 5, 10);
        let prover = ExhaustiveProver::<S, L>::new(spread(&position), MEMORY);
        let mut as_attacker = Oracle::new(&position, position.to_move());
        let mut as_defender = Oracle::new(&position, position.to_move().other());
        for limit in [Limit::Moves(2), Limit::Moves(3), Limit::Moves(4), Limit::Unlimited] {
            let answer = |attacker_moves| {
                prover.search(&[], attacker_moves, Ruleset::Real(limit), &Budget::unlimited())
            };
            let Answer { attacker_wins, best } = answer(true).unwrap();
            assert_eq!(attacker_wins, as_attacker.attack_wins(&[], &[], limit), "{position:?}");
            assert!(best.is_none_or(|best| as_attacker.defence_fails(&[best], &[], limit.less_one())));
            let Answer { attacker_wins, best } = answer(false).unwrap();
            assert_eq!(attacker_wins, as_defender.defence_fails(&[], &[], limit), "{position:?}");
            assert!(best.is_none_or(|best| !as_defender.attack_wins(&[], &[best], limit)));
        }
    }
}

#[test]
fn every_width_of_bit_set_agrees_with_minimax() {
    assert_agrees_with_minimax::<1, 2>();
    assert_agrees_with_minimax::<2, 4>();
    assert_agrees_with_minimax::<4, 10>();
    assert_agrees_with_minimax::<16, 60>();
}

/// Returns how many holds and how many wins took a search, and how many loose squares there were.
fn assert_zones_agree_with_minimax(rules: Ruleset, oracle: fn(&Position, Mark) -> Oracle) -> ([u32; 2], u32) {
    let (mut searched, mut loose_squares) = ([0, 0], 0);
    for mut rng in seeds(1_500) {
        let position = quiet_position(&mut rng, 7, 12);
        let (attacker_moves, budget) = (rng.bool(), Budget::unlimited().on_one_thread());
        let mut oracle =
            oracle(&position, if attacker_moves { position.to_move() } else { position.to_move().other() });
        let prover = ExhaustiveProver::new(graph(&position), MEMORY);
        let ProofResult { is_proven, best, zone, loose } =
            prover.settle(BitPosition { attacker_moves, ..prover.graph.start }, rules, &budget).unwrap();
        let attacker_wins = is_proven == attacker_moves;
        let best = Vec::from_iter(best.map(|number| prover.graph.squares[usize::from(number)]));
        for zone in loose.iter().map(|square| zone.without(square)).chain([zone]) {
            let gifts = outside(&position, &prover.graph, zone);
            let wins = match attacker_wins {
                true => oracle.defence_fails(&best, &gifts, Limit::Unlimited),
                false => oracle.attack_wins(&gifts, &best, Limit::Unlimited),
            };
            assert_eq!(wins, attacker_wins, "{position:?}");
        }
        searched[usize::from(attacker_wins)] += u32::from(budget.nodes() > 2);
        loose_squares += loose.len();
    }
    (searched, loose_squares)
}

#[test]
fn results_replies_zones_and_loose_squares_agree_with_minimax_in_the_maker_breaker_game() {
    let (searched, loose_squares) =
        assert_zones_agree_with_minimax(Ruleset::MakerBreaker, Oracle::maker_breaker);
    assert!(
        searched.iter().all(|&count| count >= 10) && loose_squares >= 100,
        "{searched:?} {loose_squares}"
    );
}

#[test]
fn results_replies_zones_and_loose_squares_agree_with_minimax_in_the_real_game() {
    let (searched, loose_squares) =
        assert_zones_agree_with_minimax(Ruleset::Real(Limit::Unlimited), Oracle::new);
    assert!(
        searched.iter().all(|&count| count >= 10) && loose_squares >= 100,
        "{searched:?} {loose_squares}"
    );
}

#[test]
fn every_line_of_the_plane_contains_a_piece_within_one_tile() {
    for k in LEAST_K..=*K_RANGE.end() {
        let Tile { side, pieces, .. } = Tile::for_lines_of(k).unwrap();
        for (Direction { down, right }, (row, col)) in
            Direction::OF_LINES.into_iter().flat_map(|way| points(*side).map(move |start| (way, start)))
        {
            let on_line = |step: i32| (row + step * i32::from(down), col + step * i32::from(right));
            let line: Vec<_> = (0..k.into()).map(on_line).collect();
            let has_piece = |&(row, col): &(i32, i32)| {
                let (top, left) = (row - row.rem_euclid(*side), col - col.rem_euclid(*side));
                let is_on_line = |(row, col): &(i32, i32)| line.contains(&(top + row, left + col));
                pieces.iter().any(|piece| piece.iter().all(is_on_line))
            };
            assert!(line.iter().any(has_piece), "k={k}: {line:?}");
        }
    }
}

const MEMORY: usize = 1 << 20;

fn nodes(nodes: u64) -> Budget {
    Budget::unlimited().at_most(nodes).on_one_thread()
}

/// Anything from a crowded board to an almost empty one, of up to 64 places.
fn open_position(rng: &mut Rng) -> Position {
    let free = rng.usize(15..=50);
    quiet_position(rng, 8, free)
}

/// Whether the exhaustive search, given some time, shows that there is no such win.
fn is_refuted(position: &Position, after: &[Square], attacker: Mark) -> bool {
    let prover = Prover::new(position, 64 * MEMORY);
    let answer = prover.search(after, attacker, Ruleset::Real(Limit::Unlimited), &nodes(20_000));
    answer.is_some_and(|answer| !answer.attacker_wins)
}

/// The first move of the attacker's win, or of the longest defence, if a win is found.
fn prove(table: &ThreatTable, position: &Position, attacker: Mark, turn: u64) -> Option<Option<Square>> {
    let (mut search, budget) = (Search::default(), nodes(turn));
    let mut search = ThreatSearch::new(search.state_for(position), table, attacker, &budget);
    (search.run() == PROVEN).then(|| search.best_move().map(SquareIndex::to_square))
}

/// The zone of the attacker's win, after a pass if it is not their turn.
fn zone_of_win(position: &Position, attacker: Mark) -> Option<SquareSet> {
    let (mut search, table) = (Search::default(), ThreatTable::new(MEMORY));
    let state = search.state_for(position);
    if position.to_move() != attacker {
        state.grid.pass();
    }
    let is_won = ThreatSearch::new(state, &table, attacker, &nodes(2_000)).run() == PROVEN;
    is_won.then(|| zone::of_win(&mut state.grid, &table, &mut 10_000))?
}

#[test]
fn wins_by_threats_are_wins_by_minimax_and_nearly_all_are_found() {
    let (mut wins, mut found) = (0, 0);
    for mut rng in seeds(300) {
        let position = quiet_position(&mut rng, 6, 11);
        let table = ThreatTable::new(MEMORY);
        for attacker in Mark::BOTH {
            let mut oracle = Oracle::new(&position, attacker);
            let has_move = attacker == position.to_move();
            let is_won = match has_move {
                true => oracle.attack_wins(&[], &[], Limit::Unlimited),
                false => oracle.defence_fails(&[], &[], Limit::Unlimited),
            };
            wins += usize::from(is_won);
            if let Some(best) = prove(&table, &position, attacker, 1_000) {
                found += 1;
                assert!(is_won, "{attacker} in {position:?}");
                assert!(
                    !has_move || oracle.defence_fails(&[best.unwrap()], &[], Limit::Unlimited),
                    "{position:?}"
                );
            }
        }
    }
    assert!(wins >= 50 && found * 10 >= wins * 9, "{found} of {wins}");
}

#[test]
fn wins_by_threats_are_wins_by_the_exhaustive_search_even_in_a_table_that_keeps_filling() {
    let mut found = 0;
    for mut rng in seeds(200) {
        let position = open_position(&mut rng);
        let table = ThreatTable::new(rng.choice([20_000, MEMORY]).unwrap());
        for attacker in Mark::BOTH {
            if let Some(best) = prove(&table, &position, attacker, 2_000) {
                found += 1;
                assert!(!is_refuted(&position, best.as_slice(), attacker), "{position:?}");
                assert!(!is_refuted(&position, &[], attacker), "{position:?}");
            }
        }
    }
    assert!(found >= 50, "{found}");
}

#[test]
fn no_defence_outside_the_zone_of_a_refuted_pass_holds() {
    let mut left_out = 0;
    for mut rng in seeds(200) {
        let position = open_position(&mut rng);
        let attacker = position.to_move().other();
        let Some(zone) = zone_of_win(&position, attacker) else { continue };
        for defence in position.legal_moves().filter(|&square| !zone.contains(square.into())) {
            left_out += 1;
            assert!(!is_refuted(&position, &[defence], attacker), "{defence} in {position:?}");
        }
    }
    assert!(left_out >= 500, "{left_out}");
}

#[test]
fn a_proof_that_leaves_defences_out_has_the_defenders_threes_in_its_zone() {
    // X has a four-three ready in two corners, and O has two marks at 5,12 and 5,13.
    let quiet = "2,2 2,1 2,3 14,15 2,4 5,12 3,5 5,13 4,5 1,15 14,14 15,1 14,13 8,1 14,12 8,2 13,11 8,3 12,11";
    let zone_after = |last: &str| {
        let board = Arc::new(builtin::find("gomoku").unwrap().board());
        let position = Position::from_list(board, &format!("{quiet} {last}")).unwrap();
        let zone = zone_of_win(&position, Mark::X).unwrap();
        ["2,5", "5,11", "11,3"].map(|square| zone.contains(square.parse::<Square>().unwrap().into()))
    };
    assert!(!zone_after("11,15")[1], "X wins by fours at once, and a three is too slow");
    assert_eq!(zone_after("8,4"), [true, true, false], "X must block first, so O has a free move");
}
