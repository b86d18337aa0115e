//! Tables that a design tool gives.

use crate::rulebook::{assert_mends, assert_refused};

/// A d8 beats a d10 in 28 throws of 80, and ties in 8.
fn duel(on: &str, rows: &str) -> String {
    format!("**Duels**\n\n<!-- odds: lookup(d8 vs d10, on: {on}) -->\n| Roll | Outcome |\n|---|---|\n{rows}")
}

#[test]
fn a_stale_lookup_gets_new_ranges_under_its_own_header() {
    let right = "|   1–7 | win    |\n|   8–9 | draw   |\n| 10–20 | loss   |\n";
    assert_mends(&duel("d20", "| 8 or less | win |\n| 9 | draw |\n| 10+ | loss |\n"), &duel("d20", right));
}

#[test]
fn percentile_ranges_are_read_as_rulebooks_print_them() {
    let rows = |last: &str| format!("| 01-35 | win |\n| 36-45 | draw |\n| 46-00 | {last} |\n");
    assert_mends(&duel("d100", &rows("win")), &duel("d100", &rows("loss")));
}

#[test]
fn a_missing_lookup_is_written() {
    let comment = "<!-- odds: lookup(d2, on: d4) -->\n";
    assert_mends(
        comment,
        &format!("{comment}|  d4 | Result |\n| --: | -----: |\n| 1–2 |      1 |\n| 3–4 |      2 |\n"),
    );
}

#[test]
fn any_other_lone_expression_still_lacks_its_figure() {
    assert_refused("# Duels\n\n<!-- odds: mean(d6) -->\n", "this claim has no figure");
}
