//! Runs the scripts in `tests/cases` and `examples`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn path(relative: &str) -> PathBuf {
    Path::new(ROOT).join(relative)
}

/// Every script in this folder and below it.
fn scripts(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(scripts(&path));
        } else if path.extension().is_some_and(|extension| extension == "odds") {
            found.push(path);
        }
    }
    found
}

/// The cookbook's scripts. The sample rulebook's only feeds its chapters.
fn recipes() -> Vec<PathBuf> {
    let mut recipes = scripts(&path("examples"));
    recipes.retain(|script| !script.starts_with(path("examples/rulebook")));
    assert!(!recipes.is_empty(), "found no example");
    recipes
}

fn oddsmith() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.args(["--color", "never"]).env_remove("PANDOC_VERSION");
    command
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn succeed(arguments: &[&str], script: &Path) -> Output {
    let output = oddsmith().args(arguments).arg(script).output().unwrap();
    assert!(output.status.success(), "{}:\n{}{}", script.display(), text(&output.stdout), text(&output.stderr));
    output
}

/// The kind of each thing that a script prints.
fn kinds_printed(script: &Path) -> Vec<String> {
    let output = succeed(&["run", "--format", "json"], script);
    let objects = text(&output.stdout).lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    objects.map(|object| object["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_case_passes() {
    let cases = scripts(&path("tests/cases"));
    assert!(!cases.is_empty(), "found no case");
    for case in cases {
        succeed(&["check"], &case);
    }
}

#[test]
fn every_example_passes_with_no_warning() {
    for example in scripts(&path("examples")) {
        assert_eq!(text(&succeed(&["check"], &example).stderr), "", "{}", example.display());
    }
}

#[test]
fn every_recipe_prints_more_than_its_checks() {
    for recipe in recipes() {
        let kinds = kinds_printed(&recipe);
        assert!(kinds.iter().any(|kind| kind != "check"), "{} prints nothing", recipe.display());
        assert!(kinds.iter().all(|kind| kind != "diagnostic"), "{} gets a warning", recipe.display());
    }
}

#[test]
fn the_articles_print_their_tables() {
    for name in ["buckets-of-dice", "dice-as-multipliers", "opposed-dice", "squad-firefight"] {
        let kinds = kinds_printed(&path(&format!("examples/{name}.odds")));
        assert!(kinds.iter().any(|kind| kind == "table"), "{name} prints no table");
    }
}

#[test]
fn the_index_links_every_example_and_nothing_else() {
    let folder = path("examples");
    let index = fs::read_to_string(folder.join("README.md")).unwrap();
    let links: Vec<_> = index.split("](").skip(1).map(|rest| folder.join(rest.split_once(')').unwrap().0)).collect();
    for example in
        recipes().into_iter().chain([folder.join("rulebook"), folder.join("articles.md"), folder.join("embed.rs")])
    {
        assert!(links.contains(&example), "the index lacks {}", example.display());
    }
    for link in links {
        assert!(link.exists(), "the index links {}, which is not there", link.display());
    }
}

#[test]
fn each_refusal_mentions_what_it_should() {
    let list = fs::read_to_string(path("tests/cases/refused.tsv")).unwrap();
    for line in list.lines().filter(|line| !line.starts_with('#')) {
        let (script, mention) = line.split_once('\t').unwrap();
        let output = oddsmith().arg(script).output().unwrap();
        let report = text(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{script}\n{report}");
        assert!(report.contains(mention), "`{script}` should mention `{mention}`:\n{report}");
    }
}
