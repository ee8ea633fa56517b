//! A tournament's table and its order of play, while it runs or once it is over.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span, Text};

use super::{Form, remedies};
use crate::engine;
use crate::engine::Direction;
use crate::play::{Act, Command, Contest, Fixture, Player, System, Tournament};
use crate::store::Session;
use crate::tui::geometry::centred;
use crate::tui::input::Input;
use crate::tui::keys::{Action, Context};
use crate::tui::notice::Notice;
use crate::tui::screens::memo::Memo;
use crate::tui::screens::{Effect, Page, Screen};
use crate::tui::theme::{FAINT, STRONG};
use crate::tui::widgets::{GridView, Header, Selection};
use crate::wording::{self, Grid, cross_table, fit, tables};

/// The order of play stands beside the table in a window this wide.
const WIDE: u16 = 80;
const SIDE_PANE: u16 = 28;
const LEAST_PANE: u16 = 6;

pub struct Standings {
    /// As it was when the screen opened. The one on the board is read afresh.
    opened: Tournament,
    is_on_order: bool,
    /// The row of the table, and of the order of play.
    selected: [usize; 2],
    /// How many of the table's columns of results have scrolled off to the left.
    scrolled: Option<usize>,
    has_more_columns: bool,
    /// By the session's revision, the rows in view and the columns scrolled off.
    table: Memo<(u64, Range<usize>, usize), Grid>,
}

impl Standings {
    pub fn of(tournament: &Tournament) -> Standings {
        Standings {
            opened: tournament.clone(),
            is_on_order: false,
            selected: [0; 2],
            scrolled: None,
            has_more_columns: false,
            table: Memo::default(),
        }
    }

    /// The tournament's game, if that is the one on the board. Only then can it be changed.
    fn contest<'a>(&self, session: &'a Session) -> Option<&'a Contest> {
        session.view().contest().filter(|contest| contest.tournament.id == self.opened.id)
    }

    fn tournament<'a>(&'a self, session: &'a Session) -> &'a Tournament {
        self.contest(session).map_or(&self.opened, |contest| &contest.tournament)
    }

    fn selection(&self, session: &Session) -> Selection {
        let tournament = self.tournament(session);
        let length =
            if self.is_on_order { order_of_play(tournament).len() } else { tournament.entrants.len() };
        Selection::new(self.selected[usize::from(self.is_on_order)], length)
    }

    fn act(&mut self, action: Action, contest: &Contest, session: &Session) -> Vec<Effect> {
        let (view, standings) = (session.view(), contest.tournament.standings());
        let row = &standings[self.selected[0].min(standings.len() - 1)];
        let act = match action {
            Action::Withdraw => Some(Act::ComeOrGo(row.entrant)),
            Action::AddEntrant => Some(Act::AddEntrant),
            Action::Postpone => Some(Act::Postpone),
            Action::Resign => Some(Act::Play),
            _ => None,
        };
        if let Some(Err(refusal)) = act.map(|act| view.allows(act)) {
            return vec![Effect::refuse(refusal)];
        }
        match action {
            // These are about the selected entrant, who must be seen to be selected.
            Action::Select | Action::Rename | Action::Withdraw if self.is_on_order => {
                self.is_on_order = false;
                Vec::new()
            }
            Action::Select => vec![Effect::open(remedies::for_entrant(session, contest, row.entrant))],
            Action::Rename => vec![remedies::correct_name(session, contest, row.entrant)],
            Action::Withdraw => remedies::coming_or_going(contest, row.entrant).1,
            Action::AddEntrant => vec![Effect::open(remedies::add())],
            Action::Postpone => remedies::postpone(contest),
            Action::Resign => vec![Effect::open(remedies::for_game(view, contest))],
            Action::Undo => remedies::take_back(view),
            Action::Rematch => vec![Effect::Do(Command::Rematch), Effect::CloseAll],
            Action::Remove => {
                let news = (!contest.tournament.is_over())
                    .then(|| Effect::tell("The tournament is kept: t resumes it."));
                [Effect::Do(Command::LeaveTournament), Effect::CloseAll].into_iter().chain(news).collect()
            }
            Action::Tournament => vec![Effect::Close, Effect::open(Form::new(session))],
            _ => Vec::new(),
        }
    }

    fn render_table(&mut self, frame: &mut Frame, page: &mut Page, area: Rect, session: &Session) {
        let selection = self.selection(session);
        let has_border = page.body.height >= 14;
        let area = if has_border { page.pane(frame, area, "Table") } else { area };
        let rows = selection.visible(GridView::rows_area(area));
        let tournament = self.contest(session).map_or(&self.opened, |contest| &contest.tournament);
        let table = |scrolled| cross_table(tournament, rows.clone(), scrolled);
        // A Swiss opens on its latest rounds.
        let is_cut = |grid| GridView { grid: &grid, selection, theme: page.theme }.is_cut(area);
        let last_two = if tournament.system == System::RoundRobin {
            0
        } else {
            tournament.rounds_paired().saturating_sub(2)
        };
        let scrolled = self.scrolled.unwrap_or_else(|| if is_cut(table(0)) { last_two } else { 0 });
        let grid = self.table.get((session.revision(), rows.clone(), scrolled), || table(scrolled));
        self.scrolled = Some(scrolled);
        let view = GridView { grid, selection, theme: page.theme };
        self.has_more_columns = view.is_cut(area);
        frame.render_stateful_widget(view, area, &mut page.clicks);
    }
}

/// Each pairing that is waiting, with when it is to be played. Then the byes of this round.
fn order_of_play(tournament: &Tournament) -> Vec<(String, Vec<&Player>)> {
    let mut pairings: Vec<&Fixture> = tournament.waiting().collect();
    pairings.dedup_by(|later, earlier| later.is_same_pairing(earlier));
    let round = pairings.first().map(|first| first.round);
    let row = |(turn, fixture): (usize, &Fixture)| {
        let when = match turn {
            0 => "Now".to_owned(),
            1 => "Next".to_owned(),
            _ if Some(fixture.round) == round => String::new(),
            _ => format!("R{}", fixture.round),
        };
        (when, tournament.players(fixture).to_vec())
    };
    let byes = tournament.byes.iter().filter(|bye| Some(bye.round) == round);
    let byes = byes.map(|bye| ("Bye".to_owned(), vec![&tournament.entrants[bye.entrant].player]));
    pairings.into_iter().enumerate().map(row).chain(byes).collect()
}

fn order_line((when, players): &(String, Vec<&Player>), width: u16) -> Line<'static> {
    let names: Vec<_> = players.iter().map(ToString::to_string).collect();
    let room = usize::from(width).saturating_sub("Next  v ".len());
    let shortest = names.iter().map(|name| engine::width(name)).min().unwrap_or(0);
    let cut = |name: &String| fit(name, room - shortest.min(room.div_ceil(2))).trim_end().to_owned();
    let who = names.iter().map(cut).collect::<Vec<_>>().join(" v ");
    Line::from_iter([
        Span::styled(format!("{when:5}"), FAINT),
        if when == "Now" { Span::styled(who, STRONG) } else { who.into() },
    ])
}

fn round_title(tournament: &Tournament) -> String {
    let next = tournament.waiting().next();
    next.map_or("All played".to_owned(), |next| format!("Round {} of {}", next.round, tournament.rounds()))
}

impl Screen for Standings {
    fn context(&self) -> Context {
        Context::Standings
    }

    fn handle(&mut self, input: Input, session: &Session) -> Vec<Effect> {
        let selection = self.selection(session);
        let input = if input == Input::Row(selection.row) { Action::Select.into() } else { input };
        if let Some(row) = selection.after(&input) {
            self.selected[usize::from(self.is_on_order)] = row;
            return Vec::new();
        }
        match (input, self.contest(session)) {
            (Input::Action(Action::Back), _) => return vec![Effect::Close],
            (Input::Tab(tab), _) => self.is_on_order = tab == 1,
            (Input::Action(Action::NextTab), _) => self.is_on_order ^= true,
            (Input::Action(Action::Move(Direction::RIGHT)), _) => {
                self.scrolled = self.scrolled.map(|by| by + usize::from(self.has_more_columns))
            }
            (Input::Action(Action::Move(_)), _) => {
                self.scrolled = self.scrolled.map(|by| by.saturating_sub(1))
            }
            (Input::Action(action), Some(contest)) => return self.act(action, contest, session),
            (Input::Action(Action::Select | Action::Resume), None) if !self.opened.is_over() => {
                return vec![
                    Effect::Do(Command::ResumeTournament(Box::new(self.opened.clone()))),
                    Effect::CloseAll,
                ];
            }
            (Input::Action(_), None) => {
                return vec![Effect::refuse("this tournament is not the one on the board")];
            }
            _ => {}
        }
        Vec::new()
    }

    fn render(&mut self, frame: &mut Frame, page: &mut Page, session: &Session) {
        let tournament = self.tournament(session);
        let (order, round, board) =
            (order_of_play(tournament), round_title(tournament), tables::board_name(&tournament.board));
        let system = if tournament.system == System::RoundRobin { "Round-robin" } else { "Swiss" };
        let notes = [&format!("{system} on {board}")[..], &board];
        let header = Header {
            title: "Tournament",
            tabs: &["Table", "To play"],
            selected: self.is_on_order.into(),
            notes: &notes,
            theme: page.theme,
        };
        frame.render_stateful_widget(header, page.header, &mut page.clicks);

        let rows = tournament.entrants.len().max(order.len()).max(11) as u16 + 3;
        let body = centred(page.body, 120, rows);
        if self.is_on_order {
            let (inside, selection) =
                (page.pane(frame, centred(body, 60, rows), &round), self.selection(session));
            let width = selection.text_area(inside).width;
            return page.rows(frame, inside, selection, |row| order_line(&order[row], width));
        }
        // The order of play goes under a short table and beside a long one, if there is room for it at all.
        let table_rows = tournament.entrants.len() as u16 + 3;
        let [table, side] = if order.is_empty() {
            [centred(body, 120, table_rows), Rect::ZERO]
        } else if table_rows + LEAST_PANE <= page.body.height {
            let body = centred(page.body, 90, table_rows + order.len() as u16 + 2);
            Layout::vertical([Constraint::Length(table_rows), Constraint::Fill(1)]).areas(body)
        } else {
            let width = if body.width >= WIDE { SIDE_PANE } else { 0 };
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(body)
        };
        let inside = page.pane(frame, side, &round);
        frame.render_widget(
            Text::from_iter(order.iter().take(inside.height.into()).map(|row| order_line(row, inside.width))),
            inside,
        );
        page.clicks.add(side, Input::Tab(1));
        self.render_table(frame, page, table, session);
    }

    fn status(&self, session: &Session) -> Notice {
        let tournament = self.tournament(session);
        if let Some(champions) = wording::champions(&tournament.champions()) {
            return Notice::result(champions);
        }
        let now =
            tournament.waiting().next().map(|now| wording::pairing(tournament, now)).unwrap_or_default();
        Notice::plain(format!("Game {} of {}: {now}", tournament.played() + 1, tournament.scheduled()))
    }

    fn footer(&self, session: &Session) -> Vec<Action> {
        use Action::{AddEntrant, Back, Help, Postpone, Rematch, Remove, Rename, Resign, Resume, Withdraw};
        let mut actions = match (self.contest(session).is_some(), self.tournament(session).is_over()) {
            (true, false) => vec![Postpone, Withdraw, AddEntrant, Rename, Resign],
            (true, true) => vec![Rematch, Remove, Rename, Action::Tournament],
            (false, false) => vec![Resume],
            (false, true) => Vec::new(),
        };
        actions.retain(|&action| action != Resign || session.view().allows(Act::Play).is_ok());
        if self.has_more_columns && !self.is_on_order {
            actions.push(Action::Move(Direction::RIGHT));
        }
        [actions, vec![Help, Back]].concat()
    }
}
