//! Best play against trying every strategy, and the printed strategy against the value that is claimed for it.

use std::collections::BTreeMap;

use oddsmith::MethodChoice::{Auto, Exact, Float};
use serde_json::Value as Json;

use crate::ask::{answer, assert_bounds, assert_number, assert_odds, attempt, number, using};
use crate::cases::{Case, cases};
use crate::odds::{Fraction, Odds, fraction, list};

#[derive(Clone, Copy, PartialEq)]
enum Mover {
    Player,
    Enemy,
    Dice,
}

/// What is added, and the state that follows, if any does.
type Edge = (i64, Option<usize>);

struct Game(Vec<(Mover, Vec<Edge>)>);

fn whole(n: i64) -> Fraction {
    fraction(n, 1)
}

impl Game {
    /// Where it `leaks`, every cycle passes a throw that may end the game.
    fn random(case: &mut Case, movers: &[Mover], adds: &[i64], leaks: bool) -> Self {
        let count = case.int(2..=6);
        let state = |own: i64| {
            let mover = case.pick(movers);
            let first = if leaks && mover != Mover::Dice { own + 1 } else { 0 };
            let mut edges = case.several(2..=3, |case| match case.int(first..=count) {
                to if to == count => (case.int(-3..=3), None),
                to => (case.pick(adds), Some(to as usize)),
            });
            edges.extend((leaks && mover == Mover::Dice).then(|| (case.int(-3..=3), None)));
            (mover, edges)
        };
        Self((0..count).map(state).collect())
    }

    /// Each state is on a line of its own.
    fn script(&self) -> String {
        let rule = |(own, (mover, edges)): (usize, &(Mover, Vec<Edge>))| {
            let arms = edges.iter().enumerate().map(|(option, edge)| match edge {
                (score, None) => format!("{option}: {score}"),
                (0, Some(to)) => format!("{option}: s{to}"),
                (added, Some(to)) => format!("{option}: ({added}) + s{to}"),
            });
            let how = ["choose", "enemy_chooses", "d"][*mover as usize];
            format!("s{own} = match {how}({}) {{ {} }}\n", list(0..edges.len()), arms.collect::<Vec<_>>().join(", "))
        };
        self.0.iter().enumerate().map(rule).collect()
    }

    /// The mean score of these picks, by Gauss-Jordan elimination. None unless play is sure to end.
    fn value(&self, picks: &[usize]) -> Option<Fraction> {
        let followed = |state: usize| match &self.0[state] {
            (Mover::Dice, edges) => &edges[..],
            (_, edges) => &edges[picks[state]..=picks[state]],
        };
        let mut met = vec![0];
        for place in 0.. {
            let Some(&state) = met.get(place) else { break };
            for to in followed(state).iter().filter_map(|(_, to)| *to) {
                met.extend((!met.contains(&to)).then_some(to));
            }
        }
        let count = met.len();
        let mut rows = vec![vec![whole(0); count + 1]; count];
        for (own, row) in rows.iter_mut().enumerate() {
            row[own] = whole(1);
            let share = fraction(1, followed(met[own]).len() as i64);
            for (added, to) in followed(met[own]) {
                row[count] = &row[count] + &share * whole(*added);
                if let Some(to) = to.and_then(|to| met.iter().position(|state| *state == to)) {
                    row[to] = &row[to] - &share;
                }
            }
        }
        for column in 0..count {
            let pivot = (column..count).find(|&row| rows[row][column] != whole(0))?;
            rows.swap(column, pivot);
            let unit: Vec<Fraction> = rows[column].iter().map(|x| x / &rows[column][column]).collect();
            for row in &mut rows {
                *row = row.iter().zip(&unit).map(|(x, part)| x - part * &row[column]).collect();
            }
            rows[column] = unit;
        }
        Some(rows[0][count].clone())
    }

    /// Every way in which one side could change its picks.
    fn strategies(&self, side: Mover, picks: &[usize]) -> Vec<Vec<usize>> {
        let own = self.0.iter().enumerate().filter(|(_, (mover, _))| *mover == side);
        own.fold(vec![picks.to_vec()], |all, (state, (_, edges))| {
            let changed = |picks: &Vec<usize>, option| [&picks[..state], &[option], &picks[state + 1..]].concat();
            all.iter().flat_map(|picks| (0..edges.len()).map(move |option| changed(picks, option))).collect()
        })
    }

    /// The best that the player can be sure of, among the ways of playing that end.
    fn best(&self) -> Option<Fraction> {
        let reply = |picks: &Vec<usize>| {
            self.strategies(Mover::Enemy, picks).iter().filter_map(|picks| self.value(picks)).min()
        };
        self.strategies(Mover::Player, &vec![0; self.0.len()]).iter().filter_map(reply).max()
    }

    fn printed_picks(&self, method: oddsmith::MethodChoice) -> Vec<usize> {
        let told =
            serde_json::to_value(answer(&format!("{}explain mean(best(s0))", self.script()), using(method))).unwrap();
        let mut picks = vec![0; self.0.len()];
        for choice in told["choices"].as_array().unwrap() {
            for state in choice["states"].as_array().unwrap() {
                picks[choice["line"].as_u64().unwrap() as usize - 1] = state["take"].as_str().unwrap().parse().unwrap();
            }
        }
        picks
    }

    fn assert_solved(&self) {
        let script = format!("{}mean(best(s0))", self.script());
        let Some(best) = self.best() else {
            let error = attempt(&script, using(Auto)).expect_err(&script);
            return assert!(error.message().contains("for ever"), "{script}\n{}", error.message());
        };
        assert_number(&script, &best);
        for method in [Exact, Float] {
            assert_eq!(self.value(&self.printed_picks(method)).as_ref(), Some(&best), "{script}\nplayed as printed");
        }
    }
}

const ALONE: &[Mover] = &[Mover::Player, Mover::Player, Mover::Dice];
const BOTH: &[Mover] = &[Mover::Player, Mover::Enemy, Mover::Dice];

#[test]
fn what_lies_past_the_cut_of_an_endless_throw_is_bounded_only_if_it_is_a_chance() {
    let rule = |prize: &str| format!("best({{ roll x = d6!; choose(a: {prize}, b: {prize}) }})");
    let mean = number(&format!("mean({})", rule("if x > 600 then 10^200 else 0")), using(Auto));
    assert_eq!(mean.error(), Some(f64::INFINITY));
    assert_bounds(&number(&format!("P({})", rule("x > 12")), using(Float)), &fraction(1, 36), "a chance");
}

#[test]
fn one_player_who_may_wait_for_ever() {
    cases(60, |case| Game::random(case, ALONE, &[0], false).assert_solved());
    cases(30, |case| Game::random(case, &[Mover::Enemy, Mover::Dice], &[0], false).assert_solved());
}

#[test]
fn one_player_who_pays_to_go_on() {
    cases(60, |case| Game::random(case, ALONE, &[0, 0, -1, -2], false).assert_solved());
}

#[test]
fn two_players_with_a_running_total() {
    cases(80, |case| Game::random(case, BOTH, &[0, 0, 1, -1, 2], true).assert_solved());
}

/// Such a game may have no value. Where one is given, neither side can do better by any change that still ends.
#[test]
fn two_players_who_may_both_wait() {
    let mut solved = 0;
    cases(200, |case| {
        let adds = case.pick(&[&[0][..], &[0, 0, 0, 1, -1]]);
        let game = Game::random(case, BOTH, adds, false);
        let script = format!("{}mean(best(s0))", game.script());
        if let Err(error) = attempt(&script, using(Exact)) {
            return assert!(error.message().contains("for ever"), "{script}\n{}", error.message());
        }
        let picks = game.printed_picks(Exact);
        let value = game.value(&picks).unwrap_or_else(|| panic!("{script}\nnever ends, played as printed"));
        assert_eq!(number(&script, using(Exact)).fraction(), Some(value.to_string()), "{script}");
        let changes = |side| game.strategies(side, &picks).into_iter().filter_map(|picks| game.value(&picks));
        assert_eq!(
            [changes(Mover::Player).max(), changes(Mover::Enemy).min()],
            [Some(value.clone()), Some(value)],
            "{script}"
        );
        solved += 1;
    });
    assert!(solved > 100, "only {solved} were solved");
}

/// The mean score of ordered dice, trying every subset of them at every turn.
fn by_subsets(dice: &[Odds<i64>], up_to: usize, times: u32, score: &dyn Fn(&[i64]) -> i64) -> Fraction {
    let throws = |held: &[Option<i64>]| {
        held.iter().zip(dice).fold(Odds::certain(Vec::new()), |so_far, (face, die)| {
            let die = face.map_or(die.clone(), Odds::certain);
            so_far.then(|faces: &Vec<i64>| die.map(|face| [&faces[..], &[*face]].concat()))
        })
    };
    let mean = |odds: &Odds<Vec<i64>>, values: &BTreeMap<Vec<i64>, Fraction>| {
        odds.0
            .iter()
            .fold(whole(0), |sum, (hand, weight)| sum + &values[hand] * Fraction::new(weight.clone(), odds.total()))
    };
    let all = throws(&vec![None; dice.len()]);
    let mut values: BTreeMap<_, _> = all.0.keys().map(|hand| (hand.clone(), whole(score(hand)))).collect();
    for _ in 0..times {
        let mut known = BTreeMap::new();
        let mut best = |hand: &Vec<i64>| {
            let subsets = (0..1u32 << dice.len()).filter(|again| again.count_ones() as usize <= up_to);
            let held = subsets.map(|again| {
                (0..dice.len()).map(|die| (again >> die & 1 == 0).then_some(hand[die])).collect::<Vec<_>>()
            });
            held.map(|held| known.entry(held.clone()).or_insert_with(|| mean(&throws(&held), &values)).clone())
                .max()
                .unwrap()
        };
        values = all.0.keys().map(|hand| (hand.clone(), best(hand))).collect();
    }
    mean(&all, &values)
}

#[test]
fn rerolls_on_multisets_agree_with_every_subset_of_ordered_dice() {
    cases(40, |case| {
        let (first, second) = (case.die(), case.die());
        let dice = case.several(1..=3, |case| case.pick(&[&first, &first, &second]).clone());
        let (up_to, times, goal) = (case.int(1..=3), case.int(1..=2), case.int(0..=8));
        let largest_set =
            |hand: &[i64]| hand.iter().map(|face| hand.iter().filter(|other| *other == face).count()).max().unwrap();
        type Score<'a> = &'a dyn Fn(&[i64]) -> i64;
        let scores: [(String, Score); 3] = [
            (format!("-abs(hand - {goal})"), &|hand| -(hand.iter().sum::<i64>() - goal).abs()),
            ("largest_set(hand) * 3 - hand[1]".into(), &|hand| {
                largest_set(hand) as i64 * 3 - hand.iter().max().unwrap()
            }),
            (format!("0 + (hand >= {goal})"), &|hand| (hand.iter().sum::<i64>() >= goal).into()),
        ];
        let (written, score) = &scores[case.int(0..=2) as usize];
        let (names, dice): (Vec<_>, Vec<_>) = dice.into_iter().unzip();
        let best = by_subsets(&dice, up_to as usize, times as u32, score);
        let rule = format!("may_reroll(pool({}), up_to: {up_to}, times: {times})", names.join(", "));
        assert_number(&format!("score(roll hand) = {written}\nmean(best(score({rule})))"), &best);
        assert_number(&format!("score(roll hand) = {written}\nmean(score(best({rule}, by: score)))"), &best);
    });
}

fn states(script: &str) -> Vec<Json> {
    serde_json::to_value(answer(script, using(Auto))).unwrap()["choices"][0]["states"].as_array().unwrap().clone()
}

#[test]
fn the_printed_rerolls_give_the_printed_chance() {
    let script = "explain best(longest_run(may_reroll(3d6, times: 2)) == 3)";
    let numbers =
        |faces: &Json| faces.as_array().unwrap().iter().map(|face| face.as_i64().unwrap()).collect::<Vec<_>>();
    let plan: BTreeMap<_, _> = states(script)
        .iter()
        .map(|state| {
            let again: Vec<i64> =
                state["take"].as_str().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
            ((state["known"]["re-rolls left"].as_i64().unwrap(), numbers(&state["known"]["dice"])), again)
        })
        .collect();
    assert_eq!(plan.len(), 2 * 56);
    let filled = |kept: Vec<i64>| {
        let thrown = (kept.len()..3).fold(Odds::certain(kept), |so_far, _| {
            so_far.then(|dice| Odds::die(6).map(|face| [&dice[..], &[*face]].concat()))
        });
        thrown.map(|dice| {
            (1..=6).rev().flat_map(|face| dice.iter().copied().filter(move |die| *die == face)).collect::<Vec<_>>()
        })
    };
    let hands = [2, 1].into_iter().fold(filled(Vec::new()), |hands, left| {
        hands.then(|hand| {
            let mut kept = hand.clone();
            plan[&(left, hand.clone())]
                .iter()
                .for_each(|face| _ = kept.remove(kept.iter().position(|die| die == face).unwrap()));
            filled(kept)
        })
    });
    let runs = hands.map(|hand| hand[0] == hand[1] + 1 && hand[1] == hand[2] + 1);
    assert_odds(&script["explain ".len()..], &runs);
    let score = |hand: &[i64]| i64::from((1..=4).any(|low| (low..low + 3).all(|face| hand.contains(&face))));
    assert_eq!(Fraction::new(runs.0[&true].clone(), runs.total()), by_subsets(&vec![Odds::die(6); 3], 3, 2, &score));
}

#[test]
fn a_tie_between_rerolls_goes_to_fewer_dice_and_then_lower_ones() {
    let plan = states("explain best(largest_set(may_reroll(2d6)) == 2)");
    for state in &plan {
        let [high, low] = [0, 1].map(|die| state["known"]["dice"][die].as_i64().unwrap());
        assert_eq!(state["take"], if high == low { "keep all".to_owned() } else { format!("re-roll {low}") });
    }
    assert_eq!(plan.len(), 21);
}

#[test]
fn best_is_an_ordinary_roll() {
    let kept = Odds::die(6).then(|&r| if r > 3 { Odds::certain(r) } else { Odds::die(6) });
    assert_odds("best(may_reroll(d6))", &kept);
    assert_odds("best({ roll r = d6; choose([r, d6]) } + 2)", &kept.map(|r| r + 2));
    assert_odds("3 of best(may_reroll(d6))", &kept.times(3));
    assert_odds("bucket 4 best(may_reroll(4+))", &Odds::weighted([(0, 1), (1, 3)]).times(4));
    assert_odds("count(best(may_reroll(2d6)), 6)", &kept.map(|&r| i64::from(r == 6)).times(2));
    assert_odds("{ roll r = d6; best(choose([r, d6])) }", &kept);
    // Each attack hits 3 times in 4, against 1 in 2: 3/8 to win a round outright, of the 7/8 that end the fight.
    assert_number("P(fight(unit(1, attack: best(may_reroll(4+))), unit(1, attack: 4+)).result)", &fraction(3, 7));
}

#[test]
fn a_running_total_has_the_chances_of_its_strategy() {
    let game = "game = { roll r = d20; if choose(keep: true, pay: false) then r else game - 1 }\n";
    assert_number(&format!("{game}mean(best(game))"), &fraction(91, 6));
    // A 19 is a 19 at once, or a 20 after one of the 14 faces that are thrown again.
    let nineteen = fraction(1, 20) + fraction(14, 400);
    assert_bounds(&number(&format!("{game}P(best(game) == 19)"), using(Auto)), &nineteen, "P(19)");
}

/// Fair steps keep the mean where it is, whatever is chosen, so the value is the start's share of the way across.
#[test]
fn a_large_loop_is_bounded_from_both_sides() {
    let line = "walk(roll x) = if x == 0 then false else if x == 400 then true else walk(x + choose([0, d[-1, 1], d[-1, 0, 1]]))";
    let bounded = |script: String, truth: Fraction| {
        let found = number(&script, using(Float));
        assert!((found.to_f64() - crate::ask::rough(&truth)).abs() <= found.error().unwrap(), "{script}: {found:?}");
        assert!(found.error().unwrap() < 1e-8, "{script}: {found:?}");
    };
    bounded(format!("{line}\nP(best(walk(100)))"), fraction(1, 4));
    let cube =
        "walk(roll x, roll y, roll z) = if x == 0 then false else if x == 12 then true else match choose([1, 2]) {
        1: walk(x + d[-1, 1], (y + d3) mod 17, z),
        2: walk(x + d[-1, 1], y, (z + d3 - 2) mod 17) }";
    bounded(format!("{cube}\nP(best(walk(4, 0, 0)))"), fraction(1, 3));
}

#[test]
fn a_loop_that_seldom_ends_is_not_mistaken_for_settled() {
    let slow = "slow = match d[1: 1, 2: 2, 3: 999999997] { 1: false, 2: true, 3: if choose([true, false]) then slow else chance(60%) }";
    assert_eq!(number(&format!("{slow}\nP(best(slow))"), using(Exact)).fraction(), Some("2/3".into()));
    let found = number(&format!("{slow}\nmean(best(slow))"), using(Float));
    assert!((found.to_f64() - 2.0 / 3.0).abs() <= found.error().unwrap() && found.error().unwrap() < 1e-4, "{found:?}");
}

#[test]
fn fractions_settle_what_floats_cannot_tell_apart() {
    assert_eq!(
        number("mean(best(choose([1, 1 + 1/10^30]))) * 10^30 - 10^30", using(Auto)).fraction(),
        Some("1".into())
    );
    assert_bounds(
        &number("P(best(choose([chance(1/10^40), chance(2/10^40)]))) * 10^40", using(Float)),
        &whole(2),
        "a rare win",
    );
}
