//! The saved form of each thing. Games are saved as moves and loaded by replaying them, so nothing that
//! the rules forbid can be loaded.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::engine::{Board, ByMark, Mark, Name, Numbering, Position, Square, text};
use crate::play::{Entry, Fixture, Game, Id, Names, Player, Record, Setup, Table, Tournament};

pub const VERSION: u64 = 1;

/// What one line of a data file holds.
pub enum Item {
    Entry(Entry),
    Names(Names),
    Table(Box<Table>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Game {
        id: String,
        time: Timestamp,
        board: SavedBoard,
        #[serde(flatten)]
        game: SavedGame,
    },
    FreshStart {
        id: String,
        time: Timestamp,
    },
    Names(Names),
    Table {
        board: SavedBoard,
        setup: Setup,
        casual: SavedGame,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tournament: Option<Box<SavedGame>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        practice: Option<Box<SavedGame>>,
    },
}

/// The whole board, so that a game outlives the file that its board came from.
#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
pub struct SavedBoard {
    name: Name,
    k: u8,
    opens: Mark,
    numbering: Numbering,
    rows: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    players: ByMark<Player>,
    moves: String,
    assisted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resigned: Option<Mark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fixture: Option<SavedFixture>,
}

#[derive(Serialize, Deserialize)]
struct SavedFixture {
    tournament: SavedTournament,
    number: usize,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
struct SavedTournament {
    id: String,
    entrants: Vec<Player>,
    games_a_pairing: usize,
}

impl From<Item> for Saved {
    fn from(item: Item) -> Saved {
        match item {
            Item::Entry(Entry::Game(record)) => Saved::Game {
                id: record.id.to_string(),
                time: record.time,
                board: SavedBoard::from(&*record.board),
                game: SavedGame {
                    moves: Square::list(&record.moves),
                    players: record.players,
                    assisted: record.assisted,
                    resigned: record.resigned,
                    fixture: record.fixture.map(SavedFixture::from),
                },
            },
            Item::Entry(Entry::FreshStart { id, time }) => Saved::FreshStart { id: id.to_string(), time },
            Item::Names(names) => Saved::Names(names),
            Item::Table(table) => Saved::Table {
                board: SavedBoard::from(&**table.board()),
                setup: table.setup,
                casual: SavedGame::new(table.casual, None),
                tournament: table
                    .tournament
                    .map(|(fixture, game)| Box::new(SavedGame::new(game, Some(fixture)))),
                practice: table.practice.map(|game| Box::new(SavedGame::new(game, None))),
            },
        }
    }
}

impl From<&Board> for SavedBoard {
    fn from(board: &Board) -> SavedBoard {
        SavedBoard {
            name: board.name().clone(),
            k: board.k(),
            opens: board.opener(),
            numbering: board.numbering(),
            rows: text::rows(board.shape()),
        }
    }
}

impl SavedGame {
    fn new(Game { position, players, resigned, assisted }: Game, fixture: Option<Fixture>) -> SavedGame {
        SavedGame {
            players,
            moves: Square::list(position.moves()),
            assisted,
            resigned,
            fixture: fixture.map(Into::into),
        }
    }
}

impl From<Fixture> for SavedFixture {
    fn from(fixture: Fixture) -> SavedFixture {
        let plan = fixture.tournament();
        let tournament = SavedTournament {
            id: plan.id().to_string(),
            entrants: plan.entrants().to_vec(),
            games_a_pairing: plan.games_a_pairing(),
        };
        SavedFixture { tournament, number: fixture.number() }
    }
}

/// Turns saved forms back into the real things, building each board and tournament only once.
/// `None` means that what was saved makes no sense.
#[derive(Default)]
pub struct Decoder {
    boards: HashMap<SavedBoard, Option<Arc<Board>>>,
    tournaments: HashMap<SavedTournament, Option<Arc<Tournament>>>,
}

impl Decoder {
    pub fn item(&mut self, saved: Saved) -> Option<Item> {
        Some(match saved {
            Saved::Game { id, time, board, game } => {
                let board = self.board(board)?;
                let (fixture, game) = self.game(&board, game)?;
                Item::Entry(Entry::Game(Record::new(id.parse().ok()?, time, &game, fixture)?))
            }
            Saved::FreshStart { id, time } => {
                Item::Entry(Entry::FreshStart { id: id.parse::<Id>().ok()?, time })
            }
            Saved::Names(names) => Item::Names(names),
            Saved::Table { board, setup, casual, tournament, practice } => {
                let board = self.board(board)?;
                let mut table =
                    Table { setup, casual: self.game(&board, casual)?.1, tournament: None, practice: None };
                if let Some(saved) = tournament {
                    let (fixture, game) = self.game(&board, *saved)?;
                    table.tournament = Some((fixture?, game));
                }
                if let Some(saved) = practice {
                    table.practice = Some(self.game(&board, *saved)?.1);
                }
                Item::Table(Box::new(table))
            }
        })
    }

    fn board(&mut self, saved: SavedBoard) -> Option<Arc<Board>> {
        let build = |saved: &SavedBoard| {
            let board = Board::new(saved.name.clone(), text::from_rows(&saved.rows).ok()?, saved.k).ok()?;
            Some(Arc::new(board.opened_by(saved.opens).numbered(saved.numbering)))
        };
        self.boards.entry(saved).or_insert_with_key(build).clone()
    }

    fn game(&mut self, board: &Arc<Board>, saved: SavedGame) -> Option<(Option<Fixture>, Game)> {
        let SavedGame { players, moves, assisted, resigned, fixture } = saved;
        let moves: Vec<Square> = moves.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        let position = Position::replay(board.clone(), &moves).ok()?;
        let fixture = match fixture {
            Some(saved) => Some(self.fixture(saved)?),
            None => None,
        };
        let is_sound = players.x != players.o && !(resigned.is_some() && position.outcome().is_some());
        is_sound.then_some((fixture, Game { position, players, resigned, assisted }))
    }

    fn fixture(&mut self, SavedFixture { tournament, number }: SavedFixture) -> Option<Fixture> {
        let build = |saved: &SavedTournament| {
            Tournament::new(saved.id.parse().ok()?, saved.entrants.clone(), saved.games_a_pairing)
                .ok()
                .map(Arc::new)
        };
        Fixture::new(self.tournaments.entry(tournament).or_insert_with_key(build).clone()?, number)
    }
}
