//! Random rules and games of many states, which the engines follow on words, against a table filled in state by state.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, RemEuclid};
use oddsmith::MethodChoice;

use crate::ask::{assert_number, attempt, number, using};
use crate::cases::{Case, cases};
use crate::odds::{Fraction, Odds, fraction};

/// A state is the turns left, and two numbers below this.
const SPREAD: i64 = 7;
const HELPERS: &str = "LIMIT = 4\nTWICE = 2 * LIMIT\nhalf(x) = floor(x / 2)
again(n, a, b, less = 1) = turn(n - less, a, b)
above(n, a, b) = turn(n - 1, a + 1, b)
relay(n, a, b, roll k) = turn(n - 1, a + k - 1, b)
handing(onward, roll k) = onward(k)
ONWARD = [again, above]
RAISES = [a => a, a => a + 1]";
/// Ways to call the next turn that add 1 to `$A` half of the time.
const HALF_THE_TIME: [&str; 10] = [
    "turn(x0 - 1, $A + d2 - 1, $B)",
    "relay(x0, $A, $B, d2)",
    "{ next = (p, q) => turn(x0 - 1, p, q); if 4+ then next($A, $B) else next($A + 1, $B) }",
    "{ roll k = d2; ONWARD[k](x0, $A, $B) }",
    "{ roll k = d2; (if k == 1 then again else above)(x0, $A, $B) }",
    "{ roll k = d2; turn(x0 - 1, RAISES[k]($A), $B) }",
    "{ roll k = d3; turn(x0 - 1, $A + [0, d2 - 1, 1][k], $B) }",
    "{ roll p = d2; roll q = d3; turn(x0 - 1, $A + p - x0 - q + x0 + (q - 1), $B) }",
    "handing(k => turn(x0 - 1, $A + k - 1, $B), d2)",
    "{ roll p = d2; roll q = 1d1; more = if p == 1 then q else 0; turn(x0 - 1, $A + more, $B) }",
];

enum Number {
    Constant(i64),
    /// By its place among those in sight.
    Name(usize),
    Twice,
    Infix(&'static str, Box<[Number; 2]>),
    Least(Box<[Number; 2]>),
    Half(Box<Number>),
    LookUp(Box<Number>),
    Above(Box<[Number; 2]>),
}

enum Rule {
    End(Number),
    /// The next turn, called in one of several ways.
    Next([Number; 2], i64),
    Add(Number, [Number; 2]),
    IfAbove([Number; 2], Box<[Rule; 2]>),
    /// With how it is written, and its chance.
    IfPassed(&'static str, (i64, i64), Box<[Rule; 2]>),
    Let(Number, Box<Rule>),
    Roll(&'static str, Odds<i64>, Box<Rule>),
    /// As many d2 as the number allows, up to three.
    RollSome(Number, Box<Rule>),
    /// The count of high dice, which a total cannot give.
    Count(Box<Rule>),
    Match(Box<[Rule; 2]>),
    /// By the enemy or not, in one of several spellings, and only where the first number is above the second.
    Choose(bool, i64, [Number; 2], Box<[Rule; 2]>),
    /// Between a number and a fresh d4.
    KeepOrThrow(Number, Box<Rule>),
}

impl Number {
    fn random(case: &mut Case, names: usize, depth: u32) -> Self {
        let part = |case: &mut Case| Self::random(case, names, depth.saturating_sub(1));
        match case.int(0..=if depth == 0 { 3 } else { 11 }) {
            0 if case.int(0..=30) == 0 => Self::Constant(case.pick(&[1 << 40, (1 << 61) - 2, i64::MAX - 3])),
            0 => Self::Constant(case.int(0..=5)),
            1..=3 => Self::Name(case.int(0..=names as i64 - 1) as usize),
            4..=6 => Self::Infix(case.pick(&["+", "+", "-", "*"]), Box::new([part(case), part(case)])),
            7 => Self::Least(Box::new([part(case), if case.coin() { Self::Twice } else { part(case) }])),
            8 => Self::Half(Box::new(part(case))),
            9 => Self::LookUp(Box::new(part(case))),
            _ => Self::Above(Box::new([part(case), part(case)])),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Constant(n) => n.to_string(),
            Self::Name(place) => format!("x{place}"),
            Self::Twice => "TWICE".into(),
            Self::Infix(op, sides) => format!("({} {op} {})", sides[0].text(), sides[1].text()),
            Self::Least(sides) => format!("min({}, {})", sides[0].text(), sides[1].text()),
            Self::Half(of) => format!("half({} + 0)", of.text()),
            Self::LookUp(place) => format!("[5, -1, 2][{} mod 3 + 1]", place.text()),
            Self::Above(sides) => format!("(if {} > {} then 3 else 1)", sides[0].text(), sides[1].text()),
        }
    }

    fn value(&self, names: &[IBig]) -> IBig {
        let both = |sides: &[Self; 2]| (sides[0].value(names), sides[1].value(names));
        match self {
            Self::Constant(n) => (*n).into(),
            Self::Name(place) => names[*place].clone(),
            Self::Twice => 8.into(),
            Self::Infix(op, sides) => match (*op, both(sides)) {
                ("+", (a, b)) => a + b,
                ("-", (a, b)) => a - b,
                (_, (a, b)) => a * b,
            },
            Self::Least(sides) => std::cmp::min(sides[0].value(names), sides[1].value(names)),
            Self::Half(of) => of.value(names).div_euclid(IBig::from(2)),
            Self::LookUp(place) => [5, -1, 2][below(place.value(names), 3) as usize].into(),
            Self::Above(sides) => if sides[0].value(names) > sides[1].value(names) { 3 } else { 1 }.into(),
        }
    }
}

fn below(n: IBig, limit: i64) -> i64 {
    n.rem_euclid(IBig::from(limit)).try_into().unwrap()
}

impl Rule {
    fn random(case: &mut Case, names: usize, depth: u32, chooses: bool) -> Self {
        let number = |case: &mut Case| Number::random(case, names, 2);
        let pair = |case: &mut Case| [number(case), number(case)];
        let rest = |case: &mut Case, more: usize| Self::random(case, names + more, depth.saturating_sub(1), chooses);
        let two = |case: &mut Case| Box::new([rest(case, 0), rest(case, 0)]);
        match case.int(if depth == 0 { 0..=7 } else { 8..=if chooses { 22 } else { 16 } }) {
            0 => Self::End(number(case)),
            1 if chooses => Self::Add(number(case), pair(case)),
            1..=7 => Self::Next(pair(case), case.int(0..=2 + HALF_THE_TIME.len() as i64)),
            8 => Self::IfAbove(pair(case), two(case)),
            9 | 10 => {
                let (text, chance) = case.pick(&[("3+", (2, 3)), ("d4 > 3", (1, 4)), ("4+ and 3+", (1, 3))]);
                Self::IfPassed(text, chance, two(case))
            }
            11 => Self::Let(number(case), Box::new(rest(case, 1))),
            12 | 13 => {
                let (text, odds) = case.pick(&[
                    ("d3", Odds::die(3)),
                    ("2d2", Odds::die(2).times(2)),
                    ("d2 * 3", Odds::even([3, 6])),
                    ("d[-2, 0, 0]", Odds::even([-2, 0, 0])),
                ]);
                Self::Roll(text, odds, Box::new(rest(case, 1)))
            }
            14 => Self::RollSome(number(case), Box::new(rest(case, 1))),
            15 if case.coin() => Self::Count(Box::new(rest(case, 1))),
            15 | 16 => Self::Match(two(case)),
            17 => Self::KeepOrThrow(number(case), Box::new(rest(case, 1))),
            _ => Self::Choose(case.coin(), case.int(0..=3), pair(case), two(case)),
        }
    }

    fn text(&self, names: usize) -> String {
        let named = |binding: String, rest: &Self| format!("{{ {binding}; {} }}", rest.text(names + 1));
        let branch = |test: &str, both: &[Self; 2]| {
            format!("(if {test} then {} else {})", both[0].text(names), both[1].text(names))
        };
        let arms = |subject: &str, both: &[Self; 2]| {
            format!("match {subject} {{ \"a\": {}, \"b\": {} }}", both[0].text(names), both[1].text(names))
        };
        let state = |pair: &[Number; 2]| pair.each_ref().map(|part| format!("{} mod {SPREAD}", part.text()));
        let above = |pair: &[Number; 2]| format!("{} > {}", pair[0].text(), pair[1].text());
        match self {
            Self::End(end) => format!("({} + 0)", end.text()),
            Self::Next(pair, way) => match (way, state(pair)) {
                (0, [a, b]) => format!("turn(x2: {b}, x0: x0 - 1, x1: {a})"),
                (1, [a, b]) => format!("again(x0, {a}, {b})"),
                (2, [a, b]) => format!("turn(x0 - 1, {a}, {b})"),
                (_, [a, b]) => HALF_THE_TIME[*way as usize - 3].replace("$A", &a).replace("$B", &b),
            },
            Self::Add(more, pair) => format!("({} + turn(x0 - 1, {}))", more.text(), state(pair).join(", ")),
            Self::IfAbove(pair, both) => branch(&above(pair), both),
            Self::IfPassed(test, _, both) => branch(test, both),
            Self::Let(value, rest) => named(format!("x{names} = {}", value.text()), rest),
            Self::Roll(dice, _, rest) => named(format!("roll x{names} = {dice}"), rest),
            Self::RollSome(count, rest) => named(format!("roll x{names} = ({} mod 3 + 1) of d2", count.text()), rest),
            Self::Count(rest) => named(format!("roll hand = 2d3; x{names} = count(hand, 3)"), rest),
            Self::Match(both) => arms(r#"d["a", "b", "b"]"#, both),
            Self::Choose(enemy, way, pair, both) => {
                let verb = if *enemy { "enemy_chooses" } else { "choose" };
                match way {
                    0 => branch(&format!("{} and {verb}(yes: true, no: false)", above(pair)), both),
                    1 => arms(&format!("if {} then {verb}([\"a\", \"b\"]) else \"b\"", above(pair)), both),
                    2 => {
                        format!("{verb}([{} for way in 1..2 if way == 2 or {}])", branch("way == 1", both), above(pair))
                    }
                    _ => branch(&format!("not (if {} then {verb}([false, true]) else true)", above(pair)), both),
                }
            }
            Self::KeepOrThrow(kept, rest) => {
                named(format!("roll x{names} = choose(keep: {} mod 5, throw: d4)", kept.text()), rest)
            }
        }
    }

    /// The mean under best play, given that of each state of the next turn.
    fn mean(&self, names: &[IBig], next: &mut dyn FnMut(i64, i64) -> Fraction) -> Fraction {
        let mut over = |odds: &Odds<i64>, rest: &Self| -> Fraction {
            let mut each = |x: i64| rest.mean(&[names, &[x.into()]].concat(), next);
            odds.0.iter().map(|(x, ways)| each(*x) * Fraction::new(ways.clone(), odds.total())).sum()
        };
        let state = |pair: &[Number; 2]| pair.each_ref().map(|part| below(part.value(names), SPREAD));
        let above = |pair: &[Number; 2]| pair[0].value(names) > pair[1].value(names);
        match self {
            Self::End(end) => Fraction::from_integer(end.value(names)),
            Self::Next(pair, way) => match (way, state(pair)) {
                (3.., [a, b]) => (next(a, b) + next(a + 1, b)) * fraction(1, 2),
                (_, [a, b]) => next(a, b),
            },
            Self::Add(more, pair) => next(state(pair)[0], state(pair)[1]) + Fraction::from_integer(more.value(names)),
            Self::IfAbove(pair, both) => both[usize::from(!above(pair))].mean(names, next),
            Self::IfPassed(_, (ways, all), both) => {
                both[0].mean(names, next) * fraction(*ways, *all)
                    + both[1].mean(names, next) * fraction(all - ways, *all)
            }
            Self::Let(value, rest) => rest.mean(&[names, &[value.value(names)]].concat(), next),
            Self::Roll(_, odds, rest) => over(odds, rest),
            Self::RollSome(count, rest) => over(&Odds::die(2).times(below(count.value(names), 3) + 1), rest),
            Self::Count(rest) => over(&Odds::even([0, 0, 1]).times(2), rest),
            Self::Match(both) => {
                both[0].mean(names, next) * fraction(1, 3) + both[1].mean(names, next) * fraction(2, 3)
            }
            Self::Choose(enemy, _, pair, both) => match (above(pair), both[1].mean(names, next)) {
                (false, second) => second,
                (true, second) if *enemy => second.min(both[0].mean(names, next)),
                (true, second) => second.max(both[0].mean(names, next)),
            },
            Self::KeepOrThrow(kept, rest) => {
                over(&Odds::certain(below(kept.value(names), 5)), rest).max(over(&Odds::die(4), rest))
            }
        }
    }
}

/// The definitions of `turn`, and its mean from the start.
fn random_rule(case: &mut Case, turns: i64, chooses: bool) -> (String, Fraction) {
    let (rule, dithers) = (Rule::random(case, 4, 3, chooses), case.coin());
    let step = format!("{{ roll x3 = d{SPREAD}; {} }}", rule.text(4));
    let step = if dithers { format!("if d5 == 1 then turn(x0, x1, x2) else {step}") } else { step };
    let script = format!("{HELPERS}\nturn(roll x0, roll x1, roll x2) = if x0 == 0 then x1 * 10 + x2 else {step}");
    let states = || (0..=SPREAD).flat_map(|a| (0..SPREAD).map(move |b| (a, b)));
    let mut means: BTreeMap<_, _> = states().map(|(a, b)| ((a, b), fraction(a * 10 + b, 1))).collect();
    for left in 1..=turns {
        let mean = |(a, b): (i64, i64)| {
            let each = |r| rule.mean(&[left, a, b, r].map(IBig::from), &mut |a, b| means[&(a, b)].clone());
            ((a, b), (1..=SPREAD).map(each).sum::<Fraction>() * fraction(1, SPREAD))
        };
        means = states().map(mean).collect();
    }
    (script, means[&(1, 2)].clone())
}

fn assert_exact(script: &str, expected: &Fraction) {
    assert_eq!(number(script, using(MethodChoice::Exact)).fraction(), Some(expected.to_string()), "{script}");
}

#[test]
fn rules_of_many_states_agree_with_a_table() {
    cases(40, |case| {
        let (rules, mean) = random_rule(case, 5, false);
        assert_exact(&format!("{rules}\nmean(turn(5, 1, 2))"), &mean);
    });
}

#[test]
fn games_of_many_states_agree_with_a_table() {
    cases(60, |case| {
        let (rules, mean) = random_rule(case, 3, true);
        assert_exact(&format!("{rules}\nmean(best(turn(3, 1, 2)))"), &mean);
    });
}

#[test]
fn a_tactic_does_not_take_an_options_place_for_its_value() {
    // Only the bonus has an option of 1. Each of 200 turns gains a d2 and the better of 1 and 2, whichever is written first.
    for options in
        ["[1 + go(n - 1), 2 + go(n - 1)]", "[2 + go(n - 1), 1 + go(n - 1)]", "[k + go(n - 1) for k in [2, 1]]"]
    {
        let rules = format!(
            "go(n) = if n == 0 then choose([1, 0]) else {{ roll r = d2; r + next(n) }}\nnext(n) = choose({options})"
        );
        assert_number(&format!("{rules}\nmean(play(go(200), ours: never(1)))"), &fraction(700, 1));
    }
}

#[test]
fn a_sum_of_records_keeps_its_fields_in_order() {
    let rules = "go(n, more) = { roll x = d[{a: 1}, {a: 2}]; roll y = d[{c: 5}, {c: 7}]; \
                 if n == 0 then values({z: n} + x + more + y)[3] else go(n - 1, more) }";
    assert_number(&format!("{rules}\nmean(go(300, {{b: 3}}))"), &fraction(3, 1));
}

#[test]
fn a_rule_may_wrap_its_function_without_end() {
    let rules = "go(n, f) = if n == 0 then f(0) else { roll r = d2; if r == 1 then go(n - 1, x => f(x) + 1) else go(n - 1, f) }";
    assert_number(&format!("{rules}\nmean(go(60, x => x))"), &fraction(30, 1));
}

#[test]
fn a_changed_definition_does_not_merge_states() {
    // With the `cap` as it is written, no state past the third could be told from another.
    let rules = "cap = 3\nclimb(n, left) = if left == 0 then n else { roll r = d2; climb(what_if(min(n + r, cap), cap: 999), left - 1) }";
    assert_number(&format!("{rules}\nmean(climb(0, 40))"), &fraction(60, 1));
}

#[test]
fn a_pool_that_is_read_late_in_a_long_rule_is_still_a_pool() {
    let rules = "last(hand) = count(hand, 6)\nwait(n) = { roll r = 2d6; if n == 0 then last(r) else wait(n - 1) }";
    assert_number(&format!("{rules}\nmean(wait(300))"), &fraction(1, 3));
}

#[test]
fn a_mistake_late_in_a_long_rule_is_reported() {
    for (rule, message) in [
        ("wait(n) = if n == 0 then 1 / n else if d2 == 1 then 0 else wait(n - 1)", "zero"),
        ("two(x) = x + x\nwait(n) = if n == 0 then two(d6) else if d2 == 1 then 0 else wait(n - 1)", "thrown once"),
        (
            "stuck(n) = stuck(n)\nwait(n) = if n == 0 then stuck(n) else if d2 == 1 then 0 else wait(n - 1)",
            "own result",
        ),
    ] {
        let error = attempt(&format!("{rule}\nmean(wait(150))"), using(MethodChoice::Exact)).unwrap_err();
        assert!(error.message().contains(message), "{rule}\n{}", error.message());
    }
}
