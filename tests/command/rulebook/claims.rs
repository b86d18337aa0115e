//! The forms of a figure, and the places where one can stand. A d8 beats a d6 in 27 throws of 48.

use crate::rulebook::{Desk, assert_has, assert_mends, assert_refused};

const DUEL: &str = "P(d8 > d6)";

/// Each case is a wrong figure, the right one and the expression.
#[track_caller]
fn assert_figures(cases: &[(&str, &str, &str)]) {
    let line = |figure: &str, expression: &str| format!("It is {figure}<!-- odds: {expression} --> here.\n\n");
    let wrong: String = cases.iter().map(|(wrong, _, expression)| line(wrong, expression)).collect();
    let right: String = cases.iter().map(|(_, right, expression)| line(right, expression)).collect();
    assert_mends(&wrong, &right);
}

#[test]
fn decimals_keep_their_form() {
    assert_figures(&[
        ("50%", "56%", DUEL),
        ("56.2 %", "56.3 %", DUEL),
        ("56,2\u{a0}%", "56,3\u{a0}%", DUEL),
        ("50&nbsp;%", "56&nbsp;%", DUEL),
        ("50\\%", "56\\%", DUEL),
        ("50.000%", "56.250%", DUEL),
        ("$50\\%$", "$56\\%$", DUEL),
        ("50 percent", "56 percent", DUEL),
        ("50", "56", DUEL),
        ("1", "56", DUEL),
        ("0.50", "0.56", DUEL),
        ("0,500", "0,563", DUEL),
        (".50", ".56", DUEL),
        ("(50%)", "(56%)", DUEL),
        ("40–50%", "40–56%", DUEL),
        ("≈50%", "≈56%", DUEL),
        ("12%", "13%", "P(d8 == 1)"),
        ("3,000", "3,333", "10 / 3"),
        ("1,000", "1,296", "6^4"),
        ("1,000,000", "1,679,616", "6^8"),
        ("1.000,5", "1.296,0", "6^4"),
        ("+1.0", "+1.5", "mean(d6) - 2"),
        ("−1.0", "−1.5", "2 - mean(d6)"),
        ("1", "-2", "2 - mean(d6)"),
        ("-1", "4", "mean(d6)"),
    ]);
}

#[test]
fn fractions_and_shares_keep_their_form() {
    assert_figures(&[
        ("26/48", "27/48", DUEL),
        ("1/2", "9/16", DUEL),
        ("20/36", "9/16", DUEL),
        ("≈19/36", "≈20/36", DUEL),
        ("20.0/36", "20.3/36", DUEL),
        ("5/36", "6/36", "P(2d6 == 7)"),
        ("1 in 6", "1 in 8", "P(d4 vs d12)"),
        ("1-in-6", "1-in-8", "P(d4 vs d12)"),
        ("1 in 2.0", "1 in 1.8", DUEL),
        ("1 in 1,000", "1 in 1,296", "P(4d6 == 4)"),
        ("5 out of 10", "6 out of 10", DUEL),
        ("3 in 10", "1 in 8", "P(d4 vs d12)"),
        ("1 in 2", "8 in 10", "P(d6 > 1)"),
        ("1 in 6", "0 in 6", "P(d6 > 6)"),
        ("50% (8/16)", "56% (9/16)", DUEL),
        ("10 in 3.0", "10 in 3.5", "mean(d6)"),
    ]);
}

#[test]
fn rows_of_figures_bounds_and_tolerances_keep_their_form() {
    assert_figures(&[
        ("56 / 17 / 31", "56 / 13 / 31", "d8 vs d6"),
        ("56%/17%/31%", "56%/13%/31%", "d8 vs d6"),
        ("56,3 / 12,0 / 31,3 %", "56,3 / 12,5 / 31,3 %", "odds(d8 vs d6)"),
        ("0.56, 0.17 and 0.31", "0.56, 0.13 and 0.31", "d8 vs d6"),
        ("60 / 40", "64 / 36", "d8 vs d6 ties reroll"),
        ("2 or 3", "3 or 4", "mode(bucket 11 5+)"),
        ("\\[2, 3, 4\\]", "\\[3, 4\\]", "mode(bucket 11 5+)"),
        ("50%", "56%", "d8 > d6"),
        ("&lt;1%", "3%", "P(2d6 == 2)"),
        ("\\<1%", "3%", "P(2d6 == 2)"),
        (">99%", "97%", "P(2d6 > 2)"),
        ("50% ± 1%", "56% ± 1%", DUEL),
    ]);
    let right = "<1%<!-- odds: P(3d6 == 3) -->, 0.5<!-- odds: P(3d6 == 3) -->, 0.5<!-- odds: P(3d6 == 3) -->%, 57% ± 1%<!-- odds: 56.25% -->";
    assert_eq!(Desk::draft(right).run("check draft.md").exits(0).summary(), "4 passed, 0 failed");
}

#[test]
fn a_bound_is_held_as_a_bound() {
    let check = |figures: &[&str]| {
        let draft: String = figures.iter().map(|figure| format!("It is {figure}<!-- odds: P(4+) -->.\n")).collect();
        let desk = Desk::draft(&draft);
        let summary = desk.run("check --fix draft.md").summary().to_owned();
        assert_eq!(desk.read("draft.md"), draft);
        summary
    };
    let right =
        ["≥50%", "<=50%", "≤ 60%", "over 40%", "At least 50%", "**under** 51%", "no more than 50%", "moreover 50%"];
    assert_eq!(check(&right), "8 passed, 0 failed");
    assert_eq!(check(&["over 50%", "at most 49%", "less than 10%"]), "0 passed, 3 failed");
    assert_figures(&[("≥90%", "56%", DUEL), ("at least 7", "at least 8", "find n in 1..9 where n * n > 50")]);
    for figure in [">< 50%", "2+3", "10^-3", "less than 1 in 8", "<1/2"] {
        assert_refused(&format!("It is {figure}<!-- odds: {DUEL} -->"), "cannot read a figure");
    }
}

#[test]
fn texts_are_mended_and_stay_text() {
    assert_figures(&[
        ("a loss", "a win", "mode(d8 vs d6)"),
        ("**Fall back**", "**Rout**", "\"rout\""),
        ("*rout*.", "*fall back*.", "\"fall back\""),
        ("“not shaken”", "“shaken”", "\"shaken\""),
        ("a D6", "a D10", "step(d8, +1)"),
        ("4+", "5+", "modify(4+, -1)"),
        ("no", "yes", "P(d8 > d6) > 50%"),
        ("**x**", "**a\\*b\\***", "\"a*b*\""),
    ]);
    let draft = "They rout<!-- odds: \"fall back\" -->";
    let desk = Desk::draft(draft);
    assert_has(&desk.run("check --fix draft.md").exits(1).out, &["fall back", "bold"]);
    assert_eq!(desk.read("draft.md"), draft);
}

#[test]
fn claims_are_found_wherever_markdown_allows_them() {
    let places = [
        "# A @ chance",
        "A @ chance\n---",
        "- one\n  - two, at @",
        "1. [ ] @",
        "> > quoted @",
        "| a |\n|---|\n| @ |",
        "Note.[^1]\n\n[^1]: At @.",
        "<table><tr><td>12</td><td>@</td></tr></table>",
        "勝率は@です",
    ];
    let figures = ["**#%**", "**#**%", "_#%_", "`#%`", "[#%](a.md)", "<b>#%</b>", "#% "];
    let lines = |figure: &str| {
        let places = places.iter().map(|place| place.replace('@', &format!("{figure}%<!-- odds: {DUEL} -->")));
        let marked = figures.iter().map(|form| format!("At {}<!--odds:{DUEL}-->", form.replace('#', figure)));
        let wrapped = format!("> At {figure}%<!-- odds: P(d8\n> vs\n> d6) --> and {figure}<!-- Odds: {DUEL} -->%");
        places.chain(marked).chain([wrapped]).collect::<Vec<_>>().join("\n\n")
    };
    assert_mends(&lines("50"), &lines("56"));
}

#[test]
fn other_code_and_comments_are_left_alone() {
    let claim = "1%<!-- odds: nonsense( -->";
    let draft = format!(
        "---\ntitle: {claim}\n---\n```md\n{claim}\n```\n\n    {claim}\n\n`{claim}` and `odds:`\n\n\
         <!-- old: {claim}\n\n1%\\<!-- odds: x -->\n\n<!-- odds are hard -->\n\n---\nIt is 50%<!-- odds: P(d2 > 1) -->\n---\n"
    );
    assert_eq!(Desk::draft(&draft).run("check draft.md").exits(0).summary(), "1 passed, 0 failed");
}

#[test]
fn a_figure_that_cannot_be_read_is_an_error() {
    for figure in ["often", "56% of the time", "a d6", "one in 8", "3:1", "3 to 1", "1 in 1 296", "9/0", "56 / 13 / 31"]
    {
        assert_refused(&format!("It is {figure}<!-- odds: {DUEL} -->"), "cannot read a figure");
    }
    assert_refused("It is 56%<!-- odds: d8 vs d6 -->", "win / draw / loss");
    assert_refused("It is 3.5<!-- odds: d6 -->", "whole roll");
    assert_refused("# Duels\n\n<!-- odds: P(d8 > d6) -->", "has no figure");
    assert_refused("It is 56%<!-- odds: P(d8 > d6) ->", "never closed");
    assert_refused("<!-- odds: x = 1", "never closed");
    assert_refused("<!-- odds: plot d6 -->", "cannot show");
    assert_refused("It is 56%<!-- odds: P(duel) -->", "duel");
}

#[test]
fn a_garbled_comment_does_not_go_unchecked() {
    for start in ["<!– odds:", "<!— odds:", "<!--- odds:", "<!-- odds", "<!-- odd:", "<!- odds:"] {
        assert_refused(&format!("It is 50%{start} {DUEL} -->"), "not quite an odds comment");
        assert_refused(&format!("{start} {DUEL} -->"), "not quite an odds comment");
    }
    Desk::draft("```Odds\ncheck 1 == 2\n```\n").run("check draft.md").exits(1);
}

/// A d6! passes 9 when a 6 is followed by 4 or more, which is 1/12. With a factor that is always 1, it is answered in floats.
#[test]
fn an_inexact_figure_passes_only_when_it_is_certain() {
    assert_figures(&[
        ("8.0%", "8.3%", "P(d6! > 9) * exp(ln(2)) / 2"),
        ("1 in 10", "1 in 12", "P(d6! > 9) * exp(ln(2)) / 2"),
    ]);
    let draft = "It is 56.2500%<!-- odds: P(sample(d8 > d6, 10000)) -->, or 10.0000%<!-- odds: P(sample(d8 > d6, 10000)) -->, \
                 or 56% ± 5%<!-- odds: P(sample(d8 > d6, 10000)) -->.";
    let desk = Desk::draft(draft);
    assert_eq!(desk.run("check --fix draft.md").exits(1).summary(), "1 passed, 1 failed, 1 undecided");
    assert_eq!(desk.read("draft.md"), draft);
}

#[test]
fn every_chance_in_36ths_is_mended_to_its_rounding_and_then_stays() {
    let lines = |figure: &dyn Fn(u32) -> String| -> String {
        (0..=36).map(|k| format!("{}<!-- odds: P(d36 <= {k}) -->\n", figure(k))).collect()
    };
    let tenths = |k: u32| (k * 2000 + 36) / 72;
    assert_mends(&lines(&|_| "77.7%".into()), &lines(&|k| format!("{}.{}%", tenths(k) / 10, tenths(k) % 10)));
    for form in ["1 in 7", "1 in 7.0", "3 in 7", "2/7", "77", "0", "0.77", "7,7", "<1%"] {
        let desk = Desk::draft(&lines(&|_| form.into()));
        desk.run("check --fix draft.md").exits(0);
        assert_eq!(desk.run("check draft.md").summary(), "37 passed, 0 failed", "{}", desk.read("draft.md"));
    }
}
