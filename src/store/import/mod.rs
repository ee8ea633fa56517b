//! Brings the saved data of version 1 into a new database. Its files are only read.

mod lines;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::database::Writer;
use crate::engine::{Board, ByMark, Name, Position, Square, clip, text};
use crate::play::{
    Bookmarks, Change, GAMES_A_PAIRING, Game, GameKind, Id, Person, Player, Record, Setup, System, Tournament,
};
use lines::{Item, OldBoard, OldFixture, OldGame, OldName, OldPlayer, OldSetup};

/// The record comes first: the state may hold its last entries, or repeat them.
const FILES: [&str; 2] = ["games.jsonl", "state.jsonl"];

pub fn is_due(folder: &Path) -> bool {
    FILES.iter().any(|file| folder.join(file).exists())
}

/// Returns a sentence about each file that has lines that could not be used.
pub fn version_1(folder: &Path, writer: &mut Writer) -> Result<Vec<String>> {
    let mut import = Import::default();
    let mut problems = Vec::new();
    for file in FILES {
        let path = folder.join(file);
        let modified = path.metadata().and_then(|file| file.modified()).ok();
        import.last_saved = modified.and_then(|time| time.try_into().ok()).unwrap_or_else(Timestamp::now);
        match lines::read(&path, |line, item| import.take(writer, line, item))?[..] {
            [] => {}
            [line] => problems.push(format!("line {line} of {file} is damaged; it is kept, but not used")),
            ref lines => problems.push(format!(
                "{} lines of {file} are damaged, from line {}; they are kept, but not used",
                lines.len(),
                lines[0]
            )),
        }
    }
    for (tournament, touched) in &import.tournaments {
        writer.write_tournament(tournament, *touched)?;
    }
    Ok(problems)
}

/// Ids that version 1 lacks are derived, not drawn, so that two imports of the same files agree.
#[derive(Default)]
struct Import {
    boards: HashMap<OldBoard, Option<Arc<Board>>>,
    /// By the keys of their names.
    people: HashMap<String, Person>,
    /// Each with the time of its latest game.
    tournaments: Vec<(Tournament, Timestamp)>,
    fresh_starts: HashSet<String>,
    /// The time of the games that have none of their own.
    last_saved: Timestamp,
}

impl Import {
    /// Returns whether the item made sense.
    fn take(&mut self, writer: &mut Writer, line: usize, item: Item) -> Result<bool> {
        match item {
            Item::Game { id, time, board, game } => {
                let Some(board) = self.board(board) else { return Ok(false) };
                let replayed = id.parse().ok().and_then(|id| self.game(id, &board, &game, GameKind::Casual));
                let Some(replayed) = replayed.filter(Game::is_over) else { return Ok(false) };
                if !writer.has_game(replayed.id)? {
                    let mut record = Record::new(&replayed, time);
                    if let Some(fixture) = &game.fixture {
                        self.enter(&mut record, fixture, &game);
                    }
                    writer.add_game(&record)?;
                }
            }
            Item::FreshStart { id } => {
                if self.fresh_starts.insert(id) {
                    writer.apply(&Change::FreshStart)?;
                }
            }
            Item::Names(names) => {
                if let [Player::Human(first), Player::Human(second)] =
                    &self.players(&names.map(OldPlayer::Human))[..]
                {
                    writer.apply(&Change::Seats([first.clone(), second.clone()]))?;
                }
            }
            Item::Table { board, setup, casual, tournament, practice } => {
                let Some(board) = self.board(board) else { return Ok(false) };
                let games = [Some(&casual), tournament.as_deref(), practice.as_deref()];
                return self.table(writer, line, &board, setup, games);
            }
        }
        Ok(true)
    }

    fn table(
        &mut self,
        writer: &mut Writer,
        line: usize,
        board: &Arc<Board>,
        setup: OldSetup,
        [casual, contested, practice]: [Option<&OldGame>; 3],
    ) -> Result<bool> {
        let mut bookmarks = Bookmarks::default();
        let kinds =
            [(casual, GameKind::Casual), (contested, GameKind::Casual), (practice, GameKind::Practice)];
        for (number, (old, kind)) in (kinds.len() * line..).zip(kinds) {
            let Some(old) = old else { continue };
            let Some(game) = self.game(Id(number as u64), board, old, kind) else { return Ok(false) };
            let mut record = Record::new(&game, self.last_saved);
            // A finished game that counts is in the record already.
            let is_new = record.has_begun() && record.finish().is_none();
            match &old.fixture {
                Some(fixture) if is_new => bookmarks.tournament = self.enter(&mut record, fixture, old),
                Some(fixture) => {
                    bookmarks.tournament = self.tournament(&record, fixture).map(|found| found.id)
                }
                None if kind == GameKind::Practice => bookmarks.practice = is_new.then_some(record.id),
                None => bookmarks.casual = is_new.then_some(record.id),
            }
            if is_new {
                writer.add_game(&record)?;
            }
        }
        let OldSetup { opponent, level, computer_opens, player_two_opens } = setup;
        let setup =
            Setup { opponent, level, computer_opens, second_seat_opens: player_two_opens, swapped: false };
        writer.apply(&Change::Setup(board.clone(), setup))?;
        writer.apply(&Change::Bookmarks(board.clone(), bookmarks))?;
        Ok(true)
    }

    /// Makes a game the one of its fixture, and returns the tournament's id. If two copies both played the
    /// fixture, the first result stands and the other game is a casual one.
    fn enter(&mut self, record: &mut Record, old: &OldFixture, game: &OldGame) -> Option<Id> {
        let tournament = self.tournament(record, old)?;
        let fixture = tournament.fixtures.get_mut(old.number.checked_sub(1)?)?;
        let seated = fixture.entrants.map(|entrant| old.tournament.entrants.get(entrant));
        let opener = record.board.opener();
        if fixture.record.is_none()
            && seated == [opener, opener.other()].map(|mark| Some(&game.players[mark]))
        {
            record.kind = GameKind::Tournament(tournament.id);
            for (mark, entrant) in [opener, opener.other()].into_iter().zip(fixture.entrants) {
                record.players[mark] = tournament.entrants[entrant].player.clone();
            }
            fixture.game = record.id;
            fixture.record = Some(record.clone());
        }
        Some(tournament.id)
    }

    fn tournament(
        &mut self,
        record: &Record,
        OldFixture { tournament: old, .. }: &OldFixture,
    ) -> Option<&mut Tournament> {
        let id = old.id.parse().ok()?;
        if !(2..=8).contains(&old.entrants.len()) || !GAMES_A_PAIRING.contains(&old.games_a_pairing) {
            return None;
        }
        if !self.tournaments.iter().rev().any(|(known, _)| known.id == id) {
            let players = self.players(&old.entrants);
            let mut new =
                Tournament::new(record.board.clone(), players, System::RoundRobin, old.games_a_pairing);
            (new.id, new.revision, new.started) = (id, id, record.time);
            for (number, fixture) in (1..).zip(&mut new.fixtures) {
                fixture.game = Id(id.0.wrapping_add(number));
            }
            self.tournaments.push((new, record.time));
        }
        let (tournament, touched) = self.tournaments.iter_mut().rfind(|(known, _)| known.id == id)?;
        *touched = record.time.max(*touched);
        Some(tournament)
    }

    fn board(&mut self, old: OldBoard) -> Option<Arc<Board>> {
        let build = |old: &OldBoard| {
            let board = Board::new(old.name.0.clone(), text::from_rows(&old.rows).ok()?, old.k).ok()?;
            Some(Arc::new(board.opened_by(old.opens).numbered(old.numbering)))
        };
        self.boards.entry(old).or_insert_with_key(build).clone()
    }

    fn game(&mut self, id: Id, board: &Arc<Board>, old: &OldGame, kind: GameKind) -> Option<Game> {
        let moves: Vec<Square> =
            old.moves.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        let position = Position::replay(board.clone(), &moves).ok()?;
        if old.players.x == old.players.o || old.resigned.is_some() && position.outcome().is_some() {
            return None;
        }
        let [x, o] = self.players(&[old.players.x.clone(), old.players.o.clone()]).try_into().ok()?;
        Some(Game {
            id,
            kind,
            position,
            players: ByMark { x, o },
            resigned: old.resigned,
            assisted: old.assisted,
        })
    }

    /// Players who met. If two have names that now count as one, the later gets a number.
    fn players(&mut self, old: &[OldPlayer]) -> Vec<Player> {
        let mut players = Vec::new();
        for old in old {
            let mut player = match old {
                OldPlayer::Human(OldName(name)) => self.person(name.clone()),
                OldPlayer::Computer(level) => Player::Computer(*level),
            };
            if let OldPlayer::Human(OldName(name)) = old
                && players.contains(&player)
            {
                let start = clip(name.as_str(), Name::MAX_WIDTH - 2);
                player = self.person(Name::shortened(&format!("{start} {}", players.len() + 1)));
            }
            players.push(player);
        }
        players
    }

    fn person(&mut self, name: Name) -> Player {
        let id = Id(self.people.len() as u64 + 1);
        Player::Human(self.people.entry(name.key()).or_insert(Person { id, name }).clone())
    }
}
