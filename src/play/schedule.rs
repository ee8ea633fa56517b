//! The order of play in a round-robin. Saved tournaments resume by game number, so it must not change.

/// Every game, as the entrant who opens and the one who replies. Play goes in legs, in each of which
/// every pair meets once, and a pair's opener changes from leg to leg.
pub fn round_robin(entrants: usize, legs: usize) -> Vec<[usize; 2]> {
    let pairs = circle(entrants);
    // The sum's parity shares out the openings within a leg too.
    let seated = |leg: usize, [a, b]: [usize; 2]| match (a + b + leg) % 2 {
        1 => [a.min(b), a.max(b)],
        _ => [a.max(b), a.min(b)],
    };
    (0..legs).flat_map(|leg| pairs.iter().map(move |&pair| seated(leg, pair))).collect()
}

/// The circle method: all but one move a seat round the table after each round. With an odd number of
/// entrants the fixed seat is empty, and whoever faces it rests.
fn circle(entrants: usize) -> Vec<[usize; 2]> {
    let moving = (entrants - 1) | 1;
    let pair = move |turn: usize, seat: usize| match seat {
        0 => [turn, moving],
        _ => [(turn + seat) % moving, (turn + moving - seat) % moving],
    };
    let round = |turn| (0..=moving / 2).map(move |seat| pair(turn, seat));
    (0..moving).flat_map(round).filter(|pair| pair[1] < entrants).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_opens_equally_often_and_nobody_waits_long() {
        for (entrants, legs) in (2..=8).flat_map(|entrants| [2, 4, 6, 20].map(|legs| (entrants, legs))) {
            let games = round_robin(entrants, legs);
            assert_eq!(games.len(), entrants * (entrants - 1) / 2 * legs);
            for a in 0..entrants {
                for b in (0..entrants).filter(|&b| b != a) {
                    assert_eq!(games.iter().filter(|&&game| game == [a, b]).count(), legs / 2);
                }
                let mut waits: Vec<_> = games.split(|game| game.contains(&a)).map(<[_]>::len).collect();
                waits.pop();
                let longest = waits.into_iter().max().unwrap();
                assert!(
                    longest <= if entrants % 2 == 0 { entrants / 2 } else { entrants - 2 },
                    "{entrants} entrants: a wait of {longest} games"
                );
            }
        }
    }
}
