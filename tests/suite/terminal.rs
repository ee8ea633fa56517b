//! The real binary on a pty.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use portable_pty::native_pty_system;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;
use tictactoe::store::{Scope, Session, Store};
use tictactoe::tui::{self, FirstScreen, Options};
use vt100::MouseProtocolMode;

use crate::driver::COLOURED;
use crate::playing::{self, Playing, store_in, stored_games};
use crate::pty::{GAME, Pty, command, size, wait_for_end};
use crate::support::OPENER_WINS;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
/// A 4x4 game that the opener wins, and the key for the next.
const TYPED_GAME: &str = "1,1\r2,1\r1,2\r2,2\r1,3\rn";

fn launch(data: &Path, args: &[&str]) -> Pty {
    let mut pty = Pty::spawn(command(GAME, args, data), size(80, 24));
    pty.wait_for("q quit");
    pty
}

fn games_counted(data: &Path) -> usize {
    stored_games(&store_in(data)).iter().filter(|game| game.counts()).count()
}

/// The wins of the two unnamed players, as the pane shows them.
fn games_drawn(pty: &Pty) -> usize {
    let screen = pty.text();
    let wins_of = |name| {
        screen.lines().find_map(|line| line.split_once(name)?.1.split_whitespace().next()?.parse().ok())
    };
    ["Player 1  ", "Player 2  "].into_iter().map(|name| wins_of(name).unwrap_or(0)).sum()
}

fn signal(pty: &Pty, signal: Signal) {
    kill_process(Pid::from_raw(pty.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
}

fn has_screen_back(pty: &Pty) -> bool {
    let screen = pty.terminal.screen();
    let is_plain = !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste();
    is_plain && screen.mouse_protocol_mode() == MouseProtocolMode::None
}

fn is_cooked(pty: &Pty) -> bool {
    format!("{:?}", pty.master.get_termios().unwrap().local_flags).contains("ICANON")
}

#[test]
fn a_whole_game_of_classic_by_arrows_and_enter() {
    let data = tempdir().unwrap();
    let mut pty = launch(data.path(), &[]);
    // The corner, then the squares next to it: the centre and a block are the only replies, and then it wins.
    pty.send(&[UP, LEFT, "\r"].concat()).wait_for("I chose 5");
    pty.send(&[RIGHT, "\r"].concat()).wait_for("I chose 3");
    pty.send(&[DOWN, LEFT, "\r"].concat())
        .wait_for("The computer wins")
        .wait_for("You                0  1  0   0");
    assert!(pty.send("q").wait_for_exit().success());
    assert_eq!(games_counted(data.path()), 1);
}

#[test]
fn a_whole_game_of_4x4_by_arrows_and_enter_and_the_next_comes_back_after_a_restart() {
    let data = tempdir().unwrap();
    let mut pty = launch(data.path(), &["--names", "Ada,Ben"]);
    pty.send(&["v\r", UP, "\r", DOWN, RIGHT, "\r", UP, "\r", DOWN, RIGHT, "\r"].concat());
    pty.wait_for("Ada wins").wait_for("Ada                1  0  0   1").send("n4,4\rq").wait_for_exit();
    launch(data.path(), &[]).wait_for("[4x4]").wait_for("> O Ada                1  0  0   1");
}

#[test]
fn a_tournament_in_progress_comes_back_after_a_restart() {
    let data = tempdir().unwrap();
    launch(data.path(), &["4x4"]).send(&format!("t\x1bOQ\r{TYPED_GAME}2,2\rq")).wait_for_exit();
    launch(data.path(), &[]).wait_for("Round 2 of 2").wait_for("> O 1 Player 1         1  0  0   1");
}

#[test]
fn every_way_out_restores_the_terminal_and_keeps_the_game() {
    let ways = [Err("q"), Err("\x03"), Ok(Signal::TERM), Ok(Signal::INT), Ok(Signal::HUP), Ok(Signal::QUIT)];
    for way in ways {
        let data = tempdir().unwrap();
        let mut pty = launch(data.path(), &["gomoku", "--think", "60000"]);
        pty.send("\r").wait_for("Thinking");
        assert!(!has_screen_back(&pty) && !is_cooked(&pty));
        match way {
            Ok(which) => signal(&pty, which),
            Err(keys) => drop(pty.send(keys)),
        }
        assert_eq!(pty.wait_for_exit().signal().is_some(), way.is_ok(), "{way:?}");
        assert!(has_screen_back(&pty) && is_cooked(&pty), "{way:?}");
        assert_eq!(playing::launch(&store_in(data.path())).plies(), 1);
    }
}

/// The binary has no way to panic on demand, so this test runs itself on the pty as the game.
#[test]
fn a_panic_on_another_thread_restores_the_terminal_and_is_reported() {
    if let Some(data) = std::env::var_os("PANICKING_GAME") {
        std::thread::spawn(|| {
            while !crossterm::terminal::is_raw_mode_enabled().unwrap() {
                std::thread::yield_now();
            }
            panic!("a worker fell over");
        });
        let options = Options::new(Duration::ZERO, COLOURED);
        let error =
            tui::run(Session::open(&Store::at(data), Scope::Everything, 1), options, FirstScreen::Game)
                .1
                .unwrap_err();
        return println!("{error}");
    }
    let data = tempdir().unwrap();
    let mut game =
        command(std::env::current_exe().unwrap(), &["a_panic_on_another_thread", "--nocapture"], data.path());
    game.env("PANICKING_GAME", data.path());
    let mut pty = Pty::spawn(game, size(80, 24));
    pty.wait_for_exit();
    assert!(has_screen_back(&pty) && is_cooked(&pty));
    assert!(
        pty.text().contains("internal error") && pty.text().contains("a worker fell over"),
        "{}",
        pty.text()
    );
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back() {
    let data = tempdir().unwrap();
    let mut shell = Pty::spawn(command("sh", &["-i"], data.path()), size(80, 24));
    shell.send(&format!("'{GAME}' 4x4\n")).wait_for("q quit").send("\r").wait_for("Player 2 to move");
    shell.send("\x1a").wait_for("Stopped");
    assert!(has_screen_back(&shell));
    shell.send("fg\n").wait_for("Player 2 to move").send("1,1\r").wait_for("Player 1 to move");
    shell.send("q").wait_until(has_screen_back);
}

#[test]
fn closing_the_terminal_ends_the_game_with_or_without_a_signal() {
    for is_signalled in [true, false] {
        let data = tempdir().unwrap();
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut game = command(GAME, &[], data.path());
        game.set_controlling_tty(is_signalled);
        let mut child = pair.slave.spawn_command(game).unwrap();
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 1000]).unwrap();
        drop(pair);
        let status = wait_for_end(child.as_mut());
        assert!(status.success() || status.signal() == Some("Hangup"), "{status}");
    }
}

#[test]
fn a_burst_of_keys_is_played_to_the_end_with_no_further_key() {
    let data = tempdir().unwrap();
    let games = 10_000 / TYPED_GAME.len() + 1;
    let mut pty = launch(data.path(), &["4x4"]);
    pty.send(&(TYPED_GAME.repeat(games) + "s"));
    // Each mark is a commit, so on a slow disk the whole burst takes longer than one wait allows.
    for played in (0..games).step_by(100) {
        pty.wait_until(|pty| games_drawn(pty) >= played || pty.text().contains("on record"));
    }
    pty.wait_for(&format!("{games} games on record")).send("q").wait_for_exit();
    assert_eq!(games_counted(data.path()), games);
}

#[test]
fn a_paste_a_broken_mouse_report_and_a_click_at_zero_play_no_move() {
    let data = tempdir().unwrap();
    let mut pty = launch(data.path(), &["classic", "--vs", "human"]);
    pty.send("\x1b[200~123q\r\x1b[201~\x1b\x1b[<0;5;7M\x1b[<0;0;0M\x1b[<0;9999;9999M");
    // A real click, then Enter as CRLF.
    pty.send("\x1b[<0;35;18M\x1b[<0;35;18mk\r\nq").wait_for_exit();
    assert_eq!(
        tictactoe::engine::Square::list(stored_games(&store_in(data.path()))[0].position.moves()),
        "3,3 2,3"
    );
}

#[test]
fn a_resize_redraws_and_an_idle_game_writes_nothing() {
    let data = tempdir().unwrap();
    let mut pty = launch(data.path(), &[]);
    for (cols, rows, text) in [(30u16, 8u16, "larger"), (72, 20, "q quit")] {
        // crossterm does not know this sequence, and then waits for the next key.
        pty.send("\x1b[E");
        std::thread::sleep(Duration::from_millis(20));
        pty.terminal.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        pty.master.resize(size(cols, rows)).unwrap();
        pty.wait_for(text);
    }
    while pty.read(Duration::from_millis(300)) {}
    assert!(!pty.read(Duration::from_millis(1_200)));
}

#[test]
fn a_name_in_devanagari_leaves_nothing_behind() {
    let data = tempdir().unwrap();
    let mut pty = launch(data.path(), &["4x4", "--names", "प्रिया,Ben"]);
    pty.send(TYPED_GAME).wait_for("प्रिया beat").send("?").wait_for("Esc back");
    assert!(
        pty.text().chars().all(|letter| letter.is_ascii() || "╭─╮│╰╯".contains(letter)),
        "{}",
        pty.text()
    );
}

#[test]
fn no_color_writes_no_colours_and_the_cursor_is_still_reversed() {
    let data = tempdir().unwrap();
    let mut game = command(GAME, &["gomoku"], data.path());
    game.env("NO_COLOR", "1");
    let mut pty = Pty::spawn(game, size(80, 24));
    let screen = pty.wait_for("q quit").terminal.screen();
    let cells = || (1..24).flat_map(|row| (0..80).filter_map(move |col| screen.cell(row, col)));
    assert!(cells().all(|cell| cell.fgcolor() == vt100::Color::Default));
    assert_eq!(cells().filter(|cell| cell.inverse()).map(|cell| cell.contents()).collect::<String>(), " · ");
}

#[test]
fn a_dumb_terminal_gets_plain_mode_which_saves_its_scores() {
    let data = tempdir().unwrap();
    for score in ["Player 1 1,", "Player 1 2,"] {
        let mut game = command(GAME, &["4x4"], data.path());
        game.env("TERM", "dumb");
        let mut pty = Pty::spawn(game, size(80, 24));
        assert!(pty.send(TYPED_GAME).wait_for(score).send("\r").wait_for_exit().success());
        assert!(!pty.written.contains(&0x1b));
    }
}

#[test]
fn a_long_solve_shows_progress() {
    let data = tempdir().unwrap();
    let mut pty = Pty::spawn(command(GAME, &["solve", "gomoku"], data.path()), size(80, 24));
    assert!(pty.wait_for("Solving: ").text().contains(" positions in "));
}

#[test]
fn with_nowhere_to_save_the_game_plays_on_and_says_so() {
    let data = tempdir().unwrap();
    std::fs::write(data.path().join("tictactoe"), "").unwrap();
    let mut pty = Pty::spawn(command(GAME, &["4x4"], data.path()), size(120, 24));
    pty.wait_for("Not saving: ").send(TYPED_GAME).wait_for("not saving").wait_for("Player 1 beat");
    assert_eq!(pty.send("4,4\rq").wait_for_exit().exit_code(), 1);
    pty.wait_for(&format!("--moves \"{OPENER_WINS}\""))
        .wait_for("--moves \"4,4\"")
        .wait_for("not saved: cannot write");
}

#[test]
fn on_a_full_disk_both_modes_play_on_say_so_and_leave_the_terminal_as_it_was() {
    for (mode, last_keys) in [("", "q"), ("--plain", "\r")] {
        let data = tempdir().unwrap();
        let script = format!("ulimit -f 0; exec '{GAME}' 4x4 {mode}");
        let mut pty = Pty::spawn(command("sh", &["-c", &script], data.path()), size(80, 24));
        // In plain mode the warning may have scrolled away.
        let has_warned =
            |pty: &Pty| (pty.text() + &String::from_utf8_lossy(&pty.written)).contains("ot saving");
        pty.wait_for("Player 1").send(TYPED_GAME).wait_until(has_warned);
        assert!(
            pty.send(last_keys).wait_for_exit().exit_code() == 1 && pty.text().contains("not saved"),
            "{}",
            pty.text()
        );
        assert!(has_screen_back(&pty) && is_cooked(&pty));
    }
}

#[test]
fn plain_mode_saves_at_the_end_what_it_could_not_save_before() {
    let data = tempdir().unwrap();
    let obstacle = data.path().join("tictactoe");
    std::fs::write(&obstacle, "").unwrap();
    let mut pty = Pty::spawn(command(GAME, &["4x4", "--plain"], data.path()), size(80, 24));
    pty.send(TYPED_GAME).wait_for("Play again?");
    std::fs::remove_file(obstacle).unwrap();
    assert!(pty.send("\r").wait_for_exit().success() && games_counted(data.path()) == 1);
}

#[test]
fn damage_and_a_failure_to_save_are_both_seen() {
    let data = playing::sample("saved-v1");
    std::fs::write(data.path().join("tictactoe/state.jsonl"), "scribble").unwrap();
    let script = format!("ulimit -f 0; exec '{GAME}' 4x4");
    let mut pty = Pty::spawn(command("sh", &["-c", &script], data.path()), size(120, 30));
    pty.wait_for("Not saving: ").wait_for("Line 1 of state.jsonl is damaged");
}

#[test]
fn two_copies_at_once_lose_none_of_their_games() {
    let data = tempdir().unwrap();
    let mut copies = [0; 2].map(|_| launch(data.path(), &["4x4"]));
    for _ in 0..20 {
        copies.iter_mut().for_each(|copy| _ = copy.send(TYPED_GAME));
        std::thread::sleep(Duration::from_millis(2));
    }
    copies.iter_mut().for_each(|copy| _ = copy.send("q").wait_for_exit());
    assert_eq!(games_counted(data.path()), 40);
}

#[test]
fn an_open_screen_follows_a_game_that_is_played_in_another_window() {
    let data = tempdir().unwrap();
    let mut playing = launch(data.path(), &["4x4"]);
    playing.send("1,1\r").wait_for("Player 2 to move");
    let mut watching = launch(data.path(), &[]);
    playing.send("2,1\r1,2\r2,2\r1,3\r");
    watching.wait_for("Player 1 wins").wait_for("Player 1 beat");
}

/// The opener always wins and the two swap after each game, so the settings show whether an odd or an even
/// number have finished. The record must agree with it after any kill, and hold every mark that was drawn.
#[test]
fn after_a_kill_every_mark_that_was_drawn_is_in_the_record_and_the_settings_are_in_step() {
    let data = tempdir().unwrap();
    let (mut rng, mut games) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..25 {
        let mut pty = launch(data.path(), &["4x4"]);
        pty.send("n")
            .send(TYPED_GAME)
            .wait_until(|pty| games_drawn(pty) > games && !pty.text().contains("Moves"));
        for key in TYPED_GAME.repeat(4).split_inclusive('\r').take(rng.usize(1..20)) {
            pty.send(key);
            std::thread::sleep(Duration::from_micros(rng.u64(..2_000)));
        }
        signal(&pty, Signal::KILL);
        pty.wait_for_exit();
        // The pane lists the moves of the game on the board, and the games that each has won.
        let screen = pty.text();
        let drawn_moves =
            OPENER_WINS.split(' ').filter(|square| screen.contains(&format!(" {square} "))).count();
        let drawn_games = games_drawn(&pty);

        let later = playing::launch(&store_in(data.path()));
        let saved_games = playing::scores(&later).games;
        assert!(saved_games >= games.max(drawn_games), "{screen}");
        assert!(saved_games > drawn_games || drawn_moves == 5 || later.plies() >= drawn_moves, "{screen}");
        games = saved_games;
        assert_eq!(later.view().setup().swapped, games % 2 == 1);
    }
    let files = std::fs::read_dir(data.path().join("tictactoe")).unwrap().flatten();
    assert!(
        games > 0
            && files.map(|file| file.file_name()).all(|name| name.to_string_lossy().starts_with("games.db"))
    );
}

#[test]
fn modes_that_another_program_left_on_are_turned_off() {
    let data = tempdir().unwrap();
    let script = format!("printf '\\033=\\033[?1003h'; exec '{GAME}'");
    let mut pty = Pty::spawn(command("sh", &["-c", &script], data.path()), size(80, 24));
    let screen = pty.wait_for("q quit").terminal.screen();
    assert!(!screen.application_keypad() && screen.mouse_protocol_mode() == MouseProtocolMode::ButtonMotion);
}

#[test]
fn a_basic_terminal_or_an_old_locale_is_sent_only_what_it_has() {
    for (variable, value, has_many_colours) in [("TERM", "linux", false), ("LC_ALL", "C", true)] {
        let data = tempdir().unwrap();
        let mut game = command(GAME, &["4x4"], data.path());
        game.env(variable, value);
        let mut pty = Pty::spawn(game, size(80, 24));
        pty.wait_for("q quit").send("1,1\r2,2\r?").wait_for("Esc back");
        let written = String::from_utf8_lossy(&pty.written);
        assert!(written.is_ascii() && written.contains("38;5;") == has_many_colours, "{variable}");
        assert!(has_many_colours || written.contains("\x1b[31"));
    }
}

#[test]
fn a_terminal_with_no_size_gets_plain_mode() {
    let data = tempdir().unwrap();
    let script = format!("stty rows 0 cols 0; exec '{GAME}'");
    Pty::spawn(command("sh", &["-c", &script], data.path()), size(80, 24)).wait_for("Your move?");
}
