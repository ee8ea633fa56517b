use super::state::State;

pub const UNLIMITED: u16 = u16::MAX;

/// The question that a node stands for.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub attacker_to_move: bool,
    /// How many more moves the attacker may make.
    pub moves: u16,
    /// Whether every attacking move must threaten to win. A win found this way is a real one, but a
    /// failure proves nothing about the game.
    pub threats_only: bool,
}

impl Goal {
    /// The same question, one move later.
    pub fn next(self) -> Goal {
        let spent = u16::from(self.attacker_to_move && self.moves != UNLIMITED);
        Goal { attacker_to_move: !self.attacker_to_move, moves: self.moves.saturating_sub(spent), ..self }
    }

    /// Whether the attacker is free to win in any way, at any length.
    pub fn is_open(self) -> bool {
        self.moves == UNLIMITED && !self.threats_only
    }

    /// The moves that the mover and the waiter have for a chain. Only the attacker is in a hurry.
    pub fn chain_moves(self) -> (u16, u16) {
        if self.attacker_to_move { (self.moves, UNLIMITED) } else { (UNLIMITED, self.moves) }
    }

    /// Drops the lines that cannot be completed before the attacker's moves run out.
    pub fn trim<const S: usize, const L: usize>(self, mut state: State<S, L>) -> State<S, L> {
        state.mover.keep_within(self.moves);
        state.waiter.keep_within(self.moves.saturating_sub(self.attacker_to_move.into()));
        state
    }
}
