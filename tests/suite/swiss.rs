//! Pairing a round, against a slow and obvious search; and whole tournaments with every kind of mishap.

use fastrand::Rng;
use tempfile::tempdir;
use tictactoe::engine::Mark;
use tictactoe::play::TournamentChange::{Decide, End, Enter, Postpone, Reopen, Withdraw};
use tictactoe::play::{Command, Decision, Plan, Player, Points, System, Tournament, swiss};
use tictactoe::store::{Scope, Session, Store};

use crate::playing::{Playing, launch, scores};
use crate::support::{TIE, board, cases};

/// Every way to pair a field, the ones that pair the top with the nearest coming first.
fn all_pairings(field: &[usize]) -> Vec<Vec<[usize; 2]>> {
    let Some((&top, rest)) = field.split_first() else { return vec![Vec::new()] };
    let mut pairings = Vec::new();
    for &partner in rest {
        let others: Vec<_> = rest.iter().copied().filter(|&other| other != partner).collect();
        pairings.extend(all_pairings(&others).into_iter().map(|more| [vec![[top, partner]], more].concat()));
    }
    pairings
}

#[test]
fn a_round_has_the_fewest_repeats_and_then_the_nearest_opponents() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases(1_500) {
        let (field, density) = (rng.usize(2..=10), rng.f64());
        let met: Vec<Vec<bool>> =
            (0..field).map(|row| (0..row).map(|_| rng.f64() < density).collect()).collect();
        let have_met = |a: usize, b: usize| met[a.max(b)][a.min(b)];
        let byes: Vec<_> = (0..field).map(|_| rng.usize(..2)).collect();
        let repeats = |pairs: &[[usize; 2]]| pairs.iter().filter(|&&[a, b]| have_met(a, b)).count();

        let due = (0..field).rev().filter(|&entrant| Some(&byes[entrant]) == byes.iter().min());
        let sitters: Vec<_> = if field % 2 == 1 { due.map(Some).collect() } else { vec![None] };
        let rounds = sitters.into_iter().flat_map(|bye| {
            let rest: Vec<_> = (0..field).filter(|&entrant| Some(entrant) != bye).collect();
            all_pairings(&rest).into_iter().map(move |pairs| swiss::Round { pairs, bye })
        });
        let best = rounds.min_by_key(|round| repeats(&round.pairs)).unwrap();

        let found = swiss::pair(&byes, 1, have_met);
        let mut placed: Vec<_> = found.pairs.concat().into_iter().chain(found.bye).collect();
        placed.sort();
        assert_eq!(placed, Vec::from_iter(0..field));
        assert_eq!((repeats(&found.pairs), found.bye), (repeats(&best.pairs), best.bye), "{met:?} {byes:?}");
        assert!(repeats(&best.pairs) > 0 || found == best, "{found:?} is not {best:?}");
    }
}

#[test]
fn a_small_field_that_plays_every_round_repeats_no_pairing() {
    let mut rng = Rng::with_seed(1);
    for field in (3..=10).cycle().take(160) {
        let (mut ranked, mut met, mut byes) = (Vec::from_iter(0..field), Vec::new(), vec![0; field]);
        for rounds in (1..field).rev() {
            rng.shuffle(&mut ranked);
            let pair_of = |a: usize, b: usize| [ranked[a].min(ranked[b]), ranked[a].max(ranked[b])];
            let had: Vec<_> = ranked.iter().map(|&entrant| byes[entrant]).collect();
            let round = swiss::pair(&had, rounds, |a, b| met.contains(&pair_of(a, b)));
            for [a, b] in round.pairs {
                assert!(!met.contains(&pair_of(a, b)), "{field} entrants");
                met.push(pair_of(a, b));
            }
            round.bye.into_iter().for_each(|place| byes[ranked[place]] += 1);
        }
    }
}

/// Checks a Swiss round that has just been paired.
fn check_round(tournament: &Tournament) {
    let round = tournament.rounds_paired();
    let active: Vec<_> =
        (0..tournament.entrants.len()).filter(|&each| !tournament.entrants[each].withdrawn).collect();
    let earlier_byes =
        |entrant| tournament.byes.iter().filter(|bye| bye.entrant == entrant && bye.round < round).count();
    let has_won_by_forfeit = |entrant| {
        tournament
            .fixtures
            .iter()
            .any(|old| old.round < round && old.is_forfeit() && old.points_of(entrant) == Some(Points::WIN))
    };
    let claim_to_bye = |entrant| (earlier_byes(entrant), has_won_by_forfeit(entrant));
    let have_met = |a, b| {
        tournament.fixtures.iter().any(|old| old.round < round && [[a, b], [b, a]].contains(&old.entrants))
    };
    for &entrant in &active {
        let games: Vec<_> = tournament
            .fixtures
            .iter()
            .filter(|game| game.round == round && game.entrants.contains(&entrant))
            .collect();
        if tournament.byes.iter().any(|bye| (bye.round, bye.entrant) == (round, entrant)) {
            assert!(
                games.is_empty() && active.iter().all(|&other| claim_to_bye(other) >= claim_to_bye(entrant))
            );
            continue;
        }
        assert!(
            games.len() == tournament.games_a_pairing
                && games.iter().all(|game| game.is_same_pairing(games[0]))
        );
        assert_eq!(2 * games.iter().filter(|game| game.entrants[0] == entrant).count(), games.len());
        // By Dirac's theorem there is a way to avoid every repeat while each has met fewer than half.
        assert!(2 * round + 2 > active.len() || !have_met(games[0].entrants[0], games[0].entrants[1]));
    }
}

fn check_table(tournament: &Tournament) {
    let standings = tournament.standings();
    let is_claimed = |decision| decision != Some(Decision::Forfeited([true; 2]));
    let forfeits =
        tournament.fixtures.iter().filter(|game| game.is_forfeit() && is_claimed(game.decision)).count();
    let total = Points::for_ties(
        2 * (tournament.played() + forfeits) + tournament.byes.len() * tournament.games_a_pairing,
    );
    assert_eq!(standings.iter().map(|row| row.tally.points).sum::<Points>(), total);
    assert!(standings.is_sorted_by(
        |above, below| (above.tally.points, above.tiebreak) >= (below.tally.points, below.tiebreak)
    ));
    for row in standings.iter().filter(|_| tournament.system != System::RoundRobin) {
        let mut opponents: Vec<_> =
            (tournament.fixtures.iter().filter(|game| game.entrants.contains(&row.entrant)))
                .map(|game| (game.round, game.entrants[0] + game.entrants[1] - row.entrant))
                .collect();
        opponents.sort();
        opponents.dedup();
        let points = |&(_, other): &(usize, usize)| {
            let other = standings.iter().find(|row| row.entrant == other).unwrap();
            let missed_in = |round| {
                let games = tournament
                    .fixtures
                    .iter()
                    .filter(|game| game.round == round && game.has_entrant(other.entrant));
                let has_bye = tournament.byes_in(round).any(|entrant| entrant == other.entrant);
                let attended = games.filter(|game| !game.is_forfeited_by(other.entrant)).count();
                if has_bye || !other.withdrawn { 0 } else { tournament.games_a_pairing - attended }
            };
            [other.tally.points, Points::for_ties((1..=tournament.rounds_paired()).map(missed_in).sum())]
                .into_iter()
                .sum()
        };
        let byes = vec![row.tally.points; row.byes];
        assert_eq!(row.tiebreak, opponents.iter().map(points).chain(byes).sum::<Points>());
    }
}

#[test]
fn every_tournament_ends_with_points_that_add_up_whatever_happens_in_it() {
    let pupil = |number: usize| format!("Pupil {number}").parse::<Player>().unwrap();
    for seed in 0..cases(63) {
        let (folder, mut rng, entrants) = (tempdir().unwrap(), Rng::with_seed(seed), 2 + seed as usize % 63);
        println!("seed {seed}");
        let store = Store::at(folder.path());
        let system = (entrants < 12 && rng.bool()).then(|| System::Swiss { rounds: rng.usize(1..entrants) });
        let games = if entrants < 12 && rng.bool() { 4 } else { 2 };
        // Small fields are run from three windows. Large ones have no file, to keep the test quick.
        let has_file = entrants < 12;
        let mut windows =
            vec![Session::open(&store, if has_file { Scope::Everything } else { Scope::Nothing }, seed)];
        let plan = Plan::new((0..entrants).map(pupil).collect(), games, system).unwrap();
        let started = windows[0].run(Command::StartTournament(board("classic"), plan)).tournament();
        assert_eq!(started.system == System::RoundRobin, entrants <= 8 && system.is_none());
        windows.extend((0..2).filter(|_| has_file).map(|_| launch(&store)));

        // The results that count in the table, and those of them that were played on a board.
        let (mut round, mut results, mut on_boards, mut was_ended) = (0, 0, 0, false);
        let mut now = windows[0].tournament().clone();
        for step in 0.. {
            assert!(step < 5_000);
            if now.system != System::RoundRobin && std::mem::replace(&mut round, now.rounds_paired()) < round
            {
                check_round(&now);
            }
            if now.is_over() {
                break;
            }
            // The window may not have seen what the others have done.
            let window = rng.choice(&mut windows).unwrap();
            let open = (*rng.choice(Vec::from_iter(now.open_fixtures())).unwrap()).clone();
            let any = rng.choice(&now.fixtures).unwrap();
            let mut organise = |change| window.apply(Command::Organise(change));
            // A mishap may be refused, but never changes a result.
            match rng.u8(..120) {
                0 => drop(organise(Withdraw(rng.usize(..now.entrants.len())))),
                1 | 2 => drop(organise(Enter(pupil(rng.usize(..entrants + 3))))),
                3..8 => drop(organise(Postpone(open.id))),
                8..13 if !any.is_open() => {
                    organise(Reopen(any.id)).unwrap();
                    results -= usize::from(any.is_played());
                    on_boards -= usize::from(any.decision.is_none());
                }
                13 if rng.bool() && now.last_complete_round().is_ok() => {
                    let last = now.last_complete_round().unwrap();
                    organise(End(last)).unwrap();
                    results -=
                        now.fixtures.iter().filter(|game| game.round > last && game.is_played()).count();
                    was_ended = true;
                }
                14..40 => {
                    window.run(Command::PlayFixture { id: open.id, is_forced: true });
                    match rng.u8(..4) {
                        0 if has_file => window.play(TIE),
                        _ => window.run(Command::Resign(rng.choice(Mark::BOTH).unwrap())),
                    };
                    (results, on_boards) = (results + 1, on_boards + 1);
                }
                _ => {
                    let winner = rng.choice([None, Some(open.entrants[0]), Some(open.entrants[1])]).unwrap();
                    organise(Decide(open.id, open.decision_for(winner))).unwrap();
                    results += 1;
                }
            }
            now = window.tournament().clone();
            assert_eq!(now.played(), results);
        }
        check_table(&now);
        assert!(!now.champions().is_empty() && now.scheduled() == results && now.was_ended == was_ended);
        for window in &mut windows {
            window.refresh();
            // Entered results, forfeits and byes stay out of the records.
            assert!(*window.tournament() == now && scores(window).games == on_boards);
        }
    }
}
