//! Turns a document's comments into the pieces that a draft is read in. Their code is written out below the words, so
//! that every place has a text to point into.

use std::ops::Range;

use super::comments::Comment;
use super::tables;
use super::text::{Anchor, Text};
use super::typing::Capitals;
use crate::diagnostic::{Landmarks, Source, Span};
use crate::draft::found::{Below, Cell, Edit, Found, Kind, NewTable, Pen, Piece, Prose, Row, Selection};
use crate::host::Files;
use crate::sorting::Sorting;
use crate::syntax::{self, TokenKind, tokens};

const LABEL: &str = "odds: ";

pub(super) struct DocxPen<'a>(pub &'a Text);

impl Pen for DocxPen<'_> {
    fn can_replace(&self, edit: &Edit) -> bool {
        super::mending::cuts(&self.0.atoms, &self.0.words, edit).is_some()
    }

    fn fill(&self, _: &str, cell: &Cell, figure: &str) -> Option<Edit> {
        Some(Edit { range: cell.range.end..cell.range.end, text: figure.to_owned() })
    }

    fn add_table(&self, _: &str, _: &Piece, _: &NewTable) -> Option<Edit> {
        None
    }

    fn replace_rows(&self, _: &str, _: &[Row], _: &NewTable, _: bool) -> Option<Edit> {
        None
    }

    fn is_markdown(&self) -> bool {
        false
    }
}

/// What the anchor covers, without white space.
fn selected(anchor: &Anchor, words: &str) -> Range<usize> {
    let end = anchor.end.or(anchor.reference).or(anchor.start).unwrap_or(0);
    let covered = &words[anchor.start.filter(|&start| start <= end).unwrap_or(end)..end];
    let end = end - (covered.len() - covered.trim_end().len());
    end - covered.trim().len()..end
}

fn is_expression(code: &str) -> bool {
    syntax::parse_formatted(code, Span::new(Default::default(), 0..code.len())).is_ok()
}

fn asks_for_table(code: &str) -> bool {
    tokens(code)
        .iter()
        .any(|token| token.kind == TokenKind::Keyword && code[token.range.clone()].eq_ignore_ascii_case("table"))
}

/// `comments` come with their anchors.
pub(super) fn find(
    name: &str,
    text: &Text,
    comments: &[(&Comment, Anchor)],
    files: Option<&dyn Files>,
) -> (Source, Found) {
    let capitals = Capitals::of(comments.iter().filter_map(|(one, _)| one.code.as_deref().ok()), name, files);
    let mut placed = Vec::new();
    for (comment, anchor) in comments {
        let selected = selected(anchor, &text.words);
        if !(anchor.is_copy && selected.is_empty()) {
            let code = comment.code.as_deref().map(|code| capitals.undone(code));
            let is_claim = code.as_deref().is_ok_and(is_expression);
            placed.push((code, is_claim, selected, text.table_at(anchor)));
        }
    }
    // A claim is read where its figure ends, so after any definitions on the same words.
    placed
        .order_by_key(|(_, is_claim, selected, _)| (if *is_claim { selected.end } else { selected.start }, *is_claim));
    let claims: Vec<_> = placed.iter().filter(|one| one.1 && !one.2.is_empty()).map(|one| one.2.end).collect();
    let is_claimed = |cell: &Range<usize>| {
        claims.get(claims.partition_point(|&end| end <= cell.start)).is_some_and(|&end| end <= cell.end)
    };

    let (mut whole, mut pieces, mut notes) = (text.words.clone(), Vec::new(), Vec::new());
    for (code, is_claim, selected, table) in placed {
        let start = whole.len();
        let kind = match &code {
            Err(_) => Kind::Flawed("this is not quite an odds comment", "start it with odds and a colon"),
            Ok(_) if is_claim => Kind::Selection(Selection {
                stressed: text.last_stressed(&selected),
                table: table.map(|table| text.tables[table].range.clone()),
                range: selected.clone(),
            }),
            Ok(code) if asks_for_table(code) => {
                let table = table.or_else(|| text.table_below(selected.end));
                Kind::Statements(match table.map(|table| tables::rows(&text.tables[table], &text.words, &is_claimed)) {
                    Some(rows) if rows.is_empty() => {
                        Below::Unfit("this comment's table has been deleted", "delete the comment too")
                    }
                    Some(rows) => Below::Table(rows),
                    None => Below::Unfit(
                        "this comment is in no table",
                        "select any word of the table, and add the comment there",
                    ),
                })
            }
            Ok(_) => Kind::Statements(Below::Other),
        };
        whole += code.as_ref().map_or_else(|words| words.as_str(), |_| LABEL);
        let (code_start, code) = (whole.len(), code.unwrap_or_default());
        whole += &code;
        let in_footnote = text.is_aside(selected.start);
        pieces.push(Piece { range: start..whole.len(), code_start, code, kind, in_footnote });
        whole.push('\n');
        notes.push((start, selected));
    }
    let landmarks = Landmarks { headings: text.headings.clone(), notes };
    let tables = text.tables.iter().map(|table| table.range.clone()).collect();
    (Source::with_landmarks(name, whole, landmarks), Found { pieces, passages: passages(&text.words), tables })
}

/// Each paragraph that may hold a figure.
fn passages(words: &str) -> Vec<Prose> {
    let mut start = 0;
    let ranges = words.split(['\n', '\t']).map(|paragraph| {
        start += paragraph.len() + 1;
        start - paragraph.len() - 1..start - 1
    });
    let has_digit = |range: &Range<usize>| words[range.clone()].bytes().any(|byte| byte.is_ascii_digit());
    ranges.filter(has_digit).map(|range| Prose::plain(words, range)).collect()
}

impl Text {
    fn table_at(&self, anchor: &Anchor) -> Option<usize> {
        anchor.table.filter(|&table| table < self.tables.len())
    }

    /// The table straight below the paragraph that holds this place, which is then its caption.
    fn table_below(&self, at: usize) -> Option<usize> {
        let next = self.tables.partition_point(|table| table.range.start < at);
        let between = &self.words[at..self.tables.get(next)?.range.start];
        (!between.trim_end().contains('\n')).then_some(next)
    }

    fn is_aside(&self, at: usize) -> bool {
        self.asides.get(self.asides.partition_point(|aside| aside.end <= at)).is_some_and(|aside| aside.contains(&at))
    }

    /// The last stretch of a selection that is in bold, in italics or underlined.
    fn last_stressed(&self, selected: &Range<usize>) -> Option<Range<usize>> {
        let before_end = &self.atoms[..self.atoms.partition_point(|atom| atom.seen.start < selected.end)];
        let inside = before_end.iter().rev().take_while(|atom| atom.seen.end > selected.start);
        let mut stressed = inside.skip_while(|atom| !atom.is_stressed).take_while(|atom| atom.is_stressed);
        let last = &stressed.next()?.seen;
        Some(
            stressed.last().map_or(last.start, |first| first.seen.start).max(selected.start)
                ..last.end.min(selected.end),
        )
    }
}
