//! Drafts as formatters and Obsidian leave them. A d8 beats a d6 in 27 throws of 48.

use crate::rulebook::{Desk, assert_has, assert_mends, assert_refused};

/// `#` stands for the figure's digits, and `@` for its comment.
#[track_caller]
fn assert_read(drafts: &[&str]) {
    for draft in drafts {
        let with = |digits| draft.replace('#', digits).replace('@', "<!-- odds: P(d8 > d6) -->");
        assert_mends(&with("50"), &with("56"));
        assert_mends(&with("50").replace('\n', "\r\n"), &with("56").replace('\n', "\r\n"));
    }
}

#[test]
fn a_claim_may_be_wrapped_onto_the_next_line() {
    assert_read(&[
        "It is #%\n@ of the time.\n",
        "It is **#%**\n@\nof the time.\n",
        "It is #%\n\n@ of the time.\n",
        "It is #%\n@, or **#%**@, or #%\n@.\n",
        "- It is #%\n  @ of the time\n- More\n",
        "> It is #%\n> @ of the time.\n",
        "It is #%\n@, which is 1 in\n\n2<!-- odds: P(d8 > d6) --> throws.\n",
    ]);
    assert_refused("See page 12.\n\n<!-- odds: P(d8 > d6) -->\n", "has no figure");
    let desk = Desk::draft(
        "It is 50%\n<!-- odds: P(4+) -->\nof 6\n<!-- odds: 6 --> or `odds: 6 * 7`.\n<!-- odds: x = 1 -->\n",
    );
    assert_eq!(desk.run("render draft.md").exits(0).out.trim_end(), "It is 50%\nof 6 or 42.");
}

#[test]
fn highlights_and_percent_comments_are_read_as_obsidian_reads_them() {
    assert_read(&[
        "It is ==#%==@.\n",
        "It is ==**#%**==@, or **==#==**@%, or ==about #%@==.\n",
        "It is #% %% it was 40% %%@.\n",
        "It is #%%%once 40%%@.\n",
        "%% a note %% It is #%@.\n",
        "It is #% %% odds: P(d8 > d6) %% of the time.\n",
        "%% odds: x = d8 %%\n\nIt is **#%**%%odds: P(x > d6)%%.\n",
        "%%\nOnce 10%@.\n\n```odds\nnonsense(\n```\n%%\n\nIt is #%@.\n",
        "`%%` and\n\n```mermaid\n%% a\n```\n\nIt is #%@, `%%`.\n",
        "%% odds: table n in [8]: P(d(n) > d6) %%\n%% to do %%\n\n| n | p |\n|---|---|\n| 8 | ==#%== %% 40 %% |\n",
    ]);
    assert_mends("They ==rout==<!-- odds: \"fall back\" -->.", "They ==fall back==<!-- odds: \"fall back\" -->.");
    let desk = Desk::draft("It is ==50%==%% odds: P(4+) %%, as a == b. %% a secret %%\n");
    desk.run("render draft.md -o page.html").exits(0);
    assert_has(&desk.read("page.html"), &["It is <mark>50%</mark>, as a == b.</p>"]);
}

#[test]
fn a_roll_is_printed_and_claimed_by_its_notation() {
    let desk = Desk::draft(
        "Deal `odds: d3 + 1`, `odds: 2d6`, `odds: \"{2d6 * 10}\"`, on average `odds: d3 + 1:.1`.\n\n\
         ```odds\ntable n in 0..1: {Damage: (n + 1)d3 + 2, Hits: bucket 2 4+}\n```\n",
    );
    let out = desk.run("render draft.md").exits(0).out;
    assert_has(&out, &["Deal d3+1, 2d6, 2d6×10, on average mean 3.0.", "| d3+2 ", "2d3+2  | mean 1 |"]);
    assert_mends(
        "Deal D3 + 2<!-- odds: d3 + 1 -->, or 1d6<!-- odds: 2d6 -->.",
        "Deal D3+1<!-- odds: d3 + 1 -->, or 2d6<!-- odds: 2d6 -->.",
    );
    let table =
        |cells| format!("<!-- odds: table n in 1..3: d3 + n -->\n| n | 1 | 2 | 3 |\n|-|-|-|-|\n| Damage | {cells} |\n");
    assert_mends(&table("D3 + 1 | d6 | mean 4"), &table("D3 + 1 | d3+2 | mean 5"));
}

#[test]
fn a_footnote_is_read_where_it_is_cited() {
    let draft = |a, b| {
        format!(
            "<!-- odds: x = 1 -->\n\nA[^a] B[^b]\n\n<!-- odds: x = 2; y = 3 -->\n\n[^a]: {a}<!-- odds: x -->\n\n[^b]: {b}<!-- odds: y -->\n"
        )
    };
    assert_mends(&draft(2, 2), &draft(1, 3));
}

#[test]
fn included_files_are_checked_and_mended_with_their_chapter() {
    let part = |figure| format!("<!-- odds: use \"near.odds\" -->\n\nIt is {figure}<!-- odds: x + y + z -->.\n");
    let desk = Desk::with(&[
        (
            "book.md",
            "```odds\n{{#include rules.odds:x}}\n{{#include rules.odds:5}}\n```\n\n{{ #include parts/a.md }}\n\n\\{{#include a}}\n",
        ),
        ("rules.odds", "x = 9\n# ANCHOR: x\nx = 1\n# ANCHOR_END: x\ny = 20\nx = 8\n"),
        ("parts/a.md", &part(7)),
        ("parts/near.odds", "z = 300"),
    ]);
    assert_has(
        &desk.run("check .").exits(1).out.replace('\\', "/"),
        &["parts/a.md:3:7", "should be 321", "0 passed, 1 failed"],
    );
    desk.run("check --fix .").exits(0);
    assert_eq!(desk.read("parts/a.md"), part(321));
    assert_eq!(desk.run("render book.md").exits(0).out, "It is 321.\n\n\\{{#include a}}\n");
    desk.write("parts/a.md", "{{#include ../book.md}}");
    assert_has(&desk.run("check . --format json").exits(2).out, &["include one another"]);
}
