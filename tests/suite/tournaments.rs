//! The rules of tournaments, and changing one in mid-play.

use tictactoe::engine::{Mark, Outcome};
use tictactoe::play::{Command, Entry, Plan, Refusal, TournamentError};

use crate::playing::{Playing, new_session, plan};
use crate::support::{OPENER_WINS, REPLIER_WINS, TIE, board};

/// Plays a whole round-robin on classic. `wins` lists who beats whom, as `AB`.
fn final_table(entrants: &str, wins: &[&str]) -> Vec<String> {
    let mut session = new_session("4x4");
    session.run(Command::StartTournament(board("classic"), plan(entrants, None)));
    loop {
        assert!(session.contest().unwrap().tournament.champions().is_empty());
        let [opener, replier] = [session.game().opener(), session.game().replier()];
        let beats = |winner, loser| wins.contains(&format!("{winner}{loser}").as_str());
        session.play(match (beats(opener, replier), beats(replier, opener)) {
            (true, _) => OPENER_WINS,
            (_, true) => REPLIER_WINS,
            _ => TIE,
        });
        let tournament = session.contest().unwrap().tournament.clone();
        if session.run(Command::NewGame).contest().is_none() {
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
    let mut session = new_session("4x4");
    let entries = ["A", "computer (EASY)"].map(|name| name.parse().unwrap()).to_vec();
    session.run(Command::StartTournament(board("4x4"), Plan::new(entries, 2, None).unwrap())).play("1,1");
    for command in [Command::Undo, Command::Assist, Command::Practise(Box::new(session.game().clone()))] {
        assert_eq!(session.apply(command), Err(Refusal::NoHelp));
    }
    assert_eq!(session.apply(Command::NewGame), Err(Refusal::InTournament));
    assert_eq!(session.apply(Command::Rematch), Err(Refusal::NoRematch));
    assert_eq!(session.apply(Command::Resign(Mark::O)), Err(Refusal::NobodyToResign));
    assert_eq!(session.run(Command::Resign(Mark::X)).game().outcome(), Some(Outcome::Won(Mark::O)));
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
