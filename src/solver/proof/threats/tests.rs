//! The threat search, on boards small enough for minimax or the exhaustive search to check it.

use std::sync::Arc;

use fastrand::Rng;

use super::{PROVEN, ThreatProver, ThreatSearch, ThreatTable, zone};
use crate::engine::{Mark, Position, Square, builtin};
use crate::solver::Budget;
use crate::solver::grid::SquareSet;
use crate::solver::proof::oracle::{Oracle, quiet_position, seeds};
use crate::solver::proof::{Limit, prover};
use crate::solver::search::Search;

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
    // A limit that no game reaches leaves the question to that search alone.
    let (limit, budget) = (Limit::Moves(64), nodes(20_000));
    let answers = prover(position, 64 * MEMORY).prove(
        position,
        after,
        &[attacker],
        limit,
        &mut Search::default(),
        &budget,
    );
    answers[attacker].is_some_and(|answer| !answer.attacker_wins)
}

/// The first move of the attacker's win, or of the longest defence, if a win is found.
fn prove(
    prover: &mut ThreatProver,
    position: &Position,
    attacker: Mark,
    turn: u64,
) -> Option<Option<Square>> {
    let found = prover.take_turn(&mut Search::default(), position, &[attacker], turn, &nodes(turn));
    found.map(|(_, answer)| answer.best)
}

/// The zone of the attacker's win, after a pass if it is not their turn.
fn zone_of_win(position: &Position, attacker: Mark) -> Option<SquareSet> {
    let (mut search, mut table) = (Search::default(), ThreatTable::new(MEMORY));
    let state = search.state_for(position);
    if position.to_move() != attacker {
        state.grid.pass();
    }
    let is_won = ThreatSearch::new(state, &mut table, attacker, &nodes(2_000)).run() == PROVEN;
    is_won.then(|| zone::of_win(&mut state.grid, &table, &mut 10_000))?
}

#[test]
fn its_wins_are_wins_by_minimax_and_it_finds_nearly_all() {
    let (mut wins, mut found) = (0, 0);
    for mut rng in seeds(300) {
        let position = quiet_position(&mut rng, 6, 11);
        let mut prover = ThreatProver::new(MEMORY);
        for attacker in Mark::BOTH {
            let mut oracle = Oracle::new(&position, attacker);
            let has_move = attacker == position.to_move();
            let is_won = match has_move {
                true => oracle.attack_wins(&[], &[], Limit::Unlimited),
                false => oracle.defence_fails(&[], &[], Limit::Unlimited),
            };
            wins += usize::from(is_won);
            if let Some(best) = prove(&mut prover, &position, attacker, 1_000) {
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
fn its_wins_are_wins_by_the_exhaustive_search_even_in_a_table_that_keeps_filling() {
    let mut found = 0;
    for mut rng in seeds(200) {
        let position = open_position(&mut rng);
        let mut prover = ThreatProver::new(rng.choice([20_000, MEMORY]).unwrap());
        for attacker in Mark::BOTH {
            if let Some(best) = prove(&mut prover, &position, attacker, 2_000) {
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
