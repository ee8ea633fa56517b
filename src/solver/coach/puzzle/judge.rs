//! Rules on a move in a puzzle, and answers it.

use crate::engine::{Position, Square};
use crate::solver::proof::Limit;
use crate::solver::{Budget, Solver};

/// The most nodes for finding out whether a wrong move would still win in the end.
const HINDSIGHT: u64 = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// The move completes a line.
    Solved,
    /// It still wins in time. `reply` is a defence that holds out longest.
    Right { reply: Square },
    /// After `reply` there is no win in time. There is no reply if the move ends the game in a tie.
    Wrong { reply: Option<Square>, flaw: Flaw },
}

/// Why a move fails. Each is a fact about the position after the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The reply completes the defender's own line.
    Loses,
    /// The move had to complete a line, and did not.
    MissedWin,
    /// It still wins by force, but takes more moves.
    TooSlow,
    /// It made a single threat, and the reply blocks that.
    Blocked,
    /// The reply threatens to win, so the next move has to block.
    Countered,
    /// It forces nothing, and gives the defender time for the reply.
    TooQuiet,
}

/// Rules on `square` in a position that its mover can win in `wins_in` moves, counting this one.
/// `None` if the move is not legal, or if the budget runs out.
pub fn judge(position: &Position, wins_in: u16, square: Square, budget: &Budget) -> Option<Ruling> {
    let (attacker, defender) = (position.to_move(), position.to_move().other());
    let next = position.after(square).ok()?;
    if position.wins_at(attacker, square) {
        return Some(Ruling::Solved);
    }
    if let Some(reply) = next.threats(defender).next() {
        return Some(Ruling::Wrong { reply: Some(reply), flaw: Flaw::Loses });
    }

    let solver = Solver::new(position, budget);
    let rest = Limit::Moves(wins_in).less_one();
    let answer = solver.ask(&[square], attacker, rest, budget)?;
    let block = next.threats(attacker).next();
    if answer.attacker_wins {
        let reply = block.or_else(|| solver.best_defence(&[square], attacker, rest, budget))?;
        return Some(Ruling::Right { reply });
    }

    // Where the defender can hold for good, the reply should show that, and not merely run the clock down.
    let for_good = solver.ask(&[square], attacker, Limit::Unlimited, &budget.at_most(HINDSIGHT));
    let saving_move = for_good.filter(|answer| !answer.attacker_wins).and_then(|answer| answer.best);
    let reply = block.or(saving_move).or(answer.best).or_else(|| solver.resistance(&[square]));
    let reply = reply.filter(|_| next.outcome().is_none());
    let is_counter = |reply| next.after(reply).is_ok_and(|then| then.threats(defender).next().is_some());
    let flaw = if wins_in <= 1 {
        Flaw::MissedWin
    } else if for_good.is_some_and(|answer| answer.attacker_wins) {
        Flaw::TooSlow
    } else if block.is_some() {
        Flaw::Blocked
    } else if reply.is_some_and(is_counter) {
        Flaw::Countered
    } else {
        Flaw::TooQuiet
    };
    Some(Ruling::Wrong { reply, flaw })
}

/// A move that wins within `wins_in` moves, counting itself. `None` if there is none, or the budget runs out.
pub fn winning_move(position: &Position, wins_in: u16, budget: &Budget) -> Option<Square> {
    let answer = Solver::new(position, budget).ask(&[], position.to_move(), Limit::Moves(wins_in), budget)?;
    answer.best.filter(|_| answer.attacker_wins)
}
