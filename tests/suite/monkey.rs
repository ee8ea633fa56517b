//! Random keys, clicks and resizes through every screen.

use std::collections::HashSet;
use std::time::Duration;

use crossterm::event::Event;
use fastrand::Rng;
use ratatui::layout::Rect;
use tictactoe::engine::Outcome;
use tictactoe::tui::{Message, Options};

use crate::driver::{COLOURED, Driver};
use crate::playing::{scores, stored_games};
use crate::support::{board, cases};

const EVENTS_A_RUN: u64 = 2_500;

fn act(driver: &mut Driver, rng: &mut Rng) {
    let area = driver.buffer.area;
    let mut press =
        |keys: &str, rng: &mut Rng| driver.press(rng.choice(keys.chars().collect::<Vec<_>>()).unwrap());
    match rng.u8(..100) {
        0..45 => press("←→↑↓\n\n123456789", rng),
        45..52 => press("\x1b\x1b\x1b\x08\x7f⇟", rng),
        52..72 => press("vbnnnucdfgpsttiarezwwo\t?qmxyy+-<>[],0 名\u{301}", rng),
        72..76 => driver.drag_to(rng.u16(..=area.width), rng.u16(..=area.height)),
        76..97 => driver.click_at(rng.u16(..=area.width), rng.u16(..=area.height)),
        97 => driver.send(Message::Terminal(Event::Paste(
            (0..rng.usize(..40)).map(|_| rng.char(..'\u{3100}')).collect(),
        ))),
        98 => driver.send(Message::Terminal(Event::Paste(
            rng.choice(["1,1 2,2", "b2", "Ada,Ben,Cy\nDi"]).unwrap().to_owned(),
        ))),
        _ => {
            let (width, height) = match rng.u8(..20) {
                0..3 => (rng.u16(..45), rng.u16(..14)),
                3 => (rng.u16(..400), rng.u16(..120)),
                _ => (rng.u16(40..110), rng.u16(12..32)),
            };
            driver.buffer.resize(Rect::new(0, 0, width, height));
            driver.send(Message::Terminal(Event::Resize(width, height)));
        }
    }
}

#[test]
fn nothing_panics_and_the_scores_match_the_games_played() {
    let (mut total, mut titles) = (0, HashSet::new());
    for seed in 0..cases(20_000) / EVENTS_A_RUN {
        let mut rng = Rng::with_seed(seed);
        let mut driver = Driver::with(
            board("classic"),
            80,
            24,
            Options { think: Duration::from_millis(2), pause: Duration::ZERO, theme: COLOURED },
        );
        for event in 0..EVENTS_A_RUN {
            act(&mut driver, &mut rng);
            while let Ok(message) = driver.inbox.try_recv() {
                driver.send(message);
            }
            if event % 5 == 0 {
                let (text, screens) = (
                    driver.text(),
                    [
                        "Help",
                        "Boards",
                        "editor",
                        "Review",
                        "New tournament",
                        "Names",
                        "on record",
                        "larger",
                        "Puzzles",
                        "Round 1 of",
                    ],
                );
                titles.extend(screens.into_iter().filter(|title| text.contains(title)));
            }
        }

        let mut session = driver.app.into_session();
        assert_eq!(session.take_warnings(), [""; 0], "seed {seed}");
        let (scores, mut finished) = (scores(&session), stored_games(session.store()));
        finished.retain(|game| game.counts());
        assert_eq!(scores.games, finished.len(), "seed {seed}");
        for (player, tally) in &scores.by_player {
            let theirs =
                || finished.iter().filter(|game| [&game.players.x, &game.players.o].contains(&player));
            let wins = theirs()
                .filter(|game| {
                    game.outcome().and_then(Outcome::winner).is_some_and(|mark| game.players[mark] == *player)
                })
                .count();
            let ties = theirs().filter(|game| game.outcome() == Some(Outcome::Tied)).count();
            assert_eq!(
                [tally.wins, tally.ties, tally.losses].map(|count| count as usize),
                [wins, ties, theirs().count() - wins - ties]
            );
        }
        total += finished.len();
    }
    assert!(total >= 10 && titles.len() == 10, "{total} games, on {titles:?}");
}
