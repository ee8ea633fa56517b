use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use tictactoe::engine::{Board, Mark, Name, Position, Square, builtin};
use tictactoe::play::{Feedback, PuzzleCommand, PuzzleRun, PuzzleTally};
use tictactoe::solver::{Budget, Flaw, NoPuzzle, Puzzle, Ruling, judge};
use tictactoe::wording;

use crate::support::{all_positions, board, cases, marks, position, random_shape, rectangle};

/// Plain minimax to a depth: whether this move wins within `moves` of the mover's own, itself included.
fn wins_by(position: &mut Position, square: Square, moves: u16) -> bool {
    let mover = position.to_move();
    position.play(square).unwrap();
    let wins = match position.outcome() {
        Some(outcome) => outcome.winner() == Some(mover),
        None => moves > 1 && legal(position).into_iter().all(|reply| loses_by(position, reply, moves - 1)),
    };
    position.undo();
    wins
}

fn loses_by(position: &mut Position, reply: Square, moves: u16) -> bool {
    position.play(reply).unwrap();
    let loses = moves > 0 && legal(position).into_iter().any(|square| wins_by(position, square, moves));
    position.undo();
    loses
}

fn legal(position: &Position) -> Vec<Square> {
    position.legal_moves().collect()
}

fn winners(position: &Position, moves: u16) -> Vec<Square> {
    let mut position = position.clone();
    legal(&position)
        .into_iter()
        .filter(|&square| moves > 0 && wins_by(&mut position, square, moves))
        .collect()
}

fn compose(board: &Arc<Board>, wins_in: u16, seed: u64) -> Result<Puzzle, NoPuzzle> {
    Puzzle::compose(board, wins_in, seed, &Budget::unlimited())
}

fn assert_is_sound(puzzle: &Puzzle) {
    assert_eq!(winners(&puzzle.position, puzzle.wins_in), [puzzle.answer], "{puzzle:?}");
    assert_eq!(winners(&puzzle.position, puzzle.wins_in - 1), [], "{puzzle:?}");
}

fn small_board(rng: &mut Rng) -> Arc<Board> {
    loop {
        let board = Board::new(Name::shortened("random"), random_shape(rng, 5), rng.u8(3..=4));
        if let Some(board) = board.ok().filter(|board| (8..=14).contains(&board.shape().square_count())) {
            return Arc::new(board);
        }
    }
}

#[test]
fn every_built_in_board_has_puzzles_of_up_to_three_moves() {
    for name in builtin::ALL.iter().map(|builtin| builtin.name) {
        for wins_in in 1..=3 {
            let puzzle = compose(&board(name), wins_in, 1).unwrap();
            assert_eq!(puzzle.wins_in, wins_in);
            assert_eq!(compose(&board(name), wins_in, 1).as_ref(), Ok(&puzzle), "the seed decides");
            if legal(&puzzle.position).len().pow(wins_in.into()) < 10_000 {
                assert_is_sound(&puzzle);
            }
        }
    }
}

#[test]
fn seeds_give_different_puzzles() {
    let moves = |seed| compose(&board("diamond"), 2, seed).unwrap().position.moves().to_vec();
    assert!((0..20).map(moves).collect::<HashSet<_>>().len() >= 18);
}

#[test]
fn puzzles_on_random_shapes_and_the_rulings_on_their_moves_agree_with_minimax() {
    let mut found = 0;
    for seed in 0..cases(120) {
        let mut rng = Rng::with_seed(seed);
        let budget = Budget::unlimited().at_most(10_000);
        let Ok(puzzle) = Puzzle::compose(&small_board(&mut rng), rng.u16(1..=4), seed, &budget) else {
            continue;
        };
        found += 1;
        assert_is_sound(&puzzle);
        let mut position = puzzle.position;
        for wins_in in (1..=puzzle.wins_in).rev() {
            let right = winners(&position, wins_in);
            assert_eq!(winners(&position, wins_in - 1), [], "the defence holds out as long as it can");
            for square in legal(&position) {
                assert_is_fair(&position, wins_in, square, right.contains(&square));
            }
            let square = rng.choice(right).unwrap();
            let ruling = judge(&position, wins_in, square, &Budget::unlimited());
            position.play(square).unwrap();
            if let Some(Ruling::Right { reply }) = ruling {
                position.play(reply).unwrap();
            }
        }
        assert!(position.outcome().is_some());
    }
    assert!(found >= 10, "{found}");
}

fn assert_is_fair(position: &Position, wins_in: u16, square: Square, is_right: bool) {
    let ruling = judge(position, wins_in, square, &Budget::unlimited()).unwrap();
    let mut next = position.after(square).unwrap();
    match ruling {
        Ruling::Solved => assert_eq!(next.outcome().unwrap().winner(), Some(position.to_move())),
        Ruling::Right { .. } => assert!(is_right, "{square} in {position:?}"),
        Ruling::Wrong { reply, .. } => {
            assert!(!is_right, "{square} in {position:?}");
            assert_eq!(reply.is_none(), next.outcome().is_some());
            assert!(
                reply.is_none_or(|reply| !loses_by(&mut next, reply, wins_in - 1)),
                "{square} in {position:?}"
            );
        }
    }
}

#[test]
fn a_board_is_only_said_to_have_no_puzzle_if_it_has_none() {
    for board in [board("classic"), rectangle(1, 7, 3), rectangle(2, 4, 3), rectangle(1, 6, 4)] {
        let positions = all_positions(Arc::clone(&board));
        for wins_in in 1..=5 {
            let is_puzzle = |position: &Position| {
                legal(position).len() + 1 >= 2 * usize::from(wins_in)
                    && winners(position, wins_in - 1).is_empty()
                    && winners(position, wins_in).len() == 1
            };
            let expected = (!positions.iter().any(is_puzzle)).then_some(NoPuzzle::Impossible(wins_in));
            assert_eq!(compose(&board, wins_in, 0).err(), expected, "{}", board.shape().size());
        }
    }
    assert_eq!(compose(&board("gomoku"), 0, 0), Err(NoPuzzle::Impossible(0)));
    assert_eq!(compose(&board("gomoku"), u16::MAX, 0), Err(NoPuzzle::Impossible(u16::MAX)));
    let spent = Budget::unlimited().at_most(0);
    assert_eq!(Puzzle::compose(&board("gomoku"), 3, 0, &spent), Err(NoPuzzle::NotFound(3)));
}

#[test]
fn a_wrong_move_is_told_its_flaw() {
    let classic = |moves| position(board("classic"), moves);
    let open_three = position(rectangle(9, 9, 5), "5,4 1,1 5,5 1,9 5,6 9,1");
    for (position, wins_in, square, expected) in [
        (classic("1 4 2 5"), 1, "9", Flaw::Loses),
        (classic("1 5 2 9"), 1, "7", Flaw::MissedWin),
        (classic("1 5 9 3"), 2, "2", Flaw::Loses),
        (classic("1 2"), 3, "3", Flaw::Countered),
        (position(rectangle(3, 12, 5), "2,4 1,1 2,5 1,12 2,6 3,1"), 2, "3,12", Flaw::TooQuiet),
        (classic("1 2"), 3, "9", Flaw::Blocked),
        (open_three, 2, "4,5", Flaw::TooSlow),
    ] {
        let square = position.board().read_square(square).unwrap();
        let ruling = judge(&position, wins_in, square, &Budget::unlimited());
        assert!(
            matches!(ruling, Some(Ruling::Wrong { flaw, .. }) if flaw == expected),
            "{expected:?}: {ruling:?}"
        );
    }
}

/// The marks of a position, and of each of its turns and reflections.
fn images(position: &Position) -> Vec<Vec<Option<Mark>>> {
    let turned = position.board().shape().symmetries().map(|turn| {
        position.board().shape().squares().map(|square| position.mark_at(turn.apply(square))).collect()
    });
    turned.chain([marks(position)]).collect()
}

#[test]
fn a_run_repeats_no_puzzle_until_the_board_has_no_other() {
    let positions = all_positions(board("classic"));
    for (length, lengths) in [(Some(2), 2..=2), (Some(3), 3..=3), (None, 1..=5)] {
        let is_puzzle = |position: &&Position| {
            let quickest =
                (1..=5).map(|moves| (moves, winners(position, moves))).find(|(_, all)| !all.is_empty());
            quickest.is_some_and(|(moves, all)| lengths.contains(&moves) && all.len() == 1)
        };
        let mut unseen: HashSet<_> = positions.iter().filter(is_puzzle).map(marks).collect();
        let mut run = PuzzleRun::new(board("classic"), length, PuzzleTally::default(), 1);
        while !unseen.is_empty() {
            let puzzle = run.next_puzzle(&Budget::unlimited()).unwrap();
            assert!(unseen.contains(&marks(&puzzle.position)), "{:?} came again", puzzle.position.moves());
            images(&puzzle.position).iter().for_each(|image| _ = unseen.remove(image));
        }
        assert_is_sound(&run.next_puzzle(&Budget::unlimited()).unwrap());
    }
}

#[test]
fn the_first_hint_only_nudges_and_the_second_gives_the_move_and_ends_the_streak() {
    let budget = Budget::unlimited();
    let mut run = PuzzleRun::new(board("wheel"), Some(3), PuzzleTally::default(), 1);
    run.next_puzzle(&budget).unwrap();
    let mut results = Vec::new();
    for _ in 0..3 {
        results.push(run.apply(PuzzleCommand::Hint, &budget).unwrap());
        let attempt = run.attempt().unwrap();
        assert!(!wording::puzzle_state(attempt).contains(char::is_numeric));
        assert_eq!(attempt.shown(), (attempt.position.clone(), Default::default()));
        results.push(run.apply(PuzzleCommand::Hint, &budget).unwrap());
        let Some(Feedback::Answer(square, _)) = run.attempt().unwrap().feedback else { panic!("{run:?}") };
        results.push(run.apply(PuzzleCommand::Place(square), &budget).unwrap());
    }
    assert!(run.attempt().unwrap().is_solved());
    assert_eq!(results, [None, Some(false), None, None, None, None, None, None, None]);
}
