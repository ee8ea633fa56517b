use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use tictactoe::engine::{ByMark, Mark, Outcome, Position, Square, builtin};
use tictactoe::play::Player;
use tictactoe::solver::grid::Grid;
use tictactoe::solver::{Budget, Computer, Level, Value};

use crate::grid::crowded_position;
use crate::minimax::Minimax;
use crate::support::{all_positions, board, cases, marks, position, random_position, rectangle};

fn choose(level: Level, position: &Position, seed: u64) -> Square {
    level.choose(position, &Budget::unlimited(), seed).unwrap()
}

/// The chances that a level wins and loses classic against uniformly random moves, over the whole tree.
/// The level's own choices are taken over 48 seeds.
struct Odds {
    level: Level,
    mark: Mark,
    known: HashMap<Vec<Option<Mark>>, [f64; 2]>,
}

fn mean(odds: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|side| odds.iter().map(|odds| odds[side]).sum::<f64>() / odds.len() as f64)
}

impl Odds {
    fn of(level: Level, mark: Mark) -> [f64; 2] {
        Odds { level, mark, known: HashMap::new() }.at(&Position::new(board("classic")))
    }

    fn at(&mut self, position: &Position) -> [f64; 2] {
        if let Some(outcome) = position.outcome() {
            return [self.mark, self.mark.other()].map(|mark| f64::from(outcome == Outcome::Won(mark)));
        }
        if let Some(&known) = self.known.get(&marks(position)) {
            return known;
        }
        let moves: Vec<_> = match position.to_move() == self.mark {
            true => (0..48).map(|seed| choose(self.level, position, seed)).collect(),
            false => position.legal_moves().collect(),
        };
        let odds =
            mean(&moves.into_iter().map(|at| self.at(&position.after(at).unwrap())).collect::<Vec<_>>());
        self.known.insert(marks(position), odds);
        odds
    }
}

#[test]
fn hard_never_loses_classic_and_nearly_always_beats_random_moves() {
    let [opening, second] = [Mark::O, Mark::X].map(|mark| Odds::of(Level::Hard, mark));
    println!("hard wins {:.4} opening and {:.4} second", opening[0], second[0]);
    assert_eq!([opening[1], second[1]], [0.0, 0.0]);
    assert!(opening[0] >= 0.99 && second[0] >= 0.88, "{opening:?} {second:?}");
}

#[test]
fn a_random_opener_beats_easy_about_half_of_the_time() {
    let [_, losses] = Odds::of(Level::Easy, Mark::X);
    println!("easy loses {losses:.4}");
    assert!((0.35..=0.6).contains(&losses), "{losses}");
}

#[test]
fn hard_wins_by_the_shortest_way_and_loses_by_the_longest() {
    let mut minimax = Minimax::default();
    for (seed, position) in
        (0..).zip(all_positions(board("classic"))).filter(|(_, position)| position.outcome().is_none())
    {
        assert_eq!(
            minimax.of_move(&position, choose(Level::Hard, &position, seed)),
            minimax.score(&position)
        );
    }
    for seed in 0..cases(100) {
        let (position, mut minimax) = (random_position(&mut Rng::with_seed(seed), 10), Minimax::default());
        assert_eq!(
            minimax.of_move(&position, choose(Level::Hard, &position, seed)),
            minimax.score(&position),
            "{seed}"
        );
    }
}

#[test]
fn every_level_takes_a_win_and_medium_always_blocks() {
    let random = (0..300).map(|seed| random_position(&mut Rng::with_seed(seed), 24));
    for (seed, position) in (0..).zip(all_positions(board("classic")).into_iter().chain(random)) {
        let mark = position.to_move();
        if position.threats(mark).next().is_some() {
            assert!(
                Level::ALL.into_iter().all(|level| position.wins_at(mark, choose(level, &position, seed)))
            );
        } else if position.threats(mark.other()).next().is_some() {
            assert!(position.wins_at(mark.other(), choose(Level::Medium, &position, seed)));
        }
    }
}

#[test]
fn a_fork_beats_medium() {
    let (corners, mut minimax) = (position(board("classic"), "1 5 9"), Minimax::default());
    let losses = (0..20).filter(|&seed| {
        minimax.of_move(&corners, choose(Level::Medium, &corners, seed)).value == Value::Loss
    });
    assert!(losses.count() >= 5);
}

#[test]
fn on_gomoku_medium_answers_an_open_three_but_may_miss_a_double_one_coming() {
    for (moves, answers) in [("8,7 2,2 8,8 2,3 8,9", &["8,6", "8,10"][..]), ("8,6 2,2 8,7 3,3 8,9", &["8,8"])]
    {
        for seed in 0..20 {
            let answer = choose(Level::Medium, &position(board("gomoku"), moves), seed).to_string();
            assert!(answers.contains(&answer.as_str()), "{moves}: {answer}");
        }
    }
    let crossing = position(board("gomoku"), "8,6 12,12 8,7 12,13 6,8 2,2 7,8");
    let allows_it = |&seed: &u64| {
        let next = crossing.after(choose(Level::Medium, &crossing, seed)).unwrap();
        Grid::new(&next).quick_win().is_some()
    };
    assert!((0..20).filter(allows_it).count() >= 5);
}

#[test]
fn one_computer_plays_legally_on_any_board_in_turn() {
    let mut computer = Computer::default();
    for seed in 0..cases(60) {
        let mut position = crowded_position(&mut Rng::with_seed(seed));
        for level in [Level::Hard, Level::Medium, Level::Hard] {
            match computer.choose(level, &position, &Budget::unlimited().at_most(200), seed) {
                Some(square) => position.play(square).unwrap(),
                None => assert!(position.outcome().is_some()),
            }
        }
    }
}

#[test]
fn hard_varies_its_play_on_gomoku_and_does_not_search_a_forced_move() {
    for moves in ["", "8,8", "8,8 7,9"] {
        let reply = |seed| {
            Level::Hard.choose(&position(board("gomoku"), moves), &Budget::unlimited().at_most(300), seed)
        };
        assert!((0..12).map(reply).collect::<BTreeSet<_>>().len() > 1, "{moves}");
    }
    let (four, budget) = (position(board("gomoku"), "8,6 8,5 8,7 1,1 8,8 1,3 8,9"), Budget::unlimited());
    assert_eq!((Level::Hard.choose(&four, &budget, 0), budget.nodes()), (Some(Square::new(7, 9)), 0));
}

#[test]
fn every_level_varies_its_play_and_a_seed_repeats_it() {
    for (level, name) in Level::ALL.into_iter().flat_map(|level| ["classic", "4x4"].map(|name| (level, name)))
    {
        let empty = Position::new(board(name));
        let openings = || (0..20).map(|seed| choose(level, &empty, seed)).collect::<Vec<_>>();
        assert!(BTreeSet::from_iter(openings()).len() > 1, "{level} on {name}");
        assert_eq!(openings(), openings());
    }
}

#[test]
fn every_level_moves_even_with_no_time() {
    for board in
        [board("classic"), board("gomoku"), rectangle(32, 32, 3), rectangle(32, 32, 16), rectangle(1, 9, 3)]
    {
        let position = position(board, "1,2");
        for level in Level::ALL {
            assert_eq!(
                position.check(level.choose(&position, &Budget::new(Duration::ZERO), 0).unwrap()),
                Ok(())
            );
        }
    }
}

/// Wins less losses for `stronger`, with the colours alternating. Work is limited in nodes, not time.
fn margin(name: &str, stronger: Level, weaker: Level, games: u64) -> i32 {
    let play = |game: u64| {
        let mark = Mark::BOTH[game as usize % 2];
        let levels = ByMark::from_fn(|side| if side == mark { stronger } else { weaker });
        let (mut position, mut rng) = (Position::new(board(name)), Rng::with_seed(game));
        let mut computers = ByMark::<Computer>::default();
        while position.outcome().is_none() {
            let (side, budget) = (position.to_move(), Budget::unlimited().at_most(4_000).on_one_thread());
            position
                .play(computers[side].choose(levels[side], &position, &budget, rng.u64(..)).unwrap())
                .unwrap();
        }
        i32::from(position.outcome() == Some(Outcome::Won(mark)))
            - i32::from(position.outcome() == Some(Outcome::Won(mark.other())))
    };
    (0..games).map(play).sum()
}

#[test]
fn the_named_levels_rank_in_order_on_every_small_built_in_board() {
    let mut boards_that_part_them = 0;
    for name in builtin::ALL.iter().map(|builtin| builtin.name).filter(|&name| name != "gomoku") {
        let margins =
            [margin(name, Level::Medium, Level::Easy, 20), margin(name, Level::Hard, Level::Medium, 20)];
        // On some boards the opener wins so easily that `medium` seldom throws a game away.
        assert!(margins[0] > 0 && margins[1] >= 0, "{name}: {margins:?}");
        boards_that_part_them += u32::from(margins[1] > 0);
    }
    assert!(boards_that_part_them >= 5, "{boards_that_part_them}");
}

#[test]
fn on_gomoku_hard_keeps_its_strength() {
    assert_eq!(margin("gomoku", Level::Hard, Level::Medium, 12), 12);
    assert!(margin("gomoku", Level::Hard, Level::Seven, 16) >= 8);
}

#[test]
fn on_gomoku_each_lower_level_beats_the_one_below_but_not_every_time() {
    for pair in Level::ALL[..6].windows(2) {
        let margin = margin("gomoku", pair[1], pair[0], 30);
        assert!((1..30).contains(&margin), "{}: {margin}", pair[1]);
    }
}

#[test]
fn a_level_below_hard_plays_the_same_however_much_time_it_has() {
    let position = position(board("gomoku"), "8,8 8,9 9,9 7,7 9,8");
    for level in &Level::ALL[..9] {
        let moves = [Budget::unlimited(), Budget::new(Duration::ZERO).on_whole_machine()]
            .map(|budget| (level.choose(&position, &budget, 1), budget.nodes()));
        assert_eq!(moves[0], moves[1], "{level}");
    }
}

#[test]
fn a_level_reads_back_from_its_number_and_from_its_name() {
    for (number, level) in (1..).zip(Level::ALL) {
        assert_eq!([number.to_string(), level.to_string()].map(|text| text.parse()), [Ok(level); 2]);
        assert_eq!(
            (level.number(), format!("computer ({number})").parse().ok()),
            (number, Some(Player::Computer(level)))
        );
    }
    assert!(["0", "11", "brutal", ""].iter().all(|text| text.parse::<Level>().is_err()));
}

#[test]
fn on_gomoku_hard_wins_by_a_chain_of_threats_and_stops_one() {
    let budget = || Budget::unlimited().at_most(60_000);
    // X has two open twos that cross at 8,8: playing there makes two open threes.
    let mut attack = position(board("gomoku"), "8,6 1,1 8,7 1,15 6,8 15,1 7,8 15,15");
    for seed in 0..7 {
        attack.play(Level::Hard.choose(&attack, &budget(), seed).unwrap()).unwrap();
        if attack.outcome().is_some() {
            break;
        }
    }
    assert_eq!(attack.outcome(), Some(Outcome::Won(Mark::X)));

    let open_three = position(board("gomoku"), "8,7 1,1 8,8 1,15 8,9");
    let defence = Level::Hard.choose(&open_three, &budget(), 0).unwrap();
    assert!(["8,6", "8,10"].contains(&defence.to_string().as_str()), "{defence}");
}
