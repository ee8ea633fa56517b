//! Principal variation search, over the moves that the network finds likely.

use fearless_simd::{Level, dispatch};

use super::depth::{self, Allowance};
use super::history::History;
use super::moves::{Moves, Next};
use super::score::{self, Bounds, CERTAIN, DECIDED, WIN};
use super::shortlist::{Likely, Shortlist};
use super::table::{Bound, Entry, Table};
use crate::solver::Budget;
use crate::solver::grid::{Grid, Spot, Threat};
use crate::solver::network::{Evaluator, Judgement, Rated};

/// A guess that clears beta by this margin is believed.
const MARGIN: f32 = 144.0;
const MARGIN_PER_DEPTH: f32 = 48.0;
/// A score outside the bounds is drawn back to them by this share, since it rests on few moves.
const CAUTION: f32 = 0.4;
/// The most fours that are played in looking for a win by them.
const FOURS_PER_NODE: u32 = 16;

/// How many of a node's moves have their entries fetched from memory ahead of time.
const FETCHED_AHEAD: usize = 3;
/// The score when every move that was tried lost, but some were skipped.
const DESPERATE: i32 = -CERTAIN - 500;
/// A tenth of a millisecond or so, and a few milliseconds with the longest lines.
const NODES_BETWEEN_CHECKS: u32 = 128;
/// Lines of fours cost no depth, so this is what bounds the stack.
const DEEPEST_PLY: i32 = 120;

/// What lasts from one search to the next on the same board.
pub(super) struct Memory {
    pub grid: Grid,
    pub evaluator: Evaluator,
    pub table: Table,
    pub history: History,
}

/// One search from one position. Scores count a win's distance from there.
pub(super) struct Tree<'a> {
    grid: &'a mut Grid,
    evaluator: &'a mut Evaluator,
    table: &'a mut Table,
    history: &'a mut History,
    budget: &'a Budget,
    simd: Level,
    root_ply: usize,
    rated: Vec<Rated>,
    nodes: u64,
    unreported_nodes: u32,
    is_stopped: bool,
}

impl<'a> Tree<'a> {
    pub fn new(memory: &'a mut Memory, budget: &'a Budget) -> Tree<'a> {
        let Memory { grid, evaluator, table, history } = memory;
        Tree {
            root_ply: grid.plies(),
            grid,
            evaluator,
            table,
            history,
            budget,
            simd: Level::new(),
            rated: Vec::new(),
            nodes: 0,
            unreported_nodes: 0,
            is_stopped: false,
        }
    }

    /// Once this is true, scores mean nothing.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Scores a move that is expected to fail low, looking harder each time that it does not.
    pub fn scout(&mut self, spot: Spot, depth: f32, reduction: f32, bounds: Bounds) -> i32 {
        let null = Bounds { beta: bounds.alpha + 1, ..bounds };
        let mut score = self.score_move(spot, depth - reduction, null);
        if score > bounds.alpha && depth > 0.0 {
            score = self.score_move(spot, depth, null);
        }
        if score > bounds.alpha && score < bounds.beta {
            score = self.score_move(spot, depth, bounds);
        }
        score
    }

    /// A move's score for the side that makes it. If the table knows enough, the move is never played.
    pub fn score_move(&mut self, spot: Spot, depth: f32, bounds: Bounds) -> i32 {
        if self.is_stopped {
            return 0;
        }
        self.count_nodes(1);
        let depth = depth::enough_to_answer(self.grid.threat(self.grid.to_move(), spot), depth);
        let known = self.table.get(self.grid.hash_after(spot)).copied();
        if let Some(score) = known.and_then(|entry| settled(&entry, self.ply() + 1, depth, bounds.flipped()))
        {
            return -score;
        }
        self.grid.play(spot);
        let score = -self.negamax(known, depth, bounds.flipped());
        self.grid.undo();
        score
    }

    fn negamax(&mut self, known: Option<Entry>, depth: f32, bounds: Bounds) -> i32 {
        let (ply, opponent) = (self.ply(), self.grid.to_move().other());
        if let Some(win) = self.grid.quick_win() {
            return WIN - ply - i32::from(win.plies);
        }
        if self.grid.count(opponent, Threat::Five) > 1 {
            return ply + 2 - WIN;
        }
        // Nothing here can beat a win that has been found already.
        if bounds.alpha >= WIN - ply - 3 {
            return bounds.alpha;
        }
        if let Some(block) = self.grid.find(opponent, Threat::Five) {
            return self.score_move(block, depth, bounds);
        }
        if self.grid.active().is_empty() || ply >= DEEPEST_PLY {
            return 0;
        }
        let mut judgement = None;
        let mut entry = known.unwrap_or_else(|| {
            Entry::new(score::from_log_odds(judgement.insert(self.evaluator.judge(self.grid)).log_odds()))
        });
        let mut score = settled(&entry, ply, depth, bounds);
        if score.is_none() && entry.bound == Bound::Unsearched {
            self.search_fours(&mut entry);
            score = settled(&entry, ply, depth, bounds);
        }
        let score = score.unwrap_or_else(|| self.search_moves(&mut entry, judgement, depth, bounds));
        if !self.is_stopped {
            self.table.put(self.grid.hash(), entry);
        }
        score
    }

    fn search_fours(&mut self, entry: &mut Entry) {
        let mut tries = FOURS_PER_NODE;
        let win = self.grid.continue_fours(None, &mut tries);
        self.count_nodes(2 * (FOURS_PER_NODE - tries));
        entry.bound = Bound::Quiet;
        if let Some(win) = win {
            entry.bound = Bound::Exact;
            entry.set_score(WIN - i32::from(win.plies), 0);
        }
    }

    fn search_moves(
        &mut self,
        entry: &mut Entry,
        judgement: Option<Judgement>,
        depth: f32,
        bounds: Bounds,
    ) -> i32 {
        if entry.shortlist.is_empty() {
            self.rate_moves(judgement);
            entry.shortlist = dispatch!(self.simd, _ => Shortlist::of(&self.rated));
            entry.best = entry.shortlist.iter().next().map_or(entry.best, |likely| likely.spot);
        }
        let mut moves =
            Moves::new(&entry.shortlist, entry.favourite(), |spot| self.history.bonus(self.grid, spot));
        for spot in moves.first(FETCHED_AHEAD) {
            self.table.touch(self.grid.hash_after(spot));
        }
        let ply = self.ply();
        let allowance = self.allowance(entry, depth, bounds);
        // With no move to try, the opponent makes an open four and then a five.
        let (mut best, mut best_place) = (ply + 4 - WIN, 0);
        for place in 0.. {
            let is_affordable = |gap| allowance.affords(place, gap, best <= DESPERATE);
            let Likely { spot, gap } = match moves.next(is_affordable, || self.all_moves()) {
                // Two positions may share a hash, so a move from the table may not be free.
                Next::Move(likely) if !self.grid.is_free(likely.spot) => continue,
                Next::Move(likely) => likely,
                Next::NoneAffordable => {
                    best = best.max(DESPERATE);
                    break;
                }
                Next::NoneLeft => break,
            };
            let depth = allowance.after(self.grid.threat(self.grid.to_move(), spot));
            let bounds = Bounds { alpha: bounds.alpha.max(best), ..bounds };
            let score = match place {
                0 => self.score_move(spot, depth, bounds),
                _ => self.scout(spot, depth, allowance.reduction(place, gap), bounds),
            };
            if self.is_stopped {
                return 0;
            }
            if score > bounds.alpha {
                (entry.best, best_place) = (spot, place);
            }
            best = best.max(score);
            if best >= bounds.beta {
                break;
            }
        }
        self.history.learn(self.grid, entry.best, moves.first(best_place), depth);
        let score = bounds.draw_in(best, CAUTION);
        entry.record(score, ply, depth, bounds);
        score
    }

    fn allowance(&self, entry: &Entry, depth: f32, bounds: Bounds) -> Allowance {
        let is_defending = self.grid.can_make(self.grid.to_move().other(), Threat::OpenFour);
        let lead =
            if bounds.is_principal() { 0 } else { (entry.sharpened_guess(self.ply()) - bounds.beta).abs() };
        Allowance::new(depth, is_defending, entry.shortlist.doubt(), lead)
    }

    fn rate_moves(&mut self, judgement: Option<Judgement>) {
        let judgement = judgement.unwrap_or_else(|| self.evaluator.judge(self.grid));
        self.rated.clear();
        self.evaluator.rate(self.grid, &judgement, &self.grid.candidates(), &mut self.rated);
    }

    /// Likeliest last.
    fn all_moves(&mut self) -> Vec<Likely> {
        self.rate_moves(None);
        self.rated.sort_unstable();
        let top = self.rated.last().map_or(0.0, |top| top.logit());
        self.rated.iter().map(|rated| Likely { spot: rated.spot(), gap: top - rated.logit() }).collect()
    }

    fn ply(&self) -> i32 {
        (self.grid.plies() - self.root_ply) as i32
    }

    fn count_nodes(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        self.unreported_nodes += nodes;
        if self.unreported_nodes >= NODES_BETWEEN_CHECKS {
            self.budget.spend(std::mem::take(&mut self.unreported_nodes));
            self.is_stopped = self.budget.is_spent();
        }
    }
}

/// The position's score, if its entry makes a search needless.
#[inline(always)]
fn settled(entry: &Entry, ply: i32, depth: f32, bounds: Bounds) -> Option<i32> {
    let score = entry.score(ply);
    let is_bounded =
        entry.is_lower_bound() && score >= bounds.beta || entry.is_upper_bound() && score <= bounds.alpha;
    if is_bounded && entry.depth() >= depth && !bounds.is_principal() {
        return Some(score);
    }
    if entry.is_lower_bound() && score > DECIDED || entry.is_upper_bound() && score < -DECIDED {
        if is_bounded || entry.bound == Bound::Exact {
            return Some(score);
        }
        return (depth <= 0.0).then_some(score);
    }
    let guess = entry.sharpened_guess(ply);
    let is_believed = if depth <= 0.0 {
        guess >= bounds.beta || entry.bound != Bound::Unsearched
    } else {
        let margin = MARGIN + MARGIN_PER_DEPTH * depth;
        !bounds.is_principal() && bounds.beta > -DECIDED && (guess - bounds.beta) as f32 >= margin
    };
    is_believed.then_some(guess)
}
