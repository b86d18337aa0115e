//! The draft with five wrong figures from print, and what `--fix` does to the file.

use std::fs;

use crate::rulebook::{Desk, assert_has, assert_mends, in_repository};

fn case(name: &str) -> String {
    fs::read_to_string(in_repository("tests/cases/drafts").join(name)).unwrap()
}

#[test]
fn exactly_the_five_wrong_figures_are_found() {
    let desk = Desk::draft(&case("opposed-dice.md"));
    let objects = desk.run("check draft.md --format json").exits(1).objects();
    let failed = objects.iter().filter(|object| object["status"] != "pass");
    let found: Vec<_> =
        failed.map(|o| format!("{}:{} {} {}", o["line"], o["column"], o["printed"], o["expected"])).collect();
    let wanted = [
        r#"13:44 "19 / 17 / 69" "19 / 13 / 69""#,
        r#"14:44 "31 / 17 / 56" "31 / 13 / 56""#,
        r#"15:69 "30 / 8 / 63" "29 / 8 / 63""#,
        r#"17:48 "63 / 8 / 30" "63 / 8 / 29""#,
        r#"21:52 "4.16" "4.17""#,
    ];
    assert_eq!(found, wanted);
    let run = desk.run("check draft.md").exits(1);
    assert_has(&run.out, &["draft.md:13:44", "a = d4, b = d8", "printed 19 / 17 / 69, should be 19 / 13 / 69"]);
    assert_eq!(run.summary(), "24 passed, 5 failed");
    assert_has(&desk.run("check --fix draft.md").exits(0).out, &["4.16 → 4.17", "24 passed, 0 failed, 5 fixed"]);
}

#[test]
fn it_is_mended_byte_for_byte_however_it_was_saved() {
    let savings: [fn(&str) -> String; 7] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.trim_start_matches("# Duels\n\n")),
        |text| format!("\u{feff}---\ntitle: Duels\n---\n{text}").replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
        |text| text.lines().map(|line| format!("> {line}\n")).collect(),
    ];
    for saved in savings {
        assert_mends(&saved(&case("opposed-dice.md")), &saved(&case("opposed-dice.fixed.md")));
    }
}

#[test]
fn a_check_statement_is_never_rewritten() {
    let draft = |figure| format!("<!-- odds: check P(d2 > 1) ~ 10% -->\n\nIt is {figure}%<!-- odds: P(d2 > 1) -->\n");
    let desk = Desk::draft(&draft(10));
    assert_eq!(desk.run("check --fix draft.md").exits(1).summary(), "0 passed, 1 failed, 1 fixed");
    assert_eq!(desk.read("draft.md"), draft(50));
}

#[test]
fn a_draft_that_is_not_utf8_is_named() {
    let desk = Desk::with(&[]);
    desk.write("draft.md", b"St\xe4rke 1%<!-- odds: P(d2 > 1) -->");
    assert_has(&desk.run("check --fix draft.md").exits(2).err, &["draft.md", "UTF-8"]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::with(&[("real/draft.md", &case("opposed-dice.md"))]);
    fs::set_permissions(desk.path("real/draft.md"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/draft.md", desk.path("link.md")).unwrap();
    assert_eq!(desk.run("check --fix link.md real").exits(0).summary(), "24 passed, 0 failed, 5 fixed");
    assert!(desk.path("link.md").is_symlink());
    assert_eq!(desk.read("real/draft.md"), case("opposed-dice.fixed.md"));
    assert_eq!(desk.path("real/draft.md").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

/// A limit on the size of files makes the write fail part of the way through, as a full disk would.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_draft_whole() {
    let draft = case("opposed-dice.md") + &"\nMore words.\n".repeat(1000);
    let desk = Desk::draft(&draft);
    let script = "ulimit -f 1; exec \"$0\" check --fix draft.md";
    let run =
        desk.execute(std::process::Command::new("sh").args(["-c", script, crate::rulebook::ODDSMITH]), "").exits(2);
    assert_has(&run.err, &["cannot write draft.md"]);
    assert_eq!(run.summary(), "24 passed, 5 failed, 1 error");
    assert_eq!(desk.read("draft.md"), draft);
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}

/// Of the 36 throws of 2d6, 7 give a 4 or a 5, which is the author's 19%.
#[test]
fn a_figure_whose_expression_drew_a_warning_is_never_rewritten() {
    let desk = Desk::draft(&case("warned-claim.md"));
    assert_ne!(desk.run("check --fix draft.md").status, 0);
    assert_eq!(desk.read("draft.md"), case("warned-claim.md"));

    let rules = "need = 4\nhit = P(d6 >= need)\n";
    let doubtful = [
        "<!-- odds: use \"rules.odds\"; need = 3 -->\n\nIt hits 67%<!-- odds: hit -->.",
        "<!-- odds: use \"rules.odds\"; use \"other.odds\" -->\n\nIt needs 4<!-- odds: need -->.",
        "<!-- odds: a = bucket d6 4+; b = mean(a) -->\n\nIt scores 0.5<!-- odds: b -->.",
        "It scores 0.5<!-- odds: mean(bucket d6 4+) -->.",
        "<!-- odds: table n in [4]: mean(bucket d6 n+) -->\n| n | Hits |\n|---|---|\n| 4 | 0.5 |",
    ];
    for text in doubtful {
        let draft = |sound: u8| format!("{text}\n\nA coin is {sound}%<!-- odds: P(d2 == 1) -->.\n");
        let desk = Desk::with(&[("draft.md", &draft(10)), ("rules.odds", rules), ("other.odds", "need = 5")]);
        assert_has(&desk.run("check --fix draft.md").exits(1).out, &["because of a warning", "1 undecided, 1 fixed"]);
        assert_eq!(desk.read("draft.md"), draft(50));
    }
}

#[test]
fn a_dash_stays_where_a_default_fills_a_blank() {
    let units = "Name,Save,Melee\nLevy,,\nGuard,4+,d6\n";
    let rules = "<!-- odds: units = sheet(\"units.csv\", defaults: {Save: 7+, Melee: d4}) -->";
    for table in ["u in units: {Armour: u.Save, Melee: u.Melee}", "u in units, stat in [\"Save\", \"Melee\"]: u[stat]"]
    {
        let draft = |save: &str| {
            format!(
                "{rules}\n\n–<!-- odds: units[\"Levy\"].Save -->\n\n<!-- odds: table {table} -->\n\
                 | Unit | Save | Melee |\n|---|---|---|\n| Levy | – | |\n| Guard | {save} | d6 |\n"
            )
        };
        let desk = Desk::with(&[("draft.md", &draft("–")), ("units.csv", units)]);
        assert_eq!(desk.run("check --fix draft.md").exits(0).summary(), "4 passed, 0 failed, 1 fixed");
        assert_eq!(desk.read("draft.md"), draft("4+"));
    }
}

#[test]
fn what_is_possible_is_not_mended_to_a_certainty() {
    let cases = [("3%", "==", "\\<1%"), ("3%", "<", "\\>99%"), ("0.25", "==", "\\<0.01"), ("0.25", "<", "\\>0.99")];
    for (wrong, test, right) in cases {
        let draft = |figure| format!("It is {figure}<!-- odds: P(4d6 {test} 24) -->.\n");
        assert_mends(&draft(wrong), &draft(right));
    }
}

#[test]
fn a_text_with_a_control_code_is_mended_to_one_that_passes() {
    let draft =
        |name| format!("<!-- odds: name = sheet(\"u.csv\")[1].Name -->\n\nIt is **{name}**<!-- odds: name -->.\n");
    let desk = Desk::with(&[("draft.md", &draft("x")), ("u.csv", "Name,Cost\nA\u{1b}B,1\n")]);
    desk.run("check --fix draft.md").exits(0);
    assert_eq!(desk.read("draft.md"), draft("A␛B"));
    desk.run("check draft.md").exits(0);
}

#[test]
fn a_figure_and_its_twin_are_quoted_whole() {
    let run = Desk::draft("It is 50% (1/2)<!-- odds: P(d8 > d6) -->.").run("check draft.md").exits(1);
    assert_has(&run.out, &["printed 50% (1/2), should be 56% (9/16); it is 56.25%\n"]);
}

/// With two d6, 10 of 36 throws pass; with a d8, 20 of 48 do.
#[test]
fn one_label_of_the_authors_own_leaves_only_its_row_unmended() {
    let desk = Desk::draft(&case("own-row-labels.md"));
    assert_has(&desk.run("check --fix draft.md").exits(1).err, &["`Triumph` is not one"]);
    assert_eq!(desk.read("draft.md"), case("own-row-labels.md").replace("27.77 | 41.66", "27.78 | 41.67"));
}
