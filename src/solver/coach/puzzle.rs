//! Puzzles: positions with one quickest way to begin a forced win. They are found by playing careless games
//! and stopping where one comes up, and each move in them is judged by a proof.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use crate::engine::{Board, ByMark, Position, Square};
use crate::solver::proof::Limit;
use crate::solver::search::by_static_weight;
use crate::solver::{Budget, Solver};

/// The work, in nodes, that goes into one puzzle before it is given up. Setting a position up counts as
/// one node for every few lines of the board.
const PUZZLE_NODES: u64 = 1_500_000;
const LINES_PER_NODE: usize = 4;
/// Most positions hold no win, so a short search that finds none is believed.
const FIRST_LOOK_NODES: u64 = 300;
/// The most nodes for showing that nothing else wins as quickly.
const UNIQUENESS_NODES: u64 = 200_000;
/// A board with no more positions than this is searched in full, to show that it has no puzzle.
const FEW_POSITIONS: usize = 6_000;
/// After this many games, a puzzle whose answer is a forced block will do, or a small board is given up.
const GAMES_BEFORE_FALLBACK: usize = 40;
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
        let budget = budget.at_most(PUZZLE_NODES).on_one_thread();
        let mut composer = Composer {
            start: Position::new(Arc::clone(board)),
            wins_in,
            budget,
            rng: Rng::with_seed(seed),
            seen: seen.into_iter().map(canonical_form).collect(),
            fallback: None,
        };
        for game in 0..MOST_GAMES {
            if let Some(puzzle) = composer.play_game() {
                return Ok(puzzle);
            }
            if composer.budget.is_spent() || game >= GAMES_BEFORE_FALLBACK && composer.fallback.is_some() {
                break;
            }
            if game == GAMES_BEFORE_FALLBACK
                && let Some(positions) = composer.every_position()
            {
                return composer.first_among(&positions);
            }
        }
        composer.fallback.ok_or(NoPuzzle::NotFound(wins_in))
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
enum PuzzleCheck {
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
    fallback: Option<Puzzle>,
}

impl Composer {
    /// Both sides go for promising squares, and take back any move that loses too easily.
    fn play_game(&mut self) -> Option<Puzzle> {
        let mut position = self.start.clone();
        let board = Arc::clone(position.board());
        let players = CarelessPlayers::new(&board, self.wins_in, &mut self.rng);
        // Without a few moves that nobody looks at, many games would stop at the same early puzzle.
        let opening = self.rng.usize(..=(board.shape().square_count() / 2).min(4 * usize::from(board.k())));
        let mut tries = 0;
        while tries < TRIES && self.has_room(&position) && !self.budget.is_spent() {
            let square = players.pick(&position, tries > 0, &mut self.rng)?;
            position.play(square).ok()?;
            tries += 1;
            let is_looked_at =
                position.moves().len() > opening || position.threats(position.to_move()).next().is_some();
            let check = if is_looked_at { self.examine(&position) } else { Some(PuzzleCheck::NoWinInSight) };
            match check {
                Some(PuzzleCheck::NoWin | PuzzleCheck::NoWinInSight) if position.outcome().is_none() => {
                    tries = 0;
                    continue;
                }
                Some(PuzzleCheck::Puzzle(answer)) => {
                    let puzzle = Puzzle { position: position.clone(), answer, wins_in: self.wins_in };
                    if self.wins_in == 1 || !position.wins_at(position.to_move().other(), answer) {
                        return Some(puzzle);
                    }
                    self.fallback.get_or_insert(puzzle);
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
    fn examine(&self, position: &Position) -> Option<PuzzleCheck> {
        let (board, mover) = (position.board(), position.to_move());
        self.budget.spend((board.lines().len() / LINES_PER_NODE + 1) as u64);
        let is_in_reach =
            |line| position.needs(mover, line).is_some_and(|need| u16::from(need) <= self.wins_in);
        if position.outcome().is_some() || !(0..board.lines().len()).any(is_in_reach) {
            return Some(PuzzleCheck::NoWin);
        }

        let solver = Solver::new(position, &self.budget);
        let Some(answer) =
            solver.ask(&[], mover, Limit::Moves(self.wins_in), &self.budget.at_most(FIRST_LOOK_NODES))
        else {
            return Some(PuzzleCheck::NoWinInSight);
        };
        if !answer.attacker_wins {
            return Some(PuzzleCheck::NoWin);
        }
        let (answer, budget) = (answer.best?, self.budget.at_most(UNIQUENESS_NODES));
        let rest = Limit::Moves(self.wins_in - 1);
        if self.seen.contains(&canonical_form(position)) || solver.wins(&[], mover, rest, &budget)? {
            return Some(PuzzleCheck::TooEasy);
        }
        // The likeliest rivals come first.
        for square in by_static_weight(position).into_iter().filter(|&square| square != answer) {
            if position.wins_at(mover, square) || solver.wins(&[square], mover, rest, &budget)? {
                return Some(PuzzleCheck::TooEasy);
            }
        }
        Some(PuzzleCheck::Puzzle(answer))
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
                Some(PuzzleCheck::Puzzle(answer)) => {
                    return Ok(Puzzle { position: position.clone(), answer, wins_in });
                }
                Some(PuzzleCheck::NoWin | PuzzleCheck::TooEasy) => {}
                Some(PuzzleCheck::NoWinInSight) | None => failure = NoPuzzle::NotFound(wins_in),
            }
        }
        Err(failure)
    }
}

/// How much each mark on a line multiplies its weight.
const GROWTH: f64 = 4.0;
/// How many times as much a line weighs for a player if it runs through their focus.
const FOCUS_WEIGHT: f64 = 30.0;

/// Two careless players, whose games throw up puzzles. Their habits were chosen for the variety of the puzzles, and for the
/// time that one takes in `benches/solver`.
struct CarelessPlayers {
    /// Each builds lines that cross here, and leaves the square itself for a fork.
    focus: ByMark<Square>,
    /// How much the opponent's lines count beside their own.
    defence_weight: f64,
    /// They do not add to a line that needs fewer marks than this, which would only use it up.
    least_need: u8,
}

impl CarelessPlayers {
    fn new(board: &Board, wins_in: u16, rng: &mut Rng) -> CarelessPlayers {
        // The middle of a random line is on the board, and favours the squares that have most lines.
        let mut random_square = || board.line(rng.usize(..board.lines().len()))[usize::from(board.k()) / 2];
        let first = random_square();
        let distance = |other: &Square| other.row.abs_diff(first.row).max(other.col.abs_diff(first.col));
        let near =
            (0..board.shape().square_count() / usize::from(board.k()).pow(2) + 1).map(|_| random_square());
        let second = near.min_by_key(distance).unwrap_or(first);
        CarelessPlayers {
            focus: ByMark::from_fn(|mark| if mark == board.opener() { first } else { second }),
            // Long lines only grow in games where the players leave each other alone.
            defence_weight: rng.f64().powi(i32::from(board.k()) - 2),
            least_need: rng.u8(2..=if wins_in == 1 { 2 } else { 3 }),
        }
    }

    /// A random move, likelier the more it adds to the mover's lines and takes from the opponent's.
    /// A player who has been `warned` thinks only of the opponent's.
    fn pick(&self, position: &Position, warned: bool, rng: &mut Rng) -> Option<Square> {
        let (board, mover) = (position.board(), position.to_move());
        let focus = self.focus[mover];
        let mut weights = vec![0.0; board.shape().area()];
        for (line, squares) in board.lines().enumerate() {
            let weight = |need: u8| GROWTH.powi(i32::from(board.k() - need));
            let own = match position.needs(mover, line) {
                Some(need) if need < self.least_need || warned => 0.0,
                Some(need) if squares.contains(&focus) => FOCUS_WEIGHT * weight(need),
                // An empty line has no weight, so that play stays together on a large board.
                Some(need) => weight(need) - 1.0,
                None => 0.0,
            };
            let theirs = position.needs(mover.other(), line).map_or(0.0, |need| weight(need) - 1.0);
            let total = own + if warned { theirs } else { self.defence_weight * theirs };
            if total > 0.0 {
                squares.iter().for_each(|&square| weights[board.shape().index(square)] += total);
            }
        }
        if !warned {
            weights[board.shape().index(focus)] = 0.0;
        }

        // The least of these lots falls to each square in proportion to its weight.
        let mut draw_lot = |square| -rng.f64().ln() / (weights[board.shape().index(square)].powi(2) + 1.0);
        let lots = position.legal_moves().map(|square| (draw_lot(square), square));
        lots.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, square)| square)
    }
}

/// The most nodes for finding out whether a wrong move would still win in the end.
const SLOW_WIN_NODES: u64 = 5_000;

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
    let for_good = solver.ask(&[square], attacker, Limit::Unlimited, &budget.at_most(SLOW_WIN_NODES));
    let saving_move = for_good.filter(|answer| !answer.attacker_wins).and_then(|answer| answer.best);
    let reply = block.or(saving_move).or(answer.best).or_else(|| solver.prover.resistance(&[square]));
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
