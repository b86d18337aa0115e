//! Rows and columns are matched by their labels, and `--fix` never makes a right table wrong.

use crate::rulebook::{Desk, assert_has, assert_mends, in_repository};

fn draft(statement: &str, lines: &[&str]) -> String {
    let rule = format!("{}|", "|---".repeat(lines[0].split('|').count()));
    let body: String = lines[1..].iter().map(|line| format!("| {line} |\n")).collect();
    format!("<!-- odds: {statement} -->\n| {} |\n{rule}\n{body}", lines[0])
}

#[track_caller]
fn assert_passes(text: &str) {
    let desk = Desk::draft(text);
    let run = desk.run("check --fix --strict draft.md").exits(0);
    assert!(run.summary().ends_with(" passed, 0 failed"), "{text}\n{}", run.out);
}

/// It is reported, and not a byte changes.
#[track_caller]
fn assert_left(text: &str, message: &str) {
    let desk = Desk::draft(text);
    let run = desk.run("check --fix draft.md --format json").exits(1);
    assert_has(&run.out, &[message]);
    assert_eq!(desk.read("draft.md"), text);
}

#[test]
fn the_drafts_as_authors_write_them_pass() {
    for name in ["reordered-table.md", "as-authors-write.md"] {
        assert_passes(&std::fs::read_to_string(in_repository("tests/cases/drafts").join(name)).unwrap());
    }
}

#[test]
fn a_reordered_table_is_mended_by_its_labels() {
    let cases: [(&str, [&str; 3]); 8] = [
        ("x in [d8, d4, d6]: mean(x)", ["D4", "**1d6**", "d8"]),
        ("x in [d8, d4, d6]: mean(x)", ["Levy (D4)", "Regular (D6)", "Veteran (D8)"]),
        ("x in [8, 4, 6]: mean(d(x))", ["4 sides", "6 sides", "8 sides"]),
        ("x in [2, -2, 0]: 3.5 + x / 2", ["−2", "+0", "+2"]),
        ("x in [2+, 6+, 4+]: 2 + 3 * P(x)", ["6+", "4", "2+"]),
        ("x in [\"c\", \"a\", \"b\"]: {a: 2.5, b: 3.5, c: 4.5}[x]", ["A", "B", "C"]),
        ("x in ranks: mean(x)", ["Levy", "Old guard", "Veteran"]),
        ("x in [8, 4, 6]: mean(d(x)), rows: [\"High\", \"Low\", \"Middle\"]", ["Low", "Middle", "High"]),
    ];
    for (table, [a, b, c]) in cases {
        let rules =
            format!("levy = d4; old_guard = d6; veteran = d8; ranks = [veteran, levy, old_guard]; table {table}");
        let upright =
            |x| draft(&rules, &["x | Mean", &format!("{a} | 2.5"), &format!("{b} | {x}"), &format!("{c} | 4.5")]);
        assert_mends(&upright("3.0"), &upright("3.5"));
        let sideways = |x| draft(&rules, &[&format!("x | {a} | {b} | {c}"), &format!("Mean | 2.5 | {x} | 4.5")]);
        assert_mends(&sideways("3.0"), &sideways("3.5"));
    }
}

#[test]
fn columns_and_fields_are_matched_too() {
    let both = |x| draft("table a in [2, 1], b in [30, 10, 20]: a + b", &[" | 10 | 20 | 30", "1 | 11 | 21 | 31", x]);
    assert_mends(&both("2 | 12 | 23 | 32"), &both("2 | 12 | 22 | 32"));
    let fields = |x| draft("table n in [6]: {max: n, mean: mean(d(n))}", &["n | Average | Max", x]);
    assert_mends(&fields("6 | 3.0 | 6"), &fields("6 | 3.5 | 6"));
    assert_passes(&draft("table b in [10, 20], a in 1..2: a + b", &[" | 10 | 20", "1 | 11 | 21", "2 | 12 | 22"]));
}

#[test]
fn figures_in_the_order_of_the_list_do_not_excuse_their_labels() {
    let table = |rows: [&str; 2]| draft("table x in [d4, d6]: mean(x)", &["Die | Mean", rows[0], rows[1]]);
    assert_mends(&table(["D6 | 2.5", "D4 | 3.5"]), &table(["D6 | 3.5", "D4 | 2.5"]));
}

#[test]
fn where_the_order_is_in_doubt_nothing_changes() {
    let sizes = ["Size | Mean", "Small | 2.5", "Medium | 3.5", "Large | 4.5"];
    assert_left(&draft("table x in [d8, d4, d6]: mean(x)", &sizes), "in another order");
    let own_columns = ["n | Least | Most", "4 | 1 | 4", "6 | 1 | 6"];
    assert_left(&draft("table n in [4, 6]: {top: n, bottom: 1}", &own_columns), "in another order");
    let mirrored = [" | 1 | 2", "1 | 11 | 12", "2 | 21 | 22"];
    assert_left(&draft("table b in 1..2, a in 1..2: 10 * a + b", &mirrored), "in another order");
    let dice = ["Die | Mean", "D4 | 2.5", "D6 | 3.5", "D8 | 4.5"];
    for list in ["d4, d6, d10", "d6, d8, d10", "d10, d12, d20"] {
        assert_left(&draft(&format!("table x in [{list}]: mean(x)"), &dice), "is not one of this table's");
    }
    let words = ["Gun | Letters", "Rifle | 5", "Plasma | 6"];
    assert_left(&draft("table x in [\"rifle\", \"bow\"]: {rifle: 5, bow: 3}[x]", &words), "`Plasma` is not one");
}

#[test]
fn labels_of_the_authors_own_are_matched_by_position() {
    let sizes =
        |rows: [&str; 3]| draft("table x in [d6, d8, d10]: mean(x)", &["Size | Mean", rows[0], rows[1], rows[2]]);
    assert_mends(
        &sizes(["Small | 2.5", "Medium | 3.5", "Large | 4.5"]),
        &sizes(["Small | 3.5", "Medium | 4.5", "Large | 5.5"]),
    );
    assert_passes(&draft("table k in 0..1: P(2 of d[0, 1] > k)", &["Need | Chance", "1 hit | 75%", "2 hits | 25%"]));
}

/// Each of `n` dice scores on half its faces.
#[test]
fn a_dash_or_a_blank_is_exactly_zero() {
    let table = |one, two| draft("table n in 1..2, k in 1..3: P(bucket n 4+ >= k)", &["n | 1 | 2 | 3", one, two]);
    for zero in ["–", "—", "-", "", "never"] {
        let one = format!("1 | 50% | {zero} | {zero}");
        assert_passes(&draft("table n in [1], k in 1..3: P(bucket n 4+ >= k)", &["n | 1 | 2 | 3", &one]));
    }
    assert_mends(&table("1 | 50% | 9% | –", "2 | 75% | – | –"), &table("1 | 50% | – | –", "2 | 75% | 25% | –"));
    let rare = |x| draft("table n in [1, 9]: P(bucket n 4+ == n)", &["n | All", "1 | 50%", x]);
    for wrong in ["9 | –", "9 | 3%"] {
        assert_mends(&rare(wrong), &rare("9 | \\<1%"));
    }
    let odds = |x| draft("table n in [1, 3]: n vs d2", &["n | Odds", x, "3 | 100 / – / –"]);
    assert_mends(&odds("1 | – / – / 50"), &odds("1 | – / 50 / 50"));
}

#[test]
fn a_range_answers_for_every_row_in_it() {
    let table = |x| draft("table n in 1..6: min(n, 3)", &["n | Hits", "1 | 1", "2 | 2", x]);
    for range in ["3–6", "3-6", "3 to 6 dice", "3, 4, 5 or 6"] {
        let row =
            |hits| draft("table n in 1..6: min(n, 3)", &["n | Hits", "1 | 1", "2 | 2", &format!("{range} | {hits}")]);
        assert_mends(&row(4), &row(3));
    }
    assert_left(&table("3–6 | 3").replace("min(n, 3)", "min(n, 4)"), "part them by hand");
}
