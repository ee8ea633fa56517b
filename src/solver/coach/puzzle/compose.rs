//! Finds puzzles by playing loose games and stopping where one comes up.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use super::players::Players;
use crate::engine::{Board, Position, Square};
use crate::solver::proof::Limit;
use crate::solver::{Budget, Solver};

/// The work, in nodes, that goes into one puzzle before it is given up. Setting a position up counts as
/// one node for every few lines of the board.
const EFFORT: u64 = 1_500_000;
const LINES_PER_NODE: usize = 4;
/// Most positions hold no win, so a glance that finds none is believed.
const GLANCE: u64 = 300;
/// The most nodes for showing that nothing else wins as quickly.
const SCRUTINY: u64 = 200_000;
/// A board with no more positions than this is searched in full, to show that it has no puzzle.
const FEW_POSITIONS: usize = 6_000;
/// After this many games, a puzzle whose answer is a forced block will do, or a small board is given up.
const PATIENCE: usize = 40;
const MOST_GAMES: usize = 2_000;
/// How many moves are tried in one position before the game is given up.
const TRIES: usize = 8;

/// The side to move wins in exactly `wins_in` of their own moves, and only by starting with `answer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub position: Position,
    pub answer: Square,
    pub wins_in: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPuzzle {
    /// This is proven.
    #[error("this board has no puzzle with a win in {0}")]
    Impossible(u16),
    /// The search gave up, or its budget ran out.
    #[error("no puzzle with a win in {0} was found on this board")]
    NotFound(u16),
}

impl Puzzle {
    /// The same board, length and seed give the same puzzle, unless the budget runs out.
    pub fn compose(board: &Arc<Board>, wins_in: u16, seed: u64, budget: &Budget) -> Result<Puzzle, NoPuzzle> {
        Puzzle::compose_unlike([], board, wins_in, seed, budget)
    }

    /// A puzzle that is none of the positions in `seen`, however they are turned or mirrored.
    pub fn compose_unlike<'a>(
        seen: impl IntoIterator<Item = &'a Position>,
        board: &Arc<Board>,
        wins_in: u16,
        seed: u64,
        budget: &Budget,
    ) -> Result<Puzzle, NoPuzzle> {
        if wins_in == 0 || plies(wins_in) > board.shape().square_count() {
            return Err(NoPuzzle::Impossible(wins_in));
        }
        let budget = budget.at_most(EFFORT).on_one_thread();
        let mut composer = Composer {
            start: Position::new(Arc::clone(board)),
            wins_in,
            budget,
            rng: Rng::with_seed(seed),
            seen: seen.into_iter().map(canonical_form).collect(),
            dull: None,
        };
        for game in 0..MOST_GAMES {
            if let Some(puzzle) = composer.play_game() {
                return Ok(puzzle);
            }
            if composer.budget.is_spent() || game >= PATIENCE && composer.dull.is_some() {
                break;
            }
            if game == PATIENCE
                && let Some(positions) = composer.every_position()
            {
                return composer.first_among(&positions);
            }
        }
        composer.dull.ok_or(NoPuzzle::NotFound(wins_in))
    }
}

/// The moves by both sides in a win of this many.
fn plies(wins_in: u16) -> usize {
    2 * usize::from(wins_in) - 1
}

/// Each mark's square, and whether it is the opener's, in order.
type CanonicalForm = Vec<(Square, bool)>;

/// What is the same for all the positions that differ only by a turn or a reflection of the board.
fn canonical_form(position: &Position) -> CanonicalForm {
    let form = |turn: &dyn Fn(Square) -> Square| {
        let moves = position.moves().iter().enumerate();
        let mut marks: Vec<_> = moves.map(|(ply, &square)| (turn(square), ply % 2 == 0)).collect();
        marks.sort();
        marks
    };
    let turned = position.board().shape().symmetries().map(|symmetry| form(&|square| symmetry.apply(square)));
    turned.fold(form(&|square| square), Ord::min)
}

/// What a position offers its mover, within the puzzle's number of moves.
enum Prospect {
    NoWin,
    NoWinInSight,
    /// There is a quicker win, or several are as quick, or the player has seen this puzzle.
    TooEasy,
    Puzzle(Square),
}

struct Composer {
    start: Position,
    wins_in: u16,
    budget: Budget,
    rng: Rng,
    seen: HashSet<CanonicalForm>,
    /// A puzzle that gives its answer away, since the mover has to block there.
    dull: Option<Puzzle>,
}

impl Composer {
    /// Both sides go for promising squares, and take back any move that loses too easily.
    fn play_game(&mut self) -> Option<Puzzle> {
        let mut position = self.start.clone();
        let board = Arc::clone(position.board());
        let players = Players::new(&board, self.wins_in, &mut self.rng);
        // Without a few moves that nobody looks at, many games would stop at the same early puzzle.
        let opening = self.rng.usize(..=(board.shape().square_count() / 2).min(4 * usize::from(board.k())));
        let mut tries = 0;
        while tries < TRIES && self.has_room(&position) && !self.budget.is_spent() {
            let square = players.pick(&position, tries > 0, &mut self.rng)?;
            position.play(square).ok()?;
            tries += 1;
            let is_looked_at =
                position.moves().len() > opening || position.threats(position.to_move()).next().is_some();
            let prospect = if is_looked_at { self.examine(&position) } else { Some(Prospect::NoWinInSight) };
            match prospect {
                Some(Prospect::NoWin | Prospect::NoWinInSight) if position.outcome().is_none() => {
                    tries = 0;
                    continue;
                }
                Some(Prospect::Puzzle(answer)) => {
                    let puzzle = Puzzle { position: position.clone(), answer, wins_in: self.wins_in };
                    if self.wins_in == 1 || !position.wins_at(position.to_move().other(), answer) {
                        return Some(puzzle);
                    }
                    self.dull.get_or_insert(puzzle);
                }
                _ => {}
            }
            position.undo();
        }
        None
    }

    /// Whether another move would still leave squares enough for the puzzle.
    fn has_room(&self, position: &Position) -> bool {
        position.moves().len() + plies(self.wins_in) < position.board().shape().square_count()
    }

    /// `None` if there was too much to search.
    fn examine(&self, position: &Position) -> Option<Prospect> {
        let (board, mover) = (position.board(), position.to_move());
        self.budget.spend((board.lines().len() / LINES_PER_NODE + 1) as u32);
        let is_in_reach =
            |line| position.needs(mover, line).is_some_and(|need| u16::from(need) <= self.wins_in);
        if position.outcome().is_some() || !(0..board.lines().len()).any(is_in_reach) {
            return Some(Prospect::NoWin);
        }

        let solver = Solver::new(position, &self.budget);
        let Some(answer) = solver.ask(&[], mover, Limit::Moves(self.wins_in), &self.budget.at_most(GLANCE))
        else {
            return Some(Prospect::NoWinInSight);
        };
        if !answer.attacker_wins {
            return Some(Prospect::NoWin);
        }
        let (answer, budget) = (answer.best?, self.budget.at_most(SCRUTINY));
        let rest = Limit::Moves(self.wins_in - 1);
        if self.seen.contains(&canonical_form(position)) || solver.wins(&[], mover, rest, &budget)? {
            return Some(Prospect::TooEasy);
        }
        // The likeliest rivals come first.
        for square in solver.likely_moves().into_iter().filter(|&square| square != answer) {
            if position.wins_at(mover, square) || solver.wins(&[square], mover, rest, &budget)? {
                return Some(Prospect::TooEasy);
            }
        }
        Some(Prospect::Puzzle(answer))
    }

    /// Every position that leaves squares enough for the puzzle, if there are few.
    fn every_position(&self) -> Option<Vec<Position>> {
        let mut positions = vec![self.start.clone()];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(position) = positions.get(next).cloned() {
            next += 1;
            if !self.has_room(&position) {
                continue;
            }
            for child in position.legal_moves().filter_map(|square| position.after(square).ok()) {
                if seen.insert(canonical_form(&child)) {
                    positions.push(child);
                }
            }
            if positions.len() > FEW_POSITIONS {
                return None;
            }
        }
        Some(positions)
    }

    fn first_among(&self, positions: &[Position]) -> Result<Puzzle, NoPuzzle> {
        let wins_in = self.wins_in;
        let mut failure = NoPuzzle::Impossible(wins_in);
        for position in positions {
            match self.examine(position) {
                Some(Prospect::Puzzle(answer)) => {
                    return Ok(Puzzle { position: position.clone(), answer, wins_in });
                }
                Some(Prospect::NoWin | Prospect::TooEasy) => {}
                Some(Prospect::NoWinInSight) | None => failure = NoPuzzle::NotFound(wins_in),
            }
        }
        Err(failure)
    }
}
