//! `:save`: the file must run, and give what the user saw.

use std::fs;

use tempfile::TempDir;

use crate::repl::terminal::{Terminal, folder, lacks, oddsmith, shows};

/// The output of a saved script, run from another folder.
#[track_caller]
fn output_of(home: &TempDir, file: &str) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    let run = command.current_dir("/").arg("run").arg(home.path().join(file)).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// Enters the lines, saves them, and gives the file's output.
#[track_caller]
fn replayed(lines: &[&str]) -> String {
    let home = folder();
    let mut terminal = Terminal::start(&home);
    for line in lines {
        terminal.enter(line);
    }
    shows(&terminal.enter(":save out"), "Saved out.odds");
    output_of(&home, "out.odds")
}

#[test]
fn only_what_worked_is_saved() {
    let lines = ["99", ":reset", "n = 6", "n = 0; nothing", "check n == 5; m = 3", "+ 4", ":names", "n * m"];
    assert_eq!(replayed(&lines), "42\n");
}

#[test]
fn a_statement_never_runs_into_the_one_before() {
    assert_eq!(replayed(&["5", ":names", "- 3"]), "5\n-3\n");
}

#[test]
fn ans_is_given_names() {
    let lines = ["ans1 = 100", "3", "ans * 2", "six = ans", "ans + 1", "{ans: ans}.ans * six + ans1", r#""{ans:.1}""#];
    assert_eq!(replayed(&lines), "3\n6\n7\n142\n142.0\n");
}

#[test]
fn ans_keeps_its_value_when_a_name_changes() {
    assert_eq!(replayed(&["n = 1", "side = n * 10", "side + 1", "n = 2", "ans + side"]), "11\n31\n");
    assert!(replayed(&["n = 2", "(n)d6", "n = 3", "mean(ans)"]).ends_with("\n7\n"));
    assert!(replayed(&["n = 3", "P(d6 > n)", "n = 4", r#""{ans}""#]).ends_with("\n50%\n"));
    assert_eq!(replayed(&["for n in 1..2 { n * 5 }", "ans + 1"]), "5\n10\n11\n");
}

#[test]
fn a_users_own_ans_is_left_alone() {
    assert_eq!(replayed(&["1", "ans = 5", "2", "ans"]), "1\n2\n5\n");
}

#[test]
fn loaded_files_and_set_names_come_along_and_use_still_finds_its_file() {
    let home = folder();
    for name in ["rules", "saved"] {
        fs::create_dir(home.path().join(name)).unwrap();
    }
    fs::write(home.path().join("near.odds"), "a = 1\n").unwrap();
    fs::write(home.path().join("rules/core.odds"), "b = 20\n").unwrap();
    fs::write(home.path().join("rules/game.odds"), "\u{feff}use \"core.odds\"\r\nc = 0 # replaced\r\nb + c\r\n")
        .unwrap();
    let mut terminal = Terminal::running(oddsmith(home.path()).args(["-i", "rules/game.odds", "--set", "c=300"]), 80);
    terminal.enter("use \"near.odds\"");
    assert_eq!(terminal.enter("a + ans"), "321");
    terminal.enter(":save saved/out.odds");
    assert_eq!(output_of(&home, "saved/out.odds"), "320\n321\n");
    shows(&terminal.enter(":save rules/core.odds"), "another name");
}

#[test]
fn a_file_is_never_replaced_unasked() {
    let home = folder();
    let file = home.path().join("out.odds");
    fs::write(&file, "precious").unwrap();
    let mut terminal = Terminal::start(&home);
    terminal.enter("6 * 7");
    for (reply, text) in [("\r", "precious"), ("\x03", "precious"), ("y\r", "6 * 7\n")] {
        terminal.press(":save out.odds\r");
        terminal.wait_until("question", |terminal| terminal.current_line().ends_with("[y/N]"));
        terminal.exchange(reply, 1);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_failure_to_save_says_why() {
    let mut terminal = Terminal::fresh();
    shows(&terminal.enter(":save out"), "nothing to save");
    terminal.enter("n = 1");
    let reply = terminal.enter(":save absent/out");
    shows(&reply, "no such folder");
    lacks(&reply, "Saved");
}

#[test]
fn a_method_that_a_script_cannot_state_is_noted() {
    let mut terminal = Terminal::fresh();
    terminal.enter(":set method float");
    terminal.enter("P(d6 > 2)");
    shows(&terminal.enter(":save out"), "--method float");
}
