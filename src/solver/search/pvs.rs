//! Principal variation search, over the moves that the network finds likely.
//!
//! Depth is fractional: the less likely a move, the more of it the move uses. The constants here and in the
//! rest of the search were tuned together, in games against itself at about 25 ms a move.

use fearless_simd::dispatch;

use super::ordering::{History, MovePicker, NextMove, OrderedMove, Shortlist};
use super::score::{self, Bounds, CERTAIN, DECIDED, WIN};
use super::table::{Bound, TableEntry, TranspositionTable};
use super::{DEPTH_STEP, MOST_ITERATIONS};
use crate::solver::budget::{Budget, NodeCounter};
use crate::solver::grid::{Grid, SquareIndex, Threat};
use crate::solver::network::{Evaluator, NetworkOutput, RatedMove};

/// Reverse futility pruning: a static evaluation that clears beta by this margin is believed.
const FUTILITY_MARGIN: f32 = 144.0;
const FUTILITY_MARGIN_PER_DEPTH: f32 = 48.0;
/// A score outside the bounds is drawn back to them by this share, since it rests on few moves.
const FAIL_FIRM_SHARE: f32 = 0.4;
/// The most fours that are played in looking for a win by them.
const FOURS_PER_NODE: u32 = 16;

/// How many of a node's moves have their entries fetched from memory ahead of time.
const FETCHED_AHEAD: usize = 3;
/// The score when every move that was tried lost, but some were skipped.
const PROBABLY_LOST: i32 = -CERTAIN - 500;
/// This takes a tenth of a millisecond or so, and a few milliseconds with the longest lines.
const NODES_BETWEEN_CHECKS: u64 = 128;
/// Lines of fours cost no depth, so this is what bounds the stack.
const DEEPEST_PLY: i32 = 120;

/// What lasts from one search to the next on the same board.
pub struct SearchState {
    pub grid: Grid,
    pub evaluator: Evaluator,
    pub(super) table: TranspositionTable,
    pub(super) history: History,
}

impl SearchState {
    /// The move with which an earlier search saw the side to move win the grid's position.
    pub fn known_win(&self) -> Option<SquareIndex> {
        let entry = self.table.get(self.grid.hash())?;
        let is_won = entry.is_lower_bound() && entry.score(0) > DECIDED;
        entry.hash_move().filter(|&square| is_won && self.grid.is_free(square))
    }

    /// Deepens a search of the grid's position until it sees the end of the game, or the budget runs out.
    pub fn look_for_win(&mut self, budget: &Budget) {
        self.table.prepare(budget);
        let mut pvs = Pvs::new(self, budget);
        for iteration in 1..=MOST_ITERATIONS {
            let known = pvs.table.get(pvs.grid.hash()).copied();
            let score = pvs.negamax(
                known,
                f32::from(iteration) * DEPTH_STEP,
                Bounds { alpha: -WIN, beta: DECIDED + 1 },
            );
            if pvs.counter.must_stop || score.abs() > DECIDED {
                break;
            }
        }
    }
}

/// One search from one position. Scores count a win's distance from there.
pub(super) struct Pvs<'a> {
    grid: &'a mut Grid,
    evaluator: &'a mut Evaluator,
    table: &'a mut TranspositionTable,
    history: &'a mut History,
    /// Once it says to stop, scores mean nothing.
    pub counter: NodeCounter<'a>,
    simd: fearless_simd::Level,
    root_ply: usize,
    rated: Vec<RatedMove>,
}

impl<'a> Pvs<'a> {
    pub fn new(state: &'a mut SearchState, budget: &'a Budget) -> Pvs<'a> {
        let SearchState { grid, evaluator, table, history } = state;
        Pvs {
            root_ply: grid.plies(),
            grid,
            evaluator,
            table,
            history,
            counter: NodeCounter::new(budget, NODES_BETWEEN_CHECKS),
            simd: fearless_simd::Level::new(),
            rated: Vec::new(),
        }
    }

    /// A null-window search of a move that is expected to fail low, looking harder each time that it does not.
    pub fn scout(&mut self, square: SquareIndex, depth: f32, reduction: f32, bounds: Bounds) -> i32 {
        let null = Bounds { beta: bounds.alpha + 1, ..bounds };
        let mut score = self.score_move(square, depth - reduction, null);
        if score > bounds.alpha && depth > 0.0 {
            score = self.score_move(square, depth, null);
        }
        if score > bounds.alpha && score < bounds.beta {
            score = self.score_move(square, depth, bounds);
        }
        score
    }

    /// A move's score for the side that makes it. If the table knows enough, the move is never played.
    pub fn score_move(&mut self, square: SquareIndex, depth: f32, bounds: Bounds) -> i32 {
        if self.counter.must_stop {
            return 0;
        }
        self.counter.count(1);
        let depth = threat_extension(self.grid.threat(self.grid.to_move(), square), depth);
        let known = self.table.get(self.grid.hash_after(square)).copied();
        if let Some(score) = known.and_then(|entry| cutoff(&entry, self.ply() + 1, depth, bounds.flipped())) {
            return -score;
        }
        self.grid.play(square);
        let score = -self.negamax(known, depth, bounds.flipped());
        self.grid.undo();
        score
    }

    fn negamax(&mut self, known: Option<TableEntry>, depth: f32, bounds: Bounds) -> i32 {
        let (ply, opponent) = (self.ply(), self.grid.to_move().other());
        // Wins and losses that the threats show with no search.
        if let Some(win) = self.grid.quick_win() {
            return WIN - ply - i32::from(win.plies);
        }
        if self.grid.count(opponent, Threat::Five) > 1 {
            return ply + 2 - WIN;
        }
        // Mate distance pruning: nothing here can beat a win that has been found already.
        if bounds.alpha >= WIN - ply - 3 {
            return bounds.alpha;
        }
        // A forced block costs no depth.
        if let Some(block) = self.grid.find(opponent, Threat::Five) {
            return self.score_move(block, depth, bounds);
        }
        if self.grid.active().is_empty() || ply >= DEEPEST_PLY {
            return 0;
        }
        // Static evaluation, then the cutoffs that it allows, and a win by fours as the quiescence search.
        let mut output = None;
        let mut entry = known.unwrap_or_else(|| {
            TableEntry::new(score::from_log_odds(
                output.insert(self.evaluator.evaluate(self.grid)).log_odds(),
            ))
        });
        let mut score = cutoff(&entry, ply, depth, bounds);
        if score.is_none() && entry.bound == Bound::Unsearched {
            self.search_fours(&mut entry);
            score = cutoff(&entry, ply, depth, bounds);
        }
        let score = score.unwrap_or_else(|| self.search_moves(&mut entry, output, depth, bounds));
        if !self.counter.must_stop {
            self.table.put(self.grid.hash(), entry);
        }
        score
    }

    fn search_fours(&mut self, entry: &mut TableEntry) {
        let mut tries = FOURS_PER_NODE;
        let win = self.grid.continue_fours(None, &mut tries);
        self.counter.count(2 * (FOURS_PER_NODE - tries));
        entry.bound = Bound::Quiet;
        if let Some(win) = win {
            entry.bound = Bound::Exact;
            entry.set_score(WIN - i32::from(win.plies), 0);
        }
    }

    fn search_moves(
        &mut self,
        entry: &mut TableEntry,
        output: Option<NetworkOutput>,
        depth: f32,
        bounds: Bounds,
    ) -> i32 {
        if entry.shortlist.is_empty() {
            let output = output.unwrap_or_else(|| self.evaluator.evaluate(self.grid));
            self.rated.clear();
            self.evaluator.rate(self.grid, &output, &self.grid.candidates(), &mut self.rated);
            entry.shortlist = dispatch!(self.simd, _ => Shortlist::of(&self.rated));
            entry.best = entry.shortlist.iter().next().map_or(entry.best, |likely| likely.square);
        }
        let mut moves = MovePicker::new(&entry.shortlist, entry.hash_move(), |square| {
            self.history.bonus(self.grid, square)
        });
        for square in moves.first(FETCHED_AHEAD) {
            self.table.prefetch(self.grid.hash_after(square));
        }
        let ply = self.ply();
        let reductions = self.reductions(entry, depth, bounds);
        // With no move to try, the opponent makes an open four and then a five.
        let (mut best, mut best_place) = (ply + 4 - WIN, 0);
        for place in 0.. {
            let is_affordable = |gap| reductions.affords(place, gap, best <= PROBABLY_LOST);
            let OrderedMove { square, gap } = match moves.next(is_affordable, || self.all_moves()) {
                // Two positions may share a hash, so a move from the table may not be free.
                NextMove::Move(likely) if !self.grid.is_free(likely.square) => continue,
                NextMove::Move(likely) => likely,
                NextMove::NoneAffordable => {
                    best = best.max(PROBABLY_LOST);
                    break;
                }
                NextMove::NoneLeft => break,
            };
            let depth = reductions.after(self.grid.threat(self.grid.to_move(), square));
            let bounds = Bounds { alpha: bounds.alpha.max(best), ..bounds };
            let score = match place {
                0 => self.score_move(square, depth, bounds),
                _ => self.scout(square, depth, reductions.reduction(place, gap), bounds),
            };
            if self.counter.must_stop {
                return 0;
            }
            if score > bounds.alpha {
                (entry.best, best_place) = (square, place);
            }
            best = best.max(score);
            if best >= bounds.beta {
                break;
            }
        }
        self.history.learn(self.grid, entry.best, moves.first(best_place), depth);
        let score = bounds.draw_in(best, FAIL_FIRM_SHARE);
        entry.record(score, ply, depth, bounds);
        score
    }

    fn reductions(&self, entry: &TableEntry, depth: f32, bounds: Bounds) -> Reductions {
        let is_defending = self.grid.can_make(self.grid.to_move().other(), Threat::OpenFour);
        let lead =
            if bounds.is_principal() { 0 } else { (entry.corrected_eval(self.ply()) - bounds.beta).abs() };
        Reductions::new(depth, is_defending, entry.shortlist.surprisal(), lead)
    }

    /// Every candidate, likeliest last.
    fn all_moves(&mut self) -> Vec<OrderedMove> {
        let rated = self.evaluator.order(self.grid, &self.grid.candidates());
        let ordered =
            |other: &RatedMove| OrderedMove { square: other.square(), gap: rated[0].logit() - other.logit() };
        rated.iter().rev().map(ordered).collect()
    }

    fn ply(&self) -> i32 {
        (self.grid.plies() - self.root_ply) as i32
    }
}

/// The position's score, if its entry makes a search needless.
#[inline(always)]
fn cutoff(entry: &TableEntry, ply: i32, depth: f32, bounds: Bounds) -> Option<i32> {
    let score = entry.score(ply);
    // Transposition table cutoff.
    let is_bounded =
        entry.is_lower_bound() && score >= bounds.beta || entry.is_upper_bound() && score <= bounds.alpha;
    if is_bounded && entry.depth() >= depth && !bounds.is_principal() {
        return Some(score);
    }
    // A win or a loss stands at any depth.
    if entry.is_lower_bound() && score > DECIDED || entry.is_upper_bound() && score < -DECIDED {
        if is_bounded || entry.bound == Bound::Exact {
            return Some(score);
        }
        return (depth <= 0.0).then_some(score);
    }
    // Standing pat at the horizon, and reverse futility pruning above it.
    let static_eval = entry.corrected_eval(ply);
    let is_believed = if depth <= 0.0 {
        static_eval >= bounds.beta || entry.bound != Bound::Unsearched
    } else {
        let margin = FUTILITY_MARGIN + FUTILITY_MARGIN_PER_DEPTH * depth;
        !bounds.is_principal() && bounds.beta > -DECIDED && (static_eval - bounds.beta) as f32 >= margin
    };
    is_believed.then_some(static_eval)
}

/// What every move costs, and every answer to an open three.
const MOVE_COST: f32 = 1.05;
const DEFENCE_COST: f32 = 0.45;
/// Added for every move, times the negative log-probability of the likeliest one, so that clear lines go deeper.
const SURPRISAL_COST: f32 = 0.86;
/// Added for every move, for each point between the static evaluation and beta, so that close calls go deeper.
const LEAD_COST: f32 = 0.0009;
const GREATEST_LEAD: i32 = 600;
/// Taken off for a move that makes an open three or a four.
const THREAT_DISCOUNT: f32 = 0.15;
/// A threat gets an answer unless the depth has fallen this far below zero.
const THREAT_EXTENSION_MARGIN: f32 = 1.5;
/// Late move reductions: added for later moves, times their logit's gap to the highest, and times the logarithm of their place.
const GAP_COST: f32 = 1.35;
const LATE_COST: f32 = 0.82;
/// Those two grow by this share for each unit of depth above the usual, up to a limit.
const STEEPENING: f32 = 0.02;
const USUAL_DEPTH: f32 = 3.0;
const STEEPEST_DEPTH: f32 = 16.0;
/// Late move pruning: a move whose reduction would take the depth this far below zero is skipped.
const PRUNING_MARGIN: f32 = 2.9;
/// The same, while every move so far has lost.
const LOSING_PRUNING_MARGIN: f32 = 8.0;

/// The depth that the moves of one node are searched to.
struct Reductions {
    left: f32,
    steepness: f32,
}

impl Reductions {
    /// `surprisal` is that of the node's likeliest move, and `lead` is how far its evaluation is from beta.
    fn new(depth: f32, is_defending: bool, surprisal: f32, lead: i32) -> Reductions {
        let base = if is_defending { DEFENCE_COST } else { MOVE_COST };
        Reductions {
            left: depth - base - SURPRISAL_COST * surprisal - LEAD_COST * lead.min(GREATEST_LEAD) as f32,
            steepness: 1.0 + STEEPENING * (depth.min(STEEPEST_DEPTH) - USUAL_DEPTH),
        }
    }

    /// What is left after a move that makes this threat, before any reduction.
    fn after(&self, threat: Threat) -> f32 {
        self.left + if threat >= Threat::Three { THREAT_DISCOUNT } else { 0.0 }
    }

    fn reduction(&self, place: usize, gap: f32) -> f32 {
        self.steepness * reduction(place, gap)
    }

    fn affords(&self, place: usize, gap: f32, is_losing: bool) -> bool {
        let overdraft = if is_losing { LOSING_PRUNING_MARGIN } else { PRUNING_MARGIN };
        place == 0 || self.reduction(place, gap) <= self.left + overdraft
    }
}

/// The depth that the move in this place, counted from 0, loses beside the first.
pub(super) fn reduction(place: usize, gap: f32) -> f32 {
    // The logarithm, read roughly from a float's bits.
    let log = (((place + 1) as f32).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
    GAP_COST * gap + LATE_COST * std::f32::consts::LN_2 * log
}

/// The depth after a move, raised if need be so that its open three is answered before the network is asked.
fn threat_extension(threat: Threat, depth: f32) -> f32 {
    let makes_three = matches!(threat, Threat::Three | Threat::DoubleThree | Threat::FourThree);
    if makes_three && depth > -THREAT_EXTENSION_MARGIN { depth.max(f32::MIN_POSITIVE) } else { depth }
}
