//! Inputs that once went wrong, with their right values.

use oddsmith::{Method, MethodChoice};

use crate::ask::{answer, assert_bounds, assert_odds, attempt, number, using};
use crate::odds::{Odds, fraction};

#[track_caller]
fn assert_refused(script: &str, mention: &str) {
    let error = attempt(script, using(MethodChoice::Auto)).expect_err(script);
    assert!(error.message().contains(mention), "{script}\n{}", error.message());
}

#[track_caller]
fn assert_covers(script: &str, truth: f64, widest: f64) {
    let found = number(script, using(MethodChoice::Auto));
    let error = found.error().unwrap();
    assert!((found.to_f64() - truth).abs() <= 2.0 * error && error < widest, "{script}\n{found:?}");
}

#[test]
fn the_first_of_one_die_means_the_same_by_every_method() {
    // A bare die stands for its face. Any other pool has dice, however few.
    for (pool, item) in [
        ("d[[1, 2], [3, 2]]", "c[2]"),
        ("reroll(d[[1, 2], [3, 2]], x => x[1] == 1)", "c[2]"),
        ("deal([[1, 2], [3, 2]], 1)", "c[1][2]"),
        ("1 of d[[1, 2], [3, 2]]", "c[1][2]"),
        ("highest(2 of d[[1, 2], [3, 2]])", "c[1][2]"),
    ] {
        for method in [MethodChoice::Exact, MethodChoice::Float, MethodChoice::Sample] {
            let mut settings = using(method);
            settings.samples = Some(200);
            let script = format!("median({{ roll c = {pool}; {item} }})");
            assert_eq!(number(&script, settings).to_f64(), 2.0, "{script}");
        }
    }
}

#[test]
fn outcomes_that_may_be_equal_are_not_told_apart() {
    for script in [
        "distance(sqrt(d6)^2, d6)",
        "same(sqrt(d6)^2, d6)",
        "largest_set([sqrt(2)^2, 2])",
        "mean(largest_set(2d[sqrt(2)^2, 2]))",
        "mode(d[sqrt(2)^2, 2, 3])",
        "outcomes(d[sqrt(2)^2, 2])",
    ] {
        assert_refused(script, "undecided");
    }
    assert_eq!(answer("sqrt(d2)", using(MethodChoice::Auto)).method(), Method::Float);
}

#[test]
fn a_heavy_tail_widens_the_error_of_a_mean() {
    assert_refused("x = if d2 == 1 then 1 else 2 * x; mean(x)", "may be infinite");
    assert_covers("x = if d20 <= 11 then 1 else 2 * x; mean(x)", 5.5, 1.0);
    answer("x = if d2 == 1 then 1 else 2 * x; x", using(MethodChoice::Auto));
}

#[test]
fn long_waits_are_enumerated() {
    for (script, truth) in [
        ("x = if 3d6 == 18 then 1 else 1 + x; P(x <= 2)", fraction(431, 46_656)),
        ("x = if d1000 == 1 then 0 else x + 1; P(x == 0)", fraction(1, 1000)),
        ("x = if d100 == 1 then 0 else d6 + x; mean(x)", fraction(99 * 7, 2)),
        ("x = if d4 == 1 then d6 else dF + x; variance(x)", fraction(35, 12) + fraction(2, 1)),
    ] {
        assert_bounds(&number(script, using(MethodChoice::Float)), &truth, script);
    }
}

#[test]
fn a_given_beyond_the_cut_is_refused() {
    let error = attempt("{ roll x = d6!; given x > 150; x > 156 }", using(MethodChoice::Float)).unwrap_err();
    assert!(error.message().contains("cut"), "{}", error.message());
}

#[test]
fn every_method_throws_targets_and_pads_records_on_a_die() {
    assert_odds("{ roll t = d[3+, 5+]; bucket 2 t }", &Odds::even([0, 2]));
    assert_odds("count(reroll(d[3+, 5+], false), true)", &Odds::weighted([(0, 1), (1, 3)]));
    assert_odds("die = if 4+ then {hit: 1} else {}; (3 of die).hit", &Odds::even([0, 1]).times(3));
    answer("f() = if 4+ then {a: 1} else {a: 0}; roll {a: 1} + (0 of f())", using(MethodChoice::Auto));
}

#[test]
fn a_target_throws_the_same_die_again() {
    // A d4 passes 1/4 + 1/16 of the time, and a d8 5/8 + 5/64.
    assert_odds("bucket 1 4+ on d(4 * d2) reroll 1", &Odds::weighted([(0, 63), (1, 65)]));
}

#[test]
fn a_sample_carries_its_error_into_other_rolls() {
    assert_covers("p = P(sample(4+, 100000)); P(bucket 100 chance(p) >= 50)", 0.5398, 0.05);
    assert_covers("mean(100 of sample(d6, 1000))", 350.0, 50.0);
    assert_covers("mean(sample(d1000, 1))", 500.5, f64::INFINITY);
}

#[test]
fn a_rule_that_builds_too_many_rolls_is_sampled() {
    let script = "mean({ roll x = d3000; rolls = [d6 + d8 + x + i for i in 1..1000]; roll y = d6; rolls[y] })";
    let error = attempt(script, using(MethodChoice::Exact)).expect_err(script);
    assert!(error.message().contains("rolls held at once"), "{}", error.message());
    assert_covers(script, 3.5 + 4.5 + 1500.5 + 3.5, 100.0);
}

#[test]
fn a_cache_tells_apart_what_only_looks_alike() {
    let costly = "f(x) = { pad = sum([i for i in 1..99]); \"{x}\" }";
    for (a, b) in [("[]", "\"list\""), ("{}", "4294967295"), ("{a: 1, b: 2}", "{b: 2, a: 1}"), ("50%", "1/2")] {
        let printed = |script: String| answer(&script, using(MethodChoice::Auto)).value().unwrap().to_string();
        assert_eq!(printed(format!("{costly}\nf({a})\nf({b})")), printed(format!("{costly}\nf({b})")), "{b} after {a}");
    }
}

#[test]
fn a_rule_is_read_the_same_way_at_any_size() {
    for sides in [6, 200, 300, 5000] {
        for rule in [
            "{ roll x = dN; if x < N then x else 2d6 }",
            "{ roll x = dN; if x > 1 then 2d6 else x }",
            "{ roll x = dN; roll y = d2; if x != N // 2 + 1 or y == 1 then x + y else 2d6 }",
            "{ roll x = dN; roll y = d2; if x != N // 2 + 1 or y == 1 then 2d6 else d6 + x }",
        ] {
            assert_refused(
                &format!("mean(reroll({}, 1))", rule.replace('N', &sides.to_string())),
                "as a pool or as one die",
            );
        }
    }
    let late = "late(roll n) = if n >= 600 then 2d2 else late(n + d2)\nreroll(late(0), 1)";
    assert_odds(late, &Odds::weighted([(1, 1), (2, 3)]).times(2));
}

#[test]
fn a_large_throw_is_not_called_endless() {
    assert_refused("roll sum([1500000d6kh1 + i for i in 1..1000])", "too large");
    assert_refused("roll explode(3000000d6)", "too large");
    assert_refused("x = if d2 == 3 then 0 else x; roll x", "for ever");
}

#[test]
fn rules_that_throw_each_others_results_keep_their_precision() {
    let script = "after(t) = if t == 0 then 0 else { roll at = after(t - 1); roll r = d2; min(at + r, 1000) }
        mean(after(200))";
    assert_bounds(&number(script, using(MethodChoice::Float)), &fraction(300, 1), script);
}

#[test]
fn a_pool_that_a_long_rule_ends_in_is_read_without_following_every_way_to_it() {
    // It ends in a fresh 2d2, whose total times its ones is 4, 3, 3 or 0.
    let script =
        "go(a, b) = if a <= 0 or b <= 0 then 2d2 else { roll x = 2d3; go(a - count(x, 1) - 1, b - count(x, 2)) }
        mean({ roll r = go(30, 30); sum(r) * count(r, 1) })";
    assert_eq!(number(script, using(MethodChoice::Exact)).fraction(), Some("5/2".into()));
}

#[test]
fn a_sample_carries_the_error_of_its_outcomes() {
    let found = number("mean(max(d2, mean(sample(d1000, 100))))", using(MethodChoice::Sample));
    assert!(found.error().unwrap() > 40.0, "{found:?}");
}

#[test]
fn one_field_of_a_repeated_rule_is_sampled_whatever_the_others_hold() {
    let script = "card = if d2 == 1 then {ops: 1, name: \"x\"} else {ops: 2, name: \"y\"}\nmean((3 of card).ops)";
    let found = number(script, using(MethodChoice::Sample));
    assert!((found.to_f64() - 4.5).abs() < 0.05, "{found:?}");
    let summed = number(&script.replace("(3 of card)", "sum(3 of card)"), using(MethodChoice::Sample));
    assert!((summed.to_f64() - 4.5).abs() < 0.05, "{summed:?}");
}
