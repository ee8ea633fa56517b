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
use super::{App, Exit, Message, Options};
use crate::play::{Session, Snapshot};
use crate::store::{Loaded, Saver, Store};

/// How often an idle game checks that its terminal is still there.
const PULSE: Duration = Duration::from_secs(1);
/// During a flood of input, a frame is still drawn this often.
const LONGEST_BATCH: Duration = Duration::from_millis(30);

/// Plays until the player quits. Returns the reason, if something could not be saved.
///
/// `saved` is what the store held before the arguments changed the session.
pub fn run(
    session: Session,
    store: &Store,
    saved: Loaded<Snapshot>,
    options: Options,
) -> Result<Option<anyhow::Error>> {
    let (sender, inbox) = mpsc::channel();
    let panic_message = catch_panics(sender.clone());
    #[cfg(unix)]
    listen_for_signals(sender.clone())?;
    let mut screen = FullScreen::open()?;
    listen_to_terminal(sender.clone())?;

    let Loaded { value: saved, problems } = saved;
    let (reporter, is_changed) = (sender.clone(), session.snapshot() != saved);
    let saver =
        Saver::start(store.clone(), saved, move |failure| drop(reporter.send(Message::Saving(failure))));
    if is_changed {
        saver.save(session.snapshot(), Vec::new());
    }
    let mut app = App::new(session, store.clone(), options, sender.clone());
    let ending = panic::catch_unwind(AssertUnwindSafe(|| {
        // The record is read after the first frame and in the background, so a long one delays nothing.
        draw(&mut app, &mut screen)?;
        read_history(store.clone(), problems, sender);
        render_loop(&mut app, &mut screen, &inbox, &saver)
    }));

    // An error may have cut the loop short, just after a game ended.
    save(&mut app, &saver);
    drop(app);
    drop(screen);
    let unsaved = saver.finish().err();
    if let Some(message) = panic_message.get() {
        bail!("internal error: {message}");
    }
    match ending {
        // So that whoever sent the signal sees the program die of it.
        #[cfg(unix)]
        Ok(Ok(Exit::Signal(signal))) => signal_hook::low_level::emulate_default_handler(signal)?,
        Ok(Err(error)) if io::stdin().is_terminal() => return Err(error.into()),
        _ => {}
    }
    Ok(unsaved)
}

fn render_loop(
    app: &mut App,
    screen: &mut FullScreen,
    inbox: &Receiver<Message>,
    saver: &Saver,
) -> io::Result<Exit> {
    loop {
        let mut next = Some(wait(inbox));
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
            if next.is_none() {
                save(app, saver);
            }
            match exit {
                Some(Exit::Suspend) => screen.suspend()?,
                Some(exit) => return Ok(exit),
                None => {}
            }
        }
        draw(app, screen)?;
    }
}

fn save(app: &mut App, saver: &Saver) {
    if let Some((snapshot, entries)) = app.take_unsaved() {
        saver.save(snapshot, entries);
    }
}

/// `known` are the problems met in loading the state, which the first save may have set aside by now.
fn read_history(store: Store, known: Vec<String>, sender: Sender<Message>) {
    thread::spawn(move || {
        let mut history = store.history();
        history.problems.retain(|problem| !known.contains(problem));
        history.problems.extend(known);
        let _ = sender.send(Message::History(Box::new(history)));
    });
}

fn draw(app: &mut App, screen: &mut FullScreen) -> io::Result<()> {
    app.start_search();
    screen.draw(|frame| {
        let layout = app.draw(frame.buffer_mut());
        app.set_layout(layout);
    })
}

fn wait(inbox: &Receiver<Message>) -> Message {
    loop {
        match inbox.recv_timeout(PULSE) {
            Ok(message) => return message,
            // A terminal that closes without a signal leaves the input thread spinning, and silent.
            Err(_) if !io::stdin().is_terminal() => return Message::Exit(Exit::Quit),
            Err(_) => {}
        }
    }
}

fn listen_to_terminal(sender: Sender<Message>) -> io::Result<()> {
    // crossterm only watches for resizes from its first call, which must come before the first frame.
    crossterm::event::poll(Duration::ZERO)?;
    thread::spawn(move || {
        while let Ok(event) = crossterm::event::read() {
            if sender.send(Message::Terminal(event)).is_err() {
                return;
            }
        }
        let _ = sender.send(Message::Exit(Exit::Quit));
    });
    Ok(())
}

#[cfg(unix)]
fn listen_for_signals(sender: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let message =
        |signal| if signal == SIGCONT { Message::Resumed } else { Message::Exit(Exit::Signal(signal)) };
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
