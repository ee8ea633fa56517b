//! Bringing up the game that the options of a command line ask for.

use super::View;
use crate::play::{Choices, Game, Mode, Opponent, PlayerId, Refusal, Venue};

impl View {
    pub(super) fn arrange(&mut self, choices: &Choices) -> Result<(), Refusal> {
        if let Some(names) = &choices.names {
            self.change_seats(names);
        }
        // A tournament has its own players, and is not given up for an option.
        let is_contested = self.contest().is_some_and(|contest| !contest.tournament.is_over());
        if *choices == Choices::default() || is_contested {
            return Ok(());
        }

        let mut setup = self.venue.setup;
        setup.opponent = choices.opponent().unwrap_or(setup.opponent);
        setup.level = choices.level.unwrap_or(setup.level);
        // Two people who asked to go second before have taken turns since, so either may have opened.
        let are_taking_turns = setup.opponent == Opponent::Human && setup.second_seat_opens;
        let wanted = Choices { second: choices.second && !are_taking_turns, ..choices.clone() };
        let resumes = self.game().is_under_way() && self.suits(&wanted, &self.named_game());
        if choices.second && !(resumes && are_taking_turns) {
            setup = setup.with_second(true);
        }
        self.venue.setup = setup;
        if resumes {
            return if choices.names.is_some() { self.name_placeholders() } else { Ok(()) };
        }
        self.displace_casual(&wanted);
        Ok(())
    }

    /// Leaves the casual game waiting, for one that these players left waiting or else a new one.
    fn displace_casual(&mut self, choices: &Choices) {
        self.venue.mode = Mode::Casual;
        if self.venue.casual.is_under_way() {
            self.venue.waiting.push(self.venue.casual.clone());
        }
        let players = self.next_players();
        let is_theirs = |game: &Game| players.iter().all(|player| game.mark_of(player.id()).is_some());
        let waiting = self.venue.waiting.iter().filter(|game| game.is_under_way() && is_theirs(game));
        match waiting.rev().find(|game| self.suits(choices, game)).cloned() {
            Some(game) => self.venue.show(game),
            None => self.restart_casual(),
        }
        let excess = self.venue.waiting.len().saturating_sub(Venue::MOST_WAITING);
        self.venue.waiting.drain(..excess);
    }

    /// Whether a game is as some options ask. It may be anything that they do not speak of.
    fn suits(&self, choices: &Choices, game: &Game) -> bool {
        let (opponent, first) = match game.humans() {
            2 => (Opponent::Human, &self.seats()[0]),
            _ => (Opponent::Computer, self.people.solo()),
        };
        let plays = |player| game.mark_of(player).is_some();
        let named = choices.names.as_ref().map_or(0, |names| names.iter().count()).min(game.humans());
        let has_people =
            [first, &self.seats()[1]][..named].iter().all(|person| plays(PlayerId::Human(person.id)));
        let has_level =
            opponent == Opponent::Human || choices.level.is_none_or(|level| plays(PlayerId::Computer(level)));
        let has_opener = !choices.second || game.opener().person() != Some(first);
        choices.opponent().is_none_or(|asked| asked == opponent) && has_people && has_level && has_opener
    }
}
