//! Fractions for endless rolls come from an evaluator of their own. Here it meets every form of the language, and is held
//! to floats, which run the ordinary code on each total in turn.

use oddsmith::{Datum, MethodChoice, Number};

use crate::ask::{assert_bounds, attempt, using, value};
use crate::cases::{Case, cases};

const RULES: &str = "
boom = { roll r = d3; if r == 3 then 3 + boom else r }
pick(roll a, b) = if a > 3 then b else a
twice(v) = v + v
";

/// `N`, `T` and `P` stand for a number, a truth and a rolled pool, each written afresh.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(2 * N)",
    "(N // 2)",
    "(N mod 3)",
    "(N + T)",
    "(-N)",
    "min(N, N)",
    "max(N, N)",
    "max([N, N])",
    "abs(N - 4)",
    "clamp(N, 2, 7)",
    "round(N / 2)",
    "ceil(N / 3)",
    "(if T then N else N)",
    "(if T then P else P)",
    "match N { 1..3: N, 5+: N, else: N }",
    "match (if T then P else N) { [2, 4]: N, 7+: N, else: 0 }",
    "match [N, N] { [[1, 1], [2, 2]]: N, else: N }",
    "match {a: N} { {a: 1..3}: N, else: N }",
    "match N vs N { win: N, draw: 0, loss: N }",
    "[N, N][2]",
    "[N, N, 3][d3]",
    "{a: N, b: N}.a",
    "({a: N} + {a: P}).a",
    "({a: N} - {a: P}).a",
    "with({a: 1, b: N}, a: N).a",
    "with([1, N], [1]: N)[1]",
    "sum([N, N])",
    "sort([N, N])[1]",
    "reverse([N, P])[1]",
    "join([N], [P])[2]",
    "len(less([P, 1, 2], 1))",
    "values({a: N})[1]",
    "sum([k + N for k in 1..2])",
    "len([k for k in 1..3 if k < y])",
    "(find k in 1..9 where k >= y)",
    "{ roll z = N; z + z }",
    "{ z = P; max(z, N) }",
    "{ roll z = (if T then P else y); z[1] }",
    "{ roll z = [P, N]; sum(z[1]) + z[2] }",
    "{ fresh z = N; z - z }",
    "{ roll z = d4; given z != y; z + N }",
    "pick(N, N)",
    "twice(P)",
    "(v => v + 1)(N)",
    "sum(P)",
    "P[1]",
    "highest(P)",
    "count(P, 2+)",
    "count(P, v => v > y)",
    "count([N, N], 3+)",
    "largest_set(pool(P, y))",
    "(2 of T)",
    "(bucket y T)",
    "d[N, N]",
    "threshold(modify(4+, N))",
    "what_if(pick(N, 1), pick: (a, b) => a + b)",
    "mean(y + d2)",
    "casualties(N, models: 3)",
    "(N ^ 1)",
];

const TRUTHS: &[&str] = &[
    "(N > N)",
    "(N == N)",
    "(N != P)",
    "(N <= 4)",
    "(2 < N < 7)",
    "(N in 2..5)",
    "(N in 5+)",
    "(N in [1, 6, 8])",
    "(N in [sum(y), 7])",
    "(N in (v => v mod 2 == 0))",
    "(T and T)",
    "(T or T)",
    "(not T)",
    "([N] == [N])",
    "([if T then P else 0] == [1])",
    "({a: N} == {a: P})",
    "({a: N} in {a: 3+})",
    "any([T, T])",
    "all([T, T])",
    "((N vs N) == win)",
    "((N vs N ties split) == win)",
    "(N ~ 3 within 1)",
    "(\"{y}\" == \"1\" or T)",
    "(if (N)+ then T else false)",
    "(if 4+ on (N) then true else T)",
    "(match T { true: T, false: T })",
];

fn filled(form: &str, depth: u32, case: &mut Case) -> String {
    let mut part = |letter: char| match (letter, depth == 0 || case.int(0..=3) == 0) {
        ('N', true) => case.pick(&["x", "x", "x", "y", "y", "w", "3", "d2"]).to_owned(),
        ('T', true) => case.pick(&["(x > 4)", "(x < y)", "(y == 1)", "(x mod 2 == 0)", "(w < x)"]).to_owned(),
        ('N', false) => filled(case.pick(NUMBERS), depth - 1, case),
        ('T', false) => filled(case.pick(TRUTHS), depth - 1, case),
        ('P', _) => case.pick(&["y", "w", "x"]).to_owned(),
        _ => letter.to_string(),
    };
    form.chars().map(&mut part).collect()
}

fn number(script: &str, method: MethodChoice) -> Option<Number> {
    match attempt(script, using(method)).ok()?.value()? {
        Datum::Number(number) => Some(number.clone()),
        _ => None,
    }
}

#[test]
fn fractions_lie_within_the_bounds_of_floats() {
    let mut forms = NUMBERS.iter().map(|form| (form, true)).chain(TRUTHS.iter().map(|form| (form, false))).cycle();
    let (mut compared, count) = (0, 2 * (NUMBERS.len() + TRUTHS.len()) as u64);
    cases(count, |case| {
        let (form, is_number) = forms.next().unwrap();
        let asked = filled(form, case.int(0..=2) as u32, case);
        let asked = if is_number { format!("{asked} {}", case.pick(&[">= 3", "in [1, 4]"])) } else { asked };
        let endless = format!("roll x = {}", case.pick(&["d4!", "d4!", "d3!!", "boom", "d4! - 2", "2d6!"]));
        let mut throws = ["roll y = d3", "roll w = 2d2", &endless];
        throws.swap(2, case.int(0..=2) as usize);
        let script = format!("{RULES}P({{ {}; {asked} }})", throws.join("; "));
        if let Some(exact) = number(&script, MethodChoice::Auto).filter(|found| found.fraction().is_some()) {
            let float = number(&script, MethodChoice::Float).unwrap_or_else(|| panic!("{script}\nfloats refuse this"));
            assert_bounds(&float, &value(&exact), &script);
            compared += 1;
        }
    });
    assert!(2 * compared >= count, "only {compared} of {count} are fractions");
}
