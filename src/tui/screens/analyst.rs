//! The analysis of every free square, as it comes in.

use crate::engine::Position;
use crate::solver::{Survey, Value};
use crate::tui::jobs::{Request, Task};

/// Keeps the survey of one position, so that an old one is never shown on a new position.
#[derive(Default)]
pub struct Analyst {
    pub is_on: bool,
    known: Option<(Position, Survey)>,
    blank: Survey,
}

impl Analyst {
    pub fn survey(&self, position: &Position) -> Option<&Survey> {
        let known = self.known.as_ref().filter(|(analysed, _)| analysed == position);
        (self.is_on && position.outcome().is_none()).then(|| known.map_or(&self.blank, |(_, survey)| survey))
    }

    pub fn request(&self, position: &Position) -> Option<Request> {
        let survey = self.survey(position)?;
        (!survey.has_stopped).then(|| Request { position: position.clone(), task: Task::Analysis })
    }

    pub fn receive(&mut self, position: &Position, survey: Survey) {
        self.known = Some((position.clone(), survey));
    }
}

/// Explains the labels that are on the board, and no others.
pub fn legend(position: &Position, survey: &Survey) -> String {
    let has = |value| survey.proven.values().any(|score| score.value == value);
    let has_distance = survey.proven.values().any(|score| score.plies.is_some());
    let decisive: Vec<_> = [(Value::Win, "Win"), (Value::Loss, "Loss")]
        .into_iter()
        .filter(|&(value, _)| has(value))
        .map(|(_, word)| word)
        .collect();
    let mut parts = Vec::new();
    if !decisive.is_empty() {
        parts.push(decisive.join(" or ") + if has_distance { " in n moves" } else { "" });
    }
    if has(Value::Draw) {
        parts.push("= draw".to_owned());
    }
    if !survey.estimated.is_empty() {
        parts.push("1? is the best estimate".to_owned());
    }
    let state = match survey.has_stopped {
        _ if survey.proven.len() == position.legal_moves().count() => "",
        true => " Search stopped.",
        false => " Searching...",
    };
    let labels = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
    format!("For {}{labels}.{state}", position.to_move())
}
