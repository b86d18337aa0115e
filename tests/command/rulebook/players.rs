//! Tables for players: what the options print, and that `check` and `--fix` understand all of it.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::rulebook::{Desk, assert_has};

fn rendered(desk: &Desk, statements: &[String]) -> Vec<String> {
    let blocks: String = statements.iter().map(|statement| format!("```odds\n{statement}\n```\n\nNEXT\n\n")).collect();
    desk.write("blocks.md", blocks);
    desk.run("render blocks.md").exits(0).out.split_terminator("NEXT\n\n").map(str::to_owned).collect()
}

/// Each line of the table, with its cells parted by `|` and no padding or escapes.
#[track_caller]
fn assert_prints(statement: &str, lines: &[&str]) {
    let out = rendered(&Desk::with(&[]), &[statement.to_owned()]).concat().replace("\\\\", "╲").replace('\\', "");
    let cells = |line: &str| line.trim_matches('|').split('|').map(str::trim).collect::<Vec<_>>().join("|");
    let printed: Vec<_> = out.lines().filter(|line| !line.is_empty() && !line.contains("--")).map(cells).collect();
    assert_eq!(printed, lines);
}

#[test]
fn headings_labels_and_a_caption_replace_the_source() {
    assert_prints(
        "table a in [d4, d8], t in 3..4: P(a >= t), title: \"To hit\", headings: [\"Die\", \"Need\"], columns: \"{t}+\", dice: \"D\"",
        &["**To hit**", "Die ╲ Need|3+|4+", "D4|50%|25%", "D8|75%|62.5%"],
    );
    assert_prints(
        "table n in 1..2: {a: d3 + n, b: n}\n  headings: [\"Gun\", \"Damage\", \"Shots\"]\n  rows: [\"Bow\", \"Gun\"]\n  dice: \"W\"\n  sideways: true",
        &["Gun|Bow|Gun", "Damage|W3+1|W3+2", "Shots|1|2"],
    );
}

#[test]
fn nothing_possible_prints_as_impossible() {
    let row = |format: &str, figures: &str| {
        let options = format!("format: \"{format}\", headings: [\"n\", \"p\"], sideways: true");
        let table = format!("table n in [0, 1, 36, 100, 180, 215, 216]: P(d216 <= n), {options}");
        assert_prints(&table, &["n|0|1|36|100|180|215|216", &format!("p|{figures}")]);
    };
    row(".0%", "0%|<1%|17%|46%|83%|>99%|100%");
    row(".1%", "0.0%|0.5%|16.7%|46.3%|83.3%|99.5%|100.0%");
    row(".2", "0.00|<0.01|0.17|0.46|0.83|>0.99|1.00");
    row("frac", "0|1/216|1/6|25/54|5/6|215/216|1");
    row("/36", "0/36|0.2/36|6/36|16.7/36|30/36|35.8/36|36/36");
    row("1 in", "never|1 in 216|1 in 6|1 in 2|5 in 6|995 in 1000|always");
    row("1 in .1", "never|1 in 216.0|1 in 6.0|1 in 2.2|1 in 1.2|995 in 1000|always");
}

#[test]
fn a_format_goes_to_the_figures_that_it_suits() {
    let table = "table n in [3]: {p: P(d(n) == 1), m: n / 7, z: 0}";
    assert_prints(&format!("{table}, format: \".0%\", zero: \"–\""), &["n|p|m|z", "3|33%|0.429|–"]);
    assert_prints(&format!("{table}, format: [\"frac\", \".1\", \"\"]"), &["n|p|m|z", "3|1/3|0.4|0"]);
    assert_prints(
        "table n in [2]: {o: n vs d2}, format: \".0%\", zero: \"–\"",
        &["n|o", "2|50% / 50% / –", "*win / draw / loss*"],
    );
}

#[test]
fn a_range_skips_no_value() {
    let label = |list: &str, options: &str, label: &str| {
        assert_prints(&format!("table n in {list}: {{x: 1}}, join: true{options}"), &["n|x", &format!("{label}|1")]);
    };
    label("2..5", "", "2–5");
    label("[1, 2, 3, 5, 10]", "", "1–3, 5, 10");
    label("-2..1", "", "-2 to 1");
    label("2+..4+", "", "2+ to 4+");
    label("[d4, d6]", ", dice: \"D\"", "D4, D6");
    label("2..4", ", rows: \"{n} dice\"", "2–4 dice");
    label("2..4", ", rows: \"T{n}\"", "T2–T4");
}

#[test]
fn a_sample_never_looks_exact() {
    let out = rendered(&Desk::with(&[]), &["table n in [1]: P(sample(d3 == n, 100000)), format: \".0%\"".to_owned()]);
    assert_has(&out[0], &["≈33", "sample of 100,000 throws"]);
}

/// The list, and the ways to label it.
const ROWS: [(&str, &str); 6] = [
    ("n in 1..7", ""),
    ("n in 1..7", ", rows: \"{n} dice\""),
    ("n in 1..7", ", rows: \"{9 - n}+\""),
    ("n in [1, 2, 4, 5, 6, 30]", ", rows: \"T{n}\""),
    ("n in 6..1 by -1", ", rows: \"{n - 3}\""),
    ("n in 1..4", ", rows: [\"Few\", \"Some, or more\", \"Many | *most*\", \"All\"]"),
];

/// `K` is a rule that changes, and `m` a column where there are two variables.
const CELLS: [&str; 14] = [
    "P(bucket n 2+ >= m + K)",
    "P((n)d6 == n * K)",
    "P((n)d6! > 3 * K + m)",
    "bucket n 4+ >= K",
    "min(n, K + m) / 3 - 1",
    "d(min(n, 3)) + K vs d(m + 1)",
    "bucket min(n, K + 1) 4+",
    "d3 + min(n, K + 1)",
    "d(2 * min(n, K + m))",
    "if n > K + m then \"rout\" else \"hold fast\"",
    "[P(d6 > K), min(n, 2)]",
    "{\"Hit\": P(d6 <= n - K), \"Dice\": min(n, K + 2), \"Damage\": 2d6 + K}",
    "P(sample(d6 > K, 2000))",
    "min(n, K + 1) / 7^12",
];

fn statement() -> impl Strategy<Value = String> {
    let option = |values: &'static [&'static str]| select(values);
    let options = (
        option(&["", "", ".0%", ".1%", ".0", ".2", "frac", "/36", "1 in", "1 in .1"]),
        option(&["", ", zero: \"–\"", ", zero: \"\"", ", zero: \"no chance\""]),
        option(&["", ", join: true"]),
        option(&["", ", sideways: true"]),
        option(&["", ", dice: \"D\"", ", dice: \"W\""]),
        option(&["", ", title: \"With a rule of {K}\", headings: \"Rolls\""]),
    );
    (select(&ROWS[..]), select(&CELLS[..]), any::<bool>(), options).prop_map(|((rows, labels), cell, wide, options)| {
        let (format, zero, join, sideways, dice, title) = options;
        let columns = if wide && !cell.starts_with('{') { ", m in 1..3" } else { "" };
        let format = if format.is_empty() { String::new() } else { format!(", format: \"{format}\"") };
        format!("table {rows}{columns}: {cell}{labels}{format}{zero}{join}{sideways}{dice}{title}")
    })
}

/// `PROPTEST_CASES` asks for more batches.
#[test]
fn check_and_fix_understand_whatever_render_writes() {
    let cases = std::env::var("PROPTEST_CASES").map_or(6, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let round_trip = |statements: Vec<String>| {
        let desk = Desk::with(&[]);
        let ruled =
            |rule: u32| statements.iter().map(|table| format!("K = {rule}; m = 1; {table}")).collect::<Vec<_>>();
        let claimed = |rule: u32, tables: &[String]| -> String {
            ruled(rule).iter().zip(tables).map(|(code, table)| format!("<!-- odds: {code} -->\n\n{table}\n")).collect()
        };
        let passes = |step: &str| {
            let run = desk.run("check draft.md");
            assert!(
                run.status == 0 && run.err.is_empty(),
                "{step}:\n{}\n{}\n{}",
                desk.read("draft.md"),
                run.out,
                run.err
            );
        };
        let tables = rendered(&desk, &ruled(1));
        desk.write("draft.md", claimed(1, &tables));
        passes("as rendered");
        desk.write("draft.md", claimed(2, &tables));
        desk.run("check --fix draft.md");
        passes("mended after a change of rule");
        desk.write("draft.md", claimed(1, &vec![String::new(); tables.len()]));
        desk.run("check --fix draft.md");
        passes("written by --fix");
        Ok(())
    };
    runner.run(&proptest::collection::vec(statement(), 25), round_trip).unwrap();
}
