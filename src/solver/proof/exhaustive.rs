//! Depth-first proof-number search over every move, so it can show that there is no win as well as find one.
//!
//! A node is *proven* when its mover gets what they want: a line for the attacker, or for the defender, to deny
//! one. A new position gets its proof numbers from `heuristic`, and its moves only once those look promising.
//! Threads share the search as in ABDADA: each puts off the attacks that another is working on.

use std::sync::Mutex;

use super::chain::find_chain;
use super::heuristic::{self, ProofNumbers, Tuning};
use super::hypergraph::{BitPosition, Hypergraph, LiveLine};
use super::pairing::PairingStrategy;
use super::table::{LEAST_GROWTH, Node, ProofTable, locked, two_cheapest};
use super::{Answer, Limit};
use crate::engine::{Square, Symmetry};
use crate::solver::bits::Bits;
use crate::solver::budget::{Budget, NodeCounter};

/// A search shorter than this is over before another thread could start.
const SOLO_NODES: u64 = 500;
/// Threads keep out of each other's way for this many plies from the root.
const SHARED_PLIES: usize = 10;
/// There, an attack that another thread is searching counts as this many times dearer.
const CLAIM_PENALTY: f32 = 1e6;
/// A line of play is given up once its positions take this many bytes. With their copies and a search for a chain,
/// they then fit in the 1 MiB stack that Windows gives. That is 25 unforced plies at the widest, and 140 or more
/// on up to 256 squares.
const STACK_BYTES: usize = 128 << 10;
/// The table holds the open nodes too. In a smaller one, the search would spend its time finding them again.
const LEAST_TABLE_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruleset {
    Real(Limit),
    /// The attacker (Maker) tries for a line and the defender (Breaker) only blocks. If Breaker holds, so does
    /// the defender in the real game. If Maker wins, that proves nothing.
    MakerBreaker,
}

/// An [`ExhaustiveProver`] of any width. `after` is always a list of further moves, none of which may win.
pub trait Exhaustive {
    /// `None` if the budget runs out, and another call then carries on from about where this one stopped.
    fn search(
        &self,
        after: &[Square],
        attacker_moves: bool,
        rules: Ruleset,
        budget: &Budget,
    ) -> Option<Answer>;

    /// A win in one, a block, or else the defence that lies on most of the opponent's lines.
    fn resistance(&self, after: &[Square]) -> Option<Square>;

    /// Puts other guesses in place of the usual ones, for tuning them.
    fn try_tunings(&mut self, tunings: [Tuning; 2]);
}

/// The search is compiled for several widths of bit set. This picks the narrowest that the lines fit.
pub fn new(lines: &[LiveLine], symmetries: &[Symmetry], memory: usize) -> Box<dyn Exhaustive> {
    match (LiveLine::squares(lines).len(), lines.len()) {
        (..=64, ..=128) => {
            Box::new(ExhaustiveProver::<1, 2>::new(Hypergraph::new(lines, symmetries), memory))
        }
        (..=128, ..=256) => {
            Box::new(ExhaustiveProver::<2, 4>::new(Hypergraph::new(lines, symmetries), memory))
        }
        (..=256, ..=640) => {
            Box::new(ExhaustiveProver::<4, 10>::new(Hypergraph::new(lines, symmetries), memory))
        }
        // 32x32 with three in a row has 1,024 squares and 3,720 lines.
        _ => Box::new(ExhaustiveProver::<16, 60>::new(Hypergraph::new(lines, symmetries), memory)),
    }
}

/// What is known of a node once it is decided.
#[derive(Clone, Copy, Debug)]
pub struct ProofResult<const S: usize> {
    pub is_proven: bool,
    /// The move that proves it. `None` if any does, or none.
    pub best: Option<u16>,
    /// Where there is no limit of moves, the result would stand if the loser had every square outside this zone.
    pub zone: Bits<S>,
    /// Squares of the zone, any one of which the loser could have as well.
    pub loose: Bits<S>,
}

impl<const S: usize> ProofResult<S> {
    fn new(is_proven: bool, zone: Bits<S>) -> Self {
        ProofResult { is_proven, best: None, zone, loose: Bits::EMPTY }
    }

    /// The result for a mover whose move leaves the opponent with this one, which is a failure.
    fn won_by(self, square: usize) -> Self {
        ProofResult {
            is_proven: true,
            best: Some(square as u16),
            zone: self.zone | Bits::single(square),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    square: u16,
    is_visited: bool,
    /// What its disproof number is multiplied by, for being an unlikely move.
    penalty: f32,
    /// Those of the position after the move, as last seen, or a guess until it has been visited.
    numbers: ProofNumbers,
}

/// Its edges are the undecided moves, and its state is its result if none of them succeeds. So a node with no
/// edges is settled.
type ProofNode<const S: usize> = Node<ProofResult<S>, Edge>;

/// A node's result, or else its numbers.
type Visit<const S: usize> = Result<ProofResult<S>, ProofNumbers>;

enum FirstVisit<const S: usize> {
    Expanded(ProofNode<S>),
    Settled(ProofResult<S>),
    TooCostly(ProofNumbers),
}

/// What the questions about one position share, and the threads that work on one.
pub struct ExhaustiveProver<const S: usize, const L: usize> {
    pub graph: Hypergraph<S, L>,
    table: ProofTable<ProofResult<S>, Edge>,
    /// The moves that threads are working on, each with the key of its position.
    claims: Mutex<Vec<(u128, u16)>>,
    trial_tunings: Option<[Tuning; 2]>,
}

impl<const S: usize, const L: usize> ExhaustiveProver<S, L> {
    pub fn new(graph: Hypergraph<S, L>, memory: usize) -> Self {
        ExhaustiveProver {
            graph,
            table: ProofTable::new(memory.max(LEAST_TABLE_BYTES)),
            claims: Mutex::default(),
            trial_tunings: None,
        }
    }

    /// [`Exhaustive::search`], with the zone.
    pub fn settle(
        &self,
        mut root: BitPosition<S, L>,
        rules: Ruleset,
        budget: &Budget,
    ) -> Option<ProofResult<S>> {
        let (attacker, defender) = if root.attacker_moves {
            (&mut root.mover, &mut root.opponent)
        } else {
            (&mut root.opponent, &mut root.mover)
        };
        match rules {
            Ruleset::Real(limit) => attacker.limit = limit,
            Ruleset::MakerBreaker => defender.live = Bits::EMPTY,
        }
        let search = |budget: &Budget| {
            let mut search = (!budget.is_spent()).then(|| ProofSearch::new(self, rules, budget))?;
            search.visit(root, None, ProofNumbers::INFINITE, root.free).ok()
        };
        search(&budget.at_most(SOLO_NODES)).or_else(|| budget.race(search))
    }
}

impl<const S: usize, const L: usize> Exhaustive for ExhaustiveProver<S, L> {
    fn search(
        &self,
        after: &[Square],
        attacker_moves: bool,
        rules: Ruleset,
        budget: &Budget,
    ) -> Option<Answer> {
        let root = BitPosition { attacker_moves, ..self.graph.position_after(after) };
        let ProofResult { is_proven, best, .. } = self.settle(root, rules, budget)?;
        let best = best.map(|number| self.graph.squares[usize::from(number)]);
        Some(Answer { attacker_wins: is_proven == attacker_moves, best })
    }

    fn resistance(&self, after: &[Square]) -> Option<Square> {
        let (graph, position) = (&self.graph, self.graph.position_after(after));
        let urgent = |side| graph.threats(side, position.free).first();
        let number = urgent(&position.mover).or(urgent(&position.opponent)).or_else(|| {
            let defences = find_chain(graph, &position.passed()).map_or(position.free, |chain| chain.zone);
            let lines_on = |&square: &usize| (graph.lines_through[square] & position.opponent.live).len();
            defences.iter().max_by_key(lines_on)
        });
        number.map(|number| graph.squares[number])
    }

    fn try_tunings(&mut self, tunings: [Tuning; 2]) {
        self.trial_tunings = Some(tunings);
    }
}

/// One thread's search.
struct ProofSearch<'a, const S: usize, const L: usize> {
    prover: &'a ExhaustiveProver<S, L>,
    /// For the defender's moves, and for the attacker's.
    tunings: &'a [Tuning; 2],
    counter: NodeCounter<'a>,
    ply: usize,
    /// The gaps of the defender's lines and of the attacker's, in the position that was visited last.
    lines: [Vec<Bits<S>>; 2],
}

impl<'a, const S: usize, const L: usize> ProofSearch<'a, S, L> {
    fn new(prover: &'a ExhaustiveProver<S, L>, rules: Ruleset, budget: &'a Budget) -> Self {
        // Wider boards have slower nodes.
        let counter = NodeCounter::new(budget, (64 / L) as u64);
        let tunings = prover.trial_tunings.as_ref().unwrap_or(heuristic::tunings(rules));
        ProofSearch { prover, tunings, counter, ply: 0, lines: Default::default() }
    }

    /// Searches until the position is settled, its numbers reach `thresholds`, or the budget is spent. `known`
    /// has its numbers from an earlier visit. `unrefuted` has the attacker's other moves at their last turn: a
    /// pairing avoids those squares where it can, so that one proof refutes them too.
    fn visit(
        &mut self,
        mut position: BitPosition<S, L>,
        known: Option<ProofNumbers>,
        thresholds: ProofNumbers,
        unrefuted: Bits<S>,
    ) -> Visit<S> {
        let (graph, nodes_before) = (&self.prover.graph, self.counter.nodes);
        self.counter.count(1);
        position.trim();
        let threats = graph.threats(&position.opponent, position.free);
        if known.is_none()
            && let Some(result) = self.obvious(&position, threats)
        {
            return Ok(result);
        }
        if let Some(block) = threats.first() {
            return self.visit_after_block(&position, block, known, thresholds, unrefuted);
        }

        let mover = usize::from(position.attacker_moves);
        let live_squares = graph.prune_lines(&mut position.mover, position.free, &mut self.lines[mover])
            | graph.prune_lines(&mut position.opponent, position.free, &mut self.lines[1 - mover]);
        let key = position.key(live_squares);
        let mut node = match self.prover.table.get(key) {
            Some(node) if node.edges.is_empty() => return Ok(node.state),
            Some(node) => node,
            None => match self.first_visit(&position, live_squares, known, thresholds, unrefuted) {
                FirstVisit::Expanded(node) => node,
                FirstVisit::Settled(result) => return Ok(result),
                FirstVisit::TooCostly(numbers) => return Err(numbers),
            },
        };
        self.ply += 1;
        let visit = self.search_moves(&mut node, key, &position, thresholds, unrefuted);
        self.ply -= 1;
        node.add_work(self.counter.nodes - nodes_before);
        self.prover.table.insert(key, node);
        visit
    }

    /// A forced block needs no node of its own. It may force another, and so on for hundreds of moves, so those are
    /// played in a loop and take no stack.
    fn visit_after_block(
        &mut self,
        position: &BitPosition<S, L>,
        block: usize,
        known: Option<ProofNumbers>,
        thresholds: ProofNumbers,
        unrefuted: Bits<S>,
    ) -> Visit<S> {
        let graph = &self.prover.graph;
        let (mut next, mut blocks) = (graph.play(position, block), 1);
        loop {
            next.trim();
            let threats = graph.threats(&next.opponent, next.free);
            let Some(block) = threats.first().filter(|_| !threats.has_several()) else { break };
            (next, blocks) = (graph.play(&next, block), blocks + 1);
        }
        self.counter.count(blocks - 1);
        let is_same_mover = blocks % 2 == 0;
        let converted = |numbers: ProofNumbers| if is_same_mover { numbers } else { numbers.flipped() };
        let visit = self.visit(next, known.map(converted), converted(thresholds), unrefuted);
        let mut result = visit.map_err(converted)?;
        if blocks > 1 {
            // Both sides have made threats, so an extra mark anywhere might matter.
            result = ProofResult::new(result.is_proven, Bits::FULL);
        }
        if result.is_proven == is_same_mover {
            return Ok(result.won_by(block));
        }
        Ok(ProofResult::new(false, zone_of_threats(position, result.zone | Bits::single(block))))
    }

    /// The results that are quicker to see than to look up. `threats` are the opponent's.
    fn obvious(&self, position: &BitPosition<S, L>, threats: Bits<S>) -> Option<ProofResult<S>> {
        let graph = &self.prover.graph;
        let loss = |zone| ProofResult::new(false, zone_of_threats(position, zone));
        let win = |square, zone| loss(zone).won_by(square);
        if let Some(square) = graph.threats(&position.mover, position.free).first() {
            Some(win(square, Bits::EMPTY))
        } else if position.attacker().live.is_empty() {
            Some(ProofResult::new(!position.attacker_moves, Bits::EMPTY))
        } else if threats.has_several() {
            Some(loss(threats))
        } else if !threats.is_empty() {
            None
        } else if let Some(chain) = find_chain(graph, position) {
            Some(win(chain.first, chain.zone))
        } else {
            // A win in two moves is a fork, which is a chain.
            (!position.mover.limit.allows(3)).then(|| loss(Bits::FULL))
        }
    }

    /// Gives a position that is not in the table a node, unless a shortcut settles it or it looks too costly.
    #[inline(never)]
    fn first_visit(
        &self,
        position: &BitPosition<S, L>,
        live_squares: Bits<S>,
        known: Option<ProofNumbers>,
        thresholds: ProofNumbers,
        unrefuted: Bits<S>,
    ) -> FirstVisit<S> {
        // If the opponent would have a chain after a pass, any move outside its zone loses to the same chain.
        let defences = find_chain(&self.prover.graph, &position.passed()).map(|chain| chain.zone);
        if defences.is_none() && !position.opponent.limit.allows(3) {
            return FirstVisit::Settled(ProofResult::new(true, Bits::FULL));
        }
        if let Some(numbers) = known {
            return FirstVisit::Expanded(self.expand(position, live_squares, defences, numbers));
        }
        let mut pairing = PairingStrategy::new(&self.lines[1], unrefuted);
        if position.attacker_moves && pairing.complete() {
            let (loose, substitutes) = pairing.loose_squares();
            return FirstVisit::Settled(ProofResult {
                loose,
                ..ProofResult::new(false, pairing.used | substitutes)
            });
        }
        let features = heuristic::features(&self.lines, defences.is_some(), live_squares, &pairing);
        let numbers = self.tunings[usize::from(position.attacker_moves)].numbers(features);
        if !numbers.are_under(thresholds) {
            return FirstVisit::TooCostly(numbers);
        }
        FirstVisit::Expanded(self.expand(position, live_squares, defences, numbers))
    }

    /// Makes an edge for each move that needs searching.
    fn expand(
        &self,
        position: &BitPosition<S, L>,
        live_squares: Bits<S>,
        defences: Option<Bits<S>>,
        numbers: ProofNumbers,
    ) -> ProofNode<S> {
        let (graph, mover) = (&self.prover.graph, usize::from(position.attacker_moves));
        let candidates = defences.unwrap_or(Bits::FULL) & live_squares;
        let (mut zone, mut moves) = (defences.unwrap_or(Bits::EMPTY), candidates);
        if defences.is_some() || !position.attacker_moves {
            zone = zone_of_threats(position, zone);
        }
        for square in candidates.iter() {
            if let Some(better) = graph.dominator(position, candidates, square) {
                moves = moves.without(square);
                zone.insert(better);
            }
        }
        for images in &graph.symmetries {
            let distinct = moves
                .up_to_symmetry([position.mover.marks, position.opponent.marks], |square| images[square]);
            if distinct != moves {
                // An extra mark would spoil the symmetry.
                (moves, zone) = (distinct, Bits::FULL);
            }
        }
        let guesses =
            self.tunings[mover].guesses(moves, [&self.lines[mover], &self.lines[1 - mover]], numbers);
        let edges =
            guesses.map(|(square, penalty, numbers)| Edge { square, is_visited: false, penalty, numbers });
        Node { state: ProofResult::new(false, zone), edges: edges.collect(), work: 0 }
    }

    /// One good move proves a node, but to disprove it every move must fail.
    fn search_moves(
        &mut self,
        node: &mut ProofNode<S>,
        key: u128,
        position: &BitPosition<S, L>,
        thresholds: ProofNumbers,
        mut unrefuted: Bits<S>,
    ) -> Visit<S> {
        let is_shared =
            position.attacker_moves && self.ply <= SHARED_PLIES && self.counter.budget.is_racing();
        let cost = |edge: &Edge| edge.numbers.disproof * edge.penalty;
        while !node.edges.is_empty() {
            let (mut place, mut cheapest, mut rival) = two_cheapest(node.edges.iter().map(cost));
            let numbers = ProofNumbers::new(cheapest, node.edges.iter().map(|edge| edge.numbers.proof).sum());
            if !numbers.are_under(thresholds) || self.counter.must_stop {
                return Err(numbers);
            }
            if self.ply * size_of_val(position) > STACK_BYTES {
                return Err(ProofNumbers::new(f32::MAX, f32::MAX));
            }
            if is_shared {
                let mut claims = locked(&self.prover.claims);
                let penalty =
                    |edge: &Edge| if claims.contains(&(key, edge.square)) { CLAIM_PENALTY } else { 1.0 };
                (place, cheapest, rival) =
                    two_cheapest(node.edges.iter().map(|edge| cost(edge) * penalty(edge)));
                claims.push((key, node.edges[place].square));
            }
            if position.attacker_moves {
                unrefuted = node.edges.iter().map(|edge| edge.square.into()).collect();
            }

            // The move is followed until this node passes its thresholds, or another move looks much better. Its
            // proof number adds to this node's disproof number, and its disproof number makes this node's proof number.
            let edge = &mut node.edges[place];
            let ratio = self.tunings[usize::from(position.attacker_moves)].switch_ratios
                [usize::from(edge.is_visited)];
            let growth = (thresholds.proof / numbers.proof).min(ratio * rival / cheapest);
            let thresholds = ProofNumbers {
                proof: (thresholds.disproof - numbers.disproof + edge.numbers.proof)
                    .max(LEAST_GROWTH * edge.numbers.proof),
                disproof: growth.max(LEAST_GROWTH) * edge.numbers.disproof,
            };
            let next = self.prover.graph.play(position, edge.square.into());
            let visit = self.visit(next, edge.is_visited.then_some(edge.numbers), thresholds, unrefuted);
            if is_shared {
                locked(&self.prover.claims).retain(|&claim| claim != (key, edge.square));
            }

            match visit {
                Err(numbers) => *edge = Edge { is_visited: true, numbers, ..*edge },
                Ok(result) if !result.is_proven => {
                    node.state = result.won_by(edge.square.into());
                    node.edges.clear();
                }
                Ok(result) => {
                    // The answer to this move also answers every move outside its zone.
                    node.edges.remove(place);
                    node.state.zone |= result.zone;
                    if position.attacker().limit == Limit::Unlimited {
                        node.edges.retain(|edge| (result.zone - result.loose).contains(edge.square.into()));
                    }
                }
            }
        }
        node.edges = Vec::new();
        Ok(node.state)
    }
}

/// The zone of a result that rests on threats. Extra marks for the loser could make a quicker threat, unless the
/// loser is a defender with no lines.
fn zone_of_threats<const S: usize, const L: usize>(position: &BitPosition<S, L>, zone: Bits<S>) -> Bits<S> {
    if position.defender().live.is_empty() { zone } else { Bits::FULL }
}
