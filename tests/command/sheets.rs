//! Sheets as people save them, and the errors that come from their cells.

use crate::{assert_mentions, run, run_among};

const CLEAN: &str = "Name,Shots,Skill,Points\nRifle,2,3+,10\nRäuber,D6+1,-,12.5\n";
const CHECKS: &str = r#"
units = sheet("units.csv", defaults: {Skill: 7+})
check [u.name for u in units] == ["Rifle", "Räuber"]
check [[mean(u.Shots), P(u.Skill), u.Points] for u in units] == [[2, 2/3, 10], [4.5, 0, 12.5]]
check [[a == b for a in units] for b in units] == [[true, false], [false, true]]
"#;

fn checked(sheet: &[u8], script: &str) -> crate::Ran {
    run_among(&[("units.csv", sheet), ("rules.odds", script.as_bytes())], &["check", "rules.odds"])
}

#[test]
fn a_roster_is_the_same_however_it_was_saved() {
    let semicolons = CLEAN.replace(',', ";");
    let texts = [
        CLEAN.to_owned(),
        semicolons.replace("12.5", "12,5"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace('\n', ",\r\n"),
        format!("\u{feff}{CLEAN}"),
        format!("Spring roster\n\n{CLEAN}\n\n"),
        CLEAN.replace("Shots,Skill", " SHOTS , skill"),
        CLEAN.replace("\nRä", "\n,,,\nRä"),
    ];
    let latin = CLEAN.chars().map(|letter| letter as u8).collect();
    let wide = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin, wide]) {
        let ran = checked(&bytes, CHECKS);
        assert_eq!(ran.out, "3 passed, 0 failed\n", "{}\n{}", String::from_utf8_lossy(&bytes), ran.err);
    }
}

#[test]
fn an_error_from_a_cell_names_its_place() {
    for (cell, mention) in [("4*", "4*"), ("", "blank"), ("\"1,200\"", "1,200")] {
        let sheet = format!("Name,Points\nRifle,10\nMortar,{cell}\n");
        let ran = checked(sheet.as_bytes(), "check sheet(\"units.csv\")[2].Points * 2 > 0");
        assert_eq!(ran.status, Some(2), "{cell}");
        assert_mentions(&ran.err.replace("\n  │", ""), &["units.csv", "row 3", "Points", mention]);
    }
}

#[test]
fn a_cell_that_became_a_date_is_an_error() {
    for kind in ["xlsx", "ods"] {
        let file = format!("{}/tests/cases/sheets/dated.{kind}", env!("CARGO_MANIFEST_DIR"));
        let ran = run(&[&format!("sheet({file:?})"), "--format", "json"]);
        assert_mentions(&ran.out, &["row 3, column Damage", "into a date"]);
    }
}

#[test]
fn a_sheet_past_the_limit_is_refused() {
    let ran =
        checked(format!("Name,Points\n{}", "a,1\n".repeat(260_000)).as_bytes(), "check len(sheet(\"units.csv\")) > 0");
    assert_mentions(&ran.err, &["limit"]);
}

#[test]
fn a_cheaper_unit_fails_the_cookbooks_check_and_shows_in_a_diff() {
    let read =
        |name| std::fs::read_to_string(format!("{}/examples/cookbook/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (script, roster) = (read("points-from-a-sheet.odds"), read("roster.csv"));
    let few: String = roster
        .lines()
        .filter(|line| ["Name", "Duel", "Iron", "Cinder"].iter().any(|kept| line.starts_with(kept)))
        .map(|line| format!("{line}\n"))
        .collect();
    let cheap = few.replace("Iron knights,40", "Iron knights,30");
    let files =
        [("old/a.odds", &script), ("old/roster.csv", &few), ("new/a.odds", &script), ("new/roster.csv", &cheap)];
    let files = files.map(|(name, text)| (name, text.as_bytes()));
    assert_mentions(&run_among(&files, &["check", "new"]).out, &["favourite against every other", "Iron knights"]);
    assert_mentions(&run_among(&files, &["diff", "old", "new"]).out, &["Began to fail"]);
}

fn case(name: &str) -> String {
    format!("{}/tests/cases/sheets/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn what_cannot_be_read_is_refused() {
    let list = std::fs::read_to_string(case("refused.tsv")).unwrap();
    for (script, mention) in list.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
        let ran = run(&[&script.replace("sheet(\"", &format!("sheet(\"{}", case(""))), "--format", "json"]);
        assert_eq!(ran.status, Some(2), "{script}");
        assert_mentions(&ran.out, &[mention]);
    }
}

#[test]
fn a_bad_cell_is_an_error_only_where_it_is_read() {
    for cell in ["2-Jan", "03-avr.", "1:01", "02:01:00 AM", "01/02/26", "1e999", "#REF!", "1.200"] {
        let sheet = format!("Name;Points;Odd\nRifle;10;{cell}\n");
        let read = |script: &str| {
            let script = format!("r = sheet(\"units.csv\", defaults: {{Odd: 0}})[1]\ncheck {script}");
            checked(sheet.as_bytes(), &script)
        };
        assert_eq!(read("r.Points == 10 and has(r, \"odd\") and with(r, Odd: 1).Odd == 1").status, Some(0), "{cell}");
        for script in ["r.Odd in 0", "(r + {x: 1}).odd in 0", "len(values(r)) > 0", "r in {Odd: 0}"] {
            assert_mentions(&read(script).err.replace("\n  │", ""), &["row 2, column Odd"]);
        }
    }
}

#[test]
fn totals_and_notes_are_no_rows() {
    for rest in [
        "A,10\nB,20\nInfantry total,30\nTotal War,5\nTOTAL:,35\nBudget,100\n",
        "A,10,,Budget,100\nB,20,,Spent,35\nC,5\n,35\n",
        "A,10\nB,20\nC,5\n\nPrices as of June\n",
    ] {
        let script = "check [r.Points for r in sheet(\"units.csv\")] == [10, 20, 5]";
        let ran = checked(format!("Name,Points,,,\n{rest}").as_bytes(), script);
        assert_eq!(ran.status, Some(0), "{rest}{}{}", ran.out, ran.err);
    }
}

#[test]
fn finding_every_row_by_its_label_takes_little_work() {
    let rows: String = (1..=10_000).map(|n| format!("unit {n},{n}\n")).collect();
    let script = "units = sheet(\"units.csv\")\ncheck sum([units[u.Name].Points for u in units]) == 50005000";
    let sheet = format!("Name,Points\n{rows}");
    let files = [("units.csv", sheet.as_bytes()), ("rules.odds", script.as_bytes())];
    assert_eq!(run_among(&files, &["check", "rules.odds", "--effort", "0.05"]).out, "1 passed, 0 failed\n");
}

#[test]
fn excel_is_kept_from_making_dates_of_labels() {
    let table = run(&[r#"table x in ["1-3", "1/2", "2:1", "4", "d6"]: 1"#, "--format", "excel"]).out;
    assert_mentions(&table, &[r#""=""1-3""",1"#, r#""=""1/2""",1"#, r#""=""2:1""",1"#, "\n4,1", "\nd6,1"]);
    let script = r#"check [r.x for r in sheet("units.csv")] == ["1-3", "1/2", "2:1", "4", "d6"]"#;
    assert_eq!(checked(table.as_bytes(), script).status, Some(0));
}
