//! The real binary in a pseudo-terminal, and the screen that a user would see.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use tempfile::TempDir;

pub const PROMPT: &str = "odds> ";
pub const UP: &str = "\x1b[A";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// Tall enough that nothing scrolls away.
const ROWS: u16 = 300;
/// The editor turns bracketed paste on each time that it starts to read.
const STARTS_READING: &[u8] = b"\x1b[?2004h";
const ENDS_DRAWING: &[u8] = b"\x1b[?2026l";

pub fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

/// oddsmith with `home` as its working folder and its home.
pub fn oddsmith(home: &Path) -> Command {
    Command::new(env!("CARGO_BIN_EXE_oddsmith"))
        .env_clear()
        .env("TERM", "xterm-256color")
        .env("HOME", home)
        .current_dir(home)
}

pub struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
    parser: vt100::Parser,
    own_home: Option<TempDir>,
}

impl Terminal {
    /// In an empty home that lasts as long as it does.
    pub fn fresh() -> Self {
        let home = folder();
        let mut terminal = Self::start(&home);
        terminal.own_home = Some(home);
        terminal
    }

    pub fn start(home: &TempDir) -> Self {
        Self::running(oddsmith(home.path()), 80)
    }

    pub fn running(command: Command, columns: u16) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(ROWS, columns)).unwrap();
        let child = command.spawn(pts).unwrap();
        let pty = Arc::new(pty);
        let (sender, output) = mpsc::channel();
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let parser = vt100::Parser::new(NonZeroU16::new(ROWS).unwrap(), NonZeroU16::new(columns).unwrap(), 0);
        let mut terminal = Self { child, pty, output, bytes: Vec::new(), parser, own_home: None };
        terminal.wait_for_prompt(1);
        terminal
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    pub fn row(&self) -> usize {
        self.screen().cursor_position().0.into()
    }

    /// The row that the cursor is in.
    pub fn current_line(&self) -> String {
        self.screen().rows(0, u16::MAX).nth(self.row()).unwrap().trim_end().to_owned()
    }

    /// Whether the editor is between two redrawings of the line.
    pub fn is_drawn(&self) -> bool {
        self.bytes.ends_with(ENDS_DRAWING)
    }

    /// The screen's rows from `first` to the last that is not empty.
    pub fn rows_from(&self, first: usize) -> String {
        let rows: Vec<_> = self.screen().rows(0, u16::MAX).skip(first).map(|row| row.trim_end().to_owned()).collect();
        rows.join("\n").trim_end().to_owned()
    }

    pub fn press(&mut self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else { panic!("no {what} in:\n{}", self.text()) };
            self.parser.process(&bytes);
            self.bytes.extend(bytes);
        }
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |terminal| terminal.text().contains(text));
    }

    fn readings(&self) -> usize {
        self.bytes.windows(STARTS_READING.len()).filter(|bytes| *bytes == STARTS_READING).count()
    }

    fn wait_for_prompt(&mut self, reading: usize) {
        self.wait_until("prompt", |terminal| {
            terminal.readings() >= reading && terminal.is_drawn() && terminal.current_line() == PROMPT.trim_end()
        });
    }

    /// Presses keys that end `entries` entries, and gives all that is then between the old prompt and the new.
    pub fn exchange(&mut self, keys: &str, entries: usize) -> String {
        let (first, readings) = (self.row(), self.readings());
        self.press(keys);
        self.wait_for_prompt(readings + entries);
        self.rows_from(first).trim_end_matches(PROMPT.trim_end()).trim_end().to_owned()
    }

    /// Enters one line that fits in a row, and gives the reply.
    pub fn enter(&mut self, line: &str) -> String {
        let shown = self.exchange(&format!("{line}\r"), 1);
        shown.split_once('\n').map_or("", |(_, reply)| reply).to_owned()
    }

    /// Pastes as a terminal with bracketed paste does, and presses Enter.
    pub fn paste(&mut self, text: &str) -> String {
        self.exchange(&format!("\x1b[200~{text}\x1b[201~\r"), 1)
    }

    pub fn leave_with(mut self, keys: &str) -> ExitStatus {
        self.press(keys);
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap(),
                Err(RecvTimeoutError::Timeout) => panic!("still running:\n{}", self.text()),
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn shows(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, unwanted: &str) {
    assert!(!text.contains(unwanted), "`{unwanted}` in:\n{text}");
}
