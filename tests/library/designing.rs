//! What the design tools print, and what they offer a script.

use oddsmith::notebook::{self, Notebook};
use oddsmith::render::{self, Format, Style};
use oddsmith::{Session, Settings, Source, answer};

const VOLLEY: &str = "shooters = 10; armour = 4+; volley = bucket shooters 3+ save armour\n";

fn shown(script: &str, format: Format) -> String {
    render::answer(&answer(script).unwrap(), format, &Style::default()).unwrap()
}

/// With the first offer of its last answer taken.
fn taken(script: &str) -> String {
    let mut text = script.to_owned();
    for (range, insert) in notebook::offers(&answer(script).unwrap())[0].edits.iter().rev() {
        text.replace_range(range.clone(), insert);
    }
    text
}

#[test]
fn every_tool_reaches_every_format_with_its_words_kept_as_text() {
    let duel = "(a, n, b, m) => (n of a) vs (m of b)";
    for script in [
        "rules_for([50%], among: {\"<b>x\": d6})".to_owned(),
        "lookup(d[\"<b>x\", \"y\"], on: d4)".to_owned(),
        "u = {\"<b>x\": 2}; levers(u[\"<b>x\"])".to_owned(),
        "u = {\"<b>x\": 2}; tune(u[\"<b>x\"], 3, u[\"<b>x\"]: 1..4)".to_owned(),
        format!("fair_points({{\"<b>x\": d2, y: d3}}, {duel}, size: 2)"),
    ] {
        for format in [Format::Text, Format::Csv, Format::Json] {
            assert!(shown(&script, format).contains("<b>x"), "{script} as {format:?}");
        }
        for format in [Format::Html, Format::Svg] {
            let marked_up = shown(&script, format);
            assert!(marked_up.contains("&lt;b&gt;x") && !marked_up.contains("<b>"), "{script} as {format:?}");
        }
    }
}

#[test]
fn a_roll_that_a_search_picked_is_named() {
    for (script, name) in [
        ("min([d4, d6, d8], by: x => abs(mean(x) - 4.5))", "d8\n"),
        ("find x in [d4, 2d3 + 1] where mean(x) > 3", "2d3 + 1\n"),
        ("charge = { roll r = d6; r * r }; max([d4, charge], by: mean)", "charge\n"),
        ("rules_for(d6 + 2, among: [d4, d6])[1].rule", "d6 + 2\n"),
    ] {
        assert!(shown(script, Format::Text).starts_with(name), "{script}");
    }
    let table = shown("table n in 3..4: find x in [2d3, 3d6] where mean(x) > n", Format::Csv);
    assert!(table.ends_with("3,2d3\n4,3d6\n"), "{table}");
}

#[test]
fn an_offer_puts_its_row_into_the_script() {
    let tune = "tune(mean(volley), 4, shooters: [9], armour: 4+..5+)";
    assert_eq!(taken(&format!("{VOLLEY}{tune}")), VOLLEY.replace("10", "9").replace("4+", "5+") + tune);

    let made =
        "make() = {Levy: {shoot: d6}}\nunits = make()\ntune(mean(units.Levy.shoot), 4.5, units.Levy.shoot: [d8])";
    let wrapped = made.replace("= make()\nt", "= with(make(), [\"Levy\"].shoot: d8)\nt");
    assert_eq!((taken(made), taken(&wrapped)), (wrapped.clone(), wrapped));

    let search = "rule = 1; rules_for([7/12], among: [2d6]) # morale";
    let added = format!("{search}\nrule2 = 2d6\nneeds2 = [7+ on 2d6]");
    assert_eq!((taken(search), taken(&added)), (added.clone(), added));

    let table = taken("lookup(d8 vs d10, on: d20)");
    assert_eq!(answer(&format!("{table}\nsame(one_throw, d8 vs d10)")).unwrap().value().unwrap().to_string(), "true");
}

#[test]
fn a_lever_steps_as_the_stepper_does() {
    for value in ["7", "-3", "0.50", "12.5%", "1+", "4-", "d6", "d7", "d100", "1d6", "3d8"] {
        let script = |value: &str| format!("x = {value}; figure = mean(x)");
        let stepper = notebook::steppers(&script(value)).remove(0);
        for (side, next) in [("down", stepper.down), ("up", stepper.up)] {
            let lever = answer(&format!("{}; levers(figure)[1].{side}", script(value))).ok();
            let stepped = next.map(|next| answer(&format!("{}; figure", script(&next))).unwrap());
            let figure = |answer: oddsmith::Answer| answer.value().unwrap().expression();
            assert_eq!(lever.map(figure), stepped.map(figure), "{value} {side}");
        }
    }
}

#[test]
fn a_cell_is_asked_for_its_levers_and_its_table() {
    let script = Source::new("rules", format!("{VOLLEY}table n in 1..2: n * mean(volley)\nd8 vs d10"));
    let mut notebook = Notebook::new(&script, Session::new(Settings::default()));
    let text = |answer| render::answer(answer, Format::Csv, &Style::default()).unwrap();
    assert!(notebook::has_levers(&notebook.cell(3).run().answers[0]));
    let (levers, lookup) = (notebook.cell(3).levers(), notebook.cell(4).lookup());
    assert!(text(&levers.answers[0]).lines().nth(1).unwrap().starts_with("armour,4+,3+,"));
    assert!(text(&lookup.answers[0]).contains("1–35,win,0.35,0.35"));
}

#[test]
fn a_search_that_is_too_large_says_what_to_narrow() {
    let error = answer("a = 1; b = 1; tune(a + b, 4, a: 1..2000, b: 1..50000)").unwrap_err();
    assert!(error.message().contains("100,000,000 combinations at about"), "{}", error.message());
    assert!(error.help().unwrap().contains("`b` has 50,000"));
}
