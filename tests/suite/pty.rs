//! A program on a pseudo-terminal, and the screen that a terminal would show for it.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use crate::text::squeezed;

pub const GAME: &str = env!("CARGO_BIN_EXE_tictactoe");
/// Only a test that is failing waits this long.
const TIMEOUT: Duration = Duration::from_secs(20);

pub struct Pty {
    pub master: Box<dyn MasterPty + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    pub terminal: vt100::Parser,
    /// Everything that the program has written.
    pub written: Vec<u8>,
    writer: Box<dyn Write + Send>,
    pub output: Receiver<Vec<u8>>,
    #[allow(dead_code, reason = "the benchmarks read it")]
    pub started: Instant,
}

pub fn command(program: impl AsRef<std::ffi::OsStr>, args: &[&str], data: &Path) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(args);
    command.cwd(data);
    command.env("XDG_DATA_HOME", data);
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    command.env_remove("NO_COLOR");
    command
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Pty {
    pub fn spawn(command: CommandBuilder, size: PtySize) -> Pty {
        let pair = native_pty_system().openpty(size).unwrap();
        let started = Instant::now();
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, writer) =
            (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut chunk = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        Pty {
            master: pair.master,
            child,
            terminal: vt100::Parser::new(size.rows.try_into().unwrap(), size.cols.try_into().unwrap(), 0),
            written: Vec::new(),
            writer,
            output,
            started,
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Pty {
        self.writer.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Takes in the next piece of output. Returns false if there is none in time, or ever.
    pub fn read(&mut self, timeout: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(timeout) else { return false };
        self.terminal.process(&bytes);
        self.written.extend(bytes);
        true
    }

    pub fn text(&self) -> String {
        self.terminal.screen().contents()
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_ready: impl Fn(&Pty) -> bool) -> &mut Pty {
        let deadline = Instant::now() + TIMEOUT;
        while !is_ready(self) {
            assert!(
                self.read(deadline.saturating_duration_since(Instant::now())),
                "gave up on:\n{}",
                self.text()
            );
        }
        self
    }

    /// Any run of spaces counts as one.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Pty {
        self.wait_until(|pty| squeezed(&pty.text()).contains(&squeezed(text)))
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        while self.read(TIMEOUT) {}
        wait_for_end(self.child.as_mut())
    }
}

#[track_caller]
pub fn wait_for_end(child: &mut dyn Child) -> ExitStatus {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        assert!(Instant::now() < deadline, "the program is still running");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}
