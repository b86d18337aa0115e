//! Tries each suggested spelling, so that none is offered that would itself be refused.
//!
//! Where one leads to another known mistake, as `output` gives way to AnyDice's brackets, the two fixes become one.

use super::reader::Reader;
use super::sequence::statements_of;
use crate::diagnostic::{Edit, Fault, Span};

/// How many fixes may be joined into one.
const MOST_STEPS: usize = 12;

/// `fault` is the only mistake in the text at `whole`.
pub(super) fn with_sound_fixes(fault: Fault, reader: &Reader<'_>, whole: Span) -> Fault {
    let sound: Vec<Edit> = fault.fixes.iter().filter_map(|fix| followed_through(fix, reader, whole)).collect();
    let is_same = |(a, b): (&Edit, &Edit)| a.replacement == b.replacement;
    if sound.len() == fault.fixes.len() && sound.iter().zip(&fault.fixes).all(is_same) {
        return fault;
    }
    reader.offer(fault.without_advice(), sound)
}

fn followed_through(fix: &Edit, reader: &Reader<'_>, whole: Span) -> Option<Edit> {
    if fix.span.start < whole.start || whole.end < fix.span.end {
        return Some(fix.clone());
    }
    let mut text = reader.written(whole).to_owned();
    // How much of each end is still as the author wrote it.
    let (mut head, mut tail) = (text.len(), text.len());
    let mut next = Edit { span: Span::new(whole.source, offset(fix.span, whole)), ..fix.clone() };
    for _ in 0..MOST_STEPS {
        (head, tail) = (head.min(next.span.start as usize), tail.min(text.len() - next.span.end as usize));
        text.replace_range(next.span.range(), &next.replacement);
        let Err(fault) = statements_of(&Reader::new(&text, whole.source, 0), &text) else {
            let span = Span { start: whole.start + head as u32, end: whole.end - tail as u32, ..whole };
            return Some(Edit { span, replacement: text[head..text.len() - tail].to_owned(), ..fix.clone() });
        };
        // A lone fix with a purpose is a guess, and is not built on.
        next = match &fault.fixes[..] {
            [only] if only.purpose.is_none() => only.clone(),
            several => match several.iter().find(|other| fix.purpose.is_some() && other.purpose == fix.purpose) {
                Some(same) => same.clone(),
                // That choice is put to the author next.
                None if several.len() > 1 => return Some(fix.clone()),
                None => return None,
            },
        };
    }
    None
}

fn offset(part: Span, whole: Span) -> std::ops::Range<usize> {
    (part.start - whole.start) as usize..(part.end - whole.start) as usize
}
