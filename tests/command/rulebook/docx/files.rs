//! Folders, lock files, other formats and damaged files.

use super::{Book, DUEL, paragraph, run, sentence};
use crate::rulebook::{Desk, assert_has};

#[test]
fn a_document_that_is_open_is_checked_but_not_mended() {
    for lock in ["~$rules.docx", "~$les.docx", ".~lock.rules.docx#"] {
        let desk = sentence(DUEL, &run("50%"));
        desk.write(lock, "Author");
        assert_eq!(desk.run("check .").exits(1).summary(), "0 passed, 1 failed");
        desk.assert_left(2, "is open in a word processor");
    }
}

#[test]
fn other_formats_are_told_how_to_become_a_docx() {
    let compound = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    let files: [(&str, &[u8], &str); 7] = [
        ("a.doc", compound, "old format"),
        ("a.odt", b"PK\x03\x04", "OpenDocument"),
        ("a.pdf", b"%PDF-1.7", "a PDF"),
        ("a.gdoc", b"{}", "only a link"),
        ("a.docx", compound, "password"),
        ("a.docx", b"%PDF-1.7", "a PDF"),
        ("a.docx", b"", "cannot read a.docx"),
    ];
    for (name, bytes, said) in files {
        let desk = Desk::with(&[]);
        desk.write(name, bytes);
        for line in [format!("check {name}"), format!("render {name} -o b.docx"), format!("diff {name} {name}")] {
            assert_has(&desk.run(&format!("{line} --format text")).exits(2).err, &[said, ".docx"]);
        }
    }
}

#[test]
fn a_damaged_or_enormous_document_is_refused() {
    let deep = "<w:sdt>".repeat(300) + &"</w:sdt>".repeat(300);
    for (body, said) in [("<w:p>", "cannot read"), (&*deep, "nested 250 deep")] {
        Book::default().on_desk(body).assert_left(2, said);
    }
    // The sizes that the archive's directory states are 24 bytes into each entry.
    let (desk, mut bytes) = (Desk::with(&[]), Book::default().bytes(""));
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(600u32 << 20).to_le_bytes());
    desk.write("rules.docx", bytes);
    desk.assert_left(2, "500 MB unpacked");
}

#[test]
fn the_players_copy_is_another_docx_and_never_the_draft() {
    let desk = sentence(DUEL, &run("56%"));
    assert_has(&desk.run("render rules.docx -o out.html").exits(2).err, &["-o players.docx"]);
    assert_has(&desk.run("render rules.docx -o rules.docx").exits(2).err, &["is an input"]);
}

#[test]
fn diff_reads_a_docx() {
    let mut book = Book::default();
    let body = [book.comment("odds: foe = d6", &run("It is ")), book.comment("odds: P(d8 > foe)", &run("56%"))];
    let moved = book.on_desk(&paragraph(&[&body.concat()])).run("diff rules.docx --set foe=d4").exits(1);
    assert_has(&moved.out, &["+12.5%", "68.75%", "at “It is 56%”", "Began to fail"]);
}
