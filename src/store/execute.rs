//! Carries a command out within one transaction: load what it is about, apply a rule from `play`, write the result.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::Database;
use crate::engine::{Board, Name, Position, builtin};
use crate::play::{
    Advice, Command, Fixture, Game, GameKind, Id, Names, Person, Plan, PlayOptions, Player, PuzzleTally,
    Refusal, Tournament, TournamentChange, View,
};

/// A command, with all else that decides what it does. It can be kept, and carried out on the file later.
#[derive(Debug)]
pub struct IssuedCommand {
    pub command: Command,
    /// What was on show when it was given.
    pub shown: View,
    /// The id for any game or tournament that it writes first.
    pub new_id: Id,
}

/// Returns the view after the command, or a [`Refusal`] as the error. Without `saves_window_state` it writes games and
/// tournaments, but not the seats, the settings or what is on show.
pub fn execute(database: &Database, issued: &IssuedCommand, saves_window_state: bool) -> Result<View> {
    let IssuedCommand { command, shown, new_id } = issued;
    let mut execution = Execution { database, view: shown.clone(), stored_tournament: None };
    execution.load_and_restore()?;
    if command.answers_position() && !execution.view.game.has_same_moves(&shown.game) {
        bail!(Refusal::MovedOn);
    }
    execution.apply(command, *new_id)?;
    execution.write_tournament()?;

    let mut view = execution.view;
    if saves_window_state {
        // A move takes the board back from any other window that has put a game of its own there since.
        let is_move = matches!(command, Command::Place(_));
        save_window_state(database, &view, shown, is_move)?;
    }
    // Most commands are moves in mid-game, which leave the rest of the view as it was.
    if matches!(command, Command::Place(_) | Command::ComputerMove(_)) && !view.game.is_over() {
        load_running_score(database, &mut view)?;
        return Ok(view);
    }
    refresh(database, view)
}

/// A view as the record now has it. Whatever the record lacks stays on show, for the next command to write.
pub fn refresh(database: &Database, mut view: View) -> Result<View> {
    reload(database, &mut view)?;
    load_running_score(database, &mut view)?;
    view.puzzles = database.setting("puzzles")?.unwrap_or_default();

    view.advice =
        Advice::after(&view.game, &view.running_score).filter(|_| view.game.kind == GameKind::Casual);
    if let Some(advice) = &view.advice
        && database.setting::<bool>(&advice.key())?.is_some()
    {
        view.advice = None;
    }

    view.variants.truncate(builtin::STANDARD);
    let recent = database.recent_boards(builtin::STANDARD as u32 + 1)?.into_iter().map(|recent| recent.board);
    let other = [view.board().clone()].into_iter().chain(recent).find(|board| !view.variants.contains(board));
    view.variants.extend(other);
    Ok(view)
}

/// Picks up where the last window to be used left off.
pub fn load_window_state(database: &Database, view: View) -> Result<View> {
    let mut execution = Execution { database, view, stored_tournament: None };
    if let Some(people) = database.seats()? {
        execution.view.seats.people = people;
    }
    if let Some(id) =
        database.setting::<Option<String>>("tournament")?.flatten().and_then(|id| id.parse().ok())
    {
        execution.view.tournament = database.tournament(id)?;
    }
    let latest = database.recent_boards(1)?.pop();
    execution.load_board(latest.map_or(execution.view.board().clone(), |latest| latest.board))?;
    refresh(database, execution.view)
}

/// Reads the people, the tournament and the game again. Returns whether the record has the tournament.
fn reload(database: &Database, view: &mut View) -> Result<bool> {
    for person in view.seats.people.iter_mut().chain([&mut view.seats.you]) {
        *person = database.current_person(person)?;
    }
    view.seats.repair(|name| database.person_called_or_new(name))?;

    let stored = view.tournament.as_ref().map(|shown| database.tournament(shown.id)).transpose()?.flatten();
    let has_tournament = stored.is_some();
    view.tournament = stored.or(view.tournament.take());

    if let Some(stored) = database.game(view.game.id)? {
        view.game = stored;
    } else if let (Some(tournament), Some(fixture)) = (view.tournament_in_play(), view.fixture()) {
        let Game { players, position, .. } = tournament.game(fixture);
        view.game.position = Position::replay(position.board().clone(), view.game.position.moves())?;
        view.game.players = players;
    } else {
        database.update_players([&mut view.game.players.x, &mut view.game.players.o])?;
        let name = view.board_id.map(|id| database.board_name(id, view.board())).transpose()?.flatten();
        if let Some(name) = name.filter(|name| name != view.board().name()) {
            let renamed = Arc::new(view.board().with_name(name));
            view.game.position = Position::replay(renamed, view.game.position.moves())?;
        }
    }
    view.reseat();
    Ok(has_tournament)
}

fn load_running_score(database: &Database, view: &mut View) -> Result<()> {
    view.board_id = database.board_id(view.board())?;
    view.running_score = database.running_score(view.board_id, view.rivals().map(Player::id))?;
    Ok(())
}

/// Writes what the next launch should come back to, as far as this window has changed it.
fn save_window_state(database: &Database, view: &View, shown: &View, is_move: bool) -> Result<()> {
    if is_move
        || view.board() != shown.board()
        || view.board_state != shown.board_state
        || view.claimed != shown.claimed
    {
        database.write_board_state(view.board(), &view.board_state)?;
    }
    if view.seats.people != shown.seats.people {
        database.write_seats(&view.seats.people)?;
    }
    let [tournament, before] =
        [view, shown].map(|view| view.tournament.as_ref().map(|open| open.id.to_string()));
    if tournament != before {
        database.set("tournament", &tournament)?;
    }
    Ok(())
}

struct Execution<'a> {
    database: &'a Database,
    view: View,
    /// The view's tournament as the record has it, so that only what has changed is written.
    stored_tournament: Option<Tournament>,
}

impl Execution<'_> {
    /// Loads what is on show, and writes whole any of it that the record lacks, as it may if the file was replaced.
    fn load_and_restore(&mut self) -> Result<()> {
        let has_tournament = reload(self.database, &mut self.view)?;
        if let Some(missing) = self.view.tournament.as_mut().filter(|_| !has_tournament) {
            self.database.update_players(missing.entrants.iter_mut().map(|entrant| &mut entrant.player))?;
            missing.credit_games();
            self.database.write_tournament(missing, None)?;
            // This record may know its people by other ids or names.
            reload(self.database, &mut self.view)?;
        }
        self.stored_tournament = self.view.tournament.clone();
        if self.view.game.has_begun() && !self.database.has_game(self.view.game.id)? {
            self.write_game()?;
        }
        Ok(())
    }

    fn apply(&mut self, command: &Command, new_id: Id) -> Result<()> {
        let database = self.database;
        match command {
            Command::Place(square) => self.take_turn(|game| game.place(*square, true))?,
            Command::ComputerMove(square) => self.take_turn(|game| game.place(*square, false))?,
            Command::Resign(mark) => self.take_turn(|game| game.resign(*mark))?,
            Command::Undo => self.undo()?,
            Command::TakeBack => self.take_turn(Game::undo)?,
            Command::MarkAssisted => {
                self.view.allows_help()?;
                self.view.game.assisted = true;
                self.write_game()?;
            }
            Command::NewGame => self.new_game()?,
            Command::SetUp(setup) => {
                self.view.allows_set_up()?;
                self.view.board_state.setup = *setup;
                if self.view.game.kind != GameKind::Practice {
                    self.show_casual_game()?;
                }
            }
            Command::ApplyOptions(options) => self.apply_options(options)?,
            Command::Open(board) => self.open(board)?,
            Command::Resume(id) => {
                let game = database.game(*id)?.filter(|game| game.kind.tournament().is_none());
                let game = game.ok_or(Refusal::NotOnRecord)?;
                self.open(game.board())?;
                self.view.show(game);
            }
            Command::PractiseGame(game) => {
                self.open(game.board())?;
                self.view.practise(game, new_id)?;
                self.write_game()?;
            }
            Command::PractisePosition(position, options) => {
                self.open(position.board())?;
                options.names.iter().try_for_each(|names| self.seat(names))?;
                self.view.practise(&self.view.game_from(Position::clone(position), options), new_id)?;
                self.write_game()?;
            }

            Command::Seat(names) => {
                self.seat(names)?;
                self.view.game = self.view.game_with_names();
                self.write_game()?;
            }
            Command::Rename(person, name) => {
                let id = database.write_person(person)?;
                if let Some(other) = database.person_called(name)?.filter(|other| other.id != id) {
                    bail!(Refusal::NameTaken(other.name));
                }
                database.rename_person(id, name)?;
                self.load_and_restore()?;
            }
            Command::Merge { person, into } => self.merge(person, into)?,
            Command::ForgetBoards(boards) => {
                boards.iter().try_for_each(|board| database.forget_board(board))?
            }
            Command::RenameBoard { from, to } => {
                database.rename_board(from, to)?;
                self.load_and_restore()?;
            }

            Command::StartTournament(board, plan) => self.start_tournament(board, plan, new_id)?,
            Command::OpenTournament(id) => {
                self.set_tournament(Some(database.tournament(*id)?.ok_or(Refusal::NotOnRecord)?))?;
                self.stored_tournament = self.view.tournament.clone();
            }
            Command::LeaveTournament => self.set_tournament(None)?,
            Command::PlayFixture { id, is_forced } => self.play_fixture(*id, *is_forced)?,
            Command::Organise(change) => self.organise(change)?,

            Command::FreshStart => database.start_afresh()?,
            Command::Advise(advice) => database.set(&advice.key(), &true)?,
            Command::TryPuzzle { solved } => {
                let mut puzzles: PuzzleTally = database.setting("puzzles")?.unwrap_or_default();
                puzzles.add(*solved);
                database.set("puzzles", &puzzles)?;
            }
            Command::Save => {}
        }
        Ok(())
    }

    /// Writes the game on the board, unless it has never had anything to keep.
    fn write_game(&mut self) -> Result<()> {
        let View { game, tournament, .. } = &mut self.view;
        if game.has_begun() || self.database.has_game(game.id)? {
            self.database.write_game(game)?;
            tournament.iter_mut().for_each(|tournament| tournament.set_game(game));
        }
        Ok(())
    }

    /// Pairs any round that is due, and writes the tournament if it has changed.
    fn write_tournament(&mut self) -> Result<()> {
        let Some(tournament) = &mut self.view.tournament else { return Ok(()) };
        tournament.advance();
        if self.stored_tournament.as_ref() != Some(tournament) {
            self.database.write_tournament(tournament, self.stored_tournament.as_ref())?;
            self.stored_tournament = Some(tournament.clone());
        }
        Ok(())
    }

    fn take_turn(&mut self, turn: impl FnOnce(&mut Game) -> Result<(), Refusal>) -> Result<()> {
        self.view.take_turn(turn)?;
        self.write_game()
    }

    fn undo(&mut self) -> Result<()> {
        if self.view.tournament_in_play().is_some() {
            bail!(Refusal::NoHelp);
        }
        match self.stored_game(self.view.game_to_bring_back())? {
            Some(left) => self.view.show(left),
            None => {
                self.view.game.undo()?;
                self.write_game()?;
            }
        }
        Ok(())
    }

    fn new_game(&mut self) -> Result<()> {
        let game = &self.view.game;
        match game.kind {
            GameKind::Tournament(_) | GameKind::Reopened(_) => return self.show_casual_game(),
            _ if game.is_over() => self.view.left_game = None,
            GameKind::Casual if !game.is_under_way() => {}
            kind => self.view.left_game = Some((game.id, kind)),
        }
        if self.view.game.kind == GameKind::Casual {
            self.view.start_casual_game();
        } else if let Some(interrupted) =
            self.tournament_game(|fixture| Some(fixture.id) == self.view.claimed)
        {
            self.view.show(interrupted);
        } else {
            self.show_casual_game()?;
        }
        Ok(())
    }

    fn apply_options(&mut self, options: &PlayOptions) -> Result<()> {
        options.names.iter().try_for_each(|names| self.seat(names))?;
        // A tournament game has its own players, and is not given up for an option.
        if self.view.allows_set_up().is_err() {
            return Ok(());
        }
        let state = &self.view.board_state;
        let mut waiting = Vec::new();
        for &id in state.waiting.iter().chain(&state.casual) {
            waiting.extend(self.database.game(id)?.filter(Game::is_under_way));
        }
        self.view.apply_options(options, &waiting);
        self.write_game()
    }

    fn stored_game(&self, id: Option<Id>) -> Result<Option<Game>> {
        id.map_or(Ok(None), |id| self.database.game(id))
    }

    /// The game of the first fixture that passes a test, if the tournament is on this board.
    fn tournament_game(&self, is_wanted: impl Fn(&Fixture) -> bool) -> Option<Game> {
        let tournament = self.view.tournament.as_ref().filter(|open| open.board == *self.view.board())?;
        tournament.fixtures.iter().find(|fixture| is_wanted(fixture)).map(|fixture| tournament.game(fixture))
    }

    /// Shows this board's casual game, or a new one if that is over.
    fn show_casual_game(&mut self) -> Result<()> {
        match self.stored_game(self.view.board_state.casual)?.filter(|game| !game.is_over()) {
            Some(game) => self.view.show(game),
            None => self.view.start_casual_game(),
        }
        self.view.reseat();
        Ok(())
    }

    fn open(&mut self, board: &Arc<Board>) -> Result<()> {
        if board == self.view.board() { Ok(()) } else { self.load_board(board.clone()) }
    }

    /// Shows whatever was being played on a board.
    fn load_board(&mut self, board: Arc<Board>) -> Result<()> {
        let state = self.database.board_state(&board)?;
        let (practice, casual) = (self.stored_game(state.practice)?, self.stored_game(state.casual)?);
        let new_game = Game::new(board, state.setup.players(&self.view.seats), GameKind::Casual);
        (self.view.board_state, self.view.board_id, self.view.left_game) = (state, None, None);
        self.view.game = new_game.clone();

        let is_ours = |fixture: &Fixture| match self.view.claimed {
            Some(claimed) => fixture.id == claimed,
            None => fixture.is_under_way() && !self.view.is_played_elsewhere(fixture),
        };
        let game = practice.or_else(|| self.tournament_game(is_ours)).or(casual);
        self.view.show(game.unwrap_or(new_game));
        self.view.reseat();
        Ok(())
    }

    fn seat(&mut self, names: &Names) -> Result<()> {
        // Someone who is seated may not be on record yet.
        let seats = &self.view.seats;
        let person =
            |name: &Name| match seats.people.iter().chain([&seats.you]).find(|seated| seated.name == *name) {
                Some(seated) => Ok(seated.clone()),
                None => self.database.person_called_or_new(name),
            };
        let (first, second) = (person(names.first())?, names.second().map(person).transpose()?);
        let before = self.view.seats.clone();
        self.view.seats.seat(first, second);
        self.view.seats.repair(|name| self.database.person_called_or_new(name))?;
        if self.view.seats != before {
            self.view.board_state.setup.swapped = false;
        }
        self.view.reseat();
        Ok(())
    }

    fn merge(&mut self, person: &Person, into: &Person) -> Result<()> {
        let ids = [self.database.write_person(person)?, self.database.write_person(into)?];
        if ids[0] == ids[1] || self.database.have_met(ids[0], ids[1])? {
            bail!(Refusal::TwoPeople(person.name.clone(), into.name.clone()));
        }
        self.database.merge_people(ids[0], ids[1])?;
        self.load_and_restore()
    }

    fn start_tournament(&mut self, board: &Arc<Board>, plan: &Plan, id: Id) -> Result<()> {
        let mut tournament = Tournament::new(id, board.clone(), plan.clone().drawn(self.view.seed));
        self.database.update_players(tournament.entrants.iter_mut().map(|entrant| &mut entrant.player))?;
        self.set_tournament(Some(tournament))?;
        self.open(board)
    }

    /// Opens a tournament in this window, or none. A game of any other leaves the board.
    fn set_tournament(&mut self, tournament: Option<Tournament>) -> Result<()> {
        self.write_tournament()?;
        let id = tournament.as_ref().map(|tournament| tournament.id);
        if id != self.view.tournament.as_ref().map(|open| open.id) {
            (self.view.tournament, self.view.claimed, self.stored_tournament) = (tournament, None, None);
            if self.view.game.kind.tournament().is_some() {
                self.show_casual_game()?;
            }
        }
        Ok(())
    }

    fn play_fixture(&mut self, id: Id, is_forced: bool) -> Result<()> {
        let tournament = self.view.tournament.as_ref().ok_or(Refusal::NoTournament)?;
        let fixture = tournament.open_fixture(id).map_err(Refusal::from)?;
        if self.view.is_taken(fixture) && !is_forced {
            bail!(Refusal::PlayedElsewhere);
        }
        let game = tournament.game(fixture);
        self.open(game.board())?;
        self.view.show(game);
        Ok(())
    }

    fn organise(&mut self, change: &TournamentChange) -> Result<()> {
        let mut tournament = self.view.tournament.clone().ok_or(Refusal::NoTournament)?;
        let changed = match change {
            TournamentChange::Decide(id, decision) => tournament.decide(*id, *decision),
            TournamentChange::Reopen(id) => {
                let reopened = tournament.reopen(*id).map_err(Refusal::from)?;
                reopened.iter().try_for_each(|game| self.database.write_game(game))?;
                Ok(())
            }
            TournamentChange::Postpone(id) => tournament.postpone(*id),
            TournamentChange::Withdraw(entrant) => tournament.withdraw(*entrant),
            TournamentChange::Enter(player) => {
                let mut player = player.clone();
                self.database.update_players([&mut player])?;
                tournament.enter(player)
            }
            TournamentChange::Replace(entrant, name) => {
                tournament.replace(*entrant, self.database.person_called_or_new(name)?)
            }
            TournamentChange::End(round) => tournament.end_after(*round),
        };
        changed.map_err(Refusal::from)?;
        self.view.tournament = Some(tournament);
        Ok(())
    }
}
