//! Answers one kind of question, and never by a guess: can the attacker force a line?
//!
//! No method is best everywhere, so they all take turns, in rounds that double in length. The position decides
//! only how long each turn is.
//!
//! | Method | What it can prove |
//! |---|---|
//! | [`exhaustive`], with a rising limit of moves | A short win |
//! | [`exhaustive`] | Either answer, where few squares are left |
//! | [`exhaustive`] on the Maker-Breaker game, alone or by way of [`tiling`] | That there is no win |
//! | [`threats`] | A win, on a board of any size |

pub mod chain;
pub mod exhaustive;
pub mod heuristic;
pub mod hypergraph;
pub mod pairing;
mod table;
pub mod threats;
pub mod tiling;
pub mod zone;

use exhaustive::{Exhaustive, Ruleset};
use hypergraph::LiveLine;
use threats::{Cost, FAILED, PROVEN, ThreatSearch, ThreatTable};
use tiling::Tile;

use super::Budget;
use super::grid::SquareIndex;
use super::search::Search;
use crate::engine::{ByMark, Mark, Position, Square};

/// A turn is measured in nodes of the threat search. This is its length in the first round.
const FIRST_ROUND: u64 = 128;
const LONGEST_ROUND: u64 = 1 << 32;
/// A method or a question that is unlikely to pay gets a turn this many times shorter.
const LONG_SHOT: u64 = 8;
/// With up to this many squares and lines that matter, the exhaustive search usually finishes. The threat search
/// then waits for this round, since loading the network takes longer than most such proofs.
const SMALL_SQUARES: usize = 64;
const SMALL_LINES: usize = 128;
const FIRST_THREATS_ON_SMALL_BOARD: u64 = 1024;
/// With up to this many squares, the exhaustive search gets a full turn.
const MIDDLING_SQUARES: usize = 128;
/// With more it seldom finishes, and its turn is a round divided by this.
const WIDE_BOARD_DIVISOR: u64 = 32;
/// A node of the exhaustive search takes about (1 + lines / this) / 4 times as long as one of the threat search.
const LINES_PER_NODE: u64 = 64;
/// Breaker seldom holds against a greater potential than this, in a proof that can be finished.
const HOPEFUL_POTENTIAL: f32 = 3.7;
/// A position in which Maker has not won after a round this long is probably drawn, so from then on that game
/// gets a growing part of the time, up to this many turns.
const PROBABLY_DRAWN_ROUND: u64 = 1 << 10;
const MOST_MAKER_BREAKER_TURNS: u64 = 32;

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
pub struct Answer {
    pub attacker_wins: bool,
    /// The mover's way to win or to hold, if they have one and not every move will do. For a defender
    /// who loses, it may be a move that resists well.
    pub best: Option<Square>,
}

/// Answers questions about the position that it was made for, and remembers what it has proven.
/// `after` is always a list of further moves, none of which may win.
pub struct Prover<'a> {
    position: &'a Position,
    /// How many squares and lines still matter.
    squares: usize,
    lines: usize,
    exhaustive: Box<dyn Exhaustive>,
    threats: ThreatTable,
}

/// One attacker's question, and how far the methods have got with it.
struct Question<'a> {
    after: &'a [Square],
    /// The position that those moves lead to.
    position: &'a Position,
    attacker: Mark,
    potential: f32,
    /// There is no win in fewer moves than this.
    fewest_moves: u16,
    has_maker_won: bool,
    have_tiles_failed: bool,
    /// The threat search's last estimate of the work that the win still needs.
    threat_cost: Cost,
}

/// A method's turn at a question, which is given the length of that turn.
type Method<'a> = &'a mut dyn FnMut(&mut Question, u64) -> Option<Answer>;

impl<'a> Prover<'a> {
    pub fn new(position: &'a Position, memory: usize) -> Prover<'a> {
        let (lines, symmetries) = (LiveLine::all(position), Vec::from_iter(position.symmetries()));
        let squares = LiveLine::squares(&lines).len() as usize;
        let for_exhaustive = if squares <= MIDDLING_SQUARES { memory / 4 * 3 } else { memory / 8 };
        Prover {
            position,
            squares,
            lines: lines.len(),
            exhaustive: exhaustive::new(&lines, &symmetries, for_exhaustive),
            threats: ThreatTable::new(memory - for_exhaustive),
        }
    }

    /// Whether so few squares matter that a full proof is a fair hope.
    pub fn is_small(&self) -> bool {
        self.squares <= SMALL_SQUARES && self.lines <= SMALL_LINES
    }

    /// A move that wins or might stop what the opponent threatens, for when the value does not depend on it.
    pub fn resistance(&self, after: &[Square]) -> Option<Square> {
        self.exhaustive.resistance(after)
    }

    /// The answer of the exhaustive search alone, which is the only method that can keep to a limit.
    pub fn search(
        &self,
        after: &[Square],
        attacker: Mark,
        rules: Ruleset,
        budget: &Budget,
    ) -> Option<Answer> {
        let mover = self.position.mover_at(self.position.moves().len() + after.len());
        self.exhaustive.search(after, attacker == mover, rules, budget)
    }

    /// Works on a question for each attacker, until one is won, all are lost, or the budget is spent.
    pub fn prove(
        &self,
        after: &[Square],
        attackers: &[Mark],
        search: &mut Search,
        budget: &Budget,
    ) -> ByMark<Option<Answer>> {
        let (mut position, mut answers) = (self.position.clone(), ByMark::default());
        if after.iter().any(|&square| position.play(square).is_err()) {
            // The game was tied along the way.
            return ByMark::from_fn(|_| Some(Answer { attacker_wins: false, best: None }));
        }
        let question = |&attacker| Question {
            after,
            position: &position,
            attacker,
            potential: potential(&position, attacker),
            fewest_moves: 2,
            has_maker_won: false,
            have_tiles_failed: false,
            threat_cost: PROVEN,
        };
        let mut questions: Vec<_> = attackers.iter().map(question).collect();
        let mut round = FIRST_ROUND;
        while !questions.is_empty() && !budget.is_spent() {
            match self.run_round(&mut questions, round, search, budget) {
                Some((attacker, answer)) => {
                    answers[attacker] = Some(answer);
                    questions.retain(|question| question.attacker != attacker && !answer.attacker_wins);
                }
                None => round = (2 * round).min(LONGEST_ROUND),
            }
        }
        answers
    }

    /// Gives each method its turn at each question, until one has an answer.
    fn run_round(
        &self,
        questions: &mut [Question],
        round: u64,
        search: &mut Search,
        budget: &Budget,
    ) -> Option<(Mark, Answer)> {
        let exhaustive =
            if self.squares <= MIDDLING_SQUARES { 2 * round } else { round / WIDE_BOARD_DIVISOR };
        let exhaustive = exhaustive / questions.len() as u64;
        let is_drawish = questions.iter().all(|question| !question.has_maker_won);
        let maker_breaker_turns = if is_drawish { round / PROBABLY_DRAWN_ROUND } else { 0 };
        let maker_breaker = round * maker_breaker_turns.clamp(1, MOST_MAKER_BREAKER_TURNS);
        let threats = match self.is_small() {
            true if round < FIRST_THREATS_ON_SMALL_BOARD => 0,
            true => round / LONG_SHOT,
            false => round,
        };
        let nearest_win = questions.iter().map(|question| question.threat_cost).fold(FAILED, f32::min);

        let mut take_turns = |turn: u64, method: Method| {
            questions.iter_mut().find_map(|question| Some((question.attacker, method(question, turn)?)))
        };
        take_turns(round, &mut |question, turn| question.solve_tiles(&budget.at_most(turn)))
            .or_else(|| {
                take_turns(exhaustive / (2 * LONG_SHOT), &mut |question, turn| {
                    self.find_short_win(question, &self.turn(turn, budget))
                })
            })
            .or_else(|| {
                take_turns(maker_breaker, &mut |question, turn| {
                    let turn = if question.potential <= HOPEFUL_POTENTIAL {
                        turn
                    } else {
                        round / (LONG_SHOT * LONG_SHOT)
                    };
                    self.solve_maker_breaker(question, &self.turn(turn, budget))
                })
            })
            .or_else(|| {
                take_turns(exhaustive, &mut |question, turn| {
                    self.search(
                        question.after,
                        question.attacker,
                        Ruleset::Real(Limit::Unlimited),
                        &self.turn(turn, budget),
                    )
                })
            })
            .or_else(|| {
                take_turns(threats, &mut |question, turn| {
                    let turn = if question.threat_cost <= nearest_win { turn } else { turn / LONG_SHOT };
                    self.find_win_by_threats(question, search, &budget.at_most(turn))
                })
            })
    }

    /// The budget for a turn of the exhaustive search, whose nodes are slower the more lines there are.
    fn turn(&self, length: u64, budget: &Budget) -> Budget {
        budget.at_most(4 * length * LINES_PER_NODE / (LINES_PER_NODE + self.lines as u64))
    }

    fn find_short_win(&self, question: &mut Question, budget: &Budget) -> Option<Answer> {
        // A win takes at least one free square for each move, and the full search will show that there is none.
        while usize::from(question.fewest_moves) <= self.squares {
            let rules = Ruleset::Real(Limit::Moves(question.fewest_moves));
            let answer = self.search(question.after, question.attacker, rules, budget)?;
            if answer.attacker_wins {
                return Some(answer);
            }
            question.fewest_moves += 1;
        }
        None
    }

    fn solve_maker_breaker(&self, question: &mut Question, budget: &Budget) -> Option<Answer> {
        if question.has_maker_won {
            return None;
        }
        let answer = self.search(question.after, question.attacker, Ruleset::MakerBreaker, budget)?;
        question.has_maker_won = answer.attacker_wins;
        (!answer.attacker_wins).then_some(answer)
    }

    fn find_win_by_threats(
        &self,
        question: &mut Question,
        search: &mut Search,
        budget: &Budget,
    ) -> Option<Answer> {
        if question.threat_cost == FAILED || budget.is_spent() {
            return None;
        }
        let state = search.state_for(question.position);
        let mut search = ThreatSearch::new(state, &self.threats, question.attacker, budget);
        question.threat_cost = search.run();
        (question.threat_cost == PROVEN)
            .then(|| Answer { attacker_wins: true, best: search.best_move().map(SquareIndex::to_square) })
    }
}

impl Question<'_> {
    fn solve_tiles(&mut self, budget: &Budget) -> Option<Answer> {
        let tile = Tile::for_lines_of(self.position.board().k()).filter(|_| !self.have_tiles_failed)?;
        let answer = tile.solve(self.position, self.attacker, budget)?;
        self.have_tiles_failed = answer.attacker_wins;
        (!answer.attacker_wins).then_some(answer)
    }
}

fn potential(position: &Position, attacker: Mark) -> f32 {
    let needs = (0..position.board().lines().len()).filter_map(|line| position.needs(attacker, line));
    needs.map(|need| heuristic::line_weight(need.into())).sum()
}
