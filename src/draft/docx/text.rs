//! A document's words as a reader sees them once every tracked change is accepted, with the way back to the XML.
//!
//! A paragraph is a line, and so is a table's row, in which a tab ends each paragraph. Notes and text boxes follow the
//! block that cites them. Headers and footers come last.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;

use super::package::Part;
use super::styles::Styles;
use super::typing::{in_figure, raised, symbol};
use super::xml::Element;
use crate::sorting::Sorting;

#[derive(Debug, Default)]
pub(super) struct Text {
    pub words: String,
    /// In order.
    pub atoms: Vec<Atom>,
    /// Those of the second copy that a text box has for older programs, in order.
    pub twins: Vec<Atom>,
    pub headings: Vec<Range<usize>>,
    /// By their comment's id.
    pub anchors: HashMap<String, Anchor>,
    /// In the order in which they start.
    pub tables: Vec<Table>,
    /// Notes and text boxes, which have no fixed place in the order of reading.
    pub asides: Vec<Range<usize>>,
}

/// A stretch of the words that comes from one element.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub seen: Range<usize>,
    pub part: usize,
    pub element: u32,
    /// Its bytes in that element's text.
    pub typed: Range<usize>,
    pub kind: AtomKind,
    /// Whether it is in bold, in italics or underlined.
    pub is_stressed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AtomKind {
    /// It reads as it was typed.
    Letters,
    /// It can only be replaced whole, as `½` or a symbol can.
    Sign,
    /// It is in an equation, or in a control that is filled from elsewhere.
    Fixed,
    /// The end of a blank cell's paragraph.
    Blank,
}

/// Where a comment's marks stand in the words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchor {
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub reference: Option<usize>,
    pub table: Option<usize>,
    /// Whether it is marked in text that stands elsewhere too: the old place of a move, or a text box's twin.
    pub is_copy: bool,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    pub range: Range<usize>,
    pub rows: Vec<TableRow>,
}

#[derive(Debug)]
pub(super) struct TableRow {
    pub range: Range<usize>,
    /// Whether it is repeated at the top of each page.
    pub is_header: bool,
    pub cells: Vec<TableCell>,
}

#[derive(Debug)]
pub(super) struct TableCell {
    pub range: Range<usize>,
    /// Those of the table's grid that it covers.
    pub columns: Range<usize>,
    /// Whether it is merged with the cell above.
    pub continues: bool,
}

/// What holds for all that is inside an element.
#[derive(Clone, Copy, Default)]
struct Within {
    part: usize,
    table: Option<usize>,
    is_gone: bool,
    is_moved_away: bool,
    is_twin: bool,
    is_fixed: bool,
    is_stressed: bool,
    is_raised: bool,
}

/// A note or a text box, with its twin.
struct Aside<'a>(Within, Element<'a>, Option<Element<'a>>);

struct Walker<'a> {
    text: Text,
    styles: Styles,
    /// Those not yet read, by the name of the element that cites them and their id.
    notes: HashMap<(&'static str, String), (usize, Element<'a>)>,
    waiting: Vec<Aside<'a>>,
}

impl Text {
    /// The first part is the main one.
    pub fn of(parts: &[Part]) -> Self {
        let roots = |role: &'static str| {
            parts.iter().enumerate().filter(move |(_, part)| part.role == role).map(|(at, part)| (at, part.xml.root()))
        };
        let mut notes = HashMap::new();
        for (role, citer) in [("footnotes", "footnoteReference"), ("endnotes", "endnoteReference")] {
            for (part, note) in roots(role).flat_map(|(part, root)| root.children().map(move |note| (part, note))) {
                notes.insert((citer, note.attribute("id").unwrap_or_default().into_owned()), (part, note));
            }
        }
        let styles = Styles::of(roots("styles").next().map(|(_, root)| root));
        let mut walker = Walker { text: Self::default(), styles, notes, waiting: Vec::new() };
        let body = parts[0].xml.root().child("body").map(|body| (0, body));
        for (part, story) in body.into_iter().chain(roots("header")).chain(roots("footer")) {
            walker.story(story, Within { part, ..Within::default() });
        }
        let mut text = walker.text;
        text.twins.order_by_key(|atom| atom.seen.start);
        text.headings.order_by_key(|heading| heading.start);
        text
    }
}

fn text_boxes(holder: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let mut end = 0;
    let is_outermost = move |inner: &Element| {
        let is_outside = inner.range().start >= end;
        end = end.max(inner.range().end);
        is_outside
    };
    holder.descendants().filter(|inner| inner.name() == "txbxContent").filter(is_outermost)
}

impl<'a> Walker<'a> {
    fn here(&self) -> usize {
        self.text.words.len()
    }

    fn story(&mut self, story: Element<'a>, within: Within) {
        self.inside(story, within);
        self.end_with('\n');
    }

    fn end_with(&mut self, end: char) {
        if !self.text.words.is_empty() && !self.text.words.ends_with(end) {
            self.text.words.push(end);
        }
    }

    fn inside(&mut self, parent: Element<'a>, within: Within) {
        parent.children().for_each(|child| self.walk(child, within));
    }

    fn walk(&mut self, element: Element<'a>, within: Within) {
        match element.name() {
            "p" => self.paragraph(element, within),
            "r" => self.run(element, within),
            "t" => self.letters(element, within),
            "tab" | "ptab" => self.sign(element, "\t", within),
            "br" | "cr" => self.sign(element, " ", within),
            "noBreakHyphen" => self.sign(element, "-", within),
            "sym" => self.sign(element, symbol(element).encode_utf8(&mut [0; 4]), within),
            "tbl" => self.table(element, within),
            "del" => self.inside(element, Within { is_gone: true, ..within }),
            "moveFrom" => self.inside(element, Within { is_gone: true, is_moved_away: true, ..within }),
            "sdt" => {
                let is_fixed = within.is_fixed || element.property("sdtPr", "dataBinding").is_some();
                self.inside(element, Within { is_fixed, ..within });
            }
            "commentRangeStart" | "commentRangeEnd" | "commentReference" => self.mark(element, within),
            "footnoteReference" => self.cite("footnoteReference", element, within),
            "endnoteReference" => self.cite("endnoteReference", element, within),
            "txbxContent" => self.waiting.push(Aside(within, element, None)),
            "pPr" | "rPr" | "sdtPr" | "sdtEndPr" | "sectPr" | "tcPr" | "rt" => {}
            "" => self.foreign(element, within),
            _ => self.inside(element, within),
        }
    }

    /// Alternatives, equations and drawings.
    fn foreign(&mut self, element: Element<'a>, within: Within) {
        let fixed = Within { is_fixed: true, ..within };
        match element.local_name() {
            "AlternateContent" => {
                let (first, mut alternatives) = (self.waiting.len(), element.children());
                alternatives.next().into_iter().for_each(|chosen| self.inside(chosen, within));
                let twins = alternatives.last().into_iter().flat_map(text_boxes);
                self.waiting.iter_mut().skip(first).zip(twins).for_each(|(aside, twin)| aside.2 = Some(twin));
            }
            "t" => self.letters(element, fixed),
            "den" => {
                self.sign(element, "/", fixed);
                self.inside(element, within);
            }
            _ => self.inside(element, within),
        }
    }

    fn paragraph(&mut self, paragraph: Element<'a>, within: Within) {
        let start = self.here();
        self.inside(paragraph, within);
        if self.styles.is_heading(paragraph) && !within.is_twin && !self.text.words[start..].trim().is_empty() {
            self.text.headings.push(start..self.here());
        }
        let mark = paragraph.property("pPr", "rPr");
        let joins_next = mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some());
        if !joins_next && !within.is_gone {
            self.text.words.push(if within.table.is_some() { '\t' } else { '\n' });
            self.read_asides(within);
        }
    }

    fn run(&mut self, run: Element<'a>, mut within: Within) {
        for property in run.children().take(1).filter(|first| first.name() == "rPr").flat_map(Element::children) {
            match property.name() {
                "b" | "i" | "u" => within.is_stressed |= property.is_on(),
                "rStyle" => within.is_stressed |= matches!(property.value().as_deref(), Some("Strong" | "Emphasis")),
                "vanish" => within.is_gone |= property.is_on(),
                "vertAlign" => within.is_raised = property.value().as_deref() == Some("superscript"),
                _ => {}
            }
        }
        self.inside(run, within);
    }

    fn letters(&mut self, element: Element<'a>, within: Within) {
        let (text, mut done) = (element.text(), 0);
        let unusual = text.char_indices().filter(|(_, c)| within.is_raised || !c.is_ascii() || c.is_ascii_control());
        for (at, c) in unusual {
            let Some(seen) = in_figure(c).or_else(|| raised(c).filter(|_| within.is_raised)) else { continue };
            self.push(element, &text[done..at], done..at, AtomKind::Letters, within);
            done = at + c.len_utf8();
            // `1½` is not 11/2.
            let gap =
                if seen.contains('/') && self.text.words.ends_with(|c: char| c.is_ascii_digit()) { " " } else { "" };
            self.push(element, &format!("{gap}{seen}"), at..done, AtomKind::Sign, within);
        }
        self.push(element, &text[done..], done..text.len(), AtomKind::Letters, within);
    }

    fn sign(&mut self, element: Element<'a>, seen: &str, within: Within) {
        self.push(element, seen, 0..0, AtomKind::Sign, within);
    }

    fn push(&mut self, element: Element<'a>, words: &str, typed: Range<usize>, kind: AtomKind, within: Within) {
        if !within.is_gone && (!words.is_empty() || kind == AtomKind::Blank) {
            let (seen, kind) =
                (self.here()..self.here() + words.len(), if within.is_fixed { AtomKind::Fixed } else { kind });
            let Within { part, is_stressed, .. } = within;
            self.text.atoms.push(Atom { seen, part, element: element.index, typed, kind, is_stressed });
            self.text.words += words;
        }
    }

    fn mark(&mut self, mark: Element<'a>, within: Within) {
        let here = self.here();
        let anchor = self.text.anchors.entry(mark.attribute("id").unwrap_or_default().into_owned()).or_default();
        anchor.is_copy |= within.is_twin || within.is_moved_away;
        if !within.is_twin {
            anchor.table = anchor.table.or(within.table);
            match mark.name() {
                "commentRangeStart" => anchor.start.get_or_insert(here),
                "commentRangeEnd" => anchor.end.insert(here),
                _ => anchor.reference.get_or_insert(here),
            };
        }
    }

    fn cite(&mut self, citer: &'static str, reference: Element<'a>, within: Within) {
        let key = (citer, reference.attribute("id").unwrap_or_default().into_owned());
        // A note that has been moved is cited again at its new place.
        let note = if within.is_moved_away { self.notes.get(&key).copied() } else { self.notes.remove(&key) };
        self.waiting.extend(note.map(|(part, note)| Aside(Within { part, ..within }, note, None)));
    }

    fn read_asides(&mut self, around: Within) {
        if around.table.is_some() {
            return;
        }
        for Aside(Within { part, is_gone, is_moved_away, is_twin, .. }, story, twin) in take(&mut self.waiting) {
            let (within, start) = (Within { part, is_gone, is_moved_away, is_twin, ..Within::default() }, self.here());
            self.story(story, within);
            let (end, atoms, tables) = (self.here(), self.text.atoms.len(), self.text.tables.len());
            self.text.asides.extend((!is_twin).then_some(start..end));
            let Some(twin) = twin.filter(|_| !is_twin) else { continue };
            self.story(twin, Within { is_twin: true, ..within });
            let text = &mut self.text;
            let (is_alike, atoms) = (text.words[start..end] == text.words[end..], text.atoms.split_off(atoms));
            let moved =
                |atom: Atom| Atom { seen: atom.seen.start - (end - start)..atom.seen.end - (end - start), ..atom };
            text.twins.extend(atoms.into_iter().filter(|_| is_alike).map(moved));
            text.words.truncate(end);
            text.tables.truncate(tables);
        }
    }

    fn table(&mut self, table: Element<'a>, around: Within) {
        let (index, start) = (self.text.tables.len(), self.here());
        self.text.tables.push(Table::default());
        let mut rows = Vec::new();
        self.each("tr", table, Within { table: Some(index), ..around }, &mut |walker, row, within| {
            rows.extend(walker.row(row, within));
        });
        self.text.tables[index] = Table { range: start..self.here(), rows };
        self.read_asides(around);
    }

    /// Content controls and comments' marks may stand round rows and cells.
    fn each(
        &mut self,
        name: &str,
        parent: Element<'a>,
        within: Within,
        visit: &mut dyn FnMut(&mut Self, Element<'a>, Within),
    ) {
        for child in parent.children() {
            match child.name() {
                found if found == name => visit(self, child, within),
                "sdt" | "sdtContent" | "customXml" => self.each(name, child, within, visit),
                "commentRangeStart" | "commentRangeEnd" => self.mark(child, within),
                _ => {}
            }
        }
    }

    fn row(&mut self, row: Element<'a>, mut within: Within) -> Option<TableRow> {
        let count = |property: Option<Element>| property?.value()?.parse::<u16>().ok().map(usize::from);
        let is_continued = |merge: Element| merge.value().as_deref() != Some("restart");
        within.is_gone |= row.property("trPr", "del").is_some();
        let (start, mut column, mut cells) =
            (self.here(), count(row.property("trPr", "gridBefore")).unwrap_or(0), Vec::<TableCell>::new());
        self.each("tc", row, within, &mut |walker, cell, mut within| {
            within.is_gone |= cell.property("tcPr", "cellDel").is_some();
            let Some(range) = walker.cell(cell, within) else { return };
            let columns = column..column + count(cell.property("tcPr", "gridSpan")).unwrap_or(1).max(1);
            column = columns.end;
            match cells.last_mut().filter(|_| cell.property("tcPr", "hMerge").is_some_and(is_continued)) {
                Some(left) => left.columns.end = column,
                None => cells.push(TableCell {
                    range,
                    columns,
                    continues: cell.property("tcPr", "vMerge").is_some_and(is_continued),
                }),
            }
        });
        let range = start..cells.last()?.range.end;
        self.text.words.pop();
        self.text.words.push('\n');
        Some(TableRow { range, is_header: row.property("trPr", "tblHeader").is_some_and(Element::is_on), cells })
    }

    /// Gives its words, without the tab that ends them.
    fn cell(&mut self, cell: Element<'a>, within: Within) -> Option<Range<usize>> {
        let start = self.here();
        self.inside(cell, within);
        if within.is_gone {
            return None;
        }
        if self.here() == start || !self.text.words.ends_with('\t') {
            self.text.words.push('\t');
        }
        let end = self.here() - 1;
        if let Some(paragraph) = cell.child("p").filter(|_| self.text.words[start..].trim().is_empty()) {
            self.push(paragraph, "", 0..0, AtomKind::Blank, within);
            self.text.atoms.last_mut()?.seen = end..end;
        }
        Some(start..end)
    }
}
