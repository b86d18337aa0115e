use crate::{assert_mentions, objects, printed};

/// Its sentences, unwrapped.
fn explained(expression: &str) -> String {
    let answers = objects(&printed(&[&format!("explain {expression}"), "--format", "json"]));
    let lines = answers[0]["lines"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_bucket_has_each_stages_chance_and_dice() {
    let text = explained("bucket 12 3+ save 6+");
    assert_mentions(&text, &["12 dice are expected", "(2/3)", "8 dice are expected", "(5/6)", "(5/9)", "exact"]);
    assert_mentions(&explained("bucket 1 3+"), &["throw 1 die,", "1 die is expected"]);
}

#[test]
fn an_opposed_roll_has_its_tie_rule() {
    assert_mentions(&explained("d8 vs d10"), &["tie is a draw", "win 35%, draw 10%, loss 55%"]);
    assert_mentions(&explained("d8 vs d10 ties reroll"), &["thrown again"]);
}

#[test]
fn a_fight_has_its_order_and_its_end() {
    let sides = "unit(1, attack: 4+), unit(2, attack: 4+, initiative: 1)";
    let text = explained(&format!("P(fight({sides}).result == win)"));
    assert_mentions(&text, &["1 model of", "2 models of", "Unit b strikes first", "ends when", "`.result`"]);
    assert_mentions(&explained(&format!("fight_rounds({sides})")), &["number of rounds", "float"]);
}

#[test]
fn each_form_is_told_as_it_was_written() {
    for (expression, words) in [
        ("10d6 > 40", "true if the total of 10d6 is more than 40"),
        ("2 * d6", "2 times one d6"),
        ("-d6", "-d6: "),
        ("d6 in 5+", "d6 in 5+: true if"),
        ("d66", "tens"),
        ("10 of 4+", "how many of 10"),
        ("(d3)d6", "first throw d3"),
        ("if 4+ then d6 else 0", "If `4+` holds the result is `d6`, and otherwise `0`"),
        ("4+ and 3+", "Both `4+` and `3+` must hold"),
        ("match 2d6 { 7+: 1, else: 0 }", "first arm that fits"),
        ("casualties(3, damage: d3, wounds: 2)", "surplus damage is lost"),
    ] {
        assert_mentions(&explained(expression), &[words]);
    }
}

#[test]
fn a_rule_of_several_steps_goes_by_what_was_written() {
    let text = explained("3 of (if 4+ and 3+ then 1 else 0)");
    assert_mentions(&text, &["3 separate throws of if 4+ and 3+ then 1 else 0"]);
    assert!(!text.contains("a rule that"), "{text}");
}

#[test]
fn a_query_inside_what_if_is_told_with_the_changes() {
    let told = |question: &str| printed(&[&format!("n = 2; m = 4; explain {question}")]);
    let text = told("what_if(P((n)d6 > 7), n: 3)");
    assert_mentions(&text, &["3d6 > 7", "181/216"]);
    assert!(!text.contains("2d6"), "{text}");
    // Neither roll reads both names, and the last is outside.
    let text = told("what_if(what_if(mean((n)d6) + mean((m)d8), n: 3), m: 5) - mean((n)d10)");
    assert_mentions(&text, &["3d6:", "5d8:", "2d10:", "Result: 22"]);
}
