//! A position's likeliest moves, small enough to keep in the transposition table.

use crate::solver::grid::{SPOTS, Spot};
use crate::solver::network::Rated;

/// A move, and how far its logit is below the highest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Likely {
    pub spot: Spot,
    pub gap: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Shortlist {
    /// Each is a square's number, plus `SPOTS` for each eighth of its gap.
    moves: [u16; Shortlist::CAPACITY],
    len: u8,
    /// In thirty-seconds.
    doubt: u8,
}

impl Shortlist {
    pub const CAPACITY: usize = 8;

    #[inline(always)]
    pub fn of(rated: &[Rated]) -> Shortlist {
        let mut list = Shortlist { len: rated.len().min(Shortlist::CAPACITY) as u8, ..Shortlist::default() };
        let top = best_below(rated, Rated(i32::MAX));
        let mut next = top;
        for packed in &mut list.moves[..list.len.into()] {
            let eighths = ((8.0 * (top.logit() - next.logit())) as usize).min(63);
            *packed = (eighths * SPOTS + next.spot().index()) as u16;
            next = best_below(rated, next);
        }
        // The likeliest move has a weight of one, so the total is the reciprocal of its probability.
        let total: u32 = rated.iter().map(|other| halving(top.logit() - other.logit())).sum();
        list.doubt = (32.0 * (total as f32 / halving(0.0) as f32).ln()) as u8;
        list
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Minus the logarithm of the likeliest move's probability.
    pub fn doubt(&self) -> f32 {
        f32::from(self.doubt) / 32.0
    }

    /// Likeliest first.
    pub fn iter(&self) -> impl Iterator<Item = Likely> {
        let unpack = |packed| Likely { spot: Spot::from_index(packed), gap: (packed / SPOTS) as f32 / 8.0 };
        self.moves[..self.len.into()].iter().map(move |&packed| unpack(usize::from(packed)))
    }
}

/// A pass with no branches is quicker than keeping a heap, for so few moves.
#[inline(always)]
fn best_below(rated: &[Rated], ceiling: Rated) -> Rated {
    let mut best = i32::MIN;
    for other in rated {
        best = best.max(if other.0 < ceiling.0 { other.0 } else { i32::MIN });
    }
    Rated(best)
}

/// Roughly `65536 * exp(-gap)`, by straight lines between powers of two.
#[inline(always)]
fn halving(gap: f32) -> u32 {
    const PUSHES_OUT_THE_FRACTION: f32 = (1 << 23) as f32;
    let sixteenths =
        (gap.min(20.0) * (16.0 * std::f32::consts::LOG2_E) + PUSHES_OUT_THE_FRACTION).to_bits() & 511;
    ((32 - sixteenths % 16) << 11) >> (sixteenths / 16)
}
