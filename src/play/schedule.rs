//! The order of play in a round-robin.

/// Every game, as the entrant who opens and the one who replies.
///
/// Play goes in legs, in each of which every pair meets once. The pair that has waited longest plays
/// next, and a pair's opener changes from leg to leg.
pub fn round_robin(entrants: usize, legs: usize) -> Vec<[usize; 2]> {
    let mut games = Vec::new();
    let mut last_played = vec![0; entrants];
    for leg in 0..legs {
        let mut pairs: Vec<_> = (0..entrants).flat_map(|a| (a + 1..entrants).map(move |b| [a, b])).collect();
        let wait_order = |[a, b]: [usize; 2], last: &[usize]| (last[a].min(last[b]), last[a].max(last[b]));
        while let Some(next) = (0..pairs.len()).min_by_key(|&pair| wait_order(pairs[pair], &last_played)) {
            let [a, b] = pairs.remove(next);
            // The sum's parity shares out the openings within a leg too.
            games.push(if (a + b + leg) % 2 == 1 { [a, b] } else { [b, a] });
            (last_played[a], last_played[b]) = (games.len(), games.len());
        }
    }
    games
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
                assert!(longest <= entrants / 2 + 1, "{entrants} entrants: a wait of {longest} games");
            }
        }
    }
}
