//! Each widget on a buffer of its own.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Point, Rect};
use ratatui::widgets::{StatefulWidget, Widget};
use tui_input::InputRequest;

use tictactoe::engine::{Position, Square, builtin};
use tictactoe::play::{Command, View};
use tictactoe::tui::input::{Clicks, Input};
use tictactoe::tui::keys::{Action, Keymap};
use tictactoe::tui::theme::{Palette, Theme};
use tictactoe::tui::widgets::*;
use tictactoe::wording::{Column, TextTable};

use crate::driver::Driver;
use crate::playing::{Playing, names, new_session};
use crate::support::{board, rectangle};

const THEME: Theme = Theme { palette: Palette::Full, ascii: false };

/// Draws at every small size, none included, and checks that nothing strays outside. Returns the lines and
/// the state at the size asked for.
fn drawn<S: Default>(width: u16, height: u16, draw: impl Fn(Rect, &mut Buffer, &mut S)) -> (Vec<String>, S) {
    for (width, height) in (0..=width).flat_map(|width| (0..=height).map(move |height| (width, height))) {
        let area = Rect::new(2, 1, width, height);
        let mut buffer = Buffer::empty(Rect::new(0, 0, width + 4, height + 2));
        draw(area, &mut buffer, &mut S::default());
        let is_untouched = |at: Point| area.contains(at) || buffer[at] == ratatui::buffer::Cell::EMPTY;
        assert!(buffer.area.positions().all(is_untouched), "drawn outside {area}: {buffer:?}");
    }
    let (mut buffer, mut state) = (Buffer::empty(Rect::new(0, 0, width, height)), S::default());
    draw(buffer.area, &mut buffer, &mut state);
    let line =
        |row: Rect| row.positions().map(|at| buffer[at].symbol()).collect::<String>().trim_end().to_owned();
    (buffer.area.rows().map(line).collect(), state)
}

fn lines_of<W: Widget>(width: u16, height: u16, widget: impl Fn() -> W) -> Vec<String> {
    drawn::<()>(width, height, |area, buffer, ()| widget().render(area, buffer)).0
}

fn with_state<W: StatefulWidget<State: Default>>(
    width: u16,
    height: u16,
    widget: impl Fn() -> W,
) -> (Vec<String>, W::State) {
    drawn(width, height, |area, buffer, state| widget().render(area, buffer, state))
}

fn position(board: &str, moves: &str) -> Position {
    Position::from_list(Arc::new(builtin::find(board).unwrap().board()), moves).unwrap()
}

#[test]
fn a_board_frames_its_winning_line_and_says_what_is_where() {
    let won = position("classic", "1 4 2 5 3");
    let (lines, clicks) = with_state(13, 7, || BoardView::of(&won, THEME));
    assert_eq!(lines[..4], ["┏━━━┳━━━┳━━━┓", "┃ O ┃ O ┃ O ┃", "┗━━━┻━━━┻━━━┛", "│ X │ X │ 6 │"]);
    assert_eq!([(6, 3), (4, 3)].map(|point| clicks.cell_at(point.into())), [Some(Square::new(1, 1)), None]);
}

#[test]
fn a_wide_board_closes_up_and_scrolls_to_the_last_move() {
    let game = position("gomoku", "1,1 15,14");
    let (lines, _) = with_state(33, 3, || BoardView::of(&game, THEME));
    assert_eq!(lines[0], "    1 2 3 4 5 6 7 8 9  11  13  15");
    assert_eq!(lines[1], "14↑ · · · · · · · · · · · · · · ·");
    assert_eq!(lines[2], "15  · · · · · · · · · · · · ·•O ·");
}

#[test]
fn a_header_gives_up_its_note_then_its_title_then_the_ends_of_its_tabs() {
    let header = || Header {
        title: "Game",
        tabs: &["classic", "4x4"],
        selected: 1,
        notes: &["3 in a row", "k=3"],
        theme: THEME,
    };
    let lines = [34, 27, 20, 17].map(|width| with_state(width, 1, header).0.remove(0));
    assert_eq!(
        lines,
        [
            " Game   classic [4x4]  3 in a row",
            " Game   classic [4x4]  k=3",
            " classic [4x4]  k=3",
            " class [4x4] k=3"
        ]
    );
    assert_eq!(with_state(34, 1, header).1.at((17, 0).into()), Input::Tab(1));
}

#[test]
fn a_footer_keeps_its_last_two_keys() {
    let actions = [Action::Select, Action::Undo, Action::Help, Action::Quit];
    let footer = || Footer {
        bindings: actions.iter().filter_map(|&action| Keymap::Play.binding(action)).collect(),
        theme: THEME,
    };
    let (lines, clicks) = with_state(27, 1, footer);
    assert_eq!(
        (lines[0].as_str(), clicks.at((14, 0).into())),
        ("Enter place  ? help  q quit", Action::Help.into())
    );
}

#[test]
fn long_messages_wrap() {
    let notice = Notice::plain("Ada wins by resignation.");
    assert_eq!(lines_of(12, 2, || notice.paragraph(12, THEME).0), [" Ada wins by", "resignation."]);
    let small = Driver::new(board("classic"), 30, 2).text();
    assert_eq!(small.lines().nth(1).unwrap().trim(), "at least 40x12. q quits.");
}

#[test]
fn a_field_scrolls_with_its_caret() {
    let mut field = Field::suggesting("Player 1");
    field.handle(&Input::Paste("Ada\u{202e} Lovelace\n".to_owned()));
    assert_eq!(field.paragraph(9, true).1, 8);
    assert_eq!(lines_of(9, 1, || field.paragraph(9, true).0), ["Lovelace"]);
    field.handle(&Input::Edit(InputRequest::GoToStart));
    assert_eq!(lines_of(9, 1, || field.paragraph(9, true).0), ["Ada Lovel"]);
}

#[test]
fn a_long_list_shows_one_page_and_a_scrollbar() {
    let selection = Selection::new(4, 1_000_000);
    let (lines, clicks) = drawn(9, 3, |area, buffer, clicks: &mut Clicks| {
        let lines = selection.visible(area).map(|row| format!("row {row}").into()).collect();
        Rows { selection, lines, theme: THEME }.render(area, buffer, clicks);
    });
    assert_eq!(lines, ["  row 3 ↑", "> row 4 █", "  row 5 ↓"]);
    assert_eq!(
        [(3, 2), (8, 2)].map(|point| clicks.at(point.into())),
        [Input::Row(5), Action::PageDown.into()]
    );
}

#[test]
fn a_grid_lines_up_under_its_headings() {
    let rows = [["Ada", "1.5"], ["Ben", "10"]].map(|row| row.map(String::from).to_vec());
    let table = || TextTable::new([Column::text("Player"), Column::number("Pts")], rows.clone());
    let (lines, clicks) =
        with_state(16, 3, || TableView { table: table(), selection: Selection::new(1, 2), theme: THEME });
    assert_eq!(lines, ["  Player  Pts", "  Ada     1.5", "> Ben      10"]);
    assert_eq!(clicks.at((3, 1).into()), Input::Row(0));
}

#[test]
fn buttons_stand_side_by_side_and_take_clicks() {
    let (lines, clicks) = with_state(11, 1, || {
        let mut row = Buttons::default();
        row.text("Rows");
        row.button(" - ", Action::Resize(-1, 0));
        row.button("名 +", Action::Resize(1, 0));
        row
    });
    assert_eq!(lines, ["Rows - 名  +"]);
    assert_eq!(
        [3, 6, 10].map(|x| clicks.at((x, 0).into())),
        [Input::Click(None), Action::Resize(-1, 0).into(), Action::Resize(1, 0).into()]
    );
}

#[test]
fn the_editors_steppers_stand_in_rows_or_side_by_side() {
    // The verdict on these boards comes at once, so there is no search to wait out.
    let mut driver = Driver::new(rectangle(15, 15, 9), 80, 24);
    driver.keys("e").shows("Columns < 15 >").click(" > ").shows("Columns < 16 >");
    let mut driver = Driver::new(rectangle(15, 15, 9), 40, 12);
    driver.keys("e").shows("Rows - 15 + Cols < 15 > k [ 9 ]").click(" [ ").shows("k [ 8 ]");
}

/// A game of classic against the computer, which has won the last one.
fn view_of(name: &str) -> View {
    let mut session = new_session("classic");
    session.run(Command::Seat(names(name))).play("1 5 2 3 4 7").run(Command::NewGame).play("5 1 9");
    session.view().clone()
}

#[test]
fn a_score_is_as_large_as_fits() {
    let mut view = view_of("Ada");
    view.running_score.wins = [12, 0];
    let (lines, _) = with_state(27, 18, || Scoreboard::new(&view, THEME));
    assert_eq!(
        Vec::from_iter(lines[1..5].iter().map(|line| line.trim_matches('│')[1..].trim_end())),
        [" ▄█  ▀▀█         █▀█", "  █  █▀▀  ▀▀▀    █ █", " ▀▀▀ ▀▀▀         ▀▀▀", "   Ada        CPU hard"]
    );
}

#[test]
fn the_scoreboard_gives_each_player_one_line_and_folds_to_one() {
    let view = view_of("Grandma Wilhelmina");
    let scoreboard = || Scoreboard::new(&view, THEME);
    insta::assert_snapshot!(
        [with_state(32, 18, scoreboard).0, with_state(40, 1, scoreboard).0].concat().join("\n")
    );
}

#[test]
fn the_environment_says_which_colours_and_glyphs_there_are() {
    let cases = [
        ("TERM=xterm-256color", Palette::Full, false),
        ("TERM=xterm LANG=de_DE.utf8", Palette::Eight, false),
        ("TERM=xterm COLORTERM=truecolor LC_ALL=C LANG=en_US.UTF-8", Palette::Full, true),
        ("TERM=vte-256color LC_CTYPE=UTF-8 LANG=C NO_COLOR=1", Palette::None, false),
        ("TERM=screen LANG=ru_RU.KOI8-R", Palette::Eight, true),
        ("TERM=linux COLORTERM=1 LANG=C.UTF-8", Palette::Eight, true),
        ("TERM=xterm LANG=en_IN", Palette::Eight, false),
        ("TERM=xterm LANG=sr_RS.UTF-8@latin", Palette::Eight, false),
        ("LANG=POSIX", Palette::Eight, true),
        ("OS=Windows_NT", Palette::Full, false),
        ("TERM=vt220", Palette::None, true),
    ];
    for (variables, palette, ascii) in cases {
        let value =
            |name: &str| variables.split(' ').find_map(|each| each.strip_prefix(name)?.strip_prefix('='));
        let theme = Theme::from_variables(false, value("OS").is_some(), |name| {
            value(name).unwrap_or_default().to_owned()
        });
        assert_eq!((theme.palette, theme.ascii), (palette, ascii), "{variables}");
    }
}
