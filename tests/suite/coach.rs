use fastrand::Rng;
use tictactoe::engine::{Mark, Outcome, Position, Square};
use tictactoe::solver::{self, Budget, Finding, Lines, Reason, Slip, Survey, Value};
use tictactoe::wording;

use crate::grid::crowded_position;
use crate::support::{Minimax, all_positions, board, cases, position, random_move, random_position};

/// Whether the move leaves its player two ways to win, and the other side none.
fn is_fork(position: &Position, square: Square) -> bool {
    let (mark, next) = (position.to_move(), position.after(square).unwrap());
    next.threats(mark).count() >= 2 && next.threats(mark.other()).count() == 0
}

fn has_fork(position: &Position) -> bool {
    position.legal_moves().any(|square| is_fork(position, square))
}

/// How many more marks `mark` needs on each of its lines that are shown, all of which must be live.
fn needs(position: &Position, lines: &Lines, mark: Mark) -> Vec<u8> {
    let number = |line: &[Square]| position.board().lines().position(|other| other == line).unwrap();
    lines[mark].iter().map(|line| position.needs(mark, number(line)).unwrap()).collect()
}

fn assert_reason_is_true(position: &Position, square: Square, reason: Reason, lines: &Lines) {
    let (me, you, next) = (position.to_move(), position.to_move().other(), position.after(square).unwrap());
    let (mine, theirs) = (needs(position, lines, me), needs(position, lines, you));
    let are_on_square = |mark: Mark| lines[mark].iter().all(|line| line.contains(&square));
    let is_true = match reason {
        Reason::Wins => next.outcome() == Some(Outcome::Won(me)) && mine[0] == 1 && are_on_square(me),
        Reason::Blocks => position.wins_at(you, square) && theirs[0] == 1 && are_on_square(you),
        Reason::Forks => next.threats(me).count() >= 2 && mine[..2] == [2, 2] && are_on_square(me),
        Reason::StopsFork | Reason::ClosesOpenLine => {
            let others_allow_one =
                position.legal_moves().any(|other| has_fork(&position.after(other).unwrap()));
            !has_fork(&next) && others_allow_one && theirs[..2] == [2, 2]
        }
        Reason::Threatens(at) => next.wins_at(me, at) && mine == [2] && lines[me][0].contains(&at),
        Reason::OpensLines(count) => {
            needs(&next, lines, me).iter().filter(|&&need| need == 2).count() >= 2 * count
        }
        Reason::PreparesFork(at) => {
            needs(&next, lines, me)[..2] == [2, 2] && lines[me].iter().all(|line| line.contains(&at))
        }
        Reason::Builds => mine.len() == 1 && theirs.is_empty() && are_on_square(me),
        Reason::Spoils => mine.is_empty() && theirs.len() == 1 && are_on_square(you),
        Reason::BuildsAndSpoils => mine.len() + theirs.len() == 2 && are_on_square(me) && are_on_square(you),
        Reason::Starts(count) => {
            count
                == position
                    .board()
                    .lines_through(square)
                    .filter(|&line| position.needs(me, line).is_some())
                    .count()
        }
    };
    assert!(is_true, "{square}: {reason:?} and {lines:?} after {:?}", position.moves());
}

fn end_of(position: &Position, line: &[Square]) -> Option<Outcome> {
    line.iter().fold(position.clone(), |position, &square| position.after(square).unwrap()).outcome()
}

fn assert_hint_is_true(position: &Position, minimax: &mut Minimax) {
    let Some(hint) = solver::hint(position, &Budget::unlimited()) else {
        return assert!(position.outcome().is_some());
    };
    let score = minimax.score(position);
    assert_eq!(
        (hint.score, minimax.of_move(position, hint.square)),
        (Some(score), score),
        "{:?}",
        position.moves()
    );
    assert_reason_is_true(position, hint.square, hint.reason, &hint.lines);
    assert_eq!(hint.forced_line.len(), usize::from(score.plies.unwrap_or(0)));
    if score.value != Value::Draw {
        let winner = if score.value == Value::Win { position.to_move() } else { position.to_move().other() };
        assert_eq!(
            (hint.forced_line[0], end_of(position, &hint.forced_line)),
            (hint.square, Some(Outcome::Won(winner)))
        );
    }
}

#[test]
fn every_hint_on_classic_keeps_the_value_for_a_true_reason() {
    let mut minimax = Minimax::default();
    all_positions(board("classic")).iter().for_each(|position| assert_hint_is_true(position, &mut minimax));
}

#[test]
fn hints_on_random_shapes_keep_the_value_for_a_true_reason() {
    for seed in 0..cases(150) {
        assert_hint_is_true(&random_position(&mut Rng::with_seed(seed), 10), &mut Minimax::default());
    }
}

#[test]
fn any_move_on_any_board_is_explained_truly() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let position = crowded_position(&mut rng);
        if position.legal_moves().count() <= 40 {
            let square = random_move(&position, &mut rng);
            let (reason, lines) = solver::explain(&position, square);
            assert_reason_is_true(&position, square, reason, &lines);
        }
    }
}

#[test]
fn a_hint_says_what_the_move_does_and_whether_it_is_proven() {
    let hint = |name, moves| {
        let position = position(board(name), moves);
        wording::hint(
            position.board(),
            &solver::hint(&position, &Budget::unlimited().at_most(3_000)).unwrap(),
        )
    };
    assert_eq!(hint("classic", "1"), "Hint: 5 gets in the way of their line, and keeps you safe.");
    assert!(hint("classic", "5 2").ends_with(", and wins in 3 moves."));
    assert!(hint("classic", "5 2").contains("threatens to win at"));
    assert!(hint("gomoku", "8,8 8,9").ends_with("(an estimate)."));
    assert!(hint("gomoku", "8,7 9,7 8,8 9,8 8,9").contains("stops their open line"));
    assert!(hint("gomoku", "8,6 1,1 8,7 1,15 6,8 15,1 7,8 15,15").contains("win"));
}

#[test]
fn a_survey_of_a_small_position_proves_every_move_and_stops() {
    for seed in 0..40 {
        let (position, mut minimax) = (random_position(&mut Rng::with_seed(seed), 9), Minimax::default());
        let survey = solver::survey(&position, &Budget::unlimited(), |_| {});
        let proven =
            position.legal_moves().map(|square| (square, minimax.of_move(&position, square))).collect();
        assert_eq!(survey, Survey { proven, estimated: Vec::new(), has_stopped: true });
    }
}

#[test]
fn a_survey_of_a_large_position_ranks_a_few_moves_as_estimates() {
    for moves in ["", "8,8 8,9 9,9 7,7"] {
        let (position, mut reports) = (position(board("gomoku"), moves), Vec::new());
        let last = solver::survey(&position, &Budget::unlimited().at_most(4_000), |survey| {
            reports.push(survey.clone())
        });
        assert!(reports.iter().all(|survey| survey.proven.is_empty() && survey.estimated.len() == 5));
        assert_eq!(reports.iter().position(|survey| survey.has_stopped), Some(reports.len() - 1));
        assert!(reports.len() > 1 && last.estimated.iter().all(|&square| position.check(square).is_ok()));
    }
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
        let Finding::Mistake(mistake) = solver::review(&game, None, &Budget::unlimited()) else {
            assert_eq!(
                (deciding, solver::review(&game, None, &Budget::unlimited())),
                (None, Finding::NoMistake)
            );
            continue;
        };
        assert_eq!(Some(mistake.ply), deciding);
        let (before, after) = (game.rewound(mistake.ply), game.rewound(mistake.ply + 1));
        let had = minimax.score(&before).value;
        let better: Vec<_> =
            before.legal_moves().filter(|&square| minimax.of_move(&before, square).value == had).collect();
        assert_eq!((mistake.had, mistake.better), (Some(had), better));
        let expected = match minimax.score(&after).plies {
            None => Slip::LetWinGo,
            Some(1) => Slip::MissedBlock,
            Some(3) => Slip::AllowedFork,
            Some(_) => Slip::AllowedForcedWin,
        };
        assert_eq!(mistake.slip, expected);
        let shown = || needs(&after, &mistake.lines, after.to_move());
        match expected {
            Slip::MissedBlock => assert_eq!(shown()[0], 1),
            Slip::AllowedFork => assert_eq!(shown()[..2], [2, 2]),
            _ => {}
        }
        let winner = (expected != Slip::LetWinGo).then_some(after.to_move());
        assert_eq!(end_of(&after, &mistake.forced_line).and_then(Outcome::winner), winner);
    }
}

fn review(name: &str, moves: &str, resigned: Option<Mark>) -> String {
    let game = position(board(name), moves);
    wording::review(&game, resigned, &solver::review(&game, resigned, &Budget::unlimited().at_most(8_000)))
}

#[test]
fn a_review_reads_as_a_sentence() {
    assert_eq!(review("classic", "1 5 9 3 7 4 8", None), "3 allowed a fork; 2, 4, 6 or 8 would have drawn.");
    assert!(review("classic", crate::support::TIE, None).starts_with("No mistakes:"));
    assert_eq!(review("classic", "5 1", None), "No mistakes so far: it is still a draw.");
    assert!(review("4x4", "2,2 1,1 2,3 2,1 2,4", None).contains("lost from the start for O"));
}

#[test]
fn a_review_knows_about_resignation() {
    assert_eq!(review("classic", "1", Some(Mark::X)), "X resigned too soon; 5 would have drawn.");
    assert_eq!(review("classic", "5 2 1", Some(Mark::O)), "O resigned too soon; best play would have won.");
    assert!(review("classic", "5 2 1", Some(Mark::X)).starts_with("2 allowed a forced win"));
    assert!(review("gomoku", "8,8", Some(Mark::O)).starts_with("O resigned. No move stands out"));
}

#[test]
fn where_nothing_is_proven_a_review_names_the_greatest_fall_as_an_estimate() {
    // O is doing well enough until it leaves a four alone.
    let game = position(board("gomoku"), "8,8 8,7 8,9 7,9 8,10 9,9 8,11 1,1 8,12");
    let finding = solver::review(&game, None, &Budget::unlimited().at_most(20_000));
    let Finding::Doubt(doubt) = &finding else { panic!("{finding:?}") };
    assert_eq!((doubt.ply, doubt.had, doubt.slip), (7, None, Slip::MissedBlock));
    assert!(wording::review(&game, None, &finding).ends_with("looks better (an estimate)."));
}
