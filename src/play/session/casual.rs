//! Moves, and going from one casual or practice game to another. No game is dropped on the way: each is
//! saved as it is played.

use jiff::Timestamp;

use super::View;
use crate::engine::{Mark, Position};
use crate::play::{Change, Choices, Game, GameKind, Id, Mode, Opponent, Player, Record, Refusal, Setup};

impl View {
    pub(super) fn play(
        &mut self,
        turn: impl FnOnce(&mut Game) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.change_game(turn)?;
        self.seed = fastrand::Rng::with_seed(self.seed).u64(..);
        // From here undo is about the moves of the game that practice interrupted.
        self.venue.left.take_if(|left| left.kind == GameKind::Practice);

        let game = self.venue.game();
        if game.is_over() && game.kind == GameKind::Casual && game.humans() == 2 {
            // Whoever replied opens the next game.
            let replier = self.seats().iter().position(|person| game.replier().person() == Some(person));
            if let Some(seat) = replier {
                self.venue.setup.swapped = (seat == 1) != self.venue.setup.second_seat_opens;
            }
        }
        Ok(())
    }

    pub(super) fn resign(&mut self, mark: Mark) -> Result<(), Refusal> {
        if !self.game().players[mark].is_human() {
            return Err(Refusal::NobodyToResign);
        }
        self.play(|game| {
            game.resigned = Some(mark);
            Ok(())
        })
    }

    /// Whether undo would bring back the game that was left, rather than take back a move.
    pub fn can_bring_back(&self) -> bool {
        let is_untouched = !self.game().is_under_way() && !self.game().is_over();
        let left = self.venue.left.as_ref().filter(|_| self.venue.mode == Mode::Casual);
        left.is_some_and(|left| is_untouched || left.kind == GameKind::Practice)
    }

    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let brings_back = self.can_bring_back();
        match self.venue.left.take_if(|_| brings_back) {
            Some(left) => self.venue.show(left),
            None => self.change_game(Game::undo)?,
        }
        Ok(())
    }

    pub(super) fn new_game(&mut self) {
        if self.contest().is_some() {
            return self.next_fixture();
        }
        if self.game().is_over() {
            self.venue.left = None;
        } else if self.game().is_under_way() || self.game().kind == GameKind::Practice {
            self.venue.left = Some(self.game().clone());
        }
        if self.game().kind == GameKind::Practice {
            self.venue.end_practice();
            self.clear_finished_casual();
        } else {
            self.restart_casual();
        }
    }

    pub(super) fn set_up(&mut self, setup: Setup) {
        self.venue.setup = setup;
        if self.contest().is_some() {
            self.venue.mode = Mode::Casual;
        }
        self.clear_finished_casual();
        self.reseat();
    }

    pub(super) fn resume(&mut self, game: Game) {
        // What is held here may be ahead of what was saved.
        let held = self.venue.games_mut().find(|held| held.id == game.id).cloned();
        let game = held.unwrap_or(game);
        if game.kind.tournament().is_none() {
            self.venue.show(game);
        }
    }

    pub(super) fn practise(&mut self, original: Game) {
        let mut game = Game { id: Id::random(), kind: GameKind::Practice, resigned: None, ..original };
        if game.humans() == 0 {
            game.players[game.position.to_move()] = Player::Human(self.people.solo().clone());
        }
        let record = Box::new(Record::new(&game, Timestamp::now()));
        self.changes.push(Change::Game { before: record.clone(), after: record });
        self.venue.show(game);
    }

    pub(super) fn study(&mut self, position: Position, choices: &Choices) {
        if let Some(names) = &choices.names {
            self.change_seats(names);
        }
        // A game that is over has nothing for the computer to play, or to claim.
        let usual = if position.outcome().is_some() { Opponent::Human } else { Opponent::Computer };
        let opponent = choices.opponent.unwrap_or(usual);
        let setup =
            Setup { opponent, level: choices.level.unwrap_or(self.venue.setup.level), ..self.venue.setup };
        let is_openers_turn = position.to_move() == position.board().opener();
        let players = self.people.players(setup.with_second(choices.second == is_openers_turn));
        self.practise(Game { position, ..Game::new(self.board().clone(), players, GameKind::Practice) });
    }

    /// Gives a casual game that nobody has played in yet the players that the settings now call for.
    pub(super) fn reseat(&mut self) {
        let casual = &self.venue.casual;
        let is_right = [casual.opener(), casual.replier()] == self.next_players().each_ref();
        if !is_right && !casual.is_under_way() && !casual.is_over() {
            self.restart_casual();
        }
    }

    pub(super) fn clear_finished_casual(&mut self) {
        if self.venue.casual.is_over() {
            self.restart_casual();
        }
    }

    pub(super) fn restart_casual(&mut self) {
        self.venue.casual = Game::new(self.board().clone(), self.next_players(), GameKind::Casual);
    }
}
