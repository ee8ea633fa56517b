//! What moves cost. Depth is an allowance, which unlikely moves and settled questions use up faster.
//!
//! The constants here and elsewhere in the search were tuned together, in its games against itself at about
//! 25 ms a move, with a charge for the time taken.

use crate::solver::grid::Threat;

/// What every move costs, and every answer to an open three.
const MOVE_COST: f32 = 1.05;
const DEFENCE_COST: f32 = 0.45;
/// Added for every move, times the doubt about the likeliest one, so that clear lines go deeper.
const DOUBT_COST: f32 = 0.86;
/// Added for every move, for each point between the guess and beta, so that close calls go deeper.
const LEAD_COST: f32 = 0.0009;
const GREATEST_LEAD: i32 = 600;
/// Taken off for a move that makes an open three or a four.
const THREAT_DISCOUNT: f32 = 0.15;
/// A threat gets an answer unless it overdraws the depth by this much.
const THREAT_OVERDRAFT: f32 = 1.5;
/// Added for later moves, times their logit's gap to the highest, and times the logarithm of their place.
const GAP_COST: f32 = 1.35;
const LATE_COST: f32 = 0.82;
/// Those two grow by this share for each unit of depth above the usual, up to a limit.
const STEEPENING: f32 = 0.02;
const USUAL_DEPTH: f32 = 3.0;
const STEEPEST_DEPTH: f32 = 16.0;
/// A move that would overdraw the depth by more than this is skipped.
const OVERDRAFT: f32 = 2.9;
/// The same, while every move so far has lost.
const DESPERATE_OVERDRAFT: f32 = 8.0;

/// The depth that the moves of one node are searched to.
pub(super) struct Allowance {
    left: f32,
    steepness: f32,
}

impl Allowance {
    /// `doubt` is that of the node's shortlist, and `lead` is how far its guess is from beta.
    pub fn new(depth: f32, is_defending: bool, doubt: f32, lead: i32) -> Allowance {
        let base = if is_defending { DEFENCE_COST } else { MOVE_COST };
        Allowance {
            left: depth - base - DOUBT_COST * doubt - LEAD_COST * lead.min(GREATEST_LEAD) as f32,
            steepness: 1.0 + STEEPENING * (depth.min(STEEPEST_DEPTH) - USUAL_DEPTH),
        }
    }

    /// What is left after a move that makes this threat, before any reduction.
    pub fn after(&self, threat: Threat) -> f32 {
        self.left + if threat >= Threat::Three { THREAT_DISCOUNT } else { 0.0 }
    }

    pub fn reduction(&self, place: usize, gap: f32) -> f32 {
        self.steepness * reduction(place, gap)
    }

    pub fn affords(&self, place: usize, gap: f32, is_desperate: bool) -> bool {
        let overdraft = if is_desperate { DESPERATE_OVERDRAFT } else { OVERDRAFT };
        place == 0 || self.reduction(place, gap) <= self.left + overdraft
    }
}

/// The depth that the move in this place, counted from 0, loses beside the first.
pub(super) fn reduction(place: usize, gap: f32) -> f32 {
    // The logarithm, read roughly from a float's bits.
    let log = (((place + 1) as f32).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
    GAP_COST * gap + LATE_COST * std::f32::consts::LN_2 * log
}

/// The depth after a move, raised if need be so that its open three is answered before the network is asked.
pub(super) fn enough_to_answer(threat: Threat, depth: f32) -> f32 {
    let makes_three = matches!(threat, Threat::Three | Threat::DoubleThree | Threat::FourThree);
    if makes_three && depth > -THREAT_OVERDRAFT { depth.max(f32::MIN_POSITIVE) } else { depth }
}
