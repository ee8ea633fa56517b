//! A tournament's main screen: a round's pairings beside the table, and everything that an organiser does.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span, Text};

use super::menu::Menu;
use super::prompt::Prompt;
use super::tournament_form::TournamentForm;
use super::{Effect, Page, Screen};
use crate::engine::Direction;
use crate::play::{
    Command, Fixture, Id, Pairing, Person, Player, Refusal, System, Tournament, TournamentChange,
    TournamentError, View,
};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Keymap};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{Notice, Selection, wrapped};
use crate::wording::{self, count, tables, tournament as words};

/// The table stands beside the pairings in a window this wide.
const WIDE: u16 = 72;
/// The champion's trophy is drawn where there are this many rows for it and the table.
const TALL: u16 = 16;
/// What a pane's border and a table's headings take.
const FRAME_ROWS: u16 = 3;

const TROPHY: [&str; 5] = ["▄▀█████▀▄", "▀▄█████▄▀", "  ▀███▀  ", "    █    ", "  ▄███▄  "];
const ASCII_TROPHY: [&str; 5] = [".-=====-.", "(|     |)", "  \\   /  ", "   | |   ", "  =====  "];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum RoundTab {
    #[default]
    Round,
    Table,
}

const TABS: [RoundTab; 2] = [RoundTab::Round, RoundTab::Table];

#[derive(Default)]
pub struct RoundScreen {
    tab: RoundTab,
    /// The round on show, and its highlighted row: a pairing, or after those a bye.
    round: usize,
    row: usize,
    /// The tournament's current round at the last refresh, or `None` if it was over. The screen moves on with it.
    current_round: Option<usize>,
    /// The highlight in the table stays with an entrant when results from other windows move them.
    entrant: Option<usize>,
    /// How many of the table's columns of results have scrolled off to the left.
    scrolled: Option<usize>,
    has_more_columns: bool,
    /// The results that have been entered here, for undo.
    entered: Vec<Id>,
    /// Whether the highlight is to go on to the next open pairing, once its own has no game left.
    is_moving_on: bool,
    /// Someone who has just played here. Their row is highlighted, so that a stray key touches nobody else's.
    last_player: Option<usize>,
    /// Whether the window is too narrow for the status to name a pairing on one line.
    is_narrow: bool,
}

fn organise(change: TournamentChange) -> Effect {
    Effect::Do(Command::Organise(change))
}

impl RoundScreen {
    /// Carries out a command that opens a tournament, and then shows that.
    pub fn open_after(command: Command) -> Vec<Effect> {
        vec![Effect::Do(command), Effect::CloseAll, Effect::open(RoundScreen::default())]
    }

    pub fn after_game(view: &View) -> RoundScreen {
        RoundScreen {
            last_player: view.fixture().map(|fixture| fixture.entrants[0]),
            ..RoundScreen::default()
        }
    }

    fn selection(&self, tournament: &Tournament) -> Selection {
        match self.tab {
            RoundTab::Round => Selection::new(
                self.row,
                tournament.pairings(self.round).len() + tournament.byes_in(self.round).count(),
            ),
            RoundTab::Table => {
                let row = tournament.standings().iter().position(|row| Some(row.entrant) == self.entrant);
                Selection::new(row.unwrap_or(0), tournament.entrants.len())
            }
        }
    }

    fn pairing<'a>(&self, tournament: &'a Tournament) -> Option<Pairing<'a>> {
        tournament.pairings(self.round).into_iter().nth(self.row).filter(|_| self.tab == RoundTab::Round)
    }

    /// Whoever is in the highlighted row.
    fn highlighted(&self, tournament: &Tournament) -> Vec<usize> {
        match (self.tab, self.pairing(tournament)) {
            (RoundTab::Table, _) => vec![tournament.standings()[self.selection(tournament).row].entrant],
            (RoundTab::Round, Some(pairing)) => pairing.entrants.to_vec(),
            (RoundTab::Round, None) => {
                let bye = self.row.saturating_sub(tournament.pairings(self.round).len());
                Vec::from_iter(tournament.byes_in(self.round).nth(bye))
            }
        }
    }

    /// Shows a round, with the highlight on this window's own pairing or else the first that is free to play.
    fn show_round(&mut self, round: usize, view: &View, tournament: &Tournament) {
        self.round = round.min(tournament.rounds_paired()).max(1);
        let pairings = tournament.pairings(self.round);
        let player = view.fixture().map(|fixture| fixture.entrants[0]).or(self.last_player);
        let own = pairings.iter().position(|pairing| pairing.entrants.map(Some).contains(&player));
        self.row = own.or_else(|| next_open_row(&pairings, 0, view)).unwrap_or(0);
    }

    fn act(
        &mut self,
        action: Action,
        session: &Session,
        tournament: &Tournament,
    ) -> Result<Vec<Effect>, Refusal> {
        let view = session.view();
        if self.tab == RoundTab::Table {
            self.entrant = self.highlighted(tournament).pop();
        }
        self.is_moving_on = matches!(action, Action::Result(_) | Action::Withdraw);
        Ok(match (action, self.tab) {
            (Action::Move(Direction { right, .. }), RoundTab::Round) => {
                self.show_round(self.round.saturating_add_signed(right.into()), view, tournament);
                Vec::new()
            }
            (Action::Move(Direction { right, .. }), RoundTab::Table) => {
                let step = if right > 0 { self.has_more_columns.into() } else { -1 };
                self.scrolled = self.scrolled.map(|by| by.saturating_add_signed(step));
                Vec::new()
            }
            (Action::Select | Action::Result(_) | Action::Reopen, RoundTab::Table) => {
                // These are about a pairing, so they only bring up that of the highlighted entrant.
                let pairings = tournament.pairings(self.round);
                let entrant = self.highlighted(tournament)[0];
                self.row = pairings
                    .iter()
                    .position(|pairing| pairing.entrants.contains(&entrant))
                    .unwrap_or(self.row);
                self.tab = RoundTab::Round;
                Vec::new()
            }
            (Action::Select, _) => play(self.open_game(tournament)?, view, tournament),
            (Action::Result(winner), _) => self.enter_result(winner, view, tournament)?,
            (Action::Reopen, _) => {
                reopen_menu(&self.pairing(tournament).ok_or(TournamentError::NoResult)?, tournament)?
            }
            (Action::Undo, _) => self.undo(view, tournament)?,
            (Action::Rename, _) => {
                self.for_entrant("Correct a name", tournament, |each| correct_name(each, session, tournament))
            }
            (Action::Withdraw, _) => self.for_entrant("Withdraw or bring back", tournament, |each| {
                toggle_withdrawal(each, tournament)
            }),
            (Action::AddEntrant, _) => {
                tournament.check_unfinished()?;
                vec![Effect::open(Prompt::new(
                    "Add a late entrant",
                    "Results so far stand.",
                    "",
                    |text, _| {
                        let [enter, notice] = enter(text.parse()?);
                        Ok(vec![enter, Effect::Close, notice])
                    },
                ))]
            }
            (Action::EndTournament, _) => {
                tournament.check_unfinished()?;
                let round = tournament.last_complete_round()?;
                let question = words::end_question(tournament, round);
                vec![Effect::ask(question, [organise(TournamentChange::End(round))])]
            }
            (Action::Play, _) if !tournament.is_over() => {
                vec![Effect::refuse("finish this tournament first")]
            }
            (Action::Play, _) => RoundScreen::open_after(Command::StartTournament(
                tournament.board.clone(),
                tournament.rematch()?,
            )),
            (Action::NewGame, _) => vec![Effect::open(TournamentForm::new(session, RoundScreen::open_after))],
            (Action::Back, _) if view.tournament_in_play().is_some() => vec![Effect::Close],
            (Action::Back, _) => {
                let notice =
                    (!tournament.is_over()).then(|| Effect::tell("The tournament is kept: t opens it."));
                [Effect::Do(Command::LeaveTournament), Effect::Close].into_iter().chain(notice).collect()
            }
            _ => Vec::new(),
        })
    }

    fn open_game<'a>(&self, tournament: &'a Tournament) -> Result<&'a Fixture, TournamentError> {
        self.pairing(tournament).and_then(|pairing| pairing.next_game()).ok_or(TournamentError::NoOpenGame)
    }

    /// `winner` is the side of the row that won, or `None` for a tie.
    fn enter_result(
        &mut self,
        winner: Option<usize>,
        view: &View,
        tournament: &Tournament,
    ) -> Result<Vec<Effect>, Refusal> {
        let (fixture, pairings) = (self.open_game(tournament)?, tournament.pairings(self.round));
        let pairing = &pairings[self.row];
        let decision = fixture.decision_for(winner.map(|side| pairing.entrants[side]));
        let result = words::result(tournament, &Fixture { decision: Some(decision), ..fixture.clone() });
        let mut effects = vec![organise(TournamentChange::Decide(fixture.id, decision))];
        // After the last game of all, the status names the champion.
        if tournament.played() + 1 < tournament.scheduled() {
            let ends_round =
                pairings.iter().flat_map(|pairing| &pairing.fixtures).filter(|game| game.is_open()).count()
                    == 1;
            let round = if ends_round { format!(" That ends round {}.", self.round) } else { String::new() };
            effects.push(Effect::tell(format!("{result}.{round} u undoes it.")));
        }
        self.entered.push(fixture.id);
        self.last_player = None;
        if fixture.is_under_way() || view.is_played_elsewhere(fixture) {
            return Ok(vec![Effect::ask(
                format!("That game has been started. Enter that {result}?"),
                effects,
            )]);
        }
        Ok(effects)
    }

    /// Reopens the last result that was entered here, and goes back to its row.
    fn undo(&mut self, view: &View, tournament: &Tournament) -> Result<Vec<Effect>, Refusal> {
        let still_entered =
            |id| tournament.fixture(id).filter(|fixture| fixture.decision.is_some() && fixture.is_played());
        let mut entered = std::iter::from_fn(|| self.entered.pop());
        let Some(fixture) = entered.find_map(still_entered) else {
            return Ok(vec![Effect::refuse("no result has been entered here; o reopens any")]);
        };
        self.show_round(fixture.round, view, tournament);
        let pairings = tournament.pairings(self.round);
        self.row = pairings.iter().position(|pairing| pairing.fixtures.contains(&fixture)).unwrap_or(0);
        self.tab = RoundTab::Round;
        Ok(reopen(fixture, tournament))
    }

    /// Does something to the highlighted entrant, or offers it for each of a pairing.
    fn for_entrant(
        &self,
        title: &str,
        tournament: &Tournament,
        item: impl Fn(usize) -> (String, Vec<Effect>),
    ) -> Vec<Effect> {
        let mut items: Vec<_> = self.highlighted(tournament).into_iter().map(item).collect();
        match items.pop_if(|_| self.pairing(tournament).is_none()) {
            Some((_, effects)) => effects,
            None => vec![Effect::open(Menu::new(title, items))],
        }
    }

    fn render_round(&self, page: &mut Page, area: Rect, view: &View, tournament: &Tournament) {
        let selection = self.selection(tournament);
        let pairings =
            words::round_table(tournament, self.round, |fixture| view.is_played_elsewhere(fixture));
        let mut side = Rect::ZERO;
        let mut area = area;
        if area.width >= WIDE {
            let standings = words::short_table(tournament);
            let side_width = (standings.width() as u16 + 4).min(area.width / 3);
            [area, side] =
                Layout::horizontal([Constraint::Fill(1), Constraint::Length(side_width)]).areas(area);
            let inside = page.pane(side, "Table");
            let mut lines = standings.fitted(inside.width.into()).lines().into_iter().map(Line::from);
            let headings = lines.next().map(|headings| headings.style(FAINT));
            page.draw(Text::from_iter(headings.into_iter().chain(lines)), inside);
        }
        page.clicks.add(side, Input::Tab(RoundTab::Table as usize));
        page.table(area, "Pairings", selection, |rows, _| pairings.slice(rows));
    }

    fn render_table(&mut self, page: &mut Page, area: Rect, tournament: &Tournament) {
        page.table(area, "Table", self.selection(tournament), |rows, width| {
            let table = |scrolled| words::cross_table(tournament, rows.clone(), scrolled);
            let scrolled = *self.scrolled.get_or_insert_with(|| {
                // A Swiss opens on its latest rounds.
                let is_swiss = tournament.system != System::RoundRobin;
                if is_swiss && table(0).loses_columns_in(width) {
                    tournament.rounds_paired().saturating_sub(2)
                } else {
                    0
                }
            });
            let table = table(scrolled);
            self.has_more_columns = table.loses_columns_in(width);
            table
        });
    }
}

/// The first pairing from a row on, and then from the top, that has a game to play and is not being played.
fn next_open_row(pairings: &[Pairing], from: usize, view: &View) -> Option<usize> {
    let is_free =
        |&row: &usize| pairings[row].next_game().is_some_and(|game| !view.is_played_elsewhere(game));
    (from..pairings.len()).chain(0..from.min(pairings.len())).find(is_free)
}

fn play(fixture: &Fixture, view: &View, tournament: &Tournament) -> Vec<Effect> {
    let play =
        |is_forced| vec![Effect::Do(Command::PlayFixture { id: fixture.id, is_forced }), Effect::CloseAll];
    if !view.is_taken(fixture) {
        return play(false);
    }
    vec![Effect::ask(words::elsewhere_question(tournament, fixture), play(true))]
}

fn reopen_menu(pairing: &Pairing, tournament: &Tournament) -> Result<Vec<Effect>, TournamentError> {
    let results = (1..).zip(&pairing.fixtures).filter(|(_, fixture)| !fixture.is_open());
    let item = |(number, fixture): (usize, &&Fixture)| {
        (format!("Game {number}: {}", words::result(tournament, fixture)), reopen(fixture, tournament))
    };
    let items: Vec<_> = results.map(item).collect();
    if items.is_empty() {
        Err(TournamentError::NoResult)
    } else {
        Ok(vec![Effect::open(Menu::new("Reopen a result", items))])
    }
}

fn reopen(fixture: &Fixture, tournament: &Tournament) -> Vec<Effect> {
    let notice = format!("Reopened: {}.", words::result(tournament, fixture));
    vec![organise(TournamentChange::Reopen(fixture.id)), Effect::tell(notice)]
}

/// Renames an entrant. One who has played elsewhere may be another person, whose name was typed by mistake, so then
/// only this tournament's games go to the new name.
fn correct_name(entrant: usize, session: &Session, tournament: &Tournament) -> (String, Vec<Effect>) {
    let player = tournament.player(entrant);
    let title = format!("Rename {player}");
    let has_history = |person: &&Person| {
        session.read(|database| database.has_other_history(person.id, tournament.id)).unwrap_or(true)
    };
    let Some(person) = player.person().filter(has_history).cloned() else {
        return (title, vec![Prompt::rename(player)]);
    };
    let prompt =
        Prompt::new(&title, "Only this tournament's games follow.", &player.to_string(), move |text, _| {
            let name = Person::read_name(text)?;
            let correction = match name.resembles(person.name.as_str()) {
                true => Effect::Do(Command::Rename(person.clone(), name)),
                false => organise(TournamentChange::Replace(entrant, name)),
            };
            Ok(vec![correction, Effect::Close])
        });
    (title, vec![Effect::open(prompt)])
}

fn toggle_withdrawal(entrant: usize, tournament: &Tournament) -> (String, Vec<Effect>) {
    let player = tournament.player(entrant);
    if tournament.entrants[entrant].withdrawn {
        return (format!("Bring {player} back"), enter(player.clone()).into());
    }
    let withdraw =
        [organise(TournamentChange::Withdraw(entrant)), Effect::tell(format!("{player} has withdrawn."))];
    (format!("Withdraw {player}"), vec![Effect::ask(format!("Withdraw {player}?"), withdraw)])
}

fn enter(player: Player) -> [Effect; 2] {
    let notice = Effect::tell(format!("{player} is in."));
    [organise(TournamentChange::Enter(player)), notice]
}

/// Draws the trophy with the champions' names beside it.
fn render_champions(page: &mut Page, area: Rect, tournament: &Tournament) {
    let theme = page.theme;
    let (champions, standings) = (tournament.champions(), tournament.standings());
    let title = if champions.len() == 1 { "C H A M P I O N" } else { "C H A M P I O N S" };
    let points = standings.first().map(|first| first.tally.points).unwrap_or_default();
    let summary = format!("{points} points after {}", count(tournament.rounds() as u64, "round"));
    let names = words::champion_names(&champions);
    let lines = vec![
        Line::styled(title, theme.highlight()),
        Line::default(),
        Line::styled(names, STRONG),
        summary.into(),
    ];

    let trophy =
        Text::from_iter(theme.glyph(TROPHY, ASCII_TROPHY).map(|row| Span::styled(row, theme.gold())));
    let trophy_width = trophy.width() as u16 + 3;
    let text_width = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
    let both = centred(area, trophy_width + text_width, area.height);
    let [left, right] =
        Layout::horizontal([Constraint::Length(trophy_width), Constraint::Fill(1)]).areas(both);
    page.draw(trophy, left);
    page.draw(wrapped(lines, right.width).0, right);
}

impl Screen for RoundScreen {
    fn keymap(&self) -> Keymap {
        Keymap::Round
    }

    fn refresh(&mut self, session: &Session) -> bool {
        let Some(tournament) = &session.view().tournament else { return false };
        let current_round = (!tournament.is_over()).then(|| tournament.current_round());
        let is_new = self.round == 0;
        let has_moved_on = std::mem::replace(&mut self.current_round, current_round) != current_round;
        // A round that is still being entered stays on show, whatever is reopened in an earlier one.
        let is_complete = tournament.pairings(self.round).iter().all(|pairing| pairing.next_game().is_none());
        if is_new || has_moved_on && is_complete {
            self.show_round(tournament.current_round(), session.view(), tournament);
            self.tab = if tournament.is_over() { RoundTab::Table } else { self.tab };
            self.scrolled = None;
            self.is_moving_on = false;
        }
        if self.is_moving_on && self.open_game(tournament).is_err() {
            self.row =
                next_open_row(&tournament.pairings(self.round), self.row, session.view()).unwrap_or(self.row);
            self.is_moving_on = false;
        }
        false
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let Some(tournament) = &session.view().tournament else { return vec![Effect::Close] };
        self.is_moving_on = false;
        let selection = self.selection(tournament);
        let input = if input == Input::Row(selection.row) { Action::Select.into() } else { input };
        match (selection.after(&input), self.tab, input) {
            (Some(row), RoundTab::Round, _) => self.row = row,
            (Some(row), RoundTab::Table, _) => self.entrant = Some(tournament.standings()[row].entrant),
            (.., Input::Tab(tab)) => self.tab = TABS[tab % TABS.len()],
            (.., Input::Action(Action::NextTab)) => self.tab = TABS[1 - self.tab as usize],
            (.., Input::Action(action)) => {
                return self
                    .act(action, session, tournament)
                    .unwrap_or_else(|refusal| vec![Effect::refuse(refusal)]);
            }
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, page: &mut Page, session: &Session) {
        let Some(tournament) = &session.view().tournament else { return };
        let (round, board) = (
            format!("Round {} of {}", self.round, tournament.rounds()),
            tables::board_name(&tournament.board),
        );
        let system = if tournament.system == System::RoundRobin { "Round-robin" } else { "Swiss" };
        page.tabs(
            "Tournament",
            &[&round, "Table"],
            self.tab as usize,
            &[&format!("{system} on {board}"), &board],
        );

        self.is_narrow = page.body.width < WIDE;
        let has_trophy = tournament.is_over() && self.tab == RoundTab::Table && page.body.height >= TALL;
        let trophy_rows = if has_trophy { TROPHY.len() as u16 + 1 } else { 0 };
        let rows = tournament.entrants.len().max(self.selection(tournament).length) as u16 + FRAME_ROWS;
        let body = page.content(trophy_rows + rows);
        let [trophy, panes] =
            Layout::vertical([Constraint::Length(trophy_rows), Constraint::Fill(1)]).areas(body);
        if has_trophy {
            render_champions(page, trophy, tournament);
        }
        match self.tab {
            RoundTab::Round => self.render_round(page, panes, session.view(), tournament),
            RoundTab::Table => self.render_table(page, panes, tournament),
        }
    }

    fn status(&self, session: &Session) -> Notice {
        let Some(tournament) = &session.view().tournament else { return Notice::plain("") };
        let Some(pairing) = self.pairing(tournament) else {
            let print = "To print this: tictactoe scores --tournament";
            return match (words::champions(tournament), self.tab) {
                (Some(champions), _) => Notice::result(champions),
                (None, RoundTab::Round) => Notice::plain("A bye scores as a level pairing."),
                (None, RoundTab::Table) => Notice::plain(print),
            };
        };
        let Some(next) = pairing.next_game() else {
            let results =
                pairing.fixtures.iter().rev().take(2).rev().map(|fixture| words::result(tournament, fixture));
            return Notice::plain(format!("{}.", results.collect::<Vec<_>>().join("; ")));
        };
        let [first, second] = pairing.entrants.map(|entrant| tournament.player(entrant));
        let number = pairing.fixtures.iter().take_while(|fixture| fixture.id != next.id).count() + 1;
        let game = if pairing.fixtures.len() > 1 { format!("Game {number}: ") } else { String::new() };
        if self.is_narrow {
            return Notice::plain(format!("{game}1 or 2 for who won, 3 if tied."));
        }
        Notice::plain(format!("{game}1 if {first} won, 2 if {second} won."))
    }

    fn footer(&self, session: &Session) -> Vec<Action> {
        use Action::*;
        let Some(tournament) = &session.view().tournament else { return vec![Back] };
        let actions = match self.tab {
            RoundTab::Table if tournament.is_over() => vec![Play, NewGame, NextTab, Rename],
            RoundTab::Table => vec![NextTab, Withdraw, AddEntrant, Rename, EndTournament],
            RoundTab::Round if self.open_game(tournament).is_ok() => {
                vec![Select, Result(Some(0)), Result(Some(1)), Result(None), NextTab, Reopen]
            }
            RoundTab::Round => vec![Reopen, NextTab, Move(Direction::RIGHT), Withdraw, EndTournament],
        };
        [actions, vec![Help, Back]].concat()
    }

    fn aim(&self, session: &Session) -> String {
        let view = session.view();
        wording::aim(view.tournament.as_ref().map_or(view.board(), |tournament| &tournament.board))
    }
}
