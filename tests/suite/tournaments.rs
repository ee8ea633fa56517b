//! The rules of tournaments, and changing one in mid-play.

use tempfile::tempdir;
use tictactoe::engine::{Mark, Outcome};
use tictactoe::play::{Command, Entry, Plan, Refusal, TournamentError, View};

use crate::playing::{Playing, launch, names, new_view, plan, store_in, stored_games};
use crate::support::{OPENER_WINS, REPLIER_WINS, TIE, board, output, tictactoe};

/// Plays a whole round-robin on classic. `wins` lists who beats whom, as `AB`.
fn final_table(entrants: &str, wins: &[&str]) -> Vec<String> {
    let mut view = new_view("4x4");
    view.run(Command::StartTournament(board("classic"), plan(entrants, None)));
    loop {
        assert!(view.contest().unwrap().tournament.champions().is_empty());
        let [opener, replier] = [view.game().opener(), view.game().replier()];
        let beats = |winner, loser| wins.contains(&format!("{winner}{loser}").as_str());
        view.play(match (beats(opener, replier), beats(replier, opener)) {
            (true, _) => OPENER_WINS,
            (_, true) => REPLIER_WINS,
            _ => TIE,
        });
        let tournament = view.contest().unwrap().tournament.clone();
        if view.run(Command::NewGame).contest().is_none() {
            let standings = tournament.standings();
            return standings
                .iter()
                .map(|row| format!("{} {} {}", row.rank, row.player, row.tally.points))
                .collect();
        }
    }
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
fn a_tournament_game_allows_no_help_and_is_not_dropped_for_a_new_game() {
    let mut view = new_view("4x4");
    let entries = ["A", "computer (EASY)"].map(|name| name.parse().unwrap()).to_vec();
    view.run(Command::StartTournament(board("4x4"), Plan::new(entries, 2, None).unwrap())).play("1,1");
    for command in [Command::Undo, Command::Assist, Command::Practise(Box::new(view.game().clone()))] {
        assert_eq!(view.apply(command), Err(Refusal::NoHelp));
    }
    assert_eq!(view.apply(Command::NewGame), Err(Refusal::InTournament));
    assert_eq!(view.apply(Command::Rematch), Err(Refusal::NoRematch));
    assert_eq!(view.apply(Command::Resign(Mark::O)), Err(Refusal::NobodyToResign));
    assert_eq!(view.run(Command::Resign(Mark::X)).game().outcome(), Some(Outcome::Won(Mark::O)));
}

#[test]
fn a_plan_that_cannot_work_is_refused() {
    let refusal = |entrants: usize, games, rounds| {
        let entries = (0..entrants).map(|number| format!("Pupil {number}").parse().unwrap());
        Plan::new(entries.collect(), games, rounds).err()
    };
    assert_eq!([refusal(1, 2, None), refusal(65, 2, None)], [const { Some(TournamentError::Entrants) }; 2]);
    assert_eq!([refusal(2, 3, None), refusal(2, 0, None)], [const { Some(TournamentError::Games) }; 2]);
    assert_eq!(
        [refusal(4, 2, Some(4)), refusal(4, 2, Some(0))],
        [const { Some(TournamentError::Rounds { entrants: 4 }) }; 2]
    );
    assert_eq!([refusal(64, 20, Some(63)), refusal(2, 2, Some(1))], [None, None]);
    let twice: Vec<Entry> = ["a", "b", "A"].map(|name| name.parse().unwrap()).to_vec();
    assert_eq!(Plan::new(twice, 2, None), Err(TournamentError::Duplicate("A".to_owned())));
}

#[test]
fn a_latecomer_to_a_swiss_plays_whoever_had_the_bye_and_a_leaver_forfeits_only_this_round() {
    let mut view = new_view("classic");
    view.run(Command::StartTournament(board("classic"), plan("A B C", Some(2))));
    let table = |view: &View| {
        let standings = view.contest().unwrap().tournament.standings();
        standings
            .iter()
            .map(|row| format!("{} {}", row.player, row.tally.points))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(table(&view), "C 1, A 0, B 0");
    assert_eq!(table(view.run(Command::Enter("D".parse().unwrap()))), "A 0, B 0, C 0, D 0");
    assert_eq!(table(view.play(TIE).run(Command::Withdraw(0))), "B 1.5, A 0.5, C 0, D 0");
    assert_eq!(view.run(Command::NewGame).players(), "C v D");
}

#[test]
fn a_withdrawal_that_ends_the_tournament_wins_nothing_and_can_be_taken_back() {
    let mut view = new_view("classic");
    view.run(Command::StartTournament(board("classic"), plan("A B C D", Some(3))));
    (0..3).for_each(|entrant| _ = view.run(Command::Withdraw(entrant)));
    let champions = view.contest().unwrap().tournament.champions();
    assert_eq!(Vec::from_iter(champions.iter().map(ToString::to_string)), ["D"]);

    assert_eq!(view.apply(Command::Enter("E".parse().unwrap())), Err(TournamentError::Over.into()));
    assert_eq!(view.run(Command::Enter("C".parse().unwrap())).players(), "C v D");
    assert!(view.contest().unwrap().is_open());
}

#[test]
fn a_remedy_is_saved_though_another_copy_has_finished_a_game_meanwhile() {
    let data = tempdir().unwrap();
    let mut first = launch(&store_in(data.path()));
    first.run(Command::StartTournament(board("4x4"), plan("A B C D", None)));
    launch(&store_in(data.path())).play(OPENER_WINS);
    first.run(Command::Enter("E".parse().unwrap()));
    let later = launch(&store_in(data.path()));
    let tournament = &later.view().contest().unwrap().tournament;
    assert_eq!((tournament.entrants.len(), tournament.played()), (5, 1));
}

#[test]
fn an_entrant_entered_under_someone_elses_name_takes_only_this_tournaments_games() {
    let data = tempdir().unwrap();
    let store = store_in(data.path());
    let mut session = launch(&store);
    session.run(Command::Open(board("4x4"))).run(Command::Seat(names("Ann,Bob"))).play(OPENER_WINS);
    session.run(Command::StartTournament(board("4x4"), plan("Ann Cy", None))).play(OPENER_WINS);
    session.run(Command::NewGame).play("1,1").run(Command::Replace(0, "Anna".parse().unwrap())).play("2,1");
    let openers =
        stored_games(&store).into_iter().map(|game| format!("{} {}", game.players.x, game.players.o));
    assert_eq!(Vec::from_iter(openers), ["Ann Bob", "Anna Cy", "Cy Anna"]);
    assert_eq!(session.view().scores().by_player().len(), 4);
    assert!(session.apply(Command::Replace(0, "cy".parse().unwrap())).is_err());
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
}

#[test]
fn plain_mode_plays_a_tournament_resumes_it_and_prints_its_table() {
    let data = tempdir().unwrap();
    let game = OPENER_WINS.replace(' ', "\n");
    let run = |args: &[&str], input: String| output(tictactoe(data.path(), args).write_stdin(input));
    let input =
        format!("{game}\nhm\nadd Di\nwithdraw nobody\ntable\nlater\ny\n1,1\nundo\ny\nresign di\nquit\n");
    let first = run(&["tournament", "4x4", "--names", "Ada\r\n\r\n\"Ben\", Cy\n", "--rounds", "2"], input);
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
fn a_call_that_cannot_work_gets_one_line_and_changes_nothing() {
    let (data, crowd) = (tempdir().unwrap(), (0..65).map(|number| format!("P{number},")).collect::<String>());
    let calls: [(&[&str], &str); 7] = [
        (&["4x4", "--names", "Ada"], "2 to 64"),
        (&["4x4", "--names", &crowd], "2 to 64"),
        (&["4x4", "--names", "A,B,C", "--rounds", "3"], "at most 2"),
        (&["4x4", "--names", "A,B", "--games", "3"], "even"),
        (&["4x4", "--names", "A,B,a"], "a is entered twice"),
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
