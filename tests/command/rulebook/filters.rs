//! The mdBook preprocessor and the Pandoc filter. The ignored tests need `mdbook` and `pandoc` on the path.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::rulebook::{Desk, ODDSMITH, Run, assert_has, in_repository};

#[test]
fn mdbook_chapters_are_filled_in_under_either_key() {
    let desk = Desk::with(&[("text/rules.odds", "x = 21"), ("text/part/a.md", "")]);
    desk.run("mdbook supports html").exits(0);
    let chapter = |content: &str, sub_items: Value| json!({"Chapter": {"name": "A", "content": content, "source_path": "part/a.md", "sub_items": sub_items}});
    let book =
        |key: &str, inner: &str| json!({key: ["Separator", chapter("Plain", json!([chapter(inner, json!([]))]))]});
    let run = |book: Value| {
        let input = json!([{"root": desk.path(""), "renderer": "html", "config": {"book": {"src": "text"}}}, book]);
        desk.execute(Command::new(ODDSMITH).arg("mdbook"), &input.to_string())
    };
    for key in ["sections", "items"] {
        let filled = run(book(key, "<!-- odds: use \"../rules.odds\" -->\n`odds: x * 2`")).exits(0);
        assert_eq!(filled.objects(), [book(key, "42")]);
    }
    assert_has(&run(book("items", "1<!-- odds: 2 -->")).exits(1).err, &["a.md:1:1"]);
    assert_has(&run(json!(7)).exits(2).err, &["not a book"]);
}

#[test]
fn a_deep_pandoc_tree_is_read_and_a_bottomless_one_refused() {
    let document = |depth: usize, inline: &str| {
        let (open, close) = (r#"{"t":"BlockQuote","c":["#.repeat(depth), "]}".repeat(depth));
        format!(r#"{{"pandoc-api-version":[1,23],"meta":{{}},"blocks":[{open}{{"t":"Para","c":[{inline}]}}{close}]}}"#)
    };
    let run =
        |input: &str| Desk::with(&[]).execute(Command::new(ODDSMITH).arg("docx").env("PANDOC_VERSION", "3"), input);
    let span = r#"{"t":"Code","c":[["",[],[]],"odds: 6 * 7"]}"#;
    assert_eq!(run(&document(900, span)).exits(0).out.trim_end(), document(900, r#"{"t":"Str","c":"42"}"#));
    assert_has(&run(&document(100_000, span)).exits(2).err, &["nested"]);
    run(r#"{"blocks":[{"t":"Table"},{"t":"Para"},{"t":"Code","c":7},{"t":"Span"},7]}"#).exits(0);
}

/// Runs another program that finds this build of oddsmith on its path.
fn tool(desk: &Desk, line: &str) -> Run {
    let path = env::var_os("PATH").unwrap();
    let path =
        env::join_paths([Path::new(ODDSMITH).parent().unwrap().to_owned()].into_iter().chain(env::split_paths(&path)));
    let (program, arguments) = line.split_once(' ').unwrap();
    desk.execute(Command::new(program).args(arguments.split(' ')).env("PATH", path.unwrap()), "")
}

fn example() -> Desk {
    let desk = Desk::with(&[]);
    for name in ["book.toml", "src/SUMMARY.md", "src/rules.odds", "src/shooting.md", "src/combat.md"] {
        desk.write(name, fs::read(in_repository("examples/rulebook").join(name)).unwrap());
    }
    desk
}

fn change_the_rules(desk: &Desk) {
    desk.write("src/rules.odds", desk.read("src/rules.odds").replace("armour = 5+", "armour = 4+"));
}

#[test]
#[ignore = "needs mdbook"]
fn mdbook_builds_the_example() {
    let desk = example();
    tool(&desk, "mdbook build").exits(0);
    assert_has(&desk.read("book/shooting.html"), &["<figure class=\"odds-plot\"><svg", "<strong>56%</strong>"]);
    assert_has(&desk.read("book/combat.html"), &["39/60 throws", "Mob wins</th>"]);
    assert!(!desk.read("book/print.html").contains("odds:"));
    change_the_rules(&desk);
    let stale = tool(&desk, "mdbook build");
    assert_ne!(stale.status, 0);
    assert_has(&stale.err, &["printed 2.25, should be 1.69"]);
}

#[test]
#[ignore = "needs pandoc"]
fn pandoc_makes_word_latex_and_typst_of_the_example() {
    let desk = example();
    let pandoc = |rest: &str| {
        tool(
            &desk,
            &format!("pandoc src/shooting.md src/combat.md --filter oddsmith -M odds-dir=src --wrap none {rest}"),
        )
    };
    pandoc("-o rules.docx").exits(0);
    let word = tool(&desk, "pandoc rules.docx -t html --wrap none").exits(0).out;
    assert_has(&word, &["39/60 throws", "Mob wins</th>", "<img"]);
    let latex = pandoc("-t latex --extract-media plots").exits(0).out;
    assert_has(&latex, &["39/60 throws", "25\\%", "Mob wins", "longtable", "\\includesvg"]);
    assert_has(
        &pandoc("-t typst --extract-media plots").exits(0).out,
        &["39/60 throws", "[Mob wins]", "image(\"plots/"],
    );
    change_the_rules(&desk);
    let stale = pandoc("-t latex");
    assert_ne!(stale.status, 0);
    assert_has(&stale.err, &["printed 2.25, should be 1.69"]);
}

#[test]
#[ignore = "needs pandoc"]
fn pandoc_fills_notes_cells_and_missing_tables_and_checks_cells() {
    let desk = Desk::draft(
        "A[^1] `odds: \"*a|b*\"` `odds: P(d6! * d6! > 1)`\n\n[^1]: `odds: 6 * 7`\n\n| `odds: 6 * 8` |\n|---|\n| `odds: 6 * 9` |\n\n\
         <!-- odds: table n in 1..2: n * 44 -->\n\n- ```odds-show\n  explain d8 vs d6\n  2d6\n  ```\n",
    );
    let page = tool(&desk, "pandoc draft.md --filter oddsmith -t html --wrap none").exits(0).out;
    assert_has(&page, &["*a|b*", "≈97.22%", "<p>42", ">48</th>", ">54</td>", ">88</td>", "explain d8 vs d6", "16.67%"]);
    assert_has(&tool(&desk, "pandoc draft.md --filter oddsmith -t latex").exits(0).out, &["\\approx"]);
    desk.write("draft.md", fs::read(in_repository("tests/cases/drafts/opposed-dice.md")).unwrap());
    for reader in ["markdown", "gfm"] {
        assert_eq!(
            tool(&desk, &format!("pandoc draft.md -f {reader} --filter oddsmith")).err.matches("should be").count(),
            5
        );
    }
}
