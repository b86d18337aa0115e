//! What each pass makes of a rule. That the result is right is for `compact_rules.rs`, `spellings.rs` and `twins.rs`.

use oddsmith::rewriting::{passes, place_of_total};

const RULES: [(&str, &str, bool, bool); 15] = [
    (
        "functions_in_a_table_are_told_apart",
        "moves = [a => a - 1, a => a - d4]\ngo(roll a) = { roll k = d2; go(moves[k](a)) }",
        false,
        true,
    ),
    (
        "options_for_each_item_get_stand_ins",
        "go(n) = { roll r = d6; choose([go(n - k) for k in 1..r if k <= n]) }",
        true,
        false,
    ),
    (
        "a_throw_that_no_other_state_comes_to_is_no_state",
        "go(a, b) = if 4+ then { roll r = d6; go(a - r, b) } else { roll r = d4; go(a - r, 0) }",
        false,
        true,
    ),
    (
        "a_helper_that_is_handed_outcomes_is_inlined",
        "settle(a, x, y) = if x > y then go(a - 1) else go(a + 1)\ngo(a) = if a == 0 then 0 else { roll x = d6; roll y = d8; settle(a, x, y) }",
        false,
        true,
    ),
    ("a_local_function_is_inlined", "go(a) = { next = n => go(a - n); roll r = d6; next(min(r, 3)) }", false, true),
    ("a_table_is_seen_to_hold_dice", "go(roll a) = { roll r = d3; go(a - [0, d4, d8][r]) }", false, true),
    ("outcomes_in_a_sum_are_added_first", "go(a, b) = { roll x = d6; roll y = d8; go(a - x - b + y, b) }", false, true),
    (
        "dice_for_each_item_are_lifted_apart",
        "go(units) = { roll hits = sum([(min(n, 3))d6 for n in units]); go([n - hits for n in units]) }",
        false,
        true,
    ),
    (
        "saves_follow_their_hits",
        "go(a, b) = { roll x = (a)d6; roll y = (b)d6; roll s = (count(x, 4+))d6; go(a - count(y, 6), b - count(s, 1)) }",
        false,
        true,
    ),
    ("a_rule_goes_on_after_or", "go(n) = { roll r = d6; r > n or go(n - 1) }", false, true),
    (
        "helpers_are_inlined",
        "most = 3\nleft(n, lost) = max(0, n - lost)\ngo(a, b) = { roll r = pairs((min(a, most))d6, 2d6); go(left(a, r.loss), left(b, r.win)) }",
        false,
        false,
    ),
    (
        "dice_leave_the_arguments",
        "go(roll a, roll b) = if a <= 0 then 0 else go(a - (bucket b 5+), b - (bucket a 6+))",
        false,
        true,
    ),
    (
        "pools_that_meet_are_lifted_together",
        "go(a, b) = { roll x = (min(a, 3))d6; roll y = 2d6; if x[1] > y[1] then go(a, b - 1) else go(a - 1, b) }",
        false,
        true,
    ),
    (
        "pools_that_do_not_meet_are_lifted_apart",
        "go(a, b) = { roll x = (a)d6; roll y = (b)d6; go(a - count(y, 5+), b - count(x, 6)) }",
        false,
        true,
    ),
    (
        "a_choice_leaves_its_condition",
        "go(n, t) = if 4+ then 1 + go(n - 1, t) else if t > 0 and choose(spend: true, keep: false) then go(n, t - 1) else 0",
        true,
        false,
    ),
];

#[test]
fn each_pass_gives_what_it_should() {
    for (name, script, game, wide) in RULES {
        insta::assert_snapshot!(name, passes(script, game, wide));
    }
}

#[test]
fn a_running_total_is_only_added_to() {
    for (ending, onward, place) in [
        ("n", "go(left - 1, n + 2)", Some(1)),
        ("n - left", "go(left - 1, left + n)", Some(1)),
        ("n", "match d2 { 1: go(left - 1, n + 2), 2: go(left, n + 1) }", Some(1)),
        ("0", "go(left - 1, n + 2)", None),
        ("n + n", "go(left - 1, n + 2)", None),
        ("left - n", "go(left - 1, n + 2)", None),
        ("n", "go(left - n, n + 2)", None),
        ("n", "go(left - 1, n * 2)", None),
    ] {
        let script = format!("go(left, roll n) = if left == 0 or 6+ then {ending} else {onward}");
        assert_eq!(place_of_total(&script), place, "{ending}, {onward}");
    }
}
