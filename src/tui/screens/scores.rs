//! All-time records, past tournaments and past games.

use std::ops::Range;

use anyhow::Result;

use super::prompt::Prompt;
use super::review::ReviewScreen;
use super::round::RoundScreen;
use super::{Effect, Page, Screen};
use crate::engine::Direction;
use crate::play::{Command, Game, GameKind, Scores, Tournament};
use crate::store::{Database, Session};
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::widgets::{Notice, Selection};
use crate::wording::{TextTable, count, tables};

/// The most rows that show at once. Past games and tournaments are read this far on each side of the highlight.
const MOST_ROWS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ScoresTab {
    Players,
    Boards,
    Tournaments,
    Games,
}

impl ScoresTab {
    const ALL: [ScoresTab; 4] =
        [ScoresTab::Players, ScoresTab::Boards, ScoresTab::Tournaments, ScoresTab::Games];
    const NAMES: [&str; 4] = ["Players", "Boards", "Tournaments", "Games"];
}

/// The part of a long list that has been read, newest first. A bad row is `None`.
#[derive(PartialEq, Eq)]
struct LoadedRows<T> {
    first: usize,
    rows: Vec<Option<T>>,
    length: usize,
}

impl<T> LoadedRows<T> {
    const EMPTY: LoadedRows<T> = LoadedRows { first: 0, rows: Vec::new(), length: 0 };

    fn get(&self, row: usize) -> Option<&T> {
        self.rows.get(row.checked_sub(self.first)?)?.as_ref()
    }
}

pub struct ScoresScreen {
    tab: ScoresTab,
    selected: usize,
    scores: Scores,
    tournaments: LoadedRows<Tournament>,
    games: LoadedRows<Game>,
}

impl ScoresScreen {
    /// It is empty until it is refreshed, as every screen is when it opens.
    pub fn new() -> ScoresScreen {
        ScoresScreen {
            tab: ScoresTab::Players,
            selected: 0,
            scores: Scores::default(),
            tournaments: LoadedRows::EMPTY,
            games: LoadedRows::EMPTY,
        }
    }

    fn selection(&self) -> Selection {
        let length = match self.tab {
            ScoresTab::Players => self.scores.by_player.len(),
            ScoresTab::Boards => self.scores.by_board.len(),
            ScoresTab::Tournaments => self.tournaments.length,
            ScoresTab::Games => self.games.length,
        };
        Selection::new(self.selected, length)
    }

    /// The rows to hold. They change only once in many steps of the highlight.
    fn wanted_rows(&self) -> Range<usize> {
        let block = self.selected / MOST_ROWS * MOST_ROWS;
        block.saturating_sub(MOST_ROWS)..block + 2 * MOST_ROWS
    }

    /// Returns whether the rows differ from those that it had.
    fn read_rows(&mut self, database: &Database) -> Result<bool> {
        fn replace<T: PartialEq>(old: &mut T, new: T) -> bool {
            std::mem::replace(old, new) != *old
        }
        let (first, rows) = (self.wanted_rows().start, self.wanted_rows());
        Ok(match self.tab {
            ScoresTab::Players | ScoresTab::Boards => false,
            ScoresTab::Tournaments => {
                let (rows, length) = (database.tournaments(rows)?, database.tournament_count()?);
                replace(&mut self.tournaments, LoadedRows { first, rows, length })
            }
            ScoresTab::Games => {
                let (rows, length) = (database.games(rows)?, database.game_count()?);
                replace(&mut self.games, LoadedRows { first, rows, length })
            }
        })
    }

    fn text_table(&self, rows: Range<usize>) -> TextTable {
        match self.tab {
            ScoresTab::Players => tables::players(&self.scores.by_player[rows]),
            ScoresTab::Boards => tables::boards(&self.scores.by_board[rows]),
            ScoresTab::Tournaments => tables::tournaments(rows.map(|row| self.tournaments.get(row))),
            ScoresTab::Games => tables::games(rows.map(|row| self.games.get(row))),
        }
    }

    fn show(&mut self, tab: usize) {
        (self.tab, self.selected) = (ScoresTab::ALL[tab % ScoresTab::ALL.len()], 0);
    }

    fn open_selected(&self, is_review: bool) -> Option<Vec<Effect>> {
        let open_tournament =
            |id| vec![Effect::Do(Command::OpenTournament(id)), Effect::open(RoundScreen::default())];
        Some(match self.tab {
            ScoresTab::Players => vec![Prompt::rename(&self.scores.by_player.get(self.selected)?.0)],
            ScoresTab::Boards => vec![Prompt::rename(&self.scores.by_board.get(self.selected)?.1)],
            ScoresTab::Tournaments => open_tournament(self.tournaments.get(self.selected)?.id),
            ScoresTab::Games => {
                let game = self.games.get(self.selected)?;
                let (resume, review) =
                    (Effect::Do(Command::Resume(game.id)), Effect::open(ReviewScreen::new(game.clone())));
                match game.kind {
                    _ if game.is_over() => vec![review],
                    GameKind::Tournament(id) | GameKind::Reopened(id) => open_tournament(id),
                    _ if is_review => vec![resume, Effect::Do(Command::MarkAssisted), review],
                    _ => vec![resume, Effect::CloseAll],
                }
            }
        })
    }
}

impl Screen for ScoresScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Scores
    }

    fn refresh(&mut self, session: &Session) -> bool {
        let read = session.read(|database| {
            // The rows come first, so that a game that they find to be bad is left out of the totals.
            let (has_other_rows, scores) = (self.read_rows(database)?, database.scores()?);
            Ok(std::mem::replace(&mut self.scores, scores) != self.scores || has_other_rows)
        });
        read.unwrap_or(false)
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let before = (self.tab, self.wanted_rows());
        match input {
            Input::Action(Action::Back) => return vec![Effect::Close],
            Input::Action(Action::Remove) => {
                let afresh = [
                    Effect::Do(Command::FreshStart),
                    Effect::CloseAll,
                    Effect::tell("The score starts afresh; past games are kept."),
                ];
                return vec![Effect::ask("Start the score afresh?", afresh)];
            }
            Input::Action(Action::Review) if self.tab != ScoresTab::Games => {
                self.show(ScoresTab::Games as usize)
            }
            Input::Action(Action::Rename)
                if matches!(self.tab, ScoresTab::Tournaments | ScoresTab::Games) => {}
            Input::Action(action @ (Action::Select | Action::Review | Action::Rename)) => {
                return self.open_selected(action == Action::Review).unwrap_or_default();
            }
            Input::Row(row) if row == self.selected => return self.open_selected(false).unwrap_or_default(),
            Input::Action(Action::Move(Direction::RIGHT)) => self.show(self.tab as usize + 1),
            Input::Action(Action::Move(Direction::LEFT)) => {
                self.show(self.tab as usize + ScoresTab::ALL.len() - 1)
            }
            Input::Tab(tab) => self.show(tab),
            _ => self.selected = self.selection().after(&input).unwrap_or(self.selected),
        }
        if before == (self.tab, self.wanted_rows()) {
            return Vec::new();
        }
        Vec::from_iter(session.read(|database| self.read_rows(database)).err().map(Effect::refuse))
    }

    fn render(&mut self, page: &mut Page, _: &Session) {
        page.tabs("Scores", &ScoresTab::NAMES, self.tab as usize, &[]);

        let selection = self.selection();
        let area = page.content(selection.length.min(MOST_ROWS) as u16 + 3);
        page.table(area, ScoresTab::NAMES[self.tab as usize], selection, |rows, _| self.text_table(rows));
    }

    fn status(&self, _: &Session) -> Notice {
        Notice::plain(format!("{} on record.", count(self.scores.games as u64, "game")))
    }

    fn footer(&self, _: &Session) -> Vec<Action> {
        let open = match self.tab {
            ScoresTab::Games | ScoresTab::Tournaments => Action::Select,
            ScoresTab::Players | ScoresTab::Boards => Action::Rename,
        };
        vec![open, Action::Move(Direction::RIGHT), Action::Remove, Action::Help, Action::Back]
    }
}
