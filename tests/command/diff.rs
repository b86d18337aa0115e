//! `oddsmith diff`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Ran, assert_mentions, assert_rows, objects, oddsmith, run_among};

fn diff_of(extension: &str, old: &str, new: &str, more: &[&str]) -> Ran {
    let names = ["old", "new"].map(|name| format!("{name}.{extension}"));
    let files = [(&*names[0], old.as_bytes()), (&*names[1], new.as_bytes())];
    run_among(&files, &[&["diff", &names[0], &names[1]], more].concat())
}

fn diff(old: &str, new: &str, more: &[&str]) -> Ran {
    diff_of("odds", old, new, more)
}

fn changes(ran: &Ran) -> Vec<Value> {
    objects(&ran.out)[0]["changes"].as_array().unwrap_or_else(|| panic!("{}", ran.err)).clone()
}

/// Each moved figure's part, and its fractions before and after.
fn figures(change: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or("none").to_owned();
    let figure = |one: &Value| {
        format!("{}: {} {}", text(&one["part"]), text(&one["before"]["exact"]), text(&one["after"]["exact"]))
    };
    change["figures"].as_array().unwrap().iter().map(figure).collect()
}

const JSON: &[&str] = &["--format", "json"];

#[test]
fn layout_comments_and_order_move_nothing() {
    let old = "n = 2\nP((n)d6>=8)\ntable a in [1,2]: mean((a)d6+n)\nfor k in 1..2 { k*n }\ncheck n==2\nplot d6+1, 2d4\nroll d100";
    let new = "# Rules\nn = 2 # two\nplot d6 + 1,2D4\ncheck n == 2\nfor k in [2, 1] {\n  k * n\n}\nroll d20\n\
               table a in [1, 2]:\n  Mean((a)d6 + n)\np((n)d6 >= 8)";
    let ran = diff(old, new, &[]);
    assert_eq!((ran.status, &*ran.out), (Some(0), "Nothing moved.\n"), "{}", ran.err);
    assert_eq!(objects(&diff(old, new, JSON).out), [json!({"kind": "diff", "changes": []})]);
}

#[test]
fn figures_are_listed_largest_first_and_a_threshold_hides_small_ones() {
    let script = |need| format!("need = {need}\nP(d20 >= need)\nP(d6 >= 4)\nP(d4 >= need)\n");
    let ran = diff(&script(3), &script(2), &[]);
    assert_eq!(ran.status, Some(1));
    let lines: Vec<_> = ran.out.lines().collect();
    assert_eq!(lines.len(), 3, "{}", ran.out);
    assert_rows(lines[1], &["+25% 50% 75% P(d4 >= need) (new.odds:4)"]);
    assert_rows(lines[2], &["+5% 90% 95% P(d20 >= need) (new.odds:2)"]);
    for (threshold, left) in [("5%", 2), ("0.06", 1), ("26%", 0)] {
        let ran = diff(&script(3), &script(2), &["--format", "json", "--threshold", threshold]);
        assert_eq!((changes(&ran).len(), ran.status), (left, Some(i32::from(left > 0))), "{threshold}");
    }
}

#[test]
fn only_the_cells_that_changed_are_listed_by_their_labels() {
    let old = "cap = 3\ntable a in [1, 2], b in [1, 2]: min(a * b, cap)";
    let new = "cap = 4\ntable a in [3, 2, 1], b in [2, 1]: min(a * b, cap)";
    let found = changes(&diff(old, new, JSON));
    assert_eq!(found.len(), 1);
    assert_eq!(figures(&found[0]), ["a = 3, b = 2: none 4", "a = 3, b = 1: none 3", "a = 2, b = 2: 3 4"]);
}

#[test]
fn rolls_are_laid_over_each_other_even_where_the_mean_stays() {
    let ran = diff("x = d3 + 1\nx", "x = 2d2\nx", &[]);
    assert_rows(&ran.out, &["+16.67% 33.33% 50% x: chance of 3", "before after", "2 33.33%"]);
    let opposed = changes(&diff("x = d2\nx vs d2", "x = d4\nx vs d2", JSON));
    assert_eq!(figures(&opposed[0]), ["win: 1/4 5/8", "draw: 1/2 1/4", "loss: 1/4 1/8"]);
}

#[test]
fn checks_and_questions_come_and_go() {
    let old = "n = 1\ncheck n == 1\ncheck \"two\": n == 2\ncheck n > 0\nmean(d4)";
    let new = "n = 2\ncheck n == 1\ncheck \"two\": 2 == n\ncheck n > 0\nmean(d6)";
    let out = diff(old, new, &[]).out;
    assert_mentions(
        &out,
        &["Began to fail\nn == 1 (new.odds:2)", "Began to pass\ntwo", "Added\nmean(d6): 3.5", "Removed\nmean(d4): 2.5"],
    );
    assert!(!out.contains("n > 0"));
}

#[test]
fn a_reworded_question_is_compared_with_its_own_earlier_self() {
    let new = "bonus = 1\nmean(2d6 + bonus)\nP(d6 + bonus >= 4)";
    let found = changes(&diff("P(d6 >= 4)\nmean(2d6)", new, JSON));
    assert_eq!(found.iter().flat_map(figures).collect::<Vec<_>>(), [": 7 8", ": 1/2 2/3"]);
    assert_eq!(found[0]["source"], "mean(2d6 + bonus), which was mean(2d6)");
    assert_mentions(&diff("P(d6 >= 4)", "mean(d6 >= 4) + 1", &[]).out, &["Added", "Removed"]);
    assert_mentions(&diff("P(d6 >= 4)", "P(d6 > 3 or 4 >= 6)", &[]).out, &["Added", "Removed"]);
}

#[test]
fn a_row_or_a_case_whose_label_was_changed_is_still_itself() {
    let script = |die| format!("ladder = [d6, {die}, d10]\ntable q in ladder: mean(q)\nfor q in ladder {{ mean(q) }}");
    let found = changes(&diff(&script("d8"), &script("d10"), JSON));
    assert_eq!(found.iter().flat_map(figures).collect::<Vec<_>>(), ["q = d10 (was d8): 9/2 11/2", ": 9/2 11/2"]);
}

#[test]
fn a_failing_check_comes_before_the_figures_that_went_stale() {
    let draft =
        |n| format!("<!-- odds: n = {n} -->\n\nIt is 1<!-- odds: n -->.\n\n<!-- odds: check \"low\": n < 2 -->\n");
    let out = diff_of("md", &draft(1), &draft(2), &[]).out;
    assert!(out.starts_with("Began to fail\nlow (new.md:5)\n") && out.contains("the printed figure for n"), "{out}");
}

#[test]
fn a_question_asked_twice_keeps_its_two_answers_apart() {
    let script = |values: &[u8]| values.iter().map(|value| format!("x = {value}\nx\n")).collect::<String>();
    let found = changes(&diff(&script(&[1, 2]), &script(&[2, 3]), JSON));
    assert_eq!(found.iter().flat_map(figures).collect::<Vec<_>>(), [": 1 2", ": 2 3"]);
    let found = changes(&diff(&script(&[1, 2]), &script(&[7, 1, 2]), JSON));
    assert_eq!((found.len(), &found[0]["change"], &found[0]["text"]), (1, &json!("added"), &json!("7")));
}

#[test]
fn a_difference_within_the_error_is_no_change_but_the_least_exact_one_is() {
    let script = |rule| format!("x = {rule}\nP(x > 7)\nx\nmean(x)");
    for method in ["sample", "float"] {
        let more = ["--method", method, "--samples", "3000"];
        assert_eq!(diff(&script("2d6"), &script("14 - d6 - d6"), &more).status, Some(0), "{method}");
        assert_mentions(&diff(&script("2d6"), &script("2d8"), &more).out, &["≈", method]);
    }
    assert_rows(&diff("x = 1/3\nx", "x = 1/3 + 1/10^11\nx", &[]).out, &["+1.00e-11 0.333333333333 0.333333333343"]);
}

#[test]
fn a_draft_is_compared_with_a_changed_value() {
    let draft =
        b"```odds\narmour = 4+\n```\n\nIt saves 50%<!-- odds: P(armour) --> of the time, and 2<!-- odds: 1 + 1 -->.\n";
    let ran = run_among(&[("book.md", draft)], &["diff", "book.md", "--set", "armour=3+", "--format", "markdown"]);
    assert_eq!(ran.status, Some(1), "{}", ran.err);
    assert_rows(&ran.out, &["| +16.67% | 50% | 66.67% | P(armour) (book.md:5) |", "**Began to fail**"]);
    assert!(!ran.out.contains("1 + 1"));
}

#[test]
fn folders_are_matched_file_by_file_and_a_question_may_change_file() {
    let files: &[(&str, &[u8])] = &[
        ("a/x.odds", b"n = 1\nn\nmean(d8)"),
        ("a/y.odds", b"n = 5\nn"),
        ("b/x.odds", b"n = 1\nn"),
        ("b/y.odds", b"n = 6\nn\nmean(d8)"),
    ];
    let found = changes(&run_among(files, &["diff", "a", "b", "--format", "json"]));
    assert_eq!((found.len(), figures(&found[0])), (1, vec![": 5 6".to_owned()]));
}

#[test]
fn an_error_on_either_side_is_status_2() {
    assert_eq!(diff("1", "nonsense", &[]).status, Some(2));
    assert_eq!(diff("nonsense", "1", &[]).status, Some(2));
    let files: &[(&str, &[u8])] = &[("a.odds", b"1")];
    for arguments in [&["diff", "a.odds"][..], &["diff", "a.odds", "none.odds"], &["diff", "a.odds", "."]] {
        assert_eq!(run_among(files, arguments).status, Some(2), "{arguments:?}");
    }
}

#[test]
#[ignore = "needs git"]
fn a_revision_is_read_with_its_own_used_files_and_sheets() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    };
    let git = |line: &str| {
        let who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        assert_cmd::Command::new("git").args(who).args(line.split(' ')).current_dir(&folder).assert().success();
    };
    write("core rules/base.odds", "need = 4\ncost = sheet(\"units.csv\")[\"Rifle\"].cost");
    write("core rules/units.csv", "Name,Cost\nRifle,10\n");
    write("book/ask.odds", "use \"../core rules/base.odds\"\nP(d6 >= need)\ncost");
    write("book/gone.odds", "mean(d4)");
    ["init -q", "add .", "commit -qm first"].into_iter().for_each(git);
    let since = |inside: &str, arguments: &[&str]| {
        let mut command = oddsmith(&[&["diff", "--format", "json", "--since"], arguments].concat());
        Ran::from(command.current_dir(folder.path().join(inside)).output().unwrap())
    };
    assert_eq!(since("", &["HEAD"]).status, Some(0));

    write("core rules/base.odds", "need = 3\ncost = sheet(\"units.csv\")[\"Rifle\"].cost");
    write("core rules/units.csv", "Name,Cost\nRifle,12\n");
    fs::remove_file(folder.path().join("book/gone.odds")).unwrap();
    for (inside, arguments, count) in
        [("", &["HEAD"][..], 3), ("book", &["HEAD"], 3), ("book", &["HEAD", "./ask.odds"], 2)]
    {
        let found = changes(&since(inside, arguments));
        assert_eq!(found.len(), count, "{inside} {arguments:?}");
        assert_eq!([figures(&found[0]), figures(&found[1])].concat(), [": 10 12", ": 1/2 2/3"]);
    }
    assert_mentions(&since("", &["nowhere"]).err, &["git knows no revision `nowhere`"]);
    assert_eq!(since("", &["HEAD", "none.odds"]).status, Some(2));
}

#[test]
fn checks_come_first_and_stale_figures_after_those_that_moved() {
    let draft = |need| {
        format!(
            "<!-- odds: need = {need} -->\n\n50%<!-- odds: P(d6 >= need) -->\n\n<!-- odds: check \"fair\": need == 4 -->"
        )
    };
    let out = diff_of("md", &draft(4), &draft(3), &[]).out;
    let places = ["fair", "+16.67%", "the printed figure"].map(|part| out.find(part).unwrap());
    assert!(places.is_sorted(), "{out}");
}
