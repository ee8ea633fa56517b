//! Several copies of the game on one store, against a model of what has been played.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;
use tempfile::tempdir;
use tictactoe::engine::{Board, Name, Square};
use tictactoe::play::{
    Choices, Command, Game, GameKind, Id, Opponent, Person, Player, PlayerId, Record, Setup,
};
use tictactoe::solver::Level;
use tictactoe::store::{Database, Scope, Session, Store};

use crate::playing::{Playing, names, plan, stored_games};
use crate::support::{OPENER_WINS, board, cases, random_move};

const NAMES: [&str; 7] = ["Ada", "ADA", "Ben", "Cy", "Zoé", "Zoe\u{301}", "Player 1"];

/// A move that a copy accepted, with those before it.
#[derive(Debug)]
struct Accepted {
    game: Id,
    board: Arc<Board>,
    moves: Vec<Square>,
    by: Player,
}

#[derive(Default)]
struct Model {
    accepted: Vec<Accepted>,
    /// Games that a copy finished with no word of another copy.
    counted: HashSet<Id>,
    /// Games that any copy finished.
    finished: HashSet<Id>,
    /// Those who have gone without a name at some time, if only by a merger or a change of name.
    unnamed: HashSet<Id>,
}

fn random_command(copy: &Session, rng: &mut Rng) -> Option<Command> {
    let view = copy.view();
    let name = |rng: &mut Rng| rng.choice(NAMES).unwrap();
    let some_names = |rng: &mut Rng| {
        if rng.bool() { name(rng).parse() } else { format!("{},{}", name(rng), name(rng)).parse() }
    };
    let any_board = board(rng.choice(["classic", "4x4"]).unwrap());
    let person = |rng: &mut Rng| {
        copy.person_called(&Name::shortened(
            rng.choice(NAMES.into_iter().chain(["You"]).collect::<Vec<_>>())?,
        ))
    };
    let stored =
        |rng: &mut Rng| rng.choice(copy.read(|database| database.games(0..12)).unwrap())?.replay().ok();
    Some(match rng.u8(..100) {
        0..56 if view.turn().is_none() => Command::NewGame,
        0..56 if view.computer_to_move().is_some() => Command::Reply(random_move(&view.game().position, rng)),
        0..56 => Command::Place(random_move(&view.game().position, rng)),
        56..60 => Command::NewGame,
        60..63 => Command::Undo,
        63..65 => Command::Assist,
        65..69 => Command::Open(any_board),
        69..71 => Command::SetUp(Setup { opponent: view.setup().opponent.other(), ..view.setup() }),
        71..74 => Command::Seat(some_names(rng).ok()?),
        74..78 => Command::Arrange(Choices {
            names: some_names(rng).ok().filter(|_| rng.bool()),
            opponent: rng.choice([None, Some(Opponent::Human), Some(Opponent::Computer)])?,
            level: rng.choice([None, None, Some(Level::Easy)])?,
            second: rng.bool(),
        }),
        78..80 => Command::Rename(person(rng)?, Name::shortened(name(rng))),
        80..82 => Command::Merge { person: person(rng)?, into: person(rng)? },
        82..85 => Command::Resume(Box::new(stored(rng)?)),
        85 => Command::Practise(Box::new(stored(rng)?)),
        86..88 => Command::StartTournament(any_board, plan("Ada Ben Cy", rng.choice([None, Some(2)])?)),
        88..91 => {
            Command::ResumeTournament(Box::new(copy.read(Database::latest_unfinished_tournament).unwrap()?))
        }
        91 => Command::LeaveTournament,
        92 => Command::Withdraw(rng.usize(..4)),
        93 => Command::Enter(name(rng).parse().ok()?),
        94 => Command::Postpone,
        95 => Command::TakeBack,
        96..99 => Command::Resign(view.game().position.to_move()),
        _ => Command::FreshStart,
    })
}

fn is_unnamed(person: &Person) -> bool {
    Person::placeholder_names().contains(&person.name)
}

impl Model {
    /// Returns whether the copy had to take in another's game.
    fn run(&mut self, copy: &mut Session, command: Command) -> bool {
        let is_move = matches!(command, Command::Place(_) | Command::Reply(_));
        let is_renaming = matches!(command, Command::Rename(..) | Command::Merge { .. });
        let before = copy.view().game().clone();
        if copy.apply(command).is_err() {
            return false;
        }
        let after = copy.view().game().clone();
        let news = copy.settle();
        assert!(news.iter().all(|news| news.contains("another window")), "{news:?}");
        let moves = after.position.moves();
        if is_move {
            let by = before.mover().unwrap().clone();
            self.unnamed.extend(by.person().filter(|person| is_unnamed(person)).map(|person| person.id));
            self.accepted.push(Accepted {
                game: after.id,
                board: after.board().clone(),
                moves: moves.to_vec(),
                by,
            });
        }
        for person in self.accepted.iter().filter(|_| is_renaming).filter_map(|each| each.by.person()) {
            let now = copy.read(|database| database.person(person.id)).unwrap();
            self.unnamed.extend(now.filter(is_unnamed).map(|_| person.id));
        }
        if after.id == before.id {
            let is_undone = |each: &Accepted| {
                each.moves.len() > moves.len() && before.position.moves().starts_with(&each.moves)
            };
            self.accepted.retain(|each| !is_undone(each));
            if after.is_over() && !before.is_over() && after.kind != GameKind::Practice {
                self.finished.insert(after.id);
                self.counted.extend(news.is_empty().then_some(after.id));
            }
        }
        !news.is_empty()
    }

    fn check(&self, store: &Store) {
        let (database, games) = (Database::open(store).unwrap(), stored_games(store));
        for accepted in &self.accepted {
            let mark =
                Game::new(accepted.board.clone(), [0; 2].map(|_| accepted.by.clone()), GameKind::Casual)
                    .position
                    .mover_at(accepted.moves.len() - 1);
            let is_theirs = |record: &Record| match &accepted.by {
                // A game under way takes the name that its unnamed player gives.
                Player::Human(person) if self.unnamed.contains(&person.id) => record.players[mark].is_human(),
                Player::Human(person) => {
                    record.players[mark].person() == database.person(person.id).unwrap().as_ref()
                }
                computer => record.players[mark] == *computer,
            };
            let holds_it = |record: &Record| {
                (record.id == accepted.game || record.kind == GameKind::Practice)
                    && record.board == accepted.board
                    && record.moves.starts_with(&accepted.moves)
                    && is_theirs(record)
            };
            assert!(games.iter().any(holds_it), "lost {:?} of {}", accepted.moves, accepted.by);
        }

        let results: Vec<_> = games.iter().filter(|record| record.finish().is_some()).collect();
        let ids: HashSet<_> = results.iter().map(|record| record.id).collect();
        assert!(self.counted.is_subset(&ids) && ids.is_subset(&self.finished));
        let mut played: HashMap<PlayerId, u32> = HashMap::new();
        for record in &results {
            assert_ne!(record.players.x, record.players.o);
            [&record.players.x, &record.players.o]
                .iter()
                .for_each(|each| *played.entry(each.id()).or_default() += 1);
        }
        let scores = database.scores().unwrap();
        assert_eq!(scores.games(), ids.len());
        assert_eq!(
            played,
            scores.by_player().iter().map(|(player, tally)| (player.id(), tally.games())).collect()
        );

        let tournaments = database.tournaments(0..1_000).unwrap();
        let in_tournaments = results.iter().filter(|record| record.kind.tournament().is_some()).count();
        assert_eq!(in_tournaments, tournaments.iter().map(|tournament| tournament.played()).sum::<usize>());
    }
}

#[test]
fn no_move_is_lost_no_game_counts_twice_and_each_mark_stays_with_its_player() {
    let (mut conflicts, mut finished) = (0, 0);
    for seed in 0..cases(8) {
        println!("seed {seed}");
        let (folder, mut rng, mut model) = (tempdir().unwrap(), Rng::with_seed(seed), Model::default());
        let store = Store::at(folder.path());
        let mut copies: Vec<_> =
            (0..2 + seed % 2).map(|_| Session::open(&store, Scope::Everything, 0)).collect();
        let mut active = 0;
        for _ in 0..400 {
            if rng.u8(..5) == 0 {
                active = rng.usize(..copies.len());
            }
            if rng.u8(..20) == 0 {
                copies.remove(active).close().unwrap();
                copies.insert(active, Session::open(&store, Scope::Everything, 0));
            }
            if let Some(command) = random_command(&copies[active], &mut rng) {
                conflicts += usize::from(model.run(&mut copies[active], command));
            }
        }
        copies.into_iter().for_each(|copy| copy.close().unwrap());
        model.check(&store);
        finished += model.counted.len();
    }
    assert!(conflicts >= 10 && finished >= 50, "{conflicts} conflicts in {finished} games");
}

fn two_copies(store: &Store) -> [Session; 2] {
    [0; 2].map(|_| Session::open(store, Scope::Everything, 0))
}

#[test]
fn an_idle_copy_leaves_the_others_tournament_alone() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let [mut busy, mut idle] = two_copies(&store);
    busy.run(Command::StartTournament(board("classic"), plan("Ada Ben Cy", None))).play(OPENER_WINS);
    busy.run(Command::NewGame).play("5");
    idle.run(Command::Assist).run(Command::Seat(names("Di,Ed"))).run(Command::Open(board("4x4")));

    let mut later = Session::open(&store, Scope::Everything, 0);
    later.run(Command::Open(board("classic")));
    assert_eq!(later.view().contest().unwrap().game, *busy.view().game());
}

#[test]
fn a_game_finished_in_both_copies_counts_once_and_the_later_copy_says_so() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    Session::open(&store, Scope::Everything, 0).run(Command::Open(board("4x4"))).play("2,2 4,1 2,3 4,4");
    let [mut first, mut second] = two_copies(&store);
    first.play("2,1");
    second.apply(Command::Place(Square::new(1, 3))).unwrap();
    assert_eq!(second.settle(), ["this game has moved on in another window; here it is as it stands"]);
    second.settle();

    assert_eq!((second.view().game(), second.view().scores().games()), (first.view().game(), 1));
    let kept: Vec<_> =
        stored_games(&store).iter().map(|game| (game.moves[4].to_string(), game.kind)).collect();
    assert_eq!(kept, [("2,1".to_owned(), GameKind::Casual), ("2,4".to_owned(), GameKind::Practice)]);
}

#[test]
fn a_name_given_in_two_copies_at_once_is_one_person() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    std::thread::scope(|scope| {
        for mut copy in [0; 4].map(|_| Session::open(&store, Scope::Games, 0)) {
            scope.spawn(move || {
                copy.run(Command::Open(board("4x4"))).run(Command::Seat(names("Ada,Ben")));
                (0..6).for_each(|_| _ = copy.play(OPENER_WINS).run(Command::NewGame));
            });
        }
    });
    let scores = Database::open(&store).unwrap().scores().unwrap();
    let rows: Vec<_> =
        scores.by_player().iter().map(|(player, tally)| (player.to_string(), tally.wins)).collect();
    assert_eq!(rows, [("Ada".to_owned(), 12), ("Ben".to_owned(), 12)]);
}
