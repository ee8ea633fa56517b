//! A game on a board: which moves are legal, and when it is won or tied.

use std::sync::Arc;

use super::{Board, ByMark, Direction, Mark, Square, Symmetry};

/// A game on a board, as far as it has been played. Only legal moves can build one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    board: Arc<Board>,
    marks: Vec<Option<Mark>>,
    moves: Vec<Square>,
    /// How many marks each player has on each of the board's lines.
    line_counts: Vec<ByMark<u8>>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Mark),
    Tied,
}

impl Outcome {
    pub fn winner(self) -> Option<Mark> {
        match self {
            Outcome::Won(mark) => Some(mark),
            Outcome::Tied => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("the game is over")]
    GameOver,
    #[error("that square is off the board, which has {rows} rows and {cols} columns")]
    OffBoard { rows: u8, cols: u8 },
    #[error("that is a hole, not a square")]
    Hole,
    #[error("that square is already taken by {0}")]
    Taken(Mark),
}

/// Why no game could have left these marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("there are {x} X and {o} O, but players take turns, so neither can be more than one ahead")]
    Counts { x: usize, o: usize },
    #[error("X and O both have a line, but the game ends at the first")]
    BothWon,
    #[error("{0} has won twice: no one move made all of their lines, and the game ends at the first")]
    WonTwice(Mark),
    #[error("{0} has a line, but by the count of marks {other} moved after it", other = .0.other())]
    PlayedOn(Mark),
    #[error(transparent)]
    Move(#[from] MoveError),
}

impl Position {
    pub fn new(board: Arc<Board>) -> Position {
        Position {
            marks: vec![None; board.shape().area()],
            moves: Vec::new(),
            line_counts: vec![ByMark::default(); board.lines().len()],
            outcome: None,
            board,
        }
    }

    pub fn replay(board: Arc<Board>, moves: &[Square]) -> Result<Position, MoveError> {
        let mut position = Position::new(board);
        moves.iter().try_for_each(|&square| position.play(square))?;
        Ok(position)
    }

    /// A game that leaves these marks, in an order that is legal but made up.
    ///
    /// Whoever has more marks opened, or else the board's own opener. A tie ends the game as soon as nobody
    /// can finish a line, so a drawn position may come back without its last few marks.
    pub fn from_marks(board: Board, marks: &ByMark<Vec<Square>>) -> Result<Position, SetupError> {
        let (x, o) = (marks.x.len(), marks.o.len());
        let (opener, last_mover) = match x {
            _ if x == o => (board.opener(), board.opener().other()),
            _ if x == o + 1 => (Mark::X, Mark::X),
            _ if x + 1 == o => (Mark::O, Mark::O),
            _ => return Err(SetupError::Counts { x, o }),
        };
        let lines = ByMark::from_fn(|mark| {
            let is_complete = |line: &&[Square]| line.iter().all(|square| marks[mark].contains(square));
            board.lines().filter(is_complete).collect::<Vec<_>>()
        });
        if !lines.x.is_empty() && !lines.o.is_empty() {
            return Err(SetupError::BothWon);
        }
        let mut order = marks.clone();
        if let Some(winner) = Mark::BOTH.into_iter().find(|&mark| !lines[mark].is_empty()) {
            let is_on_all = |square: &Square| lines[winner].iter().all(|line| line.contains(square));
            let place = order[winner].iter().position(is_on_all).ok_or(SetupError::WonTwice(winner))?;
            if winner != last_mover {
                return Err(SetupError::PlayedOn(winner));
            }
            order[winner][place..].rotate_left(1);
        }
        let mut position = Position::new(Arc::new(board.opened_by(opener)));
        for ply in 0..x + o {
            if position.outcome() == Some(Outcome::Tied) {
                break;
            }
            position.play(order[position.to_move()][ply / 2])?;
        }
        Ok(position)
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    pub fn moves(&self) -> &[Square] {
        &self.moves
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn to_move(&self) -> Mark {
        self.mover_at(self.moves.len())
    }

    /// Who makes the move that follows `ply` others.
    pub fn mover_at(&self, ply: usize) -> Mark {
        if ply.is_multiple_of(2) { self.board.opener() } else { self.board.opener().other() }
    }

    pub fn mark_at(&self, square: Square) -> Option<Mark> {
        let shape = self.board.shape();
        if shape.spans(square) { self.marks[shape.index(square)] } else { None }
    }

    /// The free squares in reading order, or none once the game is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Square> {
        self.board.shape().squares().filter(|&square| self.check(square).is_ok())
    }

    pub fn check(&self, square: Square) -> Result<(), MoveError> {
        let shape = self.board.shape();
        if self.outcome.is_some() {
            Err(MoveError::GameOver)
        } else if !shape.spans(square) {
            Err(MoveError::OffBoard { rows: shape.rows(), cols: shape.cols() })
        } else if !shape.has(square) {
            Err(MoveError::Hole)
        } else {
            self.mark_at(square).map_or(Ok(()), |mark| Err(MoveError::Taken(mark)))
        }
    }

    pub fn play(&mut self, square: Square) -> Result<(), MoveError> {
        self.check(square)?;
        let mark = self.to_move();
        self.marks[self.board.shape().index(square)] = Some(mark);
        self.moves.push(square);
        for line in self.board.lines_through(square) {
            self.line_counts[line][mark] += 1;
            if self.line_counts[line][mark] == self.board.k() {
                self.outcome = Some(Outcome::Won(mark));
            }
        }
        if self.outcome.is_none() && !Mark::BOTH.into_iter().any(|mark| self.can_still_win(mark)) {
            self.outcome = Some(Outcome::Tied);
        }
        Ok(())
    }

    pub fn after(&self, square: Square) -> Result<Position, MoveError> {
        let mut next = self.clone();
        next.play(square)?;
        Ok(next)
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Square> {
        let square = self.moves.pop()?;
        let mark = self.to_move();
        self.marks[self.board.shape().index(square)] = None;
        for line in self.board.lines_through(square) {
            self.line_counts[line][mark] -= 1;
        }
        self.outcome = None;
        Some(square)
    }

    /// The position as it stood after the first `plies` moves.
    pub fn rewound(&self, plies: usize) -> Position {
        let mut earlier = self.clone();
        while earlier.moves.len() > plies {
            earlier.undo();
        }
        earlier
    }

    /// How many more marks `mark` needs on a line, or `None` if the opponent has blocked it.
    pub fn needs(&self, mark: Mark, line: usize) -> Option<u8> {
        let counts = self.line_counts[line];
        (counts[mark.other()] == 0).then(|| self.board.k() - counts[mark])
    }

    /// Whether one more `mark` on this free square would complete a line.
    pub fn wins_at(&self, mark: Mark, square: Square) -> bool {
        self.board.lines_through(square).any(|line| self.needs(mark, line) == Some(1))
    }

    /// The free squares on which `mark` would complete a line.
    pub fn threats(&self, mark: Mark) -> impl Iterator<Item = Square> {
        self.legal_moves().filter(move |&square| self.wins_at(mark, square))
    }

    /// Each unbroken run of `k` or more that the winning move made, from end to end.
    pub fn winning_lines(&self) -> Vec<Vec<Square>> {
        let (Some(Outcome::Won(mark)), Some(&last)) = (self.outcome, self.moves.last()) else {
            return Vec::new();
        };
        let run =
            |from: Square, direction| from.ray(direction).take_while(|&at| self.mark_at(at) == Some(mark));
        Direction::OF_LINES
            .into_iter()
            .map(|direction| run(run(last, direction.reversed()).last().unwrap_or(last), direction).collect())
            .filter(|line: &Vec<Square>| line.len() >= self.board.k().into())
            .collect()
    }

    /// The turns and reflections that leave the position as it is, other than the identity.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let keeps_marks =
            |turn: &Symmetry| self.moves.iter().all(|&at| self.mark_at(turn.apply(at)) == self.mark_at(at));
        self.board.shape().symmetries().filter(keeps_marks)
    }

    fn can_still_win(&self, mark: Mark) -> bool {
        let free = self.board.shape().square_count() - self.moves.len();
        let moves_left = if mark == self.to_move() { free.div_ceil(2) } else { free / 2 };
        (0..self.line_counts.len())
            .any(|line| self.needs(mark, line).is_some_and(|need| usize::from(need) <= moves_left))
    }
}
