//! How the network's outputs become proof numbers. They steer the search, and never decide a result.
//!
//! The constants were tuned together, for the fewest nodes on won and lost positions from the alpha-beta
//! search's games against itself, at five in a row.

/// An estimate of the work that a proof still needs: a proof number that need not be whole.
pub type Cost = f32;
pub const PROVEN: Cost = 0.0;
/// Every move that the attacker was allowed has failed. That says nothing about the game.
pub const FAILED: Cost = Cost::INFINITY;

/// The cost of a position that looks even, and how steeply it falls with the attacker's log-odds.
const EVEN: f32 = 24.0;
const STEEPNESS: f32 = 0.35;
/// Surprisals and log-odds are cut to this, so that a guess stays far from `FAILED`.
const LARGEST_LOG: f32 = 12.0;

/// How many of the attacker's likeliest moves are tried.
pub const ATTACKS: usize = 32;
/// Added to the guess for an attack that makes neither a three nor a four.
const QUIET_ATTACK: f32 = 5.0;
/// How much an attack's surprisal counts until it is visited, and how much it counts for good.
const FIRST_SURPRISAL: f32 = 0.2;
const LASTING_SURPRISAL: f32 = 0.14;
/// How much it counts against every attack that even the likeliest is uncertain.
const UNCERTAINTY: f32 = 0.07;
/// The search stays with an attack until it costs this many times the next best.
pub const SWITCH_RATIO: f32 = 1.65;
/// Added for each node already spent on a position, so that one which only looks easy is left in the end.
pub const COST_PER_NODE: f32 = 0.01;

/// The least guess for a defence, and how much its probability counts.
const LEAST_DEFENCE: f32 = 0.6;
const DEFENCE_SURPRISAL: f32 = 1.0;
/// After a quiet attack, this many of the likeliest defences are searched beside the pass.
pub const EARLY_DEFENCES: usize = 2;
pub const PASS: Cost = 1.0;
/// Until the pass is refuted the other defences are unknown. They are reckoned at this many times the
/// known ones, and this much more.
pub const UNKNOWN_FACTOR: f32 = 2.7;
pub const UNKNOWN_EXTRA: f32 = 40.0;

/// What the network thinks of one move. A surprisal is minus the logarithm of a probability.
#[derive(Clone, Copy)]
pub struct MovePrior {
    /// The mover's log-odds in the position before the move.
    pub log_odds: f32,
    pub surprisal: f32,
    /// The surprisal of the likeliest move there.
    pub least_surprisal: f32,
}

/// The guess for a position with these log-odds for the attacker.
pub fn of_position(log_odds: f32) -> Cost {
    1.0 + EVEN * exp(-STEEPNESS * log_odds)
}

impl MovePrior {
    pub fn of_attack(self, is_quiet: bool) -> Cost {
        let cost = of_position(self.log_odds) + if is_quiet { QUIET_ATTACK } else { 0.0 };
        cost * exp(FIRST_SURPRISAL * (self.surprisal - self.least_surprisal))
    }

    /// What an attack's cost is multiplied by, for being unlikely.
    pub fn penalty(self) -> f32 {
        exp(LASTING_SURPRISAL * (self.surprisal - self.least_surprisal) + UNCERTAINTY * self.least_surprisal)
    }

    pub fn of_defence(self) -> Cost {
        LEAST_DEFENCE + of_position(-self.log_odds) * exp(-DEFENCE_SURPRISAL * self.surprisal)
    }
}

fn exp(power: f32) -> f32 {
    libm::expf(power.clamp(-LARGEST_LOG, LARGEST_LOG))
}
