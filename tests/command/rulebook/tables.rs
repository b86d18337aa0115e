//! Tables below a `table` comment.

use crate::rulebook::{Desk, assert_mends, assert_refused};

/// One d6 reaches 4 in 3 throws of 6 and 6 in 1; two dice in 33 of 36 and in 26.
const COMMENT: &str = "<!-- odds: table n in 1..2, t in [4, 6]: P((n)d6 >= t) -->";

fn table(body: &str) -> String {
    format!("{COMMENT}\n| n | 4 | 6 |\n|---|---|---|\n{body}")
}

#[test]
fn cells_are_mended_in_place_however_they_are_padded() {
    assert_mends(&table("|1|5%|17%|\n|2|92%|7%|"), &table("|1|50%|17%|\n|2|92%|72%|"));
    assert_mends(
        &table("1 | **5%** | 17%†\n2 | 9/12 | 7% (sic)\n"),
        &table("1 | **50%** | 17%†\n2 | 11/12 | 72% (sic)\n"),
    );
    assert_mends(&table("| 1 | 50 | 0 |\n| 2 | 92 | 72 |\n"), &table("| 1 | 50 | 17 |\n| 2 | 92 | 72 |\n"));
    assert_mends(
        &table("| 1 | 0,50 | 0,10 |\n| 2 | 0,92 | 0,72 |\n"),
        &table("| 1 | 0,50 | 0,17 |\n| 2 | 0,92 | 0,72 |\n"),
    );
}

#[test]
fn an_empty_cell_takes_the_form_of_its_column() {
    assert_mends(
        &table("| 1 | 50.0% |  |\n| 2 |       ||\n"),
        &table("| 1 | 50.0% | 16.67% |\n| 2 | 91.7% |72.22%|\n"),
    );
}

#[test]
fn a_cell_with_its_own_claim_answers_to_that() {
    let draft = |figure| table(&format!("| 1 | {figure}<!-- odds: 6 * 7 --> | 17% |\n| 2 | 92% | 72% |\n"));
    assert_mends(&draft(50), &draft(42));
}

#[test]
fn a_missing_table_is_written_within_its_quote_or_list() {
    let lines = [
        "| n / t |      4 |      6 |",
        "| ----: | -----: | -----: |",
        "|     1 |    50% | 16.67% |",
        "|     2 | 91.67% | 72.22% |",
    ];
    let written = |new_line: &str| format!("{COMMENT}{new_line}{}", lines.join(new_line));
    assert_mends(COMMENT, &written("\n"));
    assert_mends(&format!("{COMMENT}\r\nNext\r\n"), &format!("{}\r\n\r\nNext\r\n", written("\r\n")));
    assert_mends(&format!("> {COMMENT}\n> Next\n"), &format!("> {}\n>\n> Next\n", written("\n> ")));
    assert_mends(&format!("1. {COMMENT}\n\nNext\n"), &format!("1. {}\n\nNext\n", written("\n   ")));
}

#[test]
fn a_written_table_passes_whatever_its_cells_hold() {
    let cells = [
        "\"a | <b> *c* `d` & \\\\\"",
        "d(n) vs d6",
        "(n)d6",
        "[n, n / 3]",
        "{a: {b: n}, \"c|d\": d8}",
        "n > 2",
        "\"\"",
        "P((n * 9)d6 == n * 9)",
        "P((n)d6! * d6! > 9)",
        "P(sample(d6 > n, 1000))",
        "1000 * n / 7",
        "n / 7^20",
        "0 - n / 3",
    ];
    let desk = Desk::draft(&cells.map(|cell| format!("<!-- odds: table n in 2..3: {cell} -->\n")).concat());
    assert_eq!(desk.run("check --fix draft.md").exits(0).summary(), "0 passed, 0 failed, 13 fixed");
    assert_eq!(desk.run("check draft.md").exits(0).summary(), "28 passed, 0 failed");
}

#[test]
fn a_cell_with_stray_signs_is_not_read_as_its_digits() {
    for cell in [">< 50%", "<<5%", "5%%", "--5%", "50‰", "50%+", "5% <", "^5", "%50", "<1/6"] {
        assert_refused(&table(&format!("| 1 | {cell} | 17% |\n| 2 | 92% | 72% |\n")), "cannot read a figure");
    }
    let draft = |figure| table(&format!("| 1 | about {figure}% of throws | ≤20% |\n| 2 | (92%) | ≈ 72%* |\n"));
    assert_mends(&draft(40), &draft(50));
}

#[test]
fn a_table_of_the_wrong_shape_is_an_error() {
    assert_refused(&table("| 1 | 50% | 17% |\n"), "has 1 row below its header, but this gives 2 rows");
    assert_refused(&table("| 1 | 50% | 17% |\n| 2 | 92% |\n"), "has 2 columns, but needs 3");
    assert_refused(&table("| 1 | 50% | 17% |\n| 2 | 92% | 72% | 9% |\n"), "has 4 columns, but needs 3");
    assert_refused(&table("| 1 | 50% | 17% |\n| 2 | 92% | most |\n"), "cannot read a figure in this cell");
    assert_refused(
        &format!("{COMMENT}\n| n | 4 | 6 |\n|---|---|\n| 1 | 50% | 17% |\n"),
        "does not read this as a table",
    );
    assert_refused(&format!("<div>\n{}", table("| 1 | 50% | 17% |\n| 2 | 92% | 72% |\n")), "sees no table");
    assert_refused("<!-- odds: table n in 1..2: n; x = 1 -->", "last statement");
}

#[test]
fn no_second_table_is_written_above_the_authors_own() {
    let own = "| n | 4 | 6 |\n|---|---|---|\n| 1 | 50% | 17% |\n| 2 | 92% | 72% |\n";
    assert_refused(&format!("{COMMENT}\n\nTable 1: reaching a total\n\n{own}"), "parts this comment from its table");
    assert_refused(&format!("{COMMENT}\n<table><tr><td>50%</td></tr></table>\n"), "in HTML");
    let desk = Desk::draft(&format!("{COMMENT}\n\nRanges:\n\n| Bow |\n|---|\n| 24 |\n"));
    assert_eq!(desk.run("check --fix draft.md").exits(0).summary(), "0 passed, 0 failed, 1 fixed");
}
