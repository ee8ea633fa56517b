//! Everything that is being played, and the one way to change it.

use std::sync::Arc;

use jiff::Timestamp;

use super::{
    Entry, Fixture, Game, Id, Names, Opponent, Player, Record, Refusal, Scores, Setup, Table, Tournament,
};
use crate::engine::{Board, Mark, MoveError, Square, builtin};

#[derive(Clone, Debug)]
pub enum Command {
    /// A person's move.
    Place(Square),
    /// The computer's move.
    Reply(Square),
    Undo,
    /// Notes that the player is getting help, or refuses it.
    Assist,
    /// Leaves practice, or starts the next game of the tournament, or a new casual game.
    NewGame,
    Resign,
    /// Applies at once to a game that no person has moved in, and otherwise from the next game.
    SetUp(Setup),
    Rename(Names),
    Open(Arc<Board>),
    StartTournament(Arc<Board>, Tournament),
    Rematch,
    LeaveTournament,
    /// Plays on from a position, unscored.
    Practise(Game),
    FreshStart,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The game on show or its settings changed.
    Changed,
    /// As well as that, there is a new entry for the record.
    Recorded(Entry),
}

impl Event {
    pub fn into_entry(self) -> Option<Entry> {
        match self {
            Event::Changed => None,
            Event::Recorded(entry) => Some(entry),
        }
    }
}

/// What comes back after a restart, beside the record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub names: Names,
    /// From the one opened longest ago to the current one.
    pub tables: Vec<Table>,
}

#[derive(Debug)]
pub struct Session {
    names: Names,
    current: Table,
    /// From the one opened longest ago.
    others: Vec<Table>,
    /// The variants that always have a tab.
    standard: [Arc<Board>; 3],
    scores: Scores,
    /// What this session added to the record.
    added: Vec<Entry>,
    seed: u64,
}

impl Session {
    pub fn new(Snapshot { names, mut tables }: Snapshot, seed: u64) -> Session {
        let standard = builtin::standard();
        let current = tables.pop().unwrap_or_else(|| Table::new(standard[0].clone(), &names));
        Session {
            names,
            current,
            others: tables,
            standard,
            scores: Scores::default(),
            added: Vec::new(),
            seed,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { names: self.names.clone(), tables: self.tables().cloned().collect() }
    }

    /// Takes the scores from the record, which may arrive after play has begun.
    pub fn set_history(&mut self, mut history: Scores) {
        for entry in &self.added {
            history.add(entry.clone());
        }
        self.scores = history;
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn table(&self) -> &Table {
        &self.current
    }

    /// From the one opened longest ago to the current one.
    pub fn tables(&self) -> impl DoubleEndedIterator<Item = &Table> {
        self.others.iter().chain([&self.current])
    }

    pub fn table_for(&self, board: &Board) -> Option<&Table> {
        self.tables().find(|table| **table.board() == *board)
    }

    pub fn game(&self) -> &Game {
        self.current.game()
    }

    /// The two players of the game on show, in an order that does not change when they swap marks.
    pub fn rivals(&self) -> [&Player; 2] {
        let players = &self.game().players;
        let mut rivals = [&players.x, &players.o];
        let first_named = Player::Human(self.names.both()[0].clone());
        rivals.sort_by_key(|&player| (*player != first_named, player));
        rivals
    }

    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    /// The standard variants, then the board last opened if it is another.
    pub fn variants(&self) -> Vec<Arc<Board>> {
        let opened = self.tables().map(Table::board);
        let other = opened.rev().find(|board| !self.standard.contains(board));
        self.standard.iter().chain(other).cloned().collect()
    }

    /// The seed for the computer's next move. A search that is cancelled and begun again gets the same one.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Refuses while a tournament game is open on a board: study beside it would be a hint by another name.
    pub fn check_no_contest_on(&self, board: &Board) -> Result<(), Refusal> {
        let contest = self.table_for(board).and_then(|table| table.tournament.as_ref());
        if contest.is_some_and(|(_, game)| !game.is_over()) { Err(Refusal::NoHelp) } else { Ok(()) }
    }

    pub fn apply(&mut self, command: Command) -> Result<Event, Refusal> {
        match command {
            Command::Place(square) => return self.place(square, true),
            Command::Reply(square) => return self.place(square, false),
            Command::Resign => {
                let game = self.current.game_mut();
                game.resigned = Some(game.resigner().ok_or(MoveError::GameOver)?);
                return Ok(self.record_if_over());
            }
            Command::FreshStart => {
                return Ok(self.record(Entry::FreshStart { id: Id::random(), time: Timestamp::now() }));
            }
            Command::Undo => self.game_open_to_help()?.undo()?,
            Command::Assist => {
                let game = self.game_open_to_help()?;
                game.mover().ok_or(MoveError::GameOver)?;
                game.assisted = true;
            }
            Command::NewGame => self.new_game()?,
            Command::SetUp(setup) => self.set_up(setup)?,
            Command::Rename(names) => self.rename(names),
            Command::Open(board) => self.open(board),
            Command::StartTournament(board, tournament) => {
                self.open(board);
                self.start(tournament);
            }
            Command::Rematch => {
                let finished = self.current.fixture().filter(|_| !self.current.has_unfinished_tournament());
                self.start(finished.ok_or(Refusal::NoRematch)?.tournament().rematch());
            }
            Command::LeaveTournament => {
                self.current.tournament = None;
                self.current.clear_finished_casual(&self.names);
            }
            Command::Practise(game) => self.practise(game)?,
        }
        Ok(Event::Changed)
    }

    fn place(&mut self, square: Square, by_human: bool) -> Result<Event, Refusal> {
        self.current.game_mut().place(square, by_human)?;
        self.seed = fastrand::Rng::with_seed(self.seed).u64(..);
        Ok(self.record_if_over())
    }

    fn record_if_over(&mut self) -> Event {
        let record =
            Record::new(Id::random(), Timestamp::now(), self.game(), self.current.fixture().cloned());
        let Some(record) = record.filter(|_| self.current.practice.is_none()) else {
            return Event::Changed;
        };
        if record.fixture.is_none() && self.game().humans() == 2 {
            // Whoever replied opens the next game.
            let opener = &record.players[record.board.opener()];
            self.current.setup.player_two_opens = *opener == Player::Human(self.names.both()[0].clone());
        }
        self.record(Entry::Game(record))
    }

    fn record(&mut self, entry: Entry) -> Event {
        self.scores.add(entry.clone());
        self.added.push(entry.clone());
        Event::Recorded(entry)
    }

    fn game_open_to_help(&mut self) -> Result<&mut Game, Refusal> {
        if self.current.fixture().is_some() { Err(Refusal::NoHelp) } else { Ok(self.current.game_mut()) }
    }

    fn new_game(&mut self) -> Result<(), Refusal> {
        let table = &mut self.current;
        match (table.practice.take(), &table.tournament) {
            (Some(_), _) => table.clear_finished_casual(&self.names),
            (None, Some((_, game))) if !game.is_over() => return Err(Refusal::InTournament),
            (None, Some((fixture, _))) => {
                table.tournament = fixture.next().map(|next| next.start(table.board().clone()));
                table.clear_finished_casual(&self.names);
            }
            (None, None) => table.restart_casual(&self.names),
        }
        Ok(())
    }

    fn set_up(&mut self, setup: Setup) -> Result<(), Refusal> {
        let table = &mut self.current;
        if table.has_unfinished_tournament() {
            return Err(Refusal::InTournament);
        }
        table.setup = setup;
        (table.tournament, table.practice) = (None, None);
        if !table.casual.is_under_way() {
            table.restart_casual(&self.names);
        }
        Ok(())
    }

    /// Unfinished casual games carry on under the new names. Tournaments keep their entrants.
    fn rename(&mut self, names: Names) {
        let old = std::mem::replace(&mut self.names, names);
        let games = self.others.iter_mut().chain([&mut self.current]).map(|table| &mut table.casual);
        for game in games.filter(|game| !game.is_over()) {
            let opponent = if game.humans() == 2 { Opponent::Human } else { Opponent::Computer };
            for mark in Mark::BOTH {
                if let Player::Human(name) = &mut game.players[mark] {
                    *name = match opponent {
                        Opponent::Computer => self.names.solo(),
                        Opponent::Human => self.names.both()[usize::from(*name != old.both()[0])].clone(),
                    };
                }
            }
        }
    }

    fn open(&mut self, board: Arc<Board>) {
        if *self.current.board() == board {
            return;
        }
        let table = match self.others.iter().position(|table| *table.board() == board) {
            Some(place) => self.others.remove(place),
            None => Table::new(board, &self.names),
        };
        self.others.push(std::mem::replace(&mut self.current, table));
        let variants = self.variants();
        self.others.retain(|table| variants.contains(table.board()) || table.is_worth_keeping());
    }

    fn start(&mut self, tournament: Tournament) {
        self.current.tournament = Some(Fixture::first(tournament).start(self.current.board().clone()));
        self.current.practice = None;
    }

    fn practise(&mut self, mut game: Game) -> Result<(), Refusal> {
        game.resigned = None;
        game.mover().ok_or(MoveError::GameOver)?;
        self.check_no_contest_on(game.board())?;
        if game.humans() == 0 {
            game.players[game.position.to_move()] = Player::Human(self.names.solo());
        }
        self.open(game.board().clone());
        self.current.practice = Some(game);
        Ok(())
    }
}
