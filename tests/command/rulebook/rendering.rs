//! `oddsmith render`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::rulebook::{Desk, ODDSMITH, assert_has};

fn markdown(draft: &str) -> String {
    Desk::draft(draft).run("render draft.md").exits(0).out
}

fn html(draft: &str) -> String {
    let desk = Desk::draft(draft);
    desk.run("render draft.md -o out.html").exits(0);
    desk.read("out.html")
}

#[test]
fn spans_are_filled_and_comments_go() {
    let draft = "---\ntitle: x\n---\n<!-- odds: a = d10 -->\n\nWins `odds: P(a vs d6)`, `odds: P(a vs d6):/20`, \
                 **65%**<!-- odds: P(a vs d6) -->.\n\n```odds\nb = 1\ncheck b == 1\n```\n\n`b` is `odds: b`. <!-- note -->\n";
    assert_eq!(markdown(draft), "---\ntitle: x\n---\n\n\nWins 65%, 13/20, **65%**.\n\n`b` is 1. <!-- note -->\n");
}

#[test]
fn a_block_stays_apart_from_its_neighbours_and_inside_its_quote() {
    let page = html(
        "> Before\n> ```odds\n> table n in 1..2: n * 21\n> 6 * 9\n> ```\n> After\n\n- ```odds-show\n  7 * 9\n  ```\n- Next\n",
    );
    let quote = page.split_once("<blockquote>").unwrap().1.split_once("</blockquote>").unwrap().0;
    assert_has(quote, &["<p>Before</p>", ">42</td>", "54", "<p>After</p>"]);
    assert_eq!(quote.matches("<tr>").count(), 3);
    let item = page.split_once("<li>").unwrap().1.split_once("</li>").unwrap().0;
    assert_has(item, &["7 * 9\n</code>", "63"]);
}

#[test]
fn values_stay_text() {
    let page = html(
        "<!-- odds: t = \"a|b <i> *c*\" -->\n\n`odds: t`\n\n| h |\n|---|\n| `odds: t` |\n\n\
         ```odds\ntable n in [t]: t\n```\n\n`odds: \"# x\"`\n\n`odds: \"- y\"`\n\n`odds: 7`. Seven\n",
    );
    assert_eq!(page.matches(">a|b &lt;i&gt; *c*<").count(), 4, "{page}");
    assert_has(&page, &["<p># x</p>", "<p>- y</p>", "<p>7. Seven</p>"]);
}

#[test]
fn inexact_figures_are_marked() {
    assert_eq!(markdown("`odds: P(d6! * d6! > 1)` or `odds: P(d6! * d6! > 1):.1%`"), "≈97.22% or ≈97.2%");
}

#[test]
fn plots_lie_beside_markdown_and_inside_a_page() {
    let desk = Desk::with(&[
        ("draft.md", "# A & B\n\n```odds\nplot 2d6\n```\n\n![Map](the%20map.png)\n"),
        ("the map.png", "Man"),
    ]);
    desk.execute(Command::new(ODDSMITH).args(["render", "draft.md", "-o", "out/my book.md"]), "").exits(0);
    assert_has(&desk.read("out/my book.md"), &["![plot 2d6](my%20book-plot-1.svg)"]);
    assert_has(&desk.read("out/my book-plot-1.svg"), &["<svg"]);
    desk.run("render draft.md -o out.html").exits(0);
    assert_has(
        &desk.read("out.html"),
        &["<title>A &amp; B</title>", "id=\"a--b\"", "<svg", "src=\"data:image/png;base64,TWFu\""],
    );
}

#[test]
fn it_never_overwrites_an_input() {
    let files = [("draft.md", "<!-- odds: use \"rules.md\" -->\n`odds: x`"), ("rules.md", "x = 1")];
    let desk = Desk::with(&files);
    let mut outputs = vec!["draft.md", "./draft.md", "rules.md", "new/../draft.md"];
    #[cfg(unix)]
    outputs.extend(std::os::unix::fs::symlink("draft.md", desk.path("link.md")).map(|()| "link.md"));
    for output in outputs {
        assert_has(&desk.run(&format!("render draft.md -o {output}")).exits(2).err, &["will not overwrite"]);
    }
    assert!(files.iter().all(|(name, text)| desk.read(name) == *text));
}

#[test]
fn a_stale_figure_is_reported_and_an_error_writes_nothing() {
    let desk = Desk::draft("It is 10%<!-- odds: P(d2 > 1) -->.\n");
    assert_has(&desk.run("render draft.md -o out.md").exits(1).err, &["should be 50%"]);
    desk.write("draft.md", "`odds: nonsense`");
    desk.run("render draft.md -o out.md").exits(2);
    assert_eq!(desk.read("out.md"), "It is 10%.\n");
    assert_has(&desk.run("render draft.md -o out.docx").exits(2).err, &["pandoc"]);
}

#[test]
fn a_missing_table_is_filled_in() {
    assert_has(&markdown("<!-- odds: table n in 1..2: n * 21 -->\nAfter"), &["|   2 |      42 |", "|\n\nAfter"]);
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watch_follows_the_draft_and_its_rules_through_errors() {
    let desk = Desk::draft("<!-- odds: use \"rules/core.odds\" -->\n`odds: x`");
    let mut command = Command::new(ODDSMITH);
    command.args(["render", "draft.md", "-o", "out.md", "--watch"]).current_dir(desk.path("")).stderr(Stdio::piped());
    let mut running = Running(command.spawn().unwrap());
    let (errors, (sender, lines)) = (BufReader::new(running.0.stderr.take().unwrap()), channel());
    std::thread::spawn(move || errors.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The time limit only keeps a fault from hanging the tests.
    let wait_for = |start: &str, output: &str| {
        let written = || std::fs::read_to_string(desk.path("out.md")).unwrap_or_default();
        while !(lines.recv_timeout(Duration::from_secs(120)).unwrap().starts_with(start) && written() == output) {}
    };
    wait_for("Could not render", "");
    desk.write("rules/core.odds", "x = 1");
    wait_for("Rendered", "1");
    desk.write("rules/core.odds", "x = (");
    wait_for("Could not render", "1");
    desk.write("rules/saving.tmp", "x = 2");
    std::fs::rename(desk.path("rules/saving.tmp"), desk.path("rules/core.odds")).unwrap();
    wait_for("Rendered", "2");
    desk.write("draft.md", "`odds: 3`");
    wait_for("Rendered", "3");
}

#[test]
fn braces_at_the_end_of_a_heading_stay_text() {
    let desk = Desk::draft("# The `odds: \"{{.elite}}\"`\n");
    desk.run("render draft.md -o out.html").exits(0);
    assert_has(&desk.read("out.html"), &["The {.elite}</h1>"]);
}

#[test]
fn the_page_for_players_has_none_of_the_authors_notes() {
    let draft = "<!-- TODO: nerf elves -->\n\nElves<!-- too good --> run.\n\n<div>\n<!-- first\n\nsecond -->\n</div>\n\n`<!-- shown -->`\n";
    let desk = Desk::draft(draft);
    desk.run("render draft.md -o out.html").exits(0);
    let page = desk.read("out.html");
    assert!(["nerf", "too good", "first\n", "second"].iter().all(|note| !page.contains(note)), "{page}");
    assert_has(&page, &["Elves run.", "&lt;!-- shown --&gt;"]);
}

#[cfg(unix)]
#[test]
fn an_input_is_known_under_any_name() {
    let draft = "![Map](out-plot-1.svg)\n\n```odds\nplot d6\n```\n";
    let desk = Desk::with(&[("draft.md", draft), ("out-plot-1.svg", "<svg/>")]);
    std::fs::hard_link(desk.path("draft.md"), desk.path("twin.md")).unwrap();
    for line in ["render draft.md -o twin.md", "render - -o draft.md < draft.md", "render draft.md -o out.md"] {
        let mut shell = std::process::Command::new("sh");
        let run = desk.execute(shell.args(["-c", &format!("\"$0\" {line}"), crate::rulebook::ODDSMITH]), "").exits(2);
        assert_has(&run.err, &["which is an input"]);
        assert_eq!([desk.read("draft.md"), desk.read("out-plot-1.svg")], [draft, "<svg/>"]);
    }
}
