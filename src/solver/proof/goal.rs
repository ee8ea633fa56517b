//! The question that the proof search answers.

use crate::engine::Mark;

/// The attacker wants a line. The defender only wants to deny them one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

/// How long the attacker may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Unlimited,
    /// This many more of their own moves.
    Moves(u16),
}

impl Limit {
    pub fn allows(self, moves: u16) -> bool {
        match self {
            Limit::Unlimited => true,
            Limit::Moves(most) => moves <= most,
        }
    }

    /// What is left after one move.
    pub fn less_one(self) -> Limit {
        match self {
            Limit::Unlimited => Limit::Unlimited,
            Limit::Moves(most) => Limit::Moves(most.saturating_sub(1)),
        }
    }
}

/// Can the attacker force a line within the limit?
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub mover: Role,
    pub limit: Limit,
}

/// How a goal came out.
#[derive(Clone, Copy, Debug)]
pub struct Answer<Move> {
    pub attacker_wins: bool,
    /// The mover's way to win or to hold, if they have one and not every move will do. For a defender
    /// who loses, it may be a move that resists well.
    pub best: Option<Move>,
}

impl Goal {
    /// The same question, one move later.
    pub fn next(self) -> Goal {
        match self.mover {
            Role::Attacker => Goal { mover: Role::Defender, limit: self.limit.less_one() },
            Role::Defender => Goal { mover: Role::Attacker, limit: self.limit },
        }
    }

    pub fn attacker(self, to_move: Mark) -> Mark {
        match self.mover {
            Role::Attacker => to_move,
            Role::Defender => to_move.other(),
        }
    }

    /// Only the attacker is in a hurry.
    pub fn mover_limit(self) -> Limit {
        match self.mover {
            Role::Attacker => self.limit,
            Role::Defender => Limit::Unlimited,
        }
    }

    pub fn opponent_limit(self) -> Limit {
        match self.mover {
            Role::Attacker => Limit::Unlimited,
            Role::Defender => self.limit,
        }
    }
}
