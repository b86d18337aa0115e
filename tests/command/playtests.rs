use crate::{assert_mentions, has_row, objects, printed};

const REPORT: &str = "explain play({ roll r = d6; choose(keep: r, again: d6, flinch: 1) })";
const TRACK: &str = "track(in_turn(1..2, start: {a: 0, b: 9}, step: (g, turn) => with(g, a: g.a + d10)), g => g)";

#[test]
fn the_report_says_what_each_option_is_worth() {
    let report = objects(&printed(&[REPORT, "--format", "json"])).remove(0);
    assert_eq!((&report["kind"], &report["score_exact"]), (&"playtest".into(), &"17/4".into()));
    let options = report["options"].as_array().unwrap();
    let column = |name: &str| options.iter().map(|option| option[name].to_string()).collect::<Vec<_>>().join(" ");
    assert_eq!(column("option"), r#""keep" "again" "flinch" null"#);
    assert_eq!(column("taken"), "0.5 0.5 0.0 1.0");
    // At random it scores (3.5 + 3.5 + 1) / 3.
    assert_eq!(column("loss_exact"), r#""3/4" "3/4" "0" "19/12""#);
    assert_mentions(&printed(&[REPORT]), &["without flinch"]);
    assert_mentions(&printed(&[REPORT, "--format", "csv"]), &["ours,loss without it,keep,0.75"]);
}

#[test]
fn the_report_gives_the_length_and_the_enemys_loss() {
    let game = "in_turn(1..3, start: 0, step: (x, turn) => enemy_chooses(coin: d2 - 1, sure: 1), until: x => x == 1)";
    let report = objects(&printed(&[&format!("explain play({game})"), "--format", "json"])).remove(0);
    let lengths = report["length"]["outcomes"].as_array().unwrap().iter().map(|it| it["p_exact"].as_str().unwrap());
    assert_eq!(lengths.collect::<Vec<_>>(), ["1/2", "1/4", "1/4"]);
    assert_eq!((&report["options"][0]["side"], &report["options"][0]["loss_exact"]), (&"theirs".into(), &"1/8".into()));
}

#[test]
fn a_track_is_a_fan_chart_in_every_format() {
    assert_mentions(&printed(&[TRACK]), &["░", "10% to 90%"]);
    assert!(has_row(&printed(&[TRACK]), "1 100% 5.5 5 1 to 9"));
    assert_mentions(
        &printed(&[TRACK, "--format", "csv"]),
        &["item,played,a mean,a 10%,a median,a 90%,b mean", "2,1,11,5,11,16,9"],
    );
    for format in ["svg", "html"] {
        assert_eq!(printed(&[TRACK, "--format", format]).matches("<polygon").count(), 2);
    }
    assert_eq!(objects(&printed(&[TRACK, "--format", "json"]))[0]["value"][1]["bands"][0]["high"], 16);
}

#[test]
fn one_game_is_told_step_by_step() {
    let game = "in_turn(1..2, start: {vp: 0}, step: (g, turn) => choose(wait: g, push: with(g, vp: g.vp + turn)))";
    for tactic in ["by: g => g.vp", "ours: g => g.vp"] {
        let story = printed(&[&format!("roll play({game}, {tactic})")]);
        assert_mentions(&story, &["turn 1 — ours: push; vp 0 → 1", "turn 2 — ours: push; vp 1 → 3", "Result: {vp: 3}"]);
    }
}

#[test]
fn search_says_that_it_is_no_proof() {
    let script = "f(n) = P(play(choose(a: d6, b: d8), ours: \"search\") > n)\nf(3)\nf(3)";
    let said = printed(&[script, "--samples", "500"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(said.matches("no proof of the best").count(), 2, "{said}");
}

#[test]
fn advice_can_be_said_aloud() {
    let advice = printed(&["explain best(may_reroll(2d6, up_to: 1) >= 9)"]);
    assert_mentions(&advice, &["sum(dice) is 2 to 8: re-roll the lowest die; 9 to 12: keep all"]);
    let advice = printed(&["run", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cookbook/when-to-reroll.odds")]);
    assert_mentions(&advice, &["The choice of save_it or spend_it", "wounds - damage is"]);
    assert!(!advice.contains("shots + wounds"), "{advice}");
}
