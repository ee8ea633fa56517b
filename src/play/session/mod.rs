//! Everything that is being played, and the one way to change it.

mod arrange;
mod casual;
mod command;
mod contest;
mod people;
mod recall;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;

pub use command::{Act, Command};
pub use recall::{Memory, SavedVenue};

use super::{
    Advice, Change, Contest, Game, GameKind, Mode, Player, PuzzleTally, Record, Refusal, Scores, Seats,
    Series, Setup, Venue,
};
use crate::engine::{Board, Name, builtin};
use crate::solver::Level;
use people::People;

#[derive(Debug)]
pub struct View {
    people: People,
    venue: Venue,
    /// The other boards that have been open since the launch.
    elsewhere: HashMap<Arc<Board>, Venue>,
    /// The boards that have a tab: the standard ones, then the last other one to be opened.
    variants: Vec<Arc<Board>>,
    scores: Scores,
    /// The keys of the advice that has been given.
    advised: HashSet<String>,
    puzzles: PuzzleTally,
    seed: u64,
    /// What the command in hand has changed so far.
    changes: Vec<Change>,
}

impl View {
    const STANDARD_VARIANTS: usize = 3;

    /// A session on classic, with nothing remembered.
    pub fn new(seed: u64) -> View {
        let variants = builtin::standard().to_vec();
        let people = People::default();
        View {
            venue: people.empty_venue(variants[0].clone()),
            people,
            elsewhere: HashMap::new(),
            variants,
            scores: Scores::default(),
            advised: HashSet::new(),
            puzzles: PuzzleTally::default(),
            seed,
            changes: Vec::new(),
        }
    }

    pub fn seats(&self) -> &Seats {
        self.people.seats()
    }

    pub fn setup(&self) -> Setup {
        self.venue.setup
    }

    pub fn mode(&self) -> &Mode {
        &self.venue.mode
    }

    /// The game on show.
    pub fn game(&self) -> &Game {
        self.venue.game()
    }

    pub fn board(&self) -> &Arc<Board> {
        self.venue.board()
    }

    /// The tournament whose game is on show.
    pub fn contest(&self) -> Option<&Contest> {
        self.venue.contest().filter(|_| self.game().kind != GameKind::Practice)
    }

    /// What is being played on a board, if it has been open since the launch.
    pub fn venue_on(&self, board: &Board) -> Option<&Venue> {
        if **self.board() == *board { Some(&self.venue) } else { self.elsewhere.get(board) }
    }

    /// Whose turn it is, until the game on show is over or forfeited.
    pub fn turn(&self) -> Option<&Player> {
        self.game().mover().filter(|_| self.contest().is_none_or(Contest::is_open))
    }

    pub fn computer_to_move(&self) -> Option<Level> {
        self.turn()?.level()
    }

    /// Who would play a new casual game here: the opener, then the other.
    pub fn next_players(&self) -> [Player; 2] {
        self.players_under(self.venue.setup)
    }

    pub fn players_under(&self, setup: Setup) -> [Player; 2] {
        self.people.players(setup)
    }

    /// The two players of the game on show, in an order that does not change when they swap marks.
    pub fn rivals(&self) -> [&Player; 2] {
        let mut rivals = [&self.game().players.x, &self.game().players.o];
        rivals.sort_by_key(|&player| {
            let person = player.person();
            (person != Some(&self.seats()[0]), player.level(), person.map(|person| &person.name))
        });
        rivals
    }

    /// The running score of the [rivals](View::rivals), in their order.
    pub fn series(&self) -> Series {
        self.scores.series(self.board(), self.rivals().map(Player::id))
    }

    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    pub fn puzzles(&self) -> PuzzleTally {
        self.puzzles
    }

    pub fn variants(&self) -> &[Arc<Board>] {
        &self.variants
    }

    /// The seed for the computer's next move. A search that is cancelled and begun again gets the same one.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What the casual game that has just ended suggests, unless that has been said before.
    pub fn advice(&self) -> Option<Advice> {
        if self.game().kind != GameKind::Casual || !self.game().is_over() {
            return None;
        }
        Advice::after(self.game(), &self.series()).filter(|advice| !self.advised.contains(&advice.key()))
    }

    /// Carries a command out, and returns what there is to save. A refused command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Change>, Refusal> {
        if let Some(act) = command.act() {
            self.allows(act)?;
        }
        match &command {
            Command::Practise(game) => self.allows_study_of(game.board())?,
            Command::Study(position, _) => self.allows_study_of(position.board())?,
            _ => {}
        }
        if let Some(board) = command.board() {
            self.open(board.clone());
        }

        let (setup, bookmarks) = (self.venue.setup, self.venue.bookmarks());
        // A move claims the board even if this copy's bookmarks stand: another copy may have put its own there.
        let is_move = matches!(command, Command::Place(_));
        self.carry_out(command)?;
        if self.venue.setup != setup {
            self.changes.push(Change::Setup(self.board().clone(), self.venue.setup));
        }
        if is_move || self.venue.bookmarks() != bookmarks {
            self.changes.push(Change::Bookmarks(self.board().clone(), self.venue.bookmarks()));
        }

        self.changes.iter().for_each(|change| self.scores.apply(change));
        Ok(std::mem::take(&mut self.changes))
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Place(square) => self.play(|game| game.place(square, true))?,
            Command::Reply(square) => self.play(|game| game.place(square, false))?,
            Command::Resign(mark) => self.resign(mark)?,
            Command::Undo => self.undo()?,
            Command::TakeBack => self.change_game(Game::undo)?,
            Command::Assist => self.change_game(|game| {
                game.assisted = true;
                Ok(())
            })?,
            Command::NewGame => self.new_game(),
            Command::SetUp(setup) => self.set_up(setup),
            Command::Arrange(choices) => self.arrange(&choices)?,
            Command::Open(_) => {}
            Command::Resume(game) => self.resume(*game),
            Command::Practise(game) => self.practise(*game),
            Command::Study(position, choices) => self.study(*position, &choices),
            Command::Seat(names) => self.seat(&names)?,
            Command::Rename(person, name) => self.rename(person, name)?,
            Command::Merge { person, into } => self.merge(person, into)?,
            Command::RenameBoard { from, to } => self.rename_board(from, to),
            Command::StartTournament(_, plan) => self.start(&plan),
            Command::ResumeTournament(tournament) => self.take_up(*tournament),
            Command::Rematch => self.rematch()?,
            Command::LeaveTournament => self.leave_tournament(),
            Command::Withdraw(entrant) => self.reorganise(|tournament| tournament.withdraw(entrant))?,
            Command::Enter(entry) => self.enter(&entry)?,
            Command::Replace(entrant, name) => self.replace(entrant, name)?,
            Command::Postpone => self.reorganise(|tournament| tournament.postpone())?,
            Command::FreshStart => self.changes.push(Change::FreshStart),
            Command::Advise(advice) => {
                self.advised.insert(advice.key());
                self.changes.push(Change::Advised(advice.key()));
            }
            Command::TryPuzzle { solved } => {
                self.puzzles.add(solved);
                self.changes.push(Change::PuzzleTried { solved });
            }
        }
        Ok(())
    }

    /// The one way that the game on show changes, so that no change goes unsaved.
    fn change_game(&mut self, change: impl FnOnce(&mut Game) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let now = Timestamp::now();
        let before = Record::new(self.game(), now);
        change(self.venue.game_mut())?;
        let after = Record::new(self.game(), now);
        if after != before {
            self.changes.push(Change::Game { before: before.into(), after: after.clone().into() });
            if self.contest().is_some() {
                self.change_tournament(|tournament| {
                    tournament.note(&after);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn open(&mut self, board: Arc<Board>) {
        if *self.board() != board {
            self.switch_to(board.clone());
            self.changes.push(Change::Opened(board));
        }
    }

    fn switch_to(&mut self, board: Arc<Board>) {
        if *self.board() != board {
            let venue =
                self.elsewhere.remove(&board).unwrap_or_else(|| self.people.empty_venue(board.clone()));
            let previous = std::mem::replace(&mut self.venue, venue);
            self.elsewhere.insert(previous.board().clone(), previous);
        }
        self.give_tab(board);
        self.reseat();
    }

    fn give_tab(&mut self, board: Arc<Board>) {
        if !self.variants.contains(&board) {
            self.variants.truncate(View::STANDARD_VARIANTS);
            self.variants.push(board);
        }
    }

    /// The games of a saved board follow it to its new name.
    fn rename_board(&mut self, from: Name, to: Name) {
        let renamed =
            |board: &Arc<Board>| (*board.name() == from).then(|| Arc::new(board.with_name(to.clone())));
        let mut others: Vec<_> = self.elsewhere.drain().map(|(_, venue)| venue).collect();
        for venue in others.iter_mut().chain([&mut self.venue]) {
            if let Some(board) = renamed(venue.board()) {
                venue.move_to(&board);
            }
        }
        self.elsewhere.extend(others.into_iter().map(|venue| (venue.board().clone(), venue)));
        for variant in &mut self.variants {
            *variant = renamed(variant).unwrap_or_else(|| variant.clone());
        }
        self.changes.push(Change::BoardRenamed { from, to });
    }
}
