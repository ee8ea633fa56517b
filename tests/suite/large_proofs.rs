//! Proofs on boards that are too large for minimax to check.

use std::sync::Arc;

use fastrand::Rng;
use tictactoe::engine::board_file::BoardFile;
use tictactoe::engine::{Board, Mark, Outcome, Position, Shape, Square, board_file};
use tictactoe::solver::{Budget, Solution, Solver, Value};

use crate::support::{board, cases, custom, position, random_move, rectangle};

fn nodes(nodes: u64) -> Budget {
    Budget::unlimited().at_most(nodes).on_one_thread()
}

fn solve(position: &Position, most_nodes: u64) -> Option<Solution> {
    let budget = nodes(most_nodes);
    Solver::new(position, &budget).solve(&budget).proven()
}

fn value(position: &Position, most_nodes: u64) -> Option<Value> {
    solve(position, most_nodes).map(|solution| solution.score.value)
}

fn tactics() -> impl Iterator<Item = (Position, Value)> {
    include_str!("../fixtures/gomoku-tactics.jsonl").lines().map(|line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let value = if case["value"] == "win" { Value::Win } else { Value::Loss };
        (position(board("gomoku"), case["moves"].as_str().unwrap()), value)
    })
}

#[test]
fn empty_boards_are_won_with_four_in_a_row() {
    for (rows, cols) in [(6, 6), (6, 11), (9, 9), (32, 6), (15, 15), (20, 20), (32, 32)] {
        assert_eq!(
            value(&Position::new(rectangle(rows, cols, 4)), 20_000),
            Some(Value::Win),
            "{rows}x{cols}"
        );
    }
}

#[test]
fn empty_boards_are_drawn_with_eight_or_more_in_a_row() {
    for k in 8..=16 {
        for (rows, cols) in [(2, 16), (16, 16), (20, 27), (32, 32)] {
            assert_eq!(
                value(&Position::new(rectangle(rows, cols, k)), 1_000),
                Some(Value::Draw),
                "{rows}x{cols} k={k}"
            );
        }
    }
}

#[test]
fn a_draw_by_tiling_survives_any_first_move_but_not_an_open_line() {
    let wide = || rectangle(24, 24, 9);
    for first in ["1,1", "5,20", "12,12", "13,14"] {
        assert_eq!(value(&position(wide(), first), 1_000), Some(Value::Draw));
    }
    let open_seven = "12,9 1,1 12,10 1,3 12,11 1,24 12,12 24,1 12,13 24,24 12,14 3,1 12,15 1,22";
    assert_eq!(value(&position(wide(), open_seven), 1_000), Some(Value::Win));
}

#[test]
fn most_gomoku_tactics_are_proven_however_the_board_is_turned_and_their_lines_win() {
    let turns: Vec<_> = board("gomoku").shape().symmetries().collect();
    let mut proven = 0;
    for ((upright, expected), turn) in tactics().step_by(2).zip(turns.iter().cycle()) {
        let moves: Vec<_> = upright.moves().iter().map(|&square| turn.apply(square)).collect();
        let mut position = Position::replay(Arc::clone(upright.board()), &moves).unwrap();
        let budget = nodes(15_000);
        let solver = Solver::new(&position, &budget);
        let Some(solution) = solver.solve(&budget).proven() else { continue };
        assert_eq!(solution.score.value, expected, "{}", Square::list(&moves));
        proven += 1;

        let winner = if expected == Value::Win { position.to_move() } else { position.to_move().other() };
        for square in solver.line(solution, &nodes(100_000)) {
            position.play(square).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Won(winner)), "{}", Square::list(&moves));
    }
    assert!(proven >= 18, "{proven} of 30");
}

#[test]
fn a_proven_loss_is_lost_after_every_move_on_the_board() {
    let is_quick_loss = |(position, _): &(Position, Value)| value(position, 5_000) == Some(Value::Loss);
    let losses: Vec<_> = tactics()
        .filter(|(_, value)| *value == Value::Loss)
        .filter(is_quick_loss)
        .take(cases(3) as usize)
        .collect();
    assert!(losses.len() >= 3);
    for (position, _) in losses {
        let solver = Solver::new(&position, &Budget::unlimited());
        for square in position.legal_moves() {
            let score = solver.score_move(square, &nodes(200_000));
            assert_eq!(score.map(|score| score.value), Some(Value::Loss), "{square} in {position:?}");
        }
    }
}

#[test]
fn a_four_from_far_away_can_turn_a_double_three_round() {
    // X makes two open threes at 8,8. In the far corner, O has either nothing or a win by fours.
    let harmless = "8,6 1,1 8,7 1,15 6,8 15,1 7,8 15,15 8,8";
    assert_eq!(value(&position(board("gomoku"), harmless), 10_000), Some(Value::Loss));
    let armed = "8,6 1,2 8,7 1,3 6,8 1,4 7,8 2,1 1,6 3,1 6,1 4,1 8,8";
    assert_eq!(value(&position(board("gomoku"), armed), 10_000), Some(Value::Win));
}

#[test]
fn proven_wins_on_large_shapes_are_won_against_any_defence() {
    let mut games = 0;
    for seed in 0..cases(25) {
        let mut rng = Rng::with_seed(seed);
        let shape = Shape::from_fn(rng.usize(9..=14), rng.usize(9..=14), |_| rng.u8(..10) > 0).unwrap();
        let mut position = Position::new(custom(shape, rng.u8(4..=7)));
        while position.outcome().is_none() && value(&position, 100).is_none() {
            position.play(random_move(&position, &mut rng)).unwrap();
        }
        if value(&position, 100) != Some(Value::Win) {
            continue;
        }
        let winner: Mark = position.to_move();
        while position.outcome().is_none() {
            let square = if position.to_move() == winner {
                let solution = solve(&position, 500_000).unwrap();
                assert_eq!(solution.score.value, Value::Win, "{position:?}");
                solution.best.unwrap()
            } else {
                let block = position.threats(winner).next();
                let defence = if rng.bool() {
                    solve(&position, 5_000).and_then(|solution| solution.best)
                } else {
                    None
                };
                block.or(defence).unwrap_or_else(|| random_move(&position, &mut rng))
            };
            position.play(square).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Won(winner)));
        games += 1;
    }
    assert!(games >= 5, "{games}");
}

#[test]
fn the_positions_that_once_stalled_are_proven() {
    for line in include_str!("../fixtures/stalls.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let rows: Vec<String> = serde_json::from_value(case["picture"].clone()).unwrap();
        let board = custom(board_file::from_rows(&rows).unwrap(), case["k"].as_u64().unwrap() as u8);
        let expected = if case["value"] == "win" { Value::Win } else { Value::Loss };
        assert_eq!(
            value(&position(board, case["moves"].as_str().unwrap()), 1_000_000),
            Some(expected),
            "{line}"
        );
    }
}

#[test]
fn every_position_on_the_line_of_a_quick_proof_is_proven_afresh() {
    let mut walked = 0;
    for seed in 0..cases(60) {
        let mut rng = Rng::with_seed(seed);
        let holes = rng.u8(5..30);
        let shape = Shape::from_fn(rng.usize(7..=12), rng.usize(7..=12), |_| rng.u8(..100) >= holes).unwrap();
        let mut position = Position::new(custom(shape, rng.u8(4..=5)));
        for _ in 0..rng.usize(4..20) {
            if position.outcome().is_none() {
                position.play(random_move(&position, &mut rng)).unwrap();
            }
        }
        let solver = Solver::new(&position, &Budget::unlimited());
        let Some(solution) = solver.solve(&nodes(10_000)).proven() else { continue };
        let (mut next, mut expected) = (position.clone(), solution.score.value);
        for square in solver.line(solution, &nodes(500_000)) {
            next.play(square).unwrap();
            expected = -expected;
            assert_eq!(value(&next, 500_000), Some(expected), "{next:?}");
            walked += 1;
        }
    }
    assert!(walked >= 100, "{walked}");
}

#[test]
fn the_analysis_proves_a_win_wherever_solve_does() {
    for (position, _) in tactics().filter(|(position, _)| value(position, 3_000) == Some(Value::Win)).take(4)
    {
        let scores = Solver::new(&position, &nodes(0)).score_moves(&nodes(8_000), &mut |_, _| {});
        assert!(scores.iter().any(|(_, score)| score.is_some_and(|score| score.value == Value::Win)));
    }
}

#[test]
fn boards_on_which_the_defender_need_only_block_are_drawn_on_any_number_of_threads() {
    for (rows, cols, k) in [(5, 9, 5), (7, 7, 5), (9, 9, 6), (11, 11, 7)] {
        for budget in [nodes(400_000), Budget::unlimited().on_whole_machine().at_most(800_000)] {
            let position = Position::new(rectangle(rows, cols, k));
            let solution = Solver::new(&position, &budget).solve(&budget).proven();
            assert_eq!(solution.map(|solution| solution.score.value), Some(Value::Draw), "{rows}x{cols}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_little_memory_to_be_had_the_search_is_smaller_and_does_not_abort() {
    let script = "ulimit -v 409600; exec \"$0\" solve gomoku --moves 'h8 i9' --time 0.3 --json";
    let data = tempfile::tempdir().unwrap();
    let mut limited = assert_cmd::Command::new("sh");
    limited
        .args(["-c", script, env!("CARGO_BIN_EXE_tictactoe")])
        .env(tictactoe::store::Store::VARIABLE, data.path());
    assert!(crate::support::output(&mut limited).contains("estimate"));
}

#[test]
fn hundreds_of_forced_blocks_in_a_row_fit_in_a_small_stack() {
    // A path winds down the board, with a mark on every other square. Each block threatens the next free square.
    let mut rows = vec![vec!['#'; 32]; 32];
    let path: Vec<_> =
        (0..256).map(|n| (n / 16 * 2, 2 * if n / 16 % 2 == 0 { n % 16 } else { 15 - n % 16 })).collect();
    for (step, pair) in path[..241].windows(2).enumerate() {
        let [(row, col), (next_row, next_col)] = [pair[0], pair[1]];
        rows[row][col] = if step == 0 { 'X' } else { '.' };
        rows[(row + next_row) / 2][(col + next_col) / 2] = ['X', 'O'][step % 2];
    }
    // With this row more than 256 squares matter, and positions are at their widest.
    rows[31].fill('.');
    let file: BoardFile =
        rows.iter().map(|row| String::from_iter(row) + "\n").collect::<String>().parse().unwrap();
    let position = Position::from_marks(Board::clone(&custom(file.shape, 3)), &file.marks).unwrap();
    let small_stack = std::thread::Builder::new().stack_size(1 << 20);
    let solved = small_stack.spawn(move || value(&position, 100_000)).unwrap().join().unwrap();
    assert_eq!(solved, Some(Value::Draw));
}
