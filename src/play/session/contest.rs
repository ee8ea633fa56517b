//! Running a tournament on the board that is open.

use super::View;
use crate::engine::Name;
use crate::play::{Change, Contest, Entry, Mode, Plan, Refusal, Tournament, TournamentError};

impl View {
    pub(super) fn start(&mut self, plan: &Plan) {
        let players = plan.entries().iter().map(|entry| self.people.player_for(entry)).collect();
        let tournament =
            Tournament::new(self.board().clone(), players, plan.system(), plan.games_a_pairing());
        self.changes.push(Change::Tournament { replaces: None, after: Box::new(tournament.clone()) });
        self.show_tournament(tournament);
    }

    pub(super) fn take_up(&mut self, tournament: Tournament) {
        // What is held here may be ahead of what was saved.
        let held = self.venue.contest().filter(|held| held.tournament.id == tournament.id);
        self.show_tournament(held.map_or(tournament, |held| held.tournament.clone()));
        self.next_fixture();
    }

    pub(super) fn rematch(&mut self) -> Result<(), Refusal> {
        let plan = self.contest().ok_or(Refusal::NoRematch)?.tournament.rematch()?;
        self.start(&plan);
        Ok(())
    }

    pub(super) fn leave_tournament(&mut self) {
        self.venue.mode = Mode::Casual;
        self.clear_finished_casual();
    }

    /// Puts the next game on the board, or goes back to casual games if there is none.
    pub(super) fn next_fixture(&mut self) {
        // Two copies may each have played a part of a round, so that neither has paired the next.
        let advanced = self.change_tournament(|tournament| {
            tournament.advance();
            Ok(())
        });
        match self.contest().filter(|contest| advanced.is_ok() && !contest.tournament.is_over()) {
            Some(contest) => self.show_tournament(contest.tournament.clone()),
            None => self.leave_tournament(),
        }
    }

    pub(super) fn enter(&mut self, entry: &Entry) -> Result<(), Refusal> {
        self.contest().ok_or(Refusal::NoTournament)?;
        let player = self.people.player_for(entry);
        self.reorganise(|tournament| tournament.enter(player))
    }

    pub(super) fn replace(&mut self, entrant: usize, name: Name) -> Result<(), Refusal> {
        let tournament = &self.contest().ok_or(Refusal::NoTournament)?.tournament;
        let old = tournament.entrants.get(entrant).and_then(|entrant| entrant.player.person());
        let (old, new) = (old.ok_or(TournamentError::NoSuchEntrant)?.id, self.people.find_or_add(&name));
        self.change_tournament(|tournament| tournament.replace(old, &new))?;
        self.venue.game_mut().follow(old, &new);
        Ok(())
    }

    /// Changes the entrants or the order of play, and then the game on the board if it is no longer the one
    /// to play. A result stays on show.
    pub(super) fn reorganise(
        &mut self,
        change: impl FnOnce(&mut Tournament) -> Result<(), TournamentError>,
    ) -> Result<(), Refusal> {
        self.change_tournament(change)?;
        if let Some(Contest { tournament, game }) = self.contest()
            && !game.is_over()
            && tournament.waiting().next().is_none_or(|next| next.game != game.id)
        {
            self.show_tournament(tournament.clone());
        }
        Ok(())
    }

    /// The one way that a tournament changes, so that no change goes unsaved.
    pub(super) fn change_tournament(
        &mut self,
        change: impl FnOnce(&mut Tournament) -> Result<(), TournamentError>,
    ) -> Result<(), Refusal> {
        let tournament = &mut self.venue.contest_mut().ok_or(Refusal::NoTournament)?.tournament;
        let revision = tournament.revision;
        change(tournament)?;
        if tournament.revision != revision {
            self.changes
                .push(Change::Tournament { replaces: Some(revision), after: Box::new(tournament.clone()) });
        }
        Ok(())
    }

    fn show_tournament(&mut self, tournament: Tournament) {
        self.venue.mode =
            Contest::new(tournament).map_or(Mode::Casual, |contest| Mode::Tournament(contest.into()));
    }
}
