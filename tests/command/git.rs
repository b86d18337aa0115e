//! `diff --since` and the manual's recipe, with the real git and pre-commit.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::{BINARY, Ran, assert_mentions, objects};

/// A folder that holds a repository, `game`.
struct Workshop(TempDir);

impl Workshop {
    fn new(files: &[(&str, &str)]) -> Self {
        let workshop = Self(TempDir::new().unwrap());
        fs::create_dir(workshop.path("")).unwrap();
        files.iter().for_each(|(name, text)| workshop.write(name, text));
        workshop.must("git init -qb main");
        workshop
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn shell(&self, script: &str) -> Ran {
        let settings = self.0.path().join("gitconfig");
        fs::write(&settings, "[user]\nname = test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n")
            .unwrap();
        let path = format!("{}:{}", PathBuf::from(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.env_clear().env("PATH", path).env("HOME", self.0.path()).env("GIT_CONFIG_GLOBAL", settings);
        command.args(["-ec", script]).current_dir(self.path("")).output().unwrap().into()
    }

    #[track_caller]
    fn must(&self, script: &str) -> String {
        let ran = self.shell(script);
        assert_eq!(ran.status, Some(0), "{script}\n{}{}", ran.out, ran.err);
        ran.out + &ran.err
    }

    /// Each change's first figure, before and after.
    fn moved(&self, arguments: &str) -> Vec<String> {
        let ran = self.shell(&format!("oddsmith diff --format json --since {arguments}"));
        let changes = objects(&ran.out)[0]["changes"].as_array().expect(&ran.err).clone();
        let figures = changes.iter().map(|change| &change["figures"][0]);
        figures
            .map(|one| {
                format!("{} {}", one["before"]["value"].as_f64().unwrap(), one["after"]["value"].as_f64().unwrap())
            })
            .collect()
    }
}

const COMMIT: &str = "git add -A; git commit -qm change";
const SINCE: &str = "oddsmith diff --since HEAD";

/// The manual's first block of YAML that holds these words.
fn recipe(words: &str) -> &'static str {
    let blocks = include_str!("../../docs/rulebooks.md").split("```yaml\n").skip(1);
    blocks.filter_map(|rest| rest.split("```").next()).find(|block| block.contains(words)).unwrap()
}

#[test]
#[ignore = "needs git"]
fn a_link_leads_where_it_did() {
    for target in ["", "$PWD/"] {
        let game =
            Workshop::new(&[("a/n.odds", "n = 1\nn"), ("b/n.odds", "n = 2\nn"), ("ask.odds", "use \"now/n.odds\"\nn")]);
        game.must(&format!("ln -s {target}a now; {COMMIT}; {SINCE}; rm now; ln -s {target}b now"));
        for path in ["", "ask.odds", "now", "now/n.odds"] {
            assert_eq!(game.moved(&format!("HEAD {path}")), ["1 2"], "{target} {path}");
        }
    }
}

#[test]
#[ignore = "needs git"]
fn submodules_ignored_files_outside_links_and_filters_move_only_when_they_change() {
    let ask = "use \"core/a.odds\"; use \"outside/b.odds\"; use \"c.odds\"\na; b; c; sheet(\"private.csv\")[1].Cost";
    let game = Workshop::new(&[
        ("../core/a.odds", "a = 1\nmean(d6)"),
        ("../outside/b.odds", "b = 2\nmean(d8)"),
        ("c.odds", "c = 3\n"),
        ("private.csv", "Name,Cost\nRifle,4\n"),
        (".gitignore", "private.csv"),
        (".gitattributes", "c.odds filter=secret"),
        ("ask.odds", ask),
    ]);
    game.must(&format!(
        "(cd ../core; git init -q; {COMMIT}); git submodule -q add ../core core; ln -s ../outside; ln -s outside/b.odds
         git config filter.secret.clean base64; git config filter.secret.smudge 'base64 -d'; {COMMIT}; {SINCE}"
    ));
    game.write("core/a.odds", "a = 9\nmean(d6)");
    game.write("c.odds", "c = 5\n");
    game.must(&format!("(cd core; {COMMIT}); {COMMIT}"));
    assert_eq!(game.moved("HEAD^"), ["1 9", "3 5"]);
}

#[test]
#[ignore = "needs git"]
fn nothing_moves_in_a_sparse_checkout_or_a_linked_worktree_s_hook() {
    let game = Workshop::new(&[("a/x.odds", "mean(d4)"), ("b/y.odds", "mean(d6)")]);
    game.write(".git/hooks/pre-commit", &format!("#!/bin/sh\n{SINCE} a && cd b && {SINCE}"));
    game.must(&format!("{COMMIT}; chmod +x .git/hooks/pre-commit; git worktree add -q ../linked"));
    assert_eq!(game.must("cd ../linked; git commit -q --allow-empty -m again"), "Nothing moved.\n".repeat(2));
    game.must(&format!("git sparse-checkout set --sparse-index a; {SINCE}; git diff --exit-code --cached"));
}

#[test]
#[ignore = "needs git and pre-commit"]
fn the_pre_commit_recipe_runs_whatever_a_commit_touches() {
    // With the command under test. `.ci/wheel` tries the recipe's own way to install it.
    let release = concat!("python\n        additional_dependencies: [oddsmith==", env!("CARGO_PKG_VERSION"), "]");
    assert_mentions(recipe("repos:"), &[release]);
    let config = recipe("repos:").replace(release, "system");
    let game = Workshop::new(&[
        (".pre-commit-config.yaml", &config),
        ("rules.odds", "cost = sheet(\"units.csv\")[1].Cost"),
        ("units.csv", "Name,Cost\nRifle,4\n"),
        ("book.md", "<!-- odds: use \"rules.odds\" -->\n\nIt costs 4<!-- odds: cost -->.\n"),
    ]);
    game.must(&format!("pre-commit install; {COMMIT}"));
    for (change, said) in
        [("printf 'Name,Cost\\nRifle,5\\n' > units.csv", "should be 5"), ("rm rules.odds", "cannot read")]
    {
        let ran = game.shell(&format!("git reset -q --hard; {change}; {COMMIT}"));
        assert_eq!(ran.status, Some(1));
        assert_mentions(&(ran.out + &ran.err), &[said]);
    }
}

#[test]
#[ignore = "needs git"]
fn a_docx_is_read_from_the_revision_with_its_own_rules() {
    let rules = include_str!("../../examples/rulebook/src/rules.odds");
    let game = Workshop::new(&[("src/rules.odds", rules), ("~$rules.docx", "A lock file")]);
    fs::write(game.path("rules.docx"), include_bytes!("../../examples/rulebook/toll-road.docx")).unwrap();
    game.must(&format!("{COMMIT}; {SINCE}"));
    game.write("src/rules.odds", &rules.replace("armour = 5+", "armour = 4+"));
    assert_mentions(&game.shell(SINCE).out, &["2.25", "1.69", "Volleys"]);
}
