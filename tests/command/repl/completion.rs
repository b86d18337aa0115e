//! Tab.

use std::fs;

use crate::repl::terminal::{CTRL_C, PROMPT, Terminal, folder, shows};

#[track_caller]
fn completes(terminal: &mut Terminal, typed: &str, whole: &str) {
    terminal.press(&format!("{typed}\t"));
    terminal.wait_until(whole, |terminal| terminal.current_line() == format!("{PROMPT}{whole}"));
    terminal.exchange(CTRL_C, 1);
}

#[test]
fn words_of_the_language() {
    let mut terminal = Terminal::fresh();
    completes(&mut terminal, "1 + percen", "1 + percentile");
    completes(&mut terminal, "buck", "bucket");
    completes(&mut terminal, "Varia", "variance");
}

#[test]
fn names_and_fields() {
    let mut terminal = Terminal::fresh();
    terminal.enter("Stärke = 4; marine = {toughness: 4}");
    completes(&mut terminal, "2 × Stä", "2 × Stärke");
    completes(&mut terminal, "marine.tou", "marine.toughness");
    completes(&mut terminal, "1..Stä", "1..Stärke");
    completes(&mut terminal, ":help mari", ":help marine");
}

#[test]
fn commands_and_their_choices() {
    let mut terminal = Terminal::fresh();
    completes(&mut terminal, ":na", ":names");
    completes(&mut terminal, ":set me", ":set method");
    completes(&mut terminal, ":set format m", ":set format markdown");
}

#[test]
fn files() {
    let home = folder();
    fs::create_dir(home.path().join("my rules")).unwrap();
    fs::write(home.path().join("my rules/core.odds"), "").unwrap();
    let mut terminal = Terminal::start(&home);
    completes(&mut terminal, ":load my", ":load my rules/");
    completes(&mut terminal, ":save ~/my rules/c", ":save ~/my rules/core.odds");
    completes(&mut terminal, "use \"my rules/c", "use \"my rules/core.odds\"");
}

#[test]
fn several_choices_are_listed() {
    let mut terminal = Terminal::fresh();
    terminal.press("me\t");
    terminal.wait_for("median");
    shows(&terminal.text(), "mean");
}

#[test]
fn a_record_offers_only_its_own_fields() {
    let mut terminal = Terminal::fresh();
    terminal.enter("marine = {weapon: {shots: 2}}; orc = {skill: 5+}");
    completes(&mut terminal, "marine.w", "marine.weapon");
    completes(&mut terminal, "1 + marine.weapon.", "1 + marine.weapon.shots");
    completes(&mut terminal, "fight(a, b).res", "fight(a, b).result");
}
