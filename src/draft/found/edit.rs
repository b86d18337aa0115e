//! Changes to a text.

use std::ops::Range;

use crate::sorting::Sorting;

/// New text for a stretch of a draft.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// `text` with the edits made. They must not overlap.
pub(crate) fn spliced<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.order_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result += &text[done..edit.range.start.max(done)];
        result += &edit.text;
        done = edit.range.end.max(done);
    }
    result + &text[done..]
}
