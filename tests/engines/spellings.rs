//! Each file of `spellings/` has one question in several natural spellings. All give one answer, with no sample, and
//! under a ceiling on counted work that is about half as much again as the dearest takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use oddsmith::{Datum, Event, MethodChoice, Number, Progress, Session, Source, Watcher};

use crate::ask::{number, using};

/// The share of the budget that has been used, as the bits of a float.
#[derive(Default)]
struct Meter(AtomicU64);

impl Watcher for Meter {
    fn carry_on(&self, progress: Progress) -> bool {
        self.0.fetch_max(progress.budget_used.to_bits(), Ordering::Relaxed);
        true
    }
}

/// The last number that the script prints, in floats, and its work in millions of steps.
fn measured(script: &str) -> (Number, f64) {
    measured_by(MethodChoice::Float, script)
}

fn measured_by(method: MethodChoice, script: &str) -> (Number, f64) {
    const BUDGET: f64 = 7000.0;
    let (meter, mut last) = (Arc::new(Meter::default()), None);
    let mut session = Session::new(using(method)).with_watcher(meter.clone());
    let run = session.run(&Source::new("test", script), &mut |event| {
        if let Event::Answer(answer) = event
            && let Some(Datum::Number(number)) = answer.value()
        {
            last = Some(number.clone());
        }
    });
    run.unwrap_or_else(|error| panic!("{script}\n{}", error.message()));
    (last.expect("it prints a number"), BUDGET * f64::from_bits(meter.0.load(Ordering::Relaxed)))
}

/// Each spelling, with `N` as this size.
fn spellings(family: &str, size: u32) -> impl Iterator<Item = String> {
    family.split("\n# Spelling: ").skip(1).map(move |spelling| format!("N = {size}\n# {spelling}"))
}

fn assert_close(found: &Number, expected: &Number, script: &str) {
    let (found, expected) = (found.to_f64(), expected.to_f64());
    assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{script}\ngives {found}, not {expected}");
}

/// At the `small` size they are held to the code as written, and at the `large` to each other and to a ceiling.
fn holds(family: &str, small: u32, large: u32, ceiling: f64) {
    let mut as_written = using(MethodChoice::Float);
    as_written.caches = false;
    let expected = number(&spellings(family, small).next().unwrap(), as_written);
    spellings(family, small).for_each(|script| assert_close(&measured(&script).0, &expected, &script));
    let all: Vec<_> = spellings(family, large).map(|script| (measured(&script), script)).collect();
    for ((found, work), script) in &all {
        assert_close(found, &all[0].0.0, script);
        assert!(*work <= ceiling, "{script}\ntakes {work:.1} million steps, and the ceiling is {ceiling}");
    }
}

macro_rules! families {
    ($($name:ident: $small:expr, $large:expr, $ceiling:expr;)*) => {$(
        #[test]
        fn $name() {
            holds(include_str!(concat!("spellings/", stringify!($name), ".odds")), $small, $large, $ceiling);
        }
    )*};
}

families! {
    attrition: 4, 15, 75.0;
    bag: 3, 10, 65.0;
    banking: 20, 90, 28.0;
    battle: 12, 120, 18.0;
    blows: 10, 100, 70.0;
    board: 4, 20, 105.0;
    boosts: 8, 28, 30.0;
    brawl: 6, 30, 200.0;
    campaign: 6, 60, 30.0;
    chase: 12, 80, 42.0;
    clocks: 12, 120, 10.0;
    deck: 14, 80, 30.0;
    draws: 2, 5, 68.0;
    duel: 12, 120, 11.0;
    duellists: 4, 16, 28.0;
    dungeon: 6, 30, 40.0;
    fleets: 1, 8, 39.0;
    length: 12, 100, 6.0;
    locations: 5, 15, 110.0;
    melee: 8, 60, 25.0;
    monster: 2, 6, 155.0;
    morale: 18, 120, 8.0;
    opposed: 8, 100, 18.0;
    pig: 24, 120, 16.0;
    places: 6, 24, 1.0;
    race: 16, 80, 11.0;
    rally: 8, 100, 58.0;
    results_table: 12, 120, 14.0;
    saves: 10, 100, 10.0;
    shots: 18, 120, 8.0;
    siege: 12, 100, 42.0;
    skill: 12, 60, 55.0;
    squads: 8, 24, 7.0;
    stances: 6, 30, 50.0;
    tokens: 12, 60, 25.0;
    track: 8, 50, 21.0;
    track_folded: 8, 50, 130.0;
    volleys: 12, 80, 32.0;
    wounds: 12, 120, 21.0;
}

#[test]
fn a_total_that_goes_both_ways_has_its_exact_mean() {
    // It goes on once on average, and each time gains a half.
    let script = "go(roll t) = if d2 == 1 then t else go(t + d[-2, 3])\nmean(go(0))";
    assert_eq!(number(script, using(MethodChoice::Auto)).fraction(), Some("1/2".into()));
}

#[test]
fn telling_a_large_games_strategy_costs_a_few_times_solving_it() {
    let pigs: Vec<_> = spellings(include_str!("spellings/pig.odds"), 100).collect();
    // Floats alone solve it sooner, and the telling is the same.
    let every_spelling = pigs.iter().map(|pig| (pig, MethodChoice::Auto, 3.0));
    for (pig, method, most) in every_spelling.chain([(&pigs[0], MethodChoice::Float, 4.5)]) {
        let (_, solving) = measured_by(method, pig);
        let (rules, question) = pig.trim_end().rsplit_once('\n').unwrap();
        let (_, telling) = measured_by(method, &format!("{rules}\n0\nexplain {question}"));
        assert!(telling <= most * solving, "{pig}\n{telling:.1} million steps against {solving:.1}");
    }
}
