//! The `solve` command.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar};
use serde::{Serialize, Serializer};

use super::args::SolveArgs;
use super::{plain, write_json};
use crate::engine::{Mark, Outcome, Position, Square};
use crate::solver::search::Search;
use crate::solver::{Analysis, Budget, Score, Solver, Value};
use crate::store::Store;
use crate::wording::{self, Column, Grid};

/// The proof leaves this part of the time, up to a limit, for the winning line or the estimate.
const RESERVE_PART: u32 = 25;
const LONGEST_RESERVE: Duration = Duration::from_secs(1);

struct Findings {
    analysis: Analysis,
    /// Empty unless a win or a loss is proven.
    line: Vec<Square>,
    /// The heuristic search's move, where the value is unknown.
    estimate: Option<Square>,
}

pub fn run(args: &SolveArgs, store: &Store, out: &mut impl Write) -> Result<()> {
    let position = store.find_position(&args.board, args.k)?.play_list(&args.moves)?;
    let started = Instant::now();
    let budget = Budget::new(args.time).on_whole_machine();
    let for_proof = budget.within(args.time - (args.time / RESERVE_PART).min(LONGEST_RESERVE));
    let solver = Solver::new(&position, &budget);
    let findings = with_progress(&budget, || {
        let analysis = match args.all {
            true => solver.analyse(&for_proof),
            false => Analysis { solution: solver.solve(&for_proof), moves: Vec::new() },
        };
        let (line, estimate) = match analysis.solution {
            Some(solution) => (solver.line(solution, &budget), None),
            None => (Vec::new(), Search::default().choose(&position, &budget, 0)),
        };
        Findings { analysis, line, estimate: estimate.map(|candidate| candidate.square) }
    });
    let (nodes, seconds) = (budget.nodes(), started.elapsed().as_secs_f64());
    // The process is about to end, and freeing a large table would only keep the caller waiting.
    std::mem::forget(solver);

    let board = position.board();
    if args.json {
        let Findings { analysis, line, estimate } = findings;
        let score = JsonScore::from(analysis.solution.map(|solution| solution.score));
        write_json(
            out,
            &Json {
                title: board.name().to_string(),
                size: board.shape().size(),
                k: board.k(),
                to_move: position.to_move(),
                value: score.value,
                best: analysis.solution.and_then(|solution| solution.best).map(|square| square.to_string()),
                plies: score.plies,
                line: (!line.is_empty()).then(|| line.iter().map(Square::to_string).collect()),
                estimate: estimate.map(|square| square.to_string()),
                nodes,
                seconds,
                moves: args.all.then_some(JsonMoves(analysis.moves)),
            },
        )?;
    } else {
        write_text(out, &position, &findings)?;
        writeln!(out, "Board: {} ({}, k = {}).", board.name(), board.shape().size(), board.k())?;
        writeln!(out, "Searched {} positions in {seconds:.3} s.", HumanCount(nodes))?;
    }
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

fn write_text(out: &mut impl Write, position: &Position, findings: &Findings) -> io::Result<()> {
    let Findings { analysis, line, estimate } = findings;
    let mover = position.to_move();
    let best = analysis.solution.and_then(|solution| solution.best);
    match (analysis.solution, position.outcome()) {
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
    if let Some(estimate) = *estimate {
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
    let moves = Grid::new(["Move", "Result"].map(Column::text), analysis.moves.iter().map(row));
    if !moves.is_empty() {
        writeln!(out, "{}\n", moves.lines(usize::MAX).join("\n"))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Json {
    title: String,
    size: String,
    k: u8,
    to_move: Mark,
    value: &'static str,
    best: Option<String>,
    plies: Option<u16>,
    line: Option<Vec<String>>,
    estimate: Option<String>,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<JsonMoves>,
}

#[derive(Serialize)]
struct JsonScore {
    value: &'static str,
    plies: Option<u16>,
}

impl From<Option<Score>> for JsonScore {
    fn from(score: Option<Score>) -> JsonScore {
        let value = match score.map(|score| score.value) {
            Some(Value::Win) => "win",
            Some(Value::Draw) => "draw",
            Some(Value::Loss) => "loss",
            None => "unknown",
        };
        JsonScore { value, plies: score.and_then(|score| score.plies) }
    }
}

/// An object whose keys stay in reading order.
struct JsonMoves(Vec<(Square, Option<Score>)>);

impl Serialize for JsonMoves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.0.iter().map(|&(square, score)| (square.to_string(), JsonScore::from(score))))
    }
}
