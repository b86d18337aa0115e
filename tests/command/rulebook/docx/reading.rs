//! Where figures and comments stand, and what a word processor does to them.

use super::{Book, DUEL, MAIN, paragraph, revised, run, sentence, styled};
use crate::rulebook::assert_has;

#[test]
fn a_figure_is_read_through_whatever_holds_it() {
    let field = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let code = "<w:r><w:instrText> = 12 </w:instrText></w:r>";
    let holders = [
        [run("5"), r#"<w:proofErr w:type="gramStart"/>"#.to_owned(), styled("<w:b/>", "0"), run("%")].concat(),
        format!(r#"<w:hyperlink w:anchor="top">{}</w:hyperlink>"#, run("50%")),
        format!("<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>", run("50%")),
        format!(r#"<w:fldSimple w:instr="REF x">{}</w:fldSimple>"#, run("50%")),
        [field("begin"), code.to_owned(), field("separate"), run("50%"), field("end")].concat(),
        revised("del", &run("12")) + &revised("ins", &run("50%")),
    ];
    for runs in holders {
        sentence(DUEL, &runs).assert_mended_to("It is [-50-]{+56+}% in all.");
    }
}

#[test]
fn the_figure_is_the_last_in_the_selection() {
    let cases = [
        (DUEL, "10% or 50% of duels.", "10% or [-50-]{+56+}% of duels."),
        (DUEL, "50 % against a D6 on a 4+ ", "[-50-]{+56+} % against a D6 on a 4+ "),
        (DUEL, "50% (1/2) at best", "[-50-]{+56+}% ([-1/2-]{+9/16+}) at best"),
        (DUEL, "½", "[-½-]{+9/16+}"),
        ("odds: P(d6 == 6)", "1 in 5 shots", "1 in [-5-]{+6+} shots"),
        ("odds: d4 vs d6", "25 / 17 / 50", "25 / 17 / [-50-]{+58+}"),
        ("odds: 4+", "3+ on a D6", "[-3+-]{+4++} on a D6"),
        ("odds: d3 + 1", "D3 + 2 wounds to 5 models", "[-D3 + 2-]{+D3+1+} wounds to 5 models"),
        ("odds: d8", "a D6 for all", "a [-D6-]{+D8+} for all"),
        ("odds: \"open ground\"", "heavy cover", "[-heavy cover-]{+open ground+}"),
        ("odds: \"down\"", "likely that he is pinned.", "likely that he is [-pinned-]{+down+}."),
    ];
    for (comment, selected, mended) in cases {
        sentence(comment, &run(selected)).assert_mended_to(&format!("It is {mended} in all."));
    }
    let titled = styled("<w:b/>", "Result:") + &run(" he is then pinned");
    sentence("odds: \"down\"", &titled).assert_mended_to("It is Result: he is then [-pinned-]{+down+} in all.");
    sentence("odds: 2 * 6", &(run("12") + &styled(r#"<w:vertAlign w:val="superscript"/>"#, "3")))
        .run("check .")
        .exits(0);
}

#[test]
fn a_figure_that_is_selected_in_part_is_read_whole() {
    for (before, selected, after) in [("", "56", "%"), ("5", "6%", ""), ("", "5", "6.3%"), ("at least ", "50%", "")] {
        let mut book = Book::default();
        let claimed = book.comment(DUEL, &run(selected));
        book.on_desk(&paragraph(&[&run(before), &claimed, &run(after)])).run("check rules.docx").exits(0);
    }
}

#[test]
fn google_docs_keeps_its_marks_in_content_controls() {
    let mut book = Book::default();
    let start = r#"<w:commentRangeStart w:id="0"/>"#;
    let wrapped =
        format!(r#"<w:sdt><w:sdtPr><w:tag w:val="goog_rdk_0"/></w:sdtPr><w:sdtContent>{start}</w:sdtContent></w:sdt>"#);
    let claimed = book.comment(DUEL, &run("50%")).replace(start, &wrapped);
    let desk = book.on_desk(&paragraph(&[&claimed]));
    desk.assert_mended_to("[-50-]{+56+}%");
    desk.run("render rules.docx -o players.docx").exits(0);
    assert!(!desk.parts("players.docx")[MAIN].contains("sdt"));
}

#[test]
fn what_a_word_processor_does_to_typing_makes_no_difference() {
    let mut book = Book::default();
    let rules = "Odds: Use “core.odds”\nBonus = 3 – 2\nHalf = ½\nTop = x ⇒ x + bonus\nName = “King’s Guard”\n\
                 Check name == guard\nCheck sum([I for I in 1…3]) ≥ 6\nMob = unit(5,\nAttack: 4+)\nCheck mob.models == 5\nBest = { roll r = 2d6; highest® }";
    let body = [
        book.comment(rules, &run("Rules")),
        book.comment("ODDS: Top(Reach) * half", &run(" 2.5")),
        book.comment("Odds:\u{a0}Reach", &run(", 4")),
        book.comment("odds: P(best == 1)", &run(", 1/36")),
    ];
    let desk = book.on_desk(&paragraph(&[&body.concat()]));
    desk.write("core.odds", "Reach = 4\nguard = \"King's Guard\"");
    assert_eq!(desk.run("check --strict rules.docx").exits(0).summary(), "6 passed, 0 failed");
}

#[test]
fn replies_and_other_comments_are_the_authors_but_a_resolved_claim_counts() {
    let mut book = Book::default();
    let claimed = book.comment(DUEL, &run("56%"));
    let replied = book.comment("odds: nonsense(", &claimed);
    let noted = book.comment("Odds are that nobody reads this.", &replied);
    let threads = r#"<w15:commentEx w15:paraId="00000000" w15:done="1"/><w15:commentEx w15:paraId="00000100" w15:paraIdParent="00000000"/>"#;
    book.part("commentsExtended", "w15:commentsEx", threads);
    let desk = book.on_desk(&paragraph(&[&noted]));
    assert_eq!(desk.run("check rules.docx").exits(0).summary(), "1 passed, 0 failed");

    desk.run("render rules.docx -o players.docx").exits(0);
    let (draft, players) = (desk.parts("rules.docx"), desk.parts("players.docx"));
    let marks = [
        r#"<w:commentRangeStart w:id="0"/>"#,
        r#"<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>"#,
    ];
    assert_eq!(players[MAIN], draft[MAIN].replace(marks[0], "").replace(marks[1], ""));
    assert_has(&players["word/comments.xml"], &["nonsense", "nobody reads"]);
    assert!(!players["word/comments.xml"].contains("d8") && !players["word/commentsExtended.xml"].contains("00000000"));
}

#[test]
fn notes_headers_and_both_copies_of_a_text_box_count() {
    let mut book = Book::default();
    let [note, header, boxed] = [(); 3].map(|()| paragraph(&[&book.comment("odds: P(d8 > foe)", &run("50%"))]));
    book.part("footnotes", "w:footnotes", &format!(r#"<w:footnote w:id="2">{note}</w:footnote>"#));
    book.part("header", "w:hdr", &header);
    let shape = format!("<w:pict><w:txbxContent>{boxed}</w:txbxContent></w:pict>");
    let shapes = format!(
        "<mc:AlternateContent><mc:Choice>{shape}</mc:Choice><mc:Fallback>{shape}</mc:Fallback></mc:AlternateContent>"
    );
    let cites = paragraph(&[&format!(r#"<w:r>{shapes}<w:footnoteReference w:id="2"/></w:r>"#)]);
    let rules = paragraph(&[&book.comment("odds: foe = d6", &run("Foes"))]);
    let desk = book.on_desk(&(cites + &rules));
    assert_eq!(desk.run("check rules.docx").exits(1).summary(), "0 passed, 3 failed");
    desk.assert_mended_to("[-50-]{+56+}%[-50-]{+56+}%Foes");
    assert_eq!(["word/footnotes.xml", "word/header.xml"].map(|part| desk.marked_up(part)), ["[-50-]{+56+}%"; 2]);
}

#[test]
fn a_comment_whose_figure_is_gone_is_an_error() {
    for runs in [String::new(), revised("del", &run("56%"))] {
        sentence(DUEL, &runs).assert_left(2, "has been deleted");
    }
    let mut book = Book::default();
    let claimed = book.comment(DUEL, &run("."));
    book.on_desk(&paragraph(&[&run("It is 56%"), &claimed])).assert_left(2, "on no figure");
    sentence(DUEL, &run("likely")).assert_left(2, "cannot read a figure");
    sentence("Odds P(d8 > d6)", &run("56%")).assert_left(2, "not quite an odds comment");
}

#[test]
fn every_report_names_the_heading_and_the_words() {
    let mut book = Book::default();
    let name = r#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>"#;
    book.part("styles", "w:styles", name);
    let heading = paragraph(&[r#"<w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>"#, &run("Duels")]);
    let claimed = [DUEL, "odds: check 1 > 2", "odds: oops"].map(|code| book.comment(code, &run("50%")));
    let body = claimed.map(|claimed| paragraph(&[&run("A veteran wins "), &claimed, &run(" of them.")]));
    let desk = book.on_desk(&(heading + &body.concat()));
    let place = "rules.docx, under “Duels”, at “A veteran wins 50% of them.”";
    let text = desk.run("check rules.docx").exits(2);
    assert_eq!([&text.out, &text.err].map(|lines| lines.matches(place).count()), [2, 1], "{text:?}");
    for format in ["junit", "github"] {
        assert_has(&desk.run(&format!("check rules.docx --format {format}")).out.replace("%25", "%"), &[place]);
    }
    for object in desk.run("check rules.docx --format json").objects() {
        assert_eq!([&object["heading"], &object["near"]], ["Duels", "A veteran wins 50% of them."]);
    }
}

#[test]
fn untied_figures_are_listed_until_they_are_claimed_or_skipped() {
    let mut book = Book::default();
    let (claimed, skipped) = (book.comment(DUEL, &run("10% or 56%")), book.comment("Odds: Skip", &run("25%")));
    let desk = book.on_desk(&paragraph(&[&claimed, &run(" in 1 in 8 games, with "), &skipped, &run(" off.")]));
    let objects = desk.run("check --untied rules.docx --format json").exits(0).objects();
    let messages: Vec<_> = objects.iter().filter_map(|object| object["message"].as_str()).collect();
    assert_eq!(messages, ["nothing checks this 10%", "nothing checks this 1 in 8"]);
    desk.run("check --untied --strict rules.docx").exits(1);
}
