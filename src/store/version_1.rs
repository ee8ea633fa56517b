//! Imports the two files of format version 1, which hold one JSON object on each line. They are only read, and
//! importing them again adds nothing that the record has already.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::Database;
use crate::engine::{Board, ByMark, Mark, Name, Numbering, Position, Square, board_file, clip};
use crate::play::{BoardState, Game, GameKind, Id, Opponent, Plan, Player, Setup, System, Tournament};
use crate::solver::Level;

/// The record comes first: the state may hold its last entries, or repeat them.
const FILES: [&str; 2] = ["games.jsonl", "state.jsonl"];
/// The settings that say which files were imported, and what was wrong with them.
const IMPORTED: &str = "imported";
const PROBLEMS: &str = "import problems";

#[derive(Deserialize)]
struct OldLine {
    version: u64,
    #[serde(flatten)]
    item: OldItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldItem {
    Game {
        id: String,
        time: Timestamp,
        board: OldBoard,
        #[serde(flatten)]
        game: OldGame,
    },
    FreshStart {
        id: String,
    },
    Names([OldName; 2]),
    Table {
        board: OldBoard,
        setup: OldSetup,
        casual: OldGame,
        tournament: Option<Box<OldGame>>,
        practice: Option<Box<OldGame>>,
    },
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct OldBoard {
    name: OldName,
    k: u8,
    opens: Mark,
    numbering: Numbering,
    rows: Vec<String>,
}

/// Version 1 measured some scripts as narrower, so a name may now need cutting.
#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
#[serde(from = "String")]
struct OldName(Name);

impl From<String> for OldName {
    fn from(text: String) -> OldName {
        OldName(Name::shortened(&text))
    }
}

#[derive(Deserialize)]
struct OldSetup {
    opponent: Opponent,
    level: Level,
    computer_opens: bool,
    player_two_opens: bool,
}

#[derive(Deserialize)]
struct OldGame {
    players: ByMark<OldPlayer>,
    moves: String,
    assisted: bool,
    resigned: Option<Mark>,
    fixture: Option<OldFixture>,
}

#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum OldPlayer {
    Human(OldName),
    Computer(Level),
}

#[derive(Deserialize)]
struct OldFixture {
    tournament: OldTournament,
    /// From 1.
    number: usize,
}

#[derive(Deserialize)]
struct OldTournament {
    id: String,
    entrants: Vec<OldPlayer>,
    games_a_pairing: usize,
}

/// The lengths of the files, which tell them from any that were imported before. `None` if there are no such files.
pub fn fingerprint(folder: &Path) -> Option<[Option<u64>; 2]> {
    let length = |file| Some(File::open(folder.join(file)).ok()?.metadata().ok()?.len());
    FILES.iter().any(|file| folder.join(file).exists()).then(|| FILES.map(length))
}

pub fn is_due(folder: &Path, database: &Database) -> Result<bool> {
    let Some(fingerprint) = fingerprint(folder) else { return Ok(false) };
    Ok(database.setting(IMPORTED)? != Some(fingerprint))
}

/// A sentence about each file of which the last import could not use every line.
pub fn problems(database: &Database) -> Result<Vec<String>> {
    Ok(database.setting(PROBLEMS)?.unwrap_or_default())
}

pub fn import(folder: &Path, database: &Database) -> Result<()> {
    let mut import = Import {
        database,
        is_first: database.game_count()? == 0,
        boards: HashMap::new(),
        tournaments: Vec::new(),
        fresh_starts: HashSet::new(),
        last_saved: Timestamp::now(),
    };
    let mut problems = Vec::new();
    for file in FILES.into_iter().filter(|file| folder.join(file).exists()) {
        match import.file(&folder.join(file))?[..] {
            [] => {}
            [line] => problems.push(format!("line {line} of {file} is damaged; it is kept, but not used")),
            ref lines @ [first, ..] => problems.push(format!(
                "{} lines of {file} are damaged, from line {first}; they are kept, but not used",
                lines.len()
            )),
        }
    }
    for tournament in &import.tournaments {
        database.write_tournament(tournament, database.tournament(tournament.id)?.as_ref())?;
    }
    problems.iter().for_each(|problem| database.note_problem(problem.clone()));
    database.set(PROBLEMS, &problems)?;
    database.set(IMPORTED, &fingerprint(folder))
}

struct Import<'a> {
    database: &'a Database,
    /// Whether the record had no games. If it had, its own seats, settings and running scores stand.
    is_first: bool,
    boards: HashMap<OldBoard, Option<Arc<Board>>>,
    /// The one that was played in last comes last.
    tournaments: Vec<Tournament>,
    fresh_starts: HashSet<String>,
    /// The time of the games that have none of their own.
    last_saved: Timestamp,
}

impl Import<'_> {
    /// Returns the numbers of the lines that could not be read, or made no sense.
    fn file(&mut self, path: &Path) -> Result<Vec<usize>> {
        let Ok(file) = File::open(path) else { return Ok(vec![1]) };
        let modified = file.metadata().and_then(|file| file.modified()).ok();
        self.last_saved = modified.and_then(|time| time.try_into().ok()).unwrap_or_else(Timestamp::now);
        let mut damaged = Vec::new();
        for (number, bytes) in (1..).zip(BufReader::new(file).split(b'\n')) {
            let Ok(bytes) = bytes else { return Ok([damaged, vec![number]].concat()) };
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let is_sound = match serde_json::from_slice(text) {
                Ok(OldLine { version: 1, item }) => self.item(number, item)?,
                _ => text.is_empty(),
            };
            damaged.extend((!is_sound).then_some(number));
        }
        Ok(damaged)
    }

    /// Returns whether the item made sense.
    fn item(&mut self, line: usize, item: OldItem) -> Result<bool> {
        match item {
            OldItem::Game { id, time, board, game: old } => {
                let (Some(board), Ok(id)) = (self.board(board), id.parse()) else { return Ok(false) };
                if !self.database.has_game(id)? {
                    let Some(game) = self.game(id, &board, &old)?.filter(Game::is_over) else {
                        return Ok(false);
                    };
                    self.add(Game { time, ..game }, &old)?;
                }
            }
            OldItem::FreshStart { id } => {
                if self.is_first && self.fresh_starts.insert(id) {
                    self.database.start_afresh()?;
                }
            }
            OldItem::Names(names) if self.is_first => {
                if let [Player::Human(first), Player::Human(second)] =
                    &self.players(&names.map(OldPlayer::Human))?[..]
                {
                    self.database.write_seats(&[first.clone(), second.clone()])?;
                }
            }
            OldItem::Names(_) => {}
            OldItem::Table { board, setup, casual, tournament, practice } => {
                let Some(board) = self.board(board) else { return Ok(false) };
                return self.table(
                    line,
                    &board,
                    setup,
                    [Some(&casual), tournament.as_deref(), practice.as_deref()],
                );
            }
        }
        Ok(true)
    }

    /// Takes in a board's settings, and its casual, tournament and practice games.
    fn table(
        &mut self,
        line: usize,
        board: &Arc<Board>,
        setup: OldSetup,
        games: [Option<&OldGame>; 3],
    ) -> Result<bool> {
        let OldSetup { opponent, level, computer_opens, player_two_opens } = setup;
        let setup =
            Setup { opponent, level, computer_opens, second_seat_opens: player_two_opens, swapped: false };
        let mut state = BoardState { setup, ..BoardState::default_for(board) };
        let kinds = [GameKind::Casual, GameKind::Casual, GameKind::Practice];
        for (number, (old, kind)) in (kinds.len() * line..).zip(games.into_iter().zip(kinds)) {
            let Some(old) = old else { continue };
            // These games have no ids, so they go by their place in the file, as they did in version 2.
            let Some(game) = self.game(Id(number as u64), board, old)? else { return Ok(false) };
            let mut game = Game { kind, ..game };
            let stored = self.database.game(game.id)?;
            if stored.is_some_and(|stored| !stored.position.moves().starts_with(game.position.moves())) {
                game.id = game.id.derive(old.moves.bytes().map(usize::from));
            }
            match &old.fixture {
                Some(fixture) => {
                    let open = self.tournament(&game, fixture)?.map(|tournament| tournament.id.to_string());
                    if self.is_first {
                        self.database.set("tournament", &open)?;
                    }
                }
                None if kind == GameKind::Practice => state.practice = Some(game.id),
                None => state.casual = Some(game.id),
            }
            // A finished game that counts is in the other file.
            if game.has_begun() && !game.counts() && !self.database.has_game(game.id)? {
                self.add(game, old)?;
            }
        }
        if self.is_first {
            self.database.write_board_state(board, &state)?;
        }
        Ok(true)
    }

    /// Writes a game. If two copies both played one fixture, the first result stands and the other game is casual.
    fn add(&mut self, mut game: Game, old: &OldGame) -> Result<()> {
        if let Some(old_fixture) = &old.fixture
            && let Some(tournament) = self.tournament(&game, old_fixture)?
            && let Some(fixture) = tournament.fixtures.get_mut(old_fixture.number.wrapping_sub(1))
        {
            let marks = game.board().marks();
            let seated = fixture.entrants.map(|entrant| old_fixture.tournament.entrants.get(entrant));
            if fixture.is_open()
                && fixture.game.is_none()
                && seated == marks.map(|mark| Some(&old.players[mark]))
            {
                game.kind = GameKind::Tournament(tournament.id);
                for (mark, entrant) in marks.into_iter().zip(fixture.entrants) {
                    game.players[mark] = tournament.entrants[entrant].player.clone();
                }
                (fixture.id, fixture.game) = (game.id, Some(Arc::new(game.clone())));
            }
        }
        self.database.write_game(&game)
    }

    fn tournament(&mut self, game: &Game, fixture: &OldFixture) -> Result<Option<&mut Tournament>> {
        let old = &fixture.tournament;
        let Ok(id) = old.id.parse() else { return Ok(None) };
        let known = self.tournaments.iter().rposition(|known| known.id == id);
        let tournament = match known.map(|at| self.tournaments.remove(at)).or(self.database.tournament(id)?) {
            Some(tournament) => tournament,
            None => {
                let players = self.players(&old.entrants)?;
                let Ok(plan) = Plan::new(players, old.games_a_pairing, Some(System::RoundRobin)) else {
                    return Ok(None);
                };
                Tournament { started: game.time, ..Tournament::new(id, game.board().clone(), plan) }
            }
        };
        self.tournaments.push(tournament);
        Ok(self.tournaments.last_mut())
    }

    fn board(&mut self, old: OldBoard) -> Option<Arc<Board>> {
        let build = |old: &OldBoard| {
            let board = Board::new(old.name.0.clone(), board_file::from_rows(&old.rows).ok()?, old.k).ok()?;
            Some(Arc::new(board.opened_by(old.opens).numbered(old.numbering)))
        };
        self.boards.entry(old).or_insert_with_key(build).clone()
    }

    /// A casual game. `None` if the rules forbid it.
    fn game(&self, id: Id, board: &Arc<Board>, old: &OldGame) -> Result<Option<Game>> {
        let moves: Option<Vec<Square>> =
            old.moves.split_whitespace().map(|square| square.parse().ok()).collect();
        let Some(position) = moves.and_then(|moves| Position::replay(board.clone(), &moves).ok()) else {
            return Ok(None);
        };
        if old.players.x == old.players.o || old.resigned.is_some() && position.outcome().is_some() {
            return Ok(None);
        }
        let players = self.players(&[old.players.x.clone(), old.players.o.clone()])?;
        Ok(Some(Game {
            id,
            kind: GameKind::Casual,
            position,
            players: ByMark { x: players[0].clone(), o: players[1].clone() },
            resigned: old.resigned,
            assisted: old.assisted,
            time: self.last_saved,
            finish_number: None,
        }))
    }

    /// Players who met. If two have names that now count as one, the later gets a number.
    fn players(&self, old: &[OldPlayer]) -> Result<Vec<Player>> {
        let mut players: Vec<Player> = Vec::new();
        for old in old {
            players.push(match old {
                OldPlayer::Computer(level) => Player::Computer(*level),
                OldPlayer::Human(OldName(name)) => {
                    let is_taken = players.iter().any(|earlier| name.resembles(&earlier.to_string()));
                    let numbered =
                        format!("{} {}", clip(name.as_str(), Name::MAX_WIDTH - 2), players.len() + 1);
                    let name = if is_taken { Name::shortened(&numbered) } else { name.clone() };
                    Player::Human(self.database.person_called_or_new(&name)?)
                }
            });
        }
        Ok(players)
    }
}
