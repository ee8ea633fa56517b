//! How the exhaustive search guesses the work that a position needs. The guesses steer that search, and never
//! decide a result.

use super::Limit;
use super::exhaustive::Ruleset;
use super::pairing::PairingStrategy;
use crate::solver::bits::Bits;

pub const FEATURES: usize = 10;

/// Estimates of the work needed to prove a node, and to disprove it.
#[derive(Clone, Copy, Debug)]
pub struct ProofNumbers {
    pub proof: f32,
    pub disproof: f32,
}

impl ProofNumbers {
    pub const INFINITE: ProofNumbers = ProofNumbers { proof: f32::INFINITY, disproof: f32::INFINITY };

    /// The numbers are kept so far from zero and from infinity that their sums and ratios are finite.
    pub fn new(proof: f32, disproof: f32) -> ProofNumbers {
        ProofNumbers { proof: proof.clamp(1e-12, 1e24), disproof: disproof.clamp(1e-12, 1e24) }
    }

    /// The same numbers, as the other side sees them.
    pub fn flipped(self) -> ProofNumbers {
        ProofNumbers { proof: self.disproof, disproof: self.proof }
    }

    pub fn are_under(self, thresholds: ProofNumbers) -> bool {
        self.proof < thresholds.proof && self.disproof < thresholds.disproof
    }
}

/// What a position's numbers are guessed from, in the order of a [`Tuning`]'s weights. `lines` has the gaps of the
/// defender's lines and of the attacker's.
pub fn features<const S: usize>(
    lines: &[Vec<Bits<S>>; 2],
    is_threatened: bool,
    live_squares: Bits<S>,
    pairing: &PairingStrategy<S>,
) -> [f32; FEATURES] {
    let (mut potentials, mut threes) = ([0.0; 2], [0.0; 2]);
    for (side, lines) in lines.iter().enumerate() {
        for need in lines.iter().map(|line| line.len()) {
            potentials[side] += line_weight(need);
            threes[side] += f32::from(need == 2);
        }
    }
    let [squares, spare, groups, missing] =
        [live_squares.len() as i32, pairing.spare, pairing.groups() as i32, pairing.missing]
            .map(|count| count as f32);
    [
        1.0,
        potentials[1],
        potentials[0],
        threes[1],
        threes[0],
        is_threatened.into(),
        squares,
        spare,
        groups,
        missing,
    ]
}

/// The guesses for one side's positions in one kind of game. `examples/tune.rs` tunes them.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The weights of the [`features`] in the binary logarithms of a new position's numbers.
    pub proof: [f32; FEATURES],
    pub disproof: [f32; FEATURES],
    /// A square weighs as much as its share of the potentials. These multiply the mover's lines and the
    /// opponent's, where they lack two marks, three, and more.
    pub line_factors: [[f32; 3]; 2],
    /// The guessed cost of the heaviest move, as log2 of its ratio to the position's proof number, and what each
    /// place further down the order adds to that.
    pub first_cost: f32,
    pub cost_per_rank: f32,
    /// What a move's penalty gains for each unit by which it is lighter than the heaviest.
    pub penalty_per_weight: f32,
    /// The guessed cost of refuting every move, as log2 of its ratio to the position's disproof number.
    pub failure_cost: f32,
    /// The 1 + ε trick: the search stays with a move until it costs this many times the next best. The first is
    /// for a move's first visit.
    pub switch_ratios: [f32; 2],
}

/// For the defender's positions, and for the attacker's.
pub fn tunings(rules: Ruleset) -> &'static [Tuning; 2] {
    match rules {
        Ruleset::Real(Limit::Unlimited) => &UNLIMITED,
        Ruleset::Real(Limit::Moves(_)) => &LIMITED,
        Ruleset::MakerBreaker => &MAKER_BREAKER,
    }
}

static UNLIMITED: [Tuning; 2] = [
    Tuning {
        proof: [-5.57, 3.57, -2.75, 1.06, -1.77, -0.22, 0.06, 0.07, 0.45, 0.00],
        disproof: [21.26, -4.32, 2.77, -1.07, 1.13, -3.13, -0.16, 0.09, -0.01, 0.00],
        line_factors: [[0.89, 1.44, 0.40], [0.28, 0.83, 1.00]],
        first_cost: -4.39,
        cost_per_rank: 0.71,
        penalty_per_weight: 0.91,
        failure_cost: -2.25,
        switch_ratios: [1.49, 1.31],
    },
    Tuning {
        proof: [15.53, -1.39, 3.82, -1.13, 0.04, 1.44, -0.49, 0.32, 0.00, 0.00],
        disproof: [4.23, 2.04, -1.83, 1.31, -0.64, -2.40, 0.20, -0.07, -0.10, 0.00],
        line_factors: [[3.51, 2.35, 0.82], [2.98, 0.53, 1.00]],
        first_cost: -3.25,
        cost_per_rank: 0.68,
        penalty_per_weight: 1.22,
        failure_cost: -0.33,
        switch_ratios: [2.38, 2.90],
    },
];

static LIMITED: [Tuning; 2] = [
    Tuning {
        proof: [-1.06, 1.26, 0.0, -0.68, -0.84, 2.02, 0.0, 0.0, 0.0, 0.0],
        disproof: [14.04, 0.04, 0.0, 0.16, 1.3, -5.69, 0.0, 0.0, 0.0, 0.0],
        line_factors: [[19.96, 5.23, 0.05], [0.19, 1.43, 1.0]],
        first_cost: 0.17,
        cost_per_rank: 1.18,
        penalty_per_weight: 0.97,
        failure_cost: -0.73,
        switch_ratios: [1.87, 290.44],
    },
    Tuning {
        proof: [7.94, -0.19, 0.0, -0.58, 1.46, 2.77, 0.0, 0.0, 0.0, 0.0],
        disproof: [5.81, 1.0, 0.0, 1.11, -0.77, -5.17, 0.0, 0.0, 0.0, 0.0],
        line_factors: [[9.56, 10.42, 0.89], [6.79, 0.2, 1.0]],
        first_cost: 0.49,
        cost_per_rank: 0.59,
        penalty_per_weight: 1.22,
        failure_cost: -1.61,
        switch_ratios: [31.57, 30.38],
    },
];

static MAKER_BREAKER: [Tuning; 2] = [
    Tuning {
        proof: [18.38, 5.71, 0.0, -2.65, 0.0, 1.46, -0.31, -0.17, -0.98, 0.32],
        disproof: [24.58, -8.08, 0.0, -0.64, 0.0, -2.13, -0.09, -0.2, 0.38, 0.15],
        line_factors: [[1.08, 0.94, 0.2], [0.65, 0.63, 1.0]],
        first_cost: -2.14,
        cost_per_rank: 2.0,
        penalty_per_weight: 0.18,
        failure_cost: 1.19,
        switch_ratios: [1.03, 1.04],
    },
    Tuning {
        proof: [24.94, -4.45, 0.0, -0.54, 0.0, 0.57, 0.12, 0.03, 0.21, -0.31],
        disproof: [19.96, 5.74, 0.0, 0.04, 0.0, 1.07, -0.53, -0.24, -0.05, 0.46],
        line_factors: [[2.7, 2.3, 2.89], [0.73, 1.02, 1.0]],
        first_cost: -1.35,
        cost_per_rank: 1.41,
        penalty_per_weight: 3.09,
        failure_cost: -0.27,
        switch_ratios: [1.03, 3.52],
    },
];

impl Tuning {
    pub fn numbers(&self, features: [f32; FEATURES]) -> ProofNumbers {
        let guess =
            |weights: &[f32]| exp2(weights.iter().zip(features).map(|(weight, value)| weight * value).sum());
        ProofNumbers::new(guess(&self.proof), guess(&self.disproof))
    }

    /// The moves, heaviest first, each with its penalty and a guess at its numbers. `lines` has the gaps of the
    /// mover's lines and of the opponent's, and `numbers` are the position's own.
    pub fn guesses<const S: usize>(
        &self,
        moves: Bits<S>,
        lines: [&[Bits<S>]; 2],
        numbers: ProofNumbers,
    ) -> impl Iterator<Item = (u16, f32, ProofNumbers)> {
        let mut weights = [[0f32; 64]; S];
        let weights = weights.as_flattened_mut();
        for (lines, factors) in lines.into_iter().zip(self.line_factors) {
            for &line in lines.iter().filter(|line| line.meets(moves)) {
                let weight = line_weight(line.len()) * factors[line.len().clamp(2, 4) as usize - 2];
                (line & moves).iter().for_each(|square| weights[square] += weight);
            }
        }
        // Positive floats are in the same order as their bits, and one number sorts much faster than a tuple.
        let mut ranked = Vec::with_capacity(moves.len() as usize);
        ranked.extend(moves.iter().map(|square| u64::from(weights[square].to_bits()) << 16 | square as u64));
        ranked.sort_unstable();
        let weight = |packed: u64| f32::from_bits((packed >> 16) as u32);
        let heaviest = ranked.last().map_or(0.0, |&packed| weight(packed));
        let proof = numbers.disproof * exp2(self.failure_cost) / ranked.len() as f32;
        ranked.into_iter().rev().enumerate().map(move |(rank, packed)| {
            let disproof = numbers.proof * exp2(self.first_cost + self.cost_per_rank * rank as f32);
            let penalty = 1.0 + self.penalty_per_weight * (heaviest - weight(packed));
            (packed as u16, penalty, ProofNumbers::new(proof, disproof))
        })
    }
}

/// A line's share of the Erdős-Selfridge potential, which is how many lines a side would complete if the squares
/// were dealt at random.
pub fn line_weight(need: u32) -> f32 {
    f32::from_bits((127 - need) << 23)
}

/// Two to a power, by straight lines between the whole powers. It is built from a float's own bits.
fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-100.0, 100.0) + 127.0) * (1 << 23) as f32) as u32)
}
