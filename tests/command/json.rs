use serde_json::{Value, json};

use crate::{objects, printed, run};

fn object(script: &str, options: &[&str]) -> Value {
    let mut all = objects(&run(&[&[script, "--format", "json"], options].concat()).out);
    assert_eq!(all.len(), 1, "{all:?}");
    all.remove(0)
}

#[test]
fn exact_answers_have_the_promised_form() {
    let expected = r#"{"kind":"number","source":"P(d8 > d6)","method":"exact","value":0.5625,"exact":"9/16"}
{"kind":"value","source":"mode(bucket 11 5+)","method":"exact","value":[3,4]}
{"kind":"value","source":"{z: true, a: win}","method":"exact","value":{"z":true,"a":"win"}}
"#;
    assert_eq!(printed(&["P(d8 > d6); mode(bucket 11 5+); {z: true, a: win}", "--format", "json"]), expected);
    let halves =
        json!([{"value": 0.5, "exact": "1/2", "p": 0.5, "p_exact": "1/2"}, {"value": 1, "p": 0.5, "p_exact": "1/2"}]);
    assert_eq!(object("d2 / 2", &[])["outcomes"], halves);
    let huge = object("10^400", &[]);
    assert_eq!((&huge["value"], huge["exact"].as_str().unwrap().len()), (&Value::Null, 401));
}

#[test]
fn inexact_answers_have_an_error_and_no_fraction() {
    let float = object("P(d6! > 9)", &["--method", "float"]);
    assert_eq!((&float["method"], float.get("exact")), (&json!("float"), None));
    assert!((float["value"].as_f64().unwrap() - 1.0 / 12.0).abs() <= float["error"].as_f64().unwrap());
    for script in ["P(3d6 > 9)", "3d6", "[P(3d6 > 9)]", "\"{P(3d6 > 9)}\"", "table n in 2..3: P((n)d6 > 9)", "plot 3d6"]
    {
        let sample = object(script, &["--method", "sample", "--samples", "1e4", "--seed", "3"]);
        assert_eq!(
            [&sample["method"], &sample["samples"], &sample["seed"]],
            [&json!("sample"), &json!(10000), &json!(3)]
        );
        // No 95% interval of 10,000 throws is wider than 1.96 * 0.5 / 100 on a side.
        assert!((0.001..0.0099).contains(&sample["error"].as_f64().unwrap()), "{sample}");
        assert!(!sample.to_string().contains("exact\""), "{sample}");
    }
}

#[test]
fn tables_plots_and_explanations_have_their_kinds() {
    let table = object("table n in [1, 2], t in [4+, 6+]: mean(bucket n t)", &[]);
    assert_eq!(
        [&table["kind"], &table["rows"], &table["columns"]],
        [&json!("table"), &json!([1, 2]), &json!(["4+", "6+"])]
    );
    assert_eq!(table["cells"][1][1]["exact"], "1/3");
    assert_eq!(object("plot d2, d4", &[])["series"][1]["outcomes"][3]["p_exact"], "1/4");
    assert_eq!(object("plot n in 1..3: n * n", &[])["cells"][2][0]["value"], 9);
    assert!(object("explain d6 vs d6", &[])["lines"][0]["text"].is_string());
}

#[test]
fn checks_and_errors_have_their_places() {
    let passed = object("\ncheck P(d8 > d6) ~ 56%", &[]);
    assert_eq!(
        [&passed["source"], &passed["status"], &passed["line"]],
        [&json!("P(d8 > d6) ~ 56%"), &json!("pass"), &json!(2)]
    );
    let failed = object("for n in [3] { check n / 2 == 1 }", &[]);
    assert_eq!([&failed["status"], &failed["variables"]], [&json!("fail"), &json!({"n": 3})]);
    assert_eq!(failed["sides"][0]["exact"], "3/2");
    let error = object("2 × missing", &[]);
    assert_eq!(
        [&error["kind"], &error["severity"], &error["column"]],
        [&json!("diagnostic"), &json!("error"), &json!(5)]
    );
    let warned = objects(&printed(&["mean(bucket 2d6 3+)", "--format", "json"]));
    assert_eq!([&warned[0]["severity"], &warned[1]["exact"]], ["warning", "14/3"]);
}

#[test]
fn a_roll_that_rests_on_an_inexact_number_has_no_fractions() {
    let roll = object("(mean(sqrt(d2!)) > 1) + d2", &[]);
    assert_eq!([&roll["method"], &roll["outcomes"][0]], [&json!("float"), &json!({"value": 2, "p": 0.5})]);
    assert!(roll.get("mean_exact").is_none());
}

#[test]
fn an_undecided_check_shows_no_rougher_figure_than_it_went_by() {
    let ran = run(&["--format", "json", "--method", "sample", "check mean(d[0: 10^7, 10^9: 1]) < 1"]);
    let check = &objects(&ran.out)[0];
    assert_eq!(check["status"], "undecided");
    let sources: Vec<_> = check["sides"].as_array().unwrap().iter().map(|side| &side["source"]).collect();
    assert_eq!(sources, ["1"]);
}
