use fastrand::Rng;
use tictactoe::engine::{Mark, Position, Square};
use tictactoe::play::{Game, Player, Stake};
use tictactoe::solver::{self, Budget, Finding, Level, Reason, Slip, Value};
use tictactoe::wording;

use crate::support::{Minimax, all_positions, board, position, random_move, random_position};

/// Whether the move leaves its player two ways to win, and the other side none.
fn is_fork(position: &Position, square: Square) -> bool {
    let (mark, next) = (position.to_move(), position.after(square).unwrap());
    next.threats(mark).count() >= 2 && next.threats(mark.other()).count() == 0
}

fn has_fork(position: &Position) -> bool {
    position.legal_moves().any(|square| is_fork(position, square))
}

fn assert_hint_is_true(position: &Position, minimax: &mut Minimax) {
    let Some(hint) = solver::hint(position, &Budget::unlimited()) else {
        return assert!(position.outcome().is_some());
    };
    let (mark, score, next) =
        (position.to_move(), minimax.score(position), position.after(hint.square).unwrap());
    assert_eq!(
        (hint.score, minimax.of_move(position, hint.square)),
        (Some(score), score),
        "{:?}",
        position.moves()
    );
    let is_true = match hint.reason {
        Reason::Wins => next.outcome().and_then(|outcome| outcome.winner()) == Some(mark),
        Reason::Blocks => position.threats(mark.other()).any(|threat| threat == hint.square),
        Reason::Forks => is_fork(position, hint.square),
        Reason::StopsFork => {
            !has_fork(&next) && position.legal_moves().any(|other| has_fork(&position.after(other).unwrap()))
        }
        Reason::LeadsToWin => score.value == Value::Win,
        Reason::HoldsDraw => score.value == Value::Draw,
        Reason::Delays => score.value == Value::Loss,
        Reason::LooksBest => false,
    };
    assert!(is_true, "{hint:?} after {:?}", position.moves());
}

#[test]
fn every_hint_on_classic_keeps_the_value_for_a_true_reason() {
    let mut minimax = Minimax::default();
    all_positions(board("classic")).iter().for_each(|position| assert_hint_is_true(position, &mut minimax));
}

#[test]
fn hints_on_random_shapes_keep_the_value_for_a_true_reason() {
    for seed in 0..300 {
        assert_hint_is_true(&random_position(&mut Rng::with_seed(seed), 10), &mut Minimax::default());
    }
}

#[test]
fn a_hint_that_is_not_proven_says_that_it_is_an_estimate() {
    let gomoku = position(board("gomoku"), "8,8 8,9");
    let hint = solver::hint(&gomoku, &Budget::unlimited().at_most(500)).unwrap();
    assert_eq!(hint.score, None);
    assert!(wording::hint(gomoku.board(), hint).contains("estimate"));
}

#[test]
fn a_review_finds_the_last_move_that_changed_the_result() {
    let (mut rng, mut minimax) = (Rng::with_seed(3), Minimax::default());
    for _ in 0..500 {
        let mut game = Position::new(board("classic"));
        while game.outcome().is_none() {
            game.play(random_move(&game, &mut rng)).unwrap();
        }
        let mut changes = |&ply: &usize| {
            minimax.score(&game.rewound(ply)).value
                != minimax.of_move(&game.rewound(ply), game.moves()[ply]).value
        };
        let deciding = (0..game.moves().len()).rfind(&mut changes);
        let Finding::Mistake(mistake) = solver::review(&game, &Budget::unlimited()) else {
            assert_eq!((deciding, solver::review(&game, &Budget::unlimited())), (None, Finding::NoMistake));
            continue;
        };
        assert_eq!(Some(mistake.ply), deciding);
        let (before, after) = (game.rewound(mistake.ply), game.rewound(mistake.ply + 1));
        let had = minimax.score(&before).value;
        let better: Vec<_> =
            before.legal_moves().filter(|&square| minimax.of_move(&before, square).value == had).collect();
        assert_eq!((mistake.had, mistake.better), (had, better));
        let expected = match minimax.score(&after).plies {
            None => Slip::LetWinGo,
            Some(1) => Slip::MissedBlock,
            Some(3) => Slip::AllowedFork,
            Some(_) => Slip::AllowedForcedWin,
        };
        assert_eq!(mistake.slip, expected);
    }
}

#[test]
fn a_review_reads_as_a_sentence() {
    let review = |name, moves, budget: Budget| {
        let players = [Level::Easy, Level::Hard].map(Player::Computer);
        let game =
            Game { position: position(board(name), moves), ..Game::new(board(name), players, Stake::Casual) };
        wording::finding(&game, &solver::review(&game.position, &budget))
    };
    assert_eq!(
        review("classic", "1 5 9 3 7 4 8", Budget::unlimited()),
        "3 allowed a fork; 2, 4, 6 or 8 would have drawn."
    );
    assert!(review("classic", crate::support::TIE, Budget::unlimited()).starts_with("No mistakes"));
    assert!(
        review("4x4", "2,2 1,1 2,3 2,1 2,4", Budget::unlimited())
            .contains(&format!("lost from the start for {}", Mark::O))
    );
    assert_eq!(review("gomoku", "8,8 8,9", Budget::unlimited().at_most(500)), "This game is not solved.");
}
