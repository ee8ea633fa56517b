//! Several windows on one data folder, against a model of what has been played.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use rusqlite::Connection;
use tempfile::tempdir;
use tictactoe::engine::{Name, Outcome, Square};
use tictactoe::play::{
    Advice, Command, Game, GameKind, Id, Opponent, PlayOptions, Player, PlayerId, Refusal, Setup,
    TournamentChange,
};
use tictactoe::solver::Level;
use tictactoe::store::{Database, RecordFile, Scope, Session, Store};

use crate::playing::{Playing, launch, names, plan, scores, stored_games};
use crate::support::{OPENER_WINS, board, cases, random_move};

const NAMES: [&str; 7] = ["Ada", "ADA", "Ben", "Cy", "Zoé", "Zoe\u{301}", "Player 1"];
const BOARD_NAMES: [&str; 2] = ["mine", "yours"];

fn random_command(window: &Session, rng: &mut Rng) -> Option<Command> {
    let view = window.view();
    let name = |rng: &mut Rng| rng.choice(NAMES).unwrap();
    let some_names = |rng: &mut Rng| {
        if rng.bool() { name(rng).parse() } else { format!("{},{}", name(rng), name(rng)).parse() }
    };
    let board_name = |rng: &mut Rng| Name::shortened(rng.choice(BOARD_NAMES).unwrap());
    let any_board =
        if rng.bool() { board("classic") } else { Arc::new(board("4x4").with_name(board_name(rng))) };
    let person = |rng: &mut Rng| {
        let name = Name::shortened(if rng.u8(..8) == 0 { "You" } else { name(rng) });
        window.read(|database| database.person_called(&name)).ok()?
    };
    let stored = |rng: &mut Rng| rng.choice(window.read(|database| database.games(0..12)).ok()?)?;
    let fixture = |rng: &mut Rng| rng.choice(&view.tournament.as_ref()?.fixtures);
    let options = |rng: &mut Rng| PlayOptions {
        names: some_names(rng).ok().filter(|_| rng.bool()),
        opponent: rng.choice([None, Some(Opponent::Human), Some(Opponent::Computer)]).unwrap(),
        level: rng.choice([None, None, Some(Level::Easy)]).unwrap(),
        second: rng.bool(),
    };
    Some(match rng.u8(..120) {
        0..60 if view.turn().is_none() => Command::NewGame,
        0..60 if view.computer_to_move().is_some() => {
            Command::ComputerMove(random_move(&view.game.position, rng))
        }
        0..60 => Command::Place(random_move(&view.game.position, rng)),
        60..62 => Command::NewGame,
        62..65 => Command::Undo,
        65 => Command::MarkAssisted,
        66..70 => Command::Open(any_board),
        70..72 => Command::SetUp(Setup { opponent: view.setup().opponent.other(), ..view.setup() }),
        72..74 => Command::Seat(some_names(rng).ok()?),
        74..77 => Command::ApplyOptions(options(rng)),
        77..79 => Command::Rename(person(rng)?, Name::shortened(name(rng))),
        79..81 => Command::Merge { person: person(rng)?, into: person(rng)? },
        81..85 => Command::Resume(stored(rng)?.id),
        85 => Command::PractiseGame(Box::new(stored(rng)?)),
        86 => Command::PractisePosition(Box::new(stored(rng)?.position), options(rng)),
        87 => Command::RenameBoard { from: board_name(rng), to: board_name(rng) },
        88 => Command::StartTournament(any_board, plan("Ada Ben Cy Di", rng.choice([None, Some(2)])?)),
        89..92 => Command::OpenTournament(window.read(Database::latest_tournament).ok()??.id),
        92 => Command::LeaveTournament,
        93..100 => Command::PlayFixture { id: fixture(rng)?.id, is_forced: rng.bool() },
        100..110 => Command::Organise(match rng.u8(..10) {
            0 => TournamentChange::Withdraw(rng.usize(..5)),
            1 => TournamentChange::Enter(name(rng).parse().ok()?),
            2 => TournamentChange::Postpone(fixture(rng)?.id),
            3 => TournamentChange::Replace(rng.usize(..5), Name::shortened(name(rng))),
            4 => TournamentChange::End(view.tournament.as_ref()?.last_complete_round().ok()?),
            5 | 6 => TournamentChange::Reopen(fixture(rng)?.id),
            _ => {
                let fixture = fixture(rng)?;
                TournamentChange::Decide(fixture.id, fixture.decision_for(rng.choice(fixture.entrants)))
            }
        }),
        110 => Command::TakeBack,
        111..116 => Command::Resign(view.game.position.to_move()),
        116 => Command::FreshStart,
        117 => Command::Advise(Advice::OpenerWins(board_name(rng))),
        118 => Command::TryPuzzle { solved: rng.bool() },
        _ => Command::Save,
    })
}

/// The moves of each game, as a window last accepted them.
#[derive(Default)]
struct Model {
    games: HashMap<Id, Vec<Square>>,
    /// The same for games that were played while the file could not be used, by window.
    waiting: HashMap<(usize, Id), Vec<Square>>,
}

impl Model {
    fn note(&mut self, number: usize, window: &Session, before: &Game, is_undo: bool) {
        let game = &window.view().game;
        let moves = game.position.moves().to_vec();
        if is_undo && game.id != before.id {
            // A game that is undone to its start gives way to one for the players who are seated now.
            self.games.remove(&before.id);
            self.waiting.remove(&(number, before.id));
        }
        if window.is_saving() {
            self.games.insert(game.id, moves);
        } else if game.id == before.id && game.position != before.position {
            self.games.remove(&game.id);
            self.waiting.insert((number, game.id), moves);
        }
    }

    /// Every window must have saved what it had waiting.
    fn check(&self, store: &Store) {
        let games = stored_games(store);
        for (id, moves) in &self.games {
            let stored = games.iter().find(|game| game.id == *id);
            assert_eq!(stored.map_or(&[][..], |game| game.position.moves()), moves, "game {id}");
        }
        for ((_, id), moves) in self.waiting.iter().filter(|(_, moves)| !moves.is_empty()) {
            let holds_them = |game: &Game| {
                (game.id == *id || game.kind == GameKind::Practice)
                    && game.position.moves().starts_with(moves)
            };
            assert!(games.iter().any(holds_them), "lost {moves:?} of game {id}");
        }

        let mut played: HashMap<PlayerId, u32> = HashMap::new();
        for game in games.iter().filter(|game| game.counts()) {
            assert_ne!(game.players.x, game.players.o);
            [&game.players.x, &game.players.o]
                .iter()
                .for_each(|each| *played.entry(each.id()).or_default() += 1);
        }
        let database = RecordFile::new(store).snapshot().unwrap();
        let by_player = database.scores().unwrap().by_player;
        assert_eq!(played, by_player.iter().map(|(player, tally)| (player.id(), tally.games())).collect());
        assert_eq!(database.take_problems(), [""; 0]);
    }
}

/// What is on the screen is in the file, and the running score is what a count of the games gives.
fn check_view(window: &Session, file: &Path) {
    let view = window.view();
    let (game, tournament, games) = window
        .read(|database| {
            let tournament = view.tournament.as_ref().map(|open| database.tournament(open.id)).transpose()?;
            Ok((database.game(view.game.id)?, tournament.flatten(), database.games(0..usize::MAX)?))
        })
        .unwrap();
    assert_eq!(tournament.is_some(), view.tournament.is_some());
    if view.game.has_begun() {
        let game = game.unwrap();
        assert_eq!(
            (&game.position, &game.players, game.kind),
            (&view.game.position, &view.game.players, view.game.kind)
        );
    }
    for (stored, shown) in tournament.iter().zip(&view.tournament) {
        let points = |tournament: &tictactoe::play::Tournament| {
            Vec::from_iter(tournament.standings().iter().map(|row| (row.player.clone(), row.tally)))
        };
        assert_eq!(points(stored), points(shown));
        for game in stored.fixtures.iter().filter_map(|fixture| Some((fixture, fixture.game.as_ref()?))) {
            assert_eq!(stored.players(game.0), [game.1.opener(), game.1.replier()]);
        }
    }

    let sql = "SELECT coalesce(max(after_finished), 0) FROM fresh_start";
    let fresh_start: i64 = Connection::open(file).unwrap().query_row(sql, [], |row| row.get(0)).unwrap();
    let rivals = view.rivals().map(Player::id);
    let is_in_series = |game: &&Game| {
        game.counts()
            && game.board() == view.board()
            && game.finish_number > Some(fresh_start)
            && rivals.iter().all(|&rival| game.mark_of(rival).is_some())
    };
    let winner = |game: &Game| game.outcome().and_then(Outcome::winner).map(|mark| game.players[mark].id());
    let won_by = |player| {
        games.iter().flatten().filter(is_in_series).filter(|game| winner(game) == player).count() as u32
    };
    assert_eq!(
        (view.running_score.wins, view.running_score.ties),
        (rivals.map(|rival| won_by(Some(rival))), won_by(None))
    );
}

/// Makes the file unusable for as long as it lives.
struct Obstacle(Connection);

impl Obstacle {
    fn new(file: &Path, sql: &str) -> Obstacle {
        let connection = Connection::open(file).unwrap();
        connection.execute_batch(sql).unwrap();
        Obstacle(connection)
    }
}

impl Drop for Obstacle {
    fn drop(&mut self) {
        let undo = if self.0.is_autocommit() { "PRAGMA user_version = 3" } else { "ROLLBACK" };
        self.0.execute_batch(undo).unwrap();
    }
}

struct Class {
    store: Store,
    file: PathBuf,
    windows: Vec<Session>,
    model: Model,
    conflicts: usize,
}

impl Class {
    fn give_commands(&mut self, count: usize, number: usize, rng: &mut Rng) {
        let window = &mut self.windows[number];
        for _ in 0..count {
            let Some(command) = random_command(window, rng) else { continue };
            let before = window.view().game.clone();
            match window.apply(command.clone()) {
                Ok(()) => {
                    self.model.note(
                        number,
                        window,
                        &before,
                        matches!(command, Command::Undo | Command::TakeBack),
                    );
                    if window.is_saving() {
                        check_view(window, &self.file);
                    }
                }
                Err(Refusal::MovedOn) => self.conflicts += 1,
                Err(refusal) => assert!(!matches!(refusal, Refusal::Failed(_)), "{command:?}: {refusal}"),
            }
        }
    }

    /// Checks the model, and starts a new one: the file that it describes is about to be lost.
    fn start_again(&mut self) {
        std::mem::take(&mut self.model).check(&self.store);
    }

    fn play_past_obstacle(&mut self, sql: &str, windows: usize, rng: &mut Rng) {
        self.start_again();
        let obstacle = Obstacle::new(&self.file, sql);
        (0..windows).for_each(|window| self.give_commands(12, window, rng));
        drop(obstacle);
        for window in &mut self.windows {
            window.refresh();
            assert!(window.is_saving());
        }
        // Of two windows that played on in one game, the second may have taken back a move of the first.
        let games: Vec<_> = self.model.waiting.keys().map(|&(_, id)| id).collect();
        self.model.waiting.retain(|(_, id), _| games.iter().filter(|&other| other == id).count() == 1);
        self.start_again();
    }
}

#[test]
fn whatever_happens_to_the_file_the_screen_agrees_with_it_and_no_move_is_lost() {
    let (mut conflicts, mut finished) = (0, 0);
    for seed in 0..cases(6) {
        println!("seed {seed}");
        let (folder, mut rng) = (tempdir().unwrap(), Rng::with_seed(seed));
        let (store, file, backup) =
            (Store::at(folder.path()), folder.path().join("games.db"), folder.path().join("backup"));
        let windows = (0..2 + seed % 2).map(|_| launch(&store)).collect();
        let mut class = Class { store, file: file.clone(), windows, model: Model::default(), conflicts: 0 };
        for step in 0..90 {
            let active = rng.usize(..class.windows.len());
            class.give_commands(rng.usize(1..8), active, &mut rng);
            match rng.u8(..40) {
                _ if !file.exists() => {}
                // Waiting for a lock takes time, so that is done only now and then.
                _ if step == 45 && seed % 6 == 0 => class.play_past_obstacle("BEGIN IMMEDIATE", 1, &mut rng),
                0 => class.play_past_obstacle("PRAGMA user_version = 4", 2, &mut rng),
                1 => {
                    class.start_again();
                    fs::rename(&file, &backup).unwrap();
                }
                2 => drop(fs::copy(&file, &backup).unwrap()),
                3 if backup.exists() => {
                    class.start_again();
                    fs::copy(&backup, &file).unwrap();
                }
                4 => {
                    class.start_again();
                    fs::write(&file, "scribble").unwrap();
                    class.windows[active].apply(Command::Save).unwrap();
                }
                5..12 => {
                    class.windows.remove(active).close().unwrap();
                    class.windows.insert(active, Session::open(&class.store, Scope::Everything, 0));
                }
                12..18 => _ = class.windows[active].refresh(),
                _ => {}
            }
        }
        std::mem::take(&mut class.windows).into_iter().for_each(|window| window.close().unwrap());
        class.start_again();
        conflicts += class.conflicts;
        finished += stored_games(&class.store).iter().filter(|game| game.counts()).count();
    }
    assert!(conflicts >= 10 && finished >= 20, "{conflicts} conflicts in {finished} games");
}

fn two_windows(store: &Store) -> [Session; 2] {
    [0; 2].map(|_| launch(store))
}

#[test]
fn an_idle_window_leaves_the_others_tournament_alone() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let [mut busy, mut idle] = two_windows(&store);
    busy.run(Command::StartTournament(board("classic"), plan("Ada Ben Cy", None)))
        .next_fixture()
        .play(OPENER_WINS);
    let game = busy.next_fixture().play("5").view().game.clone();
    busy.close().unwrap();
    idle.run(Command::MarkAssisted).run(Command::Seat(names("Di,Ed"))).run(Command::Open(board("4x4")));
    assert_eq!(launch(&store).run(Command::Open(board("classic"))).view().game, game);
}

#[test]
fn a_move_in_a_game_that_has_moved_on_is_refused_and_the_game_is_shown_as_it_stands() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    launch(&store).run(Command::Open(board("4x4"))).play("2,2 4,1 2,3 4,4");
    let [mut first, mut second] = two_windows(&store);
    first.play("2,1");
    assert_eq!(second.apply(Command::Place(Square::new(1, 3))), Err(Refusal::MovedOn));
    assert_eq!((&second.view().game, second.view().running_score.wins), (&first.view().game, [1, 0]));
    assert_eq!(stored_games(&store), [first.view().game.clone()]);
}

#[test]
fn a_name_given_in_several_windows_at_once_is_one_person() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut window = Session::open(&store, Scope::Games, 0);
                window.run(Command::Open(board("4x4"))).run(Command::Seat(names("Ada,Ben")));
                (0..6).for_each(|_| _ = window.play(OPENER_WINS).run(Command::NewGame));
            });
        }
    });
    assert_eq!(wins(&launch(&store)), ["Ada 12", "Ben 12"]);
}

fn wins(window: &Session) -> Vec<String> {
    scores(window).by_player.iter().map(|(player, tally)| format!("{player} {}", tally.wins)).collect()
}

#[test]
fn a_name_corrected_in_another_window_takes_its_games_in_the_table_and_the_record_alike() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut playing = launch(&store);
    playing.run(Command::StartTournament(board("4x4"), plan("Ben Cy", None))).next_fixture();
    launch(&store).run(Command::Organise(TournamentChange::Replace(0, Name::shortened("Bea"))));
    assert_eq!(playing.play(OPENER_WINS).players(), "Bea v Cy");
    assert_eq!(wins(&playing), ["Bea 1", "Cy 0"]);
}

#[test]
fn a_window_follows_a_merger_and_a_renamed_board_before_its_first_move() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let [from, to] = BOARD_NAMES.map(Name::shortened);
    let [mut playing, mut other] = two_windows(&store);
    playing
        .run(Command::Open(Arc::new(board("4x4").with_name(from.clone()))))
        .run(Command::Seat(names("Adda,Ben")));
    let into = other.run(Command::Seat(names("Ada,Cy"))).view().seats.people[0].clone();
    let person = playing.view().seats.people[0].clone();
    other.run(Command::Merge { person, into }).run(Command::RenameBoard { from, to: to.clone() });
    assert_eq!(playing.play(OPENER_WINS).players(), "Ada v Ben");
    assert_eq!(Vec::from_iter(stored_games(&store).iter().map(|game| game.board().name().clone())), [to]);
}

#[test]
fn two_windows_never_start_the_same_pairing_by_accident_and_a_closed_one_gives_its_game_up() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut first = launch(&store);
    first.run(Command::StartTournament(board("4x4"), plan("A B C D", Some(2))));
    let mut second = launch(&store);
    let id = first.next_fixture().view().game.id;
    assert_eq!(second.apply(Command::PlayFixture { id, is_forced: false }), Err(Refusal::PlayedElsewhere));
    second.next_fixture();
    let [one, other] = [&first, &second].map(|window| window.view().fixture().unwrap());
    assert!(!one.is_same_pairing(other));
    assert_eq!(launch(&store).view().free_fixtures().count(), 0);

    drop(first);
    assert!(second.refresh());
    second.run(Command::PlayFixture { id, is_forced: false });
}

#[test]
fn two_players_stay_two_when_a_restored_file_gives_one_the_name_of_the_other() {
    for is_tournament in [false, true] {
        let folder = tempdir().unwrap();
        let (file, backup) = (folder.path().join("games.db"), folder.path().join("backup"));
        let mut window = launch(&Store::at(folder.path()));
        window.run(Command::Open(board("4x4"))).run(Command::Seat("Cy,Ben".parse().unwrap()));
        fs::copy(&file, &backup).unwrap();

        let cy = window.view().seats.people[0].clone();
        window.run(Command::Rename(cy, Name::shortened("Ada"))).run(Command::Seat("Ada,Cy".parse().unwrap()));
        if is_tournament {
            window.run(Command::StartTournament(board("4x4"), plan("Ada Cy", None))).next_fixture();
        }
        window.play("1,1");
        fs::copy(&backup, &file).unwrap();
        assert_eq!(window.play("2,2").players(), "Ada v Cy");
        check_view(&window, &file);
    }
}

#[test]
fn entrants_stay_apart_when_a_restored_file_has_passed_their_names_along() {
    let folder = tempdir().unwrap();
    let (file, backup) = (folder.path().join("games.db"), folder.path().join("backup"));
    let mut window = launch(&Store::at(folder.path()));
    window.run(Command::Open(board("4x4"))).run(Command::Seat(names("Ben,Cy")));
    fs::copy(&file, &backup).unwrap();

    let [ben, cy] = window.view().seats.people.clone();
    window.run(Command::Rename(ben, Name::shortened("Ada"))).run(Command::Rename(cy, Name::shortened("Ben")));
    window.run(Command::StartTournament(board("4x4"), plan("Ada Ben Cy", None))).next_fixture().play("1,1");
    let players = window.players();
    fs::copy(&backup, &file).unwrap();
    assert_eq!(window.play("2,2").players(), players);
    let entrants = window.tournament().entrants.iter().map(|entrant| entrant.player.to_string());
    assert_eq!(Vec::from_iter(entrants), ["Ada", "Ben", "Cy"]);
    check_view(&window, &file);
}
