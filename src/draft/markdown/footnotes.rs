//! Puts a footnote's pieces where a reader meets them. Pandoc shows a filter no other place for them.

use std::collections::HashMap;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::layout::DIALECT;
use crate::draft::found::Piece;
use crate::sorting::Sorting;

/// Marks the pieces in footnotes, and sorts all of them so that a footnote follows the paragraph, heading or table
/// that first cites it. `start` is where the Markdown starts in `text`.
pub(super) fn put_in_reading_order(pieces: &mut [Piece], text: &str, start: usize) {
    let (mut cited_at, mut waiting, mut notes) = (HashMap::new(), Vec::new(), Vec::new());
    let events = text.contains("[^").then(|| Parser::new_ext(&text[start..], DIALECT).into_offset_iter());
    for (event, range) in events.into_iter().flatten() {
        let ends_at = match event {
            Event::FootnoteReference(label) => {
                waiting.push(label.to_lowercase());
                continue;
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                notes.push((start + range.start..start + range.end, label.to_lowercase()));
                continue;
            }
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Table | TagEnd::Item) => range.end,
            // The words of a tight list's item have no end of their own.
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::HtmlBlock) => range.start,
            _ => continue,
        };
        for label in waiting.drain(..) {
            let order = cited_at.len();
            cited_at.entry(label).or_insert((start + ends_at, order));
        }
    }
    let note_of = |piece: &Piece| {
        let after = notes.partition_point(|(range, _)| range.start <= piece.range.start);
        notes[..after].last().filter(|(range, _)| range.contains(&piece.range.start))
    };
    pieces.iter_mut().for_each(|piece| piece.in_footnote = note_of(piece).is_some());
    pieces.order_by_key(|piece| {
        let cited = note_of(piece).and_then(|(_, label)| cited_at.get(label));
        (cited.copied().unwrap_or((piece.range.start, usize::MAX)), piece.range.start)
    });
}
