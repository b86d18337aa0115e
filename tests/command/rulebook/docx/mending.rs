//! Tracked changes, and comments that are added.

use oddsmith::draft::Docx;

use super::{Book, DUEL, MAIN, paragraph, revised, run, sentence, styled};
use crate::rulebook::assert_has;

#[test]
fn a_change_keeps_the_formatting_and_touches_no_other_part() {
    let desk = sentence(DUEL, &styled("<w:b/>", "<&>, 50%"));
    let mut before = desk.parts("rules.docx");
    desk.assert_mended_to("It is <&amp;>, [-50-]{+56+}% in all.");
    let mut after = desk.parts("rules.docx");
    assert_has(
        &after.remove(MAIN).unwrap(),
        &[r#"w:author="oddsmith"><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">56<"#],
    );
    before.remove(MAIN);
    assert_eq!(after, before);
}

#[test]
fn a_later_change_replaces_our_own_and_may_take_it_back() {
    let desk = sentence("odds: P(d20 <= need)", &(run("5") + &styled("<w:i/>", "0%")));
    let steps = [
        ("12", "[-50-]{+60+}%"),
        ("0.1", "[-50-]{+0+}%"),
        ("15", "[-50-]{+75+}%"),
        ("10", "50%"),
        ("1", "[-50-]{+5+}%"),
    ];
    for (need, marked_up) in steps {
        desk.run(&format!("check --fix rules.docx --set need={need}")).exits(0);
        assert_eq!(desk.marked_up(MAIN), format!("It is {marked_up} in all."));
    }
    desk.run("check --fix --untracked rules.docx --set need=2").exits(0);
    assert_eq!(desk.marked_up(MAIN), "It is 10% in all.");
}

#[test]
fn untracked_writes_straight_in() {
    let desk = sentence(DUEL, &(run("5") + &run("0%")));
    desk.run("check --fix --untracked rules.docx").exits(0);
    assert_eq!(desk.marked_up(MAIN), "It is 56% in all.");
}

#[test]
fn another_authors_insertion_is_parted_round_ours() {
    let desk = sentence(DUEL, &revised("ins", &run("just 50% or so")));
    desk.assert_mended_to("It is just [-50-]{+56+}% or so in all.");
    let xml = &desk.parts("rules.docx")[MAIN];
    let starts = xml.split("<w:ins w:id=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert_eq!(starts.collect::<std::collections::HashSet<_>>().len(), 3, "{xml}");
    assert_has(xml, &["</w:del></w:ins><w:ins "]);
}

#[test]
fn an_equation_is_checked_but_left_to_its_author() {
    sentence(DUEL, "<m:oMath><m:r><m:t>50%</m:t></m:r></m:oMath>").assert_left(1, "by hand");
}

#[test]
fn a_comment_can_be_added_to_a_document_with_or_without_others() {
    for has_others in [false, true] {
        let mut book = Book::default();
        let other = if has_others { book.comment("A note", &run("Duels. ")) } else { run("Duels. ") };
        let desk = book.on_desk(&paragraph(&[&other, &run("It is 50% or 5"), &run("0% in all.")]));
        let mut docx = Docx::open("rules.docx", desk.bytes("rules.docx")).unwrap();
        for (at, _) in docx.words().to_owned().match_indices("50%") {
            docx = docx.with_comment(at..at + 3, "P(d6 < d8)").unwrap();
        }
        desk.write("rules.docx", docx.saved().unwrap());
        desk.assert_mended_to("Duels. It is [-50-]{+56+}% or [-50-]{+56+}% in all.");
    }
}
