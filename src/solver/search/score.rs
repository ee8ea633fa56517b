//! The search's scores: log-odds for the side to move, and beyond those, wins that it has seen to the end.

/// A win on the square. Each ply before it takes one away.
pub(super) const WIN: i32 = 30_000;
/// Scores beyond this are wins.
pub(super) const DECIDED: i32 = 20_000;
/// The most that the network can give.
pub(super) const CERTAIN: i32 = 3_000;
/// The score of log-odds of one.
const SCALE: f32 = 200.0;

pub(super) fn from_log_odds(log_odds: f32) -> i32 {
    ((log_odds * SCALE) as i32).clamp(-CERTAIN, CERTAIN)
}

/// The score of a position `plies` earlier on the same line, or later if that is negative.
pub(super) fn delayed(score: i32, plies: i32) -> i32 {
    if score.abs() > DECIDED { score - plies * score.signum() } else { score }
}

/// The scores that matter: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub alpha: i32,
    pub beta: i32,
}

impl Bounds {
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    pub fn flipped(self) -> Bounds {
        Bounds { alpha: -self.beta, beta: -self.alpha }
    }

    /// Moves a score that lies outside by this share of the way to the bounds. Wins and losses stay as they are.
    pub fn draw_in(self, score: i32, share: f32) -> i32 {
        let nearest = score.max(self.alpha).min(self.beta);
        if score.abs().max(nearest.abs()) >= CERTAIN {
            return score;
        }
        score + (share * (nearest - score) as f32) as i32
    }
}

/// How good a move or a position seems. The search skips unlikely moves, so even a win is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Estimate(pub(super) i32);

impl Estimate {
    pub const EVEN: Estimate = Estimate(0);

    /// The share of the points that the player can expect, from 0 to 1.
    pub fn chance(self) -> f32 {
        1.0 / (1.0 + libm::expf(-self.0 as f32 / SCALE))
    }

    /// Whether one side is so far ahead that a proof is worth a try.
    pub fn is_lopsided(self) -> bool {
        !(0.15..=0.85).contains(&self.chance())
    }

    /// Whether the search followed every line that it tried to a win.
    pub fn seems_won(self) -> bool {
        self.0 > DECIDED
    }

    pub fn seems_lost(self) -> bool {
        self.0 < -DECIDED
    }
}

impl std::ops::Neg for Estimate {
    type Output = Estimate;

    fn neg(self) -> Estimate {
        Estimate(-self.0)
    }
}
