//! Places and diagnostics as the page wants them. The library counts bytes, and the page UTF-16 units.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use oddsmith::render::words::{one_line, shortened};
use oddsmith::{Diagnostic, Source};
use oddsmith_protocol::places::{Edit, Fix, Place, Problem, Severity};

use crate::files::Folder;
use crate::wording::for_the_page;

/// One document.
pub struct Text {
    pub source: Source,
    /// Where each character outside ASCII ends, in bytes and in units.
    wide: Vec<(usize, usize)>,
    line_ends: Vec<usize>,
}

impl Text {
    pub fn new(source: Source) -> Self {
        let mut surplus = 0;
        let wide = source.text().char_indices().filter(|(_, c)| !c.is_ascii()).map(|(at, c)| {
            surplus += c.len_utf8() - c.len_utf16();
            (at + c.len_utf8(), at + c.len_utf8() - surplus)
        });
        let line_ends = source.text().match_indices('\n').map(|(at, _)| at).collect();
        Self { wide: wide.collect(), line_ends, source }
    }

    fn units(&self, byte: usize) -> usize {
        let before = &self.wide[..self.wide.partition_point(|&(end, _)| end <= byte)];
        before.last().map_or(byte, |(bytes, units)| units + (byte - bytes))
    }

    pub fn byte(&self, unit: usize) -> usize {
        let before = &self.wide[..self.wide.partition_point(|&(_, end)| end <= unit)];
        self.source.text().floor_char_boundary(before.last().map_or(unit, |(bytes, units)| bytes + (unit - units)))
    }

    pub fn place(&self, range: &Range<usize>) -> Place {
        Place {
            file: self.source.name().to_owned(),
            from: self.units(range.start),
            to: self.units(range.end),
            line: self.line_ends.partition_point(|&end| end < range.start) + 1,
        }
    }
}

/// The open document, and any other that a place may lie in.
pub struct Places {
    pub text: Text,
    folder: Arc<Folder>,
    /// Each other source that has been met, with its text if it is a document.
    others: RefCell<Vec<(Source, Option<Text>)>>,
}

impl Places {
    pub fn new(open: &Source, folder: Arc<Folder>) -> Self {
        Self { text: Text::new(open.clone()), folder, others: RefCell::default() }
    }

    pub fn open(&self, range: &Range<usize>) -> Place {
        self.text.place(range)
    }

    fn is_open(&self, source: &Source) -> bool {
        let open = &self.text.source;
        std::ptr::eq(source.text(), open.text()) || (source.name() == open.name() && source.text() == open.text())
    }

    /// None unless the source is a document as it now stands. A bundled library is not.
    pub fn in_source(&self, source: &Source, range: &Range<usize>) -> Option<Place> {
        if self.is_open(source) {
            return Some(self.open(range));
        }
        let others = &mut *self.others.borrow_mut();
        let known = others.iter().position(|(other, _)| std::ptr::eq(other.text(), source.text()));
        let index = known.unwrap_or_else(|| {
            let stored = self.folder.files.get(source.name()).filter(|_| source.name() != self.text.source.name());
            let is_document = stored.is_some_and(|bytes| **bytes == *source.text().as_bytes());
            others.push((source.clone(), is_document.then(|| Text::new(source.clone()))));
            others.len() - 1
        });
        others[index].1.as_ref().map(|text| text.place(range))
    }

    pub fn of(&self, place: &oddsmith::Place) -> Option<Place> {
        self.in_source(place.source(), &place.range())
    }

    pub fn edit(&self, source: &Source, range: &Range<usize>, insert: &str) -> Option<Edit> {
        Some(Edit { place: self.in_source(source, range)?, insert: insert.to_owned() })
    }

    /// `statement` met the problem, and is underlined if nothing nearer is in the open text.
    pub fn problem(&self, diagnostic: &Diagnostic, statement: Option<&Range<usize>>) -> Problem {
        let mut places = diagnostic.place().into_iter().chain(diagnostic.related().iter().map(|(place, _)| place));
        let near = places.find(|place| self.is_open(place.source())).map(oddsmith::Place::range).or(statement.cloned());
        let place = near.as_ref().map(|range| self.open(range)).or_else(|| self.of(diagnostic.place()?));
        let place = place.unwrap_or_else(|| self.open(&(0..0)));
        let origin = diagnostic.place().and_then(|at| match statement {
            _ if at.file() != place.file => Some(format!("{}, line {}", at.file(), at.line())),
            Some(own) if at.range().start < own.start => Some(format!("line {}", at.line())),
            _ => None,
        });
        let fix = |fix: &oddsmith::Fix| {
            let edit = self.edit(fix.place().source(), &fix.range(), fix.replacement())?;
            let elsewhere = (edit.place.file != place.file).then(|| format!(" in {}", edit.place.file));
            Some(Fix { label: label(fix) + &elsewhere.unwrap_or_default(), edits: vec![edit] })
        };
        Problem {
            severity: if diagnostic.severity() == oddsmith::Severity::Error {
                Severity::Error
            } else {
                Severity::Warning
            },
            message: diagnostic.message().to_owned(),
            help: diagnostic.help().map(for_the_page),
            origin,
            fixes: diagnostic.fixes().iter().filter_map(fix).collect(),
            place,
        }
    }
}

fn label(fix: &oddsmith::Fix) -> String {
    let quoted = |text: &str| {
        if text.trim().is_empty() {
            "the space".to_owned()
        } else {
            format!("`{}`", shortened(&one_line(text.trim()), 48))
        }
    };
    let act = match (fix.place().text(), fix.replacement()) {
        ("", new) => format!("Add {}", quoted(new)),
        (old, "") => format!("Remove {}", quoted(old)),
        (_, new) => format!("Write {}", quoted(new)),
    };
    fix.purpose().map_or_else(|| act.clone(), |purpose| format!("{act} {purpose}"))
}
