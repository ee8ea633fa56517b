//! Arithmetic on a block of floats, lane by lane, in loops that the compiler turns into vectors.

use std::ops::{Add, AddAssign, Mul};

use tictactoe::solver::network::weights::{CEILING, LANES, dot};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    pub const ZERO: Block = Block([0.0; LANES]);

    #[inline(always)]
    pub fn sum<const N: usize>(blocks: [&Block; N]) -> Block {
        let mut sum = *blocks[0];
        for &&block in &blocks[1..] {
            sum += block;
        }
        sum
    }

    /// The sum of the lanes.
    #[inline(always)]
    pub fn total(self) -> f32 {
        dot(&self.0, &[1.0; LANES])
    }

    /// With the two lanes of each pair exchanged.
    #[inline(always)]
    pub fn crossed(self) -> Block {
        Block::from_fn(|lane| self.0[lane ^ 1])
    }

    #[inline(always)]
    pub fn clamped(self) -> Block {
        Block::from_fn(|lane| self.0[lane].clamp(0.0, CEILING))
    }

    /// The gradients before a clamp, from those of its outputs.
    #[inline(always)]
    pub fn unless_clamped(self, outputs: Block) -> Block {
        let is_free = |output: f32| (output > 0.0) & (output < CEILING);
        Block::from_fn(|lane| if is_free(outputs.0[lane]) { self.0[lane] } else { 0.0 })
    }

    /// Unlike that of arrays, this is always inlined, which the choice of vectors at run time needs.
    #[inline(always)]
    fn from_fn(lane_of: impl Fn(usize) -> f32) -> Block {
        let mut block = Block::ZERO;
        for (lane, number) in block.0.iter_mut().enumerate() {
            *number = lane_of(lane);
        }
        block
    }
}

impl Add for Block {
    type Output = Block;

    #[inline(always)]
    fn add(self, other: Block) -> Block {
        Block::from_fn(|lane| self.0[lane] + other.0[lane])
    }
}

impl AddAssign for Block {
    #[inline(always)]
    fn add_assign(&mut self, other: Block) {
        *self = *self + other;
    }
}

impl Mul for Block {
    type Output = Block;

    #[inline(always)]
    fn mul(self, other: Block) -> Block {
        Block::from_fn(|lane| self.0[lane] * other.0[lane])
    }
}

impl Mul<f32> for Block {
    type Output = Block;

    #[inline(always)]
    fn mul(self, factor: f32) -> Block {
        self * Block([factor; LANES])
    }
}
