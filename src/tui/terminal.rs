//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::time::Duration;

use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::execute;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// Long enough for mouse reports that are on their way to be read here, and not echoed by the shell.
const SETTLE: Duration = Duration::from_millis(30);

/// Undoes what another program may have left on: the keypad's application mode, another character set,
/// insert mode, margins, styles, reports of every movement, and xterm's other way of sending keys.
#[cfg(unix)]
const USUAL_MODES: &[u8] = b"\x1b>\x1b(B\x0f\x1b[4l\x1b[?6l\x1b[r\x1b[?1003l\x1b[>4m\x1b[m";

/// Whether there is a screen to draw on. A serial line, or a pty that nobody has sized, reports none.
pub fn has_size() -> bool {
    crossterm::terminal::size().is_ok_and(|(columns, rows)| columns > 0 && rows > 0)
}

/// Holds each frame back, so that it goes out in one write.
#[derive(Default)]
struct FrameWriter(Vec<u8>);

impl Write for FrameWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(with_basic_colours(&String::from_utf8_lossy(&self.0)).as_bytes())?;
        self.0.clear();
        out.flush()
    }
}

/// crossterm names even the eight basic colours by their number among 256, which a basic terminal lacks.
fn with_basic_colours(frame: &str) -> String {
    let mut parts = frame.split("\x1b[38;5;");
    let mut basic = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        basic +=
            if matches!(part.as_bytes(), [b'0'..=b'7', b';' | b'm', ..]) { "\x1b[3" } else { "\x1b[38;5;" };
        basic += part;
    }
    basic
}

pub struct FullScreen {
    /// Never dropped: after a hang-up its `Drop` would print to a dead terminal, and abort.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<FrameWriter>>>,
}

impl FullScreen {
    pub fn open() -> io::Result<FullScreen> {
        let backend = CrosstermBackend::new(FrameWriter::default());
        let screen = FullScreen { terminal: ManuallyDrop::new(Terminal::new(backend)?) };
        enter()?;
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.terminal.draw(draw).map(drop)
    }

    /// Forgets what is on the screen. `Terminal::clear` would ask for the cursor, and the input thread
    /// would swallow the answer.
    pub fn repaint(&mut self) -> io::Result<()> {
        let size = self.terminal.size()?;
        self.terminal.resize(size.into())
    }

    /// Stops the job as the shell's Ctrl-Z would, and returns once it is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            leave();
            rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        }
        self.resume()
    }

    /// Takes the terminal again, whatever the shell did to it while the job was stopped.
    pub fn resume(&mut self) -> io::Result<()> {
        disable_raw_mode()?;
        enter()?;
        self.repaint()
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        leave();
    }
}

fn enter() -> io::Result<()> {
    enable_raw_mode()?;
    let mut out = io::stdout();
    execute!(out, EnterAlternateScreen)?;
    // This asks for clicks and drags. crossterm's own command would also ask for every other movement.
    #[cfg(unix)]
    out.write_all(&[USUAL_MODES, b"\x1b[?1000h\x1b[?1002h\x1b[?1006h"].concat())?;
    #[cfg(not(unix))]
    execute!(out, crossterm::event::EnableMouseCapture)?;
    // Not every console has it, and the game can do without.
    let _ = execute!(out, EnableBracketedPaste);
    out.flush()
}

/// Errors are ignored: the terminal may be gone, and each step is worth trying by itself.
fn leave() {
    let mut out = io::stdout();
    let _ = execute!(out, DisableMouseCapture);
    let _ = execute!(out, DisableBracketedPaste);
    let _ = execute!(out, LeaveAlternateScreen, Show);
    std::thread::sleep(SETTLE);
    let _ = disable_raw_mode();
}
