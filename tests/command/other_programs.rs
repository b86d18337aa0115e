//! What GitHub, JUnit viewers, Excel and the file system expect of the command.

use std::collections::HashSet;
use std::fs;

use tempfile::TempDir;

use crate::{Ran, assert_mentions, oddsmith, printed, run_among};

#[test]
fn strict_fails_on_a_warning_and_only_then() {
    let files: &[(&str, &[u8])] = &[("a.odds", b"n = 2\ncheck n == 2\n")];
    assert_eq!(run_among(files, &["check", "--strict", "."]).status, Some(0));
    let files: &[(&str, &[u8])] = &[("a.odds", b"n = 2\nf(x) = nosuch\ncheck n == 2\n")];
    assert_eq!(run_among(files, &["check", "."]).status, Some(0));
    let strict = run_among(files, &["check", "--strict", "."]);
    assert_eq!((strict.status, &*strict.out), (Some(1), "1 passed, 0 failed, 1 warning\n"));
    let junit = run_among(files, &["check", "--strict", ".", "--format", "junit"]);
    assert_mentions(&junit.out, &["failures=\"1\"", "type=\"warning\""]);
}

#[test]
fn annotations_name_files_from_the_workspace_and_overflow_into_the_summary() {
    let root = TempDir::new().unwrap();
    ["rules", "work"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    fs::write(root.path().join("rules/a.odds"), "for n in 1..13 { check \"<b>{n}</b>\": n == 0 }").unwrap();
    let summary = root.path().join("summary");
    fs::write(&summary, "Earlier words.\n").unwrap();
    let mut command = oddsmith(&["check", "--format", "github", "./../work/../rules/a.odds"]);
    command.current_dir(root.path().join("work")).env("GITHUB_WORKSPACE", root.path());
    let ran = Ran::from(command.env("GITHUB_STEP_SUMMARY", &summary).output().unwrap());
    assert_eq!(ran.out.matches("::error file=rules/a.odds,line=1,").count(), 13, "{}", ran.out);

    let summary = fs::read_to_string(summary).unwrap();
    assert!(summary.starts_with("Earlier words.\n") && !summary.contains("<b>10<"), "{summary}");
    assert_mentions(&summary, &["the other 3", "<b>11</b>", "<b>13</b>"]);
    assert!(summary.lines().filter(|line| line.contains("<b>")).all(|line| line.starts_with("    ")), "{summary}");
}

#[test]
fn a_diff_in_markdown_fits_in_a_comment() {
    let files: &[(&str, &[u8])] = &[("a.odds", b"more = 0\nfor n in 1..200 { 3d6 + n + more }")];
    let out = run_among(files, &["diff", "a.odds", "--set", "more=1", "--format", "markdown"]).out;
    assert!(out.len() < 65_536, "{}", out.len());
    assert_mentions(&out, &["(n = 200)", "The rest is left out"]);
}

#[test]
fn no_two_junit_cases_share_a_name() {
    let script = b"check 1 == 1; check 1 == 1\nfor n in [1, 1] { check \"same\": n == 1 }\n";
    let xml = run_among(&[("a.odds", script)], &["check", "a.odds", "--format", "junit"]).out;
    let names: HashSet<_> = xml.split("<testcase name=\"").skip(1).map(|rest| rest.split('"').next()).collect();
    assert_eq!(names.len(), 4, "{xml}");
}

#[test]
fn excel_gets_one_byte_order_mark_and_plain_csv_none() {
    let csv = printed(&["d2; \"é\"", "--format", "csv"]);
    assert!(csv.starts_with("outcome,"));
    assert_eq!(printed(&["d2; \"é\"", "--format", "excel"]), format!("\u{feff}{csv}"));
}

#[test]
fn a_negative_heading_is_no_formula_and_a_formula_is_no_number() {
    let heading = |script: &str| printed(&[script, "--format", "csv"]).lines().next().unwrap().to_owned();
    assert_eq!(heading("table a in [1], b in [-1, -0.5, -25%]: a"), "a \\ b,-1,-0.5,-25%");
    assert_eq!(heading("table a in [1], b in [-1, 1]: 2d6 + b"), "a \\ b,mean at -1,1 mean");
    assert_eq!(heading("table a in [1], b in [\"-1+1\", \"-inf\"]: a"), "a \\ b,'-1+1,'-inf");
}

#[test]
fn html_keeps_text_as_text() {
    let script = "table a in [\"<i>\"]: \"<b>\"; plot {\"<u>\": d2}; \"<s>\"; check \"<q>\": 1 == 2; roll d[\"<a>\"]";
    let html = crate::run(&[script, "--format", "html"]).out;
    for tag in ["i", "b", "u", "s", "q", "a"] {
        assert!(html.contains(&format!("&lt;{tag}&gt;")) && !html.contains(&format!("<{tag}>")), "{tag}: {html}");
    }
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    const STALE: &str = "It is 1%<!-- odds: P(d2 == 1) -->.\n";

    fn folder() -> TempDir {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("draft.md"), STALE).unwrap();
        folder
    }

    #[test]
    fn a_dangling_link_leads_to_an_ordinary_new_file() {
        let folder = folder();
        let path = |name: &str| folder.path().join(name);
        symlink("second.md", path("first.md")).unwrap();
        symlink("real.md", path("second.md")).unwrap();
        oddsmith(&["render", "draft.md", "-o", "first.md"]).current_dir(&folder).output().unwrap();
        assert!(path("first.md").is_symlink() && path("second.md").is_symlink());
        assert_eq!(fs::read_to_string(path("real.md")).unwrap(), "It is 1%.\n");
        assert_eq!(path("real.md").metadata().unwrap().mode(), path("draft.md").metadata().unwrap().mode());

        symlink("circle.md", path("circle.md")).unwrap();
        let ran =
            Ran::from(oddsmith(&["render", "draft.md", "-o", "circle.md"]).current_dir(&folder).output().unwrap());
        assert_mentions(&ran.err, &["cannot write circle.md"]);
    }

    #[test]
    fn fixing_keeps_hard_links_together() {
        let folder = folder();
        let path = |name: &str| folder.path().join(name);
        fs::set_permissions(path("draft.md"), fs::Permissions::from_mode(0o640)).unwrap();
        fs::hard_link(path("draft.md"), path("twin.md")).unwrap();
        oddsmith(&["check", "--fix", "draft.md"]).current_dir(&folder).assert().success();
        assert_eq!(fs::read_to_string(path("twin.md")).unwrap(), STALE.replace("1%", "50%"));
        let file = path("draft.md").metadata().unwrap();
        assert_eq!((file.nlink(), file.mode() & 0o777), (2, 0o640));
    }

    #[test]
    fn a_failed_write_leaves_a_linked_draft_whole() {
        let (folder, text) = (folder(), STALE.to_owned() + &"\nMore words.\n".repeat(1000));
        fs::write(folder.path().join("draft.md"), &text).unwrap();
        fs::hard_link(folder.path().join("draft.md"), folder.path().join("twin.md")).unwrap();
        let script = "ulimit -f 1; exec \"$0\" check --fix draft.md";
        assert_cmd::Command::new("sh").args(["-c", script, crate::BINARY]).current_dir(&folder).assert().code(2);
        assert_eq!(fs::read_to_string(folder.path().join("twin.md")).unwrap(), text);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
