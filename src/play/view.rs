//! What one window shows, and the rules for going from one game to another in it.

use std::sync::Arc;

use super::{
    Advice, BoardState, Fixture, Game, GameKind, Id, Opponent, Person, PlayOptions, Player, PlayerId,
    PuzzleTally, Refusal, RunningScore, Seats, Setup, Tournament,
};
use crate::engine::{Board, Mark, MoveError, Position, builtin};
use crate::solver::Level;

/// A window's place in the record, and what the record held there after the last command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The game on the board.
    pub game: Game,
    /// The board's id in the record, by which the window follows it to a new name.
    pub board_id: Option<Id>,
    pub board_state: BoardState,
    pub seats: Seats,
    /// The game that was left last, which undo brings back, and its kind.
    pub left_game: Option<(Id, GameKind)>,

    /// The tournament that is open in this window.
    pub tournament: Option<Tournament>,
    /// The fixture that this window is playing. It stays this window's while another board is on show.
    pub claimed: Option<Id>,
    /// The fixtures that other windows are playing.
    pub claimed_elsewhere: Vec<Id>,

    /// The boards that have a tab: the standard ones, then the last other one to be opened.
    pub variants: Vec<Arc<Board>>,
    /// The running score of the [rivals](View::rivals), in their order.
    pub running_score: RunningScore,
    /// What the casual game that has just ended suggests, unless that has been said before.
    pub advice: Option<Advice>,
    pub puzzles: PuzzleTally,
    /// The seed for the computer's next move. A search that is cancelled and begun again gets the same one.
    pub seed: u64,
}

impl View {
    /// A new game of classic, with nothing on record.
    pub fn new(seed: u64) -> View {
        let (variants, seats) = (builtin::standard().to_vec(), Seats::default());
        let mut board_state = BoardState::default_for(&variants[0]);
        let game = Game::new(variants[0].clone(), board_state.setup.players(&seats), GameKind::Casual);
        board_state.casual = Some(game.id);
        View {
            game,
            board_id: None,
            board_state,
            seats,
            left_game: None,
            tournament: None,
            claimed: None,
            claimed_elsewhere: Vec::new(),
            variants,
            running_score: RunningScore::default(),
            advice: None,
            puzzles: PuzzleTally::default(),
            seed,
        }
    }

    pub fn board(&self) -> &Arc<Board> {
        self.game.board()
    }

    pub fn setup(&self) -> Setup {
        self.board_state.setup
    }

    /// The tournament, if the game on the board is one of its games.
    pub fn tournament_in_play(&self) -> Option<&Tournament> {
        self.tournament.as_ref().filter(|tournament| self.game.kind.tournament() == Some(tournament.id))
    }

    /// The fixture of the game on the board, unless the organiser has reopened or dropped it.
    pub fn fixture(&self) -> Option<&Fixture> {
        self.tournament_in_play()?.fixture(self.game.id)
    }

    /// Whether another window is playing a game of this fixture's pairing.
    pub fn is_played_elsewhere(&self, fixture: &Fixture) -> bool {
        let mut claimed =
            self.claimed_elsewhere.iter().filter_map(|&id| self.tournament.as_ref()?.fixture(id));
        claimed.any(|other| other.is_same_pairing(fixture))
    }

    /// The open games of the tournament that no other window is playing, in the order of play.
    pub fn free_fixtures(&self) -> impl Iterator<Item = &Fixture> {
        let open = self.tournament.iter().flat_map(Tournament::open_fixtures);
        open.filter(|fixture| !self.is_played_elsewhere(fixture))
    }

    /// Whether to play a fixture here would be to take it from another window.
    pub fn is_taken(&self, fixture: &Fixture) -> bool {
        self.is_played_elsewhere(fixture) && self.claimed != Some(fixture.id)
    }

    /// The next game of the pairing on the board, or else the first that no other window is playing.
    pub fn next_fixture(&self) -> Option<&Fixture> {
        let same_pairing = |last| self.free_fixtures().find(|next| next.is_same_pairing(last));
        self.fixture().and_then(same_pairing).or_else(|| self.free_fixtures().next())
    }

    /// Whose turn it is, until the game on the board is over, or its tournament has no more use for it.
    pub fn turn(&self) -> Option<&Player> {
        let is_wanted = self.game.kind.tournament().is_none() || self.fixture().is_some_and(Fixture::is_open);
        self.game.mover().filter(|_| is_wanted)
    }

    pub fn computer_to_move(&self) -> Option<Level> {
        self.turn()?.level()
    }

    /// Who would play a new casual game here: the opener, then the other.
    pub fn next_players(&self) -> [Player; 2] {
        self.setup().players(&self.seats)
    }

    /// The two players of the game on the board, in an order that does not change when they swap marks.
    pub fn rivals(&self) -> [&Player; 2] {
        let mut rivals = [&self.game.players.x, &self.game.players.o];
        rivals.sort_by_key(|&player| {
            let person = player.person();
            (person != Some(&self.seats.people[0]), player.level(), person.map(|person| &person.name))
        });
        rivals
    }

    /// Refuses once there is no move to make.
    pub fn allows_move(&self) -> Result<(), Refusal> {
        self.turn().map(drop).ok_or(MoveError::GameOver.into())
    }

    /// Refuses a hint or an analysis of the game on the board, if it can have none.
    pub fn allows_help(&self) -> Result<(), Refusal> {
        if self.tournament_in_play().is_some() { Err(Refusal::NoHelp) } else { self.allows_move() }
    }

    /// Refuses while this window has a tournament game to finish on a board: study beside it would be a hint.
    pub fn allows_study_of(&self, board: &Board) -> Result<(), Refusal> {
        let tournament = self.tournament.as_ref().filter(|tournament| *tournament.board == *board);
        let fixture = tournament.and_then(|tournament| tournament.fixture(self.claimed?));
        if fixture.is_some_and(Fixture::is_open) { Err(Refusal::NoHelp) } else { Ok(()) }
    }

    /// Refuses to change who plays, or to start a casual game, in the middle of a tournament game.
    pub fn allows_set_up(&self) -> Result<(), Refusal> {
        if self.fixture().is_some_and(Fixture::is_open) { Err(Refusal::InTournament) } else { Ok(()) }
    }

    /// The game that undo would bring back, if it would do that rather than take back a move.
    pub fn game_to_bring_back(&self) -> Option<Id> {
        let (id, kind) = self.left_game.filter(|_| self.game.kind == GameKind::Casual)?;
        (self.game.is_untouched() || kind == GameKind::Practice).then_some(id)
    }

    /// Puts a game of this board on show. The one that it replaces is in the record.
    pub fn show(&mut self, game: Game) {
        let state = &mut self.board_state;
        state.waiting.retain(|&id| id != game.id);
        state.practice = (game.kind == GameKind::Practice).then_some(game.id);
        self.left_game.take_if(|&mut (id, _)| id == game.id);
        match game.kind {
            GameKind::Casual => {
                state.casual = Some(game.id);
                if self.tournament.as_ref().is_some_and(|tournament| tournament.board == *game.board()) {
                    self.claimed = None;
                }
            }
            GameKind::Tournament(_) | GameKind::Reopened(_) => self.claimed = Some(game.id),
            GameKind::Practice => {}
        }
        self.game = game;
    }

    pub fn start_casual_game(&mut self) {
        self.show(Game::new(self.board().clone(), self.next_players(), GameKind::Casual));
    }

    /// Gives a casual game that nobody has played in yet the players that the settings now call for.
    pub fn reseat(&mut self) {
        let game = &self.game;
        let is_untouched = game.kind == GameKind::Casual && game.is_untouched();
        if is_untouched && [game.opener(), game.replier()] != self.next_players().each_ref() {
            self.start_casual_game();
        }
    }

    /// Makes a move or a resignation, with all that follows from it.
    pub fn take_turn(&mut self, turn: impl FnOnce(&mut Game) -> Result<(), Refusal>) -> Result<(), Refusal> {
        self.allows_move()?;
        turn(&mut self.game)?;
        self.seed = fastrand::Rng::with_seed(self.seed).u64(..);
        // Once a move is made after practice, undo takes moves back and no longer returns to the practice.
        self.left_game.take_if(|&mut (_, kind)| kind == GameKind::Practice);

        let game = &self.game;
        if game.is_over() && game.kind == GameKind::Casual && game.humans() == 2 {
            // Whoever replied opens the next game.
            let replier = self.seats.people.iter().position(|person| game.replier().person() == Some(person));
            if let Some(seat) = replier {
                let setup = &mut self.board_state.setup;
                setup.swapped = (seat == 1) != setup.second_seat_opens;
            }
        }
        Ok(())
    }

    /// A game under way keeps its people, but those who had no name take the name of their seat.
    pub fn game_with_names(&self) -> Game {
        let mut game = self.game.clone();
        if !game.is_under_way() || game.kind.tournament().is_some() {
            return game;
        }
        for mark in Mark::BOTH {
            let Some(seat) = game.players[mark].person().and_then(Person::unnamed_seat) else { continue };
            let named = &self.seats.people[seat];
            if named.unnamed_seat().is_none() && game.mark_of(PlayerId::Human(named.id)).is_none() {
                game.players[mark] = Player::Human(named.clone());
            }
        }
        game
    }

    /// Brings up the game that a command line asks for, once its people are seated: the one on the board, one of
    /// the `waiting` games, or else a new one.
    pub fn apply_options(&mut self, options: &PlayOptions, waiting: &[Game]) {
        let mut setup = self.setup();
        setup.opponent = options.opponent().unwrap_or(setup.opponent);
        setup.level = options.level.unwrap_or(setup.level);
        // Two people who asked to go second before have taken turns since, so either may have opened.
        let are_taking_turns = setup.opponent == Opponent::Human && setup.second_seat_opens;
        let wanted = PlayOptions { second: options.second && !are_taking_turns, ..options.clone() };
        let resumes = self.game.is_under_way() && self.suits(&wanted, &self.game_with_names());
        if options.second && !(resumes && are_taking_turns) {
            setup = setup.with_second(true);
        }
        self.board_state.setup = setup;
        if resumes {
            if options.names.is_some() {
                self.game = self.game_with_names();
            }
            return;
        }

        let players = self.next_players();
        let is_theirs = |game: &Game| players.iter().all(|player| game.mark_of(player.id()).is_some());
        self.board_state.waiting = waiting.iter().map(|game| game.id).collect();
        match waiting.iter().rfind(|game| is_theirs(game) && self.suits(&wanted, game)) {
            Some(game) => self.show(game.clone()),
            None => self.start_casual_game(),
        }
        let excess = self.board_state.waiting.len().saturating_sub(BoardState::MOST_WAITING);
        self.board_state.waiting.drain(..excess);
    }

    /// Whether a game is as some options ask. It may be anything that they do not speak of.
    fn suits(&self, options: &PlayOptions, game: &Game) -> bool {
        let (opponent, first) = match game.humans() {
            2 => (Opponent::Human, &self.seats.people[0]),
            _ => (Opponent::Computer, self.seats.solo()),
        };
        let plays = |player| game.mark_of(player).is_some();
        let named = options.names.as_ref().map_or(0, |names| names.iter().count()).min(game.humans());
        let has_people =
            [first, &self.seats.people[1]][..named].iter().all(|person| plays(PlayerId::Human(person.id)));
        let has_level =
            opponent == Opponent::Human || options.level.is_none_or(|level| plays(PlayerId::Computer(level)));
        let has_opener = !options.second || game.opener().person() != Some(first);
        options.opponent().is_none_or(|asked| asked == opponent) && has_people && has_level && has_opener
    }

    /// A game to practise from a position, with the players that some options ask for.
    pub fn game_from(&self, position: Position, options: &PlayOptions) -> Game {
        // A game that is over has nothing for the computer to play, or to claim.
        let usual = if position.outcome().is_some() { Opponent::Human } else { Opponent::Computer };
        let opponent = options.opponent.unwrap_or(usual);
        let setup = Setup { opponent, level: options.level.unwrap_or(self.setup().level), ..self.setup() };
        let is_openers_turn = position.to_move() == position.board().opener();
        let players = setup.with_second(options.second == is_openers_turn).players(&self.seats);
        let empty = Game::new(position.board().clone(), players, GameKind::Practice);
        Game { position, ..empty }
    }

    /// Plays on from an unscored copy of a game, which gets this id.
    pub fn practise(&mut self, original: &Game, id: Id) -> Result<(), Refusal> {
        self.allows_study_of(original.board())?;
        let mut game = Game { resigned: None, ..original.to_practice(id) };
        if game.humans() == 0 {
            game.players[game.position.to_move()] = Player::Human(self.seats.solo().clone());
        }
        self.show(game);
        Ok(())
    }
}
