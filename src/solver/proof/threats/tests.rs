//! The threat search is only used on large boards, so here it is run on small ones, where it can be checked.

use std::sync::Arc;

use fastrand::Rng;

use super::{Progress, ThreatProver, zone};
use crate::engine::{Mark, Position, Square, builtin};
use crate::solver::Budget;
use crate::solver::proof::exhaustive::{self, Remains};
use crate::solver::proof::goal::{Goal, Limit, Role};
use crate::solver::proof::oracle::{Oracle, quiet_position, seeds};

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
    let has_move = position.mover_at(position.moves().len() + after.len()) == attacker;
    let goal =
        Goal { mover: if has_move { Role::Attacker } else { Role::Defender }, limit: Limit::Unlimited };
    let searcher = exhaustive::searcher(position, Remains::of(position), 16 * MEMORY);
    searcher.prove(after, &[goal], &nodes(20_000))[0].is_some_and(|answer| !answer.attacker_wins)
}

#[test]
fn its_wins_are_wins_by_minimax_and_it_finds_nearly_all() {
    let (mut wins, mut found) = (0, 0);
    for mut rng in seeds(300) {
        let position = quiet_position(&mut rng, 6, 11);
        let mut prover = ThreatProver::new(&position, MEMORY);
        for attacker in Mark::BOTH {
            let mut oracle = Oracle::new(&position, attacker);
            let has_move = attacker == position.to_move();
            let is_won = match has_move {
                true => oracle.attack_wins(&[], &[], Limit::Unlimited),
                false => oracle.defence_fails(&[], &[], Limit::Unlimited),
            };
            wins += usize::from(is_won);
            if let Progress::Proven(best) = prover.prove(&position, attacker, &nodes(1_000)) {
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
        let mut prover = ThreatProver::new(&position, rng.choice([20_000, MEMORY]).unwrap());
        for attacker in Mark::BOTH {
            if let Progress::Proven(best) = prover.prove(&position, attacker, &nodes(2_000)) {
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
        let ThreatProver { mut grid, mut evaluator, mut table } = ThreatProver::new(&position, MEMORY);
        grid.pass();
        if super::Search::new(&mut grid, &mut evaluator, &mut table, attacker, &nodes(2_000)).run()
            != super::PROVEN
        {
            continue;
        }
        let Some(zone) = zone::of_win(&mut grid, &table, &mut 10_000) else { continue };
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
        let mut prover = ThreatProver::new(&position, MEMORY);
        assert!(matches!(prover.prove(&position, Mark::X, &nodes(2_000)), Progress::Proven(_)));
        let zone = zone::of_win(&mut prover.grid, &prover.table, &mut 1_000).unwrap();
        ["2,5", "5,11", "11,3"].map(|square| zone.contains(square.parse::<Square>().unwrap().into()))
    };
    assert!(!zone_after("11,15")[1], "X wins by fours at once, and a three is too slow");
    assert_eq!(zone_after("8,4"), [true, true, false], "X must block first, so O has a free move");
}
