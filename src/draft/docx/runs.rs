//! Cuts into runs of text: takes words out, and puts words or a comment's marks in, as tracked changes or not
//! (ECMA-376, part 1, 17.13.5).

use std::ops::Range;

use quick_xml::escape::partial_escape;

use super::package::Part;
use super::xml::{Element, Xml};
use crate::draft::found::{Edit, spliced};
use crate::sorting::Sorting;

pub(super) const AUTHOR: &str = "oddsmith";

/// Whether a change is shown for its author to accept or reject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// As a change by "oddsmith".
    Tracked,
    /// It is written straight in.
    Untracked,
}

#[derive(Debug)]
pub(super) struct Cut {
    pub part: usize,
    /// A child of a run, or a blank paragraph.
    pub element: u32,
    /// The bytes of its text that go. A symbol has no text, and goes whole unless marks are put in.
    pub removed: Range<usize>,
    pub added: Added,
}

#[derive(Debug)]
pub(super) enum Added {
    Nothing,
    /// In the formatting of the run that holds this element.
    Words(String, u32),
    /// XML that stands between runs.
    Marks(String),
}

/// How deep in the elements round a cut some XML is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Paragraph,
    /// The tracked insertion or move that the run is in, if it is in one.
    Revision,
    Run,
}

pub(super) struct Cutter {
    tracking: Tracking,
    /// No two comments, bookmarks or revisions may share an id.
    last_id: u64,
}

fn is_ours(revision: Element) -> bool {
    revision.attribute("author").as_deref() == Some(AUTHOR)
}

fn text_of(revision: Element) -> String {
    revision.descendants().filter(|inner| matches!(inner.name(), "t" | "delText")).map(Element::text).collect()
}

fn letters(w: &str, name: &str, text: &str) -> String {
    format!("<{w}{name} xml:space=\"preserve\">{}</{w}{name}>", partial_escape(text))
}

impl Cutter {
    pub fn new(parts: &[Part], tracking: Tracking) -> Self {
        // A content control's id is a value, and of another series.
        let elements = parts.iter().flat_map(|part| part.xml.root().descendants());
        let numbered = elements.filter(|element| element.opening_tag().contains(":id=") && !element.name().is_empty());
        let ids = numbered.filter_map(|element| element.attribute("id")?.parse::<u32>().ok());
        Self { tracking, last_id: ids.max().unwrap_or(0).into() }
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Each part that the cuts change, by name, with its new text.
    pub fn apply(&mut self, parts: &[Part], mut cuts: Vec<Cut>) -> Vec<(String, String)> {
        cuts.order_by_key(|cut| (cut.part, cut.element, cut.removed.start));
        let changed = cuts.chunk_by(|a, b| a.part == b.part).map(|cuts| {
            let (Part { name, xml, .. }, mut edits) = (&parts[cuts[0].part], Vec::new());
            for cuts in cuts.chunk_by(|a, b| a.element == b.element) {
                match xml.element(cuts[0].element) {
                    paragraph if paragraph.name() == "p" => edits.extend(self.fill(xml, paragraph, &cuts[0])),
                    element => self.cut(xml, element, cuts, &mut edits),
                }
            }
            (name.clone(), spliced(&xml.text, &edits))
        });
        changed.collect()
    }

    /// A blank paragraph's mark has the formatting that typing there would get.
    fn fill(&mut self, xml: &Xml, paragraph: Element, cut: &Cut) -> Option<Edit> {
        let Added::Words(words, _) = &cut.added else { return None };
        let run = new_run(xml, paragraph.property("pPr", "rPr"), words);
        let (range, text) = paragraph.appending(&self.tracked(xml, "ins", run));
        Some(Edit { range, text })
    }

    fn tracked(&mut self, xml: &Xml, kind: &str, run: String) -> String {
        let w = xml.prefix();
        match self.tracking {
            Tracking::Tracked => {
                format!("<{w}{kind} {w}id=\"{}\" {w}author=\"{AUTHOR}\">{run}</{w}{kind}>", self.new_id())
            }
            Tracking::Untracked => run,
        }
    }

    /// A run's start, for another piece of it.
    fn reopened(&mut self, run: Element) -> String {
        let Some(properties) = run.child("rPr") else { return run.opening_tag().to_owned() };
        let mut copy = properties.outer().to_owned();
        if let Some(change) = properties.child("rPrChange") {
            copy = copy.replacen(
                change.opening_tag(),
                &change.opening_tag_with("id", Some(&self.new_id().to_string())),
                1,
            );
        }
        run.opening_tag().to_owned() + &copy
    }

    fn cut(&mut self, xml: &Xml, element: Element, cuts: &[Cut], edits: &mut Vec<Edit>) {
        let (w, run, text) = (xml.prefix(), element.parent(), element.text());
        let revision = Some(run.parent()).filter(|parent| matches!(parent.name(), "ins" | "moveTo"));
        let pending = revision.filter(|revision| revision.name() == "ins" && is_ours(*revision));
        let (is_tracked, is_text) = (self.tracking == Tracking::Tracked, element.name() == "t");
        let (mut pieces, mut done) = (Vec::new(), 0);
        for Cut { removed, added, .. } in cuts {
            pieces.extend((done < removed.start).then(|| (Depth::Run, letters(w, "t", &text[done..removed.start]))));
            done = removed.end;
            let gone = if is_text { letters(w, "delText", &text[removed.clone()]) } else { element.outer().to_owned() };
            if is_tracked && pending.is_none() && (!removed.is_empty() || !is_text) {
                let run = self.reopened(run) + &gone + &run.closing_tag();
                pieces.push((Depth::Revision, self.tracked(xml, "del", run)));
            }
            match added {
                Added::Nothing => {}
                Added::Marks(marks) => pieces.push((Depth::Revision, marks.clone())),
                Added::Words(words, like) => {
                    let new = new_run(xml, xml.element(*like).parent().child("rPr"), words);
                    let replaced = pending.filter(|pending| text_of(*pending) == text[removed.clone()]);
                    match pending {
                        _ if replaced.is_some_and(|pending| self.withdraw(pending, words, edits)) => {}
                        Some(_) => pieces.push((if is_tracked { Depth::Revision } else { Depth::Paragraph }, new)),
                        None if is_tracked => pieces.push((Depth::Paragraph, self.tracked(xml, "ins", new))),
                        None => pieces.push((Depth::Revision, new)),
                    }
                }
            }
        }
        pieces.extend((done < text.len()).then(|| (Depth::Run, letters(w, "t", &text[done..]))));
        edits.push(self.in_place_of(element, revision, pieces));
    }

    /// Takes back the deletion that goes with our own pending insertion, if it is no longer wanted. True if the
    /// author's own words are right again, and so come back.
    fn withdraw(&self, pending: Element, words: &str, edits: &mut Vec<Edit>) -> bool {
        let before = std::iter::successors(pending.previous(), |one| one.previous());
        let before = before.filter(|one| !matches!(one.name(), "proofErr" | "bookmarkStart" | "bookmarkEnd"));
        let deletions: Vec<_> = before.take_while(|one| one.name() == "del" && is_ours(*one)).collect();
        let is_right_again = deletions.iter().rev().map(|one| text_of(*one)).collect::<String>() == words;
        for deletion in deletions.into_iter().filter(|_| is_right_again || self.tracking == Tracking::Untracked) {
            let runs = deletion.children().filter(|_| is_right_again).map(Element::outer).collect::<String>();
            let text = runs.replace(":delText ", ":t ").replace(":delText>", ":t>");
            edits.push(Edit { range: deletion.range(), text });
        }
        is_right_again
    }

    /// Closes and reopens the run and the revision as each piece needs. Where the element is all that is left of
    /// them, the edit takes their tags too, so as to leave nothing empty.
    fn in_place_of(&mut self, element: Element, revision: Option<Element>, pieces: Vec<(Depth, String)>) -> Edit {
        let run = element.parent();
        let edge = |leads_run: bool, leads_revision: bool| match revision {
            _ if !leads_run => (Depth::Run, element),
            Some(revision) if leads_revision => (Depth::Paragraph, revision),
            _ => (Depth::Revision, run),
        };
        let is_first = element.previous().is_none_or(|before| before.name() == "rPr");
        let (mut depth, first) = edge(is_first, run.previous().is_none());
        let (last_depth, last) = edge(element.is_last(), run.is_last());
        let (mut text, mut keeps_id) = (String::new(), depth == Depth::Paragraph);
        for (wanted, piece) in pieces.into_iter().chain([(last_depth, String::new())]) {
            if depth == Depth::Run && wanted < Depth::Run {
                text += &run.closing_tag();
            }
            match (revision, depth == Depth::Paragraph, wanted == Depth::Paragraph) {
                (Some(revision), false, true) => text += &revision.closing_tag(),
                (Some(revision), true, false) if std::mem::take(&mut keeps_id) => text += revision.opening_tag(),
                (Some(revision), true, false) => {
                    text += &revision.opening_tag_with("id", Some(&self.new_id().to_string()))
                }
                _ => {}
            }
            if depth < Depth::Run && wanted == Depth::Run {
                text += &self.reopened(run);
            }
            text += &piece;
            depth = wanted;
        }
        Edit { range: first.range().start..last.range().end, text }
    }
}

fn new_run(xml: &Xml, properties: Option<Element>, words: &str) -> String {
    let is_formatting =
        |property: &Element| !matches!(property.name(), "ins" | "del" | "moveFrom" | "moveTo" | "rPrChange");
    let formatting: String =
        properties.into_iter().flat_map(Element::children).filter(is_formatting).map(Element::outer).collect();
    let w = xml.prefix();
    let properties = if formatting.is_empty() { formatting } else { format!("<{w}rPr>{formatting}</{w}rPr>") };
    format!("<{w}r>{properties}{}</{w}r>", letters(w, "t", words))
}
