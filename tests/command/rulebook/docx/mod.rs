//! Word-processor drafts. The files here are written by hand, in the shapes that Word and Google Docs give them.

mod files;
mod mending;
mod programs;
mod reading;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::rulebook::Desk;

const NAMESPACES: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
 xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"
 xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"
 xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"
 xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math""#;
const MAIN: &str = "word/document.xml";
/// 27 of the 48 throws, or 56.25%.
const DUEL: &str = "odds: P(d8 > d6)";

#[derive(Default)]
struct Book {
    comments: Vec<String>,
    /// Each one's role, and its XML.
    parts: Vec<(&'static str, String)>,
}

fn run(text: &str) -> String {
    styled("", text)
}

fn styled(properties: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<w:r w:rsidR="00A1"><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

fn paragraph(runs: &[&str]) -> String {
    format!("<w:p>{}</w:p>", runs.concat())
}

fn revised(kind: &str, runs: &str) -> String {
    let runs =
        if kind == "del" { runs.replace("w:t ", "w:delText ").replace("w:t>", "w:delText>") } else { runs.to_owned() };
    format!(r#"<w:{kind} w:id="900" w:author="Editor">{runs}</w:{kind}>"#)
}

impl Book {
    /// The runs, with a comment on them.
    fn comment(&mut self, words: &str, runs: &str) -> String {
        let id = self.comments.len();
        let line = |(at, line)| format!(r#"<w:p w14:paraId="{id:06X}{at:02X}">{}</w:p>"#, run(line));
        let lines: String = words.lines().enumerate().map(line).collect();
        self.comments.push(format!(r#"<w:comment w:id="{id}" w:author="Author">{lines}</w:comment>"#));
        format!(
            r#"<w:commentRangeStart w:id="{id}"/>{runs}<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#
        )
    }

    fn part(&mut self, role: &'static str, root: &str, content: &str) {
        self.parts.push((role, format!("<{root} {NAMESPACES}>{content}</{root}>")));
    }

    fn bytes(mut self, body: &str) -> Vec<u8> {
        const ROLE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        const TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";
        const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
        if !self.comments.is_empty() {
            self.part("comments", "w:comments", &self.comments.concat());
        }
        let list = |links: String| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>"#);
        let link = |role: &str, target: &str| {
            format!(r#"<Relationship Id="{role}" Type="{ROLE}/{role}" Target="{target}.xml"/>"#)
        };
        let kind = |name: &str, kind: &str| {
            format!(r#"<Override PartName="/word/{name}.xml" ContentType="{TYPE}.{kind}+xml"/>"#)
        };
        let kinds = self.parts.iter().fold(kind("document", "document.main"), |all, (role, _)| all + &kind(role, role));
        let links =
            r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#;
        let mut files = vec![
            (
                "[Content_Types].xml".to_owned(),
                format!(r#"<Types xmlns="{PACKAGE}/content-types">{links}{kinds}</Types>"#),
            ),
            ("_rels/.rels".to_owned(), list(link("officeDocument", "word/document"))),
            (
                "word/_rels/document.xml.rels".to_owned(),
                list(self.parts.iter().map(|(role, _)| link(role, role)).collect()),
            ),
            (MAIN.to_owned(), format!("<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>")),
            ("word/media/map.png".to_owned(), "not much of a picture".to_owned()),
        ];
        files.extend(self.parts.into_iter().map(|(role, xml)| (format!("word/{role}.xml"), xml)));
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            writer.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    /// As `rules.docx`.
    fn on_desk(self, body: &str) -> Desk {
        let desk = Desk::with(&[]);
        desk.write("rules.docx", self.bytes(body));
        desk
    }
}

/// One sentence, with a comment on some runs.
fn sentence(comment: &str, runs: &str) -> Desk {
    let mut book = Book::default();
    let claimed = book.comment(comment, runs);
    book.on_desk(&paragraph(&[&run("It is "), &claimed, &run(" in all.")]))
}

impl Desk {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn parts(&self, name: &str) -> BTreeMap<String, String> {
        let mut archive = ZipArchive::new(Cursor::new(self.bytes(name))).unwrap();
        let read = |index| {
            let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            (file.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
        };
        (0..ZipArchive::new(Cursor::new(self.bytes(name))).unwrap().len()).map(read).collect()
    }

    /// The words of a part of `rules.docx`, with oddsmith's changes as `[-old-]` and `{+new+}`. Other authors'
    /// deletions are left out, and a `|` ends each cell.
    fn marked_up(&self, part: &str) -> String {
        let (xml, mut words, mut open) = (self.parts("rules.docx")[part].clone(), String::new(), Vec::new());
        let mut reader = quick_xml::Reader::from_str(&xml);
        while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
        for (tag, text) in xml.split('<').filter_map(|rest| rest.split_once('>')) {
            let is_ours = tag.contains("w:author=\"oddsmith\"");
            match tag.split(' ').next().unwrap() {
                _ if tag.ends_with('/') => {}
                name @ ("w:ins" | "w:del") => {
                    let marks = if name == "w:ins" { ["{+", "+}"] } else { ["[-", "-]"] };
                    words += if is_ours { marks[0] } else { "" };
                    open.push(if is_ours { marks[1] } else { "" });
                }
                "/w:ins" | "/w:del" => words += open.pop().unwrap(),
                "w:t" => words += text,
                "w:delText" if open.last() == Some(&"-]") => words += text,
                "/w:tc" => words += "|",
                _ => {}
            }
        }
        words.replace("-][-", "").replace("&lt;", "<").replace("&gt;", ">")
    }

    /// `--fix` makes these changes, after which the file passes and is left alone.
    #[track_caller]
    fn assert_mended_to(&self, marked_up: &str) {
        self.run("check --fix rules.docx").exits(0);
        assert_eq!(self.marked_up(MAIN), marked_up);
        let once = self.bytes("rules.docx");
        assert!(self.run("check --fix rules.docx").exits(0).summary().ends_with(" passed, 0 failed"));
        assert_eq!(self.bytes("rules.docx"), once);
    }

    /// `--fix` says this, and leaves the file as it was.
    #[track_caller]
    fn assert_left(&self, status: i32, message: &str) {
        let before = self.bytes("rules.docx");
        crate::rulebook::assert_has(&self.run("check --fix rules.docx --format json").exits(status).out, &[message]);
        assert_eq!(self.bytes("rules.docx"), before);
    }
}
