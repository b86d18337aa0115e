//! Random rounds of a battle, with their throws in any order and their results read in many ways. The rewritten code is
//! held to the code as written.

use oddsmith::MethodChoice;

use crate::ask::{number, using};
use crate::cases::{Case, cases};

const HELPERS: &str = "
worth = [0, d2, 1, d3 - 1]
gun = {damage: d2, dice: 2}
kills(n) = if n <= 0 then 0 else (d3 == 1) + kills(n - 1)
halved(n) = if n <= 1 then 0 else 1 + halved(n - 2)
";

/// The lines of a block so far, and what they have named.
#[derive(Default)]
struct Round {
    lines: Vec<String>,
    numbers: Vec<String>,
    pools: Vec<String>,
}

impl Round {
    /// From 0 to 3.
    fn small(&self, case: &mut Case) -> String {
        match case.int(0..=5) {
            0..=2 if !self.pools.is_empty() => {
                format!("count({}, {})", case.pick(&self.pools), case.pick(&["2+", "1", "3+"]))
            }
            0..=4 if !self.numbers.is_empty() => case.pick(&self.numbers),
            _ => format!("min({}, 2)", case.pick(&["a", "b"])),
        }
    }

    fn add_step(&mut self, case: &mut Case) {
        let (name, n) = (format!("x{}", self.lines.len()), self.small(case));
        let step = match case.int(0..=11) {
            0..=3 => {
                self.lines.push(format!("roll {name} = ({n})d3"));
                return self.pools.push(name);
            }
            4 => format!("{name} = {}({n}, {})", case.pick(&["min", "max"]), self.small(case)),
            5 => format!("roll {name} = bucket ({n}) 4+"),
            6 => format!("roll {name} = worth[{n} + 1]"),
            7 => format!("roll {name} = {}({n})", case.pick(&["kills", "halved", "rule"])),
            8 => format!("roll {name} = if {n} > 1 then w.damage else 0"),
            9 => format!("roll {name} = 0 + ({n} > 0 and 4+)"),
            10 => {
                let (sign, ratio) = (case.pick(&[">", ">=", "==", "<"]), case.pick(&["1", "2/3", "50%", "-1/2"]));
                format!(
                    "{name} = 0 + ((a - {n}) / {} {sign} {ratio})",
                    case.pick(&["(b + 1)", "(a + b + 1)", "(2 * b - 7)"])
                )
            }
            _ => format!("roll {name} = {{ roll x = d2; x - 1 }} + min({n}, 1)"),
        };
        self.lines.push(step);
        self.numbers.push(name);
    }

    /// What a side loses, which may have dice still to be thrown.
    fn loss(&self, case: &mut Case) -> String {
        let n = self.small(case);
        match case.int(0..=6) {
            0 => format!("worth[{n} + 1]"),
            1 => format!("{}({n})", case.pick(&["kills", "rule"])),
            2 => format!("(if {n} > 0 then w.damage else 0)"),
            _ => n,
        }
    }
}

fn script(case: &mut Case) -> String {
    let mut round = Round::default();
    (0..case.int(1..=4)).for_each(|_| round.add_step(case));
    let next = format!("go(a - {}, b - 1 - {}, w, rule)", round.loss(case), round.loss(case));
    let (lines, n) = (round.lines.join("\n    "), round.small(case));
    let pool = if round.pools.is_empty() { "2d3".to_owned() } else { case.pick(&round.pools) };
    let block = |last: &str| format!("{{\n    {lines}\n    {last}\n}}");
    let ending_in = |end: &str, last: &str| format!("if a <= 0 or b <= 0 then {end} else {}", block(last));
    let (body, question) = match case.int(0..=6) {
        0 => (format!("a > 0 and (b <= 0 or {})", block(&next)), "P(GO)"),
        1 => (ending_in("a > b", &format!("({n} == 2 and a == 1) or {next}")), "P({ roll won = GO; won and 3+ })"),
        2 => (ending_in("{a: a, b: b}", &next), "mean({ roll end = GO; end.a * end.a - end.b })"),
        3 => (
            ending_in("(max(a, 0))d2", &format!("if {n} == 1 and b < 4 then {pool} else {next}")),
            case.pick(&["mean(count(GO, 2))", "mean(largest_set(GO))", "mean(GO)"]),
        ),
        4 => (ending_in("a", &format!("{n} + {next}")), case.pick(&["mean({ roll t = GO; t * t })", "mean(GO)"])),
        5 => {
            let next = format!("{{a: a - {}, b: b - i mod 2 - {}}}", round.loss(case), round.loss(case));
            let step = format!("(g, i) => {{ a = max(g.a, 0); b = max(g.b, 0); {} }}", block(&next));
            let until = case.pick(&["", ", until: g => g.a <= 0 or g.b <= 0", ", until: g => g.a < 5 and 5+"]);
            let question = case.pick(&["mean(GO.a)", "mean({ roll end = GO; end.a * end.b })"]);
            (format!("in_turn(1..5, start: {{a: a, b: b}}, step: {step}{until})"), question)
        }
        _ => (ending_in("a - b", &next), "variance(GO)"),
    };
    // With nothing remembered, a sum that waits for the rest of the rule follows every way through it.
    let sides = if body.contains("+ go(") { "4, 5" } else { "8, 10" };
    let question = question.replace("GO", &format!("go({sides}, gun, n => bucket n 5+)"));
    format!("{HELPERS}go(roll a, roll b, w, rule) = {body}\n{question}")
}

#[test]
fn rewritten_rounds_agree_with_the_code_as_written() {
    cases(150, |case| {
        let (script, mut as_written) = (script(case), using(MethodChoice::Exact));
        as_written.caches = false;
        let expected = number(&script, as_written).fraction();
        assert!(expected.is_some(), "{script}");
        assert_eq!(number(&script, using(MethodChoice::Exact)).fraction(), expected, "{script}");
    });
}
