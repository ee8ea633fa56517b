//! The render loop. Every thread feeds one channel; the main thread drains it, then draws once.

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossterm::event::Event;

use super::terminal::FullScreen;
use super::{App, Exit, FirstScreen, Message, Options, keyboard};
use crate::store::Session;

/// How often the game looks for what other windows have done, and checks that its terminal is still there.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
/// During a flood of input, a frame is still drawn this often.
const LONGEST_BATCH: Duration = Duration::from_millis(30);

/// Plays until the player quits, or a signal ends it. The session comes back however it ends.
pub fn run(session: Session, options: Options, first: FirstScreen) -> (Session, Result<Exit>) {
    let (sender, inbox) = mpsc::channel();
    let mut app = App::new(session, options, first, sender.clone());
    let ending = take_over(&mut app, sender, &inbox);
    (app.into_session(), ending)
}

fn take_over(app: &mut App, sender: Sender<Message>, inbox: &Receiver<Message>) -> Result<Exit> {
    let panic_message = catch_panics(sender.clone());
    #[cfg(unix)]
    listen_for_signals(sender.clone())?;
    let mut screen = FullScreen::open()?;
    listen_to_terminal(sender);

    let ending = panic::catch_unwind(AssertUnwindSafe(|| render_loop(app, &mut screen, inbox)));
    drop(screen);
    if let Some(message) = panic_message.get() {
        bail!("internal error: {message}");
    }
    match ending {
        Ok(Ok(exit)) => Ok(exit),
        Ok(Err(error)) if io::stdin().is_terminal() => Err(error.into()),
        _ => Ok(Exit::Quit),
    }
}

fn render_loop(app: &mut App, screen: &mut FullScreen, inbox: &Receiver<Message>) -> io::Result<Exit> {
    draw(app, screen)?;
    let mut refreshed = Instant::now();
    loop {
        if refreshed.elapsed() >= REFRESH_INTERVAL {
            // A terminal that closes without a signal leaves the input thread spinning, and silent.
            if !io::stdin().is_terminal() {
                return Ok(Exit::Quit);
            }
            if app.refresh() {
                draw(app, screen)?;
            }
            refreshed = Instant::now();
        }
        let Ok(first) = inbox.recv_timeout(REFRESH_INTERVAL.saturating_sub(refreshed.elapsed())) else {
            continue;
        };
        let mut next = Some(first);
        let started = Instant::now();
        let mut is_stale = false;
        while let Some(message) = next {
            match &message {
                Message::Terminal(Event::Resize(..)) => screen.repaint()?,
                Message::Resumed => screen.resume()?,
                // A click is read against the screen as the keys before it have left it.
                Message::Terminal(Event::Mouse(_)) if is_stale => draw(app, screen)?,
                _ => {}
            }
            let exit = app.handle(message);
            is_stale = true;
            next = if exit.is_none() && started.elapsed() < LONGEST_BATCH {
                inbox.try_recv().ok()
            } else {
                None
            };
            match exit {
                Some(Exit::Suspend) => screen.suspend()?,
                Some(exit) => return Ok(exit),
                None => {}
            }
        }
        draw(app, screen)?;
    }
}

fn draw(app: &mut App, screen: &mut FullScreen) -> io::Result<()> {
    screen.draw(|frame| app.render(frame))?;
    // Only now, so that the frame does not compete with a search that is setting itself up.
    app.start_search();
    Ok(())
}

fn listen_to_terminal(sender: Sender<Message>) {
    thread::spawn(move || {
        while let Ok(events) = read_events() {
            if events.into_iter().any(|event| sender.send(Message::Terminal(event)).is_err()) {
                return;
            }
        }
        let _ = sender.send(Message::Exit(Exit::Quit));
    });
}

fn read_events() -> io::Result<Vec<Event>> {
    if cfg!(windows) {
        return keyboard::read_burst();
    }
    // A resize is heard as a signal instead: crossterm misses one that follows a sequence that it does not know.
    Ok(Vec::from_iter(Some(crossterm::event::read()?).filter(|event| !event.is_resize())))
}

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH])?;
    let message = |signal| match signal {
        SIGCONT => Message::Resumed,
        SIGWINCH => {
            let (columns, rows) = crossterm::terminal::size().unwrap_or_default();
            Message::Terminal(Event::Resize(columns, rows))
        }
        _ => Message::Exit(Exit::Signal(signal)),
    };
    thread::spawn(move || signals.forever().try_for_each(|signal| sender.send(message(signal)).ok()));
    Ok(())
}

/// A panic on any thread wakes the main one, which reports it once the terminal is restored.
fn catch_panics(sender: Sender<Message>) -> Arc<OnceLock<String>> {
    let message = Arc::new(OnceLock::new());
    let slot = Arc::clone(&message);
    panic::set_hook(Box::new(move |panic| {
        slot.get_or_init(|| panic.to_string());
        let _ = sender.send(Message::Exit(Exit::Quit));
    }));
    message
}
