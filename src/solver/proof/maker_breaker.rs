//! Proves draws in the Maker-Breaker game, in which the attacker (Maker) tries to make a line and the defender
//! (Breaker) only blocks.
//!
//! If Breaker holds, the attacker cannot win the real game either. If Maker wins, that proves nothing, since in
//! the real game the defender's own threats count. The search is depth-first, down to positions that have a
//! pairing. Threads share it as in ABDADA: each puts off the moves that another is working on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Answer;
use super::bits::Bits;
use super::pairing::PairingStrategy;
use super::table::{HashKey, ProofTable};
use crate::solver::Budget;

/// The binary logarithm of a proof's size is estimated as a sum with these weights. Only the order of the
/// search depends on them.
const PER_POTENTIAL: f32 = 8.0;
const PER_MISSING_SQUARE: f32 = 0.5;
const PER_SPARE_SQUARE: f32 = -0.4;
const PER_GROUP: f32 = -0.3;
/// How many replies are compared before one is searched: with up to 64 squares, and with more. A large proof is
/// worth a wider choice.
const NARROW_BOARD_REPLIES: f32 = 3.0;
const WIDE_BOARD_REPLIES: f32 = 10.0;
const REPLIES_PER_DOUBLING: f32 = 0.5;
/// A search shorter than this is over before another thread could start.
const SOLO_NODES: u64 = 200;
/// Threads keep out of each other's way for this many of Maker's moves from the root.
const SHARED_DEPTH: usize = 4;
/// A proof that took more nodes than this is also stored as its mirror images.
const MIRRORED_NODES: u64 = 250;

/// The free squares of each line that Maker can still complete, in order along each row, column and diagonal.
#[derive(Clone, Debug)]
pub struct Hypergraph<const S: usize>(Vec<Bits<S>>);

impl<const S: usize> Hypergraph<S> {
    /// A line that contains its neighbour is left out, since to block the neighbour is to block both.
    pub fn new(lines: impl IntoIterator<Item = Bits<S>>) -> Self {
        let lines = lines.into_iter();
        let mut kept: Vec<Bits<S>> = Vec::with_capacity(lines.size_hint().0);
        for line in lines {
            if kept.last().is_some_and(|&last| (last - line).is_empty()) {
                continue;
            }
            while kept.pop_if(|last| (line - *last).is_empty()).is_some() {}
            kept.push(line);
        }
        Hypergraph(kept)
    }

    pub fn potential(&self) -> f32 {
        potential(&self.0)
    }

    fn after_maker(&self, square: usize) -> Self {
        Hypergraph::new(self.0.iter().map(|line| line.without(square)))
    }

    fn after_breaker(&self, square: usize) -> Self {
        let (mut lines, mut kept) = (self.0.clone(), 0);
        // This is `retain`, without the branch that the processor could not predict.
        for &line in &self.0 {
            lines[kept] = line;
            kept += usize::from(!line.contains(square));
        }
        lines.truncate(kept);
        Hypergraph(lines)
    }

    fn free(&self) -> Bits<S> {
        self.0.iter().fold(Bits::EMPTY, |free, &line| free | line)
    }

    /// A line that Maker, given the move, completes at once.
    fn quick_win(&self) -> Option<Bits<S>> {
        self.0.iter().copied().find(|line| !line.has_several())
    }

    /// Each square's share of the potential.
    fn shares(&self) -> Shares<S> {
        let mut shares = [[0.0; 64]; S];
        for &line in &self.0 {
            let weight = weight(line);
            line.into_iter().for_each(|square| shares[square / 64 % S][square % 64] += weight);
        }
        Shares(shares)
    }

    /// The other squares that lie on every line through this one, and so are at least as good.
    fn dominating(&self, square: usize) -> Bits<S> {
        let through = |line: &Bits<S>| if line.contains(square) { *line } else { Bits::FULL };
        self.0.iter().map(through).fold(Bits::FULL.without(square), |shared, line| shared & line)
    }

    fn key(&self) -> HashKey {
        HashKey::of_unordered(self.0.iter().copied())
    }

    fn key_under(&self, symmetry: &[usize]) -> HashKey {
        HashKey::of_unordered(self.0.iter().map(|line| line.mapped(symmetry)))
    }
}

/// The Erdős-Selfridge potential: how many of these lines Maker would complete if the squares were dealt at random.
pub fn potential<const S: usize>(lines: &[Bits<S>]) -> f32 {
    lines.iter().map(|&line| weight(line)).sum()
}

/// Two to the power of minus the line's length, built from a float's exponent.
fn weight<const S: usize>(line: Bits<S>) -> f32 {
    f32::from_bits((127 - line.len()) << 23)
}

struct Shares<const S: usize>([[f32; 64]; S]);

impl<const S: usize> Shares<S> {
    fn greatest(&self, among: Bits<S>) -> Option<usize> {
        // Positive floats are in the same order as their bits.
        among.into_iter().max_by_key(|&square| self.0[square / 64 % S][square % 64].to_bits())
    }
}

/// Who wins. They still would if the other side had every square outside the zone.
#[derive(Clone, Copy, Debug)]
pub struct MakerBreakerResult<const S: usize> {
    pub breaker_holds: bool,
    pub zone: Bits<S>,
}

/// The result of a position with Breaker to move.
#[derive(Clone, Copy, Debug)]
pub struct Defence<const S: usize> {
    pub result: MakerBreakerResult<S>,
    /// The move that holds, unless none does or none is needed.
    pub reply: Option<usize>,
    /// Squares of the zone, any one of which Maker could have as well.
    pub loose: Bits<S>,
}

impl<const S: usize> Defence<S> {
    fn new(result: MakerBreakerResult<S>) -> Self {
        Defence { result, reply: None, loose: Bits::EMPTY }
    }

    fn lost(zone: Bits<S>) -> Self {
        Defence::new(MakerBreakerResult { breaker_holds: false, zone })
    }
}

/// A position with Maker to move that needs a search.
pub struct OpenPosition<const S: usize> {
    game: Hypergraph<S>,
    key: HashKey,
    /// It grows with the logarithm of the size that the proof is expected to have.
    estimate: f32,
}

/// Solves games on one numbering of the squares, and remembers the results from one to the next.
pub struct MakerBreaker<const S: usize> {
    table: ProofTable<MakerBreakerResult<S>>,
    /// Each is the image of every square.
    symmetries: Vec<Vec<usize>>,
    /// The positions near the root that some thread is working on.
    busy: Mutex<Vec<HashKey>>,
}

impl<const S: usize> MakerBreaker<S> {
    pub fn new(symmetries: Vec<Vec<usize>>, memory: usize) -> Self {
        MakerBreaker { table: ProofTable::new(memory), symmetries, busy: Mutex::default() }
    }

    /// Here the attacker wins if Maker does. `None` if the budget runs out, and another call then carries on from
    /// about where this one stopped.
    pub fn solve(&self, game: &Hypergraph<S>, breaker_moves: bool, budget: &Budget) -> Option<Answer<usize>> {
        let defence = self.defend(game, breaker_moves, budget)?;
        Some(Answer { attacker_wins: !defence.result.breaker_holds, best: defence.reply })
    }

    /// The same, with the zone.
    pub fn defend(&self, game: &Hypergraph<S>, breaker_moves: bool, budget: &Budget) -> Option<Defence<S>> {
        let search =
            |budget: &Budget| MakerBreakerThread { shared: self, budget, nodes: 0 }.run(game, breaker_moves);
        search(&budget.at_most(SOLO_NODES))
            .or_else(|| budget.race(std::iter::repeat_n(search, budget.threads())))
    }

    /// Settles a position with Maker to move if that takes no search.
    pub fn examine(&self, game: Hypergraph<S>, unanswered: Bits<S>) -> Result<Defence<S>, OpenPosition<S>> {
        if let Some(zone) = game.quick_win() {
            return Ok(Defence::lost(zone));
        }
        let mut pairing = PairingStrategy::new(&game.0, unanswered);
        let (missing, spare, groups) = (pairing.match_squares(), pairing.spare(), pairing.groups());
        if missing > 0 {
            let key = game.key();
            if let Some(known) = self.table.get(key) {
                return Ok(Defence::new(known));
            }
            // Each split finds at most two of the missing squares, and a wider board has more ways to split.
            if spare < missing as i32 || !pairing.complete(1 + missing * (1 + S as u32) / 2) {
                let estimate = PER_POTENTIAL * game.potential()
                    + PER_MISSING_SQUARE * missing as f32
                    + PER_SPARE_SQUARE * spare as f32
                    + PER_GROUP * groups as f32;
                return Err(OpenPosition { game, key, estimate });
            }
        }
        let (loose, substitutes) = pairing.loose_squares();
        let result = MakerBreakerResult { breaker_holds: true, zone: pairing.used() | substitutes };
        Ok(Defence { result, reply: None, loose })
    }

    fn busy(&self) -> MutexGuard<'_, Vec<HashKey>> {
        self.busy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same key for a position and for its mirror images.
    fn canonical_key(&self, game: &Hypergraph<S>) -> HashKey {
        self.symmetries.iter().map(|symmetry| game.key_under(symmetry)).fold(game.key(), HashKey::min)
    }
}

struct MakerBreakerThread<'a, const S: usize> {
    shared: &'a MakerBreaker<S>,
    budget: &'a Budget,
    nodes: u64,
}

impl<const S: usize> MakerBreakerThread<'_, S> {
    fn run(mut self, game: &Hypergraph<S>, breaker_moves: bool) -> Option<Defence<S>> {
        self.count_node()?;
        match self.shared.examine(game.clone(), Bits::EMPTY) {
            // A game that Breaker holds without the move needs no reply.
            Ok(defence) if defence.result.breaker_holds || !breaker_moves => Some(defence),
            Err(open) if !breaker_moves => self.maker_to_move(&open, 0).map(Defence::new),
            _ => self.breaker_to_move(game, Bits::EMPTY, 0),
        }
    }

    /// Breaker must have an answer to every move, but one answer serves for all the moves outside its zone.
    fn maker_to_move(&mut self, open: &OpenPosition<S>, depth: usize) -> Option<MakerBreakerResult<S>> {
        let (game, nodes_before) = (&open.game, self.nodes);
        let shares = game.shares();
        let (mut unanswered, mut deferred) = (game.free(), Bits::EMPTY);
        let mut result = MakerBreakerResult { breaker_holds: true, zone: Bits::EMPTY };
        while let Some(square) = shares.greatest(unanswered - deferred).or(shares.greatest(unanswered)) {
            // The answer to a better square serves for this one too, with the two exchanged.
            let better = game.dominating(square) - unanswered;
            if let Some(better) = (better & result.zone).first().or(better.first()) {
                result.zone.insert(better);
                unanswered = unanswered.without(square);
                continue;
            }

            let next = game.after_maker(square);
            let claim = (depth < SHARED_DEPTH).then(|| self.shared.canonical_key(&next));
            if let Some(key) = claim {
                let mut busy = self.shared.busy();
                if busy.contains(&key) && !deferred.contains(square) {
                    deferred.insert(square);
                    continue;
                }
                busy.push(key);
            }
            let defence = self.breaker_to_move(&next, unanswered, depth + 1);
            if let Some(key) = claim {
                self.shared.busy().retain(|&other| other != key);
            }

            let Defence { result: answer, loose, .. } = defence?;
            if !answer.breaker_holds {
                result = MakerBreakerResult { zone: answer.zone | Bits::single(square), ..answer };
                break;
            }
            result.zone |= answer.zone;
            unanswered = (unanswered & (answer.zone - loose)).without(square);
        }
        self.store(open, result, self.nodes - nodes_before);
        Some(result)
    }

    /// Examines the few replies that take most potential, and searches the one whose proof looks smallest.
    /// `unanswered` holds the other moves that Maker had, which a pairing should do without if it can.
    fn breaker_to_move(
        &mut self,
        game: &Hypergraph<S>,
        unanswered: Bits<S>,
        depth: usize,
    ) -> Option<Defence<S>> {
        let shares = game.shares();
        // A reply outside the zone of a win for Maker loses in the same way.
        let threat = game.quick_win();
        let (mut viable, mut lost_zone) = (threat.unwrap_or(game.free()), threat.unwrap_or(Bits::EMPTY));
        let fewest_replies = if S == 1 { NARROW_BOARD_REPLIES } else { WIDE_BOARD_REPLIES };
        let mut examined = Bits::EMPTY;
        let mut candidates: Vec<(usize, OpenPosition<S>)> = Vec::new();
        loop {
            let cheapest = (0..candidates.len())
                .min_by(|&one, &other| candidates[one].1.estimate.total_cmp(&candidates[other].1.estimate));
            let wants_more = cheapest.is_none_or(|cheapest| {
                (candidates.len() as f32)
                    < fewest_replies + REPLIES_PER_DOUBLING * candidates[cheapest].1.estimate
            });
            let (reply, mut defence) = if wants_more && let Some(reply) = shares.greatest(viable - examined) {
                examined.insert(reply);
                self.count_node()?;
                match self.shared.examine(game.after_breaker(reply), unanswered) {
                    Ok(defence) => (reply, defence),
                    Err(open) => {
                        candidates.push((reply, open));
                        continue;
                    }
                }
            } else if let Some(cheapest) = cheapest {
                let (reply, open) = candidates.swap_remove(cheapest);
                (reply, Defence::new(self.maker_to_move(&open, depth)?))
            } else {
                return Some(Defence::lost(lost_zone));
            };

            if defence.result.breaker_holds {
                defence.result.zone.insert(reply);
                return Some(Defence { reply: Some(reply), ..defence });
            }
            lost_zone |= defence.result.zone;
            viable &= defence.result.zone;
            candidates.retain(|&(reply, _)| viable.contains(reply));
        }
    }

    fn store(&self, open: &OpenPosition<S>, result: MakerBreakerResult<S>, nodes: u64) {
        let table = &self.shared.table;
        table.insert(open.key, result, nodes);
        if nodes > MIRRORED_NODES {
            for symmetry in &self.shared.symmetries {
                let image = MakerBreakerResult { zone: result.zone.mapped(symmetry), ..result };
                table.insert(open.game.key_under(symmetry), image, nodes);
            }
        }
    }

    /// `None` if the search must stop.
    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        self.budget.spend(1);
        (!self.budget.is_spent()).then_some(())
    }
}
