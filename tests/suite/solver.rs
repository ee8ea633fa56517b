use std::time::Duration;

use fastrand::Rng;
use serde_json::Value as Json;
use tictactoe::engine::{Outcome, Position, Shape, Square, board_file, builtin};
use tictactoe::solver::{Budget, Score, Solver, Value};

use crate::minimax::Minimax;
use crate::support::{all_positions, board, cases, custom, position, random_position, rectangle};

fn fixture(text: &str) -> impl Iterator<Item = Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn value(position: &Position) -> Value {
    let budget = Budget::unlimited().on_whole_machine();
    Solver::new(position, &budget).solve(&budget).proven().unwrap().score.value
}

/// The position's score, its best move, and the score of every move.
fn assert_agrees_with(minimax: &mut Minimax, position: &Position) {
    let budget = Budget::unlimited();
    let case = || {
        format!(
            "{:?} k={} after {}",
            board_file::rows(position.board().shape()),
            position.board().k(),
            Square::list(position.moves())
        )
    };
    let expected = minimax.score(position);

    let quick = Solver::new(position, &budget).solve(&budget).proven().unwrap();
    assert_eq!(
        quick.best.map_or(expected, |best| minimax.of_move(position, best)).value,
        expected.value,
        "{}",
        case()
    );

    let solver = Solver::new(position, &budget);
    let solution = solver.with_distance(quick, &budget);
    assert_eq!(solution.score, expected, "{}", case());
    assert_eq!(
        solution.best.map(|best| minimax.of_move(position, best)),
        position.outcome().is_none().then_some(expected),
        "{}",
        case()
    );
    let moves: Vec<_> =
        position.legal_moves().map(|square| (square, Some(minimax.of_move(position, square)))).collect();
    assert_eq!(solver.score_moves(&budget, &mut |_, _| {}), moves, "{}", case());

    for solution in [quick, solution] {
        let line = Solver::new(position, &budget).line(solution, &budget);
        assert_is_forced(minimax, position, solution.score, &line);
    }
}

/// Every move of the line keeps the value, and the distance if there is one, and the last move wins.
fn assert_is_forced(minimax: &mut Minimax, position: &Position, score: Score, line: &[Square]) {
    let mut end = position.clone();
    for &square in line {
        let (before, after) = (minimax.score(&end), minimax.of_move(&end, square));
        assert_eq!(before.value, after.value, "{square} in {line:?} from {position:?}");
        assert!(score.plies.is_none() || before == after, "{square} in {line:?} from {position:?}");
        end.play(square).unwrap();
    }
    assert_eq!(matches!(end.outcome(), Some(Outcome::Won(_))), score.value != Value::Draw, "{position:?}");
    assert!(score.value != Value::Draw || line.is_empty());
}

#[test]
fn every_classic_position_agrees_with_minimax() {
    let mut minimax = Minimax::default();
    all_positions(board("classic")).iter().for_each(|position| assert_agrees_with(&mut minimax, position));
}

#[test]
fn random_shapes_agree_with_minimax() {
    for seed in 0..cases(400) {
        assert_agrees_with(&mut Minimax::default(), &random_position(&mut Rng::with_seed(seed), 10));
    }
}

#[test]
fn every_width_of_bit_set_gives_the_same_scores() {
    for side in [8, 11, 16, 32] {
        let game = position(rectangle(side, side, 4), "4,4 1,1 4,5 1,8");
        let budget = Budget::unlimited();
        let solver = Solver::new(&game, &budget);
        let solution = solver.with_quick_distance(solver.solve(&budget).proven().unwrap(), &budget);
        assert_eq!(solution.score, Score { value: Value::Win, plies: Some(3) }, "{side}x{side}");
    }
    assert_eq!(value(&Position::new(rectangle(32, 32, 16))), Value::Draw);
    assert_eq!(value(&Position::new(rectangle(32, 32, 3))), Value::Win);
}

#[test]
fn every_move_of_the_reference_positions_has_its_value_and_distance() {
    for case in fixture(include_str!("../fixtures/positions.jsonl")) {
        let rows: Vec<String> = serde_json::from_value(case["board"].clone()).unwrap();
        let board = custom(board_file::from_rows(&rows).unwrap(), case["k"].as_u64().unwrap() as u8);
        let position = position(board, case["moves"].as_str().unwrap());
        let budget = Budget::unlimited();
        let signed = |(square, score): (Square, Option<Score>)| {
            let Score { value, plies } = score.unwrap();
            let plies = i64::from(plies.unwrap_or(0));
            (square.to_string(), Json::from(if value == Value::Loss { -plies } else { plies }))
        };
        let found =
            Solver::new(&position, &budget).score_moves(&budget, &mut |_, _| {}).into_iter().map(signed);
        assert_eq!(Json::Object(found.collect()), case["plies"], "{case}");
    }
}

#[test]
fn the_reference_openings_have_their_values() {
    for case in fixture(include_str!("../fixtures/openings.jsonl")) {
        let shape = Shape::from_size(case["board"].as_str().unwrap()).unwrap().unwrap();
        let position =
            position(custom(shape, case["k"].as_u64().unwrap() as u8), case["moves"].as_str().unwrap());
        assert_eq!(format!("{:?}", value(&position)).to_lowercase(), case["value"], "{case}");
    }
}

#[test]
fn the_empty_boards_have_their_published_values() {
    for (rows, cols, k) in [(3, 3, 3), (4, 4, 4), (4, 5, 4), (5, 5, 4), (6, 6, 5), (7, 7, 5), (4, 8, 4)] {
        assert_eq!(value(&Position::new(rectangle(rows, cols, k))), Value::Draw, "{rows}x{cols} k={k}");
    }
    for (rows, cols, k) in [(4, 4, 3), (5, 6, 4), (6, 6, 4)] {
        assert_eq!(value(&Position::new(rectangle(rows, cols, k))), Value::Win, "{rows}x{cols} k={k}");
    }
}

#[test]
fn with_too_little_memory_for_its_proof_the_search_is_still_right() {
    for (rows, cols, k, expected) in [(5, 5, 4, Value::Draw), (4, 7, 4, Value::Draw), (5, 6, 4, Value::Win)] {
        let position = Position::new(rectangle(rows, cols, k));
        let budget = Budget::unlimited().on_whole_machine().with_memory(100_000).at_most(5_000_000);
        assert_eq!(
            Solver::new(&position, &budget).solve(&budget).proven().map(|found| found.score.value),
            Some(expected)
        );
    }
}

#[test]
fn a_spent_budget_gives_a_legal_estimate_and_no_proof() {
    let position = Position::new(rectangle(8, 8, 5));
    let stopped = Budget::unlimited();
    stopped.stop();
    for budget in [stopped, Budget::new(Duration::ZERO), Budget::unlimited().at_most(5_000)] {
        let solver = Solver::new(&position, &budget);
        let evaluation = solver.solve(&budget);
        assert_eq!((evaluation.proven(), position.check(evaluation.best().unwrap())), (None, Ok(())));
        assert!(solver.score_moves(&budget, &mut |_, _| {}).iter().all(|(_, score)| score.is_none()));
        assert!(budget.nodes() < 6_000);
    }
}

#[test]
fn a_search_can_be_stopped_from_another_thread() {
    let position = Position::new(board("gomoku"));
    let budget = Budget::unlimited().on_whole_machine();
    std::thread::scope(|scope| {
        let search = scope.spawn(|| Solver::new(&position, &budget).solve(&budget).proven());
        while budget.nodes() < 5_000 {
            std::thread::yield_now();
        }
        budget.stop();
        assert_eq!(search.join().unwrap(), None);
    });
}

#[test]
fn the_fair_boards_are_drawn_and_punish_a_careless_reply() {
    let fair = ["ring", "window", "diamond", "wheel"].map(|name| builtin::find(name).unwrap());
    assert!(fair.iter().filter(|builtin| builtin.board().k() == 3).count() >= 2);
    for builtin in fair {
        let empty = Position::new(board(builtin.name));
        assert_eq!(value(&empty), Value::Draw, "{}", builtin.name);
        let children = |position: &Position| {
            position.legal_moves().map(|at| position.after(at).unwrap()).collect::<Vec<_>>()
        };
        let is_soon_won = |position: Position| {
            let budget = Budget::unlimited().at_most(1_000);
            Solver::new(&position, &budget)
                .solve(&budget)
                .proven()
                .is_some_and(|found| found.score.value == Value::Win)
        };
        let has_trap = children(&empty).iter().flat_map(children).any(is_soon_won);
        assert!(has_trap, "{}", builtin.name);
    }
}
