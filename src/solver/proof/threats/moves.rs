//! The moves that the threat search tries: a few for the attacker, and for the defender all that could matter.

use super::costs::{self, Opinion, PROVEN};
use super::search::Search;
use super::table::{Edge, NodeId};
use super::zone;
use crate::solver::grid::{SquareIndex, SquareSet, Threat};

/// The most steps for finding the zone of a refuted pass. Without one, every square is a defence.
const PASS_STEPS: u32 = 1_000;
/// The zone of any other refutation is only worth this many steps, and only while this many defences are open.
const DEFENCE_STEPS: u32 = 160;
const MANY_DEFENCES: usize = 14;
/// Leaving defences out widens this node's own zone, so it is not done for fewer than this.
const WORTH_LEAVING_OUT: usize = 2;
/// Later positions are so seldom symmetric that it is not worth a look.
const SYMMETRIC_PLIES: usize = 5;

impl Search<'_> {
    pub(super) fn list_attacks(&mut self, node: NodeId) {
        let mut moves = self.grid.defences().unwrap_or(*self.grid.active());
        if self.grid.active().is_empty() {
            let centre = self.grid.board().shape().centre().map(SquareIndex::from);
            moves = centre.into_iter().filter(|&square| self.grid.is_free(square)).collect();
        }
        let opinions = self.opinions(&self.up_to_symmetry(moves), costs::ATTACKS);
        let attacks = opinions.into_iter().map(|(square, opinion)| {
            let is_quiet = self.grid.threat(self.attacker, square) < Threat::Three;
            Edge { doubt: opinion.doubt(), ..Edge::new(Some(square), opinion.of_attack(is_quiet)) }
        });
        self.table.set_edges(node, attacks);
    }

    /// An open three has few answers. Otherwise the defender first passes, and the way that loses shows
    /// which moves could do better.
    pub(super) fn list_defences(&mut self, node: NodeId) {
        if let Some(answers) = self.grid.defences() {
            let defences = self.defences(&answers, usize::MAX);
            return self.table.set_edges(node, defences);
        }
        self.grid.pass();
        let loses_to_fours = self.wins_by_fours();
        self.grid.undo();
        if loses_to_fours {
            return self.list_defences_in_zone(node);
        }
        // If one of the likeliest defences holds, there is no need to refute the pass.
        let active = *self.grid.active();
        let mut defences = self.defences(&active, costs::SCOUTS);
        defences.push(Edge::new(None, costs::PASS));
        self.table.set_edges(node, defences);
    }

    /// A refutation also refutes every defence outside its zone.
    pub(super) fn use_refutation(&mut self, node: NodeId, refuted: usize) {
        let edges = self.table.edges(node);
        if edges[refuted].is_pass() {
            return self.list_defences_in_zone(node);
        }
        // The answers to an open three are too few to be worth it, and their zone is found without the table.
        let follows_pass = edges.iter().any(|edge| edge.is_pass() && edge.cost == PROVEN);
        if !follows_pass || edges.iter().filter(|edge| edge.cost != PROVEN).count() < MANY_DEFENCES {
            return;
        }
        let Some(zone) = self.zone_after(edges[refuted].square, DEFENCE_STEPS) else { return };
        let is_needed =
            |edge: &Edge| edge.cost == PROVEN || edge.square.is_none_or(|square| zone.contains(square));
        if self.table.edges(node).iter().filter(|edge| !is_needed(edge)).count() >= WORTH_LEAVING_OUT {
            self.table.edges_mut(node)[refuted].stands_for_others = true;
            self.table.retain_edges(node, is_needed);
        }
    }

    /// For when the pass is refuted.
    fn list_defences_in_zone(&mut self, node: NodeId) {
        let zone = self.zone_after(None, PASS_STEPS);
        let moves = zone.unwrap_or_else(|| {
            let squares = self.grid.board().shape().squares().map(SquareIndex::from);
            self.up_to_symmetry(squares.filter(|&square| self.grid.is_free(square)).collect())
        });
        // An extra mark would spoil a symmetry.
        self.table.node_mut(node).has_zone = zone.is_some();
        debug_assert!(moves.iter().all(|square| self.grid.is_free(square)));
        let mut defences = self.defences(&moves, usize::MAX);
        for defence in &mut defences {
            if let Some(scout) = self.table.edges(node).iter().find(|scout| scout.square == defence.square) {
                *defence = *scout;
            }
        }
        defences.push(Edge { stands_for_others: true, ..Edge::new(None, PROVEN) });
        self.table.set_edges(node, defences);
    }

    /// The first of each set of moves that a symmetry of the position makes alike.
    fn up_to_symmetry(&self, mut moves: SquareSet) -> SquareSet {
        if self.grid.plies() > SYMMETRIC_PLIES {
            return moves;
        }
        // Each mark, with the side that made it.
        let mark = |back: usize| Some((self.grid.recent_move(back)?.to_square(), back % 2));
        let marks: Vec<_> = (0..self.grid.plies()).filter_map(mark).collect();
        for turn in self.grid.board().shape().symmetries() {
            if marks.iter().all(|&(square, side)| marks.contains(&(turn.apply(square), side))) {
                let twin = |square: SquareIndex| SquareIndex::from(turn.apply(square.to_square()));
                moves = moves
                    .iter()
                    .filter(|&square| twin(square) >= square || !moves.contains(twin(square)))
                    .collect();
            }
        }
        moves
    }

    fn zone_after(&mut self, defence: Option<SquareIndex>, most_steps: u32) -> Option<SquareSet> {
        let mut steps = most_steps;
        self.grid.play_or_pass(defence);
        let zone = zone::of_win(self.grid, self.table, &mut steps);
        self.grid.undo();
        self.count(most_steps - steps);
        zone
    }

    fn defences(&mut self, moves: &SquareSet, most: usize) -> Vec<Edge> {
        let opinions = self.opinions(moves, most);
        opinions.into_iter().map(|(square, opinion)| Edge::new(Some(square), opinion.of_defence())).collect()
    }

    /// The `most` likeliest of the moves, likeliest first.
    fn opinions(&mut self, moves: &SquareSet, most: usize) -> Vec<(SquareIndex, Opinion)> {
        let output = self.evaluator.evaluate(self.grid);
        let rated = &mut self.rated;
        rated.clear();
        self.evaluator.rate(self.grid, &output, moves, rated);
        if rated.len() > most {
            rated.select_nth_unstable_by(most, |one, other| other.cmp(one));
            rated.truncate(most);
        }
        rated.sort_unstable_by(|one, other| other.cmp(one));

        // The probabilities are the softmax of the logits.
        let top = rated.first().map_or(0.0, |rated| rated.logit());
        let least_surprise = libm::logf(rated.iter().map(|rated| libm::expf(rated.logit() - top)).sum());
        let opinion = |logit: f32| Opinion {
            log_odds: output.log_odds(),
            surprise: least_surprise + top - logit,
            least_surprise,
        };
        rated.iter().map(|rated| (rated.square(), opinion(rated.logit()))).collect()
    }
}
