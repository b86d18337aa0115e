//! `check --untied`, in Markdown.

use crate::rulebook::Desk;

fn untied(draft: &str) -> Vec<String> {
    let objects = Desk::draft(draft).run("check --untied draft.md --format json").exits(0).objects();
    let messages = objects.iter().filter_map(|object| object["message"].as_str()?.strip_prefix("nothing checks this "));
    messages.map(str::to_owned).collect()
}

#[test]
fn each_chance_with_no_claim_is_listed() {
    let draft =
        "# The 5% rule\n\n- **12.5** % or 1 in 8, 3 out of 10, and 40 percent.\n- 10% or 50%<!-- odds: P(d2 > 1) -->\n";
    assert_eq!(untied(draft), ["5%", "12.5 %", "1 in 8", "3 out of 10", "40 percent", "10%"]);
}

#[test]
fn what_is_no_chance_is_not() {
    let draft = "Roll d% or 2d6 in 3 turns, 6 in 2 ranks. <https://example.com/a5%20b> `50%` `odds: P(d2 > 1)`\n\n\
                 ```\n10%\n```\n\n<style>p { width: 50% }</style>\n\n<!-- 30% -->\n\n20%<!-- odds: skip --> off.\n";
    assert_eq!(untied(draft), [""; 0]);
}

#[test]
fn a_table_is_listed_once() {
    let table = "| Need | Chance |\n|---|---|\n| 4+ | 50% |\n| 5+ | 33% |\n";
    assert_eq!(untied(table), ["table of 2 figures"]);
    assert_eq!(untied(&table.replace("50%", "50%<!-- odds: P(4+) -->")), ["33%"]);
    for comment in ["skip", "table need in [4+, 5+]: P(need)"] {
        assert_eq!(untied(&format!("Prices\n\n<!-- odds: {comment} -->\n{table}")), [""; 0]);
    }
}

#[test]
fn they_fail_only_a_strict_check_and_a_name_called_skip_keeps_its_meaning() {
    Desk::draft("It is 50%.").run("check --untied --strict draft.md").exits(1);
    Desk::draft("<!-- odds: skip = 3 -->\n\nIt is 2<!-- odds: skip -->.").run("check draft.md").exits(1);
}
