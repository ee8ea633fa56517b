//! Every score, derived from finished games. Adding a game costs the same however many there are, and
//! the games themselves are not held.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::{Hash, Hasher};

use super::{Change, Person, Player, PlayerId, Points, Tally};
use crate::engine::{Board, ByMark, Mark, Name, Numbering, Outcome, Shape};

/// What tells boards apart, without their tables of lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardTag {
    pub name: Name,
    pub k: u8,
    pub opener: Mark,
    pub numbering: Numbering,
    pub shape: Shape,
}

impl From<&Board> for BoardTag {
    fn from(board: &Board) -> BoardTag {
        BoardTag {
            name: board.name().clone(),
            k: board.k(),
            opener: board.opener(),
            numbering: board.numbering(),
            shape: board.shape().clone(),
        }
    }
}

impl Hash for BoardTag {
    /// Boards of one name are few, and a shape is slow to hash for every game of a long record.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// All that the scores need of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub players: ByMark<PlayerId>,
    pub outcome: Outcome,
}

impl Finish {
    pub fn winner(&self) -> Option<PlayerId> {
        self.outcome.winner().map(|mark| self.players[mark])
    }
}

/// The running score of two players on one board, since the last fresh start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Series {
    pub tallies: [Tally; 2],
    /// The last few games, newest first.
    pub latest: VecDeque<Finish>,
}

impl Series {
    const LATEST_KEPT: usize = 12;
}

#[derive(Clone, Debug, Default)]
struct OnBoard {
    by_player: HashMap<PlayerId, Tally>,
    /// The lesser player comes first.
    series: HashMap<[PlayerId; 2], Series>,
}

#[derive(Clone, Debug, Default)]
pub struct Scores {
    games: usize,
    players: HashMap<PlayerId, Player>,
    by_player: HashMap<PlayerId, Tally>,
    by_board: HashMap<BoardTag, OnBoard>,
}

impl Scores {
    /// Says what a player is called. It must be told of everyone whose games it counts.
    pub fn introduce(&mut self, player: &Player) {
        self.players.insert(player.id(), player.clone());
    }

    pub fn add(&mut self, board: &BoardTag, finish: Finish) {
        self.games += 1;
        let on_board = match self.by_board.get_mut(board) {
            Some(known) => known,
            None => self.by_board.entry(board.clone()).or_default(),
        };
        let mut marks = Mark::BOTH;
        marks.sort_by_key(|&mark| finish.players[mark]);
        let series = on_board.series.entry(marks.map(|mark| finish.players[mark])).or_default();
        series.latest.truncate(Series::LATEST_KEPT - 1);
        series.latest.push_front(finish);
        for (mark, running) in marks.into_iter().zip(&mut series.tallies) {
            let (player, earned) = (finish.players[mark], Points::earned(finish.outcome, mark));
            running.add(earned);
            on_board.by_player.entry(player).or_default().add(earned);
            self.by_player.entry(player).or_default().add(earned);
        }
    }

    pub fn start_afresh(&mut self) {
        self.by_board.values_mut().for_each(|on_board| on_board.series.clear());
    }

    /// Takes in a change, as far as that can be done without going through the games again.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Game { before, after } if before.outcome.is_none() => {
                if let Some(finish) = after.finish() {
                    self.introduce(&after.players.x);
                    self.introduce(&after.players.o);
                    self.add(&BoardTag::from(&*after.board), finish);
                }
            }
            Change::Renamed { person, name } => {
                self.introduce(&Player::Human(Person { id: person.id, name: name.clone() }));
            }
            Change::FreshStart => self.start_afresh(),
            _ => {}
        }
    }

    /// Everyone whose games have been counted.
    pub fn player_ids(&self) -> Vec<PlayerId> {
        self.by_player.keys().copied().collect()
    }

    /// How many games have been counted.
    pub fn games(&self) -> usize {
        self.games
    }

    /// The running score, with the tallies in the order of `players`.
    pub fn series(&self, board: &Board, players: [PlayerId; 2]) -> Series {
        let [first, second] = players;
        let on_board = self.by_board.get(&BoardTag::from(board));
        let known =
            on_board.and_then(|on_board| on_board.series.get(&[first.min(second), first.max(second)]));
        let mut series = known.cloned().unwrap_or_default();
        if first > second {
            series.tallies.reverse();
        }
        series
    }

    /// All-time records, best first.
    pub fn by_player(&self) -> Vec<(&Player, Tally)> {
        self.ranked(&self.by_player)
    }

    /// All-time records on each board, best first within a board.
    pub fn by_board(&self) -> Vec<(&BoardTag, &Player, Tally)> {
        let mut boards: Vec<_> = self.by_board.iter().collect();
        boards.sort_by_key(|&(board, _)| (&board.name, board.k, &board.shape));
        let mut rows = Vec::new();
        for (board, on_board) in boards {
            rows.extend(
                self.ranked(&on_board.by_player).into_iter().map(|(player, tally)| (board, player, tally)),
            );
        }
        rows
    }

    fn ranked(&self, tallies: &HashMap<PlayerId, Tally>) -> Vec<(&Player, Tally)> {
        let mut rows: Vec<_> =
            tallies.iter().filter_map(|(id, &tally)| Some((self.players.get(id)?, tally))).collect();
        rows.sort_by_key(|&(player, tally)| {
            (Reverse(tally.points), player.level(), player.person().map(|person| &person.name))
        });
        rows
    }
}
