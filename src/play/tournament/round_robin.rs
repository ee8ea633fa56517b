//! The order of play when everyone meets everyone.

use super::Tournament;

/// Puts the opener first. The parity of the sum swaps them from leg to leg, and within a leg has each entrant open
/// about half of their games.
fn seated([a, b]: [usize; 2], leg: usize) -> [usize; 2] {
    if (a + b + leg) % 2 == 1 { [a.min(b), a.max(b)] } else { [a.max(b), a.min(b)] }
}

/// The circle method: all but one move a seat round the table after each round. With an odd number of
/// entrants the fixed seat is empty, and whoever faces it rests.
fn circle(entrants: usize) -> Vec<Vec<[usize; 2]>> {
    let moving = (entrants - 1) | 1;
    let pair = |turn: usize, seat: usize| match seat {
        0 => [turn, moving],
        _ => [(turn + seat) % moving, (turn + moving - seat) % moving],
    };
    let round =
        |turn| (0..=moving / 2).map(|seat| pair(turn, seat)).filter(|pair| pair[1] < entrants).collect();
    (0..moving).map(round).collect()
}

impl Tournament {
    /// Play goes in legs, in each of which every pair meets once, and a pair's opener changes from leg to leg.
    /// Saved data of version 1 numbers its games in this order.
    pub(super) fn pair_everyone(&mut self) {
        let rounds = circle(self.entrants.len());
        for leg in 0..self.games_a_pairing {
            for (round, pairs) in (leg * rounds.len() + 1..).zip(&rounds) {
                for &pair in pairs {
                    self.fixtures.push(self.new_fixture(round, leg, seated(pair, leg)));
                }
            }
        }
    }

    /// Gives a late entrant their games, spread among those that are open so that they get a rest.
    pub(super) fn meet_everyone(&mut self, late: usize) {
        if self.fixtures.iter().any(|fixture| fixture.has_entrant(late)) {
            return;
        }
        let added: Vec<_> = (0..self.games_a_pairing)
            .flat_map(|leg| (0..late).map(move |other| (leg, seated([other, late], leg))))
            .collect();
        let open: Vec<_> = (0..self.fixtures.len()).filter(|&at| self.fixtures[at].is_open()).collect();
        // From the back, so that the places still to be used do not move.
        for (count, &(leg, entrants)) in added.iter().enumerate().rev() {
            let Some(&after) = open.get(count * open.len() / added.len()) else { continue };
            self.fixtures.insert(after + 1, self.new_fixture(self.fixtures[after].round, leg, entrants));
        }
    }
}
