//! Where a draft holds code.

use std::ops::Range;

use super::scan::scan;

/// The bytes of each piece of code in a draft, for colouring. Nothing is run.
pub fn code_ranges(draft: &str) -> Vec<Range<usize>> {
    let ranges = scan(draft).pieces.into_iter().map(|piece| piece.code_start..piece.code_start + piece.code.len());
    ranges.filter(|range| !range.is_empty()).collect()
}
