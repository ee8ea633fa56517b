//! The ladder of levels, and how soon the coach answers. Name a part after `--` to run only that: `ladder`,
//! `small`, `review`, `verdict` or `analysis`. `GAMES` sets the length of a match.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tictactoe::engine::{Board, ByMark, Mark, Name, Outcome, Position, Shape, builtin};
use tictactoe::solver::{self, Budget, Computer, Level, Solver, Value};

/// The default of `--think`.
const THINK: Duration = Duration::from_secs(1);

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 5] = [
        ("ladder", ladder),
        ("small", small),
        ("review", review),
        ("verdict", verdict),
        ("analysis", analysis),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("{name}");
            part();
        }
    }
}

fn board(name: &str) -> Arc<Board> {
    Arc::new(builtin::find(name).expect("a built-in board").board())
}

fn games() -> u64 {
    std::env::var("GAMES").map_or(200, |games| games.parse().expect("GAMES is a number"))
}

fn play(board: &Arc<Board>, levels: ByMark<Level>, seed: u64) -> Position {
    let (mut position, mut rng) = (Position::new(Arc::clone(board)), Rng::with_seed(seed));
    let mut computers = ByMark::<Computer>::default();
    loop {
        let mark = position.to_move();
        match computers[mark].choose(levels[mark], &position, &Budget::new(THINK), rng.u64(..)) {
            Some(square) => position.play(square).expect("a legal move"),
            None => return position,
        }
    }
}

/// One level's results against another, with each opening half of the games.
#[derive(Default)]
struct Results {
    wins: u32,
    losses: u32,
    ties: u32,
}

impl Results {
    fn of(board: &Arc<Board>, level: Level, rival: Level) -> Results {
        let mut results = Results::default();
        for game in 0..games() {
            let mark = Mark::BOTH[game as usize % 2];
            let levels = ByMark::from_fn(|side| if side == mark { level } else { rival });
            match play(board, levels, game / 2).outcome().and_then(Outcome::winner) {
                Some(winner) if winner == mark => results.wins += 1,
                Some(_) => results.losses += 1,
                None => results.ties += 1,
            }
        }
        results
    }

    fn percent(&self) -> f64 {
        50.0 * f64::from(2 * self.wins + self.ties) / f64::from(self.wins + self.losses + self.ties)
    }
}

/// Each level against the one below, on gomoku.
fn ladder() {
    for pair in Level::ALL.windows(2) {
        let started = Instant::now();
        let results = Results::of(&board("gomoku"), pair[1], pair[0]);
        let (level, seconds) = (pair[1].number(), started.elapsed().as_secs_f32());
        println!(
            "  {level:>2} scores {:.1}%, with {} ties, in {seconds:.0} s",
            results.percent(),
            results.ties
        );
    }
}

/// The same on small boards, and how often each level is beaten by level 9, which is far quicker than `hard`.
fn small() {
    for name in ["classic", "4x4", "wheel"] {
        let board = board(name);
        let scores = Level::ALL.windows(2).map(|pair| Results::of(&board, pair[1], pair[0]).percent());
        println!("  {name}: levels 2 to 10 score {:.1?}% against the one below", Vec::from_iter(scores));
        let losses = Level::ALL[..9].iter().map(|&level| Results::of(&board, level, Level::Nine).losses);
        println!("  {name}: levels 1 to 9 lose {:?} of {} games to level 9", Vec::from_iter(losses), games());
    }
}

/// Gomoku games of 55 to 70 moves. The forced win is set against `solve` with a second for the position before.
fn review() {
    let pairs = [(Level::Medium, Level::Medium), (Level::Six, Level::Five), (Level::Eight, Level::Eight)];
    for (x, o) in pairs {
        let games = (0..).map(|seed| play(&board("gomoku"), ByMark { x, o }, seed));
        for game in games.filter(|game| (55..=70).contains(&game.moves().len())).take(3) {
            let (started, mut first) = (Instant::now(), None);
            let review = solver::review(&game, &Budget::new(Budget::COACH_TIME), &mut |_| {
                _ = first.get_or_insert(started.elapsed())
            });
            let Some((_, from)) = review.forced_win() else { continue };
            let (earlier, budget) =
                (game.rewound(from.saturating_sub(1)), Budget::new(THINK).on_whole_machine());
            let missed = Solver::new(&earlier, &budget)
                .solve(&budget)
                .proven()
                .filter(|found| found.score.value == Value::Loss);
            println!(
                "  {} moves: first graph in {:.0?}, {} mistakes, forced from move {}{}",
                game.moves().len(),
                first.unwrap_or_default(),
                review.mistakes.len(),
                from + 1,
                if missed.is_some() { ", BUT solve proves it sooner" } else { "" },
            );
        }
    }
}

/// The time to the first figure on empty boards, and the last one.
fn verdict() {
    for (rows, cols, k) in
        [(9, 9, 5), (12, 12, 5), (15, 15, 5), (12, 12, 6), (15, 15, 6), (15, 15, 7), (32, 32, 5), (32, 32, 7)]
    {
        let shape = Shape::rectangle(rows, cols).expect("a size that is allowed");
        let board = Board::new(Name::shortened("bench"), shape, k).expect("a line fits");
        let (started, mut first, mut last) = (Instant::now(), None, Duration::ZERO);
        let verdict =
            solver::verdict(&Position::new(Arc::new(board)), &Budget::new(Budget::COACH_TIME), &mut |_| {
                last = started.elapsed();
                first.get_or_insert(last);
            });
        let text = tictactoe::wording::fairness(Mark::X, &verdict, true);
        println!("  {rows}x{cols}, k={k}: first figure in {first:.2?}, last in {last:.2?}. {text}");
    }
}

/// The time to the first proven win, beside the time that a hint takes.
fn analysis() {
    for moves in ["h8 i9 i7 g9 h9 h10", "h8 h5", "h8 a1 i9 a15"] {
        let position = Position::from_list(board("gomoku"), moves).expect("a legal game");
        let started = Instant::now();
        let is_proven = solver::hint(&position, &Budget::new(THINK)).is_some_and(|hint| hint.score.is_some());
        let hint = is_proven.then(|| started.elapsed());
        let (started, budget, mut first) = (Instant::now(), Budget::new(Budget::COACH_TIME), None);
        solver::analyse(&position, &budget, &mut |analysis| {
            if analysis.count(Value::Win) > 0 {
                first.get_or_insert(started.elapsed());
                budget.stop();
            }
        });
        println!("  {moves}: the analysis proves a win in {first:.0?}, and the hint in {hint:.0?}");
    }
}
