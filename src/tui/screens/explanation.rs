//! A hint or a mistake as it is shown on the board, and the forced line that follows from it.

use crate::engine::{Direction, Position, Square};
use crate::solver::{self, Lines};
use crate::tui::input::Input;
use crate::tui::keys::Action;
use crate::tui::widgets::Annotations;
use crate::wording;

pub struct Explanation {
    /// The position that it is about.
    pub position: Position,
    text: String,
    notes: Annotations,
    forced_line: Vec<Square>,
    /// How far along the forced line the player has stepped, if it is open.
    step: Option<LineStep>,
}

struct LineStep {
    position: Position,
    notes: Annotations,
    text: String,
}

impl Explanation {
    pub fn new(
        position: Position,
        text: String,
        notes: Annotations,
        forced_line: Vec<Square>,
    ) -> Explanation {
        Explanation { position, text, notes, forced_line, step: None }
    }

    pub fn has_line(&self) -> bool {
        !self.forced_line.is_empty()
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    /// Opens the forced line, or steps along it once it is open. Any other input closes it. Returns whether
    /// that is all that the input should do.
    pub fn handle(&mut self, input: &Input) -> bool {
        let (played, length) =
            (self.shown().0.moves().len() - self.position.moves().len(), self.forced_line.len());
        let wanted = match *input {
            Input::Action(Action::ForcedLine) if self.has_line() => (played + 1) % (length + 1),
            _ if !self.is_stepping() => return false,
            Input::Action(Action::Move(Direction::RIGHT | Direction::DOWN)) => (played + 1).min(length),
            Input::Action(Action::Move(_)) => played - 1,
            Input::Action(Action::First) => 1,
            Input::Action(Action::Last) => length,
            // A square that is chosen on the board of the forced line is not a move in the game.
            Input::Action(Action::Back | Action::Select) | Input::Click(_) => 0,
            _ => {
                self.step = None;
                return false;
            }
        };
        self.step = self.step_after(wanted);
        true
    }

    pub fn shown(&self) -> (&Position, &Annotations) {
        self.step.as_ref().map_or((&self.position, &self.notes), |step| (&step.position, &step.notes))
    }

    pub fn caption(&self) -> &str {
        self.step.as_ref().map_or(&self.text, |step| &step.text)
    }

    /// The board after this many moves of the line. `None` before the first.
    fn step_after(&self, moves: usize) -> Option<LineStep> {
        let (&square, earlier) = self.forced_line[..moves].split_last()?;
        let mut position = self.position.clone();
        earlier.iter().try_for_each(|&square| position.play(square)).ok()?;
        let (board, (reason, lines)) = (self.position.board(), solver::explain(&position, square));
        let what =
            format!("{} at {} {}", position.to_move(), board.label(square), wording::reason(board, reason));
        position.play(square).ok()?;
        // The winning line has a frame of its own.
        let lines = if position.outcome().is_some() { Lines::default() } else { lines };
        let text = format!("{moves} of {}: {what}.", self.forced_line.len());
        Some(LineStep { position, notes: Annotations { better: Vec::new(), lines }, text })
    }
}
