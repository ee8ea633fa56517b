//! What the threats on a grid force. Everything here is sound: it may miss a win, but never invents one.

use std::cmp::Reverse;

use super::{Class, Grid, STEPS, SquareIndex, SquareSet, Threat, off_centre};
use crate::engine::Mark;

/// A win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: SquareIndex,
    /// It takes no more than this many moves, by both sides.
    pub plies: u16,
}

/// The most fours that are tried at each step of a win by continuous fours.
const FOURS_TRIED: usize = 16;
const LONGEST_SHORT_LINE: usize = 4;
const FRESH_STARTS: usize = 4;

impl Grid {
    /// A square on which `mark` makes exactly this threat, which must be `DoubleThree` or more.
    #[inline]
    pub fn find(&self, mark: Mark, threat: Threat) -> Option<SquareIndex> {
        if self.count(mark, threat) == 0 {
            return None;
        }
        let among = if threat >= Threat::Four { self.fours(mark) } else { self.active() };
        among.iter().find(|&square| self.threat(mark, square) == threat)
    }

    /// The squares that would finish a line through `square` once `mark` had played there.
    pub fn completions(&self, mark: Mark, square: SquareIndex) -> SquareSet {
        let mut completions = SquareSet::EMPTY;
        self.each_completion(mark, square, |completion| completions.insert(completion));
        completions
    }

    /// The free squares on which `mark` would leave a line lacking no more than `lacking` marks.
    /// `None` if that is too many to keep track of, as it is when even an empty line would do.
    pub fn nearly_lines(&self, mark: Mark, lacking: usize) -> Option<SquareSet> {
        let least = match lacking {
            1 => return Some(*self.fours(mark)),
            _ if lacking + 1 >= self.k => return None,
            2 => Class::CLOSED_THREE,
            3 => Class::CLOSED_TWO,
            _ => return None,
        };
        let is_near =
            |square: &SquareIndex| self.classes(mark, *square).into_iter().any(|class| class >= least);
        Some(self.active().iter().filter(is_near).collect())
    }

    /// The only moves that stop the opponent from making an open four next, or put it off with a four.
    /// `None` if they have no open four to make. Neither side may have a five to make.
    pub fn defences(&self) -> Option<SquareSet> {
        let (me, you) = (self.to_move(), self.to_move().other());
        if !self.can_make(you, Threat::OpenFour) {
            return None;
        }
        let mut defences = *self.fours(you);
        for square in self.fours(you).iter().filter(|&square| self.threat(you, square) == Threat::OpenFour) {
            // Taking one of three completions would still leave two.
            let completions = self.completions(you, square);
            let mut stops = if completions.len() <= 2 { completions } else { SquareSet::EMPTY };
            stops.insert(square);
            defences &= stops;
        }
        defences |= *self.fours(me);
        Some(defences)
    }

    /// The moves worth a search when neither side has a five to make. Unlike the rest here, it is a
    /// heuristic: it leaves out the squares that are on no begun line.
    pub fn candidates(&self) -> SquareSet {
        self.defences().unwrap_or(*self.active())
    }

    /// A few of the roomiest squares on no begun line, where one of them is worth a search: on an empty board, and
    /// where lines are so short that one mark in open space can win. Like `candidates`, it is a heuristic.
    pub fn fresh_starts(&self) -> Vec<SquareIndex> {
        let count = match self.k {
            _ if self.active().is_empty() => 1,
            ..=LONGEST_SHORT_LINE => FRESH_STARTS,
            _ => return Vec::new(),
        };
        let shape = self.board().shape();
        let rank = |square: SquareIndex| {
            let room: usize = self.classes(self.to_move(), square).into_iter().map(Class::index).sum();
            (Reverse(room), off_centre(shape, square.to_square()), square)
        };
        let is_fresh = |&square: &SquareIndex| self.is_free(square) && !self.active().contains(square);
        let mut ranks: Vec<_> = shape.squares().map(SquareIndex::from).filter(is_fresh).map(rank).collect();
        ranks.sort_unstable();
        ranks.into_iter().take(count).map(|(.., square)| square).collect()
    }

    /// A win in one, three or five plies that the threats show with no search. Its length is the shortest.
    #[inline]
    pub fn quick_win(&self) -> Option<Win> {
        let (me, you) = (self.to_move(), self.to_move().other());
        let win = |threat, plies| self.find(me, threat).map(|first| Win { first, plies });
        if self.can_make(me, Threat::Five) {
            return win(Threat::Five, 1);
        }
        if self.can_make(you, Threat::Five) {
            return None;
        }
        if self.can_make(me, Threat::OpenFour) {
            return win(Threat::OpenFour, 3);
        }
        if !self.can_make(you, Threat::Four) {
            return win(Threat::FourThree, 5).or_else(|| win(Threat::DoubleThree, 5));
        }
        if !self.can_make(me, Threat::FourThree) {
            return None;
        }
        // The three goes on to win unless the block of the four is itself a four.
        let wins = |&square: &SquareIndex| {
            self.threat(me, square) == Threat::FourThree
                && self.threat(you, self.block(me, square)) < Threat::Four
        };
        self.fours(me).iter().find(wins).map(|first| Win { first, plies: 5 })
    }

    /// Looks for a victory by continuous fours (VCF), using up one of `tries` for each four that it plays.
    pub fn win_by_fours(&mut self, tries: &mut u32) -> Option<Win> {
        self.quick_win().or_else(|| self.continue_fours(None, tries))
    }

    /// For when there is no quick win. Each four must be in line with the one before, unless it is forced.
    pub(in crate::solver) fn continue_fours(
        &mut self,
        previous: Option<SquareIndex>,
        tries: &mut u32,
    ) -> Option<Win> {
        let (me, you) = (self.to_move(), self.to_move().other());
        if !self.can_make(me, Threat::Four) || self.count(you, Threat::Five) > 1 {
            return None;
        }
        let forced = self.find(you, Threat::Five);
        let mut fours = [SquareIndex::default(); FOURS_TRIED];
        let mut count = 0;
        for square in self.fours(me).iter() {
            let is_worth_trying = match forced {
                Some(block) => square == block,
                None => {
                    self.leads_on(me, square) && previous.is_none_or(|other| self.are_in_line(other, square))
                }
            };
            if is_worth_trying && count < FOURS_TRIED {
                fours[count] = square;
                if self.threat(me, square) >= Threat::FourThree {
                    fours.swap(0, count);
                }
                count += 1;
            }
        }
        for &first in &fours[..count] {
            if self.threat(me, first) == Threat::OpenFour {
                return Some(Win { first, plies: 3 });
            }
            *tries = tries.checked_sub(1)?;
            let block = self.block(me, first);
            self.play(first);
            self.play(block);
            let rest = self.quick_win().or_else(|| self.continue_fours(Some(first), tries));
            self.undo();
            self.undo();
            if let Some(rest) = rest {
                return Some(Win { first, plies: rest.plies + 2 });
            }
        }
        None
    }

    /// Whether a four here leaves the makings of another.
    fn leads_on(&self, mark: Mark, square: SquareIndex) -> bool {
        let threes = self.classes(mark, square).into_iter().filter(|&class| class >= Class::CLOSED_THREE);
        threes.count() > 1
    }

    fn are_in_line(&self, one: SquareIndex, other: SquareIndex) -> bool {
        let (down, across) = (one.row().abs_diff(other.row()), one.col().abs_diff(other.col()));
        (down == 0 || across == 0 || down == across) && down.max(across) < self.k
    }

    /// The square that must be taken after `mark` makes a four here.
    fn block(&self, mark: Mark, four: SquareIndex) -> SquareIndex {
        let mut block = four;
        self.each_completion(mark, four, |completion| block = completion);
        block
    }

    fn each_completion(&self, mark: Mark, square: SquareIndex, mut visit: impl FnMut(SquareIndex)) {
        for (axis, class) in self.classes(mark, square).into_iter().enumerate() {
            if class < Class::FOUR {
                continue;
            }
            let window_start = square.index().wrapping_sub((self.k - 1) * STEPS[axis]);
            for gap in self.window(square, axis).gaps(mark, self.k).filter(|gaps| gaps.is_power_of_two()) {
                let place = gap.trailing_zeros() as usize / 2;
                visit(SquareIndex::from_index(window_start.wrapping_add(place * STEPS[axis])));
            }
        }
    }
}
