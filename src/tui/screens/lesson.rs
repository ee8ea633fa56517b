//! Something that the coach shows on the board, and the forced line that follows from it.

use crate::engine::{Position, Square};
use crate::solver::{self, Lines};
use crate::tui::widgets::Notes;
use crate::wording;

pub struct Lesson {
    /// The position that it is about.
    pub position: Position,
    pub text: String,
    notes: Notes,
    forced_line: Vec<Square>,
    /// How far along the forced line the player has stepped, if at all.
    step: Option<Step>,
}

struct Step {
    position: Position,
    notes: Notes,
    text: String,
}

impl Lesson {
    pub fn new(
        position: Position,
        text: String,
        better: Vec<Square>,
        lines: Lines,
        forced_line: Vec<Square>,
    ) -> Lesson {
        Lesson { position, text, notes: Notes { better, lines }, forced_line, step: None }
    }

    pub fn has_line(&self) -> bool {
        !self.forced_line.is_empty()
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    /// Plays the next move of the line, and after the last goes back to the start.
    pub fn step(&mut self) {
        let before = self.shown().0;
        let played = before.moves().len() - self.position.moves().len();
        self.step = self.forced_line.get(played).and_then(|&square| {
            let (position, (reason, lines)) = (before.after(square).ok()?, solver::explain(before, square));
            let (board, mark) = (before.board(), before.to_move());
            let what = format!("{mark} at {} {}", board.label(square), wording::reason(board, reason));
            let text = format!("{} of {}: {what}.", played + 1, self.forced_line.len());
            // The winning line has a frame of its own.
            let lines = if position.outcome().is_some() { Lines::default() } else { lines };
            Some(Step { position, notes: Notes { better: Vec::new(), lines }, text })
        });
    }

    /// Returns whether the player had been stepping.
    pub fn stop(&mut self) -> bool {
        self.step.take().is_some()
    }

    pub fn shown(&self) -> (&Position, &Notes) {
        self.step.as_ref().map_or((&self.position, &self.notes), |step| (&step.position, &step.notes))
    }

    pub fn caption(&self) -> &str {
        self.step.as_ref().map_or(&self.text, |step| &step.text)
    }
}
