//! Turns, people, and going from one game to another.

use tempfile::tempdir;
use tictactoe::engine::{MoveError, Name, Square};
use tictactoe::play::{
    Command, GameKind, Names, Opponent, PlayOptions, PuzzleCommand, PuzzleRun, PuzzleTally, Refusal, Setup,
};
use tictactoe::solver::{self, Budget, Level};
use tictactoe::store::{Session, Store};

use crate::playing::{Playing, launch, names, new_session, scores, stored_games};
use crate::support::{OPENER_WINS, REPLIER_WINS, TIE, board, rectangle};

fn running(session: &Session) -> [u32; 3] {
    let tally = session.view().running_score.tally(0);
    [tally.wins, tally.losses, tally.ties]
}

fn wins(session: &Session) -> Vec<String> {
    scores(session).by_player.iter().map(|(player, tally)| format!("{player} {}", tally.wins)).collect()
}

/// A launch with a board and options.
fn relaunch(store: &Store, board_name: &str, choices: &PlayOptions) -> Session {
    let mut session = launch(store);
    session.run(Command::Open(board(board_name))).run(Command::ApplyOptions(choices.clone()));
    session
}

fn named(text: &str) -> PlayOptions {
    PlayOptions { names: Some(names(text)), ..PlayOptions::default() }
}

#[test]
fn two_humans_swap_marks_after_each_finished_game_and_the_score_follows_the_person() {
    let mut session = new_session("4x4");
    for (opener, score) in [("Player 1", [1, 0, 0]), ("Player 2", [1, 1, 0]), ("Player 1", [2, 1, 0])] {
        // A game that is left changes neither.
        session.play("4,4").run(Command::NewGame);
        assert_eq!(session.view().game.opener().to_string(), opener);
        assert_eq!(running(session.play(OPENER_WINS)), score);
        session.run(Command::NewGame);
    }
}

#[test]
fn against_the_computer_the_human_opens_every_game_and_undo_goes_back_to_their_turn() {
    let mut session = new_session("classic");
    session.play(TIE);
    assert_eq!(session.apply(Command::Undo), Err(Refusal::Final));
    assert_eq!(session.apply(Command::Place(Square::new(2, 0))), Err(MoveError::GameOver.into()));
    assert!(!session.view().game.assisted);
    session.run(Command::NewGame);
    assert_eq!(session.apply(Command::Undo), Err(Refusal::NothingToUndo));
    assert_eq!(session.apply(Command::ComputerMove(Square::new(0, 0))), Err(Refusal::OutOfTurn));

    session.play("1 2 3");
    assert_eq!(session.apply(Command::Place(Square::new(2, 2))), Err(Refusal::OutOfTurn));
    assert_eq!(session.run(Command::Undo).plies(), 2);
    assert!(session.run(Command::Undo).play(OPENER_WINS).view().game.assisted);
}

#[test]
fn undo_brings_back_the_game_that_was_left() {
    let mut session = new_session("classic");
    let left = session
        .run(Command::SetUp(session.view().setup().with_second(true)))
        .play("5 1 9")
        .view()
        .game
        .clone();
    // Neither the computer's opening, a second new game, nor a stray move stands in the way.
    session.run(Command::NewGame).play("5").run(Command::NewGame).play("5 8").run(Command::Undo);
    assert_eq!(session.run(Command::Undo).view().game, left);
}

#[test]
fn a_game_is_credited_to_the_level_that_played_it() {
    let mut session = new_session("classic");
    session.play("1 4 2 5");
    session.run(Command::SetUp(Setup { level: Level::Easy, ..session.view().setup() })).play("3");
    assert_eq!(wins(&session), ["You 1", "Computer (hard) 0"]);
    assert_eq!(session.run(Command::NewGame).players(), "You v Computer (easy)");
    assert_eq!(running(&session), [0, 0, 0]);
}

#[test]
fn each_board_keeps_its_game_even_without_a_tab() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut session = launch(&store);
    session.run(Command::Open(board("gomoku"))).play("8,8");
    session.run(Command::Open(rectangle(5, 5, 3))).run(Command::Open(board("4x4")));
    for mut session in [launch(&store), session] {
        let tabs: Vec<_> = session.view().variants.iter().map(|board| board.name().to_string()).collect();
        assert_eq!(tabs, ["classic", "4x4", "shaped", "custom"]);
        assert_eq!(session.run(Command::Open(board("gomoku"))).plies(), 1);
    }
}

#[test]
fn options_that_change_the_players_start_a_new_game_and_the_same_ones_resume() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let level = |level| PlayOptions { level: Some(level), ..PlayOptions::default() };
    let second = PlayOptions { second: true, ..PlayOptions::default() };
    let humans = PlayOptions { opponent: Some(Opponent::Human), ..named("Ada,Ben") };
    let commands = [level(Level::Hard), level(Level::Easy), second, humans, named("Cy,Di")];
    let mut begun = Vec::new();
    for choices in &commands {
        let mut session = relaunch(&store, "classic", choices);
        assert_eq!(session.plies(), 0, "{choices:?}");
        begun.push(session.play("5 1").view().game.clone());
        assert_eq!(relaunch(&store, "classic", choices).view().game, session.view().game);
    }
    assert_eq!(relaunch(&store, "classic", &commands[3]).view().game, begun[3]);
    assert_eq!(stored_games(&store), begun);
}

#[test]
fn going_second_resumes_after_the_marks_have_swapped() {
    let folder = tempdir().unwrap();
    let (store, second) = (Store::at(folder.path()), PlayOptions { second: true, ..PlayOptions::default() });
    let mut session = relaunch(&store, "4x4", &second);
    assert_eq!(session.players(), "Player 2 v Player 1");
    session.play(OPENER_WINS).run(Command::NewGame).play("2,2");
    let again = relaunch(&store, "4x4", &second);
    assert_eq!((again.players().as_str(), again.plies()), ("Player 1 v Player 2", 1));
}

#[test]
fn a_game_under_way_keeps_its_people_and_one_name_changes_one_seat() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    relaunch(&store, "4x4", &named("Ada,Ben")).play("1,1 2,1 1,2 2,2");
    relaunch(&store, "classic", &named("ben,ADA"));
    let mut session = relaunch(&store, "classic", &named("Ada"));
    assert_eq!(session.view().seats.people.each_ref().map(|person| person.name.as_str()), ["Ada", "Ben"]);
    session.run(Command::Open(board("4x4"))).run(Command::Seat(names("Cy,Ada"))).play("1,3");
    assert_eq!(wins(&session), ["Ada 1", "Ben 0"]);
    assert_eq!(session.run(Command::NewGame).players(), "Cy v Ada");
}

#[test]
fn naming_the_unnamed_gives_their_game_the_name() {
    let mut session = new_session("4x4");
    session.run(Command::SetUp(session.view().setup().with_second(true))).play("1,1");
    assert_eq!(session.run(Command::Seat(names("Ada,Ben"))).players(), "Ben v Ada");
    let mut solo = new_session("classic");
    assert_eq!(solo.play("5").run(Command::ApplyOptions(named("Ada"))).players(), "Ada v Computer (hard)");
    assert_eq!(solo.plies(), 1);
    for (text, reason) in [
        ("Ada,ada", "both be called"),
        (" ,Ben", "empty"),
        ("a,b,c", "two"),
        ("abcdefghijklmnopqrstuvwxy,b", "24"),
    ] {
        assert!(text.parse::<Names>().unwrap_err().to_string().contains(reason), "{text}");
    }
}

#[test]
fn the_history_follows_a_new_name_and_a_merger_but_two_who_have_met_stay_two() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    for pair in ["Adda,Ben", "Ada,Ben"] {
        relaunch(&store, "4x4", &named(pair)).play(OPENER_WINS);
    }
    let mut session = relaunch(&store, "classic", &PlayOptions::default());
    let [adda, ada, ben] = ["adda", "ada", "ben"].map(|name| {
        session.read(|database| database.person_called(&Name::shortened(name))).unwrap().unwrap()
    });
    session.run(Command::Rename(ben.clone(), Name::shortened("Benjamin")));
    assert_eq!(wins(&session), ["Ada 1", "Adda 1", "Benjamin 0"]);

    assert_eq!(
        session.apply(Command::Rename(adda.clone(), ada.name.clone())),
        Err(Refusal::NameTaken(ada.name.clone()))
    );
    assert!(matches!(
        session.apply(Command::Merge { person: ben, into: adda.clone() }),
        Err(Refusal::TwoPeople(..))
    ));
    session.run(Command::Merge { person: adda, into: ada });
    for mut session in [launch(&store), session] {
        assert_eq!(wins(&session), ["Ada 2", "Benjamin 0"]);
        assert_eq!(running(session.run(Command::Open(board("4x4")))), [2, 0, 0]);
    }
}

#[test]
fn whoever_was_you_keeps_their_score_under_their_name() {
    let mut session = new_session("classic");
    let you = session.play(OPENER_WINS).view().game.opener().person().unwrap().clone();
    session.run(Command::Rename(you, Name::shortened("Ada"))).run(Command::NewGame);
    assert_eq!((session.players().as_str(), running(&session)), ("Ada v Computer (hard)", [1, 0, 0]));
}

#[test]
fn a_fresh_start_clears_the_running_score_and_keeps_the_games() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut session = launch(&store);
    session.play(OPENER_WINS).run(Command::FreshStart).run(Command::NewGame).play(TIE);
    for session in [launch(&store), session] {
        assert_eq!((running(&session), wins(&session)[0].as_str()), ([0, 0, 1], "You 1"));
    }
}

#[test]
fn streaks_count_wins_in_a_row() {
    let mut session = new_session("classic");
    for game in [OPENER_WINS, OPENER_WINS, OPENER_WINS, TIE, REPLIER_WINS, OPENER_WINS] {
        session.play(game).run(Command::NewGame);
    }
    let (_, you) = scores(&session).by_player[0];
    assert_eq!((you.streak, you.best_streak, you.points.to_string()), (1, 3, "4.5".to_owned()));
}

#[test]
fn practice_is_not_scored_sets_the_real_game_aside_and_is_never_erased() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut session = launch(&store);
    let real = session.play("9 8").view().game.clone();
    let practice = session.run(Command::PractiseGame(Box::new(real.clone()))).play("1 4").view().game.clone();
    session.run(Command::SetUp(Setup { level: Level::Easy, ..session.view().setup() }));
    session
        .run(Command::Open(board("ring")))
        .run(Command::Open(board("wheel")))
        .run(Command::Open(board("classic")));
    assert_eq!((&launch(&store).view().game, practice.kind), (&practice, GameKind::Practice));

    assert_eq!(session.run(Command::NewGame).view().game, real);
    assert_eq!(session.run(Command::Undo).view().game, practice);
    assert!(session.play("5").view().game.is_over());
    assert_eq!(scores(&launch(&store)).games, 0);
}

#[test]
fn puzzles_get_longer_with_success_and_their_tally_is_saved_apart_from_the_scores() {
    let (folder, budget) = (tempdir().unwrap(), Budget::unlimited());
    let mut session = launch(&Store::at(folder.path()));
    let (mut run, mut lengths) = (PuzzleRun::new(board("4x4"), None, PuzzleTally::default(), 1), Vec::new());
    for gives_up in [false, false, false, false, true, false] {
        lengths.push(run.next_puzzle(&budget).unwrap().wins_in);
        let mut hints = if gives_up { 0..2 } else { 0..0 };
        while let Some(attempt) = run.attempt().filter(|attempt| !attempt.is_solved()) {
            let right = PuzzleCommand::Place(solver::hint(&attempt.position, &budget).unwrap().square);
            if let Some(solved) =
                run.apply(hints.next().map_or(right, |_| PuzzleCommand::Hint), &budget).unwrap()
            {
                session.run(Command::TryPuzzle { solved });
            }
        }
    }
    assert_eq!(lengths, [2, 2, 2, 3, 3, 2]);
    let later = launch(session.store());
    assert_eq!(
        (later.view().puzzles, scores(&later).games),
        (PuzzleTally { solved: 5, run: 1, best_run: 4 }, 0)
    );
}
