use tictactoe::engine::{Mark, MoveError, Name, Outcome, Square};
use tictactoe::play::{
    Command, Id, Names, Opponent, Player, Refusal, Session, Setup, Tournament, TournamentError,
};
use tictactoe::solver::Level;

use crate::support::{OPENER_WINS, REPLIER_WINS, TIE, board, new_session, play, rectangle};

fn human(name: &str) -> Player {
    Player::Human(Name::shortened(name))
}

fn running(session: &Session) -> [u32; 3] {
    let [first, second] = session.rivals();
    let tally = session.scores().running(session.game().board(), first, second);
    [tally.wins, tally.losses, tally.ties]
}

#[test]
fn two_humans_swap_marks_after_each_finished_game_and_the_score_follows_the_person() {
    let mut session = new_session("4x4");
    for (opener, score) in [("Player 1", [1, 0, 0]), ("Player 2", [1, 1, 0]), ("Player 1", [2, 1, 0])] {
        // An abandoned game changes neither.
        play(&mut session, "4,4");
        session.apply(Command::NewGame).unwrap();
        assert_eq!(session.game().players[Mark::X], human(opener));
        play(&mut session, OPENER_WINS);
        assert_eq!(running(&session), score);
        session.apply(Command::NewGame).unwrap();
    }
}

#[test]
fn against_the_computer_the_human_opens_every_game_and_undo_goes_back_to_their_turn() {
    let mut session = new_session("classic");
    play(&mut session, TIE);
    assert_eq!(session.apply(Command::Undo), Err(Refusal::Final));
    assert_eq!(session.apply(Command::Place(Square::new(2, 0))), Err(MoveError::GameOver.into()));
    session.apply(Command::NewGame).unwrap();
    assert_eq!(session.apply(Command::Undo), Err(Refusal::NothingToUndo));
    assert_eq!(session.apply(Command::Reply(Square::new(0, 0))), Err(Refusal::OutOfTurn));

    play(&mut session, "1 2 3");
    assert_eq!(session.apply(Command::Place(Square::new(2, 2))), Err(Refusal::OutOfTurn));
    session.apply(Command::Undo).unwrap();
    assert_eq!(session.game().position.moves().len(), 2);
    session.apply(Command::Undo).unwrap();
    play(&mut session, OPENER_WINS);
    assert_eq!(session.scores().games().iter().map(|game| game.assisted).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_game_is_credited_to_the_level_that_played_it() {
    let mut session = new_session("classic");
    play(&mut session, "1 4 2 5");
    session.apply(Command::SetUp(Setup { level: Level::Easy, ..session.table().setup })).unwrap();
    play(&mut session, "3");
    assert_eq!(session.scores().games()[0].players[Mark::X], Player::Computer(Level::Hard));
    session.apply(Command::NewGame).unwrap();
    assert_eq!(
        (session.game().players[Mark::X].clone(), running(&session)),
        (Player::Computer(Level::Easy), [0, 0, 0])
    );
}

#[test]
fn each_board_keeps_its_game_even_without_a_tab() {
    let mut session = new_session("gomoku");
    play(&mut session, "8,8");
    session.apply(Command::Open(rectangle(5, 5, 3))).unwrap();
    session.apply(Command::Open(board("4x4"))).unwrap();
    assert_eq!(
        session.variants().iter().map(|board| board.name().as_str()).collect::<Vec<_>>(),
        ["classic", "4x4", "shaped", "custom"]
    );
    session.apply(Command::Open(board("gomoku"))).unwrap();
    assert_eq!(session.game().position.moves(), [Square::new(7, 7)]);
}

#[test]
fn renaming_keeps_each_person_on_their_mark() {
    let mut session = new_session("4x4");
    session
        .apply(Command::SetUp(Setup { opponent: Opponent::Human, ..session.table().setup }.with_second(true)))
        .unwrap();
    play(&mut session, "1,1");
    session.apply(Command::Rename("Ada,Ben".parse().unwrap())).unwrap();
    assert_eq!(
        [Mark::X, Mark::O].map(|mark| session.game().players[mark].clone()),
        [human("Ben"), human("Ada")]
    );
    for (names, reason) in [
        ("Ada,ada", "both be called"),
        (" ,Ben", "empty"),
        ("a,b,c", "two"),
        ("abcdefghijklmnopqrstuvwxy,b", "24"),
    ] {
        assert!(names.parse::<Names>().unwrap_err().to_string().contains(reason), "{names}");
    }
}

#[test]
fn a_fresh_start_clears_the_running_score_and_keeps_the_games() {
    let mut session = new_session("classic");
    play(&mut session, OPENER_WINS);
    session.apply(Command::FreshStart).unwrap();
    assert_eq!((running(&session), session.scores().games().len()), ([0, 0, 0], 1));
    assert_eq!(session.scores().by_player()[0].1.wins, 1);
}

#[test]
fn streaks_count_wins_in_a_row() {
    let mut session = new_session("classic");
    for game in [OPENER_WINS, OPENER_WINS, OPENER_WINS, TIE, REPLIER_WINS, OPENER_WINS] {
        play(&mut session, game);
        session.apply(Command::NewGame).unwrap();
    }
    let (_, you) = session.scores().by_player()[0];
    assert_eq!((you.streak, you.best_streak, you.points.to_string()), (1, 3, "4.5".to_owned()));
}

#[test]
fn practice_is_not_scored_and_sets_the_real_game_aside() {
    let mut session = new_session("4x4");
    play(&mut session, "4,4");
    let real = session.game().clone();
    let mut practice = real.clone();
    practice.position.undo();
    session.apply(Command::Practise(practice)).unwrap();
    assert_eq!(play(&mut session, OPENER_WINS), []);
    session.apply(Command::NewGame).unwrap();
    assert_eq!((session.game(), session.scores().games().len()), (&real, 0));
}

/// Plays a whole tournament on classic. `wins` says whether the first of two players beats the second.
fn final_table(names: &[&str], wins: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let mut session = new_session("4x4");
    let tournament =
        Tournament::new(Id::random(), names.iter().map(|name| human(name)).collect(), 2).unwrap();
    let games = tournament.game_count();
    session.apply(Command::StartTournament(board("classic"), tournament)).unwrap();
    for _ in 0..games {
        assert!(session.scores().tournaments().iter().all(|results| results.champions().is_empty()));
        let [opener, replier] = session.table().fixture().unwrap().players().map(|player| player.to_string());
        play(
            &mut session,
            if wins(&opener, &replier) {
                OPENER_WINS
            } else if wins(&replier, &opener) {
                REPLIER_WINS
            } else {
                TIE
            },
        );
        session.apply(Command::NewGame).unwrap();
    }
    assert_eq!(session.table().tournament, None);
    let standings = session.scores().tournaments()[0].standings();
    standings.iter().map(|row| format!("{} {} {}", row.place, row.player, row.tally.points)).collect()
}

#[test]
fn head_to_head_breaks_ties_and_then_the_place_is_shared() {
    let beats = |pairs: &'static [&str]| move |a: &str, b: &str| pairs.contains(&format!("{a}{b}").as_str());
    assert_eq!(
        final_table(&["A", "B", "C", "D"], beats(&["BA", "AC", "AD", "BC", "DB", "CD"])),
        ["1 B 4", "2 A 4", "3 C 2", "4 D 2"]
    );
    assert_eq!(final_table(&["A", "B", "C"], beats(&["BA", "CA"])), ["1 B 3", "1 C 3", "3 A 0"]);
}

#[test]
fn a_tournament_game_allows_no_help_and_can_only_be_left_by_resigning() {
    let mut session = new_session("4x4");
    let tournament =
        Tournament::new(Id::random(), vec![human("A"), Player::Computer(Level::Easy)], 2).unwrap();
    session.apply(Command::StartTournament(board("4x4"), tournament)).unwrap();
    play(&mut session, "1,1");
    for command in [Command::Undo, Command::Assist, Command::Practise(session.game().clone())] {
        assert_eq!(session.apply(command), Err(Refusal::NoHelp));
    }
    assert_eq!(session.apply(Command::NewGame), Err(Refusal::InTournament));
    assert_eq!(session.apply(Command::Rematch), Err(Refusal::NoRematch));
    session.apply(Command::Resign).unwrap();
    assert_eq!(session.scores().games()[0].outcome, Outcome::Won(Mark::O));
}

#[test]
fn an_unfair_tournament_is_refused() {
    let plan = |names: &str, games| {
        Tournament::new(Id::random(), names.split(' ').map(human).collect(), games).err()
    };
    assert_eq!(
        [plan("a", 2), plan("a b c d e f g h i", 2)],
        [Some(TournamentError::Entrants), Some(TournamentError::Entrants)]
    );
    assert_eq!(
        [plan("a b", 3), plan("a b", 0)],
        [Some(TournamentError::Games), Some(TournamentError::Games)]
    );
    assert_eq!(plan("a b A", 2), Some(TournamentError::Duplicate(human("A"))));
}
