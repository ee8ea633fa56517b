//! The wait between a game's end and the key that starts the next.

use std::time::{Duration, Instant};

use crate::play::Id;

/// A key that is held down repeats more often than this, once it has begun to.
const REPEAT: Duration = Duration::from_millis(150);
const DOUBLE_CLICK: Duration = Duration::from_millis(250);

/// Keeps the key that ended a game from skipping its result too.
pub struct Pause {
    length: Duration,
    /// The game that is over, and when the next may start.
    until: Option<(Id, Instant)>,
}

impl Pause {
    pub fn new(length: Duration) -> Pause {
        Pause { length, until: None }
    }

    pub fn is_double_click(&self, first: Instant) -> bool {
        first.elapsed() < DOUBLE_CLICK.min(self.length)
    }

    /// Starts the pause after a game, unless it has started.
    pub fn begin(&mut self, game: Id, now: Instant) {
        if self.until.is_none_or(|(paused, _)| paused != game) {
            self.until = Some((game, now + self.length));
        }
    }

    /// Whether a key that comes now may start the next game. One that may not keeps the pause going.
    pub fn lets_through(&mut self, game: Id, now: Instant) -> bool {
        self.begin(game, now);
        let Some((_, until)) = self.until.as_mut().filter(|(_, until)| now < *until) else { return true };
        *until = (now + REPEAT).max(*until);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_never_gets_through_but_a_fresh_press_does() {
        let (mut pause, start) = (Pause::new(Duration::from_millis(800)), Instant::now());
        pause.begin(Id(1), start);
        let mut press = |millis| pause.lets_through(Id(1), start + Duration::from_millis(millis));
        assert!(!(660..3_000).step_by(40).any(&mut press));
        assert!(press(3_300));
    }
}
