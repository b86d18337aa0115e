//! Whole games: sampled play is held to solved play, and traces to the ordinary code.

use oddsmith::{Method, MethodChoice, Settings};

use crate::ask::{answer, assert_sample, attempt, chances, number, using, value};

const SKIRMISH: &str = r#"
armies = {
    pikes: {red: true, models: 2, away: 1, hit: 5+},
    riders: {red: false, models: 3, away: 1, hit: 4+},
    bows: {red: true, models: 2, away: 1, hit: 4+},
}
strength(g, red) = sum([u.models for u in values(g) if u.red == red])
wiped_out(g) = strength(g, true) == 0 or strength(g, false) == 0
foes(g, u) = [v for v in keys(g) if g[v].red != g[u].red and g[v].models > 0]
fire(g, u, roll v) = {
    roll hits = bucket g[u].models modify(g[u].hit, if g[v].away == 0 then 0 else -1)
    with(g, [v].models: max(0, g[v].models - hits))
}
activate(g, u) = if g[u].models == 0 then g else {
    decide = if g[u].red then choose else enemy_chooses
    decide(move: with(g, [u].away: 0), fire: fire(g, u, decide(foes(g, u))))
}
game = in_turn(1..2, start: armies, until: wiped_out, step: (g, turn) => in_turn(keys(g), start: g, until: wiped_out, step: activate))
holding(g, red) = sum([u.models for u in values(g) if u.red == red and u.away == 0])
score(g) = match holding(g, true) vs holding(g, false) { win: 1, draw: 1/2, loss: 0 }
"#;

/// Each spells its steps another way. Some of them cannot be traced, or only in part.
const GAMES: [&str; 14] = [
    "in_turn(1..4, start: 20, step: (hp, turn) => choose(safe: hp - 2, bold: hp - d6), until: hp => hp < 10)",
    "in_turn(1..3, start: {a: 5, b: 5}, step: (g, turn) => choose(one: with(g, a: g.a - d3), both: g - {a: d2, b: d2}))",
    "in_turn(1..4, start: [3, 3, 3], step: (xs, turn) => { roll i = enemy_chooses([i for i in 1..3 if xs[i] > 1]); with(xs, [i]: xs[i] - 1) })",
    "blow(g) = { roll r = 2d4; count(r, 3+) * g.power }\nin_turn(1..3, start: {hp: 9, power: 1}, step: (g, t) => choose(train: g + {power: 1}, hit: with(g, hp: max(0, g.hp - blow(g)))))",
    "in_turn(1..3, start: {deck: {a: 2, b: 2}, vp: 0}, step: (g, t) => { roll c = deal(g.deck, 1); choose(take: {deck: less(g.deck, c), vp: g.vp + (c == \"a\")}, pass: g) }).vp",
    "in_turn(1..3, start: {zone: \"left\", seen: []}, step: (g, t) => { roll z = choose([\"left\", \"right\"]); if z == g.zone and 4+ then g else {zone: z, seen: join(g.seen, [t])} })",
    "in_turn(1..5, start: 0, step: (x, t) => match d6 { 1..2: x, 3..5: x + 1, else: choose([x * 2, x // 2]) }, until: x => x > 1 and d3 == 1)",
    "burst(roll n) = if d3 == 1 and n < 3 then burst(n + 1) else n\nin_turn(1..2, start: 0, step: (x, t) => x + burst(choose([0, 1])))",
    "in_turn(1..2, start: 0, step: (x, t) => { roll r = may_reroll(2d3, up_to: 1); x + highest(r) })",
    "in_turn(1..2, start: 1, step: (x, t) => { roll n = choose([1, 2]); roll r = { roll y = d4; given y > n; y }; x * r })",
    "in_turn(1..3, start: 1, step: (x, t) => choose(halve: x / 2, add: x + d2))",
    "in_turn(1..3, start: {up: true, n: 0}, step: (g, t) => choose(flip: with(g, up: not g.up), go: with(g, n: g.n + if any([g.up, t == 3]) then d2 else 0)))",
    "{ roll n = d2; roll x = in_turn(1..n, start: n, step: (x, t) => in_turn([2, 3], start: x, step: (y, m) => choose([y + m, y - d2]))); x > 4 }",
    "in_turn(1..3, start: {last: 0, sixes: 0}, step: (g, t) => { roll r = 2d3; choose(note: {last: r, sixes: g.sixes + count(r, 3)}, skip: g) })",
];

/// The script with its last line played by these tactics.
fn played(game: &str, tactics: &str) -> String {
    let (definitions, rule) = game.rsplit_once('\n').unwrap_or(("", game));
    format!("{definitions}\nplay({rule}, {tactics})")
}

fn at_random() -> impl Iterator<Item = String> {
    let games = GAMES.map(str::to_owned).into_iter().chain([format!("{SKIRMISH}game")]);
    games.map(|game| played(&game, "ours: \"random\", theirs: \"random\""))
}

fn assert_sampled_as_solved(script: &str) {
    let solved = answer(script, using(MethodChoice::Exact));
    assert_eq!(solved.method(), Method::Exact, "{script}");
    assert_sample(script, &chances(&solved).into_iter().map(|(outcome, chance)| (outcome, value(&chance))).collect());
}

fn counts(script: &str, change: impl FnOnce(&mut Settings)) -> Vec<(String, f64)> {
    let mut settings = using(MethodChoice::Sample);
    settings.samples = Some(200);
    change(&mut settings);
    chances(&answer(script, settings)).into_iter().map(|(outcome, chance)| (outcome, chance.to_f64())).collect()
}

#[test]
fn games_at_random_are_sampled_as_they_are_solved() {
    at_random().take(GAMES.len()).for_each(|script| assert_sampled_as_solved(&script));
}

#[test]
fn habits_and_limits_are_sampled_as_they_are_solved() {
    let game = format!("{SKIRMISH}{{ roll g = game; score(g) }}");
    assert_sampled_as_solved(&played(
        &game,
        "ours: g => holding(g, true) - strength(g, false), theirs: never(\"bows\", \"random\")",
    ));
}

#[test]
fn traces_throw_the_same_games_as_the_ordinary_code() {
    for script in at_random() {
        assert_eq!(counts(&script, |_| {}), counts(&script, |settings| settings.caches = false), "{script}");
    }
}

#[test]
fn a_mistake_in_a_sampled_game_is_the_ordinary_one() {
    let script = "play(in_turn(1..9, start: 3, step: (x, t) => choose([x - 1, 6 // x])), ours: \"random\")";
    assert!(attempt(script, using(MethodChoice::Sample)).unwrap_err().message().contains("zero"));
}

#[test]
fn a_sampled_track_agrees_with_the_solved_one() {
    let turns =
        format!("{SKIRMISH}turns = track(play(game, ours: \"random\", theirs: \"random\"), g => strength(g, true))\n");
    for figure in ["P(turns[1].value == 4)", "P(turns[2].value >= 3)", "turns[2].played"] {
        let [solved, sampled] =
            [MethodChoice::Exact, MethodChoice::Sample].map(|it| number(&(turns.clone() + figure), using(it)));
        assert!((solved.to_f64() - sampled.to_f64()).abs() < 0.06, "{figure}: {solved} and {sampled}");
    }
}

/// Nothing reads the die that each step adds to `noise`, but it leaves far too many states to solve.
const NOISY: &str = "
invest(g, turn) = {
    roll noise = d100
    roll next = choose(spend: g + {vp: g.income}, build: if 3+ then g + {income: 2} else g, idle: g)
    with(next, noise: g.noise * 100 + noise)
}
game = in_turn(1..6, start: {vp: 0, income: 1, noise: 0}, step: invest)
";

#[test]
fn a_game_too_large_for_best_is_refused_at_the_call_with_what_to_write() {
    let error = attempt(&format!("{NOISY}best(game, by: g => g.vp)"), Settings::default()).unwrap_err();
    assert!(error.message().contains("too large to solve"), "{}", error.message());
    assert_eq!(error.place().map(|place| place.text()), Some("best(game, by: g => g.vp)"));
    assert!(error.help().is_some_and(|help| help.contains("each step") && help.contains("ours: \"search\"")));
}

#[test]
fn search_is_nearly_best_in_a_game_that_cannot_be_solved_on_any_number_of_threads() {
    let quiet = NOISY.replace("d100", "0");
    let best = number(&format!("{quiet}mean(best(game, by: g => g.vp).vp)"), Settings::default()).to_f64();
    let found = [1, 2].map(|threads| {
        let mut settings = Settings::default();
        (settings.effort, settings.samples, settings.threads) = (0.1, Some(300), Some(threads));
        number(&format!("{NOISY}mean(play(game, ours: \"search\", by: g => g.vp).vp)"), settings)
    });
    assert!(matches!(found[0].method(), Method::Sample { .. }));
    assert_eq!(found[0].to_f64(), found[1].to_f64());
    assert!((found[0].to_f64() / best - 1.0).abs() < 0.04, "{} against {best}", found[0]);
}
