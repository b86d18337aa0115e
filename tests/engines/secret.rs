//! Secret choices against a solver that tries every square part of a chart (Shapley and Snow).

use oddsmith::MethodChoice::{Auto, Exact, Sample};
use serde_json::Value as Json;

use crate::ask::{answer, assert_number, attempt, number, rough, using};
use crate::cases::{Case, cases};
use crate::odds::{Fraction, fraction, list};

type Chart = Vec<Vec<Fraction>>;

fn whole(n: i64) -> Fraction {
    fraction(n, 1)
}

/// The mix of these rows against which these columns all do alike, by Gauss-Jordan elimination.
fn equalising(chart: &Chart, rows: &[usize], columns: &[usize]) -> Option<Vec<Fraction>> {
    let against =
        |&column: &usize| rows.iter().map(|&row| chart[row][column].clone()).chain([-1, 0].map(whole)).collect();
    let total = rows.iter().map(|_| whole(1)).chain([0, 1].map(whole)).collect();
    let mut equations: Chart = columns.iter().map(against).chain([total]).collect();
    for unknown in 0..equations.len() {
        let pivot = (unknown..equations.len()).find(|&it| equations[it][unknown] != whole(0))?;
        equations.swap(unknown, pivot);
        let own: Vec<_> = equations[unknown].iter().map(|x| x / &equations[unknown][unknown]).collect();
        for equation in &mut equations {
            let factor = equation[unknown].clone();
            equation.iter_mut().zip(&own).for_each(|(x, own)| *x = &*x - &factor * own);
        }
        equations[unknown] = own;
    }
    let mut mix = vec![whole(0); chart.len()];
    rows.iter().zip(&equations).for_each(|(&row, equation)| mix[row] = equation[rows.len() + 1].clone());
    mix.iter().all(|share| *share >= whole(0)).then_some(mix)
}

fn guarantee(chart: &Chart, mix: &[Fraction]) -> Fraction {
    let against = |column: usize| chart.iter().zip(mix).fold(whole(0), |sum, (row, share)| sum + &row[column] * share);
    (0..chart[0].len()).map(against).min().unwrap()
}

/// The value, and whether the rows have several best mixes.
fn solved(chart: &Chart) -> (Fraction, bool) {
    let parts =
        |size: usize| (1..1u32 << size).map(move |bits| (0..size).filter(|it| bits >> it & 1 == 1).collect::<Vec<_>>());
    let squares = parts(chart.len()).flat_map(|rows| parts(chart[0].len()).map(move |columns| (rows.clone(), columns)));
    let squares = squares.filter(|(rows, columns)| rows.len() == columns.len());
    let mixes: Vec<_> = squares.filter_map(|(rows, columns)| equalising(chart, &rows, &columns)).collect();
    let value = mixes.iter().map(|mix| guarantee(chart, mix)).max().unwrap();
    let best: Vec<_> = mixes.iter().filter(|mix| guarantee(chart, mix) == value).collect();
    (value, best.iter().any(|mix| *mix != best[0]))
}

/// As the other side sees it.
fn turned(chart: &Chart) -> Chart {
    (0..chart[0].len()).map(|column| chart.iter().map(|row| -row[column].clone()).collect()).collect()
}

/// Narrow ranges make many ties, and some rows are repeated.
fn random(case: &mut Case) -> Vec<Vec<i64>> {
    let (columns, most) = (case.int(1..=4), case.pick(&[1, 2, 9, 1009]));
    let mut chart = case.several(1..=4, |case| (0..columns).map(|_| case.int(-most..=most)).collect::<Vec<_>>());
    chart.extend((case.int(1..=4) == 1).then(|| chart[0].clone()));
    chart
}

fn exact(chart: &[Vec<i64>]) -> Chart {
    chart.iter().map(|row| row.iter().copied().map(whole).collect()).collect()
}

fn written<T: std::fmt::Display>(chart: &[Vec<T>]) -> String {
    let (sizes, cells) = ((chart.len(), chart[0].len()), list(chart.iter().map(list)));
    format!("{{ roll p = in_secret(1..{}, 1..{}); {cells}[p[1]][p[2]] }}", sizes.0, sizes.1)
}

#[test]
fn a_chart_has_the_value_and_the_mixes_that_trying_every_square_gives() {
    cases(120, |case| {
        let chart = random(case);
        let (rule, sides) = (written(&chart), [exact(&chart), turned(&exact(&chart))]);
        let [ours, theirs] = sides.each_ref().map(solved);
        assert_number(&format!("mean(best({rule}))"), &ours.0);
        assert_number(&format!("mean(best(-{rule}, aim: \"low\"))"), &theirs.0);

        let told = serde_json::to_value(answer(&format!("explain best({rule})"), using(Auto))).unwrap();
        for (side, (value, _)) in [&ours, &theirs].into_iter().enumerate() {
            let mut mix = vec![whole(0); sides[side].len()];
            for state in told["choices"][side]["states"].as_array().unwrap() {
                let share = state["share_exact"].as_str().unwrap();
                let option: usize = state["take"].as_str().unwrap().parse().unwrap();
                mix[option - 1] = share.parse().unwrap();
            }
            assert!(guarantee(&sides[side], &mix) == *value, "{rule}");
        }
        let doubts = |line: &&Json| line["text"].as_str().unwrap().contains("not the only");
        let said = told["lines"].as_array().unwrap().iter().filter(doubts).count();
        assert_eq!(said, usize::from(ours.1) + usize::from(theirs.1), "{rule}");
    });
}

#[test]
fn charts_lead_to_charts_through_dice_and_open_choices() {
    cases(25, |case| {
        let later: Vec<_> = (0..3).map(|_| random(case)).collect();
        let values: Vec<_> = later.iter().map(|chart| solved(&exact(chart)).0).collect();
        let mut cell = || {
            let (a, b, how) = (case.int(0..=2) as usize, case.int(0..=2) as usize, case.int(0..=2));
            let (x, y) = (values[a].clone(), values[b].clone());
            match how {
                0 => (format!("if d3 == 1 then g{a} else 1 + g{b}"), (x + (y + whole(1)) * whole(2)) / whole(3)),
                1 => (format!("choose(a: g{a}, b: g{b})"), x.max(y)),
                _ => (format!("enemy_chooses(a: g{a}, b: g{b})"), x.min(y)),
            }
        };
        let cells: Vec<_> = (0..6).map(|_| cell()).collect();
        let arms = (4..).zip(&cells).map(|(pair, (rule, _))| format!("{pair}: {rule}")).collect::<Vec<_>>().join(", ");
        let rules: String = later.iter().enumerate().map(|(own, it)| format!("g{own} = {}\n", written(it))).collect();
        let script =
            format!("{rules}mean(best({{ roll p = in_secret(1..2, 1..3); match 3 * p[1] + p[2] {{ {arms} }} }}))");
        let (value, _) = solved(&cells.chunks(3).map(|row| row.iter().map(|it| it.1.clone()).collect()).collect());
        assert_number(&script, &value);
    });
}

/// Each side names a number. Guessing `n` right scores `n`, so the value is one over the sum of their reciprocals.
#[test]
fn a_large_chart_mixes_every_option() {
    let script = "mean(best({ roll p = in_secret(1..40, 1..40); if p[1] == p[2] then p[1] else 0 }))";
    let value = whole(1) / (1..=40).fold(whole(0), |sum, n| sum + fraction(1, n));
    assert_number(script, &value);
}

/// With `w = q + (1 - q) v` in one corner, `v = w / (1 + w)`, so `(1 - q) v² + 2 q v = q`.
#[test]
fn a_loop_has_a_true_and_tight_bound_however_seldom_it_ends() {
    for sides in [2, 10, 1000] {
        let script = format!(
            "go = {{ roll p = in_secret(1..2, 1..2); if p[1] != p[2] then false else if p[1] == 1 then true else if d{sides} == 1 then true else go }}\nP(best(go))"
        );
        let (found, q) = (number(&script, using(Auto)), 1.0 / f64::from(sides));
        let (truth, error) = ((q.sqrt() - q) / (1.0 - q), found.error().unwrap());
        assert!((found.to_f64() - truth).abs() <= error + 1e-15 && error < 1e-9, "{sides}: {found:?} is not {truth}");
        assert!(attempt(&script, using(Exact)).is_err());
    }
}

#[test]
fn no_tactic_sees_the_other_pick() {
    // Left is worth 2 and right 3, if the other side guesses wrong. Idling is worth 1 either way.
    let game = "worth = {left: 2, right: 3, idle: 1}
        game = { roll p = in_secret(keys(worth), [\"left\", \"right\"]); if p[1] == p[2] then 0 else worth[p[1]] }";
    for (ours, theirs, mean) in [
        ("\"best\"", "\"best\"", fraction(6, 5)),
        ("\"best\"", "\"random\"", fraction(3, 2)),
        ("\"random\"", "\"best\"", whole(1)),
        ("\"random\"", "\"random\"", fraction(7, 6)),
        ("never(\"right\")", "\"best\"", whole(1)),
        ("\"best\"", "always(\"left\")", whole(3)),
        ("x => x", "\"random\"", whole(1)),
        ("\"best\"", "x => -x", whole(2)),
        ("x => x", "x => -x", whole(1)),
    ] {
        let script = format!("{game}\nmean(play(game, ours: {ours}, theirs: {theirs}))");
        assert_number(&script, &mean);
        let mut few = using(Sample);
        few.samples = Some(2000);
        assert!((number(&script, few).to_f64() - rough(&mean)).abs() < 0.15, "{script}");
    }
}
