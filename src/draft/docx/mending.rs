//! Carries the judge's edits over from the words to the runs that hold them.

use std::ops::Range;

use super::runs::{Added, Cut};
use super::text::{Atom, AtomKind, Text};
use crate::draft::found::Edit;
use crate::render::words::visible;

/// Those that hold some of a stretch of the words.
pub(super) fn atoms_in<'a>(atoms: &'a [Atom], range: &Range<usize>) -> &'a [Atom] {
    let from = &atoms[atoms.partition_point(|atom| atom.seen.end <= range.start)..];
    &from[..from.partition_point(|atom| atom.seen.start < range.end)]
}

/// The bytes of an atom's element that hold its share of a stretch.
pub(super) fn typed_in(atom: &Atom, range: &Range<usize>) -> Range<usize> {
    let typed = |at: usize| atom.typed.start + at.clamp(atom.seen.start, atom.seen.end) - atom.seen.start;
    if atom.kind == AtomKind::Letters { typed(range.start)..typed(range.end) } else { atom.typed.clone() }
}

/// None if the words cannot be changed there.
pub(super) fn cuts(atoms: &[Atom], words: &str, edit: &Edit) -> Option<Vec<Cut>> {
    let (range, new) = (&edit.range, visible(&edit.text));
    let cut =
        |atom: &Atom, added| Cut { part: atom.part, element: atom.element, removed: typed_in(atom, range), added };
    if range.is_empty() {
        let here = &atoms[atoms.partition_point(|atom| atom.seen.start < range.start)..];
        let blank = here.first().filter(|atom| atom.seen == *range && atom.kind == AtomKind::Blank)?;
        return Some(vec![cut(blank, Added::Words(new.into_owned(), blank.element))]);
    }
    let touched = atoms_in(atoms, range);
    let (first, last) = touched.first().zip(touched.last())?;
    let is_one_stretch = touched.windows(2).all(|pair| pair[0].seen.end == pair[1].seen.start);
    (is_one_stretch && touched.iter().all(|atom| matches!(atom.kind, AtomKind::Letters | AtomKind::Sign)))
        .then_some(())?;
    // A sign goes whole, so the rest of what it stood for is written out.
    let rest = |atom: &Atom, rest: Range<usize>| {
        if atom.kind == AtomKind::Sign { words.get(rest).unwrap_or_default() } else { "" }
    };
    let new = [rest(first, first.seen.start..range.start), &new, rest(last, range.end..last.seen.end)].concat();
    let mut cuts: Vec<_> = touched.iter().map(|atom| cut(atom, Added::Nothing)).collect();
    if !new.is_empty() {
        cuts.last_mut()?.added = Added::Words(new, first.element);
    }
    Some(cuts)
}

/// `edits` are in order.
pub(super) fn all_cuts<'a>(text: &Text, edits: impl Iterator<Item = &'a Edit>) -> Vec<Cut> {
    // The two numbers of a fraction make one change, which is easier to read and may lie in one sign.
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        let gap = joined.last().and_then(|last| text.words.get(last.range.end..edit.range.start));
        match (joined.last_mut(), gap) {
            (Some(last), Some(gap @ ("" | "/"))) => {
                last.text += &format!("{gap}{}", edit.text);
                last.range.end = edit.range.end;
            }
            _ => joined.push(edit.clone()),
        }
    }
    let in_both = |edit| [&text.atoms, &text.twins].map(|atoms| cuts(atoms, &text.words, edit));
    joined.iter().flat_map(in_both).flatten().flatten().collect()
}
