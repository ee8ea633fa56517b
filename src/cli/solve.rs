//! The `solve` command.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar};
use serde_json::json;

use super::args::SolveArgs;
use super::plain;
use crate::engine::{Outcome, Position, Square};
use crate::solver::{Budget, Evaluation, Score, Solution, Solver, Value};
use crate::store::Store;
use crate::wording::{self, Column, TextTable};

/// This share of the time, up to a limit, is kept back for finding the winning line.
const LINE_SHARE: f64 = 0.02;
const LONGEST_LINE_SEARCH: Duration = Duration::from_secs(1);
/// With `--all`, the shares of the time left that go to the position's value and distance, before its moves.
const VALUE_SHARE: f64 = 0.5;
const DISTANCE_SHARE: f64 = 0.25;

struct SolveReport {
    evaluation: Evaluation,
    /// Empty unless a win or a loss is proven.
    line: Vec<Square>,
    /// Empty without `--all`.
    moves: Vec<(Square, Option<Score>)>,
}

impl SolveReport {
    fn new(solver: &Solver, all: bool, budget: &Budget) -> SolveReport {
        let for_scores = budget.leaving(LINE_SHARE, LONGEST_LINE_SEARCH);
        let (mut evaluation, moves) =
            if all { solve_all(solver, &for_scores) } else { (solver.solve(&for_scores), Vec::new()) };
        let mut line = Vec::new();
        if let Evaluation::Proven(solution) = &mut evaluation {
            *solution = if all {
                solver.with_distance(*solution, &for_scores)
            } else {
                solver.with_quick_distance(*solution, &for_scores)
            };
            line = solver.line(*solution, budget);
        }
        SolveReport { evaluation, line, moves }
    }

    /// The search's move, where the value is unknown.
    fn estimate(&self) -> Option<Square> {
        self.evaluation.best().filter(|_| self.evaluation.proven().is_none())
    }
}

fn solve_all(solver: &Solver, budget: &Budget) -> (Evaluation, Vec<(Square, Option<Score>)>) {
    let mut evaluation = solver.solve(&budget.share(VALUE_SHARE));
    if let Evaluation::Proven(solution) = &mut evaluation {
        *solution = solver.with_distance(*solution, &budget.share(DISTANCE_SHARE));
    }
    let moves = solver.score_moves(budget, &mut |_, _| {});
    // The moves may have settled what the first attempt could not.
    let solution = evaluation.proven().or_else(|| solution_among(&moves));
    (solution.map_or(evaluation, Evaluation::Proven), moves)
}

/// One winning move settles a position. Anything less takes every move.
fn solution_among(moves: &[(Square, Option<Score>)]) -> Option<Solution> {
    let (value, best) = moves.iter().filter_map(|&(square, score)| Some((score?.value, square))).max()?;
    let is_settled = value == Value::Win || moves.iter().all(|(_, score)| score.is_some());
    is_settled.then_some(Solution { score: Score { value, plies: None }, best: Some(best) })
}

pub fn run(args: &SolveArgs, store: &Store, out: &mut impl Write) -> Result<()> {
    let position = store.find_position(&args.board, args.k)?.play_list(&args.moves)?;
    let started = Instant::now();
    let budget = Budget::new(args.time).on_whole_machine();
    let solver = Solver::new(&position, &budget);
    let report = with_progress(&budget, || SolveReport::new(&solver, args.all, &budget));
    let (nodes, seconds) = (budget.nodes(), started.elapsed().as_secs_f64());

    let board = position.board();
    if !args.json {
        write_text(out, &position, &report)?;
        writeln!(out, "Board: {} ({}, k = {}).", board.name(), board.shape().size(), board.k())?;
        return Ok(writeln!(out, "Searched {} positions in {seconds:.3} s.", HumanCount(nodes))?);
    }
    let solution = report.evaluation.proven();
    let score = score_json(solution.map(|solution| solution.score));
    let mut json = json!({
        "title": board.name().as_str(),
        "size": board.shape().size(),
        "k": board.k(),
        "to_move": position.to_move(),
        "value": score["value"],
        "best": solution.and_then(|solution| solution.best).map(|square| square.to_string()),
        "plies": score["plies"],
        "line": (!report.line.is_empty()).then(|| Vec::from_iter(report.line.iter().map(Square::to_string))),
        "estimate": report.estimate().map(|square| square.to_string()),
        "nodes": nodes,
        "seconds": seconds,
    });
    if args.all {
        json["moves"] =
            report.moves.iter().map(|&(square, score)| (square.to_string(), score_json(score))).collect();
    }
    writeln!(out, "{json}")?;
    Ok(())
}

/// Shows a count on standard error, if that is a terminal and the work takes long enough to wonder.
fn with_progress<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    if !io::IsTerminal::is_terminal(&io::stderr()) {
        return work();
    }
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while ended.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                let seconds = spinner.elapsed().as_secs();
                spinner
                    .set_message(format!("Solving: {} positions in {seconds} s", HumanCount(budget.nodes())));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _until_done = working;
        work()
    })
}

fn write_text(out: &mut impl Write, position: &Position, report: &SolveReport) -> io::Result<()> {
    let (solution, line) = (report.evaluation.proven(), &report.line);
    let mover = position.to_move();
    let best = solution.and_then(|solution| solution.best);
    match (solution, position.outcome()) {
        (_, Some(Outcome::Tied)) => write!(out, "The game is over, and tied.")?,
        (Some(solution), Some(_)) => write!(out, "{}.", wording::verdict(mover, solution.score))?,
        (Some(solution), None) => {
            write!(out, "{mover} to move. {}.", wording::verdict(mover, solution.score))?
        }
        (None, _) => write!(
            out,
            "{mover} to move. The result is unknown: time ran out before a proof. Try a longer --time."
        )?,
    }
    if let Some(best) = best {
        write!(out, " Play {}, marked *.", position.board().label(best))?;
    }
    if let Some(estimate) = report.estimate() {
        write!(out, " As an estimate, {} looks best.", position.board().label(estimate))?;
    }
    if !line.is_empty() {
        let labels: Vec<_> = line.iter().map(|&square| position.board().label(square)).collect();
        write!(out, "\nThe winning line of play: {}", labels.join(" "))?;
    }
    writeln!(out, "\n\n{}", plain::draw(position, |square| (Some(square) == best).then_some('*')))?;
    let row = |(square, score): &(Square, Option<Score>)| {
        vec![
            position.board().label(*square),
            score.map_or("Unknown".to_owned(), |score| wording::verdict(mover, score)),
        ]
    };
    let moves = TextTable::new(["Move", "Result"].map(Column::text), report.moves.iter().map(row));
    if !moves.rows.is_empty() {
        writeln!(out, "{}\n", moves.lines().join("\n"))?;
    }
    Ok(())
}

fn score_json(score: Option<Score>) -> serde_json::Value {
    let value = match score.map(|score| score.value) {
        Some(Value::Win) => "win",
        Some(Value::Draw) => "draw",
        Some(Value::Loss) => "loss",
        None => "unknown",
    };
    json!({ "value": value, "plies": score.and_then(|score| score.plies) })
}
