//! Pairing strategies. If disjoint pairs of free squares lie on all of the attacker's lines, the defender
//! answers each mark with its partner, and the attacker never completes a line.
//!
//! Lines that overlap can share a pair, so they are gathered in groups. Giving each group two squares of its
//! own is then a bipartite matching. Where the squares run short, a group is split in two, so that its halves
//! can reach the less crowded squares at their ends.

use std::cmp::Reverse;

use crate::solver::bits::Bits;

/// The most splits that are tried for one pairing, which bounds its time on a large board.
const MOST_SPLITS: i32 = 40;

/// The lines `first..=last`, which one pair is to cover.
#[derive(Clone, Copy)]
struct Group<const S: usize> {
    first: u16,
    last: u16,
    /// How many squares of its pair it has yet to be given.
    need: u16,
    /// The free squares that lie on all of its lines.
    core: Bits<S>,
    /// While it is in need: the squares that it could reach by moving others aside, all of which are taken.
    crowded: Bits<S>,
}

/// A matching of squares to groups of lines, which may still leave some groups short.
pub struct PairingStrategy<'a, const S: usize> {
    /// The free squares of each line, in order along each row, column and diagonal.
    lines: &'a [Bits<S>],
    groups: Vec<Group<S>>,
    /// For each square in `used`, the group that holds it.
    holders: [[u16; 64]; S],
    /// The squares of the pairs.
    pub used: Bits<S>,
    /// The squares to leave unused where there is a choice.
    avoided: Bits<S>,
    /// The free squares that would be left over if every group had its pair.
    pub spare: i32,
    /// The squares that the groups lack without a split, as far as is known.
    pub missing: i32,
}

impl<'a, const S: usize> PairingStrategy<'a, S> {
    /// Groups the lines, and gives out no squares yet.
    pub fn new(lines: &'a [Bits<S>], avoided: Bits<S>) -> Self {
        let mut groups: Vec<Group<S>> = Vec::with_capacity(lines.len());
        let mut free = Bits::EMPTY;
        for (number, &line) in (0..).zip(lines) {
            free |= line;
            match groups.last_mut() {
                Some(group) if (group.core & line).has_several() => {
                    group.core &= line;
                    group.last = number;
                }
                _ => groups.push(Group {
                    first: number,
                    last: number,
                    need: 2,
                    core: line,
                    crowded: Bits::EMPTY,
                }),
            }
        }
        let spare = free.len() as i32 - 2 * groups.len() as i32;
        PairingStrategy {
            lines,
            groups,
            holders: [[0; 64]; S],
            used: Bits::EMPTY,
            avoided,
            spare,
            missing: (-spare).max(0),
        }
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// Tries to give every group its pair. After a failure only its counts are of use.
    pub fn complete(&mut self) -> bool {
        if self.spare < 0 {
            return false;
        }
        self.missing = 0;
        let mut crowded = Bits::EMPTY;
        for group in 0..self.groups.len() {
            while self.groups[group].need > 0 {
                // A square from which one search found no way out is no use to the next.
                let mut visited = crowded;
                if !self.augment(group, &mut visited) {
                    crowded = visited;
                    break;
                }
                self.groups[group].need -= 1;
            }
            self.missing += i32::from(self.groups[group].need);
        }
        // Splits use up spare squares, and seldom succeed without about two of them for each that is missing.
        let is_hopeful = 2 * self.missing - 1 <= self.spare;
        // Each split finds at most two of the missing squares, and a wider board has more ways to split.
        let mut splits = MOST_SPLITS.min(1 + self.missing * (1 + S as i32) / 2);
        self.missing == 0 || is_hopeful && self.split_until_paired(&mut splits)
    }

    /// For a complete pairing: the squares that it could do without, one at a time, and the unused squares that
    /// it would take in their place.
    pub fn loose_squares(&self) -> (Bits<S>, Bits<S>) {
        let (mut loose, mut substitutes) = (Bits::EMPTY, Bits::EMPTY);
        let mut pairs = vec![Bits::EMPTY; self.groups.len()];
        self.used.iter().for_each(|square| pairs[self.holder(square)].insert(square));
        for (group, &pair) in self.groups.iter().zip(&pairs) {
            let Some(substitute) = (group.core - self.used).first() else { continue };
            // Each substitute widens the zone, so only a group that holds an avoided square takes one.
            if (pair - loose).meets(self.avoided) {
                substitutes.insert(substitute);
                loose.insert(substitute);
                // A group that can take a loose square can let go of either of its own, which are then loose too.
                let frees_more = |loose| {
                    self.groups
                        .iter()
                        .zip(&pairs)
                        .find(|&(group, &pair)| group.core.meets(loose) && !pair.is_subset(loose))
                };
                while let Some((_, &pair)) = frees_more(loose) {
                    loose |= pair;
                }
            }
        }
        (loose, substitutes)
    }

    fn holder(&self, square: usize) -> usize {
        self.holders[square / 64 % S][square % 64].into()
    }

    /// Gets a group one more square, along an augmenting path.
    fn augment(&mut self, group: usize, visited: &mut Bits<S>) -> bool {
        let core = self.groups[group].core;
        let unused = core - self.used;
        let found = (unused - self.avoided).first().or(unused.first()).or_else(|| {
            let unvisited = core - *visited;
            *visited |= unvisited;
            unvisited.iter().find(|&square| {
                let holder = self.holder(square);
                holder != group && self.augment(holder, visited)
            })
        });
        let Some(square) = found else { return false };
        self.used.insert(square);
        self.holders[square / 64 % S][square % 64] = group as u16;
        true
    }

    /// Backtracks over the splits that ease the smallest crowded set.
    fn split_until_paired(&mut self, splits: &mut i32) -> bool {
        let (mut smallest, mut all_crowded, mut missing) = (Bits::FULL, Bits::EMPTY, 0);
        for number in 0..self.groups.len() {
            let Group { need, crowded, .. } = self.serve(number);
            if need == 0 {
                continue;
            }
            if crowded.len() < smallest.len() {
                smallest = crowded;
            }
            all_crowded |= crowded;
            // A split finds at most two of the missing squares, and uses up two spare ones.
            missing += i32::from(need);
            if missing > self.spare {
                return false;
            }
        }
        if missing == 0 {
            return true;
        }
        let mut cuts = if *splits > 0 { self.cuts(smallest, all_crowded) } else { Vec::new() };
        while *splits > 0
            && let Some(roomiest) = (0..cuts.len()).min_by_key(|&place| Reverse(cuts[place].0))
        {
            let (_, group, cut) = cuts.remove(roomiest);
            *splits -= 1;
            let mut split = self.split(group.into(), cut);
            if split.split_until_paired(splits) {
                *self = split;
                return true;
            }
        }
        false
    }

    /// Gives a group what it needs, unless it is known to be stuck, and returns it as it then is.
    fn serve(&mut self, number: usize) -> Group<S> {
        while self.groups[number].need > 0 && self.groups[number].crowded.is_empty() {
            let mut visited = Bits::EMPTY;
            if self.augment(number, &mut visited) {
                self.groups[number].need -= 1;
            } else {
                self.groups[number].crowded = visited;
            }
        }
        self.groups[number]
    }

    /// The splits that would ease `crowded`, each as the room that its halves would have, its group, and the
    /// last line of its first half.
    fn cuts(&self, crowded: Bits<S>, all_crowded: Bits<S>) -> Vec<(u32, u16, u16)> {
        let mut cuts = Vec::with_capacity(self.lines.len());
        // How many squares of a core are not taken, up to the two that are of use. That needs no population count.
        let outside = |core: Bits<S>, taken: Bits<S>| {
            u32::from(!core.is_subset(taken)) + u32::from((core - taken).has_several())
        };
        for (number, group) in (0..).zip(&self.groups).filter(|(_, group)| group.core.is_subset(crowded)) {
            for cut in group.first..group.last {
                let (one, other) = (self.core(group.first, cut), self.core(cut + 1, group.last));
                // The halves take four squares, and must take fewer crowded ones than the whole did.
                if outside(one, crowded) + outside(other, crowded) >= 3 {
                    let room = |core| outside(core, self.used) + outside(core, all_crowded);
                    cuts.push((room(one) + room(other), number, cut));
                }
            }
        }
        cuts
    }

    fn split(&self, number: usize, cut: u16) -> Self {
        let mut split = PairingStrategy { groups: Vec::with_capacity(self.groups.len() + 1), ..*self };
        split.groups.extend_from_slice(&self.groups);
        let whole = self.groups[number];
        for square in (whole.core & self.used).iter().filter(|&square| self.holder(square) == number) {
            split.used = split.used.without(square);
        }
        for group in split.groups.iter_mut().filter(|group| group.crowded.meets(whole.core)) {
            group.crowded = Bits::EMPTY;
        }
        let half =
            |first, last| Group { first, last, need: 2, core: self.core(first, last), crowded: Bits::EMPTY };
        split.groups[number] = half(whole.first, cut);
        split.groups.push(half(cut + 1, whole.last));
        split.spare -= 2;
        split
    }

    /// The lines of a group are in order, so what the first and the last share lies on all of them.
    fn core(&self, first: u16, last: u16) -> Bits<S> {
        let lines = &self.lines[first.into()..=last.into()];
        let core = lines[0] & lines[lines.len() - 1];
        debug_assert!(lines.iter().all(|&line| core.is_subset(line)));
        core
    }
}
