//! `oddsmith check` on scripts and folders, in each format.

use crate::rulebook::{Desk, ODDSMITH, assert_has, in_repository};

const PASSING: &str = "2d6\ncheck P(d8 > d6) == 27/48\n";
const FAILING: &str = "for n in 1..2 {\n  check \"50%, <a> & \\n::b\": P(d6 > n) > 3/4\n}\n";

#[test]
fn a_script_prints_only_its_failures() {
    let desk = Desk::with(&[("good.odds", PASSING), ("bad.odds", FAILING)]);
    assert_eq!(desk.run("check good.odds").exits(0).out, "1 passed, 0 failed\n");
    let run = desk.run("check bad.odds good.odds").exits(1);
    assert_has(&run.out, &["bad.odds:2", "<a>", "n = 2", "66.67%"]);
    assert_eq!(run.summary(), "2 passed, 1 failed");
}

#[test]
fn an_error_ends_its_own_file_only() {
    let desk = Desk::with(&[("a.odds", "check true\nnonsense\ncheck false"), ("b.odds", PASSING)]);
    let run = desk.run("check a.odds missing.odds b.odds").exits(2);
    assert_has(&run.err, &["nonsense", "missing.odds"]);
    assert_eq!(run.summary(), "2 passed, 0 failed, 2 errors");
}

#[test]
fn undecided_checks_are_counted_apart() {
    let desk = Desk::with(&[("a.odds", "check P(sample(d2 > 1, 1000)) >= 50%")]);
    assert_eq!(desk.run("check a.odds").exits(1).summary(), "0 passed, 0 failed, 1 undecided");
}

#[test]
fn finding_nothing_is_an_error() {
    let desk = Desk::with(&[("a.odds", "2d6"), ("b.md", "# Title"), ("empty/c.txt", "")]);
    for path in ["a.odds", "b.md", "empty", "."] {
        assert_has(&desk.run(&format!("check {path}")).exits(2).err, &["nothing to check"]);
    }
}

#[test]
fn folders_are_read_in_order_without_what_git_ignores() {
    let desk = Desk::with(&[(".gitignore", "build/\n"), ("build/out.odds", FAILING), ("notes.txt", "check false")]);
    let names: Vec<_> = (10..40).map(|n| format!("part{}/{n}.odds", n / 10)).collect();
    for (index, name) in names.iter().enumerate() {
        desk.write(name, format!("check mean({}d6) > 0", 1 + (30 - index) % 4 * 40));
    }
    let objects = desk.run("check . part1 --format json --threads 4").exits(0).objects();
    let files: Vec<_> = objects.iter().map(|object| object["file"].as_str().unwrap().replace('\\', "/")).collect();
    assert_eq!(files, names);
    desk.run("check build/out.odds").exits(1);
}

#[test]
fn use_is_relative_to_the_draft_and_set_wins() {
    let draft = "<!-- odds: use \"../core.odds\" -->\nIt is 7<!-- odds: mean((n)d6) -->.";
    let desk = Desk::with(&[("core.odds", "n = 2\ncheck false"), ("text/draft.md", draft)]);
    assert_eq!(desk.run("check text").exits(0).summary(), "1 passed, 0 failed");
    assert_has(&desk.run("check text --set n=4").exits(1).out, &["should be 14"]);
}

#[test]
fn an_error_in_a_draft_points_into_the_draft() {
    let desk = Desk::draft("# Stärke\n\n> ```odds\n> x = 1\n> x + nonsense\n> ```\n");
    let error = &desk.run("check draft.md --format json").exits(2).objects()[0];
    assert_eq!((&error["file"], &error["line"], &error["column"]), (&"draft.md".into(), &5.into(), &7.into()));
}

#[test]
fn junit_is_escaped_and_counted() {
    let desk = Desk::with(&[("a.odds", FAILING), ("b.odds", "nonsense"), ("c.md", "\u{1}x<!-- odds: \"]]>\" -->")]);
    let xml = desk.run("check . --format junit").exits(2).out;
    assert_has(&xml, &["<?xml", "tests=\"4\"", "failures=\"2\"", "errors=\"1\"", "&lt;a&gt; &amp;", "line=\"2\""]);
    assert!(!xml.contains("<a>") && !xml.contains("]]>") && !xml.contains('\u{1}'), "{xml}");
}

#[test]
fn github_annotations_are_escaped() {
    let desk = Desk::with(&[("a,b.odds", FAILING), ("c.odds", "nonsense")]);
    let out = desk.run("check . --format github").exits(2).out;
    let [failure, error, summary] = out.lines().collect::<Vec<_>>()[..] else { panic!("{out}") };
    assert!(failure.starts_with("::error file=a%2Cb.odds,line=2,col="), "{failure}");
    assert_has(failure, &["title=50%25%2C <a>", "%3A%3Ab", "%0A", "66.67%25"]);
    assert!(error.starts_with("::error file=c.odds,line=1,col=1::"), "{error}");
    assert_eq!(summary, "1 passed, 1 failed, 1 error");
}

#[test]
fn the_example_rulebook_passes() {
    let mut command = std::process::Command::new(ODDSMITH);
    let run = Desk::with(&[]).execute(command.arg("check").arg(in_repository("examples/rulebook")), "");
    assert_eq!(run.exits(0).summary(), "96 passed, 0 failed");
}
