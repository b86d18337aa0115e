//! What a front end builds on: rendering, drafts, fixes and editing aids.

use oddsmith::draft::Draft;
use oddsmith::editor::{self, Help};
use oddsmith::render::{self, Charts, Format, Style, View};
use oddsmith::{Session, Settings, Source, answer};

fn session(script: &str) -> Session {
    let mut session = Session::new(Settings::default());
    session.run(&Source::new("rules", script), &mut |_| {}).unwrap();
    session
}

#[test]
fn every_format_shows_the_same_figure() {
    let roll = answer("2d2").unwrap();
    for (format, half) in [
        (Format::Text, "50%"),
        (Format::Markdown, "50%"),
        (Format::Html, "50% (1/2)"),
        (Format::Svg, "3: 50%"),
        (Format::Csv, "3,0.5,0.75"),
        (Format::Json, "\"p_exact\":\"1/2\""),
    ] {
        assert!(render::answer(&roll, format, &Style::default()).unwrap().contains(half), "{format:?}");
    }
}

#[test]
fn a_chart_names_every_unit() {
    for count in [20, 60] {
        let units = format!(r#"units = ["Unit {{n}}" for n in 1..{count}]"#);
        for (plot, times) in [("plot u in units: 1", 1), ("plot a in units, b in units: 1", 2)] {
            let picture = render::picture(&answer(&format!("{units}; {plot}")).unwrap(), &Style::default());
            for n in 1..=count {
                assert_eq!(picture.matches(&format!(">Unit {n}</text>")).count(), times, "{n} of {count} in {plot}");
            }
        }
    }
}

#[test]
fn a_table_is_pictured_cell_by_cell() {
    let mut style = Style::default();
    style.charts = Charts::Tables;
    let picture = render::picture(&answer("2d2").unwrap(), &style);
    assert!(picture.contains(">50%</text>") && picture.contains(">75%</text>") && picture.contains(">mean 3,"));
    assert!(!picture.contains("data-at") && !picture.contains("monospace"));
}

#[test]
fn cells_carry_values_and_keep_texts_as_texts() {
    let cells = |script| render::cells(&answer(script).unwrap(), &Style::default()).unwrap();
    let table = cells(r#"table n in ["2-5", "<b>"]: P(d8 > 5)"#);
    assert!(table.contains(r#"sdval="0.375" sdnum="1033;1033;0.0%">37.5%<"#), "{table}");
    assert!(table.contains(r#"'\@'">2-5<"#) && table.contains("&lt;b&gt;"), "{table}");
    assert!(cells(r#"table n in [1]: P(d4 > n), format: ".0%""#).contains(r#"sdval="0.75" sdnum="1033;1033;0%">75%<"#));
}

#[test]
fn a_view_adds_the_chances_up() {
    let mut style = Style::default();
    for (view, rows) in [(View::AtLeast, ["2|100%", "3|75%", "4|25%"]), (View::AtMost, ["2|25%", "3|75%", "4|100%"])] {
        style.view = view;
        let table = render::answer(&answer("2d2").unwrap(), Format::Markdown, &style).unwrap().replace(' ', "");
        assert!(rows.iter().all(|row| table.contains(&format!("|{row}|\n"))), "{table}");
    }
}

#[test]
fn every_syntax_error_comes_at_once_and_its_fix_mends_it() {
    let script = "a = 2 d6\nb = d6\nc = 3 x d10\ne = bucket 12 4\nb";
    let first = answer(script).unwrap_err();
    let all: Vec<_> = [&first].into_iter().chain(first.others()).collect();
    assert_eq!(all.iter().map(|error| error.place().unwrap().line()).collect::<Vec<_>>(), [1, 3, 4]);
    let mut mended = script.to_owned();
    all.iter()
        .rev()
        .map(|error| &error.fixes()[0])
        .for_each(|fix| mended.replace_range(fix.range(), fix.replacement()));
    assert_eq!(answer(&format!("{mended}; [mean(a), mean(c)]")).unwrap().value().unwrap().to_string(), "[7, 16.5]");
    assert_eq!(serde_json::to_value(&first).unwrap()["fixes"][0]["replacement"], first.fixes()[0].replacement());
}

#[test]
fn one_finding_of_a_draft_can_be_mended_alone() {
    let text = "1%<!-- odds: P(d2 == 1) --> and 2%<!-- odds: P(d4 == 1) -->\n";
    let draft = Draft::check(&Source::new("book.md", text), &mut session(""), None);
    let mut mended = text.to_owned();
    draft.failures().last().unwrap().edits().for_each(|(range, figure)| mended.replace_range(range, figure));
    assert_eq!(mended, text.replace("2%", "25%"));
    assert!(draft.html(&Style::default(), "Book", &mut |_| None).contains("<p>1% and 2%</p>"));
}

#[test]
fn an_editor_learns_of_the_users_own_names() {
    let session = session("# Hits.\nvolley(n) = bucket n 4+\nsquad = {size: 5, skill: 3+}");
    assert_eq!(editor::complete("1 + vol", &session).words, ["volley"]);
    let fields = editor::complete("squad.s", &session);
    assert_eq!((fields.start, fields.words), (6, vec!["size".to_owned(), "skill".to_owned()]));
    assert!(editor::complete("use \"ru", &session).is_path);
    assert_eq!(editor::signature("mean(volley(", &session).as_deref(), Some("volley(n)"));
    assert!(matches!(editor::help("volley", &session), Some(Help::Defined(known)) if known.comment == "Hits."));
    assert_eq!(editor::preview("mean(volley(squad.size))", &session, None).as_deref(), Some("2.5"));
    assert_eq!(editor::preview("sum([median((n)d100) for n in 1..9999])", &session, None), None);
}
