//! Scripts that answer another question than was meant draw a warning or an error, and their sound neighbours
//! draw none.

use crate::{assert_mentions, objects, run, run_among};

fn warnings(script: &str) -> String {
    let ran = run(&[script, "--format", "json"]);
    assert_eq!(ran.status, Some(0), "{script}\n{}", ran.err);
    let warnings = objects(&ran.out).into_iter().filter(|object| object["kind"] == "diagnostic");
    warnings.map(|warning| format!("{} {}\n", warning["message"], warning["help"])).collect()
}

#[track_caller]
fn refusal(script: &str) -> String {
    let ran = run(&[script, "--format", "json"]);
    assert_eq!(ran.status, Some(2), "{script}\n{}", ran.out);
    objects(&ran.out).into_iter().map(|error| format!("{} {}\n", error["message"], error["help"])).collect()
}

#[test]
fn a_roll_that_is_thrown_twice_in_one_condition() {
    for script in [
        "attack = 2d6; P(attack > 3 and attack < 6)",
        "middling = attack > 3 and attack < 6; attack = 2d6; P(middling)",
        "attack = die + die; middling = attack > 3 and attack < 6; die = d6; P(middling)",
        "low = attack < 6; high = attack > 3; both = low and high; attack = 2d6; P(both)",
        "attack = 2d6; mean(match attack { 12: 2 * attack, else: 0 })",
    ] {
        assert_mentions(&refusal(script), &["`attack` is thrown twice", "{ roll attack = attack; "]);
    }
    assert_eq!(warnings("middling = n > 3 and n < 6; n = 4; middling"), "");
}

#[test]
fn a_definition_that_takes_the_next_line() {
    for script in ["bonus =\nP(d6 > 3)", "f(x) = # to do\n\n2d6", "{\n  x =\n  d6\n  x\n}"] {
        assert_mentions(&warnings(script), &["takes the next line"]);
    }
    for script in ["bonus =\n  2\nbonus", "f(x) =\n{ x }\nf(1)", "f(x,\ny) = 1\nf(1, 2)"] {
        assert_eq!(warnings(script), "", "{script}");
    }
}

#[test]
fn thousands_of_unknown_names_draw_a_hundred_warnings() {
    let script: String = (0..3000).map(|n| format!("rule_{n} = unknown_{n} + 1\n")).collect();
    let ran = run_among(&[("a.odds", script.as_bytes())], &["run", "a.odds", "--format", "json"]);
    assert_eq!(objects(&ran.out).len(), 101);
}

const VOLLEY: &str = "n = 10; volley = bucket n 4+; twice(k, m = n) = k * m";

#[test]
fn a_variable_that_hides_what_a_rule_reads() {
    for (script, meant) in [
        ("table n in 1..3: mean(volley) / n", "what_if(volley, n: n)"),
        ("plot n in 1..3: mean(volley)", "what_if(volley, n: n)"),
        ("both = volley + 1; for n in 1..2 { mean(both) }", "what_if(both, n: n)"),
        ("[twice(2) for n in 1..3]", "what_if(twice(2), n: n)"),
    ] {
        assert_mentions(&refusal(&format!("{VOLLEY}; {script}")), &[meant]);
    }
    for script in [
        "table n in 1..3: what_if(mean(volley), n: n)",
        "table k in 1..3: mean(volley) / k",
        "[twice(2, n) for n in 1..3]",
        "fixed = what_if(volley, n: 4); [mean(fixed) + n for n in 1..3]",
        "[n for n in outcomes(volley)]",
    ] {
        assert_eq!(warnings(&format!("{VOLLEY}; {script}")), "", "{script}");
    }
}

#[test]
fn a_name_defined_again_after_use() {
    let rules = ("rules.odds", "armour = 4+\nspare = 1\nvolley = bucket 6 save armour".as_bytes());
    let ran = |script| run_among(&[rules], &[&format!("use \"rules.odds\"; {script}")]);
    let again = ran("armour = 3+; mean(volley)");
    assert_eq!(again.out, "3\n");
    assert_mentions(&again.err, &["what_if(volley, armour:"]);
    let meant = ran("spare = 2; what_if(mean(volley), armour: 3+)");
    assert_eq!((&*meant.out, &*meant.err), ("2\n", ""));
    assert_mentions(&warnings("use classic; to_wound(S, T) = 2+; 1"), &["what_if("]);
    assert_eq!(warnings("use wh40k; target = 4+; P(target)"), "");
}

#[test]
fn a_name_that_nothing_defines_or_reads() {
    assert_mentions(&warnings("bonus = 1; f(x) = x + bonsu; 1"), &["`bonsu` is not defined", "bonus"]);
    assert_eq!(warnings("f(x) = g(x); g(x) = x; 1"), "");
    for script in ["what_if(P(armour), armor: 3+)", "better = what_if(P(armour), armor: 3+); better"] {
        assert_mentions(&refusal(&format!("armour = 4+; {script}")), &["never reads", "`armour`"]);
    }
    let draft = ("a.md", "<!-- odds: f(x) = nosuch(x) -->\n\n50%<!-- odds: P(4+) -->".as_bytes());
    assert_eq!(run_among(&[draft], &["check", "a.md", "--strict"]).status, Some(1));
}

#[test]
fn a_pool_that_is_totalled_where_its_dice_were_meant() {
    for (script, meant) in [
        ("5d10>7", "count(5d10, 8+)"),
        ("P(8d6 >= 5)", "count(8d6, 5+)"),
        ("n = 3; hand = (n)d6; P({ roll r = hand; 6 in highest(r, 2) })", "count(highest(r, 2), 6) > 0"),
        ("mean({ roll a = 3d6; roll b = 2d6; count(a, b) })", "count(a, dice(b))"),
        ("mean(reroll(bucket 6 4+, 1))", "bucket(6, 4+ reroll 1)"),
        ("hits = bucket 6 4+; mean(reroll(hits, 0))", "reroll(pool(hits), 0)"),
    ] {
        assert_mentions(&warnings(script), &[meant]);
    }
    for script in [
        "P(2d6>=5); P(3d6 <= 4); P(3d6 == 3); P(3d6 >= 4); 3d6>=10; P(4d6kh1 >= 4)",
        "P({ roll r = d6; 6 in r }); P({ roll r = 2d6; r in 6..8 })",
        "mean({ roll a = 3d6; roll b = d6; count(a, b) })",
        "mean(reroll(pool(bucket 6 4+), 0))",
        "score = d6 + 1; P(6 of score >= 6 of score)",
    ] {
        assert_eq!(warnings(script), "", "{script}");
    }
}

#[test]
fn an_authors_own_what_if_still_wins() {
    assert_eq!(run(&["f = what_if(2, k: 3); what_if(x, k) = x * k; f"]).out, "6\n");
}
