use fastrand::Rng;
use tictactoe::engine::{Mark, Outcome, Position, Square};
use tictactoe::solver::{
    self, Analysis, Assessment, Budget, GameReview, Lines, MistakeKind, MoveLabel, Reason, Value, Verdict,
};
use tictactoe::wording;

use crate::grid::crowded_position;
use crate::minimax::Minimax;
use crate::support::{all_positions, board, cases, position, random_move, random_position, rectangle};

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
fn the_analysis_of_a_small_position_proves_every_move_and_stops() {
    for seed in 0..40 {
        let (position, mut minimax) = (random_position(&mut Rng::with_seed(seed), 9), Minimax::default());
        let analysis = solver::analyse(&position, &Budget::unlimited(), &mut |_| {});
        let proven =
            position.legal_moves().map(|square| (square, minimax.of_move(&position, square))).collect();
        assert_eq!(analysis, Analysis { proven, unproven: 0, estimated: Vec::new() });
    }
}

#[test]
fn the_analysis_of_a_large_position_ranks_a_few_moves_as_estimates() {
    for moves in ["", "8,8 8,9 9,9 7,7"] {
        let (position, mut reports) = (position(board("gomoku"), moves), Vec::new());
        let budget = Budget::unlimited().at_most(4_000);
        let last = solver::analyse(&position, &budget, &mut |analysis| reports.push(analysis.clone()));
        assert!(reports.iter().all(|analysis| analysis.proven.is_empty() && analysis.estimated.len() == 5));
        assert_eq!(reports.last(), Some(&last));
        assert_eq!(last.labels(&position).len(), 5);
    }
}

/// Stops the analysis once it has a report that passes the test, and returns all that it reported.
fn analyse_until(position: &Position, is_enough: impl Fn(&Analysis) -> bool) -> Vec<Analysis> {
    let (budget, mut reports) = (Budget::unlimited().at_most(3_000_000), Vec::new());
    solver::analyse(position, &budget, &mut |analysis| {
        reports.push(analysis.clone());
        if is_enough(analysis) {
            budget.stop();
        }
    });
    assert!(reports.last().is_some_and(is_enough), "{:?}", reports.last());
    reports
}

#[test]
fn a_win_comes_first_in_the_analysis_and_losses_never_bury_the_board() {
    let position = position(board("gomoku"), "h8 i9 i7 g9 h9 h10");
    let reports = analyse_until(&position, |analysis| analysis.count(Value::Loss) > 150);
    let first_proof = reports.iter().find(|analysis| !analysis.proven.is_empty()).unwrap();
    assert_eq!(first_proof.count(Value::Win), 1);
    assert!(reports.iter().all(|analysis| analysis.labels(&position).len() <= 40));
}

#[test]
fn where_most_moves_lose_the_others_are_labelled_and_the_rest_are_said_to_lose() {
    let corner = position(board("classic"), "1");
    let analysis = solver::analyse(&corner, &Budget::unlimited(), &mut |_| {});
    assert_eq!(Vec::from_iter(analysis.labels(&corner).into_keys()), [Square::new(1, 1)]);
    assert_eq!(wording::analysis(&corner, &analysis, true), "For X: = draw. The rest lose.");

    let open_three = position(board("gomoku"), "8,7 9,7 8,8 9,8 8,9");
    for analysis in analyse_until(&open_three, Analysis::rest_lose) {
        let labels = analysis.labels(&open_three);
        let is_loss = |square| analysis.proven.get(&square).is_some_and(|score| score.value == Value::Loss);
        if wording::analysis(&open_three, &analysis, false).contains("The rest lose") {
            assert!(open_three.legal_moves().all(|square| labels.contains_key(&square) != is_loss(square)));
            assert!(labels.values().all(|label| !matches!(label, MoveLabel::Proven(_))));
        }
    }
}

#[test]
fn a_board_that_cannot_be_proven_gets_the_score_of_quick_games() {
    let (start, mut reports) = (Position::new(rectangle(13, 13, 5)), Vec::new());
    let budget = Budget::unlimited();
    let verdict = solver::verdict(&start, &budget, &mut |report| {
        reports.push(report);
        if report.games == 3 {
            budget.stop();
        }
    });
    assert!(
        verdict.score.is_none() && verdict.games == 3 && verdict.wins.x + verdict.wins.o <= verdict.games
    );
    assert!(reports.iter().map(|report| report.games).eq(1..=verdict.games));
    let Verdict { games, wins, .. } = verdict;
    let expected = format!("Estimate: X won {} of {}, O {}", wins.x, wording::count(games, "game"), wins.o);
    assert_eq!(wording::fairness(Mark::X, &verdict, true), expected);

    let proven = solver::verdict(&Position::new(board("4x4")), &Budget::unlimited(), &mut |_| {});
    assert_eq!((proven.games, wording::fairness(Mark::X, &proven, true).as_str()), (0, "X wins in 3 moves"));
}

fn assert_review_is_true(game: &Position, minimax: &mut Minimax) {
    let review = solver::review(game, &Budget::unlimited(), &mut |_| {});
    let mut mistakes = review.mistakes.iter();
    for (ply, &played) in game.moves().iter().enumerate() {
        let (before, after) = (game.rewound(ply), game.rewound(ply + 1));
        let (had, got) = (minimax.score(&before), minimax.of_move(&before, played));
        let result = match had.value {
            Value::Win => Outcome::Won(before.to_move()),
            Value::Draw => Outcome::Tied,
            Value::Loss => Outcome::Won(after.to_move()),
        };
        assert_eq!(review.assessments[ply], Assessment::Proven(result));
        let misses_win = had.plies == Some(1) && got != had;
        if had.value == got.value && !misses_win {
            continue;
        }
        let mistake = mistakes.next().unwrap();
        let is_better = |&square: &Square| match minimax.of_move(&before, square) {
            score if misses_win => score == had,
            score => score.value == had.value,
        };
        let better: Vec<_> = before.legal_moves().filter(is_better).collect();
        assert_eq!(
            (mistake.ply, mistake.is_proven, mistake.had, &mistake.better),
            (ply, true, Some(had.value), &better)
        );

        // What is framed after a move that loses is the opponent's, and never the player's own line.
        let theirs = || needs(&after, &mistake.lines, after.to_move());
        let is_true = match (mistake.kind, got.plies) {
            (MistakeKind::MissedWin, _) => misses_win,
            _ if misses_win => false,
            (MistakeKind::LetWinGo, None) => true,
            _ if !mistake.lines[before.to_move()].is_empty() => false,
            (MistakeKind::MissedBlock, Some(2)) => theirs()[0] == 1,
            (MistakeKind::AllowedFork(at) | MistakeKind::LeftLineOpen(at), Some(4)) => {
                theirs()[..2] == [2, 2] && is_fork(&after, at) && mistake.forced_line[0] == at
            }
            (MistakeKind::AllowedForcedWin, Some(6)) => theirs().len() >= 2,
            (MistakeKind::AllowedForcedWin, Some(8..)) => !theirs().is_empty(),
            _ => false,
        };
        assert!(is_true, "{mistake:?} in {:?}", game.moves());
        let winner = (got.value == Value::Loss).then_some(after.to_move());
        assert_eq!(end_of(&after, &mistake.forced_line).and_then(Outcome::winner), winner);
    }
    assert_eq!(mistakes.next(), None);
}

#[test]
fn a_review_finds_every_move_that_changed_the_result_and_every_missed_win_in_one() {
    let mut rng = Rng::with_seed(3);
    for (board, games) in [(board("classic"), 400), (rectangle(3, 4, 3), 60), (rectangle(2, 6, 4), 40)] {
        let mut minimax = Minimax::default();
        for _ in 0..games {
            let mut game = Position::new(board.clone());
            while game.outcome().is_none() {
                game.play(random_move(&game, &mut rng)).unwrap();
            }
            assert_review_is_true(&game, &mut minimax);
        }
    }
}

fn review(name: &str, moves: &str, resigned: Option<Mark>) -> String {
    let game = position(board(name), moves);
    wording::review(&game, resigned, &solver::review(&game, &Budget::unlimited().at_most(8_000), &mut |_| {}))
}

#[test]
fn a_review_has_a_line_for_each_mistake_in_a_childs_words() {
    assert_eq!(
        Vec::from_iter(review("classic", "5 2 8 1 3 4 7", None).lines()),
        [
            "Move 2 (X): After 2, O can play 1 and cannot be stopped. 1, 3, 7 or 9 was safe.",
            "Move 3 (O): 8 let a win get away. 1, 3, 4, 6, 7 or 9 would have won.",
            "Move 6 (X): 4 did not block O's line. 7 was safe.",
            "3 mistakes. O's win was forced from move 7.",
        ]
    );
    assert!(
        review("classic", "1 5 9 3 7 4 8", None)
            .starts_with("Move 4 (X): 3 let O make two ways to win at 7.")
    );
    assert!(review("classic", crate::support::TIE, None).starts_with("No mistakes:"));
    assert_eq!(review("classic", "5 1", None), "No mistakes so far: it is still a draw.");
    assert!(review("4x4", "2,2 1,1 2,3 2,1 2,4", None).contains("lost from the start for O"));
}

#[test]
fn a_review_knows_about_resignation() {
    assert!(review("classic", "1", Some(Mark::X)).starts_with("X resigned too soon; 5 would have drawn."));
    assert!(
        review("classic", "5 2 1", Some(Mark::O)).contains("O resigned too soon; best play would have won.")
    );
    assert!(review("classic", "5 2 1", Some(Mark::X)).contains("\nX resigned. 1 mistake."));
    assert!(review("gomoku", "8,8", Some(Mark::O)).starts_with("O resigned. No move stands out"));
}

#[test]
fn on_gomoku_a_review_has_a_whole_graph_at_once_and_says_from_where_the_win_was_forced() {
    // O is doing well enough until it leaves a four alone.
    let game = position(board("gomoku"), "8,8 8,7 8,9 7,9 8,10 9,9 8,11 1,1 8,12");
    let (budget, mut reports) = (Budget::unlimited().at_most(100_000), Vec::<(u64, GameReview)>::new());
    let review = solver::review(&game, &budget, &mut |review| reports.push((budget.nodes(), review.clone())));
    let (nodes, first) = &reports[0];
    assert!(
        *nodes < 20_000 && first.assessments.len() == 10 && !first.assessments.contains(&Assessment::Unknown)
    );
    assert!(matches!(review.assessments[1], Assessment::Estimated(_)));

    let missed_block = review.mistake_at(8).unwrap();
    assert_eq!(
        (missed_block.kind, &missed_block.better),
        (MistakeKind::MissedBlock, &vec![Square::new(7, 11)])
    );
    assert!(wording::review(&game, None, &review).ends_with("X's win was forced from move 9."));

    // O plays in the corners, and is lost long before X shows it.
    let game = position(board("gomoku"), "8,6 1,1 8,7 1,15 6,8 15,1 7,8 15,15 8,8 8,9 9,8 10,8 5,8");
    let review = solver::review(&game, &Budget::unlimited().at_most(100_000), &mut |_| {});
    assert!(matches!(review.forced_win(), Some((Mark::X, ..=4))), "{review:?}");
}
