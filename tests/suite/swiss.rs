//! Pairing a round, against a slow and obvious search; and whole tournaments with every kind of mishap.

use fastrand::Rng;
use tempfile::tempdir;
use tictactoe::engine::Mark;
use tictactoe::play::{Command, Entry, Fixture, Plan, Points, System, Tournament, swiss};
use tictactoe::store::{Scope, Session, Store};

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

fn tournament(session: &Session) -> &Tournament {
    &session.view().contest().unwrap().tournament
}

/// Checks a Swiss round that has just been paired.
fn check_round(tournament: &Tournament) {
    let round = tournament.rounds_paired();
    let active: Vec<_> =
        (0..tournament.entrants.len()).filter(|&each| !tournament.entrants[each].withdrawn).collect();
    let earlier_byes =
        |entrant| tournament.byes.iter().filter(|bye| bye.entrant == entrant && bye.round < round).count();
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
                games.is_empty() && active.iter().all(|&other| earlier_byes(other) >= earlier_byes(entrant))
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
    let is_claimed = |game: &&Fixture| {
        let is_there =
            |&entrant: &usize| Some(entrant) != game.forfeited_by && !tournament.entrants[entrant].withdrawn;
        game.forfeited_by.is_some() && game.entrants.iter().any(is_there)
    };
    let forfeits = tournament.fixtures.iter().filter(is_claimed).count();
    let total = Points::level(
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
            standings.iter().find(|row| row.entrant == other).unwrap().tally.points
        };
        assert_eq!(row.tiebreak, opponents.iter().map(points).sum::<Points>());
    }
}

#[test]
fn every_tournament_ends_with_points_that_add_up_whatever_happens_in_it() {
    let pupil = |number: usize| format!("Pupil {number}").parse::<Entry>().unwrap();
    for seed in 0..cases(63) {
        let (folder, mut rng, entrants) = (tempdir().unwrap(), Rng::with_seed(seed), 2 + seed as usize % 63);
        println!("seed {seed}");
        let store = Store::at(folder.path());
        let rounds = (entrants < 12 && rng.bool()).then(|| rng.usize(1..entrants));
        let games = if entrants < 12 && rng.bool() { 4 } else { 2 };
        let mut session = Session::open(&store, Scope::Everything, 0);
        let plan = Plan::new((0..entrants).map(pupil).collect(), games, rounds).unwrap();
        session.apply(Command::StartTournament(board("classic"), plan)).unwrap();
        assert_eq!(tournament(&session).system == System::RoundRobin, entrants <= 8 && rounds.is_none());

        let (mut round, mut results) = (0, 0);
        for step in 0.. {
            assert!(step < 5_000);
            let now = tournament(&session);
            if now.system != System::RoundRobin && std::mem::replace(&mut round, now.rounds_paired()) < round
            {
                check_round(now);
            }
            if now.is_over() {
                break;
            }
            // A mishap may be refused, but never changes a result.
            match rng.u8(..120) {
                0 => drop(session.apply(Command::Withdraw(rng.usize(..now.entrants.len())))),
                1 | 2 => drop(session.apply(Command::Enter(pupil(rng.usize(..entrants + 3))))),
                3..8 => drop(session.apply(Command::Postpone)),
                8 if entrants < 20 || rng.bool() => {
                    let before = now.clone();
                    session.close().unwrap();
                    session = Session::open(&store, Scope::Everything, 0);
                    assert!(*tournament(&session) == before);
                }
                _ if session.view().turn().is_none() => session.apply(Command::NewGame).unwrap(),
                9..25 => {
                    TIE.split(' ').for_each(|digit| {
                        session.apply(Command::Place(board("classic").read_square(digit).unwrap())).unwrap()
                    });
                    results += 1;
                }
                _ => {
                    session.apply(Command::Resign(rng.choice(Mark::BOTH).unwrap())).unwrap();
                    results += 1;
                }
            }
            assert_eq!(tournament(&session).played(), results);
        }
        check_table(tournament(&session));
        assert!(!tournament(&session).champions().is_empty() && tournament(&session).scheduled() == results);
        // Forfeits and byes stay out of the records.
        session.count();
        assert_eq!((session.settle(), session.view().scores().games()), (Vec::new(), results));
    }
}
