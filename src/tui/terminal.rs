//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout, Write};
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

pub struct FullScreen {
    /// Never dropped: after a hang-up its `Drop` would print to a dead terminal, and abort.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl FullScreen {
    pub fn open() -> io::Result<FullScreen> {
        // Buffered, so that a frame goes out in one write.
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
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
    // Clicks only: crossterm's own command also asks for a report of every movement.
    #[cfg(unix)]
    out.write_all(b"\x1b[?1000h\x1b[?1006h")?;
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
