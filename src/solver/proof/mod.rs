//! Answers one kind of question, and never by a guess: can the attacker force a line?
//!
//! No method is best everywhere, so they all take turns, in rounds that double in length. The size of a position
//! decides only how long each turn is.
//!
//! | Method | What it can prove |
//! |---|---|
//! | `exhaustive`, with a rising limit of moves | A short win |
//! | `exhaustive` | Either answer, where few squares are left |
//! | `threats` | A win, on a board of any size |
//! | `maker_breaker`, alone or by way of `tiling` | That there is no win |

pub mod bits;
pub mod exhaustive;
pub mod maker_breaker;
mod pairing;
pub mod table;
pub mod threats;
pub mod tiling;

use exhaustive::{BitGraph, BitPosition, ExhaustiveSearch, Goal, LiveParts, Role, Settled};
use maker_breaker::{Hypergraph, MakerBreaker};
use table::ProofTable;
use threats::ThreatProver;
use tiling::Tile;

use super::Budget;
use super::search::Search;
use crate::engine::{ByMark, Mark, Position, Square};

/// The length of a round is the threat search's turn in it, in nodes.
const FIRST_ROUND: u64 = 128;
const LONGEST_ROUND: u64 = 1 << 32;
/// A method or a question that is unlikely to pay gets a turn this many times shorter.
const LONG_SHOT: u64 = 8;
/// With up to this many squares and lines that matter, the exhaustive search usually finishes. The threat search
/// then waits for this round, since loading the network takes longer than most such proofs.
const SMALL_SQUARES: usize = 64;
const SMALL_LINES: usize = 128;
const FIRST_THREATS_ON_SMALL_BOARD: u64 = 1024;
/// With up to this many squares, the exhaustive search is no long shot.
const MIDDLING_SQUARES: usize = 128;
/// For this many lines, a node of the exhaustive search takes about as long as one of the threat search.
const LINES_PER_NODE: u64 = 64;
/// A node of the Maker-Breaker search takes as long as this many, for each word in a set of squares. Beyond four
/// words its nodes are too slow to be of use.
const MAKER_BREAKER_NODE: u64 = 5;
const MAKER_BREAKER_WORDS: usize = 4;
/// Breaker seldom holds against a greater potential than this, in a proof that can be finished.
const HOPEFUL_POTENTIAL: f32 = 3.7;
/// A position in which Maker has not won after a round this long is probably drawn, so from then on that search
/// gets a growing part of the time, up to this many turns.
const PROBABLY_DRAWN_ROUND: u64 = 1 << 12;
const MOST_MAKER_BREAKER_TURNS: u64 = 16;
/// From this round on, a turn is long enough to be worth a thread of its own.
const FIRST_THREADED_ROUND: u64 = 512;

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

/// The answer to whether the attacker can force a line.
#[derive(Clone, Copy, Debug)]
pub struct Answer<Move> {
    pub attacker_wins: bool,
    /// The mover's way to win or to hold, if they have one and not every move will do. For a defender
    /// who loses, it may be a move that resists well.
    pub best: Option<Move>,
}

/// An attacker, and the answer to their question.
type Resolved = (Mark, Answer<Square>);

/// A method's turn, which may be taken on another thread.
type Turn<'a> = &'a mut (dyn FnMut(&Budget) -> Option<Resolved> + Send);

/// Answers questions about the position that it was made for, and remembers what it has proven.
/// `after` is always a list of further moves, none of which may win.
pub trait Prover {
    /// Works on a question for each attacker, until one is won, all are lost, or the budget is spent.
    fn prove(
        &mut self,
        position: &Position,
        after: &[Square],
        attackers: &[Mark],
        limit: Limit,
        search: &mut Search,
        budget: &Budget,
    ) -> ByMark<Option<Answer<Square>>>;

    /// A move that wins or might stop what the opponent threatens, for when the value does not depend on it.
    fn resistance(&self, after: &[Square]) -> Option<Square>;

    /// Whether so few squares matter that a full proof is a fair hope.
    fn is_small(&self) -> bool;
}

/// The provers are compiled for several widths of bit set. This picks the narrowest that the position fits.
pub fn prover(position: &Position, memory: usize) -> Box<dyn Prover> {
    let parts = LiveParts::of(position);
    let build = match parts {
        _ if BitGraph::<1, 1>::holds(&parts) => Portfolio::<1, 1>::boxed,
        _ if BitGraph::<1, 2>::holds(&parts) => Portfolio::<1, 2>::boxed,
        _ if BitGraph::<2, 4>::holds(&parts) => Portfolio::<2, 4>::boxed,
        _ if BitGraph::<4, 10>::holds(&parts) => Portfolio::<4, 10>::boxed,
        // 32x32 with three in a row has 1,024 squares and 3,720 lines.
        _ => Portfolio::<16, 60>::boxed,
    };
    build(position, parts, memory)
}

/// What each method remembers from one question to the next.
struct Portfolio<const S: usize, const L: usize> {
    tables: SharedTables<S, L>,
    threats: ThreatProver,
}

/// What the methods that work on bit sets share between questions and between threads.
struct SharedTables<const S: usize, const L: usize> {
    graph: BitGraph<S, L>,
    exhaustive: ProofTable<Settled>,
    /// The most that one tree of the exhaustive search may take.
    tree_memory: usize,
    maker_breaker: MakerBreaker<S>,
}

impl<const S: usize, const L: usize> Portfolio<S, L> {
    fn boxed(position: &Position, parts: LiveParts, memory: usize) -> Box<dyn Prover> {
        let graph = BitGraph::<S, L>::new(position, parts);
        // The two tables and the four trees of two questions have a part each. The threat search has the rest.
        let part = if graph.squares.len() <= MIDDLING_SQUARES { memory / 4 } else { memory / 16 };
        let tables = SharedTables {
            exhaustive: ProofTable::new(part),
            tree_memory: part / 4,
            maker_breaker: MakerBreaker::new(graph.symmetries.clone(), part),
            graph,
        };
        Box::new(Portfolio { tables, threats: ThreatProver::new(memory - 3 * part) })
    }
}

impl<const S: usize, const L: usize> Prover for Portfolio<S, L> {
    fn prove(
        &mut self,
        position: &Position,
        after: &[Square],
        attackers: &[Mark],
        limit: Limit,
        search: &mut Search,
        budget: &Budget,
    ) -> ByMark<Option<Answer<Square>>> {
        let (tables, is_small) = (&self.tables, self.is_small());
        let start = tables.graph.position_after(after);
        let mover = position.mover_at(position.moves().len() + after.len());
        let goal =
            |attacker| Goal { mover: if attacker == mover { Role::Attacker } else { Role::Defender }, limit };
        let mut answers = ByMark::default();

        // Only the exhaustive search can keep to a limit, or play on where the rules have called a tie.
        let unlimited = (limit == Limit::Unlimited).then(|| position_after(position, after));
        let Some(position) = unlimited.flatten() else {
            for &attacker in attackers {
                answers[attacker] = tables.exhaustive_search(start, goal(attacker)).run(budget);
            }
            return answers;
        };

        let question = |&attacker| Question::new(tables, start, attacker, goal(attacker));
        let mut questions: Vec<_> = attackers.iter().map(question).collect();
        self.threats.forget_costs();
        let mut round = FIRST_ROUND;
        while !questions.is_empty() && !budget.is_spent() {
            let found = prove_no_win(&mut questions, &position, round, budget).or_else(|| {
                if is_small && round < FIRST_THREATS_ON_SMALL_BOARD {
                    return search_exhaustively(&mut questions, round, budget);
                }
                let open: Vec<_> = questions.iter().map(|question| question.attacker).collect();
                let exhaustive: Turn = &mut |budget| search_exhaustively(&mut questions, round, budget);
                let threats: Turn =
                    &mut |budget| self.threats.take_turn(search, &position, &open, round, budget);
                if round >= FIRST_THREADED_ROUND && budget.threads() > 1 {
                    return budget.race([exhaustive, threats]);
                }
                exhaustive(budget).or_else(|| threats(budget))
            });
            match found {
                Some((attacker, answer)) => {
                    answers[attacker] = Some(answer);
                    questions.retain(|question| question.attacker != attacker && !answer.attacker_wins);
                }
                None => round = (2 * round).min(LONGEST_ROUND),
            }
        }
        answers
    }

    fn resistance(&self, after: &[Square]) -> Option<Square> {
        let graph = &self.tables.graph;
        exhaustive::resistance(graph, &graph.position_after(after)).map(|number| graph.squares[number])
    }

    fn is_small(&self) -> bool {
        let graph = &self.tables.graph;
        graph.squares.len() <= SMALL_SQUARES && graph.line_squares.len() <= SMALL_LINES
    }
}

impl<const S: usize, const L: usize> SharedTables<S, L> {
    fn exhaustive_search(&self, start: BitPosition<S, L>, goal: Goal) -> ExhaustiveSearch<'_, S, L> {
        ExhaustiveSearch::new(&self.graph, &self.exhaustive, start, goal, self.tree_memory)
    }
}

/// `None` if the game is tied along the way.
fn position_after(position: &Position, after: &[Square]) -> Option<Position> {
    let mut position = position.clone();
    after.iter().try_for_each(|&square| position.play(square)).ok()?;
    Some(position)
}

/// One attacker's question, and how far the methods that work on bit sets have got with it.
struct Question<'a, const S: usize, const L: usize> {
    tables: &'a SharedTables<S, L>,
    start: BitPosition<S, L>,
    attacker: Mark,
    goal: Goal,
    exhaustive: ExhaustiveSearch<'a, S, L>,
    /// There is no win in fewer moves than this, and `short_win` looks for one in this many.
    fewest_moves: u16,
    short_win: ExhaustiveSearch<'a, S, L>,
    /// The Maker-Breaker game, until Maker has won it.
    game: Option<Hypergraph<S>>,
    have_tiles_failed: bool,
}

impl<'a, const S: usize, const L: usize> Question<'a, S, L> {
    fn new(tables: &'a SharedTables<S, L>, start: BitPosition<S, L>, attacker: Mark, goal: Goal) -> Self {
        Question {
            tables,
            start,
            attacker,
            goal,
            exhaustive: tables.exhaustive_search(start, goal),
            fewest_moves: 2,
            short_win: tables.exhaustive_search(start, Goal { limit: Limit::Moves(2), ..goal }),
            game: (S <= MAKER_BREAKER_WORDS)
                .then(|| Hypergraph::new(tables.graph.attacker_lines(&start, goal))),
            have_tiles_failed: false,
        }
    }

    fn find_short_win(&mut self, budget: &Budget) -> Option<Answer<Square>> {
        // A win takes at least one free square for each move, and the full search will show that there is none.
        while usize::from(self.fewest_moves) <= self.tables.graph.squares.len() {
            let answer = self.short_win.run(budget)?;
            if answer.attacker_wins {
                return Some(answer);
            }
            self.fewest_moves += 1;
            let goal = Goal { limit: Limit::Moves(self.fewest_moves), ..self.goal };
            self.short_win = self.tables.exhaustive_search(self.start, goal);
        }
        None
    }

    fn solve_maker_breaker(&mut self, turn: u64, budget: &Budget) -> Option<Answer<Square>> {
        let game = self.game.as_ref()?;
        let turn = if game.potential() <= HOPEFUL_POTENTIAL { turn } else { turn / (LONG_SHOT * LONG_SHOT) };
        let budget = budget.at_most(turn / (MAKER_BREAKER_NODE * S as u64));
        let answer = self.tables.maker_breaker.solve(game, self.goal.mover == Role::Defender, &budget)?;
        self.game.take_if(|_| answer.attacker_wins);
        let best = answer.best.map(|number| self.tables.graph.squares[number]);
        (!answer.attacker_wins).then_some(Answer { attacker_wins: false, best })
    }

    fn solve_tiles(&mut self, position: &Position, budget: &Budget) -> Option<Answer<Square>> {
        let tile = Tile::for_lines_of(position.board().k()).filter(|_| !self.have_tiles_failed)?;
        let answer = tile.solve(position, self.attacker, budget)?;
        self.have_tiles_failed = answer.attacker_wins;
        (!answer.attacker_wins).then_some(answer)
    }
}

/// The Maker-Breaker search's turn, which may show that one of the attackers cannot win.
fn prove_no_win<const S: usize, const L: usize>(
    questions: &mut [Question<S, L>],
    position: &Position,
    round: u64,
    budget: &Budget,
) -> Option<Resolved> {
    let may_prove_draw = questions.iter().all(|question| question.game.is_some());
    let turns =
        if may_prove_draw { (round / PROBABLY_DRAWN_ROUND).clamp(1, MOST_MAKER_BREAKER_TURNS) } else { 1 };
    let turn = turns * round;
    questions.iter_mut().find_map(|question| {
        let answer = question.solve_maker_breaker(turn, budget);
        Some((question.attacker, answer.or_else(|| question.solve_tiles(position, &budget.at_most(round)))?))
    })
}

/// The exhaustive search's turn, in which it looks for short wins first.
fn search_exhaustively<const S: usize, const L: usize>(
    questions: &mut [Question<S, L>],
    round: u64,
    budget: &Budget,
) -> Option<Resolved> {
    let graph = &questions.first()?.tables.graph;
    let time = if graph.squares.len() <= MIDDLING_SQUARES { 2 * round } else { round / LONG_SHOT };
    let nodes = 2 * time * LINES_PER_NODE / (LINES_PER_NODE + graph.line_squares.len() as u64);
    let turn = nodes / questions.len() as u64;
    let find_short_win = |question: &mut Question<S, L>| {
        Some((question.attacker, question.find_short_win(&budget.at_most(turn / (2 * LONG_SHOT)))?))
    };
    let search = |question: &mut Question<S, L>| {
        Some((question.attacker, question.exhaustive.run(&budget.at_most(turn))?))
    };
    questions.iter_mut().find_map(find_short_win).or_else(|| questions.iter_mut().find_map(search))
}
