//! A value for each square and axis, laid out so that a square's neighbours on an axis lie beside it.

use crate::solver::grid::{SIDE, SPOTS, Spot};

/// How many squares away, along a row, column or diagonal, a message is heard.
pub const REACH: usize = 3;
/// The spare places keep one track's ends out of reach of the next.
const TRACK: usize = SIDE + REACH;
/// Rows and columns have one track each for each step along a side, and the diagonals have two.
const FIRST_TRACKS: [usize; 4] = [0, SIDE, 2 * SIDE, 4 * SIDE];
/// A power of two, so that a remainder can stand in for the checks of bounds.
const STARTS: usize = (6 * SIDE * TRACK).next_power_of_two();
const WINDOW: usize = 2 * REACH + 1;

/// For each square and axis, the place of the first square within reach.
static WINDOW_STARTS: [[u16; 4]; SPOTS] = {
    let mut starts = [[0; 4]; SPOTS];
    let mut number = 0;
    while number < 4 * SPOTS {
        let (index, axis) = (number / 4, number % 4);
        let (track, place) = Spot::from_index(index).track(axis);
        starts[index][axis] = ((FIRST_TRACKS[axis] + track) * TRACK + place) as u16;
        number += 1;
    }
    starts
};

#[derive(Clone)]
pub struct Tracks<T>(Box<[T; STARTS + WINDOW]>);

impl<T: Copy + Default> Default for Tracks<T> {
    fn default() -> Self {
        // By way of a vector, since the array is too large for a thread's stack.
        let places = vec![T::default(); STARTS + WINDOW].try_into();
        Tracks(places.unwrap_or_else(|_| unreachable!("the lengths are the same")))
    }
}

impl<T> Tracks<T> {
    #[inline(always)]
    pub fn get(&self, spot: Spot, axis: usize) -> &T {
        &self.0[window_start(spot, axis) + REACH]
    }

    #[inline(always)]
    pub fn set(&mut self, spot: Spot, axis: usize, value: T) {
        self.0[window_start(spot, axis) + REACH] = value;
    }

    /// Those within reach on both sides, without the square's own.
    #[inline(always)]
    pub fn around(&self, spot: Spot, axis: usize) -> [&T; 2 * REACH] {
        let window = &self.0[window_start(spot, axis)..][..WINDOW];
        std::array::from_fn(|i| &window[i + usize::from(i >= REACH)])
    }
}

#[inline(always)]
fn window_start(spot: Spot, axis: usize) -> usize {
    usize::from(WINDOW_STARTS[spot.index()][axis]) % STARTS
}
