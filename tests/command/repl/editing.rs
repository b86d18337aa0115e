//! Highlighting, the preview, continuation, pasting and Ctrl-C.

use vt100::Color;

use crate::repl::terminal::{CTRL_C, CTRL_D, Terminal, folder, lacks, oddsmith, shows};

/// Takes hours, and the effort lets it.
const ENDLESS_WORK: &str = "mean(sample(d6 * d6 * d6, 1000000000000))";

const SCRIPT: &str = "\
# Every way in which a statement goes on.
pick(n) = if n > 1
\tthen 100
\telse 200
total = pick(2)
    # a remark in the middle
    + 20

    * 2
twice(n) = {
\troll r = n

\tr + r
}
twice(total) + 1000
";

/// The preview may give up on a busy machine, so this retypes the last character until it shows.
fn wait_for_preview(terminal: &mut Terminal, typed: &str, preview: &str) {
    terminal.press(typed);
    let last = typed.chars().last().unwrap();
    for _ in 0..500 {
        terminal.wait_until("whole line", |terminal| terminal.current_line().ends_with(typed) && terminal.is_drawn());
        if terminal.rows_from(terminal.row() + 1).trim() == preview {
            return;
        }
        terminal.press("\x7f");
        terminal.wait_until("shorter line", |terminal| !terminal.current_line().ends_with(typed));
        terminal.press(&last.to_string());
    }
    panic!("no `{preview}` in:\n{}", terminal.text());
}

fn colors_of(terminal: &mut Terminal, typed: &str) -> Vec<Color> {
    terminal.press(typed);
    terminal.wait_until(typed, |terminal| terminal.current_line().ends_with(typed));
    let (row, start) = (terminal.row() as u16, crate::repl::terminal::PROMPT.len() as u16);
    (start..start + typed.len() as u16).map(|column| terminal.screen().cell(row, column).unwrap().fgcolor()).collect()
}

#[test]
fn keywords_dice_and_targets_have_their_own_colours() {
    let colors = colors_of(&mut Terminal::fresh(), "bucket (d6) 3+");
    let [keyword, bracket, die, target] = [0, 7, 8, 12].map(|column| colors[column]);
    assert_eq!(bracket, Color::Default);
    assert!(![keyword, die, target].contains(&Color::Default));
    assert!(keyword != die && die != target && target != keyword);
}

#[test]
fn no_color_is_honoured() {
    let home = folder();
    let mut terminal = Terminal::running(oddsmith(home.path()).env("NO_COLOR", "1"), 80);
    assert!(colors_of(&mut terminal, "bucket (d6) 3+").iter().all(|color| *color == Color::Default));
}

#[test]
fn the_preview_gives_the_chance_or_the_range_and_mean() {
    let mut terminal = Terminal::fresh();
    wait_for_preview(&mut terminal, "P(d8 > d6)", "= 56.25%");
    terminal.exchange(CTRL_C, 1);
    wait_for_preview(&mut terminal, "2d6 + 1", "= 3 to 13, mean 8");
    terminal.exchange(CTRL_C, 1);
    wait_for_preview(&mut terminal, "d2 vs d2", "= win 25%, draw 50%, loss 25%");
    lacks(&terminal.exchange("\r", 1), "= win");
}

#[test]
fn the_preview_changes_nothing() {
    let mut terminal = Terminal::fresh();
    terminal.enter("n = 5; 40");
    wait_for_preview(&mut terminal, "n = 7; n * 3", "= 21");
    terminal.exchange(CTRL_C, 1);
    assert_eq!(terminal.enter("ans + n"), "45");
}

#[test]
fn the_preview_gives_up_on_long_work_and_throws_no_dice() {
    let home = folder();
    let mut terminal = Terminal::running(oddsmith(home.path()).args(["--effort", "1e9"]), 80);
    for typed in [&format!("{ENDLESS_WORK} + 1"), "roll 3d6"] {
        terminal.press(typed);
        terminal.wait_until("whole line", |terminal| terminal.current_line().ends_with(typed) && terminal.is_drawn());
        assert_eq!(terminal.rows_from(terminal.row() + 1), "");
        terminal.exchange(CTRL_C, 1);
    }
}

#[test]
fn an_open_call_shows_what_it_takes() {
    let mut terminal = Terminal::fresh();
    terminal.enter("volley(shots, skill) = bucket shots skill+");
    wait_for_preview(&mut terminal, "mean(volley(3,", "volley(shots, skill)");
}

#[test]
fn unfinished_input_goes_on_by_itself() {
    let mut terminal = Terminal::fresh();
    terminal.press("mean(2d6 +\r");
    terminal.wait_for("never closed");
    assert!(terminal.exchange("100)\r", 1).ends_with("\n107"));
}

#[test]
fn a_script_can_be_pasted() {
    assert!(Terminal::fresh().paste(SCRIPT).ends_with("\n1280"));
}

#[test]
fn a_script_can_be_pasted_where_the_terminal_does_not_mark_pastes() {
    for line_end in ["\r", "\r\n"] {
        let mut terminal = Terminal::fresh();
        terminal.press(&SCRIPT.replace('\n', line_end));
        terminal.wait_for("\n1280\n");
        lacks(&terminal.text(), "×");
    }
}

#[test]
fn a_paste_may_hold_commands() {
    assert!(Terminal::fresh().paste("n = 3\n:set digits 4\n1 / n").contains("0.3333"));
}

#[test]
fn a_line_that_continues_another_takes_its_place() {
    let mut terminal = Terminal::fresh();
    terminal.enter("10");
    assert_eq!(terminal.enter("ans + 1"), "11");
    shows(&terminal.enter("* nothing"), "nothing");
    assert!(terminal.enter("* 3").ends_with("\n13"));
    assert_eq!(terminal.enter("-2"), "-2");
}

#[test]
fn ctrl_c_clears_the_line() {
    let mut terminal = Terminal::fresh();
    terminal.enter("n = 6");
    terminal.press("n = (1 +\r");
    terminal.wait_for("never closed");
    terminal.exchange(CTRL_C, 1);
    assert_eq!(terminal.enter("n * 7"), "42");
}

#[test]
fn ctrl_c_stops_the_work_and_keeps_the_definitions() {
    let home = folder();
    let mut terminal = Terminal::running(oddsmith(home.path()).args(["--effort", "1e9"]), 80);
    terminal.enter("n = 6");
    terminal.press(&format!("n = 0; {ENDLESS_WORK}\r"));
    terminal.wait_for("Ctrl-C stops");
    shows(&terminal.exchange(CTRL_C, 1), "stopped");
    assert_eq!(terminal.enter("n * mean(2d6)"), "42");
}

#[test]
fn an_error_leaves_everything_as_it_was() {
    let mut terminal = Terminal::fresh();
    terminal.enter("n = 6; 7");
    shows(&terminal.enter("n = 0; m = 1; 99; nothing"), "nothing");
    assert_eq!(terminal.enter("n * ans"), "42");
    assert_eq!(terminal.enter(":names"), "n = 6");
}

#[test]
fn there_are_many_ways_to_leave() {
    for keys in [":quit\r", ":q\r", "quit\r", "exit\r", "Exit()\r", CTRL_D] {
        assert!(Terminal::fresh().leave_with(keys).success(), "{keys:?}");
    }
}

#[test]
fn an_entry_that_just_fills_its_row_rubs_nothing_out() {
    let mut terminal = Terminal::fresh();
    terminal.enter("6 * 7");
    terminal.press(&format!("{:<73}2", "2 +"));
    terminal.wait_until("preview", |terminal| terminal.text().contains("= 4") && terminal.is_drawn());
    terminal.press("0");
    terminal.wait_until("preview", |terminal| terminal.text().contains("= 22") && terminal.is_drawn());
    shows(&terminal.text(), "42");
}
