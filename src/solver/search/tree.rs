//! Principal variation search, in which depth is an allowance that unlikely moves use up faster.

use fearless_simd::{Level, dispatch};

use super::moves::{Moves, Next};
use super::score::{self, CERTAIN, DECIDED, WIN};
use super::shortlist::{Likely, Shortlist};
use super::table::{Bound, Entry, Table};
use crate::solver::Budget;
use crate::solver::grid::{Grid, Spot, Threat};
use crate::solver::network::{Evaluator, Judgement, Rated};

// These costs and margins were tuned by SPSA, in games against itself at about 6 ms a move.
/// The depth that the first move at a node uses, and the first answer to an open three.
const MOVE_COST: f32 = 0.82;
const DEFENCE_COST: f32 = 0.27;
/// Taken off for a move that makes an open three.
const THREE_DISCOUNT: f32 = 0.15;
/// Added for every move, times the doubt about the likeliest one, so that clear lines go deeper.
const DOUBT_COST: f32 = 0.74;
/// Added for every move, for each point between the guess and beta, so that close calls go deeper.
const LEAD_COST: f32 = 0.0011;
const GREATEST_LEAD: i32 = 600;
/// Added for later moves, times their logit's gap to the highest, and times the logarithm of their place.
const GAP_COST: f32 = 1.19;
const LATE_COST: f32 = 0.69;
/// A move that would overdraw the depth by more than this is skipped.
const OVERDRAFT: f32 = 2.56;
/// The same, while every move so far has lost.
const DESPERATE_OVERDRAFT: f32 = 5.8;
/// A guess that clears beta by this margin is believed.
const MARGIN: f32 = 144.0;
const MARGIN_PER_DEPTH: f32 = 48.0;
/// The most fours that are played in looking for a win by them.
const FOURS_PER_NODE: u32 = 12;

/// How many of a node's moves have their entries fetched from memory ahead of time.
const FETCHED_AHEAD: usize = 3;
/// The score when every move that was tried lost, but some were skipped.
const DESPERATE: i32 = -CERTAIN - 500;
/// A tenth of a millisecond or so, and a few milliseconds with the longest lines.
const NODES_BETWEEN_CHECKS: u32 = 128;
/// Lines of fours cost no depth, so this is what bounds the stack.
const DEEPEST_PLY: i32 = 120;

/// One search from one position. Scores count a win's distance from there.
pub(super) struct Tree<'a> {
    grid: &'a mut Grid,
    evaluator: &'a mut Evaluator,
    table: &'a mut Table,
    budget: &'a Budget,
    simd: Level,
    root_ply: usize,
    rated: Vec<Rated>,
    nodes: u64,
    unreported_nodes: u32,
    is_stopped: bool,
}

/// The scores that matter: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub alpha: i32,
    pub beta: i32,
}

impl Bounds {
    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    fn flipped(self) -> Bounds {
        Bounds { alpha: -self.beta, beta: -self.alpha }
    }
}

impl<'a> Tree<'a> {
    pub fn new(
        grid: &'a mut Grid,
        evaluator: &'a mut Evaluator,
        table: &'a mut Table,
        budget: &'a Budget,
    ) -> Tree<'a> {
        Tree {
            root_ply: grid.plies(),
            grid,
            evaluator,
            table,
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

    /// The depth that the move in this place, counted from 0, loses beside the first.
    pub fn reduction(place: usize, gap: f32) -> f32 {
        // The logarithm, read roughly from a float's bits.
        let log = (((place + 1) as f32).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
        GAP_COST * gap + LATE_COST * std::f32::consts::LN_2 * log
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
            entry.best = entry.shortlist.get(0).map_or(entry.best, |likely| likely.spot);
        }
        for likely in (0..FETCHED_AHEAD).filter_map(|place| entry.shortlist.get(place)) {
            self.table.touch(self.grid.hash_after(likely.spot));
        }
        let ply = self.ply();
        let depth_left = depth - self.cost_of_a_move(entry, bounds);
        let mut moves = Moves::new(entry);
        // With no move to try, the opponent makes an open four and then a five.
        let mut best = ply + 4 - WIN;
        for place in 0.. {
            let overdraft = if best > DESPERATE { OVERDRAFT } else { DESPERATE_OVERDRAFT };
            let is_affordable = |gap| place == 0 || Tree::reduction(place, gap) <= depth_left + overdraft;
            let likely = match moves.next(is_affordable, |shortlist| self.moves_beyond(shortlist)) {
                // Two positions may share a hash, so a move from the table may not be free.
                Next::Move(likely) if !self.grid.is_free(likely.spot) => continue,
                Next::Move(likely) => likely,
                Next::NoneAffordable => {
                    best = best.max(DESPERATE);
                    break;
                }
                Next::NoneLeft => break,
            };
            let makes_three = self.grid.threat(self.grid.to_move(), likely.spot) == Threat::Three;
            let depth = depth_left + if makes_three { THREE_DISCOUNT } else { 0.0 };
            let bounds = Bounds { alpha: bounds.alpha.max(best), ..bounds };
            let score = match place {
                0 => self.score_move(likely.spot, depth, bounds),
                _ => self.scout(likely.spot, depth, Tree::reduction(place, likely.gap), bounds),
            };
            if score > bounds.alpha {
                entry.best = likely.spot;
            }
            best = best.max(score);
            if best >= bounds.beta || self.is_stopped {
                break;
            }
        }
        entry.set_score(best, ply);
        entry.set_depth(depth);
        entry.bound = match best {
            _ if best >= bounds.beta => Bound::Lower,
            _ if best <= bounds.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        best
    }

    /// The depth that every move of this node uses, before it is reduced for coming late.
    fn cost_of_a_move(&self, entry: &Entry, bounds: Bounds) -> f32 {
        let is_defending = self.grid.can_make(self.grid.to_move().other(), Threat::OpenFour);
        let lead =
            if bounds.is_principal() { 0 } else { (entry.sharpened_guess(self.ply()) - bounds.beta).abs() };
        let base = if is_defending { DEFENCE_COST } else { MOVE_COST };
        base + DOUBT_COST * entry.shortlist.doubt() + LEAD_COST * lead.min(GREATEST_LEAD) as f32
    }

    fn rate_moves(&mut self, judgement: Option<Judgement>) {
        let judgement = judgement.unwrap_or_else(|| self.evaluator.judge(self.grid));
        self.rated.clear();
        self.evaluator.rate(self.grid, &judgement, &self.grid.candidates(), &mut self.rated);
    }

    /// The moves that a shortlist left out, likeliest last.
    fn moves_beyond(&mut self, shortlist: &Shortlist) -> Vec<Likely> {
        self.rate_moves(None);
        self.rated.sort_unstable();
        let top = self.rated.last().map_or(0.0, |top| top.logit());
        let others = self.rated.iter().filter(|rated| !shortlist.contains(rated.spot()));
        others.map(|rated| Likely { spot: rated.spot(), gap: top - rated.logit() }).collect()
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
