//! History from one run to the next.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::repl::terminal::{Terminal, UP, folder, oddsmith};

fn history_file(home: &TempDir) -> PathBuf {
    let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    home.path().join(data).join("oddsmith/history")
}

#[test]
fn each_entry_is_written_at_once_and_windows_share_the_file() {
    let home = folder();
    let (mut first, mut second) = (Terminal::start(&home), Terminal::start(&home));
    first.enter("mistake");
    second.exchange("6 *\r7\r", 1);
    first.enter(r#""a\\b""#);
    assert_eq!(fs::read_to_string(history_file(&home)).unwrap(), "#V2\nmistake\n6 *\\n7\n\"a\\\\\\\\b\"\n");
}

#[test]
fn the_documented_format_is_read() {
    let home = folder();
    fs::create_dir_all(history_file(&home).parent().unwrap()).unwrap();
    fs::write(history_file(&home), "#V2\n1\n6 *\\n7\n").unwrap();
    assert!(Terminal::start(&home).exchange(&format!("{UP}\r"), 1).ends_with("6 *\n7\n42"));
}

#[test]
fn a_home_that_cannot_be_written_is_no_obstacle() {
    // Unlike permissions, a file in the place of the folder stops root too.
    let home = folder();
    fs::write(home.path().join("file"), "").unwrap();
    let mut terminal = Terminal::running(oddsmith(home.path()).env("HOME", home.path().join("file")), 80);
    assert_eq!(terminal.enter("6 * 7"), "42");
    assert_eq!(terminal.enter(UP), "42");
}

#[test]
fn a_stray_byte_costs_no_entry() {
    let home = folder();
    fs::create_dir_all(history_file(&home).parent().unwrap()).unwrap();
    fs::write(history_file(&home), b"#V2\n\"\xe4\"\n6 * 7\n").unwrap();
    let mut terminal = Terminal::start(&home);
    assert_eq!(terminal.enter(UP), "42");
    terminal.enter("1 + 1");
    assert_eq!(fs::read_to_string(history_file(&home)).unwrap(), "#V2\n\"\u{fffd}\"\n6 * 7\n1 + 1\n");
}

#[test]
fn a_failed_write_leaves_the_history_as_it_was() {
    let home = folder();
    let old = (0..5000).fold("#V2\n".to_owned(), |all, n| all + &format!("{n} + 1\n"));
    fs::create_dir_all(history_file(&home).parent().unwrap()).unwrap();
    fs::write(history_file(&home), &old).unwrap();
    let shell = pty_process::blocking::Command::new("sh").env_clear().env("HOME", home.path()).env("TERM", "xterm");
    let limited = shell.args(["-c", "ulimit -f 8; exec \"$0\"", env!("CARGO_BIN_EXE_oddsmith")]);
    assert_eq!(Terminal::running(limited, 80).enter("6 * 7"), "42");
    assert_eq!(fs::read_to_string(history_file(&home)).unwrap(), old);
}
