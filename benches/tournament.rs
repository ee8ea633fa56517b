//! How long it takes to pair a Swiss round of 64.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tictactoe::engine::builtin;
use tictactoe::play::{Id, Person, Plan, Player, System, Tournament, swiss};

const FIELD: usize = 64;

fn main() {
    println!("slowest of all 63 rounds of one tournament: {:.2?}", longest_tournament());
    let mut rng = Rng::with_seed(1);
    let random = (0..5_000).map(|_| {
        let density = rng.f64().sqrt();
        let met: Vec<_> = (0..FIELD * FIELD).map(|_| rng.f64() < density).collect();
        time_pairing(|a, b| met[a.min(b) * FIELD + a.max(b)])
    });
    println!("slowest of 5,000 random histories: {:.2?}", random.max().unwrap());

    // The last few can only meet those just below the leaders, so each leader's nearest opponents must all
    // be tried and ruled out.
    let shapes = (1..FIELD / 2).flat_map(|few| (0..=FIELD - 2 * few).map(move |leaders| (few, leaders)));
    let traps = shapes.map(|(few, leaders)| {
        time_pairing(|a, b| a.max(b) >= FIELD - few && !(leaders..leaders + few).contains(&a.min(b)))
    });
    println!("slowest of the histories built to mislead it: {:.2?}", traps.max().unwrap());
}

/// The best of three, since one slow run says more about the machine than about the history.
fn time_pairing(have_met: impl Fn(usize, usize) -> bool) -> Duration {
    let once = |_| {
        let started = Instant::now();
        black_box(swiss::pair(&[0; FIELD], 2, &have_met));
        started.elapsed()
    };
    (0..3).map(once).min().unwrap()
}

fn longest_tournament() -> Duration {
    let names = (0..FIELD).map(|number| format!("Pupil {number}").parse().unwrap());
    let players: Vec<_> = names.map(Person::new).map(Player::Human).collect();
    let plan = Plan::new(players, 2, Some(System::Swiss { rounds: FIELD - 1 })).unwrap();
    let mut tournament = Tournament::new(Id(1), Arc::new(builtin::CLASSIC.board()), plan);
    let (mut rng, mut slowest) = (Rng::with_seed(1), Duration::ZERO);
    while !tournament.is_over() {
        for fixture in tournament.fixtures.iter_mut().filter(|fixture| fixture.is_open()) {
            fixture.decision = Some(fixture.decision_for(rng.choice(fixture.entrants)));
        }
        let started = Instant::now();
        tournament.advance();
        slowest = slowest.max(started.elapsed());
    }
    slowest
}
