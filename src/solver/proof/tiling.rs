//! Proves draws on boards of any size, where lines are long, by cutting the plane into square tiles.
//!
//! Each line of `k` is held to need only its longest piece within one tile. The defender answers every move in
//! the tile where it was made, so if Breaker holds on one tile, the attacker can never complete a line. Such a
//! tile is known to exist from eight in a row up (Zetters, 1980), and is found by search when first needed.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::Answer;
use super::exhaustive::{ExhaustiveProver, Ruleset};
use super::hypergraph::{Hypergraph, LiveLine};
use crate::engine::{Direction, K_RANGE, Mark, Position, Square};
use crate::solver::Budget;

pub const LEAST_K: u8 = 8;
const TABLE_BYTES: usize = 4 << 20;

/// A row and a column, which may lie off the board.
type Point = (i32, i32);

pub struct Tile {
    pub side: i32,
    /// The pieces of lines, in order along each row, column and diagonal.
    pub pieces: Vec<Vec<Point>>,
    /// The game on one tile, in which the mover's lines are the pieces. Every tile of every board shares its table.
    prover: ExhaustiveProver<1, 2>,
}

impl Tile {
    /// The smallest tile on which Breaker holds.
    pub fn for_lines_of(k: u8) -> Option<&'static Tile> {
        const KS: usize = *K_RANGE.end() as usize + 1;
        static TILES: [OnceLock<Option<Tile>>; KS] = [const { OnceLock::new() }; KS];
        let holds = |Tile { prover, .. }: &Tile| {
            let result = prover.settle(prover.graph.start, Ruleset::MakerBreaker, &Budget::unlimited());
            result.is_some_and(|result| !result.is_proven)
        };
        let find = || (1..LEAST_K.into()).map(|side| Tile::new(side, k)).find(holds);
        if k < LEAST_K { None } else { TILES[usize::from(k)].get_or_init(find).as_ref() }
    }

    fn new(side: i32, k: u8) -> Tile {
        let in_tile = |&(row, col): &Point| (row.rem_euclid(side), col.rem_euclid(side));
        let tile_of = |(row, col): Point| (row.div_euclid(side), col.div_euclid(side));
        let mut pieces = Vec::new();
        for direction in Direction::OF_LINES {
            let (down, right) = (i32::from(direction.down), i32::from(direction.right));
            // The pieces of the line that starts on each square, longest first.
            let cut_up = |(row, col): Point| {
                let line: Vec<_> =
                    (0..k.into()).map(|step: i32| (row + step * down, col + step * right)).collect();
                let runs = line.chunk_by(|&one, &other| tile_of(one) == tile_of(other));
                let mut runs: Vec<Vec<_>> = runs.map(|run| run.iter().map(in_tile).collect()).collect();
                runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
                runs
            };
            // The lines with the least choice go first, since their pieces may serve for the others too.
            let mut lines: Vec<_> = points(side).map(cut_up).collect();
            lines.sort_by_key(|runs| {
                (runs[0].len(), runs.iter().filter(|run| run.len() == runs[0].len()).count())
            });
            let mut chosen: Vec<Vec<Point>> = Vec::new();
            for runs in lines {
                if !runs
                    .iter()
                    .any(|run| chosen.iter().any(|piece| piece.iter().all(|point| run.contains(point))))
                {
                    chosen.push(runs[0].clone());
                }
            }
            let track = |(row, col): Point| row * right - col * down;
            chosen.sort_by_key(|piece| (track(piece[0]), piece[0]));
            pieces.extend(chosen);
        }
        let line = |piece: &Vec<Point>| {
            let gaps = piece.iter().map(|&(row, col)| Square::new(row as u8, col as u8)).collect();
            LiveLine { gaps, is_movers: true, is_opponents: false }
        };
        let graph = Hypergraph::new(&Vec::from_iter(pieces.iter().map(line)), &[]);
        Tile { side, pieces, prover: ExhaustiveProver::new(graph, TABLE_BYTES) }
    }

    /// Lays the tiles in each way until Breaker holds on all that have marks of the attacker's. A win for the
    /// attacker proves nothing, and `None` means that the budget ran out.
    pub fn solve(&self, position: &Position, attacker: Mark, budget: &Budget) -> Option<Answer> {
        let marks = position.moves().iter().filter(|&&at| position.mark_at(at) == Some(attacker));
        // A defender who has the move answers in the tile where the attacker has just played.
        let unanswered = position.moves().last().filter(|_| position.to_move() != attacker);
        'shifts: for (down, right) in points(self.side) {
            let start = |at: u8, shift: i32| i32::from(at) - (i32::from(at) + shift) % self.side;
            let corner_of = |at: &Square| (start(at.row, down), start(at.col, right));
            let mut best = None;
            for corner in marks.clone().map(corner_of).collect::<BTreeSet<_>>() {
                let attacker_moves = unanswered.map(corner_of) != Some(corner);
                let answer = self.solve_one(position, attacker, corner, attacker_moves, budget)?;
                if answer.attacker_wins {
                    continue 'shifts;
                }
                best = best.or(answer.best);
            }
            return Some(Answer { attacker_wins: false, best });
        }
        Some(Answer { attacker_wins: true, best: None })
    }

    /// The Maker-Breaker game on the tile that has this top left corner.
    fn solve_one(
        &self,
        position: &Position,
        attacker: Mark,
        (top, left): Point,
        attacker_moves: bool,
        budget: &Budget,
    ) -> Option<Answer> {
        let graph = &self.prover.graph;
        let on_board = |number: usize| {
            let Square { row, col } = graph.squares[number];
            let (row, col) = (top + i32::from(row), left + i32::from(col));
            position.board().shape().has_at(row, col).then(|| Square::new(row as u8, col as u8))
        };
        let mut game = graph.start;
        for number in 0..graph.squares.len() {
            // A hole blocks a piece just as the defender does.
            game = match on_board(number).map_or(Some(attacker.other()), |square| position.mark_at(square)) {
                None => game,
                Some(mark) if mark != attacker => graph.play(&game.passed(), number),
                Some(_) if game.mover.needing(1).meets(graph.lines_through[number]) => {
                    return Some(Answer { attacker_wins: true, best: None });
                }
                Some(_) => graph.play(&game, number).passed(),
            };
        }
        let game = if attacker_moves { game } else { game.passed() };
        let result = self.prover.settle(game, Ruleset::MakerBreaker, budget)?;
        let best = result.best.and_then(|number| on_board(number.into()));
        Some(Answer { attacker_wins: result.is_proven == attacker_moves, best })
    }
}

pub fn points(side: i32) -> impl Iterator<Item = Point> {
    (0..side).flat_map(move |row| (0..side).map(move |col| (row, col)))
}
