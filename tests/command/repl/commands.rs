//! `ans`, `:names`, `:load`, `:set`, `:reset` and `-i`.

use std::fs;

use crate::repl::terminal::{Terminal, folder, lacks, oddsmith, shows};

#[test]
fn ans_is_the_last_result() {
    let mut terminal = Terminal::fresh();
    terminal.enter("2d6");
    terminal.enter("attack = ans");
    shows(&terminal.enter("P(ans == 7)"), "1/6");
    assert_eq!(terminal.enter("mean(attack)"), "7");
}

#[test]
fn a_users_own_names_come_before_plain_commands() {
    let mut terminal = Terminal::fresh();
    for name in ["help", "quit", "exit"] {
        terminal.enter(&format!("{name} = 42"));
        assert_eq!(terminal.enter(name), "42");
    }
    assert!(terminal.leave_with(":quit\r").success());
}

#[test]
fn a_check_that_passes_says_so() {
    shows(&Terminal::fresh().enter("check mean(2d6) == 7"), "passed");
}

#[test]
fn load_runs_a_file_and_again_after_a_change() {
    let home = folder();
    fs::write(home.path().join("my rules.odds"), "n = 6\nn * 7\n").unwrap();
    let mut terminal = Terminal::start(&home);
    shows(&terminal.enter(":load my rules"), "42");
    fs::write(home.path().join("my rules.odds"), "n = 0\nnothing\n").unwrap();
    shows(&terminal.enter(":load"), "my rules.odds:2");
    assert_eq!(terminal.enter("n"), "6");
    shows(&terminal.enter(":load absent.odds"), "no such file");
}

#[test]
fn i_starts_with_a_script_loaded() {
    let home = folder();
    fs::write(home.path().join("rules.odds"), "n = 6\n").unwrap();
    let mut terminal = Terminal::running(oddsmith(home.path()).args(["-i", "rules.odds", "--set", "m=7"]), 80);
    assert_eq!(terminal.enter("n * m"), "42");
    shows(&terminal.enter("m = 1"), "--set");
    terminal.enter(":reset");
    lacks(&terminal.enter(":names"), "n = 6");
    assert_eq!(terminal.enter("m"), "7");
}

#[test]
fn i_with_piped_input_gives_a_scripts_output_and_status() {
    let home = folder();
    fs::write(home.path().join("rules.odds"), "n = 6\n").unwrap();
    let run = |file: &str, input: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        command.current_dir(home.path()).args(["-i", file]).write_stdin(input).assert()
    };
    run("rules.odds", "n\n  * 7\n").success().stdout("42\n");
    run("rules.odds", "check n == 7\n").code(1);
    run("rules.odds", "(n +\n").code(2);
    run("absent.odds", "").code(2);
}

#[test]
fn set_changes_digits_format_and_method() {
    let mut terminal = Terminal::fresh();
    terminal.enter(":set digits 4");
    shows(&terminal.enter("1/3"), "0.3333");
    terminal.enter(":set format json");
    terminal.enter(":set method = sample");
    shows(&terminal.enter("P(d6 > 3)").replace('\n', ""), r#""method":"sample""#);
    terminal.enter(":set format text");
    shows(&terminal.enter(":set method guess"), "auto, exact, float, sample");
    shows(&terminal.enter(":set"), "method sample");
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    shows(&Terminal::fresh().enter(":lod rules"), "`:load`");
}

#[test]
fn throws_repeat_only_with_a_seed() {
    let home = folder();
    let throw = |options: &[&str]| Terminal::running(oddsmith(home.path()).args(options), 80).enter("roll 20d100");
    assert_eq!(throw(&["--seed", "5"]), throw(&["--seed", "5"]));
    assert_ne!(throw(&[]), throw(&[]));
}

#[test]
fn a_command_without_its_colon_is_pointed_out() {
    let mut terminal = Terminal::fresh();
    shows(&terminal.enter("load rules.odds"), ":load rules.odds");
    shows(&terminal.enter("set digits 3"), ":set digits 3");
    shows(&terminal.enter("help me please"), ":help");
    shows(&terminal.enter("oddsmith 2d6"), "own prompt");
    terminal.enter("load = 6");
    assert_eq!(terminal.enter("load * 7"), "42");
}
