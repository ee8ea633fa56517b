//! The incremental grid and the network's running sums, against the engine's own lines.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use tictactoe::engine::{Board, Mark, Name, Position, Shape, Square};
use tictactoe::solver::Value;
use tictactoe::solver::grid::{Grid, SquareIndex, SquareSet, Threat};
use tictactoe::solver::network::{Evaluator, Network};
use tictactoe::solver::network::{REACH, Tracks};

use crate::minimax::Minimax;
use crate::support::{cases, random_move, random_position, random_shape};

/// An unfinished game on any shape with any k, in which each side mostly adds to a line of its own.
pub fn crowded_position(rng: &mut Rng) -> Position {
    let board = loop {
        let k = if rng.bool() { rng.u8(3..=6) } else { rng.u8(3..=16) };
        let longest_side = if k > 6 || rng.u8(..8) == 0 { 32 } else { 10 };
        if let Ok(board) = Board::new(Name::shortened("random"), random_shape(rng, longest_side), k) {
            break Arc::new(board.opened_by(rng.choice(Mark::BOTH).unwrap()));
        }
    };
    let mut position = Position::new(Arc::clone(&board));
    let mut lines = [0; 2].map(|_| rng.usize(..board.lines().len()));
    for _ in 0..rng.usize(..8 * usize::from(board.k())) {
        let line = &mut lines[position.to_move() as usize];
        let mut square = rng.choice(board.line(*line)).copied().unwrap();
        if position.check(square).is_err() && rng.u8(..4) == 0 {
            square = random_move(&position, rng);
        }
        if rng.u8(..board.k()) == 0 {
            *line = rng.choice(board.lines_through(square).collect::<Vec<_>>()).unwrap_or(*line);
        }
        if position.play(square).is_ok() && position.outcome().is_some() {
            position.undo();
        }
    }
    position
}

fn squares(set: &SquareSet) -> BTreeSet<Square> {
    set.iter().map(SquareIndex::to_square).collect()
}

/// The other free squares of each line through `square` on which `mark` needs `need` more.
fn gaps(position: &Position, mark: Mark, square: Square, need: u8) -> Vec<BTreeSet<Square>> {
    let board = position.board();
    let lines = board.lines_through(square).filter(|&line| position.needs(mark, line) == Some(need));
    let is_gap = |other: &Square| *other != square && position.mark_at(*other).is_none();
    lines.map(|line| board.line(line).iter().copied().filter(is_gap).collect()).collect()
}

fn completions(position: &Position, mark: Mark, square: Square) -> BTreeSet<Square> {
    gaps(position, mark, square, 2).into_iter().flatten().collect()
}

/// The threat by its definition, with anything less than a three as `Builds`.
fn slow_threat(position: &Position, mark: Mark, square: Square) -> Threat {
    let axis = |other: &Square| {
        let (down, across) = (other.row as i8 - square.row as i8, other.col as i8 - square.col as i8);
        (down == 0, across == 0, down == across)
    };
    let (fours, threes) = (completions(position, mark, square), gaps(position, mark, square, 3));
    let shared = threes.iter().flat_map(|one| {
        threes.iter().filter(move |&other| other != one).flat_map(move |other| one.intersection(other))
    });
    let mut open_threes: BTreeSet<_> = shared.map(axis).collect();
    open_threes.retain(|open| fours.iter().all(|four| axis(four) != *open));
    match (fours.len(), open_threes.len()) {
        _ if position.wins_at(mark, square) => Threat::Five,
        (2.., _) => Threat::OpenFour,
        (1, 1..) => Threat::FourThree,
        (1, 0) => Threat::Four,
        (0, 2..) => Threat::DoubleThree,
        (0, 1) => Threat::Three,
        (0, 0) => Threat::Builds,
    }
}

#[test]
fn threats_match_the_engines_lines_on_any_shape() {
    let mut seen = BTreeSet::new();
    for seed in 0..cases(300) {
        let position = crowded_position(&mut Rng::with_seed(seed));
        let grid = Grid::new(&position);
        for mark in Mark::BOTH {
            let expected: Vec<_> =
                position.legal_moves().map(|square| (square, slow_threat(&position, mark, square))).collect();
            for &(square, threat) in &expected {
                assert_eq!(grid.threat(mark, square.into()).max(Threat::Builds), threat, "{seed} {square}");
                if threat < Threat::Five {
                    let found = squares(&grid.completions(mark, square.into()));
                    assert_eq!(found, completions(&position, mark, square), "{seed} {square}");
                }
                seen.insert((position.board().k() > 6, threat));
            }
            let fours = expected.iter().filter(|(_, threat)| *threat >= Threat::Four);
            assert_eq!(squares(grid.fours(mark)), fours.map(|&(square, _)| square).collect(), "{seed}");
            for counted in
                [Threat::DoubleThree, Threat::Four, Threat::FourThree, Threat::OpenFour, Threat::Five]
            {
                let count = expected.iter().filter(|(_, threat)| *threat == counted).count();
                assert_eq!(grid.count(mark, counted), count, "{seed}");
            }
        }
    }
    assert!(seen.len() >= 12, "too few kinds of threat came up: {seen:?}");
}

#[test]
fn playing_passing_and_undoing_leave_what_a_fresh_start_would() {
    for seed in 0..cases(60) {
        let mut rng = Rng::with_seed(seed);
        let mut position = crowded_position(&mut rng);
        let (mut grid, mut evaluator) = (Grid::new(&position), Evaluator::new(Network::trained()));
        for _ in 0..5 {
            position = position.rewound(position.moves().len().saturating_sub(rng.usize(..4)));
            for _ in 0..rng.usize(..4) {
                position.play(random_move(&position, &mut rng)).unwrap();
                if position.outcome().is_some() {
                    position.undo();
                }
            }
            grid.pass();
            evaluator.evaluate(&grid);
            grid.follow(&position);

            let (fresh, mut fresh_evaluator) = (Grid::new(&position), Evaluator::new(Network::trained()));
            assert_eq!((grid.hash(), grid.to_move()), (fresh.hash(), position.to_move()));
            assert_eq!(
                evaluator.evaluate(&grid).log_odds(),
                fresh_evaluator.evaluate(&fresh).log_odds(),
                "{seed}"
            );
            assert_eq!(evaluator.order(&grid, grid.active()), fresh_evaluator.order(&fresh, fresh.active()));
        }
    }
}

#[test]
fn a_square_hears_those_within_reach_on_its_line_and_none_across_an_edge() {
    let shape = Shape::rectangle(32, 32).unwrap();
    let mut tracks = Tracks::default();
    for (square, axis) in shape.squares().flat_map(|square| (0..4).map(move |axis| (square, axis))) {
        tracks.set(square.into(), axis, Some((square, axis)));
    }
    for square in shape.squares() {
        for (axis, (down, across)) in [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().enumerate() {
            let step = |steps: i8| {
                let row = square.row.checked_add_signed(steps * down)?;
                let col = square.col.checked_add_signed(steps * across)?;
                (row < 32 && col < 32).then_some((Square::new(row, col), axis))
            };
            let expected: Vec<_> =
                (-(REACH as i8)..=REACH as i8).filter(|&steps| steps != 0).map(step).collect();
            assert_eq!(tracks.around(square.into(), axis).map(|received| *received), *expected, "{square}");
        }
    }
}

#[test]
fn the_defences_are_exactly_the_fours_and_the_moves_that_leave_no_open_four() {
    let mut threatened = 0;
    for seed in 0..cases(600) {
        let position = crowded_position(&mut Rng::with_seed(seed));
        let (me, you) = (position.to_move(), position.to_move().other());
        let mut grid = Grid::new(&position);
        if Mark::BOTH.into_iter().any(|mark| grid.can_make(mark, Threat::Five)) {
            continue;
        }
        let Some(defences) = grid.defences() else { continue };
        let defends = |&square: &Square| {
            grid.play(square.into());
            let holds = grid.can_make(me, Threat::Five) || !grid.can_make(you, Threat::OpenFour);
            grid.undo();
            holds
        };
        assert_eq!(squares(&defences), position.legal_moves().filter(defends).collect(), "{seed}");
        threatened += 1;
    }
    assert!(threatened >= 20, "{threatened}");
}

#[test]
fn a_win_by_threats_is_a_win_by_minimax_and_no_slower_than_it_says() {
    let mut longer_wins = 0;
    for seed in 0..cases(500) {
        let position = random_position(&mut Rng::with_seed(seed), 10);
        let Some(win) = Grid::new(&position).win_by_fours(&mut 100) else { continue };
        let score = Minimax::default().of_move(&position, win.first.to_square());
        assert!(score.value == Value::Win && score.plies <= Some(win.plies), "{seed}: {win:?}, {score:?}");
        longer_wins += u32::from(win.plies >= 5);
    }
    assert!(longer_wins > 0);
}
