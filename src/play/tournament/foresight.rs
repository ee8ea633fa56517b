//! Pairs a round so that the rounds after it can be paired too.
//!
//! That is a hard problem in general, so the search has a limit. Small fields, where it matters, finish.

/// About a millisecond.
const STEPS: u32 = 100_000;

/// The first of `rounds` pairings of everyone that use no edge twice. Each vertex, from the lowest, takes the
/// lowest partner that it can. `None` if there is none, or the search gives up.
pub fn first_round(edges: &[u64], rounds: usize) -> Option<Vec<[usize; 2]>> {
    let mut search = Search { edges: edges.to_vec(), pairs: Vec::new(), steps: STEPS };
    search.completes(0, rounds).then(|| search.pairs[..edges.len() / 2].to_vec())
}

struct Search {
    edges: Vec<u64>,
    pairs: Vec<[usize; 2]>,
    steps: u32,
}

impl Search {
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
