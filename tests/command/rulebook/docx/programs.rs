//! Files that the real Pandoc and LibreOffice have written, and what they make of ours.

use std::fs;
use std::process::Command;

use crate::rulebook::{Desk, assert_has, in_repository};

fn tool(desk: &Desk, line: &str) -> String {
    let mut words = line.split(' ');
    desk.execute(Command::new(words.next().unwrap()).args(words).env("HOME", desk.path("")), "").exits(0).out
}

/// The example, after a change to the rules that lets fewer hits through: 6 × 9/16 × 1/2 is 1.6875.
fn stale_example() -> Desk {
    let rules = fs::read_to_string(in_repository("examples/rulebook/src/rules.odds")).unwrap();
    let desk = Desk::with(&[("src/rules.odds", &rules.replace("armour = 5+", "armour = 4+"))]);
    desk.write("rules.docx", fs::read(in_repository("examples/rulebook/toll-road.docx")).unwrap());
    desk
}

/// Has LibreOffice open the file, and save it again.
fn through_writer(desk: &Desk) {
    tool(desk, "soffice --headless --convert-to docx --outdir saved rules.docx");
    fs::rename(desk.path("saved/rules.docx"), desk.path("rules.docx")).unwrap();
}

fn read_by_pandoc(desk: &Desk, changes: &str) -> String {
    tool(desk, &format!("pandoc rules.docx -t plain --wrap none --track-changes {changes}"))
}

#[test]
#[ignore = "needs pandoc and LibreOffice"]
fn the_example_goes_through_libreoffice_and_back() {
    let desk = stale_example();
    through_writer(&desk);
    let before = read_by_pandoc(&desk, "accept");
    assert_has(desk.run("check --fix --untied --strict rules.docx").exits(0).summary(), &["0 failed, 3 fixed"]);
    through_writer(&desk);
    assert_eq!(read_by_pandoc(&desk, "reject"), before);
    assert_has(&read_by_pandoc(&desk, "accept"), &["roll of 4+ on", "get 1.69 hits"]);
    desk.run("check rules.docx").exits(0);

    desk.run("check --fix rules.docx --set armour=6+").exits(0);
    assert_eq!(read_by_pandoc(&desk, "reject"), before);
    desk.run("render rules.docx -o players.docx --set armour=6+").exits(0);
    tool(&desk, "soffice --headless --convert-to fodt players.docx");
    let opened = desk.read("players.fodt");
    assert!(opened.contains("2.81") && !opened.contains("odds:") && !opened.contains("1.69"));
}

#[test]
#[ignore = "needs pandoc"]
fn a_document_from_pandoc_is_mended() {
    let comment = |id: u8, code: &str, words: &str| {
        format!("[{code}]{{.comment-start id=\"{id}\" author=\"A\"}}{words}[]{{.comment-end id=\"{id}\"}}")
    };
    let draft = format!(
        "# Duels\n\nIt is {} in all.[^1]\n\n[^1]: Or {}.\n\n| {} | D6 |\n|---|---|\n| D4 | 20% |\n| D8 | 56% |\n",
        comment(1, "odds: P(d8 > d6)", "[**5***0*%](#duels)"),
        comment(2, "odds: P(d[\"a\", \"b\"] == \"a\")", "1 in 3"),
        comment(3, "odds: table a in [d4, d8], b in [d6]: P(a > b)", "Die"),
    );
    let desk = Desk::draft(&draft);
    tool(&desk, "pandoc draft.md -o rules.docx");
    let before = read_by_pandoc(&desk, "accept");
    assert_eq!(desk.run("check --fix rules.docx").exits(0).summary(), "1 passed, 0 failed, 3 fixed");
    assert_eq!(read_by_pandoc(&desk, "reject"), before);
    assert_eq!(
        read_by_pandoc(&desk, "accept"),
        before.replace("50%", "56%").replace("in 3", "in 2").replace("20%", "25%")
    );
}

/// In LibreOffice's own format, so that the `.docx` is all its own work. It saves no comment in a note or a frame.
#[test]
#[ignore = "needs LibreOffice"]
fn a_document_from_libreoffice_is_read_with_its_frames_notes_and_merged_cells() {
    let desk = Desk::with(&[]);
    fs::copy(in_repository("tests/cases/drafts/writer.fodt"), desk.path("rules.fodt")).unwrap();
    tool(&desk, "soffice --headless --convert-to docx rules.fodt");
    assert_eq!(desk.run("check --fix rules.docx").exits(0).summary(), "3 passed, 0 failed, 2 fixed");
    through_writer(&desk);
    let run = desk.run("check --untied rules.docx").exits(0);
    assert_eq!(run.summary(), "5 passed, 0 failed, 3 warnings");
    assert_has(&run.err, &["this 1 in 6", "this 20%", "this 99%"]);
}
