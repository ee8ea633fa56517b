//! The rules of tournaments, and changing one in mid-play.

use tempfile::tempdir;
use tictactoe::engine::{Mark, Outcome};
use tictactoe::play::TournamentChange::{Decide, End, Enter, Reopen, Replace, Withdraw};
use tictactoe::play::{Command, GameKind, Id, Plan, Player, Refusal, System, Tournament, TournamentError};
use tictactoe::solver::Level;
use tictactoe::store::Session;

use crate::playing::{Playing, launch, names, new_session, plan, scores, store_in, stored_games};
use crate::support::{OPENER_WINS, REPLIER_WINS, TIE, board, output, tictactoe};

/// Plays a whole round-robin on classic. `wins` lists who beats whom, as `AB`.
fn final_table(entrants: &str, wins: &[&str]) -> Vec<String> {
    let mut session = new_session("4x4");
    session.run(Command::StartTournament(board("classic"), plan(entrants, None)));
    while !session.tournament().is_over() {
        assert!(session.tournament().champions().is_empty());
        let game = &session.next_fixture().view().game;
        let beats = |winner, loser| wins.contains(&format!("{winner}{loser}").as_str());
        let moves = match (beats(game.opener(), game.replier()), beats(game.replier(), game.opener())) {
            (true, _) => OPENER_WINS,
            (_, true) => REPLIER_WINS,
            _ => TIE,
        };
        session.play(moves);
    }
    let standings = session.tournament().standings();
    standings.iter().map(|row| format!("{} {} {}", row.rank, row.player, row.tally.points)).collect()
}

fn table(session: &Session) -> String {
    let standings = session.tournament().standings();
    standings.iter().map(|row| format!("{} {}", row.player, row.tally.points)).collect::<Vec<_>>().join(", ")
}

fn started(entrants: &str, rounds: Option<usize>) -> Session {
    let mut session = new_session("classic");
    session.run(Command::StartTournament(board("classic"), plan(entrants, rounds)));
    session
}

/// Enters the results of the next games: a win for the entrant with the lower number, or else a tie.
fn enter_results(session: &mut Session, games: usize, is_tie: bool) -> &mut Session {
    for _ in 0..games {
        let next = session.tournament().open_fixtures().next().unwrap().clone();
        session.organise(Decide(
            next.id,
            next.decision_for(next.entrants.into_iter().min().filter(|_| !is_tie)),
        ));
    }
    session
}

#[test]
fn head_to_head_breaks_ties_and_then_the_place_is_shared() {
    assert_eq!(
        final_table("A B C D", &["BA", "AC", "AD", "BC", "DB", "CD"]),
        ["1 B 4", "2 A 4", "3 C 2", "4 D 2"]
    );
    assert_eq!(final_table("A B C", &["BA", "CA"]), ["1 B 3", "1 C 3", "3 A 0"]);
}

#[test]
fn a_tournament_game_allows_no_help_and_keeps_its_players() {
    let mut session = new_session("4x4");
    let entries = ["A", "computer (EASY)"].map(|name| name.parse().unwrap()).to_vec();
    session
        .run(Command::StartTournament(board("4x4"), Plan::new(entries, 2, None).unwrap()))
        .next_fixture()
        .play("1,1");
    for command in
        [Command::Undo, Command::MarkAssisted, Command::PractiseGame(Box::new(session.view().game.clone()))]
    {
        assert_eq!(session.apply(command), Err(Refusal::NoHelp));
    }
    assert_eq!(session.apply(Command::SetUp(session.view().setup())), Err(Refusal::InTournament));
    assert_eq!(session.apply(Command::Resign(Mark::O)), Err(Refusal::NobodyToResign));
    assert_eq!(session.run(Command::Resign(Mark::X)).view().game.outcome(), Some(Outcome::Won(Mark::O)));
}

#[test]
fn a_plan_that_cannot_work_is_refused() {
    let refusal = |entrants: usize, games, rounds: Option<usize>| {
        let entries = (0..entrants).map(|number| format!("Pupil {number}").parse().unwrap());
        Plan::new(entries.collect(), games, rounds.map(|rounds| System::Swiss { rounds })).err()
    };
    assert_eq!([refusal(1, 2, None), refusal(65, 2, None)], [const { Some(TournamentError::Entrants) }; 2]);
    assert_eq!([refusal(2, 3, None), refusal(2, 0, None)], [const { Some(TournamentError::Games) }; 2]);
    assert_eq!(
        [refusal(4, 2, Some(4)), refusal(4, 2, Some(0))],
        [const { Some(TournamentError::Rounds { entrants: 4 }) }; 2]
    );
    assert_eq!([refusal(64, 20, Some(63)), refusal(2, 2, Some(1))], [None, None]);
    let twice: Vec<Player> = ["a", "b", "A"].map(|name| name.parse().unwrap()).to_vec();
    assert_eq!(Plan::new(twice, 2, None), Err(TournamentError::Duplicate("A".to_owned())));
}

#[test]
fn a_latecomer_to_a_swiss_plays_whoever_had_the_bye_and_a_leaver_forfeits_only_this_round() {
    let mut session = started("A B C", Some(2));
    let [a, b, c] = [0, 1, 2].map(|entrant| session.tournament().player(entrant).to_string());
    assert_eq!(table(&session), format!("{c} 1, {a} 0, {b} 0"));
    assert_eq!(table(session.organise(Enter("D".parse().unwrap()))), format!("{a} 0, {b} 0, {c} 0, D 0"));
    assert_eq!(
        table(session.next_fixture().play(TIE).organise(Withdraw(0))),
        format!("{b} 1.5, {a} 0.5, {c} 0, D 0")
    );
    assert_eq!(session.next_fixture().players(), format!("{c} v D"));
}

#[test]
fn the_first_bye_is_drawn_by_lot_and_a_seed_repeats_the_draw() {
    let bye = |seed: u64| {
        let args =
            ["tournament", "4x4", "--names", "A,B,C,D,E", "--rounds", "2", "--seed", &seed.to_string()];
        let text = output(tictactoe(tempdir().unwrap().path(), &args).write_stdin("round\n"));
        text.lines().find(|line| line.ends_with("bye")).unwrap().chars().next().unwrap()
    };
    let byes: Vec<_> = (0..25).map(bye).collect();
    assert!("ABCDE".chars().all(|name| byes.contains(&name)) && bye(0) == byes[0], "{byes:?}");
}

#[test]
fn a_withdrawal_that_ends_the_tournament_wins_nothing_and_can_be_taken_back() {
    let mut session = started("A B C D", Some(3));
    (0..3).for_each(|entrant| _ = session.organise(Withdraw(entrant)));
    assert_eq!(session.tournament().champions(), [session.tournament().player(3)]);

    assert_eq!(
        session.apply(Command::Organise(Enter("E".parse().unwrap()))),
        Err(TournamentError::Over.into())
    );
    let third = session.tournament().player(2).clone();
    assert_eq!(session.organise(Enter(third)).next_fixture().view().fixture().unwrap().entrants, [2, 3]);
}

#[test]
fn when_every_pairing_is_level_neither_a_bye_nor_an_opponents_withdrawal_costs_a_place() {
    assert_eq!(enter_results(&mut started("A B C D E", Some(3)), 12, true).tournament().champions().len(), 5);

    let mut session = started("A B C D E F", Some(3));
    let [leaver, first_opponent] = session.tournament().fixtures[0].entrants;
    enter_results(&mut session, 6, true).organise(Withdraw(leaver));
    let standings = enter_results(&mut session, 8, true).tournament().standings();
    // The rest of a level field has 3 points. Whoever won round 2 by forfeit has 4.
    assert!(standings.iter().find(|row| row.entrant == first_opponent).unwrap().tiebreak.as_f64() >= 9.0);
}

#[test]
fn a_later_withdrawal_does_not_change_a_closed_round() {
    for rounds in [Some(3), None] {
        let mut session = started("A B C D", rounds);
        let [leaver, other] = session.tournament().fixtures[0].entrants;
        session.organise(Withdraw(leaver));
        while session.tournament().current_round() == 1 {
            enter_results(&mut session, 1, true);
        }
        let first_round = |session: &Session| {
            Vec::from_iter(session.tournament().pairings(1).iter().map(|each| each.points()))
        };
        let before = first_round(&session);
        assert_eq!(first_round(session.organise(Withdraw(other))), before);
    }
}

#[test]
fn an_entered_result_counts_in_the_table_alone_and_a_reopened_game_counts_nowhere() {
    let mut session = started("A B", None);
    let played = session.next_fixture().play(REPLIER_WINS).view().game.id;
    assert_eq!(
        (table(enter_results(&mut session, 1, true)), scores(&session).games),
        ("B 1.5, A 0.5".to_owned(), 1)
    );
    let again = Command::Organise(Decide(played, session.tournament().fixtures[0].decision_for(None)));
    assert_eq!(session.apply(again), Err(TournamentError::HasResult.into()));

    assert_eq!(
        (table(session.organise(Reopen(played))), scores(&session).games),
        ("A 0.5, B 0.5".to_owned(), 0)
    );
    assert_eq!(
        (session.view().game.kind, session.view().running_score.wins),
        (GameKind::Reopened(session.tournament().id), [0, 0])
    );
    assert_eq!(table(session.next_fixture().play(OPENER_WINS)), "A 1.5, B 0.5");
    assert_eq!(session.read(|database| database.game_count()).unwrap(), 2);
}

#[test]
fn reopening_an_earlier_round_leaves_the_later_pairings_as_they_are() {
    let mut session = started("A B C D E F", Some(3));
    let before = enter_results(&mut session, 7, false).tournament().fixtures.clone();
    let after = &session.organise(Reopen(before[0].id)).tournament().fixtures;
    assert!(after[0].is_open() && after[1..] == before[1..]);
    assert_eq!(enter_results(&mut session, 5, true).tournament().rounds_paired(), 2);
    assert_eq!(enter_results(&mut session, 1, true).tournament().rounds_paired(), 3);
}

#[test]
fn ending_early_finishes_at_the_last_complete_round() {
    for (rounds, games_a_round) in [(Some(3), 4), (None, 2)] {
        let mut session = started("A B C D", rounds);
        assert_eq!(session.apply(Command::Organise(End(1))), Err(TournamentError::NoCompleteRound.into()));
        let after_two = table(enter_results(&mut session, 2 * games_a_round, false));
        session.next_fixture().play(REPLIER_WINS).next_fixture().play("5");
        assert_eq!(table(session.organise(End(2))), after_two);
        assert_eq!((session.tournament().rounds(), session.view().turn()), (2, None));
        assert_eq!(session.tournament().champions()[0], session.tournament().player(0));
        assert_eq!(session.tournament().rematch().unwrap().system(), session.tournament().system);
    }
}

#[test]
fn nobody_comes_back_to_a_tournament_that_has_been_ended() {
    let mut session = started("A B C D", None);
    enter_results(session.organise(Withdraw(0)), 1, true).organise(End(1));
    assert_eq!(
        session.apply(Command::Organise(Enter("A".parse().unwrap()))),
        Err(TournamentError::Over.into())
    );
}

#[test]
fn a_remedy_is_saved_though_another_window_has_finished_a_game_meanwhile() {
    let data = tempdir().unwrap();
    let mut first = launch(&store_in(data.path()));
    first.run(Command::StartTournament(board("4x4"), plan("A B C D", None)));
    launch(&store_in(data.path())).next_fixture().play(OPENER_WINS);
    first.organise(Enter("E".parse().unwrap()));
    let later = launch(&store_in(data.path()));
    assert_eq!((later.tournament().entrants.len(), later.tournament().played()), (5, 1));
}

#[test]
fn an_entrant_entered_under_someone_elses_name_takes_only_this_tournaments_games() {
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let mut session = launch(&store);
    session.run(Command::Open(board("4x4"))).run(Command::Seat(names("Ann,Bob"))).play(OPENER_WINS);
    session
        .run(Command::StartTournament(board("4x4"), plan("Ann Cy", None)))
        .next_fixture()
        .play(OPENER_WINS);
    session.next_fixture().play("1,1").organise(Replace(0, "Anna".parse().unwrap())).play("2,1");
    let openers =
        stored_games(&store).into_iter().map(|game| format!("{} {}", game.players.x, game.players.o));
    assert_eq!(Vec::from_iter(openers), ["Ann Bob", "Anna Cy", "Cy Anna"]);
    assert_eq!(scores(&session).by_player.len(), 4);
    assert!(session.apply(Command::Organise(Replace(0, "cy".parse().unwrap()))).is_err());
}

#[test]
fn the_same_command_typed_again_resumes_its_tournament() {
    let data = tempdir().unwrap();
    let run = |names| {
        let mut command = tictactoe(data.path(), &["tournament", "4x4", "--names", names]);
        output(command.write_stdin("resign\nquit\n"))
    };
    for (names, game) in
        [("Ada,Ben,Cy", "Game 1 of 6"), ("ada,Ben,Cy", "Game 2 of 6"), ("Ada,Ben", "Game 1 of 2")]
    {
        assert!(run(names).contains(game), "{names}");
    }

    // Even after another has been started, and after a late entry and a corrected name.
    let mut session = launch(&store_in(data.path()));
    let first = session.read(|database| database.tournaments(1..2)).unwrap().remove(0).unwrap();
    session.run(Command::OpenTournament(first.id)).organise(Enter("Di".parse().unwrap()));
    session.organise(Replace(1, "Bea".parse().unwrap())).run(Command::LeaveTournament);
    for (names, game) in
        [("Ada,Ben,Cy", "Game 3 of 12"), ("Ada,Bea,Cy,Di", "Game 4 of 12"), ("Ada,Cy,Di", "Game 1 of 6")]
    {
        assert!(run(names).contains(game), "{names}");
    }
}

#[test]
fn plain_mode_plays_a_tournament_resumes_it_and_prints_its_table() {
    let data = tempdir().unwrap();
    let game = OPENER_WINS.replace(' ', "\n");
    let run = |args: &[&str], input: String| output(tictactoe(data.path(), args).write_stdin(input));
    let input =
        format!("{game}\nhm\nadd Di\nwithdraw nobody\ntable\nlater\ny\n1,1\nundo\ny\nresign di\nquit\n");
    let first = run(
        &["tournament", "4x4", "--names", "Ada\r\n\r\n\"Ben\"\nCy\n", "--rounds", "2", "--seed", "6"],
        input,
    );
    insta::assert_snapshot!(
        "plain",
        first
            .lines()
            .filter(|line| !line.starts_with(['+', '|']) && !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    );

    let second = run(&["tournament"], format!("withdraw Cy\n{}", format!("{game}\ny\n").repeat(3)));
    assert!(second.contains("Game 3 of 8: Di (X) v Cy (O)") && second.contains("Champion: "), "{second}");
    let printed = run(&["scores", "--tournament"], String::new());
    insta::assert_snapshot!(
        "printed",
        printed
            .lines()
            .enumerate()
            .filter(|&(number, _)| number != 1)
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    );
    tictactoe(data.path(), &["tournament"]).assert().code(1);
}

#[test]
fn plain_mode_takes_the_organisers_words_at_any_prompt() {
    let data = tempdir().unwrap();
    let run = |args: &[&str], input: &str| output(tictactoe(data.path(), args).write_stdin(input.to_owned()));
    let input = "end\nround\nplay ben\nresign\nresult Ada beat Ben\nresult Al beat it BEAT ada\nresult Ada\nresult Ada tied Al beat it\n\
                 reopen cy v ben\nreopen Ada v Ben\nround\nresult Ada beat Ben\nresult Ben tied Cy\nend\nn\nquit\n";
    let text = run(&["tournament", "classic", "--names", "Ada,Ben,Cy,Al beat it"], input);
    let is_board = |line: &str| line.contains(" | ") || line.starts_with("---") || line.is_empty();
    let printed = run(&["scores", "--tournament"], "");
    let ended = run(&["tournament"], "end\ny\n");
    let lines =
        text.lines().chain(printed.lines().skip(2)).chain(ended.lines()).filter(|line| !is_board(line));
    insta::assert_snapshot!("organising", lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn plain_mode_knows_an_entrant_by_any_part_of_their_name_that_is_theirs_alone() {
    let (data, names) = (tempdir().unwrap(), "Lovelace, Ada\nBen Li\nBen Okri");
    let input = "result ada beat Okri\nplay Ben\nresult Ada beat Zed\nplay Li\nresign li\n";
    let text = output(tictactoe(data.path(), &["tournament", "4x4", "--names", names]).write_stdin(input));
    for said in [
        "Entered: Lovelace, Ada beat Ben Okri.",
        "Ben could be Ben Li or Ben Okri.",
        "has entered: Zed.",
        "WINS!",
    ] {
        assert!(text.contains(said), "{text}");
    }
}

#[test]
fn a_call_that_cannot_work_gets_one_line_and_changes_nothing() {
    let (data, crowd) = (tempdir().unwrap(), (0..65).map(|number| format!("P{number},")).collect::<String>());
    let calls: [(&[&str], &str); 9] = [
        (&["4x4", "--names", "Ada"], "2 to 64"),
        (&["4x4", "--names", &crowd], "2 to 64"),
        (&["4x4", "--names", "A,B,C", "--rounds", "3"], "at most 2"),
        (&["4x4", "--names", "A,B", "--games", "3"], "even"),
        (&["4x4", "--names", "A,B,a"], "a is entered twice"),
        (&["4x4", "--names", "- Ada\n- Ben,7a"], "row 2 of the list has several columns"),
        (&["4x4", "--names", "O'Neil,Zoë,O’Ne\u{ad}il"], "entered twice"),
        (&["4x4"], "--names"),
        (&["--names", "A,B"], "BOARD"),
    ];
    for (args, reason) in calls {
        let result = tictactoe(data.path(), &[&["tournament"], args].concat()).assert().code(2).stdout("");
        let error = String::from_utf8_lossy(&result.get_output().stderr);
        assert!(error.contains(reason) && error.lines().count() == 1, "{error}");
    }
    assert_eq!(std::fs::read_dir(data.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_list_in_another_encoding_is_told_how_to_save_it() {
    use std::os::unix::ffi::OsStrExt;
    let (data, latin_1) = (tempdir().unwrap(), std::ffi::OsStr::from_bytes(b"Zo\xeb\nAda"));
    let result = tictactoe(data.path(), &["tournament", "4x4", "--names"]).arg(latin_1).assert().code(2);
    assert!(String::from_utf8_lossy(&result.get_output().stderr).contains("save it again as UTF-8"));
}

#[test]
fn each_pair_opens_equally_often_and_nobody_waits_long() {
    for (entrants, legs) in (2..=8).flat_map(|entrants| [2, 4, 6, 20].map(|legs| (entrants, legs))) {
        let levels = &Level::ALL[..entrants];
        let plan = Plan::new(levels.iter().copied().map(Player::Computer).collect(), legs, None).unwrap();
        let tournament = Tournament::new(Id(1), board("classic"), plan);
        let games: Vec<_> = tournament.fixtures.iter().map(|fixture| fixture.entrants).collect();
        assert_eq!(games.len(), entrants * (entrants - 1) / 2 * legs);
        for a in 0..entrants {
            for b in (0..entrants).filter(|&b| b != a) {
                assert_eq!(games.iter().filter(|&&game| game == [a, b]).count(), legs / 2);
            }
            let mut waits: Vec<_> = games.split(|game| game.contains(&a)).map(<[_]>::len).collect();
            waits.pop();
            let longest = waits.into_iter().max().unwrap();
            assert!(
                longest <= if entrants % 2 == 0 { entrants / 2 } else { entrants - 2 },
                "{entrants} entrants: a wait of {longest} games"
            );
        }
    }
}
