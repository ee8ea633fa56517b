//! The Swiss system: each round pairs entrants who have done about as well, and have not met.

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::{Bye, Tournament};
use crate::play::Points;

/// How many pairs [`Lookahead`] may try, which takes about a millisecond.
const LOOKAHEAD_STEPS: u32 = 100_000;

/// One round, by places in the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    /// The higher placed comes first.
    pub pairs: Vec<[usize; 2]>,
    pub bye: Option<usize>,
}

/// Pairs a field of up to 64, which is in order of rank. `unearned` says how much each has been given without
/// playing, and `rounds` how many are still to be paired, with this one.
///
/// The bye goes to someone who has been given least, and as few pairings as possible are repeated. Within those
/// rules the bye goes to the lowest placed, and each entrant, from the top, meets the nearest below.
pub fn pair(unearned: &[usize], rounds: usize, have_met: impl Fn(usize, usize) -> bool) -> Round {
    let field = unearned.len();
    let strangers =
        |a: usize| (0..field).filter(|&b| a != b && !have_met(a, b)).fold(0, |all, b| all | 1 << b);
    let mut edges: Vec<u64> = (0..field).map(strangers).collect();
    // In an odd field the bye is one more opponent.
    if field % 2 == 1 {
        edges.push(0);
        for due in (0..field).filter(|&entrant| Some(&unearned[entrant]) == unearned.iter().min()) {
            edges[due] |= 1 << field;
            edges[field] |= 1 << due;
        }
    }

    // While everyone has half the field still to meet, a round can be paired (by Dirac's theorem).
    let could_run_out =
        edges.iter().any(|edges| (edges.count_ones() as usize) < field.div_ceil(2) + rounds - 1);
    if rounds > 1
        && could_run_out
        && let Some(pairs) = Lookahead::first_round(&edges, rounds)
    {
        let bye = pairs.iter().find(|pair| pair[1] == field).map(|pair| pair[0]);
        return Round { pairs: pairs.into_iter().filter(|pair| pair[1] != field).collect(), bye };
    }

    let bye = if field % 2 == 1 { take_partner(&mut edges, field, (0..field).rev()) } else { None };
    let mut pairs = Vec::new();
    for higher in 0..field {
        pairs.extend(take_partner(&mut edges, higher, higher + 1..field).map(|lower| [higher, lower]));
    }
    let placed = pairs.concat();
    let must_repeat: Vec<_> =
        (0..field).filter(|&each| !placed.contains(&each) && Some(each) != bye).collect();
    pairs.extend(must_repeat.as_chunks().0);
    Round { pairs, bye }
}

/// Pairs a vertex with the first of some candidates that costs no other pair, and takes both out of the graph.
/// `edges` has, for each vertex, a bit for each that it may be paired with.
fn take_partner(edges: &mut [u64], vertex: usize, candidates: impl Iterator<Item = usize>) -> Option<usize> {
    let candidates: Vec<_> = candidates.filter(|&other| edges[vertex] >> other & 1 == 1).collect();
    let first = *candidates.first()?;
    let most_pairs = matching_size(edges, vertex, &candidates);
    // More candidates never make fewer pairs, so a binary search finds the first that is needed.
    let counts: Vec<_> = (1..=candidates.len()).collect();
    let partner = match matching_size(edges, vertex, &[first]) == most_pairs {
        true => first,
        false => {
            candidates[counts
                .partition_point(|&count| matching_size(edges, vertex, &candidates[..count]) < most_pairs)]
        }
    };
    (edges[vertex], edges[partner]) = (0, 0);
    edges.iter_mut().for_each(|edges| *edges &= !(1 << vertex | 1 << partner));
    Some(partner)
}

/// The most pairs that can be made at once, if one vertex may have only these partners.
fn matching_size(edges: &[u64], vertex: usize, partners: &[usize]) -> usize {
    let others = || (0..edges.len()).filter(|&other| other != vertex);
    let among_others = others()
        .flat_map(|a| others().filter(move |&b| a < b && edges[a] >> b & 1 == 1).map(move |b| (a, b)));
    let all = among_others.chain(partners.iter().map(|&partner| (vertex, partner)));
    maximum_matching(&UnGraph::<(), (), usize>::from_edges(all)).len()
}

/// Pairs a round so that the rounds after it can be paired too. That is a hard problem in general, so the search
/// has a limit. Small fields, where it matters, finish within it.
struct Lookahead {
    edges: Vec<u64>,
    pairs: Vec<[usize; 2]>,
    steps: u32,
}

impl Lookahead {
    /// The first of `rounds` pairings of everyone that use no edge twice. Each vertex, from the lowest, takes the
    /// lowest partner that it can. `None` if there is none, or the search gives up.
    fn first_round(edges: &[u64], rounds: usize) -> Option<Vec<[usize; 2]>> {
        let mut search = Lookahead { edges: edges.to_vec(), pairs: Vec::new(), steps: LOOKAHEAD_STEPS };
        search.completes(0, rounds).then(|| search.pairs[..edges.len() / 2].to_vec())
    }

    /// Whether the `unpaired` of this round, and then so many more rounds, can be paired.
    fn completes(&mut self, unpaired: u64, rounds: usize) -> bool {
        if unpaired == 0 {
            let everyone = u64::MAX >> (64 - self.edges.len());
            return rounds == 0 || self.completes(everyone, rounds - 1);
        }
        let first = unpaired.trailing_zeros() as usize;
        let mut partners = self.edges[first] & unpaired;
        while partners != 0 && self.steps > 0 {
            let partner = partners.trailing_zeros() as usize;
            partners &= partners - 1;
            self.steps -= 1;
            // The lower of two always chooses, so only its side of the edge is ever read.
            self.edges[first] ^= 1 << partner;
            self.pairs.push([first, partner]);
            if self.completes(unpaired ^ 1 << first ^ 1 << partner, rounds) {
                return true;
            }
            self.pairs.pop();
            self.edges[first] ^= 1 << partner;
        }
        false
    }
}

impl Tournament {
    pub(super) fn pair_next_round(&mut self) {
        let standings = self.standings();
        let ranked: Vec<_> = standings.iter().filter(|row| !row.withdrawn).map(|row| row.entrant).collect();
        // A win by forfeit stands in the way of a bye, though less than a bye does.
        let unearned =
            |&entrant: &usize| 2 * self.byes_of(entrant) + usize::from(self.has_won_by_forfeit(entrant));
        let unearned: Vec<_> = ranked.iter().map(unearned).collect();
        let met = self.opponents();
        let Round { pairs, bye } =
            pair(&unearned, self.rounds_to_pair(), |a, b| met[ranked[a]] >> ranked[b] & 1 == 1);

        let round = self.rounds_paired() + 1;
        // The leaders play last, so that the tournament is decided in its last games.
        for pair in pairs.into_iter().rev() {
            self.add_pairing(round, pair.map(|place| ranked[place]));
        }
        self.byes.extend(bye.map(|place| Bye { round, entrant: ranked[place] }));
    }

    /// A latecomer plays whoever is sitting this round out, or else sits it out.
    pub(super) fn join_round(&mut self, late: usize) {
        let round = self.rounds_paired();
        let is_paired = self.fixtures.iter().any(|game| game.round == round && game.has_entrant(late));
        if is_paired || self.byes.contains(&Bye { round, entrant: late }) {
            return;
        }
        let met = self.opponents()[late];
        let is_free = |bye: &Bye| {
            bye.round == round && !self.entrants[bye.entrant].withdrawn && met >> bye.entrant & 1 == 0
        };
        if let Some(index) = self.byes.iter().position(is_free) {
            let resting = self.byes.remove(index).entrant;
            self.add_pairing(round, [resting, late]);
        } else if self.byes_of(late) == 0 {
            self.byes.push(Bye { round, entrant: late });
        }
    }

    /// A pairing's games follow one another, so that the two stay at the keyboard.
    fn add_pairing(&mut self, round: usize, [first, second]: [usize; 2]) {
        for leg in 0..self.games_a_pairing {
            let entrants = if leg % 2 == 0 { [first, second] } else { [second, first] };
            self.fixtures.push(self.new_fixture(round, leg, entrants));
        }
    }

    pub(super) fn byes_of(&self, entrant: usize) -> usize {
        self.byes.iter().filter(|bye| bye.entrant == entrant).count()
    }

    fn has_won_by_forfeit(&self, entrant: usize) -> bool {
        self.fixtures.iter().any(|game| game.is_forfeit() && game.points_of(entrant) == Some(Points::WIN))
    }

    /// For each entrant, a bit for each that they have been paired with.
    fn opponents(&self) -> Vec<u64> {
        let mut met = vec![0; self.entrants.len()];
        for [a, b] in self.fixtures.iter().map(|fixture| fixture.entrants) {
            met[a] |= 1 << b;
            met[b] |= 1 << a;
        }
        met
    }
}
