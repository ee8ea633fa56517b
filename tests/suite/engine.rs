use std::collections::BTreeSet;

use fastrand::Rng;
use tictactoe::engine::{Mark, MoveError, Outcome, Position, Square, builtin};

use crate::support::{all_positions, board, position, random_move, random_position, rectangle};

/// The opener's wins, the other's wins, and ties, over every game from here.
fn count_games(position: &mut Position) -> [u32; 3] {
    match position.outcome() {
        Some(Outcome::Won(mark)) if mark == position.board().opener() => return [1, 0, 0],
        Some(Outcome::Won(_)) => return [0, 1, 0],
        Some(Outcome::Tied) => return [0, 0, 1],
        None => {}
    }
    let mut totals = [0; 3];
    for square in position.legal_moves().collect::<Vec<_>>() {
        position.play(square).unwrap();
        totals.iter_mut().zip(count_games(position)).for_each(|(total, games)| *total += games);
        position.undo();
    }
    totals
}

#[test]
fn the_classic_tree_has_the_known_counts() {
    assert_eq!(count_games(&mut Position::new(board("classic"))), [131_184, 77_904, 40_896]);
    assert_eq!(all_positions(board("classic")).len(), 5_462);
}

/// The rules again, on a bare grid, played to a full board with no early tie.
struct Naive {
    grid: Vec<Vec<Option<Mark>>>,
    k: i32,
}

impl Naive {
    fn of(position: &Position) -> Naive {
        let shape = position.board().shape();
        let row = |row| (0..shape.cols()).map(|col| position.mark_at(Square::new(row, col))).collect();
        Naive { grid: (0..shape.rows()).map(row).collect(), k: position.board().k().into() }
    }

    fn places(&self) -> Vec<(usize, usize)> {
        (0..self.grid.len()).flat_map(|row| (0..self.grid[0].len()).map(move |col| (row, col))).collect()
    }

    fn has_line(&self, mark: Mark) -> bool {
        let at = |row: i32, col: i32| *self.grid.get(row as usize)?.get(col as usize)?;
        self.places().into_iter().any(|(row, col)| {
            let runs = |(down, right)| {
                (0..self.k).all(|n| at(row as i32 + n * down, col as i32 + n * right) == Some(mark))
            };
            [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(runs)
        })
    }

    fn anyone_can_win(&mut self, to_move: Mark) -> bool {
        self.has_line(to_move.other())
            || self.places().into_iter().any(|(row, col)| {
                self.grid[row][col].is_none() && {
                    self.grid[row][col] = Some(to_move);
                    let can = self.anyone_can_win(to_move.other());
                    self.grid[row][col] = None;
                    can
                }
            })
    }

    fn games(&mut self, to_move: Mark) -> u32 {
        let free: Vec<_> =
            self.places().into_iter().filter(|&(row, col)| self.grid[row][col].is_none()).collect();
        if free.is_empty() || self.has_line(to_move.other()) {
            return 1;
        }
        let games_after = |(row, col): (usize, usize)| {
            self.grid[row][col] = Some(to_move);
            let games = self.games(to_move.other());
            self.grid[row][col] = None;
            games
        };
        free.into_iter().map(games_after).sum()
    }
}

fn assert_tie_is_exact(position: &Position) {
    let anyone_can_win = Naive::of(position).anyone_can_win(position.to_move());
    assert_eq!(position.outcome() == Some(Outcome::Tied), !anyone_can_win, "{:?}", position.moves());
}

#[test]
fn played_to_a_full_board_classic_has_the_known_count_of_games() {
    assert_eq!(Naive::of(&Position::new(board("classic"))).games(Mark::O), 255_168);
}

#[test]
fn a_tie_is_called_exactly_when_nobody_can_win() {
    all_positions(board("classic")).iter().for_each(assert_tie_is_exact);
    let mut rng = Rng::with_seed(1);
    let mut ties = 0;
    for game in 0..600 {
        let mut position = Position::new(rectangle(4, 4, 3 + (game % 2) as u8));
        while position.outcome().is_none() {
            // Players who avoid winning reach the late positions where ties are in question.
            let quiet: Vec<_> =
                position.legal_moves().filter(|&at| !position.wins_at(position.to_move(), at)).collect();
            position.play(rng.choice(quiet).unwrap_or_else(|| random_move(&position, &mut rng))).unwrap();
            assert_tie_is_exact(&position);
        }
        ties += u32::from(position.outcome() == Some(Outcome::Tied));
    }
    assert!(ties > 100, "only {ties} ties were seen");
}

#[test]
fn wins_on_any_shape_are_those_of_a_naive_scan_and_undo_restores_the_position() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let mut position = random_position(&mut rng, 30);
        while position.outcome().is_none() {
            let (before, mark) = (position.clone(), position.to_move());
            position.play(random_move(&position, &mut rng)).unwrap();
            assert_eq!(position.outcome() == Some(Outcome::Won(mark)), Naive::of(&position).has_line(mark));
            assert_eq!(position.rewound(before.moves().len()), before);
        }
    }
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let mut game = position(board("shaped"), "1,1");
    let before = game.clone();
    assert_eq!(game.play(Square::new(0, 0)), Err(MoveError::Taken(Mark::X)));
    assert_eq!(game.play(Square::new(1, 5)), Err(MoveError::Hole));
    assert_eq!(game.play(Square::new(200, 0)), Err(MoveError::OffBoard { rows: 10, cols: 8 }));
    assert_eq!(game, before);
    assert_eq!(position(board("classic"), "1 4 2 5 3").play(Square::new(2, 2)), Err(MoveError::GameOver));
}

#[test]
fn a_win_reports_every_run_that_it_made() {
    let lines =
        |game: Position| game.winning_lines().iter().map(|line| Square::list(line)).collect::<Vec<_>>();
    assert_eq!(lines(position(board("classic"), "2 5 3 6 4 8 7 9 1")), ["1,1 1,2 1,3", "1,1 2,1 3,1"]);
    assert_eq!(lines(position(board("4x4"), "1,1 4,1 1,2 4,2 1,4 3,4 1,3")), ["1,1 1,2 1,3 1,4"]);
}

#[test]
fn the_triples_that_make_fifteen_are_the_eight_lines() {
    let board = board("fifteen");
    let numbers =
        |line: &[Square]| line.iter().map(|&square| board.digit(square).unwrap()).collect::<BTreeSet<_>>();
    let lines: BTreeSet<_> = board.lines().map(numbers).collect();
    let triples =
        (1..=9).flat_map(|a| (1..a).flat_map(move |b| (1..b).map(move |c| BTreeSet::from([a, b, c]))));
    assert_eq!(lines, triples.filter(|triple| triple.iter().sum::<u8>() == 15).collect());
    assert_eq!(lines.len(), 8);
}

#[test]
fn the_built_in_boards_are_as_promised() {
    let facts = |name| {
        let board = board(name);
        (board.shape().square_count(), board.k(), board.opener())
    };
    assert_eq!(
        ["3x3", "4x4", "shaped", "fifteen", "gomoku"].map(facts),
        [(9, 3, Mark::O), (16, 3, Mark::X), (59, 3, Mark::X), (9, 3, Mark::O), (225, 5, Mark::X)]
    );
    assert!(builtin::ALL.iter().all(|builtin| builtin.board().name().as_str() == builtin.name));
}

#[test]
fn every_way_of_writing_a_list_gives_the_same_game() {
    let read = |name, list| Position::from_list(board(name), list).map(|game| Square::list(game.moves()));
    for list in [
        "8,8 9,9 10,7",
        "(8, 8) (9 9)(10,7)",
        "8,8, 9,9, 10,7.",
        "8,8;9,9;10,7",
        "8;8 9 , 9\r\n10,7",
        "h8 i9 g10",
        "H8I9G10",
        "h8, i9, g10.",
        "h8-i9-g10",
        "1. h8 i9 2. g10",
        "1.h8 2.i9 3.g10",
        "1) H8\n2) I9\n3) G10",
        "1 h8 2 i9 3 g10",
        "1. h8 1... i9 2. g10",
        "1. 8,8 2.9,9 3: 10,7",
        "8 8, 9 9, 10 7",
        "8 8; 9 9; 10 7.",
        "8 8\r\n9 9\r\n10 7\r\n",
        "h8 i9 g10 1-0",
        "1. h8 i9 2. g10 ½–½",
        "8,8 9,9 10,7 1/2-1/2\n",
        "h8, i9, g10, resign",
        "1. h8 i9 2. g10 {White resigns} 1:0",
        "8 8, 9 9, 10 7 (X wins).",
        "\u{feff}８，８　ｉ９、Ｇ１０",
    ] {
        assert_eq!(read("gomoku", list).as_deref(), Ok("8,8 9,9 10,7"), "{list}");
    }
    for list in [
        "5 1 9",
        "1. 5 1 2. 9",
        "b2a1c3",
        "2,2 1 c3",
        "５ １ ９",
        "2 2, 1 1, 3 3",
        "2 2\n1 1\n3 3",
        "2, 2 1, 1 3, 3",
        "2, 2, 1, 1, 3, 3",
        "5, 1, 9",
        "5,1,9",
        "5 1, 9",
        "5 1\n9",
        "5 1 9 0-1",
    ] {
        assert_eq!(read("classic", list).as_deref(), Ok("2,2 1,1 3,3"), "{list}");
    }
    assert_eq!(read("classic", "1, 2, 3").as_deref(), Ok("1,1 1,2 1,3"));
    assert_eq!(read("classic", "5 1,2 9").as_deref(), Ok("2,2 1,2 3,3"));
    assert_eq!(read("classic", "1 b2").as_deref(), Ok("1,1 2,2"));
    assert_eq!(position(board("classic"), "5").play_list("1. 1 9"), Ok(position(board("classic"), "5 1 9")));
    assert_eq!(read("classic", " ").as_deref(), Ok(""));
    assert_eq!("af32".parse(), Ok(Square::new(31, 31)));
    for square in rectangle(32, 32, 5).shape().squares() {
        assert_eq!(square.in_letters().parse(), Ok(square));
    }
}

#[test]
fn a_list_that_cannot_be_played_names_the_move() {
    for (name, list, start) in [
        ("gomoku", "h8 h8", "move 2 (h8): that square is already taken"),
        ("gomoku", "h8z9", "move 2 (z9): that square is off the board"),
        ("gomoku", "h8 pass", "move 2 (pass): a square is"),
        ("gomoku", "8,8,9,9", "move 1 (8,8,9,9): a square is"),
        ("gomoku", "1. h8 i9 7. g10", "move 3 (7.): a square is"),
        ("gomoku", "h8 \x1b[2J", "move 2 ([2J): a square is"),
        ("gomoku", "h8 1-0 i9", "move 2 (1-0): a square is"),
        ("gomoku", "h8 x", "move 2 (x): a square is"),
        ("classic", "5 2, 1 3 9", "move 2 (2, 1): this could be one square or two"),
        ("classic", "1,2\n3,4", "move 2 (3,4): that square is off the board"),
        ("classic", "1.2", "move 1 (1.2): a square is"),
        ("classic", "1-2", "move 1 (1-2): a square is"),
        ("classic", "1 4 2 5 3 6", "move 6 (6): the game is over"),
    ] {
        let error = Position::from_list(board(name), list).unwrap_err().to_string();
        assert!(error.starts_with(start), "{list:?} gave {error:?}");
    }
}
