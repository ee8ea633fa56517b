//! Principal variation search, in which depth is an allowance that unlikely moves use up faster.

use fearless_simd::{Level, dispatch};

use super::score::{self, CERTAIN, DECIDED, WIN};
use super::shortlist::{Likely, Shortlist};
use super::table::{Bound, Entry, Table};
use crate::solver::Budget;
use crate::solver::grid::{Grid, Spot, SpotSet, Threat};
use crate::solver::network::{Evaluator, Judgement, Rated};

// These costs and margins were tuned by SPSA in games against itself.
/// The depth that the first move at a node uses, and the first answer to an open three.
const MOVE_COST: f32 = 0.65;
const DEFENCE_COST: f32 = 0.3;
/// Added for every move, times the doubt about the likeliest one, so that clear lines go deeper.
const DOUBT_COST: f32 = 0.55;
/// Added for later moves, times their logit's gap to the highest, and times the logarithm of their place.
const GAP_COST: f32 = 1.1;
const LATE_COST: f32 = 0.85;
/// A move that would overdraw the depth by more than this is skipped.
const OVERDRAFT: f32 = 2.6;
/// The same, while every move so far has lost.
const DESPERATE_OVERDRAFT: f32 = 6.0;
/// A guess that clears beta by this margin is believed.
const MARGIN: f32 = 155.0;
const MARGIN_PER_DEPTH: f32 = 45.0;
/// The most fours that are played in looking for a win by them.
const FOURS_PER_NODE: f32 = 12.0;

/// The score when every move that was tried lost, but some were skipped.
const DESPERATE: i32 = -CERTAIN - 500;
/// A tenth of a millisecond or so, and a few milliseconds with the longest lines.
const NODES_BETWEEN_CHECKS: u32 = 128;
/// Lines of fours cost no depth, so this is what bounds the stack.
const DEEPEST_PLY: i32 = 120;

/// One search from one position. Scores count a win's distance from there.
pub(super) struct Tree<'a> {
    pub grid: &'a mut Grid,
    pub evaluator: &'a mut Evaluator,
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

    /// The moves worth trying when there is no four to block.
    pub fn candidates(&self) -> SpotSet {
        self.grid.defences().unwrap_or(*self.grid.active())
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
        let mut tries = FOURS_PER_NODE as u32;
        let win = self.grid.continue_fours(None, &mut tries);
        self.count_nodes(2 * (FOURS_PER_NODE as u32 - tries));
        entry.bound = Bound::Quiet;
        if let Some(win) = win {
            entry.bound = Bound::Exact;
            entry.score = (WIN - i32::from(win.plies)) as i16;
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
        let ply = self.ply();
        let is_defending = self.grid.can_make(self.grid.to_move().other(), Threat::OpenFour);
        let cost = DOUBT_COST * entry.shortlist.doubt() + if is_defending { DEFENCE_COST } else { MOVE_COST };
        let mut moves = Moves::new(entry);
        // With no move to try, the opponent makes an open four and then a five.
        let mut best = ply + 4 - WIN;
        for place in 0.. {
            let overdraft = if best > DESPERATE { OVERDRAFT } else { DESPERATE_OVERDRAFT };
            let is_affordable = |gap| place == 0 || cost + Tree::reduction(place, gap) <= depth + overdraft;
            let likely = match moves.next(self, is_affordable) {
                Next::Move(likely) => likely,
                Next::NoneAffordable => {
                    best = best.max(DESPERATE);
                    break;
                }
                Next::NoneLeft => break,
            };
            let bounds = Bounds { alpha: bounds.alpha.max(best), ..bounds };
            let score = match place {
                0 => self.score_move(likely.spot, depth - cost, bounds),
                _ => self.scout(likely.spot, depth - cost, Tree::reduction(place, likely.gap), bounds),
            };
            if score > bounds.alpha {
                entry.best = likely.spot;
            }
            best = best.max(score);
            if best >= bounds.beta || self.is_stopped {
                break;
            }
        }
        entry.score = score::delayed(best, -ply) as i16;
        entry.set_depth(depth);
        entry.bound = match best {
            _ if best >= bounds.beta => Bound::Lower,
            _ if best <= bounds.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        best
    }

    fn rate_moves(&mut self, judgement: Option<Judgement>) {
        let judgement = judgement.unwrap_or_else(|| self.evaluator.judge(self.grid));
        self.rated.clear();
        self.evaluator.rate(self.grid, &judgement, &self.candidates(), &mut self.rated);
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
    let score = score::delayed(entry.score.into(), ply);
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
    let guess = i32::from(entry.guess);
    let is_sharper = if score > guess { entry.is_lower_bound() } else { entry.is_upper_bound() };
    let guess = if is_sharper { score } else { guess };
    let is_believed = if depth <= 0.0 {
        guess >= bounds.beta || entry.bound != Bound::Unsearched
    } else {
        let margin = MARGIN + MARGIN_PER_DEPTH * depth;
        !bounds.is_principal() && bounds.beta > -DECIDED && (guess - bounds.beta) as f32 >= margin
    };
    is_believed.then_some(guess)
}

/// A node's moves: the best from last time, then the shortlist, and only if need be the rest.
struct Moves {
    first: Spot,
    shortlist: Shortlist,
    /// How many of the first move and the shortlist have been taken.
    taken: usize,
    last_gap: f32,
    rest: Option<Vec<Likely>>,
}

enum Next {
    Move(Likely),
    NoneAffordable,
    NoneLeft,
}

impl Moves {
    fn new(entry: &Entry) -> Moves {
        Moves { first: entry.best, shortlist: entry.shortlist, taken: 0, last_gap: 0.0, rest: None }
    }

    fn next(&mut self, tree: &mut Tree, is_affordable: impl Fn(f32) -> bool) -> Next {
        loop {
            let next = match self.taken {
                0 if self.shortlist.is_empty() => None,
                0 => Some(Likely { spot: self.first, gap: 0.0 }),
                1..=Shortlist::CAPACITY => self.shortlist.get(self.taken - 1),
                _ if !is_affordable(self.last_gap) => return Next::NoneAffordable,
                _ => self.rest.get_or_insert_with(|| tree.moves_beyond(&self.shortlist)).pop(),
            };
            let Some(likely) = next else { return Next::NoneLeft };
            self.taken += 1;
            self.last_gap = likely.gap;
            // Two positions may share a hash, so a move from the table may not be free.
            if (self.taken == 1 || likely.spot != self.first) && tree.grid.is_free(likely.spot) {
                return if is_affordable(likely.gap) { Next::Move(likely) } else { Next::NoneAffordable };
            }
        }
    }
}
